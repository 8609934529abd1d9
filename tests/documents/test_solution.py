import re
import subprocess
import zipfile
from pathlib import Path
from random import Random
from string import Formatter

import pytest
from gmpy2 import mpq

import cdtutor
from cdtutor import InputError, Problem, render, save, solve
from cdtutor.handins.text import read
from cdtutor.marking.reading.document import Document
from cdtutor.notation.linear import LinearAlgebra
from cdtutor.notation.numbers import precision
from cdtutor.wording import LANGUAGES, TEMPLATES, catalogue
from tests.descent.examples import EXAMPLES
from tests.quadratics import draw

NASTY = r"HW_3: 50% & #2 <b>$x$</b> \input{a} [1](b) *c*"


def solved(name, **keys):
    return solve(Problem.parse(**EXAMPLES[name][0] | keys))


@pytest.fixture(scope="module")
def variety():
    six = draw(Random(1), 6)
    more = [
        Problem.parse(six.text, start=six.start),
        Problem.parse(f"({six.text})/7", start=six.start, alpha="step", stop="gradient", title=NASTY),
        Problem.parse(
            "+".join(f"(x{i}-x{i + 1}/3-{i})^2" for i in range(1, 14)) + "+x14^2", start=[1.5] * 14, rounds=1, eps=1
        ),
        Problem.parse("x^2+xy+y^2-x", start="1,2", alpha="none", stop="value"),
    ]
    return [*map(solved, EXAMPLES), *map(solve, more)]


def test_the_textbook_example_figure_for_figure():
    text = render(solved("course-notes"), "text")
    for line in [
        "φ(α) = f(α, 1) = α² + 2(1)² − 4α − 2α(1) = α² − 6α + 2",
        "φ′(α) = 2α − 6 = 0 ⟹ α = 3",
        "φ(α) = f(3, α) = 3² + 2α² − 4(3) − 2(3)α = 2α² − 6α − 3",
        "X₂⁽²⁾ = [3.5, 1.75]ᵀ",
        "‖[2, 0.5]ᵀ‖ = √(4 + 0.25) = √4.25",
        "≈ 2.061553 > ε",
        "1 │ (3.000000, 1.500000) │ 2.061553        │ −7.500000",
        "4 │ (3.875000, 1.937500) │ 0.139754        │ −7.992188",
        "8 │ (3.992188, 1.996094) │ 0.008735        │ −7.999969",
    ]:
        assert line in text


@pytest.mark.parametrize(
    ("name", "keys", "options", "words"),
    [
        ("article", {}, {}, ["X₂⁽²⁾ = [−1/4, 1/8]ᵀ", "3/128", "factor 1/4", "by 1/16"]),
        ("negative-start", {}, {}, ["2(−3)²"]),
        (
            "course-notes",
            {"alpha": "step"},
            {"unknown": "λ", "first_round": 0},
            ["f(1 + λ, 1)", "t = −g₁/Q₁₁ = 2", "Round 0"],
        ),
        (
            "course-notes",
            {"alpha": "none"},
            {"numbers": "fraction"},
            ["f(x₁, 1) = x₁² + 2(1)²", "∂f/∂x₂ = 4x₂ − 6 = 0 ⟹ x₂ = 3/2"],
        ),
        (
            "course-notes",
            {},
            {"marks": True},
            ["worth 22 marks", "[1 for the working]", "[1 for the round's end point]"],
        ),
        ("course-notes", {}, {"lang": "zh"}, ["第 1 轮迭代", "收敛判断"]),
        ("slow-valley", {}, {}, ["Round 868", "⋮", "passed 200 digits", "more than ten times"]),
        ("local-minimum-only", {}, {}, ["only a local minimiser", "α = √2 ≈ 1.414214"]),
        ("ridge", {}, {}, ["stalled on a ridge", "f(−1, −1) = −0.8"]),
        ("lasso", {}, {}, ["soft thresholding", "α = max(1.7 − 0.5, 0) = 1.2"]),
        ("box", {}, {}, ["A bound decides"]),
        ("rho-symbol", {}, {}, ["x⁽ᵏ⁺¹⁾ = −ρy⁽ᵏ⁾", "factor ρ²"]),
        ("golden-section", {}, {}, ["bracket [1.7, 4.1]", "(3.002196, 1.501746)", "(3.995681, 1.997798)"]),
        ("separable", {}, {}, ["one round reaches the minimum"]),
    ],
)
def test_the_solution_says(name, keys, options, words):
    text = render(solved(name, **keys), "text", **options)
    assert [word for word in words if word not in text] == []


def test_a_comparison_is_never_contradicted_by_its_digits():
    problem = Problem.parse("x^2+y^2", start=["0.3", "0.40000001"], eps="0.5")
    assert "0.50000001 > ε" in render(solve(problem), "text")


@pytest.mark.parametrize("seed", range(30))
def test_every_printed_equals_sign_is_true(seed):
    random = Random(seed)
    f = draw(random, random.choice([2, 3]))
    problem = Problem.parse(f.text, start=f.start, rounds=4, eps="1e-9", alpha=random.choice(["coordinate", "step"]))
    format, numbers = random.choice(["markdown", "latex", "text"]), random.choice(["auto", "fraction", "decimal"])
    document, checked = Document(read(render(solve(problem), format, numbers=numbers))), 0
    values = {"alpha": mpq(17, 5), **{name: mpq(i + 2, 7) for i, name in enumerate(f.names)}}
    with precision():
        for statement in document.read(document.text, f.names, (), ()).statements:
            for left, right in zip(statement.sides, statement.sides[1:], strict=False):
                is_claim = left.relation and right.text != "0"  # not a name being defined, nor an equation to solve
                if right.relation == "=" and is_claim and left.readings and right.readings:
                    try:
                        a, b = (LinearAlgebra(values)(side.readings[0]) for side in (left, right))
                    except KeyError:
                        continue
                    assert a == b or abs(a - b) < 1e-50, (left.text, right.text)
                    checked += 1
    assert checked


