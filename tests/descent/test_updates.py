import random
from fractions import Fraction

import pytest
from gmpy2 import mpq

from cdtutor import Problem, render, solve
from cdtutor.descent.methods import BY_NAME
from cdtutor.descent.methods.updates import update_of
from cdtutor.descent.solve import advance

QUADRATIC = {"Q": [[4, 1, 0], [1, 3, -1], [0, -1, 2]], "b": [1, 2, -3]}
DATA = {"A": [[1, 1, 0], [1, 0, -1], [0, 1, 1], [2, 1, 0]], "y": [3, 1, 2, 4]}
PENALISED = {**DATA, "lambda": "1/2"}
LASSO = "1/2 ||y - A w||^2 + lambda ||w||_1"
FORMS = [
    ("1/2 x^T Q x - b^T x", QUADRATIC, "xᵢ = (bᵢ − ∑_{j≠i} Qᵢⱼxⱼ)/Qᵢᵢ"),
    ("x^T Q x - 2 x^T b + 7", QUADRATIC, "xᵢ = (bᵢ − ∑"),
    ("1/2 <Qx, x> + <b, x>", QUADRATIC, "xᵢ = (−bᵢ − ∑"),
    ("x^T Q x - b^T x", QUADRATIC, "xᵢ = ((1/2)bᵢ − ∑"),
    ("sum_i sum_j Q_ij x_i x_j", {"Q": QUADRATIC["Q"]}, "xᵢ = (−∑"),
    ("||A w - y||^2", DATA, "wⱼ = ρⱼ/zⱼ"),
    ("1/2 w^T A^T A w - y^T A w", DATA, "wⱼ = ρⱼ/zⱼ"),
    ("||y - A w||^2 + lambda ||w||^2", PENALISED, "wⱼ = ρⱼ/(zⱼ + λ)"),
    ("1/2 (y - Aw)^T (y - Aw) + lambda/2 w^T w", PENALISED, "wⱼ = ρⱼ/(zⱼ + λ)"),
    (LASSO, PENALISED, "wⱼ = S(ρⱼ, λ)/zⱼ"),
    ("||y - A w||^2 + lambda sum_j |w_j|", PENALISED, "S(ρⱼ, (1/2)λ)/zⱼ"),
    ("1/(2n) sum_{i=1}^n (y_i - a_i^T w)^2 + lambda ||w||_1", PENALISED, "S(ρⱼ, 4λ)/zⱼ"),
    ("1/2 ||y - A w||^2 + 3 ||w||_1", DATA, "S(ρⱼ, 3)/zⱼ"),
    (LASSO + " + rho ||w||^2", {**PENALISED, "rho": 3}, "S(cⱼ, λ)/(zⱼ + 2ρ)"),
    ("||y - A^T w||^2", {"A": [[1, 1, 0, 2], [1, 0, 1, 1], [0, -1, 1, 0]], "y": DATA["y"]}, "column j of Aᵀ"),
]


def points(solution):
    return [search.point for search in solution.searches]


@pytest.mark.parametrize(("objective", "data", "formula"), FORMS)
def test_a_form_is_known_by_its_meaning_and_its_formula_finds_the_minimum(objective, data, formula):
    keys = {"parameters": data, "start": [1, -2, 3], "rounds": 2}
    by_formula, by_search = (solve(Problem.parse(objective, **keys, **more)) for more in ({}, {"alpha": "coordinate"}))
    assert points(by_formula) == points(by_search)
    assert formula in render(by_formula, format="text") and "φ" in render(by_search, format="text")


@pytest.mark.parametrize(
    ("objective", "keys"),
    [
        ("1/2 x^T Q x - b^T x", {"parameters": {**QUADRATIC, "Q": [[4, 1, 0], [2, 3, 0], [0, 0, 1]]}}),
        ("1/2 x^T Q x - b^T x", {"parameters": {**QUADRATIC, "Q": [[4, 1, 0], [1, -3, 0], [0, 0, 1]]}}),
        ("1/2 x^T Q x - b^T x + x_1", {"parameters": QUADRATIC}),
        ("1/2 x^T Q x - b^T x + ||x||_1", {"parameters": QUADRATIC}),
        ("||y + A w||^2", {"parameters": DATA}),
        ("||y - A w||", {"parameters": DATA}),
        ("||y - A w||^2 - ||w||_1", {"parameters": DATA}),
        ("||y - A w||^2 + |w_1| + |w_2|", {"parameters": DATA}),
        ("||y - A w||^2 + w_1^2", {"parameters": DATA}),
        ("||y - A w||^2 + ||w||_inf", {"parameters": DATA}),
        (LASSO, {"parameters": {**PENALISED, "A": [[1, 0, 0], [1, 0, 1], [0, 0, 1], [2, 0, 0]]}}),
        (LASSO, {"parameters": PENALISED, "bounds": "w >= 0"}),
        (LASSO, {"parameters": PENALISED, "line_search": "golden"}),
    ],
)
def test_a_formula_that_would_not_hold_is_not_used(objective, keys):
    assert update_of(Problem.parse(objective, start=1, **keys)) is None


