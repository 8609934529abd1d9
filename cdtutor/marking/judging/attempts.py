"""Lines that set out to give a result, and gave none that could be judged. No mark is lost in silence."""

from bisect import bisect
from collections.abc import Collection, Iterator, Sequence

from cdtutor.errors import InputError
from cdtutor.marking.judging import slots
from cdtutor.marking.judging.record import Record
from cdtutor.marking.judging.remarks import NUMERAL
from cdtutor.marking.judging.verdicts import Aside, Finding, Unchecked
from cdtutor.marking.meaning.claims import Claim
from cdtutor.marking.meaning.names import STEPS
from cdtutor.marking.reading.document import Reading
from cdtutor.marking.reading.letters import stem
from cdtutor.marking.reading.statements import Statement
from cdtutor.notation.tree import Name, Power


def with_attempts(found: list[Finding], record: Record, reading: Reading, doubts: Collection[int]) -> list[Finding]:
    """Each is left to a person, if it stands where a result is due that no other line gives.

    The lines that their file's reader `doubts` already are.
    """
    attempts = {each.line: each for each in _attempts(found, record, reading) if each.line not in doubts}
    doubt = Unchecked(InputError("check.no-result"))
    kept = [f for f in found if not (isinstance(f.verdict, Aside) and f.claim.statement.line in attempts)]
    return kept + [Finding(Claim(statement, "unreadable"), doubt) for statement in attempts.values()]


def _attempts(found: Sequence[Finding], record: Record, reading: Reading) -> Iterator[Statement]:
    heard = {id(f.claim.statement) for f in found if not isinstance(f.verdict, Aside) or _has_a_value(f.claim)}
    results = [f for f in found if f.step and f.slot.earns == "result"]
    answered = {f.step.index for f in results if f.step}
    ends = {f.step.round for f in results if f.step and f.slot is slots.REACHED and f.step.ends_round}
    reached = sorted((f.claim.line, f.step.index) for f in results if f.step)
    for statement in reading.statements:
        if id(statement) not in heard and _is_like_a_result(statement, record, reading):
            before = bisect(reached, statement.line, key=lambda each: each[0])
            index = reached[before - 1][1] + 1 if before else 1
            if index < len(record.run.steps) and index not in answered and record.run.steps[index].round not in ends:
                yield statement


def _has_a_value(claim: Claim) -> bool:
    return claim.result is not None and not claim.result.letters


def _is_like_a_result(statement: Statement, record: Record, reading: Reading) -> bool:
    """A coordinate, a step or a point is said to equal something with a number in it."""
    first, *rest = statement.sides
    subject = next((node.base if isinstance(node, Power) else node for node in first.readings), None)
    if not isinstance(subject, Name) or subject.primes or not rest or rest[0].relation not in "=≈":
        return False
    is_known = stem(subject.name) in {"X", "alpha", *(STEPS & record.letters)}
    return (is_known or reading.letters.coordinate(subject) is not None) and bool(NUMERAL.search(rest[-1].text))
