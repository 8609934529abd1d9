"""From each student's result to every file of the output folder: feedback, gradebook, summary and upload/."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from cdtutor.documents.options import SUFFIXES, Options
from cdtutor.documents.render import Document, write
from cdtutor.errors import InputError
from cdtutor.grading import gradebook
from cdtutor.grading.course import Course, Job
from cdtutor.grading.folder import Draft, Edits, Record, drafting
from cdtutor.grading.sites import moodle, upload
from cdtutor.grading.sites.senders import Sender
from cdtutor.grading.standing import recorded
from cdtutor.grading.student import GRADED, Marked, Row, Task
from cdtutor.grading.summary import summary
from cdtutor.problems.labels import some
from cdtutor.wording import catalogue


class Published(NamedTuple):
    """The gradebook's rows, what became of the teacher's edits, and what there is to say about upload/."""

    rows: list[Row]
    edits: Edits
    notes: list[InputError]

    def sentences(self, folder: Path, lang: str) -> list[str]:
        words, graded = catalogue(lang, "grading"), sum(row.status == GRADED for row in self.rows)
        doubtful = sum(row.needs_look for row in self.rows)
        missing = len(self.rows) - graded - doubtful
        edited = {"folder.left": self.edits.left, "folder.moved": self.edits.moved}
        return [
            words["done"].format(graded=graded, doubtful=doubtful, folder=folder),
            *[words["missing"].format(count=missing)] * bool(missing),
            *(note.reason(lang) for note in self.notes),
            *(
                InputError(f"grading:{key}", files=some(names), folder=self.edits.to).reason(lang)
                for key, names in edited.items()
                if names
            ),
        ]


def publish(job: Job, course: Course, results: Iterable[tuple[Task, Marked]]) -> Published:
    """Each feedback goes to disk as it comes. The folder changes only at the end, whole or not at all."""
    # Found now, a missing extra or font is one message and not one for each student.
    _summary(job, [], job.options if job.options.format != "json" else Options())
    earlier = Record.read(job.output)
    with drafting(job.output, job.protected) as draft:
        rows, feedback, found = [], {}, []
        for task, marked in results:
            row, name = marked.row, course.feedback_name(task.student, job.options)
            found.append((task, row, bool(marked.feedback)))
            is_by_name = task.student in course.download.by_name
            rows.append(replace(row, notes=row.notes + [InputError("sites:by-name")] * is_by_name))
            if isinstance(marked.feedback, Document):
                draft.add(name, marked.feedback, _basis(job, task, row))
            elif marked.feedback:
                draft.keep(name, earlier)
            if marked.feedback:
                feedback[task.student] = name
        scores = {row.student: row.score for row in rows if row.status == GRADED and row.score is not None}
        notes = _add_list(job, course, scores, draft)
        notes += _add_feedback(job, course, {id: name for id, name in feedback.items() if id in scores}, draft, earlier)
        waiting = {"left-out": sum(row.needs_look for row in rows), "strays": len(course.strays)}
        notes += [InputError(f"sites:upload.{key}", count=count) for key, count in waiting.items() if count and notes]
        if named := len(course.download.senders.keys() & course.download.by_name):
            notes.append(InputError("sites:upload.by-name", count=named, site=course.download.site))
        if course.gone:
            notes.append(InputError("desk:students-gone", students=some(course.gone)))
        rows += [Row(file.path, files=[file.path]).flag("unmatched", why) for file, why in course.strays.items()]
        _add_class_results(job, rows, draft)
        edits = draft.publish(course.homework, earlier, command=job.command, students=recorded(job, course, found))
        return Published(rows, edits, notes)


def _basis(job: Job, task: Task, row: Row) -> object:
    """What a student's feedback reports. While that stands, so may the teacher's edits to it."""
    problems = [dict(problem.keys) for problem in job.problems.questions(task.student).values()]
    stamps = [file.stamp for file in task.files]
    return problems, stamps, task.name, task.overrides, task.decisions, row.scores, job.options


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
