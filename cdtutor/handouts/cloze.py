"""What a quiz asks of a run: a gap for the result of each search, and the numbers that fill it."""

from collections.abc import Iterator
from contextlib import suppress
from itertools import groupby, islice
from typing import NamedTuple

from gmpy2 import mpq

from cdtutor.descent.linesearch.minimise import Minimum
from cdtutor.descent.linesearch.search import Search
from cdtutor.descent.methods import BY_NAME
from cdtutor.descent.solve import advance
from cdtutor.documents.working.worked import Worked
from cdtutor.documents.writing.lines import Math
from cdtutor.errors import InputError
from cdtutor.notation.arithmetic import Undefined
from cdtutor.notation.numbers import Number, Point
from cdtutor.problems.problem import Problem

MOST_GAPS = 100
_PLACES = range(3, 7)
_LARGEST = 10**8  # Moodle compares floats, which beyond this cannot hold the decimals
_SPARE = 2  # more places in the key than are asked for


class _Result(NamedTuple):
    """A search, by its round's index, its number in that round and its move's index in the run."""

    round: int
    number: int
    move: int
    search: Search
    point: Point
    asked: list[int]  # coordinates


class Cloze:
    def __init__(self, worked: Worked) -> None:
        self.worked, self.problem = worked, worked.problem
        if self.problem.objective.symbols:
            raise InputError("sites:quiz.symbolic")
        self.results = _within_limit(list(self._results()))
        if not self.results:
            raise InputError("sites:quiz.no-result")
        self.searches = [result.search for result in self.results]
        self.is_whole = len(self.searches) == len(worked.solution.searches)
        self.has_tie = any(isinstance(search.choice, Minimum) and search.choice.is_tied for search in self.searches)
        self.places = self._telling_places() if self.problem.places is None else self.problem.places

    def _results(self) -> Iterator[_Result]:
        moves = [
            (k, n, move) for k, round in enumerate(self.worked.solution.rounds) for n, move in enumerate(round.moves, 1)
        ]
        for index, (round, number, move) in enumerate(moves):
            if move.point is None or max(map(abs, move.point)) > _LARGEST:
                return
            if move.search:
                axis = move.search.phi.line.axis
                # Naming the one coordinate that moves would give away a direction that is the student's to find.
                is_given = self.problem.method == "coordinate" and self.problem.rule != "greedy"
                asked = [axis] if is_given and axis is not None else list(range(len(move.point)))
                yield _Result(round, number, index, move.search, move.point, asked)

    def _telling_places(self) -> int:
        """Enough that a coordinate's old value does not pass for its new one."""
        changes = (abs(result.point[i] - result.search.start[i]) for result in self.results for i in result.asked)
        least = min(filter(None, changes), default=1)
        return next((places for places in _PLACES if least * 10**places > 2), _PLACES[-1])

    def rounds(self) -> Iterator[tuple[int, list[tuple[Math, list[tuple[Math, str]]]]]]:
        """Each round's label, and for each search the point's label and the gaps, each after its variable."""
        m, moves = self.worked.m, self.results[-1].move + 1
        carried = [list(islice(_carried(self.problem, self.places + more), moves)) for more in (0, 1)]

        def gaps(result: _Result) -> list[tuple[Math, str]]:
            points = [result.point, *(run[result.move] for run in carried if result.move < len(run))]
            return [(Math(f"{m.names[i]} ="), _gap([p[i] for p in points], self.places)) for i in result.asked]

        for index, results in groupby(self.results, lambda result: result.round):
            k = self.worked.k(index)
            yield k, [(Math(m.reached(result.number, k)), gaps(result)) for result in results]


def _within_limit(results: list[_Result]) -> list[_Result]:
    """Whole rounds, and at least one."""
    gaps = 0
    for last in results:
        if (gaps := gaps + len(last.asked)) > MOST_GAPS:
            return [result for result in results if result.round < max(last.round, 1)]
    return results


def _carried(problem: Problem, places: int) -> Iterator[Point]:
    """The run of a student who goes on from each rounded result, as `check` lets them."""
    method = BY_NAME[problem.method]
    point, memory = problem.start, method.start(problem)
    with suppress(InputError, Undefined):
        while (move := advance(problem, point, memory)).point and max(map(abs, move.point)) <= _LARGEST:
            yield (point := tuple(_rounded(x, places) for x in move.point))
            memory = method.learn(memory, move._replace(point=point))


def _gap(values: list[Number], places: int) -> str:
    """The first is the true value. Each may be typed rounded or cut off."""
    unit, tolerances = mpq(1, 10**places), dict[Number, Number]()
    for value in values:
        key, cut_off = _rounded(value, places + _SPARE), int(mpq(value) / unit) * unit
        if all(abs(key - other) > tolerance for other, tolerance in tolerances.items()):
            tolerances[key] = max(unit / 2, abs(key - cut_off))
    answers = (":".join(_decimal(x, places + _SPARE) for x in answer) for answer in tolerances.items())
    return "{1:NUMERICAL:=" + "~=".join(answers) + "}"


def _rounded(value: Number, places: int) -> Number:
    size = mpq(int(abs(mpq(value)) * 10**places + mpq(1, 2)), 10**places)
    return -size if value < 0 else size


def _decimal(value: Number, places: int) -> str:
    whole, part = divmod(int(abs(value) * 10**places), 10**places)
    return f"{'-' * (value < 0)}{whole}.{part:0{places}}".rstrip("0").rstrip(".")
