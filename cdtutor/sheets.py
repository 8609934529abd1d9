"""Spreadsheets as rows of text: rosters, overrides and tables of iterates."""

import csv
import io
import re
import warnings
import zipfile
from datetime import date, time, timedelta
from itertools import pairwise
from pathlib import PurePath
from typing import Any, Literal, NamedTuple

from cdtutor.confinement import confined
from cdtutor.errors import InputError
from cdtutor.files import MAX_FILE_BYTES, decode

_MOST_ROWS, _MOST_COLUMNS = 50_000, 120
_LAST_ROW = 2**20  # that Excel has
_MOST_XML = 20_000_000


class Cell(NamedTuple):
    """As it is displayed. A formula that was saved without its value displays nothing."""

    text: str
    kind: Literal["text", "number", "date", "formula"] = "text"
    is_struck: bool = False

    @property
    def is_filled(self) -> bool:
        return bool(self.text) or self.kind == "formula"


class Sheet(NamedTuple):
    title: str
    rows: list[list[Cell]]
    is_hidden: bool


class Table(NamedTuple):
    """A file's `rows`. The `places` give each one's sheet and its index there, or in text its first line."""

    data: bytes
    format: str
    rows: list[list[str]]
    places: list[tuple[str, int]]
    separator: str = ""

    def cell(self, row: int, column: int) -> str:
        return self.rows[row][column] if column < len(self.rows[row]) else ""


def check_archive(data: bytes, kind: str) -> int:
    """Word and Excel files are zips, and a small one can unpack to any size. Gives the bytes of its XML."""
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            size = sum(member.file_size for member in archive.infolist() if member.filename.endswith((".xml", ".rels")))
    except zipfile.BadZipFile, ValueError, NotImplementedError:
        raise InputError("file.damaged", kind=kind) from None
    if size > _MOST_XML:
        raise InputError("file.too-large", limit=_MOST_XML // 10**6)
    return size


def workbook_sheets(data: bytes, format: str) -> list[Sheet]:
    """Those that hold anything. `format` is a file's ending, without the dot."""
    if format == "ods":
        check_archive(data, "OpenDocument")
    sheets = confined(_other_sheets, data, f".{format}") if format in ("xls", "ods") else _excel_sheets(data)
    return [sheet for sheet in sheets if any(cell.is_filled for row in sheet.rows for cell in row)]


def _excel_sheets(data: bytes) -> list[Sheet]:
    import openpyxl

    check_archive(data, "Excel")
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            # One reading gives the values, and only the other says which cells have formulas.
            books = [openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=only) for only in (True, False)]
            sheets, count = list[Sheet](), 0
            for shown, typed in zip(*(book.worksheets for book in books), strict=True):
                shown.reset_dimensions()
                typed.reset_dimensions()
                sheets.append(Sheet(shown.title, [], shown.sheet_state != "visible"))
                rows = sheets[-1].rows
                for index, (row, sources) in enumerate(zip(shown.iter_rows(), typed.iter_rows(), strict=True)):
                    cells = list(map(_excel_cell, row[:_MOST_COLUMNS], sources, strict=False))
                    if any(cell.is_filled for cell in cells):  # a border or a fill may reach the sheet's last row
                        _check_rows(count + index + 1)
                        rows += [[] for _ in range(index - len(rows))] + [cells]
                    elif index > _LAST_ROW:
                        raise InputError("file.damaged", kind="Excel")
                count += len(rows)
    except InputError:
        raise
    except Exception:  # openpyxl raises whatever its XML and zip libraries do
        raise InputError("file.damaged", kind="Excel") from None
    return sheets


def _other_sheets(data: bytes) -> list[Sheet]:
    from python_calamine import CalamineError, CalamineWorkbook, SheetVisibleEnum

    sheets, count = [], 0
    try:
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        for about in book.sheets_metadata:
            sheet = book.get_sheet_by_name(about.name)
            _check_rows(count := count + sheet.total_height)
            rows = [list(map(_cell, row[:_MOST_COLUMNS])) for row in sheet.to_python(skip_empty_area=False)]
            sheets.append(Sheet(about.name, rows, about.visible != SheetVisibleEnum.Visible))
    except CalamineError:
        raise InputError("file.damaged", kind="Excel / OpenDocument") from None
    return sheets


