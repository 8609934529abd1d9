"""Judging a stopping test: the quantity, its size, and the comparison with ε."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import product
from operator import ge, gt, le, lt

from cdtutor.descent.stopping import Measure, measure
from cdtutor.errors import InputError
from cdtutor.marking.claims import Claim
from cdtutor.marking.comparing import Comparer
from cdtutor.marking.expressions import applied, free_names, is_function, stem
from cdtutor.marking.path import State, variants
from cdtutor.marking.values import judge_fact
from cdtutor.marking.verdicts import RESTATED, SKIPPED, UNLIKELY, WRONG, Finding, Reading
from cdtutor.notation.arithmetic import Undefined
from cdtutor.notation.numbers import Number, Point, root
from cdtutor.notation.tree import Call, Num, Power, Sum, ungrouped, walk

_RELATIONS = {"<": lt, "≤": le, ">": gt, "≥": ge}
_KINDS = ("displacement", "max-norm", "value", "gradient")


def judge_test(c: Comparer, state: State, claim: Claim) -> Iterator[Reading]:
    size = c.run.size
    ends: dict[int, tuple[State, float]] = {}
    if state.focus and not state.focus % size:
        ends[state.focus] = state, 0
    if state.done >= size and not claim.statement.row:
        ends.setdefault(state.done - state.done % size, (state, RESTATED + SKIPPED * bool(state.done % size)))
    readings = [_at(c, here, claim, end, cost) for end, (here, cost) in ends.items()]
    tested = state.measured is not None and state.measured[0] == state.done
    if not claim.statement.row and (state.done % size or tested or not state.done or state.open):
        for later in list(c.run.ahead(state, size - state.done % size))[-1:]:
            if not later.done % size:
                readings.append(_at(c, later, claim, later.done, SKIPPED / 2))
    yield from readings
    if any(reading.is_clean for reading in readings):
        return
    for end in range(state.done - state.done % size, 0, -size)[: 0 if claim.statement.row else 50]:
        if (reading := _at(c, state, claim, end, UNLIKELY)).is_clean and (state.done >= c.run.total and tested):
            yield reading
            break
    # Mid-round, or with no ε in sight, any true distance is a fair remark.
    is_component = _is_component(c, claim)
    if state.focus % size or not readings or is_component or (claim.comparison is None and not _names_the_round(claim)):
        for reading in judge_fact(c, state, claim):
            holds = _comparison_holds(state, claim, [c.written(claim.links[-1]).values[0]])
            decisive = is_component and claim.comparison is not None and state.focus and not state.focus % size
            findings = (
                tuple(replace(f, credits=(("test", state.focus - 1),)) for f in reading.findings)
                if decisive
                else reading.findings
            )
            yield from [replace(reading, findings=findings).dearer(SKIPPED)] if holds else []


def _names_the_round(claim: Claim) -> bool:
    """‖X₂ − X₀‖ is the test's own quantity, unlike ‖X − X*‖ or a column of changes in f."""
    head = claim.whole[0].node
    starred = any(name.label == "*" for name in free_names(head))
    return not starred and (claim.statement.role == "test" or _kind(claim) in ("displacement", "max-norm"))


def _is_component(c: Comparer, claim: Claim) -> bool:
    """|x₁⁽¹⁾ − x₁⁽⁰⁾| or |3 − 1|: one coordinate at a time."""
    head = ungrouped(claim.whole[0].node)
    if claim.subject:
        return claim.subject.name.partition("_")[2] in c.problem.variables
    if not isinstance(head, Call) or head.function != "abs" or _kind(claim) == "value":
        return False
    found = list(free_names(head))
    return all(c.dialect.variable(name) is not None for name in found) and not any(
        hasattr(n, "items") and len(n.items) > 1 for n in walk(head)
    )


def _kind(claim: Claim) -> str | None:
    """The quantity that the notation names, if it does."""
    head = claim.whole[0].node
    found = [
        n.function if (n := applied(part)) else part for part in walk(head) if applied(part) or hasattr(part, "primes")
    ]
    if any(stem(name.name) == "nabla" for name in found):  # type: ignore[union-attr]
        return "gradient"
    if any(is_function(name) or name.name in ("Delta_f", "Delta_F") for name in found):  # type: ignore[union-attr,arg-type]
        return "value"
    inner = head.base if isinstance(head, Power) else head
    return {"norm": "displacement", "maxnorm": "max-norm", "max": "max-norm"}.get(getattr(inner, "function", ""))


def _measures(state: State, pairs: list[tuple[Point | None, Point | None]], kind: str) -> list[Measure]:
    found = []
    for before, after in pairs:
        try:
            found += [measure(state.problem, before, after, kind)] if before and after else []
        except (Undefined, InputError):
            continue
    return found


