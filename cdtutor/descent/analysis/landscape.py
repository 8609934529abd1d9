"""f near a point: where going on downhill would come to rest, and whether any direction leads lower."""

from collections.abc import Iterator, Sequence
from itertools import combinations, product

from gmpy2 import mpfr, mpq

from cdtutor.descent.linesearch.line import line_along, move
from cdtutor.descent.linesearch.minimise import minimise
from cdtutor.descent.linesearch.pieces import branch, switches
from cdtutor.descent.linesearch.search import restrict
from cdtutor.descent.matrices import Diagonalised, Matrix, along, diagonalise, dot
from cdtutor.errors import InputError
from cdtutor.notation.arithmetic import Reals, Undefined
from cdtutor.notation.numbers import ONE, ZERO, Number, Point, all_exact, distance, minus, nearest_fraction
from cdtutor.notation.symbolic import derivative
from cdtutor.notation.tree import KINKS, Call, Node, has_kink, names, walk
from cdtutor.problems.problem import UNBOUNDED, Problem

CLOSE = mpq(1, 10**20)  # nearer than this, two points are one
_NUDGE = mpq(1, 10**16)
_NEWTON_STEPS = 150
_SWEEPS = 12
_FAR = 10**30
_PENALTY = 10**9  # the slope of the wall at a bound


