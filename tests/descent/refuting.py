"""An independent search for counter-examples to what a solution claims. It shares no arithmetic with the solver."""

import ast
import math
import re
from fractions import Fraction
from itertools import pairwise, product

import mpmath
from gmpy2 import mpq

from cdtutor import Problem, render, solve
from cdtutor.descent.linesearch.inexact import FixedStep
from cdtutor.descent.linesearch.minimise import Minimum

mp = mpmath.mp.clone()
mp.dps = 130
FAR = 10**6  # waves and exponentials are not followed past this


class _Exactly(ast.NodeTransformer):
    """Powers follow the textbook, so an exponent such as 1/3 stays a fraction."""

    def visit_BinOp(self, node):
        if isinstance(node.op, ast.Pow) and re.fullmatch(r"-?\d+ / \d+", exponent := ast.unparse(node.right)):
            node.right = ast.parse(f"Fraction({exponent.replace('/', ',')})", mode="eval").body
        node = self.generic_visit(node)
        name = {ast.Pow: "power", ast.Div: "over"}.get(type(node.op))
        return ast.Call(ast.Name(name, ast.Load()), [node.left, node.right], []) if name else node


def _namespace(library, number):
    def real(x):
        return number(x.numerator) / x.denominator if isinstance(x, int | Fraction) else x

    def power(base, n):
        base = real(base)
        if isinstance(n, int | Fraction) and base < 0 and n.denominator % 2:
            return (-base) ** real(n) * (-1) ** n.numerator
        if base < 0 or abs(n) > FAR:
            raise ValueError
        return base ** real(n)

    def guarded(name):
        def call(x):
            if (name == "log" and x <= 0) or (name == "sqrt" and x < 0):
                raise ValueError
            if name not in ("log", "sqrt", "atan", "tanh") and abs(x) > FAR:
                raise OverflowError
            return getattr(library, name)(real(x))

        return call

    def over(a, b):
        return real(a) / real(b)

    calls = {name: guarded(name) for name in "exp log sqrt sin cos tan sinh cosh tanh atan".split()}
    kinks = {pick.__name__: lambda a, b, pick=pick: pick(real(a), real(b)) for pick in (max, min)}
    return calls | kinks | {"power": power, "over": over, "Fraction": Fraction, "pi": +library.pi, "e": +library.e}


def precise(x):
    if type(x) is mpq:
        return mp.mpf(int(x.numerator)) / int(x.denominator)
    return mp.mpf(float(x)) if abs(x) == math.inf else mp.mpf(tuple(map(int, x.as_mantissa_exp())))


class Function:
    """Floats look for a counter-example, and 130 digits confirm it. None is undefined, or out of bounds."""

    def __init__(self, keys):
        text = re.sub(r"\]_\+", ", 0)", keys["objective"]).replace("[", "max(")
        tree = _Exactly().visit(ast.parse(f"lambda {', '.join(keys['variables'])}: {text}", mode="eval"))
        code = compile(ast.fix_missing_locations(tree), "objective", "eval")
        self._rough, self._fine = eval(code, _namespace(math, float)), eval(code, _namespace(mp, mp.mpf))
        self.bounds = [keys.get("bounds", {}).get(name, (-math.inf, math.inf)) for name in keys["variables"]]

    def _value(self, function, point):
        if all(low <= x <= high for x, (low, high) in zip(point, self.bounds, strict=True)):
            try:
                return value if abs(value := function(*point)) < math.inf else None
            except ArithmeticError, ValueError:
                pass
        return None

    def rough(self, point):
        return math.inf if (value := self._value(self._rough, list(map(float, point)))) is None else value

    def __call__(self, point):
        return self._value(self._fine, list(map(mp.mpf, point)))

    def blur(self, point):
        """How much f may differ at a point that rounds to this one."""
        value, near = self(point), [self(shift(point, way, mp.mpf(10) ** -48)) for way in ways(len(point))]
        return max([abs(value) * 1e-45 + mp.mpf(10) ** -120, *(abs(v - value) for v in near if v is not None)])

    def beats(self, others, point):
        """One of the others where f is lower than at the point."""
        if (value := self(point)) is None:
            return None
        lower = [(v, other) for other in others if (v := self(other)) is not None and v < value]
        return min(lower)[1] if lower and min(lower)[0] < value - self.blur(point) else None


def shift(point, way, step):
    return [x + step * d * max(abs(x), 1) for x, d in zip(point, way, strict=True)]


def ways(size):
    return [way for way in product((-1, 0, 1), repeat=size) if any(way)]


def lowest_found(f, point, random):
    """By a compass search from random starts at several scales."""
    starts = [[float(x) + random.gauss(0, scale) for x in point] for scale in (0.01, 1, 3, 30, 1e4) for _ in range(40)]
    starts += [[float(k) for k in whole] for whole in product(range(-2, 3), repeat=len(point))]
    for best in sorted(starts, key=f.rough)[:4]:
        step, level = 1.0, f.rough(best)
        for _ in range(60):
            value, other = min((f.rough(p), p) for p in (shift(best, way, step) for way in ways(len(best))))
            step, level, best = (step * 1.5, value, other) if value < level else (step / 3, level, best)
        yield best


def refutations(keys, random):
    """The solution, and the name of each of its claims that was refuted. Raises `InputError` if it is refused."""
    solution, f = solve(Problem.parse(**keys)), Function(keys)
    assert render(solution, "json") and render(solution, "text")
    searches = solution.searches
    found = [name for search in searches[:3] + searches[3:][-1:] for name in _of_search(f, search)]
    return solution, found + list(_of_analysis(f, solution, random))


