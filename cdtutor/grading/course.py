"""Sorting out a download: who is in the class, what each has handed in, and which files are nobody's."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import Any

from cdtutor import files
from cdtutor.documents.options import SUFFIXES, Options
from cdtutor.errors import InputError
from cdtutor.grading import unrecorded
from cdtutor.grading.collect import Handed, collect
from cdtutor.grading.decisions import Decisions, Journal, is_about
from cdtutor.grading.folder import Record
from cdtutor.grading.homework import Homework
from cdtutor.grading.overrides import read_overrides
from cdtutor.grading.owners import Owner, by_id, by_name
from cdtutor.grading.roster import Column, Roster
from cdtutor.grading.sites import plain, read_roster
from cdtutor.grading.sites.download import Download, read_download
from cdtutor.grading.sites.upload import named_column
from cdtutor.grading.student import Task
from cdtutor.problems.sets import ProblemSet


@dataclass(frozen=True)
class Job:
    problems: ProblemSet
    submissions: Path
    output: Path
    options: Options
    roster: Path | None = None
    overrides: Path | None = None
    encoding: str | None = None
    seconds: float = 20
    inputs: tuple[Path, ...] = ()
    same_homework: bool = False  # the teacher's word that the output folder is this homework's
    out_of: float | None = None
    column: str | None = None
    command: dict[str, Any] = field(default_factory=dict)  # for the record

    @property
    def questions(self) -> list[str]:
        return list(dict.fromkeys(self.problems.ids))

    @property
    def corrections(self) -> Path | None:
        usual = self.output / "overrides.csv"
        return self.overrides or (usual if usual.is_file() else None)

    @property
    def protected(self) -> list[Path]:
        return [path for path in (*self.inputs, self.roster, self.corrections, self.submissions) if path]


@dataclass(frozen=True)
class Course:
    """`tasks` has every student, whether or not the set asks them anything. `column` is the one that was asked for.

    `aliases` has the student whom each of their other ids means. The `gone` have decisions, but are not in the class.
    """

    tasks: list[Task]
    strays: dict[Handed, InputError]
    homework: Homework
    download: Download
    roster: Roster | None = None
    column: Column | None = None
    aliases: Mapping[str, str] = field(default_factory=dict)
    gone: Sequence[str] = ()

    @cached_property
    def stems(self) -> dict[str, str]:
        """What each student's feedback is called."""
        return plain.stems(task.student for task in self.tasks)

    def feedback_name(self, student: str, options: Options) -> str:
        return f"feedback/{self.stems[student]}{SUFFIXES[options.format]}"

    def decided(self, journal: Journal) -> Course:
        """With the teacher's word on whose each stray is, and on each student's work."""
        gone = self._follow(journal)
        given: dict[str | None, list[Handed]] = {None: []} | {task.student: [] for task in self.tasks}
        strays = {}
        for file, why in self.strays.items():
            gift = journal.files[file.path].now
            if gift and gift.stamp == file.stamp and gift.student in given:
                given[gift.student].append(file)
            else:
                strays[file] = InputError("desk:stray-changed") if gift and gift.stamp != file.stamp else why
        tasks = [
            replace(task, files=[*task.files, *given[task.student]], decisions=journal.students[task.student].now)
            for task in self.tasks
        ]
        return replace(self, tasks=tasks, strays=strays, gone=gone)

    def _follow(self, journal: Journal) -> list[str]:
        """Another class list gives the same students other ids. Their decisions follow them, or they are gone."""
        decided = {student: history.now for student, history in journal.students.items() if history.now}
        known = decided.keys() | {history.now.student for history in journal.files.values() if history.now}
        gone = []
        for student in sorted(filter(None, known - {task.student for task in self.tasks})):
            id = self.aliases.get(student) or self._author(decided.get(student, {}))
            if id and not journal.students[id].now:
                journal.rename(student, id)
            elif student in decided:
                gone.append(student)
        return gone

    def _author(self, decisions: Decisions) -> str | None:
        """The one student who handed in the files that were decided on."""
        stamps = {task.student: [file.stamp for file in task.files] for task in self.tasks if task.files}
        found = [id for id, own in stamps.items() if any(is_about(each, own) for each in decisions.values())]
        return found[0] if len(found) == 1 else None


