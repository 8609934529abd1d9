import io
import json
import zipfile

import pytest

from cdtutor.handins.blocks import Code, Figure, Heading, Output, Paragraph, Picture, Table
from cdtutor.handins.equations import as_shown, rows_of
from cdtutor.handins.reading import read
from cdtutor.pandoc import pandoc

SOURCE = "# Round 1\n\nx~1~ = 3, so $x_2 = \\frac{3}{2}$\n\n~~x = 5~~ y = 2\n\n| k | x |\n|-|-|\n| 1 | 3 |"


def seen(data, name):
    data = data.encode() if isinstance(data, str) else data
    return [
        (line.text.strip(), line.doubt) if line.doubt else line.text.strip()
        for b in read(data, name)
        for line in b.lines
    ]


@pytest.mark.parametrize(("format", "ending"), [("docx", "docx"), ("odt", "odt"), ("html", "html"), ("typst", "typ")])
def test_one_document_in_each_format(format, ending):
    blocks = read(pandoc(SOURCE.encode(), f"--to={format}", "--mathml", "--output=-"), f"a.{ending}")
    assert list(map(type, blocks)) == [Heading, Paragraph, Paragraph, Table]
    assert blocks[1].lines[0].text.replace("x_2", "x_{2}") == r"x_{1} = 3, so $x_{2} = \frac{3}{2}$"
    assert blocks[2].lines[0].text.strip() == "y = 2"
    assert [row.cells for row in blocks[3].lines] == [("k", "x"), ("1", "3")]
    assert [blocks[2].lines[0].place.name(), blocks[3].lines[1].place.name("zh")] == ["paragraph 3", "表 1 第 2 行"]


def with_body(format, part, start, end, body, **others):
    """A document that pandoc made, with this between two of its tags."""
    data = io.BytesIO()
    with (
        zipfile.ZipFile(io.BytesIO(pandoc(b"x", f"--to={format}", "--output=-"))) as old,
        zipfile.ZipFile(data, "w") as new,
    ):
        for name in old.namelist():
            content = old.read(name)
            if name == part:
                text = content.decode()
                content = text[: text.index(start)] + start + body + text[text.index(end) :]
            new.writestr(name, content)
        for name, content in others.items():
            new.writestr(name, content)
    return data.getvalue()


def word(body):
    return with_body("docx", "word/document.xml", "<w:body>", "</w:body>", body)


def run(text, style="", space="w"):
    return f'<{space}:r><w:rPr>{style}</w:rPr><{space}:t xml:space="preserve">{text}</{space}:t></{space}:r>'


def paragraph(*content):
    return f"<w:p>{''.join(content)}</w:p>"


def equation(*content):
    return f"<m:oMath>{''.join(content)}</m:oMath>"


STRUCK_FRACTION = "<m:f><m:num>{0}</m:num><m:den>{0}</m:den></m:f>".format(run("5", "<w:strike/>", "m"))
CROSSED = (
    f'<m:borderBox><m:borderBoxPr><m:strikeBLTR m:val="1"/></m:borderBoxPr><m:e>{run("5", "", "m")}</m:e></m:borderBox>'
)
SMALL = '<w:position w:val="{}"/><w:sz w:val="16"/>'
NO_WIDTH = "<m:r><m:rPr><m:nor/></m:rPr><m:t>\u200b</m:t></m:r>"
FIELD = '<w:r><w:fldChar w:fldCharType="begin"/></w:r><w:r><w:instrText> EQ \\f(3,2)</w:instrText></w:r>'
BOXED = f"<w:txbxContent>{paragraph(run('y = 2'))}</w:txbxContent>"
BOX = f"<w:r><w:pict><v:shape><v:textbox>{BOXED}</v:textbox></v:shape></w:pict></w:r>"


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        (run("x = 3") + "<w:r><w:br/></w:r>" + run("y = 2"), ["x = 3", "y = 2"]),
        *((run("x = ") + run("5", f"<w:{style}/>") + run("3"), ["x = 3"]) for style in ("strike", "dstrike", "vanish")),
        (run("x = ") + run("3", '<w:strike w:val="0"/>'), ["x = 3"]),
        (equation(run("x=", "", "m"), STRUCK_FRACTION, CROSSED, run("3", "", "m")), ["$x = 3$"]),
        (
            equation(run("x=", "", "m"), f"<w:del>{run('5', '', 'm')}</w:del><w:ins>{run('3', '', 'm')}</w:ins>"),
            ["$x = 3$"],
        ),
        (equation(run("α", "", "m"), NO_WIDTH, run("x=3", "", "m")), [r"$\alpha x = 3$"]),
        (
            run("x") + run("1", SMALL.format(-2)) + run("2", SMALL.format(8)) + run(" = 9", '<w:position w:val="1"/>'),
            ["x_{1}^{2} = 9"],
        ),
        (run("x = ") + FIELD + '<w:r><w:fldChar w:fldCharType="end"/></w:r>', [("x = \ufffc", "object")]),
        (
            run("x = ") + '<w:r><w:object><o:OLEObject ProgID="Equation.3"/></w:object></w:r>',
            [("x = \ufffc", "object")],
        ),
        (run("x = 3") + BOX, ["x = 3", "y = 2"]),
    ],
)
def test_word_as_its_writer_sees_it(content, expected):
    assert seen(word(paragraph(content)), "a.docx") == expected


