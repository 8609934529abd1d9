"""The teacher's list comes back with the marks in it, and is otherwise as it was."""

import csv
import io
import re
import zipfile

import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st
from openpyxl.styles import Font

from cdtutor import InputError
from cdtutor.grading.sites import read_roster
from cdtutor.grading.sites.filling import filled
from cdtutor.grading.sites.upload import fill_list, named_column, only_column
from cdtutor.sheets import read_table, workbook_sheets
from tests.grading.sites import CANVAS, CHINESE, ENGLISH, worksheet, zipped


def fill(path, column=None, out_of=None, encoding=None):
    roster = read_roster(path, encoding)
    target = named_column(roster, column) if column else only_column(roster, "en")
    return fill_list(roster, target, {"007": 0.875, "9": 0}, out_of, encoding)[0]


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("id,name\n007,A\n8,B\n9", "id,name,Mark\n007,A,87.5\n8,B,\n9,,0"),
        ('"id";"HW (10 points)";x\r\n="007";; "a;""b"""\r\n', '"id";"HW (10 points)";x\r\n="007";8,75; "a;""b"""\r\n'),
        ("id;hw1;hw2\r007;1.5;\r\rTotal;1\r", "id;hw1;hw2\r007;1.5;87.5\r\rTotal;1\r"),
        ("id,Score\n007,3\n", "id,Score,Mark\n007,3,87.5\n"),
        ("名单\n学号\t作业（满分8）\t备注\n007\t\t好\n", "名单\n学号\t作业（满分8）\t备注\n007\t7\t好\n"),
        ("| id |\n|---|\n| 007 |\n", "| id | Mark |\n|---| --- |\n| 007 | 87.5 |\n"),
        ("Here:\n```\nid,mark\n007,\n```\n", "Here:\n```\nid,mark\n007,87.5\n```\n"),
    ],
)
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "gbk"])
def test_text_keeps_every_other_byte(write, before, after, encoding):
    path = write("list.csv", before.encode(encoding))
    assert fill(path, encoding="gbk") == after.encode(encoding)


@given(
    st.lists(st.lists(st.text(',;\t"\n\r |`-a=张', max_size=6), min_size=2, max_size=2), min_size=1, max_size=4),
    st.sampled_from(",;\t"),
    st.integers(1, 3),
)
def test_no_cell_moves_whatever_the_others_hold(cells, separator, column):
    rows = [["id", "a", "b"], *([str(n), *row] for n, row in enumerate(cells))]
    csv.writer(text := io.StringIO(), delimiter=separator, quoting=csv.QUOTE_ALL).writerows(rows)
    data = filled(read_table(text.getvalue().encode(), "list.csv", None), column, {len(cells): "7,5"}, None)
    rows[-1][column : column + 1] = ["7,5"]
    assert list(csv.reader(io.StringIO(data.decode(), newline=""), delimiter=separator)) == rows


@pytest.fixture
def workbook(tmp_path):
    book = openpyxl.Workbook()
    book.active.title = "Notes"
    for title, students in {"A": [[8, "A"], [], [], [7, "B"]], "B": [[9, "C"]]}.items():
        sheet = book.create_sheet(title)
        for row in ([f"Class {title}"], ["ID number", "Name", "Week 1", "Week 2", "Week 3", "Twice"], *students):
            sheet.append(row)
        sheet.merge_cells("A1:F1")
        sheet["F3"], sheet["F2"].font = "=2*A3", Font(bold=True)
    book["A"]["A6"].number_format = "000"
    book.save(path := tmp_path / "list.xlsx")
    return path


def texts(data, format):
    return [[[cell.text for cell in row] for row in sheet.rows] for sheet in workbook_sheets(data, format)]


def test_every_sheet_is_filled_in_and_formulas_keep_their_values(workbook):
    with zipfile.ZipFile(workbook) as archive:
        parts = {name: archive.read(name) for name in archive.namelist()}
    workbook.write_bytes(
        zipped({name: re.sub(rb"</f><v ?(?:/|></v)>", b"</f><v>16</v>", xml) for name, xml in parts.items()})
    )
    first, second = texts(fill(workbook, "Week 2", 10), "xlsx")
    assert (first[2], first[5], second[2]) == (
        ["8", "A", "", "", "", "16"],
        ["007", "B", "", "8.75"],
        ["9", "C", "", "0", "", "16"],
    )


@pytest.mark.parametrize(("column", "filled_in"), [("b", ["", "87.5", ""]), ("New", ["", "", "", "87.5"])])
def test_opendocument_with_its_repeated_rows_and_cells(write, column, filled_in):
    def row(*cells, blank=0, times=1):
        xml = "".join(
            f'<table:table-cell office:value-type="string"><text:p>{c}</text:p></table:table-cell>' for c in cells
        )
        xml += f'<table:table-cell table:number-columns-repeated="{blank}"/>' * bool(blank)
        return f'<table:table-row table:number-rows-repeated="{times}">{xml}</table:table-row>'

    spaces = " ".join(f'xmlns:{x}="urn:oasis:names:tc:opendocument:xmlns:{x}:1.0"' for x in ("office", "table", "text"))
    rows = row("id", "a", "b", "c") + row(blank=9, times=2) + row("007", blank=1000) + row("8") + row(blank=9, times=99)
    content = f'<office:document-content {spaces}><office:body><office:spreadsheet><table:table table:name="A">{rows}'
    content += "</table:table></office:spreadsheet></office:body></office:document-content>"
    parts = {"mimetype": "application/vnd.oasis.opendocument.spreadsheet", "META-INF/manifest.xml": "<manifest/>"}
    (sheet,) = texts(fill(write("list.ods", zipped(parts | {"content.xml": content})), column), "ods")
    assert sheet[3] == ["007", *filled_in] and column in sheet[0] and len(sheet) == 5


def test_a_workbook_keeps_its_formulas_and_looks(workbook):
    sheet = openpyxl.load_workbook(io.BytesIO(fill(workbook, "=New")))["A"]
    assert (sheet["G2"].value, sheet["G2"].data_type, sheet["G2"].font.b, sheet["G6"].value) == (
        "=New",
        "s",
        True,
        87.5,
    )
    assert (sheet["F3"].value, sheet["A6"].number_format, str(sheet.merged_cells)) == ("=2*A3", "000", "A1:F1")


@pytest.mark.parametrize(
    ("text", "column", "key"),
    [
        ("id,Mark,Exam score\n007\n", None, "sites:upload.several"),
        ("id,name\n007\n", "Name", "sites:column"),
        (CANVAS, "Homework", "sites:column"),
        (CANVAS.replace("10.00", ""), "12345", "sites:upload.no-points"),
        (worksheet(), "Feedback comments", "sites:column"),
        (worksheet(ENGLISH.replace("Maximum Grade", "Scale"), maximum="Fail\nPass"), None, "sites:upload.no-column"),
        (worksheet(CHINESE, "参与者", maximum="不及格\n及格"), None, "sites:upload.no-column"),
        (worksheet(f"Note,{ENGLISH}").replace("\nParticipant", "\nx,Participant"), None, "sites:rearranged"),
        ("".join(f"x,y,{line}" for line in CANVAS.splitlines(True)), None, "sites:rearranged"),
    ],
    ids=range(9),
)
def test_a_column_is_never_guessed(write, text, column, key):
    with pytest.raises(InputError) as caught:
        fill(write("list.csv", text), column)
    assert caught.value.key == key


def test_a_formula_is_not_written_over(workbook):
    with pytest.raises(InputError, match="formulas"):
        fill(workbook, "Twice")
