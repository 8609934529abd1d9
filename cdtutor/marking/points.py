"""Judging a vector: a point of the run, or else a direction, a difference, the optimum or f's coefficients."""

from collections.abc import Iterator
from dataclasses import replace

from cdtutor.descent.analysis.quadratic import hessian_and_linear
from cdtutor.descent.matrices import diagonalise, times
from cdtutor.marking.claims import Claim
from cdtutor.marking.comparing import Comparer
from cdtutor.marking.expressions import stem
from cdtutor.marking.locating import against, as_node, is_settled, locate
from cdtutor.marking.path import Frame, State, first, last
from cdtutor.marking.precision import Written
from cdtutor.marking.slopes import as_working
from cdtutor.marking.verdicts import RESTATED, SKIPPED, UNLIKELY, WRONG, Finding, Reading, accepted, unplaced
from cdtutor.notation.numbers import ONE, Point, minus
from cdtutor.notation.tree import has_kink

_DIRECTION = ("S", "s", "e", "d", "p", "u", "v", "D", "E")
_COEFFICIENTS = ("b", "c", "g", "q")
_MOST_LABELS = 30


def judge_point(c: Comparer, state: State, claim: Claim) -> Iterator[Reading]:
    head, subject = c.written(claim.links[0]), claim.subject
    letter = stem(subject.name) if subject else ""
    fits = len(head.values) == len(c.problem.variables)
    if not fits or letter in _COEFFICIENTS:
        if any(map(head.matches, _coefficients(c, state))):
            credits = tuple(as_working(c, state, claim)) if letter == "g" else ()
            yield Reading(state, (Finding(claim, claim.line, "right", credits),), RESTATED)
        else:
            yield unplaced(state, claim)
        if fits:
            yield from (reading for reading in locate(c, state, claim, claim.links[0]) if reading.is_clean)
        return
    is_direction = any(head.matches(v) or head.matches([-d for d in v]) for v in c.problem.directions)
    if is_direction and (letter in _DIRECTION or (claim.statement.in_prose and not subject)):
        yield _direction(c, state, claim)
        if letter in _DIRECTION:
            return
    if letter == "delta" or letter.startswith("Delta") or letter == "d":
        yield _difference(c, state, claim) or unplaced(state, claim)
        return
    readings = list(locate(c, state, claim, claim.links[0]))
    yield from (_rest_of_chain(c, reading, claim) for reading in readings)
    if not is_settled(readings) or (claim.is_starred and not state.done):  # the answer may come first
        yield from _optimum(c, state, claim)
    if not is_settled(readings):
        if state.done >= c.run.total and any(map(head.matches, _coefficients(c, state))):
            yield accepted(state, claim, UNLIKELY)  # the right side of Qx = b
        if not subject:
            yield from _asides(c, state, claim, is_direction)
        elif letter not in ("X", "x") and head.matches(c.problem.directions[c.run.due(state)]):
            yield accepted(state, claim, UNLIKELY)  # under a letter that others use for points


def _direction(c: Comparer, state: State, claim: Claim) -> Reading:
    """One that points backwards along its axis makes α a step that way."""
    due = c.run.due(state)
    if not state.is_working and c.written(claim.links[0]).matches([-d for d in c.problem.directions[due]]):
        state = replace(state, search=c.run.begin(state, Frame(due, -ONE), letter="alpha"))
    return accepted(state, claim, 0)


def _optimum(c: Comparer, state: State, claim: Claim) -> Iterator[Reading]:
    """It may be named at any time, but not passed off as a numbered point of the run."""
    optimum, subject = c.run.solution.analysis.optimum, claim.subject
    is_numbered = subject is not None and not claim.is_starred and (bool(subject.label) or subject.name[-1].isdigit())
    may_be_named = not (is_numbered or claim.in_row) or state.done >= c.run.total
    if optimum and may_be_named and c.written(claim.links[0]).matches(optimum.point):
        yield accepted(replace(state, astray=True), claim, SKIPPED / 2 if claim.is_starred else UNLIKELY)


