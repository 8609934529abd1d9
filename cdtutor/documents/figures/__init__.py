"""Figures, drawn from a solution's records in black and white. Importing this imports matplotlib."""

from collections.abc import Iterator

from cdtutor.descent.solve import Solution
from cdtutor.documents.figures import contours, curves
from cdtutor.documents.figures.canvas import Drawing


def of_solution(solution: Solution, unknown: str) -> Iterator[tuple[str, Drawing, float]]:
    """Each figure's name, the drawing, and its share of the page's width."""
    if len(solution.problem.variables) == 2:
        is_tangent = solution.problem.objective.is_quadratic and all(
            s.choice.reason == "parabola" for s in solution.searches
        )
        yield "path" if is_tangent else "plain-path", contours.path(solution), 0.72
    yield "phi", curves.phi(solution, unknown), 0.55
    if sum(size > 0 for size in curves.errors(solution)) > 2:
        yield "error" if solution.analysis.optimum else "steps", curves.error({"": solution}), 0.55
