"""The parts of a report that follow another run: another method, another start or another problem."""

from bisect import bisect
from collections.abc import Collection, Hashable, Iterator, Mapping, Sequence
from itertools import groupby, pairwise

from cdtutor.errors import InputError
from cdtutor.marking.judging import mistakes, slots
from cdtutor.marking.judging.facts import Facts
from cdtutor.marking.judging.positions import Placed
from cdtutor.marking.judging.record import Record
from cdtutor.marking.judging.verdicts import Aside, Contradiction, Finding, Follows, Right, Unchecked, Wrong
from cdtutor.marking.meaning.claims import Claim
from cdtutor.marking.meaning.rounding import Range
from cdtutor.marking.reading.words import has_words
from cdtutor.problems.problem import Problem

_FEW = 4  # slips that may end the run's own part


def is_another_problem(record: Record, found: Sequence[Finding]) -> bool:
    """It has neither this f and start nor right steps of this run, and no one miscopied number explains that."""
    right = [f for f in found if isinstance(f.verdict, Right) and f.step]
    is_stated = {slots.OBJECTIVE, slots.REACHED} <= {f.slot for f in right} and not record.is_miscopied
    steps = sum(bool(f.slot.earns and f.step and f.step.index) for f in right)
    if is_stated or steps > _by_chance(record.run.problem, found):
        return False
    weight = 0
    for claim, verdict, step, slot, key in found:
        if claim.result and claim.role == "objective" and isinstance(verdict, Wrong | Unchecked):
            weight += 1 if mistakes.is_miscopy(record.run.problem, claim.result) else 2
        elif claim.result and isinstance(verdict, Wrong) and slot and step:
            expected = None if step.index else slot.expected(step, key)
            is_step = bool(slot.earns) and not isinstance(verdict.witness, Contradiction)
            weight += len(list(claim.result.written.differences(expected))) if expected else is_step
    return weight > 1


def _by_chance(problem: Problem, found: Sequence[Finding]) -> int:
    """How many right steps prove nothing. Under another f, small numbers meet, so they must outnumber the rest."""
    stated = [f for f in found if f.claim.role == "objective"]
    others = (f.claim.result for f in stated if isinstance(f.verdict, Wrong | Unchecked) and f.claim.result)
    if any(isinstance(f.verdict, Right) for f in stated) or all(mistakes.is_miscopy(problem, f) for f in others):
        return 0
    return sum(isinstance(f.verdict, Wrong | Unchecked | Follows) for f in found if f.claim.role != "objective")


def without_other_runs(
    record: Record, facts: Facts, found: Sequence[Finding], openings: Collection[int]
) -> list[Finding]:
    """`openings` are the lines that may open a part. One that may hold the answer for a mark is left to a person."""
    history, result = record.history, list(found)
    lines = sorted(openings)
    passed = [0, *(bisect(lines, placed.claim.line) for placed in history)]
    starts = {i for i, (before, now) in enumerate(pairwise(passed)) if now > before}
    needed = _needed(history, found)
    own = {history[i].claim for i in needed}
    misses = {i: 1 + _is_a_rival(facts, f) for i, f in enumerate(found) if _is_miss(history[i], f, own)}
    tables = [placed.claim.statement.column and placed.claim.statement.column[0] for placed in history]
    starts |= {i for i, (before, now) in enumerate(pairwise([None, *tables])) if now and now != before}
    starts |= {i for i in misses if has_words(history[i].claim.statement.before)}
    for part in _foreign(history, misses, needed, starts):
        wrong = (found[i] for i in part if isinstance(found[i].verdict, Wrong))
        is_due = any(f.step and (record.is_owed(f.step, f.slot) or _comes_next(record, part[0], f)) for f in wrong)
        for i in part:
            verdict = Unchecked(InputError("check.unplaced")) if is_due and i in misses else Aside()
            result[i] = Finding(found[i].claim, verdict)
    return result


def _comes_next(record: Record, i: int, finding: Finding) -> bool:
    """Whether it is the result that the work had come to. A later one may be just a remark on the optimum."""
    step = finding.step if finding.slot.earns == "result" else None
    return step is not None and step.is_asked and step.index == record.flow.reached[i] + 1


