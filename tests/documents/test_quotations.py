import pytest

from cdtutor import Problem, check, render, save
from cdtutor.documents.prose.quotations import quotation
from cdtutor.handins.blocks import Line, Paragraph, Place
from cdtutor.handins.reading import read

PROBLEM = Problem.parse("x1^2+2x2^2-4x1-2x1x2", start=[1, 1], rounds=1)


@pytest.mark.parametrize(
    ("line", "parts"),
    [
        (r"So $∆ = \frac{3}{2}$.", ["So ", r"\Delta = \frac{3}{2}", "."]),
        (r"x_{1} = 3, \quad \{y\}", ["", "x_1", " = 3,\N{EM SPACE}{y}"]),
        (r"$\input{a}$ or $x$", ["", "…", " or ", "x", ""]),
        ("a $" + "x + " * 10 + "1$", ["a ", "…"]),
        ("a" * 40, ["a" * 30, "…"]),
    ],
)
def test_words_and_formulas(line, parts):
    assert quotation(line, "markdown", 30) == parts


def report_on(text):
    return check(PROBLEM, [Paragraph((Line(text, Place(1, "paragraph", 1), "object"),))])


def test_a_line_that_was_not_checked_is_still_typeset():
    assert r"&lt;So $x_1 = \frac{6}{2} \oplus$" in render(report_on(r"<So $x_1 = \frac{6}{2} ⊕$"))


@pytest.mark.parametrize("ending", ["pdf", "docx"])
@pytest.mark.parametrize(
    "formula",
    [r") = \frac{LONG}{2} = LONG", r"x_1 = 1 + \frac{LONG + LONG + LONG}{2} 3", r"y = \left| LONG = LONG \right|"],
)
def test_a_long_formula_is_cut_only_where_it_can_be(formula, ending, tmp_path):
    formula = formula.replace("LONG", " + ".join(["12345"] * 6))
    save(report_on(f"Then ${formula}$"), path := tmp_path / f"a.{ending}")
    assert sum(line.text.count("12345") for block in read(path.read_bytes(), path.name) for line in block.lines) >= 12


def test_an_emoji_that_no_font_has_costs_no_feedback(tmp_path):
    save(check(PROBLEM, "x1 = 3 \N{SHAKING FACE}"), path := tmp_path / "a.pdf")
    assert "x1 = 3" in "".join(line.text for block in read(path.read_bytes(), "a.pdf") for line in block.lines)
