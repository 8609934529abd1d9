"""From an alignment to the verdicts on a whole hand-in."""

from collections import defaultdict
from collections.abc import Collection, Hashable, Iterator, Mapping, Sequence
from typing import NamedTuple

from cdtutor.errors import InputError
from cdtutor.marking.judging import parts, witnesses
from cdtutor.marking.judging.decisions import Decisions
from cdtutor.marking.judging.facts import Facts
from cdtutor.marking.judging.hearing import Hearing
from cdtutor.marking.judging.record import Record
from cdtutor.marking.judging.verdicts import Aside, Finding, Follows, Right, Ruling, Settled, Unchecked, Wrong
from cdtutor.marking.meaning.claims import Claim
from cdtutor.marking.reading.words import says

_LOOK_BACK = 50  # claims


class Lines(NamedTuple):
    """Those that their reader could not vouch for, those that may open a part, and those that a teacher has settled."""

    doubts: Mapping[int, InputError]
    openings: Collection[int]
    settled: Settled


def findings(record: Record, facts: Facts, lines: Lines) -> list[Finding]:
    hearing = Hearing(record, facts)
    found = Decisions(record.run, record.texts).heard([hearing.finding(i) for i in range(len(record.history))])
    if set(lines.settled.values()) <= {"aside"} and parts.is_another_problem(record, found):
        doubt = Unchecked(InputError("check.another-problem"))
        return [Finding(f.claim, f.verdict if isinstance(f.verdict, Aside) else doubt) for f in found]
    found = parts.without_other_runs(record, facts, found, lines.openings)
    found = list(_once([_excused(i, found, record.texts, lines) for i in range(len(found))]))
    return _ruled(_with_a_cause(found), hearing, lines.settled)


def _excused(i: int, found: Sequence[Finding], texts: Mapping[int, str], lines: Lines) -> Finding:
    """No witness stands on a line that may have been misread, or that its writer took back."""
    finding = found[i]
    claim, verdict = finding.claim, finding.verdict
    if doubt := next((lines.doubts[side.line] for side in claim.statement.sides if side.line in lines.doubts), None):
        return finding if isinstance(verdict, Aside) and not finding.slot else Finding(claim, Unchecked(doubt))
    if not isinstance(verdict, Wrong | Unchecked) or claim.error:
        return finding
    after = next((f for f in found[i + 1 : i + 3] if f.claim.role == claim.role), None)
    if after and isinstance(after.verdict, Right | Follows) and after.claim.letter == claim.letter:
        between = [texts.get(line, "") for line in range(claim.line + 1, after.claim.line)[:3]]
        if says("retraction", " ".join([claim.statement.after, *between, after.claim.statement.before])):
            return Finding(claim, Aside())
    is_proved_false = claim.flaw and claim.flaw.certain
    if isinstance(verdict, Wrong) and not is_proved_false and _follows_a_doubt(i, found, lines):
        return Finding(claim, Unchecked(InputError("check.after-a-doubt")))
    return finding


def _follows_a_doubt(i: int, found: Sequence[Finding], lines: Lines) -> bool:
    """Whether a line that could not be read stands between this one and the last result."""
    since = 0
    for earlier in reversed(found[max(i - _LOOK_BACK, 0) : i]):
        line = earlier.claim.line
        if earlier.claim.error and lines.settled.get(line) != "right":
            return True
        if earlier.slot.earns == "result" and line not in lines.doubts:
            since = line
            break
    return any(since < line < found[i].claim.line for line in lines.doubts)


def _once(found: Sequence[Finding]) -> Iterator[Finding]:
    """A slip that is said again, or a wrong habit that is kept up, is charged once."""
    seen: set[Hashable] = set()
    last = None  # the claim before, if it was wrong
    for finding in found:
        claim, verdict = finding.claim, finding.verdict
        marks: set[Hashable] = set()
        if isinstance(verdict, Wrong | Unchecked) and claim.result:
            marks.add((claim.role, claim.letter.startswith("#") and claim.letter, claim.result.written.numbers))
        if isinstance(verdict, Wrong) and (
            verdict.mistake == "rounding" or (verdict.mistake == "norm" and verdict.detail)
        ):
            marks.add((verdict.mistake, verdict.detail))
        if isinstance(verdict, Wrong) and claim.is_answer and claim.role == "coordinate":
            marks.add(("answer", claim.line))  # its coordinates are one point
        is_copied = last is not None and isinstance(verdict, Wrong) and _goes_on_with(claim, last)
        yield finding._replace(verdict=Follows()) if marks & seen or is_copied else finding
        last = claim if isinstance(verdict, Wrong) else None
        seen |= marks if isinstance(verdict, Wrong) else set()


def _goes_on_with(claim: Claim, slip: Claim) -> bool:
    """Whether a result has the number that a side calculation has just got wrong."""
    if not (slip.is_untold and slip.result and claim.result and claim.role in ("point", "coordinate", "step")):
        return False
    return set(slip.result.written.numbers) <= set(claim.result.written.numbers)


def _with_a_cause(found: list[Finding]) -> list[Finding]:
    """Nothing follows from nothing: if its slip was set aside, a person looks."""
    first = next((i for i, f in enumerate(found) if isinstance(f.verdict, Follows)), None)
    if first is not None and not any(isinstance(f.verdict, Wrong | Unchecked) for f in found):
        found[first] = found[first]._replace(verdict=Unchecked(InputError("check.unplaced")))
    return found


def _ruled(found: list[Finding], hearing: Hearing, settled: Settled) -> list[Finding]:
    """The teacher has the last word. A line that they call wrong has one slip: where it was doubted, or last."""
    record, on_line = hearing.record, defaultdict(list)
    for i, finding in enumerate(found if settled else ()):
        for line in {n for side in finding.claim.statement.sides for n in side.lines or (side.line,)}:
            on_line[line].append(i)
    for line, verdict in settled.items():
        doubted = [i for i in on_line[line] if isinstance(found[i].verdict, Wrong | Unchecked)]
        is_charged = any(isinstance(found[i].verdict, Wrong) for i in doubted)
        slips = (doubted[:1] or on_line[line][-1:]) if verdict == "wrong" and not is_charged else []
        for i in {*doubted, *slips}:
            placed = record.history[i]
            placed = placed if placed.slot else witnesses.failed_slot(record, i) or placed
            if i in slips:
                found[i] = hearing.accused(placed, Ruling(line))
            elif verdict == "right" or isinstance(found[i].verdict, Unchecked):
                found[i] = Finding(placed.claim, Right(), placed.step if placed.slot else None, placed.slot, placed.key)
    return found
