"""Telling that two objectives set the same task, however they are spelt, scaled or shifted."""

from gmpy2 import mpq

from cdtutor.errors import InputError
from cdtutor.notation.numbers import precision
from cdtutor.problems.objective import Objective

_PLACES = [(mpq(x, 71), mpq(y, 71)) for x, y in ((93, 29), (263, -164), (-26, 187), (-311, -134))]


def likeness(f: Objective) -> frozenset[str]:
    """Equal for af + c and f, with the two variables in either order. Empty if f is like no exercise."""
    if len(f.variables) != 2 or f.symbols:
        return frozenset()
    try:
        with precision():
            heights = [[f(place[::order]) for place in _PLACES] for order in (1, -1)]
            return frozenset(" ".join(f"{float((h - a) / (b - a)):.9g}" for h in rest) for a, b, *rest in heights)
    except ArithmeticError, InputError:
        return frozenset()
