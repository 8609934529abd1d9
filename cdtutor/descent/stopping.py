"""The test at the end of a round. While the points are exact, so is the decision."""

from typing import NamedTuple

from cdtutor.descent.derivatives import gradient
from cdtutor.descent.linesearch.search import search, steepness
from cdtutor.notation.numbers import INFINITY, ZERO, Number, Point, distance, is_symbolic, minus, root
from cdtutor.problems.keys import BY_GRADIENT
from cdtutor.problems.problem import Problem

_ROOTS = ("displacement", "gradient")


class Measure(NamedTuple):
    """The size of `parts`: the displacement's coordinates, the change in f, or the gradient. A symbol has none."""

    kind: str
    parts: tuple[Number, ...]
    square: Number
    size: Number

    @staticmethod
    def of(kind: str, parts: tuple[Number, ...]) -> Measure:
        squares = [part * part for part in parts]
        if kind in _ROOTS:
            return Measure(kind, parts, square := sum(squares, ZERO), None if is_symbolic(square) else root(square))
        if any(map(is_symbolic, parts)):
            return Measure(kind, parts, None, None)
        return Measure(kind, parts, max(squares), max(map(abs, parts)))

    @property
    def is_root(self) -> bool:
        return self.kind in _ROOTS


class StoppingTest(NamedTuple):
    """`small` is None if there is no ε. `movable` is a direction that could still move, and how far."""

    measure: Measure
    small: bool | None
    movable: tuple[int, Number] | None = None

    @property
    def stop(self) -> bool:
        return bool(self.small) and self.movable is None


def measure(problem: Problem, before: Point, after: Point, kind: str | None = None) -> Measure:
    match kind := kind or problem.stop:
        case "value":
            return Measure.of(kind, (minus(problem.objective(after), problem.objective(before)),))
        case "gradient" if problem.method in BY_GRADIENT and problem.objective.is_quadratic:
            return Measure.of(kind, tuple(slope or ZERO for slope in gradient(problem.objective, after)))
        case "gradient":
            return Measure.of(kind, tuple(steepness(problem, after, i) for i in range(len(problem.directions))))
    return Measure.of(kind, tuple(map(minus, after, before, strict=True)))


def is_small(problem: Problem, square: Number) -> bool:
    assert problem.eps is not None
    excess = minus(square, problem.eps**2)
    return bool(excess < 0 if problem.strict else excess <= 0)


def stopping_test(problem: Problem, before: Point, after: Point) -> StoppingTest:
    size = measure(problem, before, after)
    if problem.eps is None:
        return StoppingTest(size, None)
    small = is_small(problem, size.square)
    return StoppingTest(size, small, _movable(problem, after) if small and problem.rule != "cyclic" else None)


def _movable(problem: Problem, point: Point) -> tuple[int, Number] | None:
    """A round that drew one coordinate twice says nothing about the others."""
    for direction in problem.order:
        reached = search(problem, point, direction).point
        step = INFINITY if reached is None else distance(reached, point)
        if step > problem.eps:
            return direction, step
    return None
