"""Marking everything that one student handed in. This is the work that a worker process does."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from cdtutor.documents.feedback import feedback_body, report_data
from cdtutor.documents.options import Options
from cdtutor.documents.render import Document, as_json, write
from cdtutor.documents.writer import Writer
from cdtutor.errors import InputError
from cdtutor.grading.collect import Handed
from cdtutor.grading.overrides import Override
from cdtutor.grading.parts import parts
from cdtutor.grading.variants import variant_owner
from cdtutor.marking.check import Report, check, check_size
from cdtutor.marking.submission import text_of
from cdtutor.problems.sets import ProblemSet

GRADED = "graded"
_STATUS_OF = {
    "file.too-large": "oversized",
    "limit.submission": "oversized",
    "file.too-many-rows": "oversized",
    "grading:empty": "empty",
}


@dataclass(frozen=True)
class Slip:
    question: str
    mistake: str
    round: int | None
    search: int | None  # None if it was in the stopping test


@dataclass
class Row:
    """A line of the gradebook. `status` is `graded` if nobody need look; `notes` say why not."""

    student: str
    name: str = ""
    status: str = GRADED
    scores: dict[str, float | None] = field(default_factory=dict)
    files: list[str] = field(default_factory=list)
    notes: list[InputError] = field(default_factory=list)
    slips: list[Slip] = field(default_factory=list)

    @property
    def total(self) -> float | None:
        known = [score for score in self.scores.values() if score is not None]
        return sum(known) if known and len(known) == len(self.scores) else None

    @property
    def score(self) -> float | None:
        return None if self.total is None else self.total / len(self.scores)

    def flag(self, status: str, note: InputError | None = None) -> "Row":
        """The first reason to look is the one that the status names."""
        self.status = status if self.status == GRADED else self.status
        note = note or InputError(f"grading:status.{status}")
        if all((other.key, other.values) != (note.key, note.values) for other in self.notes):
            self.notes.append(note)
        return self


@dataclass(frozen=True)
class Task:
    student: str
    name: str
    files: Sequence[Handed]
    overrides: Mapping[str, Override]


@dataclass(frozen=True)
class Marked:
    """The student's row, then one for each further file that needs a look."""

    rows: list[Row]
    feedback: Document | None = None


def mark(task: Task, problems: ProblemSet, options: Options, encoding: str | None) -> Marked:
    questions = problems.questions(task.student)
    answers: dict[str, list[tuple[str, str]]] = defaultdict(list)
    spare: list[Row] = []
    for file in task.files:
        try:
            text = text_of(file.read(), file.name, encoding)
            check_size(text)
            if not text.strip():
                raise InputError("grading:empty")
        except InputError as error:
            spare.append(
                Row(task.student, task.name, files=[file.name]).flag(_STATUS_OF.get(error.key, "unreadable"), error)
            )
            continue
        if not (found := parts(text, file.name, task.student, questions)):
            spare.append(
                Row(task.student, task.name, files=[file.name]).flag("unmatched", InputError("grading:no-question"))
            )
        for id, part in found.items():
            answers[id].append((file.name, part))
    row, reports = Row(task.student, task.name), {}
    if not answers and spare and not task.overrides:
        return Marked(spare)
    for id, problem in questions.items():
        results = [(name, check(problem, text)) for name, text in answers.get(id, ())]
        row.files += [name for name, _ in results[:1] if name not in row.files]
        for name, report in results[1:] if id not in task.overrides else ():
            spare.append(
                Row(task.student, task.name, files=[name]).flag(
                    "duplicate", InputError("grading:would-score", score=f"{report.score:.2f}")
                )
            )
        if len(results) == 1:
            reports[id] = results[0][1]
            if id not in task.overrides and (owner := variant_owner(problems, id, reports[id])):
                row.flag("other-variant", InputError("grading:other-variant", question=id, student=owner))
        row.scores[id] = _score(row, id, [report for _, report in results], task, has_spare=bool(spare))
    if task.overrides.keys() == questions.keys():
        row.files, spare = [file.name for file in task.files], []
    elif any(other.status != "duplicate" for other in spare):
        row.flag("other-files")
    feedback = _feedback(task, row, reports, options) if reports or task.overrides else None
    return Marked([row, *spare], feedback)


def _score(row: Row, id: str, reports: list[Report], task: Task, *, has_spare: bool) -> float | None:
    if len(reports) == 1:
        size = len(reports[0].solution.problem.order)
        for claim in reports[0].mistakes:
            round, search = (None, None) if claim.search is None else divmod(claim.search, size)
            row.slips.append(Slip(id, claim.mistake or "value", round, None if claim.kind == "test" else search))
    if override := task.overrides.get(id):
        row.notes.append(
            InputError("grading:overridden" + "-plainly" * (not override.reason), question=id, reason=override.reason)
        )
        return override.mark
    if not reports:
        row.flag(
            "missing" if not task.files else "part-missing",
            None if not task.files else InputError("grading:no-answer", question=id),
        )
        return None if has_spare or not task.files else 0.0
    if len(reports) > 1:
        row.flag("duplicate", InputError("grading:would-score", score=f"{reports[0].score:.2f}"))
        return None
    if reports[0].provisional:
        lines = dict.fromkeys(str(claim.line) for claim in reports[0].claims if claim.verdict == "unchecked")
        row.flag("provisional", InputError("grading:unchecked-lines", question=id, lines=", ".join(list(lines)[:10])))
    elif not reports[0].claims:
        row.flag("no-work")
    return reports[0].score


def _feedback(task: Task, row: Row, reports: Mapping[str, Report], options: Options) -> Document:
    if options.format == "json":
        questions = {id: report_data(report, options) for id, report in reports.items()}
        return as_json(
            {
                "student": task.student,
                "name": task.name,
                "score": row.score,
                "scores": row.scores,
                "questions": questions,
            }
        )

    def text(writer: Writer) -> str:
        several = len(row.scores) > 1
        bodies = {id: feedback_body(writer, report, 2 + several) for id, report in reports.items()}
        body = writer.render("student", row=row, bodies=bodies, overrides=task.overrides, several=several)
        return writer.document(writer.say("feedback:title"), body, [task.student, task.name])

    return write(text, options)
