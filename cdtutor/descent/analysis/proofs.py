"""What can be shown of a point of any objective: that a minimiser lies at it, or that something is lower."""

from contextlib import suppress
from typing import NamedTuple

from cdtutor.descent.analysis.convexity import Box
from cdtutor.descent.analysis.floor import on_the_floor
from cdtutor.descent.analysis.lagrangian import CLOSE, Lagrangian
from cdtutor.descent.linesearch.intervals import Interval, Intervals, enclose
from cdtutor.descent.linesearch.line import Line, line_along
from cdtutor.descent.linesearch.minimise import minimise
from cdtutor.descent.linesearch.search import restrict
from cdtutor.descent.matrices import identity
from cdtutor.errors import InputError
from cdtutor.notation.arithmetic import Undefined
from cdtutor.notation.numbers import ZERO, Point, distance, is_rounded, minus
from cdtutor.problems.problem import Problem


class Minimiser(NamedTuple):
    """`reason` names the proof: `floor`, `convex` or `separable` if it is global, `hessian` or `corner` if local."""

    point: Point
    reason: str


def minimiser_at(problem: Problem, box: Box, local: Lagrangian) -> Minimiser | None:
    if place := on_the_floor(box, local.point):
        return Minimiser(place.point(problem.variables), "floor")
    if (place := local.stationary) and box.is_convex:
        return Minimiser(place.point(problem.variables), "convex")
    if box.is_separable and (point := _lowest_on_each_axis(problem, box, local.point)):
        return Minimiser(point, "separable")
    if place and (reason := local.second_order(place)):
        return Minimiser(place.point(problem.variables), reason)
    return None


def stationary_point(local: Lagrangian) -> Point | None:
    return local.stationary.point(local.variables) if local.stationary else None


def _lowest_on_each_axis(problem: Problem, box: Box, point: Point) -> Point | None:
    """The global minimiser of each variable's own terms, if they are no lower than at this point."""
    result = []
    for i, (name, axis) in enumerate(zip(problem.variables, identity(len(point)), strict=True)):
        # Other coordinates only add a constant, so they may as well be exact, and then so may this one be.
        origin = (*problem.start[:i], ZERO, *problem.start[i + 1 :])
        phi = restrict(problem, Line(origin, tuple(axis), i, point[i], *box.bounds[name]))
        try:
            best = minimise(phi)
        except InputError:
            return None
        if not best.is_global or minus(phi.height(point[i]), phi.height(best.alpha)) > CLOSE:
            return None
        result.append(best.alpha)
    return tuple(result)


def obstacle(local: Lagrangian) -> str:
    """What holds up a descent at a point that is no minimiser: a `ridge`, a `saddle`, or nothing that was shown."""
    with suppress(Undefined):
        if local.stationary and local.is_near(local.stationary.point(local.variables)):
            return "saddle" if local.is_saddle(local.stationary) else "falls"
        if local.is_on_ridge and local.has_slope:
            return "ridge"
    return "falls"


def is_stalled(problem: Problem, point: Point) -> bool:
    """Whether the point is a local minimiser along each of the problem's directions."""
    for direction in problem.order:
        line = line_along(problem, point, direction, "coordinate")
        try:
            alpha = minimise(restrict(problem, line), local=True).alpha
        except InputError:
            return False
        if alpha is None or distance(line.at(alpha), point):
            return False
    return True


def is_lower(problem: Problem, point: Point, other: Point) -> bool:
    f = problem.objective

    def enclosure(at: Point) -> Interval:
        if not is_rounded(value := f(at)):
            return enclose(value)
        result: Interval = Intervals(dict(zip(f.variables, map(enclose, at), strict=True)))(f.formula)
        return result

    return bool(enclosure(point).high < enclosure(other).low)
