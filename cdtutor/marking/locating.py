"""Where a written point stands in the run: it is the next one, the round's end, one said before or one further on."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import chain, islice

from cdtutor.marking import mistakes
from cdtutor.marking.claims import Claim
from cdtutor.marking.comparing import Comparer
from cdtutor.marking.links import Link
from cdtutor.marking.path import Search, Spot, State, distinct, first, spot, with_coordinate
from cdtutor.marking.placing import reordered
from cdtutor.marking.precision import Written
from cdtutor.marking.verdicts import IDLE, RESTATED, SKIPPED, UNLIKELY, WRONG, Credit, Finding, Reading, wrong_turn
from cdtutor.notation.numbers import Point
from cdtutor.notation.tree import Brackets, Node, Num

_FAR_BACK = 400


def as_node(point: Point) -> Node:
    return Brackets(tuple(map(Num, point)))


def is_settled(readings: Iterable[Reading]) -> bool:
    """Whether one of them is so plain that no far-fetched one need be tried."""
    return any(reading.is_clean and reading.cost < SKIPPED for reading in readings)


def locate(c: Comparer, state: State, claim: Claim, link: Link) -> Iterator[Reading]:
    """Every place in the run where this point may stand. Each reading's `focus` is that place."""
    here = _restated(c, state, claim, link, state.done)
    if here.is_clean and not here.cost and not claim.in_row:
        yield here  # the point that the α just before it leads to
        return
    readings = [here, *_next(c, state, claim, link, stays=here.is_clean)]
    yield from readings
    if is_settled(readings) and not claim.in_row:
        if state.focus < state.done and (reading := _restated(c, state, claim, link, state.focus + 1)).is_clean:
            yield reading
        return
    earlier = _earlier(c, state, c.written(link))
    # Straight after α, an old point under a new name is more likely one that was not brought up to date.
    is_known = claim.subject is not None and (claim.subject.name, claim.subject.label) in state.labels
    is_new = state.awaits_point and not claim.in_row and not is_known
    for index in earlier:
        if (reading := _restated(c, state, claim, link, index)).is_clean:
            yield reading.dearer(SKIPPED * is_new)
    if any(reading.is_clean for reading in readings):
        return
    yield from _out_of_turn(c, state, claim, link)
    for index in () if earlier else _next_in_summary(c, state, claim):
        yield _restated(c, state, claim, link, index).dearer(RESTATED)
    optimum = c.run.solution.analysis.optimum
    if not (claim.is_starred and optimum and c.written(link).matches(optimum.point)):
        yield from _further(c, state, claim, link)  # naming the optimum shows no round


def against(
    c: Comparer, state: State, written: Written, place: Spot, true: Point | None, only: Sequence[int] | None = None
) -> tuple[Spot, str, list[int]]:
    """The spot with the written coordinates taken in, the verdict, and the coordinates that are wrong."""
    if len(written.values) != len(place):
        return place, "wrong", list(range(len(place)))
    wrong, follows = [], False
    for i in range(len(place)) if only is None else only:
        mine = [value for value in place[i] if written.agrees(i, value)]
        on_path = [true[i]] if true and written.agrees(i, true[i]) else []
        if not mine and not on_path:
            wrong.append(i)
        follows = follows or (not on_path and state.slipped)
        place = with_coordinate(place, i, distinct(*(mine or on_path), written.values[i]))
    return place, "wrong" if wrong else "follows" if follows else "right", wrong


def _next(c: Comparer, state: State, claim: Claim, link: Link, *, stays: bool) -> Iterator[Reading]:
    """After one search, the rest of the round, or a whole round. If it `stays`, it is also the present point."""
    size, is_explained = c.run.size, stays
    to_end = size - state.done % size
    cost = RESTATED * 2 * state.awaits_point  # straight after α comes that search's own point
    if stays and not state.open:
        is_start = claim.subject and (claim.is_starred or claim.subject.name.endswith("0") or len(claim.whole) > 2)
        cost += SKIPPED if is_start else 0 if claim.in_row else IDLE
    gives_only_rounds = not state.search and state.done > 0 and to_end == size
    for count in dict.fromkeys((1, to_end, size)):
        is_idle = c.run.points[state.done + count :][:1] == c.run.points[state.done :][:1]
        if count > 1 and is_explained and not (c.run.is_quick or claim.in_row or is_idle):
            break
        if reading := _after(c, state, claim, link, count):
            is_explained = is_explained or reading.is_clean
            # A table's row is more often a round than a search.
            likeliest = to_end if claim.in_row or (gives_only_rounds and not reading.is_clean) else 1
            reading = _repeated(reading) if claim.text in state.said else reading
            yield reading.dearer(cost + SKIPPED * (count > to_end) + RESTATED / 2 * (count != likeliest))


