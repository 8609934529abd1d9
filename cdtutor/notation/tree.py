"""The syntax tree. It keeps the writer's term order and the digits written."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from operator import attrgetter
from typing import Any, TypeAlias

from cdtutor.notation.numbers import Number

ALPHA = "α"  # the unknown of a line search; users' own α is read as "alpha", so the two never clash


@dataclass(frozen=True, slots=True)
class Num:
    """A number, with its digits if somebody typed it."""

    value: Number
    text: str = ""


@dataclass(frozen=True, slots=True)
class Name:
    """x₁, φ′, α*, X₁⁽²⁾. ∂f/∂x₁ is f with one prime and the label x1."""

    name: str
    primes: int = 0
    label: str = ""
    column: int = field(default=0, compare=False)


@dataclass(frozen=True, slots=True)
class Constant:
    """e or π."""

    name: str


@dataclass(frozen=True, slots=True)
class Negative:
    operand: "Node"


@dataclass(frozen=True, slots=True)
class Sum:
    terms: tuple["Node", ...]


@dataclass(frozen=True, slots=True)
class Product:
    factors: tuple["Node", ...]


@dataclass(frozen=True, slots=True)
class Ratio:
    top: "Node"
    bottom: "Node"


@dataclass(frozen=True, slots=True)
class Power:
    base: "Node"
    exponent: "Node"


@dataclass(frozen=True, slots=True)
class Call:
    """A known function. `plus` is [·]₊, and `norm` and `maxnorm` take vectors."""

    function: str
    arguments: tuple["Node", ...]


@dataclass(frozen=True, slots=True)
class Brackets:
    """Brackets as written: around one item they group, and around more they make a vector."""

    items: tuple["Node", ...]


Node: TypeAlias = Num | Name | Constant | Negative | Sum | Product | Ratio | Power | Call | Brackets

KINKS = frozenset({"abs", "max", "min", "plus"})

_CHILDREN: dict[type, Callable[[Any], tuple[Node, ...]]] = {
    **dict.fromkeys((Num, Name, Constant), lambda node: ()),
    Negative: lambda node: (node.operand,),
    Sum: attrgetter("terms"),
    Product: attrgetter("factors"),
    Ratio: attrgetter("top", "bottom"),
    Power: attrgetter("base", "exponent"),
    Call: attrgetter("arguments"),
    Brackets: attrgetter("items"),
}


def children(node: Node) -> tuple[Node, ...]:
    return _CHILDREN[type(node)](node)


def rebuild(node: Node, change: Callable[[Node], Node]) -> Node:
    """The same node with each child changed."""
    match node:
        case Num() | Name() | Constant():
            return node
        case Product(parts) | Sum(parts) | Brackets(parts):
            return type(node)(tuple(map(change, parts)))
        case Power(first, second) | Ratio(first, second):
            return type(node)(change(first), change(second))
        case Negative(operand):
            return Negative(change(operand))
        case Call(function, arguments):
            return Call(function, tuple(map(change, arguments)))


def walk(node: Node) -> Iterator[Node]:
    """Every node, in reading order."""
    pending = [node]
    while pending:
        node = pending.pop()
        yield node
        pending.extend(reversed(children(node)))


def names(node: Node) -> set[str]:
    return {node.name} if type(node) is Name else set().union(*map(names, children(node)))


def substitute(node: Node, values: Mapping[str, Node]) -> Node:
    def change(part: Node) -> Node:
        return values.get(part.name, part) if isinstance(part, Name) else rebuild(part, change)

    return change(node)


def ungrouped(node: Node) -> Node:
    while isinstance(node, Brackets) and len(node.items) == 1:
        node = node.items[0]
    return node


def has_kink(node: Node) -> bool:
    return any(isinstance(part, Call) and part.function in KINKS for part in walk(node))
