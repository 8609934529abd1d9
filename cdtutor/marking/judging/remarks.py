"""What fills no slot and needs none: true remarks, and definitions."""

import re
from operator import attrgetter

from cdtutor.marking.judging import slots
from cdtutor.marking.judging.facts import Facts
from cdtutor.marking.judging.positions import Placed
from cdtutor.marking.judging.record import Record
from cdtutor.marking.judging.steps import attempted
from cdtutor.marking.meaning.claims import UNTOLD, Claim
from cdtutor.marking.meaning.rounding import Range
from cdtutor.marking.reading.letters import stem
from cdtutor.marking.reading.words import has_words, says
from cdtutor.notation.tree import Num, Power, walk

DEFINITIONS = (*UNTOLD, "remark", "field")
_FULL_STOP = re.compile(r"\. |。")
_INEQUALITY = re.compile(r"(?<![-=<])[<>](?![-=>])|[≤≥]")
EITHER = re.compile(r"[±∓]|\+/?-|\\pm")
NUMERAL = re.compile(r"(?<![\w^_])(?<![_^]\{)(?<!\^\{\()[0-9]")


def is_harmless(claim: Claim, facts: Facts) -> bool:
    """Whether it is a definition, or true as it stands."""
    if claim.role == "number" and claim.name and stem(claim.name.name) in facts.run.numbers:
        return False
    if claim.role in DEFINITIONS or claim.role not in slots.SLOTS or claim.role == "curve":
        return True
    if claim.role == "datum" and not (claim.result and claim.result.shape != (1, 1)):
        return True
    if claim.role == "objective" and not (claim.name and stem(claim.name.name) in "fF"):
        return True
    is_told = claim.role not in ("point", "value") or claim.is_starred or bool(claim.statement.before.strip(" $,;"))
    return (claim.is_proved and claim.role != "test") or is_rounded(claim) or (is_told and is_fact(claim, facts))


def is_rounded(claim: Claim) -> bool:
    """Whether it is a trial of f or φ that is true if the numbers put in were rounded."""
    return bool(claim.flaw and claim.flaw.by_digits and claim.argument and claim.role in ("probe", "value"))


def is_fact(claim: Claim, facts: Facts) -> bool:
    """An f that stands beside a point is f there, unless it is called the least."""
    is_pinned = claim.flaw and claim.role == "value" and not claim.is_of_optimum
    return not is_pinned and facts.include(claim)


def is_aside(record: Record, facts: Facts, i: int, failed: Placed | None) -> bool:
    """Whether a claim that is neither shown true nor refuted is no step at all, so that nobody need look."""
    placed = record.history[i]
    claim = placed.claim
    is_rough = claim.flaw and claim.flaw.by_digits and not failed
    if is_rough or is_supposed(record, placed):
        return True
    if claim.role in DEFINITIONS:
        return not (_is_false(claim) or (failed and failed.is_named))
    if is_no_point(record, placed) or is_of_a_vector(record, i) or (failed and _is_afterthought(record, failed)):
        return True
    is_strange = stem(claim.letter) not in record.letters and not claim.letter.startswith("#")
    match claim.role:
        case "point":
            return _is_other_vector(record, facts, i)
        case "formula":
            is_a_case = _INEQUALITY.search(record.text(placed))
            return (
                bool(is_a_case)
                or facts.is_term(claim)
                or not NUMERAL.search("".join(side.text for side in claim.statement.sides))
            )
        case "curve" if not claim.name:
            is_in_passing = bool(claim.statement.before.strip(" $")) and not (
                _has_a_power(claim) and _is_owed(record, failed)
            )
            if failed and _is_like_working(record, failed):
                return False
            return not failed or bool(record.fillers(failed)) or is_in_passing
        case "curve":
            return stem(claim.letter) not in record.letters
        case "line":
            return not claim.name and not (failed and failed.resembles)
        case "direction":
            return not claim.name or is_strange
        case "step" | "equation":
            return is_strange or is_listed(record, i)
    return False


def _is_false(claim: Claim) -> bool:
    """Whether a side calculation fails with no names to excuse it. With ±, one of its two values may hold."""
    flaw, sides = claim.flaw, claim.statement.sides
    if not flaw or not flaw.certain or not claim.is_untold or flaw.term.sources or flaw.other.sources:
        return False
    is_worked = NUMERAL.search(sides[-1].text) and not all(flaw.other.written.parts)
    return bool(is_worked) and not any(EITHER.search(side.text) for side in sides)


def _is_owed(record: Record, failed: Placed | None) -> bool:
    """Whether it may be the working that a search lacks."""
    return failed is not None and record.is_owed(failed.step, slots.RESTRICTION)


