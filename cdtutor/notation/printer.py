"""The syntax tree as LaTeX, as plain Unicode, or in SymPy's syntax. All three read back as they were."""

import re
from collections.abc import Callable, Mapping, Sequence
from functools import lru_cache
from typing import Any

from cdtutor.notation.numbers import Number, is_finite, is_symbolic
from cdtutor.notation.numerals import Numeral, Numerals
from cdtutor.notation.spelling import GREEK, SUBSCRIPTS, SUPERSCRIPTS
from cdtutor.notation.symbolic import from_sympy
from cdtutor.notation.tree import (
    ALPHA,
    Brackets,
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
    ungrouped,
)

# How tightly a piece of text holds together.
SUM, SIGNED, FRACTION, PRODUCT, POWER, ATOM = range(6)
Text = tuple[str, int]

_NAME = re.compile(r"([A-Za-z]+?)(?:([0-9]+)|_(.+))?")
_RAISED = {plain: raised for raised, plain in SUPERSCRIPTS.items() if plain in "0123456789+-()nik"}
_LOWERED = {plain: lowered for lowered, plain in SUBSCRIPTS.items()}


class Printer:
    """Lays out a tree; a subclass spells it. `rounded` is set whenever a number was not printed exactly."""

    minus = "-"
    times = "*"
    infinity = "oo"

    def __init__(self, numerals: Numerals | None = None, unknown: str = "alpha") -> None:
        self.numerals = numerals or Numerals()
        self.unknown = unknown
        self.rounded = False
        self._given: Mapping[str, Text] = {}
        self._numbers: dict[tuple[type, Number], tuple[Text, bool]] = {}

    def show(self, node: Node) -> str:
        return self.text(node)[0]

    def text(self, node: Node) -> Text:
        return _RULES[type(node)](self, node)

    def put_in(self, node: Node, given: Mapping[str, Text]) -> str:
        """The formula with text in place of some names, bracketed as on a blackboard."""
        self._given = given
        try:
            return self.show(node)
        finally:
            self._given = {}

    def number(self, value: Number) -> Text:
        key = (type(value), value)
        if (known := self._numbers.get(key)) is None:
            known = self._numbers[key] = self._number(value)
        if known[1]:
            self.rounded = True
        return known[0]

    def _number(self, value: Number) -> tuple[Text, bool]:
        if is_symbolic(value):
            return self.text(from_sympy(value.as_expr())), False
        if not is_finite(value):
            return (("+" if value > 0 else self.minus) + self.infinity, SIGNED), False
        numeral = self.numerals.write(abs(value))
        text = self.numeral(numeral)
        return (self.minus + text[0], SIGNED) if value < 0 else text, not numeral.exact

    def numeral(self, numeral: Numeral) -> Text:
        if numeral.denominator:
            return self.fraction((numeral.digits, ATOM), (numeral.denominator, ATOM))
        if not numeral.exponent:
            return numeral.digits, ATOM
        power = self.raised("10", (str(numeral.exponent).replace("-", self.minus), SIGNED))
        return (power, POWER) if numeral.digits == "1" else (numeral.digits + self.cross + power, FRACTION)

    cross = "*"

    def polynomial(self, coefficients: Sequence[Number]) -> str:
        """In the unknown, from the highest power down."""
        unknown, terms = self.name(ALPHA), []
        for power, coefficient in zip(range(len(coefficients) - 1, -1, -1), coefficients, strict=True):
            if coefficient:
                letter = unknown if power == 1 else self.raised(unknown, (str(power), ATOM))
                terms.append(self.term(coefficient, letter) if power else self.number(coefficient)[0])
        return self.joined(terms)

    def term(self, coefficient: Number, letter: str) -> str:
        text, binding = self.number(coefficient)
        if text == "1" or text == self.minus + "1":
            return text[:-1] + letter
        sign = self.minus if binding == SIGNED else ""
        size = self.number(-coefficient) if sign else (text, binding)
        return sign + self.product([size, (letter, POWER)])

    def joined(self, terms: Sequence[str]) -> str:
        minus = self.minus
        rest = [f" {minus} {term[1:]}" if term[0] == minus else f" + {term}" for term in terms[1:]]
        return terms[0] + "".join(rest) if terms else "0"

    def _num(self, node: Num) -> Text:
        digits, _, exponent = node.text.partition("e")
        if not digits:
            return self.number(node.value)
        if len(digits) > 40:
            return self.number(node.value)
        return self.numeral(
            Numeral(
                digits.lstrip("0").rjust(1, "0") if digits.isdigit() else ("0" + digits)[digits[0] != "." :],
                True,
                exponent=int(exponent or 0),
            )
        )

    def _name(self, node: Name) -> Text:
        if node.name in self._given and not node.label:
            return self._given[node.name]
        if node.primes and node.label:
            return self.derivative(node.name, node.label, node.primes), FRACTION
        text = self.name(node.name)
        if node.label:
            text = self.labelled(text, node.label)
        return text + self.primes(node.primes), ATOM

    def primes(self, count: int) -> str:
        return "'" * count

    def _sum(self, node: Sum) -> Text:
        terms: list[str] = []
        for term in node.terms:
            text, binding = self.text(term)
            loose = binding == SUM or (binding == SIGNED and bool(terms) and self._is_given(term))
            terms.append(self.brackets(text) if loose else text)
        return self.joined(terms), SUM

    def _is_given(self, node: Node) -> bool:
        return type(node) is Name and node.name in self._given

    def _negative(self, node: Negative) -> Text:
        text, binding = self.text(node.operand)
        return self.minus + (self.brackets(text) if binding <= SIGNED else text), SIGNED

    def _product(self, node: Product) -> Text:
        factors: list[Text] = []
        for factor in node.factors:
            if type(factor) is Power:
                factors.append(self._power(factor, follows=bool(factors)))
            else:
                factors.append(self._operand(factor, follows=bool(factors)))
        first = node.factors[0]
        if factors[0][0] == "1" and type(first) is Num and not first.text:
            del factors[0]  # a computed coefficient that rounds to 1
        return self.product(factors) or "1", PRODUCT

    def _operand(self, node: Node, *, follows: bool) -> Text:
        """A number put in after another factor gets brackets: 2(1)², not 2·1²."""
        text = self.text(node)
        if follows and self._is_given(node) and text[0] != self.name(ALPHA):
            return self.brackets(text[0]), ATOM
        return text

    def product(self, factors: Sequence[Text]) -> str:
        result = ""
        for text, binding in factors:
            if binding <= SIGNED or (binding == FRACTION and self.is_loose(text)):
                text = self.brackets(text)
            result += self.between(result, text) + text if result else text
        return result

    def _ratio(self, node: Ratio) -> Text:
        return self.fraction(self.text(ungrouped(node.top)), self.text(ungrouped(node.bottom)))

    def _power(self, node: Power, *, follows: bool = False) -> Text:
        exponent = self._exponent(ungrouped(node.exponent))
        if node.base == _E:
            return self.exponential(exponent)
        text, binding = self._operand(node.base, follows=follows)
        return self.raised(text if binding == ATOM else self.brackets(text), exponent), POWER

    def _exponent(self, node: Node) -> Text:
        """A cube root is not a power of 0.333333, whatever the style of the numbers."""
        if isinstance(node, Negative):
            return self.text(Negative(_as_ratio(node.operand)))
        return self.text(_as_ratio(node))

    def _call(self, node: Call) -> Text:
        arguments = [self.text(ungrouped(argument)) for argument in node.arguments]
        if node.function == "exp":
            return self.exponential(arguments[0])
        if node.function == "sqrt":
            return self.root(arguments[0])
        return self.call(node.function, ", ".join(text for text, _ in arguments))

    def _brackets(self, node: Brackets) -> Text:
        return self.brackets(", ".join(map(self.show, node.items))), ATOM

    # What follows is SymPy's spelling, which the subclasses replace.

    def name(self, name: str) -> str:
        return self.unknown if name == ALPHA else name

    def constant(self, name: str) -> str:
        return "E" if name == "e" else name

    def labelled(self, text: str, label: str) -> str:
        return text + "*" if label == "*" else f"{text}^({label})"

    def derivative(self, function: str, variable: str, order: int) -> str:
        twice = "²" if order > 1 else ""
        return f"∂{twice}{self.name(function)}/∂{self.name(variable)}{twice}"

    def brackets(self, text: str) -> str:
        return f"({text})"

    def is_loose(self, fraction: str) -> bool:
        """Whether a fraction needs brackets to be a factor."""
        return False

    def between(self, left: str, right: str) -> str:
        return "*"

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


