"""What a problem's marks are for."""

from dataclasses import dataclass, replace
from itertools import chain, count

from gmpy2 import mpq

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
    found = Scheme(tuple(item for item in items if item.worth))
    return _shared_out(problem.points, found) if problem.points and found.items else found


def worth(solution: Solution) -> Number:
    """The marks of the whole question: its calculation and its further parts."""
    return (solution.problem.points or scheme(solution).total) + sum(part.points for part in solution.problem.parts)


def _shared_out(points: Number, rubric: Scheme) -> Scheme:
    """In the rubric's proportions, as nearly as marks that are easy to add up allow."""
    factor = points / rubric.total
    shares = [item.worth * factor for item in rubric.items]
    unit = _unit(points, shares)
    # What rounding down leaves over goes to the largest remainders, and among those to the earliest.
    left = int((points - sum(share // unit * unit for share in shares)) / unit)
    raised = set(sorted(range(len(shares)), key=lambda i: -(shares[i] % unit))[:left])
    marks = (unit * (share // unit + (i in raised)) for i, share in enumerate(shares))
    return Scheme(tuple(replace(item, worth=mark) for item, mark in zip(rubric.items, marks, strict=True)))


def _unit(points: Number, shares: list[Number]) -> Number:
    """One that gives every share exactly, or else the largest that the smallest share holds twice."""
    usual, least = [mpq(1, n) for n in (2, 4, 10)], min(shares)
    exact = (unit for unit in usual if not any(share % unit for share in shares))
    finer = (mpq(1, 10**places) for places in count(2))
    return next(chain(exact, (unit for unit in chain(usual, finer) if 2 * unit <= least and not points % unit)))
