"""Every submission here and in samples/ is model-written."""

import io
import json
from fractions import Fraction
from pathlib import Path
from random import Random

import openpyxl
import pytest

from cdtutor import InputError, Problem, check, render, solve
from cdtutor.handins.reading import read
from cdtutor.marking.reading.rewrites import (
    DOUBTS,
    IDIOMS,
    LABELS,
    LOST_SQUARE,
    MARKUP,
    STACKED,
    lost_square_of,
    rewritten,
)
from cdtutor.marking.reading.words import results
from cdtutor.pandoc import pandoc
from tests.descent.examples import EXAMPLES
from tests.marking.students import HANDS, Student
from tests.quadratics import draw

HERE = Path(__file__).parent
SAMPLES = json.loads((HERE / "samples.json").read_text("utf-8"))
ASK_FOR_A_LOOK = {"tr-uc-degisken.txt", "en-log-barrier.txt", "unseen-4-038.md", "unseen-4-084.md"}
ASK_FOR_A_LOOK |= {"unseen-5-080.txt", "unseen-7-027.md", "unseen-7-036.md", "unseen-7-037.txt", "unseen-8-002.txt"}
ASK_FOR_A_LOOK |= {"unseen-8-012.txt", "unseen-8-045.txt", "unseen-8-049.txt", "unseen-8-059.txt", "unseen-8-070.txt"}
ASK_FOR_A_LOOK |= {"unseen-8-052.md", "unseen-9-035.md", "unseen-9-089.csv", "unseen-10-042.txt"}
ONE_ROUND = {"objective": "x1^2+2x2^2-4x1-2x1x2", "start": [1, 1], "eps": "0.01", "rounds": 1}
SEVENTHS = {"objective": "7x1^2+3x2^2+0.5x1x2-3x1-5x2+2", "start": [2, -2], "eps": None}


def checked(text, **keys):
    return check(Problem.parse(**ONE_ROUND | keys), text.replace(" / ", "\n") if isinstance(text, str) else text)


def wrong(report):
    return {claim.line: claim.mistake for claim in reversed(report.mistakes)}


@pytest.mark.parametrize("case", SAMPLES, ids=lambda case: case["file"])
def test_sample(case):
    report, expect = (
        check(Problem.parse(**case["problem"]), (HERE / "samples" / case["file"]).read_text("utf-8")),
        case["expect"],
    )
    assert {str(line): expect["wrong"].get(str(line)) and name for line, name in wrong(report).items()} == expect[
        "wrong"
    ]
    asks = case["file"] in ASK_FOR_A_LOOK
    assert (report.correct, report.provisional) == (expect["correct"] and not asks, asks)
    assert report.complete == expect.get("complete", report.complete)


