"""Stopping is not optimality: what the end point is, and how that is known."""

from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial

from gmpy2 import mpfr, mpq

from cdtutor.descent.analysis.convexity import Box
from cdtutor.descent.analysis.lagrangian import Lagrangian
from cdtutor.descent.analysis.landscape import Landscape, simple
from cdtutor.descent.analysis.parameters import sign
from cdtutor.descent.analysis.penalised import only_minimiser
from cdtutor.descent.analysis.proofs import is_lower, is_stalled, minimiser_at, obstacle, stationary_point
from cdtutor.descent.analysis.quadratic import Recurrence, hessian_and_linear, is_separable, recurrence, spectral_radius
from cdtutor.descent.linesearch.line import move
from cdtutor.descent.linesearch.search import Search
from cdtutor.descent.matrices import Diagonalised, Matrix, along, diagonalise, dot, times
from cdtutor.errors import InputError
from cdtutor.notation.arithmetic import Undefined
from cdtutor.notation.numbers import ONE, Number, Point, all_exact, distance, is_finite, minus
from cdtutor.problems.problem import Problem

_ESCAPES = 4  # ridges or saddles to pass on the way to a minimiser
_LOCAL = ("hessian", "corner")


@dataclass(frozen=True)
class Place:
    point: Point
    value: Number


@dataclass(frozen=True)
class Analysis:
    """`finding` is `global-minimum`, `local-minimum`, `short`, `not-a-minimum` or `undecided`.

    With an `optimum`, `reason` is the proof that it is one: `definite`, `semidefinite`, `convex`, `separable` or
    `floor` for a global one, and `hessian` or `corner` for a local one. With a `better` point it is `indefinite`,
    `sloping`, `ridge`, `saddle` or `falls`, and `escape` leads down from the end point. A run of coordinate descent
    has `stalled` if none of its directions does.
    """

    finding: str
    reason: str = ""
    optimum: Place | None = None
    distance: Number | None = None
    better: Place | None = None
    escape: Point | None = None
    recurrence: Recurrence | None = None
    rate: Number | None = None
    separable: bool = False
    stalled: bool = False

    @property
    def better_point(self) -> Point | None:
        return self.better.point if self.better else None

    @property
    def is_local(self) -> bool:
        return self.reason in _LOCAL


def analyse(problem: Problem, end: Point, status: str, last: Search | None) -> Analysis:
    """A maximisation has the findings of −f, with f's own values."""
    if problem.maximise:
        found = analyse(problem.minimising, end, status, last)
        optimum, better = (place and Place(place.point, -place.value) for place in (found.optimum, found.better))
        return replace(found, optimum=optimum, better=better)
    if problem.objective.is_quadratic and not problem.bounds:
        return _quadratic(problem, end)
    if minimiser := only_minimiser(problem, end):
        return _near(problem, end, minimiser, "convex")
    with suppress(Undefined, InputError):
        if status in ("converged", "round-limit", "breakdown"):
            return _general(problem, end)
        if status == "no-minimum" and last:
            return _falling(problem, last)
    return Analysis("undecided")


def _near(problem: Problem, end: Point, optimum: Point, reason: str) -> Analysis:
    away = distance(end, optimum)
    finding = "local-minimum" if reason in _LOCAL else "global-minimum"
    return Analysis("short" if away > 10 * problem.tolerance else finding, reason, _place(problem, optimum), away)


def _place(problem: Problem, point: Point) -> Place:
    return Place(point, problem.objective(point))


def _quadratic(problem: Problem, end: Point) -> Analysis:
    f = problem.objective
    q, b = hessian_and_linear(f.monomials or (), len(end))
    shape = diagonalise(q, lambda pivot: sign(f, pivot) == 1)
    if not f.symbols:
        result = _numerical_quadratic(problem, end, q, b, shape)
    elif shape.is_definite:
        optimum = _place(problem, shape.solve(b))
        result = Analysis(
            "undecided" if any(map(minus, optimum.point, end, strict=True)) else "global-minimum", "definite", optimum
        )
    else:
        result = Analysis("undecided")
    step = recurrence(problem, q, b)
    rate = spectral_radius(step.matrix, partial(sign, f, weak=True)) if step and shape.is_definite else None
    one_round = is_separable(q) and problem.along_axes and rate is not None and not rate
    return replace(result, recurrence=step, rate=rate, separable=one_round)


