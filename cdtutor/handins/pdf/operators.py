"""What is set under or over ∑, ∫ and min."""

import re
from itertools import accumulate, takewhile

from cdtutor.handins.pdf import brackets
from cdtutor.handins.pdf.pieces import UNKNOWN, Piece, Sheet, around, is_foreign
from cdtutor.handins.pdf.rows import Row, rows, spelt

_OPERATORS = re.compile(f"[{brackets.OPERATORS}]|(?:arg)?(?:min|max)(?:imi[sz]e)?|lim|sup|inf")


def attach_limits(sheet: Sheet, glyphs: list[Piece]) -> None:
    """`glyphs` are in the order of printing."""
    starts = {start: i for i, start in enumerate(accumulate((len(glyph.text) for glyph in glyphs), initial=0))}
    for match in _OPERATORS.finditer("".join(glyph.text for glyph in glyphs)):
        name = glyphs[starts.get(match.start(), 0) : starts.get(match.end(), 0)]
        if not name or not all(glyph in sheet for glyph in name):
            continue
        box, em = around(name), name[0].size
        below = max(
            _limit(sheet, name, box.bottom - 0.95 * em, box.bottom), _printed_under(sheet, name, glyphs), key=len
        )
        above = _limit(sheet, name, box.top, box.top + 0.95 * em) if len(name) == 1 or match[0] == "lim" else []
        is_tucked = match[0] == "∫" and not (below and (above or around(below).top < box.bottom))  # as its scripts are
        if (below or above) and not is_tucked:
            limits = {"_": _listed(rows(below)), "^": spelt(above)}
            scripts = "".join(f"{sign}{{{limit}}}" for sign, limit in limits.items() if limit)
            text = re.sub("arg(?=m)", "arg ", match[0]) + scripts
            sheet.join(text, [*name, *below, *above], name[0].base, em).spaced = True


def _listed(lines: list[Row]) -> str:
    """A smaller line is a limit's own limit, which is not rebuilt."""
    return ", ".join(line.text() + UNKNOWN * (line.size < 0.95 * lines[0].size) for line in lines)


def _printed_under(sheet: Sheet, name: list[Piece], glyphs: list[Piece]) -> list[Piece]:
    """The small glyphs that were printed next to it and are centred under it. They may touch another's limit."""
    box, em = around(name), name[0].size
    for side in (glyphs[name[-1].order + 1 :], reversed(glyphs[: name[0].order])):
        small = takewhile(lambda glyph: glyph.size < 0.87 * em, side)
        if limit := [glyph for glyph in small if box.bottom - 2 * em < glyph.y < box.bottom and glyph in sheet]:
            at = around(limit)
            if abs(at.left + at.right - box.left - box.right) < 0.3 * em and at.top > box.bottom - em / 2:
                return limit
    return []


def _limit(sheet: Sheet, name: list[Piece], bottom: float, top: float) -> list[Piece]:
    """A small row by itself that is centred on the name, or on the "min" of "arg min"."""
    em, middles = name[0].size, (around(name).left + name[-1].right, name[-3:][0].left + name[-1].right)
    near = sheet.within(name[0].left - 4 * em, bottom, name[-1].right + 4 * em, top)
    for row in rows(piece for piece in near if piece.size < 0.87 * em):
        for part in (*row.parts(0.6), *row.parts(0.25)):
            box = part.box
            is_centred = any(abs(box.left + box.right - middle) < 0.7 * em for middle in middles)
            is_near = bottom - em / 2 < box.bottom and box.top < top + 0.15 * em
            is_own = not all(is_foreign(piece, name) for piece in part.pieces)
            if is_centred and is_near and is_own and _is_alone(sheet, part, name):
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