@pytest.mark.parametrize("lang", LANGUAGES)
def test_markdown_is_portable(variety, lang):
    text = render(variety, "markdown", lang=lang)
    assert not re.search(r"\\[|{},;]|\^\*|\\operatorname|[\0-\x09]|^[-+=]", text.replace(r"\{a\}", ""), re.MULTILINE)
    assert not re.search(r"\\\\.", text.replace(r"\\input", ""))
    blocks = text.split("\n\n")
    for block in blocks:
        if "$$" in block:
            assert re.fullmatch(r"\n?\$\$\n[^$<>]+\n\$\$\n?", block), block
        for before, math, after in re.findall(r"(?<!\\)(.?)(?<!\\)\$([^$\n]+)\$(?=(.?))", block.replace(r"\$", "")):
            assert (
                before in ("", " ") and after in ("", *" .,:;") and math == math.strip() and not set(math) & set("<>|")
            ), block


@pytest.mark.parametrize(("lang", "engine"), [("en", "pdflatex"), ("zh", "xelatex")])
def test_latex_compiles_with_no_overfull_line_or_missing_character(variety, lang, engine, program, tmp_path):
    save(variety, tmp_path / "key.tex", lang=lang, detail=1)
    subprocess.run(
        [program(engine), "-interaction=nonstopmode", "key.tex"], cwd=tmp_path, capture_output=True, check=True
    )
    assert not re.findall(r"Overfull.*|Missing character.*", (tmp_path / "key.log").read_text(errors="replace"))
    text = subprocess.run([program("pdftotext"), "key.pdf", "-"], cwd=tmp_path, capture_output=True, text=True).stdout
    assert r"50% & #2 <b>$x$</b> \input{a}" in " ".join(text.split())


def test_html_is_mathml_and_keeps_text_as_text(variety):
    html = render(variety, "html", detail=1)
    assert "<math" in html and "&lt;b&gt;$x$&lt;/b&gt;" in html
    assert not re.search(r"<merror|<script|<b>|https?://|[\0-\x08]", html)


def test_pdf_and_word_take_every_kind_of_solution(variety, program, tmp_path):
    save(variety, tmp_path / "key.docx", detail=1)
    assert b"<m:oMath>" in zipfile.ZipFile(tmp_path / "key.docx").read("word/document.xml")
    save(variety, tmp_path / "key.pdf", detail=1)
    text = subprocess.run([program("pdftotext"), tmp_path / "key.pdf", "-"], capture_output=True, text=True).stdout
    assert NASTY in " ".join(text.split())


def test_a_missing_glyph_or_font_is_an_error(tmp_path):
    solution = solved("article", title="\U00013000\U0001e900")
    for options, key in (({}, "font.missing-glyph"), ({"font": "No Such Font"}, "font.not-found")):
        with pytest.raises(InputError) as caught:
            save(solution, tmp_path / "a.pdf", **options)
        assert caught.value.key == key and not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    "name", ["course-notes", "three-real-roots", "runs-away", "ridge", "box", "exponentials", "infimum-not-reached"]
)
def test_figures_are_saved_beside_the_document(name, tmp_path):
    solution = solved(name)
    save(solution, tmp_path / "an answer.md", figures=True)
    text = (tmp_path / "an answer.md").read_text()
    files = re.findall(r"!\[\]\((.*)\)", text)
    assert files and all(b"<svg" in (tmp_path / file).read_bytes() for file in files)
    assert ("contours" in text) == (len(solution.point) == 2)


def test_forms_give_what_their_templates_give(variety, tmp_path):
    for format in ("markdown", "latex", "text", "html"):
        assert render(variety, format, detail=2) == render(variety, format, detail=2, templates=tmp_path)


def test_templates_and_sentences_can_be_replaced(write, tmp_path):
    write("round.j2", '{{ heading(level + 1, "Sweep", it.k()) }}\n')
    write("wording/en/solution.toml", 'title = "Key & notes"')
    text = render(solved("article"), "latex", templates=tmp_path)
    assert "Sweep 2" in text and r"Key \& notes" in text
    write("round.j2", "{{ no_such_word }}")
    with pytest.raises(InputError, match="no_such_word"):
        render(solved("article"), templates=tmp_path)


def test_a_solution_shows_typeset_in_jupyter():
    assert r"\varphi(\alpha)" in solved("article")._repr_markdown_()


@pytest.mark.parametrize("topic", sorted(file.stem for file in (TEMPLATES / "wording/en").iterdir()))
def test_the_catalogues_have_the_same_keys_and_slots(topic):
    def slots(lang):
        return {
            key: {slot for _, slot, _, _ in Formatter().parse(text) if slot}
            for key, text in catalogue(lang, topic).items()
        }

    assert all(slots(lang) == slots("en") for lang in LANGUAGES)


def test_every_error_in_the_code_has_its_sentence():
    source = "".join(file.read_text() for file in Path(cdtutor.__file__).parent.rglob("*.py"))
    for key in set(re.findall(r'InputError\(\s*"([^"]+)"', source)):
        topic, _, name = key.rpartition(":")
        assert name in catalogue("en", topic or "errors"), key


def test_rounds_that_are_not_written_out_are_said_to_be_in_the_table():
    solution = solve(Problem.parse("x^2+xy+y^2", start=[1, 1], rounds=4))
    assert "The later rounds" in render(solution, detail=2)
    assert "The later rounds" not in render(solution)
