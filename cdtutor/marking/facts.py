"""True numbers that earn no mark and that no letter is reserved for: slopes, curvatures, steps, rates."""

from collections.abc import Iterator
from itertools import accumulate
from operator import mul

from cdtutor.descent import matrices
from cdtutor.descent.analysis.quadratic import hessian_and_linear
from cdtutor.descent.linesearch.polynomial import Polynomial
from cdtutor.descent.linesearch.search import curvature, steepness
from cdtutor.descent.matrices import diagonalise
from cdtutor.errors import InputError
from cdtutor.marking.claims import Claim
from cdtutor.marking.comparing import Comparer
from cdtutor.marking.path import State, first, last, variants
from cdtutor.marking.values import defined
from cdtutor.marking.verdicts import SKIPPED, Reading
from cdtutor.notation.arithmetic import Undefined
from cdtutor.notation.numbers import Number, distance, minus, root


def judge_fact(c: Comparer, state: State, claim: Claim) -> Iterator[Reading]:
    try:
        facts = (*_of_searches(c, state), *_of_problem(c, state), *_of_moves(c, state), *_of_analysis(c, state))
        known = [value for value in facts if c.is_number(claim.links[0], value)]
    except (Undefined, InputError):
        return
    if known and (chain := c.numbers(claim.links, [], known, state)).fault is None:
        yield Reading(state, chain.findings(claim), SKIPPED / 2)


def eigenvalues(c: Comparer) -> list[Number]:
    """Of the Hessian of a quadratic in two variables."""
    f = c.problem.objective
    if not f.is_quadratic or len(f.variables) != 2:
        return []
    return matrices.eigenvalues(hessian_and_linear(f.monomials or (), 2)[0])


def errors(c: Comparer, state: State) -> Iterator[Number]:
    """How far each point so far lies from the optimum, in each norm, in each coordinate and in f."""
    if optimum := c.run.solution.analysis.optimum:
        for point in (pick(place) for place in state.trail[:-100:-1] for pick in (first, last)):
            yield distance(point, optimum.point)
            yield from map(abs, map(minus, point, optimum.point))
            yield from (abs(value - optimum.value) for value in defined(c.problem.objective, [point]))


def _of_searches(c: Comparer, state: State) -> Iterator[Number]:
    searches = [state.search] if state.search else []
    searches += [c.run.begin(state, frame) for frame in c.run.frames(c.run.due(state))]
    for source in (source for search in searches for source in search.sources[:4]):
        yield from (coefficients := source.coefficients or [])
        if len(coefficients) == 3:  # the discriminant
            yield coefficients[1] ** 2 - 4 * coefficients[0] * coefficients[2]
        if source.phi is not None:
            yield (slope := source.phi.slope(source.line.here))
            if isinstance(source.phi, Polynomial) and (bend := curvature(source.phi)):
                yield from (bend, slope**2 / (2 * bend))


def _of_problem(c: Comparer, state: State) -> Iterator[Number]:
    problem = state.problem
    if problem.objective.is_quadratic:  # the leading minors of the Hessian
        q, _ = hessian_and_linear(problem.objective.monomials or (), len(problem.variables))
        yield from accumulate((pivot for _, pivot in diagonalise(q).curved), mul)
        yield sum(row[i] for i, row in enumerate(q))
    if (spectrum := eigenvalues(c)) and spectrum[0]:
        yield spectrum[1] / spectrum[0]
    yield from problem.lipschitz or ()
    yield from c.run.constants.values()


def _of_moves(c: Comparer, state: State) -> Iterator[Number]:
    """Over the last search and the last round, and the slopes where they end."""
    problem = state.problem
    for pick in (first, last):
        here, *earlier = (pick(state.trail[max(state.focus - back, 0)]) for back in (0, 1, c.run.size))
        for other in earlier:
            yield distance(here, other)
            values = defined(problem.objective, [here, other])
            for change in (*map(minus, here, other), *map(minus, values, values[1:])):
                yield from (change, -change)
        slopes = [steepness(problem, here, direction) for direction in problem.order[:8]]
        yield from (*slopes, *(-slope for slope in slopes), root(sum(slope * slope for slope in slopes)))


def _of_analysis(c: Comparer, state: State) -> Iterator[Number]:
    analysis = c.run.solution.analysis
    if analysis.rate is not None:
        yield from (analysis.rate, analysis.rate**2)
    if analysis.optimum:
        yield analysis.optimum.value
        yield from (distance(point, analysis.optimum.point) for point in variants(state.trail[state.focus]))
