"""The places in a step that a claim may fill. Each knows its value there, and how to go on from the student's own."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from functools import lru_cache
from operator import sub
from typing import Any, ClassVar

from gmpy2 import mpq

from cdtutor.descent.linesearch.pieces import branch
from cdtutor.descent.matrices import dot
from cdtutor.marking.judging.steps import FAILURES, Step, attempted
from cdtutor.marking.judging.versions import Frame, Rule, Version, root_near
from cdtutor.marking.meaning.claims import Claim
from cdtutor.marking.meaning.rounding import Numbers, Range
from cdtutor.marking.meaning.values import Curve, Term, flat, slope, variable
from cdtutor.marking.reading.letters import stem
from cdtutor.notation.arithmetic import Reals, Undefined
from cdtutor.notation.numbers import ZERO, Number, distance, is_finite
from cdtutor.notation.tree import Name, Node, has_kink, names, substitute
from cdtutor.problems.objective import objective_of

PLAN, FUNCTION, DERIVATIVE, STEP, POINT, VALUE, TEST = range(7)  # the stages of a step, in order
_BESIDE = mpq(1, 10**6)
_KINDS = ("displacement", "max-norm", "value", "gradient")


class Slot:
    """`keys` tell apart the slots of one kind in a step: by the unknown's meaning, a coordinate or a name."""

    stage: ClassVar[int]
    earns: ClassVar[str] = ""  # `working`, `result` or `test`
    mistake: ClassVar[str] = "value"
    is_carried: ClassVar[bool] = True  # whether later work can go on from it

    def keys(self, step: Step, claim: Claim) -> Iterable[Any]:
        return [None] if step.has_search else []

    def of(self, version: Version, key: Any) -> Numbers:
        raise NotImplementedError

    def given(self, version: Version, key: Any, term: Term) -> Version:
        raise NotImplementedError

    def slipped(self, step: Step, key: Any, term: Term) -> list[Version]:
        """The versions that go on from a slip here."""
        versions = attempted(lambda version: self.given(version, key, term), step.versions)
        return attempted(lambda version: version.move and version, versions)

    def expected(self, step: Step, key: Any) -> Range | None:
        if (self, key) not in step.memo:
            values = attempted(lambda version: self.of(version, key), step.spread)
            step.memo[self, key] = Range.around(values) if values else None
        found: Range | None = step.memo[self, key]
        return found

    def fits(self, step: Step, key: Any, claim: Claim) -> bool:
        expected = self.expected(step, key)
        return expected is not None and claim.result is not None and claim.result.written.agrees(expected)

    def is_exactly(self, step: Step, key: Any, claim: Claim) -> bool:
        """Whether the claim adds no version to those that the step has."""
        numbers = claim.result.written.numbers if claim.result else ()
        expected = self.expected(step, key)
        if expected and expected.low is not expected.high:
            expected = Range.around(attempted(lambda version: self.of(version, key), step.spread[-1:]) or [()])
        return expected is not None and all(x is None or x == y for x, y in zip(numbers, expected.low, strict=False))


class Framed(Slot):
    """One that is in terms of the student's unknown."""

    def keys(self, step: Step, claim: Claim) -> Iterable[Any]:
        if claim.letter.startswith("#") and step.frames:
            return (
                step.frames[:2]
                if claim.letter == variable(step.first.axis or 0) and step.frames[0].is_coordinate
                else []
            )
        return step.frames


def _curve(version: Version, function: Curve, frame: Frame, factor: Number = 1) -> Numbers:
    return version.sampler.of_curve(lambda t: function(version.step(frame, t)) * factor)


def _theirs(version: Version, frame: Frame, term: Term, factor: Number = 1) -> Curve:
    return lambda s: term(version.unknown(frame, s)) / factor


