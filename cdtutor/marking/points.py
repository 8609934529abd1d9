"""Judging a point: the next one, the end of the round, one further on, one said before, or the optimum."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import islice

from cdtutor.descent.matrices import times
from cdtutor.descent.quadratic import hessian_and_linear
from cdtutor.errors import InputError
from cdtutor.marking import mistakes
from cdtutor.marking.claims import Claim, Link
from cdtutor.marking.comparing import Comparer
from cdtutor.marking.expressions import stem
from cdtutor.marking.path import Frame, Spot, State, distinct, first, spot, with_coordinate
from cdtutor.marking.precision import Written
from cdtutor.marking.verdicts import (
    IDLE,
    RESTATED,
    SKIPPED,
    UNLIKELY,
    WRONG,
    Credit,
    Finding,
    Reading,
    accepted,
    judge_chain,
    unchecked,
)
from cdtutor.marking.working import reordered
from cdtutor.notation.numbers import ONE, Point, minus
from cdtutor.notation.tree import Brackets, Node, Num

_DIRECTION = ("S", "s", "e", "d", "p", "u", "v", "D", "E")
_COEFFICIENTS = ("b", "c", "g", "q")
_FAR_BACK = 400


def as_node(point: Point) -> Node:
    return Brackets(tuple(map(Num, point)))


def judge_point(c: Comparer, state: State, claim: Claim) -> Iterator[Reading]:
    head, subject = c.written(claim.links[0]), claim.subject
    letter = stem(subject.name) if subject else ""
    if len(head.values) != len(c.problem.variables) or letter in _COEFFICIENTS:
        is_known = any(map(head.matches, _coefficients(c, state)))
        yield accepted(state, claim) if is_known else unchecked(state, claim, InputError("check.unplaced"))
        yield from (
            (reading for reading in locate(c, state, claim, claim.links[0]) if reading.is_clean)
            if len(head.values) == len(c.problem.variables)
            else ()
        )
        return
    is_direction = any(head.matches(v) or head.matches([-d for d in v]) for v in c.problem.directions)
    if is_direction and (letter in _DIRECTION or (claim.statement.in_prose and not subject)):
        due = c.run.due(state)
        backwards = not (state.open and state.open.stage) and head.matches([-d for d in c.problem.directions[due]])
        search = c.run.begin(state, Frame(due, -ONE), letter="alpha") if backwards else state.search
        yield accepted(replace(state, search=search), claim, 0)
        if letter in _DIRECTION:
            return
    if letter in ("Delta", "delta", "d") or letter.startswith("Delta"):
        yield from _difference(c, state, claim)
        return
    readings = list(locate(c, state, claim, claim.links[0]))
    yield from (_rest_of_chain(c, reading, claim) for reading in readings)
    if any(reading.is_clean and reading.cost < SKIPPED for reading in readings):
        return
    analysis = c.run.solution.analysis
    indexed = subject is not None and subject.label != "*" and (bool(subject.label) or subject.name[-1].isdigit())
    if (
        analysis.optimum
        and head.matches(analysis.optimum.point)
        and ((not indexed and not claim.statement.row) or state.done >= c.run.total)
    ):
        yield accepted(state, claim, SKIPPED / 2 if subject and subject.label == "*" else UNLIKELY)
    if not subject:
        bounds = c.problem.bounds or ()
        if is_direction or any(
            known and head.matches(known) for known in (analysis.escape, analysis.better_point, *bounds)
        ):
            yield accepted(state, claim, SKIPPED)
        yield from (
            reading.dearer(UNLIKELY)
            for reading in _difference(c, state, claim)
            if reading.findings[0].verdict != "unchecked" and claim.statement.in_prose
        )
        text = claim.links[0].side.text.rstrip()
        if (
            len(claim.links) == 1
            and text[0] in "[{\\"
            and text[-1] in "]}"
            and "matrix" not in text
            and (claim.statement.in_prose or c.problem.line_search == "golden")
        ):
            yield (
                Reading(state, (), UNLIKELY)
                if c.problem.line_search == "golden" or text[0] != "["
                else unchecked(state, claim, InputError("check.unplaced"))
            )


def _coefficients(c: Comparer, state: State) -> Iterator[Point]:
    """A quadratic's Q, row by row, and b, under each convention; and the gradient."""
    f, point = c.problem.objective, first(state.trail[state.focus])
    if f.is_quadratic:
        q, b = hessian_and_linear(f.monomials or (), len(point))
        yield from (
            tuple(scale * x for x in vector)
            for vector in (b, [x for row in q for x in row])
            for scale in (1, -1, ONE / 2, -ONE / 2)
        )
        yield tuple(map(minus, times(q, point), b))


