"""What a student's expression is made of, and its value: with vectors, and with f applied to things."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from gmpy2 import mpq

from cdtutor.errors import InputError
from cdtutor.notation.arithmetic import Reals, Undefined, too_large
from cdtutor.notation.numbers import ZERO, Number, is_finite, root, total
from cdtutor.notation.polynomials import expand
from cdtutor.notation.spelling import SUBSCRIPTS
from cdtutor.notation.tree import (
    Brackets,
    Call,
    Constant,
    Name,
    Negative,
    Node,
    Num,
    Power,
    Product,
    Ratio,
    Sum,
    children,
    names,
    rebuild,
    ungrouped,
    walk,
)
from cdtutor.problems.problem import Problem

APPLIED = "@"  # the function of a Call whose first argument names one of the student's functions
CONSTANT = "C"
_FUNCTION = re.compile(r"(?:f|F|phi|Phi|psi|g|G|h|J|nabla)(?:[0-9]*|_.*)")
_CONSTANT = re.compile(r"[CcK][0-9]*")
_NAME = re.compile(r"(?<![A-Za-z\\])([a-z])(?:_?\{?([0-9₀-₉]+)\}?)?(?![A-Za-z])(?=[ ]*[=≈^²,;)*+/|&\t-])")
_HEADER = re.compile(r"(?<![A-Za-z])[fA-Z]\s*\(\s*([a-z](?:\s*[,;]\s*[a-z])+)\s*\)\s*=")
_DECIMAL_COMMA = re.compile(r"[=≈;]\s*-?[0-9]+,[0-9]")
_FIRST_POWER = re.compile(r"(?<![A-Za-z])([a-z])(?:_?\{?[0-9₀-₉]\}?)?(?:\^1|\^\{1\}|¹)[\s&]*(?:[=≈]|\\approx)")  # x¹ =
_OWN_FUNCTION = re.compile(r"(?<![\w\\])([pqruvw])\((?:[a-hs-zα-ω]|\\[a-z]+)\) ?:?=")  # q(t) = …
_INDEX = re.compile(r"[0-9]+$|_.*")


class Shapeless(ValueError):
    """Vectors and numbers do not fit together in this reading."""


class Vector(tuple[Number, ...]):
    __slots__ = ()

    def __neg__(self) -> "Vector":
        return Vector(-x for x in self)


def stem(name: str) -> str:
    """α₂ and α_new are both α."""
    return _INDEX.sub("", name)


def is_function(name: Name) -> bool:
    return bool(name.primes or _FUNCTION.fullmatch(name.name))


@dataclass(frozen=True)
class Applied:
    function: Name
    arguments: tuple[Node, ...]


def applied(node: Node) -> Applied | None:
    if isinstance(node, Call) and node.function == APPLIED and isinstance(node.arguments[0], Name):
        return Applied(node.arguments[0], node.arguments[1:])
    return None


def free_names(node: Node) -> Iterator[Name]:
    """Its names, apart from those of functions."""
    if isinstance(node, Name):
        yield node
    for child in children(node)[1 if applied(node) else 0 :]:
        yield from free_names(child)


def has_vector(node: Node) -> bool:
    return any(isinstance(part, Brackets) and len(part.items) > 1 for part in walk(node))


def has_call(node: Node) -> bool:
    """Whether f, φ or another of the student's functions is applied somewhere in it."""
    return any(map(applied, walk(node)))


