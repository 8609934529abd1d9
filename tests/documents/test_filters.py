import pytest

from cdtutor.documents.writing.filters import glued
from cdtutor.documents.writing.respelling import for_typst, for_word, mended_typst, stretched
from cdtutor.errors import printable
from cdtutor.pandoc import pandoc


@pytest.mark.parametrize(
    ("typed", "expected"),
    [
        (r"\|x\|^2", r"\left\Vert x\right\Vert ^2"),
        (r"||x||", r"\left\Vert x\right\Vert"),
        (r"|z|-1", r"\left\vert z\right\vert -1"),
        (r"\left\lVert x\right\rVert", r"\left\Vert  x\right\Vert"),
        (r"P(a|b)+P(c|d)", None),
        (r"\frac{a|b}{c|d}", r"\frac{⯑a|b}{c|d}"),
        (r"\left|x\right|", None),
        (r"\begin{array}{c|c|c}", None),
    ],
)
def test_only_bars_that_are_a_pair_are_stretched(typed, expected):
    assert for_typst(typed) == (expected or typed)


def test_a_bracket_that_spans_rows_is_closed_in_each():
    assert stretched(r"= \Bigl(a + \Bigl(b\Bigr)") == r"= \left(a + \left(b\right)\right."
    assert stretched(r"c\Bigr)^2") == r"\left.c\right)^2"


def test_punctuation_stays_with_its_own_formula():
    x = "<math><mi>x</mi></math>"
    assert glued(f"{x} 与 {x}。") == f'{x} 与 <span class="glued">{x}。</span>'


@pytest.mark.parametrize(
    ("typed", "expected"),
    [
        (r"[0, (a)^2)", r"\left[0, \left(a\right)^2\right)"),
        (r"X^{\ast} + [z]_+", r"X^{\text{*}} + \left[z\right]_{\text{+}}"),
        (r"(\sqrt[3]{x} \rightarrow \left(a\right))", r"\left(\sqrt[3]{x} \rightarrow \left(a\right)\right)"),
        (r"= 2(a + {b)}", "\\text{\u200b}= 2\\text{(}a + {b\\text{)}}"),
    ],
)
def test_word_gets_no_lone_bracket_or_operator(typed, expected):
    assert for_word(typed) == expected


def test_a_name_keeps_its_joiners_and_loses_terminal_codes():
    assert printable("a\u200cb\x1b[2J\u202e") == "a\u200cb?[2J?"


@pytest.mark.parametrize(
    ("latex", "typst"),
    [
        (r"\frac{a}{\frac{b}{c}}", "frac(a, frac(b, c))"),
        (r"\frac{\frac{a}{b}}{c}", "frac(frac(a, b), c)"),
        (r"\frac12^2", "frac(1, 2)^2"),
    ],
)
def test_a_fraction_keeps_its_meaning_in_a_pdf(latex, typst):
    converted = mended_typst(pandoc(f"${for_typst(latex)}$".encode(), "--from=markdown", "--to=typst"))
    assert converted.decode().strip() == f"${typst}$"
