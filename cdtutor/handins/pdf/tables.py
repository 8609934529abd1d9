"""Tables: those with a grid, and those that only stand in columns."""

import re
from bisect import bisect
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import pairwise, takewhile
from typing import NamedTuple

from cdtutor.handins.blocks import Box
from cdtutor.handins.pdf.lines import NUMBER, RELATION, doubted, joined
from cdtutor.handins.pdf.pieces import AXIS, UNKNOWN, Piece, Sheet, around, touch
from cdtutor.handins.pdf.rows import Row, Term, rows
from cdtutor.handins.pdf.strokes import Strokes

_NEAR, _PADDING = 2.2, 12  # points
_NUMBER = re.compile(r"[-−(\[ ]*(?:[0-9]|\\frac|\\begin)(?:[^a-df-zA-DF-ZЀ-ӿ\u4e00-\u9fff=\\]|\\[a-z\\]+|[bp]matrix)*+")
_IN_FORMULA = re.compile(r"^[=≈≤≥+](?![0-9.]+$)|[=≈≤≥+,]$")  # a cell of equations that are only lined up
_MARKER = re.compile(r"\(?[0-9.]+[.)]")


class Cells(NamedTuple):
    """One row of a table."""

    texts: list[str]
    box: Box


class Grid(NamedTuple):
    bars: list[Box]
    uprights: list[Box]


def grids(strokes: Strokes) -> list[Grid]:
    """Take out the bars and uprights that meet."""
    found: list[Grid] = []
    for upright in strokes.uprights + strokes.pale_uprights:
        if bars := [bar for bar in strokes.bars + strokes.pale_bars if touch(bar, upright, 1, _NEAR)]:
            met = [grid for grid in found if not set(grid.bars).isdisjoint(bars)]
            found = [grid for grid in found if grid not in met]
            found.append(
                Grid([*{*bars, *(b for g in met for b in g.bars)}], [upright, *(u for g in met for u in g.uprights)])
            )
    found = [grid for grid in found if len(grid.bars) > 1 or _is_rule(grid.bars[0], grid.uprights)]
    taken = {line for grid in found for line in (*grid.bars, *grid.uprights)}
    strokes.bars = [bar for bar in strokes.bars if bar not in taken]
    strokes.uprights = [upright for upright in strokes.uprights if upright not in taken]
    return found


def _is_rule(bar: Box, uprights: list[Box]) -> bool:
    """The uprights of a norm may reach a fraction's bar, but do not cross it."""
    return bar.right - bar.left > 200 or any(upright.bottom + 3 < bar.top < upright.top - 3 for upright in uprights)


def ruled(sheet: Sheet, grid: Grid) -> list[Cells]:
    """Take out what stands in the grid, unless that is only a frame."""
    box = around([*grid.bars, *grid.uprights])
    xs = _distinct([box.left, box.right, *(upright.left for upright in grid.uprights)])
    ys = _distinct([box.bottom, box.top, *(bar.top for bar in grid.bars)])
    if len(xs) < 3 or len(ys) < 2:
        return []

    def is_drawn(lines: list[Box], x: float, y: float) -> bool:
        return any(touch(line, Box(x, y, x, y), 2 * _NEAR, 2 * _NEAR) for line in lines)

    homes = {}  # a merged cell is at home in its first place
    for band in reversed(range(len(ys) - 1)):
        for column, (left, right) in enumerate(pairwise(xs)):
            homes[band, column] = band, column
            if column and not is_drawn(grid.uprights, left, (ys[band] + ys[band + 1]) / 2):
                homes[band, column] = homes[band, column - 1]
            elif band < len(ys) - 2 and not is_drawn(grid.bars, (left + right) / 2, ys[band + 1]):
                homes[band, column] = homes[band + 1, column]
    cells: dict[tuple[int, int], list[Piece]] = defaultdict(list)
    for piece in (inside := sheet.within(*box)):
        axis = piece.base + AXIS * piece.size
        band, column = bisect(ys, axis, 1, len(ys) - 1) - 1, bisect(xs, piece.x, 1, len(xs) - 1) - 1
        is_crossed = piece.base < ys[band] - 0.2 and homes.get((band - 1, column)) != homes[band, column]
        cells[homes[band, column]].append(replace(piece, text=piece.text + UNKNOWN) if is_crossed else piece)
    lines = {home: rows(pieces) for home, pieces in cells.items()}
    if sum(sum(map(_is_number, row.parts())) > 1 for cell in lines.values() for row in cell) > 1:
        return []  # not all of its columns are ruled
    sheet.remove(inside)
    return [
        row
        for band in reversed(range(len(ys) - 1))
        for row in _band(
            _unwrapped([lines.get((band, column), []) for column in range(len(xs) - 1)], xs),
            Box(xs[0], ys[band], xs[-1], ys[band + 1]),
        )
    ]


