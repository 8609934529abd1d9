"""The syntax tree. It keeps the writer's term order and the digits written."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from operator import attrgetter
from typing import Any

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
    operand: Node


@dataclass(frozen=True, slots=True)
class Sum:
    terms: tuple[Node, ...]


@dataclass(frozen=True, slots=True)
class Product:
    factors: tuple[Node, ...]


@dataclass(frozen=True, slots=True)
class Ratio:
    top: Node
    bottom: Node


@dataclass(frozen=True, slots=True)
class Power:
    base: Node
    exponent: Node


@dataclass(frozen=True, slots=True)
class Call:
    """A known function. `plus` is [·]₊, `soft` is S(ρ, λ), and `sumnorm`, `norm` and `maxnorm` are ‖·‖₁, ‖·‖₂, ‖·‖∞."""

    function: str
    arguments: tuple[Node, ...]


@dataclass(frozen=True, slots=True)
class Brackets:
    """Brackets as written: around one item they group, around more they make a vector, and around rows a matrix."""

    items: tuple[Node, ...]


@dataclass(frozen=True, slots=True)
class Transposed:
    operand: Node


@dataclass(frozen=True, slots=True)
class Entry:
    """(Aw)ᵢ. An entry of a name, such as wⱼ, is a `Name`."""

    operand: Node
    index: str


@dataclass(frozen=True, slots=True)
class Summation:
    """∑ over `index` from `first` to `last`, where it meets `conditions` such as ("≠", "i"). Any may be unwritten."""

    index: str
    first: str
    last: str
    conditions: tuple[tuple[str, str], ...]
    operand: Node


type Node = (
    Num | Name | Constant | Negative | Sum | Product | Ratio | Power | Call | Brackets | Transposed | Entry | Summation
)

KINKS = frozenset({"abs", "max", "min", "plus"})

_CHILDREN: dict[type, Callable[[Any], tuple[Node, ...]]] = {
    **dict.fromkeys((Num, Name, Constant), lambda node: ()),
    **dict.fromkeys((Negative, Transposed, Entry, Summation), lambda node: (node.operand,)),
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
        case Transposed() | Entry() | Summation():
            return replace(node, operand=change(node.operand))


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


def is_list(node: Node) -> bool:
    return isinstance(node, Brackets) and len(node.items) > 1


def rows_of(node: Node) -> list[tuple[Node, ...]]:
    """The rows of a matrix that is written out. Anything else has none."""
    items = node.items if isinstance(node, Brackets) and is_list(node) else ()
    rows = [item.items for item in items if isinstance(item, Brackets)]
    return rows if len(rows) == len(items) else []


def literal(value: Number, *, stacked: bool = False) -> Node:
    """A number, a vector or a matrix, written out. A vector is [1, 2]ᵀ unless it is `stacked`."""
    if type(value) is not tuple:
        return Num(value)
    if len(value) == 1:  # brackets around one item only group it
        return Transposed(row) if isinstance(row := literal(value[0]), Transposed) else row
    if type(value[0]) is tuple or stacked:
        return Brackets(tuple(Brackets(tuple(map(Num, row if type(row) is tuple else (row,)))) for row in value))
    return Transposed(Brackets(tuple(map(Num, value))))


def has_kink(node: Node) -> bool:
    return any(isinstance(part, Call) and part.function in KINKS for part in walk(node))
