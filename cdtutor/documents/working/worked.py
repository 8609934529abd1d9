"""The mathematics of a whole worked solution: which rounds are shown, the table, the answer and the analysis."""

from collections.abc import Sequence
from itertools import repeat

from gmpy2 import mpq

from cdtutor.descent.analysis.unbounded import is_unbounded
from cdtutor.descent.linesearch.inexact import FixedStep
from cdtutor.descent.linesearch.polynomial import Polynomial
from cdtutor.descent.solve import Solution
from cdtutor.documents.options import Options
from cdtutor.documents.working.findings import Findings
from cdtutor.documents.working.moves import WorkedMove, derivatives
from cdtutor.documents.working.rounds import WorkedRound
from cdtutor.documents.working.statement import Statement
from cdtutor.documents.working.steps import Step, accounts
from cdtutor.documents.writing.lines import Math, Row
from cdtutor.documents.writing.maths import Maths, Printer
from cdtutor.marking.scheme import Item, scheme, worth
from cdtutor.notation.numbers import Number, Point, all_exact, is_rounded
from cdtutor.notation.numerals import Numerals, ends_within
from cdtutor.notation.printer import ROUNDED

_ALL_UP_TO = 10  # rounds
_LONG_TABLE = 30  # rows


class Worked:
    def __init__(self, solution: Solution, options: Options) -> None:
        self.solution, self.problem, self.options = solution, solution.problem, options
        self.m = Maths(self.problem, options, decimal=options.numbers == "auto" and _suits_decimals(solution))
        self.statement = Statement(self.m)
        self.shown = self._shown()
        self.rounding = self._rounding()
        self.scheme = scheme(solution) if options.marks else None

    def _shown(self) -> list[int]:
        """The indices of the rounds that are written in full."""
        count, detail = len(self.solution.rounds), self.options.detail
        if detail == "all" or (detail is None and count <= _ALL_UP_TO):
            return list(range(count))
        first = 2 if detail is None else int(detail)
        # A run that fails is not explained without its last search.
        last = [count - 1] if detail is None or self.solution.rounds[-1].test is None else []
        return sorted({*range(min(first, count)), *last})

    def _rounding(self) -> tuple[int, int, str] | None:
        """The round and search where exact arithmetic ends, and why."""
        if not all_exact(self.problem.start):
            return 0, 0, "start"
        for index, round in enumerate(self.solution.rounds):
            for number, search in enumerate(round.searches, 1):
                if not search.exact:
                    golden = self.problem.is_golden
                    return index, number, "golden" if golden else "long" if search.shortened else "irrational"
        return None

    def k(self, index: int) -> int:
        return index + self.options.first_round

    def round(self, index: int) -> WorkedRound:
        return WorkedRound(self.statement, self.solution.rounds[index], index)

    def moves(self, index: int) -> list[WorkedMove]:
        where, number, why = self.rounding or (-1, 0, "")
        return [
            WorkedMove(self.statement, move, i, self.k(index), why if where == index and number == i else "")
            for i, move in enumerate(self.solution.rounds[index].moves, 1)
        ]

    def working(self) -> list[tuple[WorkedRound, list[WorkedMove]]]:
        """The rounds that are shown, each with its moves."""
        rounds = [(self.round(index), self.moves(index)) for index in self.shown]
        steps = [move.step for _, moves in rounds for move in moves if move.step and move.has_account]
        for step, account in zip(steps, accounts(steps), strict=True):
            step.account = account
        return rounds

    def steps(self, index: int) -> list[Step]:
        return [move.step for move in self.moves(index) if move.step]

    def moves_before(self, index: int) -> int:
        return sum(len(round.moves) for round in self.solution.rounds[:index])

    def derivatives(self) -> list[Row]:
        return derivatives(self.statement, self.solution.rounds[0].moves[0])

    def marks(self, kind: str, k: int, number: int | None = None) -> list[Item]:
        """What is awarded at this place. A later round's mark stands at its last result."""
        index = k - self.options.first_round
        is_last = kind == "result" and number == len(self.solution.rounds[index].searches)
        wanted = {(kind, number and number - 1), *[("round", None)] * is_last}
        return [
            item
            for item in (self.scheme.items if self.scheme else ())
            if item.round == index and (item.kind, item.search) in wanted
        ]

    def calculation(self) -> Number:
        """Its marks, without the further parts."""
        return scheme(self.solution).total

    def worth(self) -> Number:
        return worth(self.solution)

    def unshown_marks(self) -> Number:
        return sum(item.worth for item in scheme(self.solution).items if item.round not in self.shown)

    def generic_label(self) -> Math:
        return Math(self.m.label(None if self.m.is_one_move else "i", "k"))

    def direction(self, index: int) -> Math:
        return Math(self.m.names[index] if self.problem.along_axes else self.m.indexed("S", index + 1))

    def number(self, value: Number) -> Math:
        return Math(self.m.given(mpq(value)))

    def vector(self, point: Point) -> Math:
        return Math(self.m.vector(point))

    def formula(self) -> Math:
        return self.m.equation("f", self.m.exactly.show(self.problem.objective.as_written))

    def table(self) -> tuple[list[Math], list[Sequence[object]], bool]:
        """The head, the rows, and whether any number in them is rounded."""
        m, rounds = self.m, self.solution.rounds
        indices = list(range(len(rounds) - (rounds[-1].test is None)))
        is_long = len(indices) > _LONG_TABLE and self.options.detail != "all"
        indices = indices[:10] + indices[-5:] if is_long else indices
        padded = m.printer(Numerals(0, self.options.digits, padded=True))
        printer = m.printer_for([x for i in reversed(indices) for x in rounds[i].point])
        printer = padded if printer is m.decimals else printer
        printers = [self._fitting(i, printer, padded) for i in indices] if printer is m.fractions else repeat(printer)
        end, ends = m.end("k"), list(zip((rounds[i].point for i in indices), printers, strict=False))
        columns = {
            end: [printer.brackets(m.brief(point, printer)) for point, printer in ends],
            self.statement.measure(): [] if m.symbolic else [self.round(i).compared(padded) for i in indices],
            f"f({end})": [printer.number(self.problem.objective(point))[0] for point, printer in ends],
        }
        head = [Math("k"), *[Math(name) for name, cells in columns.items() if cells]]
        body = [map(Math, cells) for cells in columns.values() if cells]
        rows: list[Sequence[object]] = list(zip(map(self.k, indices), *body, strict=True))
        if is_long:
            rows.insert(10, [Math(r"\vdots" if m.latex else "⋮")] * len(head))
        return head, rows, any(ROUNDED in "".join(cells) for cells in columns.values())

    def _fitting(self, index: int, fractions: Printer, decimals: Printer) -> Printer:
        """A row of the table is in fractions while they fit across the page. Those of f are twice as long."""
        digits = [len(str(max(abs(x.numerator), x.denominator))) for x in self.solution.rounds[index].point]
        return fractions if sum(digits) + 2 * max(digits) <= self.options.line_width - 15 else decimals

    def answer(self) -> list[Row]:
        m, solution = self.m, self.solution
        end, best = m.end(self.k(len(solution.rounds) - 1)), m.starred("X")
        point, value = m.links(end, *m.with_decimals(solution.point, whole=True)), m.with_decimals(solution.value)
        if solution.status != "converged" or solution.analysis.finding not in ("global-minimum", "local-minimum"):
            return m.stacked([point, m.links(f"f({end})", *value)])
        best += "" if solution.analysis.distance == 0 and all_exact(solution.point) else ROUNDED
        return m.stacked([[*m.links(best, end), *point[1:]], m.links(f"f({best})", *value)])

    def no_minimum(self) -> str:
        """If f is shown to have none, the sentence that says so. Only a quadratic is known to have no local one."""
        if not is_unbounded(self.solution):
            return ""
        return "none" if self.problem.objective.is_quadratic and not self.problem.bounds else "no-global"

    def findings(self) -> Findings:
        return Findings(self.solution, self.m)

    def points(self, index: int) -> list[Math]:
        return [step.point() for step in self.steps(index) if step.search.point]

    def end(self) -> Math:
        return self.vector(self.solution.point)


def _suits_decimals(solution: Solution) -> bool:
    """Whether every rational in the first two rounds ends within four places."""
    if solution.problem.objective.symbols:
        return False
    for round in solution.rounds[:2]:
        for search in round.searches:
            phi = None if isinstance(search.choice, FixedStep) else search.phi
            coefficients = phi.coefficients() if isinstance(phi, Polynomial) else ()
            result = (*search.point, search.value) if search.point else ()
            if not all(is_rounded(x) or ends_within(x, 4) for x in (*search.start, *coefficients, *result)):
                return False
    return True
