"""One page as printed lines, rows of tables and pictures, from the top down."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from itertools import dropwhile, groupby, pairwise
from statistics import median

from cdtutor.handins.blocks import Block, Box, Figure, Heading, Output, Paragraph, Picture, Table
from cdtutor.handins.pdf import accents, brackets, formulas, tables
from cdtutor.handins.pdf.ink import Ink
from cdtutor.handins.pdf.lines import NUMBER, RELATION, doubted
from cdtutor.handins.pdf.pieces import AXIS, UNKNOWN, Piece, Sheet, around, touch
from cdtutor.handins.pdf.rows import Row, rows
from cdtutor.handins.pdf.strokes import drawings, strokes_of

# After a list's mark, and between the words of a justified line
_NO_GAP = re.compile(r"(^(?:[•◦○▪●–-]|\(?[0-9a-z][0-9.]{0,4}[.)])|[^\W\d]{3}(?= \\quad [^\W\d]{3})) \\quad ")
_BOLD = re.compile(r"(?i)bold|BX|black")
_WORDS = re.compile(r"(?=.*\w{2})(?:[^\W\d]|[ .,:;，。：])+")
_PAGE_NUMBER = re.compile(r"[-–— ]*[0-9]{1,3}(?: ?/ ?[0-9]{1,3})?[-–— ]*")
_TAG = re.compile(r"[(（](?:(?:[0-9]{1,2}|[A-Z](?=\.))(?:[.-][0-9]{1,2})*[a-z]?|[∗*]+)[)）]")
_MANY_SHAPES = 20  # with no label among them, they are handwriting


@dataclass
class Printed:
    kind: type[Block]
    box: Box
    texts: list[str]  # a table's cells, or else one text
    size: float = 0
    is_doubtful: bool = False


def printed(ink: Ink, number: int) -> list[Printed]:
    em = median([glyph.size for glyph in ink.glyphs] or [10])
    strokes, sheet = strokes_of(ink, em), Sheet(ink.glyphs)
    figures = [_figure(sheet, box, count, em) for box, count in drawings(strokes)]

    def is_free(box: Box | Piece) -> bool:
        return not any(touch(box, figure.box) for figure in figures)

    grids = tables.grids(strokes)
    bars = [_bar(upright, em) for upright in strokes.uprights if em < upright.top - upright.bottom < 5 * em]
    sheet.add(*filter(is_free, strokes.signs + bars))
    shapes = [shape for shape in strokes.shapes if not accents.is_arrow(sheet, shape, em)]
    unnamed = [
        box for box in brackets.assemble(sheet, ink.unnamed) if not formulas.is_root(sheet, box, strokes.bars, em)
    ]
    strays = unnamed + formulas.build(sheet, ink.glyphs, strokes.bars)
    loose = brackets.unpaired(sheet)
    found = [Printed(Table, row.box, row.texts) for grid in grids for row in tables.ruled(sheet, grid)]
    lines = _without_number(rows(sheet), number)
    second = _second_column(lines)
    for column in _columns(lines, second):
        found += _lines(_side_by_side(_without_tags(column)), em)
    for bracket in loose:
        held = [line for line in found if touch(bracket, line.box, 3 * em, -em / 2)]
        for line in held if len(held) > 1 else []:
            line.is_doubtful = True
    strays += [box for box in shapes if not _is_bullet(box, found, em)] + strokes.images
    strays += [box for box in ink.slanted if not any(touch(box, figure.box, 3 * em) for figure in figures)]  # an axis's
    unread = [box for box in filter(is_free, strays) if not _doubt_beside(box, found, em)]
    pictures = [
        Printed(Picture, box, [""]) for box in unread if max(box.right - box.left, box.top - box.bottom) > em / 2
    ]

    def depth(line: Printed) -> tuple[float, float]:
        middle = (line.box.top + line.box.bottom) / 2
        is_second = second and line.box.left >= second.left and touch(line.box, second)
        return -(second.bottom if second and is_second else middle), -middle

    return sorted([*map(_legible, found), *figures, *pictures], key=depth)


def _legible(line: Printed) -> Printed:
    """Strokes that only look like brackets are handwriting, or formulas that were saved as drawings."""
    text = re.sub(r"\\(?:begin|end)\{\w+\}|\\[a-z]+", "", "".join(line.texts))
    is_drawn = (line.is_doubtful or UNKNOWN in text) and not any(map(str.isalnum, text))
    return Printed(Picture, line.box, [""]) if is_drawn else line


def _columns(lines: list[Row], second: Box | None) -> list[list[Row]]:
    if second is None:
        return [lines]
    pieces = [piece for line in lines for piece in line.pieces]
    return [rows(piece for piece in pieces if touch(piece, second) is side) for side in (False, True)]


def _second_column(lines: list[Row]) -> Box | None:
    """Where lines of prose fill each half of the page, and nothing crosses its middle."""
    if len(lines) < 10:
        return None
    boxes, few = [line.box for line in lines], len(lines) // 10  # which may run into a margin
    left, right = sorted(box.left for box in boxes)[few], sorted(box.right for box in boxes)[-few - 1]
    middle, half = (left + right) / 2, (right - left) / 2
    split = groupby(lines, lambda line: any(t.run[0].left - 3 < middle < t.right + 3 for t in line.terms))
    run = max((list(run) for crosses, run in split if not crosses), key=len, default=[])
    full = [
        part.box.left > middle for line in run for part in line.parts() if part.box.right - part.box.left > 0.85 * half
    ]
    if full.count(False) < 4 or full.count(True) < 2:
        return None
    return around(line.box for line in run)._replace(left=middle)


def _bar(upright: Box, em: float) -> Piece:
    return Piece("|", *upright, (upright.bottom + upright.top) / 2 - AXIS * em, em, "drawn")


def _figure(sheet: Sheet, box: Box, shapes: int, em: float) -> Printed:
    """Take out its labels. A whole line of working that runs through it is no label."""
    labels = []
    for row in rows(sheet.within(-1e4, box.bottom - 2.2 * em, 1e4, box.top + em)):
        for part in row.parts(1.5):
            text, at = part.text(), part.box
            is_inside = box.left - em < at.left and at.right < box.right + em and touch(at, box)
            is_working = RELATION.search(text) and (len(text) > 30 or shapes < 3)
            is_short = len(text) < 12 and not RELATION.search(text)
            is_scale = abs(at.top - box.bottom) < em and all(NUMBER.fullmatch(tick.text()) for tick in part.parts(0.3))
            if (is_inside and not is_working) or (touch(at, box, 3 * em, 2.2 * em) and (is_short or is_scale)):
                labels.append(part)
    sheet.remove(piece for label in labels for piece in label.pieces)
    kind = Picture if shapes >= _MANY_SHAPES and not labels else Figure
    return Printed(kind, around([box, *(label.box for label in labels)]), [""])


def _without_number(lines: list[Row], number: int) -> list[Row]:
    """A page's number stands alone, well above or below the rest. If it is the page's place, it may be nearer."""

    def is_number(line: Row, other: Row) -> bool:
        text = re.sub(f"(?<=[0-9]){UNKNOWN}", "", line.text())  # a slide's is at the paper's edge
        is_its_own = text == str(number) and line.box.left > other.box.left + 10 * line.size
        is_alone = abs(line.base - other.base) > (1.2 if is_its_own else 1.7) * line.size or line is other
        return is_alone and bool(_PAGE_NUMBER.fullmatch(text))

    lines = lines[:-1] if lines and is_number(lines[-1], lines[-2:][0]) else lines
    return lines[1:] if lines and is_number(lines[0], lines[:2][-1]) else lines


def _without_tags(lines: list[Row]) -> list[Row]:
    """An equation's number stands far to its right, on one of its rows or between two."""
    kept: list[Row] = []
    for line in lines:
        *rest, last = line.parts(2)
        is_right = rest or (kept and last.terms[0].run[0].left > kept[-1].terms[-1].right)
        if not (is_right and _TAG.fullmatch(last.text())):
            kept.append(line)
        elif rest:
            kept.append(Row(line.terms[: -len(last.terms)]))
    return kept


