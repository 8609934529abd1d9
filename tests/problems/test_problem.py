import pickle
from fractions import Fraction

import pytest
import sympy

from cdtutor import InputError, Problem, ProblemSet


@pytest.mark.parametrize(
    "start",
    [
        "3,1.5",
        "(3; 1,5)",
        "(3, 1,5)",
        "[3,1.5]^T",
        "[3 1.5]",
        "3, 3/2",
        "X0 = (3，1.5)",
        r"\begin{bmatrix}3\\1.5\end{bmatrix}",
        [3, 1.5],
        ["3", "3/2"],
        (3, Fraction(3, 2)),
        sympy.Matrix([3, sympy.Rational(3, 2)]),
    ],
)
def test_every_way_to_give_a_start(start):
    assert Problem.parse("x^2+y^2", start=start).start == (3, Fraction(3, 2))


@pytest.mark.parametrize("eps", [0.1, "0.1", "1/10", "1e-1", "0,1", "10^-1", Fraction(1, 10)])
def test_numbers_are_exact(eps):
    assert Problem.parse("x^2", start=[1], eps=eps).eps == Fraction(1, 10)


def test_defaults():
    assert Problem.parse("x10^2+x2^2+x1", start="1,2,3").variables == ("x1", "x2", "x10")
    assert Problem.parse("f(y, x) = x^2+y", start="1,2").variables == ("y", "x")
    assert Problem.parse("x^2", start=1, rounds=2).eps is None
    assert Problem.parse("x^2", start=1).rounds == 1000


def test_a_sympy_expression_with_real_symbols_and_floats():
    x, y = sympy.symbols("x_1 x_2", real=True)
    problem = Problem.parse(0.1 * x**2 + abs(y), start=[1, -1])
    assert (problem.variables, problem.objective(problem.start)) == (("x1", "x2"), Fraction(11, 10))


def test_tables_as_flags_give_them():
    problem = Problem.parse(
        "x^2+k x y+y^2", start="0,0", bounds="x=[0,1], y=[-inf, 1/2]", parameters="k=0,5", directions="1,1;1,-1"
    )
    assert problem.bounds == ((0, 1), (float("-inf"), 0.5))
    assert (problem.objective.values, problem.directions, problem.alpha) == ({"k": 0.5}, ((1, 1), (1, -1)), "step")
    assert pickle.loads(pickle.dumps(problem)).bounds == problem.bounds


@pytest.mark.parametrize(
    ("keys", "key", "place"),
    [
        ({"start": "1,2,3"}, "start.length", "start"),
        ({"start": "1,a"}, "value.not-number", "start"),
        ({"start": None}, "key.no-start", None),
        ({"eps": 0}, "value.not-positive", "eps"),
        ({"eps": float("nan")}, "value.not-number", "eps"),
        ({"rounds": 1.5}, "value.not-whole", "rounds"),
        ({"rounds": True}, "value.not-number", "rounds"),
        ({"stop": "never"}, "value.not-a-choice", "stop"),
        ({"order": "x"}, "value.not-an-order", "order"),
        ({"epsilon": 1}, "key.misspelt", None),
        ({"bounds": {"x": [2, 3]}}, "start.outside-bounds", "start"),
        ({"bounds": {"z": [0, 3]}}, "value.not-a-variable", "bounds"),
        ({"directions": [[1, 1], [2, 2]]}, "value.not-spanning", "directions"),
        ({"directions": [[1, 1], [1, -1]], "alpha": "none"}, "conflict.directions", "alpha"),
        ({"weights": [1, 2]}, "conflict.random", "weights"),
        ({"objective": "ln(x-1)+y"}, "start.outside-domain", "start"),
        ({"objective": "|x|+y^2", "line_search": "lipschitz"}, "conflict.kinks", "line_search"),
        ({"objective": "k x^4+y^2", "parameters": {"k": [0, 1]}}, "symbolic.not-quadratic", "objective"),
    ],
)
def test_bad_keys_name_their_place(keys, key, place):
    with pytest.raises(InputError) as caught:
        Problem.parse(**{"objective": "x^2+y^2", "start": "1,1"} | keys)
    assert (caught.value.key, caught.value.place.key) == (key, place)


