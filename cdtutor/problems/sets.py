"""Problem files: one problem, or a set of `[[problem]]` tables under shared defaults."""

import re
import tomllib
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from decimal import Decimal
from functools import cached_property
from os import PathLike
from pathlib import Path
from typing import Any

from cdtutor.errors import InputError
from cdtutor.files import read_text
from cdtutor.problems import values
from cdtutor.problems.keys import HANDOUT, KEYS, LABELS, known
from cdtutor.problems.problem import Problem


@dataclass(frozen=True)
class ProblemSet:
    """`is_set` is false for a file whose one problem stands at the top."""

    problems: tuple[Problem, ...]
    title: str | None = None
    is_set: bool = True
    numbering: tuple[str, ...] = ()  # the ids that a selection keeps from its set

    def __iter__(self) -> Iterator[Problem]:
        return iter(self.problems)

    def __len__(self) -> int:
        return len(self.problems)

    @staticmethod
    def load(path: str | PathLike[str], *, encoding: str | None = None, **overrides: Any) -> "ProblemSet":
        try:
            return ProblemSet.from_table(read_toml(read_text(Path(path), encoding)), overrides)
        except InputError as error:
            raise error.at(file=str(path)) from None

    @staticmethod
    def from_table(table: Mapping[str, Any], overrides: Mapping[str, Any] = {}) -> "ProblemSet":
        defaults = known(table, (*KEYS, *LABELS, *HANDOUT, "problem"))
        defaults = {
            key: value for key, value in defaults.items() if key not in HANDOUT
        }  # one file serves every command
        overrides = known(overrides, (*KEYS, *LABELS))
        if "problem" not in defaults:
            return ProblemSet((Problem.parse(**defaults | overrides),), is_set=False)
        tables, title = defaults.pop("problem"), overrides.pop("title", defaults.pop("title", None))
        problems = read_problems(tables, defaults, overrides)
        return ProblemSet(problems, None if title is None else values.text(title))

    def only(self) -> Problem:
        if len(self) > 1:
            raise InputError("set.several", count=len(self))
        return self.problems[0]

    def select(self, id: str | None = None, student: str | None = None) -> "ProblemSet":
        """One question, or one student's problems."""
        pairs = self.questions(student).items() if student else zip(self.ids(), self, strict=True)
        chosen = [(question, problem) for question, problem in pairs if id in (None, question)]
        if not chosen or (student and any(p.student for p in self) and student not in self.students):
            raise InputError("set.no-match")
        ids, problems = zip(*chosen, strict=True)
        return ProblemSet(problems, self.title, self.is_set, ids)

    @property
    def students(self) -> list[str]:
        return list(dict.fromkeys(problem.student for problem in self if problem.student))

    def ids(self) -> list[str]:
        """Each problem's question: its `id`, or else its number among that student's problems."""
        if self.numbering:
            return list(self.numbering)
        counts: dict[str | None, int] = {}
        shared = sum(problem.student is None for problem in self)
        result = []
        for problem in self:
            counts[problem.student] = counts.get(problem.student, shared if problem.student else 0) + 1
            result.append(problem.id or str(counts[problem.student]))
        return result

    def questions(self, student: str | None) -> dict[str, Problem]:
        """What this student is asked. Their own variant replaces everyone's."""
        own = self._by_student.get(None, {}) | self._by_student.get(student, {})
        return {id: own[id] for id in self._by_student[""] if id in own}

    @cached_property
    def _by_student(self) -> dict[str | None, dict[str, Problem]]:
        """Under "" are all the ids, in the set's order."""
        groups: dict[str | None, dict[str, Problem]] = {"": {}}
        for id, problem in zip(self.ids(), self, strict=True):
            groups.setdefault(problem.student or None, {})[id] = groups[""][id] = problem
        return groups


def read_problems(
    tables: Any, defaults: Mapping[str, Any], overrides: Mapping[str, Any] = {}, name: str = "problem"
) -> tuple[Problem, ...]:
    tables = [tables] if isinstance(tables, dict) else tables
    if not isinstance(tables, list) or not tables or not all(isinstance(table, dict) for table in tables):
        raise InputError("set.not-tables", name=name)
    problems, seen = [], set()
    for number, table in enumerate(tables, 1):
        try:
            problem = Problem.parse(**{**defaults, **known(table, (*KEYS, *LABELS)), **overrides})
            if problem.id and (problem.id, problem.student) in seen:
                raise InputError("set.same-id", id=problem.id)
        except InputError as error:
            raise error.at(problem=f"[[{name}]] {number}") from None
        seen.add((problem.id, problem.student))
        problems.append(problem)
    return tuple(problems)


def read_toml(text: str) -> dict[str, Any]:
    """Decimals stay exact. A syntax error is shown in its line, with the likeliest cause."""
    try:
        return tomllib.loads(text, parse_float=Decimal)
    except tomllib.TOMLDecodeError as error:
        cause, _, where = str(error).partition(" (at ")
        lines = text.rstrip("\n").split("\n")
        number, column = map(int, re.findall("[0-9]+", where) or (len(lines), len(lines[-1]) + 1))
        line = lines[min(number, len(lines)) - 1]
        key = next((key for key, pattern in _TOML_FAULTS if re.search(pattern, line)), "syntax")
        raise InputError(f"toml.{key}", line=number, cause=cause).at(formula=line, column=column - 1) from None
    except (ValueError, ArithmeticError, RecursionError):
        raise InputError("toml.too-large") from None


_TOML_FAULTS = [
    ("typographic", "[“”‘’„«»，＝［］【】\u00a0\u3000]"),
    ("backslash", r'"[^"]*\\'),
    ("unquoted", r"=\s*[^\s\"'{\[]|=\s*\[[^\"']*[/;A-Za-z−]"),
]
