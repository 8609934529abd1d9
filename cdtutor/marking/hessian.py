"""Judging a second partial derivative, which earns no mark."""

from collections.abc import Iterator
from itertools import product

from cdtutor.marking.claims import Claim
from cdtutor.marking.comparing import Comparer
from cdtutor.marking.path import State, variants
from cdtutor.marking.setting import over, samples
from cdtutor.marking.verdicts import RESTATED, WRONG, Finding, Reading, accepted, unplaced
from cdtutor.notation.symbolic import derivative
from cdtutor.notation.tree import Name, has_kink


def entry(name: Name, variables: tuple[str, ...]) -> tuple[str, str] | None:
    """The variables that ∂²f/∂x², f_xy or f₁₂ differentiates by."""
    if name.primes == 2 and name.label in variables:
        return name.label, name.label
    for (i, first), (j, second) in product(enumerate(variables[:9], 1), repeat=2):
        if name.name.lower() in (f"f_{first}{second}".lower(), f"f{i}{j}"):
            return first, second
    return None


def judge_hessian(c: Comparer, state: State, claim: Claim) -> Iterator[Reading]:
    """At every point, at the present one or at the optimum. Only a quadratic's, which is constant, is called wrong."""
    f, optimum = c.problem.objective, c.run.solution.analysis.optimum
    if not claim.subject or not (by := entry(claim.subject, f.variables)) or has_kink(f.formula):
        return
    true = derivative(derivative(f.formula, by[0]), by[1])
    places = [*variants(state.trail[state.focus]), *([optimum.point] if optimum else [])]
    for points in (samples(c), *([point] for point in places)):
        values = over(c, true, claim.links[0], points).values
        if all(over(c, link.node, link, points).matches(values) for link in claim.links):
            yield accepted(state, claim)
            return
    if not f.is_quadratic or state.problem.objective is not f:
        yield unplaced(state, claim)
    else:
        finding = Finding(claim, claim.line, "wrong", (("working", state.done),), "derivative", expected=true)
        yield Reading(state, (finding,), WRONG + RESTATED)
