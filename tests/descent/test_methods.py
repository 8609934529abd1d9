from fractions import Fraction
from itertools import islice, pairwise
from random import Random

import pytest
from gmpy2 import mpq

from cdtutor import InputError, Problem, solve
from cdtutor.descent.methods import BY_NAME
from cdtutor.descent.solve import advance
from cdtutor.problems.keys import METHODS
from tests.descent import textbook
from tests.quadratics import draw

NOTES = "x1^2+2x2^2-4x1-2x1x2"
QUARTIC = "(x1-2)^4+(x1-2x2)^2"
SEEDS = range(40)


def run(objective, start, **keys):
    return solve(Problem.parse(objective, start=start, **keys))


def points(solution):
    return [search.point for search in solution.searches]


def remarks(round):
    return [entry.name for move in round.moves for entry in move.working if hasattr(entry, "about")]


def quadratic(seed):
    random = Random(seed)
    return draw(random, random.randint(2, 4))


@pytest.mark.parametrize(
    ("objective", "start", "keys", "expected"),
    [
        (NOTES, [1, 1], {"method": "powell", "rounds": 2}, "3,1 3,3/2 19/5,17/10 19/5,19/10 99/25,97/50"),
        (NOTES, [1, 1], {"method": "powell-basic", "rounds": 2}, "3,1 3,3/2 19/5,17/10 19/5,19/10 99/25,97/50 4,2"),
        (NOTES, [1, 1], {"method": "steepest", "rounds": 3}, "2,1/2 5/2,3/2 3,5/4"),
        (NOTES, [1, 1], {"method": "conjugate", "rounds": 2}, "2,1/2 4,2"),
        (NOTES, [1, 1], {"method": "newton", "rounds": 1}, "4,2"),
        (NOTES, [1, 1], {"method": "gradient", "rounds": 3, "step": 0.1}, "7/5,4/5 42/25,19/25 237/125,99/125"),
        (NOTES, [1, 1], {"method": "steepest", "rounds": 1, "lipschitz": 8}, "3/2,3/4"),
        (
            "6x1^2+x2^2-x1x2+4x1-8x2+1",
            [2, 2],
            {"method": "gradient", "rounds": 3, "step": 0.5, "halving": True},
            "-5/4,11/4 15/32,93/32 -95/256,829/256",
        ),
        ("x1^2+10x2^2", [1, 1], {"method": "gradient", "rounds": 2, "step": 0.2}, "3/5,-3 9/25,9"),
        (
            "x1^2+2x2^2+2x3^2-2x1x2-2x2x3-4x1",
            [1, 1, 1],
            {"method": "powell", "rounds": 2},
            "3,1,1 3,2,1 3,2,1 5,3,1 5,3,1 5,3,3/2",
        ),
        (QUARTIC, [0, 3], {"method": "newton", "rounds": 3}, "2/3,1/3 10/9,5/9 38/27,19/27"),
        ("x^4", [3], {"method": "newton", "rounds": 2}, "2 4/3"),
        ("x-ln(x)", [3], {"method": "gradient", "rounds": 1, "step": 6, "halving": True}, "1"),
    ],
)
def test_runs(objective, start, keys, expected):
    wanted = [tuple(map(mpq, point.split(","))) for point in expected.split()]
    assert points(run(objective, start, **keys))[: len(wanted)] == wanted


def test_steepest_descent_on_a_quartic():
    found = [float(x) for point in points(run(QUARTIC, [0, 3], method="steepest", rounds=2)) for x in point]
    assert found == pytest.approx([2.7075333493467, 1.5231636276291, 2.5369460334523, 1.2104202151561], abs=1e-11)


