"""Choosing α. A line search finds a minimum, not a root of φ′."""

from collections.abc import Sequence
from itertools import pairwise, takewhile
from typing import NamedTuple

from cdtutor.descent.linesearch.curve import is_before
from cdtutor.descent.linesearch.polynomial import Polynomial
from cdtutor.descent.linesearch.restriction import Candidate, Restriction, Survey
from cdtutor.errors import InputError
from cdtutor.notation.numbers import INFINITY, Number, is_finite, is_symbolic, minus
from cdtutor.notation.tree import Node

_MANY = 12  # local minimisers


class Minimum(NamedTuple):
    """Where φ is least, and why. The `survey` is the proof. `alpha` is None if φ has no minimum.

    Global: `parabola`, `flat`, `convex`, `lowest`. Local: `downhill` (as asked), `no-global`, `unproved`.
    None: `unbounded`, `not-attained`, or `falls` if the limit is not known.
    """

    alpha: Number | None
    reason: str
    survey: Survey | None = None
    chosen: Candidate | None = None

    @property
    def is_global(self) -> bool:
        return self.reason in ("parabola", "flat", "convex", "lowest")

    @property
    def is_tied(self) -> bool:
        """Whether another minimiser is as low as the one that was chosen."""
        if not self.is_global or self.survey is None or self.chosen is None:
            return False
        return any(c is not self.chosen and not _is_below(self.chosen.height, c.height) for c in self.survey.minimisers)

    @property
    def closed(self) -> Node | None:
        return self.chosen.closed if self.chosen else None


def minimise(phi: Restriction, *, local: bool = False) -> Minimum:
    line = phi.line
    if isinstance(phi, Polynomial) and (degree := phi.degree) <= 2:
        if degree == 0:
            return Minimum(line.here, "flat")
        a = phi.varying[0]
        # A symbolic curvature was shown to be positive before the run began.
        if degree == 2 and (is_symbolic(a) or a > 0):
            vertex = phi.vertex
            if is_symbolic(vertex) or line.low <= vertex <= line.high:
                return Minimum(vertex, "parabola")
    survey, level = phi.survey(), phi.height(line.here)
    if _is_constant(survey):
        return Minimum(line.here, "flat")
    best = _best([c for c in survey.minimisers if not _is_below(level, c.height)], line.here)
    if best and not local and (taken := _as_lowest(survey, best, line.here)):
        return taken
    if (end := _downhill(survey, line.here)) and end.kind == "limit":
        reason = "falls" if end.height is None else "unbounded" if end.height == -INFINITY else "not-attained"
        return Minimum(None, reason, survey, end)
    if end:
        reason = "downhill" if local else "no-global" if _has_no_global_minimum(survey) else "unproved"
        return Minimum(end.alpha, reason, survey, end)
    # The way down leads where nothing is known.
    if best:
        return Minimum(best.alpha, "unproved", survey, best)
    if endless := next((c for c in survey.limits if c.height == -INFINITY), None):
        return Minimum(None, "unbounded", survey, endless)
    raise InputError("limit.search")


def _is_constant(survey: Survey) -> bool:
    is_whole = len(survey.parts) == 1 and survey.floor in (None, INFINITY)
    return is_whole and [c.kind for c in survey.parts[0][1:-1]] == ["flat"]


def _as_lowest(survey: Survey, best: Candidate, here: Number) -> Minimum | None:
    """The lowest of the local minimisers, unless something is known to be lower."""
    if survey.convex:
        return Minimum(best.alpha, "convex" if best.kind == "stationary" else "lowest", survey, best)
    if any(_is_below(c.height, best.height) for c in survey.limits):
        return None
    if survey.floor is None or not _is_below(survey.floor, best.height):
        return Minimum(best.alpha, "lowest", survey, best)
    # Among endless waves, a lowest one that lies far out is only where the search gave up.
    spread = sorted(abs(c.alpha - here) for c in survey.minimisers)
    is_near = len(spread) < _MANY or abs(best.alpha - here) <= spread[_MANY // 4]
    return Minimum(best.alpha, "unproved", survey, best) if is_near else None


def _has_no_global_minimum(survey: Survey) -> bool:
    """Whether φ nears a limit that is below every value that it takes."""
    least = min((c.height for c in survey.limits), default=INFINITY)
    others = [c.height for c in survey.minimisers] + ([] if survey.floor is None else [survey.floor])
    return least == -INFINITY or all(_is_below(least, height) for height in others)


def _is_below(a: Number, b: Number) -> bool:
    return bool(minus(a, b) < 0 if is_finite(a) and is_finite(b) else a < b)


def _best(candidates: Sequence[Candidate], here: Number) -> Candidate | None:
    """The lowest; among equals the nearest, and then the smaller."""
    if not candidates:
        return None
    lowest = min(c.height for c in candidates)
    equal = [c for c in candidates if not _is_below(lowest, c.height)]
    nearest = min(abs(c.alpha - here) for c in equal)
    return min((c for c in equal if not minus(abs(c.alpha - here), nearest)), key=lambda c: c.alpha)


def _downhill(survey: Survey, here: Number) -> Candidate | None:
    """The minimiser or the limit where walking down ends, if that is known. From a summit, the better way."""
    minimisers = survey.minimisers
    if present := next((c for c in minimisers if not is_before(c.alpha, here) and not is_before(here, c.alpha)), None):
        return present
    ends = []
    for part in (part for part in survey.parts if part[0].alpha <= here <= part[-1].alpha):
        leftwards = [(a, a.trend > 0) for a in reversed(part[:-1]) if is_before(a.alpha, here)]
        rightwards = [(b, a.trend < 0) for a, b in pairwise(part) if is_before(here, b.alpha)]
        for way in (leftwards, rightwards):
            ends += [candidate for candidate, _ in takewhile(lambda step: step[1], way)][-1:]
    limits = sorted((c for c in ends if c.kind == "limit"), key=lambda c: INFINITY if c.height is None else c.height)
    return _best([c for c in ends if c in minimisers], here) or next(iter(limits), None)
