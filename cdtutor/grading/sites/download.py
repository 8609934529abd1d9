"""Whose each file of a site's download is. A file in doubt is nobody's."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from cdtutor.errors import InputError, Listed
from cdtutor.grading.collect import Handed
from cdtutor.grading.owners import Owner, cited
from cdtutor.grading.roster import Roster
from cdtutor.grading.sites import blackboard, canvas, moodle
from cdtutor.grading.sites.senders import Sender, Sent, spellings
from cdtutor.problems.labels import folded


@dataclass(frozen=True)
class Download:
    """What each sender `sent`, and who they are. The `spare` files are not work to be marked."""

    site: str = ""
    sent: Sent = field(default_factory=dict)
    owners: Mapping[Sender, Owner] = field(default_factory=dict)
    spare: Sequence[Handed] = ()
    by_name: Sequence[str] = ()  # the students whom only their name identifies

    @property
    def senders(self) -> dict[str, Sender]:
        return {owner: sender for sender, owner in self.owners.items() if isinstance(owner, str)}


def read_download(files: Sequence[Handed], roster: Roster | None, students: Mapping[str, str]) -> Download:
    """`students` has the names of all who are known, from the roster or the set, by id."""
    usernames = {folded(id): student for id, student in (roster.aliases if roster else {}).items()}
    usernames |= {folded(student): student for student in students}
    attempts, spare = blackboard.sent(files, usernames)
    readings = {moodle.SITE: moodle.sent(files), blackboard.SITE: attempts, canvas.SITE: canvas.sent(files)}
    own = roster.layout.site if roster else ""
    # In ada_2021001_1_hw.txt, the number that Canvas would have written is the student's own.
    numbers = [sender.number for sender in readings[canvas.SITE]]
    if own != canvas.SITE and 2 * sum(map(bool, cited(numbers, students))) > len(numbers):
        del readings[canvas.SITE]
    site = max(readings, key=lambda site: sum(map(len, readings[site].values())))
    if not (sent := readings[site]):
        return Download()
    spare = spare if site == blackboard.SITE else []
    if not students:
        return Download(site, sent, _each_once({sender: sender.number or sender.name for sender in sent}), spare)
    if roster and own == site:
        return Download(site, sent, _each_once(_by_number(sent, roster)))
    owners, by_name = _without_numbers(site, sent, students)
    if site == blackboard.SITE:
        unknown = {sender: InputError("sites:not-listed", site=site, number=sender.number) for sender in sent}
        owners = {sender: usernames.get(folded(sender.number), unknown[sender]) for sender in sent}
    return Download(site, sent, _each_once(owners), spare, by_name)


def _by_number(sent: Sent, roster: Roster) -> dict[Sender, Owner]:
    site, numbers = roster.layout.site, {entry.number: student for student, entry in roster.entries.items()}

    def owner(sender: Sender) -> Owner:
        if (student := numbers.get(sender.number)) is None:
            return InputError("sites:not-listed", site=site, number=sender.number or sender.name)
        entry = roster.entries[student]
        if site == moodle.SITE and not moodle.is_person(sender, entry.name, roster.table.cell(entry.row, 0), sent):
            return InputError("sites:other-name", number=sender.number, name=sender.name, student=entry.name or student)
        return student

    return {sender: owner(sender) for sender in sent}


def _without_numbers(site: str, sent: Sent, students: Mapping[str, str]) -> tuple[dict[Sender, Owner], list[str]]:
    """By an id that the student wrote, or else by a whole name that only one student and one sender have."""
    bearers: dict[str, set[str]] = {}
    for student, name in students.items():
        for spelling in spellings(name):
            bearers.setdefault(spelling, set()).add(student)
    named = {sender: {id for name in spellings(sender.name) for id in bearers.get(name, ())} for sender in sent}
    claims = Counter(student for found in named.values() for student in found)
    texts = ["/".join([sender.name, *(file.name for file in files)]) for sender, files in sent.items()]
    owners, by_name = dict[Sender, Owner](), list[str]()
    for (sender, namesakes), written in zip(named.items(), cited(texts, students), strict=True):
        if len(written) > 1 or (namesakes and written - namesakes):
            owners[sender] = InputError("grading:several-students", students=Listed(sorted(written | namesakes)))
        elif written:
            (owners[sender],) = written
        elif sum(claims[student] for student in namesakes) == 1:
            (owners[sender],) = namesakes
            by_name += namesakes
        else:
            owners[sender] = InputError(
                f"sites:{'shared' if namesakes else 'unknown'}-name", site=site, name=sender.name
            )
    return owners, by_name


def _each_once(owners: Mapping[Sender, Owner]) -> dict[Sender, Owner]:
    """Two of a site's users are never one student."""
    counts = Counter(owners.values())
    return {
        sender: owner if counts[owner] == 1 else InputError("sites:two-senders", student=owner)
        for sender, owner in owners.items()
    }
