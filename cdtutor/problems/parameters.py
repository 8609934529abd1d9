"""The values of an objective's parameters: numbers, vectors and matrices, or intervals that keep one a symbol."""

from collections.abc import Iterable, Mapping
from typing import Any

from cdtutor.errors import InputError
from cdtutor.notation.arithmetic import Undefined
from cdtutor.notation.linear import LinearAlgebra
from cdtutor.notation.numbers import Number
from cdtutor.notation.reading import read_formula, read_name
from cdtutor.notation.shapes import Value, from_rows, is_array, is_matrix, rows, shape
from cdtutor.notation.tree import names, rows_of
from cdtutor.problems import values

MAX_ENTRIES = 20_000

Interval = tuple[Number, Number]


class Parameters:
    """[0, 1] is an interval or a vector, as the objective turns out to need. So each is read only when asked for."""

    def __init__(self, table: Any = None) -> None:
        self.given = {read_name(name): value for name, value in ({} if table is None else values.table(table)).items()}

    def as_scalars(self) -> tuple[dict[str, Number], dict[str, Interval]]:
        """The numbers, and the intervals of the symbols."""
        numbers, symbols = {}, {}
        try:
            for name, given in self.given.items():
                if values.is_interval(given):
                    low, high = symbols[name] = values.interval(given)
                    if low == high:
                        raise InputError("value.not-interval", value=given)
                else:
                    numbers[name] = values.number(given)
        except InputError as error:
            raise error.at(key="parameters") from None
        return numbers, symbols

    def as_data(self) -> dict[str, Value]:
        data = {}
        for name, given in self.given.items():
            try:
                data[name] = _array(given)
            except InputError as error:
                raise error.at(key=f"parameters: {name}") from None
        return data

    @property
    def has_lists(self) -> bool:
        return any(_is_list(given) for given in self.given.values())

    def check_used(self, used: Iterable[str]) -> None:
        if unused := self.given.keys() - used:
            raise InputError("objective.unused-parameter", name=min(unused)).at(key="parameters")


def _is_list(given: Any) -> bool:
    if isinstance(given, str):
        return given.lstrip().startswith(("[", "(", "\\begin", "（", "【"))
    return hasattr(given, "__len__") and getattr(given, "ndim", 1) > 0 and not isinstance(given, Mapping | bytes | set)


def _array(given: Any, depth: int = 0) -> Value:
    """From text, from nested lists, or from anything that NumPy takes for an array."""
    if not _is_list(given):
        return values.number(given)
    if isinstance(given, str):
        tree = read_formula(values.with_backslashes(given), matrices=True)
        if used := names(tree):
            raise InputError("value.not-number", value=min(used))
        try:
            value = LinearAlgebra({})(tree)
            is_one_row = (
                is_array(value)
                and not is_matrix(value)
                and given.replace(" ", "").startswith("[[")
                and not rows_of(tree)
            )
            return from_rows((value,)) if is_one_row else value
        except Undefined:
            raise InputError("formula.undefined") from None
    if depth > 1 or not len(given):
        raise InputError("matrices:data.not-an-array")
    items = [_array(item, depth + 1) for item in (given.__array__() if hasattr(given, "__array__") else given)]
    for item in items:
        if is_matrix(item):
            raise InputError("matrices:data.not-an-array")
        if shape(item) != shape(items[0]):
            raise InputError("matrices:data.ragged", first=shape(items[0])[0], second=shape(item)[0])
    if len(items) * shape(items[0])[0] > MAX_ENTRIES:
        raise InputError("matrices:data.too-many", limit=f"{MAX_ENTRIES:,}")
    return tuple(items) if is_array(items[0]) else from_rows(rows(tuple(items)))
