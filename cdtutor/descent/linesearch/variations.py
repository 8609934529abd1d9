"""The table of variations of a φ that is no polynomial: where it rises and falls, and a floor for all the rest."""

from dataclasses import replace
from itertools import pairwise

from gmpy2 import mpq

from cdtutor.descent.linesearch.curve import Curve, between, is_between
from cdtutor.descent.linesearch.line import Line
from cdtutor.descent.linesearch.pieces import Cuts, Piece, is_kink, switches
from cdtutor.descent.linesearch.restriction import Candidate
from cdtutor.descent.linesearch.roots import Root
from cdtutor.descent.linesearch.zeros import floor, stationary
from cdtutor.notation.numbers import INFINITY, Number, is_finite
from cdtutor.notation.tree import walk


class Variations:
    """The makings of a `Survey`. A φ that `repeats` has nothing new outside the window of its cuts."""

    def __init__(self, line: Line, cuts: Cuts, pieces: list[Piece], *, convex: bool, repeats: bool) -> None:
        self.line, self.cuts, self.whole, self.convex = line, cuts, cuts.curve, convex
        self.ceiling = self.whole(line.here)
        self.parts: list[list[Candidate]] = []
        self.has_all_roots = True
        outside = [(a, b) for a, b in ((line.low, cuts.low), (cuts.high, line.high)) if a != b]
        self.floors = [INFINITY if repeats else self._rough_floor(*stretch) for stretch in outside]
        self.floors += [self._rough_floor(*gap) for gap in cuts.gaps]
        self._probes = {end for stretch in outside + cuts.gaps for end in stretch}
        for end, other in ((line.low, cuts.low), (line.high, cuts.high)):
            if not is_finite(end) and end != other and not repeats:
                self._add_limit(end, other)
        for piece in pieces:
            self._add(piece)
        self.parts += [[self._end(cut, self.whole, 1)] for cut in cuts.isolated(pieces)]
        self.parts.sort(key=lambda part: part[0].alpha)
        kinds = {c.kind for part in self.parts for c in part}
        self.has_all_roots &= kinds <= {"stationary", "bound", "limit"} and not self._probes

    def _rough_floor(self, low: Number, high: Number) -> Number:
        """Where φ may not be smooth."""
        if is_finite(low) == is_finite(high):
            return self.whole.over(low, high).low
        return (self.whole.towards(high, low) if is_finite(low) else self.whole.towards(low, high)).low

    def _add(self, piece: Piece) -> None:
        curve, low, high, here = piece.curve, piece.low.value, piece.high.value, self.line.here
        found = stationary(curve, low, high, self.ceiling, convex=self.convex)
        inside = [self._candidate(root, "stationary") for root in found.roots]
        inside += [Candidate(end, None, "probe") for gap in found.gaps for end in gap if low < end < high]
        self.has_all_roots &= not (found.gaps or found.touches or found.everywhere)
        first, last = self._end(piece.low, curve, 1), self._end(piece.high, curve, -1)
        if found.everywhere and is_between(low, here, high):
            inside = [Candidate(here, self.ceiling, "flat")]
        elif found.everywhere and {first.kind, last.kind} <= {"limit", "probe"}:
            inside = [self._candidate(Root(between(low, high)), "flat")]
        for a, b in pairwise([first, *sorted(inside, key=lambda c: c.alpha), last]):
            is_gap = any(start <= a.alpha and b.alpha <= stop for start, stop in found.gaps)
            trend = 0 if found.everywhere else None if is_gap else self._trend(curve, a.alpha, b.alpha)
            self._join(a, b, trend)
            falls_to = {1: a, -1: b}.get(trend or 0)
            if trend is None or (falls_to and falls_to.kind == "limit" and falls_to.height is None):
                self.floors.append(floor(curve, a.alpha, b.alpha, low, high))

    def _join(self, a: Candidate, b: Candidate, trend: int | None) -> None:
        """One more stretch. If its trend is not known, then neither is what its ends are."""
        last = self.parts[-1][-1] if self.parts else None
        is_next = last is not None and last.alpha == a.alpha and last.kind not in ("limit", "probe")
        if trend is None:
            self.has_all_roots = False
            if is_next:
                self.parts[-1][-1] = Candidate(a.alpha, None, "probe")
            self.parts += [[end] for end in (a, b) if not is_finite(end.alpha)]
            self._probes.add(b.alpha)
        elif is_next:
            self.parts[-1][-1:] = [replace(a, kind="kink" if a.kind == "edge" else a.kind, trend=trend), b]
        elif a.alpha in self._probes and a.kind != "limit":
            self.parts.append([Candidate(a.alpha, None, "probe", trend=trend), b])
        else:
            self.parts.append([replace(a, trend=trend), b])

    def _trend(self, curve: Curve, low: Number, high: Number) -> int | None:
        """φ′ keeps its sign on a stretch that has no root, so any one point shows it."""
        if curve.rational:
            return curve.rational.slope().sign(between(low, high))
        middle = between(low, high, self.line.here)
        step = min(high - low, 1) / mpq(8)
        places = filter(is_finite, (middle, between(low, high), low + step, high - step))
        return next((sign for x in places if (sign := curve.slope.over(x, x).sign)), None)

    def _end(self, end: Root, curve: Curve, inward: int) -> Candidate:
        if not is_finite(end.value) or not self.whole.is_defined(end.value):
            return Candidate(end.value, curve.limit(end.value, inward), "limit", end.closed)
        if end.value in self._probes:
            return Candidate(end.value, None, "probe")
        return self._candidate(end, "bound" if end.value in (self.line.low, self.line.high) else "edge")

    def _add_limit(self, end: Number, other: Number) -> None:
        """Beyond the window, if f is shown to be defined all the way."""
        edges = (s for node in walk(self.whole.node) if not is_kink(node) for s in switches(node))
        if all(self.whole.of(edge).towards(end, other).sign for edge in edges):
            self.parts.append([self._end(Root(end), self.whole, 1 if end < other else -1)])

    def _candidate(self, root: Root, kind: str) -> Candidate:
        return Candidate(root.value, self.whole(root.value), kind, root.closed)
