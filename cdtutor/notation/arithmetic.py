"""One evaluator for the syntax tree. Each subclass says what its numbers are."""

from collections.abc import Callable, Mapping, Sequence
from functools import reduce
from operator import add, mul
from typing import Any

import gmpy2
from gmpy2 import mpfr, mpq

from cdtutor.errors import InputError
from cdtutor.notation.numbers import MAX_DIGITS, ONE, ZERO, Number, bits, is_rounded, noise, root, total
from cdtutor.notation.tree import Brackets, Call, Constant, Name, Negative, Node, Num, Power, Product, Ratio, Sum


class Undefined(ArithmeticError):
    """The expression has no real value here."""


class Arithmetic:
    def __init__(self, values: Mapping[str, Any]) -> None:
        self.values = values

    def __call__(self, node: Node) -> Any:
        return _RULES[type(node)](self, node)

    def number(self, value: Number) -> Any:
        return value

    def constant(self, name: str) -> Any:
        return self.number(gmpy2.const_pi() if name == "pi" else gmpy2.exp(1))

    def add(self, terms: Sequence[Any]) -> Any:
        return reduce(add, terms)

    def multiply(self, factors: Sequence[Any]) -> Any:
        return reduce(mul, factors)

    def divide(self, top: Any, bottom: Any) -> Any:
        raise NotImplementedError

    def raised(self, node: Power) -> Any:
        return self.power(self(node.base), self(node.exponent))

    def power(self, base: Any, exponent: Any) -> Any:
        raise NotImplementedError

    def call(self, function: str, arguments: Sequence[Any]) -> Any:
        raise NotImplementedError


def _power(of: Arithmetic, node: Power) -> Any:
    if type(node.base) is Constant and node.base.name == "e":
        return of.call("exp", [of(node.exponent)])
    return of.raised(node)


_RULES: dict[type, Callable[[Arithmetic, Any], Any]] = {
    Num: lambda of, node: of.number(node.value),
    Name: lambda of, node: of.values[node.name],
    Constant: lambda of, node: of.constant(node.name),
    Negative: lambda of, node: -of(node.operand),
    Sum: lambda of, node: of.add(list(map(of, node.terms))),
    Product: lambda of, node: of.multiply(list(map(of, node.factors))),
    Ratio: lambda of, node: of.divide(of(node.top), of(node.bottom)),
    Power: _power,
    Call: lambda of, node: of.call(node.function, list(map(of, node.arguments))),
    Brackets: lambda of, node: of(node.items[0]),
}

_LONGEST_EXACT_POWER = 50_000  # bits
_EXACT_AT_ZERO = {"exp": ONE, "cos": ONE, "cosh": ONE}


class Reals(Arithmetic):
    """Exact while the value is rational, and rounded at the working precision after that."""

    def add(self, terms: Sequence[Number]) -> Number:
        return total(terms)

    def divide(self, top: Number, bottom: Number) -> Number:
        if not bottom:
            raise Undefined
        return top / bottom

    def power(self, base: Number, exponent: Number) -> Number:
        if not base and exponent < 0:
            raise Undefined
        if is_rounded(exponent):
            if base < 0 and not gmpy2.is_integer(exponent):
                raise Undefined
            return base**exponent
        top, bottom = exponent.numerator, exponent.denominator
        if bottom != 1:
            # As in a textbook, a negative number has its odd roots.
            if base < 0 and bottom % 2 == 0:
                raise Undefined
            size = root(abs(base), int(bottom)) if bottom <= 1000 else abs(base) ** mpfr(1 / mpq(bottom))
            base = -size if base < 0 else size
        if type(base) is mpq and bits(base) * abs(top) > _LONGEST_EXACT_POWER:
            base = mpfr(base)
        return base**top

    def call(self, function: str, arguments: Sequence[Number]) -> Number:
        x = arguments[0]
        match function:
            case "abs":
                return abs(x)
            case "max" | "min":
                return max(arguments) if function == "max" else min(arguments)
            case "plus":
                return max(x, ZERO)
            case "sqrt":
                return self.power(x, mpq(1, 2))
            case "log" if x <= 0:
                raise Undefined
            case "log" if type(x) is mpq and x == 1:
                return ZERO
            case _ if type(x) is mpq and x == 0:
                return _EXACT_AT_ZERO.get(function, ZERO)
            case "tan":
                return self.divide(self.call("sin", arguments), self.call("cos", arguments))
            case "sin" | "cos":
                if not abs(x) * noise() < 1:
                    return mpfr("nan")  # no digit of the angle is left
                value = getattr(gmpy2, function)(x)
                return mpfr(0) if abs(value) < abs(x) * noise() else value
        return getattr(gmpy2, function)(x)


def too_large() -> InputError:
    return InputError("limit.number", limit=MAX_DIGITS)