def _difference(c: Comparer, state: State, claim: Claim) -> Iterator[Reading]:
    for end in dict.fromkeys((state.focus, state.done)):
        for start in {max(end - c.run.size, 0), max(end - 1, 0)}:
            own = [
                tuple(minus(b[k], a[k]) for a, b in zip(state.trail[start], state.trail[end], strict=True))
                for k in (0, -1)
            ]
            chain = judge_chain(
                claim.links,
                [],
                own,
                lambda i, v: c.written(claim.links[i]).matches(v),
                lambda i: tuple(c.written(claim.links[i]).values),
                slipped=state.slipped,
            )
            if chain.fault is None:
                yield Reading(state, chain.findings(claim), RESTATED)
                return
    yield unchecked(state, claim, InputError("check.unplaced"))


def _rest_of_chain(c: Comparer, reading: Reading, claim: Claim) -> Reading:
    """Later links must equal the first, whose place is now known."""
    state, index, findings = reading.state, reading.state.focus, list(reading.findings)
    credits, cost = findings[0].credits, reading.cost
    for link in claim.links[1:]:
        place, verdict, _ = _against(c, state, c.written(link), state.trail[index], c.run.point(index))
        about = {"mistake": "point", "expected": as_node(first(state.trail[index]))} if verdict == "wrong" else {}
        findings.append(Finding(claim, link.side.line, verdict, credits[-1:] if about else credits, **about))  # type: ignore[arg-type]
        state = replace(state, slipped=state.slipped or bool(about)).amended(index, place)
        cost += WRONG * bool(about)
    written, exact = c.written(claim.links[-1]), first(state.trail[index])
    if index and all(f.verdict != "wrong" for f in findings) and written.is_too_short(c.problem.places, exact):
        findings.append(
            Finding(claim, claim.links[-1].side.line, "wrong", credits[-1:], "rounding", expected=as_node(exact))
        )
        cost += SKIPPED
    if claim.subject:
        state = replace(
            state, labels={**dict(list(state.labels.items())[-30:]), (claim.subject.name, claim.subject.label): index}
        )
    return Reading(state, tuple(findings), cost)


def _against(
    c: Comparer, state: State, written: Written, place: Spot, true: Point | None, only: Sequence[int] | None = None
) -> tuple[Spot, str, list[int]]:
    """The spot with the written coordinates taken in, the verdict, and the coordinates that are wrong."""
    wrong, follows = [], False
    if len(written.values) != len(place):
        return place, "wrong", list(range(len(place)))
    for i in range(len(place)) if only is None else only:
        mine = [value for value in place[i] if written.agrees(i, value)]
        on_path = true is not None and written.agrees(i, true[i])
        if not mine and not on_path:
            wrong.append(i)
        follows = follows or (not on_path and state.slipped)
        place = with_coordinate(
            place, i, distinct(*(mine or ([true[i]] if true and on_path else [])), written.values[i])
        )
    return place, "wrong" if wrong else "follows" if follows else "right", wrong


