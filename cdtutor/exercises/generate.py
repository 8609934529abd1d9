"""A set of exercises for a class, as TOML."""

import json
from collections.abc import Sequence
from random import Random
from typing import Any

from cdtutor.errors import InputError
from cdtutor.exercises.recipe import MAX_PROBLEMS, Recipe
from cdtutor.exercises.variants import variants

_DECIMALS = ("eps", "step")  # kept as text, so that they stay exact


def generate(recipe: Recipe, students: Sequence[str | None], questions: int, seed: int) -> list[dict[str, Any]]:
    """The keys of each student's questions. A student of None stands for everyone."""
    if (count := len(students) * questions) > MAX_PROBLEMS:
        raise InputError("generate.too-many", limit=f"{MAX_PROBLEMS:,}")
    problems = iter(variants(recipe, count, Random(seed), set()))
    return [
        {"id": str(question + 1), **({} if student is None else {"student": student}), **next(problems)}
        for student in students
        for question in range(questions)
    ]


def as_toml(tables: Sequence[dict[str, Any]], comment: str, language: str | None = None) -> str:
    blocks = [
        "\n".join(
            [
                "[[problem]]",
                *(f"{key} = {value if key in _DECIMALS else _value(value)}" for key, value in table.items()),
            ]
        )
        for table in tables
    ]
    return "\n\n".join([f"# {comment}", *[f"language = {_value(language)}"] * bool(language), *blocks]) + "\n"


def _value(value: Any) -> str:
    if isinstance(value, dict):
        return "{ " + ", ".join(f"{key} = {_value(item)}" for key, item in value.items()) + " }"
    if isinstance(value, list):
        return "[" + ", ".join(map(_value, value)) + "]"
    return json.dumps(value, ensure_ascii=False).replace("\x7f", r"\u007f") if isinstance(value, str) else str(value)
