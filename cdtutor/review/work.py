"""The student's side of the desk: each file's pages, or its lines as they were read."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import NamedTuple

from markupsafe import Markup, escape
from math_core import LatexError

from cdtutor.documents.writing.filters import mathml
from cdtutor.errors import InputError
from cdtutor.grading.collect import Handed
from cdtutor.grading.script import Answer
from cdtutor.handins.blocks import Block, Line, Row
from cdtutor.review.pages import Page, pages_of

MOST_LINES = 2000
_LONGEST = 2000  # characters of a line that is typeset
_ANCHORS = re.compile(r"<a\b|<[^<>]* id=")  # as \ref and \label would make


class Shown(NamedTuple):
    """One file. A PDF's lines are spots on its pages, and any other's are written out."""

    path: str
    blocks: Sequence[Block]
    pages: list[Page]
    is_cut: bool = False

    @staticmethod
    def of(file: Handed, answer: Answer | None) -> Shown:
        pages = []
        with suppress(InputError):
            pages = pages_of(file.read(), file.name)
        blocks = answer.blocks if answer else ()
        return Shown(file.path, blocks, pages, sum(len(block.lines) for block in blocks) > MOST_LINES)

    def _lines(self) -> list[tuple[str, Line]]:
        return [(type(block).__name__.lower(), line) for block in self.blocks for line in block.lines][:MOST_LINES]

    def written(self) -> list[tuple[str, Line]]:
        """Each with its kind of block."""
        return [(kind, line) for kind, line in self._lines() if line.place.unit != "page"]

    def spots(self, index: int) -> Iterator[tuple[int, str]]:
        """The lines of a page, each with its box."""
        page = self.pages[index]
        for _, line in self._lines() if page.paper else ():
            if line.place.box and line.place.number == index + 1:
                yield line.place.line, " ".join(f"{share:.4f}" for share in page.place(line.place.box))


def typeset(line: Line) -> Markup:
    """With its formulas set. What was typed with no dollar signs stands as it was typed."""
    if len(line.text) > _LONGEST or (line.place.unit in ("line", "row") and "$" not in line.text):
        return escape(line.text)
    if isinstance(line, Row):
        return Markup(" │ ").join(typeset(Line(cell, line.place)) for cell in line.cells)
    parts = re.split(r"\$+([^$]+)\$+", line.text)
    return Markup().join(_formula(part) if i % 2 else _with_scripts(part) for i, part in enumerate(parts))


def _formula(latex: str) -> Markup:
    with suppress(LatexError):
        if not _ANCHORS.search(html := mathml(latex)):
            return Markup(html)
    return escape(f"${latex}$")


def _with_scripts(text: str) -> Markup:
    lowered = re.sub(r"_\{([^{}]*)\}", r"<sub>\1</sub>", escape(text))
    return Markup(re.sub(r"\^\{([^{}]*)\}", r"<sup>\1</sup>", lowered))
