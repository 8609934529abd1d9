"""Marks, worked out after the verdicts. True is not the same as shown."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import takewhile

from cdtutor.marking.judging import slots
from cdtutor.marking.judging.positions import is_of_the_last_test
from cdtutor.marking.judging.steps import FAILURES, Run, Step
from cdtutor.marking.judging.verdicts import Finding, Unchecked, Wrong
from cdtutor.marking.scheme import Item, scheme


@dataclass(frozen=True)
class Mark:
    """`why` is `shown`, `wrong` or `missing`, or the teacher's `awarded` or `withheld`. `lines` are the evidence."""

    item: Item
    why: str
    lines: tuple[int, ...]

    @property
    def earned(self) -> bool:
        return self.why in ("shown", "awarded")


class Evidence:
    """The lines that show each kind of work for each search, and those that have a slip in it."""

    def __init__(self, run: Run, findings: Sequence[tuple[Finding, int]]) -> None:
        self.run = run
        self.shown: dict[tuple[str, int, int], list[int]] = defaultdict(list)
        self.slips: dict[tuple[str, int, int], list[int]] = defaultdict(list)
        placed = [(f, line) for f, line in findings if f.step and not isinstance(f.verdict, Unchecked)]
        self.last = max(
            (f.step for f, _ in placed if f.step and f.slot and f.slot.stage >= slots.STEP),
            key=lambda s: s.index,
            default=run.steps[0],
        )
        for finding, line in placed:
            credits = list(self._credits(finding))
            if isinstance(finding.verdict, Wrong):
                self.slips[credits[0] if credits else self._nearest(finding)].append(line)
            for credit in credits:
                self.shown[credit].append(line)

    def _credits(self, finding: Finding) -> Iterator[tuple[str, int, int]]:
        """What it shows. A slip costs the first of these alone."""
        claim, step, slot = finding.claim, finding.step, finding.slot
        if not step or not slot or not step.index:
            return
        if isinstance(finding.verdict, Wrong) and is_of_the_last_test(claim, step):
            yield "test", step.round - 1, 0
        elif slot.earns == "formula":
            later = [each for each in (self.last, *self.last.earlier()) if each.index >= step.index][::-1]
            yield from (_place("working", each) for each in later if finding.key in (None, each.first.axis))
        elif slot.earns == "test":
            yield "test", step.round, 0
        elif slot.earns or slot is slots.LEVEL:
            is_at_point = slot is slots.LEVEL and claim.argument and not claim.argument.sources
            if not isinstance(finding.verdict, Wrong) or slot.earns:
                yield _place(slot.earns or ("result" if is_at_point else "value"), step)
        if slot is slots.REACHED or (slot is slots.COORDINATE and not step.has_search):
            yield from (_place("result", each) for each in takewhile(lambda s: s.round == step.round, step.earlier()))
        if slot in (slots.ALPHA, slots.COORDINATE) and claim.is_worked_out:
            yield _place("working", step)
        if slot is slots.PARTIAL and step.first.axis is None:
            yield _place("working", step)

    def _nearest(self, finding: Finding) -> tuple[str, int, int]:
        """A slip beside the marks costs the result that it belongs to."""
        step = finding.step or self.last
        step = self.run.steps[-1] if step.round >= len(self.run.solution.rounds) else step
        while step.previous and not step.has_search:
            step = step.previous
        return _place("result", step) if step.index else ("working", 0, 0)

    @property
    def rounds(self) -> int:
        """How many the student owes. Their own numbers may rightly pass the test before the exact ones do."""
        count, eps = len(self.run.solution.rounds), self.run.problem.eps
        try:
            size = (
                eps
                and self.last.ends_round
                and self.last.index
                and slots.MEASURE.expected(self.last, self.run.problem.stop)
            )
        except FAILURES:
            return count
        has_passed = size and (size.low[0] < eps if self.run.problem.strict else size.low[0] <= eps)
        return min(count, self.last.round + 1) if has_passed and self.run.problem.rule == "cyclic" else count

    def _last_search(self, round: int) -> int:
        return max(len(self.run.solution.rounds[round].searches) - 1, 0)

    def _proof(self, round: int, search: int) -> str:
        """That φ has no minimum is said in words, so right working that goes no further is taken for it."""
        searches = self.run.solution.rounds[round].searches
        return "working" if not searches or searches[search].point is None else "result"

    @property
    def complete(self) -> bool:
        def is_covered(round: int, search: int) -> bool:
            kinds = ((self._proof(round, search), search), ("value", search), ("test", 0))
            return (
                any((kind, round, n) in self.shown for kind, n in kinds) or not self.run.solution.rounds[round].searches
            )

        return all(is_covered(round, self._last_search(round)) for round in range(self.rounds))

    def marks(self) -> tuple[Mark, ...]:
        rounds = self.rounds
        return tuple(self._mark(item) for item in scheme(self.run.stated).items if item.round < rounds)

    def _mark(self, item: Item) -> Mark:
        round, search = item.round, item.search or 0
        if item.kind == "round":
            search = self._last_search(round)
            places = [(kind, round, n) for kind in ("working", "result") for n in range(search + 2)]
        else:
            places = [(item.kind, round, search)]
        wrong = [line for place in places for line in self.slips.get(place, ())]
        proof = self._proof(round, search) if item.kind in ("result", "round") else item.kind
        shown = self.shown.get((proof, round, search), [])
        return Mark(
            item, "wrong" if wrong else "shown" if shown else "missing", tuple(dict.fromkeys(wrong or shown))[:3]
        )


def _place(kind: str, step: Step) -> tuple[str, int, int]:
    """A move with no search counts with the search before it."""
    return kind, step.round, step.number - (not step.has_search and step.number > 0)
