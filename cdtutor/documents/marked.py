"""A student's own PDF with each mark beside its line, and then the feedback's pages."""

import ctypes
import io
from collections.abc import Iterable, Mapping
from typing import Any

import pypdfium2
import pypdfium2.raw as pdfium

from cdtutor.handins.blocks import Place
from cdtutor.handins.pdf.ink import TURNS

Stroke = tuple[tuple[float, float], ...]

_TICK = ((0, 0), (3, -3.5), (9, 5))
_QUERY = (((1, 3), (2, 4.7), (4, 5.3), (6, 4.7), (7, 3), (6, 1.3), (4, 0), (4, -2)), ((4, -4.6), (4, -4.8)))
# Each is told by its shape as well as its colour, for a page that is printed in grey.
_MARKS: dict[str, tuple[tuple[int, int, int], tuple[Stroke, ...]]] = {
    "right": ((20, 130, 60), (_TICK,)),
    "follows": (
        (30, 90, 190),
        (_TICK, ((-1, 5), (-2.7, 2), (-2.7, -2), (-1, -5)), ((11, 5), (12.7, 2), (12.7, -2), (11, -5))),
    ),
    "unchecked": ((190, 115, 0), _QUERY),
    "wrong": ((205, 30, 30), (((0, -4), (8, 4)), ((0, 4), (8, -4)))),
}
_GAP, _WIDTH = 9, 24  # points before a mark, and for it with its line's number


def marked_up(originals: Iterable[tuple[bytes, Mapping[Place, str]]], feedback: bytes) -> bytes:
    """Each of the `originals` comes with the verdicts of its lines. A line that is aside gets no mark."""
    document = pypdfium2.PdfDocument.new()
    for original, verdicts in originals:
        before = len(document)
        document.import_pages(pypdfium2.PdfDocument(original))
        for number in {place.number for place in verdicts}:
            page = document[before + number - 1]
            for place, verdict in verdicts.items():
                if place.number == number and verdict in _MARKS:
                    _mark(page, place, verdict)
            page.gen_content()
    document.import_pages(pypdfium2.PdfDocument(feedback))
    document.save(result := io.BytesIO())
    return result.getvalue()


def _mark(page: Any, place: Place, verdict: str) -> None:
    """The feedback speaks of a line by its number on the page, so a mark that it explains shows that number."""
    assert place.box
    turn = place.turn
    line, paper = TURNS[turn].box(*place.box), TURNS[turn].box(*page.get_bbox())
    x, y = min(line.right + _GAP, paper.right - _WIDTH), (line.bottom + line.top) / 2
    colour, strokes = _MARKS[verdict]
    drawn = [_path(stroke, colour) for stroke in strokes]
    if verdict in ("wrong", "unchecked"):
        drawn.append(_number(page.pdf, place.within, colour))
        tint = pdfium.FPDFPageObj_CreateNewRect(
            line.left - x - 2, line.bottom - y - 2, line.right - line.left + 4, line.top - line.bottom + 4
        )
        pdfium.FPDFPageObj_SetFillColor(tint, *colour, 28)
        pdfium.FPDFPath_SetDrawMode(tint, pdfium.FPDF_FILLMODE_WINDING, False)
        drawn.append(tint)
    for shape in drawn:
        pdfium.FPDFPageObj_Transform(shape, 1, 0, 0, 1, x, y)
        pdfium.FPDFPageObj_Transform(shape, *TURNS[-turn])
        pdfium.FPDFPage_InsertObject(page, shape)


def _path(stroke: Stroke, colour: tuple[int, int, int]) -> Any:
    path = pdfium.FPDFPageObj_CreateNewPath(*stroke[0])
    for point in stroke[1:]:
        pdfium.FPDFPath_LineTo(path, *point)
    pdfium.FPDFPageObj_SetStrokeColor(path, *colour, 255)
    pdfium.FPDFPageObj_SetStrokeWidth(path, 1.5)
    pdfium.FPDFPageObj_SetLineCap(path, pdfium.FPDF_LINECAP_ROUND)
    pdfium.FPDFPageObj_SetLineJoin(path, pdfium.FPDF_LINEJOIN_ROUND)
    pdfium.FPDFPath_SetDrawMode(path, pdfium.FPDF_FILLMODE_NONE, True)
    return path


def _number(document: Any, number: int, colour: tuple[int, int, int]) -> Any:
    text = pdfium.FPDFPageObj_NewTextObj(document, b"Helvetica", 8)
    digits = ctypes.create_string_buffer(f"{number}\0".encode("utf-16-le"))
    pdfium.FPDFText_SetText(text, ctypes.cast(digits, pdfium.FPDF_WIDESTRING))
    pdfium.FPDFPageObj_SetFillColor(text, *colour, 255)
    pdfium.FPDFPageObj_Transform(text, 1, 0, 0, 1, 11, -3)
    return text
