"""Judging the value of f, and the other numbers that a calculation may mention."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import accumulate
from operator import mul

from cdtutor.descent.matrices import diagonalise
from cdtutor.descent.polynomial import Polynomial
from cdtutor.descent.quadratic import hessian_and_linear
from cdtutor.descent.search import curvature, steepness
from cdtutor.errors import InputError
from cdtutor.marking import mistakes
from cdtutor.marking.claims import Claim, Link
from cdtutor.marking.comparing import Comparer
from cdtutor.marking.expressions import Shapeless, Vector, applied, free_names, stem
from cdtutor.marking.path import Search, State, first, variants
from cdtutor.marking.points import locate
from cdtutor.marking.results import number_findings
from cdtutor.marking.verdicts import RESTATED, SKIPPED, UNLIKELY, Chain, Reading, accepted, after, unchecked
from cdtutor.notation.arithmetic import Undefined
from cdtutor.notation.numbers import Number, Point, distance, minus
from cdtutor.notation.tree import Brackets, Name, Node, Power, ungrouped


def defined(function: Callable[[Point], Number], points: list[Point | None] | list[Point]) -> list[Number]:
    values = []
    for point in points:
        try:
            values += [function(point)] if point else []
        except (Undefined, InputError):
            continue
    return values


def labelled(state: State, node: Node) -> int | None:
    """The point that the student has given this name."""
    node = ungrouped(node)
    return state.labels.get((node.name, node.label)) if isinstance(node, Name) else None


def _reading(c: Comparer, state: State, claim: Claim, chain: Chain[Number], index: int, cost: float) -> Reading:
    """A wrong value is not something that later points follow from."""
    credit = ("value", max(index - 1, 0)) if index or chain.fault is not None else ("start", 0)
    findings = number_findings(c, claim, chain, credit, mistakes.of_value(chain.expected), "value")
    values = {**dict(list(state.values.items())[-8:]), index: (tuple(chain.carried), chain.verdicts[-1] != "right")}
    return Reading(replace(state, values=values), findings, cost + chain.cost)


def _at(c: Comparer, state: State, claim: Claim, index: int, more: list[Number] = []) -> Chain[Number]:  # noqa: B006
    earlier, was_wrong = state.values.get(index, ((), False))
    own = defined(state.problem.objective, variants(state.trail[index])) + more + list(earlier)
    if (search := state.last) and index == state.done:
        own += [
            value
            for source in search.sources
            if not source.order
            for alpha in search.alphas
            if (value := source.at(alpha)) is not None
        ]
    true = defined(c.problem.objective, [c.run.point(index)])
    return c.numbers(claim.links, true, own, replace(state, slipped=True) if was_wrong else state)


def judge_value(c: Comparer, state: State, claim: Claim) -> Iterator[Reading]:
    arguments, run = claim.arguments, c.run
    node = None if not arguments else Brackets(arguments) if len(arguments) > 1 else arguments[0]
    if node is not None and not any(free_names(node)):
        yield from _spelt_out(c, state, claim, node)
        return
    names = [name for name in (claim.subject, *(free_names(node) if node else ())) if name]
    starred = any(name.label == "*" or name.name.endswith(("min", "opt", "*")) for name in names)
    indexed = not starred and (
        any(name.label or name.name[-1].isdigit() for name in names if name.name not in c.problem.variables)
        or isinstance(node, Power)
    )
    known = labelled(state, node) if node else None
    places = {state.focus: 0.0} | (
        {known: 0.0} if known is not None and known <= state.done and not claim.statement.row else {}
    )
    if known is None and not claim.statement.row:
        places.setdefault(state.done, RESTATED)
    readings = [
        _reading(
            c,
            state,
            claim,
            _at(c, state, claim, index),
            index,
            cost + RESTATED / 2 * (known is not None and index != known),
        )
        for index, cost in places.items()
    ]
    yield from readings
    if any(reading.is_clean for reading in readings) or claim.statement.row:
        return
    fresh = state.focus > 0 and state.focus not in state.values
    if known is None and (indexed or not fresh):
        for index in range(state.done, -1, -1)[:100]:
            if (chain := _at(c, state, claim, index)).fault is None:
                yield _reading(c, state, claim, chain, index, SKIPPED)
                break
    if known is None and (starred or state.open or not fresh):
        for count, later in enumerate(run.ahead(state, run.horizon(state) if starred else run.size), 1):
            if (chain := _at(c, later, claim, later.done)).fault is None:
                yield _reading(
                    c, later if count <= run.size else state, claim, chain, later.done, SKIPPED + RESTATED * count
                )
                break
    may_be_least = starred or (not indexed and (not fresh or state.done >= run.total))
    optimum = run.solution.analysis.optimum if may_be_least else None
    if optimum and c.numbers(claim.links, [optimum.value], [], state).fault is None:
        yield accepted(state, claim, SKIPPED / 2)
    if state.open and any(
        c.numbers(claim.links, source.coefficients, [], state).fault is None
        for source in state.open.sources
        if source.coefficients and len(source.coefficients) == 1
    ):
        yield accepted(state, claim)


def _spelt_out(c: Comparer, state: State, claim: Claim, node: Node) -> Iterator[Reading]:
    """f(3, 1.5) or φ(3). It may be tried anywhere, but if the point is the run's, it places the student too."""
    try:
        where = c.dialect.value(node)
    except (KeyError, Shapeless):
        return
    like = claim.whole[0]
    if not isinstance(where, Vector):
        if len(c.problem.variables) > 1 or stem(claim.subject.name if claim.subject else "") != "f":
            yield from _on_the_line(c, state, claim, c.part(node, like), 0)
            return
        where = Vector((where,))
    link = c.part(node, like)
    exact = defined(state.problem.objective, [tuple(where)])
    placed = [reading for reading in locate(c, state, claim, link) if reading.is_clean] if len(where) > 1 else []
    for reading in placed:
        index = reading.state.focus
        own = _reading(c, reading.state, claim, _at(c, reading.state, claim, index, exact), index, reading.cost)
        yield Reading(own.state, (*own.findings, *(replace(f, line=claim.line) for f in reading.findings)), own.cost)
    spread = [*exact, *_nearby(c, link, state)]
    chain = c.numbers(claim.links, spread, [], state)
    if not exact:
        yield unchecked(state, claim, InputError("formula.undefined"))
    elif not placed or chain.fault is None:
        findings = number_findings(
            c,
            claim,
            chain,
            ("value" if chain.fault is not None else "start", max(state.done - 1, 0)),
            mistakes.of_value(chain.expected),
            "value",
        )
        yield Reading(state, findings, SKIPPED * 2 + chain.cost)


