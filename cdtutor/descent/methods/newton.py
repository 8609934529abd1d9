"""Newton's method: X − H⁻¹∇f, by solving Hd = −∇f."""

from cdtutor.descent.linesearch.inexact import FixedStep
from cdtutor.descent.linesearch.line import line_through
from cdtutor.descent.matrices import diagonalise
from cdtutor.descent.methods.method import Move, Plan
from cdtutor.descent.methods.steepest import stay
from cdtutor.descent.quantities import NEXT, Derivative, System, Working, expression
from cdtutor.notation.arithmetic import Undefined
from cdtutor.notation.numbers import ONE, all_exact
from cdtutor.problems.problem import Problem


class Newton:
    def start(self, problem: Problem) -> None:
        return None

    def plan(self, problem: Problem, work: Working, memory: None) -> Plan:
        if not any(work.let("g", Derivative(1), "k").value):
            return stay(problem, work)
        hessian = work.let("H", Derivative(2), "k")
        try:
            d = work.let("d", System("H", expression("-g")), "k")
        except Undefined:
            work.remark("singular" if all(map(all_exact, hessian.value)) else "singular-rounded", H=hessian)
            return Plan()
        upright = [[-x for x in row] for row in hessian.value] if problem.maximise else hessian.value
        if diagonalise(upright).downward is not None:
            work.remark("indefinite", H=hessian)
        step = FixedStep(ONE, "newton", problem.objective(work.point))
        return Plan(line_through(problem, work.point, d.value), d, step=step, update=work.compute("X1", "X + d", NEXT))

    def learn(self, memory: None, move: Move) -> None:
        return None
