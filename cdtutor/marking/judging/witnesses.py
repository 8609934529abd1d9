"""The proofs that a claim is wrong. Nothing is called wrong without one."""

from itertools import islice

from cdtutor.marking.judging import slots
from cdtutor.marking.judging.costs import BACK, candidates
from cdtutor.marking.judging.positions import Placed, is_at
from cdtutor.marking.judging.record import Record
from cdtutor.marking.judging.remarks import DEFINITIONS, EITHER, is_listed, is_no_point, is_of_a_vector
from cdtutor.marking.judging.verdicts import Contradiction, OnlyAnswer, Witness
from cdtutor.marking.meaning.claims import Claim
from cdtutor.marking.meaning.names import key as name_of
from cdtutor.marking.reading.letters import stem
from cdtutor.marking.reading.words import has_words, says
from cdtutor.notation.tree import is_list, walk


def contradiction(record: Record, claim: Claim, filled: Placed | None) -> Witness | None:
    """A line that fills a slot has shown what its names meant, and after a slip what its f is."""
    flaw = claim.flaw
    if not flaw or not flaw.certain or claim.role == "objective":
        return None
    sources = [*flaw.term.sources, *flaw.other.sources]
    if filled:
        uses_own_f = filled.step.slipped and (flaw.term.uses_f or flaw.other.uses_f)
        if (sources or uses_own_f) and not filled.slip:
            return None
    elif (sources or record.is_miscopied) and (claim.is_of_optimum or claim.role in DEFINITIONS):
        return None
    is_step = filled and (filled.slip or filled.is_named)
    if not is_step and claim.role in DEFINITIONS and (flaw.term.letters or not _is_arithmetic(claim)):
        return None  # it may hold under a condition, or be laid out as no formula is
    is_label = all(flaw.other.written.parts) and not flaw.other.letters and claim.role in DEFINITIONS
    return None if is_label else Contradiction(max(sources, default=flaw.other.side.line))


def _is_arithmetic(claim: Claim) -> bool:
    """Whether it is one chain of plain numbers. A ± makes two, and brackets may be part of a matrix."""
    is_plain = not any(term.sources or (not term.uses_f and any(map(is_list, walk(term.node)))) for term in claim.terms)
    return is_plain and not any(EITHER.search(side.text) for side in claim.statement.sides)


def failed_slot(record: Record, i: int) -> Placed | None:
    """The slot that a claim of this shape would fill where it stands, if there is one. An empty one comes first."""
    claim, at = record.history[i].claim, record.history[i].at
    if claim.role not in slots.SLOTS or not claim.result:
        return None
    steps = filter(None, [at.step.previous, at.step, *islice(at.step.later(), len(at.step.first.start) + 1)])
    ranked = []
    for cost, option in candidates(claim, at, ((step, 0) for step in steps), BACK):
        if cost < BACK and _suits(option) and _comes_before(option, record.progress[i]):
            count = option.differences if claim.role == "point" else 0
            is_taken = any(j != i for j in record.fillers(option)) or (not option.step.index and i > 0 and count > 1)
            is_idle = not option.slot.earns and claim.role == "coordinate"
            ranked.append(((not option.step.is_asked, is_taken, is_idle, count, cost), option))
    return min(ranked, key=lambda each: each[0])[1] if ranked else None


def _suits(option: Placed) -> bool:
    """Whether the slot has the claim's label and shape."""
    claim, step, slot = option.claim, option.step, option.slot
    if slot not in slots.SLOTS[claim.role][0] or slot is slots.HEIGHT or not is_at(claim, step, slot):
        return False
    if not claim.result or (slot is slots.QUANTITY and not option.is_named):
        return False
    expected = slot.expected(step, option.key)
    return expected is not None and (slot is slots.EQUATION or len(expected.low) == len(claim.result.written.numbers))


def _comes_before(option: Placed, following: Placed | None) -> bool:
    if not following or following.step.index < option.at.step.index:
        return True
    if option.step.index != following.step.index:
        return option.step.index < following.step.index
    return option.slot.stage <= max(following.slot.stage, slots.STEP) or option.slot is slots.MEASURE


def of_failure(record: Record, i: int, failed: Placed) -> Witness | None:
    """It gives anew and otherwise what an earlier line gave, or it is the only answer for a slot that is due."""
    claim, statement = failed.claim, failed.claim.statement
    if (
        failed.slot.fits(failed.step, failed.key, claim)
        or claim.role == "curve"
        or not record.flow.bears_out(i, failed)
    ):
        return None
    if is_no_point(record, record.history[i]) or is_of_a_vector(record, i):
        return None
    is_tied = statement.column is not None or (claim.is_answer and failed.slot.stage >= slots.POINT)
    if others := [j for j in record.fillers(failed) if j != i]:
        other = record.history[others[0]].claim
        is_older = record.history[i].slot and claim.is_of_start
        is_said = others[0] < i and (is_tied or _says_again(failed, other)) and not is_older
        return Contradiction(other.line) if is_said else None
    return OnlyAnswer(claim.line) if is_tied or _is_due(record, i, failed) else None


