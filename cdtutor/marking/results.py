"""Judging a search's result: its α, or one coordinate of the point."""

import itertools
from collections.abc import Iterable, Iterator
from dataclasses import replace

from cdtutor.marking import mistakes
from cdtutor.marking.claims import Claim
from cdtutor.marking.comparing import Comparer
from cdtutor.marking.expressions import stem
from cdtutor.marking.path import Frame, Search, State, distinct, first, with_coordinate
from cdtutor.marking.placing import Placement, out_of_turn, placements
from cdtutor.marking.verdicts import (
    IDLE,
    RESTATED,
    SKIPPED,
    UNLIKELY,
    WRONG,
    Chain,
    Finding,
    Reading,
    accepted,
    after,
    wrong_turn,
)
from cdtutor.notation.numbers import Number
from cdtutor.notation.tree import Num


def number_findings(
    c: Comparer,
    claim: Claim,
    chain: Chain[Number],
    credit: tuple[str, int],
    suspects: mistakes.Suspects[Number],
    stage: str,
    **more: object,
) -> tuple[Finding, ...]:
    if chain.fault is None:
        return chain.findings(claim, credit)
    link = chain.links[chain.fault]
    mistake = (
        "rounding"
        if c.is_number(link, chain.expected)
        else mistakes.name(suspects, lambda value: c.is_number(link, value), stage)
    )
    return chain.findings(
        claim, credit, mistake=mistake, expected=None if chain.expected is None else Num(chain.expected), **more
    )


def judge_minimiser(c: Comparer, state: State, claim: Claim) -> Iterator[Reading]:
    """α = …. If a search is open, it is that search's, and no other's."""
    letter = stem(claim.subject.name) if claim.subject else ""
    search = state.open
    if search and search.stage:
        same = stem(search.letter) == letter or search.letter not in c.problem.variables
        for frame in [search.frame] if same else c.run.frames(search.frame.direction):
            yield from _minimiser(c, Placement(state, search, 0), claim, frame)
        return
    clean = False
    for place in placements(c, state, 3, None, far=False):
        if not clean or place.search.index < state.done or state.slipped:
            for reading in _minimiser(c, place, claim):
                clean = clean or reading.is_clean
                yield reading
    for place in () if clean else out_of_turn(c, state, None):
        yield from _minimiser(c, place, claim)
    for place in () if clean else placements(c, state, 3, None, far=True):
        if 0 < place.state.done - state.done <= c.run.size:
            yield from _minimiser(c, replace(place, cost=UNLIKELY), claim)
    if state.focus < state.done or (state.done >= c.run.total and not clean):
        yield from _in_summary(c, state, claim)


def _in_summary(c: Comparer, state: State, claim: Claim) -> Iterator[Reading]:
    """As the α of a search that is over: one beside the point just spoken of, or else any."""
    is_placed = state.focus < state.done
    for index in range(max(state.focus - 1, 0), state.focus + 1) if is_placed else range(state.done)[:200]:
        vector = c.problem.directions[state.directions[index]]
        i = next(i for i, d in enumerate(vector) if d)
        ends = state.trail[index + 1][i]
        steps = [(end - start) / vector[i] for end in ends for start in state.trail[index][i]]
        if (chain := c.numbers(claim.links, [], [*steps, *ends], state)).fault is None:
            yield Reading(state, chain.findings(claim), RESTATED if is_placed else UNLIKELY)
            return


