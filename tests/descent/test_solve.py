import json
from itertools import pairwise
from random import Random

import numpy
import pytest
import sympy

from cdtutor import InputError, Problem, render, solve
from cdtutor.documents.plane.heights import over
from tests.descent.examples import EXAMPLES
from tests.quadratics import draw


def data(objective, **keys):
    return json.loads(render(solve(Problem.parse(objective, **keys)), "json"))


def agree(found, expected, tolerance=1e-9):
    if isinstance(expected, list):
        return len(found) == len(expected) and all(agree(a, b, tolerance) for a, b in zip(found, expected, strict=True))
    difference = sympy.sympify(found) - sympy.sympify(expected)
    return abs(difference) <= tolerance if "." in expected else "." not in found and sympy.expand(difference) == 0


@pytest.mark.parametrize("name", EXAMPLES)
def test_example(name):
    keys, expect = EXAMPLES[name]
    result = data(**keys)
    analysis, searches = result["analysis"], [search for round in result["rounds"] for search in round["searches"]]
    found = {
        "points": [search["point"] for search in searches[: len(expect.get("points", ()))]],
        "phi": [search["phi"] for search in searches[: len(expect.get("phi", ()))]],
        "optimum": (analysis["optimum"] or {}).get("point"),
        "rate": analysis["rate"],
        **{key: result[key] for key in ("point", "value")},
    }
    for key in expect.keys() & found.keys():
        assert agree(found[key], expect[key], expect.get("tolerance", 1e-9)), key
    outcome = {"status": result["status"], "rounds": len(result["rounds"]), "finding": analysis["finding"]}
    assert outcome == outcome | {key: expect[key] for key in expect.keys() & outcome.keys()}
    if "better_point" in expect:
        f = sympy.sympify(expect["better_point"])
        better, end = (
            f.subs(zip(result["variables"], point, strict=True))
            for point in (analysis["better_point"], result["point"])
        )
        assert better < end


@pytest.mark.parametrize("seed", range(40))
def test_iterates_are_those_of_gauss_seidel(seed):
    random = Random(seed)
    f = draw(random, random.randint(2, 6))
    solution = solve(
        Problem.parse(f.text, start=f.start, rounds=6, alpha=random.choice(["coordinate", "step", "none"]))
    )
    assert [search.point for search in solution.searches] == list(f.gauss_seidel(6))
    assert [search.value for search in solution.searches] == list(map(f, f.gauss_seidel(6)))


KINDS = [
    "x^4 + {a}x^3 - {b}x^2 y + y^4 + {c}x",
    "(x^2 + {a}y)/(1 + x^2 + y^2) + (x - {c})^2/9 + y^2/{b}",
    "e^(x/{b} - y) + e^(y - {c}) + (x + {a})^2/4",
    "x ln x + {b}y ln y + (x - y + {a})^2",
    "sqrt({b} + x^2 + y^2) + sqrt(1 + (x - {a})^2) + (y - {c})^2/5",
    "{b} sin(2x + y) + cos({a}y) + (x^2 + y^2)/6",
    "|x - {a}y| + {b}|x + {c}| + max(y, -2y, x - 3) + x^2/8",
    "[1 - x - {a}y]_+^2 + |x^2 - {b}| + |y - {c}|",
]


@pytest.mark.parametrize("seed", range(6))
@pytest.mark.parametrize("kind", KINDS)
def test_f_never_rises_and_a_scan_finds_nothing_below_a_global_minimiser(kind, seed):
    random = Random(seed)
    text = kind.format(a=f"({random.randint(-3, 3)})", b=random.randint(1, 4), c=f"({random.randint(-3, 3)})")
    bounds = {"x": [0.25, 4]} if seed % 3 == 0 else None
    problem = Problem.parse(
        text,
        start=[random.randint(1, 4), random.randint(1, 4)],
        rounds=3,
        bounds=bounds,
        alpha=["coordinate", "step"][seed % 2],
    )
    searches = solve(problem).searches
    values = [problem.objective(problem.start), *(search.value for search in searches)]
    assert all(float(after - before) <= 1e-40 for before, after in pairwise(values))
    assert any(search.choice.is_global for search in searches)
    for search in (search for search in searches if search.choice.is_global):
        line = search.phi.line
        alphas = numpy.clip(
            float(line.here) + numpy.sinh(numpy.linspace(-5, 5, 20_001)), float(line.low), float(line.high)
        )
        with numpy.errstate(all="ignore"):
            scan = over(
                problem.objective,
                [float(x) + alphas * float(d) for x, d in zip(line.origin, line.direction, strict=True)],
            )
        assert numpy.nanmin(scan) >= float(search.value) - 1e-9


