"""A formula in an unknown vector, written out in that vector's entries: ‖y − Aw‖² is (3 − w₁ − w₂)² + …"""

from collections.abc import Mapping, Sequence
from functools import reduce
from itertools import pairwise
from typing import NamedTuple

from cdtutor.errors import InputError
from cdtutor.notation.arithmetic import Arithmetic, Reals, Undefined, too_large
from cdtutor.notation.expansion import MAX_DEGREE
from cdtutor.notation.linear import LinearAlgebra
from cdtutor.notation.numbers import MAX_BITS, ONE, ZERO, Number, bits, is_finite, is_rounded
from cdtutor.notation.shapes import Value, entrywise, is_array, is_matrix, misfit
from cdtutor.notation.tree import (
    Brackets,
    Call,
    Name,
    Negative,
    Node,
    Num,
    Power,
    Product,
    Ratio,
    Sum,
    Transposed,
    children,
    rebuild,
)

_REALS = Reals({})
_MAX_WORK = 1_000_000  # products of two terms


class _Terms(dict[tuple[int, ...], Number]):
    """The coefficient of each product of atoms. An atom is an entry, or a function or power that stays whole."""

    def __neg__(self) -> _Terms:
        return _Terms({atoms: -coefficient for atoms, coefficient in self.items()})

    @property
    def constant(self) -> Number | None:
        return self.get((), ZERO) if self.keys() <= {()} else None


class _Unrolling(Arithmetic):
    """It multiplies products out and leaves powers as they are, so that a sum of squares is still seen to be one."""

    def __init__(self) -> None:
        super().__init__({})
        self.atoms: list[Node] = []
        self.squares: dict[tuple[int, ...], _Terms] = {}  # the atoms that are squares of linear forms
        self.work = 0

    def atom(self, node: Node) -> _Terms:
        self.atoms.append(node)
        return _Terms({(len(self.atoms) - 1,): ONE})

    def number(self, value: Number) -> _Terms:
        if not is_finite(value) or (not is_rounded(value) and bits(value) > MAX_BITS):
            raise too_large()
        return _Terms({(): value} if value else {})

    def add(self, terms: Sequence[_Terms]) -> _Terms:
        return _collected([term for part in terms for term in part.items()])

    def multiply(self, factors: Sequence[_Terms]) -> _Terms:
        return reduce(self._times, factors)

    def _times(self, left: _Terms, right: _Terms) -> _Terms:
        self.work += len(left) * len(right)
        if self.work > _MAX_WORK:
            raise InputError("matrices:too-large", limit=f"{_MAX_WORK:,}")
        return _collected([(tuple(sorted(a + b)), x * y) for a, x in left.items() for b, y in right.items()])

    def divide(self, top: _Terms, bottom: _Terms) -> _Terms:
        if bottom.constant is None:
            return self.atom(Ratio(self.tree(top), self.tree(bottom)))
        return self._times(top, self.number(_REALS.divide(ONE, bottom.constant)))

    def power(self, base: _Terms, exponent: _Terms) -> _Terms:
        if base.constant is not None and exponent.constant is not None:
            return self.number(_REALS.power(base.constant, exponent.constant))
        if len(base) == 1 and exponent.constant in range(1, MAX_DEGREE + 1):
            return self.multiply([base] * int(exponent[()]))
        tree = self.tree(base)
        power = self.atom(Power(Brackets((tree,)) if isinstance(tree, Sum) else tree, self.tree(exponent)))
        if exponent.constant == 2 and all(len(atoms) < 2 and self._are_entries(atoms) for atoms in base):
            self.squares[next(iter(power))] = base
        return power

    def _are_entries(self, atoms: tuple[int, ...]) -> bool:
        return all(isinstance(self.atoms[i], Name) for i in atoms)

    def multiplied_out(self, terms: _Terms) -> _Terms:
        """With each term that is a square of a linear form multiplied out."""
        squares = [(self.squares[atoms], size) for atoms, size in terms.items() if atoms in self.squares]
        others = _Terms({atoms: size for atoms, size in terms.items() if atoms not in self.squares})
        return self.add([*(self.multiply([self.number(size), base, base]) for base, size in squares), others])

    def call(self, function: str, arguments: Sequence[_Terms]) -> _Terms:
        constants = [argument.constant for argument in arguments]
        if None not in constants:
            return self.number(_REALS.call(function, constants))
        if function == "abs" and len(arguments[0]) == 1:  # |−2w| is 2|w|
            ((atoms, size),) = arguments[0].items()
            return self._times(self.number(abs(size)), self.atom(Call(function, (self._term(atoms, ONE),))))
        return self.atom(Call(function, tuple(map(self.tree, arguments))))

    def tree(self, terms: _Terms) -> Node:
        nodes = [self._term(atoms, coefficient) for atoms, coefficient in terms.items()] or [Num(ZERO)]
        return Sum(tuple(nodes)) if len(nodes) > 1 else nodes[0]

    def _term(self, atoms: tuple[int, ...], coefficient: Number) -> Node:
        if coefficient < 0:
            return Negative(self._term(atoms, -coefficient))
        factors: list[Node] = [] if atoms and coefficient == 1 else [Num(coefficient)]
        for i in dict.fromkeys(atoms):
            count = atoms.count(i)
            factors.append(Power(self.atoms[i], Num(count * ONE)) if count > 1 else self.atoms[i])
        return Product(tuple(factors)) if len(factors) > 1 else factors[0]


