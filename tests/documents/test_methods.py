import json
import re
import subprocess
import zipfile

import pytest

from cdtutor import InputError, Problem, ProblemSet, render, save, solve
from cdtutor.problems.keys import METHODS
from cdtutor.wording import LANGUAGES

NOTES = "x1^2+2x2^2-4x1-2x1x2"
LAB = f"""
title = "Lab 4"
objective = "{NOTES}"
start = [1, 1]
eps = 0.1
method = ["coordinate", "gradient", "newton"]
step = 0.25
alpha = "none"
"""


def solved(method, objective=NOTES, start=(1, 1), **keys):
    return solve(Problem.parse(objective, start=start, method=method, **keys))


@pytest.fixture(scope="module")
def variety():
    """Every method, on objectives whose formulas and numbers are short, long and rounded."""
    four = "3w^2+5x^2+7y^2+9z^2+4xy+wx+6yz+2xz-x-2y-3z-w/7"
    eight = "+".join(f"(x{i}-x{i + 1}/3-{i})^2" for i in range(1, 8)) + "+x8^4"
    problems = [(NOTES, [1, 1]), (four, [1, 2, 3, 4]), (eight, [1.5] * 8), ("e^(x-2y)+ln(1+e^(3y-x))+x^2+y^4", [1, 2])]
    sets = (
        ProblemSet.parse(f, start=start, method=METHODS, step=0.3, halving=True, rounds=2, eps=0.01)
        for f, start in problems
    )
    return [solve(problem) for each in sets for problem in each]


@pytest.mark.parametrize(
    ("solution", "words"),
    [
        (
            lambda: solved("powell", rounds=1),
            [
                "X_r⁽¹⁾ = 2X₂⁽¹⁾ − X₀⁽¹⁾ = 2[3, 1.5]ᵀ − [1, 1]ᵀ = [5, 2]ᵀ",
                "F₃ = f(X_r⁽¹⁾) = f(5, 2) = −7",
                "Δ_m = max(Δ₁, Δ₂) = max(4, 0.5) = 4",
                "Here F₃ < F₀.",
                "Here 1.25 < 32.",
                "Drop S₁ and append S₃",
                "X₃⁽¹⁾ = X₂⁽¹⁾ + α S₃ = [3.8, 1.7]ᵀ",
            ],
        ),
        (lambda: solved("powell", "x^2+y^2", rounds=1), ["Here F₃ = F₀.", "Keep the directions", "X₀⁽²⁾ = X₂⁽¹⁾"]),
        (lambda: solved("powell-basic", start=[3, 1], rounds=1), ["linearly dependent"]),
        (
            lambda: solved("steepest", rounds=1),
            ["∇f(X) = [2x₁ − 2x₂ − 4, −2x₁ + 4x₂]ᵀ", "d⁽⁰⁾ = −g⁽⁰⁾ = [4, −2]ᵀ", "80α − 20 = 0 ⟹ α = 0.25"],
        ),
        (lambda: solved("steepest", rounds=1, lipschitz=8), ["L‖d⁽⁰⁾‖² = 160"]),
        (lambda: solved("conjugate", rounds=2), ["β⁽¹⁾ = ‖g⁽¹⁾‖²/‖g⁽⁰⁾‖²", "+ 0.25[4, −2]ᵀ = [2, 1.5]ᵀ"]),
        (lambda: solved("newton"), ["[2, −2; −2, 4] d⁽⁰⁾ = [4; −2] ⟹ d⁽⁰⁾ = [3, 1]ᵀ"]),
        (lambda: solved("newton", "x^4+y^2", [0, 1]), ["is singular", "breaks down in round 1"]),
        (lambda: solved("newton", "x^2-y^2", [1, 2]), ["not positive definite", "makes f rise"]),
        (lambda: solved("newton", "x-ln(x)", [3]), ["is undefined or too large"]),
        (lambda: solved("gradient", step=0.1, rounds=1), ["[1, 1]ᵀ − 0.1[−4, 2]ᵀ = [1.4, 0.8]ᵀ"]),
        (lambda: solved("gradient", step=1, rounds=1), ["f(X⁽¹⁾) = 17, whereas f(X⁽⁰⁾) = −3"]),
        (lambda: solved("gradient", step=1, halving=True, rounds=1), ["f(Y) > f(X⁽⁰⁾)", "to t = 0.5", "to t = 0.25"]),
        (
            lambda: solved("newton", "sqrt(1+x^2)", [2]),
            ["H⁽⁰⁾ = ∇²f(X⁽⁰⁾) ≈ 0.089443", "cannot be told from a singular"],
        ),
        (
            lambda: solved("steepest", "x^2+25y^2", [2, 2], line_search="golden", rounds=1),
            ["A dash", "α ≥ 0"],
        ),
        (lambda: solved("gradient", step=100), ["The run diverges"]),
        (lambda: solved("coordinate", line_search="golden-reuse", rounds=1), ["keeping one inner point", "used again"]),
    ],
)
def test_the_solution_says(solution, words):
    text = render(solution(), "text")
    assert [word for word in words if word not in text] == []