class Objective(Slot):
    """f(x, y), as the question gives it."""

    stage, mistake = PLAN, "setting"

    def keys(self, step: Step, claim: Claim) -> Iterable[Any]:
        return [None] if step.index == 1 else []

    def of(self, version: Version, key: None) -> Numbers:
        return version.sampler.of_formula(lambda *point: version.problem.objective(point), len(version.start))

    def given(self, version: Version, key: None, term: Term) -> Version:
        variables = version.problem.variables
        formula = substitute(term.node, {variable(i): Name(name) for i, name in enumerate(variables)})
        if term.sources or term.uses_f or not names(formula) <= set(variables):
            raise Undefined
        problem = replace(version.problem, objective=objective_of(formula, variables))
        return replace(
            version, problem=problem, origin=version.origin and replace(version.origin, problem=problem), known=None
        )


class Formula(Slot):
    """∂f/∂xᵢ, or an equation that says that it is zero: for every round at once."""

    stage, earns, mistake = PLAN, "formula", "derivative"

    def keys(self, step: Step, claim: Claim) -> Iterable[Any]:
        if claim.coordinate is not None and claim.name and claim.name.primes:
            return [claim.coordinate] if step.index else []
        # An equation is first taken for the derivative by the variable that it is solved for.
        return sorted(range(len(step.first.start)), key=lambda i: i != claim.coordinate) if step.index else []

    def of(self, version: Version, key: int) -> Numbers:
        return version.sampler.of_formula(version.partial(key), len(version.start))

    def fits(self, step: Step, key: int, claim: Claim) -> bool:
        if super().fits(step, key, claim) or not claim.result or not self.expected(step, key):
            return claim.result is not None and self.expected(step, key) is not None
        if claim.name and claim.name.primes:
            return False
        # An equation may be scaled or solved, so it need only hold where the derivative is zero.
        zeros = _zeros(step.first.partial(key), key, step.run.problem.start)
        return bool(zeros) and all(holds_at(claim, point) for point in zeros)

    def is_exactly(self, step: Step, key: int, claim: Claim) -> bool:
        return True

    def given(self, version: Version, key: int, term: Term) -> Version:
        return replace(version, rules={**version.rules, key: term}, known=None)


class Update(Formula):
    """The best xᵢ, as a formula in the others that stands alone."""

    def keys(self, step: Step, claim: Claim) -> Iterable[Any]:
        is_general = claim.result and claim.result.letters[0][0] == "#" and not claim.name
        return range(len(step.first.start)) if step.index and is_general else []

    def fits(self, step: Step, key: int, claim: Claim) -> bool:
        zeros = _zeros(step.first.partial(key), key, step.run.problem.start)
        return bool(zeros) and claim.letter != variable(key) and all(holds_at(claim, x, x[key]) for x in zeros)


@lru_cache(maxsize=256)
def _zeros(partial: Rule, axis: int, start: tuple[Number, ...]) -> list[tuple[Number, ...]]:
    """Two irregular points where a partial derivative is zero, or none."""

    def zero(near: tuple[Number, ...]) -> tuple[Number, ...]:
        x = root_near(lambda x: partial(*near[:axis], x, *near[axis + 1 :]), near[axis])
        return (*near[:axis], x, *near[axis + 1 :])

    try:
        return [zero(tuple(x + mpq(k + i, 7) for i, x in enumerate(start))) for k in (1, 5)]
    except FAILURES:
        return []


class Gradients(Slot):
    """∇f, for every round at once."""

    stage, earns, mistake = PLAN, "formula", "derivative"

    def of(self, version: Version, key: None) -> Numbers:
        return version.sampler.of_formula(
            lambda *x: tuple(version.partial(i)(*x) for i in range(len(x))), len(version.start)
        )

    def given(self, version: Version, key: None, term: Term) -> Version:
        rules = {i: lambda *point, i=i: term(*point)[i] for i in range(len(version.start))}
        return replace(version, rules=rules, known=None)