def _as_ratio(node: Node) -> Node:
    if type(node) is Num and not node.text and 1 < getattr(node.value, "denominator", 1) < 1000 and node.value > 0:
        return Ratio(
            Num(node.value.numerator, str(node.value.numerator)),
            Num(node.value.denominator, str(node.value.denominator)),
        )
    return node


_E = Constant("e")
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
}


@lru_cache(maxsize=1024)
def _split(name: str) -> tuple[str, str]:
    match = _NAME.fullmatch(name)
    return (match[1], match[2] or match[3] or "") if match else (name, "")


class PlainPrinter(Printer):
    minus = "−"
    cross = "×"
    infinity = "∞"

    def primes(self, count: int) -> str:
        return "″" if count == 2 else "′" * count

    def name(self, name: str) -> str:
        base, index = _split(self.unknown if name == ALPHA else name)
        return self.lowered(GREEK.get(base, base), index)

    def lowered(self, base: str, index: str) -> str:
        if all(character in _LOWERED for character in index):
            return base + "".join(_LOWERED[character] for character in index)
        return f"{base}_{index}"

    def constant(self, name: str) -> str:
        return GREEK.get(name, name)

    def labelled(self, text: str, label: str) -> str:
        return text + "*" if label == "*" else self.raised(text, (f"({label})", ATOM))

    def is_loose(self, fraction: str) -> bool:
        return True

    def between(self, left: str, right: str) -> str:
        letters = (
            left[-1].isalpha()
            and right[0].isalpha()
            and (_WORD.match(right) or _WORD.match(left[-2:]) or left[-1] == "e")
        )
        return "·" if letters or right[0].isdigit() or "|" in (left[-1], right[0]) or _OPEN_ENDED.search(left) else ""

    def raised(self, base: str, exponent: Text) -> str:
        text = exponent[0].replace(self.minus, "-")
        if all(character in _RAISED for character in text):
            return base + "".join(_RAISED[character] for character in text)
        return f"{base}^{text if len(text) == 1 else self.brackets(exponent[0])}"

    def exponential(self, exponent: Text) -> Text:
        return self.raised("e", exponent), POWER

    def root(self, radicand: Text) -> Text:
        simple = radicand[0].replace(".", "").isdecimal() or len(radicand[0]) == 1
        return "√" + (radicand[0] if simple else self.brackets(radicand[0])), POWER

    def call(self, function: str, arguments: str) -> Text:
        shapes = {"abs": "|{}|", "norm": "‖{}‖", "maxnorm": "‖{}‖∞", "plus": "[{}]₊", "log": "ln({})"}
        if function == "abs" and "|" in arguments:
            return f"abs({arguments})", ATOM
        return shapes.get(function, function + "({})").format(arguments), ATOM

    def vector(self, items: str) -> str:
        return f"[{items}]ᵀ"


