"""Reading one key's value, whether it came as a flag's text, from TOML or from Python."""

import re
from collections.abc import Iterable, Mapping, Sequence
from decimal import Decimal
from functools import lru_cache
from numbers import Rational, Real
from textwrap import dedent
from typing import Any

import sympy
from gmpy2 import mpq

from cdtutor.errors import InputError, Listed
from cdtutor.notation.arithmetic import Reals, Undefined, too_large
from cdtutor.notation.expansion import expand
from cdtutor.notation.numbers import INFINITY, MAX_BITS, Number, bits, is_rounded
from cdtutor.notation.reading import MAX_CHARACTERS, read_formula, read_list, read_name
from cdtutor.notation.spelling import plain
from cdtutor.notation.symbolic import from_sympy
from cdtutor.notation.tree import Brackets, Node, Num
from cdtutor.notation.tree import names as names_in

MAX_MARKDOWN = 200_000
_INFINITE = re.compile(r"\s*([-+]?)\s*(?:inf(?:inity)?|\\infty|∞|oo)\s*", re.IGNORECASE)
_PLAIN_DECIMAL = re.compile(r"-?[0-9]{1,30}\.[0-9]{1,30}")  # data have thousands, which need no parser
_LIST = r"(?:\[(?:[^\[\]]|\[[^\[\]]*\])*\]|\((?:[^()]|\([^()]*\))*\))(?:\^T|ᵀ)?"
_ENTRY = re.compile(rf"""\s*["']?([^=:"',;]+?)["']?\s*(?:[=:∈]|\bin\b)\s*({_LIST}|(?:[^,;]|,(?=[0-9]))+)\s*[,;]?""")
_ENCLOSED = re.compile(r"^[({] ?(.*)[)}]$")
_ASSIGNED = re.compile(r"(?:^|[,;] ?| )([^\W\d][\w{}]{0,30}) ?=")
_EPSILON = re.compile(r"^\s*\\?(?:[εϵe]|eps|(?:var)?epsilon|tol)\s*=", re.IGNORECASE)
_ESCAPED = re.compile(r"[\a\b\f\v]|\t(?=imes|frac|an|heta|au|ext|o\b)|\r(?=ho|ight|[vV]ert|brace)|\n(?=u\b)")
_ESCAPES = dict(zip("\a\b\f\v\t\r\n", "abfvtrn", strict=True))


def with_backslashes(text: str) -> str:
    """In a TOML or Python string in double quotes, \\frac has become a form feed and "rac"."""
    return _ESCAPED.sub(lambda match: "\\" + _ESCAPES[match[0]], text)


def _wrong_type(expected: str, value: object) -> InputError:
    return InputError(f"value.not-{expected}", value=value)


def number(value: Any) -> Number:
    """Exactly as written: the float 0.1 is 1/10. Only an irrational, such as pi/2, is rounded."""
    if type(value) is int and value.bit_length() < MAX_BITS:
        return mpq(value)
    if isinstance(value, sympy.Expr):
        return _constant(from_sympy(exact_floats(value)))
    if isinstance(value, bool):
        raise _wrong_type("number", value)
    if isinstance(value, Rational):
        exact = mpq(int(value.numerator), int(value.denominator))
        if bits(exact) > MAX_BITS:
            raise too_large()
        return exact
    if not isinstance(value, str | Real | Decimal):
        raise _wrong_type("number", value)
    written = str(value)
    return mpq(written) if _PLAIN_DECIMAL.fullmatch(written) else _constant(_typed_number(written))


@lru_cache(maxsize=256)  # the problems of a set share their ε, their bounds and their marks
def _typed_number(text: str) -> Node:
    if re.fullmatch(r"[-+]?(?:inf(?:inity)?|nan)", text, re.IGNORECASE):
        raise _wrong_type("number", text)
    return read_formula(text)


def exact_floats(expression: Any) -> Any:
    return expression.xreplace({x: sympy.Rational(repr(float(x))) for x in expression.atoms(sympy.Float)})


def _constant(node: Node) -> Number:
    if isinstance(node, Num):
        return node.value
    if used := names_in(node):
        raise _wrong_type("number", min(used))
    if isinstance(node, Brackets) and len(node.items) > 1:
        raise InputError("value.nested")
    try:
        expand(node, ["x"])  # for its limits
        return Reals({})(node)
    except Undefined:
        raise InputError("formula.undefined") from None


def positive(value: Any) -> Number:
    result = number(value)
    if result <= 0:
        raise _wrong_type("positive", value)
    return result


def whole(value: Any, least: int, most: int) -> int:
    result = number(value)
    if is_rounded(result) or result.denominator != 1 or not least <= result <= most:
        raise InputError("value.not-whole", value=value, least=f"{least:,}", most=f"{most:,}")
    return int(result)


def _items(value: Any) -> list[Any]:
    if isinstance(value, Mapping | bytes | set):
        raise _wrong_type("list", value)
    return list(value) if isinstance(value, Iterable | sympy.MatrixBase) else [value]


def numbers(value: Any, count: int | None = None) -> tuple[Number, ...]:
    if isinstance(value, str):
        return tuple(map(_constant, read_list(value, count)))
    return tuple(map(number, _items(value)))


