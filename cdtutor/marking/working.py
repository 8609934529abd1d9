"""Judging a search's working: the line, φ, its derivatives, and the equation φ′ = 0."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from gmpy2 import mpq

from cdtutor.errors import InputError
from cdtutor.marking import mistakes
from cdtutor.marking.claims import Claim, Link
from cdtutor.marking.comparing import Comparer
from cdtutor.marking.expressions import Shapeless, Vector, applied, free_names
from cdtutor.marking.functions import Function
from cdtutor.marking.path import Frame, Search, Spot, State, distinct, first
from cdtutor.marking.precision import is_decimal
from cdtutor.marking.verdicts import RESTATED, SKIPPED, WRONG, Chain, Finding, Reading, after, judge_chain, unchecked
from cdtutor.notation.arithmetic import Undefined
from cdtutor.notation.numbers import ZERO
from cdtutor.notation.tree import ALPHA, Brackets, Name, Negative, Node, Num, Product, Sum, has_kink, substitute, walk


@dataclass(frozen=True)
class Placement:
    """A search that a claim may belong to. It is `doubtful` if the claim must be true of it to be believed."""

    state: State
    search: Search
    cost: float
    doubtful: bool = False
    out_of_turn: bool = False


@dataclass(frozen=True)
class _Arguments:
    """f(origin + α·direction), as the student wrote it."""

    frames: list[Frame]
    origin: Link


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
        for count, further in enumerate(run.ahead(state, run.horizon(state)), 1):
            yield from fresh(further, SKIPPED + count / 100, count >= run.size or not frames)
        # Going back over a run that is finished is natural. Before that, an old φ is more likely a stale one.
        for index in range(state.done - 1, -1, -1)[:40]:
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
    if c.problem.rule != "random" and not (state.open and state.open.stage):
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


def judge_function(c: Comparer, state: State, claim: Claim) -> Iterator[Reading]:
    """A line, φ, φ′, φ″ or an equation."""
    arguments = _arguments(c, state, claim)
    frames = arguments.frames if arguments else None
    if frames is None and claim.letter in c.problem.variables and c.problem.along_axes:
        frames = [Frame(c.problem.variables.index(claim.letter))]
    if arguments and not arguments.frames:
        yield unchecked(state, claim, InputError("check.no-such-line"))
        return
    stage = {"line": 0, "restriction": 1}.get(claim.kind, 2)
    for far in (False, True):
        clean = False
        for place in placements(c, state, stage, frames, far=far):
            if claim.kind == "curvature" and (far or place.out_of_turn or place.cost >= SKIPPED / 2):
                continue
            if clean and (place.out_of_turn or (place.doubtful and far)):
                continue
            for reading in _at(c, place, claim, arguments):
                clean = clean or reading.is_clean
                yield reading
            if far and clean:
                return
        if clean:
            return


def _arguments(c: Comparer, state: State, claim: Claim) -> _Arguments | None:
    """The line in f(α, 1), f(1 + α, 1) or f((1, 1) + α(1, 0)), if it is spelt out."""
    if not claim.arguments or not claim.letter or claim.kind == "curvature":
        return None
    node = Brackets(claim.arguments) if len(claim.arguments) > 1 else claim.arguments[0]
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
    like = next(
        (link for link in claim.whole if (call := applied(link.node)) and call.arguments == claim.arguments),
        claim.whole[-1 if claim.kind == "line" else 0],
    )
    return _Arguments(frames, c.part(substitute(node, {claim.letter: Num(ZERO)}), like))


def _at(c: Comparer, place: Placement, claim: Claim, arguments: _Arguments | None) -> Iterator[Reading]:
    state, search, cost = place.state, place.search, place.cost
    findings: list[Finding] = []
    start = first(state.trail[search.index])
    credit = ("working", search.index)
    if arguments:
        base, verdict, mistake, expected = _base(c, state, search, arguments.origin)
        if verdict == "wrong":
            if place.doubtful or place.out_of_turn:
                return
            state, cost = replace(state, slipped=True), cost + WRONG + (mistake == "substitution") * RESTATED
        if base != search.base:
            again = c.run.begin(state.rewound(search.index), search.frame, base)
            search = replace(
                search,
                base=base,
                sources=again.sources + (search.sources if verdict != "wrong" and search.stage else ()),
            )
        if verdict == "wrong" or not claim.links:
            findings.append(
                Finding(
                    claim,
                    arguments.origin.side.line,
                    verdict,
                    (credit,) * (verdict == "wrong"),
                    mistake,
                    None,
                    expected,
                    start,
                    search.frame.direction,
                )
            )
    if place.out_of_turn:
        due = c.run.due(replace(place.state, problem=c.problem, search=None, slipped=False))
        findings.append(
            Finding(claim, claim.whole[0].side.line, "wrong", (credit,), "wrong-coordinate", start=start, direction=due)
        )
        cost += WRONG - RESTATED
    if not claim.links:
        yield Reading(_with(state, replace(search, letter=claim.letter)), tuple(findings), cost)
        return
    orders = {
        "restriction": (0,) if claim.subject and "_" not in claim.subject.name else (0, 1),
        "derivative": (1,),
        "curvature": (2,),
        "equation": (1, 0),
    }[claim.kind]
    for order in orders:
        is_equation = claim.kind == "equation" and order == 1
        chain = _equation(c, state, search, claim) if is_equation else _chain(c, state, search, claim, order)
        guessed = order != orders[0]
        if chain.fault is not None and (
            guessed
            or (
                (place.doubtful or (place.out_of_turn and not arguments and claim.letter not in c.problem.variables))
                and not chain.anchored
            )
        ):
            continue
        about: dict[str, object] = {}
        if chain.fault is not None:
            expected_function = (
                chain.expected.derived(1)[0]
                if is_equation and chain.expected and chain.expected.derived(1)
                else chain.expected
            )
            mistake = _name(c, state, search, claim, chain, order, expected_function)
            cost_of_guess = (
                RESTATED
                * _unlikeness(chain, expected_function)
                * (mistake in ("substitution", "derivative", "solving"))
            )
            about = {
                "mistake": mistake,
                "expected": expected_function and expected_function.node,
                "start": start,
                "direction": search.frame.direction,
            }
        credits = (credit,) if order < 2 or chain.fault is not None else ()
        onwards = state if order == 2 else _with(after(state, chain), _onwards(search, chain, order, claim.letter))
        reading = Reading(
            onwards,
            (*findings, *chain.findings(claim, *credits, **about)),
            cost + chain.cost + (cost_of_guess if about else 0),
        )
        yield reading
        if chain.fault is None:
            return


def _with(state: State, search: Search) -> State:
    """Going over a search that has ended does not reopen it."""
    if search.index < state.done and state.last and search.frame == state.last.frame:
        return state
    return replace(state, search=search if search.index == state.done else replace(search, stage=3))


def _base(c: Comparer, state: State, search: Search, origin: Link) -> tuple[Spot, str, str | None, Node | None]:
    """The point that the student put into f, and the verdict on it."""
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
            stale = any(written.agrees(i, old) for old in mistakes.earlier_values(state, i, search.index))
            verdict, mistake = (
                "wrong",
                "stale-coordinate" if stale else "sign" if written.agrees(i, -base[i][0]) else "substitution",
            )
        base[i] = distinct(*mine, x)
    line = c.run.line(first(state.trail[search.index]), frame)
    expected = Brackets(
        tuple(
            Num(x) if not d else Name(ALPHA) if not x and d == 1 else Sum((Num(x), Product((Num(d), Name(ALPHA)))))
            for x, d in zip(line.origin, line.direction, strict=True)
        )
    )
    return tuple(base), verdict, mistake, Product((Name("f"), expected)) if mistake else None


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
        if any(c.is_function(replace(links[i]), nodes[i], slope, search.base) for slope in source.derived(1)):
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
        link, node = replace(link), Sum((node, Negative(c.in_alpha(claim.links[-1], claim.letter, search.base))))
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
