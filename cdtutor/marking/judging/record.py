"""An alignment, indexed: who fills which slot, what goes on from each slip, and what the writer's habits are."""

from collections import Counter, defaultdict
from collections.abc import Collection, Hashable, Iterator, Mapping, Sequence
from functools import cached_property
from itertools import islice, takewhile

from cdtutor.marking.judging import slots
from cdtutor.marking.judging.facts import Facts
from cdtutor.marking.judging.flow import Flow
from cdtutor.marking.judging.positions import Placed, unplaced
from cdtutor.marking.judging.steps import Step
from cdtutor.marking.meaning.claims import UNTOLD
from cdtutor.marking.meaning.names import STEPS
from cdtutor.marking.reading.letters import stem
from cdtutor.marking.reading.words import has_words

_SAME = {slots.EQUATION: slots.DERIVED, slots.HEIGHT: slots.LEVEL, slots.KEPT: slots.COORDINATE}
_LONGEST_RELIANCE = 8  # steps
_LONGEST_DETOUR = 12  # claims


class Record:
    """A slip that nothing goes on from is taken out of its slot, and so is side work. `texts` are the lines."""

    def __init__(
        self, facts: Facts, history: Sequence[Placed], texts: Mapping[int, str], prose: Collection[int]
    ) -> None:
        self.run, self.texts = facts.run, texts
        self.relied = _relied(history)
        self.side_tasks = set(_side_tasks(history))
        idle = {i for i, placed in enumerate(history) if placed.slip and i not in self.relied}
        idle |= self.side_tasks.union(*(_detour(history, i) for i in self.relied))
        history = [unplaced(p.claim, p.at) if i in idle else p for i, p in enumerate(history)]
        self.flow = Flow(history, {line: texts.get(line, "") for line in prose})
        self.unfounded = {i for i, p in enumerate(history) if p.slip and not self.flow.bears_out(i, p)}
        doubted = self.unfounded | {i for i, p in enumerate(history) if p.slip and facts.include(p.claim)}
        self.history = list(history)
        for i in (i for i in doubted if not self.flow.leads_astray(i)):
            for j in (i, *self.flow.lineage(i)):
                self.history[j] = unplaced(history[j].claim, history[i].at)
        self.fills = [placed for placed in self.history if placed.slot]
        self._fillers: dict[Hashable, list[int]] = defaultdict(list)
        for i, placed in enumerate(self.history):
            self._fillers[_identity(placed)].append(i)
        self._marked = {(placed.step.index, placed.slot.earns) for placed in self.fills}
        self._habits = {(_SAME.get(p.slot, p.slot), p.step.number) for p in self.fills if p.step.index}
        self.letters = {stem(placed.claim.letter) for placed in self.fills if not placed.slip}

    def text(self, placed: Placed) -> str:
        return self.texts.get(placed.claim.line, "")

    def fillers(self, like: Placed) -> list[int]:
        """The claims that fill the same slot of the same step."""
        return self._fillers.get(_identity(like), [])

    def shows(self, step: Step, kind: str) -> bool:
        return (step.index, kind) in self._marked

    def is_owed(self, step: Step, slot: slots.Slot) -> bool:
        """Whether a mark hangs on this slot, and nothing has earned it."""
        return bool(slot.earns and step.index and step.is_asked) and not self.shows(step, slot.earns)

    def is_habit(self, placed: Placed) -> bool:
        """Whether the writer fills this slot in other rounds."""
        return (_SAME.get(placed.slot, placed.slot), placed.step.number) in self._habits

    def keeps_to_its_row(self, column: Hashable) -> bool:
        """Whether most of a column is about the step that its row has reached."""
        return self._rows[column, True] > max(self._rows[column, False], 1)

    @cached_property
    def _rows(self) -> Counter[tuple[Hashable, bool]]:
        return Counter((p.claim.statement.column, p.step.index == p.at.step.index) for p in self.fills)

    @cached_property
    def progress(self) -> list[Placed | None]:
        """For each claim, the next one that takes the work forward."""
        found: list[Placed | None] = []
        following = None
        for placed in reversed(self.history):
            found.append(following)
            is_forward = (placed.step.index, placed.slot.stage) > (placed.at.step.index, placed.at.stage)
            following = placed if is_forward and placed.slot.earns not in ("", "formula") else following
        return found[::-1]

    @cached_property
    def is_searched_numerically(self) -> bool:
        """Whether the last digits are off in more steps than one."""
        results = (p for p in self.fills if not p.slip and p.slot.stage >= slots.STEP)
        return len({p.step.index for p in results if not p.slot.fits(p.step, p.key, p.claim)}) > 1

    @cached_property
    def unknowns(self) -> set[str]:
        """The usual letters for a step, and any that the writer's φ, φ′ or line is in."""
        working = (p for p in self.fills if slots.FUNCTION <= p.slot.stage <= slots.DERIVATIVE)
        return STEPS | {stem(p.claim.letter) for p in working if p.claim.result and p.claim.result.letters}

    @cached_property
    def is_miscopied(self) -> bool:
        return any(placed.slot in (slots.OBJECTIVE, slots.DATUM) and placed.slip for placed in self.fills)


