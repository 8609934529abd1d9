"""Conjugate gradients, after Fletcher and Reeves, restarted every n searches."""

from typing import NamedTuple

from cdtutor.descent.linesearch.line import ray
from cdtutor.descent.methods.method import Move, Plan
from cdtutor.descent.methods.steepest import stay
from cdtutor.descent.quantities import Derivative, Working
from cdtutor.notation.numbers import Point
from cdtutor.notation.tree import Name
from cdtutor.problems.problem import Problem


class Last(NamedTuple):
    """The last search's gradient and direction, and how many searches there have been."""

    g: Point = ()
    d: Point = ()
    done: int = 0


class ConjugateGradients:
    def start(self, problem: Problem) -> Last:
        return Last()

    def plan(self, problem: Problem, work: Working, memory: Last) -> Plan:
        if not any(work.let("g", Derivative(1), "k").value):
            return stay(problem, work)
        downhill = "g" if problem.maximise else "-g"
        if memory.done % len(work.point) == 0:
            work.remark("restart" if memory.done else "begin")
            d = work.let("d", downhill, "k")
        else:
            work.know("g0", memory.g, Name("g", label="k-1"))
            work.know("d0", memory.d, Name("d", label="k-1"))
            work.let("beta", "||g||^2/||g0||^2", "k")
            d = work.let("d", downhill + " + beta d0", "k")
        return Plan(ray(work.point, d.value), d)

    def learn(self, memory: Last, move: Move) -> Last:
        found = move.quantities
        return Last(found["g"].value, found["d"].value, memory.done + 1) if "d" in found else memory
