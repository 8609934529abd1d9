"""Gradient descent: X − t∇f, with a step t that is fixed, or is halved until f falls and then stays halved."""

from cdtutor.descent.linesearch.inexact import FixedStep
from cdtutor.descent.linesearch.line import line_through
from cdtutor.descent.matrices import dot
from cdtutor.descent.methods.method import Move, Plan
from cdtutor.descent.methods.steepest import stay
from cdtutor.descent.quantities import NEXT, PRESENT, Derivative, Working, applied
from cdtutor.errors import InputError
from cdtutor.notation.arithmetic import Undefined
from cdtutor.notation.numbers import Number, is_rounded, minus, noise
from cdtutor.notation.tree import Name
from cdtutor.problems.problem import Problem

MAX_HALVINGS = 200  # in one move


class GradientDescent:
    """Its memory is the step."""

    def start(self, problem: Problem) -> Number:
        return problem.step

    def plan(self, problem: Problem, work: Working, memory: Number) -> Plan:
        if not any(work.let("g", Derivative(1), "k").value):
            return stay(problem, work)
        formula = "X + t g" if problem.maximise else "X - t g"
        work.know("t", memory)
        before = work.know("F", problem.objective(work.point), applied(0, PRESENT)).value
        if problem.halving:
            _halve(problem, work, formula)
        d = work.compute("d", "g" if problem.maximise else "-g", None)
        step = FixedStep(work.quantities["t"].value, "fixed", before)
        return Plan(line_through(problem, work.point, d.value), d, step=step, update=work.compute("X1", formula, NEXT))

    def learn(self, memory: Number, move: Move) -> Number:
        return move.plan.step.alpha if move.plan.step and move.plan.step.alpha else memory


def _halve(problem: Problem, work: Working, formula: str) -> None:
    """Write down each trial that fails. The one that succeeds is the move itself."""
    level, g = work.quantities["F"], work.quantities["g"].value
    for count in range(1, MAX_HALVINGS + 1):
        trial, t = work.compute(f"Y{count}", formula, Name("Y")), work.quantities["t"].value
        try:
            height = work.compute(f"F{count}", Derivative(0, trial.name), applied(0, trial.symbol))
        except Undefined, InputError:
            work.write(trial)
            work.remark("undefined-trial", Y=trial)
        else:
            is_too_fine = is_rounded(height.value) and t * dot(g, g) < 4 * noise() * abs(level.value)
            if problem.sense * minus(height.value, level.value) < 0 or is_too_fine:
                return
            work.write(trial)
            work.compare(work.write(height), level)
        work.remark("halve", t=work.know("t", t / 2))
    raise InputError("methods:too-many-halvings", limit=MAX_HALVINGS).at(key="step")
