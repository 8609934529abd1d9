"""One smooth formula in α at given constants: its values, its zeros and its stationary points."""

import heapq
import math
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property, lru_cache

import gmpy2
import sympy
from gmpy2 import mpfr

from cdtutor.descent.linesearch.intervals import Interval, Intervals, enclosing
from cdtutor.descent.linesearch.quotients import Quotient, quotient
from cdtutor.descent.linesearch.roots import Root, polynomial_roots, refine
from cdtutor.notation.arithmetic import Reals, Undefined
from cdtutor.notation.numbers import INFINITY, ZERO, Number, is_finite, minus, noise
from cdtutor.notation.symbolic import derivative, from_sympy, to_sympy
from cdtutor.notation.tree import ALPHA, Node

_CELLS = 400  # the most intervals that one hunt for zeros may examine
_FAR = 1e9  # times the size of α; past this, a tail is only probed


@dataclass
class Zeros:
    """`gaps` are stretches that were not mapped, and so may hold more roots."""

    roots: list[Root] = field(default_factory=list)
    gaps: list[tuple[Number, Number]] = field(default_factory=list)
    everywhere: bool = False


class Curve:
    def __init__(
        self,
        node: Node,
        values: Mapping[str, Number],
        here: Number,
        *,
        closed: bool,
        effort: Iterator[int] | None = None,
    ) -> None:
        """Curves that share an `effort` draw on it for each cell that they examine."""
        self.effort = effort or iter(range(_CELLS))
        self.node = node
        self.values = values
        self.here = here
        self.closed = closed

    @cached_property
    def quotient(self) -> Quotient | None:
        return quotient(self.node, self.values)

    @cached_property
    def _reals(self) -> dict[str, Number]:
        return dict(self.values)

    @cached_property
    def _intervals(self) -> dict[str, Interval]:
        return {name: Intervals({}).number(value) for name, value in self.values.items()}

    def __call__(self, alpha: Number) -> Number:
        self._reals[ALPHA] = alpha
        return Reals(self._reals)(self.node)

    def over(self, low: Number, high: Number) -> Interval:
        self._intervals[ALPHA] = enclosing(low, high)
        result: Interval = Intervals(self._intervals)(self.node)
        return result

    @cached_property
    def slope(self) -> "Curve":
        return Curve(_factored_slope(self.node), self.values, self.here, closed=self.closed, effort=self.effort)

    def zeros(self, low: Number, high: Number) -> Zeros:
        if self.quotient is not None:
            return self._algebraic(self.quotient.top, low, high)
        return self._hunt(low, high)

    def stationary(self, low: Number, high: Number, ceiling: Number) -> Zeros:
        """Zeros of the slope, but for stretches that lie wholly above `ceiling`."""
        if self.quotient is not None:
            return self._algebraic(self.quotient.slope_numerator(), low, high)
        return self.slope._hunt(low, high, self, ceiling)

    def _algebraic(self, polynomial: list[Number], low: Number, high: Number) -> Zeros:
        assert self.quotient is not None
        roots = polynomial_roots(polynomial, exact=self.quotient.exact, closed=self.closed)
        return Zeros([root for root in roots if is_between(low, root.value, high)], everywhere=not polynomial)

    def _hunt(self, low: Number, high: Number, primitive: "Curve | None" = None, ceiling: Number = INFINITY) -> Zeros:
        """Split (low, high) until each cell keeps one sign or is monotone, and so has at most one root."""
        found = Zeros()
        size = max(abs(self.here), 1)
        cells = [(0.0, low, high)]
        signs: list[tuple[Number, Number]] = []
        for _ in range(_CELLS):
            if not cells or (next(self.effort, None) is None and (len(cells) > 1 or signs or found.gaps)):
                break
            depth, a, b = heapq.heappop(cells)
            values = self.over(a, b)
            if values == (0, 0):
                found.everywhere = (a, b) == (low, high)
            elif values.has_one_sign or self.slope.over(a, b).has_one_sign:
                signs.append((a, b))
            elif primitive and primitive.over(a, b).low > ceiling:
                found.gaps.append((a, b))
            elif b - a < 1e-9 * size or max(a, -b) > _FAR * size:
                found.gaps.append((a, b))
                signs.append((a, b))
            else:
                middle = between(a, b, self.here)
                for part in ((a, middle), (middle, b)):
                    # Wide cells first, and among them those near the start.
                    away = float(max(part[0] - self.here, self.here - part[1], 0) / size)
                    heapq.heappush(cells, (int(depth) + 1 + away / (1 + away), *part))
        left = [(a, b) for _, a, b in cells]
        found.gaps += left
        self._collect(sorted(signs + left), low, high, found)
        return found

    def _collect(self, cells: list[tuple[Number, Number]], low: Number, high: Number, found: Zeros) -> None:
        for a, b in cells:
            if (values := self.over(a, b)).low > 0 or values.high < 0:
                continue
            first = self._inside(a, b, 1) if a == low else (a, self._sign(a))
            last = self._inside(b, a, -1) if b == high else (b, self._sign(b))
            if first[1] * last[1] < 0:
                first, last = self._narrowed(first, last)
                found.roots.append(Root(refine(self._or_zero, self.slope._or_zero, first[0], last[0], first[1] < 0)))
            found.roots += [Root(mpfr(x)) for x, sign in (first, last) if not sign and x in (a, b) and low < x < high]
        distinct = {root.value: root for root in found.roots if is_between(low, root.value, high)}
        found.roots = [distinct[value] for value in sorted(distinct)]

    def _or_zero(self, alpha: Number) -> Number:
        """Inside a piece, a slope is undefined only at a cusp such as that of √(sin²α), which counts as a root."""
        try:
            return self(mpfr(alpha))
        except Undefined:
            return ZERO

    def _sign(self, alpha: Number) -> int:
        value = self._or_zero(alpha)
        return int(value > 0) - int(value < 0)

    def _inside(self, end: Number, other: Number, inward: int) -> tuple[Number, int]:
        """The point nearest to an open end that still has a sign."""
        for alpha in reversed(approach(end, other, inward, self.here)):
            if sign := self._sign(alpha):
                return alpha, sign
        return between(min(end, other), max(end, other), self.here), 0

    def _narrowed(
        self, first: tuple[Number, int], last: tuple[Number, int]
    ) -> tuple[tuple[Number, int], tuple[Number, int]]:
        """A short bracket, found by stepping out from the start: Newton's method crawls down an exponential."""
        x = min(max(mpfr(self.here), first[0]), last[0])
        sign, step = self._sign(x), max(abs(x), 1) / 4
        rightwards = sign == first[1]
        while first[0] <= x <= last[0] and sign:
            first, last = ((x, sign), last) if sign == first[1] else (first, (x, sign))
            x, step = x + step if rightwards else x - step, step * 4
            sign = self._sign(x) if first[0] < x < last[0] else 0
        return first, last

    def limit(self, end: Number, other: Number, inward: int) -> Number:
        """The value that is approached at an open end. If the formula is not rational, the last that a probe finds."""
        if self.quotient is not None:
            return self.quotient.limit(end, inward)
        values = []
        for alpha in approach(end, other, inward, self.here):
            try:
                if not gmpy2.is_nan(value := mpfr(self(alpha))):
                    values.append(value)
            except Undefined:
                continue
        if len(values) < 3:
            return values[-1] if values else INFINITY
        # Steps that do not shrink, over so many orders of magnitude, are not settling.
        earlier, later = minus(values[-2], values[-3]), minus(values[-1], values[-2])
        if not is_finite(values[-1]):
            return values[-1]
        if abs(later) >= abs(earlier) / 2 and earlier * later > 0:
            return INFINITY if later > 0 else -INFINITY
        return values[-1] if abs(values[-1]) > abs(later) else mpfr(0)