def _check_rows(count: int) -> None:
    if count > _MOST_ROWS:
        raise InputError("file.too-many-rows", limit=_MOST_ROWS)


def _excel_cell(shown: Any, typed: Any) -> Cell:
    if shown.value is None:
        return Cell("", "formula" if typed.data_type == "f" and shown.data_type != "str" else "text")
    return _cell(shown.value, shown.number_format)._replace(is_struck=bool(shown.font and shown.font.strike))


def _cell(value: object, number_format: str = "") -> Cell:
    if isinstance(value, bool) or not isinstance(value, int | float):
        return Cell(" ".join(str(value).split()), "date" if isinstance(value, date | time | timedelta) else "text")
    # An id keeps its leading zeros only in its format, and a rounded number its trailing ones.
    if re.fullmatch("0+", number_format) and value == int(value):
        return Cell(f"{int(value):0{len(number_format)}d}", "number")
    text = f"{value:.15g}" if isinstance(value, float) else str(value)
    fixed = re.fullmatch(r"0\.(0+)", number_format)
    if fixed and len(padded := f"{value:.{len(fixed[1])}f}") > len(text) and float(padded) == value:
        return Cell(padded, "number")
    return Cell(text, "number")


def read_table(data: bytes, name: str, encoding: str | None) -> Table:
    """From a workbook, from CSV with a comma, a semicolon or a tab, or from a Markdown table."""
    format = PurePath(name).suffix[1:].lower()
    is_text = format == "xls" and not data.startswith((b"\xd0\xcf", b"PK"))  # as Blackboard's is
    if format in ("xlsx", "xlsm", "xls", "ods") and not is_text:
        sheets = workbook_sheets(data, format)
        rows = [[cell.text for cell in row] for sheet in sheets for row in sheet.rows]
        return Table(data, format, rows, [(sheet.title, i) for sheet in sheets for i in range(len(sheet.rows))])
    text = _fenced(decode(data, encoding))
    lines = _unquoted(text).split("\n")
    if any("|" in line and re.fullmatch(r"[\s|:]*-[-\s|:]*", line) for line in lines):
        rows = [[cell.strip(" \t*`") for cell in line.split("|")] if "|" in line else [] for line in text.split("\n")]
        return Table(data, "text", rows, [("", i) for i in range(len(rows) + 1)], "|")
    counts = {mark: sum(mark in line for line in lines) for mark in ",;\t"}
    separator = max(counts, key=lambda mark: counts[mark] + (mark != "," and counts[mark] > 0) / 2)
    csv.field_size_limit(MAX_FILE_BYTES)  # Moodle's worksheet holds each student's online text, pictures and all
    reader = csv.reader(io.StringIO(text + "\n\n"), delimiter=separator, skipinitialspace=True)
    try:
        *records, (last, _) = [(row, reader.line_num) for row in reader]
    except csv.Error:
        raise InputError("file.damaged", kind="CSV") from None
    if last:  # the empty line went into a cell, and so did every row after the quote
        raise InputError("table.open-quote", row=len(records) + 1)
    rows = [[" ".join(cell.split()) for cell in row] for row, _ in records]
    return Table(data, "text", rows, [("", 0), *(("", end) for _, end in records)], separator)


def _unquoted(text: str) -> str:
    """With quoted cells blacked out, since what a student typed in one says nothing of the table's form."""
    return re.sub(r'(?<![^,;\t\n])"(?:[^"]++|"")*+"', lambda cell: "x" * len(cell[0]), text)


def _fenced(text: str) -> str:
    """Of a table that was copied with its Markdown fence, only what is inside. The other lines are left blank."""
    fences = [fence.span() for fence in re.finditer(r"(?m)^[ \t]*(?:```|~~~).*", _unquoted(text))]
    parts = [text[start:end] for (_, start), (end, _) in pairwise([(0, 0), *fences, (len(text), 0)])]
    if len(parts) < 3:
        return "".join(parts)
    return "".join(part if index % 2 else "\n" * part.count("\n") for index, part in enumerate(parts))
