"""Other methods, problems given as data, maxima, and what reports say around the run. All of it is model-written."""

from random import Random

import pytest

from cdtutor import Problem, check
from tests.marking.methods import METHODS, Student
from tests.quadratics import draw

BOWL = {"objective": "x1^2+2x2^2-4x1-2x1x2", "start": [1, 1], "rounds": 1}
HILL = {"objective": "max 4x1+2x1x2-x1^2-2x2^2"}
UNTIL = {"rounds": None, "eps": "0.6"}
BY_GRADIENT = {"eps": "0.3", "stop": "gradient"}
FIXED_STEP = {"method": "gradient", "step": "0.25", "eps": "0.3", "rounds": 2}
SYSTEM = {"objective": "1/2 x^T Q x - b^T x", "parameters": {"Q": [[4, 1], [1, 3]], "b": [1, 2]}, "start": [0, 0]}
LASSO = {
    "objective": "1/2 ||y - A w||^2 + lambda ||w||_1",
    "parameters": {"A": [[1, 1], [1, 0], [0, 1]], "y": [6, 3, 3], "lambda": 1},
    "start": [0, 0],
}
ROUND = "2x1 - 6 = 0, x1 = 3 / 4x2 - 6 = 0, x2 = 1.5 / X1 = (3, 1.5), f = -7.5 / "


def checked(text, keys):
    return check(Problem.parse(**BOWL | keys), text.replace(" / ", "\n"))


@pytest.mark.parametrize(
    ("text", "keys"),
    [
        ("phi(a) = -a^2 + 6a - 2 / a = 3 / df/dx2 = 6 - 4x2 = 0 / x2 = 1.5 / f(3, 1.5) = 7.5", HILL),
        ("g = -f = x1^2 + 2x2^2 - 4x1 - 2x1x2 / 2a = 6 / a = 3 / X1 = (3, 1), g = -7 / 4x2 = 6 / x2 = 1.5", HILL),
        ("f = x1^2 + 2x2^2 - 4x1 - 2x1x2 / f(a, 1) = a^2 - 6a + 2 / a = 3 / 4x2 = 6 / x2 = 1.5 / f = -7.5", HILL),
        ("f(x) = 1/2 x^T Q x - b^T x / r = b - Qx = (1, 2) / x1 = 1/4 / r = (0, 1.75) / x2 = 0.5833", SYSTEM),
        ("r = (6,3,3) / w1 = 4 / r = (2,-1,3) / w2 = 2", LASSO),
        ("a1·a1 = 2, a1·y = 9 / w1 = S(9, 1)/2 = 4 / w2 = S(5, 1)/2 = 2", LASSO),
        (
            "The best x1 is (x2 + 5)/2, and the best x2 is (x1 + 2)/2. / (3, 1) / (3, 2.5)",
            {"objective": "x1^2+x2^2-x1x2-5x1-2x2"},
        ),
        ("Group (2, 3), sheet 4 / " + ROUND, {}),
        (ROUND + "Steepest descent, to compare: / g = (-4, 2), t = 0.25 / X = (2, 0.5), f = -5.5", {}),
        (ROUND + "From the start (0, 0) we'd have: / x1 = 2, x2 = 1, f = -6", {}),
        (ROUND + "Iteration 100 - x [3.99999 1.99999] - f(x) -8.00000", {}),
        ("f(x2, x1) = x1^2 + 2x2^2 - 4x1 - 2x1x2 / 2x1 = 6 / (1, 3) / 4x2 = 6 / (x2, x1) = (1.5, 3)", {}),
        ("# Task 1. Bisection on [1, 2] / x_0 = 1.5, x_1 = 1.25, x_2 = 1.375 / # Task 2 / " + ROUND, {}),
        ("df/dx1 = 2x1 - 6 / x1 = 3 / d/dx_2 ({2x}_{2}^{2} - 6x_{2} - 3) = 4x_{2} - 6 = 0 / x2 = 1.5", {}),
        ("x1 = x2 + 2, x2 = x1/2 / Step 0 - x [3. 1.] - f(x) -7.000 / Step 1 - x [3.  1.5] - f(x) -7.500", {}),
        (r"2x1 = 6 / \tilde{x}^{(1)}_1 = x^{(0)} + 2e_1 = (3, 1) / df/dx2 = 2bx + cy = 2*2*x2 - 2*3 / x2 = 1.5", {}),
        (ROUND + "x1 + x2 = 4.5 / x1^2 = 9 / 4x1 = 12 / -grad f = (1, 0) / on the diagonal f(t, t) = t^2 - 4t", {}),
        (ROUND + "Le gradient au point final vaut (-1; 0).", {}),
        (ROUND + "det(H - λI) = λ^2 - 6λ + 4 = 0, λ = 3 ± √5 / v1 = (0.851, 0.526)", {}),
        (ROUND + "Along the valley x2 = x1/2 we have f = x1^2/2 - 4x1.", {}),
        (ROUND + "| method | x1 | x2 | / | ours | 3 | 1.5 | / | steepest | 2.5 | 1.25 |", {}),
        (ROUND + "A library gives x = [4.00000001, 1.99999998].", {}),
        (ROUND + "The gradient at my final point is (-1, 0).", {}),
        (ROUND + "put x1 = u + 4, x2 = v + 2 / f = u^2 + 2v^2 - 2uv - 8", {}),
        ("ρ1 = 9, w1 = (9 - 1)/2 = 4 / |ρ2| = 5 > λ, w2 = (5 - 1)/2 = 2", LASSO),
        ("[0.764 5.236] / " + ROUND, {}),  # the Hessian's eigenvalues
        ("g = (-4, 2) / [2, -2; -2, 4] d = [4; -2] / d = (3, 1) / X1 = (4, 2)", {"method": "newton"}),
        ("| α | φ(α) | / | 2 | -7 | / | 3 | -6 | / φ = α^2 - 4α - 3, α = 2 / 4x2 = 6, x2 = 1.5", {}),
        (r"\begin{split} f(x_1,1)&=x_1^2+2\\&\quad-4x_1-2x_1\\&=x_1^2-6x_1+2\end{split} / " + ROUND, {}),
        (r"\begin{multline} f(x_1,1)=x_1^2+2\\-4x_1\\-2x_1\end{multline} / " + ROUND, {}),
        (r"f(x_1,1)=x_1^2\underbrace{-4x_1-2x_1}_{-6x_1}+2 / " + ROUND, {}),
        (ROUND + "| K | X1 | X2 | F | / | 0 | 1 | 1 | -3 | / | 1 | 3 | 1.5 | -7.5 |", {}),
        (ROUND + "X0 = (1, 1) / M = (X0 + X1)/2 = (2, 1.25)", {}),
    ],
)
def test_right_work_earns_every_mark_with_no_look(text, keys):
    report = checked(text, keys)
    assert (report.correct, report.score) == (True, 1)


