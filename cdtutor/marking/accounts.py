"""Keeping the few best accounts of the whole calculation, claim by claim, and believing the cheapest."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

from cdtutor.marking.claims import Claim
from cdtutor.marking.comparing import Comparer
from cdtutor.marking.judge import judge
from cdtutor.marking.path import State, spot
from cdtutor.marking.verdicts import (
    IDLE,
    RESTATED,
    SKIPPED,
    UNLIKELY,
    WRONG,
    Finding,
    Reading,
)

_BEAM = 4
_DOUBT = 3


@dataclass(frozen=True)
class _Account:
    state: State
    cost: float = 0.0
    findings: tuple[Finding, ...] = ()
    before: "_Account | None" = None
    doubt: int = 0  # for how many more claims a far-fetched reading keeps its rivals alive

    def history(self) -> list[Finding]:
        backwards: list[Finding] = []
        account: _Account | None = self
        while account:
            backwards += reversed(account.findings)
            account = account.before
        return backwards[::-1]


def best_account(c: Comparer, claims: Iterable[Claim]) -> tuple[list[Finding], State, float]:
    """The findings of the cheapest account, where it ends, and its cost."""
    accounts = [_Account(State(c.problem, (spot(c.problem.start),)))]
    for claim in claims:
        found: list[_Account] = []
        for account in accounts:
            if not found or account.cost <= _limit(found):
                found += [_extended(c, account, reading, claim) for reading in judge(c, account.state, claim)]
        accounts = _best(found)
    best = min(accounts, key=lambda account: _final_cost(c, account))
    return best.history(), best.state, _final_cost(c, best)


def _final_cost(c: Comparer, account: _Account) -> float:
    """A root that no minimiser follows was meant to be the minimiser. And in doubt, the run was finished."""
    state = account.state
    return (
        account.cost
        + (WRONG + SKIPPED) * bool(state.open and state.open.undecided)
        - RESTATED * min(state.done, c.run.total)
    )


def _limit(accounts: list[_Account]) -> float:
    """The dearest account worth keeping. While the best is in doubt, so is one that blames an earlier line."""
    best = min(accounts, key=lambda account: account.cost)
    in_doubt = best.doubt > 0 or (best.state.open and best.state.open.undecided)
    return best.cost + UNLIKELY + (WRONG if in_doubt else SKIPPED)


def _extended(c: Comparer, account: _Account, reading: Reading, claim: Claim) -> _Account:
    state = (
        replace(reading.state, said=frozenset({claim.text, *list(reading.state.said)[:20]}))
        if claim.kind in ("point", "number", "coordinate")
        and (claim.kind == "point" or reading.state.done == account.state.done)
        else reading.state
    )
    doubt = _DOUBT if SKIPPED <= reading.cost < WRONG else account.doubt - 1
    overrun = max(state.done - max(account.state.done, c.run.total), 0)
    return _Account(
        state, account.cost + reading.cost + 2 * IDLE * min(overrun, c.run.size), reading.findings, account, doubt
    )


def _best(accounts: list[_Account]) -> list[_Account]:
    kept: dict[object, _Account] = {}
    limit = _limit(accounts)
    for account in sorted(accounts, key=lambda account: account.cost):
        state, search = account.state, account.state.search
        key = (
            state.done,
            state.focus,
            state.trail[-1],
            state.problem.order,
            search and (search.index, search.frame, search.stage, search.undecided, search.base),
        )
        if account.cost <= limit and len(kept) < _BEAM:
            kept.setdefault(key, account)
    return list(kept.values())
