"""A place in a step that a claim may fill. It knows its value there, and how to go on from the student's own."""

from collections.abc import Iterable
from dataclasses import replace
from functools import partial
from itertools import chain
from typing import Any, ClassVar

from cdtutor.marking.judging.steps import FAILURES, Step, attempted
from cdtutor.marking.judging.versions import Frame, Version
from cdtutor.marking.meaning.claims import Claim
from cdtutor.marking.meaning.rounding import Numbers, Range
from cdtutor.marking.meaning.values import Curve, Term, variable
from cdtutor.notation.numbers import ZERO, Number, is_finite
from cdtutor.notation.tree import Num

PLAN, FUNCTION, DERIVATIVE, STEP, POINT, VALUE, TEST = range(7)  # the stages of a step, in order


class Slot:
    """`keys` tell apart the slots of one kind in a step: by the unknown's meaning, a coordinate or a name."""

    stage: ClassVar[int]
    earns: ClassVar[str] = ""  # `working`, `result` or `test`
    mistake: ClassVar[str] = "value"
    is_carried: ClassVar[bool] = True  # whether later work can go on from it

    def __bool__(self) -> bool:
        return self.stage >= PLAN

    def keys(self, step: Step, claim: Claim) -> Iterable[Any]:
        return [None] if step.has_search else []

    def of(self, version: Version, key: Any) -> Numbers:
        raise NotImplementedError

    def given(self, version: Version, key: Any, term: Term) -> Version:
        raise NotImplementedError

    def slipped(self, step: Step, key: Any, term: Term) -> list[Version]:
        """The versions that go on from a slip here. A wrong decimal may have been rounded, too."""
        versions = attempted(lambda version: self.given(version, key, term), step.versions)
        if term.shape == (1, 1) and not term.letters and term.written.is_decimal:
            ends = [replace(term, node=Num(x)) for (x,) in term.written.range]
            nearby = (attempted(partial(self.given, key=key, term=end), step.versions[-1:]) for end in ends)
            versions = [*versions[:-1], *chain.from_iterable(nearby), *versions[-1:]]
        return attempted(lambda version: version.move and version, versions)

    def expected(self, step: Step, key: Any) -> Range | None:
        if (self, key) not in step.memo:
            values = attempted(lambda version: self.of(version, key), step.spread)
            step.memo[self, key] = Range.around(values) if values else None
        found: Range | None = step.memo[self, key]
        return found

    def fits(self, step: Step, key: Any, claim: Claim) -> bool:
        expected = self.expected(step, key)
        return expected is not None and claim.result is not None and claim.result.written.agrees(expected)

    def is_exactly(self, step: Step, key: Any, claim: Claim) -> bool:
        """Whether the claim adds no version to those that the step has."""
        numbers = claim.result.written.numbers if claim.result else ()
        expected = self.expected(step, key)
        if expected and expected.low is not expected.high:
            expected = Range.around(attempted(lambda version: self.of(version, key), step.spread[-1:]) or [()])
        return expected is not None and all(x is None or x == y for x, y in zip(numbers, expected.low, strict=False))


class Nowhere(Slot):
    """That of a claim which fills none."""

    stage = PLAN - 1


class Framed(Slot):
    """One that is in terms of the student's unknown."""

    def keys(self, step: Step, claim: Claim) -> Iterable[Any]:
        if claim.letter.startswith("#") and step.frames:
            return (
                step.frames[:2]
                if claim.letter == variable(step.first.axis or 0) and step.frames[0].is_coordinate
                else []
            )
        return step.frames


def curve_of(version: Version, function: Curve, frame: Frame, factor: Number = 1) -> Numbers:
    return version.sampler.of_curve(lambda t: function(version.step(frame, t)) * factor)


def theirs_of(version: Version, frame: Frame, term: Term, factor: Number = 1) -> Curve:
    return lambda s: term(version.unknown(frame, s)) / factor


def has_root(difference: Term, within: Range) -> bool:
    """Whether an equation, at the digits written, has a root in this range."""
    zero = Range((ZERO,), (ZERO,))
    try:
        ends = [difference.at(*end) for end in {within.low, within.high}]
    except FAILURES:
        return False
    return ends[0].numbers[0] * ends[-1].numbers[0] < 0 or any(end.agrees(zero) for end in ends)


def holds_at(claim: Claim, point: tuple[Number, ...], value: Number = ZERO) -> bool:
    term = claim.result
    if term is None or not "".join(term.letters).startswith("#") or not all(map(is_finite, point)):
        return False
    try:
        return term.at(*(point[int(letter[1:])] for letter in term.letters)).agrees(Range((value,), (value,)))
    except FAILURES:
        return False


def is_at(claim: Claim, where: Range) -> bool:
    """Whether the claim gives these numbers, or is an equation that holds at them."""
    if claim.result is None:
        return False
    return has_root(claim.result, where) if claim.role == "equation" else claim.result.written.agrees(where)
