"""Limits, fractions, roots and matrices, each made one piece, from the innermost out."""

import re
from collections.abc import Callable
from functools import partial
from itertools import accumulate

from cdtutor.handins.blocks import Box
from cdtutor.handins.pdf import accents, brackets
from cdtutor.handins.pdf.pieces import AXIS, UNKNOWN, Piece, Sheet, around, touch
from cdtutor.handins.pdf.rows import Row, rows, spelt

_OPERATORS = re.compile(f"[{brackets.OPERATORS}]|(?:arg)?(?:min|max)(?:imi[sz]e)?|lim|sup|inf")
_REACH = 50  # points above and below a bar in which its numerator and denominator are looked for


def build(sheet: Sheet, glyphs: list[Piece], bars: list[Box]) -> list[Box]:
    """`glyphs` are in the order of printing. Gives the bars that are not accounted for."""
    bars = bars + accents.apply(sheet)
    _limits(sheet, glyphs)
    signs, left_over = [piece for piece in sheet if piece.text == "√"], list[Box]()
    pairs, braces = brackets.pairs(sheet)
    waiting: list[Piece] = [bracket for pair in pairs for bracket in pair]
    steps: list[tuple[float, Callable[[], None]]] = [
        (closing.right - opening.left - 1, partial(brackets.enclose, sheet, opening, closing))
        for opening, closing in pairs
    ]

    def read(bar: Box) -> None:
        is_in_line = _on_axis(sheet, bar) or sum(touch(bar, other, 6, 0.1) for other in bars) > 1
        is_in_line = is_in_line or any(touch(bar, bracket, 6) for pair in pairs for bracket in pair)
        left_over.extend([] if _account_for(sheet, bar, is_in_line) else [bar])

    for bar in bars:
        if sign := next((sign for sign in signs if _is_roof(sign, bar)), None):
            signs.remove(sign)
            waiting.append(sign)
            steps.append((bar.right - sign.left, partial(_root, sheet, sign, bar)))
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


def _account_for(sheet: Sheet, bar: Box, is_in_line: bool) -> bool:
    """Whether it is a fraction's, a line through, over or under some text, or a rule that stands clear of all."""
    if _underscore(sheet, bar):
        return True
    over, under = _nearest(sheet, bar, 1), _nearest(sheet, bar, -1)
    if _strike(sheet, bar) or (over and under and _fraction(sheet, bar, over, under, is_in_line)):
        return True
    if over and over.base - bar.top < 0.2 * over.size:
        return over.base > bar.bottom
    if under and _overline(sheet, bar, under):
        return True
    is_between = over and under and not _goes_on(sheet, under) and (_fills(over, bar) or _fills(under, bar))
    return not (is_between or _on_axis(sheet, bar))


def _fills(row: Row, bar: Box) -> bool:
    return abs(row.box.left - bar.left) + abs(row.box.right - bar.right) < 0.6 * row.size and len(row.parts()) == 1


def _limits(sheet: Sheet, glyphs: list[Piece]) -> None:
    """What is set under or over ∑ and min."""
    starts = {start: i for i, start in enumerate(accumulate((len(glyph.text) for glyph in glyphs), initial=0))}
    for match in _OPERATORS.finditer("".join(glyph.text for glyph in glyphs)):
        name = glyphs[starts.get(match.start(), 0) : starts.get(match.end(), 0)]
        if not name or not all(glyph in sheet for glyph in name):
            continue
        box, em = around(name), name[0].size
        below = _limit(sheet, name, box.bottom - 0.95 * em, box.bottom)
        above = _limit(sheet, name, box.top, box.top + 0.95 * em)
        if below or above:
            scripts = "".join(f"{sign}{{{spelt(part)}}}" for sign, part in (("_", below), ("^", above)) if part)
            text = re.sub("arg(?=m)", "arg ", match[0]) + scripts
            sheet.join(text, [*name, *below, *above], name[0].base, em).spaced = True


def _limit(sheet: Sheet, name: list[Piece], bottom: float, top: float) -> list[Piece]:
    """A small row by itself that is centred on the name, or on the "min" of "arg min"."""
    em, middles = name[0].size, (around(name).left + name[-1].right, name[-3:][0].left + name[-1].right)
    near = sheet.within(name[0].left - 4 * em, bottom, name[-1].right + 4 * em, top)
    for row in rows(piece for piece in near if piece.size < 0.87 * em):
        for part in (*row.parts(0.6), *row.parts(0.25)):
            box = part.box
            is_centred = any(abs(box.left + box.right - middle) < 0.7 * em for middle in middles)
            if (
                is_centred
                and bottom - em / 2 < box.bottom
                and box.top < top + 0.15 * em
                and _is_alone(sheet, part, name)
            ):
                return part.pieces
    return []


