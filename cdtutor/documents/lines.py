"""Breaking displayed mathematics into lines that fit the page."""

import re
from collections.abc import Callable, Sequence

from cdtutor.errors import columns
from cdtutor.notation.latex import width

_LATEX_BREAKS = re.compile(r"[{}]| (?=[-+] |\\cdot )|(?<=,) |(?<=\))(?=\(|\\Bigl\()")
_PLAIN_BREAKS = re.compile(r" (?=[−+] )|(?<=,) ")
_SIZED = re.compile(r"\\(left|right)(?![a-z])")
_TERMINAL = 20  # more columns than a page has digits

Row = tuple[str, str]  # what stands left of the alignment, and right of it


class Math(str):
    """Mathematics in the format's spelling, without delimiters."""

    __slots__ = ()


def breakable(latex: str) -> str:
    """A pair of \\left and \\right cannot span two lines."""
    return _SIZED.sub(lambda match: r"\Bigl" if match[1] == "left" else r"\Bigr", latex)


def rows(links: Sequence[str], line: int, latex: bool) -> list[Row]:
    """A chain on one line if it fits, or else with the relations that begin a line aligned."""
    whole = " ".join(links)
    if len(whole) <= line:
        return [(whole, "")]
    measure, line = (width, line) if latex else (columns, line + _TERMINAL)
    if len(whole) < line + 35 and measure(whole) <= line:
        return [(whole, "")]
    sizes = list(map(measure, links))
    if sum(sizes) + len(sizes) <= line + 1:
        return [(whole, "")]
    start = len(links) > 1 and sizes[0] <= line // 3
    head = links[0] if start else ""
    used = room = line - sizes[0] * start - 1
    result: list[Row] = []
    for link, size in zip(links[start:], sizes[start:], strict=True):
        if (used := used + size + 1) <= room:
            result[-1] = (result[-1][0], f"{result[-1][1]} {link}")
        elif (used := size) <= room:
            result.append(("" if result else head, link))
        else:
            first, *others = _wrap(link, room - 4, measure, latex)
            result.append(("" if result else head, first))
            result += [("", (r"\quad {}" if latex else "    ") + part) for part in others]
    return result


def stacked(chains: Sequence[Sequence[str]], line: int, latex: bool) -> list[Row]:
    """Several chains in one display: side by side if they fit, or else one under another."""
    together = (r", \qquad " if latex else ",   ").join(map(" ".join, chains))
    if (width(together) if latex else columns(together) - _TERMINAL) <= line:
        return [(together, "")]
    return [("", f"{left} {right}".strip()) for links in chains for left, right in rows(links, line, latex)]


def _wrap(text: str, room: int, measure: Callable[[str], int], latex: bool) -> list[str]:
    text = breakable(text) if latex else text
    pieces, depth, start = [], 0, 0
    for match in (_LATEX_BREAKS if latex else _PLAIN_BREAKS).finditer(text):
        depth += (match[0] == "{") - (match[0] == "}")
        if not depth and match[0] != "}":
            pieces.append(text[start : match.start()])
            start = match.start()
    lines, used = [""], 0
    for piece in (*pieces, text[start:]):
        if used + (size := measure(piece)) > room and used > 2:
            lines.append("")
            used = 0
        lines[-1] += piece
        used += size
    return [line.strip() for line in lines]
