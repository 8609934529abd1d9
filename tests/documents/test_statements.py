"""A solution says what has been shown, of a maximum as of a minimum."""

import json
import re

import pytest

from cdtutor import Problem, render, solve
from cdtutor.documents.figures import of_solution
from cdtutor.documents.options import Options
from cdtutor.documents.writing.writer import Writer
from cdtutor.wording import catalogue


def solved(objective, start="1,1", **keys):
    return solve(Problem.parse(objective, start=start, **{"rounds": 2} | keys))


@pytest.mark.parametrize("format", ["text", "markdown", "latex", "html"])
@pytest.mark.parametrize(
    ("objective", "keys", "words"),
    [
        ("x^2+y^2+4xy", {}, "has no minimum: it falls"),
        ("x^2+y", {"method": "gradient", "step": "0.1"}, "has no minimum: it falls"),
        ("max x^2-y^2", {}, "has no maximum: it rises"),
        ("x^3-3x+y^2", {"start": "2,1", "line_search": "local"}, "has no global minimum"),
        ("x^2-y^2", {"bounds": "x>=0"}, "has no global minimum"),
    ],
)
def test_no_minimum_is_said_at_the_top_and_in_the_answer(objective, keys, words, format):
    solution = solved(objective, **keys)
    top, middle, end = render(solution, format).split(words)
    assert "Problem" not in top and "Answer" in middle[-80:] and "Analysis" in end
    assert json.loads(render(solution, "json"))["analysis"]["unbounded"]


@pytest.mark.parametrize(
    ("objective", "keys"),
    [
        ("exp(x)+y^2", {}),  # bounded below
        ("x^2-y^2", {"bounds": "-1<=y<=2"}),
        ("(x+y)^2", {}),
        ("x^2+y^2", {"method": "gradient", "step": 5}),  # the run rises, and f does not fall
        ("max -x^4-y^2", {}),
        ("x^4(y^4-6y^2+9)+x^2-2x", {"start": "1,sqrt(3)"}),  # rounding leaves x⁴ a coefficient of either sign
        ("x^4(1-sin(y)^2-cos(y)^2)+x^2+y^2", {}),
    ],
)
def test_and_only_with_proof(objective, keys):
    assert "The function has no" not in render(solved(objective, **keys), "text")


@pytest.mark.parametrize(
    ("objective", "keys", "shown", "called"),
    [
        ("x^2+2y^2-4x-2xy", {}, "= [2, −2; −2, 4]\n\nIts leading principal minors are all positive: 2, 4.", "positive"),
        ("max -x^2-xy-y^2", {}, "beginning with a negative one: −2, 3.", "negative definite"),
        ("x^2+y^2+z^2+xy+yz", {"start": "1,2,3"}, "positive: 2, 3, 4.", "positive definite"),
        ("x^2+2a xy+y^2", {"parameters": {"a": [-1, 1]}}, "[2, 2a; 2a, 2]", "positive definite"),
        ("(x+y)^2", {}, "[2, 2; 2, 2]", "semidefinite"),
        ("x^2+y^2+4xy", {}, "[2, 4; 4, 2]", "not positive semidefinite"),
        ("x^3-3x+y^2+xy/10", {"start": "2,1", "line_search": "local"}, "≈ [6.005002, 0.1; 0.1, 2]", "definite"),
        ("+".join(f"x{i}^2" for i in range(9)), {"start": [1] * 9}, "too large to print", "positive definite"),
    ],
)
def test_the_hessian_is_shown_before_it_is_called_anything(objective, keys, shown, called):
    analysis = render(solved(objective, **keys), "text").partition("Analysis")[2]
    assert analysis.index(shown) < analysis.rindex(called)


@pytest.mark.parametrize(
    ("lang", "of_a_minimum"),
    [
        (
            "en",
            r"minim|descen|downhill|(?:leads|way|slopes) down|upwards|lowest|"
            r"\blow\b|(?<!the )lower\b|convex|positive(?! def)|smallest|least(?! at)",
        ),
        ("zh", "极小|最小值|下坡|最低|更小|凸|正定|大于零"),
    ],
)
def test_no_sentence_of_a_maximisation_speaks_of_a_minimum(lang, of_a_minimum):
    writer = Writer(Options(format="text", lang=lang))
    writer.variants = ("maximise",)
    found = {}
    for topic in ("solution", "methods"):
        for key, sentence in catalogue(lang, topic).items():
            slots = dict.fromkeys(re.findall(r"\{(\w+)\}", sentence), "x")
            if words := re.findall(of_a_minimum, writer.say(f"{topic}:{key}", **slots)):
                found[key] = words
    assert found == {}


def test_a_caption_mentions_rings_only_if_they_are_drawn():
    def caption(objective):
        return [name for names, _, _ in of_solution(solved(objective, "2,1"), "alpha") for name in names]

    assert "rings" not in caption("x^2+xy+y^2") and "rings" in caption("x^4-4x^2+x+y^2")


def test_a_problem_in_matrices_keeps_its_unknowns_letter():
    data = {"A": [[1, 2], [3, 1], [0, 1]], "y": [1, 2, 3]}
    solution = solved("||A w - y||^2", 0, parameters=data, rounds=4)
    assert "X" not in render(solution, "text")
    labels = "".join(re.findall("<!--.*?-->", b"".join(d("svg") for _, d, _ in of_solution(solution, "t")).decode()))
    assert "w^{(k)}" in labels and "X" not in labels
