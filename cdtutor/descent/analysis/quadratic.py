"""What can be said exactly of f(x) = ½xᵀQx − bᵀx + c: its optimum, and the map that one round applies."""

from collections.abc import Callable
from dataclasses import dataclass

from cdtutor.descent.matrices import Matrix, along, dot, eigenvalues, identity, times
from cdtutor.notation.numbers import ZERO, Number, Point, is_symbolic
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
    if problem.method != "coordinate" or problem.rule != "cyclic" or problem.is_golden or problem.bounds:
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


def spectral_radius(matrix: tuple[Point, ...], sign: Callable[[Number], int | None]) -> Number | None:
    """Exact where it is rational. None if a symbol makes it depend on a case."""
    kept = list(range(len(matrix)))
    # A zero row or column gives the eigenvalue 0 and leaves the others in the rest.
    while idle := [j for j in kept if not any(matrix[i][j] for i in kept) or not any(matrix[j][i] for i in kept)]:
        kept = [j for j in kept if j not in idle]
    rest = [[matrix[i][j] for j in kept] for i in kept]
    if not any(is_symbolic(entry) for row in rest for entry in row):
        return max(map(abs, eigenvalues(rest)), default=ZERO)
    side = sign(rest[0][0]) if len(rest) == 1 else None
    return side and side * rest[0][0]
