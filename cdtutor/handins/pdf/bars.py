"""What a level bar is: a fraction's, an underscore, or a line through, over or under some text."""

import re

from cdtutor.handins.blocks import Box
from cdtutor.handins.pdf.pieces import AXIS, UNKNOWN, Piece, Sheet, around, touch
from cdtutor.handins.pdf.rows import Row, rows

_REACH = 50  # points above and below a bar in which its numerator and denominator are looked for
_STATEMENT = re.compile(r" [=≈<>≤≥] |[^\W\d]{4} [^\W\d]{4}")


def account_for(sheet: Sheet, bar: Box, is_in_line: bool) -> bool:
    """Whether it is one of those, which is then done, or a rule that stands clear of all."""
    if _underscore(sheet, bar):
        return True
    over, under = _nearest(sheet, bar, 1), _nearest(sheet, bar, -1)
    if _strike(sheet, bar) or (over and under and _fraction(sheet, bar, over, under, is_in_line)):
        return True
    if over and _underline(sheet, bar, over, under):
        return True
    if over and over.base - bar.top < (0.4 if _STATEMENT.search(over.text()) else 0.2) * over.size:
        return over.base > bar.bottom
    if under and _overline(sheet, bar, under):
        return True
    is_between = over and under and not _goes_on(sheet, under) and (_fills(over, bar) or _fills(under, bar))
    near = sheet.within(bar.left - _REACH, bar.bottom - _REACH, bar.right + _REACH, bar.top + _REACH)
    is_in_formula = any(not p.font and p.left < bar.left < p.right and p.bottom < bar.top < p.top for p in near)
    return not (is_between or is_in_formula or on_axis(sheet, bar))


def on_axis(sheet: Sheet, bar: Box) -> bool:
    """Whether something stands beside the bar as it would beside a minus."""
    y = (bar.bottom + bar.top) / 2
    return any(
        0.1 < (y - piece.base) / piece.size < 0.55
        and -0.25 < max(bar.left - piece.right, piece.left - bar.right) / piece.size < 1.1
        for piece in sheet.within(bar.left - 60, y - 12, bar.right + 60, y + 12)
    )


def _fraction(sheet: Sheet, bar: Box, over: Row, under: Row, is_in_line: bool) -> bool:
    """Where nothing beside the bar shows that it is a fraction's, more is asked of what is over and under it."""
    em, width, boxes = max(over.size, under.size), bar.right - bar.left, (over.box, under.box)
    if any(box.left < bar.left - 0.3 * em or box.right > bar.right + 0.3 * em for box in boxes):
        return False
    if len(over.parts(1.2)) + len(under.parts(1.2)) > 2:
        return False  # a table's rule
    spare = width - max(box.right - box.left for box in boxes)
    if is_in_line:
        if spare > 3 * em or _goes_on(sheet, over, 0.08) or _goes_on(sheet, under, 0.08):
            return False
    else:
        is_centred = max(_off_centre(over, bar), _off_centre(under, bar)) < 0.35 * em
        is_underlined = over.base - bar.top < 0.13 * em and width > 1.5 * em
        is_underlined = is_underlined or any(_STATEMENT.search(row.text()) for row in (over, under))
        if spare > 0.9 * em or not is_centred or is_underlined or _goes_on(sheet, over) or _goes_on(sheet, under):
            return False
    base = (bar.bottom + bar.top) / 2 - AXIS * em
    is_loose = spare > 1.3 * em or max(_off_centre(over, bar), _off_centre(under, bar)) > 0.5 * em  # a part is missing
    # Of two bars that are equally long, either may be the main one.
    is_open = any(p.text.startswith(r"\frac") and p.right - p.left > width - 0.05 for p in over.pieces + under.pieces)
    text = rf"\frac{{{over.text()}}}{{{under.text()}}}" + UNKNOWN * (is_open or is_loose)
    sheet.join(text, over.pieces + under.pieces, base, em, bar)
    return True


