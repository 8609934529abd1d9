"""The value of a formula with vectors and matrices in it, over any kind of scalar."""

import operator
import re
from collections.abc import Iterator, Mapping, Sequence
from functools import reduce
from typing import Any

from gmpy2 import mpq

from cdtutor.errors import InputError
from cdtutor.notation.arithmetic import Arithmetic, Reals, Undefined
from cdtutor.notation.numbers import ONE, ZERO
from cdtutor.notation.printer import base_and_index
from cdtutor.notation.shapes import (
    Rows,
    Value,
    as_column,
    entrywise,
    from_rows,
    is_array,
    is_matrix,
    misfit,
    positions,
    rows,
    shape,
    transposed,
)
from cdtutor.notation.tree import (
    Brackets,
    Call,
    Constant,
    Entry,
    Name,
    Negative,
    Node,
    Num,
    Power,
    Product,
    Summation,
    Transposed,
    children,
    is_list,
    rows_of,
    ungrouped,
    walk,
)

MAX_POWER = 64
MAX_WORK = 500_000  # products of two entries, and terms of sums

_REALS = Reals({})
_HOLDS = {"≠": operator.ne, "<": operator.lt, ">": operator.gt, "≤": operator.le, "≥": operator.ge}
_OFFSET = re.compile(r"([A-Za-z]|[0-9]{1,9})([-+][0-9]{1,9})?")


