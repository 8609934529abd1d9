"""How far a student has got. It moves on only for the quantity that is due, by the checker's own slots and rounding."""

from dataclasses import dataclass, replace
from string import digits
from typing import Any, NamedTuple

from cdtutor.descent.solve import Solution
from cdtutor.descent.stopping import is_small
from cdtutor.errors import InputError
from cdtutor.marking.judging import mistakes, slots
from cdtutor.marking.judging.slots import SLOTS, Slot
from cdtutor.marking.judging.steps import FAILURES, Run, Step, attempted
from cdtutor.marking.judging.versions import Frame
from cdtutor.marking.meaning.claims import Claim
from cdtutor.marking.meaning.rounding import Numbers, Range
from cdtutor.marking.reading.words import decision
from cdtutor.notation.numbers import precision
from cdtutor.practice.entries import readings
from cdtutor.practice.questions import Question, questions

PLACES = 3  # of a rounded value that later work goes on from
_PLACES_IN_A_TEST = 2
_INEQUALITIES = ("<", "≤", ">", "≥")
_FRAMES = {"coordinate": Frame(is_coordinate=True), "step": Frame()}

# What a label may say that a claim is, for each thing that is asked. Anything may go under a label that says nothing.
_UNLABELLED = ("number", "vector", "remark", "quantity", "change")
_ROLES = {
    "function": ("restriction", "curve"),
    "alpha": ("step", "coordinate"),
    "point": ("point",),
    "test": ("test", "distance"),
    "g": ("gradient",),
    "d": ("direction",),
    "S": ("direction",),
    "H": ("matrix",),
    "X_r": ("point",),
    "F": ("value",),
    "Y": ("point",),
    "new": ("coordinate",),
}


class Refusal(NamedTuple):
    """Why an entry is not taken. Only `wrong`, `unequal` and `decision` say that it is false."""

    reason: str
    mistake: str | None = None
    detail: str | None = None
    error: InputError | None = None


class _Place(NamedTuple):
    """A slot that holds the answer, and what α means there."""

    slot: Slot
    key: Any
    meaning: str


