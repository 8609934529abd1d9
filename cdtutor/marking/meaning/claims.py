"""What a statement claims, and whether it is true by the student's own definitions."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from cdtutor.errors import InputError
from cdtutor.marking.meaning.rounding import Range, Written
from cdtutor.marking.meaning.scope import ASSUMED
from cdtutor.marking.meaning.values import Term, variable
from cdtutor.marking.reading.letters import stem
from cdtutor.marking.reading.statements import Statement
from cdtutor.marking.reading.words import says
from cdtutor.notation.numbers import Number
from cdtutor.notation.tree import (
    Call,
    Name,
    Product,
    Ratio,
    Sum,
    names,
    walk,
)

Role = str  # what a claim is about: the keys of judging.slots.SLOTS, or `datum`, `remark` or `unreadable`
UNTOLD = ("number", "vector")  # nothing but its value says what it is
STARRED = re.compile(r"\*(?! ?[\w(])|\\ast|\\star|min|opt")


class Flaw(NamedTuple):
    """`term` is not what the `other` comes to. It is `certain` if no digits and no other meaning explain that."""

    term: Term
    other: Term
    certain: bool
    by_digits: bool = False  # they would agree if the numbers that were put in had been rounded


class Comparison(NamedTuple):
    """With `bound`, which is None for an ε that has no value."""

    relation: str
    bound: Number | None
    line: int


@dataclass(eq=False)
class Claim:
    """The `terms` are said to be equal, and to be what `role` names. `name` is what the student calls that."""

    statement: Statement
    role: Role
    terms: Sequence[Term] = ()
    name: Name | None = None
    coordinate: int | None = None  # that it gives, or that it is the derivative by
    argument: Term | None = None  # where f, φ or a derivative is taken
    comparison: Comparison | None = None
    error: InputError | None = None  # of a side that could not be read
    flaw: Flaw | None = None
    is_new: bool = False  # by its writer's habit, it is no coordinate that was kept, and no point in mid-round
    result: Term | None = field(init=False, default=None)  # the last term that stands on no name

    def __post_init__(self) -> None:
        self.result = next((t for t in reversed(self.terms) if not t.sources and not t.uses_f), None)
        self.flaw = self.flaw or next(flaws(self.terms), None)

    @property
    def line(self) -> int:
        return self.terms[0].side.line if self.terms else self.statement.line

    @property
    def is_proved(self) -> bool:
        """Whether it is true as it stands, wherever it stands."""
        is_whole = (
            self.statement.sides[0] is self.terms[0].side and not self.terms[0].side.relation if self.terms else False
        )
        return is_whole and len(self.terms) > 1 and self.flaw is None

    @property
    def is_worked_out(self) -> bool:
        """x₁ = (1 − 0)/4, w₁ = S(12, 2)/6 and x₁ = b₁/Q₁₁ show their formula, and x₁ = 6/2 does not."""
        readings = (reading for side in self.statement.sides[1:] for reading in side.readings[:1])
        parts = (part for reading in readings for part in walk(reading))
        return any(isinstance(part, Sum | Product) or (isinstance(part, Ratio) and names(part)) for part in parts)

    @property
    def is_starred(self) -> bool:
        """X*, f_min or f(X*), which may be the optimum as well as the run's answer."""
        return STARRED.search(self.statement.sides[0].text) is not None

    @property
    def is_untold(self) -> bool:
        return self.role in UNTOLD

    @property
    def is_of_optimum(self) -> bool:
        return self.is_starred or says("optimum", self.statement.before)

    @property
    def is_answer(self) -> bool:
        return says("answer", self.statement.lead or self.statement.before)

    @property
    def is_of_start(self) -> bool:
        return says("start", self.statement.before)

    @property
    def letters(self) -> set[str]:
        """The unknown that it is about, or those of the function that it applies."""
        applied = (
            term.node.arguments[1] for term in self.terms if isinstance(term.node, Call) and term.node.function == "at"
        )
        return {stem(self.letter), *(name for each in applied for name in names(each))}

    @property
    def letter(self) -> str:
        """The unknown, in a function of one, or the name that is given a value."""
        if self.result and len(self.result.letters) == 1:
            return self.result.letters[0]
        return variable(self.coordinate or 0) if self.role == "coordinate" else self.name.name if self.name else ""


def flaws(terms: Sequence[Term]) -> Iterator[Flaw]:
    """Those among terms with no names come first, since they need no excuse to be ruled out."""
    plain = [term for term in terms if not term.sources]
    for chain in (plain, terms) if len(plain) < len(terms) else (terms,):
        for i, term in enumerate(chain[1:], 1):
            earlier = [other for other in chain[max(i - 3, 0) : i] if other.letters == term.letters]
            if earlier and not any(is_exactly(term.written, other.written) for other in earlier):
                by_digits = any(term.written.agrees(other.written.range) for other in earlier)
                is_sure = ASSUMED not in (*term.sources, *earlier[-1].sources)
                yield Flaw(term, earlier[-1], is_sure and not by_digits, by_digits)


def is_exactly(later: Written, earlier: Written) -> bool:
    """The earlier is taken at its word, unless it is itself a rounded result."""
    if later.agrees(Range(earlier.numbers, earlier.numbers)):
        return True
    return all(earlier.parts) and earlier.agrees(Range(later.numbers, later.numbers))