def _asides(c: Comparer, state: State, claim: Claim, is_direction: bool) -> Iterator[Reading]:
    """What else a vector with no name may be."""
    head, analysis, in_prose = c.written(claim.links[0]), c.run.solution.analysis, claim.statement.in_prose
    known = (analysis.escape, analysis.better_point, *(c.problem.bounds or ()))
    if is_direction or any(vector and head.matches(vector) for vector in known):
        yield accepted(state, claim, SKIPPED)
    if not (state.awaits_point or claim.in_row) and _is_stationary(c, head):
        yield accepted(replace(state, astray=True), claim, UNLIKELY * (1 + (0 < state.done < c.run.total)))
    if in_prose and (difference := _difference(c, state, claim)):
        yield difference.dearer(UNLIKELY)
    text, is_golden = claim.links[0].side.text.rstrip(), c.problem.line_search == "golden"
    is_interval_or_set = len(claim.links) == 1 and text[0] in "[{\\" and text[-1] in "]}" and "matrix" not in text
    if is_interval_or_set and (in_prose or is_golden):
        may_be_interval = has_kink(c.problem.objective.formula) and len(head.values) == 2
        yield Reading(state, (), UNLIKELY) if is_golden or may_be_interval or text[0] != "[" else unplaced(state, claim)


def _is_stationary(c: Comparer, point: Written) -> bool:
    """The optimum that there would be without the bounds, or another minimum."""
    f, size = c.problem.objective, len(point.values)
    if f.is_quadratic:
        q, b = hessian_and_linear(f.monomials or (), size)
        return (shape := diagonalise(q)).is_definite and point.matches(shape.solve(b))
    return all(c.run.slopes(c.problem, i, [tuple(point.values)]) == [0] for i in range(len(c.problem.directions)))


def _coefficients(c: Comparer, state: State) -> Iterator[Point]:
    """A quadratic's Q, row by row, and b, under each convention; and the gradient."""
    f, point = c.problem.objective, first(state.trail[state.focus])
    if f.is_quadratic:
        q, b = hessian_and_linear(f.monomials or (), len(point))
        yield from (
            tuple(scale * x for x in vector)
            for vector in (b, [x for row in q for x in row])
            for scale in (1, -1, ONE / 2, -ONE / 2)
        )
        yield tuple(map(minus, times(q, point), b))


def _difference(c: Comparer, state: State, claim: Claim) -> Reading | None:
    """As the move of the last search or round."""
    for end in dict.fromkeys((state.focus, state.done)):
        for start in {max(end - c.run.size, 0), max(end - 1, 0)}:
            own = [tuple(map(minus, pick(state.trail[end]), pick(state.trail[start]))) for pick in (first, last)]
            if (chain := c.vectors(claim.links, own, state)).fault is None:
                return Reading(state, chain.findings(claim), RESTATED)
    return None


def _rest_of_chain(c: Comparer, reading: Reading, claim: Claim) -> Reading:
    """Later links must equal the first, whose place is now known."""
    state, index, findings = reading.state, reading.state.focus, list(reading.findings)
    credits, cost = findings[0].credits, reading.cost

    def wrong(line: int, mistake: str) -> Finding:
        return Finding(claim, line, "wrong", credits[-1:], mistake, expected=as_node(first(state.trail[index])))

    for link in claim.links[1:]:
        place, verdict, faults = against(c, state, c.written(link), state.trail[index], c.run.point(index))
        findings.append(wrong(link.side.line, "point") if faults else Finding(claim, link.side.line, verdict, credits))
        state = replace(state, slipped=state.slipped or bool(faults)).amended(index, place)
        cost += WRONG * bool(faults)
    is_too_short = c.written(claim.links[-1]).is_too_short(c.problem.places, first(state.trail[index]))
    if index and is_too_short and all(finding.verdict != "wrong" for finding in findings):
        findings.append(wrong(claim.links[-1].side.line, "rounding"))
        cost += SKIPPED
    if claim.subject:
        recent = dict(list(state.labels.items())[-_MOST_LABELS:])
        state = replace(state, labels=recent | {(claim.subject.name, claim.subject.label): index})
    return Reading(state, tuple(findings), cost)