class Quantity(Slot):
    """g, β, d, H, Δₘ, or whatever else the method works out before its search."""

    stage, earns, mistake = PLAN, "working", "quantity"

    def keys(self, step: Step, claim: Claim) -> Iterable[Any]:
        shape = len(claim.result.written.numbers) if claim.result else 0
        found = [name for name, each in step.first.move.quantities.items() if len(flat(each.value)) == shape]
        return found + ["-d"] * ("d" in found and "H" in step.first.move.quantities)  # H⁻¹g

    def of(self, version: Version, key: str) -> Numbers:
        if key[0] == "-":
            return tuple(-x for x in self.of(version, key[1:]))
        if key not in version.move.quantities:
            raise Undefined
        return flat(version.move.quantities[key].value)

    def given(self, version: Version, key: str, term: Term) -> Version:
        given = {key[1:]: tuple(-x for x in term())} if key[0] == "-" else {key: term()}
        return replace(version, quantities={**version.quantities, **given}, known=None)

    def is_named(self, step: Step, key: str, claim: Claim) -> bool:
        """Whether the student calls it what the book does."""
        usual = {"gradient": "g", "direction": "dS", "matrix": "H"}.get(claim.role, "")
        return key in usual or (
            claim.name is not None and claim.role == "number" and claim.name.name.startswith(stem(key))
        )


class Direction(Slot):
    """Sᵢ, forwards, backwards or of length 1."""

    stage, mistake, is_carried = PLAN, "wrong-coordinate", False

    def keys(self, step: Step, claim: Claim) -> Iterable[Any]:
        return [frame for frame in step.frames if not frame.is_coordinate]

    def of(self, version: Version, key: Frame) -> Numbers:
        return tuple(d * key.scale for d in version.line.direction)


class Gradient(Slot):
    """∇f where the step starts."""

    stage, earns, mistake = PLAN, "working", "derivative"

    def keys(self, step: Step, claim: Claim) -> Iterable[Any]:
        return [None] if step.index and "g" not in step.first.move.quantities else []

    def of(self, version: Version, key: None) -> Numbers:
        return version.gradient

    def given(self, version: Version, key: None, term: Term) -> Version:
        return version.having(gradient=term(), slope=dot(term(), version.line.direction))


class Slope(Slot):
    """φ′(0) = ∇f·d, where the step starts."""

    stage, earns, mistake = PLAN, "working", "derivative"

    def keys(self, step: Step, claim: Claim) -> Iterable[Any]:
        return [None] if step.has_search and claim.coordinate in (None, step.first.axis) else []

    def of(self, version: Version, key: None) -> Numbers:
        return (version.slope,)

    def given(self, version: Version, key: None, term: Term) -> Version:
        return version.having(slope=term())


class Partial(Slot):
    """∂f/∂xᵢ where the step starts, by any variable."""

    stage, mistake = PLAN, "derivative"

    def keys(self, step: Step, claim: Claim) -> Iterable[Any]:
        every = range(len(step.first.start)) if claim.coordinate is None else [claim.coordinate]
        return every if step.index else []

    def of(self, version: Version, key: int) -> Numbers:
        return (version.gradient[key],)

    def given(self, version: Version, key: int, term: Term) -> Version:
        gradient = (*version.gradient[:key], term(), *version.gradient[key + 1 :])
        return replace(version, quantities={**version.quantities, "g": gradient}, known=None).having(gradient=gradient)


class Curvature(Slot):
    """φ″ at the minimiser."""

    stage, mistake, is_carried = DERIVATIVE, "derivative", False

    def of(self, version: Version, key: None) -> Numbers:
        return (slope(version.dphi, ZERO if version.search.alpha is None else version.alpha),)


class Bend(Framed):
    """φ″(α)"""

    stage, is_carried = DERIVATIVE, False

    def of(self, version: Version, key: Frame) -> Numbers:
        return _curve(version, lambda s: slope(version.dphi, s), key, key.scale**2)


