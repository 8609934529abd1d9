"""Handing each claim to the judges that may know it."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace

from gmpy2 import mpq

from cdtutor.errors import InputError
from cdtutor.marking.asides import asides
from cdtutor.marking.claims import Claim
from cdtutor.marking.comparing import Comparer
from cdtutor.marking.expressions import Shapeless, free_names, has_vector, stem
from cdtutor.marking.facts import judge_fact
from cdtutor.marking.hessian import judge_hessian
from cdtutor.marking.path import State
from cdtutor.marking.points import judge_point
from cdtutor.marking.results import judge_coordinate, judge_minimiser
from cdtutor.marking.setting import judge_eps, judge_formula, judge_gradient, judge_objective
from cdtutor.marking.slopes import judge_slope
from cdtutor.marking.stopping import judge_test
from cdtutor.marking.values import judge_value, on_the_line
from cdtutor.marking.verdicts import (
    RESTATED,
    SKIPPED,
    UNLIKELY,
    WRONG,
    Reading,
    accepted,
    unchecked,
    unplaced,
)
from cdtutor.marking.working import judge_function, judge_going_back
from cdtutor.notation.arithmetic import Undefined
from cdtutor.notation.numbers import ZERO
from cdtutor.notation.tree import Name, Negative, Num, Sum

_MINIMISER = ("alpha", "lambda", "t", "a", "s", "h", "tau", "gamma", "beta", "mu", "theta")
_MEASURE = ("Delta", "delta", "d", "r", "D", "R", "rho", "epsilon")

Judge = Callable[[Comparer, State, Claim], Iterator[Reading]]


def judge(c: Comparer, state: State, claim: Claim) -> list[Reading]:
    """Each way to place the claim, of which there is always one."""
    if claim.error:
        return [unchecked(state, claim, claim.error)]
    if not claim.links and claim.kind != "line":
        return [Reading(state)]
    by_points = c.problem.line_search == "golden"
    try:
        is_ignored = by_points and claim.kind in ("derivative", "equation", "formula", "remark")
        readings = [Reading(state)] if is_ignored else list(_JUDGES[claim.kind](c, state, claim))
        if not any(reading.is_clean and reading.cost < UNLIKELY for reading in readings):
            readings += list(asides(c, state, claim, readings))
    except (InputError, Undefined, Shapeless, KeyError, RecursionError) as error:
        if claim.kind == "remark":
            return [Reading(state)]
        return [unchecked(state, claim, error if isinstance(error, InputError) else InputError("check.undecided"))]
    if readings:
        return readings
    is_quoted = claim.kind in ("formula", "objective") or (by_points and claim.kind == "number")
    is_quoted = is_quoted or (claim.kind == "number" and not claim.subject and "…" in claim.text)
    return [Reading(state) if is_quoted else unplaced(state, claim)]


def _innocent(
    judges: Iterable[Judge], c: Comparer, state: State, claim: Claim, cost: float = RESTATED * 2
) -> Iterator[Reading]:
    """What these judges can make of a claim without accusing it, since it may not be theirs to judge."""
    for own in judges:
        try:
            found = [
                r.dearer(cost)
                for r in own(c, state, claim)
                if r.findings and all(f.verdict in ("right", "follows") for f in r.findings)
            ]
        except (Undefined, Shapeless, KeyError):
            continue
        yield from found
        if any(reading.cost < SKIPPED for reading in found):
            return


def _number(c: Comparer, state: State, claim: Claim) -> Iterator[Reading]:
    """A letter or a word equals a number. Only the search's own letter, or a usual one, is held to be α."""
    letter = stem(claim.subject.name) if claim.subject else ""
    theirs = stem(state.search.letter) if state.search and state.search.letter not in c.problem.variables else ""
    is_alpha = bool(letter) and (
        letter == theirs or letter in (_MINIMISER[:3] if theirs or state.is_working else _MINIMISER)
    )
    if is_alpha and c.problem.line_search != "golden":
        yield from judge_minimiser(c, state, claim)
        return
    judges: list[Judge] = [judge_minimiser, judge_value, judge_test, judge_fact]
    if letter in _MEASURE or letter.startswith("Delta"):
        judges = [judge_test, judge_fact, judge_minimiser]
    elif letter == "x":
        for name in c.problem.variables[:4]:  # x₁₂ may be either coordinate
            yield from _innocent([judge_coordinate], c, state, replace(claim, letter=name))
    elif letter in ("g", "Q", "L"):
        judges = [judge_fact, *judges[:3]]
        due = c.run.due(state)
        if claim.subject and claim.subject.name == f"g{due + 1}" and c.problem.along_axes and not state.is_working:
            yield from judge_slope(c, state, replace(claim, letter=c.problem.variables[due]))
            yield from _innocent(judges, c, state, claim, SKIPPED)
            return
    yield from (readings := list(_innocent(judges, c, state, claim)))
    is_measure = letter in _MEASURE[2:] or letter.startswith("Delta_")
    if letter and claim.links[1:] and not (readings or is_measure):
        yield from _innocent([_arithmetic], c, state, claim, UNLIKELY)  # some quantity of their own


