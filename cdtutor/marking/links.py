"""One side of a statement, in the reading that fits the problem."""

from dataclasses import dataclass, replace

from cdtutor.errors import InputError
from cdtutor.marking.expressions import CONSTANT, Dialect, Shapeless, applied, free_names
from cdtutor.marking.statements import Side
from cdtutor.notation.arithmetic import Undefined
from cdtutor.notation.tree import (
    Brackets,
    Negative,
    Node,
    Product,
    Ratio,
    Sum,
)


@dataclass(frozen=True, eq=False)
class Link:
    """A side that was read. `letters` are its names, apart from functions and a constant C."""

    side: Side
    node: Node
    shown: Node
    letters: frozenset[str]
    is_vector: bool
    has_constant: bool = False
    is_formula: bool = False  # it speaks of points or rounds by name, so it has no value to check

    @property
    def is_number(self) -> bool:
        return not (self.letters or self.is_vector or self.is_formula or self.has_constant)


def link_of(side: Side, dialect: Dialect, *, subject: bool) -> Link | Side:
    """The first reading that makes sense. If none does, the side comes back with the reason."""
    error = side.error
    for reading in side.readings:
        try:
            node = dialect.tree(reading, subject=subject)
            if reading is side.readings[-1] or not (dialect.decimal_commas and _has_split_number(node)):
                return _link(side, reading, node, dialect)
        except Shapeless:
            error = error or InputError("check.shape", count=len(dialect.variables))
        except Undefined:
            error = error or InputError("formula.undefined")
        except InputError as fault:
            error = error or fault
    return replace(side, error=error)


def is_vector(node: Node) -> bool:
    match node:
        case Brackets((only,)) | Negative(only) | Ratio(only):
            return is_vector(only)
        case Sum(parts) | Product(parts):
            return any(map(is_vector, parts))
    return isinstance(node, Brackets)


def _link(side: Side, reading: Node, node: Node, dialect: Dialect) -> Link:
    found = list(free_names(node))
    letters = frozenset(name.name for name in found if name.name != CONSTANT or node is name)
    is_formula = any(name.primes or (name.label and name.label != "*") for name in found)
    if not found:
        try:
            dialect.value(node)
        except KeyError:
            is_formula = True
    has_constant = len(letters) < len({name.name for name in found})
    return Link(side, node, reading, letters, is_vector(node), has_constant, is_formula)


def _has_split_number(node: Node) -> bool:
    """From somebody who writes decimal commas, (6 − 1,5)/4 and g(2,5) hold no vectors."""
    if call := applied(node):
        return call.function.name[0] in "gh" and not any(free_names(node))
    return is_vector(node) and not isinstance(node, Brackets)
