"""Real roots: isolated by SymPy, exact where they are rational, and otherwise refined in their bracket."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import reduce

import gmpy2
import sympy
from gmpy2 import mpfr, mpq
from sympy import QQ, ZZ
from sympy.polys.densetools import dup_clear_denoms, dup_diff, dup_primitive
from sympy.polys.rootisolation import dup_isolate_real_roots_sqf
from sympy.polys.sqfreetools import dup_sqf_part

from cdtutor.errors import InputError
from cdtutor.notation.arithmetic import Reals
from cdtutor.notation.numbers import Number, is_finite, is_rounded, minus, noise
from cdtutor.notation.rings import from_ring, to_ring
from cdtutor.notation.symbolic import Expr, from_sympy, symbol
from cdtutor.notation.tree import Node, walk

_SHORT = 16  # nodes in a closed form that is worth showing


@dataclass(frozen=True, slots=True)
class Root:
    """`closed` is a short exact form of a value that had to be rounded."""

    value: Number
    closed: Node | None = None


def polynomial_roots(coefficients: Sequence[Number], *, exact: bool, closed: bool = False) -> list[Root]:
    """The distinct real roots, in order. The coefficients are rationals, `exact` or standing for rounded values."""
    if len(coefficients) < 2:
        return []
    if len(coefficients) == 2:
        value = -coefficients[1] / coefficients[0]
        return [Root(value if exact else mpfr(value))]
    integers = dup_clear_denoms(list(map(to_ring, coefficients)), QQ, ZZ, convert=True)[1]
    simple = dup_primitive(dup_sqf_part(integers, ZZ), ZZ)[1]
    f, slope = ([from_ring(c).numerator for c in part] for part in (simple, dup_diff(simple, 1, ZZ)))
    brackets = dup_isolate_real_roots_sqf(simple, ZZ, fast=True)
    values = [_root_in(f, slope, from_ring(low), from_ring(high), exact=exact) for low, high in brackets]
    forms = _radicals(f) if exact and closed and any(map(is_rounded, values)) else []
    return [Root(value, matching(forms, value) if is_rounded(value) else None) for value in values]


def _at(f: list[Number], x: Number) -> Number:
    """By Horner's rule, for an x that may be rounded, and so in no ring."""
    return reduce(lambda value, c: value * x + c, f)


def _root_in(f: list[Number], slope: list[Number], low: Number, high: Number, *, exact: bool) -> Number:
    if low == high:
        return low if exact else mpfr(low)
    # An end may be a neighbouring root, and then the slope tells the sign just inside.
    negative_first = (_at(f, low) or _at(slope, low)) < 0
    working = gmpy2.get_context().precision
    extra = max(c.bit_length() for c in f) if exact else working + 8 * len(f)
    with gmpy2.context(gmpy2.get_context(), precision=working + 2 * extra):
        value = refine(
            lambda x: _at(f, x),
            lambda x: _at(slope, x),
            low,
            high,
            negative_first,
            working if not exact else working + extra,
        )
        guess = mpq(int(gmpy2.rint(value * f[0])), f[0])  # a rational root's denominator divides f[0]
    if exact and low < guess < high and not _at(f, guess):
        return guess
    return mpfr(value, working)


def refine(
    g: Callable[[Number], Number],
    slope: Callable[[Number], Number],
    low: Number,
    high: Number,
    rises: bool,
    bits: int = 0,
) -> Number:
    """The root where g changes sign in (low, high): Newton's method, or bisection when that is slow."""
    bits = bits or gmpy2.get_context().precision - 6
    tolerance = gmpy2.exp2(-bits)
    low, high = mpfr(low), mpfr(high)
    x, last_step = mpfr(0) if low < 0 < high else (low + high) / 2, high - low
    for _ in range(4 * bits):
        if not (y := g(x)):
            break
        low, high = (x, high) if (y < 0) == rises else (low, x)
        rate = slope(x)
        step = y / rate if rate else high - low
        if abs(step) <= tolerance * abs(x) and is_finite(rate):
            return x - step
        better = x - step
        if not low < better < high or abs(step) > 0.7 * last_step:
            wide = low * high > 0 and not 0.01 < low / high < 100
            better = gmpy2.sign(low) * gmpy2.sqrt(low * high) if wide else (low + high) / 2
        x, last_step = better, abs(better - x)
        if high - low <= tolerance * abs(x):
            break
    return x


def _radicals(f: list[Number]) -> list[Expr]:
    """Roots by square roots and pure powers. Cardano's formulas are never short."""
    if len(f) > 9 or max(map(abs, f)) > 10**8:
        return []
    return list(sympy.roots(sympy.Poly([int(c) for c in f], symbol("x")), cubics=False, quartics=False))


def matching(forms: Sequence[Expr], value: Number) -> Node | None:
    """The form that has this value, if it is real and short."""
    for form in forms:
        if form.has(sympy.I, sympy.Float):
            continue
        with suppress(ArithmeticError, InputError):  # it is infinite, or has a function that we do not write
            node = from_sympy(form)
            is_short = sum(1 for _ in walk(node)) <= _SHORT
            if is_short and abs(minus(Reals({})(node), value)) <= noise() ** 0.5 * abs(value):
                return node
    return None
