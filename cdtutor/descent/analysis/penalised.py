"""½wᵀQw − bᵀw + Σ τⱼ|wⱼ| + c: what a quadratic, least squares, ridge and the lasso all are, however they were typed."""

from collections.abc import Sequence
from functools import lru_cache
from operator import mul
from typing import NamedTuple

from gmpy2 import mpq

from cdtutor.descent.analysis.quadratic import hessian_and_linear
from cdtutor.descent.matrices import Matrix, diagonalise, dot, times
from cdtutor.notation.expansion import expand
from cdtutor.notation.numbers import ONE, ZERO, Number, Point, is_rounded, total
from cdtutor.notation.tree import Call, Name, Negative, Node, Num, Product, Sum, has_kink
from cdtutor.problems.objective import Objective, monomials_of
from cdtutor.problems.problem import Problem

_SWEEPS = 2000
_STEADY = 4  # sweeps with the same signs, before those signs are tried


class Penalised(NamedTuple):
    """Of f if it is minimised, and of −f if it is maximised."""

    q: Matrix
    b: list[Number]
    penalties: list[Number]
    constant: Number = ZERO

    def value(self, w: Point) -> Number:
        """Far quicker than the formula, since most weights of a lasso are zero."""
        terms = [
            x * (dot(self.q[j][:j], w[:j]) + self.q[j][j] * x / 2 - self.b[j]) + self.penalties[j] * abs(x)
            for j, x in enumerate(w)
            if x or is_rounded(x)
        ]
        return total([*terms, self.constant])

    def pull(self, w: Sequence[Number], j: int) -> Number:
        """ρⱼ: minus the slope of the smooth part along wⱼ, at wⱼ = 0."""
        return self.b[j] - sum(map(mul, self.q[j], w, strict=True)) + self.q[j][j] * w[j]

    def updated(self, w: Sequence[Number], j: int) -> Number:
        """The best wⱼ, with no record of the working."""
        rho, penalty = self.pull(w, j), self.penalties[j]
        return (max(rho - penalty, 0) + min(rho + penalty, 0)) / self.q[j][j]


@lru_cache(maxsize=64)
def penalised(f: Objective) -> Penalised | None:
    """For an objective in matrices, whose formula is a plain sum of terms."""
    if f.form is None:
        return None
    sense, penalties = -1 if f.maximise else 1, dict.fromkeys(f.variables, ZERO)
    smooth: list[Node] = [Num(ZERO)]
    for term in f.formula.terms if isinstance(f.formula, Sum) else (f.formula,):
        sign, size = (-sense, term.operand) if isinstance(term, Negative) else (sense, term)
        match size.factors if isinstance(size, Product) else (Num(ONE), size):
            case Num(weight), Call("abs", (Name(name),)) if type(weight) is mpq:
                penalties[name] += sign * weight
            case _ if has_kink(term):
                return None
            case _:
                smooth.append(size if sign > 0 else Negative(size))
    terms = expand(Sum(tuple(smooth)), f.variables)
    if terms is None or any(sum(powers) > 2 for powers in terms) or min(penalties.values()) < 0:
        return None
    q, b = hessian_and_linear(monomials_of(terms), len(f.variables))
    return Penalised(q, b, list(penalties.values()), terms.get((0,) * len(b), ZERO))


def only_minimiser(problem: Problem, start: Point) -> Point | None:
    """Exactly, if f has this form and one is found. Coordinate descent in floats guesses its signs."""
    f = None if problem.bounds else penalised(problem.objective)
    if not f or not all(row[j] > 0 for j, row in enumerate(f.q)) or diagonalise(f.q).downward is not None:
        return None
    largest = max(abs(x) for row in (*f.q, f.b, f.penalties) for x in row)
    *q, b, penalties = ([float(x / largest) for x in row] for row in (*f.q, f.b, f.penalties))
    rounded, w, history = Penalised(q, b, penalties), [float(min(max(x, -1e100), 1e100)) for x in start], []
    tried = set()
    for _ in range(_SWEEPS if all(row[j] for j, row in enumerate(q)) else 0):
        for j in range(len(w)):
            w[j] = rounded.updated(w, j)
        history.append(signs := tuple((x > 0) - (x < 0) for x in w))
        if history[-_STEADY:] == [signs] * _STEADY and signs not in tried:
            tried.add(signs)
            if point := _with_signs(f, signs):
                return point
    return None


def _with_signs(f: Penalised, signs: tuple[int, ...]) -> Point | None:
    """The stationary point with these signs, if 0 is a subgradient there and no other point has that."""

    def block(indices: list[int]) -> Matrix:
        return [[f.q[i][j] for j in indices] for i in indices]

    active = [j for j, sign in enumerate(signs) if sign]
    values = diagonalise(block(active)).solve([f.b[j] - signs[j] * f.penalties[j] for j in active])
    point = tuple(dict(zip(active, values, strict=True)).get(j, ZERO) for j in range(len(signs)))
    pulls = [b - x for b, x in zip(f.b, times(f.q, point), strict=True)]
    for x, pull, penalty in zip(point, pulls, f.penalties, strict=True):
        if pull != (penalty if x > 0 else -penalty) if x else abs(pull) > penalty:
            return None
    # Another minimiser could differ only where the pull is as large as the penalty.
    tight = [j for j, pull in enumerate(pulls) if abs(pull) == f.penalties[j]]
    return point if diagonalise(block(tight)).is_definite else None
