"""One student's answer to one question: what the checker makes of it, with the teacher's decision on top."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property

from gmpy2 import mpfr

from cdtutor.grading.collect import Handed
from cdtutor.grading.decisions import Decision, Ruling, basis_of
from cdtutor.grading.script import Answer, Script, report_of
from cdtutor.handins.blocks import Line, Paragraph, Place
from cdtutor.marking.report import Report
from cdtutor.marking.scheme import Item, scheme, worth
from cdtutor.marking.score import Mark
from cdtutor.notation.numbers import is_symbolic
from cdtutor.problems.problem import Problem


def name_of(item: Item) -> str:
    return f"{item.kind} {item.round + 1}" + ("" if item.search is None else f".{item.search + 1}")


class Question:
    """`recorded` is the teacher's last decision, which may have been made about other files or another key."""

    def __init__(
        self, id: str, problem: Problem, script: Script, handed: Sequence[Handed], recorded: Decision | None
    ) -> None:
        self.id, self.problem, self.script, self.handed, self.recorded = id, problem, script, handed, recorded

    @cached_property
    def _blank(self) -> Report:
        return report_of(self.problem, (), ())

    @cached_property
    def basis(self) -> str:
        """The files, whatever they are called, and the points of the key, however the set spells its problem."""
        points = [self.problem.start, *(round.point for round in self._blank.solution.rounds)]
        key = [str(x) if is_symbolic(x) else f"{mpfr(x):.6g}" for point in points for x in point]
        return basis_of((file.stamp for file in self.handed), key)

    @cached_property
    def outdated(self) -> Decision | None:
        return self.recorded if self.recorded and self.recorded.basis != self.basis else None

    @cached_property
    def decision(self) -> Decision:
        return self.recorded if self.recorded and not self.outdated else Decision("")

    @cached_property
    def rivals(self) -> list[str]:
        """The paths of the files that answer it. Photos are pages of one answer, and a covering note is no answer."""
        if len(paths := list(self._answers)) < 2:
            return paths
        photos = [path for path in paths if self.report_on(path).unmarked == "on-paper"]
        typed = [path for path in paths if self.report_on(path).has_work and path not in photos]
        return typed + photos[:1] or paths[:1]

    def report_on(self, path: str) -> Report:
        """On one of those, as it was read."""
        return report_of(self.problem, tuple(self._answers[path].blocks), ())

    @property
    def _answers(self) -> dict[str, Answer]:
        return self.script.answers.get(self.id, {})

    @cached_property
    def path(self) -> str | None:
        """Of the file that counts."""
        if self.decision.file in self.script.files:
            return self.decision.file
        return self.rivals[0] if len(self.rivals) == 1 else None

    @cached_property
    def answer(self) -> Answer | None:
        return None if self.path is None else self._answers.get(self.path) or self.script.files[self.path]

    @cached_property
    def lines(self) -> dict[int, Line]:
        """As they were read. A picture may share its number with a line of text."""
        lines = [line for block in (self.answer.blocks if self.answer else ()) for line in block.lines]
        return {line.place.line: line for line in lines} | {line.place.line: line for line in lines if line.text}

    @cached_property
    def rulings(self) -> dict[int, Ruling]:
        rulings = self.decision.lines.items()
        return {n: ruling for n, ruling in rulings if n in self.lines and self.lines[n].text == ruling.was}

    @cached_property
    def checked(self) -> Report | None:
        if self.answer is None:
            return None
        return report_of(self.problem, tuple(self.answer.blocks), tuple(self.rulings.items()))

    @property
    def is_by_hand(self) -> bool:
        """Whether the marks are the teacher's to tick, since the checker has nothing to go by."""
        return not self.checked or bool(self.checked.unmarked or self.decision.points)

    @cached_property
    def copied(self) -> Report:
        """On the points that the teacher copied from paper. `3 1.5` will do for (3, 1.5)."""
        texts = enumerate(self.decision.points.splitlines(), 1)
        lines = tuple(Line(_as_point(text.strip()), Place(n)) for n, text in texts if text.strip())
        return report_of(self.problem, (Paragraph(lines),), ()) if lines else self._blank

    @cached_property
    def report(self) -> Report:
        report = self.checked
        if self.is_by_hand or not report:
            judged = tuple(claim for claim in self.copied.claims if claim.verdict != "unchecked")
            report = replace(self.copied, claims=judged, unmarked=None, complete=True)
        marks = tuple(map(self._ticked, report.marks))
        return replace(report, marks=marks, complete=report.complete or all(mark.earned for mark in marks))

    def _ticked(self, mark: Mark) -> Mark:
        tick = self.decision.ticks.get(name_of(mark.item))
        return mark if tick is None else Mark(mark.item, "awarded" if tick else "withheld", ())

    @property
    def awaits_choice(self) -> bool:
        return len(self.rivals) > 1 and self.path is None and not self.is_begun

    @cached_property
    def open_marks(self) -> list[str]:
        """Those that wait for the teacher. A line that they call right may earn more than the checker can see."""
        right = {n for n, ruling in self.rulings.items() if ruling.verdict == "right"}
        is_vouched = bool(right - {line for mark in self.report.marks for line in mark.lines})
        is_open = (self.is_by_hand or is_vouched) and not self.is_absent
        return [name_of(mark.item) for mark in self.report.marks if mark.why == "missing" and is_open]

    @property
    def awaits_ticks(self) -> bool:
        return bool(self.open_marks) or (self.is_by_hand and not self.is_begun)

    @property
    def doubtful(self) -> list[int]:
        return list(dict.fromkeys(claim.line for claim in self.report.claims if claim.verdict == "unchecked"))

    @property
    def unmarked_parts(self) -> list[str]:
        return [part.letter for part in self.problem.parts if part.letter not in self.decision.parts]

    @property
    def is_begun(self) -> bool:
        return bool(self.decision.ticks or self.decision.points or self.decision.parts)

    @property
    def is_absent(self) -> bool:
        """Whether it was left out of a script that is otherwise all accounted for."""
        return bool(self.handed) and not (self._answers or self.path or self.script.faults or self.is_begun)

    @property
    def worth(self) -> float:
        return float(worth(self._blank.solution))

    @property
    def score(self) -> float | None:
        """From 0 to 1, or None while some mark is nobody's yet."""
        if self.decision.mark is not None:
            return self.decision.mark
        if self.is_absent:
            return 0.0
        return None if self.awaits_ticks or self.unmarked_parts else self.so_far

    @property
    def so_far(self) -> float:
        if not self.problem.parts:
            return self.report.score
        given = sum(float(part.points) * self.decision.parts.get(part.letter, 0) for part in self.problem.parts)
        return (self.report.score * float(scheme(self.report.solution).total) + given) / self.worth


def _as_point(text: str) -> str:
    if "=" in text or text[0] in "(（[":
        return text
    return f"({text})" if any(mark in text for mark in ",，;；") else f"({', '.join(text.split())})"
