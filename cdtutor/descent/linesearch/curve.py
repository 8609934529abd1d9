"""One formula in α at given constants: its values, its enclosures and its limits."""

import math
from collections.abc import Iterator, Mapping
from functools import cached_property, lru_cache

import sympy
from gmpy2 import mpfr

from cdtutor.descent.linesearch import tails
from cdtutor.descent.linesearch.intervals import Interval, Intervals, enclose_all, enclose_range
from cdtutor.descent.linesearch.rational import Rational, rational
from cdtutor.notation.arithmetic import Reals, Undefined
from cdtutor.notation.numbers import ZERO, Number, is_finite, noise
from cdtutor.notation.symbolic import derivative, from_sympy, to_sympy
from cdtutor.notation.tree import ALPHA, Node

_EFFORT = 900  # intervals that one search may examine


class Curve:
    """A search starts from `here`. Roots get their `closed` forms if that is asked for."""

    def __init__(self, node: Node, values: Mapping[str, Number], here: Number, *, closed: bool) -> None:
        self.node, self.values, self.here, self.closed = node, values, here, closed
        self.effort: Iterator[int] = iter(range(_EFFORT))

    def of(self, node: Node) -> Curve:
        """Another formula at the same constants. The two draw on one `effort`."""
        other = Curve(node, self.values, self.here, closed=self.closed)
        other.effort = self.effort
        return other

    @cached_property
    def rational(self) -> Rational | None:
        return rational(self.node, self.values)

    @cached_property
    def slope(self) -> Curve:
        return self.of(_factored_slope(self.node))

    @cached_property
    def _constants(self) -> dict[str, Interval]:
        return enclose_all(self.values)

    def __call__(self, alpha: Number) -> Number:
        return Reals({**self.values, ALPHA: alpha})(self.node)

    def is_defined(self, alpha: Number) -> bool:
        try:
            self(alpha)
        except Undefined:
            return False
        return True

    def over(self, low: Number, high: Number) -> Interval:
        result: Interval = Intervals({**self._constants, ALPHA: enclose_range(low, high)})(self.node)
        return result

    def towards(self, end: Number, other: Number) -> Interval:
        """A sharper `over`, for an end that is infinite, or else one up to which the formula is smooth."""
        inward = 1 if end < other else -1
        start = 1 / abs(mpfr(other - end)) if is_finite(end) else -inward * other
        plain = self.over(*sorted((end, other)))
        if not is_finite(start) or start < tails.EARLIEST:
            return plain
        return plain & tails.enclose_tail(self.node, self.values, end, inward, start)

    def limit(self, end: Number, inward: int) -> Number | None:
        """As α tends to `end`, from the right (1) or the left (−1). None if it cannot be shown."""
        if self.rational:
            return self.rational.limit(end, inward)
        return tails.limit(self.node, self.values, end, inward)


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
    return is_before(low, x) and is_before(x, high)


def is_before(a: Number, b: Number) -> bool:
    if mpfr in (type(a), type(b)) and is_finite(b - a):
        return bool(b - a > noise() ** 0.5 * max(abs(a), abs(b)))
    return bool(a < b)


@lru_cache(maxsize=1024)
def _factored_slope(node: Node) -> Node:
    """e⁻ᵅ(1 − α) has a sign that intervals can see, where e⁻ᵅ − αe⁻ᵅ has none."""
    return from_sympy(sympy.factor_terms(to_sympy(derivative(node, ALPHA)), clear=False))
