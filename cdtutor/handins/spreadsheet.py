"""A workbook as its writer sees it, with a table for each sheet."""

from cdtutor.handins.blocks import Block, Heading, Line, Place, Row, Table
from cdtutor.sheets import workbook_sheets


def read(data: bytes) -> list[Block]:
    """Of several sheets, each may answer the question that its title names."""
    sheets = workbook_sheets(data)
    blocks: list[Block] = []
    before = 0
    for title, rows in sheets.items():
        sheet = title if len(sheets) > 1 else ""
        if sheet:
            blocks.append(Heading((Line(title, Place(before := before + 1, "row", 1, sheet=sheet)),)))
        blocks.append(
            Table(tuple(Row.of(row, Place(before + n, "row", n, sheet=sheet)) for n, row in enumerate(rows, 1)))
        )
        before += len(rows)
    return blocks
