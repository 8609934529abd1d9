"""Grading a whole class, on every core, with a time limit for each student."""

import os
import re
import signal
import unicodedata
from collections.abc import Callable, Iterable, Iterator, Mapping
from concurrent.futures import Future
from dataclasses import dataclass, replace
from itertools import count
from pathlib import Path

from pebble import ProcessPool

from cdtutor import files
from cdtutor.documents.options import SUFFIXES, Options
from cdtutor.documents.render import Document, write
from cdtutor.errors import InputError
from cdtutor.grading import gradebook, unrecorded
from cdtutor.grading.collect import Handed, collect
from cdtutor.grading.folder import Draft, Edits, Record, drafting
from cdtutor.grading.homework import Homework
from cdtutor.grading.overrides import read_overrides
from cdtutor.grading.owners import by_id, by_name
from cdtutor.grading.student import Marked, Row, Task, mark
from cdtutor.grading.summary import summary
from cdtutor.problems.labels import folded
from cdtutor.problems.roster import read_roster
from cdtutor.problems.sets import ProblemSet
from cdtutor.processes import clean_context

_RESERVED = re.compile(r"(?i)con|prn|aux|nul|(?:com|lpt)[0-9]")  # no file on Windows may have these names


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

    @property
    def questions(self) -> list[str]:
        return list(dict.fromkeys(self.problems.ids))


def grade(job: Job, progress: Callable[[list[Task]], Iterable[Task]] = iter) -> tuple[list[Row], Edits]:
    """Write the gradebook, the feedback and the summary into the output folder."""
    if job.submissions.resolve() in (job.output.resolve(), (job.output / "feedback").resolve()):
        raise InputError("grading:same-folder").at(file=str(job.output))
    files.codec(job.encoding)
    if job.overrides is None and (usual := job.output / "overrides.csv").is_file():
        job = replace(job, overrides=usual)
    inputs = [path for path in (*job.inputs, job.roster, job.overrides, job.submissions) if path]
    roster = read_roster(job.roster, job.encoding, job.problems.students) if job.roster else {}
    roster |= {student: "" for student in job.problems.students if student not in roster}
    theirs, strays = _sorted_out(collect(job.submissions, job.encoding, [*inputs, job.output]), roster, job.questions)
    stems = _file_names(theirs)
    homework = Homework.of(job.problems, theirs | {file.name: [file] for file in strays})
    earlier = Record.read(job.output)
    _refuse_another(job, homework, earlier, {stems[student]: own for student, own in theirs.items()})
    tasks, unasked = _tasks(job, theirs, roster)
    # Found now, a missing extra or font is one message and not one for each student.
    _summary(job, [], job.options if job.options.format != "json" else Options())
    with drafting(job.output, inputs) as draft:
        rows = []
        for task, marked in _in_parallel(job, tasks, progress):
            rows += marked.rows
            if marked.feedback:
                name = f"feedback/{stems[task.student]}{SUFFIXES[job.options.format]}"
                draft.add(name, marked.feedback, _basis(job, task, marked.rows[0]))
        rows += unasked + [Row(file.name, files=[file.name]).flag("unmatched", why) for file, why in strays.items()]
        _add_class_results(job, rows, draft)
        return rows, draft.publish(homework, earlier)


def _sorted_out(
    handed: list[Handed], roster: Mapping[str, str], questions: list[str]
) -> tuple[dict[str, list[Handed]], dict[Handed, InputError]]:
    """Each student's files, and those that are nobody's, with the reason."""
    paths = [file.name for file in handed]
    owners = by_id(paths, roster, questions) if roster else by_name(paths, questions)
    theirs: dict[str, list[Handed]] = {student: [] for student in roster}
    strays = {}
    for file, owner in zip(handed, owners, strict=True):
        if isinstance(owner, str):
            theirs.setdefault(owner, []).append(file)
        else:
            strays[file] = owner
    return theirs, strays


