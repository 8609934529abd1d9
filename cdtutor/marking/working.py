"""Judging a search's working: the line, φ, its derivatives, and the equation φ′ = 0."""

import itertools
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import partial

from gmpy2 import mpq

from cdtutor.descent.linesearch.line import Line
from cdtutor.errors import InputError
from cdtutor.marking import mistakes
from cdtutor.marking.claims import Claim
from cdtutor.marking.comparing import Comparer
from cdtutor.marking.expressions import Shapeless, Vector, applied, free_names
from cdtutor.marking.functions import Function
from cdtutor.marking.links import Link
from cdtutor.marking.path import Frame, Search, Spot, State, distinct, first
from cdtutor.marking.placing import Placement, out_of_turn, placements
from cdtutor.marking.precision import is_decimal
from cdtutor.marking.verdicts import (
    RESTATED,
    SKIPPED,
    UNLIKELY,
    WRONG,
    Chain,
    Finding,
    Reading,
    after,
    judge_chain,
    unchecked,
    wrong_turn,
)
from cdtutor.notation.arithmetic import Undefined
from cdtutor.notation.numbers import ZERO
from cdtutor.notation.tree import ALPHA, Brackets, Name, Negative, Node, Num, Product, Sum, has_kink, substitute, walk


@dataclass(frozen=True)
class _Arguments:
    """f(origin + α·direction), as the student wrote it."""

    frames: list[Frame]
    origin: Link


def judge_function(c: Comparer, state: State, claim: Claim) -> Iterator[Reading]:
    """A line, φ, φ′, φ″ or an equation."""
    arguments = _arguments(c, state, claim)
    frames = arguments.frames if arguments else None
    if frames is None and claim.letter in c.problem.variables and c.problem.along_axes:
        frames = [Frame(c.problem.variables.index(claim.letter))]
    if arguments and not arguments.frames:
        yield unchecked(replace(state, astray=state.done >= c.run.total), claim, InputError("check.no-such-line"))
        return
    stage = {"line": 0, "restriction": 1}.get(claim.kind, 2)
    clean = False
    for place in placements(c, state, stage, frames, far=False):
        for reading in _at(c, place, claim, arguments) if claim.kind != "curvature" or place.cost < SKIPPED / 2 else ():
            clean = clean or reading.is_clean
            yield reading
    if clean or claim.kind == "curvature":
        return
    for place in itertools.chain(out_of_turn(c, state, frames), placements(c, state, stage, frames, far=True)):
        yield from (readings := list(_at(c, place, claim, arguments)))
        if any(reading.is_clean for reading in readings):
            return


def judge_going_back(c: Comparer, state: State, claim: Claim) -> Iterator[Reading]:
    """The points came first, and now comes the working. But last round's φ may be a stale one."""
    may_go_back = not state.search or (len(claim.arguments) > 1 and not state.is_working)
    stale = state.done - c.run.size if state.done < c.run.total else None
    for index in range(state.done * may_go_back)[:12]:
        readings = judge_function(c, state.rewound(index), claim) if index != stale else ()
        found = [r for r in readings if r.is_clean and r.cost < SKIPPED and r.state.open]
        for reading in found:
            yield reading.dearer(UNLIKELY)
            # Or it is a single search, as a sample, after which the run goes on from where it was.
            yield Reading(replace(state, astray=True), reading.findings, UNLIKELY + SKIPPED)
        if found:
            return


def _arguments(c: Comparer, state: State, claim: Claim) -> _Arguments | None:
    """The line in f(α, 1), f(1 + α, 1) or f((1, 1) + α(1, 0)), if it is spelt out."""
    if (node := claim.argument) is None or not claim.letter or claim.kind == "curvature":
        return None
    if {name.name for name in free_names(node)} != {claim.letter} or any(name.label for name in free_names(node)):
        return None
    try:
        at = [c.dialect.value(node, {claim.letter: mpq(k)}) for k in range(3)]
    except (Undefined, Shapeless, KeyError):
        return None
    if not isinstance(at[0], Vector) or len(at[0]) != len(c.problem.variables):
        return None
    vector = tuple(b - a for a, b in zip(at[0], at[1], strict=True))
    frames = []
    if all(a + 2 * d == x for a, d, x in zip(at[0], vector, at[2], strict=True)):
        for index, direction in enumerate(c.problem.directions):
            scale = next(v / d for v, d in zip(vector, direction, strict=True) if d)
            if scale and vector == tuple(scale * d for d in direction):
                is_coordinate = c.problem.along_axes and scale == 1 and not at[0][index]
                frames.append(Frame(index, None if is_coordinate else scale))
    like = next((link for link in claim.whole if _arguments_of(link.node) == claim.arguments), claim.whole[0])
    return _Arguments(frames, c.part(substitute(node, {claim.letter: Num(ZERO)}), like))