class Dialect:
    """One student's letters for one problem, and the rewriting of their trees into the problem's."""

    def __init__(self, problem: Problem, constants: Mapping[str, Number], text: str) -> None:
        self.problem = problem
        self.variables = problem.variables
        self.constants = constants
        self.aliases = _aliases(problem.variables, text)
        taken = {*self.variables, *self.aliases}
        self.aliases |= dict.fromkeys(set(_OWN_FUNCTION.findall(text)) - taken, "g")
        self.counted = set(_FIRST_POWER.findall(text))  # letters whose superscript counts the rounds
        self.decimal_commas = _DECIMAL_COMMA.search(text) is not None

    def variable(self, name: Name) -> int | None:
        """The coordinate that x₁, x₁*, x₁⁽²⁾ or (if x is a variable) x₃ stands for."""
        for spelling in (name.name, stem(name.name), re.sub(r"_([0-9]+),?[a-z*]*$", r"\1", name.name)):
            if spelling in self.variables and not name.primes:
                return self.variables.index(spelling)
        return 0 if len(self.variables) == 1 and stem(name.name) == "X" else None

    def tree(self, node: Node, *, subject: bool) -> Node:
        """Raises `Shapeless` for a reading that cannot be meant, and `InputError` past a limit."""
        node = self._rewrite(self._label(node) if subject else node)
        self._check(node, parts := list(walk(node)))
        powers = [part for part in parts if isinstance(part, Power)]
        for power in () if all(map(_is_small_power, powers)) else filter(_is_scalar_formula, powers):
            try:
                expand(power, sorted(names(power)) or ["x"])  # which refuses a huge one before working it out
            except Undefined:
                raise InputError("formula.undefined") from None
        return node

    def _label(self, node: Node) -> Node:
        """On the left of `=`, X^(2), α(1) and Δx are names, and z(3, 1) is a function."""
        match node:
            case Power(Name() as name, Brackets((index,)) | (Num(0 | 1) | Name() | Sum() as index)) if not isinstance(
                index, Ratio
            ):
                return replace(name, label=getattr(index, "text", "k"))
            case Power(Name() as name, Num(_, text)) if (
                name.name[0].isupper() or is_function(name) or stem(name.name) in self.counted
            ):
                return replace(name, label=text)
            case Product((Name("Delta" | "delta" as delta), Name() | Power() | Call() as name, *_)):
                return Name(f"{delta}_{getattr(name, 'name', 'x')}")
            case Product((Name() as name, Brackets(arguments))):
                index = arguments[0]
                is_index = len(arguments) == 1 and (getattr(index, "text", "").isdigit() or names(index) == {"k"})
                unknown = stem(name.name) in ("alpha", "lambda", "t", "a", "s") or self.variable(name) is not None
                if is_index and (unknown or name.name[0] in "XxPMS") and not name.primes:
                    return replace(name, label=getattr(index, "text", "k"))
                if not unknown or (len(arguments) > 1 and name.name not in self.variables):
                    return Call(APPLIED, (name, *arguments))
            case Power(Product((Name() as name, Brackets((Num(_, text),)))), _) if name.name[0] == "X":
                return replace(name, label=text)
        return node

    def _rewrite(self, node: Node) -> Node:
        if isinstance(node, Name):
            if node.name in self.constants:
                return Num(self.constants[node.name])
            if not self.aliases:
                return node
            return replace(
                node, name=self.aliases.get(node.name, node.name), label=self.aliases.get(node.label, node.label)
            )
        if isinstance(node, Power) and isinstance(node.base, Name) and self._is_point(node.base):
            return self._label(node)
        node = rebuild(node, self._rewrite)
        last = getattr(node.terms[-1], "name", "") if isinstance(node, Sum) else ""
        if isinstance(node, Sum) and _CONSTANT.fullmatch(last) and last not in self.variables:
            return Sum((*node.terms[:-1], Name(CONSTANT)))
        return self._factors(node.factors) if isinstance(node, Product) else node

    def _is_point(self, name: Name) -> bool:
        return name.name[0] == "X" and name.name not in (*self.aliases, *self.variables)

    def _factors(self, factors: tuple[Node, ...]) -> Node:
        result: list[Node] = []
        for factor in factors:
            last = result[-1] if result else None
            match last, factor:
                case Name("nabla"), Name() as name:
                    result[-1] = replace(name, name="nabla")
                case Name(primes=1 | 2) as operator, Name() as name if operator.label and is_function(name):
                    pass  # d/dα φ(α)
                case Name() as name, Brackets(arguments) if is_function(name) and name.name not in self.variables:
                    result[-1] = Call(APPLIED, (name, *arguments))
                case Num(value, text), Power(Num(10), Num(power, _) | Negative(Num(power, _)) as exponent) if (
                    text and "e" not in text and power.denominator == 1 and power < 400
                ):
                    power = -power if isinstance(exponent, Negative) else power
                    result[-1] = Num(value * mpq(10) ** power, f"{text}e{power}")
                case _:
                    result.append(factor)
        return result[0] if len(result) == 1 else Product(tuple(result))

    def _check(self, node: Node, parts: list[Node]) -> None:
        size, brackets = len(self.variables), [part for part in parts if isinstance(part, Brackets | Call)]
        for part in brackets:
            if call := applied(part):
                is_phi_of_numbers = stem(call.function.name) == "phi" and names(part) <= {call.function.name}
                if len(call.arguments) not in (1, 1 if is_phi_of_numbers else size):
                    raise Shapeless
            elif isinstance(part, Brackets) and len(part.items) not in (1, size, size * size):
                raise Shapeless
        if brackets and has_vector(node):
            try:
                self.value(node, _Anything())
            except (Undefined, InputError):
                return
            except Shapeless:
                if not any(map(self._may_be_vector, free_names(node))):
                    raise

    def _may_be_vector(self, name: Name) -> bool:
        return self.variable(name) is None and (name.name[0].isupper() or stem(name.name) in "xesdp")

    def value(self, node: Node, values: Mapping[str, Any] = {}) -> Any:
        """A number or a `Vector`. Raises `Undefined`, `Shapeless`, or `KeyError` for a name that has no value."""
        if type(node) is Num:
            return node.value
        result = _Working(values, self.problem)(node)
        if not all(map(is_finite, result if isinstance(result, Vector) else (result,))):
            raise too_large()
        return result


