"""What an exam question has beside its calculation: the teacher's words, and further parts."""

from dataclasses import dataclass
from string import ascii_lowercase
from typing import Any

from cdtutor.errors import InputError
from cdtutor.notation.numbers import Number
from cdtutor.notation.numerals import ends_within
from cdtutor.problems import values
from cdtutor.problems.keys import known

MAX_POINTS = 10_000
_LETTERS = ascii_lowercase[1:]  # the calculation is part (a)


@dataclass(frozen=True)
class Part:
    """A part that a person marks. Its `text` and its model `answer` are Markdown."""

    letter: str
    text: str
    points: Number
    answer: str = ""


def read_points(value: Any) -> Number:
    points = values.positive(value)
    if points > MAX_POINTS or not ends_within(points, 2):
        raise InputError("exam:fault.points", most=f"{MAX_POINTS:,}")
    return points


def read_parts(tables: Any) -> tuple[Part, ...]:
    tables = [tables] if isinstance(tables, dict) else tables
    if not isinstance(tables, list | tuple) or not all(isinstance(table, dict) for table in tables):
        raise InputError("set.not-tables", name="problem.part")
    if len(tables) > len(_LETTERS):
        raise InputError("exam:fault.many-parts", most=len(_LETTERS))
    return tuple(map(_part, _LETTERS, tables, strict=False))


def _part(letter: str, table: dict[str, Any]) -> Part:
    try:
        keys = known(table, ("text", "points", "answer"))
        if not (text := values.markdown(keys.get("text", ""))) or "points" not in keys:
            raise InputError("exam:fault.part")
        return Part(letter, text, read_points(keys["points"]), values.markdown(keys.get("answer", "")))
    except InputError as error:
        raise error.at(key=f"part ({letter})") from None
