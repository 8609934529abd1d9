"""What each way to place a claim costs."""

from collections.abc import Iterable, Iterator
from math import inf
from typing import Any

from cdtutor.marking.judging import slots
from cdtutor.marking.judging.positions import Placed, Position, frame_of, is_at
from cdtutor.marking.judging.slots import DERIVATIVE, FUNCTION, PLAN, POINT, SLOTS, STEP, TEST, VALUE, Slot
from cdtutor.marking.judging.steps import FAILURES, Step
from cdtutor.marking.judging.versions import Frame
from cdtutor.marking.meaning.claims import Claim
from cdtutor.marking.meaning.values import variable
from cdtutor.marking.reading.letters import stem
from cdtutor.marking.reading.words import says

# The table of costs. Filling the next slot is free.
AGAIN = 0.1  # what was said is said again
REST = 0.12  # the work goes on to a step that stands still, where much of the last one fits again
HABIT = 0.3  # the unknown changes its meaning
ROW = 0.15  # a point or a test comes with no word of a search before it
BEYOND = 0.3  # it is about a step after the last that was asked for
OTHERWISE = 0.6  # a claim is not what its label suggests
TRIAL = 1.0  # it is a candidate, and not yet the minimiser
REMARK = 1.2  # it is true, or a definition, and no step
BACK = 1.5  # it is about an earlier step
SKIP = 1.8  # a search is left out
RETURN = 2.0  # the work goes back to the right path
LEAP = 3.4  # however many searches are left out
COINCIDENCE = 3.7  # a point is not a point
MISS = 4.0  # it is shaped like a step, and fits none
SLIP = 4.3  # the same, and the work goes on from it


def places(
    claim: Claim, at: Position, steps: Iterable[tuple[Step, float]], budget: float
) -> Iterator[tuple[float, Step, Slot]]:
    """Where the claim may belong, with what that costs before its unknown is given a meaning."""
    usual, others = SLOTS[claim.role]
    reach = len(at.step.first.start) if claim.role in ("direction", "vector", "number") else 1
    for step, detour in steps:
        ahead = step.index - at.step.index
        is_beyond = ahead > 0 and not step.is_asked
        rest = (BACK if is_beyond else REST) if ahead > 0 and step.is_at_rest else 0
        for slot in usual + others if abs(ahead) <= reach else usual:
            cost = (
                detour
                + rest * (is_beyond or slot.earns != "result")
                + BEYOND * (is_beyond and slot.stage > PLAN)
                + (_otherwise(claim, step, slot) if slot in others else 0)
            )
            is_open = cost < budget and not (detour and slot is slots.FIXED)
            if is_open and (cost := cost + _distance(claim, at, step, slot)) < budget:
                yield cost, step, slot


def keyed(claim: Claim, at: Position, step: Step, slot: Slot) -> list[tuple[float, Any]]:
    """The slot's keys, each with what it adds to the cost."""
    try:
        keys = slot.keys(step, claim)
        return [(_reframing(claim, at, step, slot, frame) if (frame := frame_of(key)) else 0, key) for key in keys]
    except FAILURES:
        return []


def candidates(
    claim: Claim, at: Position, steps: Iterable[tuple[Step, float]], budget: float
) -> Iterator[tuple[float, Placed]]:
    for cost, step, slot in places(claim, at, steps, budget):
        for more, key in keyed(claim, at, step, slot):
            yield cost + more, Placed(claim, at, step, slot, key)


def missing(claim: Claim, at: Position) -> float:
    """What it costs to leave a claim unexplained. A coordinate that is worked out where it is due is no side work."""
    return MISS + OTHERWISE * (
        claim.is_new or (claim.role == "coordinate" and claim.is_worked_out and _is_due(claim, at))
    )


def misfit(claim: Claim, step: Step, slot: Slot, key: Any) -> float:
    """What it costs to take the claim for this slot's value: nothing, unless its last digits are off, or all."""
    if slot.fits(step, key, claim):
        return 0 if is_at(claim, step, slot) else inf
    is_printed = slot.stage >= STEP and claim.result and claim.result.written.is_printed
    expected = slot.expected(step, key) if is_printed else None
    return (
        BACK
        if expected and claim.result and claim.result.written.is_nearly(expected) and is_at(claim, step, slot)
        else inf
    )


def _otherwise(claim: Claim, step: Step, slot: Slot) -> float:
    is_chance = claim.role == "point" and slot in (slots.CHANGE, slots.GRADIENT)
    is_chance |= claim.role == "number" and claim.name is not None and stem(claim.name.name) in step.run.numbers
    return COINCIDENCE if is_chance else TRIAL if slot is slots.CANDIDATE else OTHERWISE


