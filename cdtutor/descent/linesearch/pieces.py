"""Cutting a formula at its kinks and at the edges of its domain, into smooth pieces."""

from collections.abc import Callable, Iterator, Mapping
from itertools import combinations, pairwise

from gmpy2 import mpq

from cdtutor.descent.linesearch.curve import Curve, between
from cdtutor.descent.linesearch.roots import Root
from cdtutor.errors import InputError
from cdtutor.notation.arithmetic import Reals, Undefined
from cdtutor.notation.numbers import ZERO, Number, minus
from cdtutor.notation.tree import ALPHA, KINKS, Call, Negative, Node, Num, Power, Ratio, Sum, children, rebuild

MAX_PIECES = 200


def branch(node: Node, values: Mapping[str, Number]) -> Node:
    """The smooth formula that holds at these values."""
    value = Reals(values)

    def resolve(part: Node) -> Node:
        part = rebuild(part, resolve)
        if not isinstance(part, Call) or part.function not in KINKS:
            return part
        first = part.arguments[0]
        others: dict[str, tuple[Node, ...]] = {"abs": (Negative(first),), "plus": (Num(ZERO),)}
        options = part.arguments + others.get(part.function, ())
        return (min if part.function == "min" else max)(options, key=value)

    return resolve(node)


def switches(node: Node) -> Iterator[Node]:
    """What must not be zero for this node to be smooth."""
    match node:
        case Call("abs" | "plus" | "log" | "sqrt", (argument,)) | Ratio(_, argument):
            yield argument
        case Call("max" | "min", arguments):
            yield from (Sum((a, Negative(b))) for a, b in combinations(arguments, 2))
        case Call("tan", arguments):
            yield Call("cos", arguments)
        case Power(_, Num(exponent)) if exponent >= 0 and exponent == int(exponent):
            pass
        case Power(base, _):
            yield base


class Cuts:
    """The points of (low, high) where a formula is not smooth. It is `complete` if none can have been missed."""

    def __init__(
        self, node: Node, values: Mapping[str, Number], curve: Callable[[Node], Curve], low: Number, high: Number
    ) -> None:
        self.values, self.curve, self.low, self.high = values, curve, low, high
        self.complete = True
        self._switches: list[tuple[Number, Node]] = []
        self.points = self._of(node) or []

    def switches_at(self, alpha: Number) -> list[Node]:
        return [switch for root, switch in self._switches if root == alpha]

    def _of(self, node: Node) -> list[Root] | None:
        """None if the node does not depend on α. Inner cuts come first, so that each switch is smooth between them."""
        inner = [self._of(child) for child in children(node)]
        if all(cuts is None for cuts in inner):
            return [] if getattr(node, "name", "") == ALPHA else None
        cuts = _merged([cut for part in inner for cut in part or ()])
        found = []
        for switch in switches(node):
            if isinstance(node, Ratio | Power) and inner[isinstance(node, Ratio)] is None:
                continue
            for a, b in pairwise([self.low, *(cut.value for cut in cuts), self.high]):
                try:
                    curve = self.curve(branch(switch, {**self.values, ALPHA: between(a, b)}))
                    curve(between(a, b))
                    zeros = curve.zeros(a, b)
                except Undefined:
                    continue
                found += zeros.roots
                self._switches += [(root.value, curve.node) for root in zeros.roots]
                self.complete &= not zeros.gaps
        return _merged(cuts + found)


def _merged(cuts: list[Root]) -> list[Root]:
    result: list[Root] = []
    for cut in sorted(cuts, key=lambda cut: cut.value):
        if not result or minus(cut.value, result[-1].value):
            result.append(cut)
        elif type(cut.value) is mpq:
            result[-1] = cut
    if len(result) > MAX_PIECES:
        raise InputError("limit.pieces", limit=MAX_PIECES)
    return result
