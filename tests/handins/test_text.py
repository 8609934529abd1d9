import pytest

from cdtutor import InputError, Problem, check
from cdtutor.handins.blocks import Line, Paragraph, Place
from cdtutor.handins.text import read, written


def outline(text):
    return [
        (type(block).__name__, [line.place.line for line in block.lines if line.text.strip()]) for block in read(text)
    ]


def test_markdown_keeps_indented_working_and_tells_code_from_output():
    text = "# Title\r\n\r\n    x = 3\r\n```python\r\nx = 1\r\n```\r\n```\r\n1 3.0\r\n```\r\nRound 2\r\n---\r\ny = 2"
    assert outline(text) == [
        ("Heading", [1]),
        ("Paragraph", [3]),
        ("Code", [4, 5, 6]),
        ("Output", [7, 8, 9]),
        ("Heading", [10, 11]),
        ("Paragraph", [12]),
    ]


def test_a_program_with_no_fence_is_code():
    text = "x = 3\n\nx, y = 1, 1\nfor k in range(2):\n    x = y + 2\nprint(x, y)\nIt printed\n3 1.5"
    assert outline(text) == [("Paragraph", [1]), ("Code", [3, 4, 5, 6]), ("Paragraph", [7, 8])]


LATEX = r"""\documentclass{article}
\newcommand{\ee}{\varepsilon}
\begin{document}
\section{Run} % x = 9
$\ee = 5\%$
\begin{tikzpicture}
\draw (0, 0) -- (1, 1);
\end{tikzpicture}
\begin{lstlisting}
print("{ 100%")
\end{lstlisting}
\begin{tabular}{|c|c|c|} \hline
$k$ & \multicolumn{2}{c}{point} \\ \hline
1 & $\begin{pmatrix}3 \\ 1\end{pmatrix}$ &
  $-7$ \\
\end{tabular}
The end.
\end{document}
x = 9"""


def test_latex_gives_what_is_printed():
    assert outline(LATEX) == [
        ("Paragraph", [3]),
        ("Heading", [4]),
        ("Paragraph", [5]),
        ("Figure", [6, 7, 8]),
        ("Code", [9, 10, 11]),
        ("Table", [13, 14]),
        ("Paragraph", [17, 18]),
    ]
    _, heading, paragraph, _, _, table, _ = read(LATEX)
    assert (heading.lines[0].text, paragraph.lines[0].text) == (r"\section{Run}", r"$\varepsilon  = 5\%$")
    assert [row.cells for row in table.lines] == [
        ("$k$", "point", ""),
        ("1", r"$\begin{pmatrix}3 \\ 1\end{pmatrix}$", "$-7$"),
    ]


def test_latex_that_does_not_compile_loses_no_line():
    assert outline("\\section{A}\n$x = {3\n\\end{align}\ny = 2}}\n\\frac") == [
        ("Heading", [1]),
        ("Paragraph", [2, 3, 4, 5]),
    ]


def test_deep_latex_is_refused():
    with pytest.raises(InputError, match="deep"):
        read("\\section{A}" + "{" * 5000)


def test_a_doubt_that_went_into_a_text_box_is_not_called_an_old_equation():
    doubted = Paragraph((Line("x1 = 3", Place(1, "page", 1, 1), "layout"),))
    (claim,) = check(Problem.parse("x1^2+x2^2", start=[1, 1]), read(written([doubted]))).claims
    assert claim.verdict == "unchecked" and "Type that part again" in claim.error.message()