def _unwrapped(cells: list[list[Row]], edges: list[float]) -> list[list[Row]]:
    """A number breaks after its minus, or where it fills its cell. The decimals of its row show that it did."""
    texts = [[row.text() for row in cell] for cell in cells]
    decimals = {_decimals(cell[0]) for cell in texts if len(cell) == 1 and NUMBER.fullmatch(cell[0])} - {0}

    def is_one(cell: list[Row], text: list[str], width: float) -> bool:
        if len(cell) != 2 or not NUMBER.fullmatch(whole := "".join(text)):
            return False
        is_full = width - (cell[0].box.right - cell[0].box.left) < _PADDING + 0.6 * cell[0].size
        return text[0] in "-−–" or (is_full and len(text[0]) > 4 and _decimals(whole) in decimals)

    return [
        [Row([Term(cell[0].pieces + cell[1].pieces, cell[0].box.right, cell[0].base)])]
        if is_one(cell, text, right - left)
        else cell
        for cell, text, (left, right) in zip(cells, texts, pairwise(edges), strict=True)
    ]


def _decimals(number: str) -> int:
    return len(number.replace(",", ".").partition(".")[2])


def _band(cells: list[list[Row]], box: Box) -> Iterator[Cells]:
    """Between two bars there is one row whose cells may wrap, or there are several rows of numbers or equations."""
    fullest = max(cells, key=len)
    counts = [sum(map(_is_number, cell)) for cell in cells if len(cell) == len(fullest)]
    is_ruled_off = len(fullest) < 2 or sum(count > 1 for count in counts) < max(2, sum(map(bool, cells)) / 2)
    are_numbers = not is_ruled_off and all(count > 1 or not count for count in counts)
    if not (are_numbers or _are_labelled(cells)) or any(map(_is_wrapped, cells)):
        if fullest:
            yield Cells(list(map(_cell, cells)), box)
        return
    for line in fullest:
        parts = [
            [row for row in cell if min(fullest, key=lambda other: abs(other.base - row.base)) is line]
            for cell in cells
        ]
        yield Cells(list(map(_cell, parts)), line.box._replace(left=box.left, right=box.right))


def _are_labelled(cells: list[list[Row]]) -> bool:
    """Whether each of several equations in a cell is level with a short label in the first."""
    labels, *others = cells
    return (
        len(labels) > 1
        and all(len(label.pieces) < 4 for label in labels)
        and any(
            len(cell) == len(labels)
            and all(
                RELATION.search(row.text()) and abs(row.base - label.base) < 1
                for row, label in zip(cell, labels, strict=True)
            )
            for cell in others
        )
    )


def _is_number(row: Row) -> bool:
    return _NUMBER.fullmatch(row.text()) is not None


def _is_wrapped(cell: list[Row]) -> bool:
    """Whether a long decimal has run on to a second line."""
    return len(cell) == 2 and bool(re.search(r"[.,][0-9]*\n[0-9]+$|^[-−]\n", "\n".join(row.text() for row in cell)))


def _cell(lines: list[Row]) -> str:
    texts: list[str] = []
    for text in doubted(lines):
        if texts and (both := joined(texts[-1], text, is_full=False)):
            texts[-1] = both
        else:
            is_broken = bool(texts) and bool(re.search(r"[-0-9.,]\n(?![0-9]+\. )[0-9.,]", f"{texts[-1]}\n{text}"))
            texts.append(UNKNOWN * (is_broken and not RELATION.search(text)) + text)
    return ("; " if sum(bool(RELATION.search(text)) for text in texts) > 1 else " ").join(texts)


