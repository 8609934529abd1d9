"""Judging a derivative or a gradient that is given as a number, from which the step −g/Q may follow."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from cdtutor.marking import mistakes
from cdtutor.marking.claims import Claim
from cdtutor.marking.comparing import Comparer
from cdtutor.marking.expressions import Vector, applied, free_names, has_vector
from cdtutor.marking.functions import Function
from cdtutor.marking.locating import as_node
from cdtutor.marking.path import Frame, State, first, variants
from cdtutor.marking.results import number_findings
from cdtutor.marking.values import constants, on_the_line
from cdtutor.marking.verdicts import RESTATED, SKIPPED, Credit, Reading, unplaced
from cdtutor.notation.numbers import ONE, ZERO, Number, Point


def judge_slope(c: Comparer, state: State, claim: Claim) -> Iterator[Reading]:
    """At a point, or of a φ that is a straight line."""
    node, points = claim.argument, _present(state)
    if node is not None and not any(free_names(node)) and not applied(node):
        if not isinstance(where := c.dialect.value(node), Vector):
            yield from on_the_line(c, state, claim, c.part(node, claim.whole[0]), 1)
            return
        points.insert(0, tuple(where))
    is_partial = claim.letter in c.problem.variables and c.problem.along_axes
    directions = [c.problem.variables.index(claim.letter)] if is_partial else [c.run.due(state), *c.problem.order[:8]]

    def slopes(points: Sequence[Point]) -> list[Number]:
        return [x for d in directions for x in _slopes(c, state, d, points) if x is not None]

    sources = state.search.sources if state.search else ()
    own = [ZERO] * state.is_working + slopes(points)  # mid-search, it is most likely being set to zero
    own += constants(form for source in sources for form in source.derived(1))
    chain, credit = c.numbers(claim.links, [], own, state), ("working", state.done)
    if chain.fault is None:
        yield Reading(state, chain.findings(claim, credit), RESTATED)
        return
    # The slope before the last search is a fair remark, unless the next step is taken from it.
    old = slopes(variants(state.trail[max(state.done - 1, 0)]))
    if (remark := c.numbers(claim.links, [], old, state)).fault is None:
        yield Reading(state, remark.findings(claim, credit), SKIPPED)
    if not is_partial or not own:
        yield unplaced(state, claim)
        return
    suspects = iter([*(("stale-coordinate", x) for x in old), *mistakes.of_value(chain.expected)])
    findings = number_findings(c, claim, chain, credit, suspects, "derivative")
    yield Reading(_misled(c, state, directions[0], chain.carried[-1]), findings, chain.cost + RESTATED)


def judge_slopes(c: Comparer, state: State, claim: Claim) -> Iterator[Reading]:
    """The gradient. Where no point is written out, it is not called wrong unless the next step is taken from it."""
    optimum, where = c.run.solution.analysis.optimum, claim.argument
    points = [*_present(state), *([optimum.point] if optimum else [])]
    if is_placed := where is not None and has_vector(where) and not any(free_names(where)):
        written = c.written(c.part(where, claim.links[0]))
        points = [tuple(written.values), *filter(written.matches, points)]
    slopes = [_slopes(c, state, direction, points) for direction in range(len(c.problem.variables))]
    chain, due = c.vectors(claim.links, zip(*slopes, strict=True), state), c.run.due(state)
    if chain.fault is None:
        yield Reading(state, chain.findings(claim, *as_working(c, state, claim)), RESTATED)
        return
    is_defined = chain.expected is not None and None not in chain.expected
    if not (is_placed and is_defined):
        yield unplaced(state, claim)
    if is_defined and chain.expected:
        expected = as_node(tuple(chain.expected))
        findings = chain.findings(claim, ("working", state.done), mistake="derivative", expected=expected)
        yield Reading(_misled(c, state, due, chain.carried[-1][due]), findings, chain.cost + RESTATED)


def as_working(c: Comparer, state: State, claim: Claim) -> list[Credit]:
    """The gradient where a search starts holds its φ′, unless it is there for the stopping test."""
    if c.problem.stop == "gradient" or not c.problem.along_axes:
        return []
    directions, written = range(len(c.problem.variables)), c.written(claim.links[-1])
    gradients = zip(*(_slopes(c, state, i, variants(state.trail[-1])) for i in directions), strict=True)
    return [("working", state.done)] * any(map(written.matches, gradients))


def _slopes(c: Comparer, state: State, direction: int, points: Sequence[Point]) -> list[Number | None]:
    """At each point, and then at each again by the student's own formula for this derivative."""
    true = c.run.slopes(state.problem, direction, points)
    if (partial := state.partials.get(direction)) is None:
        return true * 2
    own = (c.run.from_partial(partial, point, Frame(direction, ONE)) for point in points)
    return true + [function.at(ZERO) if function else None for function in own]


def _present(state: State) -> list[Point]:
    return [point for index in dict.fromkeys((state.focus, state.done)) for point in variants(state.trail[index])]


def _misled(c: Comparer, state: State, direction: int, slope: Number) -> State:
    """The next search may now go on from this slope, with the right curvature."""
    state, frame = replace(state, slipped=True), Frame(direction, ONE)
    phi = c.run.function(state.problem, first(state.trail[-1]), frame)
    if state.is_working or direction != c.run.due(state) or phi is None or len(phi.coefficients or ()) != 3:
        return state
    assert phi.coefficients
    search, wrong = c.run.begin(state, frame), Function(phi.line, 1, [slope, 2 * phi.coefficients[2]])
    return replace(state, search=replace(search, sources=(wrong, *search.sources)))
