"""Any input gives a result or an InputError. `pytest tests/test_fuzz.py --hypothesis-profile long` tries many more."""

from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from cdtutor import InputError, Problem, ProblemSet, check, render, solve
from cdtutor.problems.keys import KEYS
from cdtutor.problems.tables import read_toml

PIECES = [
    *"x y x1 x2 a t e pi f phi X X1 X* C S eps 0 1 2 3 1.5 0,5 -7.5 1e9 1e-9".split(),
    *"+ - * / ^ ^2 ² ( ) [ ] { } | ‖ , ; = ≈ < > ' _ ½ √ ∇ ± → $ & …".split(),
    *r"sin ln exp max sqrt \frac \\ \alpha \begin{bmatrix} \end{bmatrix}".split(),
    *"f(a,1) phi(a) phi'(a) (3,1) (3,1.5) df/dx1 ||X2-X0|| a^2-6a+2".split(),
    *"f_xx ∂²f/∂x∂y argmin % ∈ 〖 ■( @ . ~~ Ans x^1 [[2,-2],[-2,4]] λ g q(t) ||X-X*|| 等于 g''(2)".split(),
    *[" ", " ", " = ", "\n", "\t", " so ", "得"],
]
soup = st.lists(st.sampled_from(PIECES), max_size=14).map("".join)
formulas = st.recursive(
    st.sampled_from(["x", "y", "x", "y", "0", "1", "2", "3", "0.5", "e", "pi"]),
    lambda part: st.builds(
        str.format,
        st.sampled_from(
            [
                "{}+{}",
                "{}-({})",
                "({})*({})",
                "({})/({})",
                "({})^2",
                "({})^({})",
                "abs({})",
                "max({}, {})",
                "exp({})",
                "ln({})",
                "sqrt({})",
                "sin({})",
                "tan({})",
            ]
        ),
        part,
        part,
    ),
    max_leaves=6,
)
VARIANTS = [
    {},
    {"alpha": "step"},
    {"alpha": "none"},
    {"line_search": "golden"},
    {"line_search": "local"},
    {"rule": "greedy"},
    {"bounds": "x=[0,2]"},
    {"stop": "gradient"},
    {"directions": "1,1;1,-1"},
]
PROBLEMS = [
    Problem.parse(objective, start=start, rounds=2, eps="0.01", **keys)
    for objective, start, keys in [
        ("x1^2+2x2^2-4x1-2x1x2", "1,1", {}),
        ("|x|+(x-y)^2+e^y", "1,1", {"bounds": "y=[-1,3]"}),
        ("x^2-y^2", "1,1", {"rule": "greedy", "stop": "value"}),
        ("x^2+xy+y^2", "1,1", {"directions": "1,1;1,-1", "line_search": "golden"}),
        ("x^4-x", "2", {}),
    ]
]


def work(objective, **keys):
    with suppress(InputError):
        solution = solve(Problem.parse(objective, variables="x,y", start="1,2", rounds=2, eps="0.01", **keys))
        assert all(render(solution, format) for format in ("html", "text", "json"))


def mark(problem, text):
    report = check(problem, text)
    assert 0 <= report.score <= 1 and all(render(report, format) for format in ("html", "json"))


@given(st.one_of(soup, st.text(max_size=20)))
def test_the_grammar(text):
    work(text)


@given(formulas, st.sampled_from(VARIANTS))
def test_the_solver(text, keys):
    work(text, **keys)


@given(
    st.sampled_from(PROBLEMS),
    st.lists(st.one_of(soup, st.tuples(soup, soup).map(" = ".join), st.text(max_size=9)), max_size=5),
)
def test_the_claim_reader(problem, lines):
    mark(problem, "\n".join(lines))


values = st.recursive(
    st.one_of(
        soup,
        st.integers(),
        st.floats(),
        st.booleans(),
        st.dates(),
        st.sampled_from([key.example for key in KEYS.values()]),
    ),
    lambda item: st.one_of(
        st.lists(item, max_size=3),
        st.dictionaries(st.sampled_from(["x", "y", "rho", "rounds", "start"]), item, max_size=2),
    ),
    max_leaves=4,
)


@given(st.dictionaries(st.sampled_from([*KEYS, "problem", "id", "student"]), values, max_size=2), soup)
def test_the_problem_loader(table, text):
    with suppress(InputError):
        assert ProblemSet.from_table({"objective": "x^2+y^2", "start": [1, 1]} | table).ids
    with suppress(InputError):
        assert isinstance(read_toml(f"eps = {text}"), dict)


FOUND_IN_FORMULAS = [
    ("{x/}'", {}),
    ("tan(exp(x))", {"stop": "gradient"}),
    ("sqrt(3)+(2x)^(tan(x))", {"stop": "gradient"}),
    ("sqrt(tan(y)^2)+x^2+y^2", {"alpha": "step"}),
    ("sqrt(y*pi*x^pi)+x^2+y^2", {"bounds": "x=[0,2]"}),
]
FOUND_IN_WORKING = ["≈ 3 + C", "= -7.5 + C\n(3,1", "∂²f/∂x∂y\n", "/=(0,0)"]


@pytest.mark.parametrize(("objective", "keys"), FOUND_IN_FORMULAS)
def test_formulas_that_once_failed(objective, keys):
    work(objective, **keys)


@pytest.mark.parametrize("text", FOUND_IN_WORKING)
def test_working_that_once_failed(text):
    for problem in PROBLEMS:
        mark(problem, text)