def _arguments_of(node: Node) -> tuple[Node, ...]:
    return call.arguments if (call := applied(node)) else (node,)


def _at(c: Comparer, place: Placement, claim: Claim, arguments: _Arguments | None) -> Iterator[Reading]:
    """The claim as a line of this search: first what was put into f, and then what came out."""
    state, search, cost = place.state, place.search, place.cost
    findings: list[Finding] = []
    start, credit = first(state.trail[search.index]), ("working", search.index)
    if arguments:
        base, verdict, mistake = _base(c, state, search, arguments.origin)
        finding = Finding(claim, arguments.origin.side.line, verdict, start=start, direction=search.frame.direction)
        if mistake:
            if place.doubtful or place.out_of_turn:
                return
            state, cost = replace(state, slipped=True), cost + WRONG + (mistake == "substitution") * RESTATED
            expected = Product((Name("f"), _as_node(c.run.line(start, search.frame))))
            findings.append(replace(finding, credits=(credit,), mistake=mistake, expected=expected))
        elif not claim.links:
            findings.append(finding)
        if base != search.base:
            sources = c.run.begin(state.rewound(search.index), search.frame, base).sources
            search = replace(
                search, base=base, sources=sources + (search.sources if search.stage and not mistake else ())
            )
    if place.out_of_turn:
        due = c.run.due(replace(place.state, problem=c.problem, search=None, slipped=False))
        findings.append(wrong_turn(claim, claim.whole[0].side.line, credit, start, due))
        cost += WRONG - RESTATED
    if not claim.links:
        yield Reading(_with(state, replace(search, letter=claim.letter)), tuple(findings), cost)
        return
    names_its_axis = arguments is not None or claim.letter in c.problem.variables
    doubtful = place.doubtful or (place.out_of_turn and not names_its_axis)
    for reading in _links(c, Placement(state, search, cost, doubtful), claim):
        yield replace(reading, findings=(*findings, *reading.findings))


def _orders(claim: Claim) -> tuple[int, ...]:
    """Which derivatives of φ it may be, likeliest first."""
    if claim.kind == "restriction":
        return (0,) if claim.subject and "_" not in claim.subject.name else (0, 1)
    return {"derivative": (1,), "curvature": (2,), "equation": (1, 0)}[claim.kind]


def _links(c: Comparer, place: Placement, claim: Claim) -> Iterator[Reading]:
    state, search, credit = place.state, place.search, ("working", place.search.index)
    for guessed, order in enumerate(_orders(claim)):
        is_equation = claim.kind == "equation" and order == 1
        chain = _equation(c, state, search, claim) if is_equation else _chain(c, state, search, claim, order)
        if chain.fault is not None and (guessed or (place.doubtful and not chain.anchored)):
            continue
        onwards = state if order == 2 else _with(after(state, chain), _onwards(search, chain, order, claim.letter))
        if chain.fault is None:
            yield Reading(onwards, chain.findings(claim, *[credit] * (order < 2)), place.cost)
            return
        expected = chain.expected
        if is_equation and expected:
            expected = next(iter(expected.derived(1)), expected)
        mistake = _name(c, state, search, claim, chain, order, expected)
        findings = chain.findings(
            claim,
            credit,
            mistake=mistake,
            expected=expected and expected.node,
            start=first(state.trail[search.index]),
            direction=search.frame.direction,
        )
        is_unexplained = mistake in ("substitution", "derivative", "solving")
        yield Reading(
            onwards, findings, place.cost + chain.cost + RESTATED * _unlikeness(chain, expected) * is_unexplained
        )


def _with(state: State, search: Search) -> State:
    """Going over a search that has ended does not reopen it."""
    if search.index < state.done and state.last and search.frame == state.last.frame:
        return state
    return replace(state, search=search if search.index == state.done else replace(search, stage=3), astray=False)


def _base(c: Comparer, state: State, search: Search, origin: Link) -> tuple[Spot, str, str | None]:
    """The point that the student put into f, the verdict on it, and any mistake."""
    written, frame = c.written(origin), search.frame
    true = c.run.point(search.index) if c.run.direction(search.index) == frame.direction else None
    base, verdict, mistake = list(search.base), "right", None
    for i, x in enumerate(written.values):
        if frame.scale is None and i == frame.direction:
            continue
        mine = [value for value in base[i] if written.agrees(i, value)]
        if true and written.agrees(i, true[i]):
            mine = mine or [true[i]]
        elif mine and state.slipped and verdict == "right":
            verdict = "follows"
        elif not mine:
            suspects = (*mistakes.of_stale(state, i, search.index), ("sign", -base[i][0]))
            verdict, mistake = "wrong", mistakes.name(suspects, partial(written.agrees, i), "substitution")
        base[i] = distinct(*mine, x)
    return tuple(base), verdict, mistake


