"""Aligning claims with the slots of a run. The cheapest account of the whole is believed."""

from bisect import bisect
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache, partial
from itertools import chain, islice, takewhile
from math import inf
from operator import attrgetter, itemgetter
from typing import Any

from cdtutor.marking.judging import slots
from cdtutor.marking.judging.accounts import Account
from cdtutor.marking.judging.carrying import by_coordinates, gone_on, unrounded_step, with_its_norm
from cdtutor.marking.judging.costs import (
    AGAIN,
    BACK,
    HABIT,
    LEAP,
    MISS,
    OTHERWISE,
    REMARK,
    RETURN,
    ROW,
    SKIP,
    SLIP,
    candidates,
    keyed,
    misfit,
    missing,
    places,
)
from cdtutor.marking.judging.mistakes import out_of_turn
from cdtutor.marking.judging.positions import Placed, Position, frame_of, is_of_the_last_test, unplaced
from cdtutor.marking.judging.slots import FUNCTION, PLAN, SLOTS, STEP, TEST, Slot
from cdtutor.marking.judging.steps import Run, Step
from cdtutor.marking.meaning.claims import Claim
from cdtutor.marking.reading.words import has_words

_WIDTH = 10
_MARGIN = 3.7
_PATIENCE = 1.2  # of the margin, which only a slip gets: it may take some lines to show
_LEADERS = 3  # accounts that may look far away, or take a claim for a slip
_FARTHEST = 400  # steps


type Fits = Callable[[Step, Slot, Any], float]  # `misfit`, for one claim


def align(run: Run, claims: Iterable[Claim], is_harmless: Callable[[Claim], bool], openings: Sequence[int]) -> Account:
    """`is_harmless` says whether a claim needs no slot. `openings` are the lines, in order, that may open a part."""
    beam, part, is_over = [Account(0, Position(run.steps[0], TEST), run.steps[0])], 0, False
    for claim in claims:
        if part < (part := bisect(openings, claim.line)) or has_words(claim.statement.before):
            close = [account for account in beam[:_LEADERS] if account.cost < beam[0].cost + SKIP]
            if all(account.is_finished for account in close):  # so that what follows cannot change how it was read
                beam, is_over = close, True
        beam = _extended(beam, claim, is_harmless, is_over=is_over)
    return min(
        beam, key=lambda account: account.cost + AGAIN * 2 * min(max(len(run.steps) - 1 - account.furthest.index, 0), 4)
    )


def _extended(
    beam: list[Account], claim: Claim, is_harmless: Callable[[Claim], bool], *, is_over: bool
) -> list[Account]:
    """The cheapest accounts that have this claim too.

    Once the run `is_over`, only a result that is told again may be a slip at its end.
    """
    best: dict[tuple[object, ...], Account] = {}
    limit, fits = inf, cache(partial(misfit, claim))
    is_told = claim.role == "coordinate" or has_words(claim.statement.before)
    for rank, account in enumerate(beam):
        at, is_leader = account.position.step, rank < _LEADERS
        may_slip = is_leader and (is_told or not is_over or at.index < len(at.run.steps) - 1)
        budget = limit - account.cost
        for option in _options(account, claim, is_harmless, fits, budget, is_leader=is_leader, may_slip=may_slip):
            step, *rest = option.position
            state, limit = (step.index, step.slip, *rest, option.furthest.slip), min(limit, option.cost + _MARGIN)
            if state not in best or option.cost < best[state].cost:
                best[state] = option
    beam = sorted(best.values(), key=attrgetter("cost"))
    beam = [each for each in beam if each.cost <= limit - _PATIENCE * (not each.position.step.slipped)][:_WIDTH]
    beam = [beam[0], *(each for each in beam[1:] if not each.is_idle)]
    return beam[:2] if beam[0].is_lost else beam