def test_merged_cells_keep_the_others_in_their_columns():
    def row(*cells):
        return (
            "<w:tr>"
            + "".join(f"<w:tc><w:tcPr>{how}</w:tcPr>{paragraph(run(text))}</w:tc>" for text, how in cells)
            + "</w:tr>"
        )

    rows = [
        row(("k", ""), ("point", '<w:gridSpan w:val="2"/>')),
        row(("1", '<w:vMerge w:val="restart"/>'), ("3", ""), ("1", "")),
        row(("", "<w:vMerge/>"), ("3", ""), ("1.5", "")),
    ]
    grid = '<w:gridCol w:w="900"/>' * 3
    (table,) = read(word(f"<w:tbl><w:tblGrid>{grid}</w:tblGrid>{''.join(rows)}</w:tbl>"), "a.docx")
    assert [row.cells for row in table.lines] == [("k", "point", ""), ("1", "3", "1"), ("", "3", "1.5")]


@pytest.mark.parametrize("inside", ["<draw:object-ole/>", '<draw:object xlink:href="./Object 1"/>'])
def test_an_object_in_opendocument_never_vanishes(inside):
    body = f"<text:p>x = <draw:frame>{inside}</draw:frame></text:p>"
    ((text, doubt),) = seen(with_body("odt", "content.xml", "<office:text>", "</office:text>", body), "a.odt")
    assert text.startswith("x =") and doubt == "object"


@pytest.mark.parametrize(
    ("latex", "shown"),
    [
        (r"f{\left( x \right) = 7}{x_{1}^{2} + 3}", r"f\left( x \right) = 7x_{1}^{2} + 3"),
        (r"{2x}^{2} + \frac{{a}}{b}{c} + \sqrt[3]{x}", r"2x^{2} + \frac{a}{b}c + \sqrt[3]{x}"),
        (r"{x^{(1)}}^{T}{\alpha}y", r"{x^{(1)}}^{T}\alpha y"),
        (r"x\mathit{или}y", r"x\text{ или }y"),
    ],
)
def test_braces_that_print_as_nothing(latex, shown):
    assert as_shown(latex) == shown


def test_an_array_of_equations_is_so_many_lines():
    vector = r"X = \begin{matrix} 1 \\ 2 \end{matrix}"
    assert rows_of(rf"\begin{{aligned}} a &= 3 \\ {vector} \end{{aligned}}") == ["a = 3", vector]
    assert rows_of(vector) == [vector]


def test_online_text():
    page = (
        r'<p>x = <img class="equation_image" data-equation-content="\frac{3}{2}" src="e.svg"><br>\(y &lt; 2\)</p>'
        '<p hidden>z = 1</p><p>z = <span style="text-decoration: line-through">5</span>3</p><pre>1  3.0</pre>'
        f'<img src="data:image/png;base64,{"A" * 6_000_000}">'
    )
    assert seen(page, "onlinetext.html") == [r"x = $\frac{3}{2}$", "$y < 2$", "z = 3", "1  3.0", ""]
    assert list(map(type, read(page.encode(), "a.html")))[-2:] == [Output, Picture]


def test_rich_text():
    source = (
        r"{\rtf1\ansi\ansicpg936 \'b5\'c3 x{\sub 1} = {\strike 5}3\par y = {\object\objemb{\*\objclass Equation.3}}"
        r"\par z = {\mmath{\*\moMath{\mr 3}}}\par}"
    )
    assert [seen(source, name) for name in ("a.rtf", "a.doc")] == 2 * [
        ["得 x_{1} =  3", ("y = \ufffc", "object"), ("z = \ufffc", "object")]
    ]


def test_a_notebook():
    picture = "A" * 2_000_000
    outputs = [
        {"output_type": "stream", "name": "stdout", "text": ["1 \x1b[1m3.0\x1b[0m\n"]},
        {"output_type": "stream", "name": "stderr", "text": ["Warning: x = 9\n"]},
        {"output_type": "execute_result", "data": {"text/plain": ["[<matplotlib.lines.Line2D at 0x7f>]"]}},
        {"output_type": "execute_result", "data": {"text/plain": ["3/2"], "text/latex": [r"$\frac{3}{2}$"]}},
        {"output_type": "display_data", "data": {"text/plain": ["<Figure size 640x480>"], "image/png": picture}},
    ]
    cells = [
        {"cell_type": "markdown", "source": ["# Round 1\n", f"$x = 3$ ![](data:image/png;base64,{picture})"]},
        {"cell_type": "code", "source": "x = 9\nplot(x)", "outputs": outputs},
    ]
    blocks = read(json.dumps({"cells": cells}).encode(), "a.ipynb")
    assert list(map(type, blocks)) == [Heading, Paragraph, Picture, Code, Output, Paragraph, Figure]
    assert (blocks[4].lines[0].text, blocks[4].lines[0].place.name()) == ("1 3.0", "cell 2, line 3")
    numbers = [line.place.line for block in blocks for line in block.lines]
    assert numbers == sorted(set(numbers))


@pytest.mark.parametrize(
    ("text", "torn"),
    [
        ("4x - 6 = 0\n    3\nx =\n    2\ny = 1", [2, 3, 4]),
        ("4x - 6 = 0\nx =\n3\n2", [2, 3, 4]),
        ("x = 3\n2 = 1.5\ny = 1", [1, 2]),
        ("f = x2\n1 + 2x2\n2 − 4x1", [1, 2, 3]),
        ("x = 3\n2x = 6\n2) y = 1\n0 = 2y - 2\n1, 3, 1.5", []),
    ],
)
def test_text_pasted_from_a_pdf(text, torn):
    assert [line.place.line for b in read(text.encode(), "a.txt") for line in b.lines if line.doubt == "torn"] == torn


def test_scripts_that_are_only_shifted():
    page = 'x<span style="vertical-align:sub">1</span><span style="vertical-align: super">2</span> = 9'
    assert seen(page, "a.html") == seen(r"{\rtf1 x{\dn2 1}{\up8 2} = 9\par}", "a.rtf") == ["x_{1}^{2} = 9"]
