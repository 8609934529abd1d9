import re
from functools import cache

import pytest

from cdtutor import Problem, solve
from cdtutor.documents.options import Options
from cdtutor.documents.practice import Practice
from cdtutor.documents.writing.writer import Writer
from cdtutor.marking.meaning.values import flat
from cdtutor.notation.numbers import precision
from cdtutor.notation.printer import ROUNDED
from cdtutor.practice.likeness import likeness
from cdtutor.practice.progress import Progress, Refusal

ZIGZAG = {"objective": "x1^2+2x2^2-4x1-2x1x2", "start": "1,1", "eps": "0.01", "rounds": 2}
THIRDS = ZIGZAG | {"objective": "2x1^2+3x2^2-4x1x2+28x1-18x2", "start": "-6,-2"}
DATA = ZIGZAG | {"start": "-3,2", "parameters": "A=[[0,-1],[-1,0],[0,1],[2,2]], y=[-6,-5,-8,5]"}
PROBLEMS = {
    "coupled": ZIGZAG,
    "thirds": THIRDS,
    "separable": ZIGZAG | {"objective": "3x1^2+3x2^2+22x1-4x2", "start": "-2,4"},
    "bounded": ZIGZAG | {"objective": "2x1^2+3x2^2+2x1x2+24x1-21x2", "start": "-5,5", "bounds": "x1>=-8"},
    "least-squares": DATA | {"objective": "1/2 ||y - A w||^2"},
    "lasso": DATA | {"objective": "1/2 ||y - A w||^2 + c ||w||_1", "parameters": DATA["parameters"] + ", c=2"},
    "powell": THIRDS | {"method": "powell"},
    "powell-basic": ZIGZAG | {"method": "powell-basic"},
    "steepest": ZIGZAG | {"method": "steepest"},
    "gradient": THIRDS | {"method": "gradient", "step": "0.1"},
    "newton": THIRDS | {"method": "newton"},
    "conjugate": ZIGZAG | {"method": "conjugate"},
    "steepest in matrices": DATA | {"objective": "1/2 ||y - A w||^2", "method": "steepest"},
}


@cache
def begun(name):
    return Progress.at_start(solve(Problem.parse(**PROBLEMS[name])))


def after(progress, *entries):
    for entry in entries:
        progress = progress.after(entry)
        assert isinstance(progress, Progress), (entry, progress)
    return progress


def answer(progress, written=str):
    """What is due, with no label, straight from the solver's record."""
    question = progress.due
    round = progress.solution.rounds[question.round]
    move = round.moves[question.move]
    match question.kind:
        case "function":
            return "({})a^2 + ({})a + ({})".format(*map(written, [0, 0, *move.search.phi.coefficients()][-3:]))
        case "test":
            return f"sqrt({round.test.measure.square}) {'<' if round.test.small else '>'} eps"
    value = (
        question.quantity.value if question.quantity else move.point if question.kind == "point" else move.search.alpha
    )
    numbers = list(map(written, flat(value)))
    return "[{}, {}; {}, {}]".format(*numbers) if question.name == "H" else ", ".join(numbers)


def stages(name):
    progress = begun(name)
    while progress.due:
        yield progress
        progress = after(progress, answer(progress))


def shown(progress, lang="en"):
    return Practice(Writer(Options(format="text", lang=lang)), progress)


@pytest.mark.parametrize("name", PROBLEMS)
def test_each_quantity_is_taken_in_its_turn_and_no_other(name):
    answers = [answer(progress) for progress in stages(name)]
    for progress, right in zip(stages(name), answers, strict=True):
        for other in {*answers, "x=x", "stop", "?", "2+2=4" if right == "2" else "1+1=2"} - {right}:
            assert isinstance(progress.after(other), Refusal), (progress.due.name, right, other)


@pytest.mark.parametrize("name", PROBLEMS)
def test_four_places_will_do_and_a_changed_digit_will_not(name):
    progress = begun(name)
    while progress.due:
        if progress.due.kind != "test":
            assert isinstance(progress.after(answer(progress, lambda x: f"{float(x) + 0.02:.4f}")), Refusal)
        progress = after(progress, answer(progress, lambda x: f"{float(x):.4f}"))


