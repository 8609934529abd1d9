"""The problems behind the built-in lecture. Every number and figure in it is computed from them."""

from functools import cached_property
from random import Random

from cdtutor.descent.solve import Solution, solve
from cdtutor.documents.lines import Math
from cdtutor.documents.options import Options
from cdtutor.documents.worked import Worked
from cdtutor.exercises.recipe import Recipe
from cdtutor.exercises.variants import variants
from cdtutor.problems.problem import Problem
from cdtutor.problems.sets import ProblemSet

_RIDGE = "max{x,y} + 0.1(x^2+y^2)"
_COUPLED = "1/2(x^2 + 2rho xy + y^2)"


def example() -> Problem:
    return Problem.parse("x1^2+2x2^2-4x1-2x1x2", start=[1, 1], eps="0.01")


def exercises() -> ProblemSet:
    random = Random(1)
    recipes = (Recipe("separable", "easy"), Recipe(), Recipe("bounded"))
    tables = [variants(recipe, 1, random, set())[0] for recipe in recipes]
    tables.append({"objective": "(x-1)^2 + (y-2)^2 + 3|x-y|", "start": [-1, -1], "eps": "0.01"})
    return ProblemSet.of(Problem.parse(**table) for table in tables)


class Lecture:
    def __init__(self, options: Options) -> None:
        self.options = options

    def _worked(self, objective: str, **keys: object) -> Worked:
        return Worked(solve(Problem.parse(objective, **keys)), self.options)

    @cached_property
    def aligned(self) -> Worked:
        return self._worked("x1^2+2x2^2-8x1-8x2", start=[1, 0])

    @cached_property
    def tilted(self) -> Worked:
        return Worked(solve(example()), self.options)

    @cached_property
    def ridge(self) -> Worked:
        return self._worked(_RIDGE, start=[2, 0])

    @cached_property
    def rotated(self) -> Worked:
        return self._worked(_RIDGE, start=self.ridge.solution.point, directions=[[1, 1], [1, -1]])

    @cached_property
    def saddle(self) -> Worked:
        return self._worked("x^2+y^2+4xy", start=[0, 0])

    @cached_property
    def symbolic(self) -> Worked:
        return self._worked(_COUPLED, start=[0, 2], parameters={"rho": [-1, 1]})

    @cached_property
    def couplings(self) -> list[Worked]:
        return [
            self._worked(_COUPLED, start=[0, 2], eps="0.001", parameters={"rho": rho})
            for rho in ("0", "0.5", "0.9", "0.99", "0.999")
        ]

    def coupling_rows(self) -> list[list[object]]:
        def row(w: Worked) -> list[object]:
            rate = Math(w.m.given(w.solution.analysis.rate))
            return [w.number(w.problem.objective.values["rho"]), rate, len(w.solution.rounds), w.findings().distance()]

        return list(map(row, self.couplings))

    def compared(self) -> dict[str, Solution]:
        return {
            rf"\rho = {rho}": self._worked(_COUPLED, start=[0, 2], rounds=12, parameters={"rho": rho}).solution
            for rho in ("0.5", "0.9")
        }
