"""A problem: what to minimise, from where, by which variant of the method, and when to stop."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, fields, replace
from functools import cached_property
from os import PathLike
from pathlib import Path
from typing import Any

from gmpy2 import mpq

from cdtutor.errors import InputError, Listed
from cdtutor.notation.arithmetic import Undefined
from cdtutor.notation.numbers import (
    INFINITY,
    ONE,
    WORKING_DIGITS,
    ZERO,
    Number,
    Point,
    is_rounded,
    magnitude,
    precision,
)
from cdtutor.notation.reading import read_name
from cdtutor.notation.rings import to_ring
from cdtutor.problems import values
from cdtutor.problems.conflicts import check_keys
from cdtutor.problems.exam import Part, read_parts, read_points
from cdtutor.problems.keys import BY_GRADIENT, IN_A_PROBLEM, KEYS, known
from cdtutor.problems.methods import read_methods
from cdtutor.problems.objective import Objective, read_objective
from cdtutor.problems.parameters import Interval, Parameters
from cdtutor.problems.tables import Listing, check_single, listing, opened

MAX_ROUNDS = 10_000
SMALLEST_EPS = mpq(1, 10**100)
DEFAULT_EPS = mpq(1, 100)
UNBOUNDED = (-INFINITY, INFINITY)


@dataclass(frozen=True)
class Rubric:
    """Marks for a search's working and result in the first `rounds`, a later round, and a stopping test."""

    working: Number = ONE
    result: Number = ONE
    round: Number = ONE
    test: Number = ONE
    rounds: int = 2


@dataclass(frozen=True, eq=False)
class Problem:
    """Build one with `parse` or `load`. `docs/problems.md` describes each field under its key."""

    objective: Objective
    start: Point
    method: str
    eps: Number | None
    rounds: int
    stop: str
    strict: bool
    alpha: str
    order: tuple[int, ...]  # indices into `directions`
    rule: str
    seed: int
    weights: tuple[Number, ...]
    line_search: str
    lipschitz: tuple[Number, ...] | None
    step: Number | None
    halving: bool
    bounds: tuple[Interval, ...] | None
    directions: tuple[Point, ...]
    along_axes: bool
    marks: Rubric
    places: int | None
    title: str | None
    text: str | None
    points: Number | None  # for the calculation alone
    parts: tuple[Part, ...]
    id: str | None
    student: str | None
    digits: int  # the working precision, once exact arithmetic ends
    keys: Mapping[str, Any] = field(repr=False)  # as they were given
    folder: Path | None = None  # that of its file, where the pictures in its text are

    @property
    def variables(self) -> tuple[str, ...]:
        return self.objective.variables

    @property
    def tolerance(self) -> Number:
        """ε, or its default where something needs one and the problem has none."""
        return self.eps or DEFAULT_EPS

    @cached_property
    def maximise(self) -> bool:
        return self.objective.maximise

    @cached_property
    def sense(self) -> int:
        """The sign that makes f something to minimise."""
        return -1 if self.maximise else 1

    @cached_property
    def minimising(self) -> Problem:
        """The same problem as a minimisation."""
        return replace(self, objective=self.objective.negated) if self.maximise else self

    @property
    def is_golden(self) -> bool:
        return self.line_search in ("golden", "golden-reuse")

    @property
    def is_weighted(self) -> bool:
        """Whether the teacher has said what it is worth."""
        return bool(self.points or self.parts)

    @staticmethod
    def parse(objective: Any = None, **keys: Any) -> Problem:
        """From a formula (text or SymPy) and any keys. Raises `InputError`."""
        return _read({"objective": objective, **keys}, None)

    @staticmethod
    def load(path: str | PathLike[str], *, encoding: str | None = None, **overrides: Any) -> Problem:
        """From a TOML file that holds one problem."""
        with opened(Path(path), encoding) as table:
            found = listing(table, overrides)
            problems = problems_of(found, Path(path).parent)
        check_single(found.ids, [problem.student for problem in problems])
        return problems[0]

    def __reduce__(self) -> tuple[Any, ...]:
        return _read, (dict(self.keys), self.folder)


def read_function(keys: Mapping[str, Any]) -> Objective:
    """f alone, for showing how it is read before there is a start."""
    with precision():
        return _Reader(known(keys, IN_A_PROBLEM)).objective()


def problems_of(found: Listing, folder: Path | None) -> tuple[Problem, ...]:
    return found.read(lambda keys: _read(keys, folder))


def _read(keys: Mapping[str, Any], folder: Path | None) -> Problem:
    with precision(3 * WORKING_DIGITS):
        return _Reader(known(keys, IN_A_PROBLEM)).problem(folder)


