import pickle
import random
import re
from pathlib import Path

import numpy as np
import pytest
import sympy
from gmpy2 import mpq

import cdtutor
from cdtutor import InputError, Problem
from cdtutor.notation.linear import LinearAlgebra
from cdtutor.notation.plain import PlainPrinter
from cdtutor.notation.symbolic import to_sympy

QUADRATIC = "1/2 x^T Q x - b^T x"
Q, B = [[4, 1], [1, 3]], [1, 2]
A, Y = [[1, 1, 0], [1, 0, -1], [0, 1, 1], [2, 1, 0]], [3, 1, 2, 4]
LASSO = "1/2 ||y - A w||^2 + lambda ||w||_1"


def meaning(problem):
    return sympy.expand(to_sympy(problem.objective.formula))


def points(problem):
    return [" ".join(map(str, search.point)) for search in cdtutor.solve(problem).searches]


def test_a_quadratic_given_as_q_and_b():
    problem = Problem.parse(QUADRATIC, parameters={"Q": Q, "b": B}, start=[0, 0], rounds=2)
    assert problem.variables == ("x1", "x2")
    assert points(problem) == ["1/4 0", "1/4 7/12", "5/48 7/12", "5/48 91/144"]


def test_a_lasso_given_as_data():
    problem = Problem.parse(LASSO, parameters={"A": A, "y": Y, "lambda": 2}, start=[0, 0, 0], rounds=2)
    assert points(problem) == ["5/3 0 0", "5/3 2/3 0", "5/3 2/3 0", "4/3 2/3 0", "4/3 1 0", "4/3 1 0"]
    assert points(pickle.loads(pickle.dumps(problem))) == points(problem)


@pytest.mark.parametrize(
    "parameters",
    [
        "Q=[[4,1],[1,3]], b=[1,2]",
        "Q = [4 1; 1 3]; b = [1; 2]",
        "Q=[4,1;1,3],b=(1,2)^T",
        "Q=((4, 1), (1, 3)), b=[1 2]",
        "Q=【【4，1】，【1，3】】，b=（1，2）",
        r"Q=\begin{bmatrix}4&1\\1&3\end{bmatrix}, b=\begin{pmatrix}1\\2\end{pmatrix}",
        {"Q": ["[4, 1]", "[1, 3]"], "b": ["1", "4/2"]},
        {"Q": np.array(Q), "b": np.array(B, dtype=np.float32)},
        {"Q": np.array(Q, dtype=float), "b": np.array([[1], [2]])},
        {"Q": sympy.Matrix(Q), "b": sympy.Matrix(B)},
        {"Q": tuple(map(tuple, Q)), "b": range(1, 3)},
    ],
)
def test_data_is_taken_as_people_give_it(parameters):
    problem = Problem.parse(QUADRATIC, parameters=parameters, start=[0, 0])
    assert meaning(problem) == sympy.sympify("2*x1**2 + x1*x2 + 3*x2**2/2 - x1 - 2*x2")


def test_data_in_a_file(tmp_path):
    (path := tmp_path / "q.toml").write_text(
        f'objective = "{QUADRATIC}"\nstart = 0\n[parameters]\nQ = [\n[4, 0.1],\n[0.1, 3],\n]\nb = [1, "1/3"]'
    )
    assert meaning(Problem.load(path)) == sympy.sympify("2*x1**2 + x1*x2/10 + 3*x2**2/2 - x1 - x2/3")


