import io
import re
import subprocess
from fractions import Fraction
from itertools import groupby
from random import Random

import matplotlib.figure
import pypdf
import pytest
from PIL import Image

from cdtutor import InputError, Problem, check
from cdtutor.handins.blocks import Code, Figure, Heading, Output, Paragraph, Picture
from cdtutor.handins.pdf.characters import character
from cdtutor.handins.pdf.document import read
from cdtutor.handins.pdf.fonts import respell_bitmaps
from cdtutor.handins.pdf.lines import joined, with_dollars
from cdtutor.handins.pdf.pieces import Piece
from tests.handins.typesetting import HAND, by_typst, lines_of, spelling, typeset
from tests.marking.students import Student
from tests.quadratics import draw

TYPESETTERS = ["pdflatex", "xelatex", "typst", "libreoffice"]


def formula(random, depth=2):
    def number():
        return random.choice([str(random.randint(1, 30)), f"{random.uniform(0, 9):.2f}"])

    def entry():
        return random.choice(["", "-"]) + random.choice([number(), rf"\frac{{{number()}}}{{{number()}}}"])

    def term():
        simple = [number(), number() + "x_{1}^{2}", r"\alpha ", "x_{2}^{(k+1)}", "e^{x^{2}}", r"\varphi'(y)"]
        if not depth or random.random() < 0.3:
            return random.choice(simple)
        a, b = formula(random, depth - 1), formula(random, depth - 1)
        vector = r"\begin{pmatrix}" + r" \\ ".join(entry() for _ in range(random.randint(2, 3))) + r"\end{pmatrix}"
        built = [rf"\frac{{{a}}}{{2+{b}}}", rf"\sqrt{{{a}}}", rf"\left({a}\right)^{{2}}", rf"\left|{a}\right|"]
        return random.choice(built + [vector] * (depth == 2))

    return random.choice("+-").join(term() for _ in range(random.randint(1, 2)))


@pytest.mark.parametrize("typesetter", TYPESETTERS)
def test_a_formula_is_rebuilt_exactly_or_is_in_doubt(typesetter, tmp_path, program):
    random = Random(typesetter)
    formulas = [f"y={formula(random).strip()}" for _ in range(60)]
    lines = lines_of(typeset("".join(f"Next\n\n$${text}$$\n\n" for text in formulas), typesetter, tmp_path, program))
    found = [list(run) for is_mark, run in groupby(lines, lambda line: line.text == "Next") if not is_mark]
    sure = [(text, run) for text, run in zip(formulas, found, strict=True) if not any(line.doubt for line in run)]
    assert [[spelling(line.text) for line in run] for _, run in sure] == [[spelling(text)] for text, _ in sure]
    assert len(sure) >= 57


@pytest.mark.parametrize("typesetter", TYPESETTERS)
def test_simulated_students_get_the_verdicts_of_their_source(typesetter, tmp_path, program):
    works = []
    for seed in range(6):
        random = Random(f"{typesetter} {seed}")
        f = draw(random, 2)
        student = Student(random, f, "latex", [None, 3][seed % 2], False, random.randint(1, 20) if seed > 1 else None)
        student.hand = HAND
        text = re.sub(r"(\d+)/(\d+)", r"\\frac{\1}{\2}", student.work(2, Fraction(1, 10**6)))
        works.append((Problem.parse(f.text, start=f.start, rounds=2, eps="1e-6"), text))
    markdown = "".join("Next\n\n" + text.replace("\n", "\n\n") + "\n\n" for _, text in works)
    lines = lines_of(typeset(markdown, typesetter, tmp_path, program))
    found = [list(run) for is_mark, run in groupby(lines, lambda line: line.text == "Next") if not is_mark]

    def verdicts(report):
        return {(claim.line, claim.verdict, claim.mistake) for claim in report.claims}, report.score

    assert not any(line.doubt for line in lines)
    for (problem, text), run in zip(works, found, strict=True):
        assert verdicts(check(problem, "\n".join(line.text for line in run))) == verdicts(check(problem, text))
    assert sum(bool(check(*work).mistakes) for work in works) == 4


