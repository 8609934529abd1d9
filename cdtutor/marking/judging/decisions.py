"""The decision to stop or go on, as a comparison with ε or in words."""

from collections.abc import Mapping
from dataclasses import dataclass

from cdtutor.errors import InputError
from cdtutor.marking.judging import slots
from cdtutor.marking.judging.steps import Run
from cdtutor.marking.judging.verdicts import Contradiction, Finding, Follows, Right, Unchecked, Wrong
from cdtutor.marking.meaning.claims import Claim
from cdtutor.marking.meaning.rounding import Range
from cdtutor.marking.reading.words import decision, says
from cdtutor.notation.numbers import Number


@dataclass
class Decisions:
    run: Run
    texts: Mapping[int, str]

    def heard(self, found: list[Finding]) -> list[Finding]:
        """The findings, with each right measure's decision judged too."""
        lines = {finding.claim.line for finding in found}
        last = max((f.step.index for f in found if f.step and f.slot and f.slot.earns == "result"), default=0)
        return [
            self._judged(f, lines, last) if f.slot is slots.MEASURE and isinstance(f.verdict, Right | Follows) else f
            for f in found
        ]

    def _judged(self, finding: Finding, lines: set[int], last: int) -> Finding:
        claim, step, problem = finding.claim, finding.step, self.run.problem
        comparison, after = claim.comparison, claim.statement.after
        size = step and slots.MEASURE.expected(step, finding.key)
        if not step or not size:
            return finding
        if comparison and comparison.bound is not None:
            is_small = self._is_small(size, comparison.bound)
            is_asked = after.lstrip("$ ").startswith(("?", "？")) or says("denial", after[:12])
            is_tie = comparison.relation == "≥" and size.low[0] == comparison.bound
            if is_small == (comparison.relation in ">≥") and not is_asked and not is_tie:
                return self._wrong(finding, comparison.line, is_small)
            if problem.eps and comparison.bound != problem.eps:
                return finding._replace(verdict=Unchecked(InputError("check.another-eps")))
        line, stops = self._said(claim, lines)
        if problem.eps is None or stops is None:
            return finding
        is_small = self._is_small(size, problem.eps)
        has_stopped = last <= step.index
        if is_small is not None and stops != is_small and stops == has_stopped and step.round + 1 < problem.rounds:
            return self._wrong(finding, line, is_small)
        return finding

    def _said(self, claim: Claim, lines: set[int]) -> tuple[int, bool | None]:
        """Where words say whether the run stops, and what they say: after the measure, or on the next line of prose."""
        end, after = claim.statement.sides[-1].line, claim.statement.after
        below = next((n for n in (end + 1, end + 2) if self.texts.get(n, "").strip()), end)
        if decision(after) is not None or below in lines or claim.statement.column:
            return end, decision(after)
        return below, decision(f"{after} {self.texts.get(below, '')}")

    def _is_small(self, size: Range, bound: Number) -> bool | None:
        """None if that depends on which of the student's roundings is taken."""
        answers = {bool(x < bound if self.run.problem.strict else x <= bound) for x in (*size.low, *size.high)}
        return answers.pop() if len(answers) == 1 else None

    def _wrong(self, finding: Finding, line: int, is_small: bool | None) -> Finding:
        return finding._replace(verdict=Wrong(Contradiction(line), "stop-decision", "stops" if is_small else "goes-on"))
