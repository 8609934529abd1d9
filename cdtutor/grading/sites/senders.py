"""What a site's name for a file says about who sent it."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import NamedTuple

from cdtutor.grading.collect import Handed
from cdtutor.problems.labels import folded


class Sender(NamedTuple):
    """`number` is the site's own for them, which need not be their student number."""

    number: str
    name: str = ""


Sent = dict[Sender, list[Handed]]


def named_by(pattern: re.Pattern[str], files: Iterable[Handed]) -> Iterator[tuple[re.Match[str], Handed]]:
    """The files that have a site's prefix, each under the name that follows it. No site names what is in a zip."""
    for file in files:
        if prefix := pattern.search(file.outermost.path):
            yield prefix, replace(file, name=file.path[prefix.end() :] or file.path)


def words(name: str) -> list[str]:
    return re.findall(r"[^\W_]+", folded(name))


def spellings(name: str) -> set[str]:
    """Its letters, with the family name at either end. Sites differ in that, and in the marks that they drop."""
    parts = words(name)
    return {"".join(parts[i:] + parts[:i]) for i in range(len(parts))}
