"""Checking one hand calculation, and the report on it."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from itertools import chain

from cdtutor.descent.linesearch.search import Search, search
from cdtutor.descent.solve import Solution, solve
from cdtutor.errors import InputError
from cdtutor.marking import tables
from cdtutor.marking.accounts import best_account
from cdtutor.marking.claims import Claim
from cdtutor.marking.classifying import Classifier
from cdtutor.marking.comparing import Comparer
from cdtutor.marking.expressions import Dialect
from cdtutor.marking.idioms import doubts
from cdtutor.marking.markup import PICTURE, bare_lines
from cdtutor.marking.path import Run, State, last
from cdtutor.marking.score import Evidence, Mark
from cdtutor.marking.statements import Reader
from cdtutor.marking.verdicts import Finding
from cdtutor.notation.numbers import ZERO, Point, precision
from cdtutor.notation.tokens import Vocabulary
from cdtutor.notation.tree import Node
from cdtutor.problems.problem import Problem
from cdtutor.showing import Typeset

MAX_BYTES = 1_000_000
VERDICTS = ("right", "follows", "unchecked", "wrong")  # from best to worst


@dataclass(frozen=True)
class Judged:
    """One claim, or the part of it that stands on one line. `reading` is its sides, each with its relation.

    `search` counts from 0 through the run. `step` is the right search from where the student stood.
    """

    line: int
    kind: str
    reading: tuple[tuple[str, Node], ...]
    verdict: str
    mistake: str | None = None
    detail: str | None = None
    expected: Node | None = None
    letter: str = ""
    search: int | None = None
    step: Search | None = None
    error: InputError | None = None


@dataclass(frozen=True, repr=False)
class Report(Typeset):
    solution: Solution
    lines: tuple[str, ...]
    claims: tuple[Judged, ...]
    marks: tuple[Mark, ...]
    complete: bool
    points: tuple[Point, ...]  # the student's own, after each search

    @property
    def mistakes(self) -> list[Judged]:
        return [claim for claim in self.claims if claim.verdict == "wrong"]

    @property
    def provisional(self) -> bool:
        return any(claim.verdict == "unchecked" for claim in self.claims)

    @property
    def correct(self) -> bool:
        return self.complete and not self.provisional and not self.mistakes

    @property
    def score(self) -> float:
        total = sum((mark.item.worth for mark in self.marks), ZERO)
        return float(sum(mark.item.worth for mark in self.marks if mark.earned) / total) if total else 0.0

    def __repr__(self) -> str:
        extent = "complete" if self.complete else "incomplete"
        return f"<Report: score {self.score:.2f}, {len(self.mistakes)} wrong, {extent}>"


def check_size(text: str) -> None:
    if len(text) > MAX_BYTES or len(text.encode(errors="replace")) > MAX_BYTES:
        raise InputError("limit.submission")


def check(problem: Problem, text: str) -> Report:
    check_size(text)
    text = text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")
    solution = _solved(problem)
    with precision(problem.digits):
        run = Run(solution)
        findings, state = _likeliest(run, text)
        evidence, points = Evidence(run, findings, state), tuple(map(last, state.trail))
        written = tuple(text.split("\n"))
        pictures = [
            Judged(n, "picture", (), "unchecked", error=InputError("check.picture"))
            for n, line in enumerate(written, 1)
            if PICTURE in line
        ]
        judged = sorted(
            [*_judged(run, findings), *(pictures if pictures and not evidence.is_full else ())],
            key=lambda claim: claim.line,
        )
        return Report(solution, written, tuple(judged), evidence.marks(), evidence.complete, points)


def restates(problem: Problem, line: str) -> bool:
    """Whether this line writes out the problem's f."""
    with precision(problem.digits):
        comparer, claims = _read(Run(_solved(problem)), bare_lines(line))
        findings, _, _ = best_account(comparer, (claim for claim in claims if claim.kind == "objective"))
        return any(finding.verdict == "right" for finding in findings)


def _likeliest(run: Run, text: str) -> tuple[list[Finding], State]:
    """With each doubtful mark read in the way that gives the cheaper account."""
    lines = bare_lines(text)
    findings, state, cost = best_account(*_read(run, lines))
    for pattern, replacement in doubts(text, run.problem.variables):
        changed = pattern.sub(replacement, "\n".join(lines)).split("\n")
        if changed != lines:
            others, end, price = best_account(*_read(run, changed))
            # A reading must not come cheap by finding less to judge.
            if price < cost and {f.line for f in others} >= {f.line for f in findings}:
                lines, findings, state, cost = changed, others, end, price
    return findings, state


def _read(run: Run, lines: list[str]) -> tuple[Comparer, Iterator[Claim]]:
    dialect = Dialect(run.problem, run.constants, "\n".join(lines))
    reader = Reader(
        lines, Vocabulary(frozenset({*run.problem.variables, *dialect.aliases, *run.constants}), working=True)
    )
    statements = tables.statements(reader, dialect, run.points)
    return Comparer(run, dialect), chain.from_iterable(map(Classifier(dialect).claims, statements))


@lru_cache(maxsize=16)
def _solved(problem: Problem) -> Solution:
    """A class hands in many answers to one problem."""
    return solve(problem)


def _judged(run: Run, findings: list[Finding]) -> list[Judged]:
    """One entry for each statement on each line, with its worst verdict."""
    worst: dict[tuple[int, int], Finding] = {}
    for finding in findings:
        key = id(finding.claim.statement), finding.line
        if key not in worst or VERDICTS.index(finding.verdict) > VERDICTS.index(worst[key].verdict):
            worst[key] = finding
    return [_entry(run, finding) for finding in worst.values()]


def _entry(run: Run, finding: Finding) -> Judged:
    claim, symbolic = finding.claim, bool(run.stated.problem.objective.symbols)
    index = finding.credits[-1][1] if finding.credits else None
    step = None
    if finding.start is not None and finding.verdict == "wrong":
        try:
            step = (
                search(run.problem, finding.start, finding.direction)
                if not symbolic
                else run.stated.searches[min(index or 0, run.total - 1)]
            )
        except (ArithmeticError, InputError, StopIteration):
            step = None
    reading = tuple((link.side.relation, link.shown) for link in claim.whole)
    expected = None if symbolic else finding.expected
    return Judged(
        finding.line,
        claim.kind,
        reading,
        finding.verdict,
        finding.mistake,
        finding.detail,
        expected,
        claim.letter,
        index,
        step,
        finding.error,
    )