@dataclass(frozen=True)
class Progress:
    """`meanings` has what α stood for in each question so far, the one that is due included.

    `step` has the right run's version of the present move, and those that go on from the student's rounded numbers.
    """

    questions: tuple[Question, ...]
    step: Step
    meanings: tuple[str, ...]

    @staticmethod
    def at_start(solution: Solution) -> Progress:
        with precision(solution.problem.digits):
            meaning = "step" if solution.problem.alpha == "step" else "coordinate"
            return Progress(tuple(questions(solution)), Run(solution).steps[1], (meaning,))

    @property
    def solution(self) -> Solution:
        return self.step.run.solution

    @property
    def done(self) -> int:
        return len(self.meanings) - 1

    @property
    def due(self) -> Question | None:
        return self.questions[self.done] if self.done < len(self.questions) else None

    def after(self, entry: str) -> Progress | Refusal:
        if (question := self.due) is None:
            return Refusal("finished")
        with precision(self.solution.problem.digits):
            found = list(readings(entry, question.kind, self.step.run))
            for claims in found:
                for claim in claims:
                    if place := next((p for p in self._places(question, claim) if self._fits(p, claim)), None):
                        return self._objection(claim, claims, place, entry) or self._gone_on(claim, place)
            return self._refusal(question, found)

    def _places(self, question: Question, claim: Claim) -> list[_Place]:
        """Where the answer stands, if this claim is labelled and shaped like it."""
        name = claim.name.name if claim.name else question.name
        is_another = name != question.name and name in self.step.first.move.quantities
        roles = _ROLES.get(question.name.rstrip(digits), ()) + _UNLABELLED
        if is_another or claim.role not in roles or not claim.result:
            return []
        if len(claim.result.letters) != (question.kind == "function"):
            return []
        return [place for place in self._candidates(question, claim) if self._has_shape(place, claim)]

    def _candidates(self, question: Question, claim: Claim) -> list[_Place]:
        meaning, axis = self.meanings[-1], self.step.first.axis
        if claim.role == "coordinate":
            is_meant = claim.coordinate == axis and (question.kind != "alpha" or meaning == "coordinate")
            return [_Place(slots.COORDINATE, axis, meaning)] * is_meant
        match question.kind:
            case "function":
                either = sorted(_FRAMES, key=lambda each: each != meaning)
                return [_Place(slots.RESTRICTION, _FRAMES[m], m) for m in either if _FRAMES[m] in self.step.frames]
            case "alpha":
                return [_Place(slots.ALPHA, _FRAMES[meaning], meaning)]
            case "point":
                return [_Place(slots.REACHED, None, meaning)]
            case "test":
                return [_Place(slots.MEASURE, self.solution.problem.stop, meaning)]
        return [_Place(slots.QUANTITY, question.name, meaning)]

    def _has_shape(self, place: _Place, claim: Claim) -> bool:
        expected = place.slot.expected(self.step, place.key)
        return bool(expected and claim.result and len(expected.low) == len(claim.result.written.numbers))

    def _fits(self, place: _Place, claim: Claim) -> bool:
        """One version or another, and not merely something between them."""
        return any(place.slot.fits(self.step.changed([each]), place.key, claim) for each in self.step.versions)

    def _is_true(self, claim: Claim) -> bool:
        """Whether its equalities are true as they stand, or are any other part of the present move."""
        possible = [slot for group in SLOTS.get(claim.role, ()) for slot in group]
        try:
            fits = any(slot.fits(self.step, key, claim) for slot in possible for key in slot.keys(self.step, claim))
        except FAILURES:
            return False
        return claim.is_proved or (fits and not _is_flawed(claim))

    def _objection(self, claim: Claim, claims: list[Claim], place: _Place, entry: str) -> Refusal | None:
        """To an entry that has the right value in it."""
        assert claim.result
        if any(map(_is_flawed, claims)):
            return Refusal("unequal")
        is_test, expected = place.slot is slots.MEASURE, place.slot.expected(self.step, place.key)
        others = [other for other in claims if other is not claim]
        if not all(map(self._is_true, others)) or (not is_test and any(each.comparison for each in claims)):
            return Refusal("more")
        if expected and _is_off(claim.result.written.numbers, expected, _PLACES_IN_A_TEST if is_test else PLACES):
            return Refusal("rounded")
        return self._undecided(claim, claims, entry) if is_test else None

    def _undecided(self, claim: Claim, claims: list[Claim], entry: str) -> Refusal | None:
        """A test needs its comparison with ε, or its decision in words. Whatever it has must be right."""
        problem, test = self.solution.problem, self.solution.rounds[self.step.round].test
        assert test and claim.result
        comparisons = [each.comparison for each in claims if each.comparison]
        compared = [each for each in claims if any(side.relation in _INEQUALITIES for side in each.statement.sides)]
        if any(not each.comparison or each.comparison.bound != problem.eps for each in compared):
            return Refusal("another-eps")
        if is_small(problem, claim.result() ** 2) != test.small:
            return Refusal("rounded-test")
        said = [comparison.relation in "<≤" for comparison in comparisons]
        # After the last round that is allowed, "stop" is true either way.
        is_forced = self.step.round + 1 == problem.rounds and not test.small
        if (stops := decision(entry)) is not None and not (stops and is_forced):
            said.append(stops)
        if not said:
            return Refusal("no-decision")
        return None if set(said) == {test.small} else Refusal("decision")

    def _gone_on(self, claim: Claim, place: _Place) -> Progress:
        step, term = self.step, claim.result
        assert term
        if not place.slot.is_exactly(step, place.key, claim):
            sources = [step.versions[0], *step.versions[1:][-1:]]
            step = step.changed(step.versions + attempted(lambda v: place.slot.given(v, place.key, term), sources))
        this, *later = self.questions[self.done :]
        if later and (later[0].round, later[0].move) != (this.round, this.move):
            step = step.next or step.run.steps[step.index + 1]
        return replace(self, step=step, meanings=(*self.meanings[:-1], place.meaning, place.meaning))

    def _refusal(self, question: Question, found: list[list[Claim]]) -> Refusal:
        for claims in found:
            for claim in reversed(claims):
                if places := self._places(question, claim):
                    return self._mistake(claim, places)
        if found[0] and all(self._is_true(each) and not each.comparison for each in found[0]):
            return Refusal("not-asked")
        error = next((claim.error for claim in found[0] if claim.error), None)
        return Refusal("unread", error=error) if error else Refusal("not-found")

    def _mistake(self, claim: Claim, places: list[_Place]) -> Refusal:
        slot, key, _ = places[0]
        if slot is slots.RESTRICTION and any(slot.fits(self.step, frame, claim) for frame in self.step.frames):
            return Refusal("other-meaning")
        if claim.is_proved and claim.role == "number" and not claim.name:
            return Refusal("not-asked")
        return Refusal("wrong", *mistakes.name(claim, self.step, slot, key, is_worked=False))


def _is_off(numbers: Numbers, expected: Range, places: int) -> bool:
    """Short decimals allow much, and more so in a sum or a quotient: 1.5/0.5 might be 3.3."""
    compared = ((x, low, high) for x, low, high in zip(numbers, *expected, strict=True) if None not in (x, low))
    return any(max(low - x, x - high) * 10**places >= 1 for x, low, high in compared)


def _is_flawed(claim: Claim) -> bool:
    return bool(claim.flaw and claim.flaw.certain)
