"""The rounding rule: whether what was written is a given value, at the digits written."""

from collections.abc import Callable, Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

from gmpy2 import mpq

from cdtutor.errors import InputError
from cdtutor.marking.reading.statements import Side
from cdtutor.notation.numbers import ZERO, Number
from cdtutor.notation.tree import Brackets, Negative, Node, Num, Power, Ratio, Transposed, children, ungrouped

_NOISE = mpq(1, 10**20)  # what a difference quotient leaves
_FLOAT_DIGITS = 13  # a decimal this long came from a spreadsheet, whose last digits are noise
_PRINTED_PLACES = 5
_USUAL_PLACES = 6  # a small coefficient is given more than the others
_SEARCH_ERROR = mpq(2, 10**5)
_COARSE = mpq(1, 20)
_MOST_LITERALS = 100

Numbers = tuple[Number, ...]  # a value, coordinates or coefficients; None where there is nothing to compare
Nudge = tuple[Num, Number] | None  # a written number, and how far it is moved


class Range(NamedTuple):
    low: Numbers
    high: Numbers

    @staticmethod
    def around(values: Sequence[Numbers]) -> Range:
        if len(values) == 1:
            return Range(values[0], values[0])
        columns = [[x for x in column if x is not None] for column in zip(*values, strict=False)]
        return Range(*(tuple(end(column, default=None) for column in columns) for end in (min, max)))


class Written:
    """An expression as numbers, each with the range that its digits allow."""

    def __init__(self, node: Node, side: Side, measure: Callable[[Nudge], Numbers]) -> None:
        self.node, self.side, self.measure = node, side, measure
        self.numbers = measure(None)

    def agrees(self, other: Range) -> bool:
        if self.numbers == other.low:
            return True
        return len(other.low) == len(self.numbers) and next(self.differences(other), None) is None

    def differences(self, other: Range) -> Iterator[int]:
        for i, (mine, low, high) in enumerate(zip(self.numbers, *other, strict=True)):
            if mine is not None and low is not None and not low <= mine <= high:
                below, above = self.range.low[i], self.range.high[i]
                if above < low or high < below:
                    yield i

    @cached_property
    def range(self) -> Range:
        """To first order: each rounded number is moved to the ends of its own range in turn."""
        below, above = ([_NOISE * (1 + abs(x or 0)) + self._slack for x in self.numbers] for _ in range(2))
        movers = [0] * len(self.numbers)
        for number, digits in self._rounded:
            try:
                ends = [self.measure((number, change)) for change in _reach(number, digits)]
            except ArithmeticError, InputError:
                continue
            for i, (mine, *moved) in enumerate(zip(self.numbers, *ends, strict=False)):
                changes = [ZERO, *(x - mine for x in moved if x is not None and mine is not None)]
                below[i], above[i] = below[i] - min(changes), above[i] + max(changes)
                movers[i] += any(changes)
        return Range(
            *(
                tuple(
                    None if x is None else x + sign * reach * (mpq(11, 10) if count > 1 else 1)
                    for x, reach, count in zip(self.numbers, reaches, movers, strict=True)
                )
                for sign, reaches in ((-1, below), (1, above))
            )
        )

    @cached_property
    def parts(self) -> list[Num | None]:
        """For each coordinate, the number that it is, unless it is worked out."""
        node = self.node.operand if isinstance(self.node, Transposed) else self.node
        items = map(ungrouped, node.items if isinstance(node, Brackets) else (node,))
        unsigned = (item.operand if isinstance(item, Negative) else item for item in items)
        return [item if isinstance(item, Num) and item.text else None for item in unsigned]

    @cached_property
    def _literals(self) -> list[Num]:
        return list({id(number): number for number in _literals(self.node)}.values())[:_MOST_LITERALS]

    @cached_property
    def _finest(self) -> int | None:
        written = (_places(number) for number in self._literals if _is_decimal(number))
        return self.side.places if self.side.places is not None else max(written, default=None)

    @property
    def _slack(self) -> Number:
        """After ≈, a whole expression may be rounded like its decimals."""
        is_loose = self.side.relation == "≈" and self._finest is not None and not all(self.parts)
        return mpq(10) ** -min(self._finest or 0, _USUAL_PLACES) / 2 if is_loose else ZERO

    @property
    def _rounded(self) -> Iterator[tuple[Num, int]]:
        """A whole number is exact, unless it follows ≈ or stands among decimals in a table or a bare point."""
        side = self.side
        for number in self._literals:
            is_alone = any(number is part for part in self.parts)
            if _is_decimal(number):
                yield number, _places(number)
            elif is_alone and self._finest is not None and (side.places is not None or not side.relation):
                yield number, self._finest
            elif side.relation == "≈" and (is_alone or self._finest is None):
                yield number, (self._finest or 0)

    def is_too_short(self, wanted: int, expected: Range) -> bool:
        """Whether it was rounded to fewer places than the question demands. 3.5 will do for 3.5000."""
        return len(self.parts) == len(self.numbers) and any(
            part and _places(part) < wanted and low is not None and max(low - mine, mine - high) >= mpq(10) ** -wanted
            for part, mine, low, high in zip(self.parts, self.numbers, *expected, strict=True)
        )

    def is_coarse(self, expected: Range | None) -> bool:
        """Whether it was rounded to a whole number so far off that a run which goes on from it is another run."""
        return expected is not None and any(
            part and not _is_decimal(part) and max(low - mine, mine - high) > _COARSE * max(abs(low), 1)
            for part, mine, low, high in zip(self.parts, self.numbers, *expected, strict=False)
        )

    @property
    def is_decimal(self) -> bool:
        """Whether it has so many places that it may well be rounded."""
        return any(part and _places(part) > 2 for part in self.parts)

    @cached_property
    def is_printed(self) -> bool:
        """Whether it has a program's many digits."""
        return any(part and _places(part) >= _PRINTED_PLACES for part in self.parts)

    def is_next_to(self, expected: Range) -> bool:
        """Whether it is off by no more than one in its last place."""
        return len(self.parts) == len(self.numbers) == len(expected.low) and all(
            (part := self.parts[i])
            and max(expected.low[i] - self.numbers[i], self.numbers[i] - expected.high[i]) <= mpq(10) ** -_places(part)
            and _is_decimal(part)
            for i in self.differences(expected)
        )

    def is_nearly(self, expected: Range) -> bool:
        """Whether it is off only as a numerical search would be."""
        return len(self.parts) == len(self.numbers) == len(expected.low) and all(
            (part := self.parts[i])
            and _places(part) >= _PRINTED_PLACES
            and abs(self.numbers[i] - expected.low[i]) <= _SEARCH_ERROR * max(abs(expected.low[i]), 1)
            and "e" not in part.text
            for i in self.differences(expected)
        )


def _places(number: Num) -> int:
    digits, _, exponent = number.text.partition("e")
    return len(digits.partition(".")[2]) - int(exponent or 0)


def _is_decimal(number: Num) -> bool:
    return "." in number.text or "e" in number.text


def _literals(node: Node) -> Iterator[Num]:
    """The numbers that may have been rounded: not a whole exponent, nor the parts of a fraction."""
    match node:
        case Num() if node.text:
            yield node
        case Power(base, Num() as exponent) if not _is_decimal(exponent):
            yield from _literals(base)
        case Ratio(Num() | Negative(Num()), Num()):
            yield from filter(_is_decimal, (*_literals(node.top), *_literals(node.bottom)))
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
    return -unit / 2, unit * mpq(999_999, 10**6) if significant >= 2 and _is_decimal(number) else unit / 2
