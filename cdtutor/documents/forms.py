"""Printed forms. Most searches read alike, so a template runs once with blanks, and then only those are filled."""

import re
from collections.abc import Callable, Hashable
from typing import Any, Protocol

_BLANK = re.compile("\x02(\\w+):(\\w+)\x03")


class Fillable(Protocol):
    """Its methods give the parts that differ. Whatever else a template reads from it must follow from `shape`."""

    @property
    def shape(self) -> Hashable | None: ...


class Blank(str):
    """The name of a method, standing in for its result."""

    __slots__ = ()

    def set_by(self, setter: str) -> str:
        """Where the result will go, once the writer's method of this name has set it."""
        return f"\x02{setter}:{self}\x03"


class _WithBlanks:
    def __init__(self, subject: Fillable) -> None:
        self._subject = subject

    def __getattr__(self, name: str) -> Any:
        value = getattr(self._subject, name)
        return (lambda: Blank(name)) if callable(value) else value


class Form:
    def __init__(self, template: Callable[[Any], str], subject: Fillable, setters: type) -> None:
        self._start, *rest = _BLANK.split(template(_WithBlanks(subject)))
        each = zip(rest[::3], rest[1::3], rest[2::3], strict=True)
        self._blanks = [(getattr(setters, setter), getattr(type(subject), name), text) for setter, name, text in each]

    def filled(self, writer: object, subject: Fillable) -> str:
        parts = [self._start]
        for setter, method, text in self._blanks:
            parts += (setter(writer, method(subject)), text)
        return "".join(parts)
