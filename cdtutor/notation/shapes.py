"""Scalars, vectors and matrices of any kind of number, and their entries.

A vector is a tuple, and a column. A matrix is a tuple of rows, so a row is a matrix of height 1.
"""

import re
from collections.abc import Callable, Sequence
from typing import Any

from cdtutor.errors import InputError

type Value = Any
type Rows = tuple[tuple[Any, ...], ...]

_POSITION = re.compile(r":|-?(?:[A-Za-z]|[0-9]+)(?:[-+][0-9]+)?")


def is_array(value: Value) -> bool:
    return type(value) is tuple


def is_matrix(value: Value) -> bool:
    return type(value) is tuple and type(value[0]) is tuple


def rows(value: Value) -> Rows:
    """Any value as a matrix."""
    if is_matrix(value):
        matrix: Rows = value
        return matrix
    return tuple((x,) for x in value) if is_array(value) else ((value,),)


def from_rows(matrix: Rows) -> Value:
    """A matrix of one column is a vector, and a vector of one entry is a number."""
    if len(matrix[0]) > 1:
        return matrix
    return tuple(x for (x,) in matrix) if len(matrix) > 1 else matrix[0][0]


def shape(value: Value) -> tuple[int, int]:
    return (len(value), len(value[0]) if is_matrix(value) else 1) if is_array(value) else (1, 1)


def transposed(value: Value) -> Value:
    return from_rows(tuple(zip(*rows(value), strict=True)))


def as_column(value: Value) -> Value:
    """A row as a column, and anything else as it is."""
    return value[0] if is_matrix(value) and len(value) == 1 else value


def entrywise(function: Callable[..., Any], *values: Value) -> Value:
    """The function of each entry, of values that have one shape."""
    if not is_array(values[0]):
        return function(*values)
    return tuple(entrywise(function, *parts) for parts in zip(*values, strict=True))


def misfit(operation: str, *values: Value) -> InputError:
    shapes = ["{}×{}".format(*shape(value)) for value in values]
    return InputError(f"matrices:shape.{operation}", **dict(zip(("first", "second"), shapes, strict=False)))


def positions(index: str, value: Value) -> Sequence[str]:
    """A written index as one position for each axis, where `:` takes them all. None at all if it is no index.

    One index of a matrix picks a row if it is i, as aᵢ is a sample, and otherwise a column, as aⱼ is a feature.
    """
    parts = index.split(",")
    if is_matrix(value) and len(parts) == 1:
        if len(index) == 2 and index[0] != "-":
            parts = list(index)
        else:
            parts = [index, ":"] if index.lstrip("-").startswith("i") else [":", index]
    return parts if len(parts) == 1 + is_matrix(value) and all(map(_POSITION.fullmatch, parts)) else ()
