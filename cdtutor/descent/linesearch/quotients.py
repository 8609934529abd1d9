"""A formula in α as a quotient of polynomials, where it is one."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from gmpy2 import mpfr, mpq
from sympy import QQ
from sympy.polys.densearith import dup_add, dup_mul, dup_neg, dup_pow, dup_quo, dup_sub
from sympy.polys.densebasic import dup_strip
from sympy.polys.densetools import dup_diff, dup_eval
from sympy.polys.euclidtools import dup_gcd, dup_inner_gcd

from cdtutor.notation.arithmetic import Arithmetic, Undefined
from cdtutor.notation.numbers import INFINITY, ONE, ZERO, Number, is_finite, is_rounded, noise
from cdtutor.notation.tree import ALPHA, Node

_MAX_DEGREE = 130
_MAX_EXPONENT = 4000  # of 2, in a rounded number that is to become a fraction


class Quotient(NamedTuple):
    """top/bottom, dense and rational. It is `exact` unless a coefficient stands for a rounded number."""

    top: list[Number]
    bottom: list[Number]
    exact: bool

    def __neg__(self) -> "Quotient":
        return Quotient(dup_neg(self.top, QQ), self.bottom, self.exact)

    def slope_numerator(self) -> list[Number]:
        """A polynomial that has the derivative's roots and no others."""
        top, bottom = self.top, self.bottom
        if len(bottom) == 1:
            return list(dup_diff(top, 1, QQ))
        lower = dup_diff(bottom, 1, QQ)
        whole = dup_sub(dup_mul(dup_diff(top, 1, QQ), bottom, QQ), dup_mul(top, lower, QQ), QQ)
        return list(dup_quo(whole, dup_gcd(bottom, lower, QQ), QQ))

    def limit(self, end: Number, inward: int) -> Number:
        """As α tends to `end`, from the right (1) or the left (−1)."""
        top, bottom = self.top, self.bottom
        if not is_finite(end):
            excess = len(top) - len(bottom)
            if not top or excess < 0:
                return ZERO
            return top[0] / bottom[0] * (INFINITY * (-inward) ** excess if excess else ONE)
        below = dup_eval(bottom, end, QQ)
        if abs(below) > (noise() ** 0.5 * max(map(abs, bottom)) if is_rounded(end) else 0):
            return dup_eval(top, end, QQ) / below
        near = mpq(end + inward * (abs(end) + 1) * noise() ** 0.25)
        return INFINITY if dup_eval(top, near, QQ) * dup_eval(bottom, near, QQ) > 0 else -INFINITY


class _NotRational(Exception):
    pass


def quotient(node: Node, values: Mapping[str, Number]) -> Quotient | None:
    """In lowest terms. Whatever does not depend on α must already be one of the `values`."""
    try:
        top, bottom, exact = _Quotients(_Lazily(values))(node)
    except _NotRational:
        return None
    if len(bottom) > 1:
        _, top, bottom = dup_inner_gcd(top, bottom, QQ)
    return Quotient(top, bottom, exact)


def _constant(value: Number) -> Quotient:
    if is_rounded(value) and not abs(value.as_mantissa_exp()[1]) < _MAX_EXPONENT:
        raise _NotRational
    return Quotient(dup_strip([mpq(value)]), [ONE], type(value) is not mpfr)


class _Lazily(dict[str, Quotient]):
    def __init__(self, numbers: Mapping[str, Number]) -> None:
        super().__init__({ALPHA: Quotient([ONE, ZERO], [ONE], True)})
        self.numbers = numbers

    def __missing__(self, name: str) -> Quotient:
        return _constant(self.numbers[name])


class _Quotients(Arithmetic):
    def number(self, value: Number) -> Quotient:
        return _constant(value)

    def add(self, terms: Sequence[Quotient]) -> Quotient:
        top, bottom, exact = terms[0]
        for p, q, also in terms[1:]:
            if q != bottom:
                top, p, bottom = dup_mul(top, q, QQ), dup_mul(p, bottom, QQ), dup_mul(bottom, q, QQ)
            top, exact = dup_add(top, p, QQ), exact and also
            _check(top, bottom)
        return Quotient(top, bottom, exact)

    def multiply(self, factors: Sequence[Quotient]) -> Quotient:
        top, bottom, exact = factors[0]
        for p, q, also in factors[1:]:
            top, bottom, exact = dup_mul(top, p, QQ), bottom if q == [ONE] else dup_mul(bottom, q, QQ), exact and also
            _check(top, bottom)
        return Quotient(top, bottom, exact)

    def divide(self, top: Quotient, bottom: Quotient) -> Quotient:
        if not bottom.top:
            raise Undefined
        if len(bottom.top) == len(bottom.bottom) == 1:
            return self.multiply([top, Quotient([bottom.bottom[0] / bottom.top[0]], [ONE], bottom.exact)])
        return self.multiply([top, Quotient(bottom.bottom, bottom.top, bottom.exact)])

    def power(self, base: Quotient, exponent: Quotient) -> Quotient:
        if len(exponent.top) > 1 or len(exponent.bottom) > 1:
            raise _NotRational
        n = (exponent.top or [ZERO])[0] / exponent.bottom[0]
        if n.denominator != 1 or abs(n) * max(len(base.top) - 1, len(base.bottom) - 1, 1) > _MAX_DEGREE:
            raise _NotRational
        bottom = base.bottom if base.bottom == [ONE] else dup_pow(base.bottom, abs(int(n)), QQ)
        result = Quotient(dup_pow(base.top, abs(int(n)), QQ), bottom, base.exact)
        return result if n >= 0 else self.divide(_constant(ONE), result)

    def call(self, function: str, arguments: Sequence[Quotient]) -> Quotient:
        raise _NotRational


def _check(top: list[Number], bottom: list[Number]) -> None:
    if max(len(top), len(bottom)) > _MAX_DEGREE:
        raise _NotRational
