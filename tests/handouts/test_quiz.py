"""The quiz, read by the rules of Moodle's importer and answered as its numerical gaps are marked."""

import re
from fractions import Fraction
from pathlib import Path
from xml.etree import ElementTree

import pytest
from bs4 import BeautifulSoup

from cdtutor import ProblemSet, solve

COURSE = 'objective = "x1^2+2x2^2-4x1-2x1x2"\nstart = [1, 1]\n'
NUMBER = r"-?[0-9]+(?:\.[0-9]+)?"
MATHS = re.compile(r"\\\(.*?\\\)|\\\[.*?\\\]", re.DOTALL)


@pytest.fixture
def quiz(cli, write):
    def questions(problems, *flags):
        cli("handout", write("set.toml", problems), "--format", "moodle", "-o", "quiz.xml", *flags)
        return list(ElementTree.parse("quiz.xml").getroot())

    return questions


def gaps(question):
    found = re.findall(r"\{1:NUMERICAL:(.*?)\}", question.findtext("questiontext/text"))
    answers = [[re.fullmatch(f"=({NUMBER}):({NUMBER})", answer).groups() for answer in gap.split("~")] for gap in found]
    return [[tuple(map(Fraction, answer)) for answer in gap] for gap in answers]


def marked(question, *typed):
    return [
        any(abs(Fraction(number) - value) <= tolerance for value, tolerance in gap)
        for gap, number in zip(gaps(question), typed, strict=True)
    ]


def test_a_gap_for_each_search_and_the_solution_as_feedback(quiz):
    category, question = quiz(COURSE + "rounds = 2")
    assert (category.get("type"), category.findtext("category/text")) == ("category", "top/set")
    assert (question.get("type"), question.findtext("name/text")) == ("cloze", "Problem 1")
    assert marked(question, "3", "1.5", "3.50", "1.75") == [True] * 4
    assert marked(question, "2", "0.5", "3.501", "-1.75") == [False] * 4
    assert "Round 2" in question.findtext("generalfeedback/text")


@pytest.mark.parametrize("lang", ["en", "zh"])
@pytest.mark.parametrize(
    "problem",
    [
        *(f'{COURSE}method = "{name}"' for name in ("powell", "powell-basic", "steepest", "conjugate", "newton")),
        COURSE + 'method = "gradient"\nstep = 1\nhalving = true',
        COURSE + 'rule = "greedy"',
        COURSE + 'directions = [[1, 1], [1, -1]]\nline_search = "golden"',
        'objective = "max 4x - x^2 - y^4 + xy"\nstart = [0, 0]\nmethod = "steepest"',
    ],
)
def test_every_method_is_asked_for_its_points(quiz, problem, lang):
    _, question = quiz(problem + "\nrounds = 2", "--lang", lang)
    points = [float(x) for search in solve(ProblemSet.load("set.toml").only()).searches for x in search.point]
    assert all(marked(question, *(f"{x:.6f}" for x in points)))
    assert not any(marked(question, *(f"{x + 0.01:.6f}" for x in points)))
    for part in ("questiontext", "generalfeedback"):
        source = question.findtext(f"{part}/text")
        assert not re.search(r"<|&(?!amp;|lt;|gt;|#x27;)", "".join(MATHS.findall(source)))
        assert not re.search(r"[$\\]|<math|data-search", MATHS.sub("", source))


def test_a_problem_in_matrices(quiz):
    lasso = 'objective = "1/2 ||y - A w||^2 + ||w||_1"\nstart = [0, 0]\nrounds = 1\n'
    _, question = quiz(lasso + "parameters = { A = [[1, 0], [1, 1], [0, 2]], y = [3, 4, 1] }")
    assert marked(question, "3", "0.4") == [True, True]
    assert r"\begin{bmatrix}" in question.findtext("questiontext/text")


def test_rounded_cut_off_and_carried_decimals_are_right(quiz):
    _, question = quiz('objective = "3x^2 + 0.1y^2 - 4x - xy"\nstart = [0, 0]\nrounds = 1\nplaces = 2')
    for typed in (["0.67", "3.33"], ["0.66", "3.3333"], ["0.67", "3.35"], ["0.667", "3.335"]):
        assert marked(question, *typed) == [True, True]
    assert marked(question, "0.68", "3.37") == marked(question, "0.7", "3.3") == [False, False]


def test_small_moves_ask_for_more_places(quiz):
    _, question = quiz(COURSE + "rounds = 12")
    values = [gap[0][0] for gap in gaps(question)]
    assert len(values) == 24 and not any(marked(question, 1, 1, *values[:-2]))


def test_a_long_run_is_asked_as_far_as_the_limit(quiz):
    _, question = quiz('objective = "x^2 + y^2 + 1.99xy"\nstart = [5, 5]\nrounds = 300')
    assert len(gaps(question)) == 100 and "first steps" in question.findtext("questiontext/text")


def test_the_question_says_what_the_student_cannot_work_out(quiz):
    assert "equally low" in quiz('objective = "x^4 - 2x^2"\nstart = [0]\nrounds = 1')[1].findtext("questiontext/text")
    assert "draws are" in quiz(COURSE + 'rule = "random"\nrounds = 2')[1].findtext("questiontext/text")


def test_each_question_has_a_category_of_its_variants(cli, quiz):
    cli("generate", "--count", 3, "--questions", 2, "-o", "variants.toml")
    questions = quiz('title = "Week 3/4/"\n' + Path("variants.toml").read_text())
    assert [question.findtext("*/text") for question in questions] == [
        *("top/ Week 3//4// /Problem 1", "Problem 1 (01)", "Problem 1 (02)", "Problem 1 (03)"),
        *("top/ Week 3//4// /Problem 2", "Problem 2 (01)", "Problem 2 (02)", "Problem 2 (03)"),
    ]


def test_a_title_stays_text(quiz):
    title = r"]]> <b>{1:NM:=5} & \u0001"
    category, question = quiz(f'title = "{title}"\n[[problem]]\n{COURSE}title = "{title}"\nrounds = 1')
    assert category.findtext("category/text") == "top/]]> ＜b>{1:NM:=5} & ?"
    assert "NM" not in question.findtext("questiontext/text") and len(gaps(question)) == 2


def test_figures_go_inside_the_file(quiz):
    feedback = quiz(COURSE + "rounds = 1", "--figures")[1].find("generalfeedback")
    shown = [image["src"] for image in BeautifulSoup(feedback.findtext("text"), "html.parser").find_all("img")]
    assert shown and shown == [f"@@PLUGINFILE@@/{file.get('name')}" for file in feedback.findall("file")]


@pytest.mark.parametrize(
    ("problem", "cause"),
    [
        (
            'objective = "x^2 + y^2 + a x"\nstart = [1, 1]\nrounds = 1\nparameters = { a = [0, 1] }',
            "each parameter a value",
        ),
        ('objective = "x + y^2"\nstart = [1, 1]', "nothing to ask"),
        ('title = "A lecture"', "needs a file with problems"),
    ],
)
def test_what_cannot_be_a_quiz_is_refused(cli, write, problem, cause):
    assert cause in cli("handout", write("set.toml", problem), "-o", "quiz.xml", status=2).stderr