class Line(Framed):
    """X(α) = X + αd"""

    stage, mistake = FUNCTION, "substitution"

    def of(self, version: Version, key: Frame) -> Numbers:
        return version.sampler.of_curve(lambda t: version.at(version.step(key, t)))

    def given(self, version: Version, key: Frame, term: Term) -> Version:
        return version.having(phi=lambda s: version.problem.objective(term(version.unknown(key, s))))


class Restriction(Framed):
    """φ(α) = f(X + αd)"""

    stage, earns, mistake = FUNCTION, "working", "substitution"

    def of(self, version: Version, key: Frame) -> Numbers:
        return _curve(version, version.phi, key)

    def given(self, version: Version, key: Frame, term: Term) -> Version:
        theirs = _theirs(version, key, term)
        constant = ZERO if term.has_constant else version.phi(ZERO) - theirs(ZERO)
        return version.having(phi=lambda s: theirs(s) + constant)


class Derivative(Framed):
    """φ′(α)"""

    stage, earns, mistake = DERIVATIVE, "working", "derivative"

    def of(self, version: Version, key: Frame) -> Numbers:
        return _curve(version, version.dphi, key, key.scale)

    def given(self, version: Version, key: Frame, term: Term) -> Version:
        return version.having(dphi=_theirs(version, key, term, key.scale))


class Equation(Derivative):
    """φ′(α) = 0 in any form, so long as it holds where φ′ is zero."""

    def of(self, version: Version, key: Frame) -> Numbers:
        return (version.unknown(key, version.stationary),)

    def fits(self, step: Step, key: Frame, claim: Claim) -> bool:
        root = self.expected(step, key)
        return root is not None and claim.result is not None and _holds(claim.result, root)

    def is_exactly(self, step: Step, key: Frame, claim: Claim) -> bool:
        term = claim.result
        assert term
        return all(abs(x) < 1e-20 for x in attempted(lambda version: term(*self.of(version, key)), step.versions[-1:]))


def _holds(difference: Term, within: Range) -> bool:
    """Whether an equation, at the digits written, has a root in this range."""
    zero = Range((ZERO,), (ZERO,))
    try:
        ends = [difference.at(*end) for end in {within.low, within.high}]
    except FAILURES:
        return False
    return ends[0].numbers[0] * ends[-1].numbers[0] < 0 or any(end.agrees(zero) for end in ends)


class Piece(Framed):
    """φ or φ′ on one side of a kink."""

    stage, earns, is_carried = DERIVATIVE, "working", False

    def keys(self, step: Step, claim: Claim) -> Iterable[Any]:
        orders = {"restriction": (0,), "derivative": (1,), "curve": (0, 1), "equation": (2,)}[claim.role]
        count = len(_pieces(step.first)) if step.has_search else 0
        return [(frame, i, order) for frame in super().keys(step, claim) for i in range(count) for order in orders]

    def of(self, version: Version, key: tuple[Frame, int, int]) -> Numbers:
        frame, index, order = key
        if index >= len(pieces := _pieces(version)):
            raise Undefined
        piece = pieces[index]
        if order == 2:
            return (version.unknown(frame, root_near(lambda s: slope(piece, s), ZERO)),)
        return (
            _curve(version, lambda s: slope(piece, s), frame, frame.scale) if order else _curve(version, piece, frame)
        )

    def fits(self, step: Step, key: tuple[Frame, int, int], claim: Claim) -> bool:
        if key[2] < 2:
            return super().fits(step, key, claim)
        root = self.expected(step, key)
        return root is not None and claim.result is not None and _holds(claim.result, root)


def _pieces(version: Version) -> list[Curve]:
    f = version.problem.objective
    if not has_kink(f.formula):
        return []

    def values(s: Number) -> Mapping[str, Number]:
        return dict(zip(f.variables, version.at(s), strict=True))

    def piece(formula: Node) -> Curve:
        return lambda s: Reals(values(s))(formula)

    sides = (s + beside for s in version.candidates("kink") for beside in (-_BESIDE, _BESIDE))
    return list(map(piece, dict.fromkeys(branch(f.formula, values(s)) for s in sides)))


