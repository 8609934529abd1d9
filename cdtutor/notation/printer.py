"""Laying out a syntax tree as text. This class spells it in SymPy's syntax; plain.py and latex.py respell it."""

import re
from collections.abc import Callable, Mapping, Sequence
from functools import lru_cache
from typing import Any

from gmpy2 import mpq

from cdtutor.notation.numbers import ZERO, Number, is_finite, is_symbolic
from cdtutor.notation.numerals import Numerals
from cdtutor.notation.symbolic import from_sympy
from cdtutor.notation.tree import (
    ALPHA,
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
    Ratio,
    Sum,
    Summation,
    Transposed,
    is_list,
    rows_of,
    ungrouped,
)

# How tightly a piece of text holds together.
SUM, SIGNED, FRACTION, PRODUCT, POWER, ATOM = range(6)
Text = tuple[str, int]

ROUNDED = "\x01"

_NAME = re.compile(r"([A-Za-z]+?)(?:([0-9]+)|_(.+))?")
_E = Constant("e")


class Printer:
    """`mark` follows each number that is not printed exactly, so that whoever joins two texts can tell = from ≈."""

    minus = "-"
    cross = "*"
    infinity = "oo"

    def __init__(self, numerals: Numerals | None = None, unknown: str = "alpha", mark: str = "") -> None:
        self.numerals = numerals or Numerals()
        self._write = self.numerals.write
        self.unknown = unknown
        self.mark = mark
        self.alpha = self.name(ALPHA)
        self._given: Mapping[str, Text] = {}
        self._numbers: dict[int, tuple[Text, Number]] = {}  # by id; holding the number keeps its id its own
        self._powers = ["", self.alpha]
        self._ones = {"1", f"1{mark}", f"{self.minus}1", f"{self.minus}1{mark}"}
        self._subtraction = f" + {self.minus}", f" {self.minus} "

    def show(self, node: Node) -> str:
        return self.text(node)[0]

    def text(self, node: Node) -> Text:
        return _RULES[type(node)](self, node)

    def put_in(self, term: Node, given: Mapping[str, Text], *, first: bool = True) -> str:
        """A term of a sum with text in place of some names, bracketed as on a blackboard."""
        self._given = given
        text = self._summand(term, first)
        self._given = {}
        return text

    def number(self, value: Number) -> Text:
        if known := self._numbers.get(key := id(value)):
            return known[0]
        if type(value) is not mpq:
            if is_symbolic(value):
                return self.text(from_sympy(value.as_expr()))
            if not is_finite(value):
                return ("+" if value > 0 else self.minus) + self.infinity, SIGNED
        negative = value < ZERO
        digits, exact, denominator, exponent = self._write(-value if negative else value)
        if not exact:
            digits += self.mark
        if denominator:
            text = self.numeric_fraction(digits, denominator), FRACTION
        else:
            text = self.numeral(digits, exponent) if exponent else (digits, ATOM)
        if negative:
            text = self.minus + text[0], SIGNED
        self._numbers[key] = text, value
        return text

    def numeral(self, digits: str, exponent: int) -> Text:
        if not exponent:
            return digits, ATOM
        power = self.raised("10", (str(exponent).replace("-", self.minus), SIGNED))
        return (power, POWER) if digits == "1" else (digits + self.cross + power, FRACTION)

    def polynomial(self, coefficients: Sequence[Number]) -> str:
        """In the unknown, from the highest power down."""
        powers, power, terms = self._powers, len(coefficients), []
        while len(powers) < power:
            powers.append(self.raised(self.alpha, (str(len(powers)), ATOM)))
        for coefficient in coefficients:
            power -= 1
            if coefficient:
                terms.append(self.term(coefficient, powers[power]) if power else self.number(coefficient)[0])
        return self.joined(terms)

    def term(self, coefficient: Number, letter: str) -> str:
        text, binding = self.number(coefficient)
        if text in self._ones:
            return text.replace("1", letter)
        if binding != ATOM:
            sign = binding == SIGNED
            if binding == SUM or self.is_loose(text[sign:]):
                text = text[:sign] + self.brackets(text[sign:])
        return text + self.between(text, letter) + letter

    def joined(self, terms: Sequence[str]) -> str:
        return " + ".join(terms).replace(*self._subtraction) or "0"

    def _num(self, node: Num) -> Text:
        text = node.text
        if not text or len(text) > 40:
            return self.number(node.value)
        if text.isdigit():
            return text.lstrip("0") or "0", ATOM
        digits, _, exponent = text.partition("e")
        return self.numeral("0" + digits if digits[0] == "." else digits, int(exponent or 0))

    def _name(self, node: Name) -> Text:
        if node.name in self._given:
            return self._given[node.name]
        if node.primes and node.label:
            return self.derivative(node.name, node.label, node.primes), FRACTION
        text = self.name(node.name)
        return (self.labelled(text, node.label) if node.label else text) + self.primes(node.primes), ATOM

    def _sum(self, node: Sum) -> Text:
        return self.joined([self._summand(term, not i) for i, term in enumerate(node.terms)]), SUM

    def _summand(self, term: Node, first: bool) -> str:
        text, binding = _RULES[type(term)](self, term)
        is_loose = binding == SUM or (binding == SIGNED and not first and type(term) is Name)
        return self.brackets(text) if is_loose else text

    def _negative(self, node: Negative) -> Text:
        text, binding = _RULES[type(node.operand)](self, node.operand)
        return self.minus + (self.brackets(text) if binding <= SIGNED else text), SIGNED

    def _product(self, node: Product) -> Text:
        result, rounded = "", ""
        for factor in node.factors:
            text, binding = self._following(factor) if result else _RULES[type(factor)](self, factor)
            if type(factor) is Summation and factor is not node.factors[-1]:
                binding = SUM
            if binding <= FRACTION and (binding <= SIGNED or self.is_loose(text)):
                text = self.brackets(text)
            if result:
                result += self.between(result, text) + text
            elif text in self._ones and type(factor) is Num and not factor.text:
                rounded = text[1:]  # a computed coefficient of 1 is not written
            else:
                result = text
        return (result or "1") + rounded, PRODUCT

    def _following(self, node: Node) -> Text:
        """A number put in after another factor gets brackets: 2(1)², not 2·1²."""
        if type(node) is Name and (given := self._given.get(node.name)):
            return given if given[0] == self.alpha else (self.brackets(given[0]), ATOM)
        return self._power(node, follows=True) if type(node) is Power else _RULES[type(node)](self, node)

    def _ratio(self, node: Ratio) -> Text:
        return self.fraction(self.text(ungrouped(node.top)), self.text(ungrouped(node.bottom)))

    def _power(self, node: Power, follows: bool = False) -> Text:
        exponent = self._exponent(node.exponent)
        if type(node.base) is Constant and node.base == _E:
            return self.exponential(exponent)
        text, binding = self._following(node.base) if follows else _RULES[type(node.base)](self, node.base)
        return self.raised(text if binding == ATOM else self.brackets(text), exponent), POWER

    def _exponent(self, node: Node) -> Text:
        """A cube root is not a power of 0.333333, whatever the style of the numbers."""
        if type(node) is not Num:
            node = ungrouped(node)
            if type(node) is Negative and type(node.operand) is Num:
                return self.minus + self._exponent(node.operand)[0], SIGNED
        elif not node.text and type(node.value) is mpq and 1 < node.value.denominator < 1000 and node.value > 0:
            return self.numeric_fraction(str(node.value.numerator), str(node.value.denominator)), FRACTION
        return _RULES[type(node)](self, node)

    def _call(self, node: Call) -> Text:
        arguments = [self.text(ungrouped(argument)) for argument in node.arguments]
        if node.function == "exp":
            return self.exponential(arguments[0])
        if node.function == "sqrt":
            return self.root(arguments[0])
        return self.call(node.function, ", ".join(text for text, _ in arguments))

    def _brackets(self, node: Brackets) -> Text:
        if rows := rows_of(node):
            return self.matrix([list(map(self.show, row)) for row in rows]), ATOM
        return self.brackets(", ".join(map(self.show, node.items))), ATOM

    def _transposed(self, node: Transposed) -> Text:
        """A list is a column with the mark, so the row that it makes has none."""
        match node.operand:
            case Brackets(items) as column if is_list(column) and not rows_of(column):
                return self.transposed(self.row(", ".join(map(self.show, items)))), POWER
            case Transposed(Brackets(items) as column) if is_list(column) and not rows_of(column):
                return self.row(", ".join(map(self.show, items))), ATOM
        return self.transposed(self._tight(node.operand)), POWER

    def _entry(self, node: Entry) -> Text:
        return self.lowered(self._tight(node.operand), node.index), ATOM

    def _summation(self, node: Summation) -> Text:
        conditions = [("=", node.first)] * bool(node.first) + list(node.conditions)
        below = [(node.index, *condition) for condition in conditions] or [(node.index, "", "")]
        text, binding = self.text(node.operand)
        return f"{self.summation(below, node.last)} {self.brackets(text) if binding <= SIGNED else text}", PRODUCT

    def _tight(self, node: Node) -> str:
        text, binding = self.text(node)
        return text if binding == ATOM else self.brackets(text)

    # The spelling, which subclasses replace.

    def name(self, name: str) -> str:
        return self.unknown if name == ALPHA else name

    def constant(self, name: str) -> str:
        return "E" if name == "e" else name

    def primes(self, count: int) -> str:
        return "'" * count

    def labelled(self, text: str, label: str) -> str:
        return text + "*" if label == "*" else f"{text}^({label})"

    def derivative(self, function: str, variable: str, order: int) -> str:
        twice = "²" if order > 1 else ""
        return f"∂{twice}{self.name(function)}/∂{self.name(variable)}{twice}"

    def brackets(self, text: str) -> str:
        return f"({text})"

    def lowered(self, base: str, index: str) -> str:
        return f"{base}_{index}"

    def row(self, items: str) -> str:
        return f"[{items}]"

    def vector(self, items: str) -> str:
        return self.transposed(self.row(items))

    def matrix(self, rows: Sequence[Sequence[str]]) -> str:
        return f"[{'; '.join(map(', '.join, rows))}]"

    def transposed(self, text: str) -> str:
        return f"{text}.T"

    def summation(self, below: Sequence[tuple[str, str, str]], above: str) -> str:
        limits = ",".join(map("".join, below))
        return "∑" + f"_{{{limits}}}" * bool(limits) + f"^{{{above}}}" * bool(above)

    def is_loose(self, number: str) -> bool:
        """Whether a fraction or a multiple of a power of ten needs brackets to be a factor."""
        return False

    def between(self, left: str, right: str) -> str:
        return "*"

    def numeric_fraction(self, top: str, bottom: str) -> str:
        return f"{top}/{bottom}"

    def fraction(self, top: Text, bottom: Text) -> Text:
        above = top[0] if top[1] > FRACTION else self.brackets(top[0])
        return f"{above}/{bottom[0] if bottom[1] > PRODUCT else self.brackets(bottom[0])}", FRACTION

    def raised(self, base: str, exponent: Text) -> str:
        return f"{base}**{exponent[0] if exponent[1] == ATOM else self.brackets(exponent[0])}"

    def exponential(self, exponent: Text) -> Text:
        return f"exp({exponent[0]})", ATOM

    def root(self, radicand: Text) -> Text:
        return f"sqrt({radicand[0]})", ATOM

    def call(self, function: str, arguments: str) -> Text:
        if function == "plus":
            return f"Max({arguments}, 0)", ATOM
        return f"{function.title() if function in ('abs', 'max', 'min') else function}({arguments})", ATOM


_RULES: dict[type, Callable[[Printer, Any], Text]] = {
    Num: Printer._num,
    Name: Printer._name,
    Constant: lambda printer, node: (printer.constant(node.name), ATOM),
    Negative: Printer._negative,
    Sum: Printer._sum,
    Product: Printer._product,
    Ratio: Printer._ratio,
    Power: Printer._power,
    Call: Printer._call,
    Brackets: Printer._brackets,
    Transposed: Printer._transposed,
    Entry: Printer._entry,
    Summation: Printer._summation,
}


@lru_cache(maxsize=1024)
def base_and_index(name: str) -> tuple[str, str]:
    match = _NAME.fullmatch(name)
    return (match[1], match[2] or match[3] or "") if match else (name, "")