@pytest.mark.parametrize("stroke", ["0.5pt", "none", "(_, y) => if y < 2 { (top: 0.5pt) }"])
def test_a_table_has_its_cells_and_its_rules_are_no_fractions(stroke):
    cells = "[k], $x_1$, $x_2$, [1], [3], $3/2$, [2], [], [1.75]"
    (table,) = read(by_typst(f"#table(columns: 3, inset: 8pt, stroke: {stroke}, {cells})"))
    assert [list(map(spelling, row.cells)) for row in table.lines] == [
        ["k", "x_{1}", "x_{2}"],
        ["1", "3", r"\frac{3}{2}"],
        ["2", "", "1.75"],
    ]


def test_white_rules_part_shaded_cells():
    cells = "[-0.5], [-0.25], [-0.125], [-1.5], [-1.25], [-1.125]"
    (table,) = read(by_typst(f"#table(columns: 3, inset: (x: 2pt, y: 5pt), fill: gray, stroke: white, {cells})"))
    assert [spelling(row.text) for row in table.lines] == ["|-0.5|-0.25|-0.125|", "|-1.5|-1.25|-1.125|"]


def test_a_bracket_whose_middle_is_stretched_and_clipped_as_by_mathjax():
    def bracket(head, middle, foot):
        stretched = f"place(horizon, scale(y: 30000%)[${middle}$])"
        return f"#box(baseline: 40%, stack(${head}$, box(width: 7pt, height: 16pt, clip: true, {stretched}), ${foot}$))"

    column = "#box(baseline: 40%, stack(spacing: 6pt, [1], [2], [3]))"
    lines = lines_of(by_typst(f"f = 123456789\n#v(1cm)\n{bracket(*'⎡⎢⎣')} {column} {bracket(*'⎤⎥⎦')}"))
    assert [spelling(line.text) for line in lines] == ["f=123456789", r"\begin{bmatrix}1\\2\\3\end{bmatrix}"]


def test_a_papers_size_that_the_pages_inherit():
    writer = pypdf.PdfWriter(clone_from=io.BytesIO(by_typst("#set page(margin: 1cm)\nx = 3")))
    writer.root_object["/Pages"][pypdf.generic.NameObject("/MediaBox")] = writer.pages[0].pop("/MediaBox")
    writer.write(data := io.BytesIO())
    assert [line.text for line in lines_of(data.getvalue())] == ["x = 3"]


def test_a_running_head_is_no_heading_of_the_table_under_it():
    table = "#table(columns: 3, stroke: none, inset: 7pt, [1], [3], [1.5], [2], [3.5], [1.75])"
    blocks = read(by_typst(f"#set page(header: [Homework #h(1fr) Class two], margin: 50pt)\n{table}"))
    assert [row.cells for row in blocks[1].lines] == [("1", "3", "1.5"), ("2", "3.5", "1.75")]


def test_letters_that_are_made_to_lean_keep_their_spaces():
    assert lines_of(by_typst("#skew(ax: -14deg)[x = 3 so y = 1 2]"))[0].text == "x = 3 so y = 1 2"


def test_a_decimal_point_with_room_after_it_as_in_google_docs():
    assert lines_of(by_typst("x = 0.#h(0.203em)3"))[0].text == "x = 0.3"


