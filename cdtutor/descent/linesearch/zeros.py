"""The zeros of a formula on an open interval where it is smooth, and a proof that there are no others."""

import heapq
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from itertools import chain, takewhile

from gmpy2 import mpfr

from cdtutor.descent.linesearch.curve import Curve, between, is_before, is_between
from cdtutor.descent.linesearch.intervals import EVERYTHING, Interval, enclose, enclose_range
from cdtutor.descent.linesearch.rational import Rational, dense
from cdtutor.descent.linesearch.roots import Root, polynomial_roots, refine
from cdtutor.notation.arithmetic import Undefined
from cdtutor.notation.numbers import ZERO, Number, is_finite, noise
from cdtutor.notation.tree import Call, Negative, Node, Num, Power, Product, Ratio, ungrouped, walk

Stretch = tuple[Number, Number]

_CELLS = 400  # the most intervals that one hunt may examine
_FAR = 1e9  # times the size of α: no cell is split beyond this, or below its reciprocal
_NARROW = 1e-5  # a cell that is still undecided at this width may hold a multiple root
_DEEPEST = 3  # derivatives that are hunted in turn to find one
_LONGEST = 120  # nodes in a formula that is differentiated for that
_OFF_CENTRE = 0.0129  # a cell is split where a root is not likely to be


@dataclass
class Zeros:
    """Outside the `gaps`, the sign changes only at `roots`. If it `touches`, there may be more zeros that keep it."""

    roots: list[Root] = field(default_factory=list)
    gaps: list[Stretch] = field(default_factory=list)
    touches: bool = False
    everywhere: bool = False


def zeros(curve: Curve, low: Number, high: Number, *, touching: bool = True) -> Zeros:
    """Without `touching`, those where the sign does not change may be passed over."""
    return _of_factors(curve, low, high, lambda factor: _Hunt(factor, low, high, touching=touching))


def stationary(curve: Curve, low: Number, high: Number, ceiling: Number, *, convex: bool) -> Zeros:
    """The zeros of the slope. Stretches that lie wholly above `ceiling` may be left as gaps."""
    if curve.rational:
        return _algebraic(curve, curve.rational.slope(), low, high)

    def is_above(a: Number, b: Number) -> bool:
        return bool(floor(curve, a, b, low, high) > ceiling)

    def hunt(factor: Curve) -> _Hunt:
        # The slope of a convex curve rises, though its factors need not.
        return _Hunt(curve.slope if convex else factor, low, high, trend=int(convex), is_idle=is_above)

    return _of_factors(curve.slope, low, high, hunt)


def floor(curve: Curve, a: Number, b: Number, low: Number, high: Number) -> Number:
    """A lower bound on (a, b), which is part of (low, high)."""
    return _enclosure(curve, a, b, low, high).low


def _enclosure(curve: Curve, a: Number, b: Number, low: Number, high: Number) -> Interval:
    if a == low and b == high and not is_finite(b):
        return curve.towards(b, a)
    return curve.towards(a, b) if a == low else curve.towards(b, a) if b == high else curve.over(a, b)


def _algebraic(curve: Curve, function: Rational, low: Number, high: Number) -> Zeros:
    roots = polynomial_roots(dense(function.top), exact=function.exact, closed=curve.closed)
    return Zeros([root for root in roots if is_between(low, root.value, high)], everywhere=not function.top)


def _of_factors(curve: Curve, low: Number, high: Number, hunt: Callable[[Curve], _Hunt]) -> Zeros:
    if curve.rational:
        return _algebraic(curve, curve.rational, low, high)
    parts, hunted = [], set()
    for factor in map(curve.of, _factors(curve.node)):
        if factor.rational:
            parts.append(_algebraic(factor, factor.rational, low, high))
        elif not factor.over(low, high).sign and (search := hunt(factor)).curve not in hunted:
            hunted.add(search.curve)
            parts.append(search.run(low, high))
    if any(part.everywhere for part in parts):
        return Zeros(everywhere=True)
    gaps = joined([gap for part in parts for gap in part.gaps])
    roots = [root for part in parts for root in part.roots if not any(a <= root.value <= b for a, b in gaps)]
    return Zeros(distinct(roots), gaps, any(part.touches for part in parts))


