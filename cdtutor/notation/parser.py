"""Tokens to a syntax tree, by the grammar. Where two readings are both likely, it refuses."""

from dataclasses import dataclass
from functools import cache
from itertools import pairwise
from pathlib import Path
from typing import Any

from gmpy2 import mpq
from lark import Lark, Transformer, UnexpectedToken
from lark.lexer import Lexer

from cdtutor.errors import InputError
from cdtutor.notation.brackets import MAX_NESTING, paired
from cdtutor.notation.numbers import MAX_DIGITS, ONE
from cdtutor.notation.plain import PlainPrinter
from cdtutor.notation.tokens import Token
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
    Ratio,
    Sum,
    Summation,
    Transposed,
    children,
    is_list,
    names,
    ungrouped,
    walk,
)

_END = Token("$END", "", 0, 0)
_MAX_DEPTH = 3 * MAX_NESTING + 10  # a bracket holds a sum, which holds a product


def parse_tokens(tokens: list[Token]) -> Node:
    if not tokens:
        raise InputError("formula.empty")
    if len(tokens) == 1 and tokens[0].type in ("NUM", "ATOM"):  # half of all sides in a calculation
        return (_BUILDER.number if tokens[0].type == "NUM" else _BUILDER.leaf)(tokens).node
    state = _parser().parse_interactive("").parser_state
    tokens = paired(tokens)
    try:
        for token, following in zip(tokens, [*tokens[1:], _END], strict=True):
            if token.type == "ROOT" and (following.type, following.value) == ("OPEN", "["):
                token = Token("INDEXED_ROOT", None, token.start, token.end)
            state.feed_token(token)  # type: ignore[arg-type]
    except UnexpectedToken:
        raise _unexpected(token).at(column=token.start) from None
    try:
        tree: Node = state.feed_token(_END, is_end=True).node  # type: ignore[arg-type]
    except UnexpectedToken:
        raise InputError("formula.unfinished").at(column=tokens[-1].end) from None
    if len(tokens) > MAX_NESTING:
        _check_depth(tree)
    return tree


def _unexpected(token: Token) -> InputError:
    if token.type in ("WORD", "EITHER"):
        is_word = token.value.lstrip("\\")[:1].isalpha()
        return InputError("formula.unknown-word" if is_word else "formula.unknown-symbol", text=token.value)
    if token.type in ("REL", "ARROW"):
        return InputError("formula.relation")
    return InputError("formula.misplaced" if token.type in ("COMMA", "STOP") else "formula.missing-operand")


def _check_depth(tree: Node) -> None:
    """x^x^x^… nests with no brackets."""
    level = [tree]
    for _ in range(_MAX_DEPTH):
        level = [child for node in level for child in children(node)]
    if level:
        raise InputError("limit.nesting", limit=MAX_NESTING)


@dataclass(slots=True)
class _Part:
    """A subtree, with what the rules for ambiguity need to know of how it was written."""

    node: Node
    start: int
    ends_in_digit: bool = False
    loose_exponent_end: int = 0  # where `e^2` ends, which a letter must not touch


@dataclass
class _Function:
    name: str
    power: Node | None
    start: int


def _ambiguous(first: Node, second: Node, column: int) -> InputError:
    show = PlainPrinter().show
    return InputError("formula.ambiguous", first=show(first), second=show(second)).at(column=column)


def _product(factors: list[Node]) -> Node:
    return factors[0] if len(factors) == 1 else Product(tuple(factors))


def _integer(value: int) -> Num:
    return Num(mpq(value), str(value))


_NORMS: dict[Node, str] = {_integer(1): "sumnorm", _integer(2): "norm", Name("inf"): "maxnorm"}


def _apply(name: str, argument: Node, column: int) -> Node:
    arguments = argument.items if isinstance(argument, Brackets) else (argument,)
    if name in ("max", "min") and len(arguments) == 1 and isinstance(inner := arguments[0], Brackets):
        arguments = inner.items  # max([x, y])
    if name == "pow" and len(arguments) == 2:
        return Power(*arguments)
    if name == "inner" and (len(arguments) != 2 or not (names(argument) or any(map(is_list, walk(arguments[0]))))):
        return argument  # ⟨1, 2⟩ is a vector
    if name == "norm" and len(arguments) == 2 and arguments[1] in _NORMS and not isinstance(arguments[0], Num):
        return Call(_NORMS[arguments[1]], arguments[:1])
    if name in ("inv", "transpose"):
        inner = arguments[0] if len(arguments) == 1 and isinstance(arguments[0], Name) else argument
        return Power(inner, Negative(_integer(1))) if name == "inv" else Transposed(inner)
    if name == "log" and len(arguments) == 2:
        return Ratio(Call("log", arguments[:1]), Call("log", arguments[1:]))
    if (name in ("max", "min", "pow", "soft", "inner")) != (len(arguments) > 1):
        raise InputError("formula.arguments", function=name).at(column=column)
    if name == "ln":
        return Call("log", arguments)
    if name.startswith("log") and name != "log":
        return Ratio(Call("log", arguments), Call("log", (_integer(int(name[3:][:MAX_DIGITS])),)))
    return Call(name, arguments)


