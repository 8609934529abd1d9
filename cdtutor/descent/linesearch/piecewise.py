"""The restriction of any other objective: smooth pieces, each rational or searched with intervals."""

from contextlib import suppress
from dataclasses import replace
from functools import cached_property, lru_cache

from gmpy2 import mpq
from sympy import I

from cdtutor.descent.analysis.convexity import Box
from cdtutor.descent.linesearch.closed import recognise
from cdtutor.descent.linesearch.curve import Curve
from cdtutor.descent.linesearch.line import Line
from cdtutor.descent.linesearch.pieces import Cuts, Piece, branch
from cdtutor.descent.linesearch.restriction import Candidate, Survey
from cdtutor.descent.linesearch.shape import Shape, numbers_of, period, shape_of, with_plain_roots
from cdtutor.descent.linesearch.variations import Variations
from cdtutor.notation.arithmetic import Reals, Undefined
from cdtutor.notation.numbers import INFINITY, Number, all_exact, is_finite, is_rounded, noise, total
from cdtutor.notation.symbolic import Expr, collect, derivative, from_sympy, sympy_number, to_sympy
from cdtutor.notation.tree import ALPHA, Node, Num, Sum, has_kink, substitute
from cdtutor.problems.objective import Objective

_NEAR = 16  # how far to look among endless poles or kinks
_RECOGNISED = 6  # closed forms are sought for this many of the lowest candidates, and the two nearest