def _nearby(c: Comparer, link: Link, state: State) -> list[Number]:
    """f at the other points that the solution itself names, should the written point be one of them, rounded."""
    analysis, search = c.run.solution.analysis, state.search
    points = [place.point for place in (analysis.optimum, analysis.better) if place]
    if search:
        line = c.run.line(first(search.base), search.frame)
        points += [
            line.at(alpha)
            for source in search.sources[:1]
            for alpha in source.candidates(state.problem, search.frame.direction)
        ]
    return defined(state.problem.objective, [point for point in points if c.written(link).matches(point)])


def _on_the_line(c: Comparer, state: State, claim: Claim, link: Link, order: int) -> Iterator[Reading]:
    """φ(3), or φ′(0)."""
    written = c.written(link)
    searches = [state.search] if state.search else []
    if not state.open:
        searches += [c.run.begin(state, frame) for frame in c.run.frames(c.run.due(state))]
    for rank, search in enumerate(searches):
        sources = [*search.sources, *c.run.true_function(search.index, search.frame)]
        near = [
            *search.alphas,
            *(
                x
                for s in sources[:1]
                for x in (
                    *s.minimisers(state.problem, search.frame.direction),
                    *s.candidates(state.problem, search.frame.direction),
                )
            ),
        ]
        alphas = [written.values[0], *(x for x in near if written.agrees(0, x))]
        own = [
            value
            for source in sources
            for form in source.derived(order)[: None if order else 1]
            for x in alphas
            if (value := form.at(x)) is not None
        ]
        chain = c.numbers(claim.links, [], own, state)
        if chain.fault is None or (own and not rank and search.stage):
            credit = ("working" if order else "value", search.index) if chain.fault is not None else ("start", 0)
            yield Reading(
                state,
                number_findings(
                    c, claim, chain, credit, mistakes.of_value(chain.expected), "derivative" if order else "value"
                ),
                chain.cost + RESTATED * rank,
            )
            if chain.fault is None:
                return
    if not order and claim.subject and stem(claim.subject.name) in "fF":  # f(2) may be "f after round 2"
        yield from (
            reading.dearer(SKIPPED) for reading in judge_value(c, state, replace(claim, arguments=(Name("X0"),)))
        )
    else:
        yield unchecked(state, claim, InputError("check.unplaced")).dearer(UNLIKELY * 2)


