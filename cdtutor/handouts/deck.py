"""A writer that gathers a document's blocks into slides, so that notes and slides have the same templates."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from math import ceil

from cdtutor.documents.options import Options
from cdtutor.documents.render import Document, finished
from cdtutor.documents.writing.filters import column_widths
from cdtutor.documents.writing.lines import Math, Row
from cdtutor.documents.writing.templates import Safe
from cdtutor.documents.writing.writer import Writer
from cdtutor.errors import columns
from cdtutor.handouts.powerpoint import powerpoint
from cdtutor.handouts.slides import Block, Picture, Slide
from cdtutor.notation.latex import width

_TABLE_ROWS = 10
_WIDE = 0.8  # of a page
_LETTER = 0.95  # of a digit's width, with something for the ragged ends of lines
_FORMULA = re.compile(r"(?<!\\)\$+(.+?)(?<!\\)\$+", re.DOTALL)


class Deck(Writer):
    """Its blocks go to the present slide, and not into the template's text."""

    is_deck = True

    def __init__(self, options: Options, name: str = "") -> None:
        super().__init__(options, name)
        self.layout = self.template(f"slides/{self.format}.j2")
        self._ideas, self._headings, self._depth = [Slide()], dict[int, str](), 0

    def whole(self, title: str, byline: Sequence[str]) -> Document:
        slides = [slide for idea in self._ideas if idea.blocks or idea.picture for slide in idea.parted()]
        title, byline = self.text(title), [self.text(line) for line in byline if line]
        for slide in slides:
            slide.title = slide.title or title
        source = self.layout.deck(title, byline, slides, self.options)
        if self.format == "pptx":
            return Document(powerpoint(source, slides, self))
        return finished(self, [source])[0]

    def slide(self, draw: Callable[[str], bytes] | None = None) -> str:
        self._ideas.append(Slide(self._title(), picture=Picture(self.drawn(draw)) if draw else None))
        return ""

    def page_break(self) -> Safe:
        return Safe(self.slide())

    new_sheet = page_break

    def room(self, lines: int) -> Safe:
        return Safe()

    def heading(self, level: int, *parts: object) -> Safe:
        self._headings = {above: text for above, text in self._headings.items() if above < level}
        self._headings[level] = self.sentences(*parts)
        if self._ideas[-1].blocks:
            self.slide()
        self._ideas[-1].title = self._title()
        return Safe()

    def _title(self) -> str:
        return self.join(list(self._headings.values())[-3:], "common:dot")

    @contextmanager
    def nested(self) -> Iterator[None]:
        self._depth += 1
        yield
        self._depth -= 1

    def paragraph(self, *parts: object) -> Safe:
        text = super().paragraph(*parts)
        return self._add(Block("text", text, (_length(text),))) if text.strip() else text

    def items(self, entries: Iterable[object], numbered: bool = False) -> Safe:
        texts = [Safe(self.text(entry)) for entry in entries]
        runs = tuple(_length(line) + 8 for text in texts for line in text.splitlines() if line.strip())
        return self._add(Block("text", super().items(texts, numbered), runs, lines=0.3 * len(texts)))

    def display(self, rows: Sequence[Row]) -> Safe:
        across = sum(max(map(width, side)) for side in zip(*rows, strict=True))
        down = sum(_lines(left + right, fraction=2.2) for left, right in rows)
        return self._add(Block("display", super().display(rows), width=1.15 * across, lines=down))

    def _add(self, block: Block) -> Safe:
        if self._depth:
            return Safe(block.source)
        self._ideas[-1].blocks.append(block)
        return Safe()

    def table(self, head: Sequence[object], rows: Iterable[Sequence[object]], align: str = "") -> Safe:
        rows = list(rows)
        size = ceil(len(rows) / ceil(len(rows) / _TABLE_ROWS)) if rows else 1
        for first in range(0, len(rows) or 1, size):
            cells = [head, *rows[first : first + size]]
            texts, flat = [list(map(self.text, row)) for row in cells], [list(map(_flattened, row)) for row in cells]
            sizes = [n + 4 for n in column_widths(flat)]
            source = self.layout.table(texts[0], texts[1:], align or "c" * len(head), flat)
            down = sum(_lines("".join(row), fraction=1.6) for row in texts)
            self._ideas[-1].blocks.append(Block("table", source, width=sum(sizes), lines=down))
        return Safe()

    def illustration(self, file: str, caption: Safe, share: float) -> Safe:
        picture, present = Picture(file, caption, is_wide=share > _WIDE), self._ideas[-1]
        if present.picture or not present.holds(picture):
            self.slide()
        self._ideas[-1] = replace(self._ideas[-1], picture=picture)
        return Safe(self.slide())


def _flattened(cell: object) -> object:
    """As wide as a program that shows no equations will make it."""
    return Math(cell.replace(r"\frac", "/")) if isinstance(cell, Math) else cell


def _length(text: str) -> float:
    """In digits' widths."""
    parts = _FORMULA.split(text)
    return _LETTER * columns("".join(parts[::2])) + 1.2 * sum(map(width, parts[1::2]))


def _lines(latex: str, fraction: float) -> float:
    """The height of one row of mathematics."""
    matrices = re.findall(r"\\begin(.*?)\\end", latex)
    return max([fraction if r"\frac" in latex else 1.3, *(1.1 * (rows.count(r"\\") + 1) for rows in matrices)])
