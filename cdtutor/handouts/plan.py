"""What a handout is to hold, as its TOML file says."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from cdtutor.errors import InputError
from cdtutor.files import read_text
from cdtutor.problems import values
from cdtutor.problems.keys import HANDOUT, KEYS, LABELS, known
from cdtutor.problems.labels import EVERYTHING, Selection
from cdtutor.problems.problem import Problem
from cdtutor.problems.sets import ProblemSet, read_problems, read_toml
from cdtutor.wording import LANGUAGES

SECTIONS = ("idea", "steps", "example", "behaviours", "coupling", "optimality", "exercises", "answers")


@dataclass(frozen=True)
class Paragraph:
    """The lecturer's own Markdown, which goes `after` a section, or first of all."""

    text: str
    title: str | None = None
    after: str | None = None


@dataclass(frozen=True)
class Plan:
    """With no `examples` or `problems` of its own, a section uses the built-in lecture's."""

    title: str | None = None
    byline: tuple[str, ...] = ()
    language: str | None = None
    sections: tuple[str, ...] = SECTIONS
    paragraphs: tuple[Paragraph, ...] = ()
    examples: tuple[Problem, ...] = ()
    problems: ProblemSet | None = None

    @staticmethod
    def load(path: Path, encoding: str | None, overrides: Mapping[str, Any], only: Selection = EVERYTHING) -> "Plan":
        try:
            return Plan.from_table(read_toml(read_text(path, encoding)), overrides, only)
        except InputError as error:
            raise error.at(file=str(path)) from None

    @staticmethod
    def from_table(table: Mapping[str, Any], overrides: Mapping[str, Any] = {}, only: Selection = EVERYTHING) -> "Plan":
        table = known(table, (*KEYS, *LABELS, *HANDOUT, "problem"))
        overrides = dict(overrides)
        title = overrides.pop("title", table.pop("title", None))
        defaults = {key: value for key, value in table.items() if key in KEYS}
        examples = read_problems(table["example"], defaults, overrides, "example")[0] if "example" in table else ()
        has_problems = "problem" in table or ("objective" in table and not examples)
        problems = ProblemSet.from_table(table, overrides, only) if has_problems else None
        own = ("example",) * bool(examples) + ("exercises",) * bool(problems)
        sections = _get(table, "sections", _sections) or (() if "sections" in table else own or SECTIONS)
        paragraphs = _get(table, "text", lambda text: (Paragraph(_markdown(text)),)) or ()
        paragraphs += _get(table, "paragraph", lambda tables: _paragraphs(tables, sections)) or ()
        byline = tuple(_get(table, key, values.text) for key in ("course", "author", "date") if key in table)
        language = _get(table, "language", lambda value: values.choice(value, LANGUAGES))
        return Plan(
            None if title is None else values.text(title), byline, language, sections, paragraphs, examples, problems
        )


def _get(table: Mapping[str, Any], key: str, read: Any) -> Any:
    try:
        return read(table[key]) if key in table else None
    except InputError as error:
        raise error.at(key=key) from None


def _section(name: Any, allowed: tuple[str, ...]) -> str:
    name = str(name).strip().lower()
    name = {"examples": "example", "behaviors": "behaviours"}.get(name, name)
    if name not in allowed:
        raise InputError("handout.no-section", name=name, sections=", ".join(allowed))
    return str(name)


def _sections(names: Any) -> tuple[str, ...]:
    return tuple(
        dict.fromkeys(
            _section(name, SECTIONS) for name in (names if isinstance(names, list) else str(names).split(","))
        )
    )


def _markdown(text: Any) -> str:
    if not isinstance(text, str):
        raise InputError("value.not-text", value=text)
    return values.with_backslashes(text)


def _paragraphs(tables: Any, sections: tuple[str, ...]) -> tuple[Paragraph, ...]:
    if not isinstance(tables, list) or not all(isinstance(table, dict) for table in tables):
        raise InputError("set.not-tables", name="paragraph")
    return tuple(
        Paragraph(
            _markdown(table.get("text", "")),
            _get(table, "title", values.text),
            _get(table, "after", lambda name: _section(name, sections)),
        )
        for table in (known(table, ("text", "title", "after")) for table in tables)
    )