def judge_slope(c: Comparer, state: State, claim: Claim) -> Iterator[Reading]:
    """A derivative that is a number: at a point, or of a φ that is a straight line."""
    node = Brackets(claim.arguments) if len(claim.arguments) > 1 else claim.arguments[0] if claim.arguments else None
    points = [
        point for index in {state.focus, state.done, max(state.done - 1, 0)} for point in variants(state.trail[index])
    ]
    if node is not None and not any(free_names(node)) and not applied(node):
        where = c.dialect.value(node)
        if not isinstance(where, Vector):
            yield from _on_the_line(c, state, claim, c.part(node, claim.whole[0]), 1)
            return
        points.insert(0, tuple(where))
    variables = c.problem.variables
    directions = (
        [variables.index(claim.letter)]
        if claim.letter in variables and c.problem.along_axes
        else [c.run.due(state), *c.problem.order[:8]]
    )
    own = [x for d in directions for x in c.run.slopes(state.problem, d, points) if x is not None]
    own += [
        form.coefficients[0]
        for source in (state.search.sources if state.search else ())
        for form in source.derived(1)
        if form.coefficients and len(form.coefficients) == 1
    ]
    chain = c.numbers(claim.links, [], own, state)
    if chain.fault is not None and (claim.letter not in variables or not own):
        yield unchecked(state, claim, InputError("check.unplaced"))
        return
    yield Reading(
        after(state, chain),
        number_findings(c, claim, chain, ("working", state.done), mistakes.of_value(chain.expected), "derivative"),
        chain.cost + RESTATED,
    )


def facts(c: Comparer, state: State) -> Iterator[Number]:
    """True numbers that earn no mark and that no letter is reserved for: slopes, curvatures, steps, rates."""
    problem, run = state.problem, c.run
    searches: list[Search] = [state.search] if state.search else []
    searches += [run.begin(state, frame) for frame in run.frames(run.due(state))]
    for search in searches:
        for source in search.sources[:4]:
            yield from source.coefficients or ()
            if source.phi is not None:
                slope = source.phi.slope(source.line.here)
                yield slope
                if isinstance(source.phi, Polynomial) and (bend := curvature(source.phi)):
                    yield from (bend, slope**2 / (2 * bend))
    if problem.objective.is_quadratic:  # the leading minors of the Hessian
        q, _ = hessian_and_linear(problem.objective.monomials or (), len(problem.variables))
        yield from accumulate((pivot for _, pivot in diagonalise(q).curved), mul)
    yield from problem.lipschitz or ()
    yield from run.constants.values()
    for k in (0, -1):
        points = [tuple(values[k] for values in state.trail[max(state.focus - back, 0)]) for back in (0, 1, run.size)]
        for other in points[1:]:
            yield distance(points[0], other)
            changes = [
                *map(minus, points[0], other),
                *(a - b for a, b in zip(*(defined(problem.objective, [p]) for p in (points[0], other)), strict=False)),
            ]
            yield from (value for change in changes for value in (change, -change))
        for direction in problem.order[:8]:
            slope = steepness(problem, points[0], direction)
            yield from (slope, -slope)
    analysis = run.solution.analysis
    if analysis.rate is not None:
        yield from (analysis.rate, analysis.rate**2)
    if analysis.optimum:
        yield from (
            analysis.optimum.value,
            *(distance(point, analysis.optimum.point) for point in variants(state.trail[state.focus])),
        )


def judge_fact(c: Comparer, state: State, claim: Claim) -> Iterator[Reading]:
    try:
        known = [value for value in facts(c, state) if c.is_number(claim.links[0], value)]
    except (Undefined, InputError):
        known = []
    if known and (chain := c.numbers(claim.links, [], known, state)).fault is None:
        yield Reading(state, chain.findings(claim), SKIPPED / 2)