def _sizes(c: Comparer, state: State, start: int, end: int, kind: str) -> list[Number]:
    """From the student's own points, and from the values of f that they wrote."""
    before, after = variants(state.trail[start]), variants(state.trail[end])
    pairs = (
        list(product(before, after))
        if len(before) * len(after) <= 36
        else [(before[0], after[0]), (before[-1], after[-1]), (before[-1], after[0]), (before[0], after[-1])]
    )
    sizes = [found.size for found in _measures(state, pairs, kind)]  # type: ignore[arg-type]
    if kind == "value":
        old, new = (
            state.values.get(j, ((), False))[0] or (state.problem.objective(points[0]),)
            for j, points in ((start, before), (end, after))
        )
        sizes += [abs(a - b) for a in old for b in new]
    return sizes


def _at(c: Comparer, state: State, claim: Claim, end: int, cost: float) -> Reading:
    run, problem, start = c.run, c.problem, end - c.run.size
    head, links = ungrouped(claim.whole[0].node), claim.links
    power = 2 if isinstance(head, Power) and isinstance(head.base, Call) and head.base.function == "norm" else 1
    is_test = problem.eps is not None and (claim.comparison is not None or not claim.statement.row)
    named = _kind(claim)
    kinds = (
        [problem.stop]
        if is_test and (claim.comparison or named in (None, problem.stop))
        else list(dict.fromkeys((named or problem.stop, *(() if named == "value" or named == "gradient" else _KINDS))))
    )
    true = [
        m.size**power
        for kind in kinds
        for m in _measures(replace(state, problem=problem), [(run.point(start), run.point(end))], kind)
    ]
    own = [value**power for kind in kinds for value in _sizes(c, state, start, end, kind)]
    if isinstance(head, Sum):  # a change in f, with its sign
        true, own = true + [-x for x in true], own + [-x for x in own]
    carried = [value for habit, value in _slips(c, state, start, end) if habit == state.habit] if state.habit else []
    carried += state.measured[1] if state.measured and state.measured[0] == end else ()
    tainted = state.slipped or any(state.values.get(j, ((), False))[1] for j in (start, end))
    chain = c.numbers(links, true, own, replace(state, slipped=tainted))
    if chain.fault is not None and carried:
        chain = min(
            chain, c.numbers(links, true, own + carried, replace(state, slipped=True)), key=lambda option: option.cost
        )
    credit, about, habit = ("test", end - 1), {}, state.habit
    if chain.fault is not None:
        link = links[chain.fault]
        habit = next((name for name, value in _slips(c, state, start, end) if c.is_number(link, value)), "")
        if chain.fault and chain.expected is not None and c.is_number(link, chain.expected**2):
            habit = "no-root"
        mistake = "rounding" if c.is_number(link, chain.expected) else "norm"
        about = {
            "mistake": mistake,
            "detail": habit.partition(":")[0] or None,
            "expected": None if chain.expected is None else Num(chain.expected),
        }
        cost += RESTATED * (not habit)
    findings = chain.findings(claim, credit, **about)
    values = [root(abs(x)) if power == 2 else abs(x) for x in chain.carried]
    if not _comparison_holds(state, claim, values):
        findings, cost = (*findings, _wrong_decision(claim, credit)), cost + WRONG
    stopped = (
        claim.comparison is not None and claim.comparison[0] in "<≤" and all(f.verdict != "wrong" for f in findings)
    )
    return Reading(
        replace(
            state, measured=(end, tuple(values)), habit=habit or state.habit, stopped=end if stopped else state.stopped
        ),
        findings,
        cost + chain.cost,
    )


def _slips(c: Comparer, state: State, start: int, end: int) -> Iterator[tuple[str, Number]]:
    """Other things that students measure in its place."""
    stop = c.problem.stop
    if stop in ("displacement", "gradient"):
        yield from (("no-root", size**2) for size in _sizes(c, state, start, end, stop)[:6])
    for other in dict.fromkeys((end - 1, 0, start - 1, start + 1)):
        if 0 <= other < end and other != start:
            yield from (
                (f"wrong-points:{end - other if other else 'start'}", size)
                for size in _sizes(c, state, other, end, stop)[:6]
            )
    for kind in _KINDS[:3] if c.problem.objective.is_quadratic or stop != "value" else _KINDS[:2]:
        if kind != stop:
            yield from ((f"wrong-quantity:{kind}", size) for size in _sizes(c, state, start, end, kind)[:6])


def _comparison_holds(state: State, claim: Claim, values: list[Number]) -> bool:
    if claim.comparison is None:
        return True
    relation, bound, _ = claim.comparison
    bounds = [limit for limit in (bound, state.problem.eps) if limit is not None]
    if state.problem.eps is not None and all(value == state.problem.eps for value in values):
        return relation == ("≥" if state.problem.strict else "≤")  # at a tie, the sign is the decision
    return any(all(_RELATIONS[relation](value, limit) for limit in bounds) for value in values)


def _wrong_decision(claim: Claim, credit: tuple[str, int]) -> Finding:
    assert claim.comparison
    return Finding(
        claim,
        claim.comparison[2],
        "wrong",
        (credit,),
        "stop-decision",
        "goes-on" if claim.comparison[0] in "<≤" else "stops",
    )
