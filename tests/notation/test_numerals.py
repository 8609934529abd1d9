import pytest
from gmpy2 import mpfr, mpq

from cdtutor.notation.numerals import Numerals
from cdtutor.notation.plain import PlainPrinter


@pytest.mark.parametrize(
    ("value", "numerals", "text"),
    [
        (mpq(1, 8), Numerals(0, 2), "0.13~"),
        (mpq(-1, 8), Numerals(0, 2), "−0.13~"),
        (mpq(1, 8), Numerals(0, 6), "0.125"),
        (mpq(1, 8), Numerals(0, 6, padded=True), "0.125000"),
        (mpq(1, 8), Numerals(100), "1/8"),
        (mpq(1, 3000), Numerals(0, 2), "0.00033~"),
        (mpq(1, 10**9), Numerals(0), "10⁻⁹"),
        (mpq(2, 3 * 10**12), Numerals(0, 3), "6.667~×10⁻¹³"),
        (mpq(10**5000 + 1), Numerals(0, 2), "1.00~×10⁵⁰⁰⁰"),
        (mpq(9999999, 10**7), Numerals(0, 3), "1.000~"),
        (mpfr(2), Numerals(), "2~"),
    ],
)
def test_a_number_is_exact_or_marked_as_rounded(value, numerals, text):
    assert PlainPrinter(numerals, mark="~").number(value)[0] == text
