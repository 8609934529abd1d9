"""The function to minimise: as it was typed, and expanded if it is a polynomial."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import sympy

from cdtutor.errors import InputError, Listed
from cdtutor.notation.arithmetic import Reals, Undefined, too_large
from cdtutor.notation.expansion import Terms, expand
from cdtutor.notation.numbers import ZERO, Number, Point, all_exact, bits, is_finite, total
from cdtutor.notation.reading import Definition, read_definition, read_name
from cdtutor.notation.rings import to_ring
from cdtutor.notation.shapes import is_array
from cdtutor.notation.symbolic import from_sympy, symbol, sympy_number, to_sympy
from cdtutor.notation.tree import (
    Call,
    Constant,
    Name,
    Negative,
    Node,
    Num,
    Power,
    Product,
    names,
    rebuild,
    substitute,
    walk,
)
from cdtutor.problems.matrixform import MAX_VARIABLES, MatrixForm, has_vectors, looks_like_one, used_names, written_out
from cdtutor.problems.parameters import Interval, Parameters
from cdtutor.problems.values import exact_floats, with_backslashes

Monomial = tuple[Number, tuple[tuple[int, int], ...]]  # a coefficient, and each variable's index and power


@dataclass(frozen=True, eq=False)
class Objective:
    """`typed` is the formula as written. `formula` has each parameter's value put in.

    If it was given in matrices, `form` is as written, and both are that written out in the unknown's entries.
    """

    typed: Node
    formula: Node
    variables: tuple[str, ...]
    values: Mapping[str, Number]
    symbols: Mapping[str, Interval]
    monomials: tuple[Monomial, ...] | None
    degree: int | None
    maximise: bool = False
    form: MatrixForm | None = None

    def __call__(self, point: Point) -> Number:
        """f(point). Raises `Undefined` outside f's domain."""
        if self.monomials is not None:
            return evaluate(self.monomials, point)
        value = Reals(dict(zip(self.variables, point, strict=True)))(self.formula)
        if not is_finite(value):
            raise too_large()
        return value

    def closed_value(self, point: Point | None) -> Node | None:
        """f(point) as a short exact expression such as e² + 1, if it has one."""
        if point is None or not all_exact(point) or max(map(bits, point)) > 40:
            return None
        value = to_sympy(self.formula, dict(zip(self.variables, map(sympy_number, point), strict=True)))
        if value.has(sympy.Float) or not value.is_finite or value.count_ops() > 14:
            return None
        return from_sympy(value)

    @cached_property
    def negated(self) -> Objective:
        """−f, to be minimised."""
        monomials = self.monomials and tuple((-c, powers) for c, powers in self.monomials)
        return replace(
            self, typed=Negative(self.typed), formula=Negative(self.formula), monomials=monomials, maximise=False
        )

    @property
    def as_written(self) -> Node:
        return self.form.typed if self.form else self.typed

    @property
    def is_quadratic(self) -> bool:
        return self.degree is not None and self.degree <= 2


def monomials_of(expansion: Terms) -> tuple[Monomial, ...]:
    return tuple((c, tuple((i, e) for i, e in enumerate(powers) if e)) for powers, c in expansion.items())


def evaluate(monomials: Sequence[Monomial], point: Sequence[Number]) -> Number:
    return total(terms(monomials, point))


def terms(monomials: Sequence[Monomial], point: Sequence[Number]) -> list[Number]:
    result = []
    for value, powers in monomials:
        for index, power in powers:
            value = value * (point[index] if power == 1 else point[index] ** power)
        result.append(value)
    return result


def read_objective(
    source: Any, variables: Sequence[str], parameters: Parameters, length: Callable[[], int | None]
) -> Objective:
    """In matrices if it reads so, or else in scalars. `length` gives that of the start, if there is one."""
    text = with_backslashes(source) if isinstance(source, str) else ""
    is_marked = looks_like_one(text)
    if is_marked or (text and parameters.has_lists):
        try:
            if f := _in_matrices(text, variables, parameters, length()):
                return f
        except InputError as error:
            # xᵀ may be a power, ‖x‖ may be |x|, and [0, 1] an interval. If not, the likelier reading's fault is told.
            if not is_marked and (error.key == "matrices:free-names" or error.place.key):
                return _in_scalars(text, variables, parameters)
            with suppress(InputError):
                f = _in_scalars(text, variables, parameters)
                if not is_marked or length() in (None, len(f.variables)):
                    return f
            raise (error.at(formula=text) if error.place.column else error) from None
    return _in_scalars(source, variables, parameters)


