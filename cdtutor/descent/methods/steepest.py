"""Steepest descent: search along d = −∇f."""

from cdtutor.descent.linesearch.inexact import FixedStep
from cdtutor.descent.linesearch.line import line_through, ray
from cdtutor.descent.methods.method import Move, Plan
from cdtutor.descent.quantities import NEXT, Derivative, Working
from cdtutor.notation.numbers import ZERO
from cdtutor.problems.problem import Problem


class SteepestDescent:
    def start(self, problem: Problem) -> None:
        return None

    def plan(self, problem: Problem, work: Working, memory: None) -> Plan:
        if not any(work.let("g", Derivative(1), "k").value):
            return stay(problem, work)
        d = work.let("d", "g" if problem.maximise else "-g", "k")
        return Plan(ray(work.point, d.value), d)

    def learn(self, memory: None, move: Move) -> None:
        return None


def stay(problem: Problem, work: Working) -> Plan:
    """Where ∇f = 0, no method that follows it can move."""
    g = work.quantities["g"]
    work.remark("stationary")
    step = FixedStep(ZERO, "stationary", problem.objective(work.point))
    return Plan(line_through(problem, work.point, g.value), g, step=step, update=work.compute("X1", "X", NEXT))
