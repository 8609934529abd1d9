"""Which question a problem of a set is, and whose."""

import unicodedata
from collections import Counter
from collections.abc import Collection, Iterable, Mapping, Sequence
from functools import lru_cache
from typing import Any, NamedTuple

from cdtutor.errors import InputError, Listed
from cdtutor.problems import values

Label = tuple[str | None, str | None]  # its `id` and its `student`


def read_label(keys: Mapping[str, Any]) -> Label:
    def read(key: str) -> str | None:
        try:
            return values.text(keys[key]) or None if key in keys else None
        except InputError as error:
            raise error.at(key=key) from None

    return read("id"), read("student")


def question_ids(labels: Sequence[Label]) -> list[str]:
    """Each problem's `id`, or else its number among that student's problems."""
    shared, counts, ids = sum(not student for _, student in labels), Counter[str | None](), []
    for id, student in labels:
        counts[student] += 1
        ids.append(id or str(counts[student] + (shared if student else 0)))
    return ids


def folded(text: str) -> str:
    """One form for comparing ids and names. A Mac writes é as two characters, and a Chinese keyboard 3 as ３."""
    return unicodedata.normalize("NFKC", text).casefold()


def as_listed(student: str, students: Collection[str]) -> str:
    """The list's spelling of an id, if just one fits. A spreadsheet turns 0041 into 41."""
    if student in students:
        return student
    key = _bare(student)
    alike = [other for other in students if _bare(other) == key]
    return alike[0] if len(alike) == 1 else student


@lru_cache(maxsize=2**15)
def _bare(student: str) -> str:
    return folded(student).lstrip("0") if student.isdigit() else folded(student)


def some(names: Iterable[str]) -> Listed:
    distinct = list(dict.fromkeys(names))
    return Listed(distinct[:5] + ["…"] * (len(distinct) > 5))


class Selection(NamedTuple):
    """One question, or one student's problems."""

    id: str | None = None
    student: str | None = None

    def of(self, labels: Sequence[Label]) -> dict[int, str]:
        """The index of each problem that is kept, and its question."""
        ids, owners = question_ids(labels), [student for _, student in labels]
        kept: Iterable[int] = range(len(labels))
        if self.student and (students := dict.fromkeys(filter(None, owners))):
            if (student := as_listed(self.student, students)) not in students:
                raise InputError("set.no-student", student=student, students=some(students))
            # Their own variant replaces everyone's.
            theirs = {ids[i]: i for owner in (None, student) for i in kept if owners[i] == owner}
            kept = [theirs[id] for id in dict.fromkeys(ids) if id in theirs]
        if not (chosen := {i: ids[i] for i in kept if self.id in (None, "", ids[i])}):
            raise InputError("set.no-question", id=self.id, questions=some(ids[i] for i in kept))
        return chosen


EVERYTHING = Selection()
