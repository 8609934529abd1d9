"""A whole PDF as blocks."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import groupby, pairwise
from typing import NamedTuple

import pypdfium2

from cdtutor.errors import InputError
from cdtutor.handins.blocks import Block, Box, Doubt, Line, Output, Paragraph, Picture, Place, Row, Table, each_line
from cdtutor.handins.limits import MOST_PAGES, check_length
from cdtutor.handins.pdf.characters import is_words_equation
from cdtutor.handins.pdf.ink import TURNS, Ink, ink_of
from cdtutor.handins.pdf.lines import RELATION, joined, with_dollars
from cdtutor.handins.pdf.page import Printed, printed
from cdtutor.handins.pdf.pieces import UNKNOWN, around, touch
from cdtutor.handins.typed import Span, blocks_of

Placed = tuple[Printed, Place]
_MARGIN = 0.13  # of a page's height
_EDGE = 20  # points, within which a browser prints the date and the address, however close to the text
_TITLE = re.compile(r"(?=.*[^\W\d]{2})[^=≈<>≤≥+−^\\]*|\S+://.*")


class _Set(NamedTuple):
    line: Printed
    place: Place
    is_full: bool  # it reaches the right margin
    is_running: bool  # it is in the page's head or foot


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


def _lines(document: pypdfium2.PdfDocument) -> Iterator[_Set]:
    is_from_mac, texts, count = "Quartz" in document.get_metadata_value("Producer"), list[str](), 0
    for number, page in enumerate(document, 1):
        ink = ink_of(page)
        page.close()
        _check_equations(ink, is_from_mac)
        texts.append("".join(glyph.text for glyph in ink.glyphs))
        check_length(texts)
        lines, within, paper = printed(ink, number), 0, ink.paper
        margin = paper.right - min([line.box.left - paper.left for line in lines] + [72])
        running = _running(lines, paper) + _running(lines[::-1], paper)
        for line in lines:
            count, within = count + 1, within + any(line.texts)
            place = Place(count, "page", number, max(within, 1), box=TURNS[-ink.turn].box(*line.box), turn=ink.turn)
            yield _Set(line, place, line.box.right > margin - 6 * line.size, line in running)
    if (whole := "".join(texts)).count(UNKNOWN) > 20 + len(whole) / 2:
        raise InputError("handins:false-map")


def _running(lines: list[Printed], paper: Box) -> list[Printed]:
    """The words that these lines begin with, if they stand apart at the top or the foot of the page."""
    reach = _MARGIN * (paper.top - paper.bottom)
    for count, (line, after) in enumerate(pairwise(lines[:4]), 1):
        inset = min(paper.top - line.box.top, line.box.bottom - paper.bottom)
        if inset > reach or not _TITLE.fullmatch(line.texts[0].replace(r"\quad", "")):
            break
        if inset < _EDGE or not touch(line.box, after.box, paper.right - paper.left, line.size):
            return lines[:count]
    return []


def _check_equations(ink: Ink, is_from_mac: bool) -> None:
    unknown = sum(glyph.text == UNKNOWN and is_words_equation(glyph.font) for glyph in ink.glyphs)
    if unknown > (0 if is_from_mac else 8):
        raise InputError("handins:false-map")


def _unwrapped(lines: list[_Set]) -> list[Placed]:
    """A formula that runs on is one line, at the place where it begins, even past a running head."""
    kept: list[Placed] = []
    last, was_full = None, False
    for line, place, is_full, is_running in lines:
        if is_running:
            kept.append((line, place))
            continue
        if last is None or not (whole := _as_one(kept[last], (line, place), was_full)):
            if last is not None and RELATION.match(line.texts[0]):
                del kept[last + 1 :]  # or the chain would go on from the running head
            last = len(kept)
            kept.append((line, place))
        else:
            kept[last] = whole
        was_full = is_full
    return kept


def _as_one(first: Placed, second: Placed, is_full: bool) -> Placed | None:
    """Pictures that follow one another on a page are one, too."""
    (above, start), (below, place) = first, second
    if above.kind is below.kind is Picture and start.number == place.number:
        return first
    if not above.kind is below.kind is Paragraph or not (both := joined(above.texts[0], below.texts[0], is_full)):
        return None
    if start.number == place.number and start.box and place.box:
        start = replace(start, box=around([start.box, place.box]))
    return replace(above, texts=[both], is_doubtful=above.is_doubtful or below.is_doubtful), start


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
        UNKNOWN in whole and (whole.count(UNKNOWN) > 2 or bool(re.search("[0-9=≈<>≤≥{]", whole)))
    )
    texts = line.texts if line.kind is Output else list(map(with_dollars, line.texts))
    doubt: Doubt | None = "layout" if is_doubtful else None
    return Row.of(texts, place, doubt) if line.kind is Table else Line(texts[0], place, doubt)
