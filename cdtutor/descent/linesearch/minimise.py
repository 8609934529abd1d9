"""Choosing α. A line search finds a minimum, not a root of φ′."""

from collections.abc import Sequence
from typing import NamedTuple

from cdtutor.descent.linesearch.polynomial import Polynomial
from cdtutor.descent.linesearch.restriction import Candidate, Restriction, Survey
from cdtutor.errors import InputError
from cdtutor.notation.numbers import INFINITY, Number, is_finite, is_symbolic, minus
from cdtutor.notation.tree import Node

_MANY = 24
_PROOF_TOLERANCE = 1e-12  # intervals are floats


class Minimum(NamedTuple):
    """Where φ is least, and why. `alpha` is None if it has no minimum.

    Global: `parabola`, `flat`, `convex`, `lowest`. Local: `downhill` (as asked), `no-global`, `unproved`.
    None: `unbounded`, `not-attained`.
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
        """Whether another candidate is as low as the one that was chosen."""
        if not self.is_global or self.survey is None or self.chosen is None:
            return False
        others = (c for part in self.survey.parts for c in part if c.kind not in ("limit", "probe"))
        return any(c is not self.chosen and not _is_below(self.chosen, c) for c in others)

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
    survey = phi.survey()
    stations = [candidate for part in survey.parts for candidate in part]
    if [c.kind for c in stations[1:-1]] == ["flat"]:
        return Minimum(line.here, "flat")
    here = Candidate(line.here, phi.height(line.here), "probe")
    best = _best([c for c in stations if c.kind not in ("limit", "probe")], here)
    if best and not local and not any(_is_below(c, best) for c in (*stations, here)):
        slack = _PROOF_TOLERANCE * max(abs(best.height), 1e-3)
        if survey.convex and best.kind == "stationary":
            return Minimum(best.alpha, "convex", survey, best)
        if survey.convex or survey.floor is None or survey.floor >= best.height - slack:
            return Minimum(best.alpha, "lowest", survey, best)
        # Among endless waves, a lowest one that lies far out is only where the search gave up.
        spread = sorted(abs(c.alpha - line.here) for c in stations if c.kind == "stationary")
        if len(spread) < _MANY or abs(best.alpha - line.here) <= spread[_MANY // 4]:
            return Minimum(best.alpha, "unproved", survey, best)
    end = _downhill(survey, here)
    if end.kind == "limit":
        return Minimum(None, "unbounded" if end.height == -INFINITY else "not-attained", survey, end)
    if end.kind == "probe" and end is not here:
        raise InputError("limit.search")
    no_global = any(c.kind == "limit" and _is_below(c, best or end) for c in stations)
    return Minimum(end.alpha, "downhill" if local else "no-global" if no_global else "unproved", survey, end)


def _is_below(a: Candidate, b: Candidate) -> bool:
    if is_finite(a.height) and is_finite(b.height):
        return bool(minus(a.height, b.height) < 0)
    return bool(a.height < b.height)


def _best(candidates: Sequence[Candidate], here: Candidate) -> Candidate | None:
    """The lowest; among equals the nearest, and then the smaller."""
    if not candidates:
        return None
    lowest = min(candidates, key=lambda c: c.height)
    equal = [c for c in candidates if not _is_below(lowest, c)]
    nearest = min(abs(c.alpha - here.alpha) for c in equal)
    return min((c for c in equal if not minus(abs(c.alpha - here.alpha), nearest)), key=lambda c: c.alpha)


def _downhill(survey: Survey, here: Candidate) -> Candidate:
    """Where walking down from the current point ends. From a summit, the better of the two ways."""
    part = next(part for part in survey.parts if part[0].alpha <= here.alpha <= part[-1].alpha)
    ends = []
    for way in ([c for c in reversed(part) if c.alpha < here.alpha], [c for c in part if c.alpha > here.alpha]):
        reached = here
        for candidate in way:
            if _is_below(candidate, reached):
                reached = candidate
            elif reached is not here or _is_below(here, candidate):
                break
            elif abs(candidate.alpha - here.alpha) > 1e-9 * max(abs(here.alpha), 1):
                break  # a plateau; anything nearer is the current point again, rounded
        if reached is not here:
            ends.append(reached)
    if ends:
        return _best([end for end in ends if end.kind != "limit"], here) or min(ends, key=lambda c: c.height)
    level = [c for c in part if c.kind != "limit" and not _is_below(here, c) and not _is_below(c, here)]
    return min(level, key=lambda c: abs(c.alpha - here.alpha), default=here)