@pytest.mark.parametrize(
    ("text", "keys", "mistakes"),
    [
        ("a = 3 / g(a) = f(1, a) = 2a^2 - 2a - 3 / a = 1/2 / X = (3, 1/2)", {}, {2: "stale-coordinate"}),
        ("(3, 1) / (3, 1.5) / (3.5, 1.5) / g(a) = 2a^2 - 6a - 3 / a = 1.5", {"rounds": 2}, {4: "stale-coordinate"}),
        ("g(s) = s^2 - 4s - 3 / s = 2 / P = (2, 1) / P = (2, 1)", {}, {3: "step-as-coordinate"}),
        ("g(s) = s^2 - 6s + 2 / s = 3 / P = (4, 1) / P = (4, 2)", {}, {3: "coordinate-as-step"}),
        ("g(s) = s^2 - 6s / s = 3 / P = (3, 1.5)", {}, {1: "constant-term"}),
        ("g(s) = s^2 - 6s + 2 / g'(s) = 2s + 6 / s = -3 / P = (-3, -1.5) / f = 16.5", {}, {2: "sign"}),
        ("f(1, x2) = 2x2^2 - 2x2 - 3 / x2 = 0.5 / x1 = 2.5", {}, {1: "wrong-coordinate"}),
        ("2x1 - 6 = 0 / x1 = 3 / P = (3, 1.5)", {"bounds": "x1=[0,2]"}, {2: "out-of-bounds"}),
        ("2x1 - 6 = 0 / x1 = 3 / so x1 = 2 / P = (2, 1)", {"bounds": "x1=[0,2]"}, {}),
        (
            "g(a) = a^4 - 2a^2 + 1 / a = 0 / P = (0, 0)",
            {"objective": "x^4-2x^2+y^2", "start": [2, 1]},
            {2: "not-a-minimum"},
        ),
        ("g(s) = s^2 - 6s + 2 / s = 3.5", {"rounds": 2}, {2: "solving"}),  # right for a later search
        ("g(s) = s^2 + 2 - 4s - 2s / = s^2 - 5s + 2 / s = 2.5", {}, {2: "substitution"}),
        ("X2 = (3, 1.5) / ||X2 - X0|| = 4.25 > eps", {}, {2: "norm"}),
        ("X2 = (3, 1.5) / |f(X2) - f(X0)| = 4.5 > eps", {}, {2: "norm"}),
        ("X2 = (3, 1.5) / d = 2.06 < eps", {}, {2: "stop-decision"}),
        ("X2 = (3, 1.5) / f(X2) = -7.4", {}, {2: "value"}),
        ("f = x1^2 + 2x2^2 - 4x1 + 2x1x2 / x1 = 1 / x2 = -0.5", {}, {1: "setting"}),
        ("g(s) = s^2 - 6s + 2 / g'(s) = 2s - 7 / s = 3.5", {"rounds": 2}, {2: "derivative"}),  # right for round 2
        ("g(t) = t^2 - 6t + 2, tại t = 1", {}, {1: "solving"}),
        ("g(t) = t^2 - 6t + 2, ta\u0323i t = 1", {}, {1: "solving"}),
        ("df/dx1 = 2x1 - 6 = 4 / x1 = 3", {}, {1: "derivative"}),
        ("df/dx1 = 2x1 - 6 = -4 / x1 = 1 + 4/2", {}, {}),
        ("g1 = -4, t = 2 / g2 = 4 - 2 = 2 / t = -2/4 / P = (3, 0.5)", {}, {2: "stale-coordinate"}),
        ("∇f(1, 1) = (-6, 2) / t = 6/2 = 3 / P = (4, 1)", {}, {1: "derivative"}),
        ("df/dx1 = 2x1 - 4 + 2x2 / ∇f(1, 1) = (0, 2)", {}, {1: "derivative"}),
        ("P = (3, 1.5) y f(P) = -7.4", {"objective": "x^2+2y^2-4x-2xy"}, {1: "value"}),  # Spanish "and"
        ("P = (3; 1,5) y f = -7,5 y ||P1 - P0|| = 2,06", {"objective": "x^2+2y^2-4x-2xy"}, {}),
        ("X = (1, 2) + a(1, 0) / = (1 + a, 2) / g(a) = a^2 - 6a + 1 / a = 3", {}, {1: "substitution"}),
        ("X = (1, 1) + a(1, 0) / = (1 + a, 2) / g(a) = a^2 - 6a + 1 / a = 3", {}, {2: "substitution"}),
        ("X = (1, 2) + a(1, 0) = (1 + a, 1) / g(a) = a^2 - 4a - 3 / a = 2", {}, {1: "substitution"}),
        ("x1 = ~~4~~ 3 / <del>x2 = 2</del> \\sout{x2 = 2} x2 = 1̶.̶7̶ 1.5", {}, {}),
        ("x1~~3.0, x2~~1.4", {}, {1: "solving"}),  # AsciiMath's ≈
        ("0 ∈ [-1, 3] / x1 = 2 \\in (0, 5)", {}, {2: "step-as-coordinate"}),
        ("x = [1. 1.] / x = [3.  1. ] / [3.  2. ]", {}, {3: "point"}),  # NumPy prints so
        ("f+ = f(1.01, 1) = -3.0399 < f1 / value = f(3, 1) = -8", {}, {2: "value"}),
        ("P = (3, 1.5) / ||P1 - P0|| = căn(17/4) ≈ 2.06 > eps", {}, {}),
        ("P = (3, 1.5) / ||P1 - P0|| = racine carrée de 4,25 > eps", {}, {}),
        ("P = (3, 1.5) / ||P1 - P0|| = 根号5.25 > eps", {}, {2: "norm"}),
        ("x1 = 3 / x2 = (Ans + 0)/2 = 1.4", {}, {2: "solving"}),
        ("x1 <- (4 + 2*1)/2 = 4", {}, {1: "solving"}),
        ("TC(x1, x2) = x1^2 + 2x2^2 - 4x1 - 2x1x2 / dTC/dx1 = 2x1 - 5", {}, {2: "derivative"}),
        ("x1 = 3 | x2 = 1.4", {}, {1: "solving"}),
        ("g(a) = a^2 - 6a + 2 a = 3 / g(a) = 2a^2 - 6a - 3 a = 1.4", {}, {2: "solving"}),  # only a space between
        ("g'(a) = 2 a - 6 = 0 / a = 3 / g'(a) = - 6 + 4 a = 0 / a = 1.5", {}, {}),
        ("x1=3 x2=1.5 f=-7.5 |df|=4.5", {"stop": "value"}, {}),
        ("f = x1^2 + 2.x2^2 - 4.x1 - 2.x1.x2 / 2.x1 - 6 = 0 / x1=3.x2=1.4", {}, {3: "solving"}),
        ("f(α,1)=〖(α-3)〗^2-7 / df/(dα )=2α-6=0 / X^((1))=[■(3@7/5)]", {}, {3: "point"}),  # Word's linear format
        ("【1】x1=3 / (2)x2=1.4", {}, {2: "solving"}),
        ("x_1^1 = 3, x_2^1 = 1.5 / x_1^2 = 3.4", {"rounds": 2}, {2: "solving"}),
        ("g(t) = t^4 - 32t, t = 2 / g''(2) = 48 / g''(2) = 24", {"objective": "x^4-32x+(y-1)^2"}, {3: "derivative"}),
        ("PE = x1^2 + 2x2^2 - 4x1 - 2x1x2 / x1 = 3 m / PE = -8 N-mm", {}, {3: "value"}),
        ("P = (2, 1) / with no bounds it would be (4, 2)", {"bounds": "x1=[0,2]"}, {}),
        ("x[0] = x[1] + 2;", {}, {}),
        ("x1 = 3 …① / x2 = 1.4 ...... Ans.", {}, {2: "solving"}),
        ("1.x1 = 3 / 2.x2 = 1.5", {}, {}),
        ("f(α1,1)=α12-6α1+3 / α1=3 / 沿e2=[0,1]T方向", {}, {1: "constant-term"}),  # pasted, with no superscripts
        ("φ(λ) = λ2 - 6λ + 2 = (λ - 3)2 - 7 / λ = 3", {}, {}),
        (r"{\left( {3,1} \right)^T} / \left[ {\begin{array}{*{20}{c}}3\\2\end{array}} \right]", {}, {2: "point"}),
        ("P1 = (1, 0) / a = 2 / P2 = (0, 1) / a = 0.5", {}, {}),
        ("F = X1^2 - 6X1 + 2 / dF/dX1 = 2X1 - 6 / X1 = 6/2 = 2.5", {}, {3: "solving"}),
        ("t=1: grad_1 f = -4, x_1 <- 3 / t=2: grad_2 f = -2, x_2 <- 1.5", {}, {}),
        ("(3, 1) / (3, 1.5) / in all, α1 = 2 / and α2 = 0.5", {}, {}),
        ("x1 = argmin_t (t^2 - 5t) = 2.5", {}, {1: "substitution"}),
        ("∂²f/∂x1² = 2, ∂²f/∂x2² = 4, ∂²f/∂x1∂x2 = -2 / f_{11} = 2, f_{12} = -2, f_{x_2x_2} = 4", {}, {}),
        (r"\frac{\partial^2 f}{\partial x_1 \partial x_2} = 2 / ∂²f/∂x2² = 5", {}, {1: "derivative", 2: "derivative"}),
        ("fxx = e^x, f''_xy = -1 / f_yy = 2", {"objective": "e^x-xy+y^2"}, {}),
        ("H = [2 -2; -2 4] / H = [[2, -2], [-2, 4]] / X = [3,0; 1,5]", {}, {}),
        ("π = 4x1 + 2x1x2 - x1^2 - 2x2^2 / P(x1, x2) = 4x1 + 2x1x2 - x1^2 - 2x2^2", {}, {}),  # to be maximised
        ("df/dx1 = 2x1 - 6 = 0 i.e. x1 = 3", {}, {}),
        ("now x1 f(a,1)=a^2-6a+2 2a-6=0 a=2.5", {}, {1: "solving"}),
        ("---- k=1 ---- / 2x1 - 5 = 0 / === Round 1 === / x1 = 2.5", {}, {2: "derivative"}),
        ("f,x2,x1 / -3,1,1 / -7.5,1.5,3 / -7.785,1.75,3.5", {"rounds": 2}, {4: "value"}),
        ("k,x1,x2,f / 0,1,1,(3) / 1,3,1.5,(7.5)", {}, {}),
        ("(3, 1) / (3, 1.5) / g(a) = f(a, 1) = a^2 - 6a + 2 / a = 3", {}, {}),  # the working comes last
        ("λ^2 - 6λ + 4 = 0, so the eigenvalues are / λ = 3 + √5 / x1 = 3", {}, {}),
        ("P = (3, 1.5) / |k|f| / |0|-3| / |1|-7.5|", {}, {}),
        ("2x1 - 6 = 0    | +6 / x1^2 - 6x1 + 2 = (x1 - 3)^2 - 7 / x1 = 3", {}, {}),
        ("f(3, 1.5) = 9 + 4.5 /    -12 - 9 /    = -7.5", {}, {}),
        ("0\t2 / 1\t0.64", {"objective": "x^4-x", "start": [2]}, {2: "solving"}),  # no headings
        ("0\t1\t1 / 1\t3\t / 2\t3\t1.5", {}, {}),
        ("2x1 - 6 = 0 ..... x1 = 3 / ▽f = 0 / the contour f = c / t = (c - 1)/2", {}, {}),
        ("  2x1 - 2x2 = 4 /   - 2x1 + 4x2 = 0 / x1 = 3", {}, {}),  # a system
        ("1. x2 = 1 /    - 2x1 - 6 = 0 /    - x1 = 3", {}, {}),  # a list
        (
            "k,x1,x2,moved,objective / 1,-0.50,-2.00,2.50,-6.00 / 2,-0.50,-2.00,0.00,-6.00 / 3,-0.50,0.00,2.00,2.00",
            {"objective": "4x1^2+2x1x2+2x2^2+8x1+9x2+5", "start": [-3, -2], "rounds": 3, "eps": None},
            {4: "point"},
        ),
        ("Δf = a^2 - 4a / a = 2", {}, {}),
        ("(i) x2 = 1 / (ii) x1 ← 3", {}, {}),
        ("x = ln(2,5) = 0,9163", {"objective": "exp(x)-2.5x+y^2"}, {}),
        ("P = (3, 1.5) / In round 8, ||X2 - X0|| = 0.0087 < eps", {"rounds": 9}, {}),
        ("x1 = 3 / f(X2) = -7.5", {}, {}),
        ("k|0|1|2 / x1|1|3|3.4 / x2|1|1.5|1.7", {"rounds": 2}, {2: "point"}),
        ("x1 = 0.29 / x2 = 0.809", SEVENTHS, {}),
        ("x1 = 0.28 / x2 = 0.81", SEVENTHS, {}),  # cut off
        ("x1 = 0.3", SEVENTHS | {"start": [2, -5]}, {1: "solving"}),  # cut off at one digit
        ("x1 ≈ 0", SEVENTHS, {}),
        ("x1 = 0", SEVENTHS, {1: "solving"}),
        ("x1 = 0.29", SEVENTHS | {"places": 3}, {1: "rounding"}),
        ("x = 4e-12", {"objective": "(x-2e-12)^2+y^2"}, {1: "solving"}),
        ("14x1 - 5 = 0, x1 ≈ 0.36 / x2 ≈ 0.8036", SEVENTHS, {1: "derivative"}),  # the calculator kept 5/14
        ("x2 = 1½ / P = (3; 1,5) / stop when ||X_k - X_{k-1}|| <= eps / t = -g_i/Q_ii", {}, {}),
        ("2x1-6=0,x1=3,4x2-6=0,x2=1.5", {}, {}),  # commas between equations
        ("2x1-6=0，x1=3，4x2-6=0，x2=1.5", {}, {}),
        ("g'(a)=2,5a-5=0 / a=2", {"objective": "1.25x^2-5x+y^2"}, {}),  # a decimal comma
        ("f(x) = x1^2 + 2x2^2 - 4x1 - 2x1x2 / x1 = 3 / x2 = 1.5", {}, {}),
        ("X = [1+a 1]T / g(a) = a^2 - 4a - 3 / a = 2 / X = [3 1]T", {}, {}),
        ("x = /  /     3.0000 /     1.0000 /  / x = /  /     3.0000    1.4000", {}, {8: "point"}),  # MATLAB prints so
    ],
)
def test_each_mistake_is_named_once_on_its_own_line(text, keys, mistakes):
    report = checked(text, **keys)
    assert wrong(report) == mistakes
    assert not report.provisional and (report.score < 1 or not mistakes)


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("X = (3, 1.5)", "some steps that earn marks are not shown"),
        ("X2 = (3, 1.5) / ||X2 - X0|| = 4.25 > eps", "line 2, in the stopping test of round 1"),
        ("f = x1^2 + 2x2^2 - 4x1 + 2x1x2", "The first mistake is on line 1:"),
    ],
)
def test_feedback_opens_with_the_result_and_the_place(text, words):
    assert words in " ".join(render(checked(text), "text").split())


