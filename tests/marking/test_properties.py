"""The two properties of properties.py, once on every sample and on simulated students of every kind."""

from random import Random

import pytest

from cdtutor import Problem, check
from tests.marking.properties import harm_by_insertion, simulated, slip_let_through
from tests.marking.test_check import HERE, SAMPLES

WORKS = {case["file"]: (case["problem"], (HERE / "samples" / case["file"]).read_text("utf-8")) for case in SAMPLES}
WORKS |= {f"simulated {i}": work for i, work in enumerate(simulated(3))}
STILL_PASSES = {}


@pytest.mark.parametrize("name", WORKS)
def test_a_true_line_does_no_harm_and_a_false_number_is_not_let_through(name):
    keys, text = WORKS[name]
    problem = Problem.parse(**keys)
    report = check(problem, text)
    assert harm_by_insertion(problem, text, report, Random(f"{name} 0")) is None
    assert (slip_let_through(problem, text, report, Random(f"{name} 0")) is not None) == (name in STILL_PASSES)