def plain_lasso(a, y, penalty, rounds):
    w = [Fraction(0)] * len(a[0])
    for j in list(range(len(w))) * rounds:
        partial = [
            t - sum(x * v for k, (x, v) in enumerate(zip(row, w, strict=True)) if k != j)
            for row, t in zip(a, y, strict=True)
        ]
        rho = sum(row[j] * r for row, r in zip(a, partial, strict=True))
        w[j] = Fraction(max(rho - penalty, 0) + min(rho + penalty, 0)) / sum(row[j] ** 2 for row in a)
        yield tuple(w)


@pytest.mark.parametrize("seed", range(12))
def test_a_lasso_agrees_with_a_plain_one_and_its_minimiser_is_shown(seed):
    draw = random.Random(seed)
    columns, penalty = draw.choice([2, 3, 8]), draw.randint(1, 9)
    a = [[draw.choice([-2, -1, 1, 2, 3]) for _ in range(columns)] for _ in range(draw.randint(columns + 1, 15))]
    y = [draw.randint(-9, 9) for _ in a]
    data = {"A": a, "y": y, "lambda": penalty}
    solution = solve(Problem.parse(LASSO, parameters=data, start=0, rounds=2))
    assert points(solution) == list(plain_lasso(a, y, penalty, 2))
    best = solution.analysis.optimum.point  # f is convex with separable kinks, so no search may move it
    assert set(points(solve(Problem.parse(LASSO, parameters=data, start=best, rounds=1, alpha="step")))) == {best}


def test_a_slip_in_the_working_is_carried_into_the_point():
    problem = Problem.parse(LASSO, parameters={**DATA, "lambda": 2}, start=0)
    memory = BY_NAME["coordinate"].start(problem)
    move = advance(problem, problem.start, memory)
    assert {name: q.value for name, q in move.quantities.items()} == {
        "r": (3, 1, 2, 4),
        "rho": 12,
        "z": 6,
        "new": mpq(5, 3),
    }
    assert advance(problem, problem.start, memory, {"rho": mpq(14)}).point == (2, 0, 0)


def test_the_statement_shows_the_data_and_the_search_its_numbers():
    text = render(solve(Problem.parse(LASSO, parameters={**DATA, "lambda": 2}, start=0, rounds=1)), format="text")
    text = " ".join(text.split())
    for part in ("f(w) = (1/2)‖y − Aw‖² + λ‖w‖₁", "A = [1, 1, 0; 1, 0, −1; 0, 1, 1; 2, 1, 0]", "y = [3; 1; 2; 4]",
                 "λ = 2", "r₂ = y − w₁a₁ − w₃a₃", "[4/3, −2/3, 2, 2/3]ᵀ", "S(12, 2)/6 = 5/3", "|ρ₃| ≤ λ"):  # fmt: skip
        assert part in text


def test_large_data_is_shown_whole_in_tables():
    a = [[100 * i + j for j in range(12)] for i in range(1, 15)]
    solution = solve(Problem.parse("||y - A w||^2", parameters={"A": a, "y": range(9000, 9014)}, start=0, rounds=1))
    statement = render(solution, format="markdown").partition("Start from")[0]
    assert all(f"${x}$" in statement for x in (*range(9000, 9014), *(x for row in a for x in row)))


@pytest.mark.parametrize(("objective", "data"), [("1/2 x^T Q x - b^T x", QUADRATIC), (LASSO, PENALISED)])
def test_the_negative_is_maximised_by_the_same_formula(objective, data):
    low, high = (
        solve(Problem.parse(f, parameters=data, start=1, rounds=2)) for f in (objective, f"max -({objective})")
    )
    assert update_of(high.problem) and points(high) == points(low) and high.value == -low.value
    assert high.analysis.optimum.point == low.analysis.optimum.point
