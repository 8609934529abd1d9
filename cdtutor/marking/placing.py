"""Which search a line of working may belong to."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from cdtutor.marking.comparing import Comparer
from cdtutor.marking.path import Frame, Search, State
from cdtutor.marking.verdicts import RESTATED, SKIPPED, WRONG


@dataclass(frozen=True)
class Placement:
    """A search that a claim may belong to. It is `doubtful` if the claim must be true of it to be believed."""

    state: State
    search: Search
    cost: float
    doubtful: bool = False
    out_of_turn: bool = False


def placements(c: Comparer, state: State, stage: int, frames: list[Frame] | None, *, far: bool) -> Iterator[Placement]:
    """The open search and the next one; or, if `far`, those further ahead and those already done."""
    run = c.run

    def fresh(state: State, cost: float, doubtful: bool) -> Iterator[Placement]:
        due = run.due(state)
        own = [frame for frame in frames if frame.direction == due] if frames else run.frames(due)
        habit = state.search.frame.scale if state.search else own[0].scale if own else None
        for frame in own:
            yield Placement(state, run.begin(state, frame), cost + RESTATED / 2 * (frame.scale != habit), doubtful)

    def continued(search: Search, cost: float, doubtful: bool) -> Iterator[Placement]:
        direction = search.frame.direction
        for frame in frames or ([search.frame] if search.stage or search.letter else run.frames(direction)):
            if frame == search.frame:
                yield Placement(state, search, cost, doubtful)
            elif frame.direction == direction:
                again = run.begin(state.rewound(search.index), frame, search.base)
                yield Placement(state, again, cost + RESTATED, doubtful or search.stage > 0)

    if far:
        # φ′ straight after φ is not saved by being right for another round.
        continues = state.open is not None and 0 < state.open.stage < stage
        for count, further in enumerate(run.ahead(state, run.size - 1 if continues else run.horizon(state)), 1):
            yield from fresh(further, SKIPPED + count / 100, count >= run.size or not frames)
        # Going back over a run that is finished is natural. Before that, an old φ is more likely a stale one.
        for index in range(state.done - 1, -1, -1)[: 0 if continues else 40]:
            yield from fresh(state.rewound(index), SKIPPED if state.done >= run.total else WRONG + RESTATED * 3, True)
        return
    if state.open:
        yield from continued(state.open, 0 if stage >= state.open.stage else RESTATED * 3, False)
        if stage <= state.open.stage and state.open.stage and (later := run.step(state)):
            yield from fresh(later, SKIPPED / 2 + WRONG / 2 * state.open.undecided, False)
    else:
        yield from fresh(state, 0, False)
        if state.done and (last := state.last or _unwritten(c, state)):
            yield from continued(last, RESTATED * (1 if stage == 3 else 3), True)


def out_of_turn(c: Comparer, state: State, frames: list[Frame] | None) -> Iterator[Placement]:
    """The next search, along another direction than the one that is due."""
    run = c.run
    if c.problem.rule != "random" and not state.is_working:
        others = [frame for d in c.problem.order[:8] for frame in run.frames(d)] if frames is None else frames
        for frame in others:
            if frame.direction != run.due(replace(state, search=None)):
                yield Placement(reordered(c, state, frame.direction), run.begin(state, frame), 0, frames is None, True)


def _unwritten(c: Comparer, state: State) -> Search:
    """The last search, of which only the result was given."""
    return c.run.begin(state.rewound(state.done - 1), c.run.frames(state.directions[-1])[0])


def reordered(c: Comparer, state: State, direction: int) -> State:
    """One wrong choice of coordinate, kept to in later rounds, is one mistake."""
    order, turn = list(state.problem.order), state.done % c.run.size
    other = order.index(direction)
    order[turn], order[other] = order[other], order[turn]
    return replace(state, problem=replace(state.problem, order=tuple(order)), slipped=True)
