"""Proof that equations have a solution near a point: an exact identity, or the interval Newton method."""

from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property

import gmpy2
import sympy
from gmpy2 import mpfr, mpq

from cdtutor.descent.linesearch.intervals import Interval, Intervals, enclose, enclose_all
from cdtutor.descent.linesearch.pieces import switches
from cdtutor.descent.matrices import domain_matrix
from cdtutor.notation.arithmetic import Reals, Undefined
from cdtutor.notation.numbers import ZERO, Number, Point, all_exact, is_rounded, nearest_fraction, noise
from cdtutor.notation.rings import from_ring
from cdtutor.notation.symbolic import Expr, derivative, sympy_number, to_sympy
from cdtutor.notation.tree import Node, has_kink, names, walk

Values = dict[str, Number]
Row = dict[str, Interval]  # of a sparse matrix

_RIGHT = "="  # the column of a system's right-hand side
_NEWTON_STEPS = 8


class Enclosed:
    """A point that lies in `box`. `values` are its coordinates, rounded unless they are known to be fractions."""

    def __init__(self, values: Values, box: Row | None = None, closed: Mapping[str, Expr] = {}) -> None:
        self.values, self.box, self._closed = values, box or enclose_all(values), closed

    @cached_property
    def _forms(self) -> dict[str, Expr]:
        return {name: sympy_number(x) for name, x in self.values.items() if not is_rounded(x)} | dict(self._closed)

    def point(self, variables: Sequence[str]) -> Point:
        return tuple(self.values[name] for name in variables)

    def enclosure(self, node: Node) -> Interval:
        """Exactly zero, if that is an identity."""
        result: Interval = Intervals(self.box)(node)
        if result.sign or result.is_zero or not names(node) <= self._forms.keys():
            return result
        try:
            value = Reals(self.values)(node)
        except Undefined:
            return result
        if is_rounded(value):
            return enclose(ZERO) if not value and to_sympy(node, self._forms).expand() == 0 else result
        return enclose(value)

    def is_smooth(self, node: Node) -> bool:
        return not has_kink(node) and all(self.enclosure(s).sign for part in walk(node) for s in switches(part))


def solutions(equations: Sequence[Node], start: Values, unknowns: Sequence[str]) -> Iterator[Enclosed]:
    """Points near `start` where every equation's left side is zero. Those that are exact come first."""
    for guess in _guesses(equations, start, unknowns):
        if all(guess.enclosure(equation).is_zero for equation in equations):
            yield guess
    if not any(map(has_kink, equations)) and (found := _interval_newton(equations, start, unknowns)):
        yield found


def _guesses(equations: Sequence[Node], start: Values, unknowns: Sequence[str]) -> Iterator[Enclosed]:
    values, closed, pi = dict(start), {}, gmpy2.const_pi()
    for name in (name for name in unknowns if is_rounded(start[name])):
        x = start[name]
        if abs((fraction := nearest_fraction(x, 1000)) - x) < 1e-9:
            values[name] = fraction
        elif abs((turns := nearest_fraction(x / pi, 12)) * pi - x) < 1e-9:
            values[name], closed[name] = turns * pi, sympy_number(turns) * sympy.pi
    yield Enclosed(values, closed=closed)
    if solved := _solve_linear(equations, start, unknowns):
        yield Enclosed(solved)


def _solve_linear(equations: Sequence[Node], start: Values, unknowns: Sequence[str]) -> Values | None:
    """Exactly, if they are linear with rational coefficients."""
    if not equations or any(map(has_kink, equations)):
        return None
    slopes = [_gradient(equation, unknowns) for equation in equations]
    if any(names(slope) for row in slopes for slope in row.values()):
        return None
    values = start | {name: nearest_fraction(start[name], 10**9) for name in unknowns}
    value = Reals(values)
    try:
        rows = [
            [*(value(row[name]) if name in row else ZERO for name in unknowns), value(equation)]
            for row, equation in zip(slopes, equations, strict=True)
        ]
    except Undefined:
        return None
    if not all(map(all_exact, rows)):
        return None
    reduced, pivots = domain_matrix(rows).rref()
    steps = zip(pivots, reduced.to_list(), strict=False)
    return values | {unknowns[i]: values[unknowns[i]] - from_ring(row[-1]) for i, row in steps if i < len(unknowns)}


def _gradient(node: Node, unknowns: Sequence[str]) -> dict[str, Node]:
    used = names(node)
    return {name: derivative(node, name) for name in unknowns if name in used}


