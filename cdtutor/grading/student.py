"""Marking everything that one student handed in. This is the work that a worker process does."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from cdtutor.documents.feedback import Feedback, feedback_body, report_data
from cdtutor.documents.options import Options
from cdtutor.documents.render import Document, as_json, write
from cdtutor.documents.writing.writer import Writer
from cdtutor.errors import InputError, Listed
from cdtutor.grading.collect import Handed
from cdtutor.grading.decisions import Decisions
from cdtutor.grading.overrides import Override
from cdtutor.grading.question import Question
from cdtutor.grading.script import Answer, Fault, Script
from cdtutor.handins.blocks import Place
from cdtutor.marking.report import Report
from cdtutor.problems.sets import ProblemSet
from cdtutor.wording import catalogue

GRADED = "graded"


@dataclass(frozen=True)
class Slip:
    question: str
    mistake: str
    round: int | None
    search: int | None  # None if it was in the stopping test


@dataclass
class Row:
    """A line of the gradebook. `status` is `graded` if nobody need look; `notes` say why not.

    `worths` has each question's points, if the set gives any. Otherwise each is worth 1.
    """

    student: str
    name: str = ""
    status: str = GRADED
    scores: dict[str, float | None] = field(default_factory=dict)
    files: list[str] = field(default_factory=list)
    notes: list[InputError] = field(default_factory=list)
    slips: list[Slip] = field(default_factory=list)
    worths: dict[str, float] = field(default_factory=dict)

    @property
    def total(self) -> float | None:
        known = [score * self.worths.get(id, 1) for id, score in self.scores.items() if score is not None]
        return sum(known) if known and len(known) == len(self.scores) else None

    @property
    def score(self) -> float | None:
        return None if self.total is None else self.total / (sum(self.worths.values()) or len(self.scores))

    @property
    def needs_look(self) -> bool:
        return self.status not in (GRADED, "missing")

    def note(self, lang: str) -> str:
        return " ".join(sentence(note, lang) for note in self.notes)

    def flag(self, status: str, note: InputError | None = None) -> Row:
        """The first reason to look is the one that the status names."""
        self.status = status if self.status == GRADED else self.status
        note = note or InputError(f"grading:status.{status}")
        if all(other.message() != note.message() for other in self.notes):
            self.notes.append(note)
        return self


def sentence(note: InputError, lang: str) -> str:
    """A message about a file is worded to follow the file's name, which a note may not have."""
    text = note.message(lang)
    return text[0].upper() + text[1:] if text[0] == note.pattern(lang)[0] and not note.place.file else text


@dataclass(frozen=True)
class Task:
    student: str
    name: str
    files: Sequence[Handed]
    overrides: Mapping[str, Override]
    decisions: Decisions = field(default_factory=dict)

    def questions(self, script: Script, problems: ProblemSet) -> list[Question]:
        asked = problems.questions(self.student).items()
        return [Question(id, problem, script, self.files, self.decisions.get(id)) for id, problem in asked]


@dataclass(frozen=True)
class Marked:
    """`feedback` is a path if an earlier grading wrote it, and it still holds."""

    row: Row
    feedback: Document | Path | None = None


class Said(NamedTuple):
    """What the teacher says of one question. `parts` has each one's marks and points, by its letter."""

    override: Override | None
    parts: dict[str, tuple[float, float]]
    comment: str
    is_copied: bool  # whether the lines that were judged are points that the teacher typed


def mark(task: Task, script: Script, problems: ProblemSet, options: Options) -> Marked:
    questions = task.questions(script, problems)
    row = row_of(task, questions, options.lang)
    marked = {q.id: shown for q in questions if (shown := _shown(q))}
    said = {q.id: words for q in questions if any(words := _said(task, q))}
    return Marked(row, feedback(row, marked, said, options) if marked or said else None)


def row_of(task: Task, questions: Sequence[Question], lang: str) -> Row:
    row = Row(task.student, task.name, files=[file.path for file in task.files])
    if not questions:
        return row.flag("no-problem")
    for question in questions:
        id = question.id
        override = task.overrides.get(id)
        row.scores[id] = override.mark if override else question.score
        if question.checked or question.is_begun:
            row.slips += _slips(id, question.report)
        if override and override.reason:
            row.notes.append(InputError("grading:overridden", question=id, reason=override.reason))
        elif override or question.is_begun or question.rulings or question.decision.mark is not None:
            row.notes.append(InputError("grading:overridden-plainly", question=id))
    if row.total is not None and any(question.problem.is_weighted for question in questions):
        row.worths = {question.id: question.worth for question in questions}
    for question in questions:
        for status, note in doubts(task, question, lang):
            row.flag(status, note)
    return row


