"""Judging a stopping test: the quantity, its size, and the comparison with ε."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import islice, product
from operator import ge, gt, le, lt

from cdtutor.descent.stopping import Measure, measure
from cdtutor.errors import InputError
from cdtutor.marking import mistakes
from cdtutor.marking.claims import Claim
from cdtutor.marking.comparing import Comparer
from cdtutor.marking.expressions import free_names, has_vector, is_function, stem
from cdtutor.marking.facts import errors, judge_fact
from cdtutor.marking.path import State, variants
from cdtutor.marking.results import number_findings
from cdtutor.marking.verdicts import RESTATED, SKIPPED, UNLIKELY, WRONG, Chain, Finding, Reading, unplaced
from cdtutor.notation.arithmetic import Undefined
from cdtutor.notation.numbers import Number, Point, root
from cdtutor.notation.tree import Call, Name, Node, Num, Power, Sum, ungrouped, walk

_RELATIONS = {"<": lt, "≤": le, ">": gt, "≥": ge}
_KINDS = ("displacement", "max-norm", "value", "gradient")


def judge_test(c: Comparer, state: State, claim: Claim) -> Iterator[Reading]:
    if _is_starred(claim) and claim.comparison is None:  # ‖X − X*‖ is no stopping test
        chain = c.numbers(claim.links, [], errors(c, state), state)
        yield Reading(state, chain.findings(claim), RESTATED) if chain.fault is None else unplaced(state, claim)
        return
    size = c.run.size
    ends: dict[int, tuple[State, float]] = {}
    if state.focus and not state.focus % size:
        ends[state.focus] = state, 0
    if state.done >= size and not claim.in_row:
        ends.setdefault(state.done - state.done % size, (state, RESTATED + SKIPPED * bool(state.done % size)))
    readings = [_at(c, here, claim, end, cost) for end, (here, cost) in ends.items()]
    tested = state.measured is not None and state.measured[0] == state.done
    if not claim.in_row and (state.done % size or tested or not state.done or state.open):
        for later in list(c.run.ahead(state, size - state.done % size))[-1:]:
            if not later.done % size:
                readings.append(_unseen(c, later, claim, SKIPPED / 2))
    yield from readings
    if any(reading.is_clean for reading in readings):
        return
    for end in range(state.done - state.done % size, 0, -size)[: 0 if claim.in_row else 50]:
        if (reading := _at(c, state, claim, end, UNLIKELY)).is_clean and (
            (state.done >= c.run.total and tested) or (state.measured or (0,))[0] < end
        ):
            yield reading
            break
    yield from () if claim.in_row else _further(c, state, claim)
    # Mid-round, or with no ε in sight, any true distance is a fair remark.
    is_component = _is_component(c, claim)
    is_remark = state.focus % size or not readings or (claim.comparison is None and not _names_the_round(claim))
    if (is_component or is_remark) and _comparison_holds(state, claim, c.written(claim.links[-1]).values[:1]):
        decides = is_component and claim.comparison is not None and state.focus and not state.focus % size
        for reading in judge_fact(c, state, claim):
            findings = (replace(f, credits=(("test", state.focus - 1),)) if decides else f for f in reading.findings)
            yield Reading(reading.state, tuple(findings), reading.cost + SKIPPED)


def _further(c: Comparer, state: State, claim: Claim) -> Iterator[Reading]:
    """Rounds were left out before it. One digit would fit one of them by chance too often."""
    if claim.comparison is None or not any(_is_telling(link.node) for link in claim.links):
        return
    ends = (later for later in c.run.ahead(state, c.run.horizon(state)) if not later.done % c.run.size)
    readings = (_unseen(c, later, claim, UNLIKELY) for later in ends if later.done <= c.run.total)
    yield from islice((reading for reading in readings if reading.is_clean), 1)


def _unseen(c: Comparer, later: State, claim: Claim, cost: float) -> Reading:
    """As the test of a round whose points are not shown. Short decimals allow so much that the result must fit too."""
    reading = _at(c, later, claim, later.done, cost)
    if not reading.is_clean:
        return reading
    result = _chain(c, later, replace(claim, links=claim.links[-1:]), later.done - c.run.size, later.done)
    return reading.dearer(result.cost)


def _is_telling(node: Node) -> bool:
    digits = "".join(part.text for part in walk(node) if isinstance(part, Num))
    return len(digits.replace(".", "").replace(",", "").lstrip("0")) > 1


def _names_the_round(claim: Claim) -> bool:
    """‖X₂ − X₀‖ is the test's own quantity, unlike ‖X − X*‖ or a column of changes in f."""
    return not _is_starred(claim) and (claim.statement.role == "test" or _kind(claim) in ("displacement", "max-norm"))


def _is_starred(claim: Claim) -> bool:
    return any(name.label == "*" for name in free_names(claim.whole[0].node))