def _distance(claim: Claim, at: Position, step: Step, slot: Slot) -> float:
    ahead = step.index - at.step.index
    if claim.is_new and (
        ahead <= 0 or slot in (slots.KEPT, slots.FIXED) or not (step.ends_round or slot is slots.COORDINATE)
    ):
        return 2 * SLIP
    is_worked = (claim.role == "coordinate" and claim.terms[1:]) or (slot is slots.HOLDS and claim.role == "equation")
    if is_worked and ahead <= 0 and _is_due(claim, at):
        return 2 * SLIP  # from a stale coordinate, the search finds an old value again
    if slot in (slots.KEPT, slots.FIXED) and claim.is_worked_out and step.index:
        return LEAP  # nobody works out what stays as it was
    if slot is slots.KEPT and (ahead > 0 or (not ahead and at.stage < STEP)):
        return SLIP
    if ahead == 0 and at.stage >= STEP and slot.stage == PLAN and not step.is_at_rest:
        return BACK
    if ahead == 0:
        is_early = slot.stage > POINT and at.stage < STEP and not claim.argument
        return AGAIN if slot.stage <= at.stage else OTHERWISE * is_early
    if ahead < 0:
        is_start = ahead == -1 and slot.stage >= POINT and at.stage < STEP
        return 2 * AGAIN if is_start else BACK + min(-ahead, 9) / 100
    skipped = ahead - (at.stage >= STEP or not at.step.has_search) + (slot.stage > POINT and not claim.argument)
    if (
        skipped
        and not step.is_asked
        and slot in (slots.LEVEL, slots.ALPHA)
        and not (claim.argument or claim.statement.column)
    ):
        return 2 * SLIP  # past the run's end, a lone number is near some step's by chance
    if slot is slots.REACHED and at.stage == STEP and at.step.is_asked and not step.is_asked:
        return 2 * SLIP  # the point that is due after the last α is no later search's
    if slot is slots.COORDINATE and step.first.axis is None and claim.coordinate and not skipped:
        return SKIP  # a move's coordinates are given in order
    if slot is slots.FIXED and not skipped:
        return AGAIN / 2
    is_open = FUNCTION <= at.stage <= DERIVATIVE
    if slot in (slots.REACHED, slots.MEASURE) or (slot is slots.LEVEL and (claim.argument or at.stage >= VALUE)):
        whole = step.round <= at.step.round + at.step.ends_round and skipped <= len(step.first.start) + 1
        whole = whole and not (skipped and slot is slots.REACHED and says("optimum", claim.statement.before))
        is_midway = slot is slots.REACHED and not step.ends_round
        is_untested = slot is slots.MEASURE and at.step.index and at.step.ends_round and at.stage < TEST
        return ROW * skipped + 2 * AGAIN * is_midway if whole and not is_untested else LEAP + min(ahead, 50) / 1000
    if slot.stage == VALUE and claim.role == "value" and not claim.statement.column and at.stage >= STEP:
        return SKIP if (claim.name and claim.name.name[1:]) or claim.statement.sides[0].text[2:] else MISS + 0.5
    return min(SKIP * skipped + is_open * (skipped > 1), MISS + 0.5 if is_open else LEAP + min(ahead, 50) / 1000)


def _is_due(claim: Claim, at: Position) -> bool:
    """Whether the round is under way, and its next search is along the claim's coordinate."""
    due = at.step.next if at.stage >= STEP and not at.step.ends_round else None
    return due is not None and due.is_asked and due.first.axis is not None and variable(due.first.axis) == claim.letter


def _reframing(claim: Claim, at: Position, step: Step, slot: Slot, frame: Frame) -> float:
    """Only a function or a direction can show that the step is taken backwards."""
    if claim.letter.startswith("#"):
        return 0 if frame.is_coordinate else RETURN
    if step.index == at.step.index and at.letter and frame == at.frame:
        return 0
    if step.index == at.step.index and at.letter and at.letter == claim.letter and slot is not slots.DIRECTION:
        return 2 * SLIP
    if frame.scale < 0 and frame != at.frame:
        return HABIT + OTHERWISE if slot in (slots.LINE, slots.RESTRICTION, slots.DIRECTION) else 2 * SLIP
    if frame.scale < 0 and slot.stage > FUNCTION and step.index != at.step.index:
        return REMARK
    return HABIT if at.frame and frame != at.frame else 0 if frame.scale == 1 else AGAIN