def test_a_merged_cell_stands_in_its_first_place():
    (table,) = read(by_typst("#table(columns: 2, table.cell(rowspan: 3, align: horizon)[1], [3], [4], [5])"))
    assert [row.cells for row in table.lines] == [("1", "3"), ("", "4"), ("", "5")]


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("$x^4/4$", [r"\frac{x^{4}}{4}"]),
        ('$ op("arg min", limits: #true)_alpha sum_(i=1)^n root(3, x) $', [r"argmin_{α}∑_{i=1}^{n}\sqrt[3]{x}"]),
        ("$ integral_(-1)^0 root(2n, x) scripts(<=)_m 2 $", [r"∫_{-1}^{0}\sqrt[2n]{x}≤_{m}2"]),
        ("$hat(x) + overline(y z) != arrow(d)$", [r"\hat{x}+\overline{yz}≠\vec{d}"]),
        ("$ cases(2x = 1, 3y = 2) $", ["2x=1", "3y=2"]),
        ("$ cases(2x = 1, 3y = 2) => x = 1 $", [r"\begin{cases}2x=1\\3y=2\end{cases}⇒x=1"]),
        (
            "$ cases(x/2 = 1, y/3 = 2) = cases(x = 2, y = 6.5), z $",
            [r"\begin{cases}\frac{x}{2}=1\\\frac{y}{3}=2\end{cases}=\begin{cases}x=2\\y=6.5\end{cases},z"],
        ),
        ("x = #box(fill: luma(240), radius: 2pt, outset: 2pt)[3]", ["x=3"]),
        ("#h(1fr) x = pq\n\n3\n\nthen", ["x=pq", "3", "then"]),
        ("x = 1 \\ $dot dot dot dot$ \\ y = 2", ["x=1", "⋅⋅⋅⋅", "y=2"]),
        ("#set page(header: [2 Results])\nx = 3 + #pagebreak() 4y", ["2Results", "x=3+4y", "2Results"]),
        ("#underline[x = 3] \\ y = 2", ["x=3", "y=2"]),
        ("x = #strike[5] 3", ["x=3"]),
        ("#rect(radius: 4pt)[x = 3] #rect[y = 2]", ["x=3", "y=2"]),
        ("x#sub[1] = 3#super[2]", ["x_{1}=3^{2}"]),
        ('#set page(numbering: "1")\nx = 3 + \\ 4', ["x=3+4"]),
        ("$underline(x) + underline(phi)_1 = 3$", [r"\underline{x}+\underline{φ}_{1}=3"]),
        ("$w_t i/W + v^2 1/2 + sum_(i=0)^m 1/n$", [r"w_{t}\frac{i}{W}+v^{2}\frac{1}{2}+∑_{i=0}^{m}\frac{1}{n}"]),
        ("$ integral_a^b x = sum_(s:m=n) sum_(w in W) p $", ["∫_{a}^{b}x=∑_{s:m=n}∑_{w∈W}p"]),
        (
            "$ cases(x = 1, y = 2) cases(u = 3, v = 4) $",
            [r"\begin{cases}x=1\\y=2\end{cases}\begin{cases}u=3\\v=4\end{cases}"],
        ),
        ("#grid(columns: 3, gutter: 1.2em, $x + y$, $=$, $2$, $x$, $=$, $1$)", ["x+y=2", "x=1"]),
        ("#align(center)[#underline(offset: 3pt)[x = 3] \\ y = 2]", ["x=3", "y=2"]),
        (
            "$ (R^2 #h(0pt)_i - 1)/(scripts(sum) a) + lim_(n=1)^oo integral.triple_V x $",
            [r"\frac{R_{i}^{2}-1}{∑a}+lim_{n=1}^{∞}∭_{V}x"],
        ),
        ("$ x = (inline(sum) a)/#move(dy: 6pt)[$inline(sum) b$] $", [r"x=\frac{∑a}{∑b}"]),
        (
            '#set math.equation(numbering: "(1)")\n$ f &= 9 + 2y \\ &quad - 6x \\ &= 1 \\ &= 2 $',
            ["f=9+2y-6x", "=1", "=2"],
        ),
        ('#set math.equation(numbering: "(1)")\n$ f = 9 + $ $ 2y $', ["f=9+2y"]),
        ("#set page(header: [Class 2027-01])\nx = 6/2 #pagebreak() $= 3$", ["Class2027-01", "x=6/2", "=3"]),
        ("#list(marker: [–], $x_1 = 3$, [f(3) is less])", ["–x_{1}=3", "–f(3)isless"]),
        ("x#text(0.8em, baseline: 0.08em)[1]#text(0.8em, baseline: -0.41em)[2] = 9", ["x_{1}^{2}=9"]),
        (
            "#set page(margin: (bottom: 28pt), footer: [file:\\/\\/a=b], footer-descent: 6pt)\n"
            "#v(1fr) x = 3 + #pagebreak() 4y",
            ["x=3+4y", "file://a=b", "file://a=b"],
        ),
        ("#rotate(90deg, reflow: true)[$x = 1/2$]", [r"x=\frac{1}{2}"]),
    ],
)
def test_lines(source, expected):
    lines = lines_of(by_typst("#set sub(typographic: false)\n#set super(typographic: false)\n" + source))
    assert [(spelling(line.text), line.doubt) for line in lines] == [(text, None) for text in expected]


