"""Course sites: their class lists, the names in their downloads, and the files that go back to them."""

from collections.abc import Collection, Iterable
from pathlib import Path, PurePath

from cdtutor.errors import InputError
from cdtutor.files import read_bytes
from cdtutor.grading.roster import Roster
from cdtutor.grading.sites import canvas, moodle, plain
from cdtutor.sheets import read_table


def read_roster(path: Path, encoding: str | None = None, students: Collection[str] = ()) -> Roster:
    """Any site's list, or a school's. `students` are those of the set, if it has any."""
    try:
        table = read_table(read_bytes(path), path.name, encoding)
        return Roster.of(path, table, moodle.layout(table) or canvas.layout(table) or plain.layout(table), students)
    except InputError as error:
        raise error.at(file=str(path)) from None


def file_names(roster: Roster | None, students: Iterable[str], name: str) -> dict[str, str]:
    """What to call each student's copy of the file `name`, so that the list's site can hand it out."""
    names = {student: stem + PurePath(name).suffix for student, stem in plain.stems(students).items()}
    entries = roster.entries if roster and roster.layout.site == moodle.SITE else {}
    return names | {
        id: moodle.file_name(entry.name, entry.number, name) for id, entry in entries.items() if id in names
    }
