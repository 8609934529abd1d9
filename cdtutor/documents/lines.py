"""Breaking displayed mathematics into lines that fit the page."""

import re
from collections.abc import Sequence

from cdtutor.errors import columns
from cdtutor.notation.latex import width, widths

_TERMS = re.compile(r"(?= [-−+] )")
_LATEX_BREAKS = re.compile(r"(?= [-+] | \\cdot )|(?<=,)(?= )|(?<=\))(?=\(|\\Bigl\()")
_PLAIN_BREAKS = re.compile(r"(?= [−+] )|(?<=,)(?= )")
_AS_BRACES = bytes.maketrans(b"([)]", b"{{}}")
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
    sizes, line = (widths(links), line) if latex else (_columns(links), line + _TERMINAL)
    if sum(sizes) + len(sizes) <= line + 1:
        return [(whole, "")]
    start = len(links) > 1 and sizes[0] <= line // 3
    used = room = line - sizes[0] * start - 1
    lines: list[str] = []
    for i in range(start, len(links)):
        if (used := used + sizes[i] + 1) <= room:
            lines[-1] += " " + links[i]
        elif (used := sizes[i]) <= room:
            lines.append(links[i])
        else:
            first, *others = _wrap(links[i], room - 4, latex)
            lines += [first, *[(r"\quad {}" if latex else "    ") + part for part in others]]
    return list(zip([links[0] if start else "", *[""] * len(lines)], lines, strict=False))


def stacked(chains: Sequence[Sequence[str]], line: int, latex: bool) -> list[Row]:
    """Several chains in one display: side by side if they fit, or else one under another."""
    together = (r", \qquad " if latex else ",   ").join(map(" ".join, chains))
    if (width(together) if latex else columns(together) - _TERMINAL) <= line:
        return [(together, "")]
    indent = r"\quad {}" if latex else "    "
    return [
        ("", indent * bool(i) + f"{left} {right}".strip())
        for links in chains
        for i, (left, right) in enumerate(rows(links, line - 3, latex))
    ]


def _columns(texts: Sequence[str]) -> list[int]:
    return list(map(columns, texts))


def _wrap(text: str, room: int, latex: bool) -> list[str]:
    """Lines break between terms, and inside a bracket only if it is too long for a line of its own."""
    measure, breaks = (widths, _LATEX_BREAKS) if latex else (_columns, _PLAIN_BREAKS)
    terms = _balanced(_TERMS.split(breakable(text) if latex else text), _AS_BRACES)
    sizes = measure(terms)
    if max(sizes) > room:
        terms = [
            piece
            for term, size in zip(terms, sizes, strict=True)
            for piece in (_balanced(breaks.split(term)) if size > room else [term])
        ]
        sizes = measure(terms)
    lines, used = [""], 0
    for term, size in zip(terms, sizes, strict=True):
        if used + size > room and used > 2:
            lines.append("")
            used = 0
        lines[-1] += term
        used += size
    return [line.strip() for line in lines]


def _balanced(pieces: Sequence[str], as_braces: bytes | None = None) -> list[str]:
    """The pieces, joined again wherever they were cut inside braces, or inside what counts as braces."""
    joined: list[str] = []
    depth = 0
    for piece in pieces:
        if depth:
            joined[-1] += piece
        else:
            joined.append(piece)
        marks = piece.encode().translate(as_braces)
        depth += marks.count(b"{") - marks.count(b"}")
    return joined
