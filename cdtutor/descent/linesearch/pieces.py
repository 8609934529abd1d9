"""Cutting a formula at its kinks and at the edges of its domain, into pieces that are shown to be smooth."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from itertools import combinations, pairwise

from gmpy2 import mpq

from cdtutor.descent.linesearch.curve import Curve, between
from cdtutor.descent.linesearch.roots import Root
from cdtutor.descent.linesearch.zeros import Stretch, distinct, joined, zeros
from cdtutor.errors import InputError
from cdtutor.notation.arithmetic import Reals, Undefined
from cdtutor.notation.numbers import ZERO, Number, is_finite, minus
from cdtutor.notation.tree import (
    ALPHA,
    KINKS,
    Call,
    Constant,
    Negative,
    Node,
    Num,
    Power,
    Ratio,
    Sum,
    children,
    has_kink,
    names,
    rebuild,
)

MAX_PIECES = 200


@dataclass(frozen=True)
class Piece:
    """On (low, high), the formula is the smooth `curve`."""

    low: Root
    high: Root
    curve: Curve


def options(kink: Call) -> tuple[Node, ...]:
    """The formulas of which a kink is the largest or, for `min`, the least."""
    others: dict[str, tuple[Node, ...]] = {"abs": (Negative(kink.arguments[0]),), "plus": (Num(ZERO),)}
    return kink.arguments + others.get(kink.function, ())


def is_kink(node: Node) -> bool:
    return isinstance(node, Call) and node.function in KINKS


def branch(node: Node, values: Mapping[str, Number]) -> Node:
    """The formula with no kinks that holds at these values."""
    value = Reals(values)

    def resolve(part: Node) -> Node:
        part = rebuild(part, resolve)
        if not isinstance(part, Call) or not is_kink(part):
            return part
        return (min if part.function == "min" else max)(options(part), key=value)

    return resolve(node)


def switches(node: Node) -> Iterator[Node]:
    """A node is smooth wherever its children are, and none of these is zero."""
    match node:
        case Call("exp" | "sin" | "cos" | "sinh" | "cosh" | "tanh" | "atan") | Power(Constant()):
            pass
        case Call("max" | "min", arguments):
            yield from (Sum((a, Negative(b))) for a, b in combinations(arguments, 2))
        case Call("tan", arguments):
            yield Call("cos", arguments)
        case Power(_, exponent) if _is_natural(exponent):
            pass
        case Call(_, (argument,)) | Ratio(_, argument) | Power(argument, _):
            yield argument


def _is_natural(node: Node) -> bool:
    return not names(node) and type(value := Reals({})(node)) is mpq and value >= 0 and value.denominator == 1


class Cuts:
    """The `points` of (low, high) where a formula may not be smooth, and the `gaps` where that could not be told."""

    def __init__(self, curve: Curve, low: Number, high: Number) -> None:
        self.curve, self.low, self.high = curve, low, high
        self.gaps: list[Stretch] = []
        self._switches: list[tuple[Number, Node]] = []
        self.points = self._of(curve.node)

    def pieces(self) -> list[Piece]:
        """Those on which the formula is defined, in order."""
        whole, kinked, result = self.curve, has_kink(self.curve.node), list[Piece]()
        for first, last in self._smooth(self.points):
            if not self.curve.is_defined(inside := between(first.value, last.value)):
                continue
            curve = whole.of(branch(whole.node, {**whole.values, ALPHA: inside})) if kinked else whole
            before = result[-1] if result and result[-1].high is first else None
            if kinked and before and before.curve.node == curve.node and self._is_idle(curve, first):
                result[-1] = replace(before, high=last)
            else:
                result.append(Piece(first, last, curve))
        return result

    def _is_idle(self, curve: Curve, cut: Root) -> bool:
        """Two arguments of a max may cross below a third."""
        own = Cuts(curve, self.low, self.high)
        is_smooth = not own.gaps and all(minus(point.value, cut.value) for point in own.points)
        return is_smooth and self.curve.is_defined(cut.value)

    def isolated(self, pieces: list[Piece]) -> list[Root]:
        """The points of the domain that belong to none of its pieces, as 0 is for √(−α²)."""
        ends = [Root(end) for end in {self.low, self.high} if is_finite(end)]
        stretches = [*self.gaps, *((piece.low.value, piece.high.value) for piece in pieces)]
        alone = (cut for cut in (*self.points, *ends) if not any(a <= cut.value <= b for a, b in stretches))
        return [cut for cut in alone if self.curve.is_defined(cut.value)]

    def _smooth(self, points: list[Root]) -> Iterator[tuple[Root, Root]]:
        """The stretches between these cuts that are in no gap."""
        gaps = self.gaps
        inner = [point for point in points if not any(a <= point.value <= b for a, b in gaps)]
        ends = {end for gap in gaps for end in gap} | {self.low, self.high}
        for first, last in pairwise(sorted([*inner, *map(Root, ends)], key=lambda root: root.value)):
            if not any(a <= first.value and last.value <= b for a, b in gaps):
                yield first, last

    def switches_at(self, alpha: Number) -> list[Node]:
        return [switch for root, switch in self._switches if root == alpha]

    def _of(self, node: Node) -> list[Root]:
        """Inner cuts come first, so that each switch is smooth between them."""
        cuts = self._limited([cut for child in children(node) for cut in self._of(child)])
        found = []
        for switch in switches(node):
            for first, last in list(self._smooth(cuts)) if ALPHA in names(switch) else ():
                inside = between(first.value, last.value)
                try:
                    curve = self.curve.of(branch(switch, {**self.curve.values, ALPHA: inside}))
                    curve(inside)
                    # Where its switch only touches zero, a kink keeps its formula, but a root does not stay smooth.
                    roots = zeros(curve, first.value, last.value, touching=not is_kink(node))
                except Undefined:
                    continue
                found += roots.roots
                self._switches += [(root.value, curve.node) for root in roots.roots]
                self.gaps = joined(self.gaps + roots.gaps)
        return self._limited(cuts + found)

    def _limited(self, cuts: list[Root]) -> list[Root]:
        if len(result := distinct(cuts)) > MAX_PIECES:
            raise InputError("limit.pieces", limit=MAX_PIECES)
        return result
