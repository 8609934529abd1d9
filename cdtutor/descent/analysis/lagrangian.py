"""The conditions of Karush, Kuhn and Tucker at a point, which may lie on kinks and bounds.

Each kink through the point gives way to a smooth formula that lies under it: max(a, b) ≥ a + λ(b − a) for
0 ≤ λ ≤ 1, and ‖u‖ ≥ λ·u for ‖λ‖ ≤ 1. That turns f into L(x, λ). If f rises with each kink, and L is stationary
where the two touch, then no direction leads down.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

from gmpy2 import mpq

from cdtutor.descent.analysis.convexity import squares
from cdtutor.descent.analysis.systems import Enclosed, Row, Values, is_definite, solutions, subtract
from cdtutor.descent.derivatives import partials
from cdtutor.descent.linesearch.intervals import Interval, enclose
from cdtutor.descent.linesearch.pieces import is_kink, options
from cdtutor.descent.linesearch.shape import radicand
from cdtutor.descent.matrices import Matrix, along, diagonalise, dot
from cdtutor.notation.arithmetic import Reals, Undefined
from cdtutor.notation.numbers import ONE, ZERO, Number, Point, distance, is_finite, minus, root
from cdtutor.notation.symbolic import derivative
from cdtutor.notation.tree import Call, Name, Negative, Node, Num, Power, Product, Sum, names, rebuild
from cdtutor.problems.problem import UNBOUNDED, Problem

CLOSE = mpq(1, 10**20)  # nearer than this, a point is tried as being on a kink
_LEVEL = mpq(1, 10**10)  # a slope that is not worth following
_PENALTY = mpq(10) ** 9  # the slope of the wall at a bound, and the stiffness of the one at a kink


@dataclass(frozen=True)
class Kink:
    """Where all the `ties` are zero. Each has its multiplier, and a norm has a weight for the square of each.

    L has the kink's `height` added to it, so that its slope in that says whether f rises with the kink.
    """

    ties: tuple[Node, ...]
    multipliers: tuple[str, ...]
    height: str
    sense: int = 1  # −1 for a min
    weights: tuple[Number, ...] = ()

    def limits(self) -> list[Node]:
        """What must not be negative."""
        shares: list[Node] = [Name(name) for name in self.multipliers]
        if not self.weights:
            return [*shares, Sum((Num(ONE), *map(Negative, shares)))]
        parts = (Product((Num(-w), Power(share, Num(mpq(2))))) for w, share in zip(self.weights, shares, strict=True))
        return [Sum((Num(ONE), *parts))]

    def towards(self, rates: Sequence[Number]) -> list[Number]:
        """The multipliers that keep L equal to f, as the ties leave zero at these rates."""
        if self.weights:
            length = root(dot(self.weights, [rate * rate for rate in rates]))
            return [rate / length if length else ZERO for rate in rates]
        best = max(range(len(rates)), key=lambda i: self.sense * rates[i])
        return [ONE if i == best and self.sense * rates[i] > 0 else ZERO for i in range(len(rates))]


class Lagrangian:
    def __init__(self, problem: Problem, point: Point) -> None:
        self.variables, self.point = problem.variables, point
        self.bounds = problem.bounds or (UNBOUNDED,) * len(point)
        self.values: Values = dict(zip(self.variables, point, strict=True))
        self._kinks: dict[Node, tuple[Kink, Node]] = {}
        self._margins: list[Node] = []  # positive while no other kink is reached
        self.formula = self._smoothed(problem.objective.formula)
        self.kinks = [kink for kink, _ in self._kinks.values()]
        self.ties = [tie for kink in self.kinks for tie in kink.ties]
        self.multipliers = [name for kink in self.kinks for name in kink.multipliers]
        self.unbound = [name for name, x, ends in zip(self.variables, point, self.bounds, strict=True) if x not in ends]

    def _smoothed(self, node: Node) -> Node:
        value = Reals(self.values)
        if (u := radicand(node)) and (parts := squares(u)) and all(abs(value(v)) <= CLOSE for _, v in parts):
            weights, ties = zip(*((weight, self._smoothed(v)) for weight, v in parts), strict=True)
            return self._under(node, Num(ZERO), ties, weights=weights)
        if not isinstance(node, Call) or not is_kink(node):
            return rebuild(node, self._smoothed)
        sense = -1 if node.function == "min" else 1
        first, *others = sorted(map(self._smoothed, options(node)), key=lambda option: -sense * value(option))
        differences = [Sum((other, Negative(first))) for other in others]
        ties = tuple(tie for tie in differences if abs(value(tie)) <= CLOSE)
        self._margins += [Negative(d) if sense > 0 else d for d in differences if d not in ties]
        return self._under(node, first, ties, sense) if ties else first

    def _under(
        self, node: Node, first: Node, ties: tuple[Node, ...], sense: int = 1, weights: tuple[Number, ...] = ()
    ) -> Node:
        if node not in self._kinks:
            number = len(self._kinks)
            kink = Kink(ties, tuple(f"λ{number}.{i}" for i in range(len(ties))), f"λ{number}", sense, weights)
            self.values |= dict.fromkeys((*kink.multipliers, kink.height), ZERO)
            parts = zip(weights or (ONE,) * len(ties), kink.multipliers, ties, strict=True)
            shares = (Product((Num(weight), Name(name), tie)) for weight, name, tie in parts)
            self._kinks[node] = kink, Sum((first, *shares, Name(kink.height)))
        return self._kinks[node][1]

    def _coordinates(self, node: Node) -> list[str]:
        used = names(node)
        return [name for name in self.variables if name in used]

    def is_near(self, point: Point) -> bool:
        return bool(distance(point, self.point) <= 1e-6)

    @property
    def is_on_ridge(self) -> bool:
        """On a kink that couples variables."""
        return any(len(self._coordinates(Sum(kink.ties))) > 1 for kink in self.kinks)

    @cached_property
    def free(self) -> list[str]:
        """The variables that neither a bound nor a kink holds."""
        return [name for name in self.unbound if not any(name in names(tie) for tie in self.ties)]

    def gradient(self, node: Node | None = None, multipliers: Mapping[str, Number] = {}) -> Point:
        return tuple(map(Reals({**self.values, **multipliers}), partials(node or self.formula, self.variables)))

    def hessian(self) -> Matrix:
        """In the free variables."""
        value = Reals(self.values)
        rows = [{name: value(entry) for name, entry in row.items()} for row in self._hessian(self.free).values()]
        return [[row.get(name, ZERO) for name in self.free] for row in rows]

    def _hessian(self, variables: Sequence[str]) -> dict[str, dict[str, Node]]:
        rows: dict[str, dict[str, Node]] = {name: {} for name in variables}
        for i, name in enumerate(variables):
            used = names(first := derivative(self.formula, name))
            for other in (other for other in variables[: i + 1] if other in used):
                rows[name][other] = rows[other][name] = derivative(first, other)
        return rows

    @cached_property
    def steepest(self) -> tuple[Point, Values]:
        """The shortest of the slopes that meet at the point, by Wolfe's method, and the multipliers that give it."""
        size = len(self.point)
        corral = [(nearest := self._support((ONE,) * size), ONE)]
        for _ in range(10 + 4 * size):
            shortest = nearest[:size]
            if (longest := max(map(abs, shortest))) <= _LEVEL:
                break
            vertex = self._support(tuple(-x / longest for x in shortest))
            if dot(shortest, shortest) - dot(shortest, vertex[:size]) <= CLOSE * longest**2:
                break
            corral = _nearest_in_hull([*corral, (vertex, ZERO)], size)
            shares = [share for _, share in corral]
            nearest = tuple(dot(shares, column) for column in zip(*(v for v, _ in corral), strict=True))
        return nearest[:size], dict(zip(self.multipliers, nearest[size:], strict=True))

    def _support(self, way: Point) -> Point:
        """The slope that holds on leaving the point this way, and after it the multipliers."""
        multipliers: Values = {}
        for kink in self.kinks:  # inner ones first
            rates = [dot(self.gradient(tie, multipliers), way) for tie in kink.ties]
            multipliers |= zip(kink.multipliers, kink.towards(rates), strict=True)
        walls = (
            _PENALTY * ((x == high and d > 0) - (x == low and d < 0))
            for x, d, (low, high) in zip(self.point, way, self.bounds, strict=True)
        )
        slopes = (g + wall for g, wall in zip(self.gradient(None, multipliers), walls, strict=True))
        return *slopes, *multipliers.values()

    @property
    def has_slope(self) -> bool:
        return bool(max(map(abs, self.steepest[0])) > _LEVEL)

    @cached_property
    def stationary(self) -> Enclosed | None:
        """A point that is shown to meet the conditions, sought from this one, with its multipliers."""
        equations = [*(derivative(self.formula, name) for name in self.unbound), *self.ties]
        try:
            start = self.values | (self.steepest[1] if self.kinks else {})
        except Undefined:
            return None
        return next(filter(self._is_valid, solutions(equations, start, [*self.multipliers, *self.unbound])), None)

    def _is_valid(self, place: Enclosed) -> bool:
        return (
            all(map(place.is_smooth, (self.formula, *self._margins)))
            and all(place.enclosure(margin).sign > 0 for margin in self._margins)
            and all(place.enclosure(node).low >= 0 for node in self._inequalities())
        )

    def _inequalities(self) -> Iterator[Node]:
        yield from self._of_kinks()
        for name, x, (low, high) in zip(self.variables, self.point, self.bounds, strict=True):
            if name in self.unbound:
                yield from within(name, low, high)
            elif low != high:
                slope = derivative(self.formula, name)
                yield slope if x == low else Negative(slope)

    def _of_kinks(self) -> Iterator[Node]:
        for kink in self.kinks:
            yield from kink.limits()
            yield Product((Num(mpq(kink.sense)), derivative(self.formula, kink.height)))

    def second_order(self, place: Enclosed) -> str | None:
        """Why a stationary point is a local minimiser: `corner` if f rises at once every way, or else `hessian`.

        With every multiplier inside its limits, f − L grows as fast as the ties do, and so outgrows their squares.
        """
        if not all(place.enclosure(node).sign > 0 for node in self._of_kinks()):
            return None
        loose = [
            name
            for name, (low, high) in zip(self.variables, self.bounds, strict=True)
            if name in self.unbound or (low != high and not place.enclosure(derivative(self.formula, name)).sign)
        ]
        matrix: dict[str, Row] = {name: {} for name in loose}
        for tie in self.ties:
            normal = {name: place.enclosure(derivative(tie, name)) for name in self._coordinates(tie) if name in loose}
            for name, entry in normal.items():
                subtract(matrix[name], entry * enclose(-_PENALTY), normal)
        if is_definite(matrix):
            return "corner"
        for name, row in self._hessian(loose).items():
            subtract(matrix[name], enclose(-ONE), {other: place.enclosure(entry) for other, entry in row.items()})
        return "hessian" if is_definite(matrix) else None

    def is_saddle(self, place: Enclosed) -> bool:
        """Whether f curves up one way and down another, at a stationary point."""
        hessian, entries = self.hessian(), self._hessian(self.free)

        def curvature(way: Point) -> Interval:
            v = dict(zip(self.free, map(enclose, way), strict=True))
            terms = (v[a] * v[b] * place.enclosure(entry) for a, row in entries.items() for b, entry in row.items())
            return sum(terms, enclose(ZERO))

        down, up = (diagonalise([[side * x for x in row] for row in hessian]).downward for side in (1, -1))
        return down is not None and up is not None and curvature(down).sign < 0 < curvature(up).sign


def within(name: str, low: Number, high: Number) -> list[Node]:
    """What must not be negative for a variable to keep its bounds."""
    above, below = Sum((Name(name), Negative(Num(low)))), Sum((Num(high), Negative(Name(name))))
    return [node for node, end in ((above, low), (below, high)) if is_finite(end)]


def _nearest_in_hull(corral: list[tuple[Point, Number]], size: int) -> list[tuple[Point, Number]]:
    """New shares, nearer to the origin in the first `size` coordinates. A vertex with no share left is dropped."""
    while True:
        first, *rest = (vertex[:size] for vertex, _ in corral)
        edges = [along(vertex, -ONE, first) for vertex in rest]
        shares = diagonalise([[dot(a, b) for b in edges] for a in edges]).solve([-dot(edge, first) for edge in edges])
        target = [1 - sum(shares, ZERO), *shares]
        reach = min([ONE, *(w / (w - t) for (_, w), t in zip(corral, target, strict=True) if t < 0)])
        corral = [
            (v, weight) for (v, w), t in zip(corral, target, strict=True) if (weight := minus(w, reach * (w - t))) > 0
        ]
        if reach == 1:
            return corral
