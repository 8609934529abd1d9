"""The ways to take one text: with its doubtful lines read otherwise, or as work on the problem in another form."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from functools import cache, lru_cache, partial
from operator import attrgetter
from typing import NamedTuple

from cdtutor.descent.solve import solve
from cdtutor.errors import InputError
from cdtutor.marking.judging.align import align
from cdtutor.marking.judging.attempts import with_attempts
from cdtutor.marking.judging.facts import Facts
from cdtutor.marking.judging.findings import Lines, findings
from cdtutor.marking.judging.record import Record
from cdtutor.marking.judging.remarks import is_harmless
from cdtutor.marking.judging.series import is_settled, learnt
from cdtutor.marking.judging.steps import Run
from cdtutor.marking.judging.verdicts import Finding, Settled, Unchecked, Wrong
from cdtutor.marking.meaning.claims import Claim
from cdtutor.marking.meaning.evaluate import claims
from cdtutor.marking.meaning.names import STEPS
from cdtutor.marking.meaning.scope import Scope
from cdtutor.marking.reading.document import Document
from cdtutor.marking.reading.letters import listed_order, stem
from cdtutor.marking.reading.prose import count_of
from cdtutor.marking.reading.rewrites import rewritten
from cdtutor.marking.reading.words import has_words, is_a_title
from cdtutor.problems.problem import Problem

_OVERRUN = 20  # steps


class Interpretation(NamedTuple):
    findings: list[Finding]
    cost: float
    facts: Facts
    named: Problem  # whose objective is called f

    @property
    def faults(self) -> int:
        return sum(isinstance(finding.verdict, Wrong | Unchecked) for finding in self.findings)

    def may_gain(self, changed: set[int]) -> bool:
        """Whether another reading of these lines touches one that has failed."""
        failed = (f.claim for f in self.findings if isinstance(f.verdict, Wrong | Unchecked))
        return any(
            side.line + near in changed for claim in failed for side in claim.statement.sides for near in (-1, 0, 1)
        )

    @property
    def lines(self) -> set[int]:
        return {finding.claim.line for finding in self.findings if finding.verdict.name != "aside"}


@lru_cache(maxsize=128)
def _prepared(problem: Problem, restated: Problem | None = None) -> Facts:
    """A class hands in many answers to one problem, or one each to its variants."""
    return Facts(Run(solve(problem), restated))


def _restatements(problem: Problem, text: str) -> Iterator[tuple[Facts, Problem]]:
    """Other forms in which the same problem may have been worked, each with the one whose objective is called f."""
    if problem.objective.symbols:
        return
    if problem.maximise:
        facts = _prepared(problem, problem.minimising)
        yield from ((facts, named) for named in (problem, problem.minimising))
    order = listed_order(problem.variables, text)
    if order != tuple(problem.variables) and problem.along_axes:
        with suppress(InputError):
            facts = _prepared(problem, _reordered(problem, order))
            yield facts, facts.problem


@lru_cache(maxsize=16)
def _reordered(problem: Problem, order: tuple[str, ...]) -> Problem:
    names = problem.variables
    keys = {**problem.keys, "variables": list(order), "start": [problem.start[names.index(name)] for name in order]}
    if "order" in keys or problem.method not in ("steepest", "gradient", "newton", "conjugate"):
        keys["order"] = [names[i] for i in problem.order]
    return Problem.parse(**keys)


def likeliest(problem: Problem, document: Document, settled: Settled) -> Interpretation:
    """A line is accused only if no other way to read the text makes better sense of the work."""
    text, facts = document.text, _prepared(problem)
    best = _interpreted(facts, facts.problem, document, text, settled)
    others = (_interpreted(*each, document, text, settled) for each in _restatements(problem, text))
    best = min([best, *others], key=attrgetter("faults", "cost"))
    for doubt in document.doubts(facts.problem.variables):
        if best.faults and best.may_gain(document.changes(text, changed := rewritten(text, [doubt]))):
            other = _interpreted(best.facts, best.named, document, changed, settled)
            # A reading must not come cheap by finding less to judge.
            if (other.faults, other.cost) < (best.faults, best.cost) and (
                other.lines >= best.lines or other.cost < best.cost - 4 * len(best.lines - other.lines)
            ):
                text, best = changed, other
    return best


def _named(claim: Claim, run: Run) -> Claim:
    """ρ is the method's own, although a definition of S(ρ, λ) has made it look like an unknown."""
    is_own = claim.role == "step" and stem(claim.letter) in run.numbers - STEPS
    return replace(claim, role="number") if is_own else claim


def _interpreted(facts: Facts, named: Problem, document: Document, text: str, settled: Settled) -> Interpretation:
    run = facts.run
    reading = document.read(text, named.variables, run.data, run.path, run.data.values())
    found = list(claims(reading.statements, Scope(named, run.data, reading.letters), named.eps))
    texts = dict(reading.texts)
    # A program that prints every hundredth point soon passes the end of the run that was set.
    late = {line for line, each in texts.items() if count_of(each) > len(run.steps) + _OVERRUN}
    found = [replace(claim, role="remark") if claim.line in late else _named(claim, run) for claim in found]
    harmless = cache(partial(is_harmless, facts=facts))
    stated = {side.line for statement in reading.statements for side in statement.sides}
    openings = sorted(document.headings | {n for n, each in texts.items() if n not in stated and has_words(each)})
    account = align(run, found, harmless, openings)
    history = learnt(first := account.history())
    if not all(map(is_settled, first, history, strict=False)):
        account = align(run, [placed.claim for placed in history], harmless, openings)
        history = account.history()
    doubtful = (line for line in document.lines if line.doubt and line.place.line not in settled)
    doubts = {line.place.line: InputError(f"handins:doubt.{line.doubt}") for line in doubtful}
    titles = (line for line, each in texts.items() if line not in stated and is_a_title(each))
    record = Record(facts, history, texts, {*openings, *titles})
    heard = findings(record, facts, Lines(doubts, openings, settled))
    return Interpretation(with_attempts(heard, record, reading, doubts), account.cost, facts, named)