def _options(
    account: Account,
    claim: Claim,
    is_harmless: Callable[[Claim], bool],
    fits: Fits,
    budget: float,
    *,
    is_leader: bool,
    may_slip: bool,
) -> Iterator[Account]:
    """The ways to go on that cost no more than the budget."""
    at, cheapest = account.position, SLIP
    rings = ((0, _beside(account)), (ROW, _near(account, claim)), (BACK, _fitting(claim, _far(account, claim), fits)))
    for least, steps in rings[: 2 + is_leader] if claim.role in SLOTS else ():
        if least >= budget or (least and cheapest <= least * (claim.role != "point" or least == BACK)):
            break
        for cost, placed in _fillings(claim, at, steps, fits, min(budget, SLIP), cheapest):
            cheapest = min(cheapest, cost)
            yield from _taken(account, cost, placed)
    if cheapest > 2 * AGAIN and budget > REMARK:
        cost = REMARK if is_harmless(claim) else missing(claim, at)
        yield Account(account.cost + cost, at, account.furthest, unplaced(claim, at), account)
    if (
        cheapest >= OTHERWISE
        and budget > MISS
        and claim.result
        and claim.role in SLOTS
        and may_slip
        and not account.is_lost
    ):
        slips = _slips(account, claim)
        yield from (s for s in slips if (s.position.step.is_asked and not claim.is_of_start) or not is_harmless(claim))


def _fillings(
    claim: Claim, at: Position, steps: Iterable[tuple[Step, float]], fits: Fits, budget: float, cheapest: float
) -> list[tuple[float, Placed]]:
    """The slots of these steps that the claim fits, at little more than the cheapest."""
    found = []
    for least, step, slot in sorted(places(claim, at, steps, budget), key=itemgetter(0)):
        if least > cheapest + OTHERWISE:
            break
        if claim.is_untold and least >= cheapest and slot is not slots.QUANTITY:
            continue  # the work goes on from where it was, whichever it is
        for more, key in keyed(claim, at, step, slot):
            if (cost := least + more) > cheapest + OTHERWISE:
                continue
            own = by_coordinates(at.step, step, claim) if fits(step, slot, key) and slot is slots.REACHED else step
            if (price := fits(own, slot, key)) < inf:
                cheapest = min(cheapest, cost + price)
                found.append((cost, price, Placed(claim, at, own, slot, key)))
    found.sort(key=itemgetter(0))
    return [(cost + price, placed) for cost, price, placed in found if cost <= cheapest + OTHERWISE]


def _beside(account: Account) -> Iterator[tuple[Step, float]]:
    """Steps, each with what it costs to go by the run that it belongs to."""
    step = account.position.step
    yield from ((each, 0) for each in (step, step.previous) if each)
    if (account.position.stage >= STEP or not step.has_search) and step.next:
        yield step.next, 0


def _near(account: Account, claim: Claim) -> Iterator[tuple[Step, float]]:
    step, right = account.position.step, account.furthest.run.steps
    reach = len(step.first.start) + 1 if not claim.is_untold else 1
    ahead = islice(step.later(), account.position.stage >= STEP or not step.has_search, reach)
    found = [(each, 0.0) for each in (*islice(step.earlier(), 1, reach + 1), *ahead)]
    if step.index < account.furthest.index:
        own = (account.furthest, *islice(account.furthest.earlier(), _FARTHEST))
        found += [(each, 0.0) for each in own if abs(each.index - step.index) <= reach and each.slipped]
    if step is not right[min(step.index, len(right) - 1)]:
        found += [(each, RETURN if step.slipped else BACK) for each in right[step.index : step.index + reach + 1]]
    yield from found


def _fitting(claim: Claim, steps: Iterable[tuple[Step, float]], fits: Fits) -> Iterator[tuple[Step, float]]:
    """Far steps are many, so those whose point or value is not the claim's go before anything is costed."""
    slot = {"point": slots.REACHED, "value": slots.LEVEL, "number": slots.MEASURE}.get(claim.role)
    return (
        (step, price)
        for step, price in steps
        if not slot or any(fits(step, slot, key) < inf for key in slot.keys(step, claim))
    )


