"""What a method works out on its way to a search. Documents print each quantity, and the checker recomputes it."""

from collections.abc import Mapping
from functools import lru_cache
from typing import NamedTuple

from gmpy2 import mpq

from cdtutor.descent.derivatives import gradient, hessian
from cdtutor.notation.linear import LinearAlgebra
from cdtutor.notation.numbers import Point, minus
from cdtutor.notation.reading import read_formula
from cdtutor.notation.shapes import Value, is_array
from cdtutor.notation.tree import Brackets, Name, Node, Num, Power, Product, names
from cdtutor.problems.objective import Objective

PRESENT, NEXT = Name("X", label="k"), Name("X", label="k+1")


class Expression(NamedTuple):
    """−g + βd, or any other formula in earlier quantities."""

    tree: Node

    @property
    def inputs(self) -> set[str]:
        return names(self.tree)

    def __call__(self, f: Objective, values: Mapping[str, Value]) -> Value:
        return LinearAlgebra(values)(self.tree)


class Derivative(NamedTuple):
    """f(X), ∇f(X) or ∇²f(X), by its order."""

    order: int
    at: str = "X"

    @property
    def inputs(self) -> set[str]:
        return {self.at}

    def __call__(self, f: Objective, values: Mapping[str, Value]) -> Value:
        point = values[self.at]
        return f(point) if not self.order else gradient(f, point) if self.order == 1 else hessian(f, point)


class System(NamedTuple):
    """The solution d of Hd = right."""

    matrix: str
    right: Expression

    @property
    def inputs(self) -> set[str]:
        return {self.matrix, *self.right.inputs}

    def __call__(self, f: Objective, values: Mapping[str, Value]) -> Value:
        solution = expression("A^-1 b")(f, {"A": values[self.matrix], "b": self.right(f, values)})
        return solution if is_array(solution) else (solution,)


Formula = Expression | Derivative | System


class Quantity(NamedTuple):
    """symbol = formula = value. The labels in a symbol count from the present round: k, k-1 and k+1.

    One with no formula is taken as known. One with no symbol is a side of an inequality.
    """

    name: str
    symbol: Node | None
    value: Value
    formula: Formula | None = None
    inputs: tuple[Quantity, ...] = ()


class Comparison(NamedTuple):
    """`sign` is that of left − right."""

    left: Quantity
    right: Quantity
    sign: int


class Remark(NamedTuple):
    """What the method concludes, as the name of a sentence and what it speaks of."""

    name: str
    about: Mapping[str, tuple[Quantity, ...]]


Entry = Quantity | Comparison | Remark


def applied(order: int, point: Node | None) -> Node:
    """f(X), ∇f(X) or ∇²f(X), to be printed."""
    operators = ((), (Name("nabla"),), (Power(Name("nabla"), Num(mpq(2), "2")),))
    return Product((*operators[order], Name("f"), Brackets((point,) if point else ())))


@lru_cache(maxsize=256)
def expression(text: str) -> Expression:
    return Expression(read_formula(text, matrices=True))


class Working:
    """The sheet on which one move is worked, from the point X.

    A value that is `given` replaces the one of that name, and the rest follows from it: so a slip is carried forward.
    """

    def __init__(self, f: Objective, point: Point, given: Mapping[str, Value] = {}) -> None:
        self.f, self.point, self.given = f, point, given
        self.entries: list[Entry] = []
        self.quantities = {"X": Quantity("X", PRESENT, point)}

    def know(self, name: str, value: Value, symbol: Node | None = None) -> Quantity:
        """Something that needs no working here."""
        self.quantities[name] = quantity = Quantity(name, symbol or Name(name), value)
        return quantity

    def compute(self, name: str, formula: Formula | str, symbol: Node | None) -> Quantity:
        """Work a quantity out without writing it down."""
        formula = expression(formula) if isinstance(formula, str) else formula
        inputs = tuple(self.quantities[each] for each in sorted(formula.inputs))
        value = self.given[name] if name in self.given else formula(self.f, {q.name: q.value for q in inputs})
        self.quantities[name] = quantity = Quantity(name, symbol, value, formula, inputs)
        return quantity

    def let(self, name: str, formula: Formula | str, label: str = "") -> Quantity:
        return self.write(self.compute(name, formula, Name(name, label=label)))

    def side(self, name: str, formula: str) -> Quantity:
        return self.write(self.compute(name, formula, None))

    def write(self, quantity: Quantity) -> Quantity:
        self.entries.append(quantity)
        return quantity

    def compare(self, left: Quantity, right: Quantity) -> int:
        difference = minus(left.value, right.value)
        self.entries.append(comparison := Comparison(left, right, int(difference > 0) - int(difference < 0)))
        return comparison.sign

    def remark(self, name: str, /, **about: Quantity | list[Quantity]) -> None:
        listed = {slot: tuple(each) if isinstance(each, list) else (each,) for slot, each in about.items()}
        self.entries.append(Remark(name, listed))
