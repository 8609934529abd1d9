"""The loop of the textbook, and the record of a whole run."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from time import process_time
from typing import NamedTuple

from gmpy2 import mpq

from cdtutor.descent.analysis.findings import Analysis, analyse
from cdtutor.descent.analysis.parameters import check_curvature
from cdtutor.descent.linesearch.search import Search, search
from cdtutor.descent.rules import rule
from cdtutor.descent.stopping import StoppingTest, stopping_test
from cdtutor.errors import InputError
from cdtutor.notation.arithmetic import Undefined
from cdtutor.notation.numbers import MAX_DIGITS, Number, Point, precision
from cdtutor.problems.problem import Problem
from cdtutor.problems.sets import ProblemSet
from cdtutor.showing import Typeset

MAX_SECONDS = 30
_RUNAWAY = mpq(10) ** MAX_DIGITS


class Round(NamedTuple):
    """`test` is None if the round was cut short: a search found no minimum, or the point ran away."""

    searches: tuple[Search, ...]
    test: StoppingTest | None

    @property
    def start(self) -> Point:
        return self.searches[0].start

    @property
    def point(self) -> Point:
        return self.searches[-1].point or self.searches[-1].start


@dataclass(frozen=True, repr=False)
class Solution(Typeset):
    """`status` is `converged`, `round-limit` or `no-minimum`."""

    problem: Problem
    rounds: tuple[Round, ...]
    status: str

    @property
    def point(self) -> Point:
        return self.rounds[-1].point

    @property
    def searches(self) -> list[Search]:
        return [search for round in self.rounds for search in round.searches]

    @cached_property
    def value(self) -> Number:
        with precision(self.problem.digits):
            return self.problem.objective(self.point)

    @cached_property
    def analysis(self) -> Analysis:
        with precision(self.problem.digits):
            return analyse(self.problem, self.point, self.status, self.rounds[-1].searches[-1])

    def __repr__(self) -> str:
        return f"<Solution: {self.status} after {len(self.rounds)} rounds at ({', '.join(map(str, self.point))})>"


def solve(problem: Problem) -> Solution:
    with precision(problem.digits):
        check_curvature(problem)
        try:
            rounds = tuple(_rounds(problem))
        except Undefined:
            raise InputError("limit.search") from None
        test = rounds[-1].test
        return Solution(problem, rounds, "no-minimum" if test is None else "converged" if test.stop else "round-limit")


def solve_all(problems: ProblemSet) -> list[Solution]:
    solutions = []
    for number, problem in enumerate(problems, 1):
        try:
            solutions.append(solve(problem))
        except InputError as error:
            raise error.at(problem=f"[[problem]] {number}" if problems.is_set else None) from None
    return solutions


def _rounds(problem: Problem) -> Iterator[Round]:
    point, next_direction, deadline = problem.start, rule(problem), process_time() + MAX_SECONDS
    for done in range(problem.rounds):
        start, searches = point, []
        for _ in problem.order:
            searches.append(step := search(problem, point, next_direction(point)))
            if step.point is None or _has_run_away(problem, step.point):
                yield Round(tuple(searches), None)
                return
            point = step.point
            if process_time() > deadline:
                raise InputError("limit.time", seconds=MAX_SECONDS, rounds=done)
        test = stopping_test(problem, start, point)
        yield Round(tuple(searches), test)
        if test.stop:
            return


def _has_run_away(problem: Problem, point: Point) -> bool:
    return not problem.objective.symbols and max(map(abs, point)) > _RUNAWAY
