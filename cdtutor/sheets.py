"""Spreadsheets as rows of text: rosters, overrides and tables of iterates."""

import csv
import io
import re
import warnings
import zipfile
from typing import Any

from cdtutor.errors import InputError
from cdtutor.files import MAX_FILE_BYTES, decode

_MOST_ROWS, _MOST_COLUMNS = 50_000, 120


def check_archive(data: bytes, kind: str) -> None:
    """Word and Excel files are zips, and a small one can unpack to any size."""
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            size = sum(member.file_size for member in archive.infolist() if member.filename.endswith(".xml"))
    except (zipfile.BadZipFile, ValueError, NotImplementedError):
        raise InputError("file.damaged", kind=kind) from None
    if size > MAX_FILE_BYTES:
        raise InputError("file.too-large", limit=MAX_FILE_BYTES // 10**6)


def workbook_sheets(data: bytes) -> dict[str, list[list[str]]]:
    """The rows of each sheet that has any, by its title. Each cell is as it is displayed."""
    import openpyxl

    check_archive(data, "Excel")
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            book = openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=True)
            sheets: dict[str, list[list[str]]] = {}
            count = 0
            for sheet in book.worksheets:
                sheet.reset_dimensions()
                for row in sheet.iter_rows():
                    if (count := count + 1) > _MOST_ROWS:
                        raise InputError("file.too-many-rows", limit=_MOST_ROWS)
                    sheets.setdefault(sheet.title, []).append([_displayed(cell) for cell in row[:_MOST_COLUMNS]])
    except InputError:
        raise
    except Exception:  # openpyxl raises whatever its XML and zip libraries do
        raise InputError("file.damaged", kind="Excel") from None
    return {title: rows for title, rows in sheets.items() if any(map(any, rows))}


def _displayed(cell: Any) -> str:
    value = cell.value
    if isinstance(value, int | float) and not isinstance(value, bool):
        # An id keeps its leading zeros only in its format, and a rounded number its trailing ones.
        if re.fullmatch("0+", cell.number_format) and value == int(value):
            return f"{int(value):0{len(cell.number_format)}d}"
        text = f"{value:.15g}" if isinstance(value, float) else str(value)
        if (
            (fixed := re.fullmatch(r"0\.(0+)", cell.number_format))
            and len(padded := f"{value:.{len(fixed[1])}f}") > len(text)
            and float(padded) == value
        ):
            return padded
        return text
    return "" if value is None else " ".join(str(value).split())


def table_rows(data: bytes, name: str, encoding: str | None) -> list[list[str]]:
    """From xlsx, from CSV with a comma, a semicolon or a tab, or from a Markdown table."""
    if name.lower().endswith((".xlsx", ".xlsm")):
        return [row for rows in workbook_sheets(data).values() for row in rows]
    text = _fenced(decode(data, encoding))
    lines = text.split("\n")
    if any("|" in line and re.fullmatch(r"[\s|:]*-[-\s|:]*", line) for line in lines):
        return [[cell.strip(" \t*`") for cell in line.split("|")] if "|" in line else [] for line in lines]
    separator = max(",;\t", key=lambda mark: sum(mark in line for line in lines) + (mark != ",") / 2 * (mark in text))
    try:
        *rows, last = csv.reader(io.StringIO(text + "\n\n"), delimiter=separator, skipinitialspace=True)
    except csv.Error:
        raise InputError("file.damaged", kind="CSV") from None
    if last:  # the empty line went into a cell, and so did every row after the quote
        raise InputError("table.open-quote", row=len(rows) + 1)
    return [[" ".join(cell.split()) for cell in row] for row in rows]


def _fenced(text: str) -> str:
    """Of a table that was copied with its Markdown fence, only what is inside. The other lines are left blank."""
    parts = re.split(r"(?m)^[ \t]*(?:```|~~~).*", text)
    if len(parts) < 3:
        return "".join(parts)
    return "".join(part if index % 2 else "\n" * part.count("\n") for index, part in enumerate(parts))
