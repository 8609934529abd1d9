import pytest

from cdtutor import ProblemSet, check, render, solve
from cdtutor.grading.parts import parts
from cdtutor.marking.check import blocks_of
from tests.grading.labs import homework, lab

NAMES = {
    "coordinate": ("(a) Cyclic coordinate descent", "一、坐标轮换法"),
    "steepest": ("**2. The steepest descent method**", "## 2.2 最速下降法"),
    "gradient": ("## Gradient descent", "（二）梯度下降法："),
    "newton": ("Part III: Newton’s method", "方法3 牛顿法"),
    "conjugate": (r"\section{Conjugate gradients}", "共轭梯度法"),
}


def outcomes(questions, work):
    reports = {id: check(questions[id], each) for id, each in work.items()}
    return {id: (report.score, len(report.mistakes), report.provisional) for id, report in reports.items()}


def assert_marked_as_if_apart(questions, work, text):
    assert outcomes(questions, parts(blocks_of(text), "lab.md", "", questions)) == outcomes(questions, work)


@pytest.mark.parametrize("seed", range(6))
@pytest.mark.parametrize("language", [0, 1])
def test_parts_headed_by_their_methods(seed, language, monkeypatch):
    monkeypatch.delattr("cdtutor.grading.parts.by_runs")
    questions, work = lab(seed)
    text = "\n\n".join(f"{NAMES[questions[id].method][language]}\n{each}" for id, each in work.items())
    assert_marked_as_if_apart(questions, work, text)


@pytest.mark.parametrize("seed", range(2))
@pytest.mark.parametrize("heading", ["## Osa\n", "Seuraava menetelmä\n", ""])
@pytest.mark.parametrize("report", [lab, homework])
def test_parts_that_no_heading_names(report, heading, seed):
    questions, work = report(seed)
    assert_marked_as_if_apart(questions, work, "\n\n".join(heading + each for each in work.values()))


@pytest.mark.parametrize("seed", range(3))
def test_a_method_that_was_left_out_gets_no_lines(seed):
    questions, work = lab(seed)
    del work[str(seed + 1)]
    assert_marked_as_if_apart(questions, work, "\n\n".join(f"## Osa\n{each}" for each in work.values()))


def test_a_list_of_the_methods_heads_no_work():
    questions, work = lab(1)
    contents = [NAMES[problem.method][0] for problem in questions.values()]
    assert_marked_as_if_apart(questions, work, "\n\n".join([*contents, *(f"Next\n{each}" for each in work.values())]))


def test_whole_solutions_with_no_headings():
    methods = ["conjugate", "steepest"]
    questions = ProblemSet.parse("x^2+2y^2-4x-2xy", start=[1, 1], rounds=2, eps=0.01, method=methods).questions(None)
    work = {id: render(solve(problem), format="text").partition("\n")[2] for id, problem in questions.items()}
    assert_marked_as_if_apart(questions, work, "\n".join(work.values()))