class _Reader:
    def __init__(self, keys: dict[str, Any]) -> None:
        self.keys = keys

    def get[T](self, key: str, read: Callable[[Any], T], default: T) -> T:
        try:
            return read(self.keys[key]) if key in self.keys else default
        except InputError as error:
            raise error.at(key=key) from None
        except RecursionError:
            raise InputError("limit.nesting", limit=100).at(key=key) from None

    def required[T](self, key: str, read: Callable[[Any], T]) -> T:
        if (value := self.get(key, read, None)) is None:
            raise InputError(f"key.no-{key}")
        return value

    def choice(self, key: str, default: str | None = None) -> str:
        choices = KEYS[key].choices
        return self.get(key, lambda value: values.choice(value, choices), default or choices[0])

    def problem(self, folder: Path | None) -> Problem:
        f = self.objective()
        count = len(f.variables)
        start = self.required("start", lambda value: _point(value, f))
        axes = tuple(tuple(ONE if i == j else ZERO for j in range(count)) for i in range(count))
        directions = self.get("directions", lambda value: _directions(value, f), axes)
        along_axes = "directions" not in self.keys
        method = self.get("method", _method, "coordinate")
        eps = self.get("eps", _tolerance, None if "rounds" in self.keys or f.symbols else DEFAULT_EPS)
        lipschitz = self.get(
            "lipschitz", lambda value: _positives(value, 1 if method == "steepest" else len(directions)), None
        )
        sizes = [magnitude(x) for x in start if x]
        problem = Problem(
            objective=f,
            start=start,
            method=method,
            eps=eps,
            rounds=self.get("rounds", lambda value: values.whole(value, 1, MAX_ROUNDS), 2 if f.symbols else 1000),
            stop=self.choice("stop", "gradient" if method in BY_GRADIENT else None),
            strict=self.get("strict", values.boolean, False),
            alpha=self.choice("alpha", None if along_axes and method == "coordinate" else "step"),
            order=self.get("order", lambda value: _order(value, f), tuple(range(len(directions)))),
            rule=self.choice("rule"),
            seed=self.get("seed", lambda value: values.whole(value, 0, 2**64), 0),
            weights=self.get("weights", lambda value: _positives(value, len(directions)), (ONE,) * len(directions)),
            line_search=self.choice("line_search", "lipschitz" if lipschitz else None),
            lipschitz=lipschitz,
            step=self.get("step", values.positive, None),
            halving=self.get("halving", values.boolean, False),
            bounds=self.get("bounds", lambda value: _bounds(value, f, start), None),
            directions=directions,
            along_axes=along_axes,
            marks=self.get("marks", _rubric, Rubric()),
            places=self.get("places", lambda value: values.whole(value, 0, 30), None),
            title=self.get("title", values.text, None),
            text=self.get("text", values.markdown, None),
            points=self.get("points", read_points, None),
            parts=self.get("part", read_parts, ()),
            id=self.get("id", values.text, None),
            student=self.get("student", values.text, None),
            digits=max(WORKING_DIGITS, 40 - 2 * magnitude(eps or ONE)) + max([0, *sizes]),
            keys=self.keys,
            folder=folder,
        )
        check_keys(problem)
        return problem

    def objective(self) -> Objective:
        parameters = self.get("parameters", Parameters, Parameters())
        variables: tuple[str, ...] = self.get("variables", values.names, ())
        return self.required("objective", lambda source: read_objective(source, variables, parameters, self.size))

    def size(self) -> int | None:
        """The length of the start. If that cannot be read, it is refused once the variables are known."""
        try:
            return len(values.coordinates(self.keys["start"])) if "start" in self.keys else None
        except InputError, RecursionError:
            return None


def _method(value: Any) -> str:
    first, *others = read_methods(value)
    if others:
        raise InputError("methods:conflict.several")
    return first


def _point(value: Any, f: Objective) -> Point:
    point = values.coordinates(value, f.variables)
    point = _sized(point * len(f.variables) if f.form and len(point) == 1 else point, f)
    try:
        f(point)
    except Undefined:
        raise InputError("start.outside-domain") from None
    return point


def _sized(point: Point, f: Objective) -> Point:
    if len(point) != len(f.variables):
        raise InputError("start.length", given=len(point), count=len(f.variables), variables=Listed(f.variables))
    return point


def _tolerance(value: Any) -> Number:
    eps = _rational(values.tolerance(value))
    if eps < SMALLEST_EPS:
        raise InputError("limit.eps")
    return eps


def _rational(value: Number) -> Number:
    if is_rounded(value):
        raise InputError("value.irrational")
    return value


def _positives(value: Any, count: int) -> tuple[Number, ...]:
    result = values.numbers(value, count if count > 1 else None)  # 2,2 is never taken for 2.2
    if len(result) != count or min(result) <= 0:
        raise InputError("value.not-positives", count=count)
    return result


def _directions(value: Any, f: Objective) -> tuple[Point, ...]:
    from sympy import QQ
    from sympy.polys.matrices import DomainMatrix

    count = len(f.variables)
    directions = tuple(_sized(tuple(map(_rational, row)), f) for row in values.vectors(value, count))
    if not 0 < len(directions) <= 2 * count + 2 or not all(map(any, directions)):
        raise InputError("value.not-directions", most=2 * count + 2)
    if DomainMatrix([list(map(to_ring, row)) for row in directions], (len(directions), count), QQ).rank() < count:
        raise InputError("value.not-spanning", count=count)
    return directions


def _order(value: Any, f: Objective) -> tuple[int, ...]:
    order = values.names(value)
    if set(order) != set(f.variables):
        raise InputError("value.not-an-order", variables=Listed(f.variables))
    return tuple(map(f.variables.index, order))


def _bounds(value: Any, f: Objective, start: Point) -> tuple[Interval, ...] | None:
    bounds = [UNBOUNDED] * len(start)
    for written, ends in values.ranges(value).items():
        given = read_name(written)
        for name in f.variables if f.form and given == f.form.unknown else (given,):
            if name not in f.variables:
                raise InputError("value.not-a-variable", name=written, variables=Listed(f.variables))
            index = f.variables.index(name)
            low, high = bounds[index] = values.interval(ends)
            if not low <= start[index] <= high:
                raise InputError("start.outside-bounds", name=name).at(key="start")
    return tuple(bounds) if set(bounds) != {UNBOUNDED} else None


def _rubric(value: Any) -> Rubric:
    given = known(values.table(value), (item.name for item in fields(Rubric)))
    rounds = values.whole(given.pop("rounds", 2), 0, MAX_ROUNDS)
    marks = {name: _rational(values.number(mark)) for name, mark in given.items()}
    rubric = Rubric(**marks, rounds=rounds)
    if any(mark < 0 for mark in marks.values()) or not (rubric.working + rubric.result if rounds else rubric.round):
        raise InputError("value.not-marks")
    return rubric