@pytest.mark.parametrize(
    ("text", "keys", "line", "mistake"),
    [
        ("x1 = 3 / f = 7 / x2 = 1.4 / f = 7.48", HILL, 3, "solving"),
        ("f = x1^2 + 2x2^2 - 4x1 - 2x1x2 / x1 = 3 / f = -7 / x2 = 1.6 / f = -7.48", HILL, 4, "solving"),
        ("r = (1, 2) / x1 = 0.25 / r = (0, 1.25) / x2 = 0.4167", SYSTEM, 3, "quantity"),
        ("Q = [[4, 1], [1, 3]], b = (1, 3) / x1 = 0.25 / x2 = 0.9167", SYSTEM, 1, "setting"),
        (ROUND + "## Conclusion / After one round we reach (3, 2.75) with f = -4.375.", {}, 5, "point"),
        (ROUND + "The final function value is -7.9.", {}, 4, "value"),  # it is that of round 2
        (ROUND + "Result: x1 = 3, x2 = 1.05", {}, 4, "solving"),
        ("X1 = (3, 1.5) / ∇f = (-2, 0) / ‖∇f‖ = 2 > ε", BY_GRADIENT, 2, "derivative"),
        ("X1 = (3, 1.5) / ∂f/∂x1 = 6 - 4 - 3 = -2 / 2 > 0.3", BY_GRADIENT | {"rounds": 2}, 2, "derivative"),
        ("X1 = (2, 0.5) / g1 = (-1, 3) / ‖g1‖ = 3.162 > 0.3 / X2 = (2.25, -0.25)", FIXED_STEP, 2, "quantity"),
        ("x1 = 6 / 4x2 + 4 = 0, x2 = 1", {"objective": "x1^2+2x2^2+2x1x2-16x1-8x2", "start": [4, 2]}, 2, "solving"),
        ("x1: 1 → 3 / x2: 1 → 1.4", {}, 2, "solving"),
        ("x1 = 3, x2 = 1.5 / x1 = 3.5, x2 = 1.5 / x1 = 3.5, x2 = 1.75", {"rounds": 3}, 2, "stale-coordinate"),
        ("(3, 1.5) / (3.5, 1.5) / (3.5, 1.75)", {"rounds": 3}, 2, "stale-coordinate"),
        ("x1 = 3, x2 = 1.5 / The distance is 2.06, so we stop.", UNTIL, 2, "stop-decision"),
        ("x1 = 3, x2 = 1.5 / 位移为2.06，停止迭代", UNTIL, 2, "stop-decision"),
        ("k,x1,x2,dist,stop? / 0,1,1,, / 1,3,1.5,2.06,yes", UNTIL, 3, "stop-decision"),
        ("k,x1,x2,f / 0,1,1,-3 / 1,3,1,-7 / 1,3,1.5,-7 / 2,3.5,1.5,-7.75", {"rounds": 2}, 4, "value"),
        ("| k | df/dx1 = 0 | x1 | df/dx2 = 0 | x2 | / | 1 | 2x1 - 6 = 0 | 3 | 4x2 - 6 = 0 | -1.5 |", {}, 2, "sign"),
    ],
)
def test_one_slip_is_charged_once(text, keys, line, mistake):
    report = checked(text, keys)
    assert ([(claim.line, claim.mistake) for claim in report.mistakes], report.provisional) == (
        [(line, mistake)],
        False,
    )
    assert sum(mark.why == "wrong" for mark in report.marks) == 1


