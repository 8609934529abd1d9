"""The restriction of any other objective: smooth pieces, each rational or searched numerically."""

from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from itertools import pairwise
from math import gcd, lcm

import gmpy2
from gmpy2 import mpfr, mpq

from cdtutor.descent.analysis.convexity import Box
from cdtutor.descent.linesearch.closed import recognise
from cdtutor.descent.linesearch.curve import Curve, between, is_between
from cdtutor.descent.linesearch.line import Line
from cdtutor.descent.linesearch.pieces import Cuts, branch, switches
from cdtutor.descent.linesearch.quotients import quotient
from cdtutor.descent.linesearch.restriction import Candidate, Survey
from cdtutor.descent.linesearch.roots import Root
from cdtutor.notation.arithmetic import Reals, Undefined
from cdtutor.notation.numbers import (
    INFINITY,
    ONE,
    ZERO,
    Number,
    Point,
    all_exact,
    is_finite,
    is_rounded,
    minus,
    nearest_fraction,
    noise,
    total,
)
from cdtutor.notation.symbolic import Expr, collect, derivative, from_sympy, sympy_number, to_sympy
from cdtutor.notation.tree import (
    ALPHA,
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
    substitute,
    ungrouped,
    walk,
)
from cdtutor.problems.objective import Objective

_EFFORT = 900  # intervals that one search may examine
_NEAR = 16  # how far to look among endless poles or kinks
_RECOGNISED = 6  # closed forms are sought for this many of the lowest candidates, and the two nearest


@dataclass(frozen=True)
class Piece:
    """On (low, high), φ is `curve` plus its constant."""

    low: Root
    high: Root
    curve: Curve


@dataclass(frozen=True)
class _Shape:
    """φ = varying(α, constants) + rest, for every line in one direction."""

    varying: Node
    rest: Node
    constants: dict[str, Node]
    has_kink: bool
    has_wave: bool
    has_endless_cuts: bool


