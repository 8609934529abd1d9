"""Lines that set out to give a result, and gave none that could be judged. No mark is lost in silence."""

import re
from bisect import bisect
from collections.abc import Collection, Iterator, Sequence
from itertools import chain, islice, takewhile
from operator import itemgetter

from gmpy2 import mpq

from cdtutor.errors import InputError
from cdtutor.marking.judging import slots
from cdtutor.marking.judging.record import Record
from cdtutor.marking.judging.remarks import NUMERAL
from cdtutor.marking.judging.steps import Step
from cdtutor.marking.judging.verdicts import Aside, Finding, Right, Unchecked, Wrong
from cdtutor.marking.meaning.claims import Claim
from cdtutor.marking.meaning.names import STEPS
from cdtutor.marking.reading.document import Reading
from cdtutor.marking.reading.letters import stem
from cdtutor.marking.reading.statements import Side, Statement
from cdtutor.notation.numbers import Number
from cdtutor.notation.tree import Name, Power

_DECIMAL = re.compile(r"(?<![\w.])(?!0,0\b)([0-9]{1,12})[.,]([0-9]{1,16})")
_FARTHEST, _FARTHEST_BACK = 6, 24  # steps


def with_attempts(found: list[Finding], record: Record, reading: Reading, doubts: Collection[int]) -> list[Finding]:
    """Each is left to a person, if it stands where a result is due that no other line gives.

    The lines that their file's reader `doubts` already are.
    """
    gaps = _Gaps(found, record)
    heard = {id(f.claim.statement) for f in found if not isinstance(f.verdict, Aside) or _has_a_value(f.claim)}
    shaped = (s for s in reading.statements if id(s) not in heard and _is_like_a_result(s, record, reading))
    attempts = {
        line: Statement((Side("", line, text.strip()),))
        for line, text in _unread(found, record).items()
        if gaps.are_mentioned(line, text)
    }
    attempts |= {each.line: each for each in shaped if gaps.after(each.line)}
    attempts = {line: each for line, each in attempts.items() if line not in doubts}
    doubt = Unchecked(InputError("check.no-result"))
    kept = [f for f in found if not (isinstance(f.verdict, Aside) and f.claim.statement.line in attempts)]
    unjudged = (Finding(Claim(statement, "unreadable"), doubt) for statement in attempts.values())
    return [*_excused(kept, sorted(filter(gaps.after, attempts))), *unjudged]


class _Gaps:
    """The steps and the stopping tests of the run that no line answers for."""

    def __init__(self, found: Sequence[Finding], record: Record) -> None:
        results = [(f.claim.line, f.step, f.slot) for f in found if f.step and f.slot.earns == "result"]
        self.reached = [(0, record.run.steps[0]), *sorted(((n, step) for n, step, _ in results), key=itemgetter(0))]
        self.answered = {step.index for _, step, _ in results}
        self.ends = {step.round for _, step, slot in results if slot is slots.REACHED and step.ends_round}
        self.tested = {f.step.round for f in found if f.step and f.slot is slots.MEASURE}
        self.problem = record.run.problem

    def after(self, line: int) -> list[Step]:
        """The steps that come straight after the last result above this line."""
        last = self._last(line - 1)
        later = takewhile(self._is_open, last.later()) if last.index + 1 not in self.answered else ()
        return list(islice(later, _FARTHEST))

    def are_mentioned(self, line: int, text: str) -> bool:
        """Whether the text has a decimal that is what one of them comes to."""
        written = [(mpq(f"{whole}.{part}"), mpq(1, 10 ** len(part))) for whole, part in _DECIMAL.findall(text)]
        due = list(self._numbers(line)) if written else ()
        # One place alone is too often right by chance, unless it is exact.
        return any(2 * abs(x - abs(y)) <= unit * (unit < 0.1) for x, unit in written for y in due)

    def _numbers(self, line: int) -> Iterator[Number]:
        for step in self.after(line):
            if end := slots.REACHED.expected(step, None):
                yield from (y for x, y in zip(step.first.start, end.low, strict=True) if x != y)
        last = self._last(line)
        for step in islice(chain([last], last.earlier()), _FARTHEST_BACK) if self.problem.eps else ():
            is_untested = step.index and step.is_asked and step.ends_round and step.round not in self.tested
            if is_untested and (size := slots.MEASURE.expected(step, self.problem.stop)):
                yield from (*size.low, *size.high)

    def _last(self, line: int) -> Step:
        return self.reached[bisect(self.reached, line, key=itemgetter(0)) - 1][1]

    def _is_open(self, step: Step) -> bool:
        return step.is_asked and step.index not in self.answered and step.round not in self.ends


def _unread(found: Sequence[Finding], record: Record) -> dict[int, str]:
    """The lines without what has been judged. A table's cells are judged by their columns."""
    texts = dict(record.texts)
    for claim in (f.claim for f in found if not isinstance(f.verdict, Aside)):
        for side in claim.statement.sides:
            for line in {side.line, *side.lines} & texts.keys():
                is_found = side.text in texts[line] and not claim.statement.column
                texts[line] = texts[line].replace(side.text, " ", 1) if is_found else ""
    return texts


def _excused(found: Sequence[Finding], unread: Sequence[int]) -> Iterator[Finding]:
    """What comes after a result that was not read may follow from it."""
    last = 0  # the line of the last right result
    for finding in found:
        claim, verdict = finding.claim, finding.verdict
        is_after = bisect(unread, last) < bisect(unread, claim.line)
        if is_after and isinstance(verdict, Wrong) and not (claim.flaw and claim.flaw.certain):
            yield finding._replace(verdict=Unchecked(InputError("check.after-a-doubt")))
        else:
            yield finding
        last = claim.line if isinstance(verdict, Right) and finding.slot.earns == "result" else last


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
