"""Aligning claims with the slots of a run. The cheapest account of the whole is believed."""

from collections.abc import Callable, Iterable, Iterator
from functools import cache, partial
from itertools import islice
from math import inf
from operator import attrgetter, itemgetter
from typing import Any, NamedTuple

from cdtutor.marking.judging import slots
from cdtutor.marking.judging.mistakes import out_of_turn
from cdtutor.marking.judging.slots import DERIVATIVE, FUNCTION, PLAN, POINT, SLOTS, STEP, TEST, VALUE, Slot
from cdtutor.marking.judging.steps import FAILURES, Run, Step, attempted
from cdtutor.marking.judging.versions import Frame
from cdtutor.marking.meaning.claims import UNTOLD, Claim

# The table of costs. Filling the next slot is free.
AGAIN = 0.1  # what was said is said again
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

_WIDTH = 10
_MARGIN = 3.7
_PATIENCE = 1.2  # of the margin, which only a slip gets: it may take some lines to show
_RECENT, _LOST = 12, 4  # claims, and how many of them have failed
_LEADERS = 3  # accounts that may look far away, or take a claim for a slip
_FARTHEST = 400  # steps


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
    step: Step | None = None
    slot: Slot | None = None
    key: Any = None
    slip: bool = False
    mistake: str = ""
    is_glance: bool = False  # the work went on from where it was


class Account(NamedTuple):
    """`furthest` is the last step of the student's own run, to which a recapitulation returns."""

    cost: float
    position: Position
    furthest: Step
    placed: Placed | None = None
    before: Account | None = None

    @property
    def is_lost(self) -> bool:
        """Whether so much has failed of late that this is another task, with no slips of this one to look for."""
        account, failures = self, 0
        for _ in range(_RECENT):
            if not account.before:
                break
            failures += account.cost - account.before.cost >= MISS
            account = account.before
        return failures >= _LOST

    def history(self) -> list[Placed]:
        found, account = [], self
        while account.placed and account.before:
            found.append(account.placed)
            account = account.before
        return found[::-1]


def align(run: Run, claims: Iterable[Claim], is_harmless: Callable[[Claim], bool]) -> Account:
    """`is_harmless` says whether a claim needs no slot."""
    beam = [Account(0, Position(run.steps[0], TEST), run.steps[0])]
    for claim in claims:
        best: dict[tuple[object, ...], Account] = {}
        limit = inf
        fits = cache(partial(_fit, claim))
        for rank, account in enumerate(beam):
            for option in _options(account, claim, is_harmless, fits, limit - account.cost, is_leader=rank < _LEADERS):
                step, *rest = option.position
                state, limit = (step.index, step.slip, *rest, option.furthest.slip), min(limit, option.cost + _MARGIN)
                if state not in best or option.cost < best[state].cost:
                    best[state] = option
        beam = sorted(best.values(), key=attrgetter("cost"))
        beam = [each for each in beam if each.cost <= limit - _PATIENCE * (not each.position.step.slipped)][:_WIDTH]
        beam = beam[:2] if beam[0].is_lost else beam
    return min(
        beam, key=lambda account: account.cost + AGAIN * 2 * min(max(len(run.steps) - 1 - account.furthest.index, 0), 4)
    )


def _options(
    account: Account,
    claim: Claim,
    is_harmless: Callable[[Claim], bool],
    fits: Callable[[Step, Slot, Any], float],
    budget: float,
    *,
    is_leader: bool,
) -> Iterator[Account]:
    """The ways to go on that cost no more than the budget."""
    at, cheapest = account.position, SLIP
    rings = ((0, _beside(account)), (ROW, _near(account, claim)), (BACK, _far(account, claim)))
    for least, steps in rings[: 2 + is_leader] if claim.role in SLOTS else ():
        if least >= budget or (least and cheapest <= least * (claim.role != "point" or least == BACK)):
            break
        for cost, placed in sorted(candidates(claim, at, steps, min(budget, SLIP)), key=itemgetter(0)):
            if cost > cheapest + OTHERWISE:
                break
            assert placed.step and placed.slot
            if (price := fits(placed.step, placed.slot, placed.key)) and placed.slot is slots.REACHED:
                placed = _by_coordinates(placed)
                price = fits(placed.step, placed.slot, placed.key)
            if price < inf:
                cheapest = min(cheapest, cost := cost + price)
                yield from _taken(account, cost, placed)
    if cheapest > 2 * AGAIN and budget > REMARK:
        cost = REMARK if is_harmless(claim) else MISS
        yield Account(account.cost + cost, at, account.furthest, Placed(claim, at), account)
    if (
        cheapest >= OTHERWISE
        and budget > MISS
        and claim.result
        and claim.role in SLOTS
        and is_leader
        and not account.is_lost
    ):
        slips = _slips(account, claim)
        yield from (s for s in slips if (s.position.step.is_asked and not claim.is_of_start) or not is_harmless(claim))


