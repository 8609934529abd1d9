"""Feedback on a hand calculation, as a document or as JSON."""

from dataclasses import replace
from functools import cached_property
from itertools import groupby
from typing import Any

from cdtutor.documents.lines import Math
from cdtutor.documents.maths import Maths
from cdtutor.documents.options import Options
from cdtutor.documents.solutions import use_symbols
from cdtutor.documents.steps import Step
from cdtutor.documents.templates import Safe
from cdtutor.documents.worked import Worked
from cdtutor.documents.writer import Writer
from cdtutor.marking.check import VERDICTS, Judged, Report
from cdtutor.marking.scheme import Item
from cdtutor.marking.score import Mark
from cdtutor.notation.numbers import precision
from cdtutor.notation.numerals import Numerals
from cdtutor.notation.printer import ROUNDED, Printer
from cdtutor.notation.tree import ALPHA, Name, Num, substitute, walk

_LONGEST_QUOTE = 400
_STEPS_SHOWN = 3
_WIDEST_READING = 300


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
        if not report.claims:
            return "empty"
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

    def quote(self, line: int) -> Safe:
        text = self.report.lines[line - 1].strip()
        return self.writer.code(text if len(text) <= _LONGEST_QUOTE else text[:_LONGEST_QUOTE] + "…")

    @cached_property
    def lines(self) -> list[tuple[int, str, list[Judged]]]:
        """Each line with a claim, its worst verdict, and the claims that have it. A hint ends at the first mistake."""
        result = []
        for line, group in groupby(self.report.claims, key=lambda claim: claim.line):
            claims = list(group)
            verdict = max((claim.verdict for claim in claims), key=VERDICTS.index)
            result.append((line, verdict, [claim for claim in claims if claim.verdict == verdict]))
            if verdict == "wrong" and self.options.hint and not self.options.every_line:
                break
        return result

    def reading(self, claim: Judged) -> Math | None:
        printer = self.m.exactly
        parts = [part for relation, node in claim.reading for part in (self.m.sign(relation), printer.show(node))]
        text = " ".join(filter(None, parts[1:]))  # what stood before the first relation was a word
        return Math(text.replace(ROUNDED, "")) if 0 < len(text) < _WIDEST_READING else None

    def expected(self, claim: Judged) -> Math | None:
        if claim.expected is None or self.options.hint:
            return None
        node = substitute(claim.expected, {ALPHA: Name(claim.letter)}) if claim.letter else claim.expected
        sides = [side for other in self.report.claims if other.line == claim.line for _, side in other.reading]
        in_decimals = any(isinstance(part, Num) and "." in part.text for side in sides for part in walk(side))
        places = max(self.options.digits, (self.report.solution.problem.places or 0) + 2)
        return self.m.alone(self.m.printer(Numerals(0 if in_decimals else 10**7, places, 4)).show(node))

    def explanation(self, claim: Judged) -> Safe:
        say = self.writer.say
        if claim.verdict == "unchecked":
            reason = claim.error.reason(self.options.lang) if claim.error else ""
            return say("feedback:unchecked", reason=reason)
        if claim.verdict != "wrong":
            return say(f"feedback:remark.{claim.verdict}")
        expected = self.expected(claim)
        return self.writer.sentences(
            say(f"feedback:mistake.{claim.mistake}"),
            claim.detail and say(f"feedback:detail.{claim.detail}"),
            expected and say("feedback:expected", expected=expected),
        )

    def place(self, claim: Judged) -> Safe | None:
        if claim.search is None or claim.mistake == "setting":
            return None
        round, search = divmod(claim.search, self.worked.size)
        return self.writer.say(
            "feedback:place" + "-test" * (claim.kind == "test"), k=self.worked.k(round), number=search + 1
        )

    def steps(self) -> list[tuple[Judged, Step]]:
        """The right search for each of the first mistakes, from where the student stood."""
        found: dict[int, tuple[Judged, Step]] = {}
        for claim in self.report.mistakes if not self.options.hint else ():
            if claim.step and claim.search is not None and len(found) < _STEPS_SHOWN:
                round, search = divmod(claim.search, self.worked.size)
                found.setdefault(
                    claim.search, (claim, Step(self.worked.statement, claim.step, search + 1, self.worked.k(round)))
                )
        return list(found.values())

    def right_test(self) -> int | None:
        """The round whose convergence check is worth showing: the first mistake was in it."""
        claim, rounds = self.first, self.report.solution.rounds
        if (
            claim is None
            or claim.kind != "test"
            or claim.search is None
            or self.options.hint
            or not self.report.solution.problem.eps
        ):
            return None
        index = claim.search // self.worked.size
        return index if index < len(rounds) and rounds[index].test else None

    def marks(self) -> list[list[object]]:
        """A row for each mark. A long run of later rounds that fared alike shares one."""
        rows: list[list[object]] = []
        later = self.report.solution.problem.marks.rounds
        for (_, why), group in groupby(
            self.report.marks,
            key=lambda mark: ((mark.item.round >= later and mark.why in ("missing", "shown")) or id(mark), mark.why),
        ):
            marks = list(group)
            for part in (
                [marks] if len(marks) > 12 or (len(marks) > 2 and why == "missing") else [[mark] for mark in marks]
            ):
                worth = float(sum(mark.item.worth for mark in part))
                evidence = self.writer.say(f"feedback:why.{why}", lines=self.writer.join(_lines(part)))
                rows.append(
                    [self._item(part[0].item, part[-1].item), f"{worth * (why == 'shown'):g}/{worth:g}", evidence]
                )
        return rows

    def _item(self, first: Item, last: Item) -> Safe:
        k = self.worked.k
        if first is not last:
            return self.writer.say("feedback:item.rounds", first=k(first.round), last=k(last.round))
        return self.writer.say(f"feedback:item.{first.kind}", k=k(first.round), number=(first.search or 0) + 1)


def _lines(marks: list[Mark]) -> list[object]:
    lines: list[object] = list(dict.fromkeys(line for mark in marks for line in mark.lines))
    return lines if len(lines) <= 3 else [f"{lines[0]}–{lines[-1]}"]


def feedback_body(writer: Writer, report: Report, level: int = 2) -> Safe:
    with precision(report.solution.problem.digits):
        feedback = Feedback(writer, report)
        return writer.render("feedback", f=feedback, w=feedback.worked, report=report, level=level)


def feedback_document(writer: Writer, report: Report) -> str:
    return writer.document(writer.say("feedback:title"), feedback_body(writer, report))


def report_data(report: Report, options: Options) -> dict[str, Any]:
    with precision(report.solution.problem.digits):
        feedback = Feedback(Writer(replace(options, format="text")), report)
        last = feedback.first.line if feedback.first and options.hint else len(report.lines)
        printer = Printer(Numerals(10**400, 12, 12))
        claims = [
            {
                "line": claim.line,
                "text": report.lines[claim.line - 1][:_LONGEST_QUOTE],
                "kind": claim.kind,
                "read_as": feedback.reading(claim),
                "verdict": claim.verdict,
                "mistake": claim.mistake,
                "detail": claim.detail,
                "expected": printer.show(claim.expected) if claim.expected and not options.hint else None,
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
    }
    return result | {"claims": claims, "marks": [] if options.hint else marks}
