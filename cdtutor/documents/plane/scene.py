"""What a contour figure shows, whoever draws it: the window, the levels of f, the paths and the marked point."""

from collections.abc import Sequence
from functools import cached_property
from itertools import groupby, islice
from math import dist

import numpy

from cdtutor.descent.solve import Solution
from cdtutor.documents.plane.heights import LARGEST, Ground, Place, Window, real
from cdtutor.notation.numbers import Point

type Numbered = tuple[int, Place]

_MOST_POINTS = 400


class Scene:
    """Runs on one f. `shape` is height to width. The window also takes in the `more` places that are not far off,
    and is the one to `keep` if that holds everything."""

    def __init__(
        self, runs: Sequence[Solution], shape: float, more: Sequence[Place] = (), keep: Window | None = None
    ) -> None:
        self.problem = runs[0].problem
        analysis = next((run.analysis for run in reversed(runs) if run.analysis.optimum), runs[-1].analysis)
        self.paths, self.has_optimum = [_points(run) for run in runs], bool(analysis.optimum)
        target = analysis.optimum or (analysis.better if len(self.paths[0]) <= 3 else None)
        self.marked = [place_of(target.point)] if target and max(map(abs, target.point)) < LARGEST else []
        shown = [place for points in self.paths for _, place in points] + self.marked
        left, right, *_ = fitted = _window(shown, shape)
        shown += [place for place in more if dist(place, shown[0]) < 4 * (right - left)]
        windows = (keep, fitted, _window(shown, shape))
        self.window = next(window for window in windows if window and all(_holds(window, p) for p in shown))
        self.width = self.window[1] - self.window[0]

    def apart(self, points: Sequence[Numbered]) -> list[Numbered]:
        """The points that are far enough from earlier ones to have their own dot, number and contour."""
        kept: list[Numbered] = []
        for number, place in points:
            if len(kept) < 16 and all(dist(place, other) > self.width / 28 for _, other in kept):
                kept.append((number, place))
        return kept

    @cached_property
    def corners(self) -> list[Numbered]:
        return self.apart([point for points in self.paths for point in points])

    def labels(self) -> list[tuple[int, Place, Place]]:
        """The first path's numbers, each with its place and the way to the outside of its corner."""
        found, points = [], self.paths[0]
        at = numpy.array([place for _, place in points])
        for i, (number, place) in enumerate(points):
            is_clear = not number or all(dist(place, mark) > self.width / 16 or place == mark for mark in self.marked)
            if is_clear and (number, place) in self.corners:
                legs = [at[j] - at[i] for j in (i - 1, i + 1) if 0 <= j < len(points)]
                inward = sum((leg / numpy.hypot(*leg) for leg in legs), numpy.zeros(2))
                x, y = -inward / length if (length := numpy.hypot(*inward)) > 0.1 else (-0.7, 0.7)
                found.append((number, place, (float(x), float(y))))
        return found

    @property
    def ground(self) -> Ground:
        return Ground(self.problem.objective, self.window, tuple(place for _, place in self.corners[:12]))


def place_of(point: Point) -> Place:
    return real(point[0]), real(point[1])


def places(solution: Solution) -> list[Place]:
    """The start, and where each move ends."""
    moves = islice((move for round in solution.rounds for move in round.moves), _MOST_POINTS)
    return [place_of(solution.problem.start), *(place_of(move.point) for move in moves if move.point)]


def _points(solution: Solution) -> list[Numbered]:
    """Each distinct point with its number. A run that flies off is shown while it is still near."""
    reached, limit = places(solution), LARGEST
    if solution.analysis.optimum is None or _wanders(solution):
        limit = min(30 * (1 + max(abs(x) for place in reached[:3] for x in place)), LARGEST)
    near = [(n, place) for n, place in enumerate(reached) if not n or max(map(abs, place)) <= limit]
    return [next(group) for _, group in groupby(near, key=lambda item: item[1])]


def _wanders(solution: Solution) -> bool:
    problem = solution.problem
    return bool(problem.sense * (solution.value - problem.objective(problem.start)) > 0)


def _window(shown: Sequence[Place], shape: float) -> Window:
    """Around the places, with equal scales."""
    xs, ys = zip(*shown, strict=True)
    x, y = (max(xs) + min(xs)) / 2, (max(ys) + min(ys)) / 2
    half = 0.72 * (max(max(xs) - min(xs), (max(ys) - min(ys)) / shape) or 3)
    half = max(half, 1e-9 * max(abs(x), abs(y)))
    return x - half, x + half, y - half * shape, y + half * shape


def _holds(window: Window, place: Place) -> bool:
    return window[0] <= place[0] <= window[1] and window[2] <= place[1] <= window[3]