class General:
    def __init__(self, f: Objective, line: Line) -> None:
        self.line = line
        self._f = f
        self._shape = _shape(f, line.direction, line.axis is None or bool(line.origin[line.axis]))
        self._origin = dict(zip(f.variables, line.origin, strict=True))
        at_origin = Reals(self._origin)
        self.values = {name: at_origin(node) for name, node in self._shape.constants.items()}
        self.constant: Number = at_origin(self._shape.rest)
        self.exact = all_exact(line.origin)
        self._effort = iter(range(_EFFORT))
        self._sees_all = True
        self.whole = self._curve(self._shape.varying)

    def _curve(self, node: Node) -> Curve:
        return Curve(node, self.values, self.line.here, closed=self.exact, effort=self._effort)

    def height(self, alpha: Number) -> Number:
        return self.whole(alpha)

    def slope(self, alpha: Number, side: int = 1) -> Number:
        beside = alpha + side * mpq(noise()) * 2**40 * max(abs(alpha), 1)
        curve = self.whole
        try:
            if self._shape.has_kink:
                curve = self._curve(branch(curve.node, {**self.values, ALPHA: beside}))
            return curve.slope(alpha)
        except Undefined:
            return curve.slope(beside)  # as steep as √α at 0

    def value(self, height: Number) -> Number:
        return total((height, self.constant))

    @property
    def has_kink(self) -> bool:
        return self._shape.has_kink

    def _expression(self, node: Node) -> Expr:
        """A formula in α and the constants, for SymPy: exact if the point is."""
        origin = {name: sympy_number(x) for name, x in self._origin.items()}
        return to_sympy(substitute(node, self._shape.constants), origin)

    def collected(self, piece: Node | None = None, order: int = 0) -> Node:
        """φ or one of its pieces, or the derivative, as a person would tidy it."""
        node = piece or self._shape.varying
        if not order:
            return from_sympy(collect(self._expression(Sum((node, self._shape.rest)))))
        slope = self._expression(derivative(node, ALPHA))
        rational = self.exact and slope.is_rational_function() and not slope.is_polynomial()
        together = slope.together().factor() if rational and slope.count_ops() < 40 else slope
        return from_sympy(
            min(collect(slope), together, key=lambda form: form.count_ops()) if rational else collect(slope)
        )

    def formula(self, piece: Node | None = None, order: int = 0) -> Node:
        """The same with the numbers only put in, which is much quicker."""
        node = piece or self._shape.varying
        node = derivative(node, ALPHA) if order else Sum((node, Num(self.constant)))
        return substitute(node, {name: Num(value) for name, value in self.values.items()})

    def soft_threshold(self) -> tuple[Number, Number, Number] | None:
        """(c, z, τ) if φ is a multiple of ½(α − z)² + τ|α − c|, plus a constant."""
        parts = [piece.curve.quotient for piece in self.pieces]
        parabolas = [q for q in parts if q and len(q.top) == 3 and len(q.bottom) == 1]
        if len(parts) != 2 or len(parabolas) != 2:
            return None
        (a, left), (also, right) = ((q.top[0] / q.bottom[0], -q.top[1] / (2 * q.top[0])) for q in parabolas)
        if a != also or a <= 0 or left <= right:
            return None
        one = ONE if all(q.exact for q in parabolas) else mpfr(1)
        return self.pieces[0].high.value, one * (left + right) / 2, one * (left - right) / 2

    @cached_property
    def _window(self) -> tuple[Number, Number]:
        """Where to look, since a wave has no last root.

        If φ repeats, a period on each side holds the nearest of its equal minimisers. If not, it may be
        shown to stay above its present value from some distance on.
        """
        line = self.line
        if not self._shape.has_wave:
            return line.low, line.high
        if (period := _period(self._shape.varying, self.values)) is not None:
            left = right = period * mpq(9, 8)
        else:
            level, here, reaches = self.height(line.here), line.here, [mpq(2) ** k for k in range(2, 20)]
            left = next((r for r in reaches if self.whole.over(-INFINITY, here - r).low > level), INFINITY)
            right = next((r for r in reaches if self.whole.over(here + r, INFINITY).low > level), INFINITY)
            if self._shape.has_endless_cuts and max(left, right) > _NEAR:
                left, right, self._sees_all = min(left, _NEAR), min(right, _NEAR), False
        return max(line.low, line.here - left), min(line.high, line.here + right)

    @cached_property
    def _cuts(self) -> Cuts:
        return Cuts(self._shape.varying, self.values, self._curve, *self._window)

    @cached_property
    def pieces(self) -> list[Piece]:
        """Those on which φ is defined, in order."""
        low, high = self._window
        result: list[Piece] = []
        for a, b in pairwise([Root(low), *self._cuts.points, Root(high)]):
            inside = {**self.values, ALPHA: between(a.value, b.value)}
            try:
                Reals(inside)(self._shape.varying)
            except Undefined:
                continue
            node = branch(self._shape.varying, inside) if self._shape.has_kink else self._shape.varying
            if (
                result
                and result[-1].high is a
                and result[-1].curve.node == node
                and self._is_smooth(result[-1].curve, a)
            ):
                result[-1] = replace(result[-1], high=b)
            else:
                result.append(Piece(a, b, self._curve(node)))
        return result

    def _is_smooth(self, curve: Curve, cut: Root) -> bool:
        """Two arguments of a max may cross below a third."""
        return not any(
            minus(point.value, cut.value) == 0
            for point in Cuts(curve.node, self.values, self._curve, *self._window).points
        )

    def survey(self) -> Survey:
        here = self.line.here
        ceiling = self.height(here)
        parts: list[list[Candidate]] = []
        floors = [] if self._cuts.complete and self._sees_all else [self.whole.over(self.line.low, self.line.high).low]
        for piece, before, after in zip(self.pieces, [None, *self.pieces], [*self.pieces[1:], None], strict=False):
            first = self._end(piece, 1, joined=before is not None and before.high is piece.low)
            last = self._end(piece, -1, joined=after is not None and after.low is piece.high)
            inside, gaps = self._inside(piece, ceiling)
            floors += [piece.curve.over(*gap).low for gap in gaps]
            if piece.curve.quotient is None:
                floors += self._tails(piece, [first, *inside, last])
            if first.kind == "kink":
                parts[-1] += [*inside, last]
            else:
                parts.append([first, *inside, last])
        if not any(part[0].alpha <= here <= part[-1].alpha for part in parts):
            parts = sorted([*parts, [Candidate(here, ceiling, "edge")]], key=lambda part: part[0].alpha)
        numerical = any(piece.curve.quotient is None for piece in self.pieces)
        smooth = numerical and len(self.pieces) == 1
        convex = smooth and self.pieces[0].curve.slope.slope.over(self.line.low, self.line.high).low >= 0
        convex = convex or (numerical and bool(floors) and _is_convex(self._f))
        return Survey(self._with_closed_forms(parts), min(floors, default=None), numerical, convex)

    def _end(self, piece: Piece, inward: int, *, joined: bool) -> Candidate:
        end, other = (piece.low, piece.high) if inward > 0 else (piece.high, piece.low)
        alpha = end.value
        if is_finite(alpha):
            is_bound = alpha in (self.line.low, self.line.high)
            kind = "kink" if joined else "bound" if is_bound else "probe" if alpha in self._window else "edge"
            try:
                return Candidate(alpha, self.height(alpha), kind, end.closed)
            except Undefined:
                pass
        return Candidate(alpha, piece.curve.limit(alpha, other.value, inward), "limit", end.closed)

    def _inside(self, piece: Piece, ceiling: Number) -> tuple[list[Candidate], list[tuple[Number, Number]]]:
        low, high, here = piece.low.value, piece.high.value, self.line.here
        zeros = piece.curve.stationary(low, high, ceiling)
        if zeros.everywhere:
            return [Candidate(here, ceiling, "flat")] if is_between(low, here, high) else [], []
        found = [(root.value, "stationary", root.closed) for root in zeros.roots]
        found += [
            (x, "probe", None)
            for gap in zeros.gaps
            if is_between(low, x := between(*gap, here), high) and gap[1] - gap[0] > 1e-6
        ]
        candidates = []
        for alpha, kind, closed in sorted(found, key=lambda item: item[0]):
            try:
                candidates.append(Candidate(alpha, self.height(alpha), kind, closed))
            except Undefined:
                continue
        return [c for c in candidates if not gmpy2.is_nan(mpfr(c.height))], zeros.gaps

    def _tails(self, piece: Piece, stations: list[Candidate]) -> list[Number]:
        """A limit that was only probed proves nothing, so bound φ wherever it falls towards an open end."""
        return [
            piece.curve.over(*sorted((end.alpha, neighbour.alpha))).low
            for end, neighbour in ((stations[0], stations[1]), (stations[-1], stations[-2]))
            if end.kind == "limit" and end.height < neighbour.height
        ]

    def _with_closed_forms(self, parts: list[list[Candidate]]) -> tuple[tuple[Candidate, ...], ...]:
        if not self.exact:
            return tuple(map(tuple, parts))
        unknown = [
            c
            for part in parts
            for c in part
            if is_rounded(c.alpha) and is_finite(c.alpha) and not c.closed and c.kind in ("stationary", "kink", "edge")
        ]
        better = {}
        unknown.sort(key=lambda c: abs(c.alpha - self.line.here))
        for candidate in unknown[:2] + sorted(unknown[2:], key=lambda c: float(c.height))[:_RECOGNISED]:
            root = recognise(candidate.alpha, lambda c=candidate: self._equations(c))  # type: ignore[misc]
            better[id(candidate)] = replace(candidate, alpha=root.value, closed=root.closed)
        return tuple(tuple(better.get(id(c), c) for c in part) for part in parts)

    def _equations(self, candidate: Candidate) -> list[Expr]:
        """What may be zero at a candidate."""
        if candidate.kind != "stationary":
            return [self._expression(switch) for switch in self._cuts.switches_at(candidate.alpha)]
        piece = next(piece for piece in self.pieces if candidate.alpha < piece.high.value)
        return [self._expression(piece.curve.slope.node)]


