"""Exam papers, a class's sheets and the marker's key."""

import re
import subprocess
import zipfile
from pathlib import Path

import pytest
from PIL import Image

from cdtutor import ProblemSet, solve
from tests.grading.sites import CLASS, worksheet
from tests.handouts.pages import printed, texts

EXAM = Path(__file__).parents[2] / "docs/examples/exam.toml"
PICTURED = 'objective = "x^2+xy+y^2"\nstart = [1, 2]\nrounds = 1\ntext = "Look:\\n\\n![The plant]({})"'


def test_an_exam_paper_and_its_teachers_copy(cli):
    paper, teacher = (cli("handout", EXAM, "--format", "text", *flags).stdout for flags in ((), ("--copy", "teacher")))
    order = [
        "Answer both",
        "(20 marks)",
        "A plant makes",
        "(a) Use",
        "[15 marks]",
        "(b) Show",
        "[5 marks]",
        "(10 marks)",
    ]
    for text in (paper, teacher):
        assert sorted(order, key=text.index) == order
    assert "leading minors" not in paper and "Model answer. Its Hessian" in teacher
    shares = re.findall(r"\[([\d.]+) for the", teacher.partition("Problem 2a")[0])
    assert sum(map(float, shares)) == 15
    assert teacher.index("Problem 2b") < teacher.index("The methods compared") and "compared" not in paper


def test_a_sheet_of_other_methods_is_not_called_coordinate_descent(cli):
    cli("generate", "--method", "steepest,newton", "-o", "lab.toml")
    assert "oordinate" not in cli("handout", "lab.toml", "--copy", "teacher").stdout


@pytest.mark.parametrize("suffix", ["pdf", "docx", "pptx", "html", "tex", "md"])
def test_a_teachers_picture_is_in_every_format(cli, write, suffix):
    write("exam/a.toml", PICTURED.format("my plant.jpg"))
    Image.new("RGB", (400, 300), "red").save("exam/my plant.jpg")
    cli("handout", "exam/a.toml", "-o", f"a.{suffix}")
    files = b"".join(file.read_bytes() for file in Path().glob("a*"))
    marks = {"pdf": b"/DCTDecode", "docx": b"word/media/", "pptx": b"ppt/media/", "html": b"data:image/jpeg"}
    assert marks.get(suffix, b"JFIF") in files


@pytest.mark.parametrize(
    ("name", "words"), [("../b.png", "not in this file's folder"), ("c.png", "no picture"), ("a.toml", "PNG or JPEG")]
)
def test_a_picture_that_cannot_be_used(cli, write, name, words):
    Image.new("RGB", (4, 3)).save("b.png")
    assert words in cli("handout", write("exam/a.toml", PICTURED.format(name)), status=2).stderr


def test_a_set_generated_in_chinese_has_chinese_sheets(cli):
    cli("generate", "--count", 2, "--lang", "zh", "-o", "set.toml")
    assert "用坐标轮换法" in cli("handout", "set.toml").stdout
    assert "Use coordinate descent" in cli("handout", "set.toml", "--lang", "en").stdout


@pytest.mark.parametrize("suffix", ["pdf", "tex", "docx"])
def test_page_numbers_start_again_for_each_student(cli, program, suffix):
    cli("generate", "--count", 3, "--questions", 2, "-o", "set.toml")
    cli("handout", "set.toml", "-o", f"sheets.{suffix}")
    pages = texts(printed(program, f"sheets.{suffix}"))
    assert [text.split()[-1] for text in pages] == ["1", "2"] * 3
    assert all(f"0{number // 2 + 1}" in text.split() for number, text in enumerate(pages))


@pytest.mark.parametrize(("suffix", "flags"), [("pdf", []), ("pdf", ["--converge"]), ("tex", []), ("docx", [])])
def test_the_key_of_120_students_has_at_most_8_pages(cli, write, program, suffix, flags):
    write("class.csv", "id,name\n" + "".join(f"{2027000 + n},Firstname Surname\n" for n in range(120)))
    cli("generate", "--roster", "class.csv", "--questions", 2, *flags, "-o", "set.toml")
    cli("handout", "set.toml", "--roster", "class.csv", "--copy", "key", "-o", f"key.{suffix}")
    pages = texts(printed(program, f"key.{suffix}"))
    assert len(pages) <= 8 and len(re.findall(r"2027\d{3}", "".join(pages))) == 240


def test_a_row_of_the_key_has_each_searchs_result(cli):
    cli("generate", "--count", 3, "--questions", 2, "-o", "set.toml")
    rows = re.findall(r"(?m)^ +0\d .*", cli("handout", "set.toml", "--copy", "key", "--format", "text").stdout)
    for row, problem in zip(rows, ProblemSet.load("set.toml"), strict=True):
        points = [tuple(map(float, pair)) for pair in re.findall(r"\((\S+),\s(\S+)\)", row.replace("−", "-"))]
        assert points == [problem.start, *(search.point for search in solve(problem).searches)]


def test_split_sheets_are_named_for_moodle_and_hold_one_student_each(cli, write, chinese_font):
    write("list.csv", worksheet())
    cli("generate", "--roster", "list.csv", "-o", "set.toml")
    cli("handout", "set.toml", "--roster", "list.csv", "--split", "-o", "sheets.zip")
    students = ProblemSet.load("set.toml").students
    with zipfile.ZipFile("sheets.zip") as sheets:
        for name, (number, person), student in zip(sheets.namelist(), CLASS.items(), students, strict=True):
            assert name == f"{person.replace("'", ' ')}_{number}_assignsubmission_file_sheet.pdf"
            [page] = texts(sheets.read(name))
            assert [other for other in students if other in page] == [student]


def test_split_into_a_folder_when_everyone_has_the_same_questions(cli, write):
    write("class.csv", "id,name\n0041,A\n../42,B\n")
    cli("handout", EXAM, "--roster", "class.csv", "--split", "--format", "html", "-o", "out")
    assert sorted(file.name for file in Path("out").iterdir()) == ["0041.html", "_42.html"]
    assert "0041" in Path("out/0041.html").read_text("utf-8")


@pytest.mark.parametrize("suffix", ["pdf", "docx", "tex"])
def test_a_further_part_stays_with_its_room_to_write(cli, program, suffix):
    cli("handout", EXAM, "-o", f"paper.{suffix}")
    first, second, *_ = texts(printed(program, f"paper.{suffix}"))
    assert "15 marks" in first and "Show that" in second


def test_latex_that_names_pdflatex_is_as_good_by_xelatex(cli, program):
    cli("handout", EXAM, "--title", "Straße · §1", "-o", "paper.tex")
    subprocess.run([program("xelatex"), "-interaction=nonstopmode", "paper.tex"], capture_output=True, check=True)
    assert "Straße · §1" in texts("paper.pdf")[0]
