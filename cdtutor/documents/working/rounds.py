"""The mathematics of one round: where it starts, and its convergence check."""

from cdtutor.descent.solve import Round
from cdtutor.descent.stopping import Measure, is_small
from cdtutor.documents.working.statement import Statement
from cdtutor.documents.writing.lines import Math, Row
from cdtutor.documents.writing.maths import Printer
from cdtutor.notation.latex import width
from cdtutor.notation.numbers import is_rounded
from cdtutor.notation.numerals import Numerals, ends_within
from cdtutor.notation.printer import SUM

_WIDEST_SQUARES = 45


class WorkedRound:
    """`index` counts from 0. `decision` names the sentence that ends it, if it has a test."""

    def __init__(self, statement: Statement, round: Round, index: int) -> None:
        self.statement, self.round, self.index = statement, round, index
        self.m, self.problem = statement.m, statement.problem
        self.label = index + self.m.options.first_round
        test, is_last = round.test, index + 1 == self.problem.rounds
        self.decision = (
            ""
            if not (test and self.problem.eps)
            else "stop"
            if test.stop
            else "movable"
            if test.movable
            else "limit"
            if is_last
            else "go-on"
        )

    def k(self) -> int:
        return self.label

    def start(self) -> Math:
        m = self.m
        before = m.end(self.label - 1) if self.index else m.label(None, 0)
        return m.equation(m.start(self.label), before, m.brief_vector(self.round.start))

    def movable(self) -> Math:
        assert self.round.test and self.round.test.movable
        index = self.round.test.movable[0]
        return Math(self.m.names[index] if self.problem.along_axes else self.m.indexed("S", index + 1))

    def check(self) -> list[Row]:
        """Difference, root, decimal, comparison."""
        m, round, strict = self.m, self.round, self.problem.strict
        assert round.test
        measure, printer = round.test.measure, m.printer_for(round.start + round.point)
        sides = self._unbroken(self._differences(measure, printer)) + self._root(measure, printer)
        links = m.links(self.statement.measure(self.label), *sides, self.compared(m.decimals))
        relation = ("<" if strict else "≤") if round.test.small else ("≥" if strict else ">")
        links[-1] += f" {m.sign(relation)} {m.eps}"
        return m.rows(links)

    def _unbroken(self, norms: list[str]) -> list[str]:
        """A norm that is too long for a line is left out, if another side gives its numbers."""
        room = self.m.options.line_width - 7
        return norms[1:] if self.m.latex and len(norms) > 1 and len(norms[0]) > room < width(norms[0]) else norms

    def _differences(self, measure: Measure, printer: Printer) -> list[str]:
        m, round, minus = self.m, self.round, printer.minus
        if measure.kind == "value":
            after, before = (printer.number(self.problem.objective(point))[0] for point in (round.point, round.start))
            return [
                printer.call("abs", f"{after} {minus} {printer.brackets(before) if before[0] == minus else before}")[0]
            ]
        bars = "maxnorm" if measure.kind == "max-norm" else "norm"
        whole = printer.call(bars, m.brief_vector(measure.parts, printer))[0]
        if measure.kind == "gradient":
            return [whole]
        return [
            printer.call(
                bars, f"{m.brief_vector(round.point, printer)} {minus} {m.brief_vector(round.start, printer)}"
            )[0],
            whole,
        ]

    def _root(self, measure: Measure, printer: Printer) -> list[str]:
        sides = []
        if measure.is_root and len(measure.parts) > 1 and measure.square:
            # Squares are small, and with too few digits their root would not be the one printed.
            below, places, _, _ = printer.numerals
            fine = self.m.printer(Numerals(below, places, max(places - 1, 2)))
            squares = " + ".join([fine.number(part * part)[0] for part in measure.parts])
            if len(squares) < _WIDEST_SQUARES or width(squares) < _WIDEST_SQUARES:
                sides.append(fine.root((squares, SUM))[0])
            sides.append(fine.root(fine.number(measure.square))[0])
        if printer is not self.m.decimals and not is_rounded(measure.size):
            sides.append(printer.number(measure.size)[0])
        return sides

    def compared(self, printer: Printer) -> str:
        """The measure, with as many digits as it takes to stand on its true side of ε."""
        assert self.round.test
        measure, eps = self.round.test.measure, self.problem.eps
        size = measure.size
        if eps is None or not eps / 2 < size < eps * 2:
            return printer.number(size)[0]
        if size == eps:
            return printer.number(size)[0] if ends_within(eps, printer.numerals.places) else self.m.given(eps)
        small = is_small(self.problem, measure.square)
        for significant in range(2, self.problem.digits):
            finer = printer.numerals._replace(significant=significant)
            if (shown := finer.as_written(size)) != eps and (shown < eps) == small:
                break
        return self.m.printer(finer).number(size)[0]
