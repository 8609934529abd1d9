"""What a search gives: α, the point, f there, and how far they have moved."""

from collections.abc import Iterable
from dataclasses import replace
from operator import sub
from typing import Any

from cdtutor.marking.judging.slots.slot import PLAN, POINT, STEP, TEST, VALUE, Framed, Slot, holds_at
from cdtutor.marking.judging.steps import Step, attempted
from cdtutor.marking.judging.versions import Frame, Version
from cdtutor.marking.meaning.claims import Claim
from cdtutor.marking.meaning.rounding import Numbers, Range
from cdtutor.marking.meaning.values import Term, flat
from cdtutor.notation.numbers import distance

_KINDS = ("displacement", "max-norm", "value", "gradient")


class Alpha(Framed):
    """α, the minimiser on the line."""

    stage, earns, mistake = STEP, "result", "solving"

    def of(self, version: Version, key: Frame) -> Numbers:
        return (version.unknown(key, version.alpha),)

    def given(self, version: Version, key: Frame, term: Term) -> Version:
        return version.having(alpha=version.step(key, term()))


class Coordinate(Slot):
    """A coordinate that the step has moved."""

    stage, earns, mistake = POINT, "result", "solving"

    def keys(self, step: Step, claim: Claim) -> Iterable[Any]:
        every = range(len(step.first.start)) if claim.coordinate is None else [claim.coordinate]
        return [i for i in every if self._is_meant(step, i)]

    def _is_meant(self, step: Step, index: int) -> bool:
        return bool(step.index) and step.first.axis in (None, index)

    def of(self, version: Version, key: int) -> Numbers:
        return (version.point[key],)

    def given(self, version: Version, key: int, term: Term) -> Version:
        return version.having(point=(*version.point[:key], term(), *version.point[key + 1 :]))


class Kept(Coordinate):
    """A coordinate that the step has left as it was."""

    earns, mistake = "", "point"

    def _is_meant(self, step: Step, index: int) -> bool:
        return not super()._is_meant(step, index)


class Fixed(Coordinate):
    """A coordinate that is held fixed, as it is put into f."""

    stage, earns, mistake = PLAN, "", "substitution"

    def _is_meant(self, step: Step, index: int) -> bool:
        return step.first.axis not in (None, index)

    def of(self, version: Version, key: int) -> Numbers:
        return (version.start[key],)

    def given(self, version: Version, key: int, term: Term) -> Version:
        start = (*version.start[:key], term(), *version.start[key + 1 :])
        return version.having(phi=replace(version, start=start, known=version.move, given={}).phi)


class Point(Slot):
    """X, where the step ends."""

    stage, earns, mistake = POINT, "result", "point"

    def keys(self, step: Step, claim: Claim) -> Iterable[Any]:
        return [None]

    def of(self, version: Version, key: None) -> Numbers:
        return version.point

    def given(self, version: Version, key: None, term: Term) -> Version:
        return version.having(point=flat(term()))

    def slipped(self, step: Step, key: None, term: Term) -> list[Version]:
        """The coordinates that are right may still be kept unrounded."""
        expected, written = self.expected(step, key), term.written.numbers
        wrong = set(term.written.differences(expected)) if expected and self.stage == POINT else None
        if wrong is None:
            return super().slipped(step, key, term)

        def mixed(version: Version) -> Version:
            return version.having(point=tuple(written[i] if i in wrong else x for i, x in enumerate(version.point)))

        versions = [*attempted(mixed, step.versions), *super().slipped(step, key, term)[-1:]]
        return list({version.point: version for version in versions}.values())


class Value(Point):
    """f(X)"""

    stage, earns, mistake = VALUE, "", "value"

    def of(self, version: Version, key: None) -> Numbers:
        return (version.value,)

    def given(self, version: Version, key: None, term: Term) -> Version:
        return version.having(value=term())


class Height(Value):
    """φ(α), by the student's own φ."""

    def keys(self, step: Step, claim: Claim) -> Iterable[Any]:
        return [None] if step.slipped and "phi" in step.first.given else []

    def of(self, version: Version, key: None) -> Numbers:
        return (version.phi(version.alpha),)

    def is_exactly(self, step: Step, key: None, claim: Claim) -> bool:
        return False


class Measure(Slot):
    """What the stopping rule compares with ε."""

    stage, earns, mistake = TEST, "test", "norm"

    def keys(self, step: Step, claim: Claim) -> Iterable[Any]:
        rule = step.first.problem.stop
        return [rule] if step.ends_round and (step.index or rule == "gradient") else []

    def of(self, version: Version, key: str) -> Numbers:
        return (version.measure(key),)

    def given(self, version: Version, key: str, term: Term) -> Version:
        return version.having(measure=term())

    def fits(self, step: Step, key: str, claim: Claim) -> bool:
        return super().fits(step, key, claim) or (claim.result is None and self.expected(step, key) is not None)


class Change(Slot):
    """How far the point or f has moved, in the step or in the round, by any measure."""

    stage, mistake, is_carried = VALUE, "norm", False

    def keys(self, step: Step, claim: Claim) -> Iterable[Any]:
        if not step.index or not claim.result:
            return []
        kinds = ["vector"] if claim.result.shape != (1, 1) else [*_KINDS, "fall", "rise", *range(len(step.first.start))]
        moved = [kind for kind in kinds if isinstance(kind, str) or step.first.axis in (None, kind)]
        return [(kind, False) for kind in moved] + [(kind, True) for kind in kinds if step.ends_round]

    def of(self, version: Version, key: tuple[str | int, bool]) -> Numbers:
        kind, whole = key
        start = version.origin.point if whole and version.origin else version.start
        shift = tuple(map(sub, version.point, start, strict=False))
        match kind:
            case int():
                return (shift[kind],)
            case "vector":
                return shift
            case "displacement":
                return (distance(version.point, start),)
            case "max-norm":
                return (max(map(abs, shift)),)
            case "gradient":
                return (version.measure(kind),)
        fall = version.problem.objective(start) - version.value
        return (abs(fall) if kind == "value" else fall if kind == "fall" else -fall,)


class Holds(Slot):
    """An equation that is true where the step ends."""

    stage, is_carried = POINT, False

    def keys(self, step: Step, claim: Claim) -> Iterable[Any]:
        is_derivative = claim.name is not None and claim.name.primes
        return [None] if claim.letter.startswith("#") or (claim.role == "formula" and not is_derivative) else []

    def fits(self, step: Step, key: None, claim: Claim) -> bool:
        return any(attempted(lambda version: holds_at(claim, version.point), step.versions))

    def expected(self, step: Step, key: None) -> Range | None:
        return None
