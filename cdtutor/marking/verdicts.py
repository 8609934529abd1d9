"""What the judges return: a way to place a claim, its verdicts, and how far-fetched it is."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Generic, TypeVar

from cdtutor.errors import InputError
from cdtutor.marking.claims import Claim
from cdtutor.marking.links import Link
from cdtutor.marking.path import State
from cdtutor.notation.numbers import Point
from cdtutor.notation.tree import Node

T = TypeVar("T")

# The cheapest account of a whole submission is believed. So a slip is found only where nothing innocent explains
# the line, and is blamed on the line from which the most of the rest follows.
RESTATED = 0.1
IDLE = 0.15  # a search that goes nowhere is a little less likely than the same point said again
SKIPPED = 1.0
UNLIKELY = 3.0
WRONG = 10.0

Credit = tuple[str, int]  # `working`, `result`, `value` or `test`, and the search that it is about


@dataclass(frozen=True)
class Finding:
    """The verdict on the part of a claim that stands on one line."""

    claim: Claim
    line: int
    verdict: str
    credits: tuple[Credit, ...] = ()
    mistake: str | None = None
    detail: str | None = None
    expected: Node | None = None
    start: Point | None = None  # where the search began that should be shown as the right step
    direction: int = 0
    error: InputError | None = None


@dataclass(frozen=True)
class Reading:
    state: State
    findings: tuple[Finding, ...] = ()
    cost: float = 0.0

    @property
    def is_clean(self) -> bool:
        return all(finding.verdict != "wrong" for finding in self.findings)

    def dearer(self, cost: float) -> "Reading":
        return replace(self, cost=self.cost + cost)


@dataclass(frozen=True)
class Chain(Generic[T]):
    """The verdict on each link. `carried` is what the student may go on with: unrounded first, then as written."""

    links: Sequence[Link]
    verdicts: list[str]
    carried: list[T]
    fault: int | None  # the first wrong link
    expected: T | None
    anchored: bool  # whether any link is true of what it was compared with

    @property
    def cost(self) -> float:
        return WRONG * self.verdicts.count("wrong")

    def findings(self, claim: Claim, *credits: Credit, **about_the_fault: object) -> tuple[Finding, ...]:
        worst: dict[int, str] = {}
        for link, verdict in zip(self.links, self.verdicts, strict=True):
            worst[link.side.line] = max(
                worst.get(link.side.line, "right"), verdict, key=("right", "follows", "wrong").index
            )
        return tuple(
            Finding(claim, line, verdict, credits, **(about_the_fault if verdict == "wrong" else {}))  # type: ignore[arg-type]
            for line, verdict in worst.items()
        )


def judge_chain(
    links: Sequence[Link],
    true: Iterable[T],
    own: Iterable[T],
    matches: Callable[[int, T], bool],
    written: Callable[[int], T],
    *,
    slipped: bool,
) -> Chain[T]:
    """Each link against the right path, then against the student's own work, which each link joins in turn."""
    true, own = list(true), list(own)
    original = true + own
    verdicts, fault, expected, anchored = [], None, None, False
    for i in range(len(links)):
        on_path = [value for value in true if matches(i, value)]
        mine = [value for value in own if matches(i, value)]
        anchored = anchored or any(value is old for value in on_path + mine for old in original)
        verdicts.append("right" if on_path or (mine and not slipped) else "follows" if mine else "wrong")
        if verdicts[-1] == "wrong":
            if fault is None:
                fault, expected = i, next(iter(own if slipped or not true else true), None)
            slipped = True
        own = [*(mine[:2] + mine[2:][-1:] if mine and slipped else on_path[:1] + mine[:2] + mine[2:][-1:]), written(i)]
    return Chain(links, verdicts, own, fault, expected, anchored)


def wrong_turn(claim: Claim, line: int, credit: Credit, start: Point, due: int) -> Finding:
    """A search along another direction than the one that was due."""
    return Finding(claim, line, "wrong", (credit,), "wrong-coordinate", start=start, direction=due)


def unplaced(state: State, claim: Claim) -> Reading:
    return unchecked(state, claim, InputError("check.unplaced"))


def unchecked(state: State, claim: Claim, error: InputError) -> Reading:
    return Reading(state, (Finding(claim, claim.line, "unchecked", error=error),), UNLIKELY * 2)


def accepted(state: State, claim: Claim, cost: float = RESTATED) -> Reading:
    """True, and no step of the run."""
    return Reading(state, (Finding(claim, claim.line, "right"),), cost)


def after(state: State, chain: Chain[T]) -> State:
    return replace(state, slipped=True) if chain.fault is not None and not state.slipped else state
