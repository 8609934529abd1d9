"""The value of an expression in which every name has been resolved: numbers, or a function of its letters."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from operator import mul

from gmpy2 import mpq

from cdtutor.errors import InputError
from cdtutor.marking.meaning.rounding import Nudge, Numbers, Written
from cdtutor.marking.reading.statements import Side
from cdtutor.notation.arithmetic import Undefined, too_large
from cdtutor.notation.linear import LinearAlgebra
from cdtutor.notation.numbers import ONE, ZERO, Number, is_finite
from cdtutor.notation.shapes import Value, as_column, entrywise, is_array, rows, shape
from cdtutor.notation.tree import Brackets, Call, Name, Node, Num, Power, Transposed, is_list, names, substitute, walk
from cdtutor.problems.objective import Objective

Curve = Callable[[Number], Value]

_H = mpq(1, 10**15)
_HIGHEST_DEGREE = 8
_IRREGULAR = tuple(mpq(n, 71) for n in (93, 29, -26, 263, -164, 1638, 187, -311, 134))


def variable(index: int) -> str:
    """A coordinate's name, whatever the student calls it."""
    return f"#{index}"


def objective(size: int) -> Node:
    return Call("objective", tuple(Name(variable(i)) for i in range(size)))


def applied(body: Node, letters: tuple[str, ...], arguments: tuple[Node, ...]) -> Node:
    """`body` with its letters set to these, or to the coordinates of the one argument."""
    return Call("at", (body, Brackets(tuple(map(Name, letters))), Brackets(arguments)))


def differentiated(body: Node, letter: str) -> Node:
    return Call("by", (body, Name(letter)))


def slope(curve: Curve, t: Number) -> Value:
    """Exact for a parabola, and good to thirty digits for anything smooth."""
    return entrywise(lambda ahead, behind: (ahead - behind) / (2 * _H), curve(t + _H), curve(t - _H))


def flat(value: Value) -> Numbers:
    return tuple(x for row in rows(value) for x in row) if is_array(value) else (value,)


class _Evaluator(LinearAlgebra):
    def __init__(self, f: Objective, values: Mapping[str, Value], nudge: Nudge) -> None:
        super().__init__(values)
        self.f, self.nudge = f, nudge

    def __call__(self, node: Node) -> Value:
        if type(node) is Num:
            return node.value + self.nudge[1] if self.nudge and node is self.nudge[0] else node.value
        if type(node) is Name:
            return self.values[node.name]
        match node:
            case Call("objective", arguments):
                return self.f(tuple(map(self, arguments)))
            case Call("by", (body, Name(letter))):
                return slope(lambda t: self._with({letter: t})(body), self.values[letter])
            case Call("at", (body, Brackets(letters), arguments)):
                if shape(point := as_column(self(arguments))) != (len(letters), 1):
                    raise InputError("check.shape", count=len(self.f.variables))
                return self._with({each.name: x for each, x in zip(letters, flat(point), strict=True)})(body)  # type: ignore[union-attr]
        return super().__call__(node)

    def _with(self, values: Mapping[str, Value]) -> _Evaluator:
        return _Evaluator(self.f, {**self.values, **values}, self.nudge)


class Sampler:
    """Functions are compared by their numbers: a polynomial's coefficients, or else values at irregular places.

    For a function of one letter, a constant that is added changes the first of them alone.
    """

    def __init__(self, f: Objective) -> None:
        self.f = f
        self.degree = max(f.degree, 2) if f.degree is not None and f.degree <= _HIGHEST_DEGREE else None
        self.places = _IRREGULAR[: self.degree + 1 if self.degree else 6]

    def of_curve(self, curve: Curve) -> Numbers:
        samples = _samples(curve, self.places)
        return tuple(x for column in zip(*samples, strict=True) for x in self._transformed(column))

    def of_formula(self, formula: Callable[..., Value], count: int) -> Numbers:
        places = [tuple(_IRREGULAR[(k + 3 * i) % 5] + mpq(i, 7) for i in range(count)) for k in range(4)]
        return tuple(x for sample in _samples(lambda point: formula(*point), places) for x in sample)

    def _transformed(self, values: Numbers) -> Numbers:
        if self.degree and None not in values:
            return tuple(sum(map(mul, row, values, strict=False), ZERO) for row in _interpolation(self.places))
        first = next(x for x in values if x is not None)
        return (first, *(None if x is None else x - first for x in values))


def _samples(function: Callable[[Value], Value], places: Value) -> list[Numbers]:
    found: list[Numbers | None] = []
    for place in places:
        try:
            found.append(flat(function(place)))
        except Undefined:
            found.append(None)
    if not (defined := next(filter(None, found), None)):
        raise Undefined
    return [numbers or (None,) * len(defined) for numbers in found]


@cache
def _interpolation(places: tuple[Number, ...]) -> Value:
    """The matrix that takes values to coefficients, from the constant up."""
    powers = tuple(tuple(t**k for k in range(len(places))) for t in places)
    return LinearAlgebra({"V": powers})(Power(Name("V"), Num(-ONE)))


@dataclass(eq=False)
class Term:
    """One side of a statement. `node` has no names but its `letters`, and `sources` are the lines that gave the rest.

    A name may have been meant otherwise than it was last given, so a term with sources proves less than one without.
    """

    side: Side
    node: Node
    letters: tuple[str, ...]
    sampler: Sampler
    sources: tuple[int, ...] = ()
    uses_f: bool = False
    has_constant: bool = True  # not if it ends in + C
    shape: tuple[int, int] = (1, 1)  # known once it has been evaluated

    def __call__(self, *arguments: Number, nudge: Nudge = None) -> Value:
        value = as_column(_Evaluator(self.sampler.f, dict(zip(self.letters, arguments, strict=True)), nudge)(self.node))
        if not all(map(is_finite, flat(value))):
            raise too_large()
        self.shape = shape(value)
        return value

    @cached_property
    def written(self) -> Written:
        return Written(self.node, self.side, self._numbers)

    def formula(self, variables: Sequence[str]) -> Node | None:
        """As a problem would have it: in these variables, with no name that stands for something, and no vector."""
        node = substitute(self.node, {variable(i): Name(name) for i, name in enumerate(variables)})
        has_vectors = any(isinstance(part, Transposed) or is_list(part) for part in walk(node))
        return None if self.sources or self.uses_f or has_vectors or not names(node) <= set(variables) else node

    def at(self, *arguments: Number) -> Written:
        return Written(self.node, self.side, lambda nudge: flat(self(*arguments, nudge=nudge)))

    def _numbers(self, nudge: Nudge) -> Numbers:
        def function(*arguments: Number) -> Value:
            return self(*arguments, nudge=nudge)

        if not self.letters:
            return flat(function())
        if self.letters[1:]:
            return self.sampler.of_formula(function, len(self.letters))
        numbers = self.sampler.of_curve(function)
        return numbers if self.has_constant else (None, *numbers[1:])
