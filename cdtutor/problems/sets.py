"""A set of problems: its questions, and whose variants they are."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from os import PathLike
from pathlib import Path
from typing import Any

from cdtutor.problems.labels import EVERYTHING, Selection, question_ids
from cdtutor.problems.problem import Problem, problems_of
from cdtutor.problems.tables import check_single, listing, opened


@dataclass(frozen=True, eq=False)
class ProblemSet:
    """`ids` has each problem's question. `is_set` is false for a file whose one problem stands at the top."""

    problems: tuple[Problem, ...]
    ids: tuple[str, ...]
    title: str | None = None
    is_set: bool = True

    def __iter__(self) -> Iterator[Problem]:
        return iter(self.problems)

    def __len__(self) -> int:
        return len(self.problems)

    @staticmethod
    def load(
        path: str | PathLike[str], *, encoding: str | None = None, only: Selection = EVERYTHING, **overrides: Any
    ) -> ProblemSet:
        with opened(Path(path), encoding) as table:
            return ProblemSet.from_table(table, overrides, only, Path(path).parent)

    @staticmethod
    def parse(objective: Any = None, **keys: Any) -> ProblemSet:
        """As `Problem.parse`, but `method` may be a list."""
        return ProblemSet.from_table({"objective": objective, **keys})

    @staticmethod
    def from_table(
        table: Mapping[str, Any],
        overrides: Mapping[str, Any] = {},
        only: Selection = EVERYTHING,
        folder: Path | None = None,
    ) -> ProblemSet:
        found = listing(table, overrides, only)
        return ProblemSet(problems_of(found, folder), found.ids, found.title, found.is_set)

    @staticmethod
    def of(problems: Iterable[Problem]) -> ProblemSet:
        problems = tuple(problems)
        return ProblemSet(problems, tuple(question_ids([(problem.id, problem.student) for problem in problems])))

    def of_one_student(self) -> dict[str, Problem]:
        check_single((), self.students)
        return self.questions(next(iter(self.students), None))

    def only(self) -> Problem:
        check_single(self.ids, self.students)
        return self.problems[0]

    @property
    def students(self) -> list[str]:
        return list(dict.fromkeys(problem.student for problem in self if problem.student))

    def questions(self, student: str | None) -> dict[str, Problem]:
        """What this student is asked. Their own variant replaces everyone's."""
        own = self._by_student.get(None, {}) | self._by_student.get(student, {})
        return {id: own[id] for id in self._by_student[""] if id in own}

    @cached_property
    def _by_student(self) -> dict[str | None, dict[str, Problem]]:
        """Under "" are all the ids, in the set's order."""
        groups: dict[str | None, dict[str, Problem]] = {"": {}}
        for id, problem in zip(self.ids, self, strict=True):
            groups.setdefault(problem.student or None, {})[id] = groups[""][id] = problem
        return groups
