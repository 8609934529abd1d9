"""A whole PDF as blocks."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import groupby

import pypdfium2

from cdtutor.errors import InputError
from cdtutor.handins.blocks import Block, Doubt, Line, Output, Paragraph, Picture, Place, Row, Table, each_line
from cdtutor.handins.limits import MOST_PAGES, check_length
from cdtutor.handins.pdf.characters import is_words_equation
from cdtutor.handins.pdf.ink import TURNS, Ink, ink_of
from cdtutor.handins.pdf.lines import joined, with_dollars
from cdtutor.handins.pdf.page import Printed, printed
from cdtutor.handins.pdf.pieces import UNKNOWN, around
from cdtutor.handins.typed import Span, blocks_of

Placed = tuple[Printed, Place]


def read(data: bytes) -> list[Block]:
    try:
        document = pypdfium2.PdfDocument(data)
        if len(document) > MOST_PAGES:
            raise InputError("handins:too-many-pages", pages=len(document), limit=MOST_PAGES)
        lines = _unwrapped(list(_lines(document)))
    except pypdfium2.PdfiumError as error:
        is_locked = error.err_code in (pypdfium2.raw.FPDF_ERR_PASSWORD, pypdfium2.raw.FPDF_ERR_SECURITY)
        raise InputError("handins:password" if is_locked else "file.damaged", kind="PDF") from None
    return [block for kind, run in groupby(lines, lambda line: line[0].kind) for block in _blocks(kind, list(run))]


def _lines(document: pypdfium2.PdfDocument) -> Iterator[tuple[Printed, Place, bool]]:
    """Each with whether it reaches the right margin."""
    is_from_mac, texts, count = "Quartz" in document.get_metadata_value("Producer"), list[str](), 0
    for number, page in enumerate(document, 1):
        ink = ink_of(page)
        page.close()
        _check_map(ink, is_from_mac)
        texts.append("".join(glyph.text for glyph in ink.glyphs))
        check_length(texts)
        lines, within = printed(ink), 0
        paper = TURNS[ink.turn].box(0, 0, *document.get_page_size(number - 1))
        margin = paper.right - min([line.box.left - paper.left for line in lines] + [72])
        for line in lines:
            count, within = count + 1, within + any(line.texts)
            place = Place(count, "page", number, max(within, 1), box=TURNS[-ink.turn].box(*line.box))
            yield line, place, line.box.right > margin - 6 * line.size


def _check_map(ink: Ink, is_from_mac: bool) -> None:
    unknown = [glyph for glyph in ink.glyphs if glyph.text == UNKNOWN]
    in_equations = sum(is_words_equation(glyph.font) for glyph in unknown)
    if in_equations > (0 if is_from_mac else 8) or len(unknown) > 20 + len(ink.glyphs) / 2:
        raise InputError("handins:false-map")


def _unwrapped(lines: list[tuple[Printed, Place, bool]]) -> list[Placed]:
    """A formula that runs on is one line, at the place where it begins."""
    kept: list[Placed] = []
    was_full = False
    for line, place, is_full in lines:
        above, start = kept[-1] if kept else (line, place)
        if kept and above.kind is line.kind is Paragraph and (both := joined(above.texts[0], line.texts[0], was_full)):
            above.texts, above.is_doubtful = [both], above.is_doubtful or line.is_doubtful
            if start.number == place.number and start.box and place.box:
                kept[-1] = above, replace(start, box=around([start.box, place.box]))
        elif not (kept and above.kind is line.kind is Picture and start.number == place.number):
            kept.append((line, place))
        was_full = is_full
    return kept


def _blocks(kind: type[Block], run: list[Placed]) -> list[Block]:
    lines = [_line(line, place) for line, place in run]
    if kind is Output:
        found = blocks_of([line.text for line in lines], [Span(0, len(lines), Output)])
        return each_line(found, lambda line: lines[line.place.line - 1])
    if kind is Table:
        rows = (line for line in lines if isinstance(line, Row))
        return [Table(tuple(table)) for _, table in groupby(rows, lambda row: len(row.cells))]
    return [kind(tuple(lines))] if kind is Paragraph else [kind((line,)) for line in lines]


def _line(line: Printed, place: Place) -> Line:
    """Words that have one strange letter among them are still only words."""
    whole = re.sub(r"¿(?![^\W\d])", UNKNOWN, " ".join(line.texts))  # as LibreOffice prints a formula that is faulty
    is_doubtful = line.is_doubtful or (
        UNKNOWN in whole and (whole.count(UNKNOWN) > 2 or bool(re.search("[0-9=≈]", whole)))
    )
    texts = line.texts if line.kind is Output else list(map(with_dollars, line.texts))
    doubt: Doubt | None = "layout" if is_doubtful else None
    return Row.of(texts, place, doubt) if line.kind is Table else Line(texts[0], place, doubt)
