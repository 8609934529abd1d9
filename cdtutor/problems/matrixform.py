"""An objective that is given in vectors and matrices, such as ½xᵀQx − bᵀx. Its one free name is the unknown."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from cdtutor.errors import InputError, Listed
from cdtutor.notation.numbers import ONE, ZERO
from cdtutor.notation.printer import base_and_index
from cdtutor.notation.shapes import Value, is_array, shape
from cdtutor.notation.tree import Name, Node, Summation, Transposed, is_list, names, walk
from cdtutor.notation.unrolling import Unrolled, unrolled

MAX_VARIABLES = 50

_NOTATION = re.compile(
    r"\^\W*(?:math\w+\W*)?(?:[Tt⊤]|top|intercal)|[ᵀ'′‖∥∑Σ⟨@]|\.T|\|\|.+\|\||\\\||Vert|norm|sum|langle|dot *\("
)
_OF_VECTORS = ("norm", "sumnorm", "maxnorm", "inner", "sum")
_DOT = re.compile(r"[·⋅∙•@]|\\cdot")


@dataclass(frozen=True, eq=False)
class MatrixForm:
    """`data` has every parameter's value, and the sizes that the formula names."""

    typed: Node
    unknown: str
    data: Mapping[str, Value]


def looks_like_one(text: str) -> bool:
    return _NOTATION.search(text) is not None


def has_vectors(typed: Node, data: Mapping[str, Value]) -> bool:
    """‖x₁‖ + ‖x₂‖ has none, though it looks so."""
    nodes = list(walk(typed))
    if any(map(is_array, data.values())) or any(isinstance(node, Summation) or is_list(node) for node in nodes):
        return True
    acts = any(isinstance(node, Transposed) or getattr(node, "function", "") in _OF_VECTORS for node in nodes)
    return acts and any(not base_and_index(name)[1] for name in names(typed) - data.keys())


def written_out(
    text: str, typed: Node, data: Mapping[str, Value], declared: Sequence[str], size: int | None
) -> tuple[MatrixForm, Unrolled, tuple[str, ...]]:
    """The form, the scalar formula and its variables. The unknown has the start's `size` unless only another fits."""
    unknown, implied = _free_names(typed, data, declared)
    lengths = [length for value in data.values() if is_array(value) for length in reversed(shape(value))]
    longer = [length for length in lengths if length > 1]
    # A start of one number may stand for all the entries. With no data, one unknown is no vector.
    counts = [size, *longer] if size and size > 1 else [*longer, 1] if longer else []
    errors = []
    for count in dict.fromkeys(counts):
        if count > MAX_VARIABLES:
            errors.append(InputError("limit.variables", limit=MAX_VARIABLES))
            continue
        entries = tuple(declared) if len(declared) == count else _entries(unknown, count)
        try:
            known = _with_sizes(typed, data, unknown, entries, implied, strict := not _DOT.search(text))
            formula = unrolled(typed, known, unknown, entries, strict=strict)
        except InputError as error:
            errors.append(error)
            continue
        if declared and tuple(declared) not in (entries, (unknown,)):
            raise InputError("matrices:variables", unknown=unknown, count=count).at(key="variables")
        shown = {name: value for name, value in known.items() if name in data or name != "I"}
        return MatrixForm(formula.typed, unknown, shown), formula, entries
    raise errors[0] if errors else InputError("matrices:no-size", unknown=unknown)


def _entries(unknown: str, count: int) -> tuple[str, ...]:
    return tuple(f"{unknown}{i + 1}" for i in range(count)) if count > 1 else (unknown,)


def _with_sizes(
    typed: Node, data: Mapping[str, Value], unknown: str, entries: Sequence[str], implied: set[str], strict: bool
) -> dict[str, Value]:
    """The data, with the identity I and the n of (1/n)∑ⁿ if they are used and were not given."""
    known, sizes = dict(data), range(len(entries))
    if "I" in implied:
        known["I"] = tuple(tuple(ONE if i == j else ZERO for j in sizes) for i in sizes)
    for node in walk(typed):
        if isinstance(node, Summation) and node.last[:1] in implied - known.keys():
            limits = unrolled(node, known, unknown, entries, strict=strict).limits
            known |= {name: size * ONE for name, size in limits.items()}
    return known


def used_names(typed: Node, data: Mapping[str, Value]) -> dict[str, int]:
    """Each name, with an entry's or a column's taken for its array's, and where it first stands."""
    nodes = list(walk(typed))
    whole = {node.name for node in nodes if isinstance(node, Name)}
    used: dict[str, int] = {}
    for node in nodes:
        if isinstance(node, Name):
            base, index = (node.name, "") if node.name in data else base_and_index(node.name)
            is_part = index and base not in {*data, *whole} and is_array(data.get(base.upper()))
            used.setdefault(base.upper() if is_part else base, node.column)
    for node in nodes:
        written = base_and_index(node.name)[1] if isinstance(node, Name) else ""
        if isinstance(node, Summation):
            written = node.first + node.last + "".join(bound for _, bound in node.conditions)
        used |= {letter: 0 for letter in written if letter in data and letter not in used}
    return used


def _free_names(typed: Node, data: Mapping[str, Value], declared: Sequence[str]) -> tuple[str, set[str]]:
    """The unknown, and the names that need no value."""
    sums = [node for node in walk(typed) if isinstance(node, Summation)]
    free = {name: column for name, column in used_names(typed, data).items() if name not in data}
    free = {name: column for name, column in free.items() if all(name != node.index for node in sums)}
    implied = free.keys() & {"I", *(node.last[:1] for node in sums)} if len(free) > 1 else set()
    unknowns = [name for name in free if name not in implied]
    if not unknowns:
        raise InputError("objective.constant")
    if len(unknowns) > 1:
        spare = next(name for name in unknowns if name not in declared[:1])
        raise InputError("matrices:free-names", names=Listed(unknowns)).at(column=free[spare])
    return unknowns[0], implied
