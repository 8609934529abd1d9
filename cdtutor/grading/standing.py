"""Each student's result as the folder's record keeps it, so that the desk marks again only what has changed."""

from collections.abc import Iterable
from importlib.metadata import version
from typing import Any, NamedTuple

import msgspec

from cdtutor.errors import InputError
from cdtutor.grading.course import Course, Job
from cdtutor.grading.folder import Record, digest
from cdtutor.grading.student import Marked, Row, Task

_PASSING = ("file.damaged", "file.unreadable")  # as a file is while it is being replaced


class _Entry(NamedTuple):
    grounds: str
    row: Row
    has_feedback: bool


def recorded(job: Job, course: Course, results: Iterable[tuple[Task, Row, bool]]) -> dict[str, Any]:
    """From each task, its row and whether it has feedback."""
    common = _common_grounds(job, course)
    entries = {task.student: _Entry(_grounds(common, course, task), row, has) for task, row, has in results}
    lang = job.options.lang
    return dict(msgspec.to_builtins(entries, enc_hook=lambda note: (note.key, note.slots(lang), note.place.file)))


def standing(job: Job, course: Course) -> dict[str, Marked]:
    """The results whose grounds have not changed, and whose feedback is still there."""
    record, common = Record.read(job.output), _common_grounds(job, course)
    try:
        entries = msgspec.convert(record.students, dict[str, _Entry], dec_hook=_note)
    except msgspec.ValidationError:
        return {}
    found = {}
    for task in course.tasks:
        if (entry := entries.get(task.student)) and entry.grounds == _grounds(common, course, task):
            name = course.feedback_name(task.student, job.options)
            if any(note.key in _PASSING for note in entry.row.notes):
                continue
            if not entry.has_feedback:
                found[task.student] = Marked(entry.row)
            elif name in record.results and (job.output / name).is_file():
                found[task.student] = Marked(entry.row, job.output / name)
    return found


def _note(_: type, stored: Any) -> InputError:
    key, slots, file = stored
    return InputError(key, **slots).at(file=file)


def _common_grounds(job: Job, course: Course) -> str:
    return digest(version("cdtutor"), course.homework.problems, job.options, job.encoding)


def _grounds(common: str, course: Course, task: Task) -> str:
    files = [(file.path, file.stamp) for file in task.files]
    return digest(common, course.stems[task.student], task.name, files, task.overrides, task.decisions)
