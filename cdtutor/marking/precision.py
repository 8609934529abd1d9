"""The rounding rule: whether what was written is a given value, at the digits written."""

from collections.abc import Callable, Collection, Iterator, Sequence
from functools import cached_property

from gmpy2 import mpq

from cdtutor.errors import InputError
from cdtutor.marking.statements import Side
from cdtutor.notation.numbers import ZERO, Number, is_rounded
from cdtutor.notation.tree import Brackets, Negative, Node, Num, Power, Ratio, children, rebuild

_NOISE = mpq(1, 10**24)
_FLOAT_DIGITS = 13  # a decimal this long came from a spreadsheet, whose last digits are noise
_MOST_LITERALS = 400

Values = Sequence[Number | None]


def places(number: Num) -> int:
    digits, _, exponent = number.text.partition("e")
    return len(digits.partition(".")[2]) - int(exponent or 0)


def is_decimal(number: Num) -> bool:
    return "." in number.text or "e" in number.text


def plain_number(node: Node) -> Num | None:
    node = node.operand if isinstance(node, Negative) else node
    return node if isinstance(node, Num) and node.text else None


def _literals(node: Node) -> Iterator[Num]:
    """The numbers that may have been rounded: not a whole exponent, nor the parts of a fraction."""
    match node:
        case Num() if node.text:
            yield node
        case Power(base, Num() as exponent) if not is_decimal(exponent):
            yield from _literals(base)
        case Ratio(Num() as top, Num() as bottom):
            yield from filter(is_decimal, (top, bottom))
        case _:
            for child in children(node):
                yield from _literals(child)


def _reach(number: Num, decimals: int) -> tuple[Number, Number]:
    """How far below and above its size the true size may lie: it was rounded, or cut off after two digits."""
    unit = mpq(10) ** -decimals
    significant = len(number.text.partition("e")[0].replace(".", "").lstrip("0"))
    if significant >= _FLOAT_DIGITS:
        unit = max(unit, max(number.value, 1) / 10 ** (_FLOAT_DIGITS - 1))
        return -unit, unit
    return -unit / 2, unit * (1 - _NOISE) if significant >= 2 and is_decimal(number) else unit / 2


class Written:
    """An expression as numbers (its value, coordinates or coefficients), each with the range its digits allow.

    `exact` lists decimals that are known not to be rounded, such as f's own coefficients. That holds only
    where the expression is still `worked_out`: in a collected one, any decimal may be a rounded result.
    """

    def __init__(
        self,
        node: Node,
        side: Side,
        measure: Callable[[Node], Values],
        exact: Collection[Number] = (),
        *,
        worked_out: bool = False,
    ) -> None:
        self.node, self.side, self.measure, self.exact = node, side, measure, exact
        self.worked_out = worked_out
        self.values = measure(node)

    def matches(self, values: Values) -> bool:
        return len(values) == len(self.values) and all(self.agrees(i, value) for i, value in enumerate(values))

    def agrees(self, i: int, value: Number | None) -> bool:
        mine = self.values[i]
        if mine is None or value is None or mine == value:
            return True
        error = value - mine
        noise = _NOISE * max(abs(value), abs(mine), 1e-6) if is_rounded(error) else ZERO
        if abs(error) <= noise:
            return True
        low, high = self._ranges[i]
        return bool(low - noise <= error <= high + noise)  # noise must not decide a value rounded from halfway

    @cached_property
    def _ranges(self) -> list[tuple[Number, Number]]:
        """To first order: each rounded number is moved to the ends of its own range in turn."""
        node, about = self.node, self.side.relation == "≈"
        literals = list(_literals(node))[:_MOST_LITERALS]
        decimals = [number for number in literals if is_decimal(number)]
        alone = {
            id(number)
            for part in (node.items if isinstance(node, Brackets) else (node,))
            if (number := plain_number(part))
        }
        finest = self.side.places if self.side.places is not None else max(map(places, decimals), default=None)
        flat = mpq(10) ** -finest / 2 if about and finest is not None and len(alone) < len(literals) else ZERO
        ranges, movers = [[-flat, flat] for _ in self.values], [0] * len(self.values)
        worked_out = self.worked_out or len(literals) > len(self.values) + 1
        for number in literals:
            if is_decimal(number):
                digits = None if worked_out and number.value in self.exact else places(number)
            elif id(number) in alone:
                digits = (
                    self.side.places
                    if self.side.places is not None
                    else 0
                    if about
                    else None
                    if self.side.relation
                    else finest
                )
            else:
                digits = 0 if about and finest is None else None
            if digits is None:
                continue
            try:
                ends = [self.measure(_moved(node, number, change)) for change in _reach(number, digits)]
            except (ArithmeticError, InputError):
                continue
            for i, (mine, *moved) in enumerate(zip(self.values, *ends, strict=False)):
                changes = [ZERO, *(value - mine for value in moved if value is not None and mine is not None)]
                ranges[i] = [ranges[i][0] + min(changes), ranges[i][1] + max(changes)]
                movers[i] += any(changes)
        return [
            (low, high) if count < 2 else (low * mpq(11, 10), high * mpq(11, 10))
            for (low, high), count in zip(ranges, movers, strict=True)
        ]

    def is_too_short(self, wanted: int | None, values: Values) -> bool:
        """Whether a result was rounded to fewer places than the question demands."""
        parts = self.node.items if isinstance(self.node, Brackets) else (self.node,)
        if wanted is None or len(parts) != len(values):
            return False
        # 3.5 will do for 3.5000.
        return any(
            (number := plain_number(part))
            and places(number) < wanted
            and value is not None
            and abs(value - mine) >= mpq(10) ** -wanted
            for part, mine, value in zip(parts, self.values, values, strict=True)
        )


def _moved(node: Node, number: Num, change: Number) -> Node:
    def move(part: Node) -> Node:
        return Num(number.value + change) if part is number else rebuild(part, move)

    return move(node)
