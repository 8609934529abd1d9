import io
import zipfile
import zlib
from random import Random

import pytest
from PIL import Image

from cdtutor import InputError, confinement
from cdtutor.handins.blocks import Picture
from cdtutor.handins.reading import read
from cdtutor.pandoc import pandoc
from tests.handins.test_documents import SOURCE, paragraph, run, word
from tests.handins.test_spreadsheet import saved, workbook
from tests.handins.typesetting import by_typst


@pytest.mark.parametrize("format", ["JPEG", "PNG", "GIF", "TIFF", "WEBP"])
def test_a_photo_is_a_picture_whatever_its_name(format):
    Image.new("RGB", (8, 8)).save(data := io.BytesIO(), format)
    assert list(map(type, read(data.getvalue(), "homework.txt"))) == [Picture]


@pytest.mark.parametrize("name", ["homework", "a.pdf", "a.doc"])
def test_a_word_file_is_known_whatever_its_name(name):
    assert read(word(paragraph(run("x = 3"))), name)[0].lines[0].text == "x = 3"


def test_a_pdf_is_known_without_its_name():
    assert read(by_typst("x = 3"), "-")[0].lines[0].text == "x = 3"


@pytest.mark.parametrize(
    ("name", "advice"),
    [
        ("a.doc", "old kind of Word document.*Save it as .docx"),
        ("a.pages", "Export it as PDF"),
        ("a.RAR", "an archive. Unpack it"),
        ("a.mlx", "worksheet"),
        ("a.xyz", r"a \.xyz file is not a document"),
        ("a", "Give it its ending"),
    ],
)
def test_another_kind_is_named(name, advice):
    with pytest.raises(InputError, match=advice) as refusal:
        read(b"\xd0\xcf\x11\xe0\0\x01\x02", name)
    assert "encoding" not in refusal.value.message() and refusal.value.message("zh")


@pytest.mark.parametrize("ending", ["pdf", "docx", "odt", "xlsx", "xls", "ods", "ipynb", "rtf", "typ"])
def test_a_file_that_is_not_what_its_name_says(ending):
    with pytest.raises(InputError, match=r"not a readable|cannot be read by itself"):
        read(b"#import {\\rtf [", f"a.{ending}") if ending != "rtf" else read(b"{\\rtf1 {{", "a.rtf")


@pytest.mark.parametrize("ending", ["pdf", "docx", "odt", "xlsx"])
def test_a_damaged_file_is_read_or_refused_and_nothing_else(ending):
    makers = {"pdf": lambda: by_typst("$x = 3/2$"), "xlsx": lambda: saved(workbook(a=[[1, 2]]))}
    whole = makers.get(ending, lambda: pandoc(SOURCE.encode(), f"--to={ending}", "--output=-"))()
    random, refused = Random(ending), 0
    for trial in range(8):
        data = bytearray(whole[: random.randrange(20, len(whole))] if trial % 2 else whole)
        for _ in range(5):
            data[random.randrange(10, len(data))] = random.randrange(256)
        try:
            read(bytes(data), f"a.{ending}")
        except InputError:
            refused += 1
    assert refused >= 3


def pdf_of(*streams):
    """The first stream is the page's. Each can draw the next with `/X Do`."""
    objects = [b"<</Type/Catalog/Pages 2 0 R>>", b"<</Type/Pages/Count 1/Kids[3 0 R]>>"]
    objects.append(
        b"<</Type/Page/Parent 2 0 R/MediaBox[0 0 600 800]/Contents 4 0 R/Resources<</XObject<</X 5 0 R>>>>>>"
    )
    for number, stream in enumerate(map(zlib.compress, streams), 5):
        about = b"/Subtype/Form/BBox[0 0 600 800]/Resources<</XObject<</X %d 0 R>>>>/Filter/FlateDecode" % number
        objects.append(b"<<%s/Length %d>>stream\n%s\nendstream" % (about, len(stream), stream))
    body = b"".join(b"%d 0 obj\n%s\nendobj\n" % pair for pair in enumerate(objects, 1))
    return b"%PDF-1.4\n" + body + b"trailer<</Root 1 0 R>>"


def test_a_small_pdf_that_draws_without_end_is_stopped(monkeypatch):
    monkeypatch.setattr(confinement, "SECONDS", 1)
    with pytest.raises(InputError, match="could not be read within 1 seconds"):
        read(pdf_of(*[b"/X Do " * 10] * 12, b"0 0 m 9 9 l S"), "a.pdf")


@pytest.mark.parametrize(
    ("name", "data"),
    [
        ("a.docx", lambda: word("<w:p/>" * 3_000_000)),
        ("a.ipynb", lambda: b'{"cells": [%s]}' % b",".join([b'{"cell_type": "markdown"}'] * 500_000)),
    ],
)
def test_a_large_document_is_read_under_the_same_cap(name, data, monkeypatch):
    monkeypatch.setattr(confinement, "SECONDS", 1)
    with pytest.raises(InputError, match="could not be read within 1 seconds"):
        read(data(), name)


@pytest.mark.parametrize(("name", "start"), [("a.html", b"<p>"), ("a.rtf", b"{\\rtf1 ")])
def test_too_much_markup_is_refused_unread(name, start):
    with pytest.raises(InputError) as refusal:
        read(start + b"x = 1 " * 3_500_000, name)
    assert refusal.value.key == "limit.submission"


def test_a_file_that_unpacks_to_too_much():
    with zipfile.ZipFile(data := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("word/document.xml", b" " * 21_000_000)
    with pytest.raises(InputError, match="20 MB"):
        read(data.getvalue(), "a.docx")


@pytest.mark.parametrize(
    ("name", "data"),
    [
        (
            "a.docx",
            lambda: word("<w:sdt><w:sdtContent>" * 5000 + paragraph(run("x")) + "</w:sdtContent></w:sdt>" * 5000),
        ),
        ("a.html", lambda: b"<blockquote>" * 3000 + b"x"),
        ("a.ipynb", lambda: b'{"cells": ' + b"[" * 100_000),
    ],
)
def test_deep_nesting_is_refused(name, data):
    with pytest.raises(InputError):
        read(data(), name)