def is_within_a_digit(failed: Placed) -> bool:
    """Whether it is off in its last place alone, after a rounded slip whose further digits nobody knows."""
    term, expected = failed.claim.result, failed.slot.expected(failed.step, failed.key)
    slip = failed.step.slip and failed.step.slip[0]
    is_rounded = isinstance(slip, Claim) and slip.result and slip.result.written.is_decimal
    if not (is_rounded and term and expected and term.written.is_decimal and failed.differences):
        return False
    return term.written.is_next_to(expected)


def _says_again(failed: Placed, other: Claim) -> bool:
    claim = failed.claim
    if claim.role == "value":
        return claim.flaw is not None and not claim.is_of_optimum
    is_same = claim.name and other.name and name_of(claim.name) == name_of(other.name)
    if claim.role != "point" or not claim.result or not failed.resembles:
        return False
    is_last = failed.step.index == len(failed.step.run.steps) - 1 and not (claim.name or claim.is_of_optimum)
    return bool(is_same or claim.is_starred) or (
        is_last and failed.differences == 1 and all(x != int(x) for x in claim.result.written.numbers)
    )


def _is_due(record: Record, i: int, failed: Placed) -> bool:
    """Whether an empty slot is this claim's: a mark hangs on it, or its label or the student's habit says so."""
    claim, step, slot, prose = failed.claim, failed.step, failed.slot, failed.claim.statement.before
    is_unknown = claim.role in ("step", "coordinate", "equation")
    is_usual = stem(claim.letter) in record.letters
    is_strange = is_unknown and not claim.letter.startswith("#") and not is_usual
    if is_listed(record, i) or (is_strange and record.shows(step, "result")):
        return False
    if claim.role in ("formula", "direction"):
        return slot is slots.QUANTITY
    is_owed, is_habit = record.is_owed(step, slot), record.is_habit(failed)
    if claim.role == "point":
        is_labelled = bool(claim.name and step.index) or (is_owed and not has_words(prose))
        return (is_labelled or failed.resembles) and (is_owed or not says("supposed", prose))
    if is_owed:
        return claim.role != "distance" or is_habit or record.run.problem.eps is not None
    if claim.role == "step" and stem(claim.letter) not in record.unknowns:
        return False  # a letter of their own, which has been α only by chance
    if is_unknown and not (slot.earns and is_usual and (is_habit or not has_words(prose))):
        return False
    return not says("supposed", prose)


def _stops_short(record: Record, i: int) -> bool:
    """Whether the work never comes back from this claim to the last result that was due and given."""
    reached = min(record.flow.reached[i], len(record.run.steps) - 1)
    return all(placed.step.index < reached for placed in record.history[i : i + 200] if placed.slot)


def is_stray(record: Record, i: int) -> bool:
    """Whether it is true only of an earlier step, to which neither its label nor its neighbours return."""
    placed = record.history[i]
    claim, step, slot, at = placed.claim, placed.step, placed.slot, placed.at
    if claim.role == "point" and slot in (slots.CHANGE, slots.GRADIENT):
        return True
    if claim.statement.column and slot in (slots.LEVEL, slots.MEASURE) and step.index != at.step.index:
        is_beside = (
            i and record.history[i - 1].claim.line == claim.line and record.history[i - 1].step.index == step.index
        )
        is_at_rest = step.first.move.point == at.step.first.move.point  # so the row may be either's
        return record.keeps_to_its_row(claim.statement.column) and not (
            is_beside or is_at_rest or slot.fits(at.step, placed.key, claim)
        )
    if claim.is_answer and claim.role == "coordinate" and _stops_short(record, i):
        return True
    is_last = step.index == at.step.index - 1
    is_start = is_last and at.stage < slots.STEP and slot.stage >= slots.POINT
    if (step.index >= at.step.index and not placed.is_glance) or is_start or claim.is_proved or claim.is_untold:
        return False
    if step.index == len(record.run.steps) - 1 < at.step.index and not (step.slipped and record.run.problem.eps):
        return False  # after more work than was asked for, it is still the answer
    if claim.is_answer and not step.index:
        return True
    later = record.history[i : i + 200]
    if slot is slots.RESTRICTION and is_last and not any(p.slot.earns and p.step.index > at.step.index for p in later):
        failed = failed_slot(record, i)
        return failed is not None and record.is_owed(failed.step, slots.ALPHA)
    if claim.statement.column or slot not in (slots.REACHED, slots.LEVEL, slots.MEASURE, slots.ALPHA, slots.COORDINATE):
        return False
    names = (record.history[j].claim.name for j in record.fillers(placed) if j < i)
    is_indexed = claim.name and (
        claim.name.label or (claim.role != "coordinate" and claim.name.name != stem(claim.name.name))
    )
    if is_indexed and claim.name in names:
        return False
    following = next((p for p in later[1:6] if p.slot and p.claim.role == claim.role), None)
    return not (following and step.index + (following.key == placed.key) <= following.step.index <= at.step.index)
