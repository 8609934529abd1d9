"""Judging a value of f or φ."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import islice

from cdtutor.errors import InputError
from cdtutor.marking import mistakes
from cdtutor.marking.claims import Claim
from cdtutor.marking.comparing import Comparer
from cdtutor.marking.expressions import Shapeless, Vector, free_names, stem
from cdtutor.marking.functions import Function
from cdtutor.marking.links import Link
from cdtutor.marking.locating import locate
from cdtutor.marking.path import Search, State, first, variants
from cdtutor.marking.precision import Written
from cdtutor.marking.results import number_findings
from cdtutor.marking.verdicts import (
    RESTATED,
    SKIPPED,
    UNLIKELY,
    Chain,
    Credit,
    Finding,
    Reading,
    accepted,
    unchecked,
    unplaced,
)
from cdtutor.notation.arithmetic import Undefined
from cdtutor.notation.numbers import Number, Point
from cdtutor.notation.tree import Name, Node, Power, ungrouped


def defined(function: Callable[[Point], Number], points: Iterable[Point | None]) -> list[Number]:
    values = []
    for point in points:
        try:
            values += [function(point)] if point else []
        except (Undefined, InputError):
            continue
    return values


def _labelled(state: State, node: Node) -> int | None:
    """The point that the student has given this name."""
    node = ungrouped(node)
    return state.labels.get((node.name, node.label)) if isinstance(node, Name) else None


def _findings(c: Comparer, claim: Claim, chain: Chain[Number], credit: Credit, stage: str) -> tuple[Finding, ...]:
    return number_findings(c, claim, chain, credit, mistakes.of_value(chain.expected), stage)


def _reading(c: Comparer, state: State, claim: Claim, index: int, cost: float, more: Sequence[Number] = ()) -> Reading:
    """As f after so many searches."""
    return _noted(c, state, claim, _at(c, state, claim, index, more), index, cost)


def _noted(c: Comparer, state: State, claim: Claim, chain: Chain[Number], index: int, cost: float) -> Reading:
    """A wrong value is not something that later points follow from."""
    credit = ("value", max(index - 1, 0)) if index or chain.fault is not None else ("start", 0)
    values = {**dict(list(state.values.items())[-8:]), index: (tuple(chain.carried), chain.verdicts[-1] != "right")}
    return Reading(replace(state, values=values), _findings(c, claim, chain, credit, "value"), cost + chain.cost)


def _at(c: Comparer, state: State, claim: Claim, index: int, more: Sequence[Number] = ()) -> Chain[Number]:
    earlier, was_wrong = state.values.get(index, ((), False))
    own = [*defined(state.problem.objective, variants(state.trail[index])), *more, *earlier]
    if (search := state.last) and index == state.done:
        phis = (source for source in search.sources if not source.order)
        own += [value for phi in phis for alpha in search.alphas if (value := phi.at(alpha)) is not None]
    true = defined(c.problem.objective, [c.run.point(index)])
    return c.numbers(claim.links, true, own, replace(state, slipped=True) if was_wrong else state)


def judge_value(c: Comparer, state: State, claim: Claim) -> Iterator[Reading]:
    node, run = claim.argument, c.run
    if node is not None and not any(free_names(node)):
        yield from _spelt_out(c, state, claim, node)
        return
    known = _labelled(state, node) if node else None
    places = {state.focus: 0.0}
    if not claim.in_row and known is None:
        places.setdefault(state.done, RESTATED)
    elif not claim.in_row and known is not None and known <= state.done:
        places[known] = 0.0
    readings = [
        _reading(c, state, claim, index, cost + RESTATED / 2 * (known not in (None, index)))
        for index, cost in places.items()
    ]
    yield from readings
    if any(reading.is_clean for reading in readings) or (claim.in_row and not state.astray):
        return
    is_starred, is_numbered = _naming(c, claim)
    is_owed = state.focus > 0 and state.focus not in state.values  # the point just spoken of has had no value yet
    if known is None and (is_numbered or not is_owed or claim.statement.is_listed):
        earlier = (_reading(c, state, claim, index, SKIPPED) for index in range(state.done, -1, -1)[:100])
        yield from islice((reading for reading in earlier if reading.is_clean), 1)
    if known is None:
        is_expected = is_starred or state.open or not is_owed
        reach = run.horizon(state) if is_starred else run.size if is_expected else -state.done % run.size
        for count, later in enumerate(run.ahead(state, reach), 1):
            if (chain := _at(c, later, claim, later.done)).fault is None:
                yield _noted(
                    c, later if count <= run.size else state, claim, chain, later.done, SKIPPED + RESTATED * count
                )
                break
    may_be_least = is_starred or (not is_numbered and (not is_owed or state.done >= run.total))
    optimum = run.solution.analysis.optimum if may_be_least else None
    if optimum and c.numbers(claim.links, [optimum.value], [], state).fault is None:
        yield accepted(state, claim, SKIPPED / 2)
    if state.open and c.numbers(claim.links, [], constants(state.open.sources), state).fault is None:
        yield accepted(state, claim)


def _naming(c: Comparer, claim: Claim) -> tuple[bool, bool]:
    """Whether it is called the least value, and otherwise whether it or its point has a number."""
    node = claim.argument
    names = [name for name in (claim.subject, *(free_names(node) if node else ())) if name]
    if any(name.label == "*" or name.name.endswith(("min", "opt", "*")) for name in names):
        return True, False
    others = (name for name in names if name.name not in c.problem.variables)
    return False, isinstance(node, Power) or any(name.label or name.name[-1].isdigit() for name in others)


def constants(functions: Iterable[Function]) -> list[Number]:
    return [f.coefficients[0] for f in functions if f.coefficients and len(f.coefficients) == 1]


def _spelt_out(c: Comparer, state: State, claim: Claim, node: Node) -> Iterator[Reading]:
    """f(3, 1.5) or φ(3). It may be tried anywhere, but if the point is the run's, it places the student too."""
    try:
        where = c.dialect.value(node)
    except (KeyError, Shapeless):
        return
    link = c.part(node, claim.whole[0])
    if not isinstance(where, Vector):
        if len(c.problem.variables) > 1 or stem(claim.subject.name if claim.subject else "") != "f":
            yield from on_the_line(c, state, claim, link, 0)
            return
        where = Vector((where,))
    exact = defined(state.problem.objective, [tuple(where)])
    placed = [reading for reading in locate(c, state, claim, link) if reading.is_clean] if len(where) > 1 else []
    for point in placed:
        value = _reading(c, point.state, claim, point.state.focus, point.cost, exact)
        yield replace(value, findings=(*value.findings, *(replace(f, line=claim.line) for f in point.findings)))
    chain = c.numbers(claim.links, [*exact, *_nearby(c, link, state)], [], state)
    if not exact:
        yield unchecked(state, claim, InputError("formula.undefined"))
    elif not placed or chain.fault is None:
        credit = ("start" if chain.fault is None else "value", max(state.done - 1, 0))
        yield Reading(state, _findings(c, claim, chain, credit, "value"), SKIPPED * 2 + chain.cost)


