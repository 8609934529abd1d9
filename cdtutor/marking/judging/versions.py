"""One move of the run, worked from one version of the student's numbers. This is what carries an error forward."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property, lru_cache
from typing import Any, NamedTuple

from gmpy2 import mpfr, mpq

from cdtutor.descent.linesearch.inexact import LipschitzStep
from cdtutor.descent.linesearch.line import Line
from cdtutor.descent.linesearch.minimise import minimise
from cdtutor.descent.linesearch.search import Search
from cdtutor.descent.matrices import dot
from cdtutor.descent.methods import BY_NAME
from cdtutor.descent.methods.method import Move, Plan
from cdtutor.descent.solve import advance
from cdtutor.descent.stopping import Measure, measure
from cdtutor.marking.meaning.values import Curve, Sampler, slope
from cdtutor.notation.arithmetic import Undefined
from cdtutor.notation.numbers import ONE, ZERO, Number, Point, bits, nearest_fraction
from cdtutor.notation.shapes import Value
from cdtutor.problems.objective import Objective
from cdtutor.problems.problem import Problem

Rule = Callable[..., Number]  # a partial derivative, as a formula in all the variables

_LONGEST = 700  # bits of a fraction that is carried on
_NOTHING = 1e-25
_MOST_CUTS = 150
_MOST_CANDIDATES = 30


class Frame(NamedTuple):
    """What the student's unknown means: a step of `scale` times the direction, or the free coordinate itself."""

    scale: Number = ONE
    is_coordinate: bool = False


