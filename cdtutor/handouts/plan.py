"""What a handout is to hold, as its TOML file says."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from cdtutor.errors import InputError, Listed
from cdtutor.problems import values
from cdtutor.problems.keys import KEYS, known
from cdtutor.problems.labels import EVERYTHING, Selection
from cdtutor.problems.problem import Problem, problems_of
from cdtutor.problems.sets import ProblemSet
from cdtutor.problems.tables import listed, opened, top_keys
from cdtutor.wording import LANGUAGES

SECTIONS = tuple("idea steps example behaviours coupling powell comparison optimality lasso exercises answers".split())
LECTURE = tuple(name for name in SECTIONS if name not in ("powell", "comparison", "lasso"))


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
    sections: tuple[str, ...] = LECTURE
    paragraphs: tuple[Paragraph, ...] = ()
    examples: tuple[Problem, ...] = ()
    problems: ProblemSet | None = None
    folder: Path | None = None  # where its pictures are
    built_in: Mapping[str, Any] = field(default_factory=dict)  # keys for the lecture's own example and exercises

    @staticmethod
    def load(path: Path, encoding: str | None, overrides: Mapping[str, Any], only: Selection = EVERYTHING) -> Plan:
        with opened(path, encoding) as table:
            return Plan.from_table(table, overrides, only, path.parent)

    @staticmethod
    def from_table(
        table: Mapping[str, Any],
        overrides: Mapping[str, Any] = {},
        only: Selection = EVERYTHING,
        folder: Path | None = None,
    ) -> Plan:
        (keys, own), overrides = top_keys(table), dict(overrides)
        written, chosen = _get(own, "sections", _sections), _get(overrides, "sections", _sections)
        overrides.pop("sections", None)
        title = overrides.pop("title", keys.pop("title", None))
        defaults = {key: value for key, value in keys.items() if key in KEYS}
        examples = (
            problems_of(listed(own["example"], defaults, overrides, "example"), folder) if "example" in own else ()
        )
        has_problems = "problem" in keys or ("objective" in keys and not examples)
        problems = ProblemSet.from_table(keys, overrides, only, folder) if has_problems else None
        filled = ("example",) * bool(examples) + ("exercises",) * bool(problems)
        sections = (filled or LECTURE) if written is None else written
        paragraphs = _get(own, "text", lambda text: (Paragraph(values.markdown(text)),)) or ()
        paragraphs += _get(own, "paragraph", lambda tables: _paragraphs(tables, sections + (chosen or ()))) or ()
        return Plan(
            title=None if title is None else values.text(title),
            byline=tuple(_get(own, key, values.text) for key in ("course", "author", "date") if key in own),
            language=_get(own, "language", lambda value: values.choice(value, LANGUAGES)),
            sections=chosen or sections,
            paragraphs=paragraphs,
            examples=examples,
            problems=problems,
            folder=folder,
            built_in={key: value for key, value in defaults.items() if key == "alpha"} | overrides,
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
        raise InputError("handout.no-section", name=name, sections=Listed(allowed))
    return str(name)


def _sections(names: Any) -> tuple[str, ...]:
    if names == "all":
        return SECTIONS
    listed = names if isinstance(names, list) else re.split("[,，、]", str(names))
    return tuple(dict.fromkeys(_section(name, SECTIONS) for name in listed))


def _paragraphs(tables: Any, sections: tuple[str, ...]) -> tuple[Paragraph, ...]:
    if not isinstance(tables, list) or not all(isinstance(table, dict) for table in tables):
        raise InputError("set.not-tables", name="paragraph")
    return tuple(
        Paragraph(
            values.markdown(table.get("text", "")),
            _get(table, "title", values.text),
            _get(table, "after", lambda name: _section(name, sections)),
        )
        for table in (known(table, ("text", "title", "after")) for table in tables)
    )