class Candidate(Framed):
    """A root of φ′, a kink or a bound, which may not be the minimiser."""

    stage, is_carried = DERIVATIVE, False

    def keys(self, step: Step, claim: Claim) -> Iterable[Any]:
        frames = [frame for frame in super().keys(step, claim) if frame.scale > 0]
        frames = frames[:1] if claim.role == "coordinate" else frames
        return [(frame, i) for frame in frames for i in range(len(self._steps(step, step.first)))]

    def _steps(self, step: Step, version: Version) -> list[Number]:
        if (memo := (self, id(version))) not in step.memo:
            curves = [version.dphi, *(lambda s, piece=piece: slope(piece, s) for piece in _pieces(version))]
            roots = [root for curve in curves for root in attempted(lambda _, c=curve: root_near(c, ZERO), [version])]  # type: ignore[misc]
            is_plain = version.problem.objective.is_quadratic and not version.problem.bounds
            step.memo[memo] = (
                roots[
                    : bool(
                        version.move.plan.step or version.problem.line_search != "exact" or version.search.alpha is None
                    )
                ]
                if is_plain
                else [*roots, *version.candidates()]
            )
        return list(step.memo[memo])

    def expected(self, step: Step, key: tuple[Frame, int]) -> Range | None:
        frame, index = key
        found = attempted(
            lambda v: [(v.unknown(frame, s),) for s in self._steps(step, v)[index : index + 1]], step.versions
        )
        values = [value for each in found for value in each]
        return Range.around(values) if values else None

    def fits(self, step: Step, key: tuple[Frame, int], claim: Claim) -> bool:
        if claim.role != "equation":
            return super().fits(step, key, claim)
        root = self.expected(step, key)
        return root is not None and claim.result is not None and _holds(claim.result, root)


class Probe(Slot):
    """φ, φ′ or φ″ at some value of the unknown."""

    stage, is_carried = FUNCTION, False

    def keys(self, step: Step, claim: Claim) -> Iterable[Any]:
        order = claim.name.primes if claim.name else 0
        return [(frame, claim.argument(), order) for frame in step.frames] if claim.argument and order < 3 else []

    def of(self, version: Version, key: tuple[Frame, Number, int]) -> Numbers:
        frame, t, order = key
        curve = (version.phi, version.dphi, lambda s: slope(version.dphi, s))[order]
        return (curve(version.step(frame, t)) * frame.scale**order,)

    def expected(self, step: Step, key: tuple[Frame, Number, int]) -> Range | None:
        values = attempted(lambda version: self.of(version, key), step.versions)
        return Range.around(values) if values else None


class Alpha(Framed):
    """α, the minimiser on the line."""

    stage, earns, mistake = STEP, "result", "solving"

    def of(self, version: Version, key: Frame) -> Numbers:
        return (version.unknown(key, version.alpha),)

    def given(self, version: Version, key: Frame, term: Term) -> Version:
        return version.having(alpha=version.step(key, term()))


class Coordinate(Slot):
    """A coordinate that the step has moved."""

    stage, earns, mistake = POINT, "result", "solving"

    def keys(self, step: Step, claim: Claim) -> Iterable[Any]:
        every = range(len(step.first.start)) if claim.coordinate is None else [claim.coordinate]
        return [i for i in every if self._is_meant(step, i)]

    def _is_meant(self, step: Step, index: int) -> bool:
        return bool(step.index) and step.first.axis in (None, index)

    def of(self, version: Version, key: int) -> Numbers:
        return (version.point[key],)

    def given(self, version: Version, key: int, term: Term) -> Version:
        return version.having(point=(*version.point[:key], term(), *version.point[key + 1 :]))


class Kept(Coordinate):
    """A coordinate that the step has left as it was."""

    earns, mistake = "", "point"

    def _is_meant(self, step: Step, index: int) -> bool:
        return not super()._is_meant(step, index)


