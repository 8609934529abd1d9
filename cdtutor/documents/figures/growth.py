"""Paths in a frame that suits a slide."""

from collections.abc import Callable, Sequence
from functools import cache, partial
from itertools import groupby
from typing import cast

from matplotlib.figure import Figure

from cdtutor.descent.solve import Solution
from cdtutor.documents.figures.canvas import Drawing, saved
from cdtutor.documents.figures.contours import panel
from cdtutor.documents.plane.scene import places

_LATEST = "#d55e00"


def stages(solution: Solution) -> Callable[[int], Drawing]:
    """The path after so many moves. The whole run is drawn once, and each stage shows a part of its path."""

    @cache
    def whole() -> Figure:
        [axes] = (figure := _frame([solution], numbered=True)).axes
        axes.lines[0].set_visible(False)
        axes.plot([], zorder=3)[0].update_from(axes.lines[0])
        axes.plot([], color=_LATEST, linewidth=2.4, marker="o", markevery=[-1], zorder=4)
        return figure

    def after(moves: int) -> Figure:
        [axes], reached = whole().axes, places(solution)[: moves + 1]
        path, *_, so_far, latest = axes.lines
        corners = path.get_xydata()[: (count := len(list(groupby(reached))))]
        dots = [i for i in cast("list[int]", path.get_markevery()) if i < count]
        so_far.set(data=corners.T, markevery=dots, visible=True)
        has_moved = len(reached) > 1 and reached[-1] != reached[-2]
        latest.set(data=corners[-2:].T, visible=has_moved and len(corners) == count)  # unless it has left the picture
        for number in axes.texts:
            number.set_visible(int(number.get_text()) <= moves)
        return whole()

    # A round's test is shown with the drawing of its last search.
    return cache(lambda moves: cache(saved(partial(after, moves))))


def together(runs: Sequence[Solution]) -> Drawing:
    """Whole paths on one f, of which the later ones are broken lines."""
    return saved(lambda: _frame(runs, numbered=False))


def _frame(runs: Sequence[Solution], *, numbered: bool) -> Figure:
    """Fixed margins keep the contours still from slide to slide."""
    figure = Figure(figsize=(3.7, 3.4))
    panel(figure.add_axes((0.15, 0.13, 0.83, 0.85)), runs, 0.9, numbered=numbered)
    return figure