def is_of_a_vector(record: Record, i: int) -> bool:
    """Whether it is in the place of f, in a row whose coordinates are no point, such as a row of errors."""
    claim, before = record.history[i].claim, record.history[i - 1]
    column, other = claim.statement.column, before.claim.statement.column
    return (before.claim.role, claim.role) == ("vector", "value") and bool(column and other and column[0] == other[0])


def _is_afterthought(record: Record, failed: Placed) -> bool:
    """Whether it is a function in a sentence, after the last search that was asked for."""
    is_late = not (failed.step.is_asked or failed.step.slipped)
    return is_late and failed.claim.role == "restriction" and has_words(record.text(failed))


def is_no_point(record: Record, placed: Placed) -> bool:
    """Whether a pair is the gradient where the work stands, or has a name that the writer's points never have."""
    claim, step = placed.claim, placed.at.step
    if claim.role != "point" or not claim.result or not step.index or record.is_owed(step, slots.REACHED):
        return False
    if claim.name:
        is_strange = stem(claim.letter) not in {*record.letters, *"XxPMw"}
        return is_strange and not Placed(claim, placed.at, step, slots.REACHED).resembles
    return has_words(record.text(placed)) and step.next is not None and slots.GRADIENT.fits(step.next, None, claim)


def is_supposed(record: Record, placed: Placed) -> bool:
    """Whether its line has an "if" or a "would", before the end of its sentence."""
    before, side, after = record.text(placed).partition(placed.claim.statement.sides[-1].text)
    return says("supposed", before + side + _FULL_STOP.split(after)[0])


def is_like_the_start(record: Record, placed: Placed) -> bool:
    """Whether it stands where the start is due, and has some of its coordinates."""
    start = Placed(placed.claim, placed.at, record.run.steps[0], slots.REACHED)
    is_given = any(record.history[i].claim.line <= placed.claim.line for i in record.fillers(start))
    is_due = (placed.at.step.index, placed.at.stage) <= (1, slots.PLAN) and not is_given
    return placed.claim.role == "point" and is_due and start.resembles and not placed.claim.is_of_optimum


def is_listed(record: Record, i: int) -> bool:
    """Whether it is one of a list such as a = 1, b = −6."""
    claim = record.history[i].claim
    beside = (p.claim for p in record.history[max(i - 1, 0) : i + 2] if p.claim.line == claim.line and not p.slot)
    return claim.role == "step" and any(
        other.name and other.role in ("number", "step", "remark") and other.letter != claim.letter for other in beside
    )


def _is_like_working(record: Record, failed: Placed) -> bool:
    """Whether one coefficient alone keeps a bare expression from being the φ′ that no other line gives."""
    options = (failed._replace(slot=slots.DERIVED, key=key) for key in slots.DERIVED.keys(failed.step, failed.claim))
    return any(each.differences == 1 and not record.fillers(each) for each in options)


def _has_a_power(claim: Claim) -> bool:
    parts = walk(claim.result.node) if claim.result and claim.result.sampler.degree else ()
    return any(isinstance(part, Power) and isinstance(part.exponent, Num) for part in parts)


def _is_other_vector(record: Record, facts: Facts, i: int) -> bool:
    """Whether a pair is no point of the run: it is made from points, or is in a sentence and like none of them."""
    placed = record.history[i]
    claim, step, text = placed.claim, placed.at.step, record.text(placed)
    if not claim.result or claim.is_answer or is_like_the_start(record, placed):
        return False
    if claim.name:
        return bool(claim.terms[0].sources and claim.terms[1:]) and not claim.flaw
    if (has_words(text) and placed.slot in (slots.GRADIENT, slots.CHANGE)) or (
        not step.index and facts.is_spectrum(claim)
    ):
        return True
    if claim.is_of_optimum or says("no-point", text):
        return says("no-point", claim.statement.before) or not claim.is_of_optimum
    points = [*attempted(attrgetter("point"), step.versions), *facts.optima, record.run.path[-1]]
    points += record.run.path[:1] if step.index < 2 or claim.is_of_start else []
    written = claim.result.written
    is_swapped = any(written.agrees(Range(point[::-1], point[::-1])) for point in points)
    is_like = any(len(list(written.differences(Range(point, point)))) < len(point) for point in points)
    is_recalled = any(x and x == y for x, y in zip(record.run.path[0], written.numbers, strict=True))
    is_due = step.next is not None and record.is_owed(step.next, slots.REACHED)
    is_due |= bool(step.index and step.is_asked) and record.flow.is_next_in_line(i)
    return (has_words(text) or not is_due) and not (is_like or is_swapped or is_recalled)
