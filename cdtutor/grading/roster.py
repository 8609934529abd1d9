"""A class list: who is who, and where in the teacher's file each of them stands."""

from collections import Counter
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from cdtutor.errors import InputError
from cdtutor.grading.tables import as_typed, student_id
from cdtutor.problems.labels import as_listed
from cdtutor.sheets import Table


class Entry(NamedTuple):
    """`ids` has a cell for each column that could say who this is, best first. `number` is the site's own."""

    row: int
    name: str
    ids: list[str]
    number: str = ""


class Column(NamedTuple):
    """One that could take the marks. `points` is what they are out of, as the list writes it."""

    place: int
    heading: str
    points: str = ""


class Layout(NamedTuple):
    """How a site, or a school, lays out its list. `reserved` are the columns that say who a student is."""

    site: str
    header: int
    entries: list[Entry]
    columns: list[Column]
    reserved: list[int]


@dataclass(frozen=True, eq=False)
class Roster(Mapping[str, str]):
    """Each student's name, by their id."""

    path: Path
    table: Table
    layout: Layout
    entries: dict[str, Entry]

    @staticmethod
    def of(path: Path, table: Table, layout: Layout, students: Collection[str]) -> Roster:
        """The ids are those of the column that has most of the known `students`, and are spelt as they are."""
        if not layout.entries:
            raise InputError("table.empty")
        known = set(students)
        # Many schools make an address of the student number.
        listed = [
            entry._replace(ids=[*entry.ids, *(id.partition("@")[0] for id in entry.ids)]) for entry in layout.entries
        ]
        columns = zip(*(entry.ids for entry in listed), strict=True)
        hits = [sum(as_listed(as_typed(id, known), known) in known for id in column) for column in columns]
        best, entries = hits.index(max(hits)), dict[str, Entry]()
        for entry in listed:
            student = student_id(next(filter(None, [entry.ids[best], *entry.ids]), ""), entry.row + 1, known)
            if student in entries:
                raise InputError("table.twice", row=entry.row + 1, student=student)
            entries[student] = entry
        return Roster(path, table, layout, entries)

    def __getitem__(self, student: str) -> str:
        return self.entries[student].name

    def __iter__(self) -> Iterator[str]:
        return iter(self.entries)

    def __len__(self) -> int:
        return len(self.entries)

    @cached_property
    def aliases(self) -> dict[str, str]:
        """The student whom each of the list's ids means, unless two have it."""
        counts = Counter(id for entry in self.entries.values() for id in set(entry.ids))
        return {id: student for student, entry in self.entries.items() for id in entry.ids if id and counts[id] == 1}
