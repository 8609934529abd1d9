"""Judging a search's result: its α, or one coordinate of the point."""

from collections.abc import Iterator
from dataclasses import replace

from cdtutor.marking import mistakes
from cdtutor.marking.claims import Claim
from cdtutor.marking.comparing import Comparer
from cdtutor.marking.expressions import stem
from cdtutor.marking.path import Frame, Search, State, distinct, first, with_coordinate
from cdtutor.marking.verdicts import IDLE, RESTATED, SKIPPED, UNLIKELY, WRONG, Chain, Finding, Reading, accepted, after
from cdtutor.marking.working import Placement, placements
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
        if not clean or place.search.index < state.done:
            for reading in _minimiser(c, place, claim):
                clean = clean or reading.is_clean
                yield reading
    for place in () if clean else placements(c, state, 3, None, far=True):
        if 0 < place.state.done - state.done <= c.run.size:
            yield from _minimiser(c, replace(place, cost=UNLIKELY), claim)


def _minimiser(c: Comparer, place: Placement, claim: Claim, frame: Frame | None = None) -> Iterator[Reading]:
    """`frame` is what the claim's own letter means, if that is not the search's."""
    state, search, run = place.state, place.search, c.run
    frame = frame or search.frame
    start, direction = first(search.base), search.frame.direction

    def converted(alpha: Number, to: Frame, of: Frame) -> Number:
        if to == of:
            return alpha
        x = run.line(start, of).at(alpha)[direction]
        return x if to.scale is None else (x - start[direction]) / to.scale

    true = [
        alpha for source in run.true_function(search.index, frame) for alpha in source.minimisers(c.problem, direction)
    ]
    settled = (
        not run.is_quick
        and not state.slipped
        and all(any(c.is_number(link, alpha) for alpha in true) for link in claim.links)
    )
    own = (
        true
        if settled
        else [converted(alpha, frame, search.frame) for alpha in (search.alphas or run.minimisers(state, search))]
    )
    chain = c.numbers(claim.links, true, own, state)
    credit = ("result", search.index)
    if chain.fault is not None:
        others = [
            converted(x, frame, search.frame)
            for source in search.sources[:3]
            for x in source.candidates(state.problem, direction)
        ]
        if not place.out_of_turn and (passing := c.numbers(claim.links, [], others, state)).fault is None:
            waiting = (
                replace(state, search=replace(search, undecided=bool(own))) if search.index == state.done else state
            )
            yield Reading(waiting, passing.findings(claim), place.cost + RESTATED * 3)
        if (place.doubtful or place.out_of_turn) and not chain.anchored:
            return
    suspects = (
        mistakes.of_minimiser(run, state, search, chain.expected)
        if frame == search.frame
        else mistakes.of_value(chain.expected)
    )
    stage = "solving"
    findings = number_findings(
        c, claim, chain, credit, suspects, stage, start=first(state.trail[search.index]), direction=direction
    )
    cost = (
        place.cost
        + chain.cost
        + (RESTATED if findings[-1].mistake == stage else 0)
        + (RESTATED if frame != search.frame else 0)
    )
    if place.out_of_turn:
        findings, cost = (
            (
                Finding(
                    claim,
                    claim.line,
                    "wrong",
                    (credit,),
                    "wrong-coordinate",
                    start=start,
                    direction=run.direction(search.index),
                ),
            ),
            cost + WRONG + RESTATED * 2,
        )
    if search.index < state.done:
        if chain.fault is not None:
            state = replace(state.rewound(search.index), slipped=True)
        elif state.last and state.last.alphas and search.frame != state.last.frame:
            yield Reading(state, findings, cost)
            return
        else:
            state = state.rewound(search.index)
    elif not state.open and state.last and any(c.is_number(claim.links[-1], alpha) for alpha in state.last.alphas):
        cost += IDLE + SKIPPED * (claim.text in state.said)
    alphas = distinct(*(converted(alpha, search.frame, frame) for alpha in chain.carried))
    yield Reading(_ended(c, after(state, chain), search, alphas), findings, cost)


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
        for place in placements(c, state, 3, [Frame(i)], far=False):
            if place.search.index >= state.done or (state.last and state.last.frame.scale is None):
                idle = not state.open and bool(readings) and readings[0].is_clean
                readings += (reading.dearer(IDLE * idle) for reading in _minimiser(c, place, claim))
    if (
        run.due(state) == i
        and readings
        and readings[0].is_clean
        and not any(reading.is_clean for reading in readings[1:])
    ):
        readings[0] = readings[0].dearer(SKIPPED)  # it is this coordinate's turn to change
    yield from readings
    if any(reading.is_clean for reading in readings):
        return
    previous = state
    for count, later in enumerate(run.ahead(state, run.horizon(state)), 1):
        true = run.point(later.done)
        chain = c.numbers(claim.links, true[i : i + 1] if true else [], later.trail[-1][i], state)
        moved = c.problem.directions[later.directions[-1]][i]
        if moved and (chain.fault is None or count <= run.size):
            ended = after(later, chain).amended(
                later.done, with_coordinate(later.trail[-1], i, distinct(*chain.carried))
            )
            suspects = mistakes.of_unworked(run, previous, chain.expected) if chain.expected is not None else iter(())
            findings = number_findings(
                c,
                claim,
                chain,
                ("result", later.done - 1),
                suspects,
                "solving",
                start=first(previous.trail[-1]),
                direction=later.directions[-1],
            )
            yield Reading(ended, findings, chain.cost + (SKIPPED if count <= run.size else UNLIKELY))
            if chain.fault is None:
                break
        previous = later
    optimum = run.solution.analysis.optimum
    if optimum and c.numbers(claim.links, [optimum.point[i]], [], state).fault is None:
        yield accepted(state, claim, SKIPPED if claim.subject and claim.subject.label == "*" else UNLIKELY)


