"""Whole pieces of typed mathematics: a formula, an objective with its heading, a list, a name."""

import re
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import accumulate

from cdtutor.errors import InputError
from cdtutor.notation.brackets import CLOSERS, OPENERS, decimal_commas, paired, with_cells
from cdtutor.notation.parser import parse_tokens
from cdtutor.notation.spelling import plain
from cdtutor.notation.tokens import FUNCTIONS, Token, Vocabulary, tokens
from cdtutor.notation.tree import Brackets, Call, Name, Node, Ratio, is_list, rebuild, ungrouped, walk

MAX_CHARACTERS = 20_000

_SPACE = r"(?:\s|\$|\\[,;:! (\[]|\\q?quad|\\displaystyle)*"
_GOAL = (
    rf"(?:\\?(?P<goal>[Mm]in|MIN|[Mm]ax|MAX)(?:imi[sz]e)?(?![a-z]{{2}})(?:\\limits)?(?:_\{{[^{{}}]*\}}|_\w)?:?{_SPACE})"
)
_FUNCTION = (
    r"(?:\\?[A-Za-zα-ω]+(?:_\{[^{}]*\}|_\\?\w+|[0-9₀-₉]+)?\s*(?:(?:\\left)?\((?P<arguments>[^()]*?)(?:\\right)?\))?"
    r"\s*&?:?=(?!=))"
)
_ANONYMOUS = r"(?:\s*@\((?P<matlab>[^()]*)\)|\s*lambda\s+(?P<python>[\w\s,]+):)"
_HEADING = re.compile(rf"{_SPACE}{_GOAL}?{_FUNCTION}?{_ANONYMOUS}?")
_ENDING = re.compile(r"(?:(?:→|->|\\to|\\rightarrow)\s*\\?(?P<goal>min|max))?(?:[\s$.,;。]|\\[\])])*\Z")
_ITEM = r"-?[0-9.]+(?:/[0-9]+)?"
_SPACED = re.compile(rf"\[\s*{_ITEM}(?:\s+{_ITEM})+\s*\]|\(\s*{_ITEM}(?:\s+(?!-){_ITEM})+\s*\)")


@dataclass(frozen=True)
class Definition:
    """f(x, y) = body. `arguments` is empty if they were not written."""

    arguments: tuple[str, ...]
    body: Node
    maximise: bool = False


@contextmanager
def pointing_into(text: str) -> Iterator[None]:
    if len(text) > MAX_CHARACTERS:
        raise InputError("limit.characters", limit=MAX_CHARACTERS)
    try:
        yield
    except InputError as error:
        raise error.at(formula=text) from None


def read_formula(text: str, names: Collection[str] = (), *, matrices: bool = False) -> Node:
    with pointing_into(text):
        return _formula(text, names, matrices)


def read_definition(text: str, names: Collection[str] = (), *, matrices: bool = False) -> Definition:
    with pointing_into(text):
        clean = plain(text)
        heading = _HEADING.match(clean)
        assert heading  # every part of it is optional
        start = heading.end()
        if heading["goal"] and "=" not in heading[0] and _opens_a_list(clean[start:]):
            start = 0  # min(x, y) is a function, not a wish
        written = heading["arguments"] or heading["matlab"] or heading["python"] or ""
        listed = written and not re.search(r"\.\.|…|dots", written)
        arguments = tuple(map(read_name, re.split(r"(?<!\\)[,;]", written))) if listed else ()
        ending = _ENDING.search(clean, max(start, len(clean) - 40))
        end = ending.start() if ending else len(clean)
        known = {*names, *(arguments if len(arguments) > 1 else ())}
        goal = (ending and ending["goal"]) or (start and heading["goal"]) or "min"
        body = _formula(" " * start + clean[start:end], known, matrices)
        return Definition(arguments, body, maximise=goal.lower() == "max")


def _opens_a_list(text: str) -> bool:
    depth = 0
    for token in decimal_commas(tokens("max" + text, Vocabulary()), vectors=False)[1:]:
        depth += (token.type in ("OPEN", "LBRACE")) - (token.type in ("CLOSE", "RBRACE"))
        if depth <= 0 or token.type == "COMMA":
            return depth > 0
    return False


def _formula(text: str, names: Collection[str], matrices: bool) -> Node:
    found = tokens(text, Vocabulary(frozenset(names), matrices=matrices))
    found = _with_coefficients(paired(with_cells(found))) if matrices else found
    kinds = {token.type for token in found}
    if "COMMA" in kinds:
        found = decimal_commas(found, vectors=matrices)
        for token in found:
            if token.type == "NUM" and re.fullmatch(r"[1-9][0-9]{0,2},[0-9]{3}", token.value):
                first, second = token.value.replace(",", ""), token.value.replace(",", ".")
                raise InputError("formula.ambiguous", first=first, second=second).at(column=token.start)
    for i, token in enumerate(found):
        if token.type == "NUM" and _is_numeric_fraction(found[i + 1 : i + 8]):
            raise InputError("formula.mixed-number").at(column=token.start)
    tree = parse_tokens(found)
    if matrices:
        return tree
    if kinds & {"COMMA", "FRAC"} and any(map(is_list, walk(tree))):
        raise InputError("formula.vector").at(column=next((t.start for t in found if t.type == "COMMA"), 0))
    return _absolute(tree) if kinds & {"BAR", "LBAR", "CALL"} else tree