def coordinates(value: Any, variables: Sequence[str] = ()) -> tuple[Number, ...]:
    """A point: as `numbers`, or each by its variable's name in any order, as in `x1=1, x2=1`."""
    parts = _ASSIGNED.split(_ENCLOSED.sub(r"\1", " ".join(plain(value).split()))) if isinstance(value, str) else []
    if len(parts) < 5 or parts[0]:
        return numbers(value, len(variables) or None)
    named = [read_name(name) for name in parts[1::2]]
    if variables and sorted(named) != sorted(variables):
        raise InputError("value.not-an-order", variables=Listed(variables))
    given = dict(zip(named, (number(part.strip(" ,;")) for part in parts[2::2]), strict=True))
    return tuple(given[name] for name in variables or named)


def tolerance(value: Any) -> Number:
    """`0.01` or `ε = 0.01`."""
    return positive(_EPSILON.sub("", plain(value)) if isinstance(value, str) else value)


def vectors(value: Any, length: int) -> tuple[tuple[Number, ...], ...]:
    """`[[1, 1], [1, -1]]`, `(1,1) (1,-1)` or `1,1; 1,-1`."""
    if isinstance(value, str):
        text = plain(value)
        rows = re.findall(r"\[[^\[\]]*\]", text) or (
            re.findall(r"\((?:[^()]|\([^()]*\))*\)", text) if text.lstrip().startswith("(") else []
        )
        value = rows if len(rows) > 1 else text.strip(" []").split(";")
    return tuple(numbers(row, length) for row in _items(value))


def interval(value: Any) -> tuple[Number, Number]:
    ends = _items(_ends(value) if isinstance(value, str) else value)
    if len(ends) != 2:
        raise _wrong_type("interval", value)
    low, high = (
        (-INFINITY if infinite[1] == "-" else INFINITY)
        if (infinite := _INFINITE.fullmatch(plain(str(end))))
        else number(end)
        for end in ends
    )
    if not low <= high or low == INFINITY or high == -INFINITY:
        raise _wrong_type("interval", value)
    return low, high


def _ends(text: str) -> list[str]:
    inner = re.sub(r"^[\[(]|[\])]$", "", plain(text).strip())
    return [end.strip(" \"'") for end in inner.split(";" if ";" in inner else ",")]


def is_interval(value: Any) -> bool:
    if isinstance(value, str):
        return plain(value).strip()[:1] in ("[", "(") and len(_ends(value)) == 2
    return isinstance(value, Sequence)


def table(value: Any) -> dict[str, Any]:
    """A mapping, or the text `a=1, b=[0,1]`."""
    if isinstance(value, Mapping):
        return {str(key): item for key, item in value.items()}
    if not isinstance(value, str) or len(value) > MAX_CHARACTERS:
        raise _wrong_type("table", value)
    text = plain(value).strip()
    text = text[1:].removesuffix("}").strip() if text.startswith("{") else text
    entries, position = {}, 0
    while position < len(text):
        if not (entry := _ENTRY.match(text, position)):
            raise _wrong_type("table", value)
        entries[entry[1].strip()], position = entry[2].strip(" \"'"), entry.end()
    return entries


def ranges(value: Any) -> dict[str, Any]:
    """A table of intervals, or inequalities such as `0 <= x <= 1, y >= 0`."""
    texts = value if isinstance(value, list) and all(isinstance(item, str) for item in value) else [value]
    if not all(isinstance(text, str) and len(text) < 5000 and re.search("[<>≤≥]", plain(text)) for text in texts):
        return table(value)
    result: dict[str, list[str]] = {}
    for inequality in re.split(r";|,(?![0-9]+\s*(?:$|[,;]))", plain(";".join(texts))):
        falls = re.search("[>≥]", inequality) is not None
        sides = [side.strip() for side in re.split(">=|≥" if falls else "<=|≤", inequality)][:: -1 if falls else 1]
        if len(sides) == 2:
            sides = ["", *sides] if re.fullmatch(r"(?!pi$|e$)\\?[^\W\d][\w{}]*", sides[0]) else [*sides, ""]
        if len(sides) != 3 or re.search("[<>≤≥]", "".join(sides)):
            raise _wrong_type("bound", inequality.strip())
        low, name, high = sides
        before = result.get(name, ["-inf", "inf"])
        result[name] = [low or before[0], high or before[1]]
    return result


def names(value: Any) -> tuple[str, ...]:
    written = (
        re.findall(r"[^\s,;\[\]()\"']+(?:\[[0-9]+\]|\([0-9]+\))?", plain(value))
        if isinstance(value, str)
        else _items(value)
    )
    result = tuple(read_name(re.sub(r"\(([0-9]+)\)", r"\1", str(name))) for name in written)
    if not result or len(set(result)) < len(result):
        raise _wrong_type("names", Listed(result))
    return result


def choice(value: Any, choices: Sequence[str]) -> str:
    word = str(value).strip().lower().replace("_", "-")
    if word not in choices:
        raise InputError("value.not-a-choice", value=value, choices=Listed(choices))
    return word


def boolean(value: Any) -> bool:
    return choice(value, ("true", "false")) == "true"


def text(value: Any) -> str:
    if isinstance(value, Mapping | list | bool):
        raise _wrong_type("text", value)
    result = " ".join(str(value).split())
    if len(result) > 300:
        raise InputError("limit.text", limit=300)
    return result


def markdown(value: Any) -> str:
    if isinstance(value, Mapping | list | bool):
        raise _wrong_type("text", value)
    if len(result := str(value)) > MAX_MARKDOWN:
        raise InputError("limit.text", limit=f"{MAX_MARKDOWN:,}")
    return dedent(with_backslashes(result)).strip()  # indented with its key, it would be code