@pytest.mark.parametrize("name", PROBLEMS)
def test_what_the_help_shows_is_taken(name):
    progress = begun(name)
    with precision():
        while progress.due:
            for lang in ("en", "zh"):
                practice = shown(progress, lang)
                assert (
                    practice.due.prompt() and practice.due.place() and practice.part("hint") != practice.part("working")
                )
            progress = after(progress, shown(progress).due.result().replace(ROUNDED, ""))
        assert re.search(r"Finished(.|\n)*minim", shown(progress).part("end"))


@pytest.mark.parametrize(
    "entries",
    [
        ("phi(a) = a^2 - 6a + 2", "a = 3", "X1 = (3, 1)", "2t^2 - 6t - 3", "1.5", "x1 = 3, x2 = 1.5"),
        ("φ(α) = (1+α)^2 + 2 - 4(1+α) - 2(1+α)", "α = 2", "(3; 1)", "= 2(1+a)^2 - 6(1+a) - 3", "1/2", "3, 3/2"),
        ("f(x1, 1) = x1^2 - 6x1 + 2", "x1 = 6/2 = 3", "[3 1]^T", "2x2^2-6x2-3", "α＝1.5", "（3，1.5）"),
    ],
)
def test_the_student_chooses_the_notation_and_the_meaning_of_alpha(entries):
    assert after(begun("coupled"), *entries).due.kind == "test"


def test_after_phi_in_step_form_alpha_is_the_step():
    progress = after(begun("coupled"), "a^2 - 4a - 3")
    assert progress.after("3").mistake == "coordinate-as-step"
    with precision():
        assert shown(progress).part("working").count("α = 2") == 1


@pytest.mark.parametrize(
    ("entry", "reason"),
    [
        ("2.06 > 0.01", None),
        ("||X2 - X0|| = sqrt(4.25) = 2.0616 > eps, so continue", None),
        ("2.062, so go on", None),
        ("2.062", "no-decision"),
        ("2.062 < eps", "decision"),
        ("2.062 > eps, so stop", "decision"),
        ("2.062 > 0.1", "another-eps"),
        ("4.25 > eps", "wrong"),
        ("sqrt(5) = 2.062 > eps", "unequal"),
        ("2.062 < 0.001, so go on", "another-eps"),
        ("2.062 > eps, so on to round 2", None),
        ("continue", "not-found"),
        ("||X2 - X0|| > eps", "not-found"),
    ],
)
def test_a_test_needs_its_value_and_the_right_decision(entry, reason):
    progress = next(each for each in stages("coupled") if each.due.kind == "test")
    assert getattr(progress.after(entry), "reason", None) == reason


@pytest.mark.parametrize(
    ("entry", "reason"),
    [
        ("X = (3, 1)", "not-asked"),
        ("phi'(a) = 2a - 6", "not-asked"),
        ("a = 3, X = (5, 1)", "more"),
        ("a = 3 or a = 4", "more"),
        ("a = 3 or 4", "more"),
        ("a = 3, 4", "more"),
        ("1+1=2", "not-asked"),
        ("a = 4", "wrong"),
        ("a = (3", "unread"),
    ],
)
def test_a_true_line_that_is_not_due_is_neither_ticked_nor_called_wrong(entry, reason):
    assert after(begun("coupled"), "a^2-6a+2").after(entry).reason == reason


def test_a_bare_value_answers_what_is_asked_though_it_would_be_true_of_something_else():
    asked_for_d = after(begun("steepest"), "(-4, 2)")
    assert asked_for_d.after("(-4, 2)").reason == "wrong"
    assert asked_for_d.after("g = (-4, 2)").reason == "not-asked"


def test_the_run_goes_on_from_a_rounded_number_or_from_the_exact_one():
    first = ("3a^2 + 22a + 32", "-3.667", "(-3.667, 4)")
    for entry in ("-3.7", "a ≈ -4", "-2.0/0.5"):
        assert after(begun("separable"), first[0]).after(entry).reason == "rounded"
    for constant in ("121/3", "40.333"):
        after(begun("separable"), *first, f"3a^2 - 4a - {constant}", "2/3", "(-11/3, 0.667)")


def test_one_task_is_alike_in_any_spelling():
    def of(objective, **keys):
        return likeness(Problem.parse(objective, start="0,0", **keys).objective)

    same = of("(x-1)^2 + (x+y-2)^2")
    assert same == of("4x2^2 + 2x1^2 + 4x1x2 - 12x2 - 8x1") == of("||y-Aw||^2", parameters="A=[[1,0],[1,1]], y=[1,2]")
    assert same.isdisjoint(of("(x-1)^2 + (x+y-3)^2"))
