"""Our enclosures against Arb's balls, which are rigorous, at five times our precision."""

from random import Random

import pytest
from gmpy2 import mpfr, mpq

from cdtutor.descent.linesearch.intervals import Intervals, enclose_range
from cdtutor.descent.linesearch.tails import enclose_tail, limit
from cdtutor.notation.arithmetic import Arithmetic, Reals, Undefined
from cdtutor.notation.numbers import INFINITY, precision
from cdtutor.notation.reading import read_definition
from cdtutor.notation.tree import ALPHA, Name, names, substitute
from tests.descent.objectives import CALLS, POWERS, formula

flint = pytest.importorskip("flint")
arb = flint.arb


@pytest.fixture(autouse=True)
def precisions():
    before, flint.ctx.prec = flint.ctx.prec, 1000
    with precision():
        yield
    flint.ctx.prec = before


def ball(x):
    if type(x) is mpq:
        return arb(int(x.numerator)) / int(x.denominator)
    return arb(float(x)) if abs(x) == INFINITY else arb(tuple(map(int, x.as_mantissa_exp())))


class Balls(Arithmetic):
    number = staticmethod(ball)

    def constant(self, name):
        return arb.pi() if name == "pi" else arb(1).exp()

    def divide(self, top, bottom):
        return top / bottom

    def raised(self, node):
        base = self(node.base)
        if names(node.exponent) or type(n := Reals({})(node.exponent)) is not mpq:
            return base ** self(node.exponent)
        if n.denominator == 1:
            return base ** int(n)
        return (-base) ** ball(n) * (-1) ** int(n.numerator) if base < 0 and n.denominator % 2 else base ** ball(n)

    def call(self, function, arguments):
        x, *others = arguments
        if function in ("max", "min", "plus"):
            return getattr(x, function.replace("plus", "max"))(*(others or [arb(0)]))
        return abs(x) if function == "abs" else getattr(x, function)()


def read(text):
    return read_definition(text, {"x", "y"}).body


def holds(enclosure, value):
    """True if the ball is inside, False if it is outside, and None if Arb cannot tell or it is undefined."""
    if not value.is_finite():
        return None
    low, high = ball(enclosure.low), ball(enclosure.high)
    if value < low or value > high or (enclosure.nonzero and value.is_zero()):
        return False
    return (low <= value <= high) or None


def number(random):
    size = random.choice(
        [0, 1, mpq(random.randint(1, 60), 7), mpq(10) ** random.choice([-400, -30, -3, 3, 9, 30, 400])]
    )
    return mpq(size) * random.choice([-1, 1])


def outcomes(text, random):
    """At the corners of a random box, and inside it."""
    node, ranges = read(text), {}
    for name in "xy":
        low = number(random)
        ranges[name] = low, low + abs(number(random))
    ends = {
        name: (random.choice([a] * 5 + [-INFINITY]), random.choice([b] * 5 + [INFINITY]))
        for name, (a, b) in ranges.items()
    }
    enclosure = Intervals({name: enclose_range(*pair) for name, pair in ends.items()})(node)
    for _ in range(6):
        point = {name: a + (b - a) * random.choice([0, 1, mpq(random.random())]) for name, (a, b) in ranges.items()}
        yield holds(enclosure, Balls({name: ball(x) for name, x in point.items()})(node))


OPERATIONS = ["x+y", "x-y", "x y", "x/y", "max(x,y)", "min(x,y)", "2^x", "pi x", "e^x+e^y", "e^x y^2"]


@pytest.mark.parametrize("text", [*OPERATIONS, *(form.format("x") for form in (*CALLS, *POWERS))])
def test_each_operation_encloses_its_values(text):
    random = Random(text)
    results = [result for _ in range(150) for result in outcomes(text, random)]
    assert False not in results and results.count(True) > 150


@pytest.mark.parametrize("text", [form.format("x") for form in (*CALLS, *POWERS)])
def test_the_enclosure_at_a_point_is_sharp(text):
    enclosure = Intervals({"x": enclose_range(mpq(5, 7), mpq(5, 7))})(read(text))
    assert holds(enclosure, Balls({"x": ball(mpq(5, 7))})(read(text))) and enclosure.high - enclosure.low < 1e-50


@pytest.mark.parametrize("seed", range(5))
def test_whole_formulas_are_enclosed(seed):
    random, results = Random(seed), []
    for _ in range(150):
        try:
            results += outcomes(formula(random, "xy", 3), random)
        except Undefined:  # an exponent is
            continue
    assert False not in results and results.count(True) > 300


@pytest.mark.parametrize("seed", range(5))
def test_tails_are_enclosed_and_limits_are_neared(seed):
    random, results = Random(seed), []
    for _ in range(150):
        node = substitute(read(text := formula(random, "x", 3)), {"x": Name(ALPHA)})
        end, inward = random.choice(
            [(INFINITY, -1), (-INFINITY, 1), (mpq(0), 1), (mpq(0), -1), (mpq(1), 1), (mpq(-2), -1)]
        )

        def at(t, node=node, end=end, inward=inward):
            return Balls({ALPHA: ball(-inward * t if abs(end) == INFINITY else end + inward / t)})(node)

        start = mpq(random.choice([3, 10, 1000]))
        enclosure = enclose_tail(node, {}, end, inward, start)
        results += [holds(enclosure, at(start * k)) for k in (1, mpq(11, 10), 2, 7, 100, 10**9)]
        assert False not in results, (text, end, inward, start)
        if (value := limit(node, {}, end, inward)) is not None and (far := at(mpq(10) ** 120)).is_finite():
            if abs(value) == INFINITY:
                assert not far * (1 if value > 0 else -1) < at(mpq(10) ** 60) * (1 if value > 0 else -1)
            else:
                assert not abs(far - ball(mpfr(value))) > 0.2 * max(abs(float(value)), 1)
    assert False not in results and results.count(True) > 300
