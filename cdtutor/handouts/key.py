"""The marker's key: a row for each student and question, with the result of each search."""

from dataclasses import replace

from cdtutor.descent.linesearch.search import Search
from cdtutor.descent.solve import Solution
from cdtutor.documents.options import Options
from cdtutor.documents.worked import Worked
from cdtutor.notation.numbers import Number, precision
from cdtutor.notation.printer import ROUNDED

MOST_COLUMNS = 4  # of rounds; the last takes all that follow


class KeyRow:
    """In plain text, since typeset fractions would double its height."""

    def __init__(self, solution: Solution, options: Options) -> None:
        self.solution, problem = solution, solution.problem
        with precision(problem.digits):
            worked = Worked(solution, replace(options, format="text"))
            self.m = worked.m
            self.start, self.value = self._point(problem.start), self._number(solution.value)
            shown = sorted({*worked.shown, len(solution.rounds) - 1})
            self.rounds = [(worked.k(index), self._round(index)) for index in shown]

    def _round(self, index: int) -> list[str]:
        round = self.solution.rounds[index]
        return [self._result(move.search, move.point) for move in round.moves if move.point]

    def _result(self, search: Search | None, point: tuple[Number, ...]) -> str:
        """In more than two variables, a search along an axis gives just the coordinate that it found."""
        axis = search.phi.line.axis if search and len(point) > 2 else None
        return (
            self._point(point)
            if axis is None
            else _plain(self.m.equation(self.m.names[axis], self.m.number(point[axis])))
        )

    def _point(self, point: tuple[Number, ...]) -> str:
        text = f"({self.m.coordinates(point, self.m.printer_for(point))})"
        return _plain(self.m.alone(text)) if len(point) <= 3 else self.m.alone(text).replace(ROUNDED, "")

    def _number(self, value: Number) -> str:
        return _plain(self.m.alone(self.m.number(value)))


def _plain(text: str) -> str:
    """A line does not break inside it."""
    return text.replace(ROUNDED, "").replace(" ", "\xa0")