def _fit(claim: Claim, step: Step, slot: Slot, key: Any) -> float:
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


def _by_coordinates(placed: Placed) -> Placed:
    """A point that ends several searches may have had each coordinate rounded before the next was found."""
    step, target, term = placed.at.step, placed.step, placed.claim.result
    if not target or not term or not 1 < target.index - step.index <= len(step.first.start):
        return placed
    while (following := step.next) and following.index < target.index:
        axis, expected = following.first.axis, slots.REACHED.expected(following, None)
        if axis is None or not expected or axis in term.written.differences(expected):
            return placed
        last = following.versions[-1]
        point = (*last.point[:axis], term.written.numbers[axis], *last.point[axis + 1 :])
        step = following.changed([*following.versions, last.having(point=point)])
    return placed._replace(step=following) if following and following.slip == target.slip else placed


def is_at(claim: Claim, step: Step, slot: Slot) -> bool:
    """f(3, 1) is the value of no step but one that ends at (3, 1)."""
    where = step if slot.stage > PLAN else step.previous
    if not claim.argument or claim.argument.sources or claim.argument.shape == (1, 1) or slot is slots.QUANTITY:
        return True
    point = where and slots.REACHED.expected(where, None)
    return bool(point and claim.argument.written.agrees(point))


def _beside(account: Account) -> Iterator[tuple[Step, float]]:
    """Steps, each with what it costs to go by the run that it belongs to."""
    step = account.position.step
    yield from ((each, 0) for each in (step, step.previous) if each)
    if (account.position.stage >= STEP or not step.has_search) and step.next:
        yield step.next, 0


def _near(account: Account, claim: Claim) -> Iterator[tuple[Step, float]]:
    step, right = account.position.step, account.furthest.run.steps
    reach = len(step.first.start) + 1 if claim.role not in UNTOLD else 1
    ahead = islice(step.later(), account.position.stage >= STEP or not step.has_search, reach)
    found = [(each, 0.0) for each in (*islice(step.earlier(), 1, reach + 1), *ahead)]
    if step.index < account.furthest.index:
        own = (account.furthest, *islice(account.furthest.earlier(), _FARTHEST))
        found += [(each, 0.0) for each in own if abs(each.index - step.index) <= reach and each.slipped]
    if step is not right[min(step.index, len(right) - 1)]:
        found += [(each, RETURN if step.slipped else BACK) for each in right[step.index : step.index + reach + 1]]
    yield from found


def _far(account: Account, claim: Claim) -> Iterator[tuple[Step, float]]:
    if claim.role in ("number", "vector", "objective", "formula", "gradients", "line", "probe", "curvature"):
        return
    step, furthest, right = account.position.step, account.furthest, account.furthest.run.steps
    is_result = claim.role in ("point", "coordinate", "value", "test", "distance")
    reach = _FARTHEST if is_result else 2 * len(step.first.start)
    own = [furthest, *islice(furthest.earlier(), reach)]
    if is_result and step.slipped and step.first.problem.objective.monomials and not step.first.problem.is_golden:
        own += islice(furthest.later(), min(len(right) + 8, 40))
    yield from ((each, 0.0) for each in own)
    if is_result:
        ends = right[:8] + right[max(step.index, 8) :][:_FARTHEST] + right[-4:]
        yield from ((each, AGAIN) for each in ends)


