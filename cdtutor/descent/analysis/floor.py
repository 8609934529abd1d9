"""Proof that f is least at a point because each of its terms is, as a sum of squares is where they are all zero."""

from collections.abc import Callable

from gmpy2 import mpq

from cdtutor.descent.analysis.convexity import Box, weighted_terms
from cdtutor.descent.analysis.lagrangian import within
from cdtutor.descent.analysis.systems import Enclosed, solutions
from cdtutor.notation.arithmetic import Reals
from cdtutor.notation.numbers import Point, is_finite
from cdtutor.notation.tree import Call, Constant, Name, Negative, Node, Num, Power, Ratio, Sum, names

_SMALL = 1e-9  # what is no larger is tried as being zero


def on_the_floor(box: Box, point: Point) -> Enclosed | None:
    """A point near this one where every term is as low as it can be."""
    values = dict(zip(box.variables, point, strict=True))
    floor = _Floor(box, Reals(values))
    if not floor.is_least(box.formula, 1):
        return None
    unbound = [name for name in box.variables if values[name] not in box.bounds[name]]
    limits = floor.inequalities + [node for name in unbound for node in within(name, *box.bounds[name])]
    places = solutions(list(dict.fromkeys(floor.equations)), values, unbound)
    return next((place for place in places if all(place.enclosure(node).low >= 0 for node in limits)), None)


class _Floor:
    """Gathers what must be zero, and what must not be negative. Values at the point only say which to try."""

    def __init__(self, box: Box, value: Reals) -> None:
        self.box, self.value = box, value
        self.equations: list[Node] = []
        self.inequalities: list[Node] = []

    def is_least(self, node: Node, side: int) -> bool:
        """Whether side·node may be at its least."""
        terms = ((scale, term) for scale, term in weighted_terms(node, mpq(side)) if scale and names(term))
        sides = ((term, 1 if scale > 0 else -1) for scale, term in terms)
        return all(self._tries(self._term, *pair) or self._at_end(*pair) for pair in sides)

    def _tries(self, test: Callable[[Node, int], bool], node: Node, side: int) -> bool:
        """A test that fails leaves no conditions behind."""
        before = list(self.equations), list(self.inequalities)
        if not (passes := test(node, side)):
            self.equations, self.inequalities = before
        return passes

    def _term(self, node: Node, side: int) -> bool:
        match node:
            case Name(name):
                return bool(self.value(node) == self.box.bounds[name][side < 0])
            case Call("exp" | "log" | "sinh" | "tanh" | "atan", (u,)) | Power(Constant(), u):
                return self.is_least(u, side)
            case Call("sin" | "cos", (u,)) if side * self.value(node) < _SMALL - 1:
                self.inequalities.append(Negative(node) if side > 0 else node)
                return self._is_zero(Call("cos" if node.function == "sin" else "sin", (u,)))
            case Call("plus", (u,)) | Call("max", (u, Num(0)) | (Num(0), u)) if side > 0:
                return self._is_zero(u) or self._is_negative(u)
            case Call("abs" | "cosh" | "sqrt", (u,)):
                return self._size(u, side)
            case Ratio(top, u) if not names(top) and self.box.range(u).sign:
                return self.is_least(u, -side if self.value(top) > 0 else side)
            case Power(u, exponent) if not names(exponent) and type(n := self.value(exponent)) is mpq and n > 0:
                return self.is_least(u, side) if n.numerator % 2 and n.denominator % 2 else self._size(u, side)
        return False

    def _size(self, u: Node, side: int) -> bool:
        """Of something that rises with |u|."""
        sign = self.box.range(u).weak_sign
        return bool(sign and self._tries(self.is_least, u, sign * side)) or (side > 0 and self._is_zero(u))

    def _at_end(self, node: Node, side: int) -> bool:
        """Of its enclosure."""
        span = self.box.range(node)
        end = span.low if side > 0 else span.high
        is_plain = is_finite(end) and (not end or 2**-30 < abs(end) < 2**30)
        return is_plain and self._is_zero(Sum((node, Num(-mpq(end)))))

    def _is_zero(self, node: Node) -> bool:
        if is_small := abs(self.value(node)) <= _SMALL:
            self.equations.append(node)
        return bool(is_small)

    def _is_negative(self, node: Node) -> bool:
        self.inequalities.append(Negative(node))
        return bool(self.value(node) < 0)
