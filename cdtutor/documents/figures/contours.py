"""The run's path over the contours of f."""

from collections.abc import Callable, Sequence
from itertools import groupby, islice
from math import dist
from string import ascii_uppercase

import numpy
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from cdtutor.descent.solve import Solution
from cdtutor.documents.figures.canvas import LARGEST, Drawing, drawing, over, real, symbol
from cdtutor.notation.numbers import is_finite

Place = tuple[float, float]
Window = tuple[float, float, float, float]

_GRID = 220
_MOST_POINTS = 400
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


def path_on_screen(solution: Solution) -> tuple[bytes, list[Place]]:
    """The SVG, and where in it each point lies, as shares of its width and of its height from the top."""
    panels: list[Axes] = []

    def draw(figure: Figure) -> None:
        panels.append(figure.add_subplot())
        panel(panels[0], [solution], 0.72, numbered=True)

    svg = drawing(5.2, 3.9, draw)("svg")
    to_figure = panels[0].transData - panels[0].figure.transSubfigure
    return svg, [
        (round(x, 4), round(1 - y, 4)) for x, y in numpy.clip(to_figure.transform(_places(solution)), -1, 2).tolist()
    ]


def side_by_side(panels: Sequence[Sequence[Solution]]) -> Drawing:
    """A panel for each group of runs. A group's runs share their f, and the later ones are broken lines."""

    def draw(figure: Figure) -> None:
        for letter, axes, runs in zip("abcdef", figure.subplots(1, len(panels)), panels, strict=False):
            panel(axes, runs, 1.0, numbered=False)
            axes.set_title(f"({letter})")

    return drawing(2.45 * len(panels), 2.65, draw)


def _places(solution: Solution) -> list[Place]:
    moves = islice((move for round in solution.rounds for move in round.moves), _MOST_POINTS)
    reached = [solution.problem.start, *(move.point for move in moves if move.point)]
    return [(real(x), real(y)) for x, y in reached]


def _points(solution: Solution) -> list[tuple[int, Place]]:
    """Each distinct point with its number. A run that flies off is shown while it is still near."""
    places = _places(solution)
    limit = (
        min(30 * (1 + max(abs(x) for place in places[:3] for x in place)), LARGEST)
        if solution.analysis.optimum is None or _wanders(solution)
        else LARGEST
    )
    near = [(n, place) for n, place in enumerate(places) if not n or max(map(abs, place)) <= limit]
    return [next(group) for _, group in groupby(near, key=lambda item: item[1])]


def _wanders(solution: Solution) -> bool:
    problem = solution.problem
    return bool(problem.sense * (solution.value - problem.objective(problem.start)) > 0)


def _window(places: list[Place], shape: float) -> Window:
    """Around the places, with equal scales and this height to width."""
    xs, ys = zip(*places, strict=True)
    x, y = (max(xs) + min(xs)) / 2, (max(ys) + min(ys)) / 2
    half = 0.72 * (max(max(xs) - min(xs), (max(ys) - min(ys)) / shape) or 3)
    half = max(half, 1e-9 * max(abs(x), abs(y)))
    return x - half, x + half, y - half * shape, y + half * shape


