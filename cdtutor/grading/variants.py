"""Noticing work on somebody else's variant, which would otherwise pass as one slip and what follows from it."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache

from cdtutor.descent.solve import solve
from cdtutor.errors import InputError
from cdtutor.handins.blocks import Block
from cdtutor.marking.check import check
from cdtutor.marking.report import Report
from cdtutor.notation.numbers import Point, is_symbolic
from cdtutor.problems.problem import Problem
from cdtutor.problems.sets import ProblemSet

_MOST_TRIED = 5


def variant_owner(problems: ProblemSet, id: str, report: Report, work: Sequence[Block]) -> str | None:
    """The student whose variant of this question the work fits better than the one that it was marked against."""
    own = report.solution.problem
    if not (report.unmarked or any(not claim.round for claim in report.mistakes)):
        return None
    ends = _round_ends(problems, id)
    visited = dict.fromkeys(map(_roughly, report.points))
    rivals = Counter(problem for point in visited for problem in ends.get(point, ()) if problem is not own)
    for rival, _ in rivals.most_common(_MOST_TRIED):
        other = check(rival, work)
        if (report.unmarked or len(other.mistakes) < len(report.mistakes)) and other.score > report.score:
            return rival.student
    return None


@lru_cache(maxsize=64)
def _round_ends(problems: ProblemSet, id: str) -> dict[tuple[float, ...], list[Problem]]:
    """The variants, by where their first rounds end. Checking against each would take a class's time squared."""
    ends: dict[tuple[float, ...], list[Problem]] = {}
    for problem in (problem for problem, its in zip(problems, problems.ids, strict=True) if its == id):
        try:
            rounds = solve(replace(problem, rounds=min(problem.rounds, 2))).rounds
        except InputError:
            continue
        for round in rounds:
            ends.setdefault(_roughly(round.point), []).append(problem)
    return ends


def _roughly(point: Point) -> tuple[float, ...]:
    return tuple(0.0 if is_symbolic(x) or abs(x) > 1e300 else round(float(x), 1) for x in point)
