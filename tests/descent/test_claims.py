"""A solution says only what has been shown, and still says it wherever it can be."""

from random import Random

import pytest
import sympy
from gmpy2 import mpq

from cdtutor import InputError, Problem, render, solve
from cdtutor.descent.matrices import eigenvalues
from cdtutor.notation.numbers import precision
from tests.descent.objectives import solvable
from tests.descent.refuting import refutations


def run(objective, start, **keys):
    return solve(Problem.parse(objective, start=start, **keys))


def words(objective, start, **keys):
    return " ".join(render(run(objective, start, **keys), "text").split())


@pytest.mark.parametrize("seeds", [range(0, 20), range(20, 40), range(40, 60)])
def test_no_claim_about_a_random_objective_is_refuted(seeds):
    findings = []
    for seed in seeds:
        keys = solvable(random := Random(seed))
        try:
            solution, refuted = refutations(keys, random)
        except InputError:
            continue
        assert not refuted, keys
        findings.append(solution.analysis.finding)
    assert len(findings) - findings.count("undecided") >= 16


@pytest.mark.parametrize(
    ("objective", "start", "keys"),
    [
        ("sqrt(x**2 + (1 - x)**2) - log(1 - x)**(1/3)/2 + (x - 2)**2 + y**2", [0, 0], {}),  # a cusp, with no root by it
        ("sqrt(1 + (x + y)**2) - 1/(2*x + 1) + (x - 2)**2 + y**2", [1, 0], {}),  # a pole
        ("2*x - sqrt((x - 1)**(2/3)) + x**2 + y**2", [0, 1], {}),
        ("(y - x)**(1/3) + x**4 + y**2", [1, 1], {"directions": [[1, 1], [1, -2]]}),  # along the cusp
        ("sqrt(x*y**2 + y**2) + (x - 1)**2 + y**2", [0, 0], {}),
        ("sqrt(-(x*(x - 1))**2) - x + y**2", [0, 1], {}),  # a domain of two lines
        ("tanh((x - 2)**4) + y**2", [-1, 1], {}),  # level to sixty digits, but for one dip
        ("x + exp(x + y) + (x*(y - x) - 1)**2", [1, 1], {"directions": [[1, 1], [1, -2]]}),  # y − x is constant
        ("abs(x)/x + y**2", [1, 1], {}),
        ("max(sqrt(x), 1) + (x - 1)**2 + y**2", [0, 1], {"rule": "greedy"}),  # a kink with nothing to its left
        ("abs(sqrt(x) - 1) + (x - 1)**2 + y**2", [0, 1], {"rule": "greedy"}),
        ("tan(pi/2 - x)**2 + x**2 + y**2", [1, 1], {}),  # SymPy's cotangent
        ("tan(pi/2 - x)**2 + x**2 + y**2", [1, 1], {"method": "newton"}),
    ],
)
def test_no_claim_about_an_awkward_objective_is_refuted(objective, start, keys):
    keys = keys | {"objective": objective, "variables": ["x", "y"], "start": start, "rounds": 3}
    assert not refutations(keys, Random(0))[1]


@pytest.mark.parametrize("objective", ["(x-1)^2+(y-1)^2+2sqrt(x^2+y^2)", "sqrt(x^2+y^2)-x-y", "(x^2+y^2)^0.5-x-y"])
def test_a_norm_has_a_kink(objective):
    solution = run(objective, "0,0")
    analysis = solution.analysis
    assert (solution.point, analysis.finding, analysis.reason) == ((0, 0), "not-a-minimum", "ridge")
    assert analysis.stalled and analysis.escape == (1, 1) and analysis.better.value < solution.value


@pytest.mark.parametrize(
    "objective", ["e^(-x)+(x-y)^2", "log(1+exp(-x-y))+(x-y)^2", "1/(1+x^2)+(x-y)^2+e^(-x)", "(xy-1)^2+y^2+e^(-x)"]
)
def test_no_minimiser_is_named_where_there_is_none(objective):
    analysis = run(objective, "1,1", rounds=30).analysis
    assert analysis.optimum is None and analysis.finding in ("not-a-minimum", "undecided")


@pytest.mark.parametrize(
    ("objective", "start", "reason", "limit"),
    [
        ("(x^2+2)e^x", 0, "not-attained", 0),
        ("e^x(4x^2+4x+5)", -1, "not-attained", 0),
        ("tanh x", 100, "not-attained", -1),
        ("1/(1+e^(-x))", 0, "not-attained", 0),
        ("x^3e^(-x)", 1, "unbounded", -float("inf")),
        ("x-sin x", 1, "unbounded", -float("inf")),
        ("tan x", 0, "unbounded", -float("inf")),
        ("ln(2-x^2)+1000000x^2", 1.4142135, "unbounded", -float("inf")),
        ("ln(1+e^x)-x", 1, "falls", None),
    ],
)
def test_a_line_that_falls_for_ever_has_no_minimum(objective, start, reason, limit):
    solution = run(objective, [start])
    choice = solution.searches[0].choice
    assert (solution.status, choice.reason, choice.chosen.height) == ("no-minimum", reason, limit)


@pytest.mark.parametrize(
    ("objective", "keys", "said", "unsaid"),
    [
        ("x^3e^(-x)", {}, "Set the derivative to zero", "no zero"),
        ("x-sin x", {}, "The derivative is:", "no zero"),
        ("(x^2+2)e^x", {}, "The derivative has no zero:", "stationary"),
        ("x^3-12x", {"bounds": "x=[0,1.5]"}, "no zero between the bounds", "⟹"),
        ("x^3-12x", {"bounds": "x=[0,3]"}, "= 0", "⟹"),  # −2 is a root too
        ("e^x-2x", {}, "⟹ α = ln", "no zero"),
    ],
)
def test_what_is_said_of_the_zeros_of_the_derivative(objective, keys, said, unsaid):
    text = words(objective, [1], rounds=1, **keys).split("Analysis")[0]
    assert said in text and unsaid not in text


