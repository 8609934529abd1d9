"""Symmetric elimination, on any kind of number. It both solves Qx = b and tells whether Q is definite."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from cdtutor.notation.numbers import ONE, ZERO, Number, Point, minus, total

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