@pytest.mark.parametrize(
    "derivative",
    [
        *("(x^2 - 6x + 2)'", "g'(x) = [x^2 - 6x + 2]'", "d/dx (x^2 - 6x + 2)", "f(x, 1)'", "f`(x)", "f'x"),
        *(r"\partial_x f", "∂ₓf", "D_x f(x, 1)", r"\nabla_{x} f", r"\dot\varphi"),
    ],
)
def test_ways_to_write_a_derivative(derivative):
    keys = {"objective": "x^2+2y^2-4x-2xy", "eps": None}
    right, slip = (checked(f"{derivative} = 2x - {n} / x = {n}/2", **keys) for n in (6, 5))
    assert (wrong(right), right.provisional, right.score) == ({}, False, 0.5)
    assert wrong(slip) == {1: "derivative"}


@pytest.mark.parametrize("text", ["P = (3, 1.5) / ||P1 - P0|| = juurí(17/4) ≈ 2.06 > eps", "g(a) = a^2 - 6⊗a + 2"])
def test_an_unknown_word_or_symbol_is_not_left_out(text):
    report = checked(text)
    assert (report.mistakes, report.provisional) == ([], True)


@pytest.mark.parametrize(
    "aside", ["r^2 = 9/10", "the error is (0.25, 0.75)", "||X - X*|| = 7", "u = x1^2 - 1 / u = 8", "r = (3, 9)"]
)
def test_what_is_worked_out_beside_the_run_is_not_called_wrong(aside):
    report = checked(f"P = (3, 1.5) / {aside}")
    assert {claim.verdict for claim in report.claims[1:]} <= {"aside", "unchecked"} and report.claims[1:]


