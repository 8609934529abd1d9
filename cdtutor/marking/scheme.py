"""What a problem's marks are for."""

from dataclasses import dataclass

from cdtutor.descent.solve import Solution
from cdtutor.notation.numbers import ZERO, Number


@dataclass(frozen=True, slots=True)
class Item:
    """`kind` is `working` or `result` for a search, and `round` or `test` for a round. Indices count from 0."""

    kind: str
    round: int
    search: int | None
    worth: Number


@dataclass(frozen=True)
class Scheme:
    items: tuple[Item, ...]

    @property
    def total(self) -> Number:
        return sum((item.worth for item in self.items), ZERO)

    @property
    def later(self) -> bool:
        """Whether some rounds are marked by their end point alone."""
        return any(item.kind == "round" for item in self.items)


def scheme(solution: Solution) -> Scheme:
    problem, items = solution.problem, []
    rubric = problem.marks
    # Golden section and symbolic runs are checked by their points, so their working cannot earn a mark.
    by_points = problem.line_search == "golden" or bool(problem.objective.symbols)
    for k, round in enumerate(solution.rounds):
        if k < rubric.rounds:
            for i in range(len(round.searches)):
                items += [
                    Item("working", k, i, ZERO if by_points and rubric.result else rubric.working),
                    Item("result", k, i, rubric.result),
                ]
        else:
            items.append(Item("round", k, None, rubric.round))
        if problem.eps and round.test:
            items.append(Item("test", k, None, rubric.test))
    return Scheme(tuple(item for item in items if item.worth))
