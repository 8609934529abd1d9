"""The sign of an expression in the symbolic parameters, over their open intervals."""

from gmpy2 import mpq

from cdtutor.descent.linesearch.curve import between
from cdtutor.descent.linesearch.line import line_along
from cdtutor.descent.linesearch.roots import polynomial_roots
from cdtutor.descent.linesearch.search import curvature, restrict
from cdtutor.errors import InputError
from cdtutor.notation.numbers import ZERO, Number, is_symbolic
from cdtutor.notation.rings import from_ring
from cdtutor.problems.objective import Objective
from cdtutor.problems.problem import Problem


def sign(f: Objective, value: Number, *, weak: bool = False) -> int | None:
    """1, 0 or −1; None if it changes on the intervals, or cannot be told. A `weak` sign may pass through zero."""
    if not is_symbolic(value):
        return int(value > 0) - int(value < 0)
    if not value:
        return 0
    intervals = list(f.symbols.values())
    result = 1
    for polynomial in (value.numer, value.denom):
        content, factors = polynomial.factor_list()
        result *= 1 if content > 0 else -1
        for factor, power in factors:
            if weak and power % 2 == 0:
                continue
            used = [i for i, degree in enumerate(factor.degrees()) if degree]
            if len(used) > 1:
                return None
            low, high = intervals[used[0]]
            dense = [ZERO] * (max(factor.degrees()) + 1)
            for powers, c in factor.items():
                dense[-1 - powers[used[0]]] = from_ring(c)
            if any(low < root.value < high for root in polynomial_roots(dense, exact=True)):
                return None
            inside = mpq(between(low, high))
            result *= 1 if sum(c * inside**k for k, c in enumerate(reversed(dense))) > 0 else (-1) ** power
    return result


def check_curvature(problem: Problem) -> None:
    """With a symbol in f, a search can only take the vertex of a parabola that always opens upwards."""
    for direction in problem.order if problem.objective.symbols else ():
        phi = restrict(problem, line_along(problem, problem.start, direction))
        if sign(problem.objective, curvature(phi)) != 1:
            raise InputError("symbolic.curvature", number=direction + 1).at(key="parameters")