@pytest.mark.parametrize(
    ("objective", "start", "keys", "alpha", "reason"),
    [
        ("(x^2-1)^2", 0, {}, "-1", "lowest"),  # equally near, so the smaller
        ("(x^2-1)^2", 0.1, {}, "1", "lowest"),
        ("x^4-8x^2+x", 1, {"line_search": "local"}, "1.9679854007", "downhill"),
        ("x^3-3x", 0, {}, "1", "no-global"),
        ("x^3", 0, {}, None, "unbounded"),
        ("e^x", 0, {}, None, "not-attained"),
        ("ln x", 1, {}, None, "unbounded"),
        ("sqrt(x)", 1, {}, "0", "lowest"),
        ("x+1/x", 3, {}, "1", "no-global"),
        ("|x-1|+|x+1|", 0.5, {}, "1/2", "lowest"),
        ("|x-1|+|x+1|", 7, {}, "1", "lowest"),
        ("x^2-10cos(2pi x)", 3.3, {}, "0", "lowest"),
        ("x sin x", 2, {}, "0", "unproved"),
        ("x^x", 2, {}, "0.3678794412", "convex"),
        ("e^(x+48)+e^(-x)+e^500", 1, {}, "-24", "convex"),
        ("-x^2", 0, {"bounds": {"x": [-1, 2]}}, "2", "lowest"),
    ],
)
def test_a_search_finds_a_minimum_and_not_just_a_root(objective, start, keys, alpha, reason):
    search = data(objective, start=[start], rounds=1, **keys)["rounds"][0]["searches"][0]
    assert search["reason"] == reason
    assert search["alpha"] is None if alpha is None else agree(search["alpha"], alpha)


@pytest.mark.parametrize(
    ("objective", "closed"), [("e^x-2x", "log(2)"), ("x ln x", "exp(-1)"), ("sin x", "-pi/2"), ("x^3-6x", "sqrt(2)")]
)
def test_a_short_closed_form_is_given(objective, closed):
    search = data(objective, start=[1], rounds=1)["rounds"][0]["searches"][0]
    assert sympy.sympify(search["closed_form"]) == sympy.sympify(closed)
    assert not search["exact"] and abs(sympy.sympify(search["alpha"]) - sympy.sympify(closed)).evalf(50) < 1e-30


def test_a_coefficient_that_is_zero_but_for_rounding_makes_a_flat_line():
    result = data("(x^2-2)^2 + y(x^2-2)", start=[1, 0], rounds=1)
    assert (result["status"], result["rounds"][0]["searches"][1]["reason"]) == ("round-limit", "flat")


@pytest.mark.parametrize(
    ("objective", "start", "keys", "finding", "reason"),
    [
        ("(x+y)^2", "1,1", {}, "global-minimum", "semidefinite"),
        ("(x+y)^2+x", "1,1", {"rounds": 3}, "not-a-minimum", "sloping"),
        ("x^2+y^2+4xy", "1,1", {}, "not-a-minimum", "indefinite"),
        ("(x^2+y-11)^2+(x+y^2-7)^2", "0,0", {}, "global-minimum", "floor"),
        ("(x-2)^4+(x-2y)^2", "0,3", {}, "short", "floor"),
        ("x^4+y^4-4xy", "0,0", {}, "not-a-minimum", "saddle"),
        ("x^3+y^3-3xy", "0,16", {}, "local-minimum", "hessian"),
        ("ln(e^x+e^y+e^(-x-y))", "1,2", {}, "global-minimum", "convex"),
        ("x^4-3x^2+x+y^2", "1,1", {}, "global-minimum", "separable"),
        ("(x-1)^2+(y-2)^2+2|x-y|", "0,0", {}, "not-a-minimum", "ridge"),
        ("max(x^2+y^2,(x-2)^2+y^2,(x-1)^2+(y-3)^2)", "0,0", {}, "global-minimum", "convex"),
        ("(y-x^2)(y-2x^2)", "0,0", {}, "undecided", None),
    ],
)
def test_finding(objective, start, keys, finding, reason):
    analysis = data(objective, start=start, **keys)["analysis"]
    assert (analysis["finding"], analysis["reason"]) == (finding, reason)


@pytest.mark.parametrize("size", [2, 3, 5])
def test_the_rate_is_the_spectral_radius_of_gauss_seidel(size):
    f = draw(Random(size), size)
    q = numpy.array(f.q, dtype=float)
    radius = max(abs(numpy.linalg.eigvals(numpy.linalg.solve(numpy.tril(q), -numpy.triu(q, 1)))))
    assert float(solve(Problem.parse(f.text, start=f.start)).analysis.rate) == pytest.approx(radius)


@pytest.mark.parametrize("seed", range(20))
def test_drawing_one_coordinate_twice_does_not_end_a_random_run(seed):
    solution = solve(Problem.parse("(x-1)^2+(y-2)^2", start="0,0", rule="random", seed=seed, weights="9,1"))
    assert (solution.status, solution.point) == ("converged", (1, 2))


@pytest.mark.parametrize(
    ("objective", "keys", "key"),
    [
        ("x^2+y^2", {"lipschitz": "0.5,2"}, "lipschitz.too-small"),
        ("k x^2+y^2", {"parameters": "k=[-1,1]"}, "symbolic.curvature"),
    ],
)
def test_what_cannot_be_solved_is_said(objective, keys, key):
    with pytest.raises(InputError) as caught:
        solve(Problem.parse(objective, start="1,1", **keys))
    assert caught.value.key == key


def test_a_run_that_flies_off_ends():
    assert data("x^2+y^2+2000000xy", start="1,1")["status"] == "no-minimum"
