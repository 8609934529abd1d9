"""The problems behind the built-in lecture. Every number and figure in it is computed from them."""

from collections.abc import Mapping
from dataclasses import replace
from functools import cached_property
from random import Random
from typing import Any

from cdtutor.descent.methods.updates import update_of
from cdtutor.descent.solve import Solution, solve
from cdtutor.documents.options import Options
from cdtutor.documents.working.contest import Run
from cdtutor.documents.working.worked import Worked
from cdtutor.documents.writing.lines import Math
from cdtutor.documents.writing.maths import Maths
from cdtutor.exercises.recipe import Recipe
from cdtutor.exercises.variants import variants
from cdtutor.notation.latex import LatexPrinter
from cdtutor.problems.problem import Problem
from cdtutor.problems.sets import ProblemSet

_TILTED: dict[str, Any] = {"objective": "x1^2+2x2^2-4x1-2x1x2", "start": [1, 1], "eps": "0.01"}
_RIDGE = "max{x,y} + 0.1(x^2+y^2)"
_COUPLED = "1/2(x^2 + 2rho xy + y^2)"
_RIVALS = ("coordinate", "powell", "gradient", "steepest", "conjugate", "newton")
# Invented, with each column centred so that the model needs no intercept.
_FEATURES = [[1, 1, 1], [1, 0, -1], [-1, 0, -1], [-1, -1, 1]]
_RESPONSE = [5, 1, -2, -4]


def other_way(solution: Solution) -> Solution | None:
    """The run's beginning with the other meaning of α, if it has two."""
    problem = solution.problem
    if problem.method != "coordinate" or not problem.along_axes or problem.line_search != "exact" or update_of(problem):
        return None
    twin = solve(
        replace(problem, alpha="coordinate" if problem.alpha == "step" else "step", rounds=min(problem.rounds, 2))
    )
    reached = solution.searches[0].point
    return twin if reached and twin.searches[0].point == reached else None


class Lecture:
    """`keys` are the lecturer's changes to its example and its exercises."""

    def __init__(self, options: Options, keys: Mapping[str, Any]) -> None:
        self.options, self.keys = options, keys
        self.unlettered = replace(options, unknown=None)  # for runs that show no α, and may use its letter otherwise

    def example(self) -> Problem:
        return Problem.parse(**{**_TILTED, **self.keys})

    def exercises(self) -> ProblemSet:
        random = Random(1)
        recipes = (Recipe("separable", "easy"), Recipe(), Recipe("bounded"))
        tables = [variants(recipe, 1, random, set())[0] for recipe in recipes]
        tables.append({"objective": "(x-1)^2 + (y-2)^2 + 3|x-y|", "start": [-1, -1], "eps": "0.01"})
        return ProblemSet.of(Problem.parse(**{**table, **self.keys}) for table in tables)

    @cached_property
    def maths(self) -> Maths:
        return Maths(Problem.parse(**_TILTED), self.options)

    def lettered(self, latex: str) -> str:
        """One of the lecture's formulas, in the lecturer's letter for α."""
        return latex.replace(r"\alpha", LatexPrinter().name(self.maths.unknown))

    def _worked(self, objective: str, **keys: object) -> Worked:
        return Worked(solve(Problem.parse(objective, **keys)), self.unlettered)

    @cached_property
    def aligned(self) -> Worked:
        return self._worked("x1^2+2x2^2-8x1-8x2", start=[1, 0])

    @cached_property
    def tilted(self) -> Worked:
        return self._worked(**_TILTED)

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

    @cached_property
    def powell(self) -> Worked:
        return Worked(solve(Problem.parse(**_TILTED, method="powell-basic", rounds=2)), self.options)

    def powell_rows(self) -> list[list[object]]:
        w = self.powell
        return [
            [
                w.k(index),
                step.direction(),
                Math(step.value(step.search.alpha)),
                w.vector(step.search.point),
                Math(step.value(step.search.value)),
            ]
            for index in range(len(w.solution.rounds))
            for step in w.steps(index)
            if step.search.point
        ]

    @cached_property
    def rivals(self) -> list[Run]:
        """All with one stopping test, so that their counts can be compared."""
        problems = ProblemSet.parse(**_TILTED, method=_RIVALS, stop="gradient", step="0.25")
        return list(zip(problems.ids, map(solve, problems), strict=True))

    def fit(self, penalty: int) -> Worked:
        data = {"A": _FEATURES, "y": _RESPONSE, "lambda": penalty}
        marks = {"rounds": 1}
        return self._worked("1/2 ||y - A w||^2 + lambda ||w||_1", parameters=data, start=0, rounds=3, marks=marks)

    def data_rows(self) -> list[list[object]]:
        number = self.tilted.number
        return [
            [i, *map(number, row), number(y)] for i, (row, y) in enumerate(zip(_FEATURES, _RESPONSE, strict=True), 1)
        ]

    def penalty_rows(self) -> list[list[object]]:
        """The exact minimiser for each λ."""
        rows: list[list[object]] = []
        for penalty in (0, 1, 3, 6, 12):
            w = self.fit(penalty)
            optimum = w.solution.analysis.optimum
            assert optimum
            rows.append([penalty, *map(w.number, optimum.point), sum(map(bool, optimum.point))])
        return rows
