"""From each student's result to every file of the output folder: feedback, gradebook, summary and upload/."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import NamedTuple

from cdtutor.documents.options import SUFFIXES, Options
from cdtutor.documents.render import Document, write
from cdtutor.errors import InputError
from cdtutor.grading import gradebook
from cdtutor.grading.course import Course, Job
from cdtutor.grading.folder import Draft, Edits, Record, drafting
from cdtutor.grading.sites import moodle, upload
from cdtutor.grading.sites.senders import Sender
from cdtutor.grading.student import GRADED, Marked, Row, Task
from cdtutor.grading.summary import summary
from cdtutor.problems.labels import some


class Published(NamedTuple):
    """The gradebook's rows, what became of the teacher's edits, and what there is to say about upload/."""

    rows: list[Row]
    edits: Edits
    notes: list[InputError]


def publish(job: Job, course: Course, results: Iterable[tuple[Task, Marked]]) -> Published:
    """Each feedback goes to disk as it comes. The folder changes only at the end, whole or not at all."""
    # Found now, a missing extra or font is one message and not one for each student.
    _summary(job, [], job.options if job.options.format != "json" else Options())
    earlier = Record.read(job.output)
    with drafting(job.output, job.protected) as draft:
        rows, feedback = [], {}
        for task, marked in results:
            rows.append(row := one_row(task, marked.rows))
            if task.student in course.download.by_name:
                row.notes.append(InputError("sites:by-name"))
            if marked.feedback:
                feedback[task.student] = f"feedback/{course.stems[task.student]}{SUFFIXES[job.options.format]}"
                draft.add(feedback[task.student], marked.feedback, _basis(job, task, row))
        scores = {row.student: row.score for row in rows if row.status == GRADED and row.score is not None}
        notes = _add_list(job, course, scores, draft)
        notes += _add_feedback(job, course, {id: name for id, name in feedback.items() if id in scores}, draft, earlier)
        waiting = sum(row.status not in (GRADED, "missing") for row in rows)
        if notes and (waiting or course.strays):
            notes.append(InputError("sites:upload.left-out", results=waiting, files=len(course.strays)))
        if named := len(course.download.senders.keys() & course.download.by_name):
            notes.append(InputError("sites:upload.by-name", count=named, site=course.download.site))
        rows += [Row(file.path, files=[file.path]).flag("unmatched", why) for file, why in course.strays.items()]
        _add_class_results(job, rows, draft)
        return Published(rows, draft.publish(course.homework, earlier), notes)


def one_row(task: Task, rows: list[Row]) -> Row:
    """The student's row, with what the others say of their files. A note on one file of several names it."""
    notes = []
    for row in rows:
        is_one_file = len(rows) > 1 and len(row.files) == 1 and (not row.scores or row.status == "duplicate")
        notes += [
            InputError(note.key, **note.values).at(file=row.files[0] if is_one_file else None) for note in row.notes
        ]
    return replace(rows[0], files=[file.path for file in task.files], notes=notes)


def _basis(job: Job, task: Task, row: Row) -> object:
    """What a student's feedback reports. While that stands, so may the teacher's edits to it."""
    problems = [dict(problem.keys) for problem in job.problems.questions(task.student).values()]
    return problems, [file.stamp for file in task.files], task.name, task.overrides, row.scores, job.options


def _add_list(job: Job, course: Course, scores: Mapping[str, float], draft: Draft) -> list[InputError]:
    """A list that cannot take the marks does not cost the class its other results."""
    if not (roster := course.roster):
        return []
    try:
        column = course.column or upload.only_column(roster, job.options.lang)
        data, notes = upload.fill_list(roster, column, scores, job.out_of, job.encoding)
    except InputError as error:
        return [error]
    draft.add(f"upload/{roster.path.name}", Document(data))
    unlisted = [student for student in scores if student not in roster]
    return notes + [InputError("sites:upload.unlisted", students=some(unlisted))] * bool(unlisted)


def _add_feedback(
    job: Job, course: Course, feedback: Mapping[str, str], draft: Draft, earlier: Record
) -> list[InputError]:
    senders = course.download.senders if course.download.site == moodle.SITE else {}
    if course.roster and course.roster.layout.site == moodle.SITE:
        senders = {student: Sender(entry.number, entry.name) for student, entry in course.roster.entries.items()}
    own = f"feedback{SUFFIXES[job.options.format]}"
    members = {
        moodle.file_name(sender.name, sender.number, own): draft.standing(feedback[student], earlier)
        for student, sender in senders.items()
        if student in feedback and sender.number
    }
    if not members:
        return []
    with draft.adding("upload/feedback.zip") as path:
        upload.write_zip(path, members)
    return [InputError("sites:upload.feedback", count=len(members))]


def _add_class_results(job: Job, rows: list[Row], draft: Draft) -> None:
    lines = gradebook.table(rows, job.questions, job.options.lang)
    options = replace(job.options, format="markdown") if job.options.format in ("json", "pdf") else job.options
    draft.add(f"summary{SUFFIXES[options.format]}", _summary(job, rows, options), (lines, [row.slips for row in rows]))
    draft.add("gradebook.xlsx", Document(gradebook.as_workbook(lines, job.options.lang)), lines)
    draft.add("gradebook.csv", Document(gradebook.as_csv(lines)), lines)


def _summary(job: Job, rows: list[Row], options: Options) -> Document:
    return write(lambda writer: summary(writer, rows, job.questions, job.problems.title), options)
