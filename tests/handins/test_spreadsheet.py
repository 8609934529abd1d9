import io
import zipfile
from datetime import date
from pathlib import Path

import openpyxl
import pytest
from openpyxl.styles import Font

from cdtutor import InputError
from cdtutor.grading.sites import read_roster
from cdtutor.handins.reading import read


def workbook(**sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        sheet.sheet_state = "hidden" if title == "draft" else "visible"
        for row in rows:
            sheet.append(row)
    return book


def saved(book):
    book.save(data := io.BytesIO())
    return data.getvalue()


def rows(data, name="a.xlsx"):
    return [line for block in read(data, name) for line in block.lines]


def test_what_a_sheet_does_not_show_is_no_slip():
    book = workbook(
        work=[["Due", date(2026, 3, 9)], [1, 3, "=B2/2"], [2, 3, date(2026, 3, 2)], [3, 5, 1.5]], draft=[[9]]
    )
    book["work"]["B4"].font = Font(strike=True)
    lines = rows(saved(book))
    assert [line.doubt for line in lines] == [None, "formula", "date", None]
    assert (lines[3].cells, lines[3].place.line, lines[3].place.name()) == (("3", "", "1.5"), 4, "row 4")


@pytest.mark.parametrize("cell", ["B60000", "XFD1048576"])
def test_a_style_far_below_the_work_is_no_row(cell):
    book = workbook(work=[["x", "y"], [], [3, 1.5]])
    clean = rows(saved(book))
    book["work"][cell].font = Font(bold=True)
    assert rows(saved(book)) == clean


def test_too_many_rows():
    book = workbook(work=[[3]])
    book["work"]["A50001"] = 1.5
    with pytest.raises(InputError, match="more than 50000 rows"):
        rows(saved(book))


def test_several_sheets_have_their_titles():
    lines = rows(saved(workbook(q1=[["x"], [3]], q2=[[], [1.5]])))
    assert [line.text for line in lines if not hasattr(line, "cells")] == ["q1", "q2"]
    assert (lines[-1].place.line, lines[-1].place.name()) == (6, "sheet q2, row 2")


def ods(tables):
    spaces = " ".join(f'xmlns:{n}="urn:oasis:names:tc:opendocument:xmlns:{n}:1.0"' for n in ("office", "table", "text"))
    body = f"<office:body><office:spreadsheet>{tables}</office:spreadsheet></office:body>"
    with zipfile.ZipFile(data := io.BytesIO(), "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", "<manifest/>")
        archive.writestr("content.xml", f"<office:document-content {spaces}>{body}</office:document-content>")
    return data.getvalue()


def ods_cell(value, more=""):
    kind, name = {str: ("string", "string-value"), date: ("date", "date-value")}.get(type(value), ("float", "value"))
    return f'<table:table-cell office:value-type="{kind}" office:{name}="{value}" {more}></table:table-cell>'


@pytest.mark.parametrize("ending", ["xls", "ods"])
def test_xls_and_ods_as_work_and_as_a_roster(ending, write):
    """sheet.xls has these rows, and a hidden sheet."""
    values = [[""], ["id", "name"], ["0041", "张玥"], [20240042, 1.5], [20240043, date(2026, 3, 2)]]
    table = "".join(f"<table:table-row>{''.join(map(ods_cell, row))}</table:table-row>" for row in values)
    xls = Path(__file__).with_name("sheet.xls").read_bytes()
    data = xls if ending == "xls" else ods(f'<table:table table:name="work">{table}</table:table>')
    lines = rows(data, f"a.{ending}")
    assert [(line.place.line, line.cells) for line in lines[2:4]] == [(3, ("0041", "张玥")), (4, ("20240042", "1.5"))]
    assert [line.doubt for line in lines] == [None, None, None, None, "date"]
    roster = read_roster(write(f"class.{ending}", data), None, [])
    assert roster["0041"] == "张玥" and "20240042" in roster


def test_a_small_ods_that_repeats_a_cell_without_end():
    cell = ods_cell(1, 'table:number-columns-repeated="16000"')
    row = f'<table:table-row table:number-rows-repeated="1000000">{cell}</table:table-row>'
    with pytest.raises(InputError):
        rows(ods(f'<table:table table:name="a">{row}</table:table>'), "a.ods")
