"""Where a claim stands in a run."""

from typing import Any, NamedTuple

from cdtutor.marking.judging import slots
from cdtutor.marking.judging.slots import PLAN, Slot
from cdtutor.marking.judging.steps import Step
from cdtutor.marking.judging.versions import Frame
from cdtutor.marking.meaning.claims import Claim


class Position(NamedTuple):
    """How far the work has got. `frame` is what the unknown, called `letter`, last meant."""

    step: Step
    stage: int
    frame: Frame | None = None
    letter: str = ""  # empty until this step has settled the frame


class Placed(NamedTuple):
    """A claim that came `at` some position, and the slot of a step that it fills, or is a `slip` in."""

    claim: Claim
    at: Position
    step: Step
    slot: Slot
    key: Any = None
    slip: bool = False
    mistake: str = ""
    is_glance: bool = False  # the work went on from where it was

    @property
    def differences(self) -> int:
        """How many of the claim's numbers are not the slot's."""
        expected, term = self.slot.expected(self.step, self.key), self.claim.result
        if not term or not expected:
            return 0
        is_alike = len(expected.low) == len(term.written.numbers)
        return len(list(term.written.differences(expected)) if is_alike else term.written.numbers)

    @property
    def resembles(self) -> bool:
        """Whether a point has some of its coordinates right, or a function all but one of its coefficients."""
        term = self.claim.result
        if term and term.letters:
            return self.differences == 1
        return self.differences < len(term.written.numbers if term else ())

    @property
    def is_named(self) -> bool:
        """Whether it is a quantity of the method by its name or its column, and not by its value alone."""
        claim = self.claim
        return self.slot is slots.QUANTITY and (
            claim.role == "quantity" or slots.QUANTITY.is_named(self.step, self.key, claim)
        )


def unplaced(claim: Claim, at: Position) -> Placed:
    return Placed(claim, at, at.step, slots.NOWHERE)


def is_of_the_last_test(claim: Claim, step: Step) -> bool:
    """Whether it is the gradient by which the run is stopped, though the step that would start from it is not due."""
    problem, before = step.run.problem, step.previous
    is_tested = problem.eps and problem.stop == "gradient" and before and before.is_asked
    return bool(is_tested) and not step.is_asked and claim.role in ("gradient", "slope")


def is_at(claim: Claim, step: Step, slot: Slot) -> bool:
    """f(3, 1) is the value of no step but one that ends at (3, 1)."""
    # A name may have been meant otherwise than it was last given, unless that was on this very line.
    is_unsure = not claim.argument or any(line != claim.line for line in claim.argument.sources)
    return is_unsure or not is_elsewhere(claim, step, slot)


def is_elsewhere(claim: Claim, step: Step, slot: Slot) -> bool:
    """Whether it is taken at another point than the slot is, if its names mean what they were last given."""
    if not claim.argument or claim.argument.shape == (1, 1) or slot is slots.QUANTITY:
        return False
    where = step if slot.stage > PLAN else step.previous
    point = where and slots.REACHED.expected(where, None)
    return not (point and claim.argument.written.agrees(point))


def frame_of(key: Any) -> Frame | None:
    first = key[0] if type(key) is tuple else key
    return first if isinstance(first, Frame) else None
