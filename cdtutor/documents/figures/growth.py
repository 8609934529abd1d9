"""Paths in a frame that suits a slide."""

from collections.abc import Sequence
from itertools import groupby
from typing import cast

from matplotlib.axes import Axes
from matplotlib.figure import Figure

from cdtutor.descent.solve import Solution
from cdtutor.documents.figures.canvas import Drawing, drawing
from cdtutor.documents.figures.contours import panel
from cdtutor.documents.plane.scene import places

_LATEST = "#d55e00"


def path_after(solution: Solution, moves: int) -> Drawing:
    """Every stage has the whole run's contours, so that only the path changes."""
    reached = places(solution)[: moves + 1]

    def draw(figure: Figure) -> None:
        axes = _axes(figure, [solution], numbered=True)
        path, count = axes.lines[0], len(list(groupby(reached)))
        corners = path.get_xydata()[:count]
        path.set(data=corners.T, markevery=[i for i in cast("list[int]", path.get_markevery()) if i < count])
        for number in axes.texts:
            number.set_visible(int(number.get_text()) <= moves)
        if len(reached) > 1 and reached[-1] != reached[-2] and len(corners) == count:  # unless it has left the picture
            axes.plot(*corners[-2:].T, color=_LATEST, linewidth=2.4, marker="o", markevery=[-1], zorder=4)

    return drawing(3.7, 3.4, draw, fitted=False)


def together(runs: Sequence[Solution]) -> Drawing:
    """Whole paths on one f, of which the later ones are broken lines."""

    def draw(figure: Figure) -> None:
        _axes(figure, runs, numbered=False)

    return drawing(3.7, 3.4, draw, fitted=False)


def _axes(figure: Figure, runs: Sequence[Solution], *, numbered: bool) -> Axes:
    """Fixed margins keep the contours still from slide to slide."""
    panel(axes := figure.add_axes((0.15, 0.13, 0.83, 0.85)), runs, 0.9, numbered=numbered)
    return axes