def locate(c: Comparer, state: State, claim: Claim, link: Link) -> Iterator[Reading]:
    """Every place in the run where this point may stand. Each reading's `focus` is that place."""
    run, written = c.run, c.written(link)
    to_end = run.size - state.done % run.size
    repeated = claim.text in state.said
    readings = [_restated(c, state, claim, link, state.done)]
    if readings[0].is_clean and not readings[0].cost and not claim.statement.row:
        yield readings[0]  # the point that the α just before it leads to
        return
    for count in dict.fromkeys((1, to_end, run.size)):
        if count > 1 and not run.is_quick and any(reading.is_clean for reading in readings) and not claim.statement.row:
            break
        if reading := _after(c, state, claim, link, count):
            # Straight after α comes that search's own point, and a table's row is more often a round than a search.
            cost = RESTATED * 2 * (state.last is not None and not state.said) + SKIPPED * (count > to_end)
            if repeated:  # it shows that the point stayed, but a line earns its marks once
                reading = replace(
                    reading,
                    findings=tuple(
                        replace(f, credits=tuple(("repeat", j) for _, j in f.credits)) for f in reading.findings
                    ),
                )
            if readings[0].is_clean and not state.open:
                is_start = claim.subject is not None and (
                    claim.subject.label == "*" or claim.subject.name.endswith("0") or len(claim.whole) > 2
                )
                cost += SKIPPED if is_start else 0 if claim.statement.row else IDLE
            readings.append(
                reading.dearer(
                    cost
                    + RESTATED
                    / 2
                    * (
                        count
                        != (
                            to_end
                            if claim.statement.row
                            or (not reading.is_clean and not state.search and state.done and not state.done % run.size)
                            else 1
                        )
                    )
                )
            )
    yield from readings
    if any(reading.is_clean and reading.cost < SKIPPED for reading in readings) and not claim.statement.row:
        if state.focus < state.done and (reading := _restated(c, state, claim, link, state.focus + 1)).is_clean:
            yield reading
        return
    order = (
        sorted(
            range(max(state.done - _FAR_BACK, 0), state.done), key=lambda j: (j <= state.focus, abs(j - state.focus))
        )
        if state.focus < state.done
        else range(state.done - 1, -1, -1)[:_FAR_BACK]
    )
    near = list(islice((j for j in order if _is_near(written, state.trail[j], run.point(j))), 4 * run.size))
    matching = sorted(near, key=lambda j: bool(j % run.size))[: run.size + 1]
    # Straight after α, an old point under a new name is more likely one that was not brought up to date.
    is_new = (
        state.last is not None
        and not state.said
        and not claim.statement.row
        and (not claim.subject or (claim.subject.name, claim.subject.label) not in state.labels)
    )
    yield from (
        reading.dearer(SKIPPED * is_new) for j in matching if (reading := _restated(c, state, claim, link, j)).is_clean
    )
    if any(reading.is_clean for reading in readings):
        return
    yield from _out_of_turn(c, state, claim, link)
    if not matching:
        # A summary goes through the run again, so its slip is in the point that comes next there.
        for j in (
            {min(state.focus + step, state.done) for step in (1, run.size)}
            if state.focus < state.done
            else {min(run.size, state.done)}
            if claim.statement.row
            else ()
        ):
            yield _restated(c, state, claim, link, j).dearer(RESTATED)
    optimum = run.solution.analysis.optimum
    if not (claim.subject and claim.subject.label == "*" and optimum and written.matches(optimum.point)):
        yield from _further(c, state, claim, link)  # naming the optimum shows no round


def _out_of_turn(c: Comparer, state: State, claim: Claim, link: Link) -> Iterator[Reading]:
    """The point that a search along another direction would reach, or a whole round in the reverse order."""
    run, start, due = c.run, first(state.trail[-1]), c.run.due(state)
    for direction in c.problem.order[:8] if not state.open and c.problem.rule != "random" else ():
        if direction != due:
            turned = replace(reordered(c, state, direction), search=run.begin(state, run.frames(direction)[0]))
            for count in dict.fromkeys((1, run.size)):
                if (reading := _after(c, turned, claim, link, count)) and reading.is_clean:
                    finding = Finding(
                        claim,
                        link.side.line,
                        "wrong",
                        (("result", state.done),),
                        "wrong-coordinate",
                        start=start,
                        direction=due,
                    )
                    yield Reading(reading.state, (finding, *reading.findings), WRONG - RESTATED)
                    return


def _is_near(written: Written, place: Spot, true: Point | None) -> bool:
    return (true is not None and written.matches(true)) or all(
        any(written.agrees(i, x) for x in values) for i, values in enumerate(place)
    )


def _results(c: Comparer, state: State, index: int) -> tuple[Credit, ...]:
    """A point shows the result of each search in its round whose coordinate has not moved since."""
    if not index:
        return ()
    searches = range(index - 1 - (index - 1) % c.run.size, index) if c.problem.along_axes else [index - 1]
    return tuple(("result", j) for j in searches if state.directions[j] not in state.directions[j + 1 : index])


def _restated(c: Comparer, state: State, claim: Claim, link: Link, index: int) -> Reading:
    written, line = c.written(link), link.side.line
    held = state.trail[index]
    if index == state.done and state.open:
        held = tuple(distinct(*mine, *base) for mine, base in zip(held, state.open.base, strict=True))
    place, verdict, wrong = _against(c, state, written, held, c.run.point(index))
    onwards = state.amended(index, place)
    if not wrong:
        # A row that ends a round is likelier than one that stops inside it.
        cost = RESTATED * (1 + (index < state.done) + (claim.statement.row and index % c.run.size > 0) / 2)
        fresh = index == state.done and state.last is not None
        return Reading(
            onwards,
            (Finding(claim, line, verdict, _results(c, state, index)),),
            0 if fresh and not state.said else cost,
        )
    last = state.last if index == state.done else None
    mistake = "point" if index else "setting"
    if len(wrong) == 1:
        i = wrong[0]
        moved = last is not None and last.frame.direction == i
        suspects = (
            mistakes.of_coordinate(c.run, state, last, last.alphas)
            if last and moved
            else iter(
                [
                    *(("stale-coordinate", x) for x in mistakes.earlier_values(state, i, index)),
                    *mistakes.of_value(held[i][0]),
                ]
            )
        )
        mistake = mistakes.name(suspects, lambda value: written.agrees(i, value), mistake)
    if (
        last
        and c.problem.along_axes
        and any(
            written.matches([a if k == j else x for k, x in enumerate(first(last.base))])
            for a in held[last.frame.direction][:1]
            for j in wrong
            if j != last.frame.direction
        )
    ):
        mistake = "wrong-coordinate"
    finding = Finding(
        claim,
        line,
        "wrong",
        (("result", index - 1) if index else ("working", 0),),
        mistake,
        expected=as_node(first(held)),
    )
    if last:
        finding = replace(finding, start=first(state.trail[index - 1]), direction=last.frame.direction)
    onwards = replace(onwards, slipped=True, search=None if state.open and index == state.done else state.search)
    is_start = (
        not index and claim.subject is not None and (claim.subject.name.endswith("0") or claim.subject.label == "0")
    )
    return Reading(
        onwards,
        (finding,),
        WRONG + SKIPPED * (len(wrong) - 1) + (0 if is_start or (last and not state.said) else RESTATED * 4),
    )