def _interval_newton(equations: Sequence[Node], start: Values, unknowns: Sequence[str]) -> Enclosed | None:
    """If x − J(X)⁻¹F(x) lies in the box X, then it holds a zero of F."""
    given = Enclosed(start)
    # What an equation of its own fixes exactly stays exact.
    settled = [e for e in equations if len(names(e)) == 1 and all_exact(start[n] for n in names(e))]
    settled = [equation for equation in settled if given.enclosure(equation).is_zero]
    unknowns = [name for name in unknowns if not any(name in names(equation) for equation in settled)]
    equations = [equation for equation in equations if equation not in settled]
    jacobian = [_gradient(equation, unknowns) for equation in equations]
    centre = {name: mpfr(start[name]) for name in unknowns}
    box = {name: Interval(x, x) for name, x in centre.items()}
    for _ in range(_NEWTON_STEPS):
        thin = {name: Interval(x, x) for name, x in centre.items()}
        at, over = Intervals(given.box | thin), Intervals(given.box | box)
        rows = [
            {name: over(slope) for name, slope in row.items()} | {_RIGHT: at(equation)}
            for row, equation in zip(jacobian, equations, strict=True)
        ]
        step, used = _eliminate(rows)
        if not all(s.is_bounded for s in step.values()):
            return None
        image = thin | {name: thin[name] - s for name, s in step.items()}
        is_sharp = all(abs(s).high <= noise() ** 0.75 * max(abs(centre[name]), 1) for name, s in step.items())
        if is_sharp and all(image[name] in box[name] for name in step):
            around = Enclosed(start | centre, given.box | box)
            if not all(map(around.is_smooth, equations)) or not _follow_from([equations[i] for i in used], equations):
                return None
            values = {name: x.middle if x.sign else mpfr(0) for name, x in image.items()}
            return Enclosed(start | values, given.box | image)
        centre = {name: x.middle for name, x in image.items()}
        radii = {name: 4 * abs(step[name]).high if name in step else 0 for name in unknowns}
        box = {name: enclose(x) + Interval(-mpfr(radii[name]), mpfr(radii[name])) for name, x in centre.items()}
    return None


def _eliminate(rows: list[Row]) -> tuple[Row, list[int]]:
    """Gaussian elimination. An unknown with no pivot does not move, and a row with none is not used."""
    pending, pivots = dict(enumerate(rows)), []
    while entries := [
        (abs(entry).low, i, name) for i, row in pending.items() for name, entry in row.items() if name != _RIGHT
    ]:
        size, i, name = max(entries)
        if not size:
            break
        row = pending.pop(i)
        pivots.append((i, name, pivot := row.pop(name), row))
        for other in (other for other in pending.values() if name in other):
            subtract(other, other.pop(name) / pivot, row)
    step: Row = {}
    for _, name, pivot, row in reversed(pivots):
        step[name] = sum((-row[other] * step[other] for other in row if other in step), row[_RIGHT]) / pivot
    return step, [i for i, *_ in pivots]


def subtract(row: Row, factor: Interval, other: Row) -> None:
    for name, entry in other.items():
        row[name] = row[name] - factor * entry if name in row else -factor * entry


def _follow_from(some: Sequence[Node], equations: Sequence[Node]) -> bool:
    """Whether all the equations are combinations of some, as where f is constant along a line."""

    def rank(nodes: Sequence[Node]) -> int:
        sums = [sympy.expand_mul(to_sympy(node)).as_coefficients_dict() for node in nodes]
        if any(not c.is_Rational for terms in sums for c in terms.values()):
            return len(nodes)
        kinds = list({term for terms in sums for term in terms})
        rows = [[mpq(terms[kind].p, terms[kind].q) if kind in terms else ZERO for kind in kinds] for terms in sums]
        return int(domain_matrix(rows).rank()) if rows else 0

    return len(some) == len(equations) or rank(some) == rank(equations)


def is_definite(matrix: dict[str, Row]) -> bool:
    """Whether every symmetric matrix in these intervals is positive definite: all its pivots are positive."""
    pending = {name: dict(row) for name, row in matrix.items()}
    while pending:
        name, row = pending.popitem()
        if name not in row or (pivot := row.pop(name)).low <= 0:
            return False
        for other in (other for other in pending.values() if name in other):
            subtract(other, other.pop(name) / pivot, row)
    return True
