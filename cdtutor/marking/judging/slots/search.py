"""The working of a search: the line, φ, its derivatives and its candidates."""

from collections.abc import Iterable, Mapping
from typing import Any

from gmpy2 import mpq

from cdtutor.descent.linesearch.pieces import branch
from cdtutor.marking.judging.slots.slot import (
    DERIVATIVE,
    FUNCTION,
    Framed,
    Slot,
    curve_of,
    has_root,
    theirs_of,
)
from cdtutor.marking.judging.steps import Step, attempted
from cdtutor.marking.judging.versions import Frame, Version, root_near
from cdtutor.marking.meaning.claims import Claim
from cdtutor.marking.meaning.rounding import Numbers, Range
from cdtutor.marking.meaning.values import Curve, Term, slope
from cdtutor.notation.arithmetic import Reals, Undefined
from cdtutor.notation.numbers import ZERO, Number
from cdtutor.notation.tree import Node, has_kink

_BESIDE = mpq(1, 10**6)


class Line(Framed):
    """X(α) = X + αd"""

    stage, mistake = FUNCTION, "substitution"

    def of(self, version: Version, key: Frame) -> Numbers:
        return version.sampler.of_curve(lambda t: version.at(version.step(key, t)))

    def given(self, version: Version, key: Frame, term: Term) -> Version:
        return version.having(phi=lambda s: version.problem.objective(term(version.unknown(key, s))))


class Restriction(Framed):
    """φ(α) = f(X + αd)"""

    stage, earns, mistake = FUNCTION, "working", "substitution"

    def of(self, version: Version, key: Frame) -> Numbers:
        return curve_of(version, version.phi, key)

    def given(self, version: Version, key: Frame, term: Term) -> Version:
        theirs = theirs_of(version, key, term)
        constant = ZERO if term.has_constant else version.phi(ZERO) - theirs(ZERO)
        return version.having(phi=lambda s: theirs(s) + constant)


class Derivative(Framed):
    """φ′(α)"""

    stage, earns, mistake = DERIVATIVE, "working", "derivative"

    def of(self, version: Version, key: Frame) -> Numbers:
        return curve_of(version, version.dphi, key, key.scale)

    def given(self, version: Version, key: Frame, term: Term) -> Version:
        return version.having(dphi=theirs_of(version, key, term, key.scale))


class Equation(Derivative):
    """φ′(α) = 0 in any form, so long as it holds where φ′ is zero."""

    def of(self, version: Version, key: Frame) -> Numbers:
        return (version.unknown(key, version.stationary),)

    def fits(self, step: Step, key: Frame, claim: Claim) -> bool:
        root = self.expected(step, key)
        return root is not None and claim.result is not None and has_root(claim.result, root)

    def is_exactly(self, step: Step, key: Frame, claim: Claim) -> bool:
        term = claim.result
        assert term
        return all(abs(x) < 1e-20 for x in attempted(lambda version: term(*self.of(version, key)), step.versions[-1:]))


class Curvature(Slot):
    """φ″ at the minimiser."""

    stage, mistake, is_carried = DERIVATIVE, "derivative", False

    def of(self, version: Version, key: None) -> Numbers:
        return (slope(version.dphi, ZERO if version.search.alpha is None else version.alpha),)


class Bend(Framed):
    """φ″(α)"""

    stage, is_carried = DERIVATIVE, False

    def of(self, version: Version, key: Frame) -> Numbers:
        return curve_of(version, lambda s: slope(version.dphi, s), key, key.scale**2)


class Piece(Framed):
    """φ or φ′ on one side of a kink."""

    stage, earns, is_carried = DERIVATIVE, "working", False

    def keys(self, step: Step, claim: Claim) -> Iterable[Any]:
        orders = {"restriction": (0,), "derivative": (1,), "curve": (0, 1), "equation": (2,)}[claim.role]
        count = len(_pieces(step.first)) if step.has_search else 0
        return [(frame, i, order) for frame in super().keys(step, claim) for i in range(count) for order in orders]

    def of(self, version: Version, key: tuple[Frame, int, int]) -> Numbers:
        frame, index, order = key
        if index >= len(pieces := _pieces(version)):
            raise Undefined
        piece = pieces[index]
        if order == 2:
            return (version.unknown(frame, root_near(lambda s: slope(piece, s), ZERO)),)
        return (
            curve_of(version, lambda s: slope(piece, s), frame, frame.scale)
            if order
            else curve_of(version, piece, frame)
        )

    def fits(self, step: Step, key: tuple[Frame, int, int], claim: Claim) -> bool:
        if key[2] < 2:
            return super().fits(step, key, claim)
        root = self.expected(step, key)
        return root is not None and claim.result is not None and has_root(claim.result, root)