def _identity(placed: Placed) -> Hashable:
    key = placed.key if isinstance(placed.key, int | str) else None
    return placed.step.index, _SAME.get(placed.slot, placed.slot), key


def _relied(history: Sequence[Placed]) -> dict[int, int]:
    """For each slip, the first claim that is true only by it."""
    found: dict[int, int] = {}
    slip = None
    for i, placed in enumerate(history):
        if slip is not None and _goes_on_from(history[slip].step, placed):
            found[slip], slip = i, None
        if placed.slip and placed.mistake:
            found[i], slip = i, None
        elif placed.slip:
            slip = i
    return found


def _goes_on_from(before: Step, placed: Placed) -> bool:
    """`before` is the step as it was without the slip."""
    if not placed.slot or not placed.step.slipped or placed.claim.role in UNTOLD:
        return False
    ahead = placed.step.index - before.index
    if placed.slip or not 0 <= ahead <= _LONGEST_RELIANCE:
        return True
    without = next(islice(before.later(), ahead - 1, None), None) if ahead else before
    return not without or not placed.slot.fits(without, placed.key, placed.claim)


def _detour(history: Sequence[Placed], i: int) -> list[int]:
    """This slip and what follows from it, if that leads to no point and the same search then has its right result."""
    slip, lineage = history[i].step, [i]
    for j, placed in enumerate(history[i + 1 : i + _LONGEST_DETOUR], i + 1):
        if not placed.slot:
            continue
        if history[i].mistake or placed.step.index != slip.index:
            break
        if placed.step.slip == slip.slip:
            return lineage if placed.slot.earns == "result" else []
        if placed.slot is slots.REACHED:
            break
        lineage.append(j)
    return []


def _side_tasks(history: Sequence[Placed]) -> Iterator[int]:
    """A sentence brings in a function of a letter that is new to the work, and no point ever comes of it."""
    letters: set[str] = set()
    end = 0
    for i, placed in enumerate(history):
        claim, letter = placed.claim, stem(placed.claim.letter)
        is_new = (
            letters
            and letter not in letters
            and not letter.startswith("#")
            and claim.role in ("restriction", "equation")
        )
        is_apart = has_words(claim.statement.before) if claim.role == "restriction" else not placed.step.is_asked
        if i < end:
            continue
        if is_new and (placed.slip or not placed.slot) and is_apart:
            rest = islice(history, i, None)
            count = sum(1 for _ in takewhile(lambda each, letter=letter: letter in each.claim.letters, rest))  # type: ignore[misc]
            after = history[i + count : i + count + 1]
            if not any(each.slot.earns and each.step.slip and each.step.slip[0] is claim for each in after):
                yield from range(i, end := i + count)
        elif placed.step.index and placed.slot.earns:
            letters.add(letter)
