"""Powell's method: after a search along each direction, the round's own displacement may replace one of them."""

from itertools import pairwise
from typing import NamedTuple

from cdtutor.descent.linesearch.line import line_through
from cdtutor.descent.matrices import diagonalise, dot
from cdtutor.descent.methods.coordinate import numbered
from cdtutor.descent.methods.method import Move, Plan
from cdtutor.descent.quantities import Derivative, Quantity, Working, applied
from cdtutor.notation.arithmetic import Undefined
from cdtutor.notation.numbers import Point, minus
from cdtutor.notation.tree import Name
from cdtutor.problems.problem import Problem

NEXT_START = Name("X0", label="k+1")


class Directions(NamedTuple):
    """The directions by their numbers, in order, and the points from which this round's searches began."""

    vectors: dict[int, Point]
    starts: tuple[Point, ...] = ()


class BasicPowell:
    """With no test, the first direction always gives way."""

    def start(self, problem: Problem) -> Directions:
        return Directions({number: problem.directions[number] for number in problem.order})

    def plan(self, problem: Problem, work: Working, memory: Directions) -> Plan:
        done = len(memory.starts)
        if done < len(memory.vectors):
            number, vector = list(memory.vectors.items())[done]
            return Plan(line_through(problem, work.point, vector), numbered(number, vector), number, ends_round=False)
        points = [work.know(f"P{i}", x, Name(f"X{i}", label="k")) for i, x in enumerate((*memory.starts, work.point))]
        first = work.know("X0", points[0].value, points[0].symbol)
        last = work.know("X_n", points[-1].value, points[-1].symbol)
        if not any(map(minus, first.value, last.value, strict=True)):
            work.remark("unmoved")
            return _keep(work, "X_n")
        return self.end_round(problem, work, memory, points)

    def end_round(self, problem: Problem, work: Working, memory: Directions, points: list[Quantity]) -> Plan:
        return _replace(problem, work, memory, 0)

    def learn(self, memory: Directions, move: Move) -> Directions:
        plan = move.plan
        if not plan.ends_round and plan.line:
            return Directions(memory.vectors, (*memory.starts, plan.line.origin))
        if plan.direction is None:
            return Directions(memory.vectors)
        kept = {number: vector for number, vector in memory.vectors.items() if number != plan.replaces}
        return Directions(kept | {plan.number: plan.direction.value})


class Powell(BasicPowell):
    """The direction of the largest fall gives way, if Powell's test allows it."""

    def end_round(self, problem: Problem, work: Working, memory: Directions, points: list[Quantity]) -> Plan:
        reflection = work.let("X_r", "2X_n - X0", "k")
        if not _is_feasible(problem, reflection.value):
            work.remark("infeasible")
            return _keep(work, "X_n")
        f0, f2, f3 = (work.let(f"F{i}", Derivative(0, at)) for i, at in ((0, "X0"), (2, "X_n"), (3, "X_r")))
        falls = [_fall(problem, work, i, *pair) for i, pair in enumerate(pairwise(points), 1)]
        work.let("Delta_m", f"max({', '.join(fall.name for fall in falls)})" if falls[1:] else falls[0].name)
        if problem.sense * work.compare(f3, f0) < 0:
            curve, drop = ("2F2 - F0 - F3", "F2 - F0") if problem.maximise else ("F0 - 2F2 + F3", "F0 - F2")
            left = work.side("left", f"({curve})({drop} - Delta_m)^2")
            if work.compare(left, work.side("right", "1/2 Delta_m (F0 - F3)^2")) < 0:
                work.remark("passed")
                largest = max(fall.value for fall in falls)
                index = next(i for i, fall in enumerate(falls) if not minus(fall.value, largest))
                return _replace(problem, work, memory, index)
        work.remark("failed")
        return _keep(work, "X_r" if problem.sense * work.compare(f3, f2) < 0 else "X_n")


def _fall(problem: Problem, work: Working, i: int, before: Quantity, after: Quantity) -> Quantity:
    for name, point in (("a", before), ("b", after)):
        work.know(name, problem.objective(point.value), applied(0, point.symbol))
    return work.let(f"Delta{i}", "b - a" if problem.maximise else "a - b")


def _is_feasible(problem: Problem, point: Point) -> bool:
    try:
        problem.objective(point)
    except Undefined:
        return False
    return all(low <= x <= high for x, (low, high) in zip(point, problem.bounds or (), strict=False))


def _keep(work: Working, point: str) -> Plan:
    return Plan(update=work.compute("X1", point, NEXT_START))


def _replace(problem: Problem, work: Working, memory: Directions, index: int) -> Plan:
    """Search along Xₙ − X₀, which joins the directions at the end. The one of this index leaves."""
    number, kept = max(memory.vectors) + 1, [numbered(*each) for each in memory.vectors.items()]
    new = work.write(work.compute("S", "X_n - X0", numbered(number, ()).symbol))
    dropped = kept.pop(index)
    work.remark("replace", new=new, dropped=dropped, directions=[*kept, new])
    vectors = [each.value for each in (*kept, new)]
    if not diagonalise([[dot(a, b) for b in vectors] for a in vectors]).is_definite:
        work.remark("dependent")
    return Plan(line_through(problem, work.point, new.value), new, number, replaces=list(memory.vectors)[index])