def _arithmetic(c: Comparer, state: State, claim: Claim) -> Iterator[Reading]:
    """Numbers on both sides: true or false in itself, and perhaps a step of the run as well."""
    chain = c.numbers(claim.links[1:], [c.written(claim.links[0]).values[0]], [], replace(state, slipped=False))
    known = list(_innocent([judge_test, judge_value], c, state, claim))
    yield from known
    if chain.fault is None or c.is_number(claim.links[0], c.written(claim.links[-1]).values[0]):
        yield accepted(state, claim, SKIPPED / 2)
    elif not known:
        yield Reading(
            state,
            chain.findings(claim, ("value", max(state.done - 1, 0)), mistake="value", expected=Num(chain.expected)),
            WRONG,
        )


def _function(c: Comparer, state: State, claim: Claim) -> Iterator[Reading]:
    """In one of f's variables, it may also be true at every point, or at the optimum."""
    readings = list(judge_function(c, state, claim))
    yield from readings
    if not any(reading.is_clean and reading.cost < WRONG for reading in readings):
        yield from judge_going_back(c, state, claim)
        if claim.kind == "equation" and _is_identity(c, state, claim):
            yield accepted(state, claim, SKIPPED)
    if (
        any(reading.is_clean and reading.cost < RESTATED * 2 for reading in readings)
        or claim.letter not in c.problem.variables
    ):
        return
    if claim.kind == "derivative":
        yield from _innocent([judge_formula], c, state, claim, 0)
    elif claim.kind == "restriction":
        yield from _innocent([judge_objective], c, state, claim, SKIPPED)
    elif claim.kind == "equation" and not state.is_working and (optimum := c.run.solution.analysis.optimum):
        residual = Sum((claim.links[0].node, Negative(claim.links[-1].node)))
        if c.dialect.value(residual, dict(zip(c.problem.variables, optimum.point, strict=True))) == ZERO:
            yield accepted(replace(state, astray=True), claim, SKIPPED if state.astray else UNLIKELY)


def _is_identity(c: Comparer, state: State, claim: Claim) -> bool:
    """A factorisation, or a completed square."""
    left, *others = (c.in_alpha(link, claim.letter, state.trail[-1]) for link in claim.links)
    places = (mpq(1000, 7), mpq(37, 11))
    return all(c.vanishes(Sum((left, Negative(other))), claim.links[0], x) for other in others for x in places)


def _curvature(c: Comparer, state: State, claim: Claim) -> Iterator[Reading]:
    """φ″(α), φ″(2), or a second partial derivative."""
    at, is_number = claim.argument, not any(link.letters for link in claim.links)
    if is_number and at is not None and not has_vector(at) and not any(free_names(at)):
        yield from on_the_line(c, state, claim, c.part(at, claim.whole[0]), 2)
        return
    if claim.subject and claim.subject.label in (claim.letter, ""):
        yield from judge_function(c, state, claim) if claim.subject.primes else ()
    yield from judge_hessian(c, state, claim)
    if is_number and claim.letter in c.problem.variables:
        yield from _innocent([judge_fact], c, state, claim)


def _remark(c: Comparer, state: State, claim: Claim) -> Iterator[Reading]:
    """An expression on its own. It is φ or φ′ if it is true, or if what comes next was worked from it."""
    yield Reading(state, (), SKIPPED)
    for kind in ("restriction", "derivative"):
        found = [
            r
            for r in judge_function(c, state, replace(claim, kind=kind))
            if r.findings and r.findings[0].verdict != "unchecked"
        ]
        yield from found
        if any(reading.is_clean for reading in found):
            return


def _value(c: Comparer, state: State, claim: Claim) -> Iterator[Reading]:
    """φ(α) = 2 is also the whole of a φ that is flat."""
    yield from judge_value(c, state, claim)
    yield from _innocent([judge_hessian], c, state, claim) if not claim.arguments else ()  # f₁₂
    if (
        claim.letter
        and claim.letter[0].islower()
        and (state.open or claim.letter in c.problem.variables or len(claim.arguments) > 1)
    ):
        yield from _innocent([judge_function], c, state, replace(claim, kind="restriction"), RESTATED)


def _eps(c: Comparer, state: State, claim: Claim) -> Iterator[Reading]:
    """Some call the stopping measure ε too."""
    yield from judge_eps(c, state, claim)
    yield from _innocent([judge_test], c, state, replace(claim, subject=Name("d")), SKIPPED)


_JUDGES: dict[str, Judge] = {
    "objective": judge_objective,
    "formula": judge_formula,
    "gradient": judge_gradient,
    "eps": _eps,
    **dict.fromkeys(("line", "restriction", "derivative", "equation"), _function),
    "curvature": _curvature,
    "remark": _remark,
    "coordinate": judge_coordinate,
    "number": _number,
    "point": judge_point,
    "value": _value,
    "slope": judge_slope,
    "test": judge_test,
    "arithmetic": _arithmetic,
}