@pytest.mark.parametrize(
    "source",
    [
        "$x = cancel(5) 3$",
        "$ x <=_(m=1) 2 $",
        "x = #box(line(length: 8pt), baseline: -3pt) 3",
        "x = #box(polygon(fill: black, (0pt, 0pt), (6pt, 2pt), (3pt, 8pt)))",
        "$ x = 2 vec(3, 4, delim: #none) $",
        "$ x = vec(3, 4, 5, delim: #none) $",
        "$ G = mat(a, b, 1; 2, e, f; g, h, 3; delim: #none, column-gap: #1em) $",
        "$ lr(paren.l mat(1, 2; 3, 4; 5, 6; delim: #none)) $",
        "#table(columns: 2, [#move(dy: 6.5pt)[0.5]], [], [], [])",
        "x#text(8.4pt)[1] = 2",
        "y = x#h(0.3em)#box(baseline: -2.5pt)[2]",
        "$ mat(column-gap: #0pt, 1 thick 2 - 3; 4 - 5 thick 6) $",
        "$ x = lim_(limits(max)_(i < n) d -> 0) 2 $",
        "$ cases(x = 0, x + y + z + w, z = 0) #h(2em) = 6 $",
        "$ x = arrow(a b) $",
        "$ x = sum_(S subset N/{i}) 2 $",
        "x = 3#place(dx: 17pt, dy: -7pt)[8]",
        "#box(width: 900pt)[#h(460pt) x = 1 + 2 + 3 + 4 + 5 + 6 + 7 + 8 = 36]",
        '$ x = mat(1, 2; 3, 4; 5, 6; delim: #("[", none)) $',
    ],
)
def test_what_is_not_accounted_for_puts_its_line_in_doubt(source):
    lines = lines_of(by_typst(source))
    assert lines and all(line.doubt == "layout" for line in lines)


AS_MMAP = "".join(  # that package maps each glyph to its command
    rf"\pdfglyphtounicode{{{glyph}}}{{{' '.join(f'{ord(letter):04X}' for letter in command)}}}"
    for glyph, command in {"lambda": r"\lambda ", "minus": " - ", "summationdisplay": r"\sum "}.items()
)
TEX = {
    r"\int_0^1 x \\ \int_0^1 y": ["∫_{0}^{1}x", "∫_{0}^{1}y"],
    r"u=e^{a+\left(r-\frac12\right)t}": [r"u=e^{a+(r-\frac{1}{2})t}"],
    r"\begin{pmatrix}1&2\\\vdots&\ddots\\3&4\end{pmatrix}": [r"\begin{pmatrix}1&2\\⋮&⋱\\3&4\end{pmatrix}"],
    r"\left[\begin{array}{c|c}1&2\\3&4\end{array}\right]": [r"\begin{bmatrix}1&2\\3&4\end{bmatrix}"],
    r"x=\sum_{k=i+1}^n a_k \leq 7.25 \cdot \lambda - \|y\|": ["x=∑_{k=i+1}^{n}a_{k}≤7.25·λ-||y||"],
}


