"""Learning what a column, or a name of the student's own, holds: from the slots that most of its numbers fill."""

import re
from collections import Counter, defaultdict
from collections.abc import Hashable, Sequence
from dataclasses import replace
from itertools import pairwise
from operator import attrgetter

from cdtutor.marking.judging import slots
from cdtutor.marking.judging.positions import Placed
from cdtutor.marking.meaning.claims import UNTOLD, Claim, Role
from cdtutor.marking.meaning.names import STEPS
from cdtutor.marking.meaning.rounding import Numbers
from cdtutor.marking.reading.letters import stem

_WORD = re.compile(r"[^\W\d_\u2e80-\ud7ff]{2,}|[\u2e80-\ud7ff]{2}(?![\u2e80-\ud7ff])")
_ROLES: dict[slots.Slot, Role] = {
    slots.LEVEL: "value",
    slots.MEASURE: "test",
    slots.ALPHA: "step",
    slots.SLOPE: "slope",
    slots.REACHED: "point",
    slots.GRADIENT: "gradient",
    slots.DIRECTION: "direction",
    slots.RESIDUAL: "residual",
    slots.CHANGE: "change",
    slots.QUANTITY: "quantity",
}


def learnt(history: Sequence[Placed]) -> list[Placed]:
    """With each claim in the role of its series. A column that follows the run in no way is no part of it."""
    series: dict[Hashable, list[Placed]] = defaultdict(list)
    for placed in history:
        if key := _series(placed.claim):
            series[key].append(placed)
    roles: dict[Claim, Role] = {}
    for members in series.values():
        if role := _role(members):
            roles |= dict.fromkeys((member.claim for member in members if member.claim.role != role), role)
    changed = {claim: replace(claim, role=role) for claim, role in roles.items()}
    changed |= {claim: replace(claim, is_new=True) for claim in _out_of_habit(history)}
    return [placed._replace(claim=changed[placed.claim]) if placed.claim in changed else placed for placed in history]


def _out_of_habit(history: Sequence[Placed]) -> list[Claim]:
    """The one kept coordinate, or point in mid-round, of a writer who gives only results and seems to end early.

    A search from a stale coordinate finds the old value again, and what follows is the right run, a round late.
    """
    steps = [p for p in history if p.slot and p.step.index and not (p.is_glance or p.slip)]
    last = max((p.step for p in steps), key=attrgetter("index"), default=None)
    if not last or last.slipped or any(p.slot is slots.ALPHA and p.claim.role == "step" for p in steps):
        return []
    kept = [i for i, p in enumerate(steps) if p.slot is slots.FIXED or (p.slot is slots.KEPT and not p.step.ends_round)]
    odd = kept or [i for i, p in enumerate(steps) if p.slot is slots.REACHED and not p.step.ends_round]
    if not odd or (first := steps[odd[0]]).slot is slots.FIXED:
        return []
    if any(steps[i].step.index - (steps[i].slot is slots.FIXED) != first.step.index for i in odd):
        return []
    usual = slots.COORDINATE if kept else slots.REACHED
    missing = set(range(1, last.index)) - {p.step.index for p in steps if p.slot.earns == "result"}
    is_short = last.index < len(last.run.steps) - 1 or (kept and missing == {first.step.index + 1})
    return [first.claim] if is_short and any(p.slot is usual and p.step.ends_round for p in steps[: odd[0]]) else []


def is_settled(before: Placed, after: Placed) -> bool:
    """Whether the claim already fills the slot that its new role asks for."""
    return before is after or (
        not after.claim.is_new and _ROLES.get(after.slot) == after.claim.role and after.slot is not slots.REACHED
    )


def _series(claim: Claim) -> Hashable:
    if claim.statement.column and claim.role in (*UNTOLD, "step", "point", "distance"):
        return claim.statement.column, claim.result and claim.result.shape
    if claim.role in (*UNTOLD, "direction") and claim.name and claim.result:
        return stem(claim.name.name), claim.result.shape
    if claim.role == "step" and claim.name:
        return stem(claim.name.name)
    if claim.is_untold and claim.result and (words := _WORD.findall(claim.statement.before.lower())):
        return *words[-1 - (len(words[-1]) < 3) :], claim.result.shape  # its subject is a word
    return None


def _role(members: list[Placed]) -> Role | None:
    """A slot must hold most of them, by numbers that could hardly be there by chance."""
    first = members[0].claim
    if first.role == "direction":  # p₀ is a point if it is the start
        is_start = first.name and first.name.name.endswith("0") and not members[0].at.step.index
        return "point" if is_start and slots.REACHED.fits(members[0].at.step, None, first) else None
    fills = [member for member in members if member.slot in _ROLES]
    if first.role == "step" and not first.statement.column:
        return "remark" if _is_no_step(members, fills) else None
    # Words are read by no rule, so they must be borne out more fully than a name or a column.
    is_labelled = first.name is not None or first.statement.column is not None
    for role, count in Counter(_ROLES[member.slot] for member in fills).most_common(1):
        numbers = {m.claim.result.written.numbers for m in fills if m.claim.result and _ROLES[m.slot] == role}
        is_telling = len(numbers - {(0,), (1,)}) > 1 or any(map(_is_telling, numbers))
        is_series = members[1:] or first.statement.column or role == "test"
        is_most = 2 * count >= len(members) and (is_labelled or (count + 1 >= len(members) and role != "change"))
        is_most &= role != "change" or count >= min(len(members), 2)  # there are so many changes that one may fit
        if is_most and (is_telling or first.role == role) and is_series:
            return role
    return "remark" if first.role == "step" and len(members) > 2 and 3 * len(fills) < len(members) else None


def _is_no_step(members: list[Placed], fills: list[Placed]) -> bool:
    """Whether a letter that could be α counts the rounds, or is no usual one and is seldom α."""
    values = [member.claim.result.written.numbers[0] for member in members if member.claim.result]
    is_counter = values[0] in (0, 1) and all(b == a + 1 for a, b in pairwise(values))
    right = sum(not (member.slip or member.step.slipped) for member in fills)
    is_usual = stem(members[0].claim.letter) in STEPS
    return len(members) > 2 and (
        (is_counter and right < len(members)) or (not is_usual and 2 * len(fills) <= len(members))
    )


def _is_telling(numbers: Numbers) -> bool:
    return any(x and x != int(x) for x in numbers) or sum(map(bool, numbers)) > 1