def _factors(node: Node) -> Iterator[Node]:
    """Those that can make it zero."""
    match node := ungrouped(node):
        case Product(parts):
            for part in parts:
                yield from _factors(part)
        case Negative(part) | Ratio(part, _) | Call("sqrt", (part,)):
            yield from _factors(part)
        case Power(part, Num(exponent)) if exponent > 0:
            yield from _factors(part)
        case _:
            yield node


def distinct(roots: list[Root]) -> list[Root]:
    """In order. Of two that are one but for rounding, the exact one."""
    result: list[Root] = []
    for root in sorted(roots, key=lambda root: root.value):
        if not result or is_before(result[-1].value, root.value):
            result.append(root)
        elif type(root.value) is not mpfr or root.closed:
            result[-1] = root
    return result


def joined(stretches: list[Stretch]) -> list[Stretch]:
    result: list[Stretch] = []
    for a, b in sorted(stretches):
        if result and a <= result[-1][1]:
            a, b = result[-1][0], max(b, result.pop()[1])
        result.append((a, b))
    return result


class _Hunt:
    """Splits (low, high) until each cell keeps one sign, or is monotone and so has at most one root.

    `trend` is the slope's sign, where that is known. A cell that `is_idle` is not worth splitting.
    """

    def __init__(
        self,
        curve: Curve,
        low: Number,
        high: Number,
        *,
        touching: bool = False,
        trend: int = 0,
        is_idle: Callable[[Number, Number], bool] = lambda a, b: False,
        depth: int = 0,
    ) -> None:
        self.curve, self.low, self.high = curve, low, high
        self.touching, self.trend, self.is_idle, self.depth = touching, trend, is_idle, depth
        self.size = max(abs(curve.here), 1)
        self.found = Zeros()
        self._signs: dict[Number, int | None] = {}
        self._cells: list[tuple[float, Number, Number, int]] = []

    def run(self, start: Number, stop: Number) -> Zeros:
        self._push(0, start, stop, self.trend)
        for count in range(_CELLS):
            if not self._cells or (next(self.curve.effort, None) is None and count):
                break
            self._examine(*heapq.heappop(self._cells))
        self.found.gaps += [(a, b) for _, a, b, _ in self._cells]
        self.found.roots = [root for root in self.found.roots if is_between(self.low, root.value, self.high)]
        return self.found

    def _examine(self, level: float, a: Number, b: Number, trend: int) -> None:
        values = self._over(self.curve, a, b)
        if values.is_zero:  # and so all along, since a smooth formula is analytic
            self.found.everywhere = True
            self._cells.clear()
            return
        if values.sign:
            return
        if not trend:
            slopes = self._over(self.curve.slope, a, b)
            if not (trend := slopes.weak_sign) and self._by_mean_value(a, b, slopes).sign:
                return
        if trend and self._settles(a, b, trend):
            return
        if values.weak_sign and not self.touching:
            self.found.touches = True
        elif b - a < self.size / _FAR or max(a, -b) > self.size * _FAR or self.is_idle(a, b):
            self.found.gaps.append((a, b))
        elif trend or not _NARROW / 4 < (b - a) / self.size < _NARROW or not self._split_at_turns(level, a, b):
            middle = self._middle(a, b)
            self._push(level, a, middle, trend)
            self._push(level, middle, b, trend)

    def _middle(self, a: Number, b: Number) -> Number:
        return between(a, b, self.curve.here) + min(b - a, 1) * mpfr(_OFF_CENTRE)

    def _push(self, level: float, a: Number, b: Number, trend: int) -> None:
        """Wide cells come first, and among them those near the start."""
        away = float(max(a - self.curve.here, self.curve.here - b, 0) / self.size)
        heapq.heappush(self._cells, (int(level) + 1 + away / (1 + away), a, b, trend))

    def _over(self, curve: Curve, a: Number, b: Number) -> Interval:
        plain = curve.over(a, b)
        is_inner = a != self.low and b != self.high
        return plain if plain.sign or is_inner else _enclosure(curve, a, b, self.low, self.high)

    def _by_mean_value(self, a: Number, b: Number, slopes: Interval) -> Interval:
        """On a narrow cell this is far sharper, since it sees that terms cancel."""
        if not slopes.is_bounded or not is_finite(b - a):
            return EVERYTHING
        middle = between(a, b)
        return self.curve.over(middle, middle) + slopes * (enclose_range(a, b) - enclose(middle))

    def _settles(self, a: Number, b: Number, trend: int) -> bool:
        """Whether a monotone cell is shown to have no root, or has its root found."""
        if (first := self._sign(a)) is not None and first * trend >= 0:
            return True
        if (last := self._sign(b)) is not None and last * trend <= 0:
            return True
        if first is None or last is None:
            return False
        start = self.curve.here if is_between(a, self.curve.here, b) else self._middle(a, b)
        root = self._root(self._approach(a, start, first), self._approach(b, start, last), trend)
        self.found.roots += [] if root is None else [Root(root)]
        return root is not None

    def _approach(self, end: Number, start: Number, sign: int) -> Number | None:
        """The first point on the way to an end that has its sign. Newton's method would crawl from further out."""
        if is_finite(end) and abs(end - start) < 4 * self.size and end not in (self.low, self.high):
            return end
        outward = 1 if end > start else -1
        steps = (start + outward * self.size * mpfr(4) ** k for k in range(-1, 80))
        halvings = (end + (start - end) * mpfr(2) ** -(2**k) for k in range(11) if is_finite(end))
        points = chain(takewhile(lambda x: outward * (end - x) > 0, steps), halvings)
        return next((x for x in points if self.curve.over(x, x).sign == sign), None)

    def _root(self, a: Number | None, b: Number | None, trend: int) -> Number | None:
        """Refined without intervals, and so believed only if the sign is then shown to change across it."""
        if a is None or b is None:
            return None
        x = refine(_total(self.curve), _total(self.curve.slope), a, b, trend > 0)
        for error in (abs(x) * noise() ** 0.5, self.size * noise() ** 0.75, self.size * noise() ** 0.2):
            below, above = max(x - error, a), min(x + error, b)
            if self.curve.over(below, below).sign == -trend and self.curve.over(above, above).sign == trend:
                return x
        return None

    def _split_at_turns(self, level: float, a: Number, b: Number) -> bool:
        """By Rolle's theorem the curve is monotone between the zeros of its slope, and a multiple root is one."""
        slope = self.curve.slope
        if self.depth == _DEEPEST or a == self.low or b == self.high or sum(1 for _ in walk(slope.node)) > _LONGEST:
            return False
        turns = _Hunt(slope, self.low, self.high, depth=self.depth + 1).run(a, b)
        places = sorted(root.value for root in turns.roots)
        cells = [(p, q, slope.over(*[between(p, q)] * 2).sign) for p, q in zip([a, *places], [*places, b], strict=True)]
        if turns.gaps or not all(trend for _, _, trend in cells):
            return False
        for place in places:
            self._signs[place] = self.curve.over(place, place).sign  # none means zero, to the working precision
            self.found.roots += [] if self._signs[place] else [Root(place)]
        for cell in cells:
            self._push(level, *cell)
        return True

    def _inside(self, x: Number) -> Number:
        """The point itself, or one just inside an end."""
        if x not in (self.low, self.high):
            return x
        inward = 1 if x == self.low else -1
        if not is_finite(x):
            return -inward * self.size / noise()
        return x + inward * min(abs(x) * noise() ** 0.5 or noise() ** 8, (self.high - self.low) / 4)

    def _sign(self, x: Number) -> int | None:
        """At a point or just inside an end, where 0 means that it is zero at that end. None if it is not shown."""
        if x not in self._signs:
            near = self._inside(x)
            sign = (self.curve.over(x, x) if near is x else self.curve.towards(x, near)).sign
            self._signs[x] = sign or (0 if near is not x and self._is_root(x) else None)
        return self._signs[x]

    def _is_root(self, end: Number) -> bool:
        return is_finite(end) and self.curve.is_defined(end) and not self.curve(end)


def _total(curve: Curve) -> Callable[[Number], Number]:
    """Next to the end of a piece, rounding may take a point out of the domain."""

    def value(alpha: Number) -> Number:
        try:
            return curve(mpfr(alpha))
        except Undefined:
            return ZERO

    return value
