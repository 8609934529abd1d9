"""Grading a whole class, on every core, with a time limit for each student."""

import os
import re
import signal
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator
from concurrent.futures import Future
from dataclasses import dataclass, replace
from pathlib import Path

from pebble import ProcessPool

from cdtutor import files
from cdtutor.documents.options import SUFFIXES, Options
from cdtutor.documents.render import write
from cdtutor.errors import InputError
from cdtutor.grading import gradebook
from cdtutor.grading.collect import Handed, collect, own_name, owners
from cdtutor.grading.overrides import read_overrides
from cdtutor.grading.student import Marked, Row, Task, mark
from cdtutor.grading.summary import summary
from cdtutor.problems.labels import with_zeros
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


def grade(job: Job, progress: Callable[[list[Task]], Iterable[Task]] = iter) -> list[Row]:
    """Write the gradebook, the feedback and the summary into the output folder."""
    if job.output.resolve() == job.submissions.resolve():
        raise InputError("grading:same-folder").at(file=str(job.output))
    if job.overrides is None and (usual := job.output / "overrides.csv").is_file():
        job = replace(job, overrides=usual)
    inputs = [path for path in (*job.inputs, job.roster, job.overrides, job.submissions) if path]
    questions = list(dict.fromkeys(job.problems.ids))
    tasks, strays = _tasks(job, collect(job.submissions, job.encoding, [*inputs, job.output]), questions)
    # Found now, a missing extra or font is one message and not one for each student.
    write(
        lambda writer: summary(writer, [], questions, None), job.options if job.options.format != "json" else Options()
    )
    rows, taken = [], set[str]()
    for task, marked in _in_parallel(job, tasks, progress):
        rows += marked.rows
        if marked.feedback:
            marked.feedback.save(
                job.output / "feedback" / (_file_name(task.student, taken) + SUFFIXES[job.options.format]), inputs
            )
    rows += strays
    lines = gradebook.table(rows, questions, job.options.lang)
    files.write(job.output / "gradebook.csv", gradebook.as_csv(lines), inputs)
    files.write(job.output / "gradebook.xlsx", gradebook.as_workbook(lines), inputs)
    options = replace(job.options, format="markdown") if job.options.format in ("json", "pdf") else job.options
    document = write(lambda writer: summary(writer, rows, questions, job.problems.title), options)
    document.save(job.output / f"summary{SUFFIXES[options.format]}", inputs)
    return rows


def _tasks(job: Job, handed: list[Handed], questions: list[str]) -> tuple[list[Task], list[Row]]:
    """One for each student, and a row for each file that is nobody's."""
    roster = read_roster(job.roster, job.encoding, job.problems.students) if job.roster else {}
    known = dict.fromkeys(job.problems.students, "") | roster
    theirs: dict[str, list[Handed]] = defaultdict(list, {student: [] for student in (*roster, *known)})
    strays = []
    for file in handed:
        found = owners(file.name, known, questions) if known else [own_name(file.name, questions)]
        if len(found) == 1:
            theirs[found[0]].append(file)
        else:
            note = InputError("grading:several-students", students=", ".join(found)) if found else _hint(file, known)
            strays.append(Row(file.name, files=[file.name]).flag("unmatched", note))
    asked = {student: job.problems.questions(student) for student in theirs}
    overrides = read_overrides(job.overrides, job.encoding, asked) if job.overrides else {}
    strays[:0] = [
        Row(s, known.get(s, ""), files=[f.name for f in theirs[s]]).flag("no-problem") for s in theirs if not asked[s]
    ]
    return [Task(s, known.get(s, ""), own, overrides.get(s, {})) for s, own in theirs.items() if asked[s]], strays


def _hint(file: Handed, students: Collection[str]) -> InputError | None:
    """The number may as well be a date or a question's, so the file is not given to that student."""
    for written in sorted(re.findall("[0-9]+", file.name), key=len, reverse=True):
        if (student := with_zeros(written, students)) in students:
            return InputError("grading:lost-zeros", student=student, written=written)
    return None


def _in_parallel(
    job: Job, tasks: list[Task], progress: Callable[[list[Task]], Iterable[Task]]
) -> Iterator[tuple[Task, Marked]]:
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    count, context = max(min(cores, len(tasks)), 1), clean_context(__name__)
    pool = ProcessPool(count, initializer=_start_worker, initargs=[job], context=context)
    try:
        pending = [pool.schedule(_work, [task], timeout=job.seconds * max(len(task.files), 1)) for task in tasks][::-1]
        for task in progress(tasks):
            yield task, _outcome(job, task, pending.pop())
    finally:
        pool.stop()
        pool.join()


def _outcome(job: Job, task: Task, future: "Future[Marked]") -> Marked:
    row = Row(task.student, task.name, files=[file.name for file in task.files])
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


def _file_name(student: str, taken: set[str]) -> str:
    """Safe on every system, and unlike the others even where case is ignored."""
    base = re.sub(r"[^\w.-]+", "_", student).strip(".-")[:60] or "student"
    base = f"_{base}" if _RESERVED.fullmatch(base.partition(".")[0]) else base
    name = next(
        name for n in range(len(taken) + 1) if (name := f"{base}-{n + 1}" if n else base).casefold() not in taken
    )
    taken.add(name.casefold())
    return name
