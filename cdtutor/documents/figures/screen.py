"""A contour figure as plain data, which a page draws. Places are in a box of WIDTH by HEIGHT, with y downwards."""

from collections.abc import Sequence
from typing import Any

import numpy
from contourpy import LineType, contour_generator
from matplotlib.ticker import MaxNLocator

from cdtutor.descent.solve import Solution
from cdtutor.documents.figures.canvas import real
from cdtutor.documents.figures.scene import Place, Scene, Window, place_of, places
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

    def outline(levels: list[float]) -> str:
        curves = (
            numpy.round(curve).astype(int).ravel().tolist() for level in levels for curve in contours.lines(level)
        )
        return "".join(f"M{' '.join(map(str, curve))}" for curve in curves)

    with numpy.errstate(all="ignore"):
        _, heights, faint, through = scene.terrain(_FINENESS)
        across, down = numpy.linspace(0, WIDTH, _FINENESS), numpy.linspace(HEIGHT, 0, _FINENESS)
        contours = contour_generator(across, down, heights, line_type=LineType.Separate)
        return {
            "window": scene.window,
            "contours": {"faint": outline(faint), "through": outline(through)},
            "paths": [boxed(places(run)) for run in runs],
            "methods": [run.problem.method for run in runs],
            "theirs": boxed(own),
            "labels": [(number, *boxed([place]), (x, -y)) for number, place, (x, y) in scene.labels()],
            "optimum" if scene.has_optimum else "better": boxed(scene.marked),
            "allowed": boxed(_allowed(scene)),
            "axes": [
                {"name": PlainPrinter().name(name), "ticks": _ticks(*ends, size)}
                for name, ends, size in zip(
                    scene.problem.variables, ((left, right), (top, bottom)), (WIDTH, HEIGHT), strict=True
                )
            ],
        }


def _allowed(scene: Scene) -> list[Place]:
    """Two corners of what the bounds leave of the window, if they cut it."""
    sides = scene.window[:2], scene.window[2:]
    ends = zip(scene.problem.bounds or (), sides, strict=False)
    cut = [(max(real(low), first), min(real(high), last)) for (low, high), (first, last) in ends]
    return [(x, y) for x, y in zip(*cut, strict=True)] if cut and tuple(cut) != sides else []


def _ticks(first: float, last: float, size: int) -> list[tuple[float, str]]:
    values = map(float, MaxNLocator(6, steps=[1, 2, 5, 10]).tick_values(*sorted((first, last))))
    ticks = ((round(size * (x - first) / (last - first), 1), f"{x + 0:.6g}".replace("-", "−")) for x in values)
    return [(at, label) for at, label in ticks if 0 <= at <= size]