@pytest.mark.parametrize(
    ("objective", "keys", "means"),
    [
        ("|x|^2 + ||x||^4", {}, "x1**2 + x2**2 + (x1**2 + x2**2)**2"),
        ("x^T x", {}, "x1**2 + x2**2"),
        ("||x - b||^2", {"parameters": {"b": B}}, "(x1 - 1)**2 + (x2 - 2)**2"),
        ("(x_1 - b_1)^2 + b_2 x_2^2", {"parameters": {"b": B}}, "(x1 - 1)**2 + 2*x2**2"),
        ("b·x + ‖x‖²", {"parameters": {"b": B}}, "x1 + 2*x2 + x1**2 + x2**2"),
        (r"J(\theta) = \frac{1}{2n}\sum_{i=1}^n (b_i - \theta_i)^2", {"parameters": {"b": B}},
         "((1 - theta1)**2 + (2 - theta2)**2)/4"),
        (r"\sum_{i=1}^{n-1} (x_{i+1} - x_i^2)^2 + x_1^2", {}, "(x2 - x1**2)**2 + x1**2"),
        ("1/(2n) ||x||^2 + c/2||b||^2 + 1/n x^T b", {"parameters": {"b": B, "n": 2, "c": 4}},
         "(x1**2 + x2**2)/4 + 10 + x1/2 + x2"),
        ("x^T (Q + 2I) x", {"parameters": {"Q": Q}}, "6*x1**2 + 2*x1*x2 + 5*x2**2"),
        ("sum_i (b_i - x_i^T w)^2", {"parameters": {"X": [[1, 2], [0, 1]], "b": B}}, "(1-w1-2*w2)**2 + (2-w2)**2"),
        ("sum_i ln(1 + exp(-b_i w_i))", {"parameters": {"b": B}}, "log(1 + exp(-w1)) + log(1 + exp(-2*w2))"),
        ("||x||^2", {"variables": "u, v"}, "u**2 + v**2"),
        ("x^T [2 1; 1 2] x - [1, 2] x", {}, "2*x1**2 + 2*x1*x2 + 2*x2**2 - x1 - 2*x2"),
        ("||b - a w||^2", {"parameters": {"a": [1, 1], "b": B}, "start": [0]}, "(1 - w)**2 + (2 - w)**2"),
        # These are in scalars.
        ("x^T + T^2", {}, "x**T + T**2"),
        ("||x|-1| + ||y||", {}, "Abs(Abs(x) - 1) + Abs(y)"),
        ("||x||^2", {"start": [1]}, "Abs(x)**2"),
        ("x^2 + b x y + y^2", {"parameters": {"b": B}}, "x**2 + b*x*y + y**2"),
    ],
)  # fmt: skip
def test_meaning(objective, keys, means):
    f = Problem.parse(objective, **{"start": [1, 1], **keys}).objective
    assert sympy.expand(to_sympy(f.typed).doit() - sympy.sympify(means)) == 0


def test_the_formula_written_out_has_the_value_of_the_matrix_form():
    draw = random.Random(3)
    terms = ["||y - A w||^2", "‖A w‖₁", "‖-2w‖₁", "‖w‖∞", "w^T A^T A w", "(y^T A w)^3", "sum_j w_j^4", "1/(1 + w^T w)"]
    for _ in range(30):
        data = {"A": [[draw.randint(-2, 2) for _ in range(3)] for _ in range(4)], "y": draw.sample(range(-5, 5), 4)}
        text = " - 2/3 ".join(["y^T A w + w^T w", *(f"({term})" for term in draw.sample(terms, 3))])
        f = Problem.parse(text, parameters=data, start=0).objective
        point = tuple(mpq(draw.randint(-9, 9), 4) for _ in range(3))
        assert f(point) == LinearAlgebra({**f.form.data, "w": point})(f.form.typed)


def test_the_notation_on_the_page_is_read():
    page = (Path(__file__).parents[2] / "docs/matrices.md").read_text("utf-8")
    table = re.search(r"(?s)## Notation.*?(\|.*?)\n\n", page)[1]
    for formula in re.findall("`([^`]+)`", table):
        data = {
            name: value
            for name, value in {"Q": Q, "b": B}.items()
            if re.search(rf"(?i)(?<![a-z]){name}(?![a-z])", formula)
        }
        assert Problem.parse(formula, parameters=data, start=[1, 2]).objective.form.unknown == "x", formula