@pytest.mark.parametrize(
    "start",
    [
        r"\documentclass{article}",
        r"\documentclass[14pt]{extarticle}",  # whose ∑ stays small
        r"\documentclass{article}" + AS_MMAP,
        r"\documentclass{article}\pdfmapfile{}",  # whose fonts are bitmaps without names
    ],
)
def test_texs_own_ways(start, tmp_path, program):
    body = "".join(rf"\begin{{gather*}}{formula}\end{{gather*}}" for formula in TEX)
    (tmp_path / "a.tex").write_text(rf"{start}\usepackage{{amsmath}}\begin{{document}}{body}\end{{document}}")
    subprocess.run([program("pdflatex"), "-interaction=batchmode", "a"], cwd=tmp_path, check=True, capture_output=True)
    lines = lines_of((tmp_path / "a.pdf").read_bytes())
    assert [(spelling(line.text), line.doubt) for line in lines] == [
        (text, None) for each in TEX.values() for text in each
    ]


def test_a_table_that_is_lined_up_with_spaces():
    (table,) = read(by_typst("x y f \\ 1.0 -2.5 3 \\ 4.5 -1.0 2"))
    assert [spelling(row.text) for row in table.lines] == ["|x|y|f|", "|1.0|-2.5|3|", "|4.5|-1.0|2|"]


@pytest.mark.parametrize(
    ("cell", "width", "whole"),
    [(r"\- \ 0.125", 60, "-0.125"), (r"\-0.12 \ 5", 35, "-0.125"), (r"\-0.12 \ 5", 60, None), (r"1.125 \ 5", 35, None)],
)
def test_a_number_that_breaks_in_its_cell(cell, width, whole):
    (row,) = lines_of(by_typst(f"#table(columns: ({width}pt, 60pt), [{cell}], [0.375])"))
    assert (None if row.doubt else row.cells[0]) == whole


def test_brackets_that_are_drawn_as_one_path():
    def outline(x, side):
        corners = [(0, 0), (4, 0), (4, 1), (1, 1), (1, 29), (4, 29), (4, 30), (0, 30)]
        first, *rest = (f"({x + side * dx}pt, {y}pt)" for dx, y in corners)
        return (
            f"curve.move({first}), "
            + "".join(f"curve.line({point}), " for point in rest)
            + 'curve.close(mode: "straight"), '
        )

    drawn = f"place(dy: -4pt, curve(fill: black, {outline(-7, 1)}{outline(13, -1)}))"
    (line,) = lines_of(by_typst(f"x = #h(8pt) #box(baseline: 8pt, {drawn} + stack(spacing: 8pt, [1], [2]))"))
    assert (spelling(line.text), line.doubt) == (r"x=\begin{bmatrix}1\\2\end{bmatrix}", None)


def test_an_underscore_that_tex_draws(tmp_path, program):
    assert [line.text for line in lines_of(typeset(r"x\_1 = 3", "pdflatex", tmp_path, program))] == ["x_1 = 3"]


def test_a_decimal_comma_that_tex_sets_as_a_lists(tmp_path, program):
    lines = lines_of(typeset("$x=0,25$\n\n$(1.5,2)$\n\n$(0{,}5,1{,}25)$\n\n$(1,2,-3)$", "pdflatex", tmp_path, program))
    assert [line.text for line in lines] == ["x = 0,25", "(1.5, 2)", "(0,5, 1,25)", "(1, 2, −3)"]


def test_kinds_and_places():
    curve = "curve(curve.move((0pt, 0pt)), curve.quad((50pt, 160pt), (100pt, 0pt)))"
    plot = f"#box({curve} + place(dx: 40pt, dy: -50pt)[(3, 1)])"
    listings = "```\ndef f(x):\n    y = 2\n```\nIt printed\n```\n1   3.0\n```"
    source = f"= Round one\nx = 3\n{listings}\n{plot}\n#pagebreak()\nz = 1"
    blocks = read(by_typst(source))
    assert list(map(type, blocks)) == [Heading, Paragraph, Code, Paragraph, Output, Figure, Paragraph]
    assert blocks[4].lines[0].text == "1   3.0"
    place = blocks[-1].lines[0].place
    assert place.name() == "page 2, line 1" and 60 < place.box.left < place.box.right < 100 and place.box.top > 760


