"""Maximising −f is minimising f, seen in a mirror."""

import json
import re

import pytest

from cdtutor import Problem, render, solve
from cdtutor.problems.keys import METHODS
from tests.descent.examples import EXAMPLES

PROFIT = "max 4x1 + 2x1x2 - x1^2 - 2x2^2"
PROBLEMS = {name: keys for name, (keys, _) in EXAMPLES.items() if "=" not in keys["objective"]}
PROBLEMS |= {
    method: {"objective": "x^4+e^y+(x-y-1)^2", "start": [1, 2], "method": method, "rounds": 3}
    | ({"step": 1, "halving": True} if method == "gradient" else {})
    for method in METHODS[1:]
}


def account(solution, sign):
    analysis = solution.analysis
    searches = [
        (s.choice.reason, s.point and [float(x) for x in (*s.point, sign * s.value)])
        for s in solution.searches
        if not solution.problem.objective.symbols
    ]
    return searches, solution.status, analysis.finding, analysis.reason


@pytest.mark.parametrize("name", PROBLEMS)
def test_the_run_is_the_same_and_is_told_as_a_maximisation(name):
    keys = PROBLEMS[name]
    low = solve(Problem.parse(**keys))
    high = solve(Problem.parse(**keys | {"objective": f"max -({keys['objective']})"}))
    assert account(high, -1) == account(low, 1)
    if low.analysis.optimum:
        assert not high.analysis.optimum.value + low.analysis.optimum.value
    assert not re.search("minim|downhill|lowest|convex|positive|descent", render(high, "text"), re.IGNORECASE)
    assert not re.search("极小|最小值|下坡|凸|正定", render(high, "text", lang="zh"))


@pytest.mark.parametrize(
    ("objective", "keys", "words"),
    [
        (
            PROFIT,
            {},
            ["to maximise", "= −α² + 6α − 2", "φ″(α) = −2 < 0, this is the maximum", "negative definite", "f(X*) = 8"],
        ),
        (PROFIT, {"alpha": "step"}, ["f rises by −g₁²/(2Q₁₁) = 4"]),
        (PROFIT, {"lipschitz": [4, 8]}, ["α = 1 + 4/4 = 2"]),
        (PROFIT, {"line_search": "golden"}, ["stops rising", "1.100000 │ 3.390000", "is the larger"]),
        (PROFIT, {"method": "gradient", "step": 0.1}, ["X⁽⁰⁾ + tg⁽⁰⁾ = [1, 1]ᵀ + 0.1[4, −2]ᵀ = [1.4, 0.8]ᵀ"]),
        (PROFIT, {"method": "powell"}, ["Δ₁ = f(X₁⁽¹⁾) − f(X₀⁽¹⁾) = 7 − 3 = 4", "F₃ > F₀", "1.25 < 32"]),
        (
            "max 3x - x^3 - y^2",
            {},
            ["stationary point │ 1", "→ +∞ │ limit            │ → −∞", "no global maximum"],
        ),
        ("max x^2 - y^2", {}, ["rises without bound", "no maximum"]),
    ],
)
def test_the_working_keeps_the_users_signs(objective, keys, words):
    text = render(solve(Problem.parse(objective, start=[1, 1], rounds=1, **keys)), "text")
    assert [word for word in words if word not in text] == []


def test_json_speaks_of_a_maximum():
    data = json.loads(render(solve(Problem.parse(PROFIT, start=[1, 1])), "json"))
    assert (data["maximise"], data["analysis"]["finding"]) == (True, "global-maximum")
    assert data["analysis"]["optimum"]["value"] == "8" and data["rounds"][0]["searches"][0]["value"] == "7"


def test_a_key_tells_each_problem_in_its_own_words():
    key = render([solve(Problem.parse(f, start=[1, 1], method="steepest")) for f in (PROFIT, "x^2+y^2")], "text")
    assert "Problem 1: Steepest ascent" in key and "Problem 2: Steepest descent" in key