@pytest.mark.parametrize("text", ["x1 = 2 / (99, 99) / x2 = 1 / (2, 1)", "x1 = 2 / x2 = 1 / (99, 99)"])
def test_a_point_from_nowhere_among_the_steps_is_not_passed_over(text):
    assert not checked(text, {"bounds": "x1=[0,2]"}).correct


@pytest.mark.parametrize("text", ["X0 = (1, 1), f(X0) = -7 / " + ROUND, ROUND + "Answer: x1 = 1, x2 = 1.5"])
def test_a_number_is_not_ticked_for_being_true_of_another_step(text):
    assert not checked(text, {}).correct


TWO_ROUNDS = {"objective": "5p^2+2q^2-2pq-18p+9q", "start": [1, 2], "rounds": 2}
FIRST, SECOND = "10p = 22, p = 2.2 / 4q = -4.6, q = -1.15 / ", "10p = 15.7, p = 1.57 / 4q = -5.86, q = -1.465 / "


def test_an_earlier_rounds_coordinates_are_not_the_answer():
    assert checked(FIRST + SECOND + "Answer: p = 1.57, q = -1.465", TWO_ROUNDS).correct
    report = checked(FIRST + SECOND + "Answer: p = 2.2, q = -1.15", TWO_ROUNDS)
    assert ([claim.line for claim in report.mistakes], report.score) == ([5], 7 / 8)


def test_a_last_point_is_not_ticked_for_being_that_of_a_search_that_was_not_asked():
    report = checked("X1 = (3, 1) / X2 = (3, 1.5) / α = 0.4 / X3 = (3.8, 1.9)", {"method": "powell-basic"})
    assert [claim.line for claim in report.mistakes] == [4]


def test_a_remark_on_the_optimum_is_not_taken_for_a_later_point_that_rounds_to_it():
    report = checked(FIRST + "The optimum is (1.5, -1.5). / " + SECOND, TWO_ROUNDS)
    assert (report.correct, report.score) == (True, 1)


def test_the_students_points_are_in_the_order_of_the_run():
    report = checked("a = 3 / x2 = 1.5 / w^(2,1) = [3.5, 1.5]ᵀ / the optimum is (4, 2)", {"rounds": 2})
    assert report.points == ((3, 1), (3, 1.5), (3.5, 1.5))


@pytest.mark.parametrize("method", METHODS)
def test_simulated_students_of_each_method(method):
    tried = 0
    for seed in range(20):
        f = draw(random := Random(f"{method} {seed}"), 2)
        try:
            right = (careful := Student(random, f)).work(method)
            slipped = (student := Student(random, f, random.randint(1, careful.chances))).work(method)
        except ZeroDivisionError:
            continue
        problem, tried = Problem.parse(**careful.keys), tried + 1
        assert check(problem, right).correct, (careful.keys, right)
        report = check(problem, slipped)
        assert {claim.line for claim in report.mistakes} == {student.slip_line}, (careful.keys, slipped)
    assert tried > 15
