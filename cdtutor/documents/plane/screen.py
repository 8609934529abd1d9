"""A contour figure as plain data, which a page draws. Places are in a box of WIDTH by HEIGHT, with y downwards."""

from collections.abc import Sequence
from functools import lru_cache
from math import ceil, floor, log10
from typing import Any

import numpy
from contourpy import LineType, contour_generator

from cdtutor.descent.solve import Solution
from cdtutor.documents.plane.heights import Ground, Place, Window, real
from cdtutor.documents.plane.scene import Scene, place_of, places
from cdtutor.notation.numbers import Point
from cdtutor.notation.plain import PlainPrinter

WIDTH, HEIGHT = 1000, 720
_FINENESS = 72
_FAR = 1e6  # a line to a point farther off than this is not drawn true


def on_screen(
    runs: Sequence[Solution], theirs: Sequence[Point] = (), keep: Window | None = None
) -> dict[str, Any] | None:
    """`paths` has each run's start and the end of each move, and `theirs` the points of a student's own path."""
    problem = runs[0].problem
    if len(problem.variables) != 2 or problem.objective.symbols:
        return None
    own = [place_of(point) for point in (problem.start, *theirs) if theirs and len(point) == 2]
    scene = Scene(runs, HEIGHT / WIDTH, own, keep)
    left, right, bottom, top = scene.window

    def boxed(some: Sequence[Place]) -> list[list[float]]:
        at = (numpy.reshape(some, (-1, 2)) - (left, top)) * (WIDTH / (right - left), HEIGHT / (bottom - top))
        is_near = numpy.logical_and.accumulate((abs(at) < _FAR).all(axis=1))
        return list(at[is_near].round(1).tolist())

    names = map(PlainPrinter().name, problem.variables)
    ticks = _ticks(left, right, WIDTH), _ticks(top, bottom, HEIGHT)
    with numpy.errstate(all="ignore"):
        return {
            "window": scene.window,
            "contours": _contours(scene.ground),
            "paths": [boxed(places(run)) for run in runs],
            "methods": [run.problem.method for run in runs],
            "theirs": boxed(own),
            "labels": [(number, *boxed([place]), (x, -y)) for number, place, (x, y) in scene.labels()],
            "optimum" if scene.has_optimum else "better": boxed(scene.marked),
            "allowed": boxed(_allowed(scene)),
            "axes": [{"name": name, "ticks": each} for name, each in zip(names, ticks, strict=True)],
        }


@lru_cache(maxsize=256)  # a student's path changes from check to check, and the ground under it seldom does
def _contours(ground: Ground) -> dict[str, str]:
    """As SVG paths."""
    _, heights, faint, through = ground.terrain(_FINENESS)
    across, down = numpy.linspace(0, WIDTH, _FINENESS), numpy.linspace(HEIGHT, 0, _FINENESS)
    contours = contour_generator(across, down, heights, line_type=LineType.Separate)

    def outline(levels: list[float]) -> str:
        curves = (numpy.round(curve, 1).ravel().tolist() for level in levels for curve in contours.lines(level))
        return "".join(f"M{' '.join(map(str, curve))}" for curve in curves)

    return {"faint": outline(faint), "through": outline(through)}


def _allowed(scene: Scene) -> list[Place]:
    """Two corners of what the bounds leave of the window, if they cut it."""
    sides = scene.window[:2], scene.window[2:]
    ends = zip(scene.problem.bounds or (), sides, strict=False)
    cut = [(max(real(low), first), min(real(high), last)) for (low, high), (first, last) in ends]
    return [(x, y) for x, y in zip(*cut, strict=True)] if cut and tuple(cut) != sides else []


def _ticks(first: float, last: float, size: int) -> list[tuple[float, str]]:
    """At most six round numbers, each with its place along the side."""
    low, high = sorted((first, last))
    power = floor(log10((high - low) / 6))
    step = next(step for factor in (1, 2, 5, 10) if 6 * (step := factor * 10.0**power) >= high - low)
    values = (round(n * step, -power) for n in range(ceil(low / step), floor(high / step) + 1))
    return [(round(size * (x - first) / (last - first), 1), f"{x + 0:.12g}".replace("-", "−")) for x in values]
