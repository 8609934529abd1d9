"""∇f and the Hessian, at a point where f is shown to be smooth."""

from functools import lru_cache

from cdtutor.descent.linesearch.pieces import branch, switches
from cdtutor.notation.arithmetic import Reals
from cdtutor.notation.numbers import Point
from cdtutor.notation.symbolic import derivative
from cdtutor.notation.tree import Node, has_kink, names, walk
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
    return _partials(_piece(f, point), f.variables)


def hessian_formula(f: Objective, point: Point) -> tuple[tuple[Node, ...], ...]:
    return tuple(_partials(partial, f.variables) for partial in gradient_formula(f, point))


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
def _partials(node: Node, variables: tuple[str, ...]) -> tuple[Node, ...]:
    return tuple(derivative(node, name) for name in variables)