def _with_coefficients(found: list[Token]) -> list[Token]:
    """λ/2 ‖w‖² and 1/(2n) rᵀr begin with a coefficient. 1/2n is refused: it is meant as 1/(2n), and reads as n/2."""
    kinds = ["PLUS", *(token.type for token in found), ""]
    depths = list(accumulate((kind in OPENERS) - (kind in CLOSERS) for kind in kinds[1:-1]))
    result = list(found)
    for i in reversed(range(1, len(found) - 2)):
        if found[i].type == "OVER" and kinds[i] in ("NUM", "ATOM") and kinds[i - 1] in ("PLUS", "MINUS", *OPENERS):
            end = next((j for j in range(i + 1, len(found)) if depths[j] <= depths[i]), i)  # of the divisor
            last, after = found[end], found[min(end + 1, len(found) - 1)]
            if last.type == "NUM" and last.end == after.start and getattr(after.value, "name", "") in ("n", "m", "N"):
                top, n = getattr(found[i - 1].value, "name", found[i - 1].value), after.value.name
                first, second = f"{top}/({last.value}{n})", f"({top}/{last.value}){n}"
                raise InputError("formula.ambiguous", first=first, second=second).at(column=found[i].start)
            is_apart = after.type in ("ATOM", "OPEN") and last.end < after.start
            if last.type in ("NUM", "ATOM", "CLOSE") and (is_apart or after.type == "LBAR"):
                result.insert(end + 1, Token("TIMES", "*", after.start, after.start))
    return result


def _is_numeric_fraction(found: list[Token]) -> bool:
    """Whether these begin with one. After a number, as in 2½, it may be added or multiplied."""
    if not found or found[0].type != "FRAC":
        return bool(found) and isinstance(found[0].value, Ratio)
    parts = [token.value for token in found[1:] if token.type not in ("LBRACE", "RBRACE")][:2]
    return all(isinstance(part, str) and part.isdigit() for part in parts)


def _absolute(node: Node) -> Node:
    """The norm of a number is its absolute value."""
    node = rebuild(node, _absolute)
    return Call("abs", node.arguments) if isinstance(node, Call) and node.function.endswith("norm") else node


def spaced_vectors(text: str) -> str:
    """MATLAB's [1 -2] with separators, each in the place of a space."""
    return _SPACED.sub(lambda match: re.sub(r"(?<=[0-9.])\s(?=\s*[-0-9.])", ";", match[0]), text)


def read_list(text: str, count: int | None = None) -> tuple[Node, ...]:
    """`1,1`, `(3; 1,5)`, `[1 1]^T` or `X0 = (1, 1)`. `count` settles what a comma between digits is."""
    with pointing_into(text):
        clean = plain(text)
        skipped = clean.index("=") + 1 if clean.count("=") == 1 else 0
        # The brackets stand in for the first and last characters of a margin, which the columns then lose.
        found = tokens(spaced_vectors(f"[{' ' * skipped}{clean[skipped:]}]"), Vocabulary())
        found = [Token(token.type, token.value, token.start - 1, token.end - 1) for token in found]
        if len(found) == 2:
            raise InputError("formula.empty")
        readings = [decimal_commas(found, vectors=True), found, decimal_commas(found, vectors=False)]
        lists = []
        for reading in readings if count == 1 else readings[:2]:
            tree = ungrouped(parse_tokens(reading))
            lists.append(tree.items if isinstance(tree, Brackets) else (tree,))
            if count in (None, len(lists[-1])):
                return lists[-1]
        return lists[0]


def read_name(text: str) -> str:
    """A variable's name in its one spelling: x_1, x₁ and x1 are all x1."""
    found = tokens(text[:100], Vocabulary(frozenset({"e", "pi"})))
    if len(found) == 1 and isinstance(found[0].value, Name) and found[0].value.name.replace("_", "").isalnum():
        name = found[0].value.name
        if name.isascii() and not re.search(r"_[A-Za-z]{2}", text):
            return name
    name = plain(text).strip()
    if not re.fullmatch(r"[A-Za-z][A-Za-z0-9_]{0,30}", name) or name.lower() in FUNCTIONS:
        raise InputError("formula.not-a-name", text=text.strip())
    return name
