"""What the built-in lecture says, and how it lies on the page."""

import re
from pathlib import Path

import pytest

from tests.handouts.pages import emptiness, printed, texts


def lecture(cli, sections, *flags):
    cli("handout", "--sections", sections, *flags, "-o", "lecture.txt")
    return Path("lecture.txt").read_text("utf-8")


@pytest.mark.parametrize(
    ("flags", "searches"),
    [
        ((), ["f(α, 1)", "f(1 + α, 1)", "f(3, α)"]),
        (("--alpha", "step", "--unknown", "λ"), ["f(1 + λ, 1)", "f(λ, 1)", "f(3, 1 + λ)"]),
    ],
)
def test_the_first_search_is_worked_both_ways(cli, flags, searches):
    text = lecture(cli, "example", *flags)
    assert re.findall(r"φ\(.\) = (f\(.*?\))", text)[:3] == searches and "not a step" not in text


def test_the_lecturers_letter_is_used_throughout(cli):
    assert "α" not in lecture(cli, "all", "--unknown", "λ", "--alpha", "step", "--copy", "teacher")


def test_the_optional_sections(cli):
    text = lecture(cli, "powell,comparison,lasso")
    assert "After 6 searches it is exactly at the minimiser [4, 2]ᵀ" in text
    assert re.search(r"Conjugate gradients +│ +2 │ +2 │", text) and re.search(r"Newton's method +│ +1 │ +0 │", text)
    assert re.search(r"3 │ 1.5 │ 1.5 │ +0 │ 2", text) and "the threshold sets w₃ to zero" in text


def test_an_example_with_several_methods_ends_with_their_comparison(cli, write):
    write("a.toml", '[[example]]\nobjective = "x^2+xy+y^2"\nstart = [1, 2]\nrounds = 1\nmethod = ["powell", "newton"]')
    text = cli("handout", "a.toml").stdout
    assert text.count("The methods compared") == 1 and text.index("Example 2") < text.index("The methods compared")


def test_each_idea_is_a_paragraph_of_its_own(cli):
    text = cli("handout", "--sections", "idea,optimality").stdout
    assert not re.search(r"[.:]\n[A-Z]", text)


@pytest.mark.parametrize(("suffix", "lang"), [("pdf", "en"), ("pdf", "zh"), ("tex", "en")])
def test_no_page_is_a_third_empty(cli, program, chinese_font, suffix, lang):
    cli("handout", "--sections", "all", "--lang", lang, "-o", f"lecture.{suffix}")
    pdf = printed(program, f"lecture.{suffix}")
    assert max(emptiness(pdf)) < 0.3
    assert 11 <= len(texts(pdf)) <= 14
