"""The gradebook, for a spreadsheet: as CSV, and as a workbook whose ids are text."""

import csv
import io
import re
from collections.abc import Sequence

from cdtutor.errors import columns, printable
from cdtutor.grading.student import Row
from cdtutor.wording import catalogue

Cell = str | float | None

_OWN = ("student", "name", "score", "total", "status", "files", "note", "student_text")
_EXCEL_CHANGES = re.compile(r"0[0-9]+|[0-9]{12,}|[0-9]+(?:[-/:eE][0-9]+)+|[0-9]+\.[0-9]*0")


def table(rows: Sequence[Row], questions: Sequence[str], lang: str) -> list[list[Cell]]:
    heads = [f"question {id}" if id.lower() in _OWN else id for id in questions]
    lines: list[list[Cell]] = [["student", "name", *heads, "total", "score", "status", "files", "note"]]
    for row in rows:
        numbers = [*(row.scores.get(id) for id in questions), row.total, row.score]
        lines.append(
            [
                row.student,
                row.name,
                *(None if x is None else round(x, 4) for x in numbers),
                row.status,
                "; ".join(row.files),
                row.note(lang),
            ]
        )
    return [[printable(cell) if isinstance(cell, str) else cell for cell in line] for line in lines]


def as_csv(lines: list[list[Cell]]) -> bytes:
    """With a byte order mark, by which Excel knows UTF-8.

    Excel would show the id 007 as 7, and any cure in that cell would break an import elsewhere. So such ids
    are repeated in a second column, where a tab after each makes it text.
    """
    cells = [[_inert(cell) for cell in line] for line in lines]
    if any(_EXCEL_CHANGES.fullmatch(line[0]) for line in cells):
        cells = [
            [first, f"{first}\t" if number else "student_text", *rest] for number, (first, *rest) in enumerate(cells)
        ]
    text = io.StringIO()
    csv.writer(text).writerows(cells)
    return text.getvalue().encode("utf-8-sig")


def _inert(cell: Cell) -> str:
    """Text that a spreadsheet would run as a formula gets an apostrophe, also after a ; that may split the cell."""
    if isinstance(cell, str):
        return re.sub(r"(^|;)(\s*[=+@-])", r"\1'\2", cell)
    return "" if cell is None else f"{cell:g}"


def as_workbook(lines: list[list[Cell]], lang: str) -> bytes:
    """People read this one, so its headings are in their language."""
    from openpyxl import Workbook

    book = Workbook()
    sheet = book.active
    words = catalogue(lang, "grading")
    headings = [words[f"heading.{id}"] if id in _OWN else words["heading.question"].format(id=id) for id in lines[0]]
    for line in (headings, *lines[1:]):
        sheet.append(line)
    for column in sheet.iter_cols():
        sheet.column_dimensions[column[0].column_letter].width = min(
            max(columns(str(cell.value or "")) for cell in column) + 4, 50
        )
        for cell in column:
            if isinstance(cell.value, str):
                cell.data_type, cell.number_format = "s", "@"
    sheet.freeze_panes = "B2"
    data = io.BytesIO()
    book.save(data)
    return data.getvalue()