@lru_cache(maxsize=256)
def _shape(f: Objective, direction: Point, is_step: bool) -> _Shape:
    moved: dict[str, Node] = {}
    for name, d in zip(f.variables, direction, strict=True):
        if d:
            step = Name(ALPHA) if d == 1 else Product((Num(d), Name(ALPHA)))
            moved[name] = Sum((Name(name), step)) if is_step else step
    constants: dict[Node, str] = {}

    def abstract(node: Node) -> Node:
        node, used = ungrouped(node), names(node)
        if ALPHA in used:
            return rebuild(node, abstract)
        if not used and type(value := Reals({})(node)) is mpq:
            return Num(value)
        return (
            node
            if getattr(node, "name", "") == "e" and not used
            else Name(constants.setdefault(node, f"c{len(constants)}′"))
        )

    terms = _terms(substitute(f.formula, moved))
    varying = Sum(tuple(abstract(term) for term in terms if ALPHA in names(term)) or (Num(ZERO),))
    rest = Sum(tuple(term for term in terms if ALPHA not in names(term)) or (Num(ZERO),))
    return _Shape(
        varying,
        rest,
        {name: node for node, name in constants.items()},
        has_kink(varying),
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


def _has_wave(node: Node) -> bool:
    return any(map(_is_wave, walk(node)))


def _is_wave(node: Node) -> bool:
    return isinstance(node, Call) and node.function in ("sin", "cos", "tan")


@lru_cache(maxsize=256)
def _is_convex(f: Objective) -> bool:
    return Box(f, None).is_convex


def _period(node: Node, values: dict[str, Number]) -> Number | None:
    """A period, if α stands only in waves whose frequencies are rational multiples of each other."""
    frequencies, pending = [], [node]
    while pending:
        part = pending.pop()
        if _is_wave(part):
            angle = quotient(children(part)[0], values)
            if angle and len(angle.top) <= 2 and len(angle.bottom) == 1:
                frequencies += [abs(slope / angle.bottom[0]) for slope in angle.top[:-1]]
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
