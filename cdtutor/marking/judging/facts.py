"""What is true of the problem wherever it is said: its optimum, its Hessian and its data."""

from contextlib import suppress
from dataclasses import replace
from functools import cached_property
from operator import attrgetter

from cdtutor.descent.derivatives import hessian
from cdtutor.descent.matrices import eigenvalues
from cdtutor.descent.solve import solve
from cdtutor.marking.judging.slots.slot import holds_at
from cdtutor.marking.judging.steps import FAILURES, Run, attempted
from cdtutor.marking.meaning.claims import Claim
from cdtutor.marking.meaning.rounding import Numbers, Range
from cdtutor.marking.meaning.values import Term, applied, differentiated, flat, objective, variable
from cdtutor.marking.reading.letters import stem
from cdtutor.notation.numbers import ZERO, Point
from cdtutor.notation.tree import Brackets, Name, Negative, Power, names, substitute, walk
from cdtutor.problems.problem import Problem


class Facts:
    def __init__(self, run: Run) -> None:
        self.run, self.problem = run, run.problem

    def include(self, claim: Claim) -> bool:
        if claim.result is None:
            return False
        try:
            if self.is_start(claim):
                return True
            if claim.role in ("equation", "formula"):
                return any(holds_at(claim, point) for point in self.optima)
            written, ranges = claim.result.written, (Range(value, value) for value in self.values(claim))
            is_listed = any(written.agrees(each) or (written.is_printed and written.is_nearly(each)) for each in ranges)
            return is_listed or (claim.role == "point" and self._is_stationary(claim.result))
        except FAILURES:
            return False

    def is_start(self, claim: Claim) -> bool:
        """Whether it is said of the start, and is true of it."""
        start = self.problem.start
        if not claim.result or claim.role not in ("point", "equation") or not claim.is_of_start:
            return False
        return claim.result.written.agrees(Range(start, start)) if claim.role == "point" else holds_at(claim, start)

    def is_term(self, claim: Claim) -> bool:
        """Whether it is one of the equations whose squared errors f adds up."""
        f, term = self.problem.objective, claim.result
        letters = {name: Name(variable(i)) for i, name in enumerate(f.variables)}
        bases = (substitute(part.base, letters) for part in walk(f.formula) if isinstance(part, Power))
        errors = (
            node
            for base in bases
            if names(base) <= set(term.letters if term else ())
            for node in (base, Negative(base))
        )
        with suppress(*FAILURES):
            return any(term and term.written.agrees(replace(term, node=node).written.range) for node in errors)
        return False

    def is_spectrum(self, claim: Claim) -> bool:
        """Whether it lists the eigenvalues of a Hessian."""
        term, values = claim.result, self._spectrum
        return any(term and term.written.agrees(Range(each, each)) for each in (values, values[::-1]))

    @cached_property
    def _spectrum(self) -> Numbers:
        f = self.problem.objective
        return tuple(eigenvalues(hessian(f, self.problem.start))) if f.is_quadratic else ()

    def _is_stationary(self, point: Term) -> bool:
        if self.problem.objective.is_quadratic and self.optima:
            return False
        letters = tuple(map(variable, range(len(self.problem.start))))
        gradient = Brackets(tuple(differentiated(objective(len(letters)), letter) for letter in letters))
        zero = (ZERO,) * len(letters)
        return replace(point, node=applied(gradient, letters, (point.node,))).written.agrees(Range(zero, zero))

    def values(self, claim: Claim) -> list[Numbers]:
        f = self.problem.objective
        match claim.role:
            case "point":
                return list(self.optima)
            case "coordinate":
                return [(point[claim.coordinate or 0],) for point in self.optima]
            case "value" if not claim.argument or claim.argument.sources:
                return [(f(point),) for point in self.optima]
            case "matrix":
                return self._hessians
            case "objective":  # a profit is maximised by minimising its negative
                numbers = self.run.sampler.of_formula(lambda *point: f(point), len(f.variables))
                return [numbers, tuple(x and -x for x in numbers)]
            case "datum" if claim.name:
                given = self.problem.eps if stem(claim.name.name) == "epsilon" else self.run.data[claim.name.name]
                return [] if given is None else [flat(given)]
        return []

    def is_of_another_method(self, claim: Claim) -> bool:
        """Whether it is a point straight down the gradient from the start, where every gradient method goes first."""
        if claim.role != "point" or not claim.result or self.problem.method in ("steepest", "gradient", "conjugate"):
            return False
        start, written = self.problem.start, claim.result.written
        for gradient in attempted(
            attrgetter("gradient"), [version for step in self.run.steps[1:2] for version in step.versions]
        ):
            i = max(range(len(start)), key=lambda i: abs(gradient[i]))
            if all(gradient) and start[1:]:
                steps = [(end[i] - start[i]) / gradient[i] for end in written.range]
                ends = [tuple(x + t * g for x, g in zip(start, gradient, strict=True)) for t in steps]
                return all(t * self.problem.sense < 0 for t in steps) and written.agrees(Range.around(ends))
        return False

    @cached_property
    def _hessians(self) -> list[Numbers]:
        found = []
        for point in (self.problem.start, *self.run.path[-1:], *self.optima):
            with suppress(*FAILURES):
                found.append(flat(hessian(self.problem.objective, point)))
        return found

    @cached_property
    def optima(self) -> list[Point]:
        """With the bounds, and without."""
        solutions = [self.run.solution]
        if self.problem.bounds and self.problem.objective.is_quadratic:
            solutions.append(solve(Problem.parse(**{**self.problem.keys, "bounds": None, "rounds": 1})))
        return [solution.analysis.optimum.point for solution in solutions if solution.analysis.optimum]
