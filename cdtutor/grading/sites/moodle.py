"""Moodle. Its headings are in the teacher's language, so the grading worksheet is read by its shape."""

import re
from collections.abc import Sequence

from cdtutor.errors import InputError
from cdtutor.grading.collect import Handed
from cdtutor.grading.roster import Column, Entry, Layout
from cdtutor.grading.sites.plain import identities
from cdtutor.grading.sites.senders import Sender, Sent, named_by, spellings, words
from cdtutor.grading.tables import NUMBER, headed, rows_below
from cdtutor.sheets import Table

SITE = "Moodle"

_PREFIX = re.compile(r"(?:^|/)(?P<name>[^_/]*)(?:_(?P<number>[0-9]+))?_assignsubmission_[a-z0-9]+(?:_?/|_)")
_IDENTIFIER = re.compile(r"([^0-9]+)([0-9]+)")  # "Participant 101"
_PARTICIPANT = re.compile(r"(?:Part[ie]cipante?|Teilnehmer/in|参与者|Участник) ?[0-9]+")


def layout(table: Table) -> Layout | None:
    """Of a grading worksheet."""
    header = next((index for index, row in enumerate(table.rows) if sum(map(bool, row)) > 2), None)
    rows = [] if header is None else rows_below(table, header)
    found = [match for row in rows if (match := _IDENTIFIER.fullmatch(table.cell(row, 0)))]
    if header is None or len(found) < len(rows) or len({match[1] for match in found}) != 1:
        if rows and all(any(map(_PARTICIPANT.fullmatch, table.rows[row][1:])) for row in rows):
            raise InputError("sites:rearranged", site=SITE)  # read as a school's list, it would be out of 100
        return None
    headings = table.rows[header]
    cells = [[table.cell(row, i) for row in rows] for i in range(len(headings))]
    grade = _grade_column(cells)
    # A school's ids may have letters before their digits too, but hardly a whole word.
    is_worded = len(found[0][1].encode()) > 6 and (
        len(headings) > grade + 2 if grade else len(headings) > 4 and not identities(headings[:1])
    )
    if not is_worded and not (headed(headings[:1], "identifier") and found[0][1].strip() == "Participant"):
        return None
    ids = [i for i in identities(headings) if i]
    # With anonymous marking, the status comes second.
    is_named = headed(headings[1:2], ".*name|姓名|全名") or (
        grade != 2 and (2 in ids or 2 * len(set(cells[1])) > len(rows) + 1)
    )
    entries = [
        Entry(row, table.cell(row, 1) if is_named else "", [*(table.cell(row, i) for i in ids), match[2]], match[2])
        for row, match in zip(rows, found, strict=True)
    ]
    columns = [Column(grade, headings[grade], cells[grade + 1][0])] if grade else []
    return Layout(SITE, header, entries, columns, [0, 1, *ids])


def _grade_column(cells: list[list[str]]) -> int | None:
    """It comes before the maximum, the last column that has one number all the way down."""
    for place in range(len(cells) - 2, 1, -1):
        grades, maxima = cells[place], set(cells[place + 1])
        if len(maxima) == 1 and all(map(NUMBER.fullmatch, [*maxima, *filter(None, grades)])):
            return place
    return None


def sent(files: Sequence[Handed]) -> Sent:
    found: Sent = {}
    for prefix, file in named_by(_PREFIX, files):
        found.setdefault(Sender(prefix["number"] or "", prefix["name"]), []).append(file)
    return found


def is_person(sender: Sender, name: str, identifier: str, senders: Sent) -> bool:
    """Whether this is the participant of that number. A group's files have its name, and a number of another series."""
    is_anonymous = len(senders) > 1 and all(other.name == sender.name for other in senders)
    shared = set(words(sender.name)) & {*words(name), *words(identifier.rstrip("0123456789"))}
    return bool(shared or spellings(sender.name) & spellings(name)) or is_anonymous


def file_name(name: str, number: str, own: str) -> str:
    """For "Upload multiple feedback files in a zip". It goes by the number, but passes over a name such as `.x`."""
    name = re.sub(r"[\W_]+", " ", name)[:50].strip() or "Participant"
    return f"{name}_{number}_assignsubmission_file_{own}"
