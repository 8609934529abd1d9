"""Going on from a number as the student wrote it, or as their calculator kept it."""

from cdtutor.descent.stopping import Measure
from cdtutor.marking.judging import slots
from cdtutor.marking.judging.positions import Placed
from cdtutor.marking.judging.slots import STEP, VALUE
from cdtutor.marking.judging.steps import Step, attempted
from cdtutor.marking.meaning.claims import Claim


def gone_on(placed: Placed) -> Step:
    """The step, with a version that goes on from the numbers as they were written."""
    step, slot, term = placed.step, placed.slot, placed.claim.result
    if not slot.is_carried or not term or slot is slots.FIXED or slot.is_exactly(step, placed.key, placed.claim):
        return step
    if slot.stage == VALUE and step.first.problem.stop != "value":
        return step
    if slot.stage >= STEP and term.written.is_coarse(slot.expected(step, placed.key)):
        return step
    sources = [*step.versions[:-1][: slot.stage >= STEP], step.versions[-1]]
    theirs = attempted(lambda version: slot.given(version, placed.key, term), sources)
    kept = step.versions
    if len(step.spread) > len(kept) and slot.stage >= STEP:  # the student's own search has ended elsewhere
        ends = attempted(lambda version: (version, step.changed([version.having(alpha=version.alpha)])), kept)
        kept = [version for version, end in ends if slot.fits(end, placed.key, placed.claim)]
    return step.changed([*kept, *theirs] or step.versions)


def unrounded_step(placed: Placed) -> Step:
    """After x = 5/14 ≈ 0.36, the calculator may have kept 5/14."""
    step, slot, result = placed.step, placed.slot, placed.claim.result
    assert result
    before = [t for t in placed.claim.terms if t is not result and not t.sources and t.letters == result.letters][-1:]
    if not before or placed.claim.flaw:
        return step
    return step.changed([*attempted(lambda v: slot.given(v, placed.key, before[0]), step.versions[:1]), *step.versions])


def with_its_norm(step: Step) -> Step:
    """The gradient that a step starts from, right or wrong, is the one by which the round before it is tested."""
    before, version = step.previous, step.versions[-1]
    gradient = version.quantities.get("g") or version.given.get("gradient")
    if not (gradient and before and before.ends_round and version.problem.stop == "gradient"):
        return step
    size = Measure.of("gradient", gradient).size
    tested = before.changed([each.having(measure=size) for each in before.versions], step.slip)
    return Step(step.run, tested, step.versions, step.slip)


def by_coordinates(step: Step, target: Step, claim: Claim) -> Step:
    """A point that ends several searches may have had each coordinate rounded before the next was found."""
    term = claim.result
    if not term or not 1 < target.index - step.index <= len(step.first.start):
        return target
    while (following := step.next) and following.index < target.index:
        axis, expected = following.first.axis, slots.REACHED.expected(following, None)
        if axis is None or not expected or axis in term.written.differences(expected):
            return target
        last = following.versions[-1]
        point = (*last.point[:axis], term.written.numbers[axis], *last.point[axis + 1 :])
        step = following.changed([*following.versions, last.having(point=point)])
    return following if following and following.slip == target.slip else target