def _is_alone(sheet: Sheet, row: Row, name: list[Piece]) -> bool:
    """Whether it is neither a script of something else, nor a part of something longer, nor a word of the next line."""
    box, em = row.box, row.size
    near = set(sheet.within(box.left - 2 * em, row.base - em, box.right + 2 * em, row.base + 1.5 * em))
    return not any(
        abs(piece.base - row.base) < 0.7 * em
        and min(abs(box.left - piece.right), abs(piece.left - box.right)) < 0.2 * em
        for piece in near - {*row.pieces, *name}
    ) and not re.search(r"[^\W\d_]{4}", row.text())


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


def _before(sheet: Sheet, piece: Piece) -> Piece | None:
    near = sheet.within(piece.left - piece.size, piece.base, piece.left, piece.top + 2)
    return next(
        (
            p
            for p in near
            if abs(p.base - piece.base) < 0.1 and piece.left - p.left > 0 and piece.left - p.right < piece.size / 4
        ),
        None,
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
        if spare > 0.9 * em or not is_centred or is_underlined or _goes_on(sheet, over) or _goes_on(sheet, under):
            return False
    base = (bar.bottom + bar.top) / 2 - AXIS * em
    is_loose = spare > 1.3 * em or max(_off_centre(over, bar), _off_centre(under, bar)) > 0.5 * em  # a part is missing
    # Of two bars that are equally long, either may be the main one.
    is_open = any(p.text.startswith(r"\frac") and p.right - p.left > width - 0.05 for p in over.pieces + under.pieces)
    sheet.join(
        rf"\frac{{{over.text()}}}{{{under.text()}}}" + UNKNOWN * (is_open or is_loose),
        over.pieces + under.pieces,
        base,
        em,
        bar,
    )
    return True


def _nearest(sheet: Sheet, bar: Box, side: int) -> Row | None:
    """The row that lies against the bar, above it or below."""
    y = (bar.bottom + bar.top) / 2
    near = sheet.within(bar.left, min(y, y + side * _REACH), bar.right, max(y, y + side * _REACH))

    def distance(piece: Piece) -> float:
        return piece.bottom - y if side > 0 else y - piece.top

    if not near or distance(first := min(near, key=distance)) > 0.9 * first.size:
        return None
    reach = distance(first) + max(18, 1.6 * first.size, first.top - first.bottom)
    near = [piece for piece in near if distance(piece) < reach]
    # A small digit here is a script of what stands beyond it, or else is all that there is.
    readings = (near, [piece for piece in near if piece.size < 1.1 * first.size])
    whole, alone = (next(row for row in rows(pieces) if first in row.pieces) for pieces in readings)
    return alone if _off_centre(alone, bar) < 0.3 and _off_centre(whole, bar) > 1 else whole


def _off_centre(row: Row, bar: Box) -> float:
    return abs(row.box.left + row.box.right - bar.left - bar.right) / 2


def _on_axis(sheet: Sheet, bar: Box) -> bool:
    """Whether something stands beside the bar as it would beside a minus."""
    y = (bar.bottom + bar.top) / 2
    return any(
        0.1 < (y - piece.base) / piece.size < 0.55
        and -0.25 < max(bar.left - piece.right, piece.left - bar.right) / piece.size < 1.1
        for piece in sheet.within(bar.left - 60, y - 12, bar.right + 60, y + 12)
    )


def _goes_on(sheet: Sheet, row: Row, reach: float = 0.4) -> bool:
    """Whether it is only a part of a line, which goes on within so many ems."""
    box, em = row.box, row.size
    near = sheet.within(box.left - em, box.bottom - em / 2, box.right + em, box.top + em / 2)
    return any(
        abs(piece.base - row.base) < 0.1 and touch(piece, box, reach * em) for piece in set(near) - set(row.pieces)
    )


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


def _overline(sheet: Sheet, bar: Box, under: Row) -> bool:
    is_low = bar.bottom < max(under.box.top + 0.35 * under.size, under.base + 1.05 * under.size)
    if is_accent := is_low and _fills(under, bar):
        sheet.join(rf"\overline{{{under.text()}}}", under.pieces, under.base, under.size, bar)
    return is_accent