def _nearby(c: Comparer, link: Link, state: State) -> list[Number]:
    """f at the other points that the solution itself names, should the written point be one of them, rounded."""
    analysis, search = c.run.solution.analysis, state.search
    points = [place.point for place in (analysis.optimum, analysis.better) if place]
    if search and search.sources:
        line = c.run.line(first(search.base), search.frame)
        points += map(line.at, search.sources[0].candidates(state.problem, search.frame.direction))
    return defined(state.problem.objective, [point for point in points if c.written(link).matches(point)])


def on_the_line(c: Comparer, state: State, claim: Claim, link: Link, order: int) -> Iterator[Reading]:
    """φ(3), or φ′(0)."""
    searches = [state.search] if state.search else []
    if not state.open:
        searches += [c.run.begin(state, frame) for frame in c.run.frames(c.run.due(state))]
    kind, stage = ("working", "derivative") if order else ("value", "value")
    for rank, search in enumerate(searches):
        own = _values_along(c, state, search, c.written(link), order)
        chain = c.numbers(claim.links, [], own, state)
        if chain.fault is None:
            yield Reading(state, chain.findings(claim, ("start", 0)), RESTATED * rank)
            return
        if own and not rank and search.stage:
            yield Reading(state, _findings(c, claim, chain, (kind, search.index), stage), chain.cost)
    if not order and claim.subject and stem(claim.subject.name) in "fF":  # f(2) may be "f after round 2"
        yield from (
            reading.dearer(SKIPPED) for reading in judge_value(c, state, replace(claim, arguments=(Name("X0"),)))
        )
    else:
        yield unplaced(state, claim).dearer(UNLIKELY * 2)


def _values_along(c: Comparer, state: State, search: Search, alpha: Written, order: int) -> list[Number]:
    """At α as it was written, and at whatever it may have been rounded from."""
    sources = [*search.sources, *c.run.true_function(search.index, search.frame)]
    known, problem, direction = list(search.alphas), state.problem, search.frame.direction
    for source in sources[:1]:
        known += [*source.minimisers(problem, direction), *source.candidates(problem, direction)]
    alphas = [alpha.values[0], *(x for x in known if alpha.agrees(0, x))]
    forms = (form for source in sources for form in source.derived(order)[: None if order else 1])
    return [value for form in forms for x in alphas if (value := form.at(x)) is not None]