def _is_miss(placed: Placed, finding: Finding, own: set[Claim]) -> bool:
    """Whether it speaks against this being the question's run. A slip in arithmetic does not.

    Nor does what follows from one of the run's `own` slips, or f at a miscopied point.
    """
    claim, verdict = finding.claim, finding.verdict
    if isinstance(verdict, Wrong) and isinstance(verdict.witness, Contradiction) and claim.flaw and not placed.slip:
        return claim.role in ("point", "coordinate", "step")
    if isinstance(verdict, Follows):
        return finding.slot.stage <= slots.POINT and not (placed.step.slip and placed.step.slip[0] in own)
    return isinstance(verdict, Wrong | Unchecked) and not claim.error and not _is_the_end_miscopied(placed)


def _is_the_end_miscopied(placed: Placed) -> bool:
    """No other run would have all but one coordinate of the last point, unless they are whole numbers."""
    claim, end = placed.claim, placed.step.run.path[-1]
    if claim.role != "point" or not claim.result or len(claim.result.written.numbers) != len(end):
        return False
    wrong = list(claim.result.written.differences(Range(end, end)))
    return len(wrong) == 1 and any(x != int(x) for i, x in enumerate(end) if i not in wrong)


def _is_a_rival(facts: Facts, finding: Finding) -> bool:
    """Whether a point is another method's first, or is unlike the run's and has a row that is named and not counted."""
    claim, _, step, slot, key = finding
    label = claim.statement.before if claim.statement.column and slot is slots.REACHED else ""
    expected = step and label.strip().replace(" ", "").isalpha() and slot.expected(step, key)
    if expected and claim.result and len(list(claim.result.written.differences(expected))) == len(expected.low) > 1:
        return True
    return facts.is_of_another_method(claim)


def _needed(history: Sequence[Placed], found: Sequence[Finding]) -> set[int]:
    """The claims that a mark rests on: the first right one for each, or failing that the first, with its slips."""
    best: dict[Hashable, tuple[bool, int]] = {}
    for i, (claim, verdict, step, slot, _) in enumerate(found):
        if step and step.index and step.is_asked and slot.earns not in ("", "formula") and not claim.is_untold:
            mark, rank = (step.index, slot.earns), (not isinstance(verdict, Right), i)
            best[mark] = min(best.get(mark, rank), rank)
    needed = {i for _, i in best.values() if history[i].slot}
    slips = {placed.claim: i for i, placed in enumerate(history) if placed.slip}
    for i in reversed(range(len(history))):
        if i in needed and (slip := history[i].step.slip) and slip[0] in slips:
            needed.add(slips[slip[0]])
    return needed


def _foreign(
    history: Sequence[Placed], misses: Mapping[int, int], needed: set[int], openings: set[int]
) -> Iterator[list[int]]:
    """Each stretch, from a heading or a new start on, that the run does not need and that mostly fails to follow it."""
    for is_needed, group in groupby(range(len(history)), key=needed.__contains__):
        stretch = list(group)
        failing = [i for i in stretch if i in misses]
        if is_needed or not failing:
            continue
        starts = [i for i in stretch if i <= failing[0] and (not i or i in openings or _starts_again(history[i]))]
        starts = starts[-1:] or [i for i in stretch if i in openings and i <= failing[:_FEW][-1]]
        if not starts and len(failing) < _FEW:
            continue
        first = (starts or failing)[0]
        part = range(first, next((i for i in stretch if i > failing[-1] and i in openings), stretch[-1] + 1))
        cuts = [first, *(i for i in part[1:] if i in openings), part.stop]
        sections = (range(*ends) for ends in pairwise(cuts))
        rest = [i for each in sections if not _follows_the_run(history, misses, each) for i in each]
        if sum(misses.get(i, 0) for i in rest) >= 2 and not _follows_the_run(history, misses, rest):
            yield rest


def _follows_the_run(history: Sequence[Placed], misses: Mapping[int, int], claims: Sequence[int]) -> bool:
    """Any method's last points are like the run's, so its points that were passed over count against it."""
    echoes = sum(i not in misses and _is_echo(history[i]) for i in claims)
    passed = sum(i not in misses and history[i].claim.role == "point" and not history[i].slot for i in claims)
    return echoes - passed >= 2 * max(sum(misses.get(i, 0) for i in claims), 1)


def _starts_again(placed: Placed) -> bool:
    return not placed.step.index and placed.slot is slots.REACHED


def _is_echo(placed: Placed) -> bool:
    """Whether it says again something that the run has found. A number with no name may do that by chance."""
    return bool(placed.step.index) and placed.slot.stage >= slots.STEP and not placed.claim.is_untold
