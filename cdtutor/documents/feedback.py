"""Feedback on a hand calculation, as a document or as JSON."""

from dataclasses import replace
from functools import cached_property
from itertools import groupby
from typing import Any

from cdtutor.documents.options import Options
from cdtutor.documents.prose.quotations import LEFT_OUT, quotation
from cdtutor.documents.solutions import use_symbols
from cdtutor.documents.working.moves import WorkedMove
from cdtutor.documents.working.statement import Statement
from cdtutor.documents.working.worked import Worked
from cdtutor.documents.writing.lines import Math
from cdtutor.documents.writing.maths import Maths
from cdtutor.documents.writing.templates import Safe
from cdtutor.documents.writing.writer import Writer
from cdtutor.marking.judging.verdicts import Contradiction, OnlyAnswer, ReliedOn, Ruling
from cdtutor.marking.report import VERDICTS, Chain, Judged, Report
from cdtutor.marking.scheme import Item
from cdtutor.marking.score import Mark
from cdtutor.notation.numbers import precision
from cdtutor.notation.numerals import Numerals
from cdtutor.notation.printer import ROUNDED, Printer
from cdtutor.notation.tree import Num, walk

_LONGEST_QUOTE = 400
_NOTES_ON_A_LINE = 3
_STEPS_SHOWN = 3
_STRETCHES = 8
_WIDEST_READING = 300
_WITNESSES = {Contradiction: "contradiction", ReliedOn: "relied-on", OnlyAnswer: "only-answer", Ruling: "teacher"}


