"""∇f and the Hessian, at a point where f is shown to be smooth."""

from functools import lru_cache
from itertools import islice, product
from typing import Any

from cdtutor.descent.linesearch.pieces import is_kink, options, switches
from cdtutor.descent.linesearch.polynomial import in_ring
from cdtutor.notation.arithmetic import Reals
from cdtutor.notation.numbers import ZERO, Point, minus
from cdtutor.notation.rings import from_ring
from cdtutor.notation.symbolic import derivative
from cdtutor.notation.tree import (
    Call,
    Name,
    Negative,
    Node,
    Num,
    Product,
    Sum,
    children,
    has_kink,
    names,
    rebuild,
    walk,
)
from cdtutor.problems.objective import Objective

_MOST_PIECES = 64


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
    """At a kink, f has a gradient all the same if every piece that meets there has the same one, as for [x]₊²."""
    if f.monomials is not None:
        return f.formula
    value = _at(f, point)
    pieces = _meeting(f.formula, value) if has_kink(f.formula) else [f.formula]
    if not all(value(switch) for piece in pieces for node in walk(piece) for switch in switches(node) if names(switch)):
        raise NotSmooth
    slopes = [list(map(value, partials(piece, f.variables))) for piece in pieces] if pieces[1:] else []
    if any(minus(a, b) for other in slopes for a, b in zip(slopes[0], other, strict=True)):
        raise NotSmooth
    return pieces[0]


def _meeting(node: Node, value: Reals) -> list[Node]:
    """The formulas with no kinks that hold at the point or next to it."""
    if isinstance(node, Call) and is_kink(node):
        pieces = [
            piece
            for option in options(node)
            if not minus(value(option), value(node))
            for piece in _meeting(option, value)
        ]
    else:
        choices = islice(product(*(_meeting(child, value) for child in children(node))), _MOST_PIECES + 1)
        pieces = [rebuild(node, dict(zip(children(node), parts, strict=True)).__getitem__) for parts in choices]
    if len(pieces) > _MOST_PIECES:
        raise NotSmooth
    return pieces


@lru_cache(maxsize=256)
def partials(node: Node, variables: tuple[str, ...]) -> tuple[Node, ...]:
    used = names(node)
    return tuple(derivative(node, name) if name in used else Num(ZERO) for name in variables)


# A quadratic's derivatives are best read multiplied out, as SymPy's ring has them, and that is far quicker too.


@lru_cache(maxsize=64)
def _linear_partials(f: Objective) -> tuple[Node, ...]:
    polynomial = in_ring(f)
    return tuple(_linear(polynomial.diff(i), f.variables) for i in range(1, polynomial.ring.ngens))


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