def panel(axes: Axes, runs: Sequence[Solution], shape: float, *, numbered: bool, coloured: bool = False) -> None:
    problem = runs[0].problem
    analysis = next((run.analysis for run in reversed(runs) if run.analysis.optimum), runs[-1].analysis)
    paths = [_points(run) for run in runs]
    target = analysis.optimum or analysis.better
    marked = (
        [(real(target.point[0]), real(target.point[1]))] if target and max(map(abs, target.point)) < LARGEST else []
    )
    if analysis.better and len(paths[0]) > 3:
        marked = []
    left, right, bottom, top = window = _window([place for points in paths for _, place in points] + marked, shape)
    grid = numpy.meshgrid(numpy.linspace(left, right, _GRID), numpy.linspace(bottom, top, _GRID))
    heights = over(problem.objective, grid)
    apart = _apart([point for points in paths for point in points], (right - left) / 28)
    through = sorted(
        {float(h) for _, place in apart[:12] if numpy.isfinite(h := over(problem.objective, numpy.array(place)))}
    )
    if numpy.isfinite(heights).any() and numpy.nanmin(heights) < numpy.nanmax(heights):
        for levels, colour in ((_background(heights, through), "0.78"), (through, "0.4")):
            if inside := [level for level in levels if numpy.nanmin(heights) < level < numpy.nanmax(heights)]:
                axes.contour(*grid, heights, inside, colors=colour, linewidths=0.7, linestyles="solid")
    _bounds(axes, problem.bounds or (), window)
    for rank, points in enumerate(paths):
        xs, ys = zip(*(place for _, place in points), strict=True)
        (style, marker), corners = _STYLES[rank], _apart(points, (right - left) / 28)
        marked_at = [points.index(corner) for corner in corners]
        axes.plot(
            xs,
            ys,
            color=_COLOURS[rank] if coloured else "black",
            linestyle=style,
            marker=marker,
            markersize=3.5 + bool(rank),
            markevery=marked_at,
            markerfacecolor="white" if rank else "black",
            markeredgewidth=0.8,
            zorder=3,
        )
    for place in marked:
        axes.plot(
            *place,
            "*" if analysis.optimum else "v",
            markersize=11 if analysis.optimum else 7,
            color="black",
            markerfacecolor="white",
            markeredgewidth=0.9,
            zorder=5,
        )
    if numbered:
        _number(
            axes,
            paths[0],
            [
                point
                for point in apart
                if not point[0]
                or all(dist(point[1], place) > (right - left) / 16 or point[1] == place for place in marked)
            ],
        )
    axes.set(xlim=(left, right), ylim=(bottom, top), aspect="equal", xlabel=symbol(problem.variables[0]))
    axes.set_ylabel(symbol(problem.variables[1]), rotation=0, labelpad=7)
    for axis in (axes.xaxis, axes.yaxis):
        axis.set_major_locator(MaxNLocator(6 if numbered else 4, steps=[1, 2, 5, 10]))


def _apart(points: list[tuple[int, Place]], gap: float) -> list[tuple[int, Place]]:
    """The points that are far enough from earlier ones to have their own dot, number and contour."""
    kept: list[tuple[int, Place]] = []
    for number, place in points:
        if len(kept) < 16 and all(dist(place, other) > gap for _, other in kept):
            kept.append((number, place))
    return kept


def _background(heights: numpy.ndarray, through: list[float]) -> list[float]:
    """Faint levels where those through the path leave the picture empty."""
    finite = heights[numpy.isfinite(heights)]
    taken = [float((finite < level).mean()) ** 0.5 for level in through]
    shares = [share for share in numpy.linspace(0.12, 0.96, 7) if all(abs(share - other) > 0.09 for other in taken)]
    return sorted(set(numpy.quantile(finite, numpy.square(shares)))) if shares else []


def _bounds(axes: Axes, bounds: Sequence[tuple[object, object]], window: Window) -> None:
    spans: list[Callable[..., object]] = [axes.axvspan, axes.axhspan]
    for (low, high), span, (first, last) in zip(bounds, spans, (window[:2], window[2:]), strict=False):
        for end, edge, inside in ((low, 2 * first - last, first), (high, 2 * last - first, last)):
            if is_finite(end) and (real(end) - inside) * (inside - edge) > 0:
                span(edge, real(end), facecolor="none", edgecolor="0.45", hatch="///", linewidth=0.9)


def _number(axes: Axes, points: list[tuple[int, Place]], apart: list[tuple[int, Place]]) -> None:
    """Each number goes on the outside of its corner."""
    places = numpy.array([place for _, place in points])
    for i, (number, place) in enumerate(points):
        if (number, place) in apart:
            legs = [places[j] - places[i] for j in (i - 1, i + 1) if 0 <= j < len(points)]
            inward = sum((leg / numpy.hypot(*leg) for leg in legs), numpy.zeros(2))
            away = -inward / length if (length := numpy.hypot(*inward)) > 0.1 else numpy.array([-0.7, 0.7])
            box = {"boxstyle": "circle,pad=0.05", "facecolor": "white", "edgecolor": "none"}
            axes.annotate(
                str(number),
                place,
                tuple(9 * away),
                textcoords="offset points",
                ha="center",
                va="center",
                fontsize=10,
                bbox=box,
                zorder=6,
            )
