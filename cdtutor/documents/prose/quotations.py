"""A line of a student's PDF or document, with its mathematics set again."""

import re

from cdtutor.documents.prose.formulas import formula
from cdtutor.errors import InputError

LEFT_OUT = "…"
_ALIKE = str.maketrans("∆µ–—•◦⁄ⅆ\N{OHM SIGN}", "Δμ−−·∘/dΩ")
_TYPESET = re.compile(r"(?<!\\)(\$\$?)(?P<formula>[^$]+)\1|(?P<scripted>[^\s$](?:[_^]\{[^{}]*\})+)")


def quotation(line: str, format: str, longest: int) -> list[str]:
    """Its words and formulas in turn. A formula that not every format can set is left out, as is an overlong end."""
    parts, done = list[str](), 0
    for found in _TYPESET.finditer(line):
        if found.end() > longest:
            return [*parts, _words(line[done : min(found.start(), longest)]), LEFT_OUT]
        parts.append(_words(line[done : found.start()]))
        done = found.end()
        try:
            parts.append(formula((found["formula"] or found["scripted"]).translate(_ALIKE), format))
        except InputError:
            parts.append(LEFT_OUT)
    return [*parts, _words(line[done:longest]), *[LEFT_OUT] * (len(line) > longest)]


def _words(text: str) -> str:
    return re.sub(r"\\([{}$])", r"\1", re.sub(r"\s*\\quad\s*", "\N{EM SPACE}", text))
