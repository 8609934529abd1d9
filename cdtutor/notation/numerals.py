"""How a number is written: as a fraction, an exact decimal, or rounded half away from zero."""

from dataclasses import dataclass
from typing import NamedTuple

import gmpy2
from gmpy2 import mpfr, mpq, mpz

from cdtutor.notation.numbers import MAX_DIGITS, Number, magnitude

_SMALL, _LARGE = mpq(1, 10**8), mpq(10**15)
_LONGEST_INTEGER = 10**24


class Numeral(NamedTuple):
    """The size of a number: `digits`, over `denominator` or times 10^`exponent` if it has one."""

    digits: str
    exact: bool
    denominator: str = ""
    exponent: int = 0

    @property
    def value(self) -> Number:
        return mpq(self.digits) / mpq(self.denominator or 1) * mpq(10) ** self.exponent


@dataclass(frozen=True)
class Numerals:
    """A style. Fractions are kept while both parts are below `fractions_below`; 0 means decimals only."""

    fractions_below: int = 10**7
    places: int = 6
    significant: int = 2
    padded: bool = False

    def write(self, size: Number) -> Numeral:
        """`size` is not negative."""
        exact = type(size) is mpq
        if exact:
            top, bottom = size.numerator, size.denominator
            if bottom == 1 and top < _LONGEST_INTEGER and not self.padded:
                return Numeral(str(top), True)
            if bottom < self.fractions_below > top:
                return Numeral(str(top), True, str(bottom) if bottom != 1 else "")
        if size and not _SMALL <= size < _LARGE:
            return self._scientific(size, exact)
        top, bottom = size.as_integer_ratio()
        places, least = self.places, 10 ** (self.significant - 1)
        while True:
            whole, rest = divmod(top * 10**places, bottom)
            if not rest or whole >= least:
                break
            places += 1
        text = _decimal(whole + (2 * rest >= bottom), places)
        if not self.padded and places and (not rest or not exact):
            text = text.rstrip("0").rstrip(".") if not rest or text.endswith("0" * places) else text
        return Numeral(text, exact and not rest)

    def _scientific(self, size: Number, exact: bool) -> Numeral:
        exponent = magnitude(size)
        if abs(exponent) < 10 * MAX_DIGITS:
            mantissa = mpq(size) / mpq(10) ** exponent
        else:
            mantissa, exact = mpq(size / gmpy2.exp10(mpfr(exponent))), False
        inner = Numerals(0, max(self.places, self.significant - 1)).write(mantissa)
        if inner.digits.startswith("10"):
            return Numeral("1" + inner.digits[2:], False, exponent=exponent + 1)
        return Numeral(inner.digits, exact and inner.exact, exponent=exponent)


def _decimal(scaled: Number, places: int) -> str:
    digits = str(mpz(scaled)).rjust(places + 1, "0")
    return f"{digits[:-places]}.{digits[-places:]}" if places else digits


def ends_within(value: Number, places: int) -> bool:
    return type(value) is mpq and 10**places % value.denominator == 0
