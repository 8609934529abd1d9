"""Learning what a column, or a name of the student's own, holds: from the slots that most of its numbers fill."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Sequence
from dataclasses import replace

from cdtutor.marking.judging import slots
from cdtutor.marking.judging.align import Placed
from cdtutor.marking.meaning.claims import UNTOLD, Claim, Role
from cdtutor.marking.reading.letters import stem

_ROLES: dict[slots.Slot | None, Role] = {
    slots.LEVEL: "value",
    slots.MEASURE: "test",
    slots.ALPHA: "step",
    slots.SLOPE: "slope",
    slots.REACHED: "point",
    slots.GRADIENT: "gradient",
    slots.DIRECTION: "direction",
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
    return [p._replace(claim=replace(p.claim, role=roles[p.claim])) if p.claim in roles else p for p in history]


def is_settled(before: Placed, after: Placed) -> bool:
    """Whether the claim already fills the slot that its new role asks for."""
    return before is after or (_ROLES.get(after.slot) == after.claim.role and after.slot is not slots.REACHED)


def _series(claim: Claim) -> Hashable:
    if claim.statement.column and claim.role in (*UNTOLD, "step", "point"):
        return claim.statement.column, claim.result and claim.result.shape
    if claim.role in UNTOLD and claim.name and claim.result:
        return stem(claim.name.name), claim.result.shape
    return None


def _role(members: list[Placed]) -> Role | None:
    """A slot must hold most of them, by numbers that could hardly be there by chance."""
    first = members[0].claim
    fills = [member for member in members if member.slot in _ROLES]
    votes = Counter(_ROLES[member.slot] for member in fills)
    for role, count in votes.most_common(1):
        numbers = {m.claim.result.written.numbers for m in fills if m.claim.result and _ROLES[m.slot] == role}
        is_telling = len(numbers) > 1 or any(x and x != int(x) for each in numbers for x in each)
        if 2 * count >= len(members) and (is_telling or first.role == role) and (members[1:] or first.statement.column):
            return role
    return "remark" if first.role == "step" and len(members) > 2 and 3 * len(fills) < len(members) else None
