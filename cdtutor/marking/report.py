"""The report on one hand calculation."""

from collections.abc import Mapping
from dataclasses import dataclass

from cdtutor.descent.methods.method import Move
from cdtutor.descent.solve import Solution
from cdtutor.errors import InputError
from cdtutor.handins.blocks import Line
from cdtutor.marking.judging.verdicts import Witness
from cdtutor.marking.score import Mark
from cdtutor.notation.numbers import ZERO, Point
from cdtutor.notation.tree import Node
from cdtutor.showing import Typeset

VERDICTS = ("aside", "right", "follows", "unchecked", "wrong")  # a line has the last that any of its claims has

Chain = tuple[tuple[str, Node], ...]  # sides, each with the relation before it


@dataclass(frozen=True)
class Judged:
    """One claim, or the part of it that stands on one line. `round` and `search` count from 0.

    For a mistake, `expected` is what should stand there, `basis` is the student's own line that it comes from, and
    `move` is the right one from their `start`, with α in their `meaning`.
    """

    line: int
    kind: str
    verdict: str
    reading: Chain = ()
    round: int | None = None
    search: int | None = None
    error: InputError | None = None
    mistake: str | None = None
    detail: str | None = None
    witness: Witness | None = None
    expected: Chain = ()
    basis: Judged | None = None
    move: Move | None = None
    start: Point = ()
    meaning: str | None = None
    sides: tuple[str, ...] = ()  # as they were typed: the part of the line that the verdict is about

    @property
    def is_of_test(self) -> bool:
        return self.kind in ("test", "distance") or self.mistake == "norm"


@dataclass(frozen=True, repr=False)
class Report(Typeset):
    """`lines` are the hand-in's, by their numbers. `unmarked` says why there is no score, if there is none."""

    solution: Solution
    lines: Mapping[int, Line]
    claims: tuple[Judged, ...]
    marks: tuple[Mark, ...]
    complete: bool
    points: tuple[Point, ...]  # the student's own
    unmarked: str | None = None  # `on-paper` or `another-problem`

    @property
    def mistakes(self) -> list[Judged]:
        return [claim for claim in self.claims if claim.verdict == "wrong"]

    @property
    def has_work(self) -> bool:
        return any(claim.verdict != "aside" for claim in self.claims)

    @property
    def provisional(self) -> bool:
        return any(claim.verdict == "unchecked" for claim in self.claims)

    @property
    def correct(self) -> bool:
        is_withheld = any(mark.why == "withheld" for mark in self.marks)
        return self.complete and not (self.provisional or self.mistakes or is_withheld)

    @property
    def score(self) -> float:
        total = sum((mark.item.worth for mark in self.marks), ZERO)
        return float(sum(mark.item.worth for mark in self.marks if mark.earned) / total) if total else 0.0

    def __repr__(self) -> str:
        extent = "complete" if self.complete else "incomplete"
        return f"<Report: score {self.score:.2f}, {len(self.mistakes)} wrong, {extent}>"