def _side_by_side(lines: list[Row]) -> list[Row]:
    """A formula may hang lower than the rest of its table's row, or than the words around it."""
    kept: list[Row] = []
    for line in lines:
        if kept and (above := kept[-1]).base - line.base < line.size:
            both = Row(sorted(above.terms + line.terms, key=lambda term: term.run[0].left))
            has_formula = not all(piece.font for piece in both.pieces)
            are_cells = has_formula and len(both.parts()) >= len(line.parts()) + len(above.parts()) > 2
            has_words = any(_WORDS.fullmatch(row.text().replace(r"\quad", "")) for row in (above, line))
            are_apart = all(before.right < term.run[0].left + 1 for before, term in pairwise(both.terms))
            if are_cells or (has_words and are_apart and above.base - line.base < 0.75 * line.size):
                kept[-1] = both
                continue
        kept.append(line)
    return kept


def _lines(lines: list[Row], em: float) -> Iterator[Printed]:
    texts, done = doubted(lines), 0
    is_listing = any(_typewritten(line) for line in lines)
    for i, (line, text) in enumerate(zip(lines, texts, strict=True)):
        if i < done or (is_listing and text.isdigit() and line.size < 0.85 * em):  # the number of an empty line
            continue
        if typed := _typewritten(line):
            yield Printed(Output, line.box, [typed], line.size)
        elif table := tables.aligned(lines[i:]):
            done = i + len(table)
            for row, whole in zip(table, texts[i:], strict=False):
                yield Printed(Table, row.box, row.texts, is_doubtful=UNKNOWN in whole)
        else:
            stands_out = min(term.run[0].size for term in line.terms) > 1.15 * em or all(
                _BOLD.search(piece.font) for piece in line.pieces
            )
            is_heading = (
                stands_out and re.search(r"[^\W\d_]{2}", text) and not re.search(r"[=≈<>≤≥]|\\(?!quad)[a-z]", text)
            )
            are_scripts = line.size < 0.8 * em and len(line.parts()) > 3  # of a line that the page's edge cut off
            kind = Heading if is_heading else Paragraph
            yield Printed(kind, line.box, [_NO_GAP.sub(r"\1 ", text)], line.size, are_scripts)