def _restated(c: Comparer, state: State, claim: Claim, i: int) -> Iterator[Reading]:
    run, last = c.run, state.last
    true = run.point(state.done)
    held = distinct(*(state.open.base[i] if state.open else ()), *state.trail[-1][i])
    chain = c.numbers(claim.links, true[i : i + 1] if true else [], held, state)
    is_result = last is not None and last.frame.direction == i
    if chain.fault is None:
        onwards = state.amended(state.done, with_coordinate(state.trail[-1], i, distinct(*chain.carried)))
        if state.open and not state.open.stage and state.open.base == state.trail[-1]:
            onwards = replace(onwards, search=replace(run.begin(onwards, state.open.frame), letter=state.open.letter))
        yield Reading(onwards, chain.findings(claim, *[("result", state.done - 1)] * is_result), RESTATED)
        return
    old = mistakes.earlier_values(state, i, state.done)
    suspects = iter(
        [
            *(("stale-coordinate", x) for x in old),
            *(
                mistakes.of_coordinate(run, state, last, last.alphas)
                if last and is_result
                else mistakes.of_value(chain.expected)
            ),
        ]
    )
    wrong = replace(state, slipped=True)
    values = distinct(*chain.carried)
    stale = any(c.is_number(claim.links[0], x) for x in old)
    # Either the point itself is now wrong, or only what the next search holds fixed.
    if not stale or not state.done:
        credit = ("result", state.done - 1) if state.done else ("working", 0)
        findings = number_findings(c, claim, chain, credit, suspects, "point" if state.done else "setting")
        yield Reading(
            wrong.amended(state.done, with_coordinate(state.trail[-1], i, values)),
            findings,
            WRONG + RESTATED * (2 - (findings[-1].mistake not in ("point", "setting"))),
        )
    elif run.due(state) != i:
        search = run.begin(wrong, run.frames(run.due(state))[0], with_coordinate(state.trail[-1], i, values))
        findings = number_findings(
            c,
            claim,
            chain,
            ("working", state.done),
            suspects,
            "substitution",
            start=first(state.trail[-1]),
            direction=run.due(state),
        )
        yield Reading(replace(wrong, search=search), findings, WRONG)
    if (
        (claim.subject and (claim.subject.label or claim.subject.name != claim.letter))
        or state.done >= run.total
        or claim.statement.row
    ):
        for index in range(state.done - 1, -1, -1)[:200]:
            true = run.point(index)
            if (
                chain := c.numbers(claim.links, true[i : i + 1] if true else [], state.trail[index][i], state)
            ).fault is None:
                yield Reading(replace(state, focus=index), chain.findings(claim), RESTATED * 3)
                return