def candidates(
    claim: Claim, at: Position, steps: Iterable[tuple[Step, float]], budget: float
) -> Iterator[tuple[float, Placed]]:
    usual, others = SLOTS[claim.role]
    for step, price in steps:
        is_near = abs(step.index - at.step.index) <= len(step.first.start)
        for slot in (*usual, *others) if is_near else usual:
            if slot is slots.FIXED and price:
                continue
            if (
                slot in others
                and abs(step.index - at.step.index) > 1
                and claim.role not in ("direction", "vector", "number")
            ):
                continue
            is_beyond = not step.is_asked and step.index > at.step.index and slot.stage > PLAN
            cost = price + _distance(claim, at, step, slot) + BEYOND * is_beyond
            if slot in others:
                is_chance = claim.role == "point" and slot in (slots.CHANGE, slots.GRADIENT)
                cost += COINCIDENCE if is_chance else TRIAL if slot is slots.CANDIDATE else OTHERWISE
            for key in _keys(slot, step, claim) if cost < budget else ():
                yield cost + _reframing(claim, at, step, slot, key), Placed(claim, at, step, slot, key)


def _keys(slot: Slot, step: Step, claim: Claim) -> list[Any]:
    try:
        return list(slot.keys(step, claim))
    except FAILURES:
        return []


def _distance(claim: Claim, at: Position, step: Step, slot: Slot) -> float:
    ahead = step.index - at.step.index
    if claim.is_new and (
        ahead <= 0 or slot in (slots.KEPT, slots.FIXED) or not (step.ends_round or slot is slots.COORDINATE)
    ):
        return 2 * SLIP
    if slot in (slots.KEPT, slots.FIXED) and claim.is_worked_out and step.index:
        return LEAP  # nobody works out what stays as it was
    if slot is slots.KEPT and (ahead > 0 or (not ahead and at.stage < STEP)):
        return SLIP
    if ahead == 0 and at.stage >= STEP and slot.stage == PLAN:
        return BACK
    if ahead == 0:
        return AGAIN if slot.stage <= at.stage else OTHERWISE if slot.stage > POINT and at.stage < STEP else 0
    if ahead < 0:
        is_start = ahead == -1 and slot.stage >= POINT and at.stage < STEP
        return 2 * AGAIN if is_start else BACK + min(-ahead, 9) / 100
    skipped = ahead - (at.stage >= STEP or not at.step.has_search) + (slot.stage > POINT and not claim.argument)
    if slot is slots.FIXED and not skipped:
        return AGAIN / 2
    is_open = FUNCTION <= at.stage <= DERIVATIVE
    if slot in (slots.REACHED, slots.MEASURE) or (slot is slots.LEVEL and (claim.argument or at.stage >= VALUE)):
        whole = step.round <= at.step.round + at.step.ends_round and skipped <= len(step.first.start) + 1
        is_midway = slot is slots.REACHED and not step.ends_round
        return ROW * skipped + 2 * AGAIN * is_midway if whole else LEAP + min(ahead, 50) / 1000
    if slot.stage == VALUE and claim.role == "value" and not claim.statement.column and at.stage >= STEP:
        return SKIP if (claim.name and claim.name.name[1:]) or claim.statement.sides[0].text[2:] else MISS + 0.5
    return min(SKIP * skipped + is_open * (skipped > 1), MISS + 0.5 if is_open else LEAP + min(ahead, 50) / 1000)


def frame_of(key: Any) -> Frame | None:
    first = key[0] if type(key) is tuple else key
    return first if isinstance(first, Frame) else None


def _reframing(claim: Claim, at: Position, step: Step, slot: Slot, key: Any) -> float:
    """Only a function or a direction can show that the step is taken backwards."""
    frame = frame_of(key)
    if frame is None:
        return 0
    if claim.letter.startswith("#"):
        return 0 if frame.is_coordinate else RETURN
    if step.index == at.step.index and at.letter and frame == at.frame:
        return 0
    if step.index == at.step.index and at.letter == claim.letter and slot is not slots.DIRECTION:
        return 2 * SLIP
    if frame.scale < 0 and frame != at.frame:
        return HABIT + OTHERWISE if slot in (slots.LINE, slots.RESTRICTION, slots.DIRECTION) else 2 * SLIP
    if frame.scale < 0 and slot.stage > FUNCTION and step.index != at.step.index:
        return REMARK
    return HABIT if at.frame and frame != at.frame else 0 if frame.scale == 1 else AGAIN


