"""Canvas: its gradebook's export, and the names in its download."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from cdtutor.errors import InputError
from cdtutor.grading.collect import Handed
from cdtutor.grading.roster import Column, Entry, Layout
from cdtutor.grading.sites.senders import Sender, Sent, named_by
from cdtutor.grading.tables import NUMBER, as_typed, headed, rows_below
from cdtutor.sheets import Table

SITE = "Canvas"
EXCUSED = "EX"

_PREFIX = re.compile(
    r"(?:^|/)(?:(?:LATE_)?(?P<anonymous>anon_[A-Za-z0-9]+)|(?P<name>[^\WA-Z]*?)(?:_LATE)?_(?P<number>[0-9]+))"
    r"_(?:(?P<attachment>[0-9]+)_|(?=(?:text|link)\.html$))"
)
_ASSIGNMENT = re.compile(r".* \([0-9]+\)")
_POSTING = ("", "Muted", "Manual Posting")


@dataclass(frozen=True)
class _TextEntry(Handed):
    """Its heading names the assignment, which may well be called "Problem 1"."""

    def read(self) -> bytes:
        return re.sub(rb"(?s)<(title|h1)\b.*?</\1>", b"", super().read(), count=2)


def layout(table: Table) -> Layout | None:
    """Of an exported gradebook."""
    header = next((index for index, row in enumerate(table.rows) if "Section" in row and "ID" in row[1:3]), None)
    if header is None:
        if any("Points Possible" in row for row in table.rows):
            raise InputError("sites:rearranged", site=SITE)
        return None
    headings, rows = table.rows[header], rows_below(table, header)
    own, section = headings.index("ID"), headings.index("Section")
    points = next((row for row in rows if "Points Possible" in table.cell(row, 0)), None)
    assignments = [i for i, heading in enumerate(headings) if i > section and _ASSIGNMENT.fullmatch(heading)]
    ids = headed(headings, "sis user id") + headed(headings, "sis login id")
    if points is None and not (assignments or ids):
        return None
    people = [row for row in rows if row != points and any(cell not in _POSTING for cell in table.rows[row])]
    numbers = {row: as_typed(table.cell(row, own), ()) for row in people}
    entries = [
        Entry(row, ", ".join(table.rows[row][:own]), [*(table.cell(row, i) for i in ids), number], number)
        for row, number in numbers.items()
    ]
    most = {i: "" if points is None else table.cell(points, i) for i in assignments}
    columns = [Column(i, headings[i], most[i] if NUMBER.fullmatch(most[i]) else "") for i in assignments]
    return Layout(SITE, header, entries, columns, list(range(section + 1)))


def sent(files: Sequence[Handed]) -> Sent:
    """Anyone may write two numbers in a name, so the download as a whole must look like Canvas's."""
    found: Sent = {}
    attachments: dict[str, set[str]] = {}
    for prefix, file in named_by(_PREFIX, files):
        if prefix["attachment"]:
            attachments.setdefault(prefix["attachment"], set()).add(file.outermost.path)
        sender = Sender(prefix["anonymous"] or prefix["number"], prefix["name"] or "")
        found.setdefault(sender, []).append(file if prefix["attachment"] else _TextEntry(**vars(file)))
    is_sound = len({sender.number for sender in found}) == len(found) and all(len(p) == 1 for p in attachments.values())
    return found if is_sound and 2 * sum(map(len, found.values())) > len(files) else {}
