"""Handing each claim to the judges that may know it, and keeping the few best accounts of the whole."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace

from cdtutor.errors import InputError
from cdtutor.marking.claims import Claim
from cdtutor.marking.comparing import Comparer
from cdtutor.marking.expressions import Shapeless, stem
from cdtutor.marking.path import State, spot
from cdtutor.marking.points import judge_point
from cdtutor.marking.results import judge_coordinate, judge_minimiser
from cdtutor.marking.setting import judge_eps, judge_formula, judge_gradient, judge_objective
from cdtutor.marking.stopping import judge_test
from cdtutor.marking.values import judge_fact, judge_slope, judge_value
from cdtutor.marking.verdicts import RESTATED, SKIPPED, UNLIKELY, WRONG, Finding, Reading, accepted, unchecked
from cdtutor.marking.working import judge_function
from cdtutor.notation.arithmetic import Undefined
from cdtutor.notation.numbers import ZERO
from cdtutor.notation.tree import Name, Negative, Num, Sum

_BEAM = 5
_MINIMISER = ("alpha", "lambda", "t", "a", "s", "h", "tau", "gamma", "beta", "mu", "theta")
_MEASURE = ("Delta", "delta", "d", "r", "D", "R", "rho", "epsilon")

Judge = Callable[[Comparer, State, Claim], Iterator[Reading]]


@dataclass(frozen=True)
class _Account:
    state: State
    cost: float = 0.0
    findings: tuple[Finding, ...] = ()
    before: "_Account | None" = None


def judge(c: Comparer, claims: Iterable[Claim]) -> tuple[list[Finding], State]:
    accounts = [_Account(State(c.problem, (spot(c.problem.start),)))]
    for claim in claims:
        found: list[_Account] = []
        for account in accounts:
            if not found or account.cost <= min(other.cost for other in found) + _margin(found):
                found += [_extended(account, reading, claim) for reading in _readings(c, account.state, claim)]
        accounts = _best(found)
    # A root that is never followed by the minimiser was meant to be the minimiser.
    account: _Account | None = min(accounts, key=lambda a: a.cost + (WRONG + SKIPPED) * bool(a.state.open and a.state.open.undecided))
    assert account
    state, backwards = account.state, []
    while account:
        backwards += reversed(account.findings)
        account = account.before
    return backwards[::-1], state


def _margin(accounts: list[_Account]) -> float:
    """How much dearer an account may be and still be kept: enough for one slip to be moved to an earlier line."""
    best = min(accounts, key=lambda account: account.cost).state
    return WRONG + UNLIKELY if (best.open and best.open.undecided) else UNLIKELY + SKIPPED


def _extended(account: _Account, reading: Reading, claim: Claim) -> _Account:
    state = replace(reading.state, said=frozenset({claim.text, *list(reading.state.said)[:20]})) if claim.kind in ("point", "number", "coordinate") and (claim.kind == "point" or reading.state.done == account.state.done) else reading.state
    return _Account(state, account.cost + reading.cost, reading.findings, account)


def _best(accounts: list[_Account]) -> list[_Account]:
    kept: dict[object, _Account] = {}
    limit = min(account.cost for account in accounts) + _margin(accounts)
    for account in sorted(accounts, key=lambda account: account.cost):
        state, search = account.state, account.state.search
        key = state.done, state.focus, state.trail[-1], state.problem.order, search and (search.index, search.frame, search.stage, search.undecided, search.base)
        if account.cost <= limit and len(kept) < _BEAM:
            kept.setdefault(key, account)
    return list(kept.values())


def _readings(c: Comparer, state: State, claim: Claim) -> list[Reading]:
    if claim.error:
        return [unchecked(state, claim, claim.error)]
    by_points = c.problem.line_search == "golden"
    try:
        readings = list(_JUDGES[claim.kind](c, state, claim)) if not (by_points and claim.kind in ("derivative", "equation", "formula")) else [Reading(state)]
    except InputError as error:
        return [unchecked(state, claim, error)]
    except (Undefined, Shapeless, KeyError, RecursionError):
        return [unchecked(state, claim, InputError("check.undecided"))]
    if readings:
        return readings
    is_quoted = claim.kind in ("formula", "objective") or (by_points and claim.kind == "number")
    return [Reading(state) if is_quoted else unchecked(state, claim, InputError("check.unplaced"))]


def _innocent(judges: Iterable[Judge], c: Comparer, state: State, claim: Claim, cost: float = RESTATED * 2) -> Iterator[Reading]:
    """What these judges can make of a claim without accusing it, since it may not be theirs to judge."""
    for own in judges:
        found = [r.dearer(cost) for r in own(c, state, claim) if r.findings and all(f.verdict in ("right", "follows") for f in r.findings)]
        yield from found
        if any(reading.cost < SKIPPED for reading in found):
            return


def _number(c: Comparer, state: State, claim: Claim) -> Iterator[Reading]:
    """A letter or a word equals a number. Only the search's own letter, or a usual one, is held to be α."""
    letter = stem(claim.subject.name) if claim.subject else ""
    theirs = stem(state.search.letter) if state.search and state.search.letter not in c.problem.variables else ""
    is_alpha = bool(letter) and (letter == theirs or letter in (_MINIMISER[:3] if theirs or state.open and state.open.stage else _MINIMISER))
    if is_alpha and c.problem.line_search != "golden":
        yield from judge_minimiser(c, state, claim)
        return
    judges: list[Judge] = [judge_minimiser, judge_value, judge_test, judge_fact]
    if letter in _MEASURE or letter.startswith("Delta"):
        judges = [judge_test, judge_fact, judge_minimiser]
    elif letter == "x":
        judges[:0] = [lambda c, state, claim, name=name: judge_coordinate(c, state, replace(claim, letter=name)) for name in c.problem.variables[:4]]  # type: ignore[misc]
    elif letter in ("g", "Q", "L"):
        judges = [judge_fact, *judges[:3]]
    yield from _innocent(judges, c, state, claim)