def _taken(account: Account, cost: float, placed: Placed, step: Step | None = None) -> Iterator[Account]:
    """The work goes on from that slot. After a look back, it may also go on from where it was."""
    at, claim, slot = account.position, placed.claim, placed.slot
    assert slot and placed.step
    ahead = placed.step.index - at.step.index
    if slot is slots.HOLDS or (claim.role in UNTOLD and slot is not slots.QUANTITY):
        yield Account(account.cost + cost, at, account.furthest, placed, account)
        return
    if (ahead < 0 or cost >= LEAP) and not placed.slip:
        yield Account(
            account.cost + cost + AGAIN * (ahead > 0), at, account.furthest, placed._replace(is_glance=True), account
        )
        if cost < BACK and at.stage > PLAN:
            return
    step = step or _gone_on(placed)
    position = Position(step, max(slot.stage, at.stage if ahead == 0 else PLAN), at.frame, at.letter * (ahead == 0))
    if (
        (frame := frame_of(placed.key))
        and not claim.letter.startswith("#")
        and slot.is_carried | (slot is slots.DIRECTION)
    ):
        letter = position.letter if slot is slots.DIRECTION else claim.letter
        position = position._replace(frame=frame, letter=letter) if not position.letter else position
    furthest = step if step.index >= account.furthest.index else account.furthest
    yield Account(account.cost + cost + AGAIN * (ahead < 0), position, furthest, placed, account)


def _gone_on(placed: Placed) -> Step:
    """The step, with a version that goes on from the numbers as they were written."""
    step, slot, term = placed.step, placed.slot, placed.claim.result
    assert step and slot
    if not slot.is_carried or not term or slot is slots.FIXED or slot.is_exactly(step, placed.key, placed.claim):
        return step
    if slot.stage >= STEP and term.written.is_coarse(slot.expected(step, placed.key)):
        return step
    sources = [*step.versions[:-1][: slot.stage >= STEP], step.versions[-1]]
    theirs = attempted(lambda version: slot.given(version, placed.key, term), sources)
    kept = step.versions
    if len(step.spread) > len(kept) and slot.stage >= STEP:  # the student's own search has ended elsewhere
        kept = [
            version
            for version in kept
            if slot.fits(step.changed([version.having(alpha=version.alpha)]), placed.key, placed.claim)
        ]
    return step.changed([*kept, *theirs] or step.versions)


def _slips(account: Account, claim: Claim) -> Iterator[Account]:
    """Each slot nearby in which this may be a slip that the student went on from."""
    at, term = account.position, claim.result
    assert term
    steps = [at.step, *islice(at.step.later(), len(at.step.first.start) + 1 if claim.role == "point" else 1)]
    for cost, placed in candidates(claim, at, ((step, 0) for step in steps), SKIP + AGAIN):
        step, slot = placed.step, placed.slot
        assert step and slot
        if cost > SKIP or not slot.is_carried or slot not in SLOTS[claim.role][0] or slot is slots.HEIGHT:
            continue
        if not (expected := slot.expected(step, placed.key)) or (slot.fits(step, placed.key, claim) and cost < AGAIN):
            continue
        count = sum(1 for _ in term.written.differences(expected)) if claim.role == "point" else 1
        if versions := slot.slipped(step, placed.key, term):
            slipped = step.changed(versions, (claim, step.index, slot, placed.key))
            unrounded = _unrounded(placed._replace(step=slipped))
            yield from _taken(
                account,
                SLIP + cost + (count - 1 + (slot is slots.FIXED)) * HABIT,
                placed._replace(slip=True),
                unrounded,
            )
    for step in out_of_turn(at.step if at.stage > PLAN else at.step.previous):
        for cost, placed in candidates(claim, at, [(step, 0)], BACK):
            if (
                placed.slot in SLOTS[claim.role][0]
                and placed.slot.earns
                and cost < BACK
                and not _fit(claim, step, placed.slot, placed.key)
            ):
                yield from _taken(account, MISS + cost - AGAIN, placed._replace(slip=True, mistake="wrong-coordinate"))


def _unrounded(placed: Placed) -> Step:
    """After x = 5/14 ≈ 0.36, the calculator may have kept 5/14."""
    step, slot, result = placed.step, placed.slot, placed.claim.result
    assert step and slot and result
    before = [t for t in placed.claim.terms if t is not result and not t.sources and t.letters == result.letters][-1:]
    if not before or placed.claim.flaw:
        return step
    return step.changed([*attempted(lambda v: slot.given(v, placed.key, before[0]), step.versions[:1]), *step.versions])