class Fixed(Coordinate):
    """A coordinate that is held fixed, as it is put into f."""

    stage, earns, mistake = PLAN, "", "substitution"

    def _is_meant(self, step: Step, index: int) -> bool:
        return step.first.axis not in (None, index)

    def of(self, version: Version, key: int) -> Numbers:
        return (version.start[key],)

    def given(self, version: Version, key: int, term: Term) -> Version:
        start = (*version.start[:key], term(), *version.start[key + 1 :])
        return version.having(phi=replace(version, start=start, known=version.move, given={}).phi)


class Point(Slot):
    """X, where the step ends."""

    stage, earns, mistake = POINT, "result", "point"

    def keys(self, step: Step, claim: Claim) -> Iterable[Any]:
        return [None]

    def of(self, version: Version, key: None) -> Numbers:
        return version.point

    def given(self, version: Version, key: None, term: Term) -> Version:
        return version.having(point=flat(term()))

    def slipped(self, step: Step, key: None, term: Term) -> list[Version]:
        """The coordinates that are right may still be kept unrounded."""
        expected, written = self.expected(step, key), term.written.numbers
        wrong = set(term.written.differences(expected)) if expected and self is REACHED else None
        if wrong is None:
            return super().slipped(step, key, term)

        def mixed(version: Version) -> Version:
            return version.having(point=tuple(written[i] if i in wrong else x for i, x in enumerate(version.point)))

        versions = [*attempted(mixed, step.versions), *super().slipped(step, key, term)[-1:]]
        return list({version.point: version for version in versions}.values())


class Value(Point):
    """f(X)"""

    stage, earns, mistake = VALUE, "", "value"

    def of(self, version: Version, key: None) -> Numbers:
        return (version.value,)

    def given(self, version: Version, key: None, term: Term) -> Version:
        return version.having(value=term())


class Height(Value):
    """φ(α), by the student's own φ."""

    def keys(self, step: Step, claim: Claim) -> Iterable[Any]:
        return [None] if step.slipped and "phi" in step.first.given else []

    def of(self, version: Version, key: None) -> Numbers:
        return (version.phi(version.alpha),)

    def is_exactly(self, step: Step, key: None, claim: Claim) -> bool:
        return False


class Measure(Slot):
    """What the stopping rule compares with ε."""

    stage, earns, mistake = TEST, "test", "norm"

    def keys(self, step: Step, claim: Claim) -> Iterable[Any]:
        rule = step.first.problem.stop
        return [rule] if step.ends_round and (step.index or rule == "gradient") else []

    def of(self, version: Version, key: str) -> Numbers:
        return (version.measure(key),)

    def given(self, version: Version, key: str, term: Term) -> Version:
        return version.having(measure=term())

    def fits(self, step: Step, key: str, claim: Claim) -> bool:
        return super().fits(step, key, claim) or (claim.result is None and self.expected(step, key) is not None)


class Change(Slot):
    """How far the point or f has moved, in the step or in the round, by any measure."""

    stage, mistake, is_carried = VALUE, "norm", False

    def keys(self, step: Step, claim: Claim) -> Iterable[Any]:
        if not step.index or not claim.result:
            return []
        kinds = ["vector"] if claim.result.shape != (1, 1) else [*_KINDS, "fall", "rise", *range(len(step.first.start))]
        moved = [kind for kind in kinds if isinstance(kind, str) or step.first.axis in (None, kind)]
        return [(kind, False) for kind in moved] + [(kind, True) for kind in kinds if step.ends_round]

    def of(self, version: Version, key: tuple[str | int, bool]) -> Numbers:
        kind, whole = key
        start = version.origin.point if whole and version.origin else version.start
        shift = tuple(map(sub, version.point, start, strict=False))
        match kind:
            case int():
                return (shift[kind],)
            case "vector":
                return shift
            case "displacement":
                return (distance(version.point, start),)
            case "max-norm":
                return (max(map(abs, shift)),)
            case "gradient":
                return (version.measure(kind),)
        fall = version.problem.objective(start) - version.value
        return (abs(fall) if kind == "value" else fall if kind == "fall" else -fall,)