def squares(count):
    return "+".join(f"x{i}^2" for i in range(1, count + 1))


@pytest.mark.parametrize(
    ("within", "past", "key"),
    [
        ({"objective": "x^2" + " " * 19_997}, {"objective": "x^2" + " " * 19_998}, "limit.characters"),
        (
            {"objective": squares(50), "start": [1] * 50},
            {"objective": squares(51), "start": [1] * 51},
            "limit.variables",
        ),
        ({"objective": "x^64"}, {"objective": "x^32 x^33"}, "limit.degree"),
        ({"objective": "(" * 100 + "x" + "+1)" * 100}, {"objective": "(" * 101 + "x" + ")" * 101}, "limit.nesting"),
        ({"objective": "-" * 100 + "x"}, {"objective": "-" * 1000 + "x"}, "limit.nesting"),
        ({"rounds": 10_000}, {"rounds": 10_001}, "value.not-whole"),
        ({"objective": "x^2+10^999"}, {"objective": "x^2+10^1001"}, "limit.number"),
        ({"eps": "1e-100"}, {"eps": "1e-101"}, "limit.eps"),
        (
            {"objective": f"({squares(50).replace('^2', '')})^2", "start": [1] * 50},
            {"objective": f"({squares(50).replace('^2', '')})^64", "start": [1] * 50},
            "limit.terms",
        ),
    ],
)
def test_each_limit_from_both_sides(within, past, key):
    usual = {"objective": "x^2", "start": [1]}
    assert Problem.parse(**usual | within).variables
    with pytest.raises(InputError) as caught:
        Problem.parse(**usual | past)
    assert caught.value.key == key


SET = """
eps = 0.1
start = [1, 1]
[[problem]]
objective = "x^2+y^2"
[[problem]]
id = "b"
student = "007"
objective = '\\frac{x^2}{2}+y^2'
EPS = 1e-3
"""


@pytest.mark.parametrize("save", [str.encode, lambda text: text.replace("\n", "\r\n").encode("utf-8-sig")])
def test_a_set_has_defaults_and_variants(write, save):
    problems = ProblemSet.load(write("set.toml", save(SET)))
    assert [problem.eps for problem in problems] == [Fraction(1, 10), Fraction(1, 1000)]
    assert (list(problems.questions("007")), list(problems.questions("7"))) == (["1", "b"], ["1"])


@pytest.mark.parametrize(
    ("content", "words"),
    [
        ("objective = “x^2”", "typographic quotes"),
        ('objective = "\\sqrt{x}"', "single quotes"),
        ("objective = x^2", "go in quotes"),
        ('objective = "x^2"\nstart = 1\nrouns = 2', "Did you mean rounds?"),
        ('title = "坐标"'.encode("gbk"), "--encoding"),
        ('title = "x"'.encode("utf-16-le"), "--encoding"),
        (SET, "several questions here (1, b)"),
        (SET.replace("x^2+y^2", "x^2+"), "[[problem]] 1: objective:"),
    ],
)
def test_a_bad_file_gets_its_cause(write, content, words):
    with pytest.raises(InputError) as caught:
        Problem.load(write("p.toml", content))
    assert words in str(caught.value)


@pytest.mark.parametrize(
    ("typed", "table"),
    [("x >= 0", "x=[0,inf]"), ("0 ≤ x ≤ 1, y <= 5/2", "x=[0,1], y=[-inf,2.5]"), ("x>=0, 2>=x", "x=[0,2]")],
)
def test_bounds_as_inequalities(typed, table):
    one, other = (Problem.parse("x^2+y^2", start=[1, 1], bounds=bounds) for bounds in (typed, table))
    assert one.bounds == other.bounds


def test_a_strict_bound_is_refused():
    with pytest.raises(InputError, match="strict"):
        Problem.parse("x^2+y^2", start=[1, 1], bounds="x > 0")
