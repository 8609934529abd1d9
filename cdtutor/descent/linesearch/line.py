"""The line that one search runs along, and what α means on it."""

from typing import NamedTuple

from cdtutor.notation.numbers import INFINITY, ZERO, Number, Point, is_rounded, minus, total
from cdtutor.problems.problem import Problem


class Line(NamedTuple):
    """X(α) = origin + α·direction, for low ≤ α ≤ high. The search starts from X(here)."""

    origin: Point
    direction: Point
    axis: int | None
    here: Number
    low: Number = -INFINITY
    high: Number = INFINITY

    def at(self, alpha: Number) -> Point:
        origin, axis = self.origin, self.axis
        if axis is not None:
            return (*origin[:axis], total((origin[axis], alpha)) if origin[axis] else alpha, *origin[axis + 1 :])
        return tuple(total((x, alpha * d)) if d else x for x, d in zip(origin, self.direction, strict=True))


def line_along(problem: Problem, point: Point, direction: int, meaning: str | None = None) -> Line:
    """Along the problem's direction of that index. α is a step, or the free coordinate itself."""
    vector = problem.directions[direction]
    if not problem.along_axes:
        return line_through(problem, point, vector)
    if (meaning or problem.alpha) == "step":
        return line_through(problem, point, vector, direction)
    origin = (*point[:direction], ZERO, *point[direction + 1 :])
    return Line(origin, vector, direction, point[direction], *(problem.bounds[direction] if problem.bounds else ()))


def line_through(problem: Problem, point: Point, vector: Point, axis: int | None = None) -> Line:
    """Along any vector. α is a step, as far as the bounds allow."""
    low, high = -INFINITY, INFINITY
    for x, d, ends in zip(point, vector, problem.bounds or (), strict=False):
        if d:
            first, second = sorted(minus(end, x) / d for end in ends)
            low, high = max(low, first), min(high, second)
    return Line(point, vector, axis, ZERO, low, high)


def ray(point: Point, vector: Point) -> Line:
    """Forwards only, as a gradient method searches."""
    return Line(point, vector, None, ZERO, ZERO)


def move(problem: Problem, line: Line, alpha: Number) -> Point:
    """X(α). Rounding must not carry it past a bound."""
    point = line.at(alpha)
    if problem.bounds is None:
        return point
    return tuple(
        next((end for end in ends if not minus(x, end)), x) if is_rounded(x) else x
        for x, ends in zip(point, problem.bounds, strict=True)
    )
