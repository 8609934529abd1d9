"""Judging what holds at every point: f itself, its partial derivatives, an update formula, and ε."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from gmpy2 import mpq

from cdtutor.errors import InputError
from cdtutor.marking.claims import Claim
from cdtutor.marking.comparing import Comparer
from cdtutor.marking.expressions import Shapeless, free_names
from cdtutor.marking.links import Link
from cdtutor.marking.path import Frame, State, first
from cdtutor.marking.precision import Values, Written
from cdtutor.marking.slopes import judge_slopes
from cdtutor.marking.verdicts import (
    RESTATED,
    SKIPPED,
    WRONG,
    Chain,
    Finding,
    Reading,
    accepted,
    judge_chain,
    unplaced,
)
from cdtutor.notation.arithmetic import Undefined
from cdtutor.notation.numbers import ZERO, Point
from cdtutor.notation.symbolic import derivative
from cdtutor.notation.tree import Brackets, Name, Negative, Node, Num, Sum, has_kink
from cdtutor.problems.objective import objective_of

_SAMPLES = 5


def samples(c: Comparer) -> list[Point]:
    """Irregular points near the start, where f is defined."""
    points = []
    for k in range(1, 40):
        scale = mpq(1 + k % 5, 1 + (k // 10) ** 3 * 7)
        point = tuple(
            mpq(x) + scale * mpq((k * 389 + i * 577 + k * i * 83) % 1009 - 504, 1013)
            for i, x in enumerate(c.problem.start)
        )
        try:
            c.problem.objective(point)
        except (Undefined, InputError):
            continue
        points.append(point)
        if len(points) == _SAMPLES:
            break
    return points


def over(c: Comparer, node: Node, link: Link, points: list[Point]) -> Written:
    def values(moved: Node) -> Values:
        return [c.dialect.value(moved, dict(zip(c.problem.variables, point, strict=True))) for point in points]

    return Written(node, link.side, values, c.exact, worked_out=True)


def _judge(
    c: Comparer, claim: Claim, true: Values, own: Sequence[Values], points: list[Point], slipped: bool
) -> Chain[Values]:
    written = [over(c, link.node, link, points) for link in claim.links]
    return judge_chain(
        claim.links,
        [true],
        own,
        lambda i, values: written[i].matches(values),
        lambda i: written[i].values,
        slipped=slipped,
    )


def judge_objective(c: Comparer, state: State, claim: Claim) -> Iterator[Reading]:
    """f restated, or with only some numbers put in. A miscopied f is one slip, and is theirs from then on."""
    points, variables = samples(c), c.problem.variables
    fixed = (
        {i: c.dialect.value(node) for i, node in enumerate(claim.arguments) if not any(free_names(node))}
        if len(claim.arguments) == len(variables)
        else {}
    )
    points = [tuple(fixed.get(i, x) for i, x in enumerate(point)) for point in points]
    if any(link.has_constant for link in claim.links):
        return
    true, own = ([f(point) for point in points] for f in (c.problem.objective, state.problem.objective))
    chain = _judge(c, claim, true, [own], points, state.slipped)
    if chain.fault is None:
        yield Reading(state, chain.findings(claim), RESTATED)
    elif _judge(c, claim, [-x for x in true], [], points, False).fault is None:
        yield accepted(state, claim)  # what is to be maximised
    elif claim.subject is None or (claim.subject.name[0] not in "fF" and not claim.arguments):
        yield from (
            reading
            for reading in judge_formula(c, state, replace(claim, subject=Name("f", 1), letter=""))
            if reading.is_clean
        )
        yield unplaced(state, claim)
    else:
        findings = chain.findings(claim, ("working", state.done), mistake="setting", expected=c.problem.objective.typed)
        theirs = (
            state.problem if fixed else replace(state.problem, objective=objective_of(claim.links[-1].node, variables))
        )
        yield Reading(replace(state, problem=theirs, slipped=True), findings, chain.cost)


def judge_formula(c: Comparer, state: State, claim: Claim) -> Iterator[Reading]:
    """∂f/∂x₁ = 2x₁ − 4 − 2x₂, or 2x₁ − 4 − 2x₂ = 0, or x₁ = x₂ + 2. Later searches may then just put numbers in."""
    variables = c.problem.variables
    if not c.problem.along_axes or has_kink(c.problem.objective.formula):
        yield from ([] if any(link.is_formula for link in claim.links) else [unplaced(state, claim)])
        return
    is_partial = claim.subject is not None and c.dialect.variable(claim.subject) is None
    directions = (
        [variables.index(claim.letter)]
        if claim.letter in variables
        else sorted(range(len(variables)), key=lambda d: (d in state.partials, d != c.run.due(state)))
    )
    readings = [(_partial if is_partial else _update)(c, state, claim, d) for d in directions[:10]]
    if not is_partial and not any(reading.is_clean for reading in readings):
        optimum = c.run.solution.analysis.optimum
        if any(link.is_formula for link in claim.links):
            return  # a recurrence from round to round, which is only being quoted
        if (
            optimum
            and over(c, _residual(claim), claim.links[-1], [optimum.point]).matches([ZERO])
            and state.done >= c.run.total
        ):
            yield accepted(state, claim, SKIPPED)
    yield from (reading.dearer(RESTATED / 10 * rank) for rank, reading in enumerate(readings))


def _learnt(state: State, direction: int, wrong: tuple[Node, bool] | None) -> State:
    return replace(
        state,
        partials={**state.partials, direction: wrong},
        slipped=state.slipped or wrong is not None,
        search=None if wrong and state.open and not state.open.stage else state.search,
    )


def _partial(c: Comparer, state: State, claim: Claim, direction: int) -> Reading:
    points = samples(c)
    own = [c.run.slopes(state.problem, direction, points)]
    if earlier := state.partials.get(direction):
        own.append(list(over(c, earlier[0], claim.links[0], points).values))
    chain = _judge(c, claim, c.run.slopes(c.problem, direction, points), own, points, state.slipped)
    expected = derivative(state.problem.objective.formula, c.problem.variables[direction])
    findings = chain.findings(claim, (f"formula:{direction}", state.done), mistake="derivative", expected=expected)
    return Reading(
        _learnt(state, direction, (claim.links[-1].node, False) if chain.verdicts[-1] != "right" else None),
        findings,
        chain.cost + RESTATED * 2,
    )


def _residual(claim: Claim) -> Node:
    left = claim.links[0].node
    return Sum(
        (Name(claim.letter) if isinstance(left, Name) and claim.letter else left, Negative(claim.links[-1].node))
    )


def _update(c: Comparer, state: State, claim: Claim, direction: int) -> Reading:
    """It is right if it holds wherever a search along this direction may end."""
    residual, link, run = _residual(claim), claim.links[-1], c.run

    def holds_at(point: Point) -> bool:
        try:
            return over(c, residual, link, [point]).matches([ZERO])
        except (Undefined, Shapeless):
            return False

    def holds(believed: State) -> bool:
        ends = []
        for point in samples(c):
            source = run.begin(replace(believed, trail=(tuple((x,) for x in point),)), Frame(direction)).sources[-1]
            roots = [source.line.at(x) for x in source.roots[:6]]
            ends += [any(map(holds_at, roots))] if roots else []
        return bool(ends) and all(ends)

    credit = (f"formula:{direction}", state.done)
    if holds(replace(state, problem=c.problem, partials={})):
        return Reading(
            _learnt(state, direction, None), (Finding(claim, link.side.line, "right", (credit,)),), RESTATED * 2
        )
    if state.slipped and holds(state):
        return Reading(
            _learnt(state, direction, state.partials.get(direction)),
            (Finding(claim, link.side.line, "follows", (credit,)),),
            RESTATED * 2,
        )
    mistake = "solving" if direction in state.partials or claim.letter else "derivative"
    finding = Finding(
        claim, link.side.line, "wrong", (credit,), mistake, start=first(state.trail[-1]), direction=direction
    )
    return Reading(_learnt(state, direction, (residual, True)), (finding,), WRONG + RESTATED * 2)


def judge_gradient(c: Comparer, state: State, claim: Claim) -> Iterator[Reading]:
    size, link = len(c.problem.variables), claim.links[0]
    parts = link.node.items if isinstance(link.node, Brackets) else ()
    if len(parts) != size or not c.problem.along_axes:
        yield unplaced(state, claim)
    elif link.letters:
        reading = Reading(state)
        for direction, part in enumerate(parts):
            one = _partial(c, reading.state, replace(claim, links=(replace(link, node=part),)), direction)
            reading = Reading(one.state, reading.findings + one.findings, reading.cost + one.cost)
        yield reading
    else:
        yield from judge_slopes(c, state, claim)


def judge_eps(c: Comparer, state: State, claim: Claim) -> Iterator[Reading]:
    value = c.written(claim.links[-1]).values[0]
    if value in (c.problem.eps, state.problem.eps) or (c.problem.eps is None and value is not None and value > 0):
        verdict = "right" if c.problem.eps in (None, value) else "follows"
        yield Reading(
            replace(state, problem=replace(state.problem, eps=value)), (Finding(claim, claim.line, verdict),), RESTATED
        )
    elif not state.done and c.problem.eps is not None:
        finding = Finding(
            claim, claim.line, "wrong", (("test", c.run.size - 1),), "setting", expected=Num(c.problem.eps)
        )
        yield Reading(replace(state, problem=replace(state.problem, eps=value)), (finding,), WRONG)
