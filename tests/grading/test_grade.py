import json
import zipfile
from pathlib import Path

import openpyxl
import pytest

from tests.grading.homework import PROBLEM, RIGHT, SECOND, STALE, TWO, gradebook


def test_every_file_gets_a_row_and_none_a_silent_zero(cli, write, tmp_path):
    files = {
        "007_hw.txt": RIGHT,
        "112/work.md": STALE,
        "20.txt": "",
        "21.txt": b"\xff\0\xfe",
        "22.txt": "x" * 1_100_000,
        "23.txt": RIGHT,
        "23 (1).txt": STALE,
        "24.txt": RIGHT + "x1 = (3",
        "25.txt": "See my photo.",
        "notes.txt": RIGHT,
        ".DS_Store": "x",
    }
    for name, content in files.items():
        write(f"in/{name}", content)
    (tmp_path / "in/26.txt").symlink_to(write("secret.txt", RIGHT))
    write("class.csv", "id,name\n007,张玥\n12,=1+1\n112,\n" + "".join(f"{n},\n" for n in range(20, 27)))
    cli("grade", write("p.toml", PROBLEM), "in", "--roster", "class.csv")
    assert gradebook("student", "score", "status") == [
        ("007", "1", "graded"),
        ("12", "", "missing"),
        ("112", "0.75", "graded"),
        ("20", "", "empty"),
        ("21", "", "unreadable"),
        ("22", "", "oversized"),
        ("23", "", "duplicate"),
        ("24", "1", "provisional"),
        ("25", "0", "no-work"),
        ("26", "", "unreadable"),
        ("notes.txt", "", "unmatched"),
    ]
    assert gradebook("student_text", "name")[:2] == [("007\t", "张玥"), ("12\t", "'=1+1")]
    sheet = openpyxl.load_workbook("marks/gradebook.xlsx").active
    assert (sheet["A2"].value, sheet["B3"].value, sheet["B3"].data_type) == ("007", "=1+1", "s")
    summary = Path("marks/summary.md").read_text("utf-8")
    assert summary.index("provisional") < summary.index("missing") and "round 1, search 2" in summary
    assert "old value" in Path("marks/feedback/112.md").read_text("utf-8")


@pytest.mark.parametrize(
    "files",
    [
        {"a_q1.txt": STALE, "a_q2.txt": SECOND},
        {"a/1.txt": STALE, "a/2.txt": SECOND},
        {"a.md": f"# Problem 2\nRound 1\n{SECOND}\n**Question 1**\nRound 1\n{STALE}"},
        {"a.txt": f"第一题\n第 1 轮\n{STALE}第2题\n{SECOND}"},
        {"a.txt": f"f = x1^2 + 2x2^2 - 4x1 - 2x1x2\n{STALE}f(x, y) = x² + y² + xy\n{SECOND}"},
        {
            "a.tex": f"\\documentclass{{article}}\n\\begin{{document}}\n"
            f"\\section*{{Exercise 1}}\n{STALE}\\section*{{Exercise 2}}\n{SECOND}\\end{{document}}"
        },
    ],
)
def test_several_questions(cli, write, files):
    with zipfile.ZipFile("in.zip", "w") as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    cli("grade", write("set.toml", TWO), "in.zip")
    assert gradebook("student", "1", "2", "total", "score", "status") == [("a", "0.75", "1", "1.75", "0.875", "graded")]


def test_overrides_are_applied_and_left_alone(cli, write):
    write("in/a.txt", STALE)
    write("in/b.png", b"\x89PNG")
    text = "```\nstudent;question;mark;reason\na;1,0;0,9;minor\nb;;3/4;marked on paper\n```\n"
    overrides = write("marks/overrides.csv", text)
    cli("grade", write("p.toml", PROBLEM), "in")
    assert gradebook("student", "score", "status") == [("a", "0.9", "graded"), ("b", "0.75", "graded")]
    assert overrides.read_text() == text and "marked on paper" in Path("marks/feedback/b.md").read_text()
    write("marks/overrides.csv", "student,mark\nc,1\n")
    assert "no student c" in cli("grade", "p.toml", "in", status=2).stderr


def test_a_stuck_file_does_not_hold_up_the_rest(cli, write):
    write("in/a.txt", "".join(f"X = ({n}, {n % 7})\n" for n in range(50_000)))
    write("in/b.txt", RIGHT)
    cli("grade", write("p.toml", PROBLEM), "in", "--timeout", 2)
    assert gradebook("student", "score", "status") == [("a", "", "timeout"), ("b", "1", "graded")]