def _arithmetic(c: Comparer, state: State, claim: Claim) -> Iterator[Reading]:
    """Numbers on both sides: true or false in itself, and perhaps a step of the run as well."""
    chain = c.numbers(claim.links[1:], [c.written(claim.links[0]).values[0]], [], replace(state, slipped=False))
    known = list(_innocent([judge_test, judge_value], c, state, claim))
    yield from known
    if chain.fault is None or c.is_number(claim.links[0], c.written(claim.links[-1]).values[0]):
        yield accepted(state, claim, SKIPPED / 2)
    elif not known:
        yield Reading(state, chain.findings(claim, ("value", max(state.done - 1, 0)), mistake="value", expected=Num(chain.expected)), WRONG)


def _function(c: Comparer, state: State, claim: Claim) -> Iterator[Reading]:
    """In one of f's variables, it may also be true at every point, or at the optimum."""
    readings = list(judge_function(c, state, claim))
    yield from readings
    if any(reading.is_clean and reading.cost < RESTATED * 2 for reading in readings) or claim.letter not in c.problem.variables:
        return
    if claim.kind == "derivative":
        yield from _innocent([judge_formula], c, state, claim, 0)
    elif claim.kind == "restriction":
        yield from _innocent([judge_objective], c, state, claim, SKIPPED)
    elif claim.kind == "curvature":
        yield from _innocent([judge_fact], c, state, claim) if not any(link.letters for link in claim.links) else ()
    elif claim.kind == "equation" and not (state.open and state.open.stage) and (optimum := c.run.solution.analysis.optimum):
        residual = Sum((claim.links[0].node, Negative(claim.links[-1].node)))
        if c.dialect.value(residual, dict(zip(c.problem.variables, optimum.point, strict=True))) == ZERO:
            yield accepted(state, claim, UNLIKELY)


def _eps(c: Comparer, state: State, claim: Claim) -> Iterator[Reading]:
    """Some call the stopping measure ε too."""
    yield from judge_eps(c, state, claim)
    yield from _innocent([judge_test], c, state, replace(claim, subject=Name("d")), SKIPPED)


_JUDGES: dict[str, Judge] = {
    "objective": judge_objective,
    "formula": judge_formula,
    "gradient": judge_gradient,
    "eps": _eps,
    **dict.fromkeys(("line", "restriction", "derivative", "curvature", "equation"), _function),
    "coordinate": judge_coordinate,
    "number": _number,
    "point": judge_point,
    "value": judge_value,
    "slope": judge_slope,
    "test": judge_test,
    "arithmetic": _arithmetic,
}
