"""Named mistakes. Each is a step given a wrong input, and is named only if that yields what was written."""

from collections.abc import Iterator
from dataclasses import replace
from operator import ne
from typing import Any

from cdtutor.descent.methods import BY_NAME
from cdtutor.marking.judging import slots
from cdtutor.marking.judging.slots.slot import Slot, is_at
from cdtutor.marking.judging.steps import FAILURES, Step, attempted
from cdtutor.marking.judging.versions import Frame, Version
from cdtutor.marking.meaning.claims import Claim
from cdtutor.marking.meaning.rounding import Numbers, Range
from cdtutor.marking.meaning.values import Term, variable
from cdtutor.notation.expansion import expand
from cdtutor.notation.numbers import Point
from cdtutor.notation.tree import Name, Negative, Node, Num, children, substitute
from cdtutor.problems.objective import monomials_of
from cdtutor.problems.problem import Problem

_MOST_COORDINATES = 8
_CONFUSIONS = ("step-as-coordinate", "coordinate-as-step")  # not named where a lost sign would give the same


def out_of_turn(ended: Step | None) -> list[Step]:
    """The step after this one, if the student takes the directions in another order."""
    if not ended or not ended.ends_round or not (due := ended.next) or due.first.axis is None or not due.may_be_due:
        return []
    if "turns" not in ended.memo:
        order = due.first.problem.order
        orders = dict.fromkeys([order, order[::-1], *(order[i:] + order[:i] for i in range(len(order))[:4])])
        steps = [due.changed(attempted(lambda v, o=o: _in_order(v, o), due.versions), o) for o in orders]  # type: ignore[misc]
        ended.memo["turns"] = [step for step in steps if step.versions and step.first.axis != due.first.axis]
    return list(ended.memo["turns"])


def _in_order(version: Version, order: tuple[int, ...]) -> Version:
    problem = replace(version.problem, order=order, rule="cyclic")
    changed = replace(version, problem=problem, memory=BY_NAME[problem.method].start(problem), known=None)
    return changed if changed.move else version


def name(claim: Claim, step: Step, slot: Slot, key: Any, *, is_worked: bool) -> tuple[str, str | None]:
    """The mistake, and for a stopping test what was done wrong. Failing a name, it is the stage that failed.

    Where the step `is_worked`, the student has shown what they started from.
    """
    if slot in (slots.OBJECTIVE, slots.DATUM) or (not step.index and slot.stage == slots.POINT):
        return "setting", None
    if claim.result is None:
        return slot.mistake, None
    written = claim.result.written
    try:
        if slot is slots.MEASURE:
            return "norm", next((why for why, size in _sizes(step) if written.agrees(Range(size, size))), None)
        if slot.fits(step, key, claim):
            return "rounding", None
        if slot is slots.RESTRICTION and list(written.differences(slot.expected(step, key) or written.range)) == [0]:
            return "constant-term", None
        is_arithmetic = claim.flaw and claim.flaw.certain and not claim.flaw.other.uses_f
        right = slot.of(step.first, key)
        flipped = [(-right[0],)] if slot is slots.EQUATION else _signs_changed(right)
        is_sign = slot is not slots.SLOPE and any(is_at(claim, Range(each, each)) for each in flipped)
        for mistake, other in () if is_arithmetic else _wrong_inputs(step, slot, key, is_worked=is_worked):
            if slot.fits(step.changed([other]), key, claim):
                return slot.mistake if is_sign and mistake in _CONFUSIONS else mistake, None
        if is_sign:
            return "sign", None
    except FAILURES:
        pass
    return "derivative" if slot is slots.PROBE and key[2] else slot.mistake, None


def _signs_changed(numbers: Numbers) -> Iterator[Numbers]:
    for i, x in enumerate(numbers[:_MOST_COORDINATES]):
        if x:
            yield (*numbers[:i], -x, *numbers[i + 1 :])


def _wrong_inputs(step: Step, slot: Slot, key: Any, *, is_worked: bool) -> Iterator[tuple[str, Version]]:
    version, axis = step.versions[-1], step.first.axis
    if not step.has_search or slot.stage > slots.POINT:
        return
    if slot.stage >= slots.STEP:
        line = version.line
        for s in (version.stationary, *version.candidates()):
            is_inside = line.low <= s + version.here <= line.high
            yield "not-a-minimum" if is_inside else "out-of-bounds", version.having(alpha=s)
        if axis is not None and version.alpha and (x := version.start[axis]):
            confusions = list(zip(_CONFUSIONS, (version.alpha - x, version.alpha + x), strict=True))
            if isinstance(key, Frame):
                confusions = confusions[:1] if key.is_coordinate else confusions[1:]
            yield from ((mistake, version.having(alpha=s)) for mistake, s in confusions)
        yield "sign", version.having(alpha=-version.alpha)
    if not is_worked or slot is slots.REACHED:
        for mistake, start in _wrong_starts(step):
            other = replace(version, start=start, known=None, given={})
            yield mistake, other
            if slot.stage == slots.POINT:
                yield mistake, version.having(alpha=other.alpha)


def _wrong_starts(step: Step) -> Iterator[tuple[str, Point]]:
    version = step.versions[-1]
    start, fixed = version.start, [i for i in range(len(version.start)) if i != version.axis][:_MOST_COORDINATES]
    for earlier in list(step.earlier())[1 : len(start) + 1]:
        old = earlier.versions[-1].point
        yield "stale-coordinate", tuple(old[i] if i in fixed else x for i, x in enumerate(start))
        yield from (("stale-coordinate", (*start[:i], old[i], *start[i + 1 :])) for i in fixed)
    yield from (("sign", (*start[:i], -start[i], *start[i + 1 :])) for i in fixed if start[i])


def _sizes(step: Step) -> Iterator[tuple[str, Numbers]]:
    version, rule = step.versions[-1], step.first.problem.stop
    yield "no-root", (version.measure(rule) ** 2,)
    for earlier in list(step.earlier())[: 2 * len(version.start)]:
        yield "wrong-points", (replace(version, origin=earlier.versions[-1], known=version.move).measure(rule),)
    for kind in ("displacement", "max-norm", "value", "gradient"):
        yield "wrong-quantity", (version.measure(kind),)


def is_miscopy(problem: Problem, formula: Term) -> bool:
    """Whether this is the problem's f with one number or sign changed."""
    f = problem.objective
    node = substitute(formula.node, {variable(i): Name(name) for i, name in enumerate(f.variables)})
    ours, theirs = _numbers(f.formula), _numbers(node)
    if len(ours) == len(theirs) and sum(map(ne, ours, theirs, strict=True)) == 1:
        return True
    try:
        terms = None if formula.formula(f.variables) is None else expand(node, f.variables)
    except FAILURES:
        return False
    if terms is None or f.monomials is None:
        return False
    return len({powers for _, powers in set(monomials_of(terms)) ^ set(f.monomials)}) == 1


def _numbers(node: Node, sign: int = 1) -> list[object]:
    """Its numbers and names in order, each term's first with that term's sign."""
    if isinstance(node, Negative):
        return _numbers(node.operand, -sign)
    if isinstance(node, Num | Name):
        return [(sign, node.value if isinstance(node, Num) else node.name)]
    return [each for i, child in enumerate(children(node)) for each in _numbers(child, 1 if i else sign)]
