"""Checking one hand calculation: read it, evaluate it, align it with the run, and accuse only with a witness."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cache, lru_cache, partial
from operator import attrgetter
from types import MappingProxyType
from typing import Any, NamedTuple

from cdtutor.descent.solve import solve
from cdtutor.errors import InputError
from cdtutor.handins import text as typed
from cdtutor.handins.blocks import Block, Code, Figure, Picture
from cdtutor.handins.limits import check_length
from cdtutor.handins.torn import doubt_torn
from cdtutor.marking import rulings
from cdtutor.marking.entries import entries, line_of
from cdtutor.marking.judging.align import align
from cdtutor.marking.judging.facts import Facts
from cdtutor.marking.judging.findings import Lines, findings
from cdtutor.marking.judging.record import Record
from cdtutor.marking.judging.remarks import is_harmless
from cdtutor.marking.judging.series import is_settled, learnt
from cdtutor.marking.judging.steps import FAILURES, Run
from cdtutor.marking.judging.verdicts import Finding, Settled, Unchecked, Wrong
from cdtutor.marking.meaning.evaluate import claims
from cdtutor.marking.meaning.scope import Scope
from cdtutor.marking.reading.document import Document
from cdtutor.marking.reading.letters import listed_order
from cdtutor.marking.reading.prose import count_of
from cdtutor.marking.reading.rewrites import rewritten
from cdtutor.marking.reading.words import has_words
from cdtutor.marking.report import Judged, Report
from cdtutor.marking.score import Evidence
from cdtutor.notation.numbers import Point, precision
from cdtutor.problems.problem import Problem

_OVERRUN = 20  # steps
_NONE: Mapping[int, Any] = MappingProxyType({})


class _Account(NamedTuple):
    findings: list[Finding]
    cost: float
    facts: Facts
    named: Problem  # whose objective is called f

    @property
    def faults(self) -> int:
        return sum(isinstance(finding.verdict, Wrong | Unchecked) for finding in self.findings)

    def may_gain(self, changed: set[int]) -> bool:
        """Whether another reading of these lines touches one that has failed."""
        failed = (f.claim for f in self.findings if isinstance(f.verdict, Wrong | Unchecked))
        return any(
            side.line + near in changed for claim in failed for side in claim.statement.sides for near in (-1, 0, 1)
        )

    @property
    def lines(self) -> set[int]:
        return {finding.claim.line for finding in self.findings if finding.verdict.name != "aside"}


def blocks_of(work: str | Sequence[Block]) -> Sequence[Block]:
    if not isinstance(work, str):
        return work
    check_length([work])
    return doubt_torn(typed.read(work))


def check(
    problem: Problem, text: str | Sequence[Block], settled: Settled = _NONE, retyped: Mapping[int, str] = _NONE
) -> Report:
    """`text` is anything typed, or the blocks of a file that was handed in.

    A teacher may have `settled` some lines as right, wrong or aside, or `retyped` them. The rest is judged from there.
    """
    blocks = rulings.retyped(blocks_of(text), retyped)
    with precision(problem.digits):
        account = _likeliest(problem, Document(rulings.without_asides(blocks, settled)), settled)
        run, found = account.facts.run, account.findings
        evidence = Evidence(run, [(finding, line_of(finding)) for finding in found])
        marks, judged = evidence.marks(), list(entries(found))
    is_full = all(mark.why != "missing" for mark in marks)
    unread = _unread(blocks, {claim.line for claim in judged}, is_full=is_full)
    judged = rulings.completed([*judged, *unread], settled)
    unmarked = None
    if any(claim.error and claim.error.key == "check.another-problem" for claim in judged):
        unmarked = "another-problem"
    elif {claim.kind for claim in judged if claim.verdict != "aside"} == {"picture"}:
        unmarked = "on-paper"
    lines = {line.place.line: line for block in blocks for line in block.lines}
    ordered = tuple(sorted((claim for claim in judged if claim.line in lines), key=attrgetter("line")))
    columns = [run.problem.variables.index(name) for name in problem.variables]
    points = tuple(tuple(point[i] for i in columns) for point in _path(found))
    return Report(run.stated, lines, ordered, marks, evidence.complete, points, unmarked)


@lru_cache(maxsize=16)
def _prepared(problem: Problem, restated: Problem | None = None) -> Facts:
    """A class hands in many answers to one problem."""
    return Facts(Run(solve(problem), restated))


def _restatements(problem: Problem, text: str) -> Iterator[tuple[Facts, Problem]]:
    """Other forms in which the same problem may have been worked, each with the one whose objective is called f."""
    if problem.objective.symbols:
        return
    if problem.maximise:
        facts = _prepared(problem, problem.minimising)
        yield from ((facts, named) for named in (problem, problem.minimising))
    order = listed_order(problem.variables, text)
    if order != tuple(problem.variables) and problem.along_axes:
        with suppress(InputError):
            facts = _prepared(problem, _reordered(problem, order))
            yield facts, facts.problem


@lru_cache(maxsize=16)
def _reordered(problem: Problem, order: tuple[str, ...]) -> Problem:
    names = problem.variables
    keys = {**problem.keys, "variables": list(order), "start": [problem.start[names.index(name)] for name in order]}
    if "order" in keys or problem.method not in ("steepest", "gradient", "newton", "conjugate"):
        keys["order"] = [names[i] for i in problem.order]
    return Problem.parse(**keys)


def _likeliest(problem: Problem, document: Document, settled: Settled) -> _Account:
    """A line is accused only if no other way to read the text makes better sense of the work."""
    text, facts = document.text, _prepared(problem)
    best = _account(facts, facts.problem, document, text, settled)
    others = (_account(*each, document, text, settled) for each in _restatements(problem, text))
    best = min([best, *others], key=attrgetter("cost"))
    for doubt in document.doubts(facts.problem.variables):
        if best.faults and best.may_gain(document.changes(text, changed := rewritten(text, [doubt]))):
            other = _account(best.facts, best.named, document, changed, settled)
            # A reading must not come cheap by finding less to judge.
            if (other.faults, other.cost) < (best.faults, best.cost) and (
                other.lines >= best.lines or other.cost < best.cost - 4 * len(best.lines - other.lines)
            ):
                text, best = changed, other
    return best


def _account(facts: Facts, named: Problem, document: Document, text: str, settled: Settled) -> _Account:
    run = facts.run
    reading = document.read(text, named.variables, run.data, run.path)
    found = list(claims(reading.statements, Scope(named, run.data, reading.letters), named.eps))
    texts = dict(reading.texts)
    # A program that prints every hundredth point soon passes the end of the run that was set.
    late = {line for line, each in texts.items() if count_of(each) > len(run.steps) + _OVERRUN}
    found = [replace(claim, role="remark") if claim.line in late else claim for claim in found]
    harmless = cache(partial(is_harmless, facts=facts))
    account = align(run, found, harmless)
    history = learnt(first := account.history())
    if not all(map(is_settled, first, history, strict=False)):
        account = align(run, [placed.claim for placed in history], harmless)
        history = account.history()
    doubtful = (line for line in document.lines if line.doubt and line.place.line not in settled)
    doubts = {line.place.line: InputError(f"handins:doubt.{line.doubt}") for line in doubtful}
    stated = {side.line for statement in reading.statements for side in statement.sides}
    openings = document.headings | {line for line, each in texts.items() if line not in stated and has_words(each)}
    return _Account(
        findings(Record(run, history, texts), facts, Lines(doubts, openings, settled)), account.cost, facts, named
    )


def _path(findings: Sequence[Finding]) -> tuple[Point, ...]:
    """The student's point after each step that they reached. Failing any, the points that they wrote."""
    reached = {}
    for claim, _, step, slot, key in findings:
        if step and claim.result and slot.earns == "result":
            with suppress(*FAILURES):
                reached[step.index] = slot.given(step.versions[-1], key, claim.result).point
    written = (f.claim.result() for f in findings if f.claim.role == "point" and f.claim.result)
    return tuple(reached[index] for index in sorted(reached)) if any(reached) else tuple(written)


def _unread(blocks: Sequence[Block], judged: set[int], *, is_full: bool) -> Iterator[Judged]:
    """What gave no claim. A picture matters only if it may hold work for a mark that is missing."""
    for block in blocks:
        first = block.lines[0].place.line
        if isinstance(block, Picture) and not is_full:
            yield Judged(first, "picture", "unchecked", error=InputError("check.picture"))
        elif isinstance(block, Picture | Code | Figure):
            yield Judged(first, type(block).__name__.lower(), "aside")
        else:
            doubtful = (line for line in block.lines if line.doubt and line.place.line not in judged)
            for line in doubtful:
                yield Judged(
                    line.place.line, "unreadable", "unchecked", error=InputError(f"handins:doubt.{line.doubt}")
                )
