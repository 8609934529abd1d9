"""Printed forms. Most searches read alike, so a template runs once with blanks, and then only those are filled."""

import re
from collections.abc import Callable, Hashable, Mapping, Sequence
from typing import Any, Protocol

from cdtutor.notation.printer import ROUNDED

_BLANK = re.compile("\x02(\\w*):(\\w+)\x03")


class Fillable(Protocol):
    """Its methods give the parts that differ. Whatever else a template reads must follow from `shape`."""

    @property
    def shape(self) -> Hashable | None: ...


class Blank(str):
    """The name of a method, standing in for its result: mathematics, or else a count."""

    is_count = False

    def set_by(self, setter: str) -> str:
        """Where the result will go, once the setter of this name has set it. With no name, it goes as it is."""
        return f"\x02{setter}:{self}\x03"


class _WithBlanks:
    def __init__(self, subject: Fillable) -> None:
        self._subject = subject

    def __getattr__(self, name: str) -> Any:
        value = getattr(self._subject, name)

        def blank() -> Blank:
            result = Blank(name)
            result.is_count = type(value()) is int
            return result

        return blank if callable(value) else value


class Form:
    def __init__(
        self, template: Callable[[Any], str], subject: Fillable, setters: Mapping[str, Callable[[Any], str]]
    ) -> None:
        text = template(_WithBlanks(subject)).replace("%", "%%")
        self._text = _BLANK.sub("%s", text)
        self._blanks = [(setters.get(setter), getattr(type(subject), name)) for setter, name in _BLANK.findall(text)]

    def filled(self, subjects: Sequence[Fillable]) -> list[str]:
        """A copy for each. Filling one blank in all the copies before the next is the quicker way round."""
        columns = [
            list(map(setter, map(method, subjects)) if setter else map(method, subjects))
            for setter, method in self._blanks
        ]
        parts = zip(*columns, strict=True) if columns else [()] * len(subjects)
        return [(self._text % each).replace(ROUNDED, "") for each in parts]
