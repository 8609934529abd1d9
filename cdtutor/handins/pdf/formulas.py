"""Formulas, each made one piece, from the innermost out."""

from collections.abc import Callable
from functools import partial

from cdtutor.handins.blocks import Box
from cdtutor.handins.pdf import accents, brackets, operators
from cdtutor.handins.pdf.bars import account_for, on_axis
from cdtutor.handins.pdf.pieces import UNKNOWN, Piece, Sheet, touch
from cdtutor.handins.pdf.rows import rows, spelt


def build(sheet: Sheet, glyphs: list[Piece], bars: list[Box]) -> list[Box]:
    """`glyphs` are in the order of printing. Gives the bars that are not accounted for."""
    bars = bars + accents.apply(sheet)
    accents.join_dots(sheet, glyphs)
    operators.attach_limits(sheet, glyphs)
    signs, left_over = [piece for piece in sheet if piece.text == "√"], list[Box]()
    pairs, braces = brackets.pairs(sheet)
    waiting: list[Piece] = [bracket for pair in pairs for bracket in pair]
    steps: list[tuple[float, Callable[[], None]]] = [
        (closing.right - opening.left - 1, partial(brackets.enclose, sheet, opening, closing))
        for opening, closing in pairs
    ]

    def read(bar: Box) -> None:
        is_in_line = on_axis(sheet, bar) or sum(touch(bar, other, 6, 0.1) for other in bars) > 1
        is_in_line = is_in_line or any(touch(bar, bracket, 6) for pair in pairs for bracket in pair)
        left_over.extend([] if account_for(sheet, bar, is_in_line) else [bar])

    for bar in bars:
        if sign := next((sign for sign in signs if _is_roof(sign, bar)), None):
            signs.remove(sign)
            waiting.append(sign)
            steps.append((bar.right - sign.left - 1, partial(_root, sheet, sign, bar)))
        else:
            steps.append((bar.right - bar.left + 0.1, partial(read, bar)))
    for sign in signs:
        sign.text += UNKNOWN * (sign.top - sign.bottom > 1.1 * sign.size)  # a typed √ has no bar
    sheet.remove(waiting)  # until their turn, so that nothing narrower takes them
    for _, step in sorted(steps, key=lambda step: step[0]):
        step()
    for brace in reversed(braces):
        if brace in sheet:
            brackets.embrace(sheet, brace)
    return left_over


def is_root(sheet: Sheet, unnamed: Box, bars: list[Box], em: float) -> bool:
    """Whether a glyph without a character ends in a bar, as Word's √ may. If so, it is put on the sheet as one."""
    is_wide = 0.4 * em < unnamed.right - unnamed.left < unnamed.top - unnamed.bottom
    meets = (abs(bar.top - unnamed.top) < 0.5 and 0 < unnamed.right - bar.left < 1.5 for bar in bars)
    if is_sign := is_wide and any(meets):
        sheet.add(Piece("√", *unnamed, unnamed.bottom, em, "drawn"))
    return is_sign


def _is_roof(sign: Piece, bar: Box) -> bool:
    return abs(sign.top - bar.top) < 0.2 * sign.size + 0.5 and abs(sign.right - bar.left) < 0.3 * sign.size


def _root(sheet: Sheet, sign: Piece, bar: Box) -> None:
    inside = sheet.within(bar.left, sign.bottom - 1, bar.right, bar.bottom)
    sheet.add(sign)
    if not (lines := rows(inside)):
        sign.text = UNKNOWN
        return
    size = lines[0].size
    in_crook = sheet.within(sign.left - 0.1 * size, sign.y - 0.1 * size, bar.left, sign.top + 0.2 * size)
    index = [
        piece
        for piece in in_crook
        if piece is not sign and piece.size < 0.8 * size and piece.right > sign.left + 0.1 * size
    ]
    while index and (more := _before(sheet, min(index, key=lambda piece: piece.left))):
        index.append(more)
    text = rf"\sqrt{f'[{spelt(index)}]' if index else ''}{{{spelt(inside)}}}"
    sheet.join(text, [sign, *index, *inside], lines[0].base, size, bar)


def _before(sheet: Sheet, first: Piece) -> Piece | None:
    """The glyph that touches it on its left."""
    near = sheet.within(first.left - first.size, first.base, first.left, first.top + 2)
    level = (piece for piece in near if abs(piece.base - first.base) < 0.1 and piece.left < first.left)
    return next((piece for piece in level if first.left - piece.right < first.size / 4), None)
