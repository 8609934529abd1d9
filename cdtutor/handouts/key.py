"""The marker's key: a row for each student and question, with the result of each search."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from cdtutor.descent.linesearch.search import Search
from cdtutor.descent.solve import Round, Solution
from cdtutor.documents.solutions import variants
from cdtutor.documents.working.contest import Contest
from cdtutor.documents.working.worked import Worked
from cdtutor.documents.writing.lines import Math
from cdtutor.documents.writing.maths import Maths
from cdtutor.documents.writing.templates import Safe
from cdtutor.documents.writing.writer import Writer
from cdtutor.notation.numbers import Point, precision
from cdtutor.notation.printer import ROUNDED

_MOST_COLUMNS = 4  # of rounds; the last takes all that follow
_SHORT_POINT = 3  # coordinates; a line may break in a longer one


class Entry(NamedTuple):
    student: str
    id: str
    solution: Solution


class Key:
    """Its numbers are plain text, since typeset fractions would double the height of a row."""

    def __init__(self, writer: Writer, entries: Sequence[Entry]) -> None:
        self.writer, self.entries = writer, entries
        self.is_named = any(entry.student for entry in entries)
        most = max(len(entry.solution.rounds) for entry in entries)
        self.is_brief, self.has_later = most > 2, most > _MOST_COLUMNS
        self.columns = _MOST_COLUMNS - 1 if self.has_later else most  # those of one round each

    def head(self) -> list[object]:
        say, first = self.writer.say, self.writer.options.first_round
        return [
            *[say("lecture:key.student")] * self.is_named,
            say("lecture:key.problem"),
            say("lecture:key.start"),
            *(say("solution:round.heading", k=first + index) for index in range(self.columns)),
            *[say("lecture:key.later")] * self.has_later,
            Math("f"),
            say("methods:contest.end"),
        ]

    def rows(self) -> Iterator[list[object]]:
        for student, id, solution in self.entries:
            self.writer.variants = variants(solution.problem)
            with precision(solution.problem.digits):
                yield [*[student] * self.is_named, id, *self._results(solution)]

    def _results(self, solution: Solution) -> list[Safe]:
        """A long run has its first rounds and its last, like its worked solution."""
        w = self.writer
        worked = Worked(solution, replace(w.options, format="text"))
        m, shown = worked.m, sorted({*worked.shown, len(solution.rounds) - 1})
        rounds = {index: self._round(m, solution.rounds[index]) for index in shown}
        later = [w.say("lecture:key.numbered", k=worked.k(i), points=rounds[i]) for i in shown if i >= self.columns]
        return [
            self._point(m, solution.problem.start),
            *(rounds.get(index, Safe()) for index in range(self.columns)),
            *[w.join(later, "common:semicolon")] * self.has_later,
            self._unbroken(m.alone(m.number(solution.value))),
            w.say(f"methods:contest.{Contest.outcome(solution)}"),
        ]

    def _round(self, m: Maths, round: Round) -> Safe:
        moves = [move for move in round.moves if move.point]
        axes = [move.search and move.search.phi.line.axis for move in moves]
        if self.is_brief and len(axes) == len(round.point) and set(axes) == set(range(len(axes))):
            return self._point(m, round.point)
        return Safe(self.writer.text(" → ").join(self._found(m, move.search, move.point or ()) for move in moves))

    def _found(self, m: Maths, search: Search | None, point: Point) -> Safe:
        """In more than two variables, a search along an axis gives just the coordinate that it found."""
        axis = search.phi.line.axis if search and len(point) > 2 else None
        if axis is None:
            return self._point(m, point)
        return self._unbroken(m.equation(m.names[axis], m.number(point[axis])))

    def _point(self, m: Maths, point: Point) -> Safe:
        text = m.alone(f"({m.coordinates(point, m.printer_for(point))})")
        return self._unbroken(text) if len(point) <= _SHORT_POINT else Safe(self.writer.text(text.replace(ROUNDED, "")))

    def _unbroken(self, text: str) -> Safe:
        return self.writer.unbroken(text.replace(ROUNDED, ""))