def _in_matrices(text: str, variables: Sequence[str], parameters: Parameters, size: int | None) -> Objective | None:
    data = parameters.as_data()
    definition = read_definition(text, {*variables, *data}, matrices=True)
    if not has_vectors(definition.body, data):
        return None
    form, unrolled, variables = written_out(text, definition.body, data, variables, size)
    parameters.check_used(used_names(form.typed, data))
    numbers = {name: value for name, value in form.data.items() if not is_array(value)}
    f = objective_of(unrolled.short, variables)
    return replace(f, typed=unrolled.formula, values=numbers, form=form, maximise=definition.maximise)


def _in_scalars(source: Any, variables: Sequence[str], parameters: Parameters) -> Objective:
    values, symbols = parameters.as_scalars()
    if isinstance(source, sympy.Expr):
        tree = from_sympy(exact_floats(source))
        renamed = {str(old): Name(read_name(str(old))) for old in source.free_symbols}
        definition, text = Definition((), substitute(tree, renamed)), None
    elif isinstance(source, str):
        text = with_backslashes(source)
        definition = read_definition(text, {*variables, *parameters.given})
    else:
        raise InputError("value.not-formula", value=source)
    try:
        variables = _variables(definition, variables, set(parameters.given))
    except InputError as error:
        raise error.at(formula=text) from None
    f = objective_of(definition.body, variables, values, symbols)
    parameters.check_used(names(f.typed))
    return replace(f, maximise=True) if definition.maximise else f


def objective_of(
    typed: Node, variables: tuple[str, ...], values: Mapping[str, Number] = {}, symbols: Mapping[str, Interval] = {}
) -> Objective:
    formula = substitute(typed, {name: Num(value) for name, value in values.items()}) if values else typed
    try:
        expansion = expand(formula, [*variables, *symbols])
    except Undefined:
        raise InputError("formula.undefined") from None
    if expansion is None:
        formula = _positive_bases(formula)
    if symbols:
        expansion = _over_parameters(expansion, len(variables), list(symbols))
    monomials = degree = None
    if expansion is not None:
        monomials = monomials_of(expansion)
        degree = max(map(sum, expansion), default=0)
    return Objective(typed, formula, variables, values, symbols, monomials, degree)


def _positive_bases(node: Node) -> Node:
    """xʸ is exp(y ln x). It has stray values at negative x, but no line of them to search along."""
    node = rebuild(node, _positive_bases)
    if isinstance(node, Power) and names(node.exponent) and not isinstance(node.base, Num | Constant):
        return Call("exp", (Product((node.exponent, Call("log", (node.base,)))),))
    return node


def _variables(definition: Definition, declared: Sequence[str], parameters: set[str]) -> tuple[str, ...]:
    used: dict[str, int] = {}
    for node in walk(definition.body):
        if isinstance(node, Name) and node.name not in parameters:
            if not node.name.isascii() or not node.name.replace("_", "").isalnum():
                raise InputError("formula.not-a-name", text=node.name).at(column=node.column)
            used.setdefault(node.name, node.column)
    arguments = [name for name in definition.arguments if name not in parameters]
    if len(arguments) == 1 and (arguments[0] not in used or len(used) > 1):
        arguments = []  # f(X), where X is the whole point
    variables = tuple(declared or dict.fromkeys(arguments) or sorted(used, key=_natural))
    for name, column in used.items():
        if name not in variables or (not declared and not arguments and _lost_superscript(name, used)):
            if name[1:] in ("2", "3", "4"):
                raise InputError("objective.lost-superscript", name=name, meant=f"{name[0]}^{name[1]}").at(
                    column=column
                )
            raise InputError("objective.not-a-variable", name=name, variables=Listed(variables)).at(column=column)
    if not variables:
        raise InputError("objective.constant")
    if len(variables) > MAX_VARIABLES:
        raise InputError("limit.variables", limit=MAX_VARIABLES)
    if both := parameters & set(variables):
        raise InputError("objective.both", name=min(both))
    return variables


def _lost_superscript(name: str, used: Mapping[str, int]) -> bool:
    """x2 beside x, or x2 + y2 with no x1, was x² before it was pasted."""
    letter, index = name[0], name[1:]
    if index not in ("2", "3", "4") or f"{letter}1" in used:
        return False
    return letter in used or any(other[0] != letter for other in used)


def _natural(name: str) -> tuple[str, int]:
    stem = name.rstrip("0123456789")
    return stem, int(name[len(stem) :][:18] or -1)


def _over_parameters(expansion: Terms | None, count: int, parameters: list[str]) -> Terms:
    """The same polynomial in the variables alone, with the parameters moved into its coefficients."""
    if expansion is None or any(sum(powers[:count]) > 2 for powers in expansion):
        raise InputError("symbolic.not-quadratic")
    field, *_ = sympy.field([symbol(name) for name in parameters], sympy.QQ)
    result: Terms = {}
    for powers, coefficient in expansion.items():
        term = field(field.ring({powers[count:]: to_ring(coefficient)})) if any(powers[count:]) else coefficient
        result[powers[:count]] = result.get(powers[:count], ZERO) + term
    return result