class Landscape:
    def __init__(self, problem: Problem) -> None:
        self.problem = problem
        self.f = problem.objective
        self.size = len(problem.variables)
        self.bounds = problem.bounds or (UNBOUNDED,) * self.size
        self._has_kink = has_kink(self.f.formula)
        self._kinks = [
            s
            for node in walk(self.f.formula)
            if isinstance(node, Call) and node.function in KINKS
            for s in switches(node)
        ]

    def _at(self, point: Sequence[Number]) -> dict[str, Number]:
        return dict(zip(self.f.variables, point, strict=True))

    def value(self, point: Point) -> Number | None:
        """None outside the bounds or the domain."""
        if not all(low <= x <= high for x, (low, high) in zip(point, self.bounds, strict=True)):
            return None
        try:
            return self.f(point)
        except (Undefined, InputError):
            return None

    def is_lower(self, point: Point, level: Number) -> bool:
        value = self.value(point)
        return value is not None and bool(minus(value, level) < 0)

    def _smooth(self, point: Point) -> Node:
        return branch(self.f.formula, self._at(point)) if self._has_kink else self.f.formula

    def gradient(self, point: Point, toward: Point | None = None) -> Point:
        """At a kink, that of the piece which lies in the direction `toward`."""
        node, value = self._smooth(along(point, _NUDGE, toward) if toward else point), Reals(self._at(point))
        return tuple(value(derivative(node, name)) for name in self.f.variables)

    def hessian(self, point: Point, free: Sequence[int]) -> Diagonalised:
        node, value, variables = self._smooth(point), Reals(self._at(point)), self.f.variables
        matrix: Matrix = [[ZERO] * len(free) for _ in free]
        for a, i in enumerate(free):
            first = derivative(node, variables[i])
            used = names(first)
            for b, j in enumerate(free[: a + 1]):
                if variables[j] in used:
                    matrix[a][b] = matrix[b][a] = value(derivative(first, variables[j]))
        return diagonalise(matrix)

    def active_kinks(self, point: Point) -> list[set[str]]:
        """The variables of each kink that passes through the point."""
        value = Reals(self._at(point))
        return [names(switch) for switch in self._kinks if abs(value(switch)) <= CLOSE]

    def free(self, point: Point) -> list[int]:
        """The coordinates that neither a bound nor a kink holds."""
        held = set().union(*self.active_kinks(point))
        return [i for i, x in enumerate(point) if x not in self.bounds[i] and self.f.variables[i] not in held]

    def widen(self, free: Sequence[int], vector: Point) -> Point:
        parts = dict(zip(free, vector, strict=True))
        return tuple(parts.get(i, ZERO) for i in range(self.size))

    def settle(self, point: Point) -> Point | None:
        """Go on downhill, by Newton's method where it helps and the run's own directions where not."""
        for _ in range(_SWEEPS):
            before = self._newton(point)
            if (after := self._sweep(before)) is None or max(map(abs, after)) > _FAR:
                return None
            if distance(before, after) <= CLOSE * 10**8:
                return self._simplest(before if all_exact(before) else after)
            point = after
        return None

    def _newton(self, point: Point) -> Point:
        level = self.f(point)
        for _ in range(_NEWTON_STEPS):
            free = self.free(point)
            try:
                gradient, hessian = self.gradient(point), self.hessian(point, free)
            except Undefined:
                break
            slope = [mpfr(gradient[i]) for i in free]
            if not any(slope):
                break
            step = hessian.solve(slope) if hessian.downward is None else tuple(slope)
            moved = self._backtrack(point, self.widen(free, step), level)
            if moved is None or max(map(abs, moved)) > _FAR:
                break
            point, level, length = moved, self.f(moved), distance(moved, point)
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
            if (alpha := minimise(restrict(self.problem, line), local=True).alpha) is None:
                return None
            point = move(self.problem, line, alpha)
        return point

    def is_lowest_on_each_line(self, point: Point) -> bool:
        for direction in self.problem.order:
            phi = restrict(self.problem, line_along(self.problem, point, direction, "coordinate"))
            best = minimise(phi)
            if not best.is_global or phi.height(best.alpha) < phi.height(phi.line.here) - CLOSE:
                return False
        return True

    def _simplest(self, point: Point) -> Point:
        """The simple fractions that the point is, if f is stationary there exactly."""
        guess = tuple(nearest_fraction(x, 10**4) for x in point)
        if all_exact(point) or distance(guess, point) > 1e-7 or self.value(guess) is None:
            return point
        try:
            gradient = self.gradient(guess)
        except Undefined:
            return point
        return point if any(gradient[i] for i in self.free(guess)) or self.is_lower(point, self.f(guess)) else guess

    def steepest(self, point: Point) -> Point | None:
        """The shortest of the slopes that meet at the point, by Wolfe's method. Zero there proves it stationary."""

        def support(toward: Point) -> Point:
            walls = (
                _PENALTY * ((x == high and d > 0) - (x == low and d < 0))
                for x, d, (low, high) in zip(point, toward, self.bounds, strict=True)
            )
            return tuple(g + wall for g, wall in zip(self.gradient(point, toward), walls, strict=True))

        shortest = support((ONE,) * self.size)
        corral = [(shortest, ONE)]
        for _ in range(10 + 4 * self.size):
            if (longest := max(map(abs, shortest))) <= CLOSE * 10**10:
                return (ZERO,) * self.size
            vertex = support(tuple(-x / longest for x in shortest))
            if dot(shortest, shortest) - dot(shortest, vertex) <= CLOSE * longest**2:
                return shortest
            corral = _nearest_in_hull([*corral, (vertex, ZERO)])
            shortest = tuple(
                dot([w for _, w in corral], column) for column in zip(*(v for v, _ in corral), strict=True)
            )
        return None

    def descends(self, point: Point, direction: Point) -> bool:
        """Whether f falls at once in this direction, and not only beyond a hill."""
        level = self.f(point)
        return all(self.is_lower(along(point, step, direction), level) for step in (mpq(1, 10**4), mpq(1, 10**6)))

    def lower_along(self, point: Point, direction: Point, level: Number) -> Point | None:
        """A simple point on the ray where f is below `level`."""
        for halvings in range(60):
            if self.is_lower(candidate := along(point, mpq(1, 2**halvings), direction), level):
                simpler = (tuple(nearest_fraction(x, 10**k) for x in candidate) for k in range(7))
                return next((p for p in simpler if self.is_lower(p, level)), candidate)
        return None

    def diagonals(self) -> Iterator[Point]:
        """Directions to try where derivatives say nothing."""
        for i, j in list(combinations(range(self.size), 2))[:10]:
            for a, b in ((1, 1), (1, -1), (2, 1), (1, 2), (2, -1), (1, -2), (1, 0), (0, 1)):
                yield from (self.widen((i, j), (mpq(s * a), mpq(s * b))) for s in (-1, 1))
        if 2 < self.size <= 6:
            yield from product((-ONE, ONE), repeat=self.size)


def _nearest_in_hull(corral: list[tuple[Point, Number]]) -> list[tuple[Point, Number]]:
    """New weights, nearer to the origin, dropping each vertex whose weight reaches zero."""
    while True:
        (first, _), *rest = corral
        edges = [along(vertex, -ONE, first) for vertex, _ in rest]
        shares = diagonalise([[dot(a, b) for b in edges] for a in edges]).solve([-dot(edge, first) for edge in edges])
        target = [1 - sum(shares, ZERO), *shares]
        reach = min([ONE, *(w / (w - t) for (_, w), t in zip(corral, target, strict=True) if t < 0)])
        corral = [
            (v, weight) for (v, w), t in zip(corral, target, strict=True) if (weight := minus(w, reach * (w - t))) > 0
        ]
        if reach == 1:
            return corral
