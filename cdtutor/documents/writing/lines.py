"""Breaking displayed mathematics into lines that fit the page."""

import re
from collections.abc import Sequence

from cdtutor.errors import columns
from cdtutor.notation.latex import width, widths

_TERMS = re.compile(r"(?= [-−+] )")
_LATEX_BREAKS = re.compile(r"(?= [-+] | \\cdot )|(?<=,)(?= )|(?<=\))(?=\(|\\Bigl\()")
_PLAIN_BREAKS = re.compile(r"(?= [−+] )|(?<=,)(?= )")
_RELATIONS = re.compile(r"(?= (?:[=<>]|\\(?:approx|[lg][et]|implies)) )")
_AS_BRACES = bytes.maketrans(b"([)]", b"{{}}")
_OPENING, _CLOSING = (re.compile(rf"\\{side}(?:[vV]ert|angle|brace)") for side in "lr")
_PHRASE = 36  # digits; a longer formula in a sentence may break
_WIDEST_PHRASE = 66
_LEFT, _RIGHT = (re.compile(rf"\\{side}(?![a-z])") for side in ("left", "right"))
_TERMINAL = 20  # more columns than a page has digits

Row = tuple[str, str]  # what stands left of the alignment, and right of it
_Term = tuple[str, int]  # with its width


class Math(str):
    """Mathematics in the format's spelling, without delimiters."""

    __slots__ = ()


def breakable(latex: str) -> str:
    """A pair of \\left and \\right cannot span two lines."""
    return _LEFT.sub(r"\\Bigl", _RIGHT.sub(r"\\Bigr", latex))


def phrases(latex: str) -> list[str]:
    """A formula in a sentence, cut wherever a line may end: not in a bracket, nor between a name and its value."""
    if len(latex) <= _PHRASE or width(latex) <= _PHRASE or "\\begin" in latex or "\\middle" in latex:
        return [latex]
    name, *links = _outside_brackets(_RELATIONS.split(latex))
    parts = [
        phrase.strip()
        for link in (name + "".join(links[:1]), *links[1:])
        for phrase, _ in (_cut(_terms(link, True), _WIDEST_PHRASE, True) if width(link) > _PHRASE else [(link, 0)])
        if phrase.strip()
    ]
    return parts if all(map(_is_whole, parts)) else [latex]  # a student's brackets need not match


def _is_whole(latex: str) -> bool:
    return latex.count("{") == latex.count("}") and len(_LEFT.findall(latex)) == len(_RIGHT.findall(latex))


def rows(links: Sequence[str], line: int, latex: bool) -> list[Row]:
    """A chain on one line if it fits, or else with the relations that begin a line aligned."""
    whole = " ".join(links)
    if len(whole) <= line:
        return [(whole, "")]
    sizes, line = (widths(links), line) if latex else (_columns(links), line + _TERMINAL)
    if sum(sizes) + len(sizes) <= line + 1:
        return [(whole, "")]
    start = len(links) > 1 and sizes[0] <= line // 3
    long: dict[int, list[_Term]] = {}
    if max(sizes) >= line - sizes[0]:
        beside, alone = line - sizes[0] - 5, line - 5
        # A pair of brackets is a digit wider once it is breakable.
        long = {i: _terms(link, latex) for i, link in enumerate(links) if sizes[i] + link.count(r"\left") > beside}
        # The left side gives up its column sooner than have a bracket broken.
        start = start and not [size for terms in long.values() for _, size in terms if beside < size <= alone]
    used = room = line - sizes[0] * start - 1
    lines: list[str] = []
    for i in range(start, len(links)):
        if (used := used + sizes[i] + 1) <= room:
            lines[-1] += " " + links[i]
        elif (used := sizes[i]) <= room:
            lines.append(links[i])
        else:
            first, *others = _wrap(long[i], room - 4, latex)
            lines += [first, *[(r"\quad {}" if latex else "    ") + part for part in others]]
    return [(links[0] if start else "", lines[0]), *[("", each) for each in lines[1:]]]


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


def _measured(texts: list[str], latex: bool) -> list[_Term]:
    return list(zip(texts, widths(texts) if latex else _columns(texts), strict=True))


def _terms(text: str, latex: bool) -> list[_Term]:
    return _measured(_outside_brackets(_TERMS.split(breakable(text) if latex else text)), latex)


def _cut(terms: list[_Term], room: int, latex: bool) -> list[_Term]:
    """A term is cut inside its brackets only if it is too long for the room."""
    breaks = _LATEX_BREAKS if latex else _PLAIN_BREAKS
    return [
        piece
        for term in terms
        for piece in (_measured(_outside_braces(breaks.split(term[0])), latex) if term[1] > room else [term])
    ]


def _wrap(terms: list[_Term], room: int, latex: bool) -> list[str]:
    lines, used = [""], 0
    for term, size in _cut(terms, room, latex):
        if used + size > room and used > 2:
            lines.append("")
            used = 0
        lines[-1] += term
        used += size
    return [line.strip() for line in lines]


def _outside_brackets(pieces: Sequence[str]) -> list[str]:
    whole = "\n".join(pieces)
    if "ert" in whole or "angle" in whole or "brace" in whole:
        whole = _CLOSING.sub("}", _OPENING.sub("{", whole))
    return _balanced(pieces, whole.encode().translate(_AS_BRACES).decode().split("\n"))


def _outside_braces(pieces: Sequence[str]) -> list[str]:
    return _balanced(pieces, pieces)


def _balanced(pieces: Sequence[str], marks: Sequence[str]) -> list[str]:
    """The pieces, joined again wherever they were cut inside the braces that their `marks` show."""
    joined: list[str] = []
    depth = 0
    for piece, braces in zip(pieces, marks, strict=True):
        if depth:
            joined[-1] += piece
        else:
            joined.append(piece)
        depth += braces.count("{") - braces.count("}")
    return joined