def test_what_cannot_be_read_is_not_called_wrong():
    report = checked("g(a) = a^2 - 6a + (2 / a = 3 / g(a) = 9^9^9^9 / g(a) = 2a^2 - 6ab - 3 / X = (3, 1.5)")
    assert [claim.line for claim in report.claims if claim.verdict == "unchecked"] == [1, 3, 4]
    assert (report.mistakes, report.provisional, report.correct) == ([], True, False)


@pytest.mark.parametrize(
    ("text", "keys", "score", "complete"),
    [
        ("", {}, 0, False),
        ("X* = (4.0, 2.0)", {"rounds": None}, 0, False),
        (r"x_1 = \arg\min_t (t^2 - 6t) = 3 / x_2 = argmin 2t^2 - 6t - 3 \approx 1.5", {"eps": None}, 1, True),
        ("g = (-4, 2), a = 2 / ∇f(3, 1) = (0, -2), a = 1/2", {"eps": None}, 1, True),
        ("X = (3, 1.5)", {}, 2 / 5, True),  # true is not the same as shown
        ("2x1 - 6 = 0 / 2x1 - 6 = 0 / 2x1 - 6 = 0", {}, 1 / 5, False),
        ("2x1 - 6 = 0, x1 = 3 / 4x2 - 6 = 0, x2 = 1.5 / d = 2.06 > eps", {}, 1, True),
        ("2x1 - 6 = 0, x1 = 2.5 / 4x2 - 5 = 0, x2 = 1.25 / d = 1.52 > eps", {}, 4 / 5, True),
        ("2x1 - 6 = 0, x1 = 3 / 4x2 - 6 = 0, x2 = 1.5", {"marks": "working=2,test=4"}, 6 / 10, True),
        # The slip lands on the optimum, and is charged once though round 2 has nothing to do.
        (
            "2x1 - 6 = 0, x1 = 4 / 4x2 - 8 = 0, x2 = 2 / 2x1 - 8 = 0, x1 = 4 / 4x2 - 8 = 0, x2 = 2",
            {"rounds": 2, "eps": None},
            7 / 8,
            True,
        ),
    ],
)
def test_score(text, keys, score, complete):
    report = checked(text, **keys)
    assert (report.score, report.complete) == (pytest.approx(score), complete)


