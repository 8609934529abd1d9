"""Closed forms for roots that were found numerically. SymPy's `solve` has no time bound, so it is not used."""

from collections.abc import Iterator

import gmpy2
import sympy
from gmpy2 import mpq

from cdtutor.descent.linesearch.roots import Root, matching
from cdtutor.notation.arithmetic import Reals
from cdtutor.notation.numbers import Number, minus, nearest_fraction, noise
from cdtutor.notation.symbolic import Expr, from_sympy, symbol, sympy_number
from cdtutor.notation.tree import ALPHA

_UNKNOWN = symbol(ALPHA)
_LARGEST = 60  # operations in an equation that is worth trying


def recognise(value: Number, equations: list[Expr]) -> Root:
    """The root as an exact rational, or with its closed form, or else as it is."""
    for equation in equations:
        if equation.has(sympy.Float) or sympy.count_ops(equation) > _LARGEST:
            continue
        for form in _solutions(equation, value):
            if form.is_Rational and abs(mpq(form.p, form.q) - value) <= noise() ** 0.25:
                return Root(mpq(form.p, form.q))
            if closed := matching([form], value):
                return Root(value, closed)
    return Root(value)


def _solutions(equation: Expr, value: Number) -> Iterator[Expr]:
    """First guesses that prove true when put in, then whatever undoing each function yields."""
    for unit, size in ((sympy.S.One, 1), (sympy.pi, gmpy2.const_pi())):
        # A multiple root is known to fewer digits, but is then a simple number.
        for largest, error in ((10**18, noise()), (1000, noise() ** 0.25)):
            ratio = nearest_fraction(value / size, largest)
            guess = sympy_number(ratio) * unit
            if (
                abs(ratio * size - value) <= error * max(abs(value), 1)
                and equation.xreplace({_UNKNOWN: guess}).expand() == 0
            ):
                yield guess
    for factor in sympy.Mul.make_args(equation):
        if (
            factor.has(_UNKNOWN)
            and (form := _undo(factor.expand(power_exp=False, log=False, multinomial=False), sympy.S.Zero, value))
            is not None
        ):
            yield form.expand(log=False, power_exp=False)


def _at(expression: Expr, value: Number) -> Number:
    return Reals({ALPHA: value})(from_sympy(expression))


def _undo(left: Expr, right: Expr, value: Number, paired: bool = False) -> Expr | None:
    """Solve left(α) = right on the branch that holds near `value`."""
    if left == _UNKNOWN:
        return right
    if left.is_Add or left.is_Mul:
        fixed, varying = left.as_independent(_UNKNOWN, as_Add=left.is_Add)
        if varying != left and fixed != (0 if left.is_Add else 1):
            if left.is_Add and right == 0 and varying.is_Add:
                return _polynomial(left, value)
            return _undo(varying, right - fixed if left.is_Add else right / fixed, value, paired)
        if left.is_Add and right == 0 and len(left.args) == 2 and not paired:
            ratio = sympy.powsimp(-left.args[0] / left.args[1])  # Aeᵘ + Beᵛ = 0
            return None if ratio.has(sympy.Add) and not ratio.has(sympy.exp) else _undo(ratio, sympy.S.One, value, True)
        return _polynomial(left - right, value)
    inner = left.args[0] if left.args else left
    if left.is_Pow and not left.exp.has(_UNKNOWN):
        size = abs(right) ** (1 / left.exp) if right != 0 else right
        return _undo(inner, -size if _at(inner, value) < 0 else size, value)
    if left.is_Pow and not inner.has(_UNKNOWN):
        return _undo(left.exp, sympy.log(right) / sympy.log(inner), value)
    if left.func in (sympy.exp, sympy.log):
        return _undo(inner, sympy.log(right) if left.func is sympy.exp else sympy.exp(right), value)
    if left.func in (sympy.sin, sympy.cos):
        turns = _at(inner, value) / gmpy2.const_pi()
        angle = sympy_number(ratio := nearest_fraction(turns, 12)) * sympy.pi
        return _undo(inner, angle, value) if not minus(turns, ratio) and left.func(angle) == right else None
    return None


def _polynomial(equation: Expr, value: Number) -> Expr | None:
    """A linear or quadratic equation whose coefficients are irrational."""
    polynomial = equation.as_poly(_UNKNOWN) if equation.is_polynomial(_UNKNOWN) else None
    if polynomial is None or polynomial.degree() not in (1, 2):
        return None
    a, b, c = ([0, *polynomial.all_coeffs()])[-3:]
    if a == 0:
        return -c / b
    side = 1 if _at(2 * a * _UNKNOWN + b, value) > 0 else -1
    return (-b + side * sympy.sqrt(b**2 - 4 * a * c)) / (2 * a)
