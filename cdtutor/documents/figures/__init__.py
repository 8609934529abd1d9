"""Figures, drawn from a solution's records so as to print in black and white. Importing this imports matplotlib."""

from collections.abc import Iterator

from cdtutor.descent.solve import Solution
from cdtutor.documents.figures import contours, curves
from cdtutor.documents.figures.canvas import Drawing


def of_solution(
    solution: Solution, unknown: str, *, with_path: bool = True
) -> Iterator[tuple[list[str], Drawing, float]]:
    """The names of each figure's sentences, the drawing, and its share of the page's width."""
    if with_path and len(solution.problem.variables) == 2:
        is_tangent = solution.problem.objective.is_quadratic and all(
            s.choice.reason == "parabola" for s in solution.searches
        )
        optimum, better = solution.analysis.optimum, solution.analysis.better
        marks = {"star": optimum, "triangle": better and not optimum, "hatching": solution.problem.bounds}
        caption = ["path" if is_tangent else "plain-path", *(name for name, drawn in marks.items() if drawn)]
        yield caption, contours.path(solution), 0.62
    if solution.searches and not solution.rounds[0].moves[0].plan.step:
        yield ["phi", *["rings"] * bool(curves.others(solution.searches[0]))], curves.phi(solution, unknown), 0.55
    if sum(size > 0 for size in curves.errors(solution)) > 2:
        yield ["error" if solution.analysis.optimum else "steps"], curves.error({"": solution}), 0.55
