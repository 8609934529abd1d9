"""The teacher's side of the desk: one question's lines, marks and key."""

from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property
from itertools import groupby
from typing import NamedTuple

from markupsafe import Markup

from cdtutor.documents.feedback import Feedback
from cdtutor.documents.options import Options
from cdtutor.documents.solutions import problem_heading, worked_body
from cdtutor.documents.writing.lines import Math
from cdtutor.documents.writing.writer import Writer
from cdtutor.grading.question import Question, name_of
from cdtutor.marking.report import VERDICTS, Report
from cdtutor.marking.scheme import Item
from cdtutor.review.work import MOST_LINES, typeset

_ROUNDS_WORKED = 12
_VERDICT_OF = {"shown": "right", "awarded": "right", "wrong": "wrong", "withheld": "wrong", "missing": "missing"}


class Entry(NamedTuple):
    """A row that the keys act on. `search` counts the key's moves, and `is_open` says that it waits for a decision."""

    on: str
    verdict: str
    label: Markup
    body: Markup
    note: Markup = Markup()
    search: int | None = None
    is_open: bool = False
    is_decided: bool = False
    text: str = ""  # to begin from, when it is typed again


class Sheet:
    """Its mathematics needs the problem's precision to be in force."""

    def __init__(self, question: Question, options: Options) -> None:
        self.question, self.writer = question, Writer(options)
        self.feedback = Feedback(self.writer, question.report)
        self.worked = self.feedback.worked

    def _html(self, *parts: object) -> Markup:
        return Markup(self.writer.sentences(*parts))

    @property
    def heading(self) -> Markup:
        return self._html(problem_heading(self.writer, replace(self.question.problem, student=None), self.question.id))

    @property
    def statement(self) -> Markup:
        return self._html(self.writer.join([self.worked.formula(), self.worked.statement.start()]))

    def key(self) -> Markup:
        writer = Writer(replace(self.writer.options, detail=_ROUNDS_WORKED, marks=True))
        return Markup(worked_body(writer, self.question.report.solution, 3))

    @cached_property
    def file(self) -> int | None:
        """The place in the script of the one that counts."""
        return next((i for i, file in enumerate(self.question.handed) if file.path == self.question.path), None)

    def files(self) -> Iterator[Entry]:
        """Those to choose from: several answers, or else the files that were found to answer no question."""
        question, script = self.question, self.question.script
        placed = {path for answers in script.answers.values() for path in answers}
        unplaced = [path for path, answer in script.files.items() if path not in placed and answer.blocks]
        offered = [*question.rivals, *unplaced] if len(question.rivals) > 1 or unplaced else []
        for index, file in enumerate(question.handed):
            if file.path in offered:
                report = question.report_on(file.path) if file.path in question.rivals else None
                score = (
                    report and not report.unmarked and self.writer.say("desk:would-score", score=f"{report.score:.0%}")
                )
                verdict = "right" if file.path == question.path else "missing"
                entry = Entry(str(index), verdict, self._html(file.path), self._html(score))
                yield entry._replace(is_open=question.awaits_choice, is_decided=file.path == question.decision.file)

    def lines(self) -> Iterator[Entry]:
        question = self.question
        if not question.is_by_hand:
            for entry in self._lines(question.report):
                is_ruled = int(entry.on) in question.rulings
                yield entry._replace(is_open=entry.verdict == "unchecked", is_decided=is_ruled)

    def copied(self) -> Iterator[Entry]:
        return self._lines(self.question.copied)

    def _lines(self, report: Report) -> Iterator[Entry]:
        by_line = {line: list(claims) for line, claims in groupby(report.claims, lambda claim: claim.line)}
        search = 0
        for count, (number, line) in enumerate(report.lines.items()):
            claims = by_line.get(number, [])
            verdict = max((claim.verdict for claim in claims), key=VERDICTS.index, default="aside")
            if verdict == "aside" and (count >= MOST_LINES or not (claims or line.text.strip())):
                continue
            moves = [self._move(claim.round, claim.search) for claim in claims if claim.round is not None]
            search = max(moves, default=search)
            note = self._html(self.feedback.notes([claim for claim in claims if claim.verdict == verdict]))
            label = self._html(line.place.name(self.writer.options.lang))
            yield Entry(str(number), verdict, label, typeset(line), note, search, text=line.text.strip())

    def _move(self, round: int, search: int | None) -> int:
        """What belongs to a whole round stands with its last move."""
        worked = self.worked
        return worked.moves_before(round + 1) - 1 if search is None else worked.moves_before(round) + search

    def marks(self) -> Iterator[Entry]:
        question = self.question
        for mark in question.report.marks:
            item = mark.item
            number = (item.search or 0) + 1
            label = self.writer.say(f"feedback:item.{item.kind}", k=self.worked.k(item.round), number=number)
            yield Entry(
                name_of(item),
                _VERDICT_OF[mark.why],
                self._html(label),
                self._html(self.writer.join(self._expected(item))),
                self._html(f"{float(item.worth):.3g}"),
                self._move(item.round, item.search),
                is_open=name_of(item) in question.open_marks,
                is_decided=mark.why in ("awarded", "withheld"),
            )

    def _expected(self, item: Item) -> list[Math]:
        """What the key has for this mark, short enough to stand beside it."""
        worked, m = self.worked, self.worked.m
        round = worked.round(item.round)
        if item.kind == "test":
            return [] if m.symbolic else [m.equation(worked.statement.measure(round.label), round.compared(m.decimals))]
        if item.search is None:
            return [m.equation(m.end(round.label), m.brief_vector(round.round.point))]
        move = [move for move in worked.moves(item.round) if move.step][item.search]
        if not (step := move.step) or step.search.point is None:
            return []
        if item.kind == "result":
            return [m.equation(m.reached(step.number, step.round), m.brief_vector(step.search.point))]
        phi = [m.equation(step.symbol(), step.collected(0))] if move.is_search and step.reason == "parabola" else []
        return [*phi, step.minimiser()]

    def parts(self) -> Iterator[Entry]:
        problem, given = self.question.problem, self.question.decision.parts
        for part in problem.parts:
            share, most = given.get(part.letter), float(part.points)
            marks = "" if share is None else f"{share * most:.4g}"
            yield Entry(
                part.letter,
                "missing" if share is None else {0.0: "wrong", 1.0: "right"}.get(share, "follows"),
                self._html(f"({part.letter}) {marks or '–'} / {most:g}"),
                Markup(self.writer.prose(part.text, problem.folder)),
                Markup(self.writer.prose(part.answer, problem.folder) if part.answer else ""),
                is_open=share is None and not self.question.is_absent,
                is_decided=share is not None,
                text=marks,
            )