_WORD = re.compile("[A-Za-z]{2}|e")
_OPEN_ENDED = re.compile(r"(?:√[0-9.]+|√.|\^.|_\w+)$")


class LatexPrinter(Printer):
    """Only commands that LaTeX, GitHub, KaTeX, pandoc and math-core all take."""

    cross = r" \times "
    infinity = r"\infty"

    def name(self, name: str) -> str:
        return _latex_name(self.unknown if name == ALPHA else name)

    def lowered(self, base: str, index: str) -> str:
        return f"{base}_{index}" if len(index) == 1 else f"{base}_{{{index}}}"

    def constant(self, name: str) -> str:
        return r"\pi" if name == "pi" else name

    def labelled(self, text: str, label: str) -> str:
        return text + r"^{\ast}" if label == "*" else f"{text}^{{({_letters(label)})}}"

    def derivative(self, function: str, variable: str, order: int) -> str:
        twice = "^2" if order > 1 else ""
        return rf"\frac{{\partial{twice} {self.name(function)}}}{{\partial {self.name(variable)}{twice}}}"

    def brackets(self, text: str) -> str:
        return self.fenced("(", text, ")")

    def fenced(self, left: str, text: str, right: str) -> str:
        if len(left) > 1:
            text = f" {text} "
        return rf"\left{left}{text}\right{right}" if r"\frac" in text else left + text + right

    def is_loose(self, fraction: str) -> bool:
        return not fraction.startswith(r"\frac")

    def between(self, left: str, right: str) -> str:
        if right[0].isdigit() or right.startswith(r"\frac"):
            return r" \cdot "
        return " " if right[0].isalpha() and _NEEDS_SPACE.search(left) else ""

    def fraction(self, top: Text, bottom: Text) -> Text:
        if len(top[0]) + len(bottom[0]) > _WIDEST_UNBREAKABLE < max(width(top[0]), width(bottom[0])):
            return super().fraction(top, bottom)
        return rf"\frac{{{top[0]}}}{{{bottom[0]}}}", FRACTION

    def raised(self, base: str, exponent: Text) -> str:
        text = exponent[0]
        if len(text) == 1:
            return f"{base}^{text}"
        # A stacked fraction is too small to read up there.
        return f"{base}^{{{_NUMERIC_FRACTION.sub(_slashed, text) if 'frac' in text else text}}}"

    def exponential(self, exponent: Text) -> Text:
        if width(exponent[0]) > _WIDEST_UNBREAKABLE:
            return self.call("exp", exponent[0])
        return self.raised("e", exponent), POWER

    def root(self, radicand: Text) -> Text:
        if len(radicand[0]) > _WIDEST_UNBREAKABLE < width(radicand[0]):
            return self.brackets(radicand[0]) + "^{1/2}", POWER
        return rf"\sqrt{{{radicand[0]}}}", POWER

    def call(self, function: str, arguments: str) -> Text:
        match function:
            case "abs":
                return self.fenced(r"\lvert", arguments, r"\rvert"), ATOM
            case "norm" | "maxnorm":
                return self.fenced(r"\lVert", arguments, r"\rVert") + r"_{\infty}" * (function != "norm"), ATOM
            case "plus":
                return self.fenced("[", arguments, "]") + "_{+}", ATOM
            case "max" | "min":
                return f"\\{function}" + self.fenced(r"\lbrace", arguments, r"\rbrace"), POWER
        return "\\" + {"log": "ln", "atan": "arctan"}.get(function, function) + self.brackets(arguments), POWER

    def vector(self, items: str) -> str:
        return self.fenced("[", items, "]") + "^T"