def test_a_plots_scale_is_no_row_of_numbers():
    plot = "#curve(curve.line((50pt, 80pt)), curve.line((90pt, 0pt)))"
    blocks = read(by_typst(f"#set block(spacing: 3pt)\n{plot}\n#block(range(-5, 5).map(str).join(h(5pt)))"))
    assert list(map(type, blocks)) == [Figure]


def test_white_text_is_read_only_on_a_dark_ground():
    blocks = read(by_typst("#text(white)[x = 5]\n#v(2cm)\n#box(fill: navy, inset: 4pt, text(white)[x = 3])"))
    assert [(type(block), block.lines[0].text) for block in blocks] == [(Picture, ""), (Paragraph, "x = 3")]


def test_equations_between_two_rules_keep_their_rows():
    cells = "[k], [result], [1], $x = 3$, [2], $x = 3.5$"
    (table,) = read(by_typst(f"#table(columns: 2, stroke: (_, y) => (x: 1pt, top: if y < 2 {{ 1pt }}), {cells})"))
    assert [row.cells for row in table.lines[1:]] == [("1", "x = 3"), ("2", "x = 3.5")]


def test_a_table_of_formulas_under_headings():
    cells = "[Round], [First], [Second], [1], $x = 3$, $y = 1.5$, [2], $x = 3.5$, $y = 1.75$"
    (table,) = read(by_typst(f"#table(columns: 3, stroke: none, inset: 7pt, {cells})"))
    assert table.lines[2].cells == ("2", "x = 3.5", "y = 1.75")


def test_a_chinese_comma_parts_no_point():
    assert with_dollars("得 X^{(1)}=[3，1.5]^{T}，停止") == "得 $X^{(1)}=[3，1.5]^{T}$，停止"


@pytest.mark.parametrize(
    ("source", "text"),
    [
        ("#box(width: 210pt)[Then x = 5 - 2 - 1 follows #linebreak(justify: true)]", "Then x = 5 - 2 - 1 follows"),
        ("x = 4#h(0.19em)4", "x = 4 4"),
        ("x = 1#h(0.167em)000", "x = 1000"),
        ("#align(bottom)[x = 3 + \\ #h(1fr) 1]\n#pagebreak() 4y", "x = 3 + 4y"),
    ],
)
def test_spaces(source, text):
    assert [line.text for line in lines_of(by_typst(source))] == [text]


def test_a_lists_dash_is_no_minus():
    assert lines_of(by_typst("#list(marker: [–], $x_1 = 3$)"))[0].text == "– $x_{1} = 3$"


def test_a_footnotes_mark_is_not_taken_for_a_power():
    source = "#set super(typographic: false)\nx = 3#footnote[See above]\n\n$y = 3^1 + 2^2$\n\nz = 3#super[\\[4\\]]"
    lines = lines_of(by_typst(source))
    assert [line.doubt for line in lines] == ["layout", None, "layout", None] and lines[3].text == "1. See above"


def test_two_columns_are_read_one_after_the_other():
    lines = lines_of(by_typst("#set par(justify: true)\n#columns(2)[#lorem(90) x = 1 #colbreak() y = 2 #lorem(90)]"))
    assert "x = 1 y = 2" in " ".join(line.text for line in lines)


def test_a_line_that_runs_into_the_margin_hides_no_column():
    long = "#box(width: 260pt)[y = 2 #h(1fr) 3]"
    lines = lines_of(
        by_typst(f"#set par(justify: true)\n#columns(2)[#lorem(150) x = 1 #colbreak() {long} #lorem(150)]")
    )
    assert "x = 1 y = 2" in " ".join(line.text for line in lines)


def scan(content=b""):
    data = io.BytesIO()
    Image.new("L", (300, 400), 200).save(data, "PDF")
    writer = pypdf.PdfWriter(clone_from=data)
    if content:
        writer.pages[0].merge_page(pypdf.PdfReader(io.BytesIO(content)).pages[0], over=False)
    writer.write(data := io.BytesIO())
    return data.getvalue()


