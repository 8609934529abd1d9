"""The mathematics of the analysis that ends a solution."""

from gmpy2 import mpq

from cdtutor.descent.solve import Solution
from cdtutor.documents.lines import Math, Row
from cdtutor.documents.maths import Maths
from cdtutor.notation.numbers import ZERO, Number, Point, all_exact, is_symbolic
from cdtutor.notation.numerals import Numerals, ends_within


class Findings:
    def __init__(self, solution: Solution, maths: Maths) -> None:
        problem, analysis = solution.problem, solution.analysis
        self.m, self.analysis = maths, analysis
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
