"""The two properties of properties.py, once on every sample and on simulated students of every kind."""

from random import Random

import pytest

from cdtutor import Problem, check, render
from tests.marking.properties import harm_by_insertion, simulated, slip_let_through
from tests.marking.test_check import HERE, SAMPLES

WORKS = {case["file"]: (case["problem"], (HERE / "samples" / case["file"]).read_text("utf-8")) for case in SAMPLES}
WORKS |= {f"simulated {i}": work for i, work in enumerate(simulated(3))}
# Where the properties are known to fall short. A test fails if one of these is mended, so the lists stay true.
STILL_PASSES = {
    "zh-rotated-directions.txt": "the new number is within what the line's one-digit decimals allow",
    "sv-polynomdivision.txt": "g″ may be that of an earlier g",
    "en-gradient-stop-report.txt": "∇f = (0, 0) is also the condition for a minimum",
    "unseen-1-089.md": "a bare formula in a sentence is set aside once it is no longer true",
    "unseen-3-078.md": "so is a side calculation with a name that was never defined",
}
STILL_HARMED = {"en-ml-lasso.md": "its last point, which two searches give, is then taken for the first's"}


@pytest.mark.parametrize("name", WORKS)
def test_a_true_line_does_no_harm_and_a_false_number_is_not_let_through(name):
    keys, text = WORKS[name]
    problem = Problem.parse(**keys)
    report = check(problem, text)
    assert (harm_by_insertion(problem, text, report, Random(f"{name} 0")) is not None) == (name in STILL_HARMED)
    assert (slip_let_through(problem, text, report, Random(f"{name} 0")) is not None) == (name in STILL_PASSES)


@pytest.mark.parametrize("seed", range(10))
def test_work_on_any_other_problem_gets_a_report(seed):
    """Its vectors have other sizes, and its names other meanings."""
    random, works = Random(seed), list(WORKS.values())
    for _ in range(15):
        (keys, _), (_, text) = random.sample(works, 2)
        assert render(check(Problem.parse(**keys), text))


def test_a_search_that_has_no_result_from_the_students_numbers_stops_nothing():
    keys, text = WORKS[name := "golden-section.txt"]
    problem = Problem.parse(**keys)
    assert harm_by_insertion(problem, text, check(problem, text), Random(f"{name} 7")) is None
