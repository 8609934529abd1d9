"""Breaking displayed mathematics into lines that fit the page."""

import re
from collections.abc import Callable, Sequence

from cdtutor.errors import columns
from cdtutor.notation.printer import width

_LATEX_BREAKS = re.compile(r"[{}]| (?=[-+] |\\cdot )|(?<=,) |(?<=\))(?=\(|\\Bigl\()")
_PLAIN_BREAKS = re.compile(r" (?=[−+] )|(?<=,) ")
_SIZED = re.compile(r"\\(left|right)(?![a-z])")

Row = tuple[str, str]  # what stands left of the alignment, and right of it


class Math(str):
    """Mathematics in the format's spelling, without delimiters."""

    __slots__ = ()


def breakable(latex: str) -> str:
    """A pair of \\left and \\right cannot span two lines."""
    return _SIZED.sub(lambda match: r"\Bigl" if match[1] == "left" else r"\Bigr", latex)


def rows(links: Sequence[str], line: int, *, latex: bool) -> list[Row]:
    """A chain on one line if it fits, or else with the relations that begin a line aligned."""
    measure, limit = (width, line) if latex else (columns, line + 20)
    whole = " ".join(links)
    if len(whole) <= limit or (len(whole) < 4 * limit and measure(whole) <= limit):
        return [(whole, "")]
    head, *rest = links
    if not rest or measure(head) > limit // 3:
        head, rest = "", list(links)
    used = room = limit - measure(head) - 1
    result: list[Row] = []
    for link in rest:
        size = measure(link)
        if (used := used + size + 1) <= room:
            result[-1] = (result[-1][0], f"{result[-1][1]} {link}")
            continue
        first, *others = [link] if size <= room else _wrap(link, room - 4, measure, latex)
        used = size
        result.append(("" if result else head, first))
        result += [("", (r"\quad {}" if latex else "    ") + part) for part in others]
    return result


def stacked(chains: Sequence[Sequence[str]], line: int, *, latex: bool) -> list[Row]:
    """Several chains in one display: side by side if they fit, or else one under another."""
    together = rows([(r", \qquad " if latex else ",   ").join(map(" ".join, chains))], line, latex=latex)
    if not together[0][1]:
        return together
    result: list[Row] = []
    for links in chains:
        own = rows(links, line, latex=latex)
        result += own if own[0][1] else [("", own[0][0])]
    # Rows that begin left of the alignment would widen the whole.
    return [("", f"{left} {right}" if left else right) for left, right in result]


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
