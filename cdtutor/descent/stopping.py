"""The test at the end of a round. While the points are exact, so is the decision."""

from dataclasses import dataclass

from cdtutor.descent.search import search, steepness
from cdtutor.notation.numbers import INFINITY, ZERO, Number, Point, distance, minus, root
from cdtutor.problems.problem import Problem


@dataclass(frozen=True, slots=True)
class Measure:
    """The size of `parts`: the displacement's coordinates, the change in f, or the gradient."""

    kind: str
    parts: tuple[Number, ...]

    @property
    def is_root(self) -> bool:
        return self.kind in ("displacement", "gradient")

    @property
    def square(self) -> Number:
        squares = [part * part for part in self.parts]
        return sum(squares, ZERO) if self.is_root else max(squares)

    @property
    def size(self) -> Number:
        return root(self.square) if self.is_root else max(map(abs, self.parts))


@dataclass(frozen=True, slots=True)
class StoppingTest:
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
            return Measure(kind, (minus(problem.objective(after), problem.objective(before)),))
        case "gradient":
            return Measure(kind, tuple(steepness(problem, after, i) for i in range(len(problem.directions))))
    return Measure(kind, tuple(map(minus, after, before)))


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
