"""Calculations beside the run: before its first search or after its last, students work out much else."""

from collections.abc import Iterator
from dataclasses import replace

from cdtutor.marking.claims import Claim
from cdtutor.marking.comparing import Comparer
from cdtutor.marking.expressions import stem
from cdtutor.marking.facts import eigenvalues
from cdtutor.marking.path import State, spot
from cdtutor.marking.verdicts import SKIPPED, UNLIKELY, Reading, accepted, unplaced
from cdtutor.notation.tree import Negative, Sum

_POINTS = ("X", "x", "P", "M", "z", "w")


def asides(c: Comparer, state: State, claim: Claim) -> Iterator[Reading]:
    """Where nothing ties a claim to the run, it is called wrong only if the work goes on from it."""
    is_over = state.done >= c.run.total
    is_outside = not state.is_working and (is_over or not state.done)
    if (is_outside or claim.kind != "number") and _is_about_eigenvalues(c, claim):
        yield accepted(state, claim, SKIPPED if is_outside else UNLIKELY)
    elif is_outside and _is_loose(c, state, claim):
        reading = unplaced(replace(state, astray=claim.kind == "point" or state.astray), claim)
        yield replace(reading, cost=UNLIKELY) if is_over else reading


def _is_about_eigenvalues(c: Comparer, claim: Claim) -> bool:
    if claim.kind == "number":
        return any(all(c.is_number(link, x) for link in claim.links) for x in eigenvalues(c))
    if claim.kind == "point":
        return any(map(c.written(claim.links[0]).matches, (eigenvalues(c), eigenvalues(c)[::-1])))
    if claim.kind != "equation" or claim.letter in c.problem.variables or not (roots := eigenvalues(c)):
        return False
    left, right = (c.in_alpha(link, claim.letter, ((0,),) * len(roots)) for link in (claim.links[0], claim.links[-1]))
    return all(c.vanishes(Sum((left, Negative(right))), claim.links[0], x) for x in roots)


def _is_loose(c: Comparer, state: State, claim: Claim) -> bool:
    if claim.kind in ("equation", "restriction") and claim.subject is None:
        return bool(state.done) or (claim.letter not in c.problem.variables and claim.statement.in_prose)
    if claim.kind == "value":
        return state.astray and not claim.arguments
    if claim.kind != "point" or (claim.subject and stem(claim.subject.name) in _POINTS):
        return False
    if not state.done and not state.astray and (claim.in_row or claim.statement.in_prose):
        return False
    # A slip spoils one coordinate, and leaves another by which the point is known.
    written, optimum = c.written(claim.links[0]), c.run.solution.analysis.optimum
    known = [*state.trail[-50:], *([spot(optimum.point)] if optimum and state.done else [])]
    return len(written.values) == len(c.problem.variables) and not any(
        written.agrees(i, x) for place in known for i, values in enumerate(place) for x in values
    )