def _pieces(version: Version) -> list[Curve]:
    f = version.problem.objective
    if f.monomials is not None or not has_kink(f.formula):
        return []

    def values(s: Number) -> Mapping[str, Number]:
        return dict(zip(f.variables, version.at(s), strict=True))

    def piece(formula: Node) -> Curve:
        return lambda s: Reals(values(s))(formula)

    sides = (s + beside for s in version.candidates() for beside in (-_BESIDE, _BESIDE))
    return list(map(piece, dict.fromkeys(branch(f.formula, values(s)) for s in sides)))


class Candidate(Framed):
    """A root of φ′, a kink or a bound, which may not be the minimiser."""

    stage, is_carried = DERIVATIVE, False

    def keys(self, step: Step, claim: Claim) -> Iterable[Any]:
        frames = [frame for frame in super().keys(step, claim) if frame.scale > 0]
        frames = frames[:1] if claim.role == "coordinate" else frames
        return [(frame, i) for frame in frames for i in range(len(self._steps(step, step.first)))]

    def _steps(self, step: Step, version: Version) -> list[Number]:
        if (memo := (self, id(version))) not in step.memo:
            curves = [version.dphi, *(lambda s, piece=piece: slope(piece, s) for piece in _pieces(version))]
            roots = [root for curve in curves for root in attempted(lambda _, c=curve: root_near(c, ZERO), [version])]  # type: ignore[misc]
            is_plain = version.problem.objective.is_quadratic and not version.problem.bounds
            step.memo[memo] = (
                roots[
                    : bool(
                        version.move.plan.step or version.problem.line_search != "exact" or version.search.alpha is None
                    )
                ]
                if is_plain
                else [*roots, *version.candidates()]
            )
        return [*step.memo[memo], *version.trials]

    def expected(self, step: Step, key: tuple[Frame, int]) -> Range | None:
        frame, index = key
        found = attempted(
            lambda v: [(v.unknown(frame, s),) for s in self._steps(step, v)[index : index + 1]], step.versions
        )
        values = [value for each in found for value in each]
        return Range.around(values) if values else None

    def fits(self, step: Step, key: tuple[Frame, int], claim: Claim) -> bool:
        if claim.role != "equation":
            return super().fits(step, key, claim)
        root = self.expected(step, key)
        return root is not None and claim.result is not None and has_root(claim.result, root)


class Probe(Slot):
    """φ, φ′ or φ″ at some value of the unknown."""

    stage, is_carried = FUNCTION, False

    def keys(self, step: Step, claim: Claim) -> Iterable[Any]:
        order = claim.name.primes if claim.name else 0
        return [(frame, claim.argument(), order) for frame in step.frames] if claim.argument and order < 3 else []

    def of(self, version: Version, key: tuple[Frame, Number, int]) -> Numbers:
        frame, t, order = key
        curve = (version.phi, version.dphi, lambda s: slope(version.dphi, s))[order]
        return (curve(version.step(frame, t)) * frame.scale**order,)

    def expected(self, step: Step, key: tuple[Frame, Number, int]) -> Range | None:
        values = attempted(lambda version: self.of(version, key), step.versions)
        return Range.around(values) if values else None

    def fits(self, step: Step, key: tuple[Frame, Number, int], claim: Claim) -> bool:
        """The place may have been rounded after φ was taken there."""
        if super().fits(step, key, claim):
            return True
        place = claim.argument and claim.argument.written
        ends = [self.expected(step, (key[0], t, key[2])) for (t,) in place.range] if place and place.is_decimal else []
        values = [value for end in ends if end for value in end]
        return bool(values and claim.result and claim.result.written.agrees(Range.around(values)))
