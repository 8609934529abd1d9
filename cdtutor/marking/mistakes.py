"""Named mistakes. Each is a stage given a wrong input, and is named only if that yields what was written."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from typing import TypeVar

from cdtutor.marking.functions import Function
from cdtutor.marking.path import Frame, Run, Search, State, first
from cdtutor.notation.numbers import Number, Point

T = TypeVar("T")
Suspects = Iterator[tuple[str, T]]


def name(suspects: Iterable[tuple[str, T]], matches: Callable[[T], bool], stage: str) -> str:
    return next((mistake for mistake, value in suspects if matches(value)), stage)


def earlier_values(state: State, coordinate: int, index: int) -> tuple[Number, ...]:
    """What a coordinate was before its last search, as of search `index`."""
    for j in range(index - 1, -1, -1):
        if state.trail[j][coordinate][0] != state.trail[index][coordinate][0]:
            return state.trail[j][coordinate]
    return ()


def of_stale(state: State, coordinate: int, index: int) -> Suspects[Number]:
    return (("stale-coordinate", x) for x in earlier_values(state, coordinate, index))


def wrong_starts(state: State, search: Search) -> Suspects[Point]:
    point, size = first(state.trail[search.index]), len(state.problem.order)
    fixed = [i for i, d in enumerate(state.problem.directions[search.frame.direction]) if not d]

    def changed(values: dict[int, Number]) -> Point:
        return tuple(values.get(i, x) for i, x in enumerate(point))

    for i in fixed[:8]:
        yield from (("stale-coordinate", changed({i: old})) for old in earlier_values(state, i, search.index))
    if search.index % size > 1:
        yield "stale-coordinate", changed({i: state.trail[search.index - search.index % size][i][0] for i in fixed})
    yield from (("sign", changed({i: -point[i]})) for i in fixed[:8] if point[i])


def of_function(run: Run, state: State, search: Search, order: int, expected: Function | None) -> Suspects[Function]:
    if expected and expected.coefficients is not None:
        for k, c in enumerate(expected.coefficients):
            yield (
                "sign",
                replace(expected, coefficients=[*expected.coefficients[:k], -c, *expected.coefficients[k + 1 :]]),
            )
    if search.stage == 0:
        for mistake, point in wrong_starts(state, search):
            if function := run.function(state.problem, point, search.frame):
                yield from ((mistake, form) for form in function.derived(order))


def of_minimiser(run: Run, state: State, search: Search, expected: Number | None) -> Suspects[Number]:
    frame, problem = search.frame, state.problem
    line = run.line(first(search.base), frame)
    for source in search.sources[:2]:
        for alpha in source.candidates(problem, frame.direction):
            yield "not-a-minimum" if line.low <= alpha <= line.high else "out-of-bounds", alpha
    if expected is not None:
        yield "sign", -expected
        if problem.along_axes and (x := first(search.base)[frame.direction]):
            yield ("step-as-coordinate", expected - x) if frame.scale is None else ("coordinate-as-step", expected + x)
    if search.stage == 0:
        for mistake, point in wrong_starts(state, search):
            if function := run.function(problem, point, frame):
                yield from ((mistake, alpha) for alpha in function.minimisers(problem, frame.direction))


def of_coordinate(run: Run, state: State, search: Search, alphas: Iterable[Number]) -> Suspects[Number]:
    """The free coordinate of the new point, once α is known."""
    if not state.problem.along_axes:
        return
    x = first(search.base)[search.frame.direction]
    for alpha in alphas:
        if search.frame.scale is None:
            yield from (("coordinate-as-step", x + alpha), ("sign", -alpha))
        else:
            step = alpha * search.frame.scale
            yield from (("step-as-coordinate", step), ("sign", x - step), ("sign", -x - step))


def of_unworked(run: Run, state: State, expected: Number) -> Suspects[Number]:
    """The free coordinate of the new point, with no α written."""
    if state.problem.along_axes:
        search = run.begin(state, Frame(run.due(state)))
        yield from of_minimiser(run, state, replace(search, stage=state.open.stage if state.open else 0), expected)
        yield from of_coordinate(run, state, search, [expected])


def of_value(expected: Number | None) -> Suspects[Number]:
    if expected:
        yield "sign", -expected
