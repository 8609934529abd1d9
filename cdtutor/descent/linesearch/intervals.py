"""Interval arithmetic on floats, rounded outwards. It is what proves that a numerical minimiser is global."""

import math
from collections.abc import Callable, Sequence
from typing import NamedTuple

from cdtutor.notation.arithmetic import Arithmetic
from cdtutor.notation.numbers import Number, is_rounded

_INF = math.inf
_SLACK = 2.0**-50  # covers one operation's rounding, and a few units from the C library


class Interval(NamedTuple):
    low: float
    high: float

    def __neg__(self) -> "Interval":
        return Interval(-self.high, -self.low)

    @property
    def has_one_sign(self) -> bool:
        return self.low >= 0 or self.high <= 0


EVERYTHING = Interval(-_INF, _INF)
_LARGEST = 1.7e308


def _outwards(low: float, high: float) -> Interval:
    # Scaling leaves zero alone, so a square stays non-negative.
    low, high = min(low, _LARGEST), max(high, -_LARGEST)
    return Interval(low - abs(low) * _SLACK, high + abs(high) * _SLACK)


def _float(value: Number) -> float:
    if not value:
        return 0.0
    sign = 1 if value > 0 else -1
    return sign * _INF if abs(value) > _LARGEST else float(value) or sign * 5e-324


def enclosing(low: Number, high: Number) -> Interval:
    a, b = _float(low), _float(high)
    return Interval(a, b) if a == low and b == high else _outwards(a, b)


def _overflowing(function: Callable[[float], float], x: float, sign: float = 1) -> float:
    try:
        return function(x)
    except OverflowError:
        return sign * _INF


def _times(a: float, b: float) -> float:
    """Zero times anything is zero, but a product that merely underflows keeps its sign."""
    return (a * b or math.copysign(5e-324, a * b)) if a and b else 0.0


class Intervals(Arithmetic):
    """Encloses the values that a formula takes wherever it is defined."""

    def number(self, value: Number) -> Interval:
        return enclosing(value, value) if not is_rounded(value) else _outwards(_float(value), _float(value))

    def add(self, terms: Sequence[Interval]) -> Interval:
        low, high = terms[0]
        for term in terms[1:]:
            low, high = _outwards(low + term.low, high + term.high)
        return Interval(low, high)

    def multiply(self, factors: Sequence[Interval]) -> Interval:
        low, high = factors[0]
        for a, b in factors[1:]:
            corners = _times(low, a), _times(low, b), _times(high, a), _times(high, b)
            low, high = _outwards(min(corners), max(corners))
        return Interval(low, high)

    def divide(self, top: Interval, bottom: Interval) -> Interval:
        low, high = bottom
        if low < 0 < high or low == high == 0:
            return EVERYTHING
        return self.multiply([top, _outwards(1 / high if high else -_INF, 1 / low if low else _INF)])

    def power(self, base: Interval, exponent: Interval) -> Interval:
        n = exponent.low
        if n != exponent.high or not n.is_integer():
            size = self.call("exp", [self.multiply([exponent, self.call("log", [self.call("abs", [base])])])])
            return size if base.low >= 0 else Interval(-size.high, size.high)  # it may be an odd root
        if n < 0:
            return self.divide(Interval(1.0, 1.0), self.power(base, -exponent))
        ends = base if n % 2 else self.call("abs", [base])
        return _outwards(*(_overflowing(lambda x: x**n, x, math.copysign(1, x)) or _times(x, 5e-324) for x in ends))

    def call(self, function: str, arguments: Sequence[Interval]) -> Interval:
        low, high = x = arguments[0]
        match function:
            case "abs":
                return x if low >= 0 else -x if high <= 0 else Interval(0.0, max(-low, high))
            case "max" | "min":
                return Interval(*map(max if function == "max" else min, zip(*arguments, strict=True)))
            case "plus":
                return Interval(max(low, 0.0), max(high, 0.0))
            case "sqrt":
                return _outwards(math.sqrt(max(low, 0)), math.sqrt(max(high, 0)))
            case "log":
                return _outwards(math.log(low) if low > 0 else -_INF, math.log(high) if high > 0 else -_LARGEST)
            case "exp":
                return _outwards(_overflowing(math.exp, low), _overflowing(math.exp, high) or 5e-324)
            case "cosh":
                return _outwards(*(_overflowing(math.cosh, end) for end in self.call("abs", [x])))
            case "sin" | "cos":
                return _wave(getattr(math, function), x, math.pi / 2 if function == "sin" else 0.0)
            case "tan":
                return self.divide(self.call("sin", [x]), self.call("cos", [x]))
        return _outwards(*(_overflowing(getattr(math, function), end, math.copysign(1, end)) for end in x))


def _wave(function: Callable[[float], float], x: Interval, crest: float) -> Interval:
    if not x.high - x.low < 2 * math.pi or max(map(abs, x)) > 1e9:
        return Interval(-1.0, 1.0)

    def passes(angle: float) -> bool:
        first, last = ((end - angle) / (2 * math.pi) for end in x)
        return math.floor(last + 1e-6) >= math.ceil(first - 1e-6)

    low, high = _outwards(*sorted(map(function, x)))
    return Interval(-1.0 if passes(crest + math.pi) else max(low, -1.0), 1.0 if passes(crest) else min(high, 1.0))