def test_a_scan_is_a_picture_whatever_a_scanner_made_of_it():
    guess = by_typst("#set page(width: 300pt, height: 400pt)\nx = 2.412")
    assert [list(map(type, read(pdf))) for pdf in (scan(), scan(guess))] == [[Picture], [Picture]]


def with_map(pdf, change, name="CambriaMath"):
    """As if Word's equation font or another were in it, with another map from glyphs to characters."""
    writer = pypdf.PdfWriter(clone_from=io.BytesIO(pdf))
    for font in writer.pages[0]["/Resources"]["/Font"].values():
        for part in (font.get_object(), font["/DescendantFonts"][0].get_object()):
            part[pypdf.generic.NameObject("/BaseFont")] = pypdf.generic.NameObject(f"/{name}")
        font["/ToUnicode"].set_data(change(font["/ToUnicode"].get_data()))
    writer.write(data := io.BytesIO())
    return data.getvalue()


@pytest.mark.parametrize(
    "change",
    [
        lambda table: table.replace(b"<0032>", b"<0021>"),  # Word for Mac
        lambda table: table.replace(b"<D835DC65>", b"<D835DC65D835DC65>"),  # Acrobat
    ],
)
def test_a_false_character_map_is_refused(change):
    pdf = by_typst("$x^2 = 4$\n\n" * 10)
    assert not lines_of(with_map(pdf, bytes))[0].doubt
    with pytest.raises(InputError, match=r"such as the \.docx"):
        read(with_map(pdf, change))


def test_letters_that_do_not_look_like_themselves_are_not_believed():
    pdf = with_map(
        by_typst("p + q = $3$"), lambda table: table.replace(b"<0070>", b"<0041>").replace(b"<0071>", b"<0042>")
    )
    assert [(line.doubt, "A" in line.text) for line in lines_of(pdf)] == [("layout", False)]


@pytest.mark.parametrize(
    ("source", "code", "text"), [("x = 5−3", b"2212", None), ("$macron(x) = 3$", b"0304", r"\bar{x}=3")]
)
def test_ink_that_is_mapped_to_a_space(source, code, text):
    (line,) = lines_of(with_map(by_typst(source), lambda table: table.replace(b"> <%s>" % code, b"> <0020>")))
    assert (None if line.doubt else spelling(line.text)) == text


def test_a_decimal_comma_with_room_after_it_as_in_google_docs():
    assert lines_of(with_map(by_typst("x = 0,#h(0.2em)3 = 0.3#h(0.9em)\\* 1"), bytes))[0].text == "x = 0,3 = 0.3 * 1"


def test_an_index_that_a_browser_would_not_shrink():
    pdf = by_typst("#set text(8.6pt)\nf(x#text(baseline: 0.7pt)[1]) = 3")
    assert lines_of(with_map(pdf, bytes, "KaTeX_Math"))[0].text == "$f(x_{1}) = 3$"


def test_factorials_are_no_false_map():
    assert {(line.text, line.doubt) for line in lines_of(with_map(by_typst("$3! = 6$\n\n" * 10), bytes))} == {
        ("3! = 6", None)
    }


def test_a_glyph_that_is_mapped_to_a_phrase():
    pdf = by_typst("x = 3")
    writer = pypdf.PdfWriter(clone_from=io.BytesIO(pdf))
    for font in writer.pages[0]["/Resources"]["/Font"].values():
        table = font["/ToUnicode"]
        table.set_data(re.sub(rb"> <(0020|0078)>", rb"> <\g<1>003D00350035>", table.get_data()))
    writer.write(data := io.BytesIO())
    assert "x=55" in pypdf.PdfReader(data).pages[0].extract_text()
    assert [line.text for line in lines_of(data.getvalue())] == ["x = 3"]