@pytest.mark.parametrize("seed", SEEDS)
def test_each_method_agrees_with_plain_fractions(seed):
    f = quadratic(seed)
    x, step = tuple(map(Fraction, f.start)), Fraction(1, 2 + seed % 9)
    for keys, reference in [
        ({"method": "steepest"}, islice(textbook.steepest(f, x), 3)),
        ({"method": "conjugate"}, islice(textbook.conjugate(f, x), 3)),
        ({"method": "newton"}, islice(textbook.newton(f, x), 3)),
        ({"method": "gradient", "step": step}, islice(textbook.gradient(f, x, step), 3)),
        ({"method": "gradient", "step": step, "halving": True}, islice(textbook.gradient(f, x, step, True), 3)),
        ({"method": "powell"}, textbook.powell(f, x, 3)),
        ({"method": "powell-basic"}, textbook.powell(f, x, 3, basic=True)),
    ]:
        for search, point in zip(run(f.text, f.start, rounds=3, **keys).searches, reference, strict=True):
            assert (
                search.point == point if search.exact else max(map(abs, textbook.plus(search.point, -1, point))) < 1e-40
            )


@pytest.mark.parametrize("seed", SEEDS)
def test_the_theorems_about_quadratics(seed):
    f = quadratic(seed)
    optimum = next(textbook.newton(f, f.start))
    assert run(f.text, f.start, method="conjugate", rounds=len(f.start)).point == optimum
    assert run(f.text, f.start, method="newton", rounds=1).point == optimum
    searches = run(f.text, f.start, method="steepest", rounds=3).searches
    assert not any(textbook.dot(a.phi.line.direction, b.phi.line.direction) for a, b in pairwise(searches))


@pytest.mark.parametrize("method", METHODS[1:])
@pytest.mark.parametrize("objective", [NOTES, "e^(x-y)+e^y+x^2+y^2", "x^4+y^4+(x-y-1)^2"])
def test_each_method_reaches_the_minimum_and_claims_no_rate(method, objective):
    step = {"step": 0.5, "halving": True} if method == "gradient" else {}
    solution = run(objective, [1, 1], method=method, eps="1e-4", **step)
    assert (solution.status, solution.analysis.finding) == ("converged", "global-minimum")
    assert solution.problem.stop == ("displacement" if method.startswith("powell") else "gradient")
    assert solution.analysis.rate is solution.analysis.recurrence is None and not solution.analysis.separable


def test_powell_goes_on_from_a_lower_reflection():
    rounds = [r for f in map(quadratic, SEEDS) for r in run(f.text, f.start, method="powell", rounds=2).rounds]
    reflected = [round for round in rounds if round.point != round.searches[-1].point]
    assert reflected and all(remarks(round) == ["failed"] for round in reflected)
    assert all(
        r.point == textbook.plus(textbook.plus(r.searches[-1].point, 1, r.searches[-1].point), -1, r.start)
        for r in reflected
    )


def test_powell_keeps_to_bounds_and_to_the_domain():
    solution = run(NOTES, [1, 1], method="powell", bounds="x1<=3.5", eps="1e-6")
    assert remarks(solution.rounds[0]) == ["infeasible"] and solution.point == (3.5, 1.75)
    assert remarks(run("x-ln(x)+y^2", [4, 1], method="powell", rounds=1).rounds[0]) == ["infeasible"]


def test_dependent_directions_are_named():
    solution = run(NOTES, [3, 1], method="powell-basic", eps="1e-6")
    assert "dependent" in remarks(solution.rounds[0]) and solution.analysis.finding == "short"
    assert "dependent" not in remarks(run(NOTES, [1, 1], method="powell-basic", rounds=1).rounds[0])


def test_conjugate_gradients_restart():
    rounds = run(QUARTIC, [0, 3], method="conjugate", rounds=5).rounds
    assert list(map(remarks, rounds)) == [["begin"], [], ["restart"], [], ["restart"]]


def test_newton_explains_its_hessian():
    singular = run("x^4+y^2", [0, 1], method="newton")
    assert (singular.status, singular.point, remarks(singular.rounds[0])) == ("breakdown", (0, 1), ["singular"])
    saddle = run("x^2-y^2", [1, 1], method="newton")
    assert remarks(saddle.rounds[0]) == ["indefinite"] and saddle.analysis.finding == "not-a-minimum"


