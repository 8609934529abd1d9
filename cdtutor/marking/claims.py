"""What a student says in one chain of equalities."""

from dataclasses import dataclass

from cdtutor.errors import InputError
from cdtutor.marking.links import Link
from cdtutor.marking.statements import Statement
from cdtutor.notation.numbers import Number
from cdtutor.notation.tree import (
    Brackets,
    Name,
    Node,
)


@dataclass(frozen=True, eq=False)
class Claim:
    """`links` must each equal the thing that `kind` names; `subject` is what the student called it.

    Kinds: objective, formula, restriction, derivative, curvature, equation, coordinate, number, point, line,
    remark, gradient, value, slope, test, eps, arithmetic, unreadable.
    """

    kind: str
    links: tuple[Link, ...]
    whole: tuple[Link, ...]  # every side that was read, to show how
    statement: Statement
    subject: Name | None = None
    arguments: tuple[Node, ...] = ()  # of f(…) or φ(…), where it was written
    letter: str = ""  # the unknown
    comparison: tuple[str, Number | None, int] | None = None  # with ε or a number, and on which line
    error: InputError | None = None

    @property
    def line(self) -> int:
        return (self.links or self.whole)[0].side.line if self.links or self.whole else self.statement.sides[0].line

    @property
    def in_row(self) -> bool:
        return self.statement.row

    @property
    def is_starred(self) -> bool:
        return self.subject is not None and self.subject.label == "*"

    @property
    def argument(self) -> Node | None:
        """The arguments as one node: a point, if there are several."""
        return Brackets(self.arguments) if len(self.arguments) > 1 else next(iter(self.arguments), None)

    @property
    def text(self) -> str:
        return "".join(side.relation + side.text for side in self.statement.sides).replace(" ", "")
