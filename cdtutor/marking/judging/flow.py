"""The flow of a student's own run through their report. Only a claim that stands in it can fail a step.

Reports are full of pairs and formulas that merely look like steps. They stand before the run or after it, or the work
goes on as if they were not there.
"""

from bisect import bisect
from collections.abc import Iterator, Mapping, Sequence
from itertools import accumulate, islice, takewhile

from cdtutor.marking.judging import slots
from cdtutor.marking.judging.positions import Placed, is_of_the_last_test
from cdtutor.marking.reading.words import has_words, says


class Flow:
    """`prose` has the lines with words alone, by their numbers."""

    def __init__(self, history: Sequence[Placed], prose: Mapping[int, str]) -> None:
        self.history, self.prose, self.openings = history, prose, sorted(prose)
        self.results = [i for i, placed in enumerate(history) if _is_a_result(placed)]
        self.reached = [0, *accumulate((p.step.index * _is_a_result(p) for p in history), max)]  # before each claim
        self.forward = [i for i, p in enumerate(history) if p.slot and not p.is_glance and not p.claim.is_untold]
        self.habits = {p.slot for p in history if p.slot and p.step.index and not p.slip}

    def bears_out(self, i: int, failed: Placed) -> bool:
        """Whether claim `i` was meant for the slot that it has `failed`."""
        claim, step, slot, done = failed.claim, failed.step, failed.slot, self.reached[i]
        if not step.index or slot in (slots.OBJECTIVE, slots.DATUM):
            is_told = claim.name is not None or claim.is_of_start or (failed.resembles and self.is_next_in_line(i))
            return self.is_carried(i) or (is_told and (not done or failed.resembles))
        is_own = step.may_be_due or (slot.stage >= slots.STEP and self.is_next_in_line(i))
        is_own = is_own or (is_of_the_last_test(claim, step) and self.is_next_in_line(i))
        if claim.is_untold and not (failed.is_named or claim.flaw):
            return False
        if not is_own or step.index > done + len(step.first.start) + 1:
            return False
        if self.is_carried(i) or (failed.slip and claim.flaw and claim.flaw.certain):
            return True
        if slot.stage > slots.POINT:
            is_current = claim.statement.column is not None or step.index + len(step.first.start) >= done
            return is_current and (self.is_next_in_line(i) or self._is_habit(failed))
        if step.index <= done:
            return self._is_a_restatement(i, failed)
        if self._is_passed_over(i, failed):
            goes_on = i > 0 and self.history[i - 1].claim.statement is claim.statement
            return slot.stage < slots.STEP and (failed.resembles or goes_on)
        return self.is_next_in_line(i) or self._is_habit(failed)

    def lineage(self, i: int) -> list[int]:
        """The claims that go on from the slip `i`, until the work leaves it."""
        slip = self.history[i]

        def goes_on(j: int) -> bool:
            cause = self.history[j].step.slip
            return cause is not None and (cause == slip.step.slip if slip.mistake else cause[0] is slip.claim)

        return list(takewhile(goes_on, islice(self.forward, bisect(self.forward, i), None)))

    def is_carried(self, i: int) -> bool:
        """Whether it is a slip from which a later search of the run gets its result."""
        return any(self._results_of(i))

    def leads_astray(self, i: int) -> bool:
        """Whether one of those results is not the right run's too."""
        return not all(p.slot.fits(p.step.run.steps[p.step.index], p.key, p.claim) for p in self._results_of(i))

    def _results_of(self, i: int) -> Iterator[Placed]:
        slip = self.history[i]
        later = (self.history[j] for j in self.lineage(i)) if slip.slip else ()
        done = max(slip.step.index, self.reached[i])
        return (p for p in later if _is_a_result(p) and p.step.is_asked and p.step.index > done)

    def _is_a_restatement(self, i: int, failed: Placed) -> bool:
        """Whether it gives again a result that the work has reached."""
        claim = failed.claim
        above = bisect(self.openings, claim.line)
        title = self.prose[self.openings[above - 1]] if above else ""
        is_answer = claim.is_answer or (says("answer", title) and not has_words(title))
        if claim.role == "point":
            return self.is_next_in_line(i) or (failed.resembles and bool(claim.name or is_answer))
        is_due = failed.step.first.axis is None and self.is_next_in_line(i)
        return claim.role == "coordinate" and (claim.is_answer or is_due)

    def _is_passed_over(self, i: int, failed: Placed) -> bool:
        """Whether the next result is as it would be without this claim."""
        following = (self.history[j] for j in self.results[bisect(self.results, i) :][:1])
        return any(p.step.index >= failed.step.index and p.step.slip == failed.step.slip for p in following)

    def is_next_in_line(self, i: int) -> bool:
        """Whether no heading or prose stands between this claim and the last step."""
        before = bisect(self.forward, i - 1)
        last = self.history[self.forward[before - 1]].claim.line if before else 0
        return bisect(self.openings, last) == bisect(self.openings, self.history[i].claim.line)

    def _is_habit(self, failed: Placed) -> bool:
        statement = failed.claim.statement
        return failed.slot in self.habits and (statement.column is not None or not has_words(statement.before))


def _is_a_result(placed: Placed) -> bool:
    return placed.slot.earns == "result" and bool(placed.step.index) and not placed.claim.is_untold
