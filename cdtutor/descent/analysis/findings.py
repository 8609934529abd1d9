"""Stopping is not optimality: what the end point is, and how that is known."""

from dataclasses import dataclass, replace
from math import gcd, lcm

from gmpy2 import mpq

from cdtutor.descent.analysis.convexity import Box
from cdtutor.descent.analysis.landscape import Landscape
from cdtutor.descent.analysis.parameters import sign
from cdtutor.descent.analysis.quadratic import Recurrence, hessian_and_linear, is_separable, recurrence, spectral_radius
from cdtutor.descent.linesearch.line import move
from cdtutor.descent.linesearch.search import Search
from cdtutor.descent.matrices import along, diagonalise, dot, times
from cdtutor.notation.arithmetic import Undefined
from cdtutor.notation.numbers import ONE, Number, Point, distance, is_finite, minus, nearest_fraction
from cdtutor.problems.problem import Problem

_ESCAPES = 4  # ridges or saddles to pass on the way to a minimiser


@dataclass(frozen=True)
class Place:
    point: Point
    value: Number


@dataclass(frozen=True)
class Analysis:
    """`finding` is `global-minimum`, `local-minimum`, `short`, `not-a-minimum` or `undecided`.

    With an `optimum`, `reason` is the proof that it is one: `definite`, `semidefinite`, `convex`, `separable` or
    `floor` for a global one, and `hessian` or `corner` for a local one. With a `better` point it is `indefinite`,
    `sloping`, `ridge`, `saddle` or `falls`, and `escape` is the way there.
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

    @property
    def better_point(self) -> Point | None:
        return self.better.point if self.better else None


def analyse(problem: Problem, end: Point, status: str, last: Search) -> Analysis:
    if problem.objective.is_quadratic and not problem.bounds:
        return _quadratic(problem, end)
    if status == "no-minimum":
        return _falling(problem, last)
    try:
        return _general(problem, end)
    except Undefined:
        return Analysis("undecided")


def _near(problem: Problem, end: Point, optimum: Point, reason: str) -> Analysis:
    away = distance(end, optimum)
    finding = "local-minimum" if reason in ("hessian", "corner") else "global-minimum"
    return Analysis("short" if away > 10 * problem.tolerance else finding, reason, _place(problem, optimum), away)


def _place(problem: Problem, point: Point) -> Place:
    return Place(point, problem.objective(point))


def _quadratic(problem: Problem, end: Point) -> Analysis:
    f = problem.objective
    q, b = hessian_and_linear(f.monomials or (), len(end))
    shape = diagonalise(q, lambda pivot: sign(f, pivot) == 1)
    step = recurrence(problem, q, b)
    slope = tuple(map(minus, times(q, end), b))
    sloping = next((vector for vector in shape.flat if dot(vector, b)), None)
    if f.symbols:
        optimum = _place(problem, shape.solve(b)) if shape.is_definite else None
        reached = optimum is not None and not any(map(minus, optimum.point, end))
        result = Analysis("global-minimum" if reached else "undecided", "definite" if optimum else "", optimum)
    elif (downward := shape.downward or sloping) is not None:
        escape = _simple(downward if dot(slope, downward) <= 0 else tuple(-d for d in downward), exactly=True)
        # Far out, a step must be as long as the point for the fall to show.
        scale = mpq(10) ** max(0, len(str(int(max(map(abs, end))))) - 2)
        better = _place(problem, along(end, scale, escape))
        result = Analysis("not-a-minimum", "indefinite" if shape.downward else "sloping", better=better, escape=escape)
    elif shape.is_definite:
        result = _near(problem, end, shape.solve(b), "definite")
    else:
        result = _near(problem, end, along(end, -ONE, shape.solve(slope)), "semidefinite")
    rate = spectral_radius(step.matrix) if step and shape.is_definite else None
    one_round = shape.is_definite and is_separable(q) and problem.along_axes and step is not None and rate == 0
    return replace(result, recurrence=step, rate=rate, separable=one_round)


def _falling(problem: Problem, last: Search) -> Analysis:
    """The last search found no minimum, so some point on its line is lower."""
    land, line, chosen = Landscape(problem), last.phi.line, getattr(last.choice, "chosen", None)
    if last.point is None and chosen is not None:
        reach = chosen.alpha - line.here
        way = reach / 2 if is_finite(reach) else max(abs(line.here), ONE) * (1 if reach > 0 else -1)
        for k in range(40):
            if land.is_lower(point := move(problem, line, line.here + way / 2**k), problem.objective(last.start)):
                return Analysis("not-a-minimum", "falls", better=_place(problem, point))
    return Analysis("undecided")


def _general(problem: Problem, end: Point) -> Analysis:
    land, box, start = Landscape(problem), Box(problem.objective, problem.bounds), end
    level = problem.objective(end)
    for _ in range(_ESCAPES):
        if (rest := land.settle(start)) is None:
            break
        value = problem.objective(rest)
        if value - box.floor <= 1e-14 * abs(value) + 1e-35:
            return _near(problem, end, rest, "floor")
        coupled = any(len(kink) > 1 for kink in land.active_kinks(rest))
        # `settle` leaves no slope along the axes, which is enough unless a kink or a bound couples them.
        doubtful = coupled or not problem.along_axes
        slope = land.steepest(rest) if doubtful else ()
        stationary = slope is not None and not any(slope)
        if stationary and box.is_convex:
            return _near(problem, end, rest, "convex")
        if box.is_separable and problem.along_axes and land.is_lowest_on_each_line(rest):
            return _near(problem, end, rest, "separable")
        ways = [] if stationary or slope is None else [tuple(-g for g in slope)]
        if stationary and not coupled:
            free = land.free(rest)
            curvature = land.hessian(rest, free)
            if curvature.is_definite and _is_strict(land, rest, free):
                return _near(problem, end, rest, "hessian" if free else "corner")
            for vector in [curvature.downward] if curvature.downward else curvature.flat:
                ways += [land.widen(free, vector), land.widen(free, tuple(-d for d in vector))]
        tries = [*(_simple(way) for way in ways), *(_simple(way, exactly=True) for way in ways), *land.diagonals()]
        escape = next((way for way in tries if land.descends(rest, way)), None)
        if escape is None or (better := land.lower_along(rest, escape, value)) is None:
            break
        if distance(rest, end) <= 10 * problem.tolerance and land.is_lower(better, level):
            return Analysis(
                "not-a-minimum", "ridge" if coupled else "saddle", better=_place(problem, better), escape=escape
            )
        start = better
    return Analysis("undecided")


def _is_strict(land: Landscape, point: Point, free: list[int]) -> bool:
    """Whether f clearly rises on leaving each bound and kink, and clearly curves along the rest."""
    curved = land.hessian(point, free).curved
    if any(curvature < 1e-9 for _, curvature in curved):
        return False
    for i in set(range(len(point))) - set(free):
        for side in (ONE, -ONE):
            toward = land.widen([i], (side,))
            if point[i] != land.bounds[i][side > 0] and side * land.gradient(point, toward)[i] <= 1e-12:
                return False
    return True


def _simple(direction: Point, *, exactly: bool = False) -> Point:
    """The direction in small whole numbers: exactly so, or a near one."""
    longest = max(map(abs, direction))
    parts = [mpq(d / longest) if exactly else nearest_fraction(d / longest, 6) for d in direction]
    scale = mpq(lcm(*(int(part.denominator) for part in parts)), gcd(*(int(part.numerator) for part in parts)))
    return tuple(part * scale if scale <= 1000 else part for part in parts)
