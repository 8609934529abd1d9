"""How a number is written: as a fraction, an exact decimal, or rounded half away from zero."""

from typing import NamedTuple

import gmpy2
from gmpy2 import mpfr, mpq, mpz

from cdtutor.notation.numbers import MAX_DIGITS, Number, magnitude

_POWERS = [mpz(10) ** k for k in range(2 * MAX_DIGITS)]
_LONGEST_INTEGER = _POWERS[24]
_TINY, _HUGE = mpfr("1e-30"), mpfr("1e30")
_MOST_ZEROS = 8  # after the point, before a power of ten reads better

# Digits, whether they are exact, and the denominator under them or the power of ten after them, if any.
Numeral = tuple[str, bool, str, int]


class Numerals(NamedTuple):
    """A style. Fractions are kept while both parts are below `fractions_below`; 0 means decimals only."""

    fractions_below: int = 10**7
    places: int = 6
    significant: int = 2
    padded: bool = False

    def write(self, size: Number) -> Numeral:
        """`size` is not negative."""
        below, places, significant, padded = self
        if exact := type(size) is mpq:
            top, bottom = size.numerator, size.denominator
            if bottom == 1 and not padded and top < _LONGEST_INTEGER:
                return str(top), True, "", 0
            if below and bottom < below > top:
                return str(top), True, str(bottom), 0
        elif size and not _TINY < size < _HUGE:
            return self._scientific(size, exact)
        else:
            top, bottom = size.as_integer_ratio()
        whole, rest = divmod(top * _POWERS[places], bottom)
        if whole < _POWERS[significant - 1] and rest:
            if top * _POWERS[_MOST_ZEROS] < bottom:
                return self._scientific(size, exact)
            while rest and whole < _POWERS[significant - 1]:
                places += 1
                whole, rest = divmod(top * _POWERS[places], bottom)
        text = str(whole + 1 if rest + rest >= bottom else whole)
        if (length := len(text)) > places + 15:
            return self._scientific(size, exact)
        if places:
            text = f"{text[:-places]}.{text[-places:]}" if length > places else "0." + text.zfill(places)
            if text[-1] == "0" and not padded and (not rest or (not exact and text.endswith("0" * places))):
                text = text.rstrip("0").rstrip(".")
        return text, exact and not rest, "", 0

    def _scientific(self, size: Number, exact: bool) -> Numeral:
        exponent = magnitude(size)
        if abs(exponent) < 10 * MAX_DIGITS:
            mantissa = mpq(size) / mpq(10) ** exponent
        else:
            mantissa, exact = mpq(size / gmpy2.exp10(mpfr(exponent))), False
        digits, is_whole, _, _ = Numerals(0, max(self.places, self.significant - 1)).write(mantissa)
        if digits.startswith("10"):
            return "1" + digits[2:], False, "", exponent + 1
        return digits, exact and is_whole, "", exponent

    def as_written(self, size: Number) -> Number:
        digits, _, denominator, exponent = self.write(size)
        return mpq(digits) / mpq(denominator or 1) * mpq(10) ** exponent


def ends_within(value: Number, places: int) -> bool:
    return type(value) is mpq and _POWERS[places] % value.denominator == 0