@dataclass(eq=False)
class Version:
    """Along the line, s is the step from `start`. `given` has the student's own values, by the names of their slots.

    `origin` is the version that ended the last round, and `rules` are their own formulas for the partial derivatives.
    """

    problem: Problem
    memory: Any
    start: Point
    origin: Version | None
    rules: Mapping[int, Rule] = field(default_factory=dict)
    quantities: Mapping[str, Value] = field(default_factory=dict)
    given: Mapping[str, Any] = field(default_factory=dict)
    known: Move | None = None

    @staticmethod
    def at_start(problem: Problem) -> Version:
        return Version(problem, None, problem.start, None, known=Move((), Plan(), None, problem.start))

    def having(self, **given: Any) -> Version:
        return replace(self, given={**self.given, **given}, known=self.move)

    @cached_property
    def following(self) -> Version:
        method, move = BY_NAME[self.problem.method], self.move._replace(point=self.point)
        memory = method.learn(self.memory, move) if self.origin else method.start(self.problem)
        origin = self if move.plan.ends_round else self.origin
        return Version(self.problem, memory, self.point, origin, self.rules)

    @cached_property
    def move(self) -> Move:
        if self.known:
            return self.known
        own = {"g": self.gradient} if self.rules else {}
        return advance(self.problem, self._within_bounds(), self.memory, {**own, **self.quantities})

    def _within_bounds(self) -> Point:
        """After a slip past a bound, the coordinate that is searched next starts from that bound."""
        inside = tuple(
            min(max(x, low), high) for x, (low, high) in zip(self.start, self.problem.bounds or (), strict=False)
        )
        if not inside or inside == self.start:
            return self.start
        line = advance(self.problem, inside, self.memory).plan.line
        return tuple(
            y if line and d else x
            for x, y, d in zip(self.start, inside, line.direction if line else inside, strict=True)
        )

    @cached_property
    def here(self) -> Number:
        """The solver's α at `start`."""
        return self.line.here + (0 if self.axis is None else self.start[self.axis] - self.search.start[self.axis])

    @property
    def sampler(self) -> Sampler:
        return Sampler(self.problem.objective)

    @property
    def search(self) -> Search:
        if self.move.search is None:
            raise Undefined
        return self.move.search

    @property
    def line(self) -> Line:
        return self.search.phi.line

    @cached_property
    def axis(self) -> int | None:
        direction = self.line.direction if self.move.search else ()
        moving = [i for i, d in enumerate(direction) if d]
        return moving[0] if len(moving) == 1 and direction[moving[0]] == 1 else None

    def step(self, frame: Frame, t: Number) -> Number:
        """The step that the student's unknown stands for."""
        return (t - (self.start[self.axis or 0] if frame.is_coordinate else 0)) * frame.scale

    def unknown(self, frame: Frame, s: Number) -> Number:
        return s / frame.scale + (self.start[self.axis or 0] if frame.is_coordinate else 0)

    def at(self, s: Number) -> Point:
        return tuple(x + s * d if d else x for x, d in zip(self.start, self.line.direction, strict=True))

    def phi(self, s: Number) -> Number:
        return self.given["phi"](s) if "phi" in self.given else self.problem.objective(self.at(s))

    def dphi(self, s: Number) -> Number:
        if "dphi" in self.given:
            return self.given["dphi"](s)
        if self.axis in self.rules and "phi" not in self.given:
            return self.rules[self.axis or 0](*self.at(s))
        return slope(self.phi, s)

    @cached_property
    def gradient(self) -> Point:
        return self.given.get("gradient") or tuple(self.partial(i)(*self.start) for i in range(len(self.start)))

    def partial(self, axis: int) -> Rule:
        return self.rules.get(axis) or _partial(self.problem.objective, axis)

    @cached_property
    def slope(self) -> Number:
        return self.given["slope"] if "slope" in self.given else self.dphi(ZERO)

    @cached_property
    def alpha(self) -> Number:
        """The step: the solver's, unless the student's own working leads elsewhere."""
        if "alpha" in self.given:
            return self.given["alpha"]
        line, choice = self.line, self.search.choice
        if choice.alpha is None:
            raise Undefined
        found = choice.alpha - self.here
        if self.move.plan.step or not (self.given.keys() & {"phi", "dphi", "slope"} or self.axis in self.rules):
            return found
        if isinstance(choice, LipschitzStep):
            found = -self.slope / choice.constant
        elif "slope" in self.given:
            found = -self.slope / slope(self.dphi, ZERO)
        else:
            found = root_near(self.dphi, found)
        return min(max(found, line.low - self.here), line.high - self.here)

    @property
    def by_formulas(self) -> list[Version]:
        """With α as gᵀg/dᵀHd, as −gᵀd/dᵀHd and as the root of φ′. On the right path they are the same."""
        quantities = self.move.quantities
        if "g" not in quantities or self.move.plan.step or self.given or not self.problem.objective.is_quadratic:
            return []
        g, d, bend = quantities["g"].value, self.line.direction, slope(self.dphi, ZERO)
        steps = (self.problem.sense * dot(g, g) / bend, -dot(g, d) / bend, self.stationary)
        return [self.having(alpha=step) for step in dict.fromkeys(steps) if abs(step - self.alpha) > _NOTHING]

    @cached_property
    def stationary(self) -> Number:
        """The root of φ′ that the search is about, which a bound or a fixed step may keep it from."""
        try:
            guess = self.search.alpha - self.here if self.search.alpha is not None else ZERO
            return root_near(self.dphi, guess)
        except Undefined:
            return self.alpha

    def candidates(self) -> list[Number]:
        """The steps to φ's stationary points, kinks and bounds."""
        survey = getattr(self.search.choice, "survey", None) or self.search.phi.survey()
        kinds = ("stationary", "kink", "bound", "edge")
        return [c.alpha - self.here for part in survey.parts for c in part if c.kind in kinds][:_MOST_CANDIDATES]

    @property
    def trials(self) -> list[Number]:
        """The steps that were halved, for each point that the method tried."""
        count = sum(name.startswith("Y") for name in self.move.quantities) if self.problem.halving else 0
        return [self.search.alpha * 2 ** (k + 1) for k in range(count)]

    @cached_property
    def best_step(self) -> Number:
        """What an exact search would find, where the problem's is not one."""
        if (alpha := minimise(self.search.phi, local=True).alpha) is None:
            raise Undefined
        return alpha - self.here

    @cached_property
    def point(self) -> Point:
        point: Point | None = self.given.get("point")
        if point is None:
            is_solvers = not self.move.search or not (self.given or self.rules)
            point = self.move.point if is_solvers else self.at(self.alpha)
        if point is None:
            raise Undefined
        return tuple(mpfr(x) if type(x) is mpq and bits(x) > _LONGEST else x for x in point)

    @cached_property
    def value(self) -> Number:
        return self.given["value"] if "value" in self.given else self.problem.objective(self.point)

    def measure(self, kind: str) -> Number:
        """Of the round that this move ends."""
        origin = self.origin or self
        if kind == self.problem.stop and "measure" in self.given:
            return self.given["measure"]
        if kind == "value":
            return abs(self.value - origin.value)
        if kind == "gradient" and self.rules and not self.problem.bounds:
            return Measure.of(kind, self.following.gradient).size
        return measure(self.problem, origin.point, self.point, kind).size


@lru_cache(maxsize=256)
def _partial(f: Objective, axis: int) -> Rule:
    return lambda *point: slope(lambda x: f((*point[:axis], x, *point[axis + 1 :])), point[axis])


def root_near(curve: Curve, guess: Number) -> Number:
    """Where the curve changes sign, as near the guess as may be."""
    here = curve(guess)
    if abs(here) < _NOTHING:
        return guess
    if (rise := curve(guess + 1) - here) and abs(curve(root := guess - here / rise)) < _NOTHING:
        return root
    ends = (guess + sign * mpq(4) ** k for k in range(-8, 12) for sign in (1, -1))
    if (far := next((end for end in ends if curve(end) * here <= 0), None)) is None:
        raise Undefined
    near, far, there = mpfr(guess), mpfr(far), curve(far)
    for count in range(_MOST_CUTS):  # by chords, and by halves where those stall
        cut = (near + far) / 2 if count % 4 == 3 else (near * there - far * here) / (there - here)
        if abs(height := curve(cut)) < _NOTHING or abs(far - near) < _NOTHING:
            break
        if height * there < 0:
            near, here = far, there
        else:
            here /= 2
        far, there = cut, height
    simple = nearest_fraction(cut, 10**6)
    return simple if abs(simple - cut) < 1e-14 else cut
