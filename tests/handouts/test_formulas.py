import json
import re
import subprocess
from contextlib import suppress
from pathlib import Path
from random import Random

import pytest

from cdtutor import InputError
from cdtutor.documents.options import SUFFIXES, Options
from cdtutor.documents.prose import commands
from cdtutor.documents.prose.formulas import formula
from cdtutor.documents.writing.binary import convert

FORMATS = [format for format in SUFFIXES if format != "json"]
AS_WRITTEN = r"""
\argmin_{\alpha \in \R} f({\bf x} + \alpha {\bf e}_i)
\mathop{\arg\min}\limits_{x} f \mbox{ subject to } x \gt 0
\operatorname*{arg\,max}_i |\nabla_i f| \quad {\rm s.t.}\ \bm\beta \in {\cal C} \cap D
x₁² + α·∇f ≤ \frac12 ε
\begin{vmatrix} 2 & -2 \\ -2 & 4 \end{vmatrix} = {8 \over 2}, A \otimes B, \bigcap_i S_i
\begin{align*} f(x) &= x^2 \\[2pt] [a] &= \widetilde x_\min \nonumber \\ \end{align*}
a &= b \\ c &= d
S(\rho) = \begin{cases} \rho - \lambda & \text{if $\rho > \lambda$} \\ 0 & \text{if ρ ≤ λ, 50\%} \end{cases}
\sum_{\substack{j = 1 \\ j \ne i}}^n a_j \left< u, v \right> \not= \sqrt[3]{x} \hspace{1em} {n \choose k}
\left\{ \begin{aligned} a &= b \\ c &= d \end{aligned} \right. \iff \boxed{x = \begin{Vmatrix} a \\ b \end{Vmatrix}}
\begin{array}{c|l} a & b \\ \hline c & d \end{array}
""".strip().split("\n")  # fmt: skip


def every_command():
    yield from (f"a {name} b" for name in sorted(commands.SYMBOLS))
    yield from (rf"a \not{relation} b" for relation in commands.NEGATED)
    yield from (f"a {name}{'{X}' * count}" for name, count in commands.ARGUMENTS.items())
    yield from (
        f"a {name}{{X}}{{y}}" for name in [*commands.ALIASES, *commands.TEXTS, *commands.STYLES] if "igm" not in name
    )
    yield from (f"{{a {name} b}}" for name in [*commands.FONTS, *commands.BETWEEN])
    yield from (rf"\left{one} a \right{other}" for one in commands.DELIMITERS for other in commands.DELIMITERS)
    yield r"\left\{ a \middle| b \right\}"
    yield from (f"{size}( a" for size in [*commands.SIZES[1:], r"\bigm", r"\Bigm"])
    for name in [*commands.COLUMNS, *commands.ENVIRONMENTS, *commands.BARRED]:
        yield rf"\begin{{{name}}} a \\ b \end{{{name}}}"


def drawn(count, seed):
    """Pieces in any order, which is mostly nonsense. What is accepted must still be set."""
    random = Random(seed)
    pieces = r"""x y 1 2 + - = ( ) [ ] | \| ' , . * / < ; ! ~ ^ _ ^ _ { } { } { } & \\ α ² \frac \sqrt \hat \bf \text
    \left( \right) \left. \right| \sum \min \limits \not \over \big \quad \, \mathbf \argmin \otimes \underset \hline
    \displaystyle \operatorname \underbrace \mathop \begin{cases} \end{cases} \begin{pmatrix} \end{pmatrix}""".split()
    for _ in range(count):
        latex = " ".join(random.choices(pieces, k=random.randint(1, 7)))
        with suppress(InputError):
            formula(latex, "latex")
            yield latex


def handout(write, formulas):
    text = "\n\n".join(f"Inline $${latex}$$, and\n\n$${latex}$$" for latex in formulas)
    return write("h.toml", f"sections = []\ntext = {json.dumps(text, ensure_ascii=False)}")


@pytest.mark.parametrize("format", FORMATS)
def test_what_is_accepted_is_set_in_every_format(cli, write, program, format):
    output = Path(f"h{SUFFIXES[format]}")
    cli("handout", handout(write, [*AS_WRITTEN, *every_command(), *drawn(1500, seed=0)]), "-o", output)
    if format == "latex":
        run = subprocess.run([program("pdflatex"), "-interaction=nonstopmode", output], capture_output=True)
        assert re.findall(r"(?m)^!.*\n.*\n.*", run.stdout.decode(errors="replace")) == []
    if format in ("html", "text"):
        assert not re.search(r"\\[A-Za-z]{2}", output.read_text("utf-8"))


@pytest.mark.parametrize(
    ("latex", "words"),
    [
        (r"\textcolor{red}{x}", r"has \textcolor,"),
        (r"{\color{red} x}", r"has \color,"),
        (r"x \tag{1}", r"has \tag,"),
        (r"\text{\input{x}}", r"has \input,"),
        (r"\def\a{b}", r"has \def,"),
        (r"\begin{tikzpicture}\end{tikzpicture}", r"has \begin{tikzpicture},"),
        ("50% of x", "has %,"),
        ("x^^41", "cannot be typeset"),
        ("x_1_2", "cannot be typeset"),
        (r"\frac{1}{2", "cannot be typeset"),
        (r"\left( x", "cannot be typeset"),
        (r"\begin{cases} a & b & c \end{cases}", "cannot be typeset"),
    ],
)
def test_the_rest_gets_one_message_in_every_format(cli, write, latex, words):
    file = handout(write, [latex])
    (message,) = {cli("handout", file, "-o", f"h{SUFFIXES[format]}", status=2).stderr for format in FORMATS}
    assert latex in message and words in message


@pytest.mark.parametrize("grid", ["matrix}", "Vmatrix}", "array}{c}", "aligned}", "gathered}"])
def test_a_grid_does_not_break_the_formula_around_it_in_pdf(cli, write, program, grid):
    latex = rf"1 = \begin{{{grid} 7 \\ 8 \\ 9 \end{{{grid.partition('}')[0]}}} + \boxed{{2}}"
    cli("handout", write("h.toml", f"sections = []\ntext = '$${latex}$$'"), "-o", "h.pdf")
    page = subprocess.run([program("pdftotext"), "-layout", "h.pdf", "-"], capture_output=True, text=True).stdout
    assert re.search(r"1 *=.*8.*\+ {0,3}2", page), page


def test_pandocs_own_refusal_is_put_in_our_words():
    with pytest.raises(InputError, match=r"the mathematics \\oddity cannot be typeset"):
        convert([r"$\oddity$"], {}, Options(format="docx"))


@pytest.mark.parametrize(
    ("latex", "portable", "text"),
    [
        (r"{\bf x}_i + y", r"{\mathbf{x}}_i + y", "𝐱_i + y"),
        (r"\argmin_x f", r"\operatorname*{arg\,min}_x f", "arg min_x f"),
        (r"{a + b \over 2} \lt αx²", r"{\frac{a + b}{2}} < \alpha x^2", "((a + b)/2) < αx^2"),
        (r"x，\mbox{若 $y$ 为正}", r"x,\text{若 }y\text{ 为正}", "x, 若 y 为正"),
    ],
)
def test_a_formula_keeps_its_meaning(latex, portable, text):
    assert (formula(latex, "pdf"), formula(latex, "text")) == (portable, text)
