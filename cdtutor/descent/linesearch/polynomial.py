"""The restriction of a polynomial objective. SymPy's rings form φ, differentiate it and solve φ′ = 0."""

from collections.abc import Sequence
from functools import lru_cache, reduce
from itertools import pairwise
from operator import mul
from typing import Any, NamedTuple

from gmpy2 import mpfr, mpq
from sympy import QQ, Symbol
from sympy.polys.rings import PolyRing

from cdtutor.descent.linesearch.curve import between, is_between
from cdtutor.descent.linesearch.line import Line
from cdtutor.descent.linesearch.rational import dense
from cdtutor.descent.linesearch.restriction import Candidate, Survey
from cdtutor.descent.linesearch.roots import Root, polynomial_roots
from cdtutor.notation.numbers import (
    INFINITY,
    ZERO,
    Number,
    all_exact,
    is_finite,
    is_rounded,
    is_symbolic,
    noise,
    total,
)
from cdtutor.notation.rings import from_ring, to_ring
from cdtutor.notation.tree import ALPHA
from cdtutor.problems.objective import Monomial, Objective, evaluate, monomials_of, terms

PolyElement = Any


class Polynomial(NamedTuple):
    """φ(α) = varying(α) + constant. `varying` and φ′ are listed by their coefficients, from the highest power down.

    They are rational even at a rounded point, where φ is not `exact`: rounding them would split a multiple root.
    """

    line: Line
    varying: list[Number]
    slopes: list[Number]
    derivative: PolyElement
    constant: Number
    exact: bool

    @staticmethod
    def of(line: Line, phi: PolyElement, constant: Number, exact: bool) -> Polynomial:
        """`constant` takes the place of that of `phi`."""
        derivative = phi.diff(0)
        varying = [*dense(phi)[:-1], ZERO] if derivative else []
        return Polynomial(line, varying, dense(derivative), derivative, constant, exact)

    def __neg__(self) -> Polynomial:
        varying, slopes = ([-c for c in coefficients] for coefficients in (self.varying, self.slopes))
        return Polynomial(self.line, varying, slopes, -self.derivative, -self.constant, self.exact)

    @property
    def degree(self) -> int:
        return len(self.slopes)

    def coefficients(self, order: int = 0) -> list[Number]:
        """Those of φ or of φ′."""
        result = self.slopes if order else self.varying[:-1]
        result = result if self.exact else [mpfr(c) for c in result]
        return result if order else [*result, self.constant]

    @property
    def vertex(self) -> Number:
        """The root of φ′, if φ is a parabola: made monic, φ′ is α − root."""
        root = -from_ring(self.derivative.monic().const())
        return root if self.exact else mpfr(root)

    def value(self, height: Number) -> Number:
        return total((height, self.constant))

    def height(self, alpha: Number) -> Number:
        if not is_finite(alpha):
            return INFINITY * self.varying[0] * (1 if alpha > 0 else (-1) ** self.degree) if self.varying else ZERO
        return self._value(self.varying, alpha)

    def slope(self, alpha: Number, side: int = 1) -> Number:
        return self._value(self.slopes, alpha)

    def _value(self, coefficients: list[Number], alpha: Number) -> Number:
        if self.exact and not is_rounded(alpha):
            value = ZERO
            for c in coefficients:
                value = value * alpha + c
            return value
        x = mpfr(alpha)
        return total([c * x**power for power, c in enumerate(reversed(coefficients)) if c])

    def survey(self) -> Survey:
        line = self.line
        roots = polynomial_roots(self.slopes, exact=self.exact, closed=all_exact(line.origin))
        low, high = ((Root(end), "bound" if is_finite(end) else "limit") for end in (line.low, line.high))
        places = [low, *((root, "stationary") for root in roots if is_between(line.low, root.value, line.high)), high]
        trends = [self._trend(a.value, b.value) for (a, _), (b, _) in pairwise(places)]
        candidates = (
            Candidate(root.value, self.height(root.value), kind, root.closed, trend)
            for (root, kind), trend in zip(places, [*trends, 0], strict=True)
        )
        return Survey((tuple(candidates),), has_all_roots=True)

    def _trend(self, low: Number, high: Number) -> int:
        """The sign of φ′ between two of its roots, in exact arithmetic."""
        slope = from_ring(self.derivative(to_ring(mpq(between(low, high)))))
        return int(slope > 0) - int(slope < 0)


