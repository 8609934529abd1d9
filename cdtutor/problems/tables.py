"""The tables of a problem file: one problem, or `[[problem]]` tables under shared defaults."""

import re
import tomllib
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from decimal import Decimal
from pathlib import Path
from typing import Any

from cdtutor.errors import InputError
from cdtutor.files import read_text
from cdtutor.problems import values
from cdtutor.problems.keys import HANDOUT, IN_A_PROBLEM, known
from cdtutor.problems.labels import EVERYTHING, Label, Selection, question_ids, read_label, some
from cdtutor.problems.methods import Question, questions_of


@dataclass(frozen=True)
class Listing:
    """A file's questions, with their keys still unread. `name` is that of their tables, if they have any."""

    questions: list[Question]
    name: str | None
    title: str | None = None
    is_set: bool = True

    @property
    def ids(self) -> tuple[str, ...]:
        return tuple(question.id for question in self.questions)

    def read[T](self, reader: Callable[[dict[str, Any]], T]) -> tuple[T, ...]:
        results = []
        for question in self.questions:
            with _in_table(self.name, question.table):
                results.append(reader(question.keys))
        return tuple(results)


@contextmanager
def opened(path: Path, encoding: str | None) -> Iterator[dict[str, Any]]:
    """The file's table. A fault that is found in it names the file."""
    try:
        yield read_toml(read_text(path, encoding))
    except InputError as error:
        raise error.at(file=str(path)) from None


def top_keys(table: Mapping[str, Any]) -> tuple[dict[str, Any], dict[str, Any]]:
    """Those of the problems, and those of the handout. `text` opens the handout, unless one problem is all there is."""
    given = known(table, (*IN_A_PROBLEM, *HANDOUT, "problem"))
    is_lone = "objective" in given and given.keys().isdisjoint(("problem", "example", "sections"))
    handout = {key: given.pop(key) for key in (*HANDOUT, *["text"] * (not is_lone)) if key in given}
    return given, handout


def listing(table: Mapping[str, Any], overrides: Mapping[str, Any] = {}, only: Selection = EVERYTHING) -> Listing:
    """Only the selected questions are listed, since the overrides need not suit the others."""
    defaults, overrides = top_keys(table)[0], known(overrides, IN_A_PROBLEM)
    if "problem" in defaults:
        tables, title = defaults.pop("problem"), overrides.pop("title", defaults.pop("title", None))
        found = listed(tables, defaults, overrides, "problem", only)
        return replace(found, title=None if title is None else values.text(title))
    keys = defaults | overrides
    label = read_label(keys)
    questions = questions_of([keys], question_ids([label]), numbered=not label[0])
    chosen = _select(questions, [label], only)
    if len(questions) == 1:
        return Listing(chosen, None, is_set=False)
    untitled = [question._replace(keys=question.keys | {"title": None}) for question in chosen]  # it is the set's
    return Listing(untitled, None, values.text(keys["title"]) if keys.get("title") else None)


def listed(
    tables: Any, defaults: Mapping[str, Any], overrides: Mapping[str, Any], name: str, only: Selection = EVERYTHING
) -> Listing:
    tables = [tables] if isinstance(tables, dict) else tables
    if not isinstance(tables, list) or not tables or not all(isinstance(table, dict) for table in tables):
        raise InputError("set.not-tables", name=name)
    entries, labels, seen = [], [], set()
    for index, table in enumerate(tables):
        with _in_table(name, index):
            entries.append(keys := {**defaults, **known(table, IN_A_PROBLEM), **overrides})
            labels.append(label := read_label(keys))
            if label[0] and label in seen:
                raise InputError("set.same-id", id=label[0])
            seen.add(label)
    return Listing(_select(questions_of(entries, question_ids(labels)), labels, only), name)


def check_single(ids: Sequence[str], students: Sequence[str | None]) -> None:
    if len(named := dict.fromkeys(filter(None, students))) > 1:
        raise InputError("set.several-students", students=some(named))
    if len(ids) > 1:
        raise InputError("set.several-questions", questions=some(ids))


@contextmanager
def _in_table(name: str | None, index: int) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        raise error.at(problem=name and f"[[{name}]] {index + 1}") from None


def _select(questions: list[Question], labels: list[Label], only: Selection) -> list[Question]:
    """The id of a problem with several methods selects them all."""
    if any(question.whole == only.id != question.id for question in questions):
        tables = only.of(labels)
        return [question for question in questions if question.table in tables]
    return [questions[i] for i in only.of([(question.id, labels[question.table][1]) for question in questions])]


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
    except ValueError, ArithmeticError, RecursionError:
        raise InputError("toml.too-large") from None


_TOML_FAULTS = [
    ("typographic", "[“”‘’„«»，＝［］【】\u00a0\u3000]"),
    ("backslash", r'"[^"]*\\'),
    ("unquoted", r"=\s*[^\s\"'{\[]|=\s*\[[^\"']*[/;A-Za-z−]"),
]
