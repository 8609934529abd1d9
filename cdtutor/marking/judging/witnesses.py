"""From an alignment to verdicts. Nothing is called wrong without a witness."""

import re
from collections import defaultdict
from collections.abc import Collection, Hashable, Mapping, Sequence
from functools import cached_property
from itertools import chain, islice, takewhile
from operator import attrgetter

from cdtutor.errors import InputError
from cdtutor.marking.judging import mistakes, slots
from cdtutor.marking.judging.align import BACK, Placed, candidates, is_at
from cdtutor.marking.judging.decisions import Decisions
from cdtutor.marking.judging.facts import Facts
from cdtutor.marking.judging.parts import foreign
from cdtutor.marking.judging.slots import SLOTS, Slot
from cdtutor.marking.judging.steps import Run, Step, attempted
from cdtutor.marking.judging.verdicts import (
    Aside,
    Contradiction,
    Finding,
    Follows,
    OnlyAnswer,
    ReliedOn,
    Right,
    Ruling,
    Settled,
    Unchecked,
    Verdict,
    Witness,
    Wrong,
)
from cdtutor.marking.meaning.claims import UNTOLD, Claim
from cdtutor.marking.meaning.names import key as name_of
from cdtutor.marking.meaning.rounding import Range
from cdtutor.marking.reading.letters import stem
from cdtutor.marking.reading.words import has_words, says
from cdtutor.notation.tree import Num, Power, walk

_SAME = {slots.EQUATION: slots.DERIVED, slots.HEIGHT: slots.LEVEL, slots.KEPT: slots.COORDINATE}
_DEFINITIONS = (*UNTOLD, "remark", "field")
_STAGES = {"value": "value", "probe": "value", "point": "point", "coordinate": "solving", "step": "solving"}
_STAGES |= dict.fromkeys(("derivative", "formula", "gradients", "gradient", "slope", "curvature"), "derivative")
_STAGES |= {"restriction": "substitution", "line": "substitution", "test": "norm", "distance": "norm"}
_STAGES |= {"objective": "setting", "datum": "setting"}


def is_harmless(claim: Claim, facts: Facts) -> bool:
    """Whether it needs no slot: it is a definition, or true as it stands."""
    if claim.role in _DEFINITIONS or claim.role not in SLOTS or claim.role == "curve":
        return True
    if claim.role == "objective" and not (claim.name and stem(claim.name.name) in "fF"):
        return True
    is_told = claim.role not in ("point", "value") or claim.is_starred or bool(claim.statement.before.strip(" $,;"))
    return (claim.is_proved and claim.role != "test") or _is_rounded(claim) or (is_told and _is_fact(claim, facts))


def _is_rounded(claim: Claim) -> bool:
    """Whether it is a trial of f or φ that is true if the numbers put in were rounded."""
    return bool(claim.flaw and claim.flaw.by_digits and claim.argument and claim.role in ("probe", "value"))


def _is_fact(claim: Claim, facts: Facts) -> bool:
    """An f that stands beside a point is f there, unless it is called the least."""
    is_pinned = claim.flaw and claim.role == "value" and not _is_of_optimum(claim)
    return not is_pinned and facts.include(claim)


def _is_of_optimum(claim: Claim) -> bool:
    return claim.is_starred or says("optimum", claim.statement.before)


def _identity(placed: Placed) -> Hashable:
    assert placed.step and placed.slot
    slot = _SAME.get(placed.slot, placed.slot)
    return placed.step.index, slot, placed.key if isinstance(placed.key, int | str) else None


