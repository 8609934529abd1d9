"""The restriction of a polynomial objective, as SymPy's dense polynomials over the rationals."""

from functools import lru_cache
from typing import NamedTuple

from gmpy2 import mpfr, mpq
from sympy import QQ
from sympy.polys.densearith import dup_add, dup_mul, dup_pow
from sympy.polys.densebasic import dup_strip
from sympy.polys.densetools import dup_diff, dup_shift

from cdtutor.descent.linesearch.line import Line
from cdtutor.descent.linesearch.restriction import Candidate, Survey
from cdtutor.descent.linesearch.roots import polynomial_roots
from cdtutor.notation.numbers import INFINITY, ZERO, Number, all_exact, is_finite, is_rounded, noise, total
from cdtutor.problems.objective import Monomial, Objective, evaluate, terms


class Polynomial(NamedTuple):
    """φ(α) = varying(α) + constant.

    `varying` is rational even at a rounded point, where it is not `exact`: rounding it would split a multiple root.
    """

    line: Line
    varying: list[Number]
    constant: Number
    exact: bool

    @property
    def degree(self) -> int:
        return len(self.varying) - 1 if self.varying else 0

    def coefficients(self, order: int = 0) -> list[Number]:
        """Those of φ or of a derivative, from the highest power down."""
        result = dup_diff(self.varying, order, QQ) if order else self.varying[:-1]
        result = result if self.exact else [mpfr(c) for c in result]
        return result if order else [*result, self.constant]

    @property
    def vertex(self) -> Number:
        """The root of φ′, if φ is a parabola."""
        root = -self.varying[1] / (2 * self.varying[0])
        return root if self.exact else mpfr(root)

    def value(self, height: Number) -> Number:
        return total((height, self.constant))

    def height(self, alpha: Number) -> Number:
        if not is_finite(alpha):
            return INFINITY * self.varying[0] * (1 if alpha > 0 else (-1) ** self.degree) if self.varying else ZERO
        return self._value(self.varying, alpha)

    def slope(self, alpha: Number, side: int = 1) -> Number:
        return self._value(dup_diff(self.varying, 1, QQ), alpha)

    def _value(self, coefficients: list[Number], alpha: Number) -> Number:
        if self.exact and not is_rounded(alpha):
            value = ZERO
            for c in coefficients:
                value = value * alpha + c
            return value
        x = mpfr(alpha)
        return total([c * x**power for power, c in enumerate(reversed(coefficients))])

    def survey(self) -> Survey:
        line = self.line
        roots = polynomial_roots(dup_diff(self.varying, 1, QQ), exact=self.exact, closed=all_exact(line.origin))
        inside = [
            Candidate(root.value, self.height(root.value), "stationary", root.closed)
            for root in roots
            if line.low < root.value < line.high
        ]
        low, high = (
            Candidate(end, self.height(end), "bound" if is_finite(end) else "limit") for end in (line.low, line.high)
        )
        return Survey(((low, *inside, high),))


def restrict_polynomial(f: Objective, line: Line) -> Polynomial:
    origin, axis = line.origin, line.axis
    if axis is None:
        return _along_vector(f, line)
    by_power, partners = _by_power(f, axis)
    if all_exact(origin):
        coefficients, exact = [evaluate(group, origin) for group in by_power], True
    else:
        exact = all_exact(origin[i] for i in (*partners, axis))
        rational = [mpq(x) for x in origin]
        coefficients = [_unless_noise(terms(group, rational), exact) for group in by_power[:-1]]
        coefficients.append(evaluate(by_power[-1], origin))
    constant, varying = coefficients[-1], dup_strip([*coefficients[:-1], ZERO])
    if origin[axis] and varying:
        *varying, shifted = dup_shift(varying, origin[axis] if exact else mpq(origin[axis]), QQ)
        constant, varying = total((constant, shifted if exact else mpfr(shifted))), [*varying, ZERO]
    return Polynomial(line, varying, constant, exact)


def _unless_noise(parts: list[Number], exact: bool) -> Number:
    """At x ≈ √2, the coefficient x² − 2 is zero and not 10⁻⁶⁰."""
    result = sum(parts, ZERO)
    return ZERO if not exact and len(parts) > 1 and abs(result) < noise() * max(map(abs, parts)) else result


@lru_cache(maxsize=256)
def _by_power(f: Objective, axis: int) -> tuple[list[list[Monomial]], set[int]]:
    """f as a polynomial in one variable, from the highest power down, and the variables that multiply it."""
    groups: dict[int, list[Monomial]] = {0: []}
    for coefficient, powers in f.monomials or ():
        others = dict(powers)
        groups.setdefault(others.pop(axis, 0), []).append((coefficient, tuple(others.items())))
    partners = {i for power, group in groups.items() if power for _, others in group for i, _ in others}
    return [groups.get(power, []) for power in range(max(groups), -1, -1)], partners


def _along_vector(f: Objective, line: Line) -> Polynomial:
    exact = all_exact((*line.origin, *line.direction))
    factors = [
        dup_strip([d, x] if exact else [mpq(d), mpq(x)]) for d, x in zip(line.direction, line.origin, strict=True)
    ]
    result: list[Number] = []
    for coefficient, powers in f.monomials or ():
        term = [coefficient]
        for index, power in powers:
            term = dup_mul(term, dup_pow(factors[index], power, QQ), QQ)
        result = dup_add(result, term, QQ)
    return Polynomial(line, dup_strip([*result[:-1], ZERO]), f(line.origin), exact)