def _repeated(reading: Reading) -> Reading:
    """It shows that the point stayed, but a line earns its marks once."""
    findings = (replace(f, credits=tuple(("repeat", j) for _, j in f.credits)) for f in reading.findings)
    return replace(reading, findings=tuple(findings))


def _earlier(c: Comparer, state: State, written: Written) -> list[int]:
    """The earlier points that it may be, with the ends of rounds first."""
    indices = range(state.done - 1, -1, -1)[:_FAR_BACK]
    in_summary = state.focus < state.done
    order = sorted(indices, key=lambda j: (j <= state.focus, abs(j - state.focus))) if in_summary else indices
    near = islice((j for j in order if _is_near(written, state.trail[j], c.run.point(j))), 4 * c.run.size)
    return sorted(near, key=lambda j: bool(j % c.run.size))[: c.run.size + 1]


def _next_in_summary(c: Comparer, state: State, claim: Claim) -> set[int]:
    """A summary goes through the run again, so its slip is in the point that comes next there."""
    if state.focus < state.done:
        return {min(state.focus + step, state.done) for step in (1, c.run.size)}
    return {min(c.run.size, state.done)} if claim.in_row else set()


def _out_of_turn(c: Comparer, state: State, claim: Claim, link: Link) -> Iterator[Reading]:
    """The point that a search along another direction would reach, or a whole round in the reverse order."""
    if state.open or c.problem.rule == "random":
        return
    run, due = c.run, c.run.due(state)
    for direction in (other for other in c.problem.order[:8] if other != due):
        turned = replace(reordered(c, state, direction), search=run.begin(state, run.frames(direction)[0]))
        for count in dict.fromkeys((1, run.size)):
            if (reading := _after(c, turned, claim, link, count)) and reading.is_clean:
                finding = wrong_turn(claim, link.side.line, ("result", state.done), first(state.trail[-1]), due)
                yield Reading(reading.state, (finding, *reading.findings), WRONG - RESTATED)
                return


def _is_near(written: Written, place: Spot, true: Point | None) -> bool:
    if true is not None and written.matches(true):
        return True
    return all(any(written.agrees(i, x) for x in values) for i, values in enumerate(place))


def _results(c: Comparer, state: State, index: int) -> tuple[Credit, ...]:
    """A point shows the result of each search in its round whose coordinate has not moved since."""
    if not index:
        return ()
    searches = range(index - 1 - (index - 1) % c.run.size, index) if c.problem.along_axes else [index - 1]
    return tuple(("result", j) for j in searches if state.directions[j] not in state.directions[j + 1 : index])


def _restated(c: Comparer, state: State, claim: Claim, link: Link, index: int) -> Reading:
    """As a point that the student has already reached."""
    written, held, is_latest = c.written(link), state.trail[index], index == state.done
    if is_latest and state.open:
        held = tuple(distinct(*mine, *base) for mine, base in zip(held, state.open.base, strict=True))
    place, verdict, wrong = against(c, state, written, held, c.run.point(index))
    onwards, is_due = state.amended(index, place), is_latest and state.awaits_point
    if not wrong:
        # A row that ends a round is likelier than one that stops inside it.
        cost = 0 if is_due else RESTATED * (1 + (not is_latest) + (claim.in_row and index % c.run.size > 0) / 2)
        return Reading(onwards, (Finding(claim, link.side.line, verdict, _results(c, state, index)),), cost)
    search = state.last if is_latest else None
    credit = ("result", index - 1) if index else ("working", 0)
    mistake = _name(c, state, search, written, index, held, wrong)
    finding = Finding(claim, link.side.line_of(wrong[0]), "wrong", (credit,), mistake, expected=as_node(first(held)))
    if search:
        finding = replace(finding, start=first(state.trail[index - 1]), direction=search.frame.direction)
    onwards = replace(onwards, slipped=True, search=None if state.open and is_latest else state.search)
    is_start = not index and claim.subject and (claim.subject.name.endswith("0") or claim.subject.label == "0")
    return Reading(onwards, (finding,), WRONG + SKIPPED * (len(wrong) - 1) + RESTATED * 4 * (not (is_start or is_due)))