def test_nothing_is_written_outside_the_output_folder(cli, write, tmp_path):
    with zipfile.ZipFile("in.zip", "w") as archive:
        for name in ("../../up.txt", "/root.txt", "@sum(1);=2.txt", "CON.txt"):
            archive.writestr(name, RIGHT)
    cli("grade", write("p.toml", PROBLEM), "in.zip", "--format", "html")
    assert {path.name for path in tmp_path.iterdir()} == {"in.zip", "p.toml", "marks"}
    assert {path.name for path in Path("marks/feedback").iterdir()} == {
        "up.html",
        "root.html",
        "_sum_1_2.html",
        "_CON.html",
    }
    assert ("'@sum(1);'=2",) in gradebook("student")


def variants(**problems):
    return "".join(f'[[problem]]\nstudent = "{id[1:]}"\n{problem}' for id, problem in problems.items())


def test_work_on_another_students_variant_asks_for_a_look(cli, write):
    write("set.toml", variants(_01=PROBLEM, _02=PROBLEM.replace("4x1", "8x1"), _03=PROBLEM.replace("[1, 1]", "[2, 1]")))
    for student, work in {"01": RIGHT, "02": RIGHT, "03": STALE}.items():
        write(f"in/{student}.txt", work)
    cli("grade", "set.toml", "in")
    assert gradebook("status") == [("graded",), ("other-variant",), ("graded",)]
    assert "variant of student 01" in gradebook("note")[1][0]


def test_a_variant_that_is_nothing_like_their_own_is_named_too(cli, write):
    write("set.toml", variants(_01=PROBLEM, _02=PROBLEM.replace("2x2^2-4x1", "5x2^2+9x1").replace("[1, 1]", "[7, 4]")))
    write("in/02.txt", f"f(x1, x2) = x1^2+2x2^2-4x1-2x1x2\nX0 = (1, 1)\n{RIGHT}X1 = (3, 1.5)")
    cli("grade", "set.toml", "in")
    note = "This seems to be work on a different problem. Question 1: this work fits the variant of student 01."
    assert gradebook("status", "note")[1] == ("another-problem", note)


def test_a_doubtful_line_is_named_as_its_writer_can_find_it(cli, write):
    cells = [{"cell_type": "markdown", "source": text} for text in (RIGHT, "x2 = 1.5 +* 2)")]
    write("in/a.ipynb", json.dumps({"nbformat": 4, "cells": cells}))
    cli("grade", write("set.toml", PROBLEM), "in")
    assert gradebook("note") == [("In question 1, this could not be checked: cell 2, line 1.",)]
    assert "Read as" not in Path("marks/feedback/a.md").read_text("utf-8")  # only its label was


def test_each_sheet_of_a_workbook_answers_the_question_in_its_title(cli, write, tmp_path):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for title, rows in {"Q2": [(0, 2), (-1, 0.5)], "Q1": [(1, 1), (3, 1.5)]}.items():
        sheet = book.create_sheet(title)
        for row in [("x", "y") if title == "Q2" else ("x1", "x2"), *rows]:
            sheet.append(row)
    (tmp_path / "in").mkdir()
    book.save("in/7.xlsx")
    cli("grade", write("set.toml", TWO), "in")
    assert gradebook("student", "score", "status") == [("7", "0.5", "graded")]


def test_ids_whose_zeros_a_spreadsheet_dropped(cli, write):
    write("in/0041.txt", STALE)
    write("class.csv", "id,name\n41,张玥\n")
    write("overrides.csv", "student,question,mark,reason\n41,1,0.9,\n")
    write("set.toml", variants(_0041=PROBLEM))
    cli("grade", "set.toml", "in", "--roster", "class.csv", "--overrides", "overrides.csv")
    assert gradebook("student", "name", "score") == [("0041", "张玥", "0.9")]
    assert "张玥" in cli("handout", "set.toml", "--roster", "class.csv").output
    assert (
        "none of these students" in cli("handout", "set.toml", "--roster", write("b.csv", "id\n5\n"), status=2).output
    )
    # With no set to go by, the number may be anything.
    cli("grade", write("p.toml", PROBLEM), "in", "--roster", "class.csv")
    assert gradebook("status") == [("missing",), ("unmatched",)]
    assert "leading zeros" in gradebook("note")[1][0]


def test_feedback_as_pdf(cli, write):
    write("in/1.txt", RIGHT)
    cli("grade", write("p.toml", PROBLEM), "in", "--format", "pdf")
    assert gradebook("score", "status") == [("1", "graded")]
    assert Path("marks/feedback/1.pdf").read_bytes().startswith(b"%PDF")


def test_a_file_named_for_its_question_in_chinese(cli, write):
    write("in/41_第一题.txt", RIGHT)
    write("in/41_第二题.txt", SECOND)
    cli("grade", write("p.toml", TWO), "in", "--roster", write("class.csv", "student\n41\n"))
    assert gradebook("score", "status") == [("1", "graded")]
