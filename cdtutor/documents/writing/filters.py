"""What the format templates cannot do for themselves: measure, wrap and convert."""

import re
from collections.abc import Callable, Sequence
from functools import cache, lru_cache
from typing import Any

from cdtutor.documents.options import LINE
from cdtutor.documents.writing.escaping import ESCAPES
from cdtutor.documents.writing.lines import Math, breakable, phrases
from cdtutor.documents.writing.respelling import for_typst, for_word, stretched
from cdtutor.errors import columns, printable
from cdtutor.notation.latex import width

_BEFORE_PUNCTUATION = re.compile(r"<math>(?:[^<]++|<(?!/math>))*+</math>[.,:;)。，、：；）]+")


def glued(html: str) -> str:
    """A browser would begin a line with the full stop that follows a formula."""
    return _BEFORE_PUNCTUATION.sub(r'<span class="glued">\g<0></span>', html)


def latex_inline(math: str) -> str:
    return r" \allowbreak ".join(phrases(math))


def latex_cell(text: str) -> str:
    """In a narrow column, a long point has to break after its commas."""
    is_long = text[:1] == "$" and len(text) - 4 * text.count("\\") > 34 and ", " in text
    return breakable(text).replace(", ", r",\allowbreak ") if is_long else text


def latex_columns(cells: Sequence[Sequence[object]], align: str, scale: float = 1) -> str:
    """Natural widths if they fit, in type of this scale. Otherwise the widest columns share what is left, and wrap."""
    widths = [scale * size for size in column_widths(cells)]
    room = cap = LINE + 8 - 2.5 * scale**2 * len(widths)
    while sum(min(w, cap) for w in widths) > room:
        cap -= 0.5
    ragged = {"l": r"\raggedright", "c": r"\centering", "r": r"\raggedleft"}
    return "".join(
        side if w <= cap else rf">{{{ragged[side]}\arraybackslash}}p{{{cap / (LINE + 10):.3f}\linewidth}}"
        for side, w in zip(align, widths, strict=True)
    )


def column_widths(cells: Sequence[Sequence[object]]) -> list[int]:
    return [
        max(map(_width, sorted(column, key=lambda cell: len(str(cell)))[-3:])) for column in zip(*cells, strict=True)
    ]


def _width(cell: object) -> int:
    return (
        width(cell)
        if isinstance(cell, Math)
        else columns(re.sub(r"\\[A-Za-z]+", "00", re.sub(r"[{}$^_]", "", str(cell))))
    )


def text_table(rows: Sequence[Sequence[str]], align: str) -> list[str]:
    widths = [max(map(columns, column)) for column in zip(*rows, strict=True)]

    def padded(cell: str, size: int, side: str) -> str:
        spare = " " * (size - columns(cell))
        return cell + spare if side != "r" else spare + cell

    lines = [" │ ".join(map(padded, row, widths, align, strict=False)).rstrip() for row in rows]
    return [lines[0], "─┼─".join("─" * size for size in widths), *lines[1:]]


def code_span(text: str) -> str:
    text = printable(text).strip() or " "
    fence = "`" * (1 + max(map(len, re.findall("`+", text)), default=0))
    return f"{fence} {text} {fence}" if len(fence) > 1 else f"`{text}`"


@cache
def _converter() -> Any:
    from math_core import LatexToMathML

    return LatexToMathML(annotation=False)


@lru_cache(maxsize=4096)
def mathml(latex: str, block: bool = False) -> str:
    return str(_converter().convert_with_local_state(latex, displaystyle=block))


FILTERS: dict[str, Callable[..., Any]] = {
    "escaped": lambda text, format: ESCAPES[format](text),
    "columns": columns,
    "has_cjk": lambda text: bool(re.search("[\u2e80-\u9fff\uac00-\ud7af\uf900-\ufaff\uff00-\uffef]", text)),
    **{f.__name__: f for f in (for_typst, for_word, stretched, glued, mathml, code_span)},
    **{f.__name__: f for f in (column_widths, latex_cell, latex_columns, text_table)},
}
