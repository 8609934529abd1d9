"""Where lines break on the printed page."""

import re

import pypdfium2
import pytest

from cdtutor import Problem, save, solve
from cdtutor.documents.writing.lines import phrases, rows
from tests.handouts.pages import printed, texts

THREE = Problem.parse("3x^2+5y^2+7z^2+4xy+6yz+2xz-x-2y-3z", start=[1, 2, 3], eps="0.001")


def is_whole(latex):
    return latex.count("(") == latex.count(")") and latex.count("[") == latex.count("]")


def test_a_long_formula_in_a_sentence_breaks_only_after_its_first_value():
    point = r"X^{\ast} = [1.333333, -2.666667, 3.142857]^T"
    assert phrases(point + r" \approx [1.33, -2.67, 3.14]^T") == [point, r"\approx [1.33, -2.67, 3.14]^T"]


def test_a_display_breaks_outside_its_brackets():
    lines = rows([r"\varphi(\alpha)", "= " + " + ".join(["(1.25 - 3.5 + 7.125)^2"] * 9)], 70, True)
    assert len(lines) > 2 and all(is_whole(right) for _, right in lines)


@pytest.mark.parametrize("suffix", ["pdf", "tex"])
def test_a_formula_stays_on_its_line_wherever_it_falls(cli, write, program, suffix):
    formulas = r"$f(X) = 123$ and $\lVert 456 - 789 \rVert$"
    paragraphs = "\n\n".join(f"{'on ' * count}{formulas}" for count in range(20, 36))
    cli("handout", write("a.toml", f"sections = []\ntext = '''{paragraphs}'''"), "-o", f"a.{suffix}")
    heights = []
    for page in pypdfium2.PdfDocument(printed(program, f"a.{suffix}")):
        text = page.get_textpage()
        letters = [chr(pypdfium2.raw.FPDFText_GetUnicode(text, i)) for i in range(text.count_chars())]
        heights += [text.get_charbox(i)[1] for i, letter in enumerate(letters) if letter in "(349"]
    assert len(heights) == 4 * 16
    assert all(abs(first - last) < 5 for first, last in zip(heights[::2], heights[1::2], strict=True))


@pytest.mark.parametrize("suffix", ["pdf", "tex"])
def test_a_steps_marks_stay_on_their_line(cli, program, suffix):
    cli("solve", "x^2+xy+2y^2-7x", "--start", "1,2", "--rounds", 2, "--points", 15, "--marks", "-o", f"a.{suffix}")
    text = "".join(texts(printed(program, f"a.{suffix}")))
    assert len(re.findall(r"\[[\d.]+ for the \w+\]", text)) == 8


@pytest.mark.parametrize("numbers", ["auto", "fraction"])
def test_a_table_of_long_fractions_keeps_clear_of_its_row_numbers(tmp_path, numbers):
    save(solve(THREE), tmp_path / "a.pdf", numbers=numbers, detail=0)
    text = pypdfium2.PdfDocument(tmp_path / "a.pdf")[0].get_textpage()
    letters = "".join(chr(pypdfium2.raw.FPDFText_GetUnicode(text, i)) for i in range(text.count_chars()))
    starts = list(re.finditer(r"\n(\d) ?(\()", letters))
    assert len(starts) >= 5
    assert all(text.get_charbox(row.start(1))[2] + 8 < text.get_charbox(row.start(2))[0] for row in starts)
