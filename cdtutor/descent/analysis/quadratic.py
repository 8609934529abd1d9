"""What can be said exactly of f(x) = ½xᵀQx − bᵀx + c: its optimum, and the map that one round applies."""

from dataclasses import dataclass

import gmpy2
from gmpy2 import mpfr

from cdtutor.descent.matrices import Matrix, along, diagonalise, dot, identity, times
from cdtutor.notation.numbers import ZERO, Number, Point, is_symbolic, nearest_fraction, root
from cdtutor.problems.objective import Monomial
from cdtutor.problems.problem import Problem


@dataclass(frozen=True)
class Recurrence:
    """X⁽ᵏ⁺¹⁾ = matrix·X⁽ᵏ⁾ + offset."""

    matrix: tuple[Point, ...]
    offset: Point


def hessian_and_linear(monomials: tuple[Monomial, ...], size: int) -> tuple[Matrix, list[Number]]:
    q, b = [[ZERO] * size for _ in range(size)], [ZERO] * size
    for coefficient, powers in monomials:
        match [index for index, power in powers for _ in range(power)]:
            case [i]:
                b[i] = -coefficient
            case [i, j]:
                q[i][j] += coefficient
                q[j][i] += coefficient
    return q, b


def is_separable(q: Matrix) -> bool:
    return not any(entry for i, row in enumerate(q) for entry in row[:i])


def recurrence(problem: Problem, q: Matrix, b: list[Number]) -> Recurrence | None:
    """Each search is x ← x − d·dᵀ(Qx − b)/L. None if the rounds are not all the same linear map."""
    if problem.rule != "cyclic" or problem.line_search == "golden" or problem.bounds:
        return None
    size = len(b)
    rows = [[*row, ZERO] for row in identity(size)]  # the last column is the offset
    for index in problem.order:
        d = problem.directions[index]
        qd = times(q, d)
        constant = problem.lipschitz[index] if problem.lipschitz else dot(d, qd)
        if not constant or (not is_symbolic(constant) and constant < 0):
            return None
        slope = [dot(qd, column) for column in zip(*rows, strict=True)]
        slope[-1] -= dot(d, b)
        rows = [list(along(row, -di / constant, slope)) if di else row for row, di in zip(rows, d, strict=True)]
    return Recurrence(tuple(tuple(row[:-1]) for row in rows), tuple(row[-1] for row in rows))


def spectral_radius(matrix: tuple[Point, ...]) -> Number | None:
    """Exact where it is rational. None if a symbol makes it depend on a case."""
    kept = list(range(len(matrix)))
    # A zero row or column gives the eigenvalue 0 and leaves the others in the rest.
    while idle := [j for j in kept if not any(matrix[i][j] for i in kept) or not any(matrix[j][i] for i in kept)]:
        kept = [j for j in kept if j not in idle]
    m = [[matrix[i][j] for j in kept] for i in kept]
    if len(m) < 2:
        return ZERO if not m else m[0][0] if is_symbolic(m[0][0]) else abs(m[0][0])
    symbolic = any(is_symbolic(entry) for row in m for entry in row)
    if len(m) == 2 and not symbolic:
        half_trace, determinant = (m[0][0] + m[1][1]) / 2, m[0][0] * m[1][1] - m[0][1] * m[1][0]
        excess = half_trace**2 - determinant
        return root(determinant) if excess < 0 else abs(half_trace) + root(excess)
    return None if symbolic else _numerical_radius(m)


def _numerical_radius(m: Matrix) -> Number:
    """In floats, so to about twelve digits, unless a simple fraction near it proves to be an eigenvalue."""
    import numpy

    power = numpy.array([[float(min(max(entry, -1e300), 1e300)) for entry in row] for row in m])
    radius = mpfr(float(max(abs(numpy.linalg.eigvals(power)))))
    guess = nearest_fraction(radius, 10_000)
    if abs(guess - radius) < 1e-7 and any(_is_eigenvalue(m, value) for value in (guess, -guess)):
        return guess
    return gmpy2.round2(radius, 44)


def _is_eigenvalue(m: Matrix, value: Number) -> bool:
    shifted = [along(row, -value, unit) for row, unit in zip(m, identity(len(m)), strict=True)]
    return not diagonalise([[dot(a, b) for b in shifted] for a in shifted]).is_definite