def approach(end: Number, other: Number, inward: int, here: Number) -> list[Number]:
    """Points that close in on an open end."""
    if is_finite(end):
        reach = min(abs(other - end), max(abs(end), 1))
        return [end + inward * reach * mpfr(10) ** -k for k in (1, 3, 6, 12, 24, 36)]
    base = other if is_finite(other) else here
    return [base - inward * max(abs(base), 1) * mpfr(10) ** k for k in (0, 2, 4, 8, 16, 24)]


def between(low: Number, high: Number, here: Number = ZERO) -> Number:
    """A point inside an interval that may have no ends."""
    if is_finite(low) and is_finite(high):
        return (low + high) / 2
    if is_finite(low) or is_finite(high):
        end, outward = (low, 1) if is_finite(low) else (high, -1)
        return end + outward * (1 + 2 * abs(end - here))
    return here + mpfr(1) / math.pi  # not a number that a root is likely to be


def is_between(low: Number, x: Number, high: Number) -> bool:
    """Strictly, and by more than noise."""
    margin = (
        noise() ** 0.5 * abs(x) if type(x) is mpfr or (mpfr in (type(low), type(high)) and is_finite(high - low)) else 0
    )
    return bool(low + margin < x < high - margin)


@lru_cache(maxsize=1024)
def _factored_slope(node: Node) -> Node:
    """e⁻ᵅ(1 − α) has a sign that intervals can see, where e⁻ᵅ − αe⁻ᵅ has none."""
    return from_sympy(sympy.factor_terms(to_sympy(derivative(node, ALPHA)), clear=False))