def _minimiser(c: Comparer, place: Placement, claim: Claim, frame: Frame | None = None) -> Iterator[Reading]:
    """`frame` is what the claim's own letter means, if that is not the search's."""
    state, search, run = place.state, place.search, c.run
    frame = frame or search.frame
    start, direction = first(search.base), search.frame.direction

    def converted(alphas: Iterable[Number], of: Frame, to: Frame) -> list[Number]:
        if to == of:
            return list(alphas)
        reached = (run.line(start, of).at(alpha)[direction] for alpha in alphas)
        return [x if to.scale is None else (x - start[direction]) / to.scale for x in reached]

    true = [alpha for phi in run.true_function(search.index, frame) for alpha in phi.minimisers(c.problem, direction)]
    # A slow search is not redone from the student's numbers where the right path explains them.
    is_plain = not (run.is_quick or state.slipped) and all(any(c.is_number(k, x) for x in true) for k in claim.links)
    own = true if is_plain else converted(search.alphas or run.minimisers(state, search), search.frame, frame)
    chain = c.numbers(claim.links, true, own, state)
    if chain.fault is not None and not place.out_of_turn:
        others = (x for source in search.sources[:3] for x in source.candidates(state.problem, direction))
        if (passing := c.numbers(claim.links, [], converted(others, search.frame, frame), state)).fault is None:
            is_open = search.index == state.done
            waiting = replace(state, search=replace(search, undecided=bool(own))) if is_open else state
            yield Reading(waiting, passing.findings(claim), place.cost + RESTATED * 3)
    if chain.fault is not None and not chain.anchored and (place.doubtful or place.out_of_turn):
        return
    findings, cost = _verdict(c, place, claim, chain, frame)
    if search.index < state.done:
        if chain.fault is None and state.last and state.last.alphas and search.frame != state.last.frame:
            yield Reading(state, findings, cost)  # the same result, in another meaning of α
            return
        state = state.rewound(search.index)
    elif not state.open and state.last and any(c.is_number(claim.links[-1], alpha) for alpha in state.last.alphas):
        cost += IDLE + SKIPPED * (claim.text in state.said)
    alphas = distinct(*converted(chain.carried, frame, search.frame))
    yield Reading(_ended(c, after(state, chain), search, alphas), findings, cost)


def _verdict(
    c: Comparer, place: Placement, claim: Claim, chain: Chain[Number], frame: Frame
) -> tuple[tuple[Finding, ...], float]:
    state, search, credit = place.state, place.search, ("result", place.search.index)
    in_own_letter = frame != search.frame
    suspects = (
        mistakes.of_value(chain.expected)
        if in_own_letter
        else mistakes.of_minimiser(c.run, state, search, chain.expected)
    )
    start, direction = first(state.trail[search.index]), search.frame.direction
    findings = number_findings(c, claim, chain, credit, suspects, "solving", start=start, direction=direction)
    cost = place.cost + chain.cost + RESTATED * (findings[-1].mistake == "solving") + RESTATED * in_own_letter
    if not place.out_of_turn:
        return findings, cost
    finding = wrong_turn(claim, claim.line, credit, first(search.base), c.run.direction(search.index))
    return (finding,), cost + WRONG + RESTATED * 2


def _ended(c: Comparer, state: State, search: Search, alphas: tuple[Number, ...]) -> State:
    onwards = state.advanced(c.run.reached(state, search, alphas), search.frame.direction)
    return replace(onwards, search=replace(search, stage=3, alphas=alphas, undecided=False))


def judge_coordinate(c: Comparer, state: State, claim: Claim) -> Iterator[Reading]:
    """x₁ = …: the result of its search, or its value while another is searched, or the optimum's."""
    run, i = c.run, c.problem.variables.index(claim.letter)
    search = state.open
    if search and search.stage and c.problem.along_axes and search.frame.direction == i:
        yield from _minimiser(c, Placement(state, search, 0), claim, Frame(i))
        if search.stage < 2:
            yield from (reading.dearer(UNLIKELY) for reading in _restated(c, state, claim, i) if reading.is_clean)
        return
    readings = list(_restated(c, state, claim, i))
    if c.problem.along_axes:
        for place in (*placements(c, state, 3, [Frame(i)], far=False), *out_of_turn(c, state, [Frame(i)])):
            if place.search.index >= state.done or (state.last and state.last.frame.scale is None):
                idle = not state.open and bool(readings) and readings[0].is_clean
                readings += (reading.dearer(IDLE * idle) for reading in _minimiser(c, place, claim))
    if run.due(state) == i and [reading.is_clean for reading in readings].count(True) == 1 and readings[0].is_clean:
        readings[0] = readings[0].dearer(SKIPPED)  # it is this coordinate's turn to change
    yield from readings
    if any(reading.is_clean for reading in readings):
        return
    yield from _later(c, state, claim, i)
    optimum = run.solution.analysis.optimum
    if optimum and c.numbers(claim.links, [optimum.point[i]], [], state).fault is None:
        yield accepted(replace(state, astray=True), claim, SKIPPED if claim.is_starred or state.astray else UNLIKELY)


