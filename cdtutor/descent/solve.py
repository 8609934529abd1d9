"""The loop of the textbook, and the record of a whole run."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from time import monotonic, process_time
from typing import Any, NamedTuple

from gmpy2 import mpq

from cdtutor.descent.analysis.findings import Analysis, analyse
from cdtutor.descent.analysis.parameters import check_curvature
from cdtutor.descent.derivatives import NotSmooth
from cdtutor.descent.linesearch.search import Search, search_along
from cdtutor.descent.methods import BY_NAME
from cdtutor.descent.methods.method import Move
from cdtutor.descent.quantities import Working
from cdtutor.descent.stopping import StoppingTest, stopping_test
from cdtutor.errors import InputError
from cdtutor.notation.arithmetic import Undefined
from cdtutor.notation.numbers import MAX_DIGITS, Number, Point, precision
from cdtutor.notation.shapes import Value
from cdtutor.problems.problem import Problem
from cdtutor.problems.sets import ProblemSet
from cdtutor.showing import Typeset

MAX_SECONDS = 30
_RUNAWAY = mpq(10) ** MAX_DIGITS


class Round(NamedTuple):
    """`test` is None if the round was cut short: a move failed, or the point ran away."""

    start: Point
    moves: tuple[Move, ...]
    test: StoppingTest | None

    @property
    def searches(self) -> tuple[Search, ...]:
        return tuple([move.search for move in self.moves if move.search])

    @property
    def point(self) -> Point:
        return next((move.point for move in reversed(self.moves) if move.point), self.start)


@dataclass(frozen=True, repr=False)
class Solution(Typeset):
    problem: Problem
    rounds: tuple[Round, ...]

    @cached_property
    def status(self) -> str:
        """`converged`, `round-limit` or `no-minimum`; or, where no search chooses α, `diverged` or `breakdown`."""
        last, test = self.rounds[-1].moves[-1], self.rounds[-1].test
        if test:
            return "converged" if test.stop else "round-limit"
        if last.search and not last.plan.step:
            return "no-minimum"
        return "diverged" if last.point else "breakdown"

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
            return analyse(self.problem, self.point, self.status, self.rounds[-1].moves[-1].search)

    def __repr__(self) -> str:
        return f"<Solution: {self.status} after {len(self.rounds)} rounds at ({', '.join(map(str, self.point))})>"


def solve(problem: Problem) -> Solution:
    with precision(problem.digits):
        check_curvature(problem.minimising)
        try:
            return Solution(problem, tuple(_rounds(problem)))
        except Undefined:
            raise InputError("limit.search") from None


def solve_all(problems: ProblemSet) -> list[Solution]:
    solutions = []
    for number, problem in enumerate(problems, 1):
        try:
            solutions.append(solve(problem))
        except InputError as error:
            raise error.at(problem=f"[[problem]] {number}" if problems.is_set else None) from None
    return solutions


def advance(problem: Problem, point: Point, memory: Any, given: Mapping[str, Value] = {}) -> Move:
    """One move of the problem's method from any point. `given` has somebody's own values of its quantities."""
    work = Working(problem.objective, point, given)
    try:
        plan = BY_NAME[problem.method].plan(problem, work, memory)
    except NotSmooth:
        place = ", ".join(str(x) if len(str(x)) < 12 else format(1.0 * x, ".6g") for x in point)
        raise InputError("methods:not-smooth", method=problem.method, point=place).at(key="method") from None
    if plan.line is None:
        return Move(tuple(work.entries), plan, None, plan.update.value if plan.update else None)
    search = search_along(problem, point, plan.line, plan.number, plan.step or plan.minimum)
    return Move(tuple(work.entries), plan, search, search.point)


def _rounds(problem: Problem) -> Iterator[Round]:
    method, began, used = BY_NAME[problem.method], monotonic(), process_time()
    point, memory = problem.start, method.start(problem)
    for done in range(problem.rounds):
        start, moves = point, list[Move]()
        while not (moves and moves[-1].plan.ends_round):
            moves.append(move := advance(problem, point, memory))
            if move.point is None or _has_run_away(problem, move.point):
                yield Round(start, tuple(moves), None)
                return
            point, memory = move.point, method.learn(memory, move)
            if monotonic() - began > MAX_SECONDS < process_time() - used:  # the first clock is far cheaper to read
                raise InputError("limit.time", seconds=MAX_SECONDS, rounds=done)
        test = stopping_test(problem, start, point)
        yield Round(start, tuple(moves), test)
        if test.stop:
            return


def _has_run_away(problem: Problem, point: Point) -> bool:
    return not problem.objective.symbols and max(map(abs, point)) > _RUNAWAY
