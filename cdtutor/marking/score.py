"""Marks, worked out after the verdicts. True is not the same as shown."""

from collections import defaultdict
from dataclasses import dataclass

from cdtutor.marking.path import Run, State, first
from cdtutor.marking.scheme import Item, scheme
from cdtutor.marking.verdicts import Finding


@dataclass(frozen=True)
class Mark:
    """`why` is `shown`, `wrong`, `missing`, or `avoided` if a slip left nothing to do. `lines` are the evidence."""

    item: Item
    why: str
    lines: tuple[int, ...]

    @property
    def earned(self) -> bool:
        return self.why == "shown"


class Evidence:
    """The findings, by the step that they are about."""

    def __init__(self, run: Run, findings: list[Finding], state: State) -> None:
        self.run, self.state = run, state
        self._about: dict[tuple[str, int], list[Finding]] = defaultdict(list)
        for finding in findings:
            for kind, index in finding.credits:
                if not kind.startswith("formula"):
                    self._about[kind, index].append(finding)
                    continue
                # A formula is the working of each later search along its direction; a slip in it is charged once.
                uses = [
                    j
                    for j in range(index, min(state.done, index + 200))
                    if state.directions[j] == int(kind.partition(":")[2])
                ]
                for rank, j in enumerate(uses):
                    self._about["working", j].append(
                        finding
                        if not rank or finding.verdict != "wrong"
                        else Finding(finding.claim, finding.line, "follows")
                    )

    @property
    def rounds(self) -> int:
        """How many the student owes. Rightly rounded numbers may pass the test a round before exact ones do."""
        stopped, count = self.state.stopped, len(self.run.solution.rounds)
        return min(count, stopped // self.run.size) if stopped else count

    def _last(self, round: int) -> int:
        return round * self.run.size + len(self.run.solution.rounds[round].searches) - 1

    def _has_no_minimum(self, index: int) -> bool:
        return index == self.run.total - 1 and self.run.solution.rounds[-1].searches[-1].point is None

    @property
    def complete(self) -> bool:
        def covered(index: int) -> bool:
            return any(
                self._about.get((kind, index))
                for kind in ("result", "value", "test", "repeat", *["working"] * self._has_no_minimum(index))
            )

        return all(covered(self._last(round)) for round in range(self.rounds))

    @property
    def is_full(self) -> bool:
        """Whether there is work for every mark, right or wrong."""
        return all(mark.why != "missing" for mark in self.marks())

    def marks(self) -> tuple[Mark, ...]:
        items = scheme(self.run.stated).items
        return tuple(self._mark(item) for item in items if item.round < self.rounds or self.state.slipped)

    def _mark(self, item: Item) -> Mark:
        start, last = item.round * self.run.size, self._last(item.round)
        index = last if item.search is None else start + item.search
        searches = range(start, last + 1) if item.kind == "round" else [index]
        kinds = {"result": ("result", "value"), "round": ("working", "result", "value")}.get(item.kind, (item.kind,))
        wrong = [f for j in searches for kind in kinds for f in self._about.get((kind, j), ()) if f.verdict == "wrong"]
        # That φ has no minimum is said in words, so right working that goes no further is taken for it.
        proof = "working" if self._has_no_minimum(index) else "result" if item.kind == "round" else item.kind
        shown = [f for f in self._about.get((proof, index), ()) if f.verdict != "wrong"]
        avoided = (
            bool(shown)
            and self.state.slipped
            and all(map(self._was_avoided, range(start, last + 1) if item.search is None else [index]))
        )
        why = "wrong" if wrong else "avoided" if avoided else "shown" if shown else "missing"
        return Mark(item, why, tuple(dict.fromkeys(finding.line for finding in wrong or shown))[:3])

    def _was_avoided(self, index: int) -> bool:
        """A slip that lands on the optimum leaves searches that do not move."""
        trail, point = self.state.trail, self.run.point
        if index >= self.state.done or index < 1 or point(index) == point(index + 1):
            return False
        return first(trail[index]) == first(trail[index + 1]) and first(trail[index]) != point(index)
