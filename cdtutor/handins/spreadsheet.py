"""A workbook as its writer sees it, with a table for each sheet."""

import re
from collections.abc import Iterator

from cdtutor.handins.archives import parts_of, zipped
from cdtutor.handins.blocks import Block, Doubt, Heading, Line, Picture, Place, Row, Table
from cdtutor.sheets import Cell, workbook_sheets

_PICTURE = re.compile(r"(?i)(?:xl/media|Pictures)/.*\.(?!svg|[ew]mf)\w+")


def read(data: bytes, format: str) -> list[Block]:
    """Of several sheets, each may answer the question that its title names."""
    parts = {} if format == "xls" else parts_of(data, "Excel" if format == "xlsx" else "OpenDocument")
    sheets = [
        sheet for sheet in workbook_sheets(zipped(parts) if format == "xlsx" else data, format) if not sheet.is_hidden
    ]
    blocks: list[Block] = []
    before = 0
    for title, rows, _ in sheets:
        name = title if len(sheets) > 1 else ""
        if name:
            before += 1
            blocks.append(Heading((Line(name, Place(before, "row", 1, sheet=name)),)))
        blocks.append(Table(tuple(_rows(rows, name, before))))
        before += len(rows)
    if any(map(_PICTURE.fullmatch, parts)):
        blocks.append(Picture((Line("", Place(before + 1, "row", len(sheets[-1].rows) + 1 if sheets else 1)),)))
    return blocks


def _rows(rows: list[list[Cell]], sheet: str, before: int) -> Iterator[Row]:
    has_numbers = False  # so far. A date above them all is only the day of the homework
    for number, cells in enumerate(rows, 1):
        kinds = {cell.kind for cell in cells if not cell.is_struck}
        has_numbers = has_numbers or "number" in kinds
        doubt: Doubt | None = "formula" if "formula" in kinds else "date" if "date" in kinds and has_numbers else None
        texts = ["" if cell.is_struck else cell.text for cell in cells]
        yield Row.of(texts, Place(before + number, "row", number, sheet=sheet), doubt)