def _distinct(values: Iterable[float]) -> list[float]:
    kept: list[float] = []
    for value in sorted(values):
        kept += [value] * (not kept or value - kept[-1] > 2 * _NEAR)
    return kept


def aligned(lines: list[Row]) -> list[Cells]:
    """The longest table that these lines begin with, if they do. It is mostly numbers, which stand in columns."""
    parts = max(_in_columns(lines), _spaced(lines), key=lambda table: (len(table), sum(map(len, table[1:]))))
    texts = [[cell.text() for cell in row] for row in parts]
    body = [text for row in texts[1:] for text in row]
    numbers = sum(bool(_NUMBER.fullmatch(text)) and not _MARKER.fullmatch(text) for text in body)
    if any(_IN_FORMULA.search(text) for row in texts for text in row) or (body and _is_page_head(*parts[:2])):
        return []
    is_numeric = numbers and (numbers > len(body) / 2 - (len(parts[0]) > 2) or _is_headed(parts, texts))
    if not is_numeric or ". . . ." in str(texts):
        return []
    if len({len(row) for row in parts}) > 1:
        starts = _columns(parts)
        for row, cells in zip(texts, parts, strict=True):
            placed = defaultdict(list)
            for text, cell in zip(row, cells, strict=True):
                placed[bisect(starts, cell.box.left) - 1].append(text)
            row[:] = [f" {UNKNOWN} ".join(placed[column]) for column in range(len(starts))]
    return [Cells(row, line.box) for row, line in zip(texts, lines, strict=False)]


def _is_headed(parts: list[list[Row]], texts: list[list[str]]) -> bool:
    """Whether it is three columns or more under their headings, of which one holds only numbers."""
    count = len(parts[0])
    if min(count, len(parts)) < 3 or {len(_columns(parts)), *map(len, parts)} != {count}:
        return False
    has_numbers = any(all(map(_NUMBER.fullmatch, column)) for column in zip(*texts[1:], strict=True))
    return has_numbers and not any(RELATION.search(text) or _NUMBER.fullmatch(text) for text in texts[0])


def _is_page_head(first: list[Row], second: list[Row]) -> bool:
    """Whether words over a row are no headings of its columns: they leave some out, or reach far beyond them."""
    head, row, em = around(cell.box for cell in first), around(cell.box for cell in second), second[0].size
    has_holes = len(first) < len(second) and head.left < second[0].box.right
    is_wider = len(first) <= len(second) and max(row.left - head.left, head.right - row.right) > 8 * em
    return (has_holes or is_wider) and not _is_number(first[0])


def _spaced(lines: list[Row]) -> list[list[Row]]:
    """The first lines, if they are numbers that only spaces line up, each with a label or under a heading."""
    table: list[list[Row]] = []
    for line in lines:
        if re.search("[=≈<>≤≥:]", line.text()) or len(words := line.parts(0.2)) < 3:
            break
        count = len(list(takewhile(lambda word: NUMBER.fullmatch(word.text()), reversed(words))))
        if count >= 3 and len(words) - count > 1:
            words[:-count] = [Row([term for word in words[:-count] for term in word.terms])]
        if table and (count < 3 or len(words) != len(table[0]) or not touch(line.box, table[-1][-1].box, 60, 30)):
            break
        table.append(words)
    return table if len(table) > 1 else []


def _in_columns(lines: list[Row]) -> list[list[Row]]:
    """The first lines, each cut into cells, for as long as those keep to their columns or to their number."""
    parts: list[list[Row]] = []
    for line in lines:
        if len(cells := line.parts()) < 2 or (parts and parts[-1][0].base - line.base > 4 * line.size):
            break
        counts = {len(row) for row in (*parts, cells)}
        if (len(counts) > 1 or len(cells) < 3) and len(_columns([*parts, cells])) < max(counts):
            break
        parts.append(cells)
    return parts


def _columns(parts: list[list[Row]]) -> list[float]:
    """Where each begins."""
    starts, edge = [], -1e9
    for left, right in sorted((cell.terms[0].run[0].left, cell.terms[-1].right) for row in parts for cell in row):
        starts += [left] * (left > edge)
        edge = max(edge, right)
    return starts