class _Anything(dict[str, Number]):
    def __missing__(self, name: str) -> Number:
        return mpq(7, 5)


class _Working(Reals):
    def __init__(self, values: Mapping[str, Any], problem: Problem) -> None:
        super().__init__(values)
        self.f = problem.objective

    def __call__(self, node: Node) -> Any:
        if type(node) is Brackets and len(node.items) > 1:
            return Vector(map(_scalar, map(self, node.items)))
        if call := applied(node):
            arguments = [self(argument) for argument in call.arguments]
            point = arguments[0] if isinstance(arguments[0], Vector) else tuple(map(_scalar, arguments))
            if len(point) != len(self.f.variables) or call.function.primes or stem(call.function.name) == "nabla":
                return self.values[APPLIED]
            return self.f(tuple(point))
        return super().__call__(node)

    def add(self, terms: Sequence[Any]) -> Any:
        if not any(isinstance(term, Vector) for term in terms):
            return total(terms)
        if not all(isinstance(term, Vector) for term in terms) or len(set(map(len, terms))) > 1:
            raise Shapeless
        return Vector(map(total, zip(*terms, strict=True)))

    def multiply(self, factors: Sequence[Any]) -> Any:
        vectors = [factor for factor in factors if isinstance(factor, Vector)]
        if len(vectors) > 1:
            raise Shapeless
        scale = super().multiply([mpq(1), *(factor for factor in factors if not isinstance(factor, Vector))])
        return Vector(scale * x for x in vectors[0]) if vectors else scale

    def divide(self, top: Any, bottom: Any) -> Any:
        return self.multiply([top, super().divide(mpq(1), _scalar(bottom))])

    def power(self, base: Any, exponent: Any) -> Any:
        return super().power(_scalar(base), _scalar(exponent))

    def call(self, function: str, arguments: Sequence[Any]) -> Any:
        if function not in ("norm", "maxnorm", "abs"):
            return super().call(function, list(map(_scalar, arguments)))
        parts = arguments[0] if isinstance(arguments[0], Vector) else arguments
        return (
            max(map(abs, parts))
            if function == "maxnorm" or len(parts) == 1
            else root(sum((x * x for x in parts), ZERO))
        )


def _scalar(value: Any) -> Number:
    if isinstance(value, Vector):
        raise Shapeless
    return value


def _is_scalar_formula(node: Node) -> bool:
    functions = {part.function for part in walk(node) if isinstance(part, Call)}
    return not has_vector(node) and not functions & {APPLIED, "norm", "maxnorm"}


def _is_small_power(node: Power) -> bool:
    exponent = ungrouped(node.exponent)
    small = isinstance(exponent, Num) and exponent.value <= 8
    return isinstance(node.base, Constant) or (small and not any(isinstance(part, Power) for part in walk(node.base)))


def _aliases(variables: Sequence[str], text: str) -> dict[str, str]:
    """Their names for the variables, if they use none of the problem's: x, y for x₁, x₂, or the other way round."""
    size, capitals = len(variables), [name.upper() for name in variables]
    squared = re.compile(rf"(?<![A-Za-z]){capitals[0][0]}_?{capitals[0][1:]}(?:\^2|²) ?[-+]")
    if not set(capitals) & set(variables) and "F" not in capitals and squared.search(text):
        return dict(zip(capitals, variables, strict=True))
    used = {letter + "".join(SUBSCRIPTS.get(c, c) for c in index) for letter, index in set(_NAME.findall(text))}
    header = re.findall("[a-z]", match[1]) if (match := _HEADER.search(text)) else []
    for letters in (header, "xyz"[:size], [f"x{i + 1}" for i in range(size)]):
        ours_unused = not any(stem(name) == variables[-1] or name == variables[-1] for name in used)
        if len(set(letters)) == size and set(letters) != set(variables) and set(letters) <= used and ours_unused:
            return dict(zip(letters, variables, strict=True))
    return {}
