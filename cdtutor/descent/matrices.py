"""Eigenvalues, and symmetric elimination, which both solves Qx = b and tells whether Q is definite."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import gmpy2
from gmpy2 import mpfr, mpq
from sympy import QQ
from sympy.polys.matrices import DomainMatrix

from cdtutor.notation.numbers import ONE, ZERO, Number, Point, all_exact, minus, root, total
from cdtutor.notation.rings import from_ring, to_ring

Matrix = list[list[Number]]


def dot(a: Sequence[Number], b: Sequence[Number]) -> Number:
    return total([x * y for x, y in zip(a, b, strict=True) if x and y])


def times(matrix: Sequence[Sequence[Number]], vector: Sequence[Number]) -> Point:
    return tuple(dot(row, vector) for row in matrix)


def along(point: Sequence[Number], step: Number, vector: Sequence[Number]) -> Point:
    return tuple(total((x, step * d)) if d else x for x, d in zip(point, vector, strict=True))


def identity(size: int) -> Matrix:
    return [[ONE if i == j else ZERO for j in range(size)] for i in range(size)]


@dataclass(frozen=True)
class Diagonalised:
    """Vectors that are conjugate under Q, each with its curvature vᵀQv.

    If Q curves down anywhere, `downward` is such a direction and the rest is incomplete.
    """

    curved: list[tuple[Point, Number]]
    flat: list[Point]
    downward: Point | None

    @property
    def is_definite(self) -> bool:
        return self.downward is None and not self.flat

    def solve(self, right: Sequence[Number]) -> Point:
        """The shortest x with Qx = right, leaving out whatever part of `right` no x can give."""
        x: Point = (ZERO,) * len(right)
        for vector, curvature in self.curved:
            x = along(x, dot(vector, right) / curvature, vector)
        orthogonal: list[Point] = []
        for vector in self.flat:
            for other in orthogonal:
                vector = along(vector, -dot(vector, other) / dot(other, other), other)
            orthogonal.append(vector)
            x = along(x, -dot(x, vector) / dot(vector, vector), vector)
        return x


def diagonalise(
    matrix: Sequence[Sequence[Number]], is_positive: Callable[[Number], bool] = lambda x: x > 0
) -> Diagonalised:
    size = len(matrix)
    rows, basis = [list(row) for row in matrix], [tuple(row) for row in identity(size)]
    curved: list[tuple[Point, Number]] = []
    flat: list[Point] = []
    for k in range(size):
        pivot = rows[k][k]
        if not pivot:
            if (j := next((j for j in range(k + 1, size) if rows[k][j]), None)) is not None:
                return Diagonalised(curved, flat, along(basis[j], -(rows[j][j] + 1) / (2 * rows[k][j]), basis[k]))
            flat.append(basis[k])
            continue
        if not is_positive(pivot):
            return Diagonalised(curved, flat, basis[k])
        curved.append((basis[k], pivot))
        for i in range(k + 1, size):
            if factor := rows[i][k] / pivot:
                basis[i] = along(basis[i], -factor, basis[k])
                rows[i][k:] = [minus(a, factor * b) for a, b in zip(rows[i][k:], rows[k][k:], strict=True)]
    return Diagonalised(curved, flat, None)


def domain_matrix(rows: Sequence[Sequence[Number]]) -> Any:
    """For SymPy. A rounded entry becomes the fraction that it is."""
    shape = len(rows), len(rows[0]) if rows else 0
    return DomainMatrix([[to_ring(mpq(entry)) for entry in row] for row in rows], shape, QQ)


@dataclass(frozen=True)
class Complex:
    """An eigenvalue that is not real. It holds the square of its size, which may be exact where its parts are not."""

    real: Number
    norm: Number

    def __abs__(self) -> Number:
        return root(self.norm)


def eigenvalues(matrix: Sequence[Sequence[Number]]) -> list[Number]:
    """With their multiplicities, by their real parts. They are exact where they and the matrix are rational."""
    if len(matrix) == 1:
        return list(matrix[0])
    values = [value for factor, power in _factors(matrix) for value in _roots(list(map(from_ring, factor))) * power]
    if not all(map(all_exact, matrix)):
        values = [mpfr(value) if type(value) is mpq else value for value in values]
    return sorted(values, key=lambda value: value.real if isinstance(value, Complex) else value)


def _factors(matrix: Sequence[Sequence[Number]]) -> Any:
    """Of the characteristic polynomial, with their powers. Factoring is slow, and a quadratic does without."""
    if len(matrix) == 2:
        return [(domain_matrix(matrix).charpoly_berk(), 1)]
    return domain_matrix(matrix).charpoly_factor_list() if matrix else []


def _roots(factor: list[Number]) -> list[Number]:
    """Of a quadratic, or of an irreducible polynomial, whose roots are simple."""
    monic = [c / factor[0] for c in factor]
    if len(monic) == 2:
        return [-monic[1]]
    if len(monic) == 3:
        middle, product = -monic[1] / 2, monic[2]
        if (excess := middle**2 - product) < 0:
            return [Complex(middle, product)] * 2
        larger = middle + root(excess) * (1 if middle > 0 else -1)
        return [larger, larger and product / larger]
    import mpmath  # type: ignore[import-untyped]
    import numpy

    bits, scale = gmpy2.get_context().precision, max(mpfr(abs(c)) ** (1 / k) for k, c in enumerate(monic) if k)
    scaled = [c / mpq(scale) ** k for k, c in enumerate(monic)]  # so that floats can give a first guess
    with mpmath.workprec(3 * bits):
        coefficients = [mpmath.mpf(int(c.numerator)) / int(c.denominator) for c in scaled]
    with mpmath.workprec(bits):
        guesses = list(numpy.roots(list(map(float, scaled))) * (1 + 1e-9j) + 1e-30 * numpy.arange(len(monic) - 1))
        found = mpmath.polyroots(coefficients, maxsteps=2000, extraprec=2 * bits, roots_init=guesses)
        parts = [[mpfr(str(part)) * scale for part in (z.real, z.imag)] for z in found]
    return [Complex(x, x * x + y * y) if y else x for x, y in parts]
