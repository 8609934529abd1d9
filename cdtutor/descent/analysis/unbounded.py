"""Whether a run has shown that f falls without bound, and so has no global minimum."""

from cdtutor.descent.linesearch.minimise import Minimum
from cdtutor.descent.solve import Solution
from cdtutor.notation.numbers import INFINITY


def is_unbounded(solution: Solution) -> bool:
    """By a quadratic's Hessian, or by the limit of φ along one of the lines that were searched."""
    problem = solution.problem
    if problem.objective.is_quadratic and not problem.bounds:
        return solution.analysis.reason in ("indefinite", "sloping")
    surveys = (search.choice.survey for search in solution.searches if isinstance(search.choice, Minimum))
    return any(limit.height == -INFINITY for survey in surveys if survey for limit in survey.limits)