class Feedback:
    """The sentences and mathematics that the feedback template lays out."""

    def __init__(self, writer: Writer, report: Report) -> None:
        self.writer, self.report, self.options = writer, report, writer.options
        self.worked = Worked(report.solution, replace(writer.options, marks=False))
        self.m: Maths = self.worked.m
        self.first = next(iter(report.mistakes), None)
        use_symbols(writer, self.m)

    @property
    def outcome(self) -> str:
        report = self.report
        if any(mark.why in ("awarded", "withheld") for mark in report.marks):
            return "by-teacher"
        if report.unmarked or not report.has_work:
            return report.unmarked or "empty"
        if report.correct:
            return "correct" if all(mark.earned for mark in report.marks) else "unshown"
        if report.mistakes:
            return (
                "mistakes"
                if len({claim.line for claim in report.mistakes}) > 1 and not self.options.hint
                else "mistake"
            )
        return "provisional" if report.complete else "incomplete"

    def score(self) -> Safe:
        marks = self.report.marks
        earned, total = (
            sum(mark.item.worth for mark in marks if mark.earned or everything) for everything in (False, True)
        )
        return self.writer.say(
            "feedback:score", earned=f"{float(earned):g}", total=f"{float(total):g}", percent=f"{self.report.score:.0%}"
        )

    def where(self, line: int) -> str:
        return self.report.lines[line].place.name(self.options.lang)

    def label(self, line: int) -> str:
        return (name := self.where(line))[:1].upper() + name[1:]

    def quote(self, line: int) -> Safe:
        """As its writer saw it. Where a typeset line cannot be set again, how it was read stands in."""
        written = self.report.lines[line]
        text, unit = written.text.strip(), written.place.unit
        if unit in ("line", "row") or (unit == "cell" and "$" not in text):
            return self.writer.code(text if len(text) <= _LONGEST_QUOTE else text[:_LONGEST_QUOTE] + "…")
        parts = quotation(text, self.writer.format, _LONGEST_QUOTE)
        if LEFT_OUT in parts or (self.writer.format == "text" and parts[1:]):
            readings = [self.reading(claim) for claim in self._by_line[line] if claim.reading]
            if readings and all(readings):
                return self.writer.join(list(dict.fromkeys(readings)))
        return Safe("".join(map(self.writer.text, parts)))

    @cached_property
    def _by_line(self) -> dict[int, list[Judged]]:
        return {line: list(group) for line, group in groupby(self.report.claims, key=lambda claim: claim.line)}

    @cached_property
    def lines(self) -> list[tuple[int, str, list[Judged]]]:
        """Each marked line, its worst verdict, and the claims that have it. A hint ends at the first mistake."""
        result = []
        for line, claims in self._by_line.items() if not self.report.unmarked else ():
            verdict = max((claim.verdict for claim in claims), key=VERDICTS.index)
            if verdict != "aside":
                result.append((line, verdict, [claim for claim in claims if claim.verdict == verdict]))
            if verdict == "wrong" and self.options.hint and not self.options.every_line:
                break
        return result

    def aside(self) -> Safe | None:
        """The stretches that were set aside, so that nobody wonders whether they were seen."""
        stretches = []
        for is_aside, group in groupby(
            self._by_line.items(), key=lambda each: {c.verdict for c in each[1]} == {"aside"}
        ):
            lines = [line for line, _ in group]
            if is_aside and lines[2:]:
                stretches.append(
                    self.writer.say("feedback:stretch", first=self.where(lines[0]), last=self.where(lines[-1]))
                )
        return (
            self.writer.say("feedback:aside", stretches=self.writer.join(stretches[:_STRETCHES])) if stretches else None
        )

    def reading(self, claim: Judged) -> Math | None:
        text = self._chain(claim.reading, self.m.exactly).replace(ROUNDED, "")
        return Math(text) if 0 < len(text) < _WIDEST_READING else None

    def _chain(self, chain: Chain, printer: Printer) -> str:
        parts = [part for relation, node in chain for part in (self.m.sign(relation), printer.show(node))]
        return " ".join(filter(None, parts[1:]))  # what stood before the first relation was a word

    def expected(self, claim: Judged) -> Math | None:
        if not claim.expected or self.options.hint:
            return None
        sides = [side for other in self._by_line[claim.line] for _, side in other.reading]
        in_decimals = any(isinstance(part, Num) and "." in part.text for side in sides for part in walk(side))
        places = max(self.options.digits, (self.report.solution.problem.places or 0) + 2)
        printer = self.m.printer(Numerals(0 if in_decimals else 10**7, places, 4))
        *subject, last = (printer.show(node) for _, node in claim.expected)
        return self.m.equation(*subject, last) if subject else self.m.alone(last)

    def notes(self, claims: list[Judged]) -> Safe:
        """On a line's faults: how each was read, unless reading stopped at its label, and what is amiss."""
        notes = []
        for claim in [claim for claim in claims if claim.verdict in ("wrong", "unchecked")][:_NOTES_ON_A_LINE]:
            if (claim.reading[1:] or not claim.error) and (reading := self.reading(claim)):
                notes.append(self.writer.say("feedback:read-as", reading=reading))
            notes.append(self.explanation(claim))
        return self.writer.sentences(*notes)

    def explanation(self, claim: Judged) -> Safe:
        say = self.writer.say
        if claim.verdict == "unchecked":
            reason = claim.error.reason(self.options.lang) if claim.error else ""
            return say("feedback:unchecked", reason=reason)
        if claim.verdict != "wrong":
            return say(f"feedback:remark.{claim.verdict}")
        return self.writer.sentences(
            say(f"feedback:mistake.{claim.mistake}"),
            claim.detail and say(f"feedback:detail.{claim.detail}"),
            self._correction(claim),
            self._witness(claim),
        )

    def _correction(self, claim: Judged) -> Safe | None:
        expected, basis = self.expected(claim), claim.basis
        if expected and basis and basis.line != claim.line and (reading := self.reading(basis)):
            return self.writer.say("feedback:so", where=self.where(basis.line), reading=reading, expected=expected)
        return self.writer.say("feedback:expected", expected=expected) if expected else None

    def _witness(self, claim: Judged) -> Safe | None:
        witness, say = claim.witness, self.writer.say
        if witness is None or self.options.hint or claim.mistake in ("setting", "stop-decision", "rounding"):
            return None
        if witness.line == claim.line:
            return say("feedback:witness.itself") if isinstance(witness, Contradiction) else None
        name = "relied-on" if isinstance(witness, ReliedOn) else "contradiction"
        return (
            say(f"feedback:witness.{name}", where=self.where(witness.line))
            if witness.line in self.report.lines
            else None
        )

    def place(self, claim: Judged) -> Safe | None:
        if claim.round is None or claim.mistake == "setting":
            return None
        kind = "-test" if claim.is_of_test else "" if claim.search is not None and not self.m.is_one_move else "-round"
        return self.writer.say(f"feedback:place{kind}", k=self.worked.k(claim.round), number=(claim.search or 0) + 1)

    def steps(self) -> list[tuple[Judged, WorkedMove]]:
        """The right move for each of the first mistakes, from where the student stood and with their meaning of α."""
        found: dict[object, tuple[Judged, WorkedMove]] = {}
        for claim in self.report.mistakes if not self.options.hint else ():
            if claim.move and claim.round is not None and len(found) < _STEPS_SHOWN:
                problem = self.worked.problem
                problem = replace(problem, alpha=claim.meaning) if claim.meaning else problem
                statement = Statement(Maths(problem, self.worked.options))
                move = WorkedMove(statement, claim.move, (claim.search or 0) + 1, self.worked.k(claim.round))
                found.setdefault((claim.round, claim.search), (claim, move))
        return list(found.values())

    def right_test(self) -> int | None:
        """The round whose convergence check is worth showing: the first mistake was in it."""
        claim, rounds = self.first, self.report.solution.rounds
        if claim is None or claim.round is None or not claim.is_of_test or self.options.hint:
            return None
        is_due = self.report.solution.problem.eps and claim.round < len(rounds) and rounds[claim.round].test
        return claim.round if is_due else None

    def marks(self) -> list[list[object]]:
        """A row for each mark. A long run of later rounds that fared alike shares one."""
        rows: list[list[object]] = []
        later = self.report.solution.problem.marks.rounds
        for (_, why), group in groupby(
            self.report.marks,
            key=lambda mark: ((mark.item.round >= later and mark.why != "wrong") or id(mark), mark.why),
        ):
            marks = list(group)
            for part in (
                [marks] if len(marks) > 12 or (len(marks) > 2 and why == "missing") else [[mark] for mark in marks]
            ):
                worth = float(sum(mark.item.worth for mark in part))
                evidence = self.writer.say(f"feedback:why.{why}", where=self._evidence(part))
                rows.append(
                    [self._item(part[0].item, part[-1].item), f"{worth * part[0].earned:g}/{worth:g}", evidence]
                )
        return rows

    def _evidence(self, marks: list[Mark]) -> Safe:
        lines = list(dict.fromkeys(line for mark in marks for line in mark.lines))
        if lines[3:]:
            return self.writer.say("feedback:stretch", first=self.where(lines[0]), last=self.where(lines[-1]))
        return self.writer.join(list(map(self.where, lines)))

    def _item(self, first: Item, last: Item) -> Safe:
        k = self.worked.k
        if first is not last:
            return self.writer.say("feedback:item.rounds", first=k(first.round), last=k(last.round))
        return self.writer.say(f"feedback:item.{first.kind}", k=k(first.round), number=(first.search or 0) + 1)