@pytest.mark.parametrize(
    ("objective", "parameters"),
    [
        ("@(x) x(1)^2 + x(2)^2", {}),
        ("‖x1‖ + ‖x2 - 1‖", {}),
        ("||x1|-1| + ||x2|-2|", {}),
        ("c x1^2 + x2^2", {"c": "(1/2)"}),
    ],
)
def test_entries_alone_make_no_vector(objective, parameters):
    assert Problem.parse(objective, parameters=parameters, start=[1, 1]).objective.form is None


def test_a_dot_is_shown_as_a_transpose():
    f = Problem.parse("1/2 Q x·x + x·Q x - sum_i q_i·x + x^T Q x", parameters={"Q": Q}, start=0).objective
    assert PlainPrinter().show(f.as_written) == "(1/2)(Qx)ᵀx + xᵀQx − ∑ᵢ qᵢᵀx + xᵀQx"


def test_a_bound_on_the_unknown_holds_for_every_entry():
    problem = Problem.parse("||x + b||^2", parameters={"b": [1, -2]}, start=1, bounds="x >= 0", rounds=1)
    assert points(problem) == ["0 1", "0 2"]


@pytest.mark.parametrize(
    ("objective", "keys", "says"),
    [
        (QUADRATIC, {"parameters": {"Q": Q, "b": [1, 2, 3]}}, "1×3 cannot be multiplied by a 2×1"),
        (QUADRATIC, {"parameters": {"Q": Q, "b": B}, "start": [0, 0, 0]}, "start: .*3"),
        ("||y - A w||^2", {"parameters": {"A": A, "y": B}, "start": [0, 0, 0]}, "2×1 and a 4×1"),
        ("Q x - b", {"parameters": {"Q": Q, "b": B}}, "one number, but this is a 2×1"),
        ("||b*x||^2", {"parameters": {"b": B}}, "2×1 cannot be multiplied by a 2×1"),
        (QUADRATIC, {"parameters": {"Q": Q}}, "x, b have no values"),
        ("x^T x - c^T x", {}, "x, c have no values"),
        ("1/(2n) ||x - b||^2", {"parameters": {"b": B}}, "n, x have no values"),
        ("1/2n ||x - b||^2", {"parameters": {"b": B, "n": 2}}, r"1/\(2n\) or"),
        ("||x - b||^2 + |x|", {"parameters": {"b": B}}, "single bars"),
        ("Q_{1,2,3} x^T x", {"parameters": {"Q": Q}}, "cannot be read"),
        ("sum_i x_j", {}, "j"),
        (QUADRATIC, {"parameters": {"Q": Q, "b": B, "c": B}}, "has no c"),
        (QUADRATIC, {"parameters": {"Q": [[4, 1], [1]], "b": B}}, "Q: one row has 2 entries and another has 1"),
        (QUADRATIC, {"parameters": {"Q": [Q, Q], "b": B}}, "Q: this is no number"),
        (QUADRATIC, {"parameters": {"Q": [], "b": B}}, "Q: this is no number"),
        (QUADRATIC, {"parameters": {"Q": Q, "b": np.array([1, np.nan])}}, "b: nan is not a number"),
        (QUADRATIC, {"parameters": "Q=[[4,1],[1,3]], b=[1,9^9^9^9]"}, "digits"),
        ("x^T Q^-1 x", {"parameters": {"Q": [[1, 1], [1, 1]]}}, "divides by zero"),
        ("||x||^2", {"start": [0] * 51}, "50"),
        ("x_1^2 + x_j^2 + ||x||^2", {}, "j"),
        ("x^2 + rho y^2", {"parameters": {"rho": [1, 0]}}, "interval"),
    ],
)
def test_refusal(objective, keys, says):
    with pytest.raises(InputError, match=says):
        Problem.parse(objective, **{"start": [0, 0], **keys})
