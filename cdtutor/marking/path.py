"""The right path and the student's, side by side."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import islice, product
from math import prod

from gmpy2 import mpq

from cdtutor.descent.linesearch.curve import between
from cdtutor.descent.linesearch.line import Line, line_along, line_through, move
from cdtutor.descent.linesearch.search import restrict, search
from cdtutor.descent.methods.coordinate import CoordinateDescent
from cdtutor.descent.quantities import Working
from cdtutor.descent.solve import Solution, solve
from cdtutor.errors import InputError
from cdtutor.marking.functions import Function
from cdtutor.notation.arithmetic import Undefined
from cdtutor.notation.numbers import ONE, Number, Point
from cdtutor.notation.tree import ALPHA, Name, Node, Num, Product, Sum, substitute
from cdtutor.problems.problem import Problem

# For each coordinate, the values that the student may be working with: unrounded ones first, then as written.
Spot = tuple[tuple[Number, ...], ...]

_MOST_VALUES = 5
_MOST_VARIANTS = 16


def distinct(*values: Number) -> tuple[Number, ...]:
    """Each once, except that the first (never rounded) and the last (as written) keep their places."""
    unique = tuple(dict.fromkeys(values))
    if len(unique) > 1 and unique[-1] != values[-1]:
        unique = (unique[0], *(value for value in unique[1:] if value != values[-1]), values[-1])
    return unique if len(unique) <= _MOST_VALUES else (*unique[: _MOST_VALUES - 2], *unique[-2:])


def spot(*points: Point) -> Spot:
    return tuple(distinct(*values) for values in zip(*points, strict=True))


def variants(place: Spot) -> list[Point]:
    if prod(map(len, place)) <= _MOST_VARIANTS:
        return list(product(*place))
    picks = (0, 1, -2, -1)
    return list(
        dict.fromkeys(tuple(values[max(-len(values), min(i, len(values) - 1))] for values in place) for i in picks)
    )


def first(place: Spot) -> Point:
    return tuple(values[0] for values in place)


def last(place: Spot) -> Point:
    return tuple(values[-1] for values in place)


def with_coordinate(place: Spot, index: int, values: tuple[Number, ...]) -> Spot:
    return (*place[:index], values, *place[index + 1 :])


@dataclass(frozen=True)
class Frame:
    """What α means: the free coordinate if `scale` is None, and otherwise a step of that length along the direction."""

    direction: int
    scale: Number | None = None


@dataclass(frozen=True, eq=False)
class Search:
    """The student's search of this index, from `base`. `stage` is 0 (set up), 1 (φ), 2 (φ′) or 3 (α).

    `sources` are the functions that their next line may rightly come from.
    """

    index: int
    frame: Frame
    base: Spot
    sources: tuple[Function, ...]
    letter: str = ""
    stage: int = 0
    alphas: tuple[Number, ...] = ()
    undecided: bool = False  # only candidates have been named, and not the minimiser


@dataclass(frozen=True, eq=False)
class State:
    """What the student believes so far. `trail[j]` is their point after j searches."""

    problem: Problem  # theirs, should they have miscopied f or ε
    trail: tuple[Spot, ...]
    directions: tuple[int, ...] = ()
    search: Search | None = None
    focus: int = 0  # the point that was last spoken of
    slipped: bool = False
    labels: Mapping[tuple[str, str], int] = field(default_factory=dict)
    partials: Mapping[int, tuple[Node, bool] | None] = field(default_factory=dict)  # a wrong one, and if it is scaled
    measured: tuple[int, tuple[Number, ...]] | None = None  # the last stopping measure: its round, and their values
    values: Mapping[int, tuple[tuple[Number, ...], bool]] = field(default_factory=dict)  # of f, and if off the path
    stopped: int | None = None  # where their own test rightly passed
    habit: str = ""  # a wrong measure that has been marked once
    astray: bool = False  # what was last spoken of is no step of the run
    said: frozenset[str] = frozenset()  # since the last step forward

    @property
    def done(self) -> int:
        return len(self.trail) - 1

    @property
    def open(self) -> Search | None:
        return self.search if self.search and self.search.index == self.done else None

    @property
    def last(self) -> Search | None:
        """The search that has just ended."""
        return self.search if self.search and self.search.index == self.done - 1 else None

    @property
    def is_working(self) -> bool:
        """Whether φ or φ′ has been written for a search that has no result yet."""
        return bool(self.open and self.open.stage)

    @property
    def awaits_point(self) -> bool:
        """Whether α has just been given, and no point since."""
        return self.last is not None and not self.said

    def advanced(self, place: Spot, direction: int) -> "State":
        trail = (*self.trail, place)
        return replace(
            self,
            trail=trail,
            directions=(*self.directions, direction),
            focus=len(trail) - 1,
            said=frozenset(),
            astray=False,
        )

    def rewound(self, index: int) -> "State":
        return replace(
            self, trail=self.trail[: index + 1], directions=self.directions[:index], search=None, focus=index
        )

    def amended(self, index: int, place: Spot) -> "State":
        return replace(self, trail=(*self.trail[:index], place, *self.trail[index + 1 :]), focus=index, astray=False)


class Run:
    """The right path, carried on as far as anybody asks, and the solver's stages with their results remembered."""

    def __init__(self, solution: Solution) -> None:
        self.stated = solution
        symbols = solution.problem.objective.symbols
        # A symbol is checked at one value that no slip will hit by chance.
        generic = {name: _generic(*ends, i) for i, (name, ends) in enumerate(symbols.items())}
        self.constants = {**solution.problem.objective.values, **generic}
        if symbols:
            solution = solve(
                Problem.parse(
                    **{**solution.problem.keys, "parameters": self.constants, "rounds": solution.problem.rounds}
                )
            )
        self.solution, self.problem = solution, solution.problem
        self.size = len(self.problem.order)
        searches = solution.searches
        self.is_quick = self.problem.objective.monomials is not None  # a search takes microseconds
        self.total = len(searches)
        self.points: list[Point] = [self.problem.start, *(s.point for s in searches if s.point)]
        self._directions = [s.direction for s in searches]
        self._results: dict[tuple[object, ...], Point | None] = {}
        self._functions: dict[tuple[object, ...], Function | None] = {}

    def direction(self, index: int) -> int:
        while len(self._directions) <= index:
            point = self.point(len(self._directions)) or self.points[-1]
            self._directions.append(_due(self.problem, point, len(self._directions)))
        return self._directions[index]

    def point(self, index: int) -> Point | None:
        """After so many searches."""
        while len(self.points) <= index:
            if (reached := self.result(self.problem, self.points[-1], self.direction(len(self.points) - 1))) is None:
                return None
            self.points.append(reached)
        return self.points[index]

    def result(self, problem: Problem, point: Point, direction: int) -> Point | None:
        if (key := (problem.objective, point, direction)) not in self._results:
            try:
                self._results[key] = search(problem, point, direction, "coordinate").point
            except (Undefined, InputError, StopIteration):
                self._results[key] = None
        return self._results[key]

    def line(self, point: Point, frame: Frame) -> Line:
        if frame.scale is None or frame.scale == 1:
            return line_along(self.problem, point, frame.direction, "coordinate" if frame.scale is None else "step")
        return line_through(
            self.problem, point, tuple(frame.scale * d for d in self.problem.directions[frame.direction])
        )

    def function(self, problem: Problem, point: Point, frame: Frame) -> Function | None:
        if (key := (problem.objective, point, frame)) not in self._functions:
            try:
                self._functions[key] = Function.of_phi(restrict(problem, self.line(point, frame)))
            except (Undefined, InputError):
                self._functions[key] = None
        return self._functions[key]

    def slopes(self, problem: Problem, direction: int, points: Sequence[Point]) -> list[Number | None]:
        found = (self.function(problem, point, Frame(direction)) for point in points)
        return [function.phi.slope(function.line.here) if function and function.phi else None for function in found]

    def true_function(self, index: int, frame: Frame) -> list[Function]:
        point = self.point(index)
        found = (
            self.function(self.problem, point, frame) if point and self.direction(index) == frame.direction else None
        )
        return [found] if found else []

    def frames(self, direction: int) -> list[Frame]:
        """The meanings of α that a student may have in mind, the problem's own first."""
        frames = [Frame(direction), Frame(direction, ONE)]
        return frames[1:] if not self.problem.along_axes else frames[::-1] if self.problem.alpha == "step" else frames

    def due(self, state: State) -> int:
        """The direction of the student's next search."""
        if state.open:
            return state.open.frame.direction
        if self.problem.rule == "cyclic":
            return state.problem.order[state.done % self.size]
        if self.problem.rule == "greedy" and state.slipped:
            try:
                return _due(state.problem, first(state.trail[-1]), 0)
            except (Undefined, InputError):
                pass
        return self.direction(state.done)

    def begin(self, state: State, frame: Frame, base: Spot | None = None, letter: str = "") -> Search:
        base = base or state.trail[-1]
        # The free coordinate's own value changes nothing in φ, unless α is a step from it.
        fixed = base if frame.scale is not None else with_coordinate(base, frame.direction, base[frame.direction][:1])
        sources = [self.function(state.problem, point, frame) for point in self._starts(fixed)]
        if partial := state.partials.get(frame.direction):
            sources += [self.from_partial(partial, point, frame) for point in variants(base)]
        return Search(state.done, frame, base, tuple(source for source in sources if source), letter)

    def from_partial(self, partial: tuple[Node, bool], point: Point, frame: Frame) -> Function | None:
        line = self.line(point, frame)
        along = {
            name: Sum((Num(x), Product((Num(d), Name(ALPHA)))))
            for name, x, d in zip(self.problem.variables, line.origin, line.direction, strict=True)
        }
        try:
            return Function.of_node(substitute(partial[0], along), line, 1, scaled=partial[1])
        except Undefined:
            return None

    def minimisers(self, state: State, search: Search) -> list[Number]:
        found = (
            alpha for source in search.sources for alpha in source.minimisers(state.problem, search.frame.direction)
        )
        return list(dict.fromkeys(found))

    def reached(self, state: State, search: Search, alphas: tuple[Number, ...]) -> Spot:
        """Where these values of α lead. A coordinate that they miscopied may now be either."""
        starts = [pick(place) for pick in (first, last) for place in (state.trail[search.index], search.base)]
        moved = spot(
            *(move(self.problem, self.line(start, search.frame), alpha) for alpha in alphas for start in starts)
        )
        vector = self.problem.directions[search.frame.direction]
        kept = zip(moved, state.trail[search.index], search.base, vector, strict=True)
        return tuple(new if d else distinct(*old, *base) for new, old, base, d in kept)

    def step(self, state: State) -> State | None:
        """The state after the next search, which the student has not finished in writing."""
        direction = self.due(state)
        if state.open or state.partials.get(direction):
            search = state.open or self.begin(state, self.frames(direction)[0])
            alphas = distinct(*self.minimisers(state, search))
            return state.advanced(self.reached(state, search, alphas), direction) if alphas else None
        reached = [
            found for point in self._starts(state.trail[-1]) if (found := self.result(state.problem, point, direction))
        ]
        if not reached:
            return None
        moved = zip(spot(*reached), state.trail[-1], self.problem.directions[direction], strict=True)
        return state.advanced(tuple(new if d else old for new, old, d in moved), direction)

    def _starts(self, place: Spot) -> list[Point]:
        found = variants(place)
        return found if self.is_quick else list(dict.fromkeys((first(place), last(place))))

    def ahead(self, state: State, count: int) -> Iterator[State]:
        """The states after 1, 2, … `count` more searches."""

        def onwards(state: State | None) -> Iterator[State]:
            while state and (state := self.step(state)):
                yield state

        return islice(onwards(state), count)

    def horizon(self, state: State) -> int:
        """How many searches a student may skip at once."""
        return min(max(self.total - state.done, 0) + 2 * self.size, 120 if self.problem.objective.is_quadratic else 30)


def _generic(low: Number, high: Number, index: int) -> Number:
    middle = mpq(between(low, high))
    return mpq(between(mpq(between(middle, high)), middle)) + (min(high, middle + 1) - middle) * mpq(
        137 + 29 * index, 1009
    ) / (1 + index)


def _due(problem: Problem, point: Point, done: int) -> int:
    method = CoordinateDescent()
    return method.plan(problem, Working(problem.objective, point), method.start(problem)._replace(taken=done)).number