def feedback_body(writer: Writer, report: Report, level: int = 2) -> Safe:
    with precision(report.solution.problem.digits):
        feedback = Feedback(writer, report)
        return writer.render("feedback", f=feedback, w=feedback.worked, report=report, level=level)


def feedback_document(writer: Writer, report: Report) -> str:
    return writer.document(writer.say("feedback:title"), feedback_body(writer, report))


def _expected(claim: Judged, printer: Printer) -> str | None:
    """A value, or a whole equation."""
    sides = claim.expected if claim.kind == "equation" else claim.expected[-1:]
    return " = ".join(printer.show(node) for _, node in sides) or None


def report_data(report: Report, options: Options) -> dict[str, Any]:
    with precision(report.solution.problem.digits):
        feedback = Feedback(Writer(replace(options, format="text")), report)
        last = feedback.first.line if feedback.first and options.hint else max(report.lines, default=0)
        printer = Printer(Numerals(10**400, 12, 12))
        claims = [
            {
                "line": claim.line,
                "text": report.lines[claim.line].text[:_LONGEST_QUOTE],
                "place": feedback.where(claim.line),
                "kind": claim.kind,
                "read_as": feedback.reading(claim),
                "verdict": claim.verdict,
                "mistake": claim.mistake,
                "detail": claim.detail,
                "expected": None if options.hint else _expected(claim, printer),
                "witness": claim.witness and {"kind": _WITNESSES[type(claim.witness)], "line": claim.witness.line},
                "message": feedback.explanation(claim),
            }
            for claim in report.claims
            if claim.line <= last
        ]
    marks = [
        {
            "for": m.item.kind,
            "round": m.item.round + 1,
            "search": None if m.item.search is None else m.item.search + 1,
            "worth": float(m.item.worth),
            "earned": m.earned,
            "why": m.why,
            "lines": list(m.lines),
        }
        for m in report.marks
    ]
    result = {
        "correct": report.correct,
        "complete": report.complete,
        "provisional": report.provisional,
        "score": report.score,
        "unmarked": report.unmarked,
    }
    return result | {"claims": claims, "marks": [] if options.hint else marks}