def gather(job: Job) -> Course:
    """Nothing is written."""
    if job.submissions.resolve() in (job.output.resolve(), (job.output / "feedback").resolve()):
        raise InputError("grading:same-folder").at(file=str(job.output))
    if not job.roster and (job.column or job.out_of):
        raise InputError("sites:needs-roster")
    files.codec(job.encoding)
    roster = read_roster(job.roster, job.encoding, job.problems.students) if job.roster else None
    if roster and roster.layout.site != plain.SITE and not any(map(job.problems.questions, roster)):
        example = job.problems.students[0]
        raise InputError("sites:other-ids", student=example).at(file=str(job.roster))
    column = named_column(roster, job.column) if roster and job.column else None
    names = dict(roster or {})
    names |= {student: "" for student in job.problems.students if student not in names}
    handed = collect(job.submissions, job.encoding, [*job.protected, job.output])
    earlier = Record.read(job.output)
    # A class that wrote on paper has only its list. But an empty folder must not wipe out marks.
    if not handed and (not roster or (earlier.homework.work if earlier.homework else earlier.results)):
        raise InputError("grading:nothing").at(file=str(job.submissions))
    download = read_download(handed, roster, names)
    owners = _owners(handed, download, names, job.questions)
    aliases = roster.aliases if roster else {} if names else _by_folder(owners, job.questions)
    theirs: dict[str, list[Handed]] = {student: [] for student in names}
    strays = {}
    for file, owner in owners.items():
        if isinstance(owner, str):
            theirs.setdefault(owner, []).append(file)
        else:
            strays[file] = owner
    names |= {student: sender.name for student, sender in download.senders.items() if not names.get(student)}
    asked = {student: job.problems.questions(student) for student in theirs}
    work = theirs | {file.path: [file] for file in strays}
    homework = Homework.of(job.problems, work)
    stems = plain.stems(theirs)
    _refuse_another(job, earlier, work, {stems[student]: own for student, own in theirs.items()})
    overrides = read_overrides(job.corrections, job.encoding, asked, aliases) if job.corrections else {}
    tasks = [Task(student, names.get(student, ""), own, overrides.get(student, {})) for student, own in theirs.items()]
    return Course(tasks, strays, homework, download, roster, column, aliases)


def _owners(
    handed: list[Handed], download: Download, names: Mapping[str, str], questions: list[str]
) -> dict[Handed, Owner]:
    """By the site's word, and by their paths for the files that no site has named."""
    owners = {file: download.owners[sender] for sender, own in download.sent.items() for file in own}
    taken = {file.path for file in (*owners, *download.spare)}
    if rest := [file for file in handed if file.path not in taken]:
        paths = [file.path for file in rest]
        owners |= zip(rest, by_id(paths, names, questions) if names else by_name(paths, questions), strict=True)
    return owners


def _by_folder(owners: Mapping[Handed, Owner], questions: list[str]) -> dict[str, str]:
    """With no list, corrections may name a student as the site's folder or file does."""
    names = by_name([file.outermost.path for file in owners], questions)
    return {str(name): owner for name, owner in zip(names, owners.values(), strict=True) if isinstance(owner, str)}


def _refuse_another(
    job: Job, earlier: Record, work: Mapping[str, list[Handed]], by_stem: Mapping[str, list[Handed]]
) -> None:
    """Its results would be lost, and its corrections would go to papers that they were not meant for."""
    if job.same_homework:
        return
    # A record may know students' zips only from the outside.
    packed = {student: [file.outermost for file in own] for student, own in work.items()}
    if earlier.homework and not any(Homework.of(job.problems, w).continues(earlier.homework) for w in (work, packed)):
        raise InputError("grading:folder.another").at(file=str(job.output))
    if not earlier.homework and earlier.results and not unrecorded.is_about(job.output, by_stem, job.encoding):
        raise InputError("grading:folder.unknown").at(file=str(job.output))
