"""One line search, valid at any point: restrict, minimise, move. Everything else is built on it."""

from typing import NamedTuple

from gmpy2 import mpfr, mpq

from cdtutor.descent.analysis.penalised import penalised
from cdtutor.descent.linesearch.inexact import FixedStep, GoldenSection, LipschitzStep, golden_section, lipschitz_step
from cdtutor.descent.linesearch.line import Line, line_along, move
from cdtutor.descent.linesearch.minimise import Minimum, minimise
from cdtutor.descent.linesearch.piecewise import Piecewise
from cdtutor.descent.linesearch.polynomial import Polynomial, restrict_polynomial
from cdtutor.errors import InputError
from cdtutor.notation.arithmetic import Undefined
from cdtutor.notation.numbers import ZERO, Number, Point, all_exact, bits, is_rounded, minus, precision
from cdtutor.problems.keys import BY_GRADIENT
from cdtutor.problems.problem import Problem

LONGEST_FRACTION = 665  # bits: 200 digits
_SMALLEST = mpfr("1e-1000")

Phi = Polynomial | Piecewise
Choice = Minimum | GoldenSection | LipschitzStep | FixedStep


class Search(NamedTuple):
    """From `start` along the run's direction of that number, to `point`, where f is `value`.

    If φ has no minimum, `point` and `value` are None. `shortened` says that a fraction grew too long here.
    """

    direction: int
    start: Point
    phi: Phi
    choice: Choice
    point: Point | None
    value: Number | None
    shortened: bool = False

    @property
    def alpha(self) -> Number | None:
        return self.choice.alpha

    @property
    def exact(self) -> bool:
        return all_exact(self.point or self.start)


def search(problem: Problem, point: Point, direction: int, meaning: str | None = None) -> Search:
    """Along one of the problem's directions. `meaning` overrides its `alpha`, and does not change the new point."""
    with precision(problem.digits):
        return search_along(problem, point, line_along(problem, point, direction, meaning), direction)


def search_along(problem: Problem, point: Point, line: Line, direction: int, step: Choice | None = None) -> Search:
    phi = restrict(problem, line)
    choice = step or choose(problem, phi, direction)
    if (alpha := choice.alpha) is None:
        return Search(direction, point, phi, choice, None, None)
    reached = point if alpha is line.here else move(problem, line, alpha)
    moved = reached if line.axis is None else reached[line.axis : line.axis + 1]
    if shortened := not problem.objective.symbols and any(map(_is_too_long, moved)):
        choice = step or choice._replace(alpha=mpfr(alpha))
        alpha, reached = mpfr(alpha), tuple(mpfr(x) if _is_too_long(x) else x for x in reached)
    if is_rounded(alpha):
        reached = tuple(mpfr(0) if is_rounded(x) and abs(x) < _SMALLEST else x for x in reached)
    if isinstance(phi, Polynomial) and phi.degree <= 2:
        return Search(direction, point, phi, choice, reached, phi.value(phi.height(alpha)), shortened)
    if lasso := penalised(problem.objective):
        return Search(direction, point, phi, choice, reached, problem.sense * lasso.value(reached), shortened)
    try:
        return Search(direction, point, phi, choice, reached, problem.objective(reached), shortened)
    except Undefined, InputError:
        if step is None:
            raise
        return Search(direction, point, phi, choice, None, None)  # a fixed step goes where it goes


def _is_too_long(x: Number) -> bool:
    return type(x) is mpq and bits(x) > LONGEST_FRACTION


def restrict(problem: Problem, line: Line) -> Phi:
    f = problem.objective
    return Piecewise(f, line) if f.monomials is None else restrict_polynomial(f, line)


def choose(problem: Problem, phi: Phi, direction: int) -> Choice:
    """In a maximisation, the heights and slopes that the choice records are those of −φ."""
    phi = -phi if problem.maximise else phi
    if problem.is_golden:
        downhill = problem.method in BY_GRADIENT and phi.slope(phi.line.here) < 0
        return golden_section(phi, problem.tolerance, reuse=problem.line_search == "golden-reuse", downhill=downhill)
    if problem.line_search != "lipschitz":
        return minimise(phi, local=problem.line_search == "local")
    constant = given = problem.lipschitz[direction] if problem.lipschitz else curvature(phi)
    if problem.lipschitz and problem.method == "steepest":  # L bounds the curvature along a unit vector
        constant *= sum(d * d for d in phi.line.direction)
    if constant <= 0:
        raise InputError("lipschitz.no-curvature", number=direction + 1).at(key="lipschitz")
    step = lipschitz_step(phi, constant)
    try:
        rises = minus(phi.height(step.alpha), phi.height(phi.line.here)) > 0
    except Undefined:
        rises = True
    if rises:
        raise InputError("lipschitz.too-small", number=direction + 1, constant=given).at(key="lipschitz")
    return step


def curvature(phi: Phi) -> Number:
    """φ″ of a quadratic objective: Qᵢᵢ."""
    return phi.slopes[0] if isinstance(phi, Polynomial) and phi.degree == 2 else ZERO


def steepness(problem: Problem, point: Point, direction: int) -> Number:
    """The derivative along a direction. It is zero where a kink or a bound leaves no way to improve f."""
    line = line_along(problem, point, direction, "coordinate")
    phi = restrict(problem, line)
    if problem.objective.symbols:
        return phi.slope(line.here)
    falling = [ZERO]
    for side, end in ((1, line.high), (-1, line.low)):
        try:
            if line.here != end and problem.sense * side * (slope := phi.slope(line.here, side)) < 0:
                falling.append(slope)
        except Undefined:
            continue
    return max(falling, key=abs)
