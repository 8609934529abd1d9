"""What comes before the search: f, its derivatives, and the method's own quantities."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from functools import lru_cache
from typing import Any

from gmpy2 import mpq

from cdtutor.descent.matrices import dot
from cdtutor.descent.methods.updates import Regression, update_of
from cdtutor.marking.judging.slots.slot import PLAN, Slot, holds_at
from cdtutor.marking.judging.steps import FAILURES, Step
from cdtutor.marking.judging.versions import Frame, Rule, Version, root_near
from cdtutor.marking.meaning.claims import Claim
from cdtutor.marking.meaning.rounding import Numbers
from cdtutor.marking.meaning.values import Term, flat, variable
from cdtutor.marking.reading.letters import stem
from cdtutor.notation.arithmetic import Undefined
from cdtutor.notation.numbers import Number
from cdtutor.notation.shapes import Value, shape
from cdtutor.problems.objective import objective_of
from cdtutor.problems.problem import Problem


class Objective(Slot):
    """f(x, y), as the question gives it."""

    stage, mistake = PLAN, "setting"

    def keys(self, step: Step, claim: Claim) -> Iterable[Any]:
        return [None] if step.index == 1 else []

    def of(self, version: Version, key: None) -> Numbers:
        return version.sampler.of_formula(lambda *point: version.problem.objective(point), len(version.start))

    def given(self, version: Version, key: None, term: Term) -> Version:
        variables = version.problem.variables
        if (formula := term.formula(variables)) is None:
            raise Undefined
        return _of_problem(version, replace(version.problem, objective=objective_of(formula, variables)))


class Datum(Objective):
    """A matrix, a vector or a number that the question gives."""

    def keys(self, step: Step, claim: Claim) -> Iterable[Any]:
        return [claim.letter] if step.index == 1 and _data(step.first).get(claim.letter) is not None else []

    def of(self, version: Version, key: Any) -> Numbers:
        return flat(_data(version)[key])

    def given(self, version: Version, key: Any, term: Term) -> Version:
        if term.shape != shape(_data(version)[key]):
            raise Undefined
        keys = {**version.problem.keys, "parameters": {**_data(version), key: term()}}
        return _of_problem(version, Problem.parse(**keys))


def _data(version: Version) -> Mapping[str, Value]:
    form = version.problem.objective.form
    return form.data if form else {}


def _of_problem(version: Version, problem: Problem) -> Version:
    origin = version.origin and replace(version.origin, problem=problem)
    return replace(version, problem=problem, origin=origin, known=None)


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
        ours = version.move.quantities.get(key.lstrip("-"))
        if not ours or term.shape != shape(ours.value):
            raise Undefined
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


class Residual(Slot):
    """b − Qx or y − Aw where the step starts, or the entry of b − Qx that the step is about. The key is its sign."""

    stage, earns, mistake = PLAN, "working", "quantity"

    def keys(self, step: Step, claim: Claim) -> Iterable[Any]:
        if not (step.has_search and step.run.problem.objective.form and claim.result):
            return []
        is_whole = claim.result.shape != (1, 1)
        return [(sign, is_whole) for sign in (1, -1) if is_whole or (step.first.axis is not None and sign > 0)]

    def of(self, version: Version, key: tuple[int, bool]) -> Numbers:
        sign, is_whole = key
        if not is_whole:
            return (-version.slope,)
        if (share := _own_share(version)) is None:
            return tuple(-sign * g for g in version.gradient)
        return tuple(sign * (r - own) for r, own in zip(version.move.quantities["r"].value, share, strict=True))

    def given(self, version: Version, key: tuple[int, bool], term: Term) -> Version:
        sign, is_whole = key
        if not is_whole:
            return version.having(slope=-term())
        if len(theirs := flat(term())) != len(self.of(version, key)):
            raise Undefined
        if (share := _own_share(version)) is not None:
            partial = tuple(sign * r + own for r, own in zip(theirs, share, strict=True))
            return replace(version, quantities={**version.quantities, "r": partial}, known=None)
        gradient = tuple(-sign * r for r in theirs)
        if "g" in version.move.quantities:
            return replace(version, quantities={**version.quantities, "g": gradient}, known=None)
        return version.having(gradient=gradient, slope=dot(gradient, version.line.direction))


def _own_share(version: Version) -> Numbers | None:
    """wⱼaⱼ, which a regression's partial residual has and its whole residual has not."""
    update, j = update_of(version.problem), version.axis or 0
    return tuple(version.start[j] * a for a in update.columns[j]) if isinstance(update, Regression) else None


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
