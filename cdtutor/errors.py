"""Bad input, as a message key, its values and a place, so that it can be said in any language."""

import unicodedata
from dataclasses import dataclass, replace
from typing import Any, Self

from cdtutor.wording import catalogue

JOINERS = "\u200c\u200d"  # part of the spelling of Persian and Indian names
_CONTEXT = 35  # characters shown on each side of the place in a formula


@dataclass(frozen=True)
class Place:
    """Where the fault is, from the outside in."""

    file: str | None = None
    problem: str | None = None
    key: str | None = None
    formula: str | None = None
    column: int = 0


class Listed(tuple[object, ...]):
    """A message's value of several items, which each language parts with its own comma."""

    def __str__(self) -> str:
        return ", ".join(map(str, self))


class InputError(ValueError):
    """Input that cannot be used. `key` is `name` in errors.toml, or `topic:name` in another catalogue."""

    def __init__(self, key: str, /, **values: object) -> None:
        super().__init__(key)
        self.key = key
        self.values = values
        self.place = Place()

    def at(self, **where: Any) -> Self:
        """Add to the place. What an inner caller said stands, since it knew better."""
        new = {name: value for name, value in where.items() if not getattr(self.place, name)}
        self.place = replace(self.place, **new)
        return self

    def reason(self, lang: str = "en") -> str:
        """The sentence alone, without the place."""
        return self.pattern(lang).format_map(self.slots(lang))

    def pattern(self, lang: str) -> str:
        topic, _, name = self.key.rpartition(":")
        return catalogue(lang, topic or "errors")[name]

    def slots(self, lang: str) -> dict[str, str]:
        comma = catalogue(lang, "common")["comma"]
        return {slot: _shorten(printable(comma.join(_items(value)))) for slot, value in self.values.items()}

    def message(self, lang: str = "en") -> str:
        place, colon = self.place, catalogue(lang, "common")["colon"]
        where = "".join(printable(part) + colon for part in (place.file, place.problem, place.key) if part)
        pointer = "" if place.formula is None else _pointer(place.formula, place.column)
        return where + self.reason(lang) + pointer

    def __reduce__(self) -> tuple[Any, ...]:
        values = {slot: Listed(_items(value)) for slot, value in self.values.items()}
        return InputError, (self.key,), {"values": values, "place": self.place}

    def __str__(self) -> str:
        return self.message()


def printable(text: str) -> str:
    """One line of text with nothing that a terminal would obey."""
    if text.isprintable():
        return text
    return "".join(c if c.isprintable() or c in JOINERS else " " if c.isspace() else "?" for c in text)


def columns(text: str) -> int:
    """The width of text in a terminal."""
    if text.isascii():
        return len(text)
    return sum(2 if unicodedata.east_asian_width(c) in "WF" else 1 for c in text)


def _items(value: object) -> list[str]:
    return list(map(str, value if isinstance(value, Listed) else [value]))


def _shorten(text: str) -> str:
    return text if len(text) <= 300 else text[:300] + "…"


def _pointer(formula: str, column: int) -> str:
    before = ("…" if column > _CONTEXT else "") + printable(formula[max(0, column - _CONTEXT) : column])
    after = printable(formula[column : column + _CONTEXT]) + ("…" if len(formula) > column + _CONTEXT else "")
    return f"\n    {before}{after}\n    {' ' * columns(before)}^"
