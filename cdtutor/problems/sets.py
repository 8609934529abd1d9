"""Problem files: one problem, or a set of `[[problem]]` tables under shared defaults."""

import re
import tomllib
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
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
from cdtutor.problems.labels import EVERYTHING, Label, Selection, question_ids, read_label, some
from cdtutor.problems.methods import Question, questions_of
from cdtutor.problems.problem import Problem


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
    ) -> "ProblemSet":
        try:
            return ProblemSet.from_table(read_toml(read_text(Path(path), encoding)), overrides, only)
        except InputError as error:
            raise error.at(file=str(path)) from None

    @staticmethod
    def parse(objective: Any = None, **keys: Any) -> "ProblemSet":
        """As `Problem.parse`, but `method` may be a list."""
        return ProblemSet.from_table({"objective": objective, **keys})

    @staticmethod
    def from_table(
        table: Mapping[str, Any], overrides: Mapping[str, Any] = {}, only: Selection = EVERYTHING
    ) -> "ProblemSet":
        """Only the selected problems are read, since the overrides need not suit the others."""
        given = known(table, (*KEYS, *LABELS, *HANDOUT, "problem"))
        defaults = {key: value for key, value in given.items() if key not in HANDOUT}  # one file serves every command
        overrides = known(overrides, (*KEYS, *LABELS))
        if "problem" not in defaults:
            keys = defaults | overrides
            label = read_label(keys)
            questions = questions_of([keys], question_ids([label]), numbered=not label[0])
            chosen, is_set = _select(questions, [label], only), len(questions) > 1
            title = keys.get("title") if is_set else None
            untitled = {"title": None} if is_set else {}  # it is the set's
            problems = tuple(Problem.parse(**question.keys | untitled) for question in chosen)
            return ProblemSet(problems, tuple(question.id for question in chosen), title and values.text(title), is_set)
        tables, title = defaults.pop("problem"), overrides.pop("title", defaults.pop("title", None))
        problems, ids = read_problems(tables, defaults, overrides, only=only)
        return ProblemSet(problems, ids, None if title is None else values.text(title))

    @staticmethod
    def of(problems: Iterable[Problem]) -> "ProblemSet":
        problems = tuple(problems)
        return ProblemSet(problems, tuple(question_ids([(problem.id, problem.student) for problem in problems])))

    def only(self) -> Problem:
        if len(self.students) > 1:
            raise InputError("set.several-students", students=some(self.students))
        if len(self) > 1:
            raise InputError("set.several-questions", questions=some(self.ids))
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


def read_problems(
    tables: Any,
    defaults: Mapping[str, Any],
    overrides: Mapping[str, Any] = {},
    name: str = "problem",
    only: Selection = EVERYTHING,
) -> tuple[tuple[Problem, ...], tuple[str, ...]]:
    """The problems, and their ids."""
    tables = [tables] if isinstance(tables, dict) else tables
    if not isinstance(tables, list) or not tables or not all(isinstance(table, dict) for table in tables):
        raise InputError("set.not-tables", name=name)
    entries, labels, seen = [], [], set()
    for index, table in enumerate(tables):
        with _in_table(name, index):
            entries.append(keys := {**defaults, **known(table, (*KEYS, *LABELS)), **overrides})
            labels.append(label := read_label(keys))
            if label[0] and label in seen:
                raise InputError("set.same-id", id=label[0])
            seen.add(label)
    chosen, problems = _select(questions_of(entries, question_ids(labels)), labels, only), []
    for question in chosen:
        with _in_table(name, question.table):
            problems.append(Problem.parse(**question.keys))
    return tuple(problems), tuple(question.id for question in chosen)


def _select(questions: list[Question], labels: list[Label], only: Selection) -> list[Question]:
    """The id of a problem with several methods selects them all."""
    if any(question.whole == only.id != question.id for question in questions):
        tables = only.of(labels)
        return [question for question in questions if question.table in tables]
    return [questions[i] for i in only.of([(question.id, labels[question.table][1]) for question in questions])]


@contextmanager
def _in_table(name: str, index: int) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        raise error.at(problem=f"[[{name}]] {index + 1}") from None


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
