"""Coordinate descent: a round is one search along each direction, and the rule says which comes next."""

from random import Random
from typing import NamedTuple

from cdtutor.descent.linesearch.line import line_along
from cdtutor.descent.linesearch.minimise import Minimum
from cdtutor.descent.linesearch.search import steepness
from cdtutor.descent.methods.method import Move, Plan
from cdtutor.descent.methods.updates import update_of
from cdtutor.descent.quantities import Quantity, Working
from cdtutor.notation.numbers import Number, Point, minus
from cdtutor.notation.tree import Name
from cdtutor.problems.problem import Problem


class Turns(NamedTuple):
    """`order` has the directions as they are due, over and over. Of the searches `done`, `taken` went by it."""

    directions: tuple[Quantity, ...]
    order: tuple[int, ...]
    done: int = 0
    taken: int = 0


class CoordinateDescent:
    def start(self, problem: Problem) -> Turns:
        directions = tuple(numbered(i, vector) for i, vector in enumerate(problem.directions))
        return Turns(directions, _drawn(problem) if problem.rule == "random" else problem.order)

    def plan(self, problem: Problem, work: Working, memory: Turns) -> Plan:
        number = _steepest(problem, work) if problem.rule == "greedy" else None
        if number is None:  # with no slope to go by, any direction may still lead down from a summit
            number = memory.order[memory.taken % len(memory.order)]
        ends_round = (memory.done + 1) % len(problem.order) == 0
        line, minimum = line_along(problem, work.point, number), None
        if update := update_of(problem):
            alpha = minus(update.new(work, number).value, line.origin[number])
            minimum = Minimum(alpha, "parabola" if problem.objective.is_quadratic else "convex")
        return Plan(line, memory.directions[number], number, ends_round=ends_round, minimum=minimum)

    def learn(self, memory: Turns, move: Move) -> Turns:
        slopes = move.quantities.get("slopes")
        by_slope = slopes is not None and any(slopes.value)
        return Turns(memory.directions, memory.order, memory.done + 1, memory.taken + (not by_slope))


def numbered(number: int, vector: Point) -> Quantity:
    """S₁, S₂, …"""
    return Quantity(f"S{number + 1}", Name(f"S{number + 1}"), vector)


def slopes(problem: Problem, point: Point) -> tuple[Number, ...]:
    return tuple(steepness(problem, point, i) for i in range(len(problem.directions)))


def _steepest(problem: Problem, work: Working) -> int | None:
    found = work.write(work.know("slopes", slopes(problem, work.point))).value
    rates = [slope**2 / sum(d * d for d in vector) for slope, vector in zip(found, problem.directions, strict=True)]
    steepest = max(rates)
    return next(i for i in problem.order if not minus(rates[i], steepest)) if steepest else None


def _drawn(problem: Problem) -> tuple[int, ...]:
    weights = [float(weight / max(problem.weights)) for weight in problem.weights]
    return tuple(
        Random(problem.seed).choices(range(len(weights)), weights, k=max(problem.rounds, 1000) * len(problem.order))
    )
