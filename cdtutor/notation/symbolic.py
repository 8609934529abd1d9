"""The syntax tree to a SymPy expression, and back. No text is involved in either direction."""

from collections.abc import Mapping, Sequence
from functools import lru_cache
from typing import Any

import sympy
from gmpy2 import mpfr, mpq

from cdtutor.errors import InputError
from cdtutor.notation.arithmetic import Arithmetic, too_large
from cdtutor.notation.numbers import ONE, Number, is_rounded, is_symbolic
from cdtutor.notation.tree import (
    ALPHA,
    Call,
    Constant,
    Name,
    Negative,
    Node,
    Num,
    Power,
    Product,
    Ratio,
    Sum,
    names,
)

Expr = Any

_FUNCTIONS = {
    **{name: getattr(sympy, name) for name in "exp log sin cos tan sinh cosh tanh atan".split()},
    **{"abs": sympy.Abs, "max": sympy.Max, "min": sympy.Min},
}
_NAMES = {function: name for name, function in _FUNCTIONS.items()}
_LONGEST_POWER = 50_000  # bits
_LONGEST_RADICAND = 100  # bits; SymPy looks for square factors in it


def symbol(name: str) -> Expr:
    return sympy.Symbol(name)


def to_sympy(node: Node, values: Mapping[str, Expr] = {}) -> Expr:
    return _Symbolic({name: values[name] if name in values else symbol(name) for name in names(node)})(node)


def sympy_number(value: Number) -> Expr:
    if is_rounded(value):
        digits, exponent = value.as_mantissa_exp()
        return sympy.Float(int(digits), precision=value.precision) * sympy.Float(2, precision=value.precision) ** int(
            exponent
        )
    return value.as_expr() if is_symbolic(value) else sympy.Rational(int(value.numerator), int(value.denominator))


class _Symbolic(Arithmetic):
    def number(self, value: Number) -> Expr:
        return sympy_number(value)

    def constant(self, name: str) -> Expr:
        return sympy.pi if name == "pi" else sympy.E

    def add(self, terms: Sequence[Expr]) -> Expr:
        return sympy.Add(*terms)

    def multiply(self, factors: Sequence[Expr]) -> Expr:
        return sympy.Mul(*factors)

    def divide(self, top: Expr, bottom: Expr) -> Expr:
        return top / bottom

    def power(self, base: Expr, exponent: Expr) -> Expr:
        if base.is_Rational and exponent.is_Rational:
            length = max(base.p.bit_length(), base.q.bit_length())
            long_root = exponent.q > 1 and (length > _LONGEST_RADICAND or exponent.q > 100)
            if length * abs(exponent.p) > _LONGEST_POWER or long_root:
                base = base.evalf(60)
        if base.is_number and exponent.is_Rational and exponent.q % 2 and exponent.q > 1 and base.is_negative:
            return (-1) ** exponent.p * (-base) ** exponent  # the real root
        if not exponent.is_Integer:
            base = sympy.Mul(*map(_plainly_positive, sympy.Mul.make_args(base)))
        return base**exponent

    def call(self, function: str, arguments: Sequence[Expr]) -> Expr:
        if function == "sqrt":
            return self.power(arguments[0], sympy.S.Half)
        if function == "plus":
            function, arguments = "max", [*arguments, sympy.S.Zero]
        # Left to simplify a kink, SymPy spends long on comparisons and finds nothing.
        lazy = function in ("abs", "max", "min") and any(argument.free_symbols for argument in arguments)
        return _FUNCTIONS[function](*arguments, evaluate=not lazy)


def _plainly_positive(factor: Expr) -> Expr:
    """x^(2/3) as (x²)^(1/3), or SymPy would take its square root to be x^(1/3), which may be negative."""
    base, n = factor.as_base_exp()
    return (base**2) ** (n / 2) if n.is_Rational and n.q > 1 and n.p % 2 == 0 else factor