class _Builder(Transformer[Token, _Part]):
    """One method for each rule of the grammar."""

    def sum(self, items: list[Any]) -> _Part:
        if len(items) == 1:
            return _Part(items[0].node, items[0].start)
        signed = zip(items[1::2], items[2::2], strict=True)
        terms = [Negative(part.node) if sign.type == "MINUS" else part.node for sign, part in signed]
        return _Part(Sum((items[0].node, *terms)), items[0].start)

    def signed(self, items: list[Any]) -> _Part:
        sign, part = items
        return _Part(Negative(part.node) if sign.type == "MINUS" else part.node, sign.start, part.ends_in_digit)

    def signed_run(self, items: list[Any]) -> list[_Part]:
        sign, (first, *rest) = items
        return [self.signed([sign, first]), *rest]

    def term(self, items: list[Any]) -> _Part:
        if len(items) == len(items[0]) == 1:
            return _Part(items[0][0].node, items[0][0].start)
        if len(items) > 1 and isinstance(items[-2], list):  # ½∑…
            items[-1:-1] = [Token("TIMES", "*", 0, 0)]
        factors: list[Node] = [part.node for part in items[0]]
        for operator, run in zip(items[1::2], items[2::2], strict=True):
            first, *rest = [part.node for part in run]
            if operator.type == "TIMES":
                factors += [first, *rest]
            elif isinstance(factors[-1], Num) and isinstance(first, Num):
                if first.value == 0:
                    raise InputError("formula.division-by-zero").at(column=operator.start)
                factors[-1:] = [Ratio(factors[-1], first), *rest]  # 1/2x is half of x
            elif rest:
                top = _product(factors)
                whole, partly = Ratio(top, Product((first, *rest))), Brackets((Ratio(top, first),))
                raise _ambiguous(whole, Product((partly, *rest)), operator.start)
            else:
                last = factors[-1]
                if isinstance(last, Power) and last.exponent == _integer(1) and isinstance(first, Num):
                    raise _ambiguous(
                        Power(last.base, Ratio(last.exponent, first)), Ratio(last.base, first), operator.start
                    )
                factors = [Ratio(_product(factors), first)]
        return _Part(_product(factors), items[0][0].start)

    def summation(self, items: list[Any]) -> list[_Part]:
        sign, part = items
        index, first, last, conditions = sign.value
        return [_Part(Summation(index, first, last, conditions, part.node), sign.start)]

    def run(self, items: list[_Part | _Function]) -> list[_Part]:
        if len(items) == 1 and isinstance(items[0], _Part):
            return [items[0]]
        after: list[_Part] = []  # read from the right, so that a function finds its argument
        loose = 0  # how many of them a function with no brackets may take: sin 2x cos y
        for item in reversed(items):
            if isinstance(item, _Function):
                if not after:
                    raise InputError("formula.arguments", function=item.name).at(column=item.start)
                count = max(loose, 1)
                after[-count:] = [self._applied(item, [part.node for part in reversed(after[-count:])])]
                loose = 0
                continue
            if after:
                self._check_neighbours(item, after[-1])
            after.append(item)
            core = item.node.base if isinstance(item.node, Power) else item.node
            loose = 0 if isinstance(core, Brackets | Call | Entry) else loose + 1
        return after[::-1]

    def _applied(self, function: _Function, factors: list[Node]) -> _Part:
        call = _apply(function.name, _product(factors), function.start)
        if isinstance(function.power, Negative):
            raise InputError("formula.inverse-function", function=function.name).at(column=function.start)
        return _Part(Power(call, function.power) if function.power else call, function.start)

    def _check_neighbours(self, left: _Part, right: _Part) -> None:
        number = right.node.base if isinstance(right.node, Power) else right.node
        if isinstance(number, Num) and right.ends_in_digit:
            if number.text.startswith("."):
                raise InputError("formula.not-a-number").at(column=left.start)
            if not isinstance(left.node, Ratio):
                key = "formula.two-numbers" if left.ends_in_digit else "formula.number-after"
                raise InputError(key).at(column=right.start)
        if left.loose_exponent_end == right.start > 0 and isinstance(power := left.node, Power):
            whole = Power(power.base, Product((power.exponent, right.node)))
            raise _ambiguous(whole, Product((right.node, power)), right.start)

    def function(self, items: list[Any]) -> _Function:
        return _Function(items[0].value, items[2].node if items[1:] else None, items[0].start)

    def power(self, items: list[Any]) -> _Part:
        base, caret, exponent = items
        inner = exponent.node.operand if isinstance(exponent.node, Negative) else exponent.node
        loose = 0
        if base.node == Constant("e") and isinstance(inner, Num) and exponent.ends_in_digit:
            loose = exponent.start + (inner is not exponent.node) + len(inner.text)
        elif base.node == Constant("e") and isinstance(inner, Name) and inner.column == caret.end:
            loose = inner.column  # the letters of e^xy all begin where their run does
        return _Part(Power(base.node, exponent.node), base.start, base.ends_in_digit or exponent.ends_in_digit, loose)

    def number(self, items: list[Token]) -> _Part:
        (token,) = items
        text = token.value.replace(",", ".").lower()
        digits, _, exponent = text.partition("e")
        if len(text) > MAX_DIGITS or (exponent and abs(int(exponent)) > MAX_DIGITS):
            raise InputError("limit.number", limit=MAX_DIGITS).at(column=token.start)
        whole, _, decimals = digits.partition(".")
        value = mpq(int(whole + decimals))
        if decimals or exponent:
            value *= mpq(10) ** (int(exponent or 0) - len(decimals))
        return _Part(Num(value, text), token.start, ends_in_digit=True)

    def leaf(self, items: list[Token]) -> _Part:
        return _Part(items[0].value, items[0].start)

    def group(self, items: list[Any]) -> _Part:
        nodes = tuple(part.node for part in items[1::2])
        separators = [token.value for token in items[2:-1:2]]
        if ";" in separators and set(separators) != {";"}:
            ends = [0, *(i + 1 for i, separator in enumerate(separators) if separator == ";"), len(nodes)]
            nodes = tuple(Brackets(nodes[start:end]) for start, end in pairwise(ends))
        invisible = items[0].type == "LBRACE" and len(nodes) == 1
        return _Part(nodes[0] if invisible else Brackets(nodes), items[0].start)

    def transposed(self, items: list[Any]) -> _Part:
        return _Part(Transposed(items[0].node), items[0].start)

    def entry(self, items: list[Any]) -> _Part:
        return _Part(Entry(items[0].node, items[1].value), items[0].start)

    def positive_part(self, items: list[Any]) -> _Part:
        return _Part(_apply("plus", items[0].node, items[0].start), items[0].start)

    def call(self, items: list[Any]) -> _Part:
        name, group = items
        return _Part(_apply(name.value, group.node, name.start), name.start)

    def root(self, items: list[Any]) -> _Part:
        sign, part = items
        return _Part(_root(part.node, _integer(sign.value)), sign.start)

    def indexed_root(self, items: list[Any]) -> _Part:
        sign, index, part = items
        return _Part(_root(part.node, ungrouped(index.node)), sign.start)

    def fraction(self, items: list[Any]) -> _Part:
        command, top, bottom = items
        both = (top.node, bottom.node)
        return _Part(Ratio(*both) if command.value == "frac" else Brackets(both), command.start)

    def bars(self, items: list[Any]) -> _Part:
        function, inner = items[0].value, items[1].node
        if function == "abs" and isinstance(inner, Call) and inner.function == "abs":
            function, inner = "norm", inner.arguments[0]  # ||X||
        return _Part(Call(items[3].value if items[3:] else function, (inner,)), items[0].start)


_BUILDER = _Builder()


def _root(radicand: Node, index: Node) -> Node:
    if index == _integer(2):
        return Call("sqrt", (ungrouped(radicand),))
    return Power(radicand, Ratio(Num(ONE, "1"), index))


class _NoLexer(Lexer):
    """Lark wants a lexer, but is fed tokens."""

    def __init__(self, configuration: object) -> None:
        pass

    def lex(self, *arguments: Any) -> Any:
        raise NotImplementedError


@cache
def _parser() -> Lark:
    grammar = Path(__file__).with_name("grammar.lark").read_text("utf-8")
    return Lark(grammar, start="sum", parser="lalr", lexer=_NoLexer, transformer=_BUILDER)
