"""The run's path over the contours of f."""

from collections.abc import Callable, Sequence
from string import ascii_uppercase

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from cdtutor.descent.solve import Solution
from cdtutor.documents.figures.canvas import Drawing, drawing, symbol
from cdtutor.documents.plane.heights import Window, real
from cdtutor.documents.plane.scene import Scene
from cdtutor.notation.numbers import is_finite

_GRID = 220
_COLOURS = ["black", "#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9"]  # Okabe and Ito's
_STYLES = [
    ("-", "o"),
    ("--", "s"),
    (":", "^"),
    ("-.", "D"),
    ((0, (6, 1.5)), "v"),
    ((0, (3, 1, 1, 1, 1, 1)), "p"),
    ((0, (1, 2.5)), "x"),
]


def path(solution: Solution) -> Drawing:
    return drawing(5.2, 3.9, lambda figure: panel(figure.add_subplot(), [solution], 0.72, numbered=True))


def paths(runs: Sequence[Solution]) -> Drawing:
    """Runs on one f, each in its own colour and, for print, style of line, under a letter."""

    def draw(figure: Figure) -> None:
        axes = figure.add_subplot()
        panel(axes, runs, 0.72, numbered=False, coloured=True)
        figure.legend(axes.lines[: len(runs)], ascii_uppercase[: len(runs)], loc="outside right upper", handlelength=3)

    return drawing(6.0, 3.9, draw)


def side_by_side(panels: Sequence[Sequence[Solution]]) -> Drawing:
    """A panel for each group of runs. A group's runs share their f, and the later ones are broken lines."""

    def draw(figure: Figure) -> None:
        for letter, axes, runs in zip("abcdef", figure.subplots(1, len(panels)), panels, strict=False):
            panel(axes, runs, 1.0, numbered=False)
            axes.set_title(f"({letter})")

    return drawing(2.45 * len(panels), 2.65, draw)


def panel(axes: Axes, runs: Sequence[Solution], shape: float, *, numbered: bool, coloured: bool = False) -> None:
    scene = Scene(runs, shape)
    grid, heights, faint, through = scene.ground.terrain(_GRID)
    for levels, colour in ((faint, "0.78"), (through, "0.4")):
        if levels:
            axes.contour(*grid, heights, levels, colors=colour, linewidths=0.7, linestyles="solid")
    _bounds(axes, scene.problem.bounds or (), scene.window)
    for rank, points in enumerate(scene.paths):
        style, marker = _STYLES[rank]
        axes.plot(
            *zip(*(place for _, place in points), strict=True),
            color=_COLOURS[rank] if coloured else "black",
            linestyle=style,
            marker=marker,
            markersize=3.5 + bool(rank),
            markevery=[points.index(corner) for corner in scene.apart(points)],
            markerfacecolor="white" if rank else "black",
            markeredgewidth=0.8,
            zorder=3,
        )
    for place in scene.marked:
        axes.plot(
            *place,
            "*" if scene.has_optimum else "v",
            markersize=11 if scene.has_optimum else 7,
            color="black",
            markerfacecolor="white",
            markeredgewidth=0.9,
            zorder=5,
        )
    for number, place, (x, y) in scene.labels() if numbered else ():
        axes.annotate(
            str(number),
            place,
            (9 * x, 9 * y),
            textcoords="offset points",
            ha="center",
            va="center",
            fontsize=10,
            bbox={"boxstyle": "circle,pad=0.05", "facecolor": "white", "edgecolor": "none"},
            zorder=6,
        )
    (left, right, bottom, top), variables = scene.window, scene.problem.variables
    axes.set(xlim=(left, right), ylim=(bottom, top), aspect="equal", xlabel=symbol(variables[0]))
    axes.set_ylabel(symbol(variables[1]), rotation=0, labelpad=7)
    for axis in (axes.xaxis, axes.yaxis):
        axis.set_major_locator(MaxNLocator(6 if numbered else 4, steps=[1, 2, 5, 10]))


def _bounds(axes: Axes, bounds: Sequence[tuple[object, object]], window: Window) -> None:
    spans: list[Callable[..., object]] = [axes.axvspan, axes.axhspan]
    for (low, high), span, (first, last) in zip(bounds, spans, (window[:2], window[2:]), strict=False):
        for end, edge, inside in ((low, 2 * first - last, first), (high, 2 * last - first, last)):
            if is_finite(end) and (real(end) - inside) * (inside - edge) > 0:
                span(edge, real(end), facecolor="none", edgecolor="0.45", hatch="///", linewidth=0.9)