def _underscore(sheet: Sheet, bar: Box) -> bool:
    """TeX draws the one in x_1 as a short bar on the baseline."""
    near = sheet.within(bar.left - 10, bar.bottom - 2, bar.right, bar.top + 8)
    last = max(near, key=lambda piece: piece.right, default=None)
    if not last or not last.font or bar.right - bar.left > 0.6 * last.size or abs(bar.bottom - last.base) > 0.4:
        return False
    if is_next := -0.1 < bar.left - last.right < 0.15 * last.size:
        last.text, last.right = last.text + "_", bar.right
    return is_next


def _strike(sheet: Sheet, bar: Box) -> bool:
    """A line through text withdraws it."""
    y = (bar.bottom + bar.top) / 2
    near = sheet.within(bar.left, y - 12, bar.right, y + 12)
    crossed = {p for p in near if 0.15 < (y - p.base) / p.size < 0.5 and p.bottom + 0.5 < y < p.top - 0.5}
    struck = [row for row in rows(near if crossed else []) if not crossed.isdisjoint(row.pieces)]
    if not struck or (box := around(row.box for row in struck)).right - box.left < 0.8 * (bar.right - bar.left):
        return False
    sheet.remove(piece for row in struck for piece in row.pieces)
    return True


def _underline(sheet: Sheet, bar: Box, over: Row, under: Row | None) -> bool:
    """Under one letter it is part of the name. Under more it is only emphasis."""
    gap, run = over.box.bottom - bar.top, over.terms[0].run
    is_letter = len(over.terms) == len(run) == 1 and run[0].text.isalpha() and _fills(over, bar)
    if is_accent := is_letter and gap < 0.3 * over.size and not (under and bar.bottom - under.box.top < gap):
        sheet.join(rf"\underline{{{over.text()}}}", over.pieces, over.base, over.size, bar)
    return is_accent


def _overline(sheet: Sheet, bar: Box, under: Row) -> bool:
    is_low = bar.bottom < max(under.box.top + 0.35 * under.size, under.base + 1.05 * under.size)
    if is_accent := is_low and _fills(under, bar) and not _STATEMENT.search(under.text()):
        sheet.join(rf"\overline{{{under.text()}}}", under.pieces, under.base, under.size, bar)
    return is_accent


def _nearest(sheet: Sheet, bar: Box, side: int) -> Row | None:
    """The row that lies against the bar, above it or below."""
    y = (bar.bottom + bar.top) / 2
    near = sheet.within(bar.left, min(y, y + side * _REACH), bar.right, max(y, y + side * _REACH))

    def distance(piece: Piece) -> float:
        return piece.bottom - y if side > 0 else y - piece.top

    most = 1.3 if any(piece.text == "∑" for piece in near) else 0.9  # Google Docs leaves room for limits that it lacks
    if not near or distance(first := min(near, key=distance)) > most * first.size:
        return None
    reach = distance(first) + max(18, 1.6 * first.size, first.top - first.bottom)
    near = [piece for piece in near if distance(piece) < reach]
    # A small digit here is a script of what stands beyond it, or else is all that there is.
    readings = (near, [piece for piece in near if piece.size < 1.1 * first.size])
    whole, alone = (next(row for row in rows(pieces) if first in row.pieces) for pieces in readings)
    return alone if _off_centre(alone, bar) < 0.3 and _off_centre(whole, bar) > 1 else whole


def _off_centre(row: Row, bar: Box) -> float:
    return abs(row.box.left + row.box.right - bar.left - bar.right) / 2


def _fills(row: Row, bar: Box) -> bool:
    return abs(row.box.left - bar.left) + abs(row.box.right - bar.right) < 0.6 * row.size and len(row.parts()) == 1


def _goes_on(sheet: Sheet, row: Row, reach: float = 0.4) -> bool:
    """Whether it is only a part of a line, which goes on within so many ems."""
    box, em = row.box, row.size
    near = sheet.within(box.left - em, box.bottom - em / 2, box.right + em, box.top + em / 2)
    return any(
        abs(piece.base - row.base) < 0.1 and touch(piece, box, reach * em) for piece in set(near) - set(row.pieces)
    )