def _typewritten(line: Row) -> str:
    """With its spaces, and without the number that a listing puts before it. Empty if it is in another kind of font."""

    def is_number(piece: Piece) -> bool:
        return piece.text.isdigit() and (piece.size < 0.9 * line.size or not _is_typewriter(piece.font))

    pieces = list(dropwhile(is_number, line.pieces))
    if sum(_is_typewriter(piece.font) for piece in pieces) <= 0.7 * len(pieces) or any(
        t.above or t.below for t in line.terms
    ):
        return ""
    text, edge = "", pieces[0].left
    for piece in pieces:
        text += " " * int((piece.left - edge) / (0.55 * piece.size) + 0.45) + piece.text
        edge = piece.right
    return text


@cache
def _is_typewriter(font: str) -> bool:
    return (
        re.search(
            r"(?i)mono(?!type)|MonL|courier|consol|menlo|monaco|(?<!uni)code|typewriter|(?:CM|SF|EC)S?[IL]?TT", font
        )
        is not None
    )


def _is_bullet(box: Box, lines: list[Printed], em: float) -> bool:
    width, height = box.right - box.left, box.top - box.bottom
    is_dot = width < 0.6 * em and abs(width - height) < 0.5
    return is_dot and all(box.right < line.box.left for line in lines if touch(box, line.box, 2 * em))


def _doubt_beside(box: Box, lines: list[Printed], em: float) -> bool:
    """Something unread that is no higher than a formula, or is as narrow as a bracket, belongs to the lines by it."""
    beside = [line for line in lines if touch(box, line.box, 2 * em, -0.5 if box.top - box.bottom > em / 2 else em / 4)]
    if box.top - box.bottom > 3.5 * em and box.right - box.left > em:
        return False
    for line in beside:
        line.is_doubtful = True
    return bool(beside)