@pytest.mark.parametrize(
    ("objective", "start", "keys", "reason", "optimum"),
    [
        ("100(y-x^2)^2+(1-x)^2", "-1.2,1", {"rounds": 3}, "floor", "1, 1"),
        ("(x^2+y-11)^2+(x+y^2-7)^2", "-3,3", {}, "floor", "-2.805118086952745, 3.131312518250573"),
        ("(x-pi)^4+(x-y)^2", "0,0", {"rounds": 3}, "floor", "pi, pi"),
        ("(e^x-2)^4+(x-y)^2", "1,1", {"rounds": 3}, "floor", "log(2), log(2)"),
        ("-cos(x)cos(y)exp(-(x-pi)^2-(y-pi)^2)", "2,2", {}, "floor", "pi, pi"),
        ("-20exp(-0.2sqrt(0.5(x^2+y^2)))-exp(0.5(cos(2pi x)+cos(2pi y)))", "1,2", {}, "floor", "0, 0"),
        ("-x^2-y^2+xy", "0.1,0.2", {"bounds": "x=[-1,2],y=[-1,1]"}, "floor", "2, -1"),
        ("cos(x)exp(-x^2)+y^2", "1,1", {}, "separable", "1.836597, 0"),
        ("e^(x+3y)+e^(x-3y)+e^(-x)", "1,1", {}, "convex", "-log(2)/2, 0"),
        ("e^(x-y)+2e^(y-x)", "0,0", {}, "convex", "log(2)/2, 0.0"),  # a line of minimisers
        ("(x-1)^2+(y-1)^2+3sqrt(x^2+y^2)", "1,1", {}, "convex", "0, 0"),
        ("(x-3)^2+(y-4)^2+2sqrt(x^2+y^2)", "0,0", {}, "convex", "12/5, 16/5"),
        ("|x|+|y|+|x-y|+(x-0.2)^2+(y-0.1)^2", "0,0", {}, "convex", "0, 0"),
        ("(x+y-2)^2+(x-3y)^2+|x|/4+|y|/2", "1,2", {"line_search": "golden"}, "convex", "89/64, 29/64"),
        ("x^2+xy+y^2-6x", "0,0", {"bounds": "x=[0,2],y=[0,2]"}, "convex", "2, 0"),
        ("sin(x+y)+(x-y)^2-1.5x+2.5y", "0,0", {}, "hessian", "1/2-pi/3, -1/2-pi/3"),
        ("x^3-3x+|x-y|+(x-y)^2", "1,1", {}, "hessian", "1, 1"),
        ("|x|+|y|-xy-x^2/9", "0.1,0.1", {"line_search": "local"}, "corner", "0, 0"),
    ],
)
def test_a_minimiser_that_can_be_proved_is(objective, start, keys, reason, optimum):
    analysis = run(objective, start, **keys).analysis
    assert analysis.reason == reason
    for found, expected in zip(analysis.optimum.point, sympy.sympify(optimum), strict=True):
        assert found == mpq(str(expected)) if expected.is_Integer else abs(float(found) - float(expected)) < 1e-5


def test_a_floor_that_is_missed_by_a_hair_proves_nothing():
    assert run("(x^2-2)^2+(y-x)^2+(y-1.41421356237309504880)^2", "1,1").analysis.reason == "hessian"


def test_an_exact_end_point_is_not_said_to_be_a_minimiser_that_it_only_rounds_to():
    assert "exactly there" not in words("x^2+y^2+e^(x-200)", "0,0", line_search="golden")


@pytest.mark.parametrize(
    ("objective", "start", "keys", "said", "unsaid"),
    [
        ("x^4+y^4-4xy", "0,0", {}, "come to a saddle", "near"),
        ("x^4+y^4-4xy", "0.2,0.1", {"method": "newton"}, "at or near a saddle", "None of the search"),
        ("x^4+y^4-x^2-y^2", "0,0", {"method": "steepest"}, "not a minimum", "saddle"),  # a summit
        ("max(x,y)+(x^2+y^2)/10", "0,0", {"method": "powell"}, "not a minimum", "None of the search"),
        ("x^2+xy+y^2", "1,1", {"method": "steepest"}, "positive definite", "recurrence"),
        ("x^2+xy+y^2", "1,1", {"lipschitz": "1,1", "rounds": 3}, "recurrence", "shrinks"),
    ],
)
def test_what_is_said_of_the_end_point(objective, start, keys, said, unsaid):
    text = words(objective, start, **keys).split("Analysis")[1]
    assert said in text and unsaid not in text


def test_a_rate_that_is_tiny_is_not_zero():
    rate = run("x^2+y^2+z^2+w^2+(xy+yz+zw+xw+xz)/10^9", "1,1,1,1").analysis.rate
    assert 0 < rate < 1e-9


@pytest.mark.parametrize("size", [1, 2, 3, 6])
def test_eigenvalues_are_sympys(size):
    random = Random(size)
    half = sympy.Matrix(size, size, lambda i, j: random.randint(-3, 3))
    with precision():
        found = eigenvalues([[mpq(int(x)) for x in row] for row in (half + half.T).tolist()])
    for value, expected in zip(found, (half + half.T).charpoly().real_roots(), strict=True):
        assert abs(sympy.Float(str(value), 60) - expected.evalf(60)) < 1e-45
        assert (type(value) is mpq) == bool(expected.is_Rational)
