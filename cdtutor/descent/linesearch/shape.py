"""φ for a general point and direction. It is derived once, and each search only puts in its numbers."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import lru_cache
from math import gcd, lcm

import gmpy2
from gmpy2 import mpfr, mpq

from cdtutor.descent.linesearch.intervals import EVERYTHING, Intervals, enclose_all
from cdtutor.descent.linesearch.line import Line
from cdtutor.descent.linesearch.pieces import switches
from cdtutor.descent.linesearch.rational import dense, rational
from cdtutor.notation.arithmetic import Reals
from cdtutor.notation.numbers import ONE, ZERO, Number, minus, nearest_fraction
from cdtutor.notation.tree import (
    ALPHA,
    Call,
    Name,
    Negative,
    Node,
    Num,
    Power,
    Product,
    Ratio,
    Sum,
    children,
    names,
    rebuild,
    substitute,
    ungrouped,
    walk,
)
from cdtutor.problems.objective import Objective


@dataclass(frozen=True)
class Shape:
    """φ = varying(α, constants) + rest. The constants and the rest are formulas in the names of `numbers_of`."""

    varying: Node
    rest: Node
    constants: dict[str, Node]
    has_root: bool
    has_wave: bool
    has_endless_cuts: bool


def numbers_of(f: Objective, line: Line) -> dict[str, Number]:
    """The origin under the variables' names, and the direction under names of its own."""
    steps = {_step(name): d for name, d in zip(f.variables, line.direction, strict=True) if d}
    return dict(zip(f.variables, line.origin, strict=True)) | steps


def _step(variable: str) -> str:
    return f"d{variable}′"


def shape_of(f: Objective, line: Line) -> Shape:
    moving = tuple(name for name, d in zip(f.variables, line.direction, strict=True) if d)
    return _shape(f, moving, line.axis is not None, line.axis is None or bool(line.origin[line.axis]))


@lru_cache(maxsize=256)
def _shape(f: Objective, moving: tuple[str, ...], is_axis: bool, is_step: bool) -> Shape:
    moved: dict[str, Node] = {}
    for name in moving:
        step = Name(ALPHA) if is_axis else Product((Name(_step(name)), Name(ALPHA)))
        moved[name] = Sum((Name(name), step)) if is_step else step
    constants: dict[Node, str] = {}

    def abstract(node: Node) -> Node:
        node, used = ungrouped(node), names(node)
        if ALPHA in used:
            return rebuild(_gathered(node), abstract)
        if not used and type(value := Reals({})(node)) is mpq:
            return Num(value)
        if getattr(node, "name", "") == "e" and not used:
            return node
        return Name(constants.setdefault(node, f"c{len(constants)}′"))

    terms = _terms(substitute(f.formula, moved))
    moving_terms = tuple(term for term in terms if ALPHA in names(term))
    varying = abstract(Sum(moving_terms)) if moving_terms else Sum((Num(ZERO),))
    rest = Sum(tuple(term for term in terms if ALPHA not in names(term)) or (Num(ZERO),))
    return Shape(
        varying,
        rest,
        {name: node for node, name in constants.items()},
        any(map(_root_base, walk(varying))),
        _has_wave(varying),
        any(_has_wave(switch) for node in walk(varying) for switch in switches(node)),
    )


def _terms(node: Node) -> list[Node]:
    match ungrouped(node):
        case Sum(terms):
            return [part for term in terms for part in _terms(term)]
        case Negative(operand):
            return [Negative(term) for term in _terms(operand)]
    return [node]


def _gathered(node: Node) -> Node:
    """A sum with its linear terms made one. Along (1, 1), x − y is constant, and intervals would not see that."""
    terms = _terms(node) if isinstance(node, Sum) else []
    slopes = [_slope(term) for term in terms]
    linear = [term for term, slope in zip(terms, slopes, strict=True) if slope]
    if len(linear) < 2:
        return node
    offset = substitute(Sum(tuple(linear)), {ALPHA: Num(ZERO)})
    others = (term for term, slope in zip(terms, slopes, strict=True) if not slope)
    return Sum((*others, offset, Product((Sum(tuple(filter(None, slopes))), Name(ALPHA)))))


def _slope(node: Node) -> Node | None:
    """Of a formula that is plainly linear in α."""
    node = ungrouped(node)
    varying = [child for child in children(node) if ALPHA in names(child)]
    slopes = tuple(filter(None, map(_slope, varying)))
    if not varying or len(slopes) < len(varying):
        return Num(ONE) if node == Name(ALPHA) else None
    match node:
        case Sum():
            return Sum(slopes)
        case Negative() | Product() | Ratio() if len(varying) == 1 and varying[0] is not getattr(node, "bottom", None):
            return rebuild(node, lambda child: slopes[0] if child is varying[0] else child)
    return None


def radicand(node: Node) -> Node | None:
    match node:
        case Call("sqrt", (u,)):
            return u
        case Power(u, exponent) if not names(exponent) and Reals({})(exponent) == ONE / 2:
            return u
    return None


def _root_base(node: Node) -> Node | None:
    """The u of √u, or of another power that is not smooth at u = 0."""
    is_power = isinstance(node, Power) or (isinstance(node, Call) and node.function == "sqrt")
    return next(switches(node), None) if is_power else None


def with_plain_roots(node: Node, values: Mapping[str, Number]) -> Node:
    """Where a line only touches the zeros of a root, or runs along them, its derivative would be 0/0.

    Through its tip, a norm is √(a(α − c)²), which is √a·|α − c|.
    """
    node = rebuild(node, lambda child: with_plain_roots(child, values))
    if (u := _root_base(node)) is None:
        return node
    square = rational(u, values)
    is_zero = not square.top if square else Intervals(enclose_all(values) | {ALPHA: EVERYTHING})(u).is_zero
    if is_zero and not any(ALPHA in names(exponent) for exponent in children(node)[1:]):
        return Product((Num(ZERO), u))  # which keeps its domain
    if not square or not radicand(node) or len(square.coefficients or []) != 3:
        return node
    a, b, c = dense(square.top)
    if a < 0 or b * b != 4 * a * c:
        return node
    size, shift = (Num(x if square.exact else mpfr(x)) for x in (a, b / (2 * a)))
    return Product((Call("sqrt", (size,)), Call("abs", (Sum((Name(ALPHA), shift)),))))


def _has_wave(node: Node) -> bool:
    return any(map(_is_wave, walk(node)))


def _is_wave(node: Node) -> bool:
    return isinstance(node, Call) and node.function in ("sin", "cos", "tan")


def period(node: Node, values: Mapping[str, Number]) -> Number | None:
    """A period, if α stands only in waves whose frequencies are rational multiples of each other."""
    frequencies, pending = list[Number](), [node]
    while pending:
        part = pending.pop()
        if _is_wave(part):
            angle = rational(children(part)[0], values)
            if angle and angle.coefficients is not None and len(angle.coefficients) <= 2:
                frequencies += map(abs, angle.coefficients[:-1])
                continue
        if isinstance(part, Name) and part.name == ALPHA:
            return None
        pending += children(part)
    if not frequencies:
        return None
    ratios = [nearest_fraction(frequency / frequencies[0], 12) for frequency in frequencies]
    if any(
        minus(mpfr(ratio * frequencies[0]), frequency) for ratio, frequency in zip(ratios, frequencies, strict=True)
    ):
        return None
    common = mpq(gcd(*(int(r.numerator) for r in ratios)), lcm(*(int(r.denominator) for r in ratios)))
    return 2 * gmpy2.const_pi() / (common * frequencies[0])