def _is_component(c: Comparer, claim: Claim) -> bool:
    """|x₁⁽¹⁾ − x₁⁽⁰⁾| or |3 − 1|: one coordinate at a time."""
    head = ungrouped(claim.whole[0].node)
    if claim.subject:
        return claim.subject.name.partition("_")[2] in c.problem.variables
    if not isinstance(head, Call) or head.function != "abs" or _kind(claim) == "value":
        return False
    return all(c.dialect.variable(name) is not None for name in free_names(head)) and not has_vector(head)


def _kind(claim: Claim) -> str | None:
    """The quantity that the notation names, if it does."""
    head = claim.whole[0].node
    found = [part for part in walk(head) if isinstance(part, Name)]
    if any(stem(name.name) == "nabla" for name in found):
        return "gradient"
    if any(is_function(name) or name.name in ("Delta_f", "Delta_F") for name in found):
        return "value"
    inner = head.base if isinstance(head, Power) else head
    return {"norm": "displacement", "maxnorm": "max-norm", "max": "max-norm"}.get(getattr(inner, "function", ""))


def _measures(state: State, pairs: Iterable[tuple[Point | None, Point | None]], kind: str) -> list[Measure]:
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
    if len(before) * len(after) > 36:
        before, after = [before[0], before[-1]], [after[0], after[-1]]
    sizes = [found.size for found in _measures(state, product(before, after), kind)]
    if kind == "value":
        old, new = (
            state.values.get(j, ((), False))[0] or (state.problem.objective(points[0]),)
            for j, points in ((start, before), (end, after))
        )
        sizes += [abs(a - b) for a in old for b in new]
    return sizes


def _quantities(c: Comparer, claim: Claim) -> list[str]:
    """A test must measure what the problem asks for. A mere remark may measure what its notation says."""
    stop, named = c.problem.stop, _kind(claim)
    is_test = c.problem.eps is not None and (claim.comparison is not None or not claim.in_row)
    if is_test and (claim.comparison or named in (None, stop)):
        return [stop]
    return [named] if named in ("value", "gradient") else list(dict.fromkeys((named or stop, *_KINDS)))


def _power(claim: Claim) -> int:
    head = ungrouped(claim.whole[0].node)
    return 2 if isinstance(head, Power) and isinstance(head.base, Call) and head.base.function == "norm" else 1


def _chain(c: Comparer, state: State, claim: Claim, start: int, end: int) -> Chain[Number]:
    kinds, power, on_path = _quantities(c, claim), _power(claim), replace(state, problem=c.problem)
    ends = [(c.run.point(start), c.run.point(end))]
    true = [found.size**power for kind in kinds for found in _measures(on_path, ends, kind)]
    own = [size**power for kind in kinds for size in _sizes(c, state, start, end, kind)]
    if isinstance(ungrouped(claim.whole[0].node), Sum):  # a change in f, with its sign
        true, own = true + [-x for x in true], own + [-x for x in own]
    tainted = state.slipped or any(state.values.get(j, ((), False))[1] for j in (start, end))
    chain = c.numbers(claim.links, true, own, replace(state, slipped=tainted))
    if chain.fault is None:
        return chain
    # A wrong measure that has been marked once may be kept to.
    carried = [value for habit, value in _slips(c, state, start, end) if habit == state.habit] if state.habit else []
    carried += state.measured[1] if state.measured and state.measured[0] == end else ()
    kept_to = c.numbers(claim.links, true, own + carried, replace(state, slipped=True)) if carried else chain
    return kept_to if kept_to.cost < chain.cost else chain


def _at(c: Comparer, state: State, claim: Claim, end: int, cost: float) -> Reading:
    """As the test of the round that ends after so many searches."""
    start, credit, habit = end - c.run.size, ("test", end - 1), ""
    chain = _chain(c, state, claim, start, end)
    findings = chain.findings(claim, credit)
    if chain.fault is not None:
        link, expected = claim.links[chain.fault], chain.expected
        habit = mistakes.name(_slips(c, state, start, end), partial(c.is_number, link), "")
        if chain.fault and expected is not None and c.is_number(link, expected**2):
            habit = "no-root"
        findings = number_findings(c, claim, chain, credit, iter(()), "norm", detail=habit.partition(":")[0] or None)
        cost += RESTATED * (not habit)
    values = tuple(root(abs(x)) if _power(claim) == 2 else abs(x) for x in chain.carried)
    if not _comparison_holds(state, claim, values):
        findings, cost = (*findings, _wrong_decision(claim, credit)), cost + WRONG
    reading = Reading(replace(state, measured=(end, values), habit=habit or state.habit), findings, cost + chain.cost)
    stops = claim.comparison is not None and claim.comparison[0] in "<≤" and reading.is_clean
    return replace(reading, state=replace(reading.state, stopped=end)) if stops else reading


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


def _comparison_holds(state: State, claim: Claim, values: Sequence[Number]) -> bool:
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
