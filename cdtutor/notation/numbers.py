"""The three kinds of number, and the few operations that must tell them apart.

An `mpq` (SymPy's rational) is exact. An `mpfr` is rounded, and so is whatever is computed from one.
A `FracElement` is an exact rational function of the symbolic parameters.
"""

import math
from collections.abc import Iterable, Sequence
from contextlib import AbstractContextManager, nullcontext
from fractions import Fraction
from typing import Any

import gmpy2
from gmpy2 import mpfr, mpq

type Number = Any
type Point = tuple[Number, ...]

ZERO, ONE = mpq(0), mpq(1)
INFINITY = mpfr("inf")
MAX_DIGITS = 1000
MAX_BITS = 3322
WORKING_DIGITS = 60
_TEN = mpq(10)
_AS_IT_IS = nullcontext()
_GUARD_BITS = 32
_EXPONENTS = {"emin": gmpy2.get_emin_min(), "emax": gmpy2.get_emax_max()}


def precision(digits: int = WORKING_DIGITS) -> AbstractContextManager[object]:
    """Inside this, rounded numbers carry `digits` significant digits."""
    wanted = digits * 10 // 3
    if gmpy2.get_context().precision == wanted:
        return _AS_IT_IS
    context: AbstractContextManager[object] = gmpy2.context(precision=wanted, **_EXPONENTS)
    return context


def noise() -> Number:
    """The relative size below which a rounded result says nothing."""
    return gmpy2.exp2(_GUARD_BITS - gmpy2.get_context().precision)


def is_rounded(value: Number) -> bool:
    return type(value) is mpfr


def is_symbolic(value: Number) -> bool:
    return type(value) is not mpq and hasattr(value, "numer")


def all_exact(values: Iterable[Number]) -> bool:
    return mpfr not in map(type, values)


def is_finite(value: Number) -> bool:
    return type(value) is not mpfr or bool(gmpy2.is_finite(value))


def bits(value: Number) -> int:
    """The length of a fraction: that of its longer part."""
    length: int = (abs(value.numerator) | value.denominator).bit_length()
    return length


def total(terms: Sequence[Number]) -> Number:
    """A sum. When rounded terms cancel, what is left is noise, and its sign must decide nothing."""
    if len(terms) == 1:
        return terms[0]
    result = sum(terms, ZERO)
    if type(result) is mpfr and abs(result) < noise() * max(map(abs, terms)):
        return mpfr(0)
    return result


def minus(a: Number, b: Number) -> Number:
    difference = a - b
    return total((a, -b)) if type(difference) is mpfr else difference


def root(value: Number, index: int = 2) -> Number:
    """The root of a value that is not negative: exact if it is rational."""
    if type(value) is mpq:
        (top, whole), (bottom, too) = gmpy2.iroot(value.numerator, index), gmpy2.iroot(value.denominator, index)
        if whole and too:
            return mpq(top, bottom)
    return gmpy2.sqrt(value) if index == 2 else gmpy2.rootn(mpfr(value), index)


def distance(a: Point, b: Point) -> Number:
    return root(sum((minus(x, y) ** 2 for x, y in zip(a, b, strict=True)), ZERO))


def magnitude(value: Number) -> int:
    """⌊log₁₀|value|⌋ for a value that is not zero."""
    size = abs(value)
    if type(size) is mpq:
        guess = math.floor(math.log10(int(size.numerator)) - math.log10(int(size.denominator)))
    elif abs(exponent := gmpy2.get_exp(size)) > 300 * MAX_DIGITS:
        return int(gmpy2.floor(gmpy2.log10(size)))
    else:
        guess = math.floor(exponent * math.log10(2))
    power = _TEN**guess
    return guess - 1 if size < power else guess + 1 if size >= 10 * power else guess


def nearest_fraction(value: Number, largest_denominator: int) -> Number:
    if abs(value) * largest_denominator < 0.5:
        return ZERO
    top, bottom = value.as_integer_ratio()
    return mpq(Fraction(int(top), int(bottom)).limit_denominator(largest_denominator))
