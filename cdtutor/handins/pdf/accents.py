"""Marks that are printed over a letter or through a relation."""

import re
import unicodedata

from cdtutor.handins.blocks import Box
from cdtutor.handins.pdf.pieces import UNKNOWN, Piece, Sheet, around

_ACCENTS = {
    mark: name
    for name, marks in {
        "hat": "ˆ^\u0302",
        "bar": "¯ˉ‾\u0304\u0305",
        "tilde": "˜~\u0303",
        "vec": "\u20d7\u20d1→",
        "dot": "˙\u0307",
        "\u0301": "´\u0301",
        "\u0300": "`\u0300",
        "\u0308": "¨\u0308",
        "\u0306": "˘\u0306",
        "\u030c": "ˇ\u030c",
    }.items()
    for mark in marks
}
_STROKES, _RELATIONS = ("\u0338", "/"), tuple("=∈≡<>≤≥")
_LONG_ARROW = re.compile(r"\\vec\{\\bar\{(.)\}\}")  # Word lengthens its shaft with a bar
_ALONE = {"ˆ": "^", "˜": "~", "´": "'", **{mark: mark for mark in "^~`→/"}}  # what a mark is that stands over nothing


def apply(sheet: Sheet) -> list[Box]:
    """Each mark goes into the piece under it. Gives the bars that Word makes of several short ones."""
    bars = []
    for mark in sorted(
        (piece for piece in sheet if piece.text in _ACCENTS or piece.text in _STROKES), key=lambda p: (p.y, p.x)
    ):
        if mark not in sheet:
            continue
        if mark.text == "\u0305" and len(parts := _chain(sheet, mark, "\u0305", 1)) > 1:
            sheet.remove(parts)
            bars.append(around(parts))
        elif letter := _under(sheet, mark):
            sheet.remove(_chain(sheet, mark, "−", -1) if mark.text == "→" else [mark])
            if (name := _ACCENTS.get(mark.text, "\u0338")).isascii():
                text = rf"\{name}{{{letter.text}}}" + UNKNOWN * _spans_more(sheet, mark, letter)
                letter.text, letter.font = _LONG_ARROW.sub(r"\\vec{\1}", text), ""
            else:
                letter.text = unicodedata.normalize("NFC", letter.text + name)
        else:
            mark.text = _ALONE.get(mark.text, UNKNOWN)
    return bars


def join_dots(sheet: Sheet, glyphs: list[Piece]) -> None:
    """TeX prints ⋮ and ⋱ as three full stops, from the top down. `glyphs` are in the order of printing."""
    for dots in zip(glyphs, glyphs[1:], glyphs[2:], strict=False):
        first, middle, last = dots
        if first.text == middle.text == last.text == "." and all(dot in sheet for dot in dots):
            step = first.base - middle.base
            if 2 < step < 5 and abs(middle.base - last.base - step) < 0.1:
                sheet.join("⋮" if last.left - first.left < 0.1 else "⋱", list(dots), last.base, last.size)


def is_arrow(sheet: Sheet, shape: Box, em: float) -> bool:
    """Whether it is one that a browser draws over a letter. If so, it is put on the sheet as a mark."""
    mark = Piece("→", *shape, shape.bottom, 1.2 * em, "drawn")
    height = shape.top - shape.bottom
    if is_mark := 1.5 * height < shape.right - shape.left < em and _under(sheet, mark) is not None:
        sheet.add(mark)
    return is_mark


def _under(sheet: Sheet, mark: Piece) -> Piece | None:
    em = mark.size
    near = [
        p for p in sheet.within(mark.x - 0.6 * em, mark.y - em, mark.x + 0.6 * em, mark.y + em / 4) if p is not mark
    ]
    if mark.text in _STROKES:
        under = [p for p in near if p.text in _RELATIONS and abs(p.x - mark.x) < em / 4 and abs(p.y - mark.y) < em / 4]
    else:
        letters = [p for p in near if p.text.isalnum() or p.text.startswith(("\\", "∇"))]
        reach = 0.4 * em if mark.text in "→~" else em  # these also stand in the line above
        under = [p for p in letters if 0 < mark.y - p.top < reach and p.left < mark.x < p.right + em / 8]
    return min(under, key=lambda piece: abs(piece.x - mark.x), default=None)


def _spans_more(sheet: Sheet, mark: Piece, letter: Piece) -> bool:
    """Whether the middle of another letter is under the mark too."""
    under = sheet.within(mark.left, letter.base, mark.right, mark.bottom)
    return any(p is not letter and p.text.isalpha() and abs(p.base - letter.base) < 0.1 for p in under)


def _chain(sheet: Sheet, first: Piece, text: str, side: int) -> list[Piece]:
    """It, and the overlapping glyphs that lengthen it to one side."""
    chain = [first]
    level = sheet.within(first.x - 200, first.y - 0.5, first.x + 200, first.y + 0.5)
    for piece in sorted(level, key=lambda piece: side * piece.x):
        if (
            piece.text == text
            and piece is not first
            and 0 <= side * (piece.x - chain[-1].x) < piece.right - piece.left + 1.5
        ):
            chain.append(piece)
    return chain
