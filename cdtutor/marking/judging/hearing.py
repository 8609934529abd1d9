"""One claim's verdict."""

from dataclasses import dataclass

from cdtutor.errors import InputError
from cdtutor.marking.judging import mistakes, remarks, slots, witnesses
from cdtutor.marking.judging.facts import Facts
from cdtutor.marking.judging.positions import Placed, is_elsewhere, unplaced
from cdtutor.marking.judging.record import Record
from cdtutor.marking.judging.verdicts import (
    Aside,
    Contradiction,
    Finding,
    Follows,
    OnlyAnswer,
    ReliedOn,
    Right,
    Ruling,
    Unchecked,
    Verdict,
    Witness,
    Wrong,
)
from cdtutor.marking.meaning.claims import Claim
from cdtutor.marking.meaning.names import key as name_of
from cdtutor.marking.meaning.rounding import Range
from cdtutor.marking.reading.letters import stem
from cdtutor.marking.reading.words import has_words

# The stage that has failed, by the role of a claim that fills no slot.
_STAGES = {"point": "point", "coordinate": "solving", "step": "solving", "objective": "setting", "datum": "setting"}
_STAGES |= dict.fromkeys(("derivative", "formula", "gradients", "gradient", "slope", "curvature"), "derivative")
_STAGES |= {"restriction": "substitution", "line": "substitution", "test": "norm", "distance": "norm"}