def _after(c: Comparer, state: State, claim: Claim, link: Link, count: int) -> Reading | None:
    """As the point `count` searches on. Each coordinate is judged at its own search, and then taken as written."""
    run, written, size = c.run, c.written(link), len(c.problem.variables)
    true, target = run.point(state.done + count), state.done + count
    plan = [later.directions[-1] for later in run.ahead(state, count)]
    if len(plan) < count:
        return None
    last_moved = {i: k for k, direction in enumerate(plan) for i, d in enumerate(c.problem.directions[direction]) if d}
    faults: list[Finding] = []
    verdicts = []
    cost = 0.0
    for k in range(count):
        before = state
        if (later := run.step(state)) is None:
            return None
        due = [i for i in range(size) if last_moved.get(i, count - 1) == k]
        place, verdict, wrong = _against(c, state, written, later.trail[-1], true, due)
        verdicts.append(verdict)
        state = replace(later, slipped=later.slipped or bool(wrong)).amended(later.done, place)
        if wrong:
            i, mistake = wrong[0], "point"
            if i in last_moved:
                suspects = mistakes.of_unworked(run, before, later.trail[-1][i][0])
                mistake = mistakes.name(suspects, lambda value, i=i: written.agrees(i, value), mistake)  # type: ignore[misc]
            expected = tuple(
                x if last_moved.get(j, 0) <= k else y
                for j, (x, y) in enumerate(zip(first(later.trail[-1]), _ending(c, later, target), strict=True))
            )
            faults.append(
                Finding(
                    claim,
                    link.side.line,
                    "wrong",
                    (("result", before.done),),
                    mistake,
                    None,
                    as_node(expected),
                    first(before.trail[-1]),
                    later.directions[-1],
                )
            )
            cost += (
                (WRONG if len(faults) == 1 else UNLIKELY)
                + SKIPPED * (len(wrong) - 1 + (i not in last_moved))
                + RESTATED * (mistake == "point")
            )
    shown = Finding(
        claim, link.side.line, "follows" if "follows" in verdicts or faults else "right", _results(c, state, target)
    )
    return Reading(state, (*faults, shown), cost)


def _ending(c: Comparer, state: State, target: int) -> Point:
    """Where the student should be after `target` searches."""
    return first([state, *c.run.ahead(state, target - state.done)][-1].trail[-1])


def _further(c: Comparer, state: State, claim: Claim, link: Link) -> Iterator[Reading]:
    """Whole rounds were left out: find the point on the student's own path, or else on the right one."""
    run, written = c.run, c.written(link)
    found = []
    if state.slipped or any(len(values) > 1 for values in state.trail[-1]):
        found = [later for later in run.ahead(state, run.horizon(state)) if _is_near(written, later.trail[-1], None)][
            : run.size + 1
        ]
    indices = [
        j
        for j in range(state.done + 1, len(run.points))
        if written.agrees(0, run.points[j][0]) and written.matches(run.points[j])
    ]
    for j in dict.fromkeys([*indices[: run.size], *indices[-1:]]):
        trail = (*state.trail, *(spot(run.points[k]) for k in range(state.done + 1, j + 1)))
        found.append(
            replace(
                state,
                trail=trail,
                directions=(*state.directions, *map(run.direction, range(state.done, j))),
                said=frozenset(),
            )
        )
    for later in found:
        reading = _restated(c, replace(later, search=None), claim, link, later.done)
        yield replace(reading, cost=UNLIKELY / 2 + RESTATED * bool(later.done % run.size))
