"""Interval arithmetic at the working precision. MPFR rounds each end outwards, so every enclosure is a proof."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any

import gmpy2
from gmpy2 import mpfr

from cdtutor.notation.arithmetic import Arithmetic, Reals
from cdtutor.notation.numbers import INFINITY, Number, is_finite, is_rounded, noise
from cdtutor.notation.tree import Node, Num, Power, names

_NOUGHT, _UNIT = mpfr(0), mpfr(1)


@cache
def _directed(bits: int) -> tuple[Any, Any]:
    return gmpy2.context(precision=bits, round=gmpy2.RoundDown), gmpy2.context(precision=bits, round=gmpy2.RoundUp)


def _rounding() -> tuple[Any, Any]:
    """Downwards, and upwards."""
    return _directed(gmpy2.get_context().precision)


@dataclass(slots=True)
class Interval:
    """The numbers from `low` to `high`. If `nonzero`, then without 0, which eˣ nears but never reaches."""

    low: Number
    high: Number
    nonzero: bool = False

    @property
    def sign(self) -> int:
        """1 or −1 if all its numbers have that sign, and otherwise 0."""
        if self.low > 0 or self.high < 0 or self.nonzero:
            return self.weak_sign
        return 0

    @property
    def weak_sign(self) -> int:
        """The same, but some of them may be zero."""
        return int(self.low >= 0) - int(self.high <= 0)

    @property
    def is_zero(self) -> bool:
        return not self.low and not self.high

    @property
    def is_bounded(self) -> bool:
        return is_finite(self.low) and is_finite(self.high)

    @property
    def middle(self) -> Number:
        return (self.low + self.high) / 2

    def _lacks_zero(self) -> bool:
        return bool(self.low > 0 or self.high < 0 or self.nonzero)

    def __contains__(self, other: Interval) -> bool:
        return bool(self.low <= other.low and other.high <= self.high)

    def __and__(self, other: Interval) -> Interval:
        return Interval(max(self.low, other.low), min(self.high, other.high), self.nonzero or other.nonzero)

    def __neg__(self) -> Interval:
        return Interval(-self.high, -self.low, self.nonzero)

    def __abs__(self) -> Interval:
        if self.low >= 0:
            return self
        return -self if self.high <= 0 else Interval(_NOUGHT, max(-self.low, self.high), self.nonzero)

    def __add__(self, other: Interval) -> Interval:
        down, up = _rounding()
        low, high = down.add(self.low, other.low), up.add(self.high, other.high)
        if low and high:
            return Interval(low, high)
        # The sum is 0 only with both terms at their ends, and an end that is 0 may be left out.
        ends = ((part.high if low else part.low, part.nonzero) for part in (self, other))
        return Interval(low, high, any(nonzero and not end for end, nonzero in ends))

    def __sub__(self, other: Interval) -> Interval:
        return self + -other

    def __mul__(self, other: Interval) -> Interval:
        a, b, c, d = self.low, self.high, other.low, other.high
        if b <= 0:
            return -(-self * other) if a else self
        if d <= 0:
            return -(self * -other) if c else other
        down, up = _rounding()
        if a >= 0 and c >= 0:
            low, high = down.mul(a, c), up.mul(b, d)
        elif a >= 0 or c >= 0:
            low, high = down.mul(b, c) if a >= 0 else down.mul(a, d), up.mul(b, d)
        else:
            low, high = min(down.mul(a, d), down.mul(b, c)), max(up.mul(a, c), up.mul(b, d))
        return Interval(low, high, low <= 0 and self._lacks_zero() and other._lacks_zero())

    def __truediv__(self, other: Interval) -> Interval:
        return self * other._reciprocal()

    def _reciprocal(self) -> Interval:
        if not self.weak_sign:
            return Interval(-INFINITY, INFINITY, True)
        if self.low < 0:
            return -(-self)._reciprocal()
        down, up = _rounding()
        return Interval(down.div(_UNIT, self.high), up.div(_UNIT, self.low) if self.low else INFINITY, True)

    def __pow__(self, exponent: Number) -> Interval:
        """As in `Reals`, a negative number has its odd roots."""
        if not exponent:
            return Interval(_UNIT, _UNIT)
        if exponent < 0:
            return self.__pow__(-exponent)._reciprocal()
        if is_rounded(exponent):
            return _real_power(self, enclose(exponent))
        top, bottom = int(exponent.numerator), int(exponent.denominator)
        base = self if bottom % 2 else self & _NOT_NEGATIVE
        base = base if top % 2 else abs(base)
        if base.low > base.high:
            return EVERYTHING
        down, up = _rounding()
        low, high = base.low, base.high
        if bottom > 1000:
            return _general_power(base, enclose(exponent))
        if bottom > 1:
            low, high = down.rootn(low, bottom), up.rootn(high, bottom)
        return Interval(down.pow(low, top), up.pow(high, top), base._lacks_zero())


EVERYTHING = Interval(-INFINITY, INFINITY)
_NOT_NEGATIVE = Interval(_NOUGHT, INFINITY)


def enclose(value: Number) -> Interval:
    """A rounded number stands for one that differs from it in the last few digits."""
    down, up = _rounding()
    if type(value) is not mpfr or not gmpy2.is_regular(value):
        return Interval(mpfr(value, 0, down), mpfr(value, 0, up))
    error = abs(value) * noise() / 256
    return Interval(down.sub(value, error), up.add(value, error))


def enclose_range(low: Number, high: Number) -> Interval:
    return Interval(enclose(low).low, enclose(high).high)


def enclose_all(values: Mapping[str, Number]) -> dict[str, Interval]:
    return {name: enclose(value) for name, value in values.items()}


class Intervals(Arithmetic):
    """Encloses the values that a formula takes wherever it is defined."""

    def number(self, value: Number) -> Interval:
        return enclose(value)

    def divide(self, top: Interval, bottom: Interval) -> Interval:
        return top / bottom

    def raised(self, node: Power) -> Any:
        """A constant exponent is kept exact, since it decides the sign."""
        exponent: Node = node.exponent
        if type(exponent) is Num:
            return self(node.base) ** exponent.value
        return super().raised(node) if names(exponent) else self(node.base) ** Reals({})(exponent)

    def power(self, base: Interval, exponent: Interval) -> Interval:
        return _real_power(base, exponent)

    def call(self, function: str, arguments: Sequence[Interval]) -> Interval:
        x = arguments[0]
        match function:
            case "abs":
                return abs(x)
            case "max" | "min":
                pick = max if function == "max" else min
                return Interval(pick(a.low for a in arguments), pick(a.high for a in arguments))
            case "plus":
                return Interval(max(x.low, _NOUGHT), max(x.high, _NOUGHT))
            case "sqrt":
                return _rising("sqrt", x & _NOT_NEGATIVE, x.nonzero) if x.high >= 0 else EVERYTHING
            case "log":
                return _log(x)
            case "exp":
                return _rising("exp", x, True)
            case "cosh":
                return _rising("cosh", abs(x))
            case "sin" | "cos":
                return _wave(function, x)
            case "tan":
                return _wave("sin", x) / _wave("cos", x)
            case "sinh" | "tanh" | "atan":
                return _rising(function, x, x._lacks_zero())
        raise NotImplementedError(function)


def _rising(function: str, x: Interval, nonzero: bool = False) -> Interval:
    down, up = _rounding()
    return Interval(getattr(down, function)(x.low), getattr(up, function)(x.high), nonzero)


def _log(x: Interval) -> Interval:
    return _rising("log", Interval(max(x.low, _NOUGHT), x.high)) if x.high > 0 else EVERYTHING


def _real_power(base: Interval, exponent: Interval) -> Interval:
    """A negative number has such a power only if the exponent is whole."""
    if gmpy2.rint_floor(exponent.high) < exponent.low and base.high >= 0:
        base &= _NOT_NEGATIVE
    return _general_power(base, exponent)


def _general_power(base: Interval, exponent: Interval) -> Interval:
    if base.is_zero:
        return base if exponent.low > 0 else Interval(_NOUGHT, _UNIT)
    size = _rising("exp", exponent * _log(abs(base)), base._lacks_zero())
    return size if base.low >= 0 else Interval(-size.high, size.high)  # it may be an odd power


def _wave(function: str, x: Interval) -> Interval:
    """Within half a period, a wave turns only if its slope has other signs at the two ends."""
    width = x.high - x.low
    if not width < 6 or abs(x.low) * noise() > 1:
        return Interval(-_UNIT, _UNIT)
    if width > 3:
        first, second = _wave(function, Interval(x.low, x.middle)), _wave(function, Interval(x.middle, x.high))
        return Interval(min(first.low, second.low), max(first.high, second.high))
    down, up = _rounding()
    ends = [down.sin_cos(x.low), down.sin_cos(x.high)]
    (a, before), (b, after) = ends if function == "sin" else ((cos, -sin) for sin, cos in ends)
    high = max(a, b)
    high = min(up.next_above(high), _UNIT) if high else high  # only sin 0 is zero, and that is exact
    return Interval(-_UNIT if before < 0 < after else min(a, b), _UNIT if before > 0 > after else high)
