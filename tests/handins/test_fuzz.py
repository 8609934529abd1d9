"""A spoilt file gives blocks or an InputError. `--hypothesis-profile long` tries many more, and other ones."""

import io
import json
import re
import zipfile
from contextlib import suppress
from pathlib import Path
from random import Random

import pypdf
import pytest
from hypothesis import settings

from cdtutor import InputError
from cdtutor.handins.archives import zipped
from cdtutor.handins.pdf import document
from cdtutor.handins.reading import read
from cdtutor.pandoc import pandoc
from tests.handins.test_spreadsheet import saved, workbook
from tests.handins.typesetting import by_typst

SOURCE = rb"""# Round 1

x~1~ = 3, so $\hat x_2^{(1)} = \frac{3}{\sqrt{2}}$ ~~and 5~~

$$X = \left(\frac{1}{2}\right)^2 \begin{pmatrix} 1 \\ 2 \end{pmatrix} + \sum_{i=1}^n \left| x_i \right|$$

$$\begin{cases} x = 1 \\ y = 2 \end{cases}$$

| k | x |
|---|---|
| 1 | 3 |

    print(x)
"""
NOTEBOOK = {
    "cells": [
        {"cell_type": "markdown", "source": ["# A\n", "$x = 3$ ![](attachment:a.png)"]},
        {
            "cell_type": "code",
            "source": "x",
            "outputs": [
                {"output_type": "stream", "name": "stdout", "text": ["1 2\n"]},
                {"output_type": "execute_result", "data": {"text/plain": ["3"], "text/latex": "$3$"}},
            ],
        },
    ]
}
NUMBERS = [b"0", b"-1", b"1", b"0.001", b"70", b"-900", b"99999", b"4000000000"]
XML = rb"<[^<>/]+>[^<>]*</[^<>]+>|<[^<>]+/>|(?<==\")[^\"]*(?=\")"


def spoilt(data, token, random):
    """With a few tokens dropped, doubled or exchanged, and a few numbers made extreme."""
    parts = re.split(b"(%s)" % token, data)
    for _ in range(random.randint(1, 6) if parts[1:] else 0):
        at, other = (random.randrange(1, len(parts), 2) for _ in range(2))
        extreme = re.sub(rb"[0-9.]+", random.choice(NUMBERS), parts[at])
        parts[at] = random.choice([b"", parts[at] * 2, parts[other], extreme, extreme])
    return b"".join(parts)


def spoilt_archive(data, random):
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        parts = {name: archive.read(name) for name in archive.namelist()}
    name = random.choice([*parts, *filter(re.compile(r".*(document|content|sheet1)\.xml$").match, [*parts] * 20)])
    parts[name] = spoilt(parts[name], XML, random)
    return zipped({other: part for other, part in parts.items() if other != name or random.random() < 0.9})


def spoilt_page(data, random):
    writer = pypdf.PdfWriter(clone_from=io.BytesIO(data))
    stream = writer.pages[0]["/Contents"].get_object()
    stream.set_data(spoilt(stream.get_data(), rb"-?[0-9.]+|\b[a-zA-Z]{1,2}\b", random))
    writer.write(data := io.BytesIO())
    return data.getvalue()


def spoilt_tree(node, random):
    if random.random() < 0.06:
        return random.choice([None, 3, "", "\ud800\r\x0c", [], {}, [[]], [3], {"a": 1}])
    if isinstance(node, dict):
        return {key: spoilt_tree(value, random) for key, value in node.items()}
    return [spoilt_tree(child, random) for child in node] if isinstance(node, list) else node


def whole(ending):
    match ending:
        case "pdf":
            return by_typst(pandoc(SOURCE, "--to=typst").decode())
        case "xlsx":
            return saved(workbook(a=[["k", "x"], [1, 1.5], [2, "=B2"]], draft=[[1]]))
        case "xls":
            return Path(__file__).with_name("sheet.xls").read_bytes()
        case "ipynb":
            return NOTEBOOK
    format = {"typ": "typst", "tex": "latex", "md": "markdown"}.get(ending, ending)
    return pandoc(SOURCE, f"--to={format}", "--mathml", "--output=-", *["--standalone"] * (ending == "rtf"))


@pytest.mark.parametrize("ending", ["pdf", "docx", "odt", "xlsx", "xls", "ipynb", "html", "rtf", "typ", "tex", "md"])
def test_a_spoilt_file_is_read_or_refused(ending):
    original, trials = whole(ending), settings().max_examples
    random = Random(ending if settings().derandomize else None)
    for _ in range(trials if ending in ("pdf", "ipynb", "tex", "md") else trials // 10):  # these start no program
        match ending:
            case "pdf":
                data = spoilt_page(original, random)
            case "docx" | "odt" | "xlsx":
                data = spoilt_archive(original, random)
            case "ipynb":
                data = json.dumps(spoilt_tree(original, random)).encode()
            case _:
                data = spoilt(original, XML if ending == "html" else rb"\\?\w+|[^\w\s]", random)
        with suppress(InputError):
            # Confined, a fault in the PDF's reader would pass for a refusal.
            blocks = document.read(data) if ending == "pdf" else read(data, f"a.{ending}")
            assert all(block.lines for block in blocks)
            assert all(line.place.name() and line.text.encode() is not None for block in blocks for line in block.lines)