def restrict_polynomial(f: Objective, line: Line) -> Polynomial:
    return _along_vector(f, line) if line.axis is None else _along_axis(f, line, line.axis)


def _in_alpha(ring: Any, coefficients: Sequence[Number]) -> PolyElement:
    """From the highest power down."""
    return ring.from_dict({(power,): to_ring(c) for power, c in enumerate(reversed(coefficients)) if c})


def _along_axis(f: Objective, line: Line, axis: int) -> Polynomial:
    """φ is derived once for a general point, and each search puts in its own."""
    origin, (ring, by_power, partners) = line.origin, _in_one_variable(f, axis)
    exact = all_exact(origin)
    if exact:
        coefficients = [evaluate(group, origin) for group in by_power[:-1]]
    else:
        exact, rational = all_exact(origin[i] for i in (*partners, axis)), [mpq(x) for x in origin]
        coefficients = [_unless_noise(terms(group, rational), exact) for group in by_power[:-1]]
    phi, constant = _in_alpha(ring, [*coefficients, ZERO]), evaluate(by_power[-1], origin)
    if origin[axis] and phi:
        phi = phi.shift(ring.domain_new(to_ring(origin[axis] if exact else mpq(origin[axis]))))
        shifted = from_ring(phi.const())
        constant = total((constant, shifted if exact else mpfr(shifted)))
    return Polynomial.of(line, phi, constant, exact)


def _along_vector(f: Objective, line: Line) -> Polynomial:
    ring, exact = _ring(0, in_ring(f).ring.domain), all_exact((*line.origin, *line.direction))
    origin, direction = ([mpq(x) if is_rounded(x) else x for x in v] for v in (line.origin, line.direction))
    moved = [_in_alpha(ring, pair) for pair in zip(direction, origin, strict=True)]
    phi = ring.zero
    for coefficient, powers in f.monomials or ():
        if any(direction[i] for i, _ in powers):  # the other terms are constant
            factors = [moved[i] if power == 1 else moved[i] ** power for i, power in powers]
            phi += reduce(mul, factors).mul_ground(ring.domain_new(to_ring(coefficient)))
    return Polynomial.of(line, phi, f(line.origin), exact)


def _unless_noise(parts: list[Number], exact: bool) -> Number:
    """At x ≈ √2, the coefficient x² − 2 is zero and not 10⁻⁶⁰."""
    result = sum(parts, ZERO)
    return ZERO if not exact and len(parts) > 1 and abs(result) < noise() * max(map(abs, parts)) else result


@lru_cache(maxsize=64)
def _ring(variables: int, domain: Any) -> Any:
    return PolyRing([Symbol(ALPHA), *(Symbol(f"x{i}") for i in range(variables))], domain)


@lru_cache(maxsize=64)
def in_ring(f: Objective) -> PolyElement:
    """f in the ring of α and its variables. Symbolic parameters belong to the coefficients."""
    monomials, count = f.monomials or (), len(f.variables)
    domain = next((c.field.to_domain() for c, _ in monomials if is_symbolic(c)), QQ)
    by_powers = {(0, *(dict(powers).get(i, 0) for i in range(count))): to_ring(c) for c, powers in monomials}
    return _ring(count, domain).from_dict(by_powers)


@lru_cache(maxsize=256)
def _in_one_variable(f: Objective, axis: int) -> tuple[Any, list[tuple[Monomial, ...]], set[int]]:
    """φ's ring; its coefficients in the fixed variables, from the highest power down; and the variables in those."""
    polynomial, free = in_ring(f), 1 + axis
    by_power = [
        monomials_of({powers[1:]: from_ring(c) for powers, c in polynomial.coeff_wrt(free, power).items()})
        for power in range(max(polynomial.degree(free), 0), -1, -1)
    ]
    partners = {i for group in by_power[:-1] for _, powers in group for i, _ in powers}
    return _ring(0, polynomial.ring.domain), by_power, partners
