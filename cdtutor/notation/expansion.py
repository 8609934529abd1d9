"""Expanding a formula as a SymPy polynomial, with each size tested before it is computed."""

from collections.abc import Mapping, Sequence
from functools import lru_cache
from math import comb
from typing import Any

from gmpy2 import mpfr, mpq
from sympy import QQ, Symbol
from sympy.polys.rings import PolyRing

from cdtutor.errors import InputError
from cdtutor.notation.arithmetic import Arithmetic, Reals, Undefined, too_large
from cdtutor.notation.numbers import MAX_BITS, Number, bits, is_finite, is_rounded
from cdtutor.notation.rings import from_ring, to_ring
from cdtutor.notation.tree import Node

MAX_DEGREE = 64
MAX_TERMS = 5000
_MAX_WORK = 400_000  # products of two terms, over a whole formula
_LARGEST = mpq(2) ** MAX_BITS

Terms = dict[tuple[int, ...], Number]


def expand(node: Node, variables: Sequence[str], values: Mapping[str, Number] = {}) -> Terms | None:
    """The terms of a polynomial with rational coefficients, or None for any other formula.

    Either way, every polynomial part is held to the limits.
    """
    ring = _ring(len(variables))
    result = _Expansion({**values, **dict(zip(variables, ring.gens, strict=True))})(node)
    if result is _OTHER or is_rounded(result):
        return None
    return {powers: from_ring(coefficient) for powers, coefficient in ring(_for_ring(result)).items()}


@lru_cache(maxsize=64)
def _ring(count: int) -> Any:
    return PolyRing([Symbol(f"x{i}") for i in range(count)], QQ)


class _Other:
    """Stands for any part that is not a polynomial."""

    def __neg__(self) -> _Other:
        return self


_OTHER: Any = _Other()
_REALS = Reals({})


def _is_number(value: Any) -> bool:
    return type(value) in (mpq, mpfr)


def _for_ring(value: Any) -> Any:
    return to_ring(value) if _is_number(value) else value


def _degree(polynomial: Any) -> int:
    return max(map(sum, polynomial), default=0)


def _bits(value: Any) -> int:
    return bits(value) if type(value) is mpq else max(map(bits, map(from_ring, value.values())), default=0)


def _checked(value: Any) -> Any:
    if is_rounded(value):
        if not is_finite(value) or abs(value) > _LARGEST or 0 < abs(value) < 1 / _LARGEST:
            raise too_large()
    elif _bits(value) > MAX_BITS + 1:
        raise too_large()
    elif type(value) is not mpq and len(value) > MAX_TERMS:
        raise InputError("limit.terms", limit=MAX_TERMS)
    return value


class _Expansion(Arithmetic):
    work = 0

    def _opaque(self, parts: Sequence[Any]) -> bool:
        """Whether the parts cannot meet in a ring over the rationals."""
        kinds = set(map(type, parts))
        return _Other in kinds or (mpfr in kinds and not kinds <= {mpq, mpfr})

    def add(self, terms: Sequence[Any]) -> Any:
        if self._opaque(terms):
            return _OTHER
        result = terms[0]
        for term in terms[1:]:
            if not _is_number(result):
                self._spend(len(result) // 20)
            result = result + term if _is_number(result) and _is_number(term) else _for_ring(result) + _for_ring(term)
        result = _checked(result)
        return from_ring(result.LC) if not _is_number(result) and result.is_ground else result

    def multiply(self, factors: Sequence[Any]) -> Any:
        if self._opaque(factors):
            return _OTHER
        result = factors[0]
        for factor in factors[1:]:
            if _is_number(result):
                result = _checked(result * factor if _is_number(factor) else factor.mul_ground(to_ring(result)))
                continue
            if not _is_number(factor):
                if _degree(result) + _degree(factor) > MAX_DEGREE:
                    raise InputError("limit.degree", limit=MAX_DEGREE)
                self._spend(len(result) * len(factor))
            result = _checked(result * _for_ring(factor))
        return result

    def _spend(self, work: int) -> None:
        self.work += work
        if self.work > _MAX_WORK:
            raise InputError("limit.terms", limit=MAX_TERMS)

    def divide(self, top: Any, bottom: Any) -> Any:
        if not bottom:
            raise Undefined
        return self.multiply([top, 1 / bottom]) if _is_number(bottom) else _OTHER

    def power(self, base: Any, exponent: Any) -> Any:
        if not _is_number(exponent):
            return _OTHER
        if _is_number(base):
            return _checked(_REALS.power(base, exponent))
        if abs(exponent) * (1 if base is _OTHER else _degree(base)) > MAX_DEGREE:
            raise InputError("limit.degree", limit=MAX_DEGREE)
        if base is _OTHER or is_rounded(exponent) or exponent < 0 or exponent.denominator != 1:
            return _OTHER
        count = int(exponent)
        if len(base) > 1 and count > 1:
            used = sum(map(any, zip(*base, strict=True)))
            if min(comb(len(base) + count - 1, count), comb(used + _degree(base) * count, used)) > MAX_TERMS:
                raise InputError("limit.terms", limit=MAX_TERMS)
        return self.multiply([base] * count) if count else mpq(1)

    def call(self, function: str, arguments: Sequence[Any]) -> Any:
        return _checked(_REALS.call(function, arguments)) if all(map(_is_number, arguments)) else _OTHER
