"""A teacher's copies of the release's templates, apart from those that docs/changelog.md names, still work."""

from pathlib import Path

import pytest

from cdtutor.documents.writing.zipped import unzipped
from tests.handouts.pages import texts

RELEASE = Path(__file__).with_name("0.1.0")
OWN = ("--templates", RELEASE / "templates")


def words(file):
    if file.endswith(".docx"):
        return unzipped(Path(file).read_bytes())["word/document.xml"].decode()
    return "".join(texts(file)) if file.endswith(".pdf") else Path(file).read_text("utf-8")


@pytest.mark.parametrize("suffix", ["md", "tex", "txt", "html", "pdf", "docx"])
def test_a_solution_and_a_key(cli, suffix):
    cli("solve", "x^4+y^2-x+|y-1|", "--start", "0,0", "--rounds", 1, "--marks", *OWN, "-o", f"a.{suffix}")
    cli("handout", RELEASE / "set.toml", "--copy", "key", *OWN, "-o", f"key.{suffix}")
    assert "Piece by piece" in words(f"a.{suffix}") and "(3, 1.5)" in words(f"key.{suffix}")


def test_the_lecture(cli):
    text = cli("handout", *OWN).stdout
    assert "3.992188" in text and "The minimiser is" in text
