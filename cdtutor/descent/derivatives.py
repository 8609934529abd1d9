"""∇f and the Hessian, at a point where f is shown to be smooth."""

from functools import lru_cache
from typing import Any

from cdtutor.descent.linesearch.pieces import branch, switches
from cdtutor.descent.linesearch.polynomial import in_ring
from cdtutor.notation.arithmetic import Reals
from cdtutor.notation.numbers import ZERO, Point
from cdtutor.notation.rings import from_ring
from cdtutor.notation.symbolic import derivative
from cdtutor.notation.tree import Name, Negative, Node, Num, Product, Sum, has_kink, names, walk
from cdtutor.problems.objective import Objective


class NotSmooth(ArithmeticError):
    """The point lies on a kink or a cusp of some part of f."""


def gradient(f: Objective, point: Point) -> Point:
    return tuple(map(_at(f, point), gradient_formula(f, point)))


def hessian(f: Objective, point: Point) -> tuple[Point, ...]:
    value = _at(f, point)
    return tuple(tuple(map(value, row)) for row in hessian_formula(f, point))


def gradient_formula(f: Objective, point: Point) -> tuple[Node, ...]:
    """The partial derivatives of the piece of f that holds at the point."""
    return _linear_partials(f) if f.is_quadratic and not f.symbols else partials(_piece(f, point), f.variables)


def hessian_formula(f: Objective, point: Point) -> tuple[tuple[Node, ...], ...]:
    if f.is_quadratic and not f.symbols:
        return _constant_partials(f)
    return tuple(partials(partial, f.variables) for partial in gradient_formula(f, point))


def _at(f: Objective, point: Point) -> Reals:
    return Reals(dict(zip(f.variables, point, strict=True)))


def _piece(f: Objective, point: Point) -> Node:
    if f.monomials is not None:
        return f.formula
    value = _at(f, point)
    if not all(value(switch) for node in walk(f.formula) for switch in switches(node) if names(switch)):
        raise NotSmooth
    return branch(f.formula, value.values) if has_kink(f.formula) else f.formula


@lru_cache(maxsize=256)
def partials(node: Node, variables: tuple[str, ...]) -> tuple[Node, ...]:
    used = names(node)
    return tuple(derivative(node, name) if name in used else Num(ZERO) for name in variables)


# A quadratic's derivatives are best read multiplied out, as SymPy's ring has them, and that is far quicker too.


@lru_cache(maxsize=64)
def _linear_partials(f: Objective) -> tuple[Node, ...]:
    polynomial = in_ring(f)
    return tuple(_linear(polynomial.diff(x), f.variables) for x in polynomial.ring.gens[1:])


@lru_cache(maxsize=64)
def _constant_partials(f: Objective) -> tuple[tuple[Node, ...], ...]:
    polynomial = in_ring(f)
    variables = polynomial.ring.gens[1:]
    return tuple(tuple(Num(from_ring(row.coeff(x))) for x in variables) for row in map(polynomial.diff, variables))


def _linear(polynomial: Any, variables: tuple[str, ...]) -> Node:
    terms: list[Node] = []
    for (_, *powers), coefficient in polynomial.terms():
        size = Num(abs(from_ring(coefficient)))
        term = Product((size, Name(variables[powers.index(1)]))) if any(powers) else size
        terms.append(Negative(term) if coefficient < 0 else term)
    return Sum(tuple(terms)) if terms else Num(ZERO)
