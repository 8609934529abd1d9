"""The mathematics of the analysis that ends a solution."""

from collections.abc import Sequence
from contextlib import suppress
from itertools import accumulate
from operator import mul

from gmpy2 import mpq

from cdtutor.descent.analysis.quadratic import hessian_and_linear
from cdtutor.descent.derivatives import hessian
from cdtutor.descent.matrices import Matrix, diagonalise
from cdtutor.descent.quantities import applied
from cdtutor.descent.solve import Solution
from cdtutor.documents.writing.lines import Math, Row
from cdtutor.documents.writing.maths import Maths, Printer
from cdtutor.notation.numbers import ZERO, Number, Point, all_exact, is_symbolic
from cdtutor.notation.numerals import Numerals, ends_within
from cdtutor.notation.tree import Brackets, Name, Num, has_kink

_LARGEST_HESSIAN = 8  # rows


class Findings:
    def __init__(self, solution: Solution, maths: Maths) -> None:
        problem, analysis = solution.problem, solution.analysis
        self.m, self.analysis, self.size = maths, analysis, len(problem.variables)
        self.reason, self.separable = analysis.reason, analysis.separable
        self.has_optimum, self.has_better, self.has_escape = (
            bool(analysis.optimum),
            bool(analysis.better),
            bool(analysis.escape),
        )
        self.has_recurrence = analysis.recurrence is not None and len(problem.variables) <= 6 and not analysis.separable
        self.nearness = _nearness(solution)
        self.speed = _speed(solution)
        self.fault = ("stall." if analysis.stalled else "fault.") + analysis.reason
        self.way_out = "rotate" if analysis.reason == "ridge" and problem.method == "coordinate" else "escape"

    def _exact(self, name: str, value: Number | Point) -> Math:
        """In fractions if they are short, even where the run is written in decimals."""
        m, numbers = self.m, value if isinstance(value, tuple) else (value,)
        is_short = all(type(x) is mpq and x.denominator < 10**5 for x in numbers) and not all(
            ends_within(x, 6) for x in numbers
        )
        return m.equation(
            name, *m.with_decimals(value, m.exactly if is_short and m.options.numbers == "auto" else None)
        )

    def hessian(self) -> tuple[str, list[Row]]:
        """If the finding rests on the Hessian: the sentence that leads to it, and the matrix."""
        m, f, optimum = self.m, self.m.problem.objective, self.analysis.optimum
        if self.reason in ("definite", "semidefinite", "indefinite"):
            if self.size > _LARGEST_HESSIAN:
                return "large", []
            return "constant", self._matrix(self._constant_hessian(), m.exactly)
        if self.reason == "hessian" and optimum and self.size <= _LARGEST_HESSIAN and not has_kink(f.formula):
            with suppress(ArithmeticError):  # at a cusp that a bound holds
                rows = hessian(f, optimum.point)
                return "local", self._matrix(rows, m.printer_for(sum(rows, ())), at="*")
        return "", []

    def _constant_hessian(self) -> Matrix:
        return hessian_and_linear(self.m.problem.objective.monomials or (), self.size)[0]

    def _matrix(self, rows: Sequence[Sequence[Number]], printer: Printer, at: str = "") -> list[Row]:
        name = printer.show(applied(2, Name(self.m.form.unknown if self.m.form else "X", label=at)))
        matrix = Brackets(tuple(Brackets(tuple(map(Num, row))) for row in rows)) if self.size > 1 else Num(rows[0][0])
        return self.m.stacked(self.m.matrix([name], "H", matrix, printer))

    def minors(self) -> list[Math]:
        """Those of a definite Hessian, of either sign, are the products of its first pivots."""
        pivots = (pivot for _, pivot in diagonalise(self._constant_hessian(), bool).curved)
        return [self.m.alone(self.m.exactly.number(minor)[0]) for minor in accumulate(pivots, mul)]

    def optimum(self) -> Math:
        assert self.analysis.optimum
        return self._exact(self.m.starred("X"), self.analysis.optimum.point)

    def least(self) -> Math:
        assert self.analysis.optimum
        return self._exact(f"f({self.m.starred('X')})", self.analysis.optimum.value)

    def better(self) -> Math:
        m, better = self.m, self.analysis.better
        assert better
        return m.equation(m.of("f", m.coordinates(better.point, m.printer_for(better.point))), m.number(better.value))

    def escape(self) -> Math:
        return Math(self.m.vector(self.analysis.escape or ()))

    def distance(self) -> Math:
        return Math(self.m.decimals.number(self.analysis.distance)[0])

    def rate(self, power: int = 1) -> Math:
        """A rate reads best as a fraction, whatever the document's style."""
        m = self.m
        printer = m.symbolic or m.printer(Numerals(0 if m.options.numbers == "decimal" else 1000, m.options.digits))
        return m.alone(printer.number((self.analysis.rate or ZERO) ** power)[0])

    def squared_rate(self) -> Math:
        return self.rate(2)

    def recurrence(self) -> list[Row]:
        m, recurrence = self.m, self.analysis.recurrence
        assert recurrence
        printer = m.printer_for(sum(recurrence.matrix, recurrence.offset))
        chains = []
        for name, row, offset in zip(m.names, recurrence.matrix, recurrence.offset, strict=True):
            terms = [printer.term(c, printer.labelled(other, "k")) for c, other in zip(row, m.names, strict=True) if c]
            chains.append(
                m.links(
                    printer.labelled(name, "k+1"), printer.joined(terms + [printer.number(offset)[0]] * bool(offset))
                )
            )
        return m.stacked(chains)


def _speed(solution: Solution) -> str:
    """The sentence that says what the rate means, if there is one."""
    problem, rate = solution.problem, solution.analysis.rate
    if rate is None or solution.analysis.separable:
        return ""
    if not rate:
        return "finite"
    # With two exact searches a round, the error lies along one line from the first round on.
    if len(problem.order) == len(problem.variables) == 2 and problem.line_search != "lipschitz":
        return "rate"
    return "long-run-rate" if is_symbolic(rate) or rate < 1 else ""


def _nearness(solution: Solution) -> str:
    """The sentence that says how near the run came to the optimum."""
    analysis = solution.analysis
    if analysis.finding == "undecided":
        return "symbolic"
    if analysis.optimum and not analysis.distance:
        return "exactly" if all_exact((*solution.point, *analysis.optimum.point)) else "there"
    if analysis.finding != "short" or solution.status not in ("converged", "round-limit"):
        return "near"
    return "short" if solution.status == "converged" else "done" if "rounds" in solution.problem.keys else "limit"
