"""The search for evidence: where going on downhill comes to rest, and what leads lower. It proves nothing by itself."""

from collections.abc import Iterator, Sequence
from itertools import combinations, product
from math import gcd, lcm
from typing import NamedTuple

from gmpy2 import mpfr, mpq

from cdtutor.descent.analysis.lagrangian import CLOSE, Lagrangian
from cdtutor.descent.linesearch.line import line_along, move
from cdtutor.descent.linesearch.minimise import minimise
from cdtutor.descent.linesearch.search import restrict
from cdtutor.descent.matrices import along, diagonalise
from cdtutor.errors import InputError
from cdtutor.notation.arithmetic import Undefined
from cdtutor.notation.numbers import ONE, ZERO, Number, Point, all_exact, distance, minus, nearest_fraction
from cdtutor.problems.problem import UNBOUNDED, Problem

_NEWTON_STEPS = 250
_SWEEPS = 12
_FAR = 10**30


class Escape(NamedTuple):
    direction: Point
    point: Point


class Landscape:
    def __init__(self, problem: Problem) -> None:
        self.problem = problem
        self.f = problem.objective
        self.size = len(problem.variables)
        self.bounds = problem.bounds or (UNBOUNDED,) * self.size
        self.trail: list[Point] = []  # every point that the way down has passed

    def value(self, point: Point) -> Number | None:
        """None outside the bounds or the domain."""
        if not all(low <= x <= high for x, (low, high) in zip(point, self.bounds, strict=True)):
            return None
        try:
            return self.f(point)
        except Undefined, InputError:
            return None

    def is_lower(self, point: Point, level: Number) -> bool:
        value = self.value(point)
        return value is not None and bool(minus(value, level) < 0)

    def _widen(self, free: Sequence[str], vector: Sequence[Number]) -> Point:
        parts = dict(zip(free, vector, strict=True))
        return tuple(parts.get(name, ZERO) for name in self.f.variables)

    def settle(self, point: Point) -> Point | None:
        """Go on downhill, by Newton's method where it helps and the problem's own directions where not."""
        steps = iter(range(_NEWTON_STEPS))
        for _ in range(_SWEEPS):
            before = self._newton(point, steps)
            if (after := self._sweep(before)) is None or max(map(abs, after)) > _FAR:
                return None
            if distance(before, after) <= CLOSE * 10**8:
                return before if all_exact(before) else after
            # The tip of a norm is neared for ever, but it tends to be a simple point.
            guess = tuple(nearest_fraction(x, 100) for x in after)
            is_better = distance(guess, after) < distance(before, after) * 100 and self.is_lower(guess, self.f(after))
            self.trail.append(point := guess if is_better else after)
        return None

    def _newton(self, point: Point, steps: Iterator[int]) -> Point:
        level = self.f(point)
        for _ in steps:
            try:
                local = Lagrangian(self.problem, point)
                gradient = dict(zip(self.f.variables, local.gradient(), strict=True))
                hessian = diagonalise(local.hessian())
            except Undefined:
                break
            slope = [mpfr(gradient[name]) for name in local.free]
            if not any(slope):
                break
            step = hessian.solve(slope) if hessian.downward is None else tuple(slope)
            moved = self._backtrack(point, self._widen(local.free, step), level)
            if moved is None or max(map(abs, moved)) > _FAR:
                break
            point, level, length = moved, self.f(moved), distance(moved, point)
            self.trail.append(point)
            if length <= CLOSE:
                break
        return point

    def _backtrack(self, point: Point, step: Point, level: Number) -> Point | None:
        def tried(scale: Number) -> Point:
            return tuple(
                min(max(x, low), high) for x, (low, high) in zip(along(point, -scale, step), self.bounds, strict=True)
            )

        for halvings in range(12):
            if self.is_lower(best := tried(mpq(1, 2**halvings)), level):
                # At a flat minimum such as x⁴, Newton's step is a known fraction of the way.
                for multiple in range(2, 64) if not halvings else ():
                    if not self.is_lower(further := tried(mpq(multiple)), self.f(best)):
                        break
                    best = further
                return best
        return None

    def _sweep(self, point: Point) -> Point | None:
        for direction in self.problem.order:
            line = line_along(self.problem, point, direction, "coordinate")
            try:
                alpha = minimise(restrict(self.problem, line), local=True).alpha
            except InputError:
                return None
            if alpha is None:
                return None
            point = move(self.problem, line, alpha)
        return point

    def escape(self, local: Lagrangian) -> Escape | None:
        """A simple direction in which f falls at once, and not only beyond a hill."""
        level, steps = self.f(local.point), (mpq(1, 10**4), mpq(1, 10**6))
        ways = list(self._promising(local))
        tries = [*map(simple, ways), *(simple(way, exactly=True) for way in ways), *self._diagonals()]
        way = next((w for w in tries if all(self.is_lower(along(local.point, t, w), level) for t in steps)), None)
        return Escape(way, point) if way and (point := self.lower_along(local.point, way)) else None

    def _promising(self, local: Lagrangian) -> Iterator[Point]:
        try:
            slope, curvature = local.steepest[0], diagonalise(local.hessian())
        except Undefined:
            return
        if local.has_slope:
            yield tuple(-g for g in slope)
        for vector in [curvature.downward] if curvature.downward else curvature.flat:
            yield from (self._widen(local.free, [side * d for d in vector]) for side in (1, -1))

    def _diagonals(self) -> Iterator[Point]:
        """Directions to try where derivatives say nothing."""
        for pair in list(combinations(self.f.variables, 2))[:10]:
            for a, b in ((1, 1), (1, -1), (2, 1), (1, 2), (2, -1), (1, -2), (1, 0), (0, 1)):
                yield from (self._widen(pair, (mpq(s * a), mpq(s * b))) for s in (-1, 1))
        if 2 < self.size <= 6:
            yield from product((-ONE, ONE), repeat=self.size)

    def lower_along(self, point: Point, direction: Point) -> Point | None:
        """A simple point on or beside the ray, where f is lower."""
        level = self.f(point)
        for halvings in range(60):
            if self.is_lower(candidate := along(point, mpq(1, 2**halvings), direction), level):
                simpler = (tuple(nearest_fraction(x, 10**k) for x in candidate) for k in range(7))
                return next((p for p in simpler if self.is_lower(p, level)), candidate)
        return None


def simple(direction: Point, *, exactly: bool = False) -> Point:
    """The direction in small whole numbers: exactly so, or a near one."""
    longest = max(map(abs, direction))
    parts = [mpq(d / longest) if exactly else nearest_fraction(d / longest, 6) for d in direction]
    scale = mpq(lcm(*(int(part.denominator) for part in parts)), gcd(*(int(part.numerator) for part in parts)))
    return tuple(part * scale if scale <= 1000 else part for part in parts)
