"""A φ or φ′, the solver's or the student's, in the one form that the solver's stages can be rerun on."""

from dataclasses import dataclass, field
from functools import cached_property

from gmpy2 import mpfr, mpq

from cdtutor.descent.linesearch.curve import Curve
from cdtutor.descent.linesearch.general import General
from cdtutor.descent.linesearch.inexact import LipschitzStep
from cdtutor.descent.linesearch.line import Line
from cdtutor.descent.linesearch.minimise import Minimum
from cdtutor.descent.linesearch.polynomial import Polynomial, polynomial_of
from cdtutor.descent.linesearch.rational import rational
from cdtutor.descent.linesearch.search import Choice, Phi, choose
from cdtutor.descent.linesearch.zeros import zeros
from cdtutor.errors import InputError
from cdtutor.notation.arithmetic import Reals, Undefined
from cdtutor.notation.numbers import INFINITY, ONE, ZERO, Number, is_finite
from cdtutor.notation.symbolic import derivative
from cdtutor.notation.tree import ALPHA, Name, Negative, Node, Num, Power, Product, Sum, children, has_kink, rebuild
from cdtutor.problems.objective import Objective
from cdtutor.problems.problem import Problem

_OFFSETS = tuple(mpq(n, 1009) for n in (173, 587, -331, 1213, -1427, 2903, -3331, 47, -61, 7, -3))


def coefficients_of(node: Node) -> list[Number] | None:
    """Those of a polynomial in α, from the constant up."""
    found = rational(node, {})
    return None if found is None or found.coefficients is None else found.coefficients[::-1]


def value_at(node: Node, alpha: Number) -> Number | None:
    try:
        value = Reals({ALPHA: alpha})(node)
    except Undefined:
        return None
    return value if is_finite(value) else None


def _folded(node: Node) -> Node:
    """With each part that has no letter worked out."""
    if type(node) in (Num, Name):
        return node
    node = rebuild(node, _folded)
    return Num(Reals({})(node)) if all(type(child) is Num for child in children(node)) else node