def _collected(terms: Sequence[tuple[tuple[int, ...], Number]]) -> _Terms:
    result: dict[tuple[int, ...], Number] = {}
    for atoms, coefficient in terms:
        result[atoms] = result[atoms] + coefficient if atoms in result else coefficient
    return _Terms({atoms: coefficient for atoms, coefficient in result.items() if coefficient})


class _Algebra(LinearAlgebra):
    """An objective must say what it means, and is printed with a transpose wherever a dot stood for one."""

    def __init__(self, values: Mapping[str, Value], scalars: Arithmetic, *, strict: bool) -> None:
        super().__init__(values, scalars, strict=strict)
        self.dots: dict[Node, tuple[int, int]] = {}  # of each product with one, the factors that make its row

    def __call__(self, node: Node) -> Value:
        if self.strict or not isinstance(node, Product):
            return super().__call__(node)
        values = list(map(self, node.factors))
        arrays = [i for i, value in enumerate(values) if is_array(value)]
        for left, right in pairwise(arrays):
            if len(values[arrays[0]]) > 1 and not is_matrix(values[left]) and len(values[right]) > 1:
                self.dots.setdefault(node, (arrays[0], left + 1))
        return self.multiply(values)

    def without_dots(self, node: Node) -> Node:
        result = rebuild(node, self.without_dots)
        if node not in self.dots:
            return result
        factors, (start, end) = children(result), self.dots[node]
        row = Transposed(factors[start] if end == start + 1 else Product(factors[start:end]))
        return Product((*factors[:start], row, *factors[end:]))

    def call(self, function: str, arguments: Sequence[Value]) -> Value:
        if function == "abs" and is_array(arguments[0]) and not self._in_sum:
            raise InputError("matrices:which-norm")
        return super().call(function, arguments)

    def whole(self, name: str) -> int:
        if (value := self.values.get(name)) is None:
            raise InputError("matrices:index.unknown", index=name)
        return LinearAlgebra({name: None if is_array(value) else value.constant}).whole(name)


class Unrolled(NamedTuple):
    """`typed` is still in matrices, and `short` is `formula` in fewer terms.

    `limits` has each upper limit of a sum that only the sizes gave.
    """

    typed: Node
    formula: Node
    short: Node
    limits: dict[str, int]


def unrolled(
    node: Node, data: Mapping[str, Value], unknown: str, entries: Sequence[str], *, strict: bool = True
) -> Unrolled:
    scalars = _Unrolling()
    vector = tuple(scalars.atom(Name(entry)) for entry in entries)
    values = {name: entrywise(scalars.number, value) for name, value in data.items()}
    algebra = _Algebra(values | {unknown: vector if len(vector) > 1 else vector[0]}, scalars, strict=strict)
    try:
        result = algebra(node)
    except KeyError as name:
        raise InputError("matrices:index.unread", name=name.args[0]) from None
    except Undefined:
        raise InputError("formula.undefined") from None
    if is_array(result):
        raise misfit("objective", result)
    formula = scalars.tree(result)
    is_tall = len(scalars.squares) > len(entries)  # more samples than features
    short = scalars.tree(scalars.multiplied_out(result)) if is_tall else formula
    return Unrolled(algebra.without_dots(node) if algebra.dots else node, formula, short, algebra.limits)
