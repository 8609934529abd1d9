"""Lines that a teacher has settled or retyped."""

import pytest

from cdtutor import Problem, check, render
from cdtutor.handins.blocks import Line, Picture, Place

PROBLEM = Problem.parse("x1^2+2x2^2-4x1-2x1x2", start=[1, 1], rounds=1)
RIGHT = "2x1 - 6 = 0\nx1 = 3\n4x2 - 6 = 0\nx2 = 1.5"
SLIP = "2x1 - 6 = 0\nx1 = 2.5\n4x2 - 5 = 0\nx2 = 1.25"
UNREAD = "2x1 - 6 = 0\nx1 = 6⊗2\n4x2 - 5 = 0\nx2 = 1.25"


@pytest.mark.parametrize(
    ("text", "rulings", "verdicts", "score"),
    [
        (SLIP, {"settled": {2: "right"}}, "right right follows follows", 1),
        (SLIP, {"settled": {2: "wrong"}}, "right wrong follows follows", 3 / 4),
        ("x1 = 2.5\n" + RIGHT, {"settled": {1: "aside"}}, "aside right right right right", 1),
        (SLIP, {"retyped": {2: "x1 = 3"}}, "right right wrong follows", 3 / 4),
        (RIGHT, {"settled": {3: "wrong"}}, "right right wrong right", 3 / 4),
        (UNREAD, {}, "right unchecked unchecked follows", None),
        (UNREAD, {"retyped": {2: "x1 = 5/2"}}, "right wrong follows follows", 3 / 4),
        (RIGHT + "\nx1 = 6⊗2", {"settled": {5: "aside"}}, "right right right right aside", 1),
        (RIGHT + "\nx1 = 6⊗2", {"settled": {5: "right"}}, "right right right right right", 1),
        (RIGHT + "\nso it is a maximum", {"settled": {5: "wrong"}}, "right right right right wrong", 1),
    ],
)
def test_the_rest_is_judged_from_a_ruling(text, rulings, verdicts, score):
    report = check(PROBLEM, text, **rulings)
    assert [claim.verdict for claim in report.claims] == verdicts.split()
    assert score is None or report.score == score
    assert render(report, "text") and render(report, "json")


def test_a_picture_that_is_typed_out_is_marked():
    photo = [Picture((Line("", Place(1)),))]
    assert check(PROBLEM, photo).unmarked == "on-paper"
    report = check(PROBLEM, photo, retyped={1: RIGHT})
    assert (report.unmarked, report.correct, report.score) == (None, True, 1)


@pytest.mark.parametrize("nothing", ["", ()])
def test_no_work_misses_every_mark(nothing):
    report = check(PROBLEM, nothing)
    assert ({mark.why for mark in report.marks}, report.has_work) == ({"missing"}, False)
    assert "No calculation" in render(report, "text")
