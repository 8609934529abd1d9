"""Matrices and columns that are drawn over several lines of plain text, with a pair of brackets on each."""

import re
from collections.abc import Iterator
from itertools import groupby
from typing import NamedTuple

from cdtutor.errors import columns

_ROW = re.compile(r"(?<![\w^_\\])[\[(⎡⎢⎣⎛⎜⎝]((?:[^\[\](),;=⎤⎥⎦⎞⎟⎠]|\([^(),;=]{1,40}\)){1,120})[\])⎤⎥⎦⎞⎟⎠]")
_ENTRIES = re.compile(r"(?<=[\w).²³])(?: {2,}| (?=[-−]?[\w(]))")
_SLACK = 2  # columns by which typed brackets may fail to line up
_LONGEST = 200


class Row(NamedTuple):
    line: int
    match: re.Match[str]
    column: int


def unstacked(lines: list[str]) -> list[str]:
    """With each such matrix written out on the one line that has the rest of its statement."""
    lines = list(lines)
    rows = [
        [Row(i, m, columns(line[: m.start()])) for m in _ROW.finditer(line[:_LONGEST])] for i, line in enumerate(lines)
    ]
    for has_rows, block in groupby(rows, key=bool):
        stacks = list(_stacks([row for each in block for row in each])) if has_rows else []
        for _, together in groupby(stacks, key=lambda stack: [row.line for row in stack]):
            _join(lines, list(together))
    return lines


def _stacks(rows: list[Row]) -> Iterator[list[Row]]:
    """Rows under one another, from the top and then from the left."""
    stacks: list[list[Row]] = []
    for row in rows:
        above = (s for s in reversed(stacks[-20:]) if s[-1].line == row.line - 1 and _is_under(row, s[-1]))
        if stack := next(above, None):
            stack.append(row)
        else:
            stacks.append([row])
    return (stack for stack in stacks if stack[1:])


def _is_under(row: Row, other: Row) -> bool:
    return abs(row.column - other.column) <= _SLACK and len(_entries(row)) == len(_entries(other))


def _entries(row: Row) -> list[str]:
    return _ENTRIES.split(row.match[1].strip())


def _join(lines: list[str], stacks: list[list[Row]]) -> None:
    """Rows that each have a label, or that have none at all, are a list."""
    across = list(zip(*stacks, strict=True))
    labelled = [rows for rows in across if _ROW.sub("", rows[0].match.string[: rows[-1].match.start()]).strip()]
    if len(labelled) != 1 or any(lines[rows[0].line] != rows[0].match.string for rows in across):
        return
    for rows in across:
        for row, stack in reversed(list(zip(rows, stacks, strict=True))):
            whole = _written_out(stack) if rows is labelled[0] else ""
            lines[row.line] = lines[row.line][: row.match.start()] + whole + lines[row.line][row.match.end() :]


def _written_out(stack: list[Row]) -> str:
    rows = [" & ".join(_entries(row)) for row in stack]
    return rf"\begin{{bmatrix}}{r' \\ '.join(rows)}\end{{bmatrix}}"
