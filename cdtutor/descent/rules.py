"""Which direction comes next."""

from collections.abc import Callable
from itertools import cycle
from random import Random

from cdtutor.descent.linesearch.search import steepness
from cdtutor.notation.numbers import Number, Point, minus
from cdtutor.problems.problem import Problem


def rule(problem: Problem) -> Callable[[Point], int]:
    """A function to call once before each search."""
    turns = cycle(problem.order)
    if problem.rule == "cyclic":
        return lambda point: next(turns)
    if problem.rule == "random":
        generator = Random(problem.seed)
        weights = [float(weight / max(problem.weights)) for weight in problem.weights]
        return lambda point: generator.choices(range(len(weights)), weights)[0]

    def greedy(point: Point) -> int:
        rates = [
            slope**2 / sum(d * d for d in vector)
            for slope, vector in zip(slopes(problem, point), problem.directions, strict=True)
        ]
        steepest = max(rates)
        # With no slope to go by, any direction may still lead down from a summit.
        return next(i for i in problem.order if not minus(rates[i], steepest)) if steepest else next(turns)

    return greedy


def slopes(problem: Problem, point: Point) -> list[Number]:
    return [steepness(problem, point, i) for i in range(len(problem.directions))]
