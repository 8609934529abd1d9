"""The ways to read one expression, where a comma or a space may be more than one thing."""

import re

from cdtutor.marking.reading.prose import VALUES
from cdtutor.notation.brackets import CLOSERS, OPENERS, decimal_commas, with_cells
from cdtutor.notation.tokens import Token
from cdtutor.notation.tree import Ratio

_LETTERS = {
    "MINUS": "-",
    "OVER": "/",
    "FRAC": "f",
    "LBRACE": "{",
    "RBRACE": "}",
    "OPEN": "(",
    "CLOSE": ")",
    "COMMA": ",",
}
_MIXED = re.compile(r"(?:^|(?<=[(,]))(-?)n(h|n/n|fnn|f\{n\}\{n\})(?=$|[,)])")


def alternatives(found: list[Token]) -> list[list[Token]]:
    """As tokenised; with every comma between digits a decimal one; with none; and with spaces for commas."""
    found = _mixed_numbers(found)
    readings = [found]
    if any(token.type == "COMMA" for token in found):
        joined = decimal_commas(found, vectors=False)
        split = [part for token in found for part in _split(token)]
        readings += [other for other in (joined, split) if len(other) != len(found)]
    elif len(spaced := _spaces_as_commas(found)) != len(found):
        readings.append(spaced)
    if any(token.value == ";" for token in found) and (cells := with_cells(found)) != found:
        readings.append(cells)
    return readings


def _spaces_as_commas(found: list[Token]) -> list[Token]:
    """[8+α 9]ᵀ, as textbooks print a vector."""
    result: list[Token] = []
    opened: list[str] = []
    for token, following in zip(found, [*found[1:], found[-1]], strict=True):
        begins = token.type in ("NUM", "ATOM") or (token.type == "MINUS" and token.end == following.start)
        if begins and opened[-1:] == ["["] and result[-1].type in VALUES and result[-1].end < token.start:
            result.append(Token("COMMA", ";", token.start, token.start))
        opened = [*opened, token.value] if token.type in OPENERS else opened[:-1] if token.type in CLOSERS else opened
        result.append(token)
    return result


def _mixed_numbers(found: list[Token]) -> list[Token]:
    """1½ or 1 1/2 that is a whole result or coordinate gets its plus sign."""
    shape = "".join(map(_letter, found))
    result = list(found)
    for match in reversed(list(_MIXED.finditer(shape))):
        digits = [int(t.value) for t in found[match.start(2) : match.end(2)] if t.type == "NUM"]
        if not digits or digits[0] < digits[1]:
            place = found[match.start(2)].start
            result.insert(match.start(2), Token("MINUS" if match[1] else "PLUS", "", place, place))
    return result


def _letter(token: Token) -> str:
    if token.type == "NUM" and token.value.isdigit():
        return "n"
    return "h" if isinstance(token.value, Ratio) else _LETTERS.get(token.type, "?")


def _split(token: Token) -> list[Token]:
    if token.type != "NUM" or "," not in token.value:
        return [token]
    whole, decimals = token.value.split(",")
    return [
        Token(kind, value, token.start, token.end)
        for kind, value in (("NUM", whole), ("COMMA", ","), ("NUM", decimals))
    ]