class Hearing:
    """`doubts` are the lines that their reader could not vouch for, and `openings` those that may open a part."""

    def __init__(
        self,
        run: Run,
        facts: Facts,
        history: Sequence[Placed],
        texts: Mapping[int, str],
        doubts: Mapping[int, InputError],
        openings: Collection[int],
        settled: Settled,
    ) -> None:
        self.run, self.facts, self.history, self.texts, self.doubts = run, facts, list(history), texts, doubts
        self.openings, self.settled = openings, settled
        self.fillers: dict[Hashable, list[int]] = defaultdict(list)
        self.relied = self._relied()
        self.side_tasks = self._side_tasks()
        dropped = self._dropped() | self.side_tasks
        for i, placed in enumerate(self.history):
            if (placed.slip and i not in self.relied) or i in dropped:
                self.history[i] = Placed(placed.claim, placed.at)
            elif placed.slot and placed.step:
                self.fillers[_identity(placed)].append(i)
        fills = [placed for placed in self.history if placed.slot and placed.step]
        self.marked = {(p.step.index, p.slot.earns) for p in fills if p.step and p.slot}
        self.habits = {(_SAME.get(p.slot, p.slot), p.step.number) for p in fills if p.step and p.step.index and p.slot}
        self.letters = {stem(p.claim.letter) for p in fills if not p.slip}

    def findings(self) -> list[Finding]:
        found = [self._finding(i, placed) for i, placed in enumerate(self.history)]
        found = Decisions(self.run, self.texts).heard(found)
        if set(self.settled.values()) <= {"aside"} and self._is_another_problem(found):
            reason = Unchecked(InputError("check.another-problem"))
            return [Finding(f.claim, f.verdict if isinstance(f.verdict, Aside) else reason) for f in found]
        misses = {i for i, f in enumerate(found) if self._is_miss(i, f)}
        for part in foreign(self.history, misses, self._needed(found), self._opening_claims):
            is_due = any(isinstance(v := found[i].verdict, Wrong) and self._is_owed(found[i]) and v for i in part)
            for i in part:
                doubt = Unchecked(InputError("check.unplaced"))
                found[i] = Finding(found[i].claim, doubt if is_due and i in misses else Aside())
        return self._ruled(self._once([self._excused(i, found) for i in range(len(found))]))

    def _ruled(self, found: list[Finding]) -> list[Finding]:
        """The teacher has the last word. A line that they call wrong has one slip: where it was doubted, or last."""
        on_line = defaultdict(list)
        for i, finding in enumerate(found):
            for line in {n for side in finding.claim.statement.sides for n in side.lines or (side.line,)}:
                on_line[line].append(i)
        for line, verdict in self.settled.items():
            doubted = [i for i in on_line[line] if isinstance(found[i].verdict, Wrong | Unchecked)]
            is_charged = any(isinstance(found[i].verdict, Wrong) for i in doubted)
            slips = (doubted[:1] or on_line[line][-1:]) if verdict == "wrong" and not is_charged else []
            for i in {*doubted, *slips}:
                placed = self.history[i] if self.history[i].slot else self._failed(i, self.history[i])
                placed = placed or self.history[i]
                if i in slips:
                    found[i] = self._accused(placed, Ruling(line))
                elif verdict == "right" or isinstance(found[i].verdict, Unchecked):
                    found[i] = Finding(placed.claim, Right(), placed.step, placed.slot, placed.key)
        return found

    # One claim

    def _finding(self, i: int, placed: Placed) -> Finding:
        claim = placed.claim
        if claim.error:
            return Finding(claim, Unchecked(claim.error))
        if i in self.side_tasks:
            return Finding(claim, Aside())
        slot = placed if placed.slot and not self._is_stray(i, placed) else None
        if witness := self._contradiction(claim, slot):
            is_chance = slot and claim.role in UNTOLD and not slot.slip and not self._is_named(slot)
            return self._accused(
                Placed(claim, placed.at) if is_chance else slot or self._failed(i, placed) or placed, witness
            )
        if placed.slip:
            return self._accused(placed, ReliedOn(self.history[self.relied[i]].claim.line))
        return self._filling(placed) if slot else self._passing(i, placed)

    def _accused(self, placed: Placed, witness: Witness) -> Finding:
        claim, step, slot = placed.claim, placed.step, placed.slot
        if not step or not slot:
            return Finding(claim, Wrong(witness, _STAGES.get(claim.role, "value")), placed.at.step)
        if placed.mistake:
            mistake, detail = placed.mistake, None
        elif (claim.flaw or isinstance(witness, Ruling)) and slot.fits(step, placed.key, claim):
            mistake, detail = slot.mistake, None
        else:
            mistake, detail = mistakes.name(
                claim,
                step,
                slot,
                placed.key,
                is_worked=(step.index, "working") in self.marked and slot.stage >= slots.STEP,
            )
        return Finding(claim, Wrong(witness, mistake, detail), step, slot, placed.key)

    def _contradiction(self, claim: Claim, filled: Placed | None) -> Witness | None:
        """A line that fills a slot has shown what its names meant, and after a slip what its f is."""
        flaw = claim.flaw
        if not flaw or not flaw.certain or claim.role == "objective":
            return None
        pair = (flaw.term, flaw.other)
        sources = [line for term in pair for line in term.sources]
        is_own = filled and filled.step and filled.step.slipped and not filled.slip
        if (sources and filled and not filled.slip) or (is_own and any(term.uses_f for term in pair)):
            return None
        if (sources or self._is_miscopied) and not filled and (_is_of_optimum(claim) or claim.role in _DEFINITIONS):
            return None
        is_label = all(flaw.other.written.parts) and not flaw.other.letters and claim.role in _DEFINITIONS
        return None if is_label else Contradiction(max(sources, default=flaw.other.side.line))

    def _filling(self, placed: Placed) -> Finding:
        claim, step, slot, key = placed.claim, placed.step, placed.slot, placed.key
        assert step and slot
        right, places = self.run.steps, self.run.problem.places
        verdict: Verdict = Right()
        if step.slipped and not (step.index < len(right) and _fills(right[step.index], slot, key, claim)):
            verdict = (
                Right()
                if claim.is_proved
                and not slot.earns
                and claim.argument
                and not step.first.rules
                and slot.stage == slots.PLAN
                else Follows()
            )
        expected = slot.expected(step, key) if slot.stage >= slots.STEP else None
        if (
            expected
            and claim.result
            and not slot.fits(step, key, claim)
            and not claim.is_proved
            and self._searched_numerically < 2
        ):
            verdict = Unchecked(InputError("check.last-digits"))
        elif expected and claim.result and places and slot.earns == "result" and step.index:
            if claim.result.written.is_too_short(places, expected):
                verdict = Wrong(OnlyAnswer(claim.line), "rounding")
        elif claim.role in UNTOLD and not self._is_named(placed):
            verdict = Aside()
        if (
            claim.flaw
            and not claim.flaw.by_digits
            and slot.earns == "result"
            and not (step.slipped or _is_of_optimum(claim))
        ):
            verdict = Unchecked(InputError("check.sides")) if isinstance(verdict, Right) else verdict
        return Finding(claim, verdict, step, slot, key)

    def _passing(self, i: int, placed: Placed) -> Finding:
        """It fills no slot."""
        claim, statement = placed.claim, placed.claim.statement
        if claim.role == "objective":
            return self._of_objective(placed)
        if claim.role in ("datum", "matrix") and not self.facts.include(claim) and not self._failed(i, placed):
            return self._of_datum(placed)
        is_fact = _is_fact(claim, self.facts)
        is_told = (
            _is_of_optimum(claim)
            or self.facts.is_start(claim)
            or (has_words(self.texts.get(claim.line, "")) and not says("answer", statement.before))
        )
        if (
            is_fact
            and claim.role == "point"
            and not placed.at.step.index
            and not (_is_of_optimum(claim) or self.facts.is_start(claim) or (0, slots.REACHED, None) in self.fillers)
        ):
            is_fact = not self._resembles(Placed(claim, placed.at, placed.at.step, slots.REACHED))
        if _is_rounded(claim) and (claim.role == "probe" or not self._failed(i, placed)):
            return Finding(claim, Right())
        if (claim.is_proved and claim.role != "test") or (
            is_fact and (is_told or claim.role not in ("point", "value"))
        ):
            return Finding(claim, Right())
        failed = self._failed(i, placed)
        if (
            failed
            and (witness := self._only_answer(i, failed))
            and not (is_fact and isinstance(witness, Contradiction))
        ):
            return self._accused(failed, witness)
        if claim.is_proved or (is_fact and not says("answer", statement.before)):
            return Finding(claim, Right())
        if (
            placed.slot
            and has_words(statement.before)
            and (placed.step is self.run.steps[-1] or not says("answer", statement.before))
        ):
            return self._filling(placed)
        is_aside = claim.role in _DEFINITIONS or (claim.flaw and claim.flaw.by_digits and not failed)
        if (
            is_aside
            or self._is_other_vector(placed)
            or self._is_definition(i, claim)
            or says("supposed", self.texts.get(claim.line, ""))
        ):
            return Finding(claim, Aside())
        return Finding(claim, Unchecked(InputError("check.unplaced")))

    def _of_objective(self, placed: Placed) -> Finding:
        claim = placed.claim
        if claim.is_proved or self.facts.include(claim):
            return Finding(claim, Right())
        if claim.result and mistakes.is_miscopy(self.run.problem, claim.result) and claim.name:
            return Finding(claim, Wrong(Contradiction(claim.line), "setting"), self.run.steps[0])
        return Finding(claim, Aside() if is_harmless(claim, self.facts) else Unchecked(InputError("check.another-f")))

    def _of_datum(self, placed: Placed) -> Finding:
        claim = placed.claim
        name = claim.name.name if claim.name else ""
        if name == "epsilon" and self.run.problem.eps:
            return Finding(claim, Wrong(Contradiction(claim.line), "setting"), self.run.steps[0])
        is_given = any(len(value) == len(claim.terms[-1].written.numbers) for value in self.facts.values(claim))
        is_doubtful = is_given and ((claim.role == "datum" and stem(name) != "epsilon") or name == "H")
        return Finding(claim, Unchecked(InputError("check.unplaced")) if is_doubtful else Aside())

    # What is due

    def _failed(self, i: int, placed: Placed) -> Placed | None:
        """The slot that a claim of this shape would fill where it stands, if there is one. An empty one comes first."""
        claim, at = placed.claim, placed.at
        if claim.role not in SLOTS or not claim.result:
            return None
        until = self._progress[i]
        until = until if until and until.step and until.step.index >= at.step.index else None
        steps = [at.step.previous, at.step, *islice(at.step.later(), len(at.step.first.start) + 1)]
        options = []
        for cost, option in candidates(claim, at, ((step, 0) for step in steps if step), BACK):
            step, slot = option.step, option.slot
            assert step and slot
            is_between = not until or step.index <= until.step.index if until and until.step else True
            is_between = is_between and (
                not until
                or not until.step
                or not until.slot
                or step.index < until.step.index
                or slot.stage <= max(until.slot.stage, slots.STEP)
                or slot is slots.MEASURE
            )
            if (
                cost >= BACK
                or not is_between
                or slot not in SLOTS[claim.role][0]
                or slot is slots.HEIGHT
                or not is_at(claim, step, slot)
            ):
                continue
            if (slot is slots.QUANTITY and not self._is_named(option)) or not (
                expected := slot.expected(step, option.key)
            ):
                continue
            if len(expected.low) != len(claim.result.written.numbers) and slot is not slots.EQUATION:
                continue
            count = sum(1 for _ in claim.result.written.differences(expected)) if claim.role == "point" else 0
            is_taken = any(j != i for j in self.fillers.get(_identity(option), ())) or (
                not step.index and i > 0 and claim.role == "point" and count > 1
            )
            is_beyond = step.index >= len(self.run.steps)
            options.append(((is_beyond, is_taken, not slot.earns and claim.role == "coordinate", count, cost), option))
        return min(options, key=lambda each: each[0])[1] if options else None

    def _only_answer(self, i: int, failed: Placed) -> Witness | None:
        claim, step, slot, statement = failed.claim, failed.step, failed.slot, failed.claim.statement
        assert step and slot
        if slot.fits(step, failed.key, claim) or claim.role == "curve":
            return None
        is_answer = says("answer", statement.before) and slot.stage >= slots.POINT
        is_tied = statement.column is not None or is_answer
        if others := [j for j in self.fillers.get(_identity(failed), ()) if j != i]:
            other = self.history[others[0]].claim
            is_said = others[0] < i and (is_tied or self._says_again(failed, other)) and not self._is_older(i)
            return Contradiction(other.line) if is_said else None
        return OnlyAnswer(claim.line) if is_tied or self._is_due(i, failed) else None

    def _says_again(self, failed: Placed, other: Claim) -> bool:
        """Whether it gives anew what the other has given."""
        claim = failed.claim
        if claim.role == "value":
            return claim.flaw is not None and not _is_of_optimum(claim)
        is_same = claim.name and other.name and name_of(claim.name) == name_of(other.name)
        return claim.role == "point" and bool(is_same or claim.is_starred) and self._resembles(failed)

    def _is_due(self, i: int, failed: Placed) -> bool:
        """Whether an empty slot is this claim's: a mark hangs on it, or its label or the student's habit says so."""
        claim, step, slot, prose = failed.claim, failed.step, failed.slot, failed.claim.statement.before
        assert step and slot
        is_habit = (_SAME.get(slot, slot), step.number) in self.habits
        is_unknown = claim.role in ("step", "coordinate", "equation")
        is_strange = is_unknown and claim.letter[0] != "#" and stem(claim.letter) not in self.letters
        if self._is_listed(i, claim) or (is_strange and (step.index, "result") in self.marked):
            return False
        if claim.role in ("formula", "direction"):
            return slot is slots.QUANTITY
        is_owed = self._is_owed(Finding(claim, Aside(), step, slot))
        if claim.role == "point":
            is_labelled = bool(claim.name and step.index) or (is_owed and not has_words(prose))
            return (is_labelled or self._resembles(failed)) and (is_owed or not says("supposed", prose))
        if is_owed:
            return claim.role != "distance" or is_habit or self.run.problem.eps is not None
        if is_unknown and not (
            slot.earns and stem(claim.letter) in self.letters and (is_habit or not has_words(prose))
        ):
            return False
        return not says("supposed", prose)

    def _is_older(self, i: int) -> bool:
        """Whether it is true of an earlier step, and is said of that in words."""
        placed = self.history[i]
        return placed.slot is not None and says("start", placed.claim.statement.before)

    def _resembles(self, failed: Placed) -> bool:
        """Whether a point has some of its coordinates right."""
        assert failed.step and failed.slot and failed.claim.result
        written, expected = failed.claim.result.written, failed.slot.expected(failed.step, failed.key)
        return expected is not None and sum(1 for _ in written.differences(expected)) < len(written.numbers)

    def _is_named(self, placed: Placed) -> bool:
        if placed.slot is not slots.QUANTITY or not placed.step:
            return False
        return placed.claim.role == "quantity" or slots.QUANTITY.is_named(placed.step, placed.key, placed.claim)

    def _is_stray(self, i: int, placed: Placed) -> bool:
        """Whether it is true only of an earlier step, to which neither its label nor its neighbours return."""
        claim, step, slot, at = placed.claim, placed.step, placed.slot, placed.at
        assert step and slot
        is_start = step.index == at.step.index - 1 and at.stage < slots.STEP
        if claim.role == "point" and slot in (slots.CHANGE, slots.GRADIENT):
            return True
        if (
            (step.index >= at.step.index and not placed.is_glance)
            or (is_start and slot.stage >= slots.POINT)
            or claim.is_proved
            or claim.role in UNTOLD
        ):
            return False
        if slot is slots.RESTRICTION and step.index == at.step.index - 1 and not self._progress_made(i):
            failed = self._failed(i, placed)
            return bool(failed and failed.step and self._is_owed(Finding(claim, Aside(), failed.step, slots.ALPHA)))
        if (
            slot not in (slots.REACHED, slots.LEVEL, slots.MEASURE, slots.ALPHA, slots.COORDINATE)
            or claim.statement.column
        ):
            return False
        names = (self.history[j].claim.name for j in self.fillers[_identity(placed)] if j < i)
        if claim.name and claim.name.name + claim.name.label != stem(claim.name.name) and claim.name in names:
            return False
        following = next((p for p in self.history[i + 1 : i + 4] if p.step and p.claim.role == claim.role), None)
        return not (following and following.step and step.index < following.step.index <= at.step.index)

    def _progress_made(self, i: int) -> bool:
        index = self.history[i].at.step.index
        return any(p.step and p.slot and p.slot.earns and p.step.index > index for p in self.history[i : i + 200])

    def _is_other_vector(self, placed: Placed) -> bool:
        """Whether a pair is no point of the run: it is made from points, or is in a sentence and like none of them."""
        claim, step = placed.claim, placed.at.step
        if claim.role != "point" or not claim.result or says("answer", claim.statement.before):
            return False
        if claim.name:
            return bool(claim.terms[0].sources and claim.terms[1:]) and not claim.flaw
        text = self.texts.get(claim.line, "")
        if has_words(text) and placed.slot in (slots.GRADIENT, slots.CHANGE):
            return True
        if says("no-point", text) or _is_of_optimum(claim):
            return says("no-point", claim.statement.before) or not _is_of_optimum(claim)
        points = [*attempted(attrgetter("point"), step.versions), *self.facts.optima]
        points += [point for point in self.run.path[:1] if not step.index or says("start", claim.statement.before)]
        written = claim.result.written
        is_swapped = any(written.agrees(Range(point[::-1], point[::-1])) for point in points)
        is_like = any(len(list(written.differences(Range(point, point)))) < len(point) for point in points)
        return has_words(text) and not (is_like or is_swapped)

    def _is_definition(self, i: int, claim: Claim) -> bool:
        """A letter that is never an unknown of the run, or one of a list such as a = 1, b = −6."""
        if claim.role not in ("step", "equation", "curve", "probe", "direction") or (
            claim.letter.startswith("#") and claim.role != "curve"
        ):
            return claim.role == "formula" and not re.search(
                r"(?<![\w^_{])[0-9]", "".join(s.text for s in claim.statement.sides)
            )
        if claim.role == "curve" and not claim.name:
            failed = self._failed(i, self.history[i])
            is_curved = claim.result and any(
                isinstance(part, Power) and isinstance(part.exponent, Num) for part in walk(claim.result.node)
            )
            return (
                not failed
                or _identity(failed) in self.fillers
                or (bool(claim.statement.before.strip(" $")) and not is_curved)
            )
        return (
            self._is_listed(i, claim)
            or (claim.role == "direction" and not claim.name)
            or (claim.role != "probe" and stem(claim.letter) not in self.letters)
        )

    def _is_listed(self, i: int, claim: Claim) -> bool:
        beside = [p.claim for p in self.history[max(i - 1, 0) : i + 2] if p.claim.line == claim.line and not p.slot]
        return claim.role == "step" and any(
            c.name and c.role in ("number", "step") and c.letter != claim.letter for c in beside
        )

    @cached_property
    def _progress(self) -> list[Placed | None]:
        """For each claim, the next one that takes the work forward."""
        found: list[Placed | None] = []
        following = None
        for placed in reversed(self.history):
            found.append(following)
            if placed.step and placed.slot and placed.slot.earns not in ("", "formula"):
                is_forward = (placed.step.index, placed.slot.stage) > (placed.at.step.index, placed.at.stage)
                following = placed if is_forward else following
        return found[::-1]

    def _relied(self) -> dict[int, int]:
        """For each slip, the first claim that is true only by it."""
        found: dict[int, int] = {}
        slip = None
        for i, placed in enumerate(self.history):
            step, slot = placed.step, placed.slot
            if slip is not None and step and slot and step.slipped and placed.claim.role not in UNTOLD:
                before = self.history[slip].step
                without = (
                    next(islice(chain([before], before.later()), step.index - before.index, None), None)
                    if before and 0 <= step.index - before.index <= 8
                    else None
                )
                if placed.slip or not without or not _fills(without, slot, placed.key, placed.claim):
                    found.setdefault(slip, i)
            if placed.slip:
                slip = i
                if placed.mistake:
                    found[i] = i
            elif slip in found:
                slip = None
        return found

    def _side_tasks(self) -> set[int]:
        """A sentence brings in a function of a letter that is new to the work, and no point ever comes of it."""
        found: set[int] = set()
        letters: set[str] = set()
        for i, placed in enumerate(self.history):
            claim, letter = placed.claim, stem(placed.claim.letter)
            is_new = letters and letter not in letters and not letter.startswith("#")
            if (
                is_new
                and claim.role == "restriction"
                and (placed.slip or not placed.slot)
                and has_words(claim.statement.before)
            ):
                task = list(takewhile(lambda j: letter in self.history[j].claim.letters, range(i, len(self.history))))
                after = self.history[task[-1] + 1 :][:1]
                if not any(
                    placed.slip and each.step and each.step.slip and each.step.slip[0] is claim and each.slot.earns
                    for each in after
                ):
                    found.update(task)
            elif i not in found and placed.step and placed.step.index and placed.slot and placed.slot.earns:
                letters.add(letter)
        return found

    def _dropped(self) -> set[int]:
        """Side work: it led to no point, and the same search then has its right result."""
        found: set[int] = set()
        for i in (i for i in self.relied if not self.history[i].mistake):
            slip = self.history[i].step
            rest = ((j, p) for j, p in enumerate(self.history[i + 1 : i + 12], i + 1) if p.step and p.slot)
            lineage = [i]
            for j, placed in rest:
                assert slip and placed.step and placed.slot
                if placed.step.slip == slip.slip and placed.step.index == slip.index and placed.slot.earns == "result":
                    found.update(lineage)
                if placed.step.slip == slip.slip or placed.step.index != slip.index or placed.slot is slots.REACHED:
                    break
                lineage.append(j)
        return found

    @cached_property
    def _searched_numerically(self) -> int:
        fills = (p for p in self.history if p.step and p.slot and not p.slip and p.slot.stage >= slots.STEP)
        return len({p.step.index for p in fills if not p.slot.fits(p.step, p.key, p.claim)})  # type: ignore[union-attr, arg-type]

    @cached_property
    def _is_miscopied(self) -> bool:
        return any(placed.slot is slots.OBJECTIVE and placed.slip for placed in self.history)

    # The whole

    def _is_miss(self, i: int, finding: Finding) -> bool:
        """Whether it speaks against this being the question's run."""
        verdict = finding.verdict
        is_arithmetic = (
            isinstance(verdict, Wrong)
            and isinstance(verdict.witness, Contradiction)
            and finding.claim.flaw
            and not self.history[i].slip
            and finding.claim.role not in ("point", "coordinate", "step")
        )
        return isinstance(verdict, Wrong | Unchecked | Follows) and not finding.claim.error and not is_arithmetic

    def _needed(self, found: list[Finding]) -> set[int]:
        """The claims that a mark rests on: the first right one for each, or failing that any, with its slips."""
        best: dict[Hashable, tuple[bool, int]] = {}
        for i, f in enumerate(found):
            is_placed = f.step and f.slot and f.claim.role not in UNTOLD
            if is_placed and f.slot.earns in ("working", "result", "test") and 0 < f.step.index < len(self.run.steps):  # type: ignore[union-attr]
                mark, rank = (f.step.index, f.slot.earns), (not isinstance(f.verdict, Right), i)  # type: ignore[union-attr]
                best[mark] = min(best.get(mark, rank), rank)
        needed = {i for _, i in best.values() if self.history[i].slot}
        slips = {placed.claim: i for i, placed in enumerate(self.history) if placed.slip}
        for i in reversed(range(len(found))):
            step = self.history[i].step
            if i in needed and step and step.slip and step.slip[0] in slips:
                needed.add(slips[step.slip[0]])
        return needed

    def _is_owed(self, finding: Finding) -> bool:
        step, slot = finding.step, finding.slot
        return bool(
            step
            and slot
            and slot.earns
            and 0 < step.index < len(self.run.steps)
            and (step.index, slot.earns) not in self.marked
        )

    @cached_property
    def _opening_claims(self) -> set[int]:
        lines = sorted(self.openings)
        found, n = set(), 0
        for i, placed in enumerate(self.history):
            while n < len(lines) and lines[n] <= placed.claim.line:
                found.add(i)
                n += 1
        return found

    def _is_another_problem(self, found: list[Finding]) -> bool:
        """Nothing in it is a right step of this run, and no one miscopied number explains that."""
        if any(isinstance(f.verdict, Right) and f.slot and f.slot.earns and f.step and f.step.index for f in found):
            return False
        weight = 0
        for f in found:
            if f.claim.role == "objective" and f.claim.result and isinstance(f.verdict, Wrong | Unchecked):
                weight += 1 if mistakes.is_miscopy(self.run.problem, f.claim.result) else 2
            elif isinstance(f.verdict, Wrong) and f.slot and f.step and f.claim.result:
                expected = f.slot.expected(f.step, f.key) if not f.step.index else None
                is_step = f.slot.earns and not isinstance(f.verdict.witness, Contradiction)
                weight += sum(1 for _ in f.claim.result.written.differences(expected)) if expected else bool(is_step)
        return weight > 1

    def _excused(self, i: int, found: list[Finding]) -> Finding:
        """No witness stands on a line that may have been misread, or that its writer took back."""
        finding = found[i]
        claim, verdict = finding.claim, finding.verdict
        if doubt := next((self.doubts[s.line] for s in claim.statement.sides if s.line in self.doubts), None):
            return finding if isinstance(verdict, Aside) and not finding.slot else Finding(claim, Unchecked(doubt))
        if not isinstance(verdict, Wrong | Unchecked) or claim.error:
            return finding
        after = next((f for f in found[i + 1 : i + 3] if f.claim.role == claim.role), None)
        if after and isinstance(after.verdict, Right | Follows) and after.claim.letter == claim.letter:
            between = [self.texts.get(line, "") for line in range(claim.line + 1, after.claim.line)][:3]
            if says("retraction", " ".join([claim.statement.after, *between, after.claim.statement.before])):
                return Finding(claim, Aside())
        if isinstance(verdict, Wrong) and not (claim.flaw and claim.flaw.certain) and self._follows_a_doubt(i, found):
            return Finding(claim, Unchecked(InputError("check.after-a-doubt")))
        return finding

    def _follows_a_doubt(self, i: int, found: list[Finding]) -> bool:
        """Whether a line that could not be read stands between this one and the last result."""
        line = found[i].claim.line
        for f in reversed(found[max(i - 50, 0) : i]):
            if f.claim.error and self.settled.get(f.claim.line) != "right":
                return True
            if f.slot and f.slot.earns == "result" and f.claim.line not in self.doubts:
                return any(f.claim.line < n < line for n in self.doubts)
        return any(n < line for n in self.doubts)

    def _once(self, found: list[Finding]) -> list[Finding]:
        """A slip that is said again, or a wrong habit that is kept up, is charged once."""
        seen: set[Hashable] = set()
        result = []
        for f in found:
            if isinstance(f.verdict, Wrong | Unchecked) and f.claim.result:
                marks: set[Hashable] = {
                    (f.claim.role, f.claim.letter.startswith("#") and f.claim.letter, f.claim.result.written.numbers)
                }
                if isinstance(f.verdict, Wrong) and (
                    f.verdict.mistake == "rounding" or (f.verdict.detail and f.verdict.mistake == "norm")
                ):
                    marks.add((f.verdict.mistake, f.verdict.detail))
                if marks & seen:
                    f = f._replace(verdict=Follows())
                elif isinstance(f.verdict, Wrong):
                    seen |= marks
            result.append(f)
        return result


def _fills(step: Step, slot: Slot, key: object, claim: Claim) -> bool:
    return slot.fits(step, key, claim)
