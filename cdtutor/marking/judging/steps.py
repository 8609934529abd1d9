"""The run as a chain of steps: the right one, and each student's own."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from functools import cached_property
from operator import attrgetter
from typing import Any

from gmpy2 import mpq

from cdtutor.descent.solve import Solution, solve
from cdtutor.errors import InputError
from cdtutor.marking.judging.versions import Frame, Version
from cdtutor.marking.meaning.values import Sampler
from cdtutor.marking.reading.letters import stem
from cdtutor.notation.numbers import ONE, Number, is_finite, root
from cdtutor.notation.shapes import is_array
from cdtutor.problems.problem import Problem

FAILURES = (ArithmeticError, InputError)  # of a step that cannot be worked from where the student stands
_MOST_VERSIONS = 4


def attempted[T](work: Callable[[Version], T], versions: Iterable[Version]) -> list[T]:
    results = []
    for version in versions:
        try:
            results.append(work(version))
        except FAILURES:
            continue
    return results


class Run:
    """A problem's right run, and the solution that was stated for it, which may have symbols."""

    def __init__(self, stated: Solution, restated: Problem | None = None) -> None:
        """The student may have `restated` the problem: with −f for f, or with the variables in another order."""
        self.stated = stated
        self.solution = solve(restated) if restated else stated
        f = self.solution.problem.objective
        # A symbol is checked at one value that no slip will hit by chance.
        generic = {name: _irregular(*ends, i) for i, (name, ends) in enumerate(f.symbols.items())}
        self.data = {**f.values, **(f.form.data if f.form else {}), **generic}
        if generic:
            keys = {**self.solution.problem.keys, "parameters": self.data, "rounds": stated.problem.rounds}
            self.solution = solve(Problem.parse(**keys))
        self.problem = self.solution.problem
        self.sampler = Sampler(self.problem.objective)
        self.steps = [Step(self, None, [Version.at_start(self.problem)])]
        for move in (move for round in self.solution.rounds for move in round.moves):
            last = self.steps[-1]
            self.steps.append(Step(self, last, [replace(last.first.following, known=move)]))
            last.__dict__["next"] = self.steps[-1]
        self.path = [self.problem.start, *(move.point for r in self.solution.rounds for move in r.moves if move.point)]

    @cached_property
    def numbers(self) -> set[str]:
        """The names of those that the method works out, such as β and ρ."""
        moves = (move for round in self.solution.rounds[:2] for move in round.moves)
        return {stem(name) for move in moves for name, each in move.quantities.items() if not is_array(each.value)}


def _irregular(low: Number, high: Number, index: int) -> Number:
    share = mpq(377 + 59 * index % 500, 1009)
    if is_finite(low) and is_finite(high):
        return low + (high - low) * (share + mpq(1, 4)) / mpq(5, 4)
    return low + 1 + share if is_finite(low) else high - 1 - share if is_finite(high) else 1 + share


class Step:
    """One move. A student may go on from a number as they wrote it or unrounded, so it has several `versions`.

    The start is step 0, in round −1. `number` counts a round's moves from 0. `slip` tells one mistake that
    it comes after from another.
    """

    def __init__(self, run: Run, previous: Step | None, versions: list[Version], slip: Any = None) -> None:
        self.run, self.previous, self.slip, self.slipped = run, previous, slip, slip is not None
        self.versions = versions if len(versions) <= _MOST_VERSIONS else [versions[0], *versions[1 - _MOST_VERSIONS :]]
        self.index: int = previous.index + 1 if previous else 0
        self.round: int = previous.round + previous.ends_round if previous else -1
        self.number: int = previous.number + 1 if previous and not previous.ends_round else 0
        self.memo: dict[Any, Any] = {}

    @property
    def first(self) -> Version:
        return self.versions[0]

    @property
    def is_asked(self) -> bool:
        """Whether the problem's run gets this far."""
        return self.index < len(self.run.steps)

    @property
    def may_be_due(self) -> bool:
        """After a slip, it may take longer to meet ε."""
        problem = self.run.problem
        return self.is_asked or (self.slipped and problem.eps is not None and self.round < problem.rounds)

    @cached_property
    def ends_round(self) -> bool:
        return self.first.move.plan.ends_round

    @cached_property
    def has_search(self) -> bool:
        return self.first.move.search is not None

    @cached_property
    def is_at_rest(self) -> bool:
        return self.has_search and self.first.move.point == self.first.start

    @property
    def is_fixed(self) -> bool:
        """Whether α is set beforehand, and not searched for."""
        return self.first.move.plan.step is not None

    @cached_property
    def next(self) -> Step | None:
        following: dict[object, Version] = {}
        for version in attempted(attrgetter("following"), self.spread):
            key = (
                version.start,
                version.origin and version.origin.point,
                version.origin and version.origin.given.get("value"),
            )
            following[key] = following.pop(key, version)
        versions = list(following.values())
        while versions and not attempted(attrgetter("move"), versions[:1]):
            del versions[0]
        return Step(self.run, self, versions, self.slip) if versions else None

    @cached_property
    def spread(self) -> list[Version]:
        """Golden section may end anywhere within its tolerance, and after a slip the formulas for α differ."""
        problem = self.first.problem
        if not self.has_search or self.first.given.keys() & {"alpha", "point"}:
            return self.versions
        if not problem.is_golden:
            others = attempted(attrgetter("by_formulas"), self.versions[-1:] if self.slipped else ())
            return [*(version for each in others for version in each), *self.versions]
        reach = problem.tolerance
        ends = attempted(lambda v: [v.having(alpha=v.best_step + d) for d in (-reach, reach)], self.versions[-1:])
        return [*self.versions, *(version for pair in ends for version in pair)]

    @cached_property
    def frames(self) -> list[Frame]:
        """The meanings that the student's unknown may have."""
        if not self.has_search:
            return []
        if self.first.axis is not None:
            return [Frame(is_coordinate=True), Frame(), Frame(-ONE)]
        length = root(sum(d * d for d in self.first.line.direction))
        is_scaled = length != 1 and not self.is_fixed  # only a search may be along the unit vector
        return [Frame(), Frame(-ONE), *[Frame(1 / length)] * is_scaled] if length else [Frame()]

    def changed(self, versions: list[Version], slip: object = None) -> Step:
        return Step(self.run, self.previous, versions, slip or self.slip)

    def earlier(self) -> Iterator[Step]:
        step = self.previous
        while step:
            yield step
            step = step.previous

    def later(self) -> Iterator[Step]:
        step = self.next
        while step:
            yield step
            step = step.next