def _far(account: Account, claim: Claim) -> Iterator[tuple[Step, float]]:
    if claim.role == "number" and not claim.statement.column:
        return
    if claim.role in ("vector", "datum", "objective", "formula", "gradients", "line", "probe", "curvature"):
        return
    step, furthest, right = account.position.step, account.furthest, account.furthest.run.steps
    is_result = claim.role in ("point", "coordinate", "value", "test", "distance", "number")
    reach = _FARTHEST if is_result else 2 * len(step.first.start)
    own = dict.fromkeys([furthest, *islice(furthest.earlier(), reach)])
    if is_result and step.slipped and step.first.problem.objective.monomials and not step.first.problem.is_golden:
        own |= dict.fromkeys(islice(furthest.later(), min(max(len(right) + 4 - furthest.index, 0), 40)))
    yield from ((each, 0.0) for each in own)
    ends = right[:8] + right[max(step.index, 8) :][:_FARTHEST] + right[-4:] if is_result else right[1:2]
    yield from ((each, AGAIN) for each in dict.fromkeys(ends) if each not in own)


def _taken(account: Account, cost: float, placed: Placed, step: Step | None = None) -> Iterator[Account]:
    """The work goes on from that slot. After a look back, it may also go on from where it was."""
    at, claim, slot = account.position, placed.claim, placed.slot
    ahead = placed.step.index - at.step.index
    if slot is slots.HOLDS or (claim.is_untold and slot is not slots.QUANTITY):
        yield Account(account.cost + cost, at, account.furthest, placed, account)
        return
    if (ahead < 0 or cost >= LEAP) and not placed.slip:
        yield Account(
            account.cost + cost + AGAIN * (ahead > 0), at, account.furthest, placed._replace(is_glance=True), account
        )
        if (cost < BACK and at.stage > PLAN) or (claim.is_of_start and FUNCTION <= at.stage < STEP):
            return
    step = step or gone_on(placed)
    stage = PLAN if slot is slots.ALPHA and step.is_fixed else slot.stage
    position = Position(step, max(stage, at.stage if ahead == 0 else PLAN), at.frame, at.letter * (ahead == 0))
    if (
        (frame := frame_of(placed.key))
        and not claim.letter.startswith("#")
        and slot.is_carried | (slot is slots.DIRECTION)
    ):
        letter = position.letter if slot is slots.DIRECTION else claim.letter
        position = position._replace(frame=frame, letter=letter) if not position.letter else position
    furthest = step if step.index >= account.furthest.index else account.furthest
    yield Account(account.cost + cost + AGAIN * (ahead < 0), position, furthest, placed, account)


def _slips(account: Account, claim: Claim) -> Iterator[Account]:
    """Each slot nearby in which this may be a slip that the student went on from."""
    at, term = account.position, claim.result
    assert term
    later = islice(at.step.later(), len(at.step.first.start) + 1 if claim.role == "point" else 1)
    steps = takewhile(lambda step: step.may_be_due or is_of_the_last_test(claim, step), chain([at.step], later))
    for cost, placed in candidates(claim, at, ((step, 0) for step in steps), SKIP + AGAIN):
        step, slot = placed.step, placed.slot
        if cost > SKIP or not slot.is_carried or slot not in SLOTS[claim.role][0] or slot is slots.HEIGHT:
            continue
        if not (expected := slot.expected(step, placed.key)) or (slot.fits(step, placed.key, claim) and cost < AGAIN):
            continue
        if slot is not slots.EQUATION and len(expected.low) != len(term.written.numbers):
            continue
        count = sum(1 for _ in term.written.differences(expected)) if claim.role == "point" else 1
        if versions := slot.slipped(step, placed.key, term):
            slipped = step.changed(versions, (claim, step.index, slot, placed.key))
            slipped = with_its_norm(slipped) if slot.stage == PLAN else slipped
            unrounded = unrounded_step(placed._replace(step=slipped))
            yield from _taken(
                account,
                SLIP + cost + (count - 1 + (slot is slots.FIXED)) * HABIT,
                placed._replace(slip=True),
                unrounded,
            )
    for step in out_of_turn(at.step if at.stage > PLAN else at.step.previous) if not claim.is_untold else ():
        for cost, placed in candidates(claim, at, [(step, 0)], BACK):
            if (
                placed.slot in SLOTS[claim.role][0]
                and placed.slot.earns
                and cost < BACK
                and not misfit(claim, step, placed.slot, placed.key)
            ):
                yield from _taken(account, MISS + cost - AGAIN, placed._replace(slip=True, mistake="wrong-coordinate"))