def test_a_step_that_is_too_long_says_nothing_of_f():
    diverging = run("x^2+10y^2", [1, 1], method="gradient", step=100)
    assert diverging.status == "diverged" and diverging.analysis.optimum.point == (0, 0)
    assert run("x-ln(x)", [3], method="newton").status == "breakdown"


@pytest.mark.parametrize("method", ["steepest", "conjugate"])
def test_golden_section_finds_a_fall_that_is_nearer_than_its_tolerance(method):
    solution = run("x^2+25y^2", [2, 2], method=method, line_search="golden", eps="0.1")
    assert solution.status == "converged" and all(search.choice.reason == "golden" for search in solution.searches)


def test_golden_section_may_step_onto_an_endless_slope():
    assert run("x^3-3x", [3], method="steepest", line_search="golden").searches[0].choice.reason == "unbounded"


def test_a_squared_hinge_has_a_gradient_at_its_kink():
    first = run("max(0,x)^2+(x+y-3)^2+y^2", [0, 0], method="steepest").rounds[0].moves[0]
    assert first.quantities["g"].value == (-6, -6)


def test_a_matrix_may_have_one_row():
    assert run("||Ax-b||^2", [0, 0], parameters="A=[[1,2]], b=[6]", rounds=1).point == (6, 0)


def test_a_given_value_is_carried_forward():
    problem = Problem.parse(NOTES, start=[1, 1], method="conjugate")
    method = BY_NAME["conjugate"]
    first = advance(problem, problem.start, memory := method.start(problem), {"g": (mpq(-4), mpq(0))})
    assert first.quantities["d"].value == (4, 0) and first.point == (3, 1)
    assert advance(problem, first.point, method.learn(memory, first)).quantities["beta"].value == mpq(1, 4)


def test_golden_section_can_keep_a_point():
    for eps in ("0.01", "1e-20"):
        search = run(NOTES, [1, 1], line_search="golden-reuse", rounds=1, eps=eps).searches[0]
        assert abs(search.alpha - 3) < mpq(eps) / 2 + mpq("1e-25")
        assert all(len({a.left, a.right} & {b.left, b.right}) == 1 for a, b in pairwise(search.choice.rows))


@pytest.mark.parametrize(
    ("objective", "keys", "message"),
    [
        ("|x|+y^2", {"method": "newton"}, "second derivatives"),
        ("|x-1|+y^2", {"method": "steepest"}, "kink or a cusp"),
        ("sqrt((x-1)^2+(y-1)^2)+x", {"method": "gradient", "step": 1}, "kink or a cusp"),
        (NOTES, {"method": "gradient"}, "needs its step"),
        (NOTES, {"method": "steepest", "line_search": "lipschitz"}, "needs the Lipschitz constant"),
        (NOTES, {"method": "steepest", "lipschitz": "2,2"}, "1 positive"),
        (NOTES, {"step": 0.1}, "belongs to: gradient"),
        (NOTES, {"method": "newton", "line_search": "golden"}, "no use for this key"),
        (NOTES, {"method": "steepest", "rule": "greedy"}, "belongs to: coordinate"),
        (NOTES, {"method": "conjugate", "bounds": "x1>=0"}, "no notice of bounds"),
        (NOTES, {"method": "powell", "alpha": "coordinate"}, "always the step"),
        (NOTES, {"method": "powell", "line_search": "lipschitz"}, "finds the minimum"),
        (NOTES, {"method": "powell", "directions": [[1, 0], [0, 1], [1, 1]]}, "one direction for each"),
        ("x^2+y^2+r xy", {"method": "steepest", "parameters": {"r": [-1, 1]}}, "needs a value"),
        (NOTES, {"method": ["newton", "steepest"]}, "ProblemSet.parse"),
    ],
)
def test_what_makes_no_sense_is_explained(objective, keys, message):
    with pytest.raises(InputError, match=message):
        run(objective, [1, 1], **keys)