class Holds(Slot):
    """An equation that is true where the step ends."""

    stage, is_carried = POINT, False

    def keys(self, step: Step, claim: Claim) -> Iterable[Any]:
        return [None] if claim.letter.startswith("#") or claim.role == "formula" else []

    def fits(self, step: Step, key: None, claim: Claim) -> bool:
        return any(attempted(lambda version: holds_at(claim, version.point), step.versions))

    def expected(self, step: Step, key: None) -> Range | None:
        return None


def holds_at(claim: Claim, point: tuple[Number, ...], value: Number = ZERO) -> bool:
    term = claim.result
    if term is None or not "".join(term.letters).startswith("#") or not all(map(is_finite, point)):
        return False
    try:
        return term.at(*(point[int(letter[1:])] for letter in term.letters)).agrees(Range((value,), (value,)))
    except FAILURES:
        return False


OBJECTIVE, FORMULA, GRADIENTS, QUANTITY = Objective(), Formula(), Gradients(), Quantity()
DIRECTION, GRADIENT, SLOPE, PARTIAL, CURVATURE = Direction(), Gradient(), Slope(), Partial(), Curvature()
BEND, UPDATE = Bend(), Update()
LINE, RESTRICTION, DERIVED, EQUATION, PIECE = Line(), Restriction(), Derivative(), Equation(), Piece()
CANDIDATE, PROBE, ALPHA, COORDINATE, KEPT, FIXED = Candidate(), Probe(), Alpha(), Coordinate(), Kept(), Fixed()
REACHED, LEVEL, HEIGHT, MEASURE, CHANGE, HOLDS = Point(), Value(), Height(), Measure(), Change(), Holds()

# For each role: the slots that a claim is taken to be, and those that it may also be, if it fits them.
SLOTS: dict[str, tuple[tuple[Slot, ...], tuple[Slot, ...]]] = {
    "objective": ((OBJECTIVE,), (FORMULA, UPDATE)),
    "formula": ((FORMULA,), (HOLDS,)),
    "gradients": ((GRADIENTS,), ()),
    "restriction": ((RESTRICTION,), (PIECE,)),
    "derivative": ((DERIVED,), (PIECE,)),
    "curve": ((RESTRICTION, DERIVED), (PIECE, BEND, UPDATE)),
    "field": ((), (GRADIENTS,)),
    "equation": ((EQUATION,), (PIECE, CANDIDATE, HOLDS)),
    "line": ((LINE,), ()),
    "point": ((REACHED,), (DIRECTION, QUANTITY, CHANGE, GRADIENT)),
    "coordinate": ((COORDINATE, KEPT, FIXED), (CANDIDATE,)),
    "step": ((ALPHA,), (CANDIDATE, QUANTITY)),
    "value": ((LEVEL, HEIGHT), (QUANTITY,)),
    "probe": ((PROBE,), ()),
    "slope": ((SLOPE, PARTIAL), (QUANTITY,)),
    "curvature": ((CURVATURE,), ()),
    "gradient": ((QUANTITY, GRADIENT), ()),
    "direction": ((QUANTITY, DIRECTION), (REACHED, CHANGE)),
    "matrix": ((QUANTITY,), ()),
    "test": ((MEASURE,), ()),
    "distance": ((MEASURE,), (CHANGE, QUANTITY)),
    "change": ((CHANGE,), ()),
    "quantity": ((QUANTITY,), ()),
    "number": ((QUANTITY,), (LEVEL, MEASURE, ALPHA, SLOPE, CHANGE)),
    "vector": ((QUANTITY,), (REACHED, GRADIENT, DIRECTION, CHANGE)),
}


def is_at(claim: Claim, where: Range) -> bool:
    """Whether the claim gives these numbers, or is an equation that holds at them."""
    if claim.result is None:
        return False
    return _holds(claim.result, where) if claim.role == "equation" else claim.result.written.agrees(where)