@pytest.mark.parametrize("seed", range(36))
def test_our_own_solutions_to_random_quadratics_are_correct(seed):
    random = Random(seed)
    f, stop = draw(random, random.choice([2, 3])), random.choice(["displacement", "max-norm", "value", "gradient"])
    problem = Problem.parse(
        f.text, start=f.start, alpha=["coordinate", "step", "none"][seed % 3], stop=stop, rounds=9, eps="0.01"
    )
    options = {"lang": ["en", "zh"][seed % 2], "numbers": random.choice(["auto", "fraction", "decimal"])}
    report = check(problem, render(solve(problem), ["markdown", "latex", "text"][seed // 6 % 3], **options))
    assert report.correct and report.score == 1


@pytest.mark.parametrize("name", EXAMPLES)
@pytest.mark.parametrize(
    ("alpha", "format", "lang"), [("coordinate", "markdown", "en"), ("step", "latex", "zh"), ("none", "text", "en")]
)
def test_our_own_solutions_of_every_kind_are_correct(name, alpha, format, lang):
    keys = EXAMPLES[name][0]
    problem = Problem.parse(
        **{"rounds": 3, "eps": None if "rounds" in keys else "0.01"}
        | keys
        | ({} if "directions" in keys else {"alpha": alpha})
    )
    assert check(problem, render(solve(problem), format, lang=lang)).correct


@pytest.mark.parametrize("hand", HANDS)
def test_simulated_students_are_never_falsely_accused_and_their_slips_are_found(hand):
    found, count = 0, 150
    for seed in range(count + 50):
        random = Random(f"{hand} {seed}")
        f, habits = (
            draw(random, random.choice([2, 2, 3])),
            (hand, random.choice([None, 2, 3, 4]), random.random() < 0.5),
        )
        (careful := Student(random, f, *habits, slip=None)).work(2, Fraction(1, 10**6))
        student = Student(random, f, *habits, slip=random.randint(1, careful.chances) if seed < count else None)
        report = check(
            Problem.parse(f.text, start=f.start, rounds=2, eps="1e-6"), text := student.work(2, Fraction(1, 10**6))
        )
        assert set(wrong(report)) <= {student.slip_line} and not report.provisional, (f.text, f.start, text)
        found += bool(report.mistakes)
    assert found >= 0.99 * count


TABLE = [["k", "x1", "x2", "f"], [1, 3, 1.5, -7.5], [2, 3.5, 1.75, -7.785]]


@pytest.mark.parametrize(
    ("separator", "comma", "above", "ending"),
    [
        (",", ".", "", "\n"),
        (";", ",", "Results;;;\r\n;;;\r\n", "\r\n"),
        ("\t", ",", "", "\r"),
        (" | ", ".", "", "\n"),
        ("   ", ".", "", "\n"),
        (" & ", ".", "", " \\\\\n"),
    ],
)
def test_a_table_however_it_was_saved(separator, comma, above, ending):
    text = above + "".join(separator.join(str(cell).replace(".", comma) for cell in row) + ending for row in TABLE)
    report = check(Problem.parse(**ONE_ROUND | {"rounds": 2}), text)
    assert (wrong(report), report.complete, report.provisional) == ({3 + above.count("\n"): "value"}, True, False)


def test_excel_and_word():
    book, data = openpyxl.Workbook(), io.BytesIO()
    for row in (["My run"], *TABLE):
        book.active.append(row)
    book.save(data)
    assert wrong(checked(read(data.getvalue(), "a.xlsx"), rounds=2)) == {4: "value"}
    source = (
        "Round 1\n\n$\\varphi(\\alpha)=\\alpha^2-6\\alpha+2$\n\nx~1~ = 3\n\n"
        "$X=\\begin{bmatrix}3\\\\\\frac{7}{2}\\end{bmatrix}$\n\n| k | x1 | x2 |\n|-|-|-|\n| 2 | 5.5 | 2.75 |"
    )
    report = checked(read(pandoc(source.encode(), "--to=docx", "--output=-"), "a.docx"), rounds=2)
    assert (wrong(report), report.complete, report.provisional) == ({4: "point"}, True, False)


def test_feedback_opens_with_the_first_mistake_and_a_hint_gives_no_value():
    report = checked("g(s) = s^2 - 6s + 2 / s = 2.75 <b> / P = (2.75, 1.375)".replace(" <b>", ""))
    full, hint = render(report, "text"), render(report, "text", hint=True)
    assert full.index("first mistake is on line 2") < full.index("Your lines") < full.index("α = 3")
    assert (
        "line 2" in hint
        and "3" not in hint
        and json.loads(render(report, "json", hint=True))["claims"][-1]["expected"] is None
    )
    assert json.loads(render(report, "json"))["claims"][1]["expected"] == "3"


def test_a_students_text_stays_text():
    report = checked("x1 = 4 <img src=x> \\input{secret} `a` \x1b[2J")
    assert "<img" not in render(report, "html") and r"\input" not in render(report, "latex")
    assert "\x1b" not in render(report, "text") and "`` x1 = 4 <img" in render(report, "markdown")


def test_the_size_limit_from_both_sides():
    for filler in ("words ", " ", "1"):
        assert not checked(filler * (999_999 // len(filler))).mistakes
    with pytest.raises(InputError, match="1 MB"):
        checked("w" * 1_000_001)


@pytest.mark.parametrize("comma", [",", "，"])
@pytest.mark.parametrize("text", ["φ(α)=α²-6α+2,2α-6=0,α=3", "2x1-6=0,x1=3,4x2-6=0,x2=1.5"])
def test_a_comma_between_equations_is_no_decimal_comma(text, comma):
    report = checked(text.replace(",", comma))
    assert (wrong(report), report.provisional) == ({}, False)


@pytest.mark.parametrize(
    "rewrite",
    [*MARKUP, *LABELS, STACKED, *IDIOMS, *DOUBTS, LOST_SQUARE, lost_square_of("x"), *results()],
    ids=lambda rewrite: rewrite.name,
)
def test_each_rewrite_does_what_its_example_shows(rewrite):
    before, after = rewrite.example
    result = rewritten(before, [rewrite])
    assert (result.split(), result.count("\n")) == (after.split(), before.count("\n"))