def _name(
    c: Comparer, state: State, search: Search | None, written: Written, index: int, held: Spot, wrong: list[int]
) -> str:
    """The mistake in these coordinates of a point. `search` is the one that has just led to it."""
    moved, stage = search.frame.direction if search else None, "point" if index else "setting"
    if search and c.problem.along_axes:
        base, result = first(search.base), held[search.frame.direction][0]
        if any(written.matches([*base[:j], result, *base[j + 1 :]]) for j in wrong if j != moved):
            return "wrong-coordinate"
    if len(wrong) > 1:
        return stage
    i = wrong[0]
    if search and moved == i:
        suspects = mistakes.of_coordinate(c.run, state, search, search.alphas)
    else:
        suspects = chain(mistakes.of_stale(state, i, index), mistakes.of_value(held[i][0]))
    return mistakes.name(suspects, partial(written.agrees, i), stage)


def _after(c: Comparer, state: State, claim: Claim, link: Link, count: int) -> Reading | None:
    """As the point `count` searches on. Each coordinate is judged at its own search, and then taken as written."""
    run, written, target = c.run, c.written(link), state.done + count
    plan = [later.directions[-1] for later in run.ahead(state, count)]
    if len(plan) < count:
        return None
    last_moved = {i: k for k, direction in enumerate(plan) for i, d in enumerate(c.problem.directions[direction]) if d}
    faults: list[Finding] = []
    follows, cost = False, 0.0
    for k in range(count):
        if (later := run.step(state)) is None:
            return None
        due = [i for i in range(len(c.problem.variables)) if last_moved.get(i, count - 1) == k]
        place, verdict, wrong = against(c, state, written, later.trail[-1], run.point(target), due)
        if wrong:
            i, reached = wrong[0], first(later.trail[-1])
            suspects = mistakes.of_unworked(run, state, reached[i]) if i in last_moved else iter(())
            mistake = mistakes.name(suspects, partial(written.agrees, i), "point")
            ending = first([later, *run.ahead(later, target - later.done)][-1].trail[-1])
            expected = as_node(tuple(x if last_moved.get(j, 0) <= k else ending[j] for j, x in enumerate(reached)))
            finding = Finding(
                claim, link.side.line_of(i), "wrong", (("result", state.done),), mistake, expected=expected
            )
            cost += (UNLIKELY if faults else WRONG) + SKIPPED * (len(wrong) - 1 + (i not in last_moved))
            cost += RESTATED * (mistake == "point")
            faults.append(replace(finding, start=first(state.trail[-1]), direction=later.directions[-1]))
        follows = follows or verdict != "right"
        state = replace(later, slipped=later.slipped or bool(wrong)).amended(later.done, place)
    shown = Finding(claim, link.side.line, "follows" if follows else "right", _results(c, state, target))
    return Reading(state, (*faults, shown), cost)


def _further(c: Comparer, state: State, claim: Claim, link: Link) -> Iterator[Reading]:
    """Whole rounds were left out: find the point on the student's own path, or else on the right one."""
    run, written = c.run, c.written(link)
    has_own_path = state.slipped or any(len(values) > 1 for values in state.trail[-1])
    own = run.ahead(state, run.horizon(state) if has_own_path else 0)
    found = list(islice((later for later in own if _is_near(written, later.trail[-1], None)), run.size + 1))
    ahead = range(state.done + 1, len(run.points))
    indices = [j for j in ahead if written.agrees(0, run.points[j][0]) and written.matches(run.points[j])]
    for j in dict.fromkeys([*indices[: run.size], *indices[-1:]]):
        trail = (*state.trail, *map(spot, run.points[state.done + 1 : j + 1]))
        directions = (*state.directions, *map(run.direction, range(state.done, j)))
        found.append(replace(state, trail=trail, directions=directions, said=frozenset()))
    for later in found:
        reading = _restated(c, replace(later, search=None), claim, link, later.done)
        yield replace(reading, cost=UNLIKELY / 2 + RESTATED * bool(later.done % run.size))
