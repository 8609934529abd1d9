"""φ along one search, and the error from round to round."""

from collections.abc import Mapping
from itertools import cycle

import numpy
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from cdtutor.descent.linesearch.search import Search
from cdtutor.descent.solve import Solution
from cdtutor.documents.figures.canvas import Drawing, drawing, symbol
from cdtutor.documents.plane.heights import LARGEST, over, real
from cdtutor.notation.numbers import distance, is_finite, precision


def others(search: Search) -> list[float]:
    """The nearest of the candidates that were not taken."""
    survey, here = getattr(search.choice, "survey", None), search.phi.line.here
    found = [
        c.alpha
        for part in (survey.parts if survey else ())
        for c in part
        if c.kind not in ("limit", "probe") and abs(c.alpha) < LARGEST and c.alpha not in (search.alpha, here)
    ]
    return [real(alpha) for alpha in sorted(found, key=lambda alpha: abs(alpha - here))[:8]]


def phi(solution: Solution, unknown: str) -> Drawing:
    """The first search. Its start is a square, the point taken a dot, and each other candidate a ring."""
    problem, search = solution.problem, solution.searches[0]
    line, candidates = search.phi.line, others(search)
    here, chosen = real(line.here), [] if search.alpha is None else [real(search.alpha)]

    def heights(alphas: list[float] | numpy.ndarray) -> numpy.ndarray:
        return over(
            problem.objective,
            [real(x) + numpy.array(alphas) * real(d) for x, d in zip(line.origin, line.direction, strict=True)],
        )

    def draw(figure: Figure) -> None:
        axes = figure.add_subplot()
        places = [here, *chosen, *candidates, *(2 * alpha - here for alpha in chosen if not candidates)]
        margin = (max(places) - min(places)) / 4 or max(2.0, abs(here) / 10)
        alphas = numpy.linspace(min(places) - margin, max(places) + margin, 500)
        values = heights(alphas)
        feasible = (alphas >= real(line.low)) & (alphas <= real(line.high))
        axes.plot(alphas, numpy.where(feasible, values, numpy.nan), color="black")
        axes.plot(alphas, numpy.where(feasible, numpy.nan, values), color="0.5", linestyle=":")
        for points, marker, fill in ((candidates, "o", "white"), ([here], "s", "white"), (chosen, "o", "black")):
            axes.plot(points, heights(points), marker, color="black", markerfacecolor=fill, markersize=5.5)
        if numpy.isfinite(values).any():  # a pole must not flatten the rest
            low, high = numpy.nanquantile(numpy.append(values, heights(places)), (0.03, 0.93))
            low, high = numpy.nanmin([low, *heights(places)]), numpy.nanmax([high, *heights(places)])
            if 1e-12 * abs(high) < high - low < 1e290:
                axes.set_ylim(low - (high - low) / 8, high + (high - low) / 8)
        letter = problem.variables[search.direction] if problem.alpha == "none" else unknown
        axes.set_xlabel(symbol(letter))
        axes.set_ylabel("$f$" if problem.alpha == "none" else r"$\varphi$", rotation=0, labelpad=8)

    return drawing(4.0, 2.6, draw)


def errors(solution: Solution) -> list[float]:
    """The distance to the minimiser from round 0 on or, if there is none, each round's displacement."""
    optimum, points = solution.analysis.optimum, [solution.problem.start, *(round.point for round in solution.rounds)]
    with precision(solution.problem.digits):
        sizes = [
            distance(point, optimum.point if optimum else before)
            for before, point in zip([points[0], *points], points, strict=False)
        ]
    return [real(size) if is_finite(size) and 1e-150 < size < 1e150 else 0.0 for size in sizes]


def error(runs: Mapping[str, Solution]) -> Drawing:
    """Each run under its label, which is LaTeX."""

    def draw(figure: Figure) -> None:
        axes = figure.add_subplot()
        for (label, solution), style in zip(runs.items(), cycle(("o-", "s--", "^:")), strict=False):
            sizes = [size or numpy.nan for size in errors(solution)]
            axes.semilogy(
                sizes,
                style,
                color="black",
                markersize=4,
                markerfacecolor="white",
                markevery=1 + len(sizes) // 40,
                label=f"${label}$" if label else None,
            )
        has_optimum = all(solution.analysis.optimum for solution in runs.values())
        form = next(iter(runs.values())).problem.objective.form
        point = symbol(form.unknown if form else "X").strip("$")
        axes.set(xlabel="$k$", ylabel=rf"$\Vert {point}^{{(k)}} - {point}^{{{'*' if has_optimum else '(k-1)'}}} \Vert$")
        axes.xaxis.set_major_locator(MaxNLocator(integer=True, steps=[1, 2, 5, 10]))
        low, high = numpy.log10(axes.get_ylim())
        if high - low < 2:  # a scale needs two ticks
            axes.set_ylim(10 ** numpy.floor(low), 10 ** numpy.ceil(high))
        axes.minorticks_off()
        axes.grid(color="0.88", linewidth=0.5)
        if any(runs):
            axes.legend()

    return drawing(4.0, 2.6, draw)