@pytest.mark.parametrize(
    ("codes", "word"), [("Èòåðàöèÿ¼ 2", "Итерацияё 2"), ("La dérivée a déjà été annulée à cette étape", None)]
)
def test_the_alphabet_of_a_bitmap_font(codes, word):
    glyphs = [Piece(code, 0, 0, 0, 0, 0, 10) for code in codes * 2]
    respell_bitmaps(glyphs)
    assert "".join(glyph.text for glyph in glyphs) == (word or codes) * 2


def test_a_page_with_one_of_matplotlibs_plots():
    figure = matplotlib.figure.Figure()
    axes = figure.subplots()
    axes.plot([1, 3, 3, 3.5], [1, 1, 1.5, 1.5], "o-")
    axes.set(title="The path of the search", xlabel="first coordinate", ylabel="second coordinate")
    figure.savefig(plot := io.BytesIO(), format="pdf")
    writer = pypdf.PdfWriter(clone_from=io.BytesIO(by_typst("x = 3")))
    writer.append(plot)
    writer.write(data := io.BytesIO())
    blocks = read(data.getvalue())
    assert blocks[0].lines[0].text == "x = 3" and Figure in map(type, blocks) and Picture not in map(type, blocks)
    assert not any(line.doubt or re.search("[0-9]", line.text) for block in blocks[1:] for line in block.lines)


def test_a_drawing_that_runs_far_beyond_the_paper():
    far = "#place(curve(curve.move((0pt, 90pt)), curve.quad((50pt, 4e8pt), (100pt, 90pt))))"
    assert list(map(type, read(by_typst(f"x = 3 {far}")))) == [Paragraph, Figure]


def test_a_password_and_too_many_pages():
    writer = pypdf.PdfWriter(clone_from=io.BytesIO(by_typst("x = 3")))
    writer.encrypt("secret")
    writer.write(locked := io.BytesIO())
    with pytest.raises(InputError, match="needs a password"):
        read(locked.getvalue())
    with pytest.raises(InputError, match="101 pages, and at most 100"):
        read(by_typst("#for i in range(100) { pagebreak() }"))


def test_a_font_without_a_map():
    assert [character(code, "CMEX10", False) for code in (0x12, 0x15, 0x58, 0x70)] == list("(]∑√")
    assert [character(code, "SymbolMT", True) for code in (0xF061, 0xF0A3, 0xF0E6)] == list("α≤⎛")
    assert character(0x32, "SimSun", False) == "\ufffd"


@pytest.mark.parametrize(
    ("above", "below", "is_full", "whole"),
    [
        ("f = 2x +", "+ 3", False, "f = 2x + 3"),
        ("f = 2x", "− 3y = 4", True, "f = 2x − 3y = 4"),
        ("X = (3,", "1.5)", False, "X = (3, 1.5)"),
        ("so x2 is", "−1.75.", True, "so x2 is −1.75."),
        ("f = 2 ·\ufffd", "· 3", True, "f = 2 ·\ufffd · 3"),
        ("x < ε", r"\frac{1}{2} y", True, None),
        ("f = 2x", "−6 + 2x = 0", False, None),
        ("f = 2x", "−6y", False, "f = 2x −6y"),
        ("rank(A) =", "rank(B)", True, "rank(A) = rank(B)"),
        ("so |x -", "y| is small", True, "so |x - y| is small"),
        (r"S = \{1,", r"2\}", True, r"S = \{1, 2\}"),
        ("f = 2x", "- 6y = 4", False, "f = 2x \ufffd- 6y = 4"),
        ("x = 3", "-7 is the value", False, None),
        ("- x = y", "- y = 4", False, None),
        ("x + y = 2", "−x + y = 4", True, None),
        ("f = 2x", "-3y = 4", True, "f = 2x \ufffd-3y = 4"),
        ("f = 2(x + 4", "∗ (y + 1)", False, "f = 2(x + 4 ∗ (y + 1)"),
        ("x = 3", "– the first coordinate", True, None),
        ("step 1 is to mini-", "mise", True, None),
    ],
)
def test_a_formula_that_runs_on(above, below, is_full, whole):
    assert joined(above, below, is_full) == whole
