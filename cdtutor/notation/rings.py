"""Exact numbers into SymPy's rings, fields and matrices, and out again.

SymPy's rationals are gmpy2's, as ours are, unless python-flint is installed. Then they are FLINT's, and the two do
not mix. Which it is was settled when SymPy was first imported, perhaps by a notebook.
"""

from typing import Any

import sympy
from gmpy2 import mpq, mpz
from sympy import QQ
from sympy.core.sympify import converter
from sympy.polys.fields import FracElement

from cdtutor.notation.numbers import Number, is_symbolic

_SAME = QQ.dtype is mpq

# Where SymPy meets one of ours by itself, as in ρ·⅓, it would otherwise go by way of a float.
converter[mpq] = lambda x: sympy.Rational(int(x.numerator), int(x.denominator))
converter[mpz] = lambda x: sympy.Integer(int(x))


def to_ring(value: Number) -> Any:
    """An exact number as a coefficient."""
    return value if _SAME or is_symbolic(value) else QQ(int(value.numerator), int(value.denominator))


def from_ring(value: Any) -> Number:
    """A coefficient as an exact number."""
    if _SAME or isinstance(value, FracElement):
        return value
    return mpq(int(value.numerator), int(value.denominator))