def _as_node(line: Line) -> Node:
    return Brackets(
        tuple(
            Num(x) if not d else Name(ALPHA) if not x and d == 1 else Sum((Num(x), Product((Num(d), Name(ALPHA)))))
            for x, d in zip(line.origin, line.direction, strict=True)
        )
    )


def _chain(c: Comparer, state: State, search: Search, claim: Claim, order: int) -> Chain[Function]:
    line = c.run.line(first(search.base), search.frame)
    true = c.run.true_function(search.index, search.frame)
    return c.functions(claim, search.base, line, order, true, search.sources, state.slipped)


def _equation(c: Comparer, state: State, search: Search, claim: Claim) -> Chain[Function]:
    """However it was rearranged, it is right if the stationary point satisfies it."""
    line = c.run.line(first(search.base), search.frame)
    last = claim.links[-1]
    links = [link for link in claim.links[:-1] if link.letters or last.letters]
    right = c.in_alpha(last, claim.letter, search.base)
    nodes = [Sum((c.in_alpha(link, claim.letter, search.base), Negative(right))) for link in links]

    def satisfied(i: int, source: Function) -> bool:
        if source.order == 1 and source.scaled and source.node == nodes[i]:
            return True
        if any(c.is_function(links[i], nodes[i], slope, search.base) for slope in source.derived(1)):
            return True
        # An identity holds at the root too, and so says nothing of it.
        is_identity = c.vanishes(nodes[i], links[i], line.here + mpq(1000, 7))
        return not is_identity and any(c.vanishes(nodes[i], links[i], root) for root in source.roots)

    true = c.run.true_function(search.index, search.frame)
    return judge_chain(
        links,
        true,
        search.sources,
        satisfied,
        lambda i: Function.of_node(nodes[i], line, 1, scaled=True),
        slipped=state.slipped,
    )


def _onwards(search: Search, chain: Chain[Function], order: int, letter: str) -> Search:
    """What the student's next line may come from."""
    *agreed, written = chain.carried
    if chain.fault is not None and chain.verdicts[-1] != "right":
        sources: tuple[Function, ...] = (*agreed[-2:], written)
    else:
        # A piece of φ, or one factor of φ′, does not decide the minimiser.
        whole = not any(f.piece or has_kink(f.node) for f in (*agreed, *search.sources[:1])) and not (
            written.scaled and len(written.roots) != len(agreed[0].roots)
        )
        same = any(f.coefficients == written.coefficients and f.coefficients is not None for f in agreed)
        forms = [form for source in search.sources for form in (source, *source.derived(order))]
        kept = search.sources if any(f is form for f in agreed for form in forms) else ()
        back = tuple(f for f in agreed[:1] if not any(f is form for form in forms) and not f.piece)
        is_exact = written.coefficients is None and not any(
            is_decimal(n) for n in walk(written.node) if isinstance(n, Num)
        )
        sources = (*kept[:20], *back, *([written] if whole and not same and not is_exact else [])) or search.sources
    return replace(search, sources=sources, letter=letter or search.letter, stage=max(search.stage, order + 1))


def _name(
    c: Comparer,
    state: State,
    search: Search,
    claim: Claim,
    chain: Chain[Function],
    order: int,
    expected: Function | None,
) -> str:
    assert chain.fault is not None
    link = chain.links[chain.fault]
    node = c.in_alpha(link, claim.letter, search.base)
    if claim.kind == "equation":
        node = Sum((node, Negative(c.in_alpha(claim.links[-1], claim.letter, search.base))))
    if order == 0 and expected and c.is_function(link, node, expected, search.base, any_constant=True):
        return "constant-term"
    stage = (
        "substitution" if order == 0 else "solving" if claim.kind == "equation" and search.stage >= 2 else "derivative"
    )
    suspects = mistakes.of_function(c.run, state, search, order, expected)
    return mistakes.name(suspects, lambda other: c.is_function(link, node, other, search.base), stage)


def _unlikeness(chain: Chain[Function], expected: Function | None) -> int:
    """How many coefficients differ, which hints at the search and the meaning of α that were meant."""
    written = chain.carried[-1].coefficients
    if expected is None or expected.coefficients is None or written is None:
        return 1
    return sum(abs(a - b) > abs(a) / 1000 for a, b in zip(expected.coefficients, written, strict=False))