def _chain(c: Comparer, state: State, claim: Claim, i: int, index: int, own: Iterable[Number]) -> Chain[Number]:
    """As coordinate i after so many searches."""
    return c.numbers(claim.links, (c.run.point(index) or ())[i : i + 1], own, state)


def _taken_in(state: State, i: int, chain: Chain[Number]) -> State:
    return after(state, chain).amended(state.done, with_coordinate(state.trail[-1], i, distinct(*chain.carried)))


def _later(c: Comparer, state: State, claim: Claim, i: int) -> Iterator[Reading]:
    """As the result of a search further on. Only within a round may it be a wrong one."""
    run = c.run
    for count, (before, later) in enumerate(
        itertools.pairwise(itertools.chain([state], run.ahead(state, run.horizon(state)))), 1
    ):
        direction, chain = later.directions[-1], _chain(c, state, claim, i, later.done, later.trail[-1][i])
        if c.problem.directions[direction][i] and (chain.fault is None or count <= run.size):
            suspects = mistakes.of_unworked(run, before, chain.expected) if chain.expected is not None else iter(())
            step = {"start": first(before.trail[-1]), "direction": direction}
            findings = number_findings(c, claim, chain, ("result", before.done), suspects, "solving", **step)
            yield Reading(
                _taken_in(later, i, chain), findings, chain.cost + (SKIPPED if count <= run.size else UNLIKELY)
            )
            if chain.fault is None:
                return


def _restated(c: Comparer, state: State, claim: Claim, i: int) -> Iterator[Reading]:
    """As what the coordinate is now, or was earlier."""
    held = distinct(*(state.open.base[i] if state.open else ()), *state.trail[-1][i])
    chain = _chain(c, state, claim, i, state.done, held)
    if chain.fault is None:
        onwards, is_result = _taken_in(state, i, chain), state.last is not None and state.last.frame.direction == i
        if state.open and not state.open.stage and state.open.base == state.trail[-1]:
            onwards = replace(onwards, search=replace(c.run.begin(onwards, state.open.frame), letter=state.open.letter))
        yield Reading(onwards, chain.findings(claim, *[("result", state.done - 1)] * is_result), RESTATED)
        return
    yield from _misstated(c, state, claim, i, chain)
    is_numbered = claim.subject and (claim.subject.label or claim.subject.name != claim.letter)
    if is_numbered or state.done >= c.run.total or claim.in_row:
        for index in (*[state.focus] * (state.focus < state.done), *range(state.done - 1, -1, -1)[:200]):
            if (chain := _chain(c, state, claim, i, index, state.trail[index][i])).fault is None:
                yield Reading(replace(state, focus=index), chain.findings(claim), RESTATED * 3)
                return


def _misstated(c: Comparer, state: State, claim: Claim, i: int, chain: Chain[Number]) -> Iterator[Reading]:
    """Either the point itself is now wrong, or only what the next search holds fixed."""
    run, last, wrong, due = c.run, state.last, _taken_in(state, i, chain), c.run.due(state)
    stale = list(mistakes.of_stale(state, i, state.done))
    if last and last.frame.direction == i:
        suspects = itertools.chain(stale, mistakes.of_coordinate(run, state, last, last.alphas))
    else:
        suspects = itertools.chain(stale, mistakes.of_value(chain.expected))
    if not any(c.is_number(claim.links[0], x) for _, x in stale):
        credit, stage = (("result", state.done - 1), "point") if state.done else (("working", 0), "setting")
        findings = number_findings(c, claim, chain, credit, suspects, stage)
        yield Reading(wrong, findings, WRONG + RESTATED * (1 + (findings[-1].mistake == stage)))
    elif due != i:
        slipped = replace(state, slipped=True)
        search = run.begin(slipped, run.frames(due)[0], wrong.trail[-1])
        step = {"start": first(state.trail[-1]), "direction": due}
        findings = number_findings(c, claim, chain, ("working", state.done), suspects, "substitution", **step)
        yield Reading(replace(slipped, search=search), findings, WRONG)