@pytest.mark.parametrize("method", METHODS[1:])
def test_no_other_method_is_spoken_of_as_coordinate_descent(method):
    solution = solved(method, **{"step": 0.1} if method == "gradient" else {})
    assert not any(word in render(solution, "text").lower() for word in ("coordinate", "recurrence", "shrinks"))
    assert not any(word in render(solution, "text", lang="zh") for word in ("坐标轮换", "递推", "每轮乘以"))


def test_a_probe_that_is_not_allowed_is_given_no_value():
    text = render(solved("steepest", "x^2+25y^2", [2, 2], line_search="golden", rounds=1), "text")
    assert re.search(r"−0.200000 │ +−\n", text) and "∞" not in text


def test_points_keep_their_numbers_whatever_the_first_round():
    text = render(solved("steepest", rounds=1, eps=1), "text", first_round=0)
    assert all(word in text for word in ("Round 0", "g⁽⁰⁾ = ∇f(X⁽⁰⁾)", "‖∇f(X⁽ᵏ⁺¹⁾)‖ ≤ ε", "X⁽¹⁾ = X⁽⁰⁾ + α d⁽⁰⁾"))


def test_json_has_the_quantities():
    data = json.loads(render(solved("conjugate"), "json"))
    assert data["method"] == "conjugate"
    assert data["rounds"][1]["quantities"] == {"g": ["-1", "-2"], "beta": "1/4", "d": ["2", "3/2"]}
    assert [round["searches"][0]["point"] for round in data["rounds"]] == [["2", "1/2"], ["4", "2"]]


def test_a_list_sets_a_question_for_each_and_compares_them(cli, write, tmp_path):
    write("lab.toml", LAB)
    text = cli("solve", "lab.toml", "--format", "text").stdout
    assert text.startswith("Lab 4") and "Problem 3: Newton's method" in text
    rows = [
        [cell.strip() for cell in line.split("│")][:3]
        for line in text.partition("compared")[2].splitlines()
        if "│" in line
    ]
    assert rows[1:] == [
        ["Coordinate descent", "5", "10"],
        ["Gradient descent", "15", "0"],
        ["Newton's method", "1", "0"],
    ]
    cli("solve", "lab.toml", "-o", "key.md")
    assert [file.name for file in tmp_path.glob("*.svg")] == ["key-figure-1.svg"]
    assert "The methods compared" not in cli("solve", "lab.toml", "--id", "2").stdout


def test_the_methods_of_a_numbered_problem_are_its_parts(write):
    file = write("set.toml", LAB + "[[problem]]\n[[problem]]\nmethod = 'powell'\n")
    problems = ProblemSet.load(file)
    assert problems.ids == ("1a", "1b", "1c", "2")
    assert [(p.method, p.step, p.alpha) for p in problems][:2] == [
        ("coordinate", None, "none"),
        ("gradient", 0.25, "step"),
    ]
    with pytest.raises(InputError, match="no use for this key"):
        ProblemSet.load(file, method="steepest", alpha="step")


@pytest.mark.parametrize("lang", LANGUAGES)
def test_latex_fits_the_page(variety, lang, tmp_path, program):
    save(variety, tmp_path / "a.tex", lang=lang)
    for _ in range(2):
        subprocess.run(
            [program("xelatex" if lang == "zh" else "pdflatex"), "-interaction=nonstopmode", "-halt-on-error", "a.tex"],
            cwd=tmp_path,
            check=True,
            capture_output=True,
        )
    log = (tmp_path / "a.log").read_text(errors="replace")
    assert [line for line in log.splitlines() if line.startswith(("Overfull", "Missing character"))] == []


def test_every_format(variety, tmp_path, chinese_font):
    runs = variety[: len(METHODS)]
    save(runs, tmp_path / "a.pdf", lang="zh")
    save(runs, tmp_path / "a.docx")
    assert (tmp_path / "a.pdf").read_bytes().startswith(b"%PDF")
    word = zipfile.ZipFile(tmp_path / "a.docx").read("word/document.xml").decode()
    assert "<m:m>" in word and "\\begin" not in word
    page = render(variety, "html")
    assert "<mtable" in page and "merror" not in page
