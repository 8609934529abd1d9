"""What is on the pages of a PDF."""

import subprocess
from pathlib import Path

import numpy
import pypdfium2


def texts(pdf):
    return [page.get_textpage().get_text_bounded() for page in pypdfium2.PdfDocument(pdf)]


def ink(page):
    """Whether each point of the page is dark, by rows from the top."""
    return page.render(grayscale=True).to_numpy().squeeze() < 160


def emptiness(pdf):
    """For each page but the last, the share between its margins that is empty at the bottom."""
    shares = []
    for page in list(pypdfium2.PdfDocument(pdf))[:-1]:
        rows = ink(page)[62:-62].any(axis=1)
        shares.append(numpy.argmax(rows[::-1]) / len(rows))
    return shares


def typeset(program, file):
    """A LaTeX file's PDF, in which nothing sticks out."""
    engine = Path(file).read_text("utf-8").split("\n")[0].split()[-1]
    subprocess.run([program(engine), "-interaction=nonstopmode", file], capture_output=True, check=True)
    log = Path(file).with_suffix(".log").read_text(errors="replace")
    assert "Overfull" not in log and "Missing character" not in log
    return Path(file).with_suffix(".pdf")


def through_libreoffice(program, file):
    profile = f"-env:UserInstallation={Path('profile').resolve().as_uri()}"
    subprocess.run([program("soffice"), profile, "--convert-to", "pdf", file], capture_output=True, check=True)
    return Path(file).with_suffix(".pdf")


def printed(program, file):
    """The PDF that a user would print from this file."""
    convert = {".tex": typeset, ".docx": through_libreoffice, ".pptx": through_libreoffice}.get(Path(file).suffix)
    return convert(program, file) if convert else Path(file)