@dataclass
class Hearing:
    record: Record
    facts: Facts

    def finding(self, i: int) -> Finding:
        record, placed = self.record, self.record.history[i]
        claim = placed.claim
        if claim.error:
            return Finding(claim, Unchecked(claim.error))
        if i in record.side_tasks:
            return Finding(claim, Aside())
        filled = placed if placed.slot and not witnesses.is_stray(record, i) else None
        if witness := witnesses.contradiction(record, claim, filled):
            if filled and claim.is_untold and not (filled.slip or filled.is_named):  # it fills its slot by chance
                return self.accused(unplaced(claim, placed.at), witness)
            return self.accused(filled or witnesses.failed_slot(record, i) or placed, witness)
        if placed.slip and i in record.unfounded:
            return Finding(claim, Unchecked(InputError("check.unplaced")))
        if placed.slip:
            return self.accused(placed, ReliedOn(record.history[record.relied[i]].claim.line))
        return self._filling(placed) if filled else self._passing(i)

    def accused(self, placed: Placed, witness: Witness) -> Finding:
        claim, step, slot, key = placed.claim, placed.step, placed.slot, placed.key
        detail = None
        if not slot:
            mistake = _STAGES.get(claim.role, "value")
        elif placed.mistake or ((claim.flaw or isinstance(witness, Ruling)) and slot.fits(step, key, claim)):
            mistake = placed.mistake or slot.mistake
        else:
            is_worked = self.record.shows(step, "working") and slot.stage >= slots.STEP
            mistake, detail = mistakes.name(claim, step, slot, key, is_worked=is_worked)
        return Finding(claim, Wrong(witness, mistake, detail), step, slot, key)

    def _filling(self, placed: Placed) -> Finding:
        return Finding(placed.claim, self._of_filler(placed), placed.step, placed.slot, placed.key)

    def _of_filler(self, placed: Placed) -> Verdict:
        claim, step, slot, key = placed.claim, placed.step, placed.slot, placed.key
        run, is_result = self.record.run, slot.earns == "result"
        if claim.result and slot.stage >= slots.STEP and (expected := slot.expected(step, key)):
            if not (slot.fits(step, key, claim) or claim.is_proved or self.record.is_searched_numerically):
                return Unchecked(InputError("check.last-digits"))
            places = run.problem.places
            if places and is_result and step.index and claim.result.written.is_too_short(places, expected):
                return Wrong(OnlyAnswer(claim.line), "rounding")
        if claim.is_untold and not placed.is_named:
            return Aside()
        if not step.slipped:
            is_unequal = is_result and claim.flaw and not (claim.flaw.by_digits or claim.is_of_optimum)
            return Unchecked(InputError("check.sides")) if is_unequal else Right()
        is_trial = claim.is_proved and claim.argument and slot.stage == slots.PLAN and not slot.earns
        is_right = step.is_asked and slot.fits(run.steps[step.index], key, claim)
        return Right() if is_right or (is_trial and not step.first.rules) else Follows()

    def _passing(self, i: int) -> Finding:
        """It fills no slot, or only one of an earlier step."""
        record, placed = self.record, self.record.history[i]
        claim, prose = placed.claim, placed.claim.statement.before
        if claim.role == "objective":
            return self._of_objective(claim)
        is_fact, is_answer = self._is_fact(placed), claim.is_answer
        is_told = (
            claim.is_of_optimum or self.facts.is_start(claim) or (has_words(record.text(placed)) and not is_answer)
        )
        if claim.role == "coordinate":  # after φ or φ′, it is that search's result
            is_told = claim.is_of_optimum or not slots.FUNCTION <= placed.at.stage <= slots.DERIVATIVE
        if is_fact and remarks.is_supposed(record, placed):  # it would not be judged if it were false
            return Finding(claim, Aside())
        if is_fact and (is_told or claim.role not in ("point", "value", "coordinate")):
            return Finding(claim, Right())
        failed = witnesses.failed_slot(record, i)
        if claim.role == "datum" and failed and failed.differences == 1 and claim.terms[-1].shape != (1, 1):
            return self._miscopied(claim)
        if claim.role == "datum" or (claim.role == "matrix" and not failed):
            return self._of_datum(claim)
        is_apart = claim.role == "probe" or not failed or is_elsewhere(claim, failed.step, failed.slot)
        is_trial = is_apart and remarks.is_rounded(claim)
        if is_trial or (claim.is_proved and claim.role != "test"):
            return Finding(claim, Right())
        if failed and witnesses.is_within_a_digit(failed):
            return Finding(claim, Follows(), failed.step, failed.slot, failed.key)
        is_named = claim.name is not None and (claim.role != "value" or record.flow.is_next_in_line(i))
        witness = failed and witnesses.of_failure(record, i, failed)
        if failed and witness and is_fact and isinstance(witness, OnlyAnswer) and not is_answer and not is_named:
            return Finding(claim, Unchecked(InputError("check.unplaced")))
        if failed and witness and not (is_fact and isinstance(witness, Contradiction)):
            return self.accused(failed, witness)
        if claim.is_proved or (is_fact and (not is_answer or claim.role == "coordinate")):
            return Finding(claim, Right())
        is_recalled = has_words(prose) and (claim.role != "coordinate" or claim.is_of_start or placed.step.index)
        is_recalled = is_recalled or (not placed.step.index and claim.name is not None and "0" in name_of(claim.name))
        if placed.slot and is_recalled and (placed.step is record.run.steps[-1] or not is_answer):
            return self._filling(placed)
        is_aside = remarks.is_aside(record, self.facts, i, failed)
        return Finding(claim, Aside() if is_aside else Unchecked(InputError("check.unplaced")))

    def _is_fact(self, placed: Placed) -> bool:
        """Where the start is due, a point that is like it is not the optimum by chance."""
        is_miscopy = remarks.is_like_the_start(self.record, placed) and not self.facts.is_start(placed.claim)
        return remarks.is_fact(placed.claim, self.facts) and not is_miscopy

    def _of_objective(self, claim: Claim) -> Finding:
        if claim.is_proved or self.facts.include(claim):
            return Finding(claim, Right())
        if claim.result and claim.name and mistakes.is_miscopy(self.record.run.problem, claim.result):
            return self._miscopied(claim)
        is_own = remarks.is_harmless(claim, self.facts)
        return Finding(claim, Aside() if is_own else Unchecked(InputError("check.another-f")))

    def _of_datum(self, claim: Claim) -> Finding:
        name = claim.name.name if claim.name else ""
        if name == "epsilon" and self.record.run.problem.eps:
            return self._miscopied(claim)
        given = [value for value in self.facts.values(claim) if len(value) == len(claim.terms[-1].written.numbers)]
        written = claim.terms[-1].written
        is_like = any(len(list(written.differences(Range(x, x)))) == 1 < len(x) for x in given)
        is_doubtful = is_like or (given and ((claim.role == "datum" and stem(name) != "epsilon") or name == "H"))
        return Finding(claim, Unchecked(InputError("check.unplaced")) if is_doubtful else Aside())

    def _miscopied(self, claim: Claim) -> Finding:
        return Finding(claim, Wrong(Contradiction(claim.line), "setting"), self.record.run.steps[0])
