"""The mathematics of a whole worked solution: which rounds are shown, their tests, the table, the analysis."""

from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property

from gmpy2 import mpq

from cdtutor.descent.polynomial import Polynomial
from cdtutor.descent.solve import Round, Solution
from cdtutor.descent.stopping import Measure, is_small
from cdtutor.documents.lines import Math, Row
from cdtutor.documents.maths import Maths, Printer, Side, side
from cdtutor.documents.options import Options
from cdtutor.documents.statement import Statement
from cdtutor.documents.steps import Step
from cdtutor.marking.scheme import Item, Scheme, scheme
from cdtutor.notation.numbers import ZERO, Number, Point, all_exact, is_rounded
from cdtutor.notation.numerals import Numerals, ends_within
from cdtutor.notation.printer import SUM, width

_ALL_UP_TO = 10  # rounds
_LONG_TABLE = 30  # rows


class Worked:
    def __init__(self, solution: Solution, options: Options) -> None:
        self.solution = solution
        self.problem = solution.problem
        self.options = options
        self.m = Maths(self.problem, options, decimal=options.numbers == "auto" and _suits_decimals(solution))
        self.statement = Statement(self.m)
        self.digits = self.problem.digits
        self.size = len(self.problem.order)
        self._squares: dict[int, Printer] = {}

    @cached_property
    def scheme(self) -> Scheme:
        return scheme(self.solution)

    def marks(self, kind: str, index: int, search: int | None = None) -> list[Item]:
        """What is awarded at this place. A later round's mark stands at its last result."""
        last = kind == "result" and search == len(self.solution.rounds[index].searches) - 1
        wanted = {(kind, search), *([("round", None)] if last else [])}
        return [item for item in self.scheme.items if item.round == index and (item.kind, item.search) in wanted]

    def generic_label(self) -> Math:
        return Math(self.m.label("i", "k"))

    @property
    def ends_exact(self) -> bool:
        return all_exact(self.solution.point)

    @property
    def has_exact_rate(self) -> bool:
        """With two exact searches a round, the error lies along one line from the first round on."""
        return self.size == len(self.problem.variables) == 2 and self.problem.line_search != "lipschitz"

    def k(self, index: int) -> int:
        return index + self.options.first_round

    @cached_property
    def shown(self) -> list[int]:
        """The indices of the rounds that are written in full."""
        count, detail = len(self.solution.rounds), self.options.detail
        if detail == "all" or (detail is None and count <= _ALL_UP_TO):
            return list(range(count))
        first = 2 if detail is None else int(detail)
        # A run that fails is not explained without its last search.
        last = [count - 1] if detail is None or self.solution.status == "no-minimum" else []
        return sorted({*range(min(first, count)), *last})

    def steps(self, index: int) -> list[Step]:
        return [
            Step(self.m, search, i, self.k(index)) for i, search in enumerate(self.solution.rounds[index].searches, 1)
        ]

    def start(self, index: int) -> Math:
        m = self.m
        before = m.label(self.size, self.k(index - 1)) if index else m.label(None, 0)
        return m.equation(m.label(0, self.k(index)), Side(before), m.vector(self.solution.rounds[index].start))

    @cached_property
    def rounding(self) -> tuple[int, int, str] | None:
        """The round and search where exact arithmetic ends, and why."""
        if not all_exact(self.problem.start):
            return 0, 0, "start"
        for index, round in enumerate(self.solution.rounds):
            for number, search in enumerate(round.searches, 1):
                if not search.exact:
                    golden = self.problem.line_search == "golden"
                    return index, number, "golden" if golden else "long" if search.shortened else "irrational"
        return None

    def check(self, index: int) -> list[Row]:
        """Difference, root, decimal, comparison."""
        m, round = self.m, self.solution.rounds[index]
        assert round.test is not None
        measure, printer = round.test.measure, m.printer_for(round.start, round.point)
        sides = list(self._working(round, measure, printer))
        sides.append(self._compared(measure, m.decimals))
        relation = ("<" if self.problem.strict else "≤") if round.test.small else ("≥" if self.problem.strict else ">")
        links = m.links(self.statement.measure(self.k(index)), *sides)
        links[-1] += f" {m.sign(relation)} {m.eps}"
        return m.rows(links)

    def _working(self, round: Round, measure: Measure, printer: Printer) -> Iterator[Side]:
        m, bars = self.m, {"max-norm": "maxnorm", "value": "abs"}.get(measure.kind, "norm")
        if measure.kind == "value":
            f = self.problem.objective
            after, before = m.number(f(round.point), printer), m.number(f(round.start), printer)
            second = printer.brackets(before.text) if before.text[0] == printer.minus else before.text
            yield Side(printer.call(bars, f"{after.text} {printer.minus} {second}")[0], after.exact and before.exact)
        elif measure.kind != "gradient":
            after, before = m.vector(round.point, printer), m.vector(round.start, printer)
            yield Side(
                printer.call(bars, f"{after.text} {printer.minus} {before.text}")[0], after.exact and before.exact
            )
        if measure.kind != "value":
            parts = m.vector(measure.parts, printer)
            yield Side(printer.call(bars, parts.text)[0], parts.exact)
        if measure.is_root and len(measure.parts) > 1 and measure.square:
            # Squares are small, and with too few digits their root would not be the one printed.
            if (fine := self._squares.get(id(printer))) is None:
                fine = self._squares[id(printer)] = m.more_digits(printer, max(self.options.digits - 1, 2))
            squares = side(fine, lambda: " + ".join([fine.number(part * part)[0] for part in measure.parts]))
            if len(squares.text) < 45 or width(squares.text) < 45:
                yield Side(fine.root((squares.text, SUM))[0], squares.exact)
            yield side(fine, lambda: fine.root(fine.number(measure.square))[0])
        if printer is not m.decimals and not is_rounded(measure.size):
            yield m.number(measure.size, printer)

    def _compared(self, measure: Measure, printer: Printer) -> Side:
        """The measure, with as many digits as it takes to stand on its true side of ε."""
        size, eps, numerals = measure.size, self.problem.eps, printer.numerals
        if eps is None or not eps / 2 < size < eps * 2:
            return self.m.number(size, printer)
        if size == eps:
            return self.m.given(eps) if not ends_within(eps, numerals.places) else self.m.number(size, printer)
        small = is_small(self.problem, measure.square)
        for significant in range(2, self.problem.digits):
            finer = replace(numerals, significant=significant)
            if (shown := finer.write(size).value) != eps and (shown < eps) == small:
                break
        return self.m.number(size, self.m.printer(finer))

    def movable(self, index: int) -> Math:
        test = self.solution.rounds[index].test
        assert test and test.movable
        return self.direction(test.movable[0])

    def direction(self, index: int) -> Math:
        return Math(self.m.names[index] if self.problem.along_axes else self.m.indexed("S", index + 1))

    def table_head(self) -> list[Math]:
        end = self.m.label(self.size, "k")
        measure = [] if self.m.symbolic else [self.statement.measure()]
        return [Math("k"), Math(end), *measure, Math(f"f({end})")]

    @cached_property
    def table(self) -> tuple[list[list[object]], bool]:
        """The rows, and whether any number in them is rounded."""
        m, rounds = self.m, [round for round in self.solution.rounds if round.test]
        indices: list[int | None] = list(range(len(rounds)))
        if len(rounds) > _LONG_TABLE and self.options.detail != "all":
            indices[10:-5] = [None]
        padded = m.printer(Numerals(0, self.options.digits, padded=True))
        printer = m.printer_for(*(rounds[i].point for i in indices if i is not None))
        printer = padded if printer is m.decimals else printer
        rows: list[list[object]] = []
        exact = True
        for i in indices:
            if i is None:
                rows.append([Math(r"\vdots" if m.latex else "⋮")] * len(rows[0]))
                continue
            round = rounds[i]
            assert round.test
            point = m.coordinates(round.point, printer)
            cells = [Side(printer.brackets(point.text), point.exact), m.number(round.searches[-1].value, printer)]
            if not m.symbolic:
                cells.insert(1, self._compared(round.test.measure, padded))
            exact = exact and all(cell.exact for cell in cells)
            rows.append([self.k(i), *(Math(cell.text) for cell in cells)])
        return rows, not exact

    def answer(self) -> list[Row]:
        m, solution = self.m, self.solution
        end = m.label(self.size, self.k(len(solution.rounds) - 1))
        point, value = (
            m.links(end, *m.with_decimal(solution.point)),
            m.links(f"f({end})", *m.with_decimal(solution.value)),
        )
        if solution.status == "converged" and solution.analysis.finding in ("global-minimum", "local-minimum"):
            relation = "=" if solution.analysis.distance == 0 and all_exact(solution.point) else m.sign("≈")
            best = m.starred("X")
            point, value = (
                [best, f"{relation} {end}", *point[1:]],
                m.links(Side(f"f({best})", relation == "="), *m.with_decimal(solution.value)),
            )
        return m.stacked([point, value])

    def points(self, index: int) -> list[Math]:
        return [step.point() for step in self.steps(index) if step.search.point]

    def end(self) -> Math:
        return self.vector(self.solution.point)

    def formula(self) -> Math:
        return self.m.equation("f", self.m.formula(self.problem.objective.typed, self.m.exactly))

    def optimum(self) -> dict[str, Math]:
        m, optimum = self.m, self.solution.analysis.optimum
        assert optimum
        best = m.starred("X")
        # It is given exactly if it can be, even where the run is written in decimals.
        exact = (
            Maths(self.problem, self.options)
            if not all(ends_within(x, 6) for x in (*optimum.point, optimum.value))
            else m
        )
        return {
            "optimum": m.equation(best, *exact.with_decimal(optimum.point)),
            "least": m.equation(f"f({best})", *exact.with_decimal(optimum.value)),
        }

    def better(self) -> Math:
        m, better = self.m, self.solution.analysis.better
        assert better
        point = m.coordinates(better.point, m.printer_for(better.point))
        return m.equation(Side(m.of("f", point.text), point.exact), m.number(better.value))

    def number(self, value: Number) -> Math:
        return Math(self.m.given(mpq(value)).text)

    def vector(self, point: Point) -> Math:
        return Math(self.m.vector(point).text)

    def distance(self) -> Math:
        return Math(self.m.number(self.solution.analysis.distance, self.m.decimals).text)

    def rate(self, power: int = 1) -> Math:
        """A rate reads best as a fraction, whatever the document's style."""
        rate = (self.solution.analysis.rate or ZERO) ** power
        short = self.m.symbolic or self.m.printer(
            Numerals(0 if self.options.numbers == "decimal" else 1000, self.options.digits)
        )
        text, exact = self.m.number(rate, short)
        return Math(text if exact else f"{self.m.sign('≈')} {text}")

    def recurrence(self) -> list[Row]:
        m, recurrence = self.m, self.solution.analysis.recurrence
        assert recurrence
        printer = m.symbolic or m.printer_for(*recurrence.matrix, recurrence.offset)

        def right(row: Point, offset: Number) -> Side:
            printer.rounded = False
            terms = [printer.term(c, printer.labelled(name, "k")) for c, name in zip(row, m.names, strict=True) if c]
            return Side(printer.joined(terms + ([printer.number(offset)[0]] if offset else [])), not printer.rounded)

        each = zip(m.names, recurrence.matrix, recurrence.offset, strict=True)
        return m.stacked([m.links(printer.labelled(name, "k+1"), right(row, offset)) for name, row, offset in each])


def _suits_decimals(solution: Solution) -> bool:
    """Whether every rational in the first two rounds ends within four places."""
    if solution.problem.objective.symbols:
        return False
    for round in solution.rounds[:2]:
        for search in round.searches:
            coefficients = search.phi.coefficients() if isinstance(search.phi, Polynomial) else ()
            result = (*search.point, search.value) if search.point else ()
            if not all(is_rounded(x) or ends_within(x, 4) for x in (*search.start, *coefficients, *result)):
                return False
    return True