class LinearAlgebra(Arithmetic):
    """`scalars` does all arithmetic on entries. A wrong shape is an `InputError`, and an unknown name a `KeyError`.

    By hand, a column before a column or a matrix stands for a row, as in g·d. If `strict`, only one that is
    written out does.
    """

    def __init__(self, values: Mapping[str, Value], scalars: Arithmetic = _REALS, *, strict: bool = False) -> None:
        super().__init__(values)
        self.scalars = scalars
        self.strict = strict
        self.indices: dict[str, int] = {}  # of the sums that are being added up
        self.limits: dict[str, int] = {}  # the n of ∑ⁿ, where only the data gave it
        self._in_sum = False  # in sum(abs(w)), abs is of each entry
        self._work = 0

    def __call__(self, node: Node) -> Value:
        match node:
            case Num() | Constant():
                return self.scalars(node)
            case Name():
                return self.name(node)
            case Negative(operand):
                return entrywise(operator.neg, self(operand))
            case Product(factors) if self.strict:
                return self._strict_product(factors)
            case Brackets() if is_list(node):
                return self._written_out(node)
            case Transposed(operand):
                is_column = is_list(ungrouped(operand)) and not rows_of(ungrouped(operand))  # [1, 2]ᵀ
                return value if not is_matrix(value := self(operand)) and is_column else transposed(value)
            case Entry(operand, index):
                return self._entry(as_column(self(operand)), index)
            case Summation():
                return self._summation(node)
            case Power(base, exponent) if base != Constant("e"):
                return self._raised(ungrouped(base), exponent)
            case Call("sum", _) if not self._in_sum:
                self._in_sum = True
                try:
                    return super().__call__(node)
                finally:
                    self._in_sum = False
        return super().__call__(node)

    def name(self, node: Name) -> Value:
        """Its value, or else an entry: w₂ of w, and aᵢⱼ or the column aⱼ of A."""
        if node.name in self.indices:
            return self.scalars.number(mpq(self.indices[node.name]))
        if node.name in self.values:
            return self.values[node.name]
        if found := self._indexed(node):
            return self._entry(*found)
        raise KeyError(node.name)

    def add(self, terms: Sequence[Value]) -> Value:
        for term in terms[1:]:
            if shape(term) != shape(terms[0]):
                raise misfit("sum", terms[0], term)
        return entrywise(lambda *parts: self.scalars.add(parts), *terms)

    def multiply(self, factors: Sequence[Value]) -> Value:
        """Scalars multiply last, so that ½xᵀQx is half of one number."""
        scales = [factor for factor in factors if not is_array(factor)]
        if len(scales) == len(factors):
            return self.scalars.multiply(factors)
        product = reduce(self._times, filter(is_array, factors))
        return entrywise(lambda x: self.scalars.multiply([*scales, x]), product) if scales else product

    def divide(self, top: Value, bottom: Value) -> Value:
        if is_array(bottom):
            raise misfit("quotient", top, bottom)
        return entrywise(lambda x: self.scalars.divide(x, bottom), top)

    def power(self, base: Value, exponent: Value) -> Value:
        """Of a vector, the power of each entry."""
        if is_array(exponent):
            raise misfit("power", base, exponent)
        return entrywise(lambda x: self.scalars.power(x, exponent), base)

    def call(self, function: str, arguments: Sequence[Value]) -> Value:
        scalars, first = self.scalars, arguments[0]
        match function:
            case "abs" if is_array(first) and not self._in_sum:
                return self.call("norm", arguments)
            case "norm" if is_array(first):
                return scalars.call("sqrt", [self._squared(first)])
            case "norm" | "sumnorm" | "maxnorm":
                sizes = [scalars.call("abs", [x]) for x in _entries(first)]
                return scalars.call("max", sizes) if function == "maxnorm" and len(sizes) > 1 else scalars.add(sizes)
            case "sum":
                return scalars.add(_entries(first))
            case "inner" if not any(map(is_array, arguments)):
                return tuple(arguments)  # ⟨x, y⟩ as a point
            case "inner":
                if shape(as_column(first)) != shape(as_column(arguments[1])):
                    raise misfit("inner", first, arguments[1])
                return self._dot(_entries(first), _entries(arguments[1]))
            case "det":
                return self._eliminated(first)[1]
        array = next(filter(is_array, arguments), None)
        for argument in filter(is_array, arguments):
            if shape(argument) != shape(array):
                raise misfit("sum", array, argument)
        spread = [x if is_array(x) else entrywise(lambda _, x=x: x, array) for x in arguments]
        return entrywise(lambda *parts: self._of_scalars(function, parts), *spread)

    def _of_scalars(self, function: str, arguments: Sequence[Any]) -> Any:
        scalars, x = self.scalars, arguments[0]
        if function == "soft":
            above, below = (scalars.call("plus", [scalars.add([side, -arguments[1]])]) for side in (x, -x))
            return scalars.add([above, -below])
        if function == "sign":
            try:
                return scalars.divide(x, scalars.call("abs", [x]))
            except Undefined:
                return scalars.number(ZERO)
        return scalars.call(function, arguments)

    # Products

    def _times(self, left: Value, right: Value, *, as_row: bool = True) -> Value:
        if not is_array(left):
            return self.multiply([left, right])
        if as_row and not is_matrix(left) and len(left) == len(right):
            left = (left,)
        if shape(left)[1] != len(right):
            raise misfit("product", left, right)
        columns = list(zip(*rows(right), strict=True))
        return from_rows(tuple(tuple(self._dot(row, column) for column in columns) for row in rows(left)))

    def _strict_product(self, factors: Sequence[Node]) -> Value:
        values = list(map(self, factors))
        arrays = list(filter(is_array, values))
        if len(arrays) > 1:
            as_row = any(is_list(part) for factor in factors for part in (factor, *children(factor)))
            arrays = [reduce(lambda left, right: self._times(left, right, as_row=as_row), arrays)]
        return self.multiply([*(value for value in values if not is_array(value)), *arrays])

    def _dot(self, left: Sequence[Any], right: Sequence[Any]) -> Any:
        self._spend(len(left))
        if self.scalars is _REALS:  # most of a regression's time is spent here
            return self.scalars.add(list(map(operator.mul, left, right, strict=True)))
        return self.scalars.add([self.scalars.multiply(pair) for pair in zip(left, right, strict=True)])

    def _squared(self, vector: Value) -> Any:
        two = self.scalars.number(mpq(2))
        return self.scalars.add([self.scalars.power(x, two) for x in _entries(vector)])

    def _raised(self, base: Node, exponent: Node) -> Value:
        count = _whole(exponent)
        is_length = isinstance(base, Call) and base.function in (("norm",) if self._in_sum else ("norm", "abs"))
        if is_length and count and not count % 2:  # with no root, so that it stays exact
            square = self._squared(self(children(base)[0]))
            return square if count == 2 else self.power(square, self.scalars.number(mpq(count // 2)))
        if not is_matrix(as_column(matrix := self(base))):
            return self.power(matrix, self(exponent))
        if not count or abs(count) > MAX_POWER:
            raise InputError("matrices:matrix-power", limit=MAX_POWER)
        if count < 0 and not (matrix := self._eliminated(matrix)[0]):
            raise Undefined
        return self.multiply([matrix] * abs(count))

    def _eliminated(self, value: Value) -> tuple[Rows, Any]:
        """The inverse, which is empty if there is none, and the determinant, by Gauss–Jordan elimination."""
        scalars, (size, width) = self.scalars, shape(value)
        if size != width:
            raise misfit("square", value)
        self._spend(size**3)
        zero, one = scalars.number(ZERO), scalars.number(ONE)
        table = [[*row, *(one if i == j else zero for j in range(size))] for i, row in enumerate(rows(value))]
        pivots = []
        for k in range(size):
            for i in range(k, size):
                try:
                    leading = [scalars.divide(x, table[i][k]) for x in table[i]]
                    break
                except Undefined:
                    continue
            else:
                return (), zero
            pivots.append(table[i][k] if i == k else -table[i][k])
            table[i] = table[k]
            table = [
                [scalars.add([x, -scalars.multiply([row[k], y])]) for x, y in zip(row, leading, strict=True)]
                for row in table
            ]
            table[k] = leading
        return tuple(tuple(row[size:]) for row in table), scalars.multiply(pivots)

    def _written_out(self, node: Brackets) -> Value:
        """Lists in a list are rows, and other vectors in a list are columns."""
        items = [as_column(self(item)) for item in node.items]
        for item in items:
            if is_matrix(item) or shape(item) != shape(items[0]):
                raise misfit("rows", items[0], item)
        return transposed(tuple(items)) if is_array(items[0]) and not rows_of(node) else tuple(items)

    # Indices

    def _indexed(self, node: Node) -> tuple[Value, str] | None:
        """The array that this is an entry of, and the index."""
        if isinstance(node, Name) and node.name not in self.values:
            base, index = base_and_index(node.name)
            for value in (self.values.get(base), self.values.get(base.upper())):
                if index and is_array(value) and positions(index, value):
                    return value, index
        return None

    def _position(self, written: str) -> int:
        """The value of 2, j or i+1."""
        base, offset = _OFFSET.findall(written)[0]
        start = int(base) if base.isdigit() else self.indices[base] if base in self.indices else self.whole(base)
        return start + int(offset or 0)

    def whole(self, name: str) -> int:
        """The value of a name that is used as an index."""
        value = self.values[name]
        if type(value) is not mpq or value.denominator != 1:
            raise InputError("matrices:index.not-whole", index=name)
        return int(value)

    def _entry(self, value: Value, index: str) -> Value:
        """A row that is picked as aᵢ is a column, as in aᵢᵀw. Only Aᵢ,: stays a row."""
        if not (parts := positions(index, value)):
            raise InputError("matrices:index.outside", index=index, shape="{}×{}".format(*shape(value)))
        picked = []
        for part, size in zip([*parts, ":"], shape(value), strict=False):
            position = 0 if part == ":" else self._position(part.lstrip("-"))
            picked.append([position - 1] if part[0] not in ":-" else [i for i in range(size) if i != position - 1])
            if (part != ":" and not 1 <= position <= size) or not picked[-1]:
                raise InputError("matrices:index.outside", index=position, shape="{}×{}".format(*shape(value)))
        if not is_matrix(value):
            return from_rows(tuple((value[i],) for i in picked[0]))
        block = from_rows(tuple(tuple(value[i][j] for j in picked[1]) for i in picked[0]))
        return block if ":" in index else as_column(block)

    def _axes(self, node: Node) -> Iterator[tuple[str, int]]:
        """Each position in a formula, with the length of the axis that it runs along."""
        for part in walk(node):
            found = (as_column(self(part.operand)), part.index) if isinstance(part, Entry) else self._indexed(part)
            if found:
                yield from zip(positions(found[1], found[0]), shape(found[0]), strict=False)

    def _summation(self, node: Summation) -> Value:
        axes = list(self._axes(node.operand))
        index = node.index or self._free_index(node, axes)
        first = self._position(node.first) if node.first else 1
        last = self._last(node, index, {size for position, size in axes if position.lstrip("-")[0] == index})
        self._spend(max(last - first, 0))
        conditions = [(_HOLDS[relation], self._position(bound)) for relation, bound in node.conditions]
        outer, terms = self.indices, []
        try:
            for i in range(first, last + 1):
                self.indices = {**outer, index: i}
                if all(holds(i, bound) for holds, bound in conditions):
                    terms.append(self(node.operand))
        finally:
            self.indices = outer
        return self.add(terms) if terms else self.scalars.number(ZERO)

    def _free_index(self, node: Summation, axes: Sequence[tuple[str, int]]) -> str:
        inner = {part.index for part in walk(node) if isinstance(part, Summation)}
        letters = {position.lstrip("-")[0] for position, _ in axes} - inner
        free = [letter for letter in letters if letter.isalpha() and letter not in {*self.indices, *self.values}]
        if len(free) != 1:
            raise InputError("matrices:index.missing")
        return free[0]

    def _last(self, node: Summation, index: str, sizes: set[int]) -> int:
        """As written, or else the length of whatever the index runs along."""
        letter = node.last[:1]
        if node.last and (letter.isdigit() or letter in self.indices or letter in self.values):
            return self._position(node.last)
        if not sizes:
            raise InputError("matrices:index.endless", index=index)
        if len(sizes) > 1:
            raise InputError("matrices:index.lengths", index=index, first=min(sizes), second=max(sizes))
        (size,) = sizes
        if letter and self.limits.setdefault(letter, size) != size:
            raise InputError("matrices:index.lengths", index=letter, first=self.limits[letter], second=size)
        return size + int(node.last[1:9] or 0)

    def _spend(self, work: int) -> None:
        self._work += work
        if self._work > MAX_WORK:
            raise InputError("matrices:too-large", limit=f"{MAX_WORK:,}")


def _whole(node: Node) -> int | None:
    match ungrouped(node):
        case Num(value) if type(value) is mpq and value.denominator == 1:
            return int(value)
        case Negative(operand) if count := _whole(operand):
            return -count
    return None


def _entries(vector: Value) -> tuple[Any, ...]:
    if is_matrix(vector := as_column(vector)):
        raise misfit("vector", vector)
    return tuple(vector) if is_array(vector) else (vector,)