_NEEDS_SPACE = re.compile(r"(?:[A-Za-z]|[_^].)$")
_WIDEST_UNBREAKABLE = 45  # TeX cannot break a line inside a fraction, a root or an exponent
_NUMERIC_FRACTION = re.compile(r"\\frac\{([0-9]+)\}\{([0-9]+)\}(?=$| [-+])")
_INVISIBLE = re.compile(r"\\left|\\right|\\mathit|[_^{}]|(?<=[A-Za-z]) (?=[A-Za-z\\])")
_COMMAND = re.compile(r"\\(?!(?:sin|cos|tan|ln|exp|max|min|arctan|implies|quad|frac))[A-Za-z]+")
_STACKED = re.compile(r"\\frac\{([^{}]*)\}\{([^{}]*)\}")


def _slashed(match: re.Match[str]) -> str:
    return f"{match[1]}/{match[2]}"


def width(latex: str) -> int:
    """About how many digits wide this is when typeset."""
    if r"\frac" in latex:
        latex = _STACKED.sub(lambda match: max(match[1], match[2], key=len) + "0", latex)
    return len(_COMMAND.sub("00", _INVISIBLE.sub("", latex)))


def _letters(text: str) -> str:
    return re.sub(r"[^A-Za-z0-9+,-]", "", text)


@lru_cache(maxsize=1024)
def _latex_name(name: str) -> str:
    base, index = _split(name)
    base = {"phi": "varphi", "epsilon": "varepsilon"}.get(base, base) if base in GREEK else _letters(base)
    if base.removeprefix("var") in GREEK:
        base = "\\" + base
    elif len(base) > 1:
        base = rf"\mathit{{{base}}}"
    return LatexPrinter().lowered(base, _letters(index)) if index else base
