"""The parts of a report that follow another run: another method, another start or another problem."""

from collections.abc import Collection, Iterator, Sequence
from itertools import groupby

from cdtutor.marking.judging import slots
from cdtutor.marking.judging.align import Placed


def foreign(
    history: Sequence[Placed], misses: Collection[int], needed: Collection[int], openings: Collection[int]
) -> Iterator[range]:
    """Each stretch, from a heading or a new start on, that the run does not need and that mostly fails to follow it.

    All three are indices into the history: of the claims that fail, that the marks rest on, and that open a part.
    """
    for is_needed, group in groupby(range(len(history)), key=needed.__contains__):
        stretch = list(group)
        failing = [i for i in stretch if i in misses]
        if is_needed or not failing:
            continue
        starts = [i for i in stretch if i <= failing[0] and (not i or i in openings or _starts_again(history[i]))]
        if not starts:  # a few slips may end the run's own part
            starts = [i for i in stretch if i in openings and i <= failing[:4][-1]][:1]
        if not (starts or len(failing) > 3):
            continue
        first = starts[-1] if starts else failing[0]
        last = next((i for i in stretch if i > failing[-1] and i in openings), stretch[-1] + 1)
        count = sum(first <= i for i in failing)
        echoes = sum(_is_echo(history[i]) and i not in misses for i in range(first, last))
        if count >= 2 and 2 * count > echoes:
            yield range(first, last)


def _starts_again(placed: Placed) -> bool:
    return placed.step is not None and not placed.step.index and placed.slot is slots.REACHED


def _is_echo(placed: Placed) -> bool:
    """Whether it says again something that the run has found."""
    return bool(placed.step and placed.step.index and placed.slot and placed.slot.stage >= slots.STEP)