def _of_search(f, search):
    line, choice = search.phi.line, search.choice
    origin, direction, here = list(map(precise, line.origin)), list(map(precise, line.direction)), precise(line.here)

    def at(alpha):
        return [x + alpha * d for x, d in zip(origin, direction, strict=True)]

    def rises(alphas):
        return any(f(at(a)) is not None and f.beats([at(b)], at(a)) for b, a in pairwise(alphas))

    if search.point and not isinstance(choice, FixedStep) and f.beats([at(here)], list(map(precise, search.point))):
        yield "f never rises"
    if not isinstance(choice, Minimum):
        return
    scan = [float(here) + math.sinh(k / 80) for k in range(-1000, 1001)] + [k / 2 for k in range(-8, 9)]
    rough_origin, rough_direction = list(map(float, origin)), list(map(float, direction))
    scan = [a for a in scan if line.low <= a <= line.high]
    scan.sort(key=lambda a: f.rough([x + a * d for x, d in zip(rough_origin, rough_direction, strict=True)]))
    if choice.alpha is not None:
        alpha = precise(choice.alpha)
        beside = [alpha + side * mp.mpf(10) ** -20 * (abs(alpha) or 1) for side in (-1, 1)]
        if f.beats([at(a) for a in beside if precise(line.low) <= a <= precise(line.high)], at(alpha)):
            yield "local minimiser"
        if choice.is_global and f.beats([at(a) for a in scan[:5]], at(alpha)):
            yield "global on the line"
    walks = choice.reason in ("downhill", "no-global", "not-attained", "falls")
    if walks and rises([here, *towards(here, precise(choice.chosen.alpha))]):
        yield "downhill"
    if choice.survey is None:
        return
    for part in choice.survey.parts[:4]:
        for a, b in list(pairwise(part))[:6]:
            low, high = precise(a.alpha), precise(b.alpha)
            middle = (low + high) / 2 if high - low < math.inf else min(max(here, low + 1), high - 1)
            alphas = [*towards(middle, low)[::-1], *towards(middle, high)]
            if low < high and ((a.trend <= 0 and rises(alphas)) or (a.trend >= 0 and rises(alphas[::-1]))):
                yield "trend"
            if a.kind == "stationary" and _slope(f, at, low) > 1e-12:
                yield "stationary"
            for end, place in ((a, low), (b, high)):
                if end.kind == "limit" and end.height is not None and _misses(f, at, search.phi, end, middle, place):
                    yield "limit"
    if choice.reason == "convex":
        alphas = (precise(choice.alpha) + mp.mpf(k) / 3 for k in range(-12, 13))
        values = [f(at(a)) for a in alphas if precise(line.low) <= a <= precise(line.high)]
        triples = [three for three in zip(values, values[1:], values[2:], strict=False) if None not in three]
        if any(a + c - 2 * b < -1e-30 * max(abs(b), 1) for a, b, c in triples):
            yield "convex"


def towards(start, end):
    """Points on the way to an end, which may be infinite."""
    if abs(end) == math.inf:
        return [start + mp.sign(end) * mp.mpf(3) ** k / 50 for k in range(14)]
    return [start + (end - start) * share for share in (0.01, 0.1, 0.23, 0.4, 0.55, 0.7, 0.85, 0.99, 1 - 1e-6)]


def _slope(f, at, alpha):
    step = mp.mpf(10) ** -30 * (abs(alpha) or 1)
    values = [f(at(alpha + k * step)) for k in (-1, 1)]
    return 0 if None in values else abs(values[1] - values[0]) / step / max(abs(values[0]), 1) * min(abs(alpha) or 1, 1)


def _misses(f, at, phi, limit, start, end):
    """Whether φ stays away from the limit, or settles although that is infinite."""
    sizes = [mp.mpf(10) ** k for k in (2, 5, 20, 40)]
    near = [start + mp.sign(end) * t if abs(end) == math.inf else end + (start - end) / t for t in sizes]
    values = [value for alpha in near if (value := f(at(alpha))) is not None]
    if len(values) < 4:
        return False
    if abs(limit.height) == math.inf:
        return (values[3] - values[2]) * precise(limit.height) <= 0
    errors = [abs(value - precise(phi.constant) - precise(limit.height)) for value in values]
    return errors[3] > 1e-9 * max(abs(values[3]), 1) and errors[3] > 0.99 * errors[2]


def _of_analysis(f, solution, random):
    analysis, end = solution.analysis, list(map(precise, solution.point))
    if analysis.optimum:
        best = list(map(precise, analysis.optimum.point))
        around = ways(len(best)) + [[random.gauss(0, 1) for _ in best] for _ in range(20)]
        if f.beats([shift(best, way, mp.mpf(10) ** -15) for way in around], best):
            yield "local minimum"
        if not analysis.is_local and f.beats(lowest_found(f, best, random), best):
            yield "global minimum"
    if analysis.better and None not in (f(end), f(better := list(map(precise, analysis.better.point)))):
        if not f(better) < f(end):
            yield "better point"
        steps = [
            [x + precise(d) / 2**k for x, d in zip(end, analysis.escape, strict=True)]
            for k in range(60)
            if analysis.escape
        ]
        if steps and not f.beats(steps, end):
            yield "escape"
    if analysis.stalled:
        lines = [list(map(precise, direction)) for direction in solution.problem.directions]
        if f.beats([[x + t * d for x, d in zip(end, way, strict=True)] for way in lines for t in (1e-15, -1e-15)], end):
            yield "stalled"
