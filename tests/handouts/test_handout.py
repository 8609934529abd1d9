import csv
import re
import subprocess
from pathlib import Path

import pytest

from cdtutor import ProblemSet, render, solve

LECTURE = r"""
title = "HW_3: 50% & #2"
course = "Optimisation"
author = "张玥"
date = 2027-03-01
sections = ["idea", "example", "exercises"]
rounds = 1

[[paragraph]]
after = "idea"
title = "Our own"
text = '''
Mind **this** and $\frac{a}{b}$, <script> and \input{x}.

* one
* two
'''

[[example]]
objective = "x^2+xy+y^2"
start = [0, 2]

[[problem]]
objective = "x^2+xy+y^2-17x"
start = [3, 4]
order = ["y", "x"]
places = 3
"""


def pdf_text(program, file):
    return subprocess.run([program("pdftotext"), file, "-"], capture_output=True, text=True, check=True).stdout


@pytest.mark.parametrize(("lang", "engine", "words"), [("en", "pdflatex", "0.498253"), ("zh", "xelatex", "坐标轮换法")])
def test_the_built_in_lecture_in_latex_and_pdf(cli, program, chinese_font, lang, engine, words):
    cli("handout", "-o", "lecture.tex", "--lang", lang)
    subprocess.run([program(engine), "-interaction=nonstopmode", "lecture.tex"], capture_output=True, check=True)
    assert not re.findall("Overfull.*|Missing character.*", Path("lecture.log").read_text(errors="replace"))
    cli("handout", "-o", "direct.pdf", "--lang", lang)
    for text in (pdf_text(program, "lecture.pdf"), pdf_text(program, "direct.pdf")):
        assert words in text and "3.992188" in text and "#" not in text


def test_html_is_one_offline_file(cli):
    html = cli("handout", "--format", "html").stdout
    assert html.count('src="data:image/svg+xml') == 6 and not re.search("https?://|<script|<link", html)


def test_a_students_copy_has_no_solution_and_a_teachers_has(cli, write):
    write("l.toml", LECTURE)
    student, teacher = (
        cli("handout", "l.toml", "--format", "html", *flags).stdout for flags in ((), ("--copy", "teacher"))
    )
    for words in (
        "HW_3: 50% &amp; #2",
        "张玥 · 2027-03-01",
        "<strong>this</strong>",
        "&lt;script&gt;",
        "<li>two</li>",
        "at least 3 decimal places",
    ):
        assert words in student and words in teacher
    assert "9.25" in teacher and "9.25" not in student and "The steps" not in student


def test_titles_and_names_print_as_typed(cli, write, program, chinese_font):
    cli("handout", write("l.toml", LECTURE), "-o", "direct.pdf")
    cli("handout", "l.toml", "-o", "l.tex")
    subprocess.run([program("xelatex"), "-interaction=nonstopmode", "l.tex"], capture_output=True, check=True)
    for text in (pdf_text(program, "direct.pdf"), pdf_text(program, "l.pdf")):
        assert "HW_3: 50% & #2" in text and "张玥" in text and r"\input{x}" in text


@pytest.mark.parametrize(
    ("line", "words"), [("text = '$\\input{x}$'", "has \\input,"), ("sections = ['ideas']", "no section ideas")]
)
def test_a_bad_handout_file_is_refused(cli, write, line, words):
    assert words in cli("handout", write("l.toml", line), status=2).stderr


def test_from_a_roster_to_sheets_to_marks(cli, write):
    write("class.csv", "学号,姓名\n0012,张玥\n112,B\n")
    cli("generate", "--roster", "class.csv", "--questions", 2, "-o", "set.toml")
    sheets = cli("handout", "set.toml", "--roster", "class.csv").stdout.split("***")
    assert len(sheets) == 4 and sheets[0].startswith("## ")  # a page for each question
    assert "张玥" in sheets[0] and "112" in sheets[2] and "Search 1" not in sheets[0]
    problems = ProblemSet.load("set.toml")
    own = [solve(problem) for problem in problems.questions("0012").values()]
    write("in/0012.md", render(own))
    write("in/112.md", render(own))  # somebody else's variant
    cli("grade", "set.toml", "in", "--roster", "class.csv")
    with Path("marks/gradebook.csv").open(encoding="utf-8-sig") as file:
        scores = {row["student"]: row["score"] for row in csv.DictReader(file)}
    assert scores == {"0012": "1", "112": ""}  # work on a different problem gets no score


@pytest.mark.parametrize(
    ("format", "expected"), [("html", "是<strong>（重点）</strong>的"), ("markdown", "是 **（重点）** 的")]
)
def test_chinese_emphasis_needs_no_spaces(cli, write, format, expected):
    write("l.toml", 'sections = ["idea"]\n[[paragraph]]\ntext = "是**（重点）**的"')
    assert expected in cli("handout", "l.toml", "--format", format).output
