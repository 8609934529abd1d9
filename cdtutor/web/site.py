"""What one server offers: a teacher's set, if it has one, and exercises that are none of that set's problems."""

import re
from collections import defaultdict
from collections.abc import Mapping
from pathlib import Path
from threading import Lock
from typing import TYPE_CHECKING, Any, NamedTuple

from cdtutor.errors import InputError
from cdtutor.exercises.recipe import Recipe
from cdtutor.web.workers import Workers

if TYPE_CHECKING:  # without a set, only the workers load SymPy
    from cdtutor.problems.sets import ProblemSet

_DRAWING = 12  # times the usual limit: some methods' exercises are slow to find


class Source(NamedTuple):
    """A problem as plain data. Only one from a set has a `folder` for pictures, and a `label`."""

    keys: Mapping[str, Any]
    folder: Path | None = None
    label: str = ""

    @property
    def file_name(self) -> str:
        formula, start, method = (str(self.keys.get(key, "")) for key in ("objective", "start", "method"))
        name = self.label or f"{formula[:60]}_{start[:20]}_{method}".replace(" ", "")
        return re.sub(r"[^\w^+,()-]+", "_", name.replace(".", "_")).strip("_-")


class Site:
    def __init__(self, workers: Workers, problems: ProblemSet | None = None, *, solutions: bool = True) -> None:
        self.workers, self.problems, self.solutions = workers, problems, solutions
        self._numbers = {problem: number for number, problem in enumerate(problems or (), 1)}
        self._exercises: dict[Recipe, list[Source]] = {}
        self._locks = defaultdict[Recipe, Lock](Lock)

    def listed(self, number: str) -> Source:
        """The set's problem of this number, counted from 1."""
        if not self.problems or not re.fullmatch("[1-9][0-9]{0,7}", number) or int(number) > len(self.problems):
            raise InputError("set.no-match").at(key="listed")
        problem, id = self.problems.problems[int(number) - 1], self.problems.ids[int(number) - 1]
        label = "_".join(filter(None, (self.problems.title or "problem", id, problem.student)))
        return Source(problem.keys, problem.folder, label)

    def questions(self, student: str, number: str = "") -> list[dict[str, Any]]:
        """This student's, or with no id everyone's. A link to one student's problem stands for their id."""
        from cdtutor.problems.labels import as_listed

        if not self.problems:
            return []
        owner = self.listed(number).keys.get("student") if number else None
        student = as_listed(str(owner or student).strip(), students := self.problems.students)
        if student and students and student not in students:
            raise InputError("web:no-student", student=student).at(key="student")
        return [
            {"number": str(self._numbers[problem]), "id": id, "title": problem.title, "student": problem.student}
            for id, problem in self.problems.questions(student or None).items()
        ]

    def exercise(self, recipe: Recipe, number: int) -> Source:
        """A request only picks from a stock that is drawn once, so it has no way to steer the draw."""
        with self._locks[recipe]:
            if recipe not in self._exercises:
                self._exercises[recipe] = self._drawn(recipe)
        if not (stock := self._exercises[recipe]):
            raise InputError("web:no-exercise")
        return stock[number % len(stock)]

    def _drawn(self, recipe: Recipe) -> list[Source]:
        drawn = self.workers.run("draw", {"recipe": recipe}, _DRAWING)
        taken = self._likenesses() if self.problems else set()
        return [Source(keys) for keys, likeness in drawn if taken.isdisjoint(likeness)]

    def _likenesses(self) -> set[str]:
        from cdtutor.practice.likeness import likeness

        return {each for problem in self._numbers for each in likeness(problem.objective)}
