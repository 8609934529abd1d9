"""Calculations beside the run. A claim that nothing ties to it is called wrong only if the work goes on from it."""

from collections.abc import Iterator
from dataclasses import replace

from cdtutor.marking.claims import Claim
from cdtutor.marking.comparing import Comparer
from cdtutor.marking.expressions import free_names, is_function, stem
from cdtutor.marking.facts import eigenvalues
from cdtutor.marking.functions import coefficients_of
from cdtutor.marking.path import State, first, spot
from cdtutor.marking.verdicts import SKIPPED, UNLIKELY, Finding, Reading, accepted, unplaced
from cdtutor.notation.numbers import Number
from cdtutor.notation.tree import ALPHA, Negative, Node, Sum, names

_POINTS = ("X", "x", "P", "M", "z", "w")
_UNEXPLAINED = ("substitution", "derivative", "solving", "point", "setting", "value")


def asides(c: Comparer, state: State, claim: Claim, readings: list[Reading]) -> Iterator[Reading]:
    """`readings` are the judges', none of which is both innocent and likely."""
    is_over = state.done >= c.run.total and not state.is_working
    is_outside = is_over or not (state.done or state.is_working)
    likeliest = min(readings, key=lambda reading: reading.cost, default=Reading(state))
    faults = [finding for finding in likeliest.findings if finding.verdict == "wrong"]
    if (is_outside or claim.kind != "number") and _is_about_eigenvalues(c, claim):
        yield accepted(state, claim, SKIPPED if is_outside else UNLIKELY)
    elif faults and all(f.mistake in _UNEXPLAINED for f in faults) and _is_loose(c, state, claim, faults, is_over):
        reading = unplaced(replace(state, astray=True), claim)
        yield replace(reading, cost=UNLIKELY) if is_over or state.astray else reading


def _is_about_eigenvalues(c: Comparer, claim: Claim) -> bool:
    roots = eigenvalues(c)
    if claim.kind == "number":
        return any(all(c.is_number(link, x) for link in claim.links) for x in roots)
    if claim.kind == "point":
        return any(map(c.written(claim.links[0]).matches, (roots, roots[::-1])))
    if claim.kind != "equation" or claim.letter in c.problem.variables or not roots:
        return False
    return all(c.vanishes(_in_alpha(c, claim), claim.links[0], x) for x in roots)


def _is_loose(c: Comparer, state: State, claim: Claim, faults: list[Finding], is_over: bool) -> bool:
    match claim.kind:
        case "equation" if is_over or claim.letter not in c.problem.variables:
            is_foreign = state.is_working and state.search and stem(claim.letter) != stem(state.search.letter)
            return is_over or bool(is_foreign) or _is_misshapen(c, claim, faults)
        case "restriction" if len(claim.arguments) < 2 and "_" not in getattr(claim.subject, "name", ""):
            return is_over or _is_misshapen(c, claim, faults)
        case "point":
            return _is_elsewhere(c, state, claim, is_over)
        case "number":
            letters = ("alpha", "lambda", stem(state.search.letter) if state.search else "")
            return state.astray or (is_over and claim.subject is not None and stem(claim.subject.name) not in letters)
        case "value" if claim.subject and claim.argument is not None:  # ρ(M, M*) is a distance
            return not is_function(claim.subject) and len(set(free_names(claim.argument))) > 1
        case "value" | "derivative":
            return state.astray
    return False


def _in_alpha(c: Comparer, claim: Claim) -> Node:
    left, right = (c.in_alpha(claim.links[i], claim.letter, spot(c.problem.start)) for i in (0, -1))
    return Sum((left, Negative(right))) if claim.kind == "equation" else right


def _is_misshapen(c: Comparer, claim: Claim, faults: list[Finding]) -> bool:
    """A slip leaves a polynomial's degree as it was."""
    expected = [coefficients_of(f.expected) for f in faults if f.expected and names(f.expected) <= {ALPHA}]
    written = coefficients_of(_in_alpha(c, claim))
    return bool(expected and written) and all(true and len(true) != len(written or ()) for true in expected)


def _is_elsewhere(c: Comparer, state: State, claim: Claim, is_over: bool) -> bool:
    """A slip spoils one coordinate, and leaves another by which the point is known."""
    written, letter = c.written(claim.links[0]), stem(claim.subject.name) if claim.subject else ""
    if letter in _POINTS or any(stem(name) == letter for name, _ in state.labels):
        return False
    if is_over and not state.awaits_point and (letter.islower() or (not letter and claim.statement.in_prose)):
        return not all(map(_is_near, written.values, first(state.trail[-1])))
    is_due = claim.in_row or state.awaits_point or (claim.statement.in_prose and not state.done)
    if is_due and not (is_over or state.astray):
        return False
    known = [*state.trail[-50:], *(later.trail[-1] for later in c.run.ahead(state, c.run.size * (not is_over)))]
    return len(written.values) == len(c.problem.variables) and not any(
        written.agrees(i, x) for place in known for i, values in enumerate(place) for x in values
    )


def _is_near(written: Number, value: Number) -> bool:
    return bool(abs(abs(written) - abs(value)) <= abs(value) / 4)