def _numerical_quadratic(problem: Problem, end: Point, q: Matrix, b: list[Number], shape: Diagonalised) -> Analysis:
    if shape.is_definite:
        return _near(problem, end, shape.solve(b), "definite")
    exact = tuple(map(mpq, end))  # far out, rounding would lose the slope
    slope = tuple(map(minus, times(q, exact), b, strict=True))

    def as_precise_as_end(point: Point) -> Point:
        return point if all_exact(end) else tuple(map(mpfr, point))

    downward = shape.downward or next((vector for vector in shape.flat if dot(vector, b)), None)
    if downward is None:
        return _near(problem, end, as_precise_as_end(along(exact, -ONE, shape.solve(slope))), "semidefinite")
    escape = simple(downward if dot(slope, downward) <= 0 else tuple(-d for d in downward), exactly=True)
    # Far out, a step must be as long as the point for the fall to show.
    scale = mpq(10) ** max(0, int(max(map(abs, end))).bit_length() * 3 // 10 - 1)
    better = along(exact, scale, escape)
    place = Place(as_precise_as_end(better), *as_precise_as_end((problem.objective(better),)))
    return Analysis("not-a-minimum", "indefinite" if shape.downward else "sloping", better=place, escape=escape)


def _falling(problem: Problem, last: Search) -> Analysis:
    """The last search found no minimum, so some point on its line is lower."""
    land, line, chosen = Landscape(problem), last.phi.line, getattr(last.choice, "chosen", None)
    if last.point is None and chosen is not None:
        reach = chosen.alpha - line.here
        way = reach / 2 if is_finite(reach) else max(abs(line.here), ONE) * (1 if reach > 0 else -1)
        for point in (move(problem, line, line.here + way / 2**k) for k in range(40)):
            if land.value(point) is not None and is_lower(problem, point, last.start):
                return Analysis("not-a-minimum", "falls", better=_place(problem, point))
    return Analysis("undecided")


def _general(problem: Problem, end: Point) -> Analysis:
    land, box, start = Landscape(problem), Box(problem.objective, problem.bounds), end
    # A method that follows the gradient may stop at a saddle or a summit, even where an axis leads down.
    stationary = None if problem.method == "coordinate" else stationary_point(Lagrangian(problem, end))
    if stationary and (fault := _held_up(problem, land, Lagrangian(problem, stationary), end)):
        return fault
    for _ in range(_ESCAPES):
        if (rest := land.settle(start)) is None:
            break
        local = Lagrangian(problem, rest)
        minimiser = minimiser_at(problem, box, local)
        # The proof may follow a ridge to a minimiser, but a run that stopped on that ridge is told so.
        if not (minimiser and local.is_near(minimiser.point)) and (fault := _held_up(problem, land, local, end)):
            return fault
        if minimiser and not is_lower(problem, rest, minimiser.point):
            return _near(problem, end, minimiser.point, minimiser.reason)
        if (escape := land.escape(local)) is None:
            break
        land.trail.append(start := escape.point)
    return _on_a_slope(problem, land, end)


def _held_up(problem: Problem, land: Landscape, rest: Lagrangian, end: Point) -> Analysis | None:
    """If the run ended at or near this point of rest, and there is a way down from it."""
    escape = land.escape(rest) if distance(rest.point, end) <= 10 * problem.tolerance else None
    if escape is None or not is_lower(problem, escape.point, end):
        return None
    below = land.lower_along(end, escape.direction)
    return Analysis(
        "not-a-minimum",
        obstacle(rest),
        better=_place(problem, escape.point),
        escape=escape.direction if below and is_lower(problem, below, end) else None,
        stalled=problem.method == "coordinate" and not distance(rest.point, end) and is_stalled(problem, end),
    )


def _on_a_slope(problem: Problem, land: Landscape, end: Point) -> Analysis:
    """No minimiser was shown. If the way down led far from the end point, then that is not near one."""
    for point in (point for point in land.trail if distance(point, end) > 10 * problem.tolerance):
        better = land.lower_along(end, along(point, -ONE, end))
        if better and is_lower(problem, better, end):
            return Analysis("not-a-minimum", "falls", better=_place(problem, better))
    return Analysis("undecided")
