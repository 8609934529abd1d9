"""A formula in α as an element of SymPy's field of rational functions, where it is one."""

from collections.abc import Mapping, Sequence
from functools import reduce
from typing import Any, NamedTuple

from gmpy2 import mpfr, mpq
from sympy import QQ, field
from sympy.polys.fields import FracElement

from cdtutor.notation.arithmetic import Reals, Undefined
from cdtutor.notation.numbers import INFINITY, ONE, ZERO, Number, is_finite, is_rounded, noise
from cdtutor.notation.rings import from_ring, to_ring
from cdtutor.notation.tree import ALPHA, Node

_FIELD, _ = field(ALPHA, QQ)
_RING = _FIELD.ring
_MAX_DEGREE = 130
_MAX_EXPONENT = 4000  # of 2, in a rounded number that is to become a fraction

Element = Any  # of the field or, while nothing divides by α, of its ring, which is much quicker


class Rational(NamedTuple):
    """top/bottom in lowest terms, and over 1 if it can be. It is `exact` unless it was made of rounded numbers."""

    top: Element
    bottom: Element
    exact: bool

    @property
    def coefficients(self) -> list[Number] | None:
        """From the highest power down, if it is a polynomial."""
        return [c if self.exact else mpfr(c) for c in dense(self.top)] if self.bottom.is_ground else None

    def slope(self) -> Rational:
        if self.bottom.is_ground:
            return self._replace(top=self.top.diff(0))
        return _parts(_FIELD.raw_new(self.top, self.bottom).diff(_FIELD.gens[0]), self.exact)

    def sign(self, alpha: Number) -> int:
        x = to_ring(mpq(alpha))
        value = from_ring(self.top(x) * self.bottom(x))
        return int(value > 0) - int(value < 0)

    def limit(self, end: Number, inward: int) -> Number:
        """As α tends to `end`, from the right (1) or the left (−1)."""
        if not self.top:
            return ZERO
        if is_finite(end):
            (zeros, above), (poles, below) = (_first_term(part, end) for part in (self.top, self.bottom))
            excess, side = poles - zeros, inward
        else:
            above, below = from_ring(self.top.LC), from_ring(self.bottom.LC)
            excess, side = self.top.degree() - self.bottom.degree(), -inward
        return ZERO if excess < 0 else above / below * (INFINITY * side**excess if excess else ONE)


def dense(polynomial: Element) -> list[Number]:
    """Its coefficients, from the highest power down."""
    degree = max(polynomial)[0] if polynomial else -1
    return [from_ring(polynomial[k,]) if (k,) in polynomial else ZERO for k in range(degree, -1, -1)]


def _first_term(polynomial: Element, place: Number) -> tuple[int, Number]:
    """The lowest power of α − place in it, and its coefficient."""
    shifted = dense(polynomial.shift(to_ring(mpq(place))))[::-1]
    error = noise() ** 0.5 * max(map(abs, shifted)) if is_rounded(place) else 0
    return next((k, mpfr(c) if error else c) for k, c in enumerate(shifted) if abs(c) > error)


def rational(node: Node, values: Mapping[str, Number]) -> Rational | None:
    """Every name but α must be one of the `values`."""
    functions = _Functions({**values, ALPHA: _RING.gens[0]})
    try:
        return _parts(functions.elements([functions(node)])[0], functions.exact)
    except _NotRational:
        return None


def _parts(element: Element, exact: bool) -> Rational:
    if not isinstance(element, FracElement):
        return Rational(element, _RING.one, exact)
    top, bottom = element.numer, element.denom
    return Rational(top.quo_ground(bottom.LC), _RING.one, exact) if bottom.is_ground else Rational(top, bottom, exact)


class _NotRational(Exception):
    pass


def _are_numbers(*values: Any) -> bool:
    return all(type(value) in (mpq, mpfr) for value in values)


def _degree(element: Element) -> int:
    parts = (element.numer, element.denom) if isinstance(element, FracElement) else (element,)
    return int(max(1, *(part.degree() for part in parts)))


def _checked(element: Element) -> Element:
    if _degree(element) > _MAX_DEGREE:
        raise _NotRational
    return element


class _Functions(Reals):
    """Numbers stay numbers until they meet α."""

    exact = True

    def elements(self, values: Sequence[Any]) -> list[Element]:
        """All in the ring, or all in the field."""
        elements = [self._constant(value) if _are_numbers(value) else value for value in values]
        return list(map(_FIELD, elements)) if any(isinstance(e, FracElement) for e in elements) else elements

    def _constant(self, value: Number) -> Element:
        if is_rounded(value):
            if not is_finite(value) or abs(value.as_mantissa_exp()[1]) > _MAX_EXPONENT:
                raise _NotRational
            self.exact = False
        return _RING.ground_new(to_ring(mpq(value)))

    def add(self, terms: Sequence[Any]) -> Any:
        if _are_numbers(*terms):
            return super().add(terms)
        return reduce(lambda a, b: _checked(a + b), self.elements(terms))

    def multiply(self, factors: Sequence[Any]) -> Any:
        if _are_numbers(*factors):
            return super().multiply(factors)
        return reduce(lambda a, b: _checked(a * b), self.elements(factors))

    def divide(self, top: Any, bottom: Any) -> Any:
        if not bottom:
            raise Undefined
        if _are_numbers(top, bottom):
            return top / bottom
        above, below = self.elements([top, bottom])
        return above / below if _are_numbers(bottom) else _checked(_FIELD(above) / _FIELD(below))

    def power(self, base: Any, exponent: Any) -> Any:
        if _are_numbers(base, exponent):
            return super().power(base, exponent)
        if type(exponent) is not mpq or exponent.denominator != 1 or abs(exponent) * _degree(base) > _MAX_DEGREE:
            raise _NotRational
        size = base ** abs(int(exponent)) if exponent else ONE
        return size if exponent >= 0 else self.divide(ONE, size)

    def call(self, function: str, arguments: Sequence[Any]) -> Any:
        if not _are_numbers(*arguments):
            raise _NotRational
        return super().call(function, arguments)