class Piecewise:
    """Each part is worked out when it is asked for. Where a formula or a fixed step gives α, none may ever be."""

    def __init__(self, f: Objective, line: Line) -> None:
        self.line, self._f, self._numbers = line, f, numbers_of(f, line)
        self.exact = all_exact(self._numbers.values())

    @cached_property
    def _shape(self) -> Shape:
        return shape_of(self._f, self.line)

    @cached_property
    def values(self) -> dict[str, Number]:
        value = Reals(self._numbers)
        return {name: value(node) for name, node in self._shape.constants.items()}

    @cached_property
    def constant(self) -> Number:
        return Reals(self._numbers)(self._shape.rest)

    @cached_property
    def whole(self) -> Curve:
        varying = with_plain_roots(self._shape.varying, self.values) if self._shape.has_root else self._shape.varying
        return Curve(varying, self.values, self.line.here, closed=self.exact)

    @cached_property
    def has_kink(self) -> bool:
        return has_kink(self.whole.node)

    def __neg__(self) -> Piecewise:
        return Piecewise(self._f.negated, self.line)

    def height(self, alpha: Number) -> Number:
        return self.whole(alpha)

    def slope(self, alpha: Number, side: int = 1) -> Number:
        beside = alpha + side * mpq(noise()) * 2**40 * max(abs(alpha), 1)
        curve = self._branch(beside)
        try:
            return curve.slope(alpha)
        except Undefined:
            return curve.slope(beside)  # as steep as √α at 0

    def _branch(self, alpha: Number) -> Curve:
        """The formula with no kinks that holds there."""
        whole = self.whole
        return whole.of(branch(whole.node, {**self.values, ALPHA: alpha})) if self.has_kink else whole

    def value(self, height: Number) -> Number:
        return total((height, self.constant))

    def _expression(self, node: Node) -> Expr:
        """A formula in α and the constants, for SymPy: exact if the line is."""
        numbers = {name: sympy_number(x) for name, x in self._numbers.items()}
        return to_sympy(substitute(node, self._shape.constants), numbers)

    def collected(self, piece: Node | None = None, order: int = 0) -> Node:
        """φ or one of its pieces, or the derivative, as a person would tidy it."""
        node = piece or self.whole.node
        if not order:
            tidy = collect(self._expression(Sum((node, self._shape.rest))))
            return self.formula(piece) if tidy.has(I) else from_sympy(tidy)  # SymPy takes √(−u) to be i√u
        slope = self._expression(self._derivative(node))
        rational = self.exact and slope.is_rational_function() and not slope.is_polynomial()
        together = slope.together().factor() if rational and slope.count_ops() < 40 else slope
        return from_sympy(
            min(collect(slope), together, key=lambda form: form.count_ops()) if rational else collect(slope)
        )

    def formula(self, piece: Node | None = None, order: int = 0) -> Node:
        """The same with the numbers only put in, which is much quicker."""
        node = piece or self.whole.node
        node = self._derivative(node) if order else Sum((node, Num(self.constant)))
        return substitute(node, {name: Num(value) for name, value in self.values.items()})

    def _derivative(self, node: Node) -> Node:
        """If it has kinks, that of the formula which holds at the start."""
        return derivative(branch(node, {**self.values, ALPHA: self.line.here}) if self.has_kink else node, ALPHA)

    def soft_threshold(self) -> tuple[Number, Number, Number] | None:
        """(c, z, τ) if φ is a multiple of ½(α − z)² + τ|α − c|, plus a constant."""
        parts = [piece.curve.rational and piece.curve.rational.coefficients for piece in self.pieces]
        parabolas = [part for part in parts if part and len(part) == 3]
        if len(parts) != 2 or len(parabolas) != 2:
            return None
        (a, left), (also, right) = ((a, -b / (2 * a)) for a, b, _ in parabolas)
        if a != also or a <= 0 or left <= right:
            return None
        return self.pieces[0].high.value, (left + right) / 2, (left - right) / 2

    @cached_property
    def _period(self) -> Number | None:
        return period(self.whole.node, self.values) if self._shape.has_wave else None

    @cached_property
    def _cuts(self) -> Cuts:
        """Within a window, since a wave has no last root.

        If φ repeats, a period on each side holds the nearest of its equal minimisers. If not, it may be
        shown to stay above a value that it takes, from some distance on.
        """
        line, left, right = self.line, INFINITY, INFINITY
        if self._period:
            left = right = self._period * mpq(9, 8)
        elif self._shape.has_wave:
            left, right = self._reaches(self.height(line.here))
            if max(left, right) == INFINITY:
                left, right = self._reaches(self._low_value())
            if self._shape.has_endless_cuts:
                left, right = min(left, _NEAR), min(right, _NEAR)
        return Cuts(self.whole, max(line.low, line.here - left), min(line.high, line.here + right))

    def _reaches(self, level: Number) -> list[Number]:
        """How far to the left and to the right φ may still come down to this level."""
        here, reaches = self.line.here, [mpq(2) ** k for k in (2, 3, 4, 5, 6, 7, 8, 10, 14, 20)]
        return [
            next((r for r in reaches if self.whole.towards(side * INFINITY, here + side * r).low > level), INFINITY)
            for side in (-1, 1)
        ]

    def _low_value(self) -> Number:
        heights = []
        for alpha in (self.line.here + mpq(k, 2) for k in range(-16, 17)):
            with suppress(Undefined):
                heights += [self.height(alpha)] if self.line.low <= alpha <= self.line.high else []
        return min(height for height in heights if is_finite(height))

    @cached_property
    def pieces(self) -> list[Piece]:
        return self._cuts.pieces()

    @property
    def has_all_pieces(self) -> bool:
        return (self._cuts.low, self._cuts.high) == (self.line.low, self.line.high) and not self._cuts.gaps

    def survey(self) -> Survey:
        numerical = any(piece.curve.rational is None for piece in self.pieces)
        convex = numerical and (_is_convex(self._f) or self._curves_upwards())
        table = Variations(self.line, self._cuts, self.pieces, convex=convex, repeats=bool(self._period))
        parts = self._with_closed_forms(table.parts) if self.exact else table.parts
        return Survey(tuple(map(tuple, parts)), min(table.floors, default=None), table.has_all_roots, convex)

    def _curves_upwards(self) -> bool:
        """Whether φ is one smooth piece, with φ″ ≥ 0."""
        if len(self.pieces) > 1 or not self.has_all_pieces or self._cuts.isolated(self.pieces):
            return False
        return bool(self.pieces[0].curve.slope.slope.over(self.line.low, self.line.high).low >= 0)

    def _with_closed_forms(self, parts: list[list[Candidate]]) -> list[list[Candidate]]:
        unknown = [
            c
            for part in parts
            for c in part
            if is_rounded(c.alpha) and is_finite(c.alpha) and not c.closed and c.kind in ("stationary", "kink", "edge")
        ]
        better = {}
        unknown.sort(key=lambda c: abs(c.alpha - self.line.here))
        for candidate in unknown[:2] + sorted(unknown[2:], key=lambda c: float(c.height))[:_RECOGNISED]:
            root = recognise(candidate.alpha, self._equations(candidate))
            better[id(candidate)] = replace(candidate, alpha=root.value, closed=root.closed)
        return [[better.get(id(c), c) for c in part] for part in parts]

    def _equations(self, candidate: Candidate) -> list[Expr]:
        """What may be zero at a candidate."""
        if candidate.kind != "stationary":
            return [self._expression(switch) for switch in self._cuts.switches_at(candidate.alpha)]
        piece = next(piece for piece in self.pieces if candidate.alpha < piece.high.value)
        return [self._expression(piece.curve.slope.node)]


@lru_cache(maxsize=256)
def _is_convex(f: Objective) -> bool:
    return Box(f, None).is_convex
