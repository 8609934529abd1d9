"""Several methods on one problem: their table, and their paths in one figure."""

from collections.abc import Callable, Iterator, Sequence
from string import ascii_uppercase

from cdtutor.descent.analysis.unbounded import is_unbounded
from cdtutor.descent.solve import Solution
from cdtutor.documents.writing.lines import Math
from cdtutor.documents.writing.maths import Maths
from cdtutor.notation.numbers import minus
from cdtutor.problems.problem import Problem

Run = tuple[str, Solution]  # its question's id


def side_by_side(runs: Sequence[Run]) -> Iterator[list[Run]]:
    """Neighbours that work one problem by different methods come together."""
    group: list[Run] = []
    for run in runs:
        if not all(_are_rivals(run[1].problem, other.problem) for _, other in group):
            yield group
            group = []
        group.append(run)
    yield group


def _are_rivals(a: Problem, b: Problem) -> bool:
    def task(problem: Problem) -> object:
        f = problem.objective
        return f.formula, f.variables, problem.maximise, problem.start, problem.bounds, problem.student

    return a.method != b.method and task(a) == task(b)


class Contest:
    def __init__(self, runs: Sequence[Run], maths: Maths) -> None:
        self.solutions, self.m = [solution for _, solution in runs], maths
        self.has_figure = len(maths.names) == 2
        self.has_star = any(solution.analysis.optimum for solution in self.solutions)

    @staticmethod
    def outcome(solution: Solution) -> str:
        """The name of the few words that say how a run ended."""
        if is_unbounded(solution):
            return "unbounded"
        return solution.status if solution.problem.eps or not solution.rounds[-1].test else "done"

    def errors(self) -> list[Math]:
        """The headings of ‖X − X*‖ and |f(X) − f(X*)|."""
        printer, end, best = self.m.decimals, self.m.letter, self.m.starred("X")
        return [
            Math(printer.call("norm", f"{end} {printer.minus} {best}")[0]),
            Math(printer.call("abs", f"f({end}) {printer.minus} f({best})")[0]),
        ]

    def rows(self) -> Iterator[tuple[str, Solution, int, list[Math | str]]]:
        """A run's letter in the figure, the run, how many line searches it made, and its errors."""
        for letter, solution in zip(ascii_uppercase, self.solutions, strict=False):
            searches = sum(
                bool(move.search and not move.plan.step) for round in solution.rounds for move in round.moves
            )
            optimum = solution.analysis.optimum
            sizes = (solution.analysis.distance, abs(minus(solution.value, optimum.value))) if optimum else ()
            errors: list[Math | str] = [self.m.alone(self.m.decimals.number(size)[0]) for size in sizes]
            yield letter, solution, searches, errors or ["–", "–"]

    def drawing(self) -> Callable[[str], bytes]:
        from cdtutor.documents.figures.contours import paths

        return paths(self.solutions)
