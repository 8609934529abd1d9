"""Proofs that f is convex: the usual rules of composition, and an exact test of its quadratic part."""

from collections.abc import Iterator, Sequence
from functools import cached_property

from gmpy2 import mpq

from cdtutor.descent.analysis.quadratic import hessian_and_linear
from cdtutor.descent.linesearch.intervals import Interval, Intervals, enclose_range
from cdtutor.descent.linesearch.pieces import switches
from cdtutor.descent.matrices import diagonalise
from cdtutor.notation.arithmetic import Reals
from cdtutor.notation.expansion import expand
from cdtutor.notation.numbers import INFINITY, ONE, ZERO, Number
from cdtutor.notation.symbolic import derivative
from cdtutor.notation.tree import (
    Call,
    Constant,
    Negative,
    Node,
    Num,
    Power,
    Product,
    Ratio,
    Sum,
    has_kink,
    names,
    ungrouped,
    walk,
)
from cdtutor.problems.objective import Objective, monomials_of
from cdtutor.problems.problem import UNBOUNDED


class Box:
    """f over the feasible box."""

    def __init__(self, f: Objective, bounds: Sequence[tuple[Number, Number]] | None) -> None:
        self.variables = f.variables
        self.formula = f.formula
        self.bounds = dict(zip(self.variables, bounds or [UNBOUNDED] * len(self.variables), strict=True))
        self._ranges = {name: enclose_range(*ends) for name, ends in self.bounds.items()}
        # Where f has log x, x is positive whether or not a bound says so.
        for node in walk(self.formula):
            if isinstance(node, Call) and node.function in ("log", "sqrt"):
                name = getattr(ungrouped(node.arguments[0]), "name", "")
                if name in self._ranges:
                    self._ranges[name] &= enclose_range(ZERO, INFINITY)

    def range(self, node: Node) -> Interval:
        result: Interval = Intervals(self._ranges)(node)
        return result

    @cached_property
    def is_convex(self) -> bool:
        return self._convex(self.formula)

    @cached_property
    def is_separable(self) -> bool:
        return all(len(names(term)) < 2 for _, term in weighted_terms(self.formula, ONE))

    def _convex(self, node: Node, sign: int = 1) -> bool:
        """Whether sign·node is convex."""
        quadratic, others = [], []
        for scale, term in weighted_terms(node, mpq(sign)):
            if self._degree(term) <= 2 and type(scale) is mpq:
                quadratic.append(Product((Num(scale), term)))
            elif scale and names(term):
                others.append((1 if scale > 0 else -1, term))
        if quadratic:
            q, _ = hessian_and_linear(
                monomials_of(expand(Sum(tuple(quadratic)), self.variables) or {}), len(self.variables)
            )
            if diagonalise(q).downward is not None:
                return self._by_curvature(node, sign)
        return all(self._composed(term, s) or self._by_curvature(term, s) for s, term in others) or self._by_curvature(
            node, sign
        )

    def _degree(self, node: Node) -> float:
        terms = expand(node, self.variables)
        return float("inf") if terms is None else max(map(sum, terms), default=0)

    def _composed(self, node: Node, sign: int) -> bool:
        if self._degree(node) <= 2:
            return self._convex(node, sign)  # its factor was irrational
        match node, sign:
            case (Call("exp", (u,)) | Power(Constant(), u), 1):
                return self._convex(u)
            case Power(Num(base), u), 1 if base > 0:
                return self._convex(u, 1 if base > 1 else -1)
            case (Call("max" | "plus", arguments), 1) | (Call("min", arguments), -1):
                return all(self._convex(u, sign) for u in arguments)
            case Call("abs" | "cosh", (u,)), 1:
                return self._size_is_convex(u)
            case Call("log" | "sqrt", (u,)), -1:
                return self._convex(u, -1)
            case Call("log", (u,)), 1:  # log-sum-exp
                return all(scale > 0 and self._is_log_convex(term) for scale, term in weighted_terms(u, ONE))
            case Call("sqrt", (u,)), 1:  # a norm
                return all(scale > 0 and self._is_square(term) for scale, term in weighted_terms(u, ONE))
            case Ratio(top, u), 1 if not names(top):
                return bool(Reals({})(top) > 0) and self.range(u).low >= 0 and self._convex(u, -1)
            case Power(u, exponent), _ if not names(exponent):
                return self._power(u, Reals({})(exponent), sign)
        return False

    def _power(self, u: Node, exponent: Number, sign: int) -> bool:
        positive = self.range(u).low >= 0
        if sign < 0 or exponent < 0:
            return positive and (0 < exponent <= 1 if sign < 0 else True) and self._convex(u, -1)
        return bool(exponent >= 1) and (positive or exponent % 2 == 0) and self._size_is_convex(u)

    def _size_is_convex(self, u: Node) -> bool:
        return self._is_affine(u) or (self.range(u).low >= 0 and self._convex(u))

    def _is_affine(self, u: Node) -> bool:
        return all(self._degree(term) <= 1 or not names(term) for _, term in weighted_terms(u, ONE))

    def _is_log_convex(self, term: Node) -> bool:
        match term:
            case Call("exp", (u,)) | Power(Constant(), u):
                return self._convex(u)
        return not names(term) and bool(Reals({})(term) >= 0)

    def _is_square(self, term: Node) -> bool:
        match term:
            case Power(u, exponent) if _is_two(exponent):
                return self._is_affine(u)
        return not names(term) and bool(Reals({})(term) >= 0)

    def _by_curvature(self, node: Node, sign: int) -> bool:
        """A smooth formula whose Hessian is diagonally dominant all over the box."""
        used = sorted(names(node))
        if has_kink(node) or len(used) > 4:
            return False
        if not all(
            self.range(switch).sign or (self.range(switch).weak_sign and self._is_affine(switch))
            for part in walk(node)
            for switch in switches(part)
        ):
            return False
        for name in used:
            row = {other: self.range(derivative(derivative(node, name), other)) for other in used}
            own = row.pop(name)
            if sum((-abs(entry) for entry in row.values()), own if sign > 0 else -own).low < 0:
                return False
        return True


def squares(node: Node) -> list[tuple[Number, Node]] | None:
    """Each c and u, if it is a sum of terms c·u² with c > 0."""
    parts = list(weighted_terms(node, ONE))
    found = [(c, term.base) for c, term in parts if c > 0 and isinstance(term, Power) and _is_two(term.exponent)]
    return found if len(found) == len(parts) else None


def _is_two(node: Node) -> bool:
    return not names(node) and bool(Reals({})(node) == 2)


def weighted_terms(node: Node, scale: Number) -> Iterator[tuple[Number, Node]]:
    """A sum, with constant factors taken out of its terms."""
    match node := ungrouped(node):
        case Sum(terms):
            for term in terms:
                yield from weighted_terms(term, scale)
        case Negative(operand):
            yield from weighted_terms(operand, -scale)
        case Ratio(top, bottom) if not names(bottom):
            yield from weighted_terms(top, scale / Reals({})(bottom))
        case Product(factors) if names(node) and not all(map(names, factors)):
            varying = tuple(filter(names, factors))
            constant = Reals({})(Product(tuple(factor for factor in factors if not names(factor))))
            yield from weighted_terms(varying[0] if len(varying) == 1 else Product(varying), scale * constant)
        case _:
            yield scale, node