@dataclass(frozen=True, eq=False)
class Function:
    """φ if `order` is 0, φ′ if it is 1, and so on. A `scaled` one came from an equation, so only its roots count."""

    line: Line
    order: int
    coefficients: list[Number] | None  # from the constant up
    written: Node | None = None
    phi: Phi | None = None
    scaled: bool = False
    piece: bool = False  # one smooth piece of a φ that has kinks
    _choices: dict[object, Choice | None] = field(default_factory=dict, init=False)

    @staticmethod
    def of_phi(phi: Phi) -> "Function":
        if isinstance(phi, Polynomial):
            return Function(phi.line, 0, phi.coefficients()[::-1], phi=phi)
        return Function(phi.line, 0, coefficients_of(node := phi.formula()), node, phi)

    @staticmethod
    def of_node(node: Node, line: Line, order: int, *, scaled: bool = False, piece: bool = False) -> "Function":
        return Function(line, order, coefficients_of(node), node, scaled=scaled, piece=piece)

    @cached_property
    def node(self) -> Node:
        if self.coefficients is None:
            assert self.written
            return self.written
        powers = (Name(ALPHA) if k == 1 else Power(Name(ALPHA), Num(mpq(k))) for k in range(len(self.coefficients)))
        sizes = [
            (c, Product((Num(abs(c)), power)) if k else Num(abs(c)))
            for k, (c, power) in enumerate(zip(self.coefficients, powers, strict=True))
            if c
        ]
        terms = [Negative(term) if c < 0 else term for c, term in sizes]
        return Sum(tuple(reversed(terms)) or (Num(ZERO),))

    def at(self, alpha: Number) -> Number | None:
        return value_at(self.node, alpha)

    @cached_property
    def samples(self) -> dict[Number, Number]:
        """Its values at irregular places near the start, as far as it has any."""
        found: dict[Number, Number] = {}
        for scale in (1, 10, 1000):
            places = (mpfr(self.line.here + scale * offset) for offset in _OFFSETS if len(found) < 5 or scale == 1)
            found |= {x: value for x in places if (value := self.at(x)) is not None}
        return found

    @cached_property
    def _general(self) -> General:
        if isinstance(self.phi, General):
            return self.phi
        f = Objective(self.node, self.node, (ALPHA,), {}, {}, None, None)
        return General(f, self.line._replace(origin=(ZERO,), direction=(ONE,), axis=0))

    @cached_property
    def forms(self) -> list["Function"]:
        """Itself and, if it has kinks, each smooth piece."""
        if self.coefficients is not None or not has_kink(self.node) or self.order:
            return [self]
        phi = self._general
        return [
            self,
            *(Function.of_node(phi.formula(piece.curve.node), self.line, 0, piece=True) for piece in phi.pieces),
        ]

    @cached_property
    def _slopes(self) -> list["Function"]:
        if self.coefficients is not None:
            return [
                Function(
                    self.line, self.order + 1, [k * c for k, c in enumerate(self.coefficients)][1:], piece=self.piece
                )
            ]
        if has_kink(self.node):
            return [slope for piece in self.forms[1:] for slope in piece._slopes]
        node = self.phi.formula(None, 1) if isinstance(self.phi, General) else derivative(self.node, ALPHA)
        return [Function.of_node(node, self.line, self.order + 1, piece=self.piece)]

    def derived(self, order: int) -> list["Function"]:
        """What may rightly be written for φ, φ′ or φ″, given this."""
        if self.scaled or order < self.order:
            return []
        return (
            self.forms if order == self.order else [found for slope in self._slopes for found in slope.derived(order)]
        )

    @cached_property
    def roots(self) -> list[Number]:
        """The stationary points, feasible or not."""
        found = []
        for slope in [self] if self.order == 1 else self._slopes:
            if not has_kink(slope.node):
                curve = Curve(_folded(slope.node), {}, self.line.here, closed=False)
                reach = INFINITY if slope.coefficients is not None else 50 + abs(self.line.here)
                try:
                    found += [root.value for root in zeros(curve, -reach, reach).roots]
                except (Undefined, InputError):
                    continue
        return found

    def _choice(self, problem: Problem, direction: int) -> Choice | None:
        if (key := (problem.tolerance, direction)) not in self._choices:
            self._choices[key] = self._choose(problem, direction)
        return self._choices[key]

    def _choose(self, problem: Problem, direction: int) -> Choice | None:
        phi = self.phi
        if phi is None and self.coefficients is not None and not (self.scaled and len(self.coefficients) > 2):
            dense = [mpq(c) for c in reversed(self.coefficients)]
            dense = [-c for c in dense] if self.scaled and dense and dense[0] < 0 else dense
            dense = [*(c / (len(dense) - k) for k, c in enumerate(dense)), ZERO] if self.order else dense
            phi = polynomial_of(self.line, [*dense[:-1], ZERO])
        elif phi is None and not self.order:
            phi = self._general
        try:
            return choose(problem, phi, direction) if phi else None
        except (Undefined, InputError, StopIteration):
            return None

    def minimisers(self, problem: Problem, direction: int) -> list[Number]:
        """The α that rightly comes of this. If a slip has left it with no minimum, any root will do."""
        choice = self._choice(problem, direction)
        return [choice.alpha] if choice and choice.alpha is not None else [] if self.phi else self.roots

    def candidates(self, problem: Problem, direction: int) -> list[Number]:
        """Whatever else a search may pass through on the way: roots, kinks, bounds, a step that is then cut short."""
        ends = [end for end in (self.line.low, self.line.high) if is_finite(end)]
        if self.phi is None or (choice := self._choice(problem, direction)) is None:
            return self.roots + ends
        survey = choice.survey if isinstance(choice, Minimum) else None
        listed = [
            c.alpha for part in (survey.parts if survey else ()) for c in part if c.kind not in ("limit", "probe")
        ]
        return listed + ends + ([choice.unclipped] if isinstance(choice, LipschitzStep) else self.roots)