def _slips(id: str, report: Report) -> Iterator[Slip]:
    for claim in report.mistakes:
        yield Slip(id, claim.mistake or "value", claim.round, None if claim.is_of_test else claim.search or 0)


def doubts(task: Task, question: Question, lang: str = "en") -> Iterator[Fault]:
    """Every reason for a person to look at this question, the weightiest first."""
    id, decision = question.id, question.decision
    if id in task.overrides or decision.mark is not None:
        return
    if question.outdated:
        yield Fault("changed", InputError("desk:changed", question=id))
    if question.is_absent:
        if not decision.accepted:
            yield Fault("part-missing", InputError("grading:no-answer", question=id))
        return
    if question.is_by_hand:
        yield from _unticked(question) if question.awaits_ticks else ()
    else:
        yield from _doubts_of_checker(question, lang)
    if letters := question.unmarked_parts if task.files or question.is_begun else ():
        yield Fault("parts", InputError("desk:parts", question=id, letters=Listed(letters)))


def _unticked(question: Question) -> Iterator[Fault]:
    """Why the checker has left the marks to the teacher."""
    script, checked = question.script, question.checked
    if checked and checked.unmarked == "another-problem":
        yield Fault("another-problem", InputError("check.another-problem"))
        yield from _other_variant(question)
    elif checked or question.is_begun:
        yield Fault("on-paper", InputError("handins:on-paper"))
    elif question.rivals:
        for path in question.rivals:
            score = f"{question.report_on(path).score:.2f}"
            yield Fault("duplicate", InputError("grading:would-score", score=score).at(file=path))
    elif not question.handed:
        yield Fault("missing", InputError("grading:status.missing"))
    elif script.answers:
        yield Fault("part-missing", InputError("grading:no-answer", question=question.id))
    yield from script.faults


def _doubts_of_checker(question: Question, lang: str) -> Iterator[Fault]:
    id, report = question.id, question.report
    if not (is_accepted := question.decision.accepted):
        yield from _other_variant(question)
    if places := [report.lines[line].place.name(lang) for line in question.doubtful[:10]]:
        lines = catalogue(lang, "common")["semicolon"].join(places)
        yield Fault("provisional", InputError("grading:unchecked-lines", question=id, lines=lines))
    elif question.open_marks:
        yield Fault("provisional", InputError("desk:open-marks", question=id))
    elif not (is_accepted or report.has_work):
        yield Fault("no-work", InputError("grading:status.no-work"))
    if not is_accepted and question.script.faults:
        yield Fault("other-files", InputError("grading:status.other-files"))
        yield from question.script.faults


def _other_variant(question: Question) -> Iterator[Fault]:
    if owner := question.answer and question.answer.fits:
        yield Fault("other-variant", InputError("grading:other-variant", question=question.id, student=owner))


def _shown(question: Question) -> tuple[Answer, Report] | None:
    """The report that the student gets, if any. A mark that was set outright needs no scheme of blanks."""
    if question.is_by_hand and question.is_begun:
        return Answer("", ()), question.report
    if not question.answer or not question.checked:
        return None
    if not question.is_by_hand:
        return question.answer, question.report
    return (question.answer, question.checked) if question.decision.mark is None else None


def _said(task: Task, question: Question) -> Said:
    decision = question.decision
    override = task.overrides.get(question.id) or (None if decision.mark is None else Override(decision.mark, ""))
    points = {part.letter: float(part.points) for part in question.problem.parts if part.letter in decision.parts}
    parts = {letter: (decision.parts[letter] * most, most) for letter, most in points.items()}
    return Said(override, parts, decision.comment, bool(decision.points))


def feedback(
    row: Row, marked: Mapping[str, tuple[Answer, Report]], said: Mapping[str, Said], options: Options
) -> Document:
    reports = {id: report for id, (_, report) in marked.items()}
    if options.format == "json":
        return as_json(
            {
                "student": row.student,
                "name": row.name,
                "score": row.score,
                "scores": row.scores,
                "questions": {id: report_data(report, options) for id, report in reports.items()},
                "comments": {id: words.comment for id, words in said.items() if words.comment},
                "parts": {id: {n: marks for n, (marks, _) in w.parts.items()} for id, w in said.items() if w.parts},
            }
        )

    def text(writer: Writer) -> str:
        several = len(row.scores) > 1
        bodies = {id: feedback_body(writer, report, 2 + several) for id, report in reports.items()}
        body = writer.render("student", row=row, bodies=bodies, said=said, several=several)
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
