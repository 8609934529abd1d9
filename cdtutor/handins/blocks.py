"""What every reader gives: blocks of lines, each line with a place that its writer can find."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from typing import Literal, NamedTuple

from cdtutor.wording import catalogue

Unit = Literal["line", "paragraph", "table", "row", "cell", "page"]
Doubt = Literal["layout", "torn", "object", "lost", "formula", "date"]  # each is explained in handins.toml


class Box(NamedTuple):
    """On a PDF's page, in points, with y upwards."""

    left: float
    bottom: float
    right: float
    top: float


@dataclass(frozen=True)
class Place:
    """`line` counts from 1 through the hand-in. In a text file it is the file's own, and the whole of the place."""

    line: int
    unit: Unit = "line"
    number: int = 0  # of the paragraph, the table, the sheet's row, the notebook's cell or the page
    within: int = 0  # the row of that table, or the line of that cell, that page or a paragraph of several
    sheet: str = ""  # in a workbook that has several
    box: Box | None = None
    turn: int = 0  # quarters by which the page is turned, clockwise, to read the line

    def name(self, lang: str = "en") -> str:
        """Such as "page 2, line 14"."""
        is_broken = self.unit == "paragraph" and self.within
        key = "sheet" if self.sheet else "broken-paragraph" if is_broken else self.unit
        return catalogue(lang, "handins")[f"place.{key}"].format_map(vars(self))


@dataclass(frozen=True)
class Line:
    """What its writer sees as one line. Mathematics that was typeset is LaTeX between dollars, and the rest as typed.

    With a `doubt`, the reader could not account for all of it: `text` is a guess, to be neither ticked nor accused.
    """

    text: str
    place: Place
    doubt: Doubt | None = None


@dataclass(frozen=True)
class Row(Line):
    """A merged cell stands in the first place that it covers, and the others are empty. `text` is the whole row."""

    cells: tuple[str, ...] = ()

    @classmethod
    def of(cls, cells: list[str], place: Place, doubt: Doubt | None = None) -> Row:
        return cls("| " + " | ".join(cells) + " |", place, doubt, tuple(cells))


@dataclass(frozen=True)
class Block:
    lines: tuple[Line, ...]  # at least one


@dataclass(frozen=True)
class Heading(Block):
    level: int = 1


class Paragraph(Block):
    """Prose and mathematics."""


@dataclass(frozen=True)
class Table(Block):
    """Its headings are rows like any other. A sheet's may have titles and notes among them."""

    lines: tuple[Row, ...]


class Code(Block):
    """A program, which is not work."""


class Output(Block):
    """What a program printed, which is work."""


class Figure(Block):
    """A drawing or a plot, which is not work. Its lines are its source or its labels."""


class Picture(Block):
    """A photograph, a scan or a screenshot, which may hold work that only a person can read. Its one line is empty."""


def each_line(blocks: Iterable[Block], change: Callable[[Line], Line]) -> list[Block]:
    return [replace(block, lines=tuple(map(change, block.lines))) for block in blocks]