def _refuse_another(job: Job, homework: Homework, earlier: Record, handed: Mapping[str, list[Handed]]) -> None:
    """Its results would be lost, and its corrections would go to papers that they were not meant for."""
    if job.same_homework:
        return
    if earlier.homework and not homework.continues(earlier.homework):
        raise InputError("grading:folder.another").at(file=str(job.output))
    if not earlier.homework and earlier.results and not unrecorded.is_about(job.output, handed, job.encoding):
        raise InputError("grading:folder.unknown").at(file=str(job.output))


def _tasks(job: Job, theirs: Mapping[str, list[Handed]], roster: Mapping[str, str]) -> tuple[list[Task], list[Row]]:
    """One for each student, or a row if the set asks them nothing."""
    asked = {student: job.problems.questions(student) for student in theirs}
    overrides = read_overrides(job.overrides, job.encoding, asked) if job.overrides else {}
    tasks = [Task(student, roster.get(student, ""), own, overrides.get(student, {})) for student, own in theirs.items()]
    unasked = [_row(task).flag("no-problem") for task in tasks if not asked[task.student]]
    return [task for task in tasks if asked[task.student]], unasked


def _row(task: Task) -> Row:
    return Row(task.student, task.name, files=[file.name for file in task.files])


def _basis(job: Job, task: Task, row: Row) -> object:
    """What a student's feedback reports. While that stands, so may the teacher's edits to it."""
    problems = [dict(problem.keys) for problem in job.problems.questions(task.student).values()]
    return problems, [file.stamp for file in task.files], task.name, task.overrides, row.scores, job.options


def _add_class_results(job: Job, rows: list[Row], draft: Draft) -> None:
    lines = gradebook.table(rows, job.questions, job.options.lang)
    options = replace(job.options, format="markdown") if job.options.format in ("json", "pdf") else job.options
    draft.add(f"summary{SUFFIXES[options.format]}", _summary(job, rows, options), (lines, [row.slips for row in rows]))
    draft.add("gradebook.xlsx", Document(gradebook.as_workbook(lines)), lines)
    draft.add("gradebook.csv", Document(gradebook.as_csv(lines)), lines)


def _summary(job: Job, rows: list[Row], options: Options) -> Document:
    return write(lambda writer: summary(writer, rows, job.questions, job.problems.title), options)


def _in_parallel(
    job: Job, tasks: list[Task], progress: Callable[[list[Task]], Iterable[Task]]
) -> Iterator[tuple[Task, Marked]]:
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    workers, context = max(min(cores, len(tasks)), 1), clean_context(__name__)
    pool = ProcessPool(workers, initializer=_start_worker, initargs=[job], context=context)
    try:
        pending = [pool.schedule(_work, [task], timeout=job.seconds * max(len(task.files), 1)) for task in tasks][::-1]
        for task in progress(tasks):
            yield task, _outcome(job, task, pending.pop())
    finally:
        pool.stop()
        pool.join()


def _outcome(job: Job, task: Task, future: "Future[Marked]") -> Marked:
    row = _row(task)
    try:
        return future.result()
    except TimeoutError:
        row.flag("timeout")
    except InputError as error:
        row.flag("failed", error)
    except Exception:  # one student's file must not cost the class its marks
        row.flag("failed")
    if task.overrides.keys() == job.problems.questions(task.student).keys():
        return mark(replace(task, files=()), job.problems, job.options, job.encoding)
    return Marked([row])


_job: Job


def _start_worker(job: Job) -> None:
    global _job
    _job = job
    signal.signal(signal.SIGINT, signal.SIG_IGN)


def _work(task: Task) -> Marked:
    return mark(task, _job.problems, _job.options, _job.encoding)


def _file_names(students: Iterable[str]) -> dict[str, str]:
    """Safe on every system, and unlike each other even where case is ignored."""
    names, taken = {}, set[str]()
    for student in students:
        base = re.sub(r"[^\w.-]+", "_", unicodedata.normalize("NFC", student)).strip(".-")[:60] or "student"
        base = f"_{base}" if _RESERVED.fullmatch(base.partition(".")[0]) else base
        names[student] = next(name for n in count(1) if folded(name := f"{base}-{n}" if n > 1 else base) not in taken)
        taken.add(folded(names[student]))
    return names