def from_sympy(expression: Expr) -> Node:
    """A tree laid out as a person would write it: minus signs, fractions and roots."""
    if expression.is_Rational or expression.is_Float:
        if expression.is_negative:
            return Negative(from_sympy(-expression))
        if expression.is_Rational:
            return Num(mpq(expression.p, expression.q))
        _, digits, exponent, _ = expression._mpf_
        return Num(mpfr(digits) * mpfr(2) ** exponent)
    if expression.is_Symbol:
        return Name(expression.name)
    if expression is sympy.E or expression is sympy.pi:
        return Constant("e" if expression is sympy.E else "pi")
    if expression.is_Add:
        return Sum(tuple(map(from_sympy, _ordered(expression))))
    if expression.is_Mul or (expression.is_Pow and expression.exp.is_Rational and expression.exp < 0):
        return _quotient(expression)
    if expression.is_Pow:
        base = from_sympy(expression.base)
        return Call("sqrt", (base,)) if expression.exp is sympy.S.Half else Power(base, from_sympy(expression.exp))
    if expression.func in _NAMES:
        return Call(_NAMES[expression.func], tuple(map(from_sympy, expression.args)))
    if expression.func is sympy.cot:  # which SymPy makes of tan(π/2 − u)
        arguments = tuple(map(from_sympy, expression.args))
        return Ratio(Call("cos", arguments), Call("sin", arguments))
    if expression.is_infinite:
        raise too_large()
    raise InputError("formula.unknown-word", text=expression.func.__name__)


def _ordered(expression: Expr) -> list[Expr]:
    """Powers of the unknown from the highest down, then its other terms, then constants."""
    unknown = symbol(ALPHA)

    def rank(term: Expr) -> tuple[bool, float]:
        rest, power = term.as_coeff_exponent(unknown)
        is_power = not rest.has_free(unknown) and power.is_Integer and power > 0
        return not term.has_free(unknown), -int(power) if is_power else 0

    terms = sorted(expression.as_ordered_terms(), key=rank)
    first = terms[0].could_extract_minus_sign() and not terms[-1].could_extract_minus_sign()
    return terms[::-1] if len(terms) == 2 and first else terms


def _quotient(expression: Expr) -> Node:
    coefficient, rest = expression.as_coeff_Mul()
    if coefficient.is_negative:
        return Negative(_quotient(-expression) if (-expression).is_Mul else from_sympy(-expression))
    top: list[Node] = []
    bottom: list[Node] = []
    for factor in rest.as_ordered_factors():
        if factor.is_Pow and factor.exp.is_Rational and factor.exp < 0:
            bottom.append(from_sympy(factor.base**-factor.exp))
        else:
            top.append(from_sympy(factor))
    if coefficient.is_Rational and coefficient.q > 1 and (bottom or rest.is_number) and coefficient.q < 10**6:
        bottom.insert(0, Num(mpq(coefficient.q)))
        coefficient *= coefficient.q
    if coefficient != 1:
        top.insert(0, from_sympy(coefficient))
    above, below = (part[0] if len(part) == 1 else Product(tuple(part)) for part in (top or [Num(ONE)], bottom))
    return Ratio(above, below) if bottom else above


def collect(expression: Expr) -> Expr:
    """Multiply out the parts that are low polynomials in α, at every depth, and leave the rest as it stands."""
    unknown = symbol(ALPHA)
    if not expression.has_free(unknown) or not expression.args:
        return expression
    if expression.is_polynomial(unknown) and not any(
        p.exp.is_Integer and p.exp > 4 for p in expression.atoms(sympy.Pow)
    ):
        return expression.expand(power_exp=False, power_base=False, log=False).collect(unknown)
    parts = list(map(collect, expression.args))
    if expression.func is sympy.Abs and parts[0].coeff(unknown).is_negative:
        parts = [-parts[0]]
    if expression.func in (sympy.Abs, sympy.Max, sympy.Min):
        return expression.func(*parts, evaluate=False)
    result = expression.func(*parts)
    return result.collect(unknown, exact=True) if result.is_Add and result.is_polynomial(unknown) else result


@lru_cache(maxsize=4096)
def derivative(node: Node, name: str) -> Node:
    """The derivative of a formula with no kinks."""
    return from_sympy(to_sympy(node).diff(symbol(name)))
