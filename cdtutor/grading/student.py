"""Marking everything that one student handed in. This is the work that a worker process does."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from cdtutor.documents.feedback import Feedback, feedback_body, report_data
from cdtutor.documents.options import Options
from cdtutor.documents.render import Document, as_json, write
from cdtutor.documents.writer import Writer
from cdtutor.errors import InputError
from cdtutor.grading.collect import Handed
from cdtutor.grading.overrides import Override
from cdtutor.grading.parts import parts
from cdtutor.grading.variants import variant_owner
from cdtutor.handins import reading
from cdtutor.handins.blocks import Block, Place
from cdtutor.marking.check import check
from cdtutor.marking.report import Report
from cdtutor.problems.problem import Problem
from cdtutor.problems.sets import ProblemSet

GRADED = "graded"
_STATUS_OF = {
    "file.too-large": "oversized",
    "limit.submission": "oversized",
    "file.too-many-rows": "oversized",
    "grading:empty": "empty",
    "grading:no-question": "unmatched",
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

    def flag(self, status: str, note: InputError | None = None) -> Row:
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


class Answer(NamedTuple):
    """The part of a file that answers one question. `pdf` is the whole file, if it is one."""

    file: str
    blocks: Sequence[Block]
    pdf: bytes | None = None


def answers_in(
    data: bytes, name: str, student: str, questions: Mapping[str, Problem], encoding: str | None
) -> dict[str, Answer]:
    blocks = reading.read(data, name, encoding)
    pdf = data if reading.format_of(data, name) == "pdf" else None
    return {id: Answer(name, part, pdf) for id, part in parts(blocks, name, student, questions).items()}


def mark(task: Task, problems: ProblemSet, options: Options, encoding: str | None) -> Marked:
    questions = problems.questions(task.student)
    answers: dict[str, list[Answer]] = defaultdict(list)
    spare: list[Row] = []
    for file in task.files:
        try:
            if not (found := answers_in(file.read(), file.name, task.student, questions, encoding)):
                raise InputError("grading:no-question")
            if not any(answer.blocks for answer in found.values()):
                raise InputError("grading:empty")
        except InputError as error:
            spare.append(
                Row(task.student, task.name, files=[file.name]).flag(_STATUS_OF.get(error.key, "unreadable"), error)
            )
            continue
        for id, answer in found.items():
            answers[id].append(answer)
    row, marked = Row(task.student, task.name), {}
    if not answers and spare and not task.overrides:
        return Marked(spare)
    for id, problem in questions.items():
        results = [(answer, check(problem, answer.blocks)) for answer in answers.get(id, ())]
        if all(report.unmarked == "on-paper" for _, report in results):  # a photo of each page
            row.files += [answer.file for answer, _ in results if answer.file not in row.files]
            results = results[:1]
        row.files += [answer.file for answer, _ in results[:1] if answer.file not in row.files]
        for answer, report in results[1:] if id not in task.overrides else ():
            spare.append(
                Row(task.student, task.name, files=[answer.file]).flag(
                    "duplicate", InputError("grading:would-score", score=f"{report.score:.2f}")
                )
            )
        if len(results) == 1:
            answer, report = marked[id] = results[0]
            if id not in task.overrides and (owner := variant_owner(problems, id, report, answer.blocks)):
                row.flag("other-variant", InputError("grading:other-variant", question=id, student=owner))
        row.scores[id] = _score(row, id, [report for _, report in results], task, has_spare=bool(spare))
    if task.overrides.keys() == questions.keys():
        row.files, spare = [file.name for file in task.files], []
    elif any(other.status != "duplicate" for other in spare):
        row.flag("other-files")
    return Marked([row, *spare], feedback(row, marked, task.overrides, options) if marked or task.overrides else None)


def _score(row: Row, id: str, reports: list[Report], task: Task, *, has_spare: bool) -> float | None:
    if len(reports) == 1:
        for claim in reports[0].mistakes:
            row.slips.append(
                Slip(id, claim.mistake or "value", claim.round, None if claim.is_of_test else claim.search or 0)
            )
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
    if unmarked := reports[0].unmarked:
        row.flag(unmarked, InputError("handins:on-paper" if unmarked == "on-paper" else "check.another-problem"))
        return None
    if reports[0].provisional:
        lines = dict.fromkeys(str(claim.line) for claim in reports[0].claims if claim.verdict == "unchecked")
        row.flag("provisional", InputError("grading:unchecked-lines", question=id, lines=", ".join(list(lines)[:10])))
    elif not reports[0].has_work:
        row.flag("no-work")
    return reports[0].score


def feedback(
    row: Row, marked: Mapping[str, tuple[Answer, Report]], overrides: Mapping[str, Override], options: Options
) -> Document:
    reports = {id: report for id, (_, report) in marked.items()}
    if options.format == "json":
        questions = {id: report_data(report, options) for id, report in reports.items()}
        return as_json(
            {
                "student": row.student,
                "name": row.name,
                "score": row.score,
                "scores": row.scores,
                "questions": questions,
            }
        )

    def text(writer: Writer) -> str:
        several = len(row.scores) > 1
        bodies = {id: feedback_body(writer, report, 2 + several) for id, report in reports.items()}
        body = writer.render("student", row=row, bodies=bodies, overrides=overrides, several=several)
        return writer.document(writer.say("feedback:title"), body, [row.student, row.name])

    return with_pages(write(text, options), marked.values(), options)


def with_pages(document: Document, marked: Iterable[tuple[Answer, Report]], options: Options) -> Document:
    """Feedback as a PDF on a PDF opens with the student's own pages, each mark beside its line."""
    verdicts: dict[bytes, dict[Place, str]] = defaultdict(dict)
    for answer, report in marked if options.format == "pdf" else ():
        if answer.pdf:
            lines = Feedback(Writer(options), report).lines
            verdicts[answer.pdf] |= {report.lines[line].place: verdict for line, verdict, _ in lines}
    if not verdicts:
        return document
    from cdtutor.documents.marked import marked_up

    assert isinstance(document.content, bytes)
    return Document(marked_up(verdicts.items(), document.content))
