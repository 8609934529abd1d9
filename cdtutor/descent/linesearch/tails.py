"""Enclosures next to an open end, where plain intervals meet ∞ − ∞ and 0·∞.

Let t run from some T to ∞, with α = ±t, or α = end ± 1/t. Each part of a formula is enclosed as an interval times
one order of growth, for all those t at once. So eᵗ − t² is [0.9, 1]·eᵗ, which shows both its sign and its limit.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache, reduce
from operator import add
from typing import Any, NamedTuple

from gmpy2 import exp2, mpfr, mpq

from cdtutor.descent.linesearch.intervals import Interval, Intervals, enclose, enclose_all, enclose_range
from cdtutor.descent.linesearch.rational import rational
from cdtutor.notation.arithmetic import Arithmetic, Reals, Undefined
from cdtutor.notation.numbers import INFINITY, ONE, ZERO, Number, is_finite, minus, noise, total
from cdtutor.notation.symbolic import derivative
from cdtutor.notation.tree import (
    ALPHA,
    Call,
    Constant,
    Negative,
    Node,
    Num,
    Power,
    Product,
    Ratio,
    Sum,
    has_kink,
    names,
)

EARLIEST = 3  # T, so that ln t > 1
_DEEPEST = 3  # the highest order of a zero that is followed
_HUGE = exp2(2**20)
_INTERVALS = Intervals({})


class Order(NamedTuple):
    """exp(rate·t)·t^power·(ln t)^log. The greater tuple grows faster."""

    rate: Number = ZERO
    power: Number = ZERO
    log: Number = ZERO

    def over(self, other: Order) -> Order:
        return Order(*map(minus, self, other, strict=True))


_LEVEL, _LINEAR, _LOGARITHMIC = Order(), Order(power=ONE), Order(log=ONE)


@dataclass(frozen=True, slots=True)
class Term:
    size: Interval
    order: Order = _LEVEL

    def __neg__(self) -> Term:
        return Term(-self.size, self.order)


def enclose_tail(node: Node, values: Mapping[str, Number], end: Number, inward: int, start: Number) -> Interval:
    """For t ≥ `start`, coming to `end` from the right (1) or the left (−1)."""
    tail = _Tail(values, end, inward, start)
    return tail.range(tail(node))


def limit(node: Node, values: Mapping[str, Number], end: Number, inward: int) -> Number | None:
    """None if it cannot be shown."""
    term = _Tail(values, end, inward, INFINITY)(node)
    size = term.size
    if size.is_zero or (term.order < _LEVEL and size.is_bounded):
        return ZERO
    if term.order > _LEVEL:
        return INFINITY if size.low > 0 else -INFINITY if size.high < 0 else None
    if term.order == _LEVEL and size.is_bounded and size.high - size.low <= noise() ** 0.75 * max(abs(size.low), 1):
        return size.middle if size.low > 0 or size.high < 0 else mpfr(0)
    return None


class _Tail(Arithmetic):
    """For t ≥ `start`. If that is infinite, then for every t that is large enough."""

    def __init__(self, values: Mapping[str, Number], end: Number, inward: int, start: Number) -> None:
        self.numbers, self.end, self.inward = values, end, inward
        self.start = enclose(start).low
        self._depth = 0
        self._span = cache(self._span_of)
        super().__init__({name: Term(size) for name, size in enclose_all(values).items()})
        if is_finite(end):
            self.step = Term(enclose(mpq(inward)), Order(power=-ONE))
            alpha = self.add([self.number(end), self.step])
        else:
            alpha = Term(enclose(mpq(-inward)), _LINEAR)
        self.values = {**self.values, ALPHA: alpha}

    def __call__(self, node: Node) -> Any:
        match node:
            case Call("tan", u):
                return self(Ratio(Call("sin", u), Call("cos", u)))
            case Call("sinh" | "cosh", (u,)) if not is_finite(self.end):
                mirrored = Call("exp", (Negative(u),))
                pair = Sum((Call("exp", (u,)), mirrored if node.function == "cosh" else Negative(mirrored)))
                return self(Ratio(pair, Num(mpq(2))))
            case Call("exp", (u,)) | Power(Constant("e"), u):
                return self._exponential(u)
            case Sum() | Call("log" | "sin" | "cos" | "sinh" | "tanh" | "atan") if self._vanishes(node):
                return self._from_zero(node)
        return super().__call__(node)

    def _vanishes(self, node: Node) -> bool:
        if not is_finite(self.end) or ALPHA not in names(node) or has_kink(node):
            return False
        try:
            return not Reals({**self.numbers, ALPHA: self.end})(node)
        except Undefined:
            return False

    def _from_zero(self, node: Node) -> Term:
        """What is zero at the end is the integral of its slope, and C·hᵏ integrates to C·hᵏ⁺¹/(k + 1)."""
        plain: Term = super().__call__(node)
        if plain.order < _LEVEL or self._depth == _DEEPEST:
            return plain
        self._depth += 1
        slope: Term = self(derivative(node, ALPHA))
        self._depth -= 1
        if slope.order.rate or slope.order.log or slope.order.power >= 1:
            return plain
        return self.multiply([slope, self.step, self.number(1 / (1 - slope.order.power))])

    def range(self, term: Term) -> Interval:
        return term.size if term.order == _LEVEL else term.size * self._span(term.order)

    def _span_of(self, order: Order) -> Interval:
        """All the values of an order. It starts from its value at T if it is monotone."""
        if not is_finite(self.start):
            return Interval(_HUGE, INFINITY) if order > _LEVEL else Interval(mpfr(0), 1 / _HUGE, True)
        rate, power, log = map(enclose, order)
        t, every = Interval(self.start, self.start), Interval(self.start, INFINITY)
        ln_t, ln_all = (_INTERVALS.call("log", [x]) for x in (t, every))
        first = _INTERVALS.call("exp", [rate * t]) * t**order.power * ln_t**order.log
        trend = (rate * every + power + log / ln_all).weak_sign
        return Interval(first.low if trend > 0 else mpfr(0), first.high if trend < 0 else INFINITY, True)

    def _measured(self, term: Term, unit: Order) -> Interval:
        return term.size if term.order == unit else self.range(Term(term.size, term.order.over(unit)))

    def number(self, value: Number) -> Term:
        return Term(enclose(value))

    def add(self, terms: Sequence[Term]) -> Term:
        terms = [term for term in terms if not term.size.is_zero] or terms
        order = max(term.order for term in terms)
        return Term(reduce(add, (self._measured(term, order) for term in terms)), order)

    def multiply(self, factors: Sequence[Term]) -> Term:
        order = Order(*map(total, zip(*(factor.order for factor in factors), strict=True)))
        return Term(_INTERVALS.multiply([factor.size for factor in factors]), order)

    def divide(self, top: Term, bottom: Term) -> Term:
        return Term(top.size / bottom.size, top.order.over(bottom.order))

    def raised(self, node: Power) -> Any:
        if ALPHA not in names(node.exponent):
            return self._power(self(node.base), Reals(self.numbers)(node.exponent))
        base = self.range(self(node.base))
        if base.sign > 0:
            return self._exponential(Product((node.exponent, Call("log", (node.base,)))))
        return Term(_INTERVALS.power(base, self.range(self(node.exponent))))

    def _power(self, base: Term, exponent: Number) -> Term:
        return Term(base.size**exponent, Order(*(part * exponent for part in base.order)))

    def _exponential(self, node: Node) -> Term:
        line = None if is_finite(self.end) else rational(node, self.numbers)
        if line and len(coefficients := line.coefficients or []) == 2:
            rate, offset = coefficients
            return Term(_INTERVALS.call("exp", [enclose(offset)]), Order(rate=-self.inward * rate))
        u = self(node)
        # If u ≥ kt, then eᵘ ≥ eᵏᵗ. If u ≥ k ln t, then eᵘ ≥ tᵏ. The same holds below zero.
        for unit, slot in ((_LINEAR, "rate"), (_LOGARITHMIC, "power")):
            ratio = self._measured(u, unit)
            if (least := abs(ratio).low) > exp2(-20):
                size = Interval(mpfr(1), INFINITY) if ratio.sign > 0 else Interval(mpfr(0), mpfr(1), True)
                return Term(size, Order(**{slot: ratio.sign * mpq(min(least, exp2(20)))}))
        return Term(_INTERVALS.call("exp", [self.range(u)]))

    def call(self, function: str, arguments: Sequence[Term]) -> Term:
        u = arguments[0]
        if function == "sqrt":
            return self._power(u, mpq(1, 2))
        if function == "abs":
            return Term(abs(u.size), u.order)
        if function != "log":
            return Term(_INTERVALS.call(function, list(map(self.range, arguments))))
        rate, power, log = map(enclose, u.order)
        below_one = enclose_range(ZERO, ONE)  # ln ln t / ln t
        size = Term(_INTERVALS.call("log", [u.size]))
        return self.add([size, Term(rate, _LINEAR), Term(power + log * below_one, _LOGARITHMIC)])
