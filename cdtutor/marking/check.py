"""Checking one hand calculation: read it, evaluate it, align it with the run, and accuse only with a witness."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from operator import attrgetter
from types import MappingProxyType
from typing import Any

from cdtutor.errors import InputError
from cdtutor.handins import text as typed
from cdtutor.handins.blocks import Block, Code, Figure, Picture
from cdtutor.handins.limits import check_length
from cdtutor.handins.torn import doubt_torn
from cdtutor.marking import rulings
from cdtutor.marking.entries import entries, line_of
from cdtutor.marking.interpretations import likeliest
from cdtutor.marking.judging.steps import FAILURES
from cdtutor.marking.judging.verdicts import Finding, Settled
from cdtutor.marking.reading.document import Document
from cdtutor.marking.report import Judged, Report
from cdtutor.marking.score import Evidence
from cdtutor.notation.numbers import Point, precision
from cdtutor.problems.problem import Problem

_NONE: Mapping[int, Any] = MappingProxyType({})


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
        best = likeliest(problem, Document(rulings.without_asides(blocks, settled)), settled)
        run, found = best.facts.run, best.findings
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
