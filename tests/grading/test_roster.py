import openpyxl
import pytest

from cdtutor import InputError
from cdtutor.grading.sites import read_roster
from tests.grading.sites import CANVAS

CLASS = {"007": "张玥", "12": "B, c"}


@pytest.mark.parametrize(
    "text",
    [
        'student,name\n007,张玥\n12,"B, c"\n',
        "\ufeffStudent ID;Name\r\n007;张玥\r\n\r\n12;B, c\r\n;\r\n",
        "Class list, spring\n\n序号\t学号\t姓名\n1\t007\t张玥\n2\t 12 \tB, c\n",
        'No.,NAME,ID\n1,张玥,="007"\n2,"B, c",12\n',
        '```csv\nstudent,name\n007,张玥\n12,"B, c"\n```\n',
        "Here it is, with names:\n\n~~~\nid;name\n007;张玥\n12;B, c\n~~~\n\nTell me if anyone is missing, please.",
        "id;name\n007;张玥\n12;B, c\n```",
        "Class\n\n| **ID** | Name |\n|:--|--:|\n| `007` | 张玥 |\n| 12 | B, c |\n\nThat is all.\n",
        "id;name\n-----;-----\n007;张玥\n# left in March\n12.0;B, c\n...\nTotal;2\n\x1a",
        "学号\t姓名\n007\t张玥\n12\tB, c\n共2人\n",
    ],
)
def test_a_roster_however_it_was_saved(write, text):
    assert read_roster(write("class.csv", text)) == CLASS


def test_excel_keeps_leading_zeros_in_the_format(tmp_path):
    book = openpyxl.Workbook()
    for row in (["Optimisation"], [], ["id", "name"], [7, "张玥"], [12, "B, c"]):
        book.active.append(row)
    book.active["A4"].number_format = "000"
    book.save(tmp_path / "class.xlsx")
    assert read_roster(tmp_path / "class.xlsx") == CLASS


@pytest.mark.parametrize(
    ("text", "key"),
    [
        ("007,A\n", "table.no-header"),
        ("id\n1\n1\n", "table.twice"),
        ("id\n2.02411E+11\n", "table.rounded-id"),
        ("id,name\n,A\n", "table.no-id"),
        ('id,name\n1,"A\n2,B\n', "table.open-quote"),
        ("id\nJos\u00e9\nJose\u0301\n", "table.twice"),
    ],
)
def test_a_doubtful_roster_is_refused(write, text, key):
    with pytest.raises(InputError) as caught:
        read_roster(write("class.csv", text))
    assert caught.value.key == key


def test_canvass_numbers_after_a_spreadsheet(write):
    assert read_roster(write("class.csv", CANVAS.replace(",101,", ",101.0,"))).entries["2021001"].number == "101"
