import re
import zipfile
from pathlib import Path
from xml.etree.ElementTree import fromstring

import pypdfium2
import pytest

from tests.handouts.pages import ink, printed, texts

OWN = r"""
title = "HW_3: 50% & #2"
text = '''
| $k$ | $x^{(k)}$ |
|---|---|
| 1 | $\frac{1}{2}$ |

* one <b>
* two
'''
[[example]]
objective = "x^2+xy+y^2"
start = [3, 2]
rounds = 2
"""


def frames(file):
    return Path(file).read_text("utf-8").split(r"\begin{frame}")[2:]


@pytest.mark.parametrize(("suffix", "lang"), [("pdf", "en"), ("pdf", "zh"), ("tex", "en"), ("pptx", "zh")])
def test_the_whole_lecture_fits_its_slides(cli, program, chinese_font, suffix, lang):
    cli("handout", "--slides", "--sections", "all", "--lang", lang, "-o", f"deck.{suffix}")
    pdf = printed(program, f"deck.{suffix}")
    slides = texts(pdf)
    assert 50 < len(slides) < 65
    assert all(any(number in text for text in slides) for number in ("3.992188", "0.498253", "7.996", "0.265165"))
    assert suffix != "pdf" or not re.search(r"(?m)^\W*[：；]\s*$", "\n".join(slides))
    for page in pypdfium2.PdfDocument(pdf):
        dark = ink(page)
        assert page.get_width() > 1.7 * page.get_height()
        assert dark.any() and not (dark[:, :5].any() or dark[:, -5:].any() or dark[-5:].any())


def test_a_search_to_a_slide_and_a_path_that_grows(cli, write):
    cli("handout", write("own.toml", OWN), "--slides", "-o", "deck.tex")
    searches = [frame for frame in frames("deck.tex") if "Search " in frame]
    assert [re.findall(r"Search (\d)", frame) for frame in searches] == [["1"], ["2"], ["1"], ["2"]]
    problem = next(frame for frame in frames("deck.tex") if "Use coordinate descent" in frame)
    pictures = [re.search(r"deck-figure-\d+\.pdf", frame)[0] for frame in (problem, *searches)]
    paths = [(pypdfium2.PdfDocument(file)[0].render(grayscale=True).to_numpy() < 20).sum() for file in pictures]
    assert len(set(pictures)) == 5 and paths[1] < paths[2] < paths[3] < paths[4]


def test_slides_say_what_the_notes_say(cli):
    sections = ("--sections", "idea,steps,coupling,optimality", "--unknown", "t")
    cli("handout", "--slides", *sections, "-o", "deck.tex")
    cli("handout", *sections, "-o", "notes.tex")
    deck = Path("deck.tex").read_text("utf-8")
    paragraphs = re.findall(r"(?m)^[A-Z].*", Path("notes.tex").read_text("utf-8"))
    assert len(paragraphs) > 12 and all(paragraph in deck for paragraph in paragraphs)


def test_powerpoint_has_native_equations_and_the_teachers_text(cli, write):
    cli("handout", write("own.toml", OWN), "-o", "deck.pptx")
    with zipfile.ZipFile("deck.pptx") as deck:
        slides = [fromstring(deck.read(name)) for name in deck.namelist() if re.match(r"ppt/slides/\w+\.xml", name)]
    words = "".join(text for slide in slides for text in slide.itertext())
    assert "HW_3: 50% & #2" in words and "one <b>" in words and "$" not in words and "\\" not in words
    assert any(slide.find(".//{*}tbl//{*}oMath//{*}f") is not None for slide in slides)
    assert "[2,\xa01;\xa01,\xa02]" in words  # the Hessian, for programs that show no equations


@pytest.mark.parametrize(
    ("flags", "words"),
    [
        (("--slides",), "slides go to a file"),
        (("--slides", "-o", "a.docx"), "slides go to a file"),
        (("--slides", "--copy", "key", "-o", "a.pdf"), "one at a time"),
        (("--split", "-o", "a.pdf"), "a zip or a folder"),
        (("--split", "-o", "a.zip"), "needs students"),
    ],
)
def test_refusals(cli, flags, words):
    assert words in cli("handout", *flags, status=2).stderr
