"""What is asked of a run, in the order in which its method works it."""

from collections.abc import Iterator
from typing import Literal, NamedTuple

from cdtutor.descent.quantities import Quantity
from cdtutor.descent.solve import Solution

Kind = Literal["quantity", "function", "alpha", "point", "test"]


class Question(NamedTuple):
    """About a `move` of a `round`, both counted from 0. A round's test goes with its last move."""

    kind: Kind
    round: int
    move: int
    quantity: Quantity | None = None

    @property
    def name(self) -> str:
        return self.quantity.name if self.quantity else self.kind


def questions(solution: Solution) -> Iterator[Question]:
    for k, round in enumerate(solution.rounds):
        for i, move in enumerate(round.moves):
            yield from (Question("quantity", k, i, each) for each in move.quantities.values() if each.formula)
            if move.search and not move.plan.step and not move.plan.minimum:
                yield Question("function", k, i)
                yield from [Question("alpha", k, i)] * bool(move.point)
            yield from [Question("point", k, i)] * bool(move.point)
        if round.test and solution.problem.eps:
            yield Question("test", k, len(round.moves) - 1)
