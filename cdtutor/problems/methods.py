"""A list of methods sets one question for each, as lab sheets do."""

import re
from collections.abc import Mapping, Sequence
from string import ascii_lowercase
from typing import Any, NamedTuple

from cdtutor.errors import InputError
from cdtutor.problems import values
from cdtutor.problems.keys import KEYS, METHODS


class Question(NamedTuple):
    """It comes from the table of this index, whose id is `whole`."""

    table: int
    whole: str
    id: str
    keys: dict[str, Any]


def read_methods(value: Any) -> list[str]:
    words = value if isinstance(value, list | tuple) else re.findall(r"[^\s,;，、\[\]\"']+", str(value))
    try:
        return list(dict.fromkeys(values.choice(word, METHODS) for word in words or [value]))
    except InputError as error:
        raise error.at(key="method") from None


def questions_of(tables: Sequence[Mapping[str, Any]], ids: Sequence[str], *, numbered: bool = False) -> list[Question]:
    """The methods of problem 4 are the questions 4a, 4b, …, or else are `numbered` from 1."""
    listed = [read_methods(keys.get("method", METHODS[0])) for keys in tables]
    present, has_list = set().union(*listed), any(len(methods) > 1 for methods in listed)
    questions = []
    for index, (keys, id, methods) in enumerate(zip(tables, ids, listed, strict=True)):
        for number, method in enumerate(methods):
            own = {name: value for name, value in keys.items() if not _is_for_others(name, method, present)}
            part = id if len(methods) == 1 else str(number + 1) if numbered else id + ascii_lowercase[number]
            own |= {"method": method, "id": part} if has_list else {}
            if method != methods[-1]:
                own.pop("part", None)  # further parts come after all the methods
            questions.append(Question(index, part if numbered else id, part, own))
    return questions


def _is_for_others(name: str, method: str, present: set[str]) -> bool:
    """Methods that stand together share their keys, and each takes its own. A key that none uses is refused later."""
    users = KEYS[name].methods if name in KEYS else METHODS
    return method not in users and not present.isdisjoint(users)
