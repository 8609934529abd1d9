"""Finding the mathematics in prose: chains of expressions joined by relations."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace

from cdtutor.errors import InputError
from cdtutor.notation.brackets import CLOSERS, OPENERS, decimal_commas
from cdtutor.notation.parser import parse_tokens
from cdtutor.notation.reading import MAX_CHARACTERS
from cdtutor.notation.spelling import FILLER
from cdtutor.notation.tokens import Token, Vocabulary, tokens
from cdtutor.notation.tree import Name, Node, Ratio

_OPERATORS = {"PLUS", "MINUS", "TIMES", "OVER", "POW"}
_BREAKS = {"WORD", "STOP", "GAP", "ARROW", "COMMA"}
_VALUES = {"NUM", "ATOM", "CLOSE", "RBRACE"}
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
_NUMBERED = re.compile(
    r"(?i)step|round|iter\w*|cycle|search|stage|pass|sweep|schritt|runde|шаг|итерация|étape|paso|passo|第|.*[轮步]"
)


@dataclass(frozen=True)
class Side:
    """One expression, and the relation before it.

    `readings` differ in what a comma between digits is, likeliest first. There are none if it is only `…`,
    or if it could not be read: then `error` says why. `places` is what a table's column is rounded to.
    """

    relation: str
    line: int
    text: str
    readings: tuple[Node, ...] = ()
    error: InputError | None = None
    places: int | None = None


@dataclass(frozen=True)
class Statement:
    """If the first side has a relation, its subject was a word. `role` is what a table's column holds."""

    sides: tuple[Side, ...]
    in_prose: bool = False
    role: str = ""
    row: bool = False


@dataclass
class _Span:
    """Tokens between two breaks. Each is paired with its line's number."""

    tokens: list[Token] = field(default_factory=list)
    lines: list[int] = field(default_factory=list)
    cut_by: str = ""  # an unknown word or symbol that stands inside the mathematics
    in_prose: bool = False
    is_call: bool = False  # its bracket touches a word, as in range(1, 9)


class Reader:
    def __init__(self, lines: list[str], vocabulary: Vocabulary) -> None:
        self.lines = lines
        self.vocabulary = vocabulary

    def statements(self, numbers: list[int]) -> Iterator[Statement]:
        """Those on these lines, which count from 1. A chain may run over several."""
        spans: list[_Span] = []
        open_ended = False  # whether the last span reached the end of its line
        for number in numbers:
            text = self.lines[number - 1]
            if len(text) > MAX_CHARACTERS:
                spans.append(_Span([Token("REL", "=", 0, 0), Token("NUM", "0", 0, 1)], [number] * 2, cut_by="…" * 2))
                continue
            found = self._tokens(text)
            if not found:
                continue
            new = list(self._spans(found, number))
            starts = bool(new) and new[0].tokens[0] is found[0]
            if starts and spans and _continues(spans[-1], found[0], open_ended):
                last, first = spans[-1], new.pop(0)
                repeats = last.tokens[-1].type == first.tokens[0].type == "REL"
                last.tokens[len(last.tokens) - repeats :] = first.tokens
                last.lines[len(last.lines) - repeats :] = first.lines
                last.cut_by = last.cut_by or first.cut_by
            spans += new
            open_ended = bool(spans) and any(spans[-1].tokens[-1] is token for token in found[-2:])
        for span in spans:
            yield from self._read(span)

    def cell(self, text: str, number: int) -> list[Statement]:
        """The statements in a table's cell, where a lone expression is one too."""
        reader = Reader(_Everywhere(text), self.vocabulary)  # type: ignore[arg-type]
        spans = list(reader._spans(found, number)) if (found := reader._tokens(text[:MAX_CHARACTERS])) else []
        return [statement for span in spans for statement in reader._read(span, keep_all=True)]

    def _tokens(self, text: str) -> list[Token]:
        found = decimal_commas(tokens(text, self.vocabulary), vectors=True)
        depth = 0
        kept: list[Token] = []
        for i, token in enumerate(found):
            depth += (token.type in OPENERS) - (token.type in CLOSERS and depth > 0)
            if token.type == "GAP":
                following = next((t for t in found[i + 1 : i + 5] if t.type != "GAP"), None)
                inside = depth and kept and kept[-1].type == "COMMA"
                if (
                    not kept
                    or not following
                    or inside
                    or following.type == "REL"
                    or kept[-1].type in {"REL", "GAP", *_OPERATORS}
                ):
                    continue
            kept.append(token)
        return [self._as_prose(kept, i) for i in range(len(kept))]

    def _as_prose(self, found: list[Token], i: int) -> Token:
        """Some tokens that look like mathematics are words or punctuation here."""
        token = found[i]
        before, after = found[i - 1] if i else None, found[i + 1] if i + 1 < len(found) else None
        spaced = (before is None or before.end < token.start) and (after is None or token.end < after.start)
        name = getattr(token.value, "name", "") if token.type == "ATOM" else ""
        is_word = (
            # "a", "I", or Spanish "y" and Italian "e"
            (
                name in ("a", "A", "I", "y", "e", "i", "o")
                and name not in self.vocabulary.names
                and spaced
                and after is not None
                and after.type in ("ATOM", "NUM", "OPEN", "BAR")
                and (before is None or before.type not in {"REL", *_OPERATORS})
            )
            or (
                name in ("a", "I", "y", "e", "i")
                and spaced
                and _ends_a_result(found, i)
                and after is not None
                and after.type in ("WORD", "ATOM")
            )
            or (
                token.type == "NUM"
                and before is not None
                and before.type == "WORD"
                and bool(_NUMBERED.fullmatch(before.value))
                and token.value.isdigit()
                and (after is None or token.end < after.start)
            )
            or (
                token.type in ("ROOT", "FUNC", "TIMES")
                and (after is None or after.type in _BREAKS | {"REL"})
                and spaced
            )
            # a dash between clauses
            or (
                token.type == "MINUS"
                and spaced
                and any(t is not None and t.type in ("WORD", "GAP") and t.value != "…" for t in (before, after))
            )
        )
        return Token("STOP", "", token.start, token.end) if is_word else token

    def _spans(self, found: list[Token], number: int) -> Iterator[_Span]:
        prose = _prose_brackets(found)
        words = sum(token.type == "WORD" for token in found)
        span, depth = _Span(), 0
        for i, token in enumerate(found):
            is_ellipsis = token.type == "WORD" and token.value.strip(".…⋯") == ""
            if i in prose or (token.type in _BREAKS and not is_ellipsis and not (token.type == "COMMA" and depth)):
                cut = token.value if token.type == "WORD" and _is_inside(found, i) else ""
                if span.tokens:
                    span.cut_by = span.cut_by or cut
                    yield span
                span, depth = _Span(cut_by=cut, in_prose=words > 2 and token.type != "ARROW"), 0
                span.is_call = (
                    token.type == "WORD"
                    and token.value.isascii()
                    and self.lines[number - 1][token.end : token.end + 1] == "("
                )
                continue
            if (
                span.tokens
                and not depth
                and _begins_another(span.tokens, found, i, self.lines[number - 1], self.vocabulary)
            ):
                yield span
                span = _Span()
            depth += (token.type in OPENERS) - (token.type in CLOSERS and depth > 0)
            span.tokens.append(token)
            span.lines.append(number)
        if span.tokens:
            yield span

    def _read(self, span: _Span, keep_all: bool = False) -> Iterator[Statement]:
        kinds = {token.type for token in span.tokens}
        is_sum = "ATOM" in kinds and "NUM" in kinds and bool(kinds & {"PLUS", "MINUS"})
        if (
            not keep_all
            and "REL" not in kinds
            and (span.is_call or not ({"OPEN", "COMMA"} <= kinds or "FRAC" in kinds or is_sum))
        ):
            return
        for sign in ("PLUS", "MINUS") if "EITHER" in kinds else ("",):
            groups: list[tuple[str, int, list[Token]]] = [("", span.lines[0], [])]
            for token, line in zip(span.tokens, span.lines, strict=True):
                if token.type == "REL":
                    groups.append((token.value, line, []))
                else:
                    if not groups[-1][2]:
                        groups[-1] = (groups[-1][0], line, [])
                    groups[-1][2].append(Token(sign, "", token.start, token.end) if token.type == "EITHER" else token)
            sides = [self._side(*group) for group in groups if group[2]]
            if span.cut_by and sides:
                error = (
                    InputError("limit.characters", limit=MAX_CHARACTERS)
                    if span.cut_by == "……"
                    else InputError("formula.unknown-word", text=span.cut_by)
                )
                sides = [replace(side, readings=(), error=error) for side in sides]
            if sides:
                yield Statement(tuple(sides), span.in_prose)

    def _side(self, relation: str, line: int, found: list[Token]) -> Side:
        text = self.lines[line - 1][found[0].start : max(token.end for token in found)]
        if found[-1].type == "WORD" and len(found) > 2 and found[-2].type == "PLUS":
            found = [*found[:-1], Token("ATOM", Name("C"), found[-1].start, found[-1].end)]  # α² − 6α + …
        if any(token.type == "WORD" for token in found):
            return Side(relation, line, text)
        readings, errors = [], []
        for reading in _readings(found):
            try:
                readings.append(parse_tokens(reading))
            except InputError as error:
                errors.append(error)
        return Side(relation, line, text, tuple(readings), None if readings else errors[0])


class _Everywhere:
    """One text, whatever line is asked for."""

    def __init__(self, text: str) -> None:
        self.text = text

    def __getitem__(self, index: int) -> str:
        return self.text


def _readings(found: list[Token]) -> list[list[Token]]:
    """As tokenised; with every comma between digits a decimal one; with none; and with spaces for commas."""
    found = _mixed_numbers(found)
    readings = [found]
    if any(token.type == "COMMA" for token in found):
        joined = decimal_commas(found, vectors=False)
        split = [part for token in found for part in _split(token)]
        readings += [other for other in (joined, split) if len(other) != len(found)]
    elif len(spaced := _spaces_as_commas(found)) != len(found):
        readings.append(spaced)
    return readings


def _spaces_as_commas(found: list[Token]) -> list[Token]:
    """[8+α 9]ᵀ, as textbooks print a vector."""
    result: list[Token] = []
    opened: list[str] = []
    for token, following in zip(found, [*found[1:], found[-1]], strict=True):
        begins = token.type in ("NUM", "ATOM") or (token.type == "MINUS" and token.end == following.start)
        if begins and opened[-1:] == ["["] and result[-1].type in _VALUES and result[-1].end < token.start:
            result.append(Token("COMMA", ";", token.start, token.start))
        opened = [*opened, token.value] if token.type in OPENERS else opened[:-1] if token.type in CLOSERS else opened
        result.append(token)
    return result


def _mixed_numbers(found: list[Token]) -> list[Token]:
    """1½ or 1 1/2 that is a whole result or coordinate gets its plus sign."""
    shape = "".join(
        "n"
        if t.type == "NUM" and t.value.isdigit()
        else "h"
        if isinstance(t.value, Ratio)
        else _LETTERS.get(t.type, "?")
        for t in found
    )
    result = list(found)
    for match in reversed(list(_MIXED.finditer(shape))):
        digits = [int(t.value) for t in found[match.start(2) : match.end(2)] if t.type == "NUM"]
        if not digits or digits[0] < digits[1]:
            place = found[match.start(2)].start
            result.insert(match.start(2), Token("MINUS" if match[1] else "PLUS", "", place, place))
    return result


def _split(token: Token) -> list[Token]:
    if token.type != "NUM" or "," not in token.value:
        return [token]
    whole, decimals = token.value.split(",")
    return [
        Token(kind, value, token.start, token.end)
        for kind, value in (("NUM", whole), ("COMMA", ","), ("NUM", decimals))
    ]


def _continues(last: _Span, first: Token, open_ended: bool) -> bool:
    if not open_ended:
        return False
    has_relation = any(token.type == "REL" for token in last.tokens)
    unfinished = last.tokens[-1].type in {"REL", "COMMA", *_OPERATORS}
    return first.type == "REL" or (has_relation and unfinished)


def _prose_brackets(found: list[Token]) -> set[int]:
    """Brackets that belong to the sentence: they hold a word or a relation, or close what never opened."""
    prose: set[int] = set()
    opened: list[int] = []
    for i, token in enumerate(found):
        if token.type in OPENERS:
            opened.append(i)
        elif token.type in CLOSERS:
            if (
                not opened
                and (i + 1 == len(found) or found[i + 1].type in _BREAKS)
                and token.value != "["
                and _is_aside(found, i)
            ) or (opened and opened.pop() in prose):
                prose.add(i)
        elif opened and token.type in ("REL", "WORD", "STOP", "ARROW", "GAP") and token.value != "…":
            # An expression that merely lacks its closing bracket must not lose what the bracket holds.
            is_aside = found[opened[-1] - 1].type not in {"REL", *_OPERATORS} or not opened[-1]
            if (
                is_aside
                and (token.type != "WORD" or not _is_inside(found, i))
                and any(t.type in CLOSERS for t in found[i : i + 200])
            ):
                prose.update(opened)
    return prose


def _ends_a_result(found: list[Token], i: int) -> bool:
    """Whether what stands before token i is a relation and one number."""
    kinds = [token.type for token in found[max(i - 5, 0) : i]]
    return re.search(r"REL (MINUS )?NUM( OVER NUM)?$", " ".join(kinds)) is not None


def _is_aside(found: list[Token], i: int) -> bool:
    return i < 3 or any(token.type == "WORD" for token in found[:i])


def _is_inside(found: list[Token], i: int) -> bool:
    """Whether an unknown word is part of a formula, so that what stands beside it is no whole expression."""
    word = found[i]
    if not word.value.isascii() or not (word.value[-1].isalnum() or word.value in ("%", "_")):
        return False
    before, after = found[i - 1] if i else None, found[i + 1] if i + 1 < len(found) else None
    if before and before.type in _VALUES and before.end == word.start and word.value[0] != "\\":
        return not re.fullmatch("st|nd|rd|th", word.value)
    follows = before is not None and before.type in {"REL", *_OPERATORS}
    leads = after is not None and (
        after.type in _OPERATORS - {"MINUS"} or (after.type in OPENERS and after.start == word.end)
    )
    return (follows and (leads or (before is not None and before.type != "REL"))) or (
        word.value[0] == "\\"
        and before is not None
        and before.type in _VALUES
        and after is not None
        and after.type in ("NUM", "ATOM")
    )


def _begins_another(span: list[Token], found: list[Token], i: int, text: str, vocabulary: Vocabulary) -> bool:
    """Two statements with only a space between them: `x1 = 3 x2 = 1.5`, or `2 X = (3, 1)`."""
    token = found[i]
    gap = len(text[span[-1].end : token.start].expandtabs(2).replace(FILLER, "").partition("\\")[0])
    if span[-1].type not in _VALUES or not gap:
        return False
    if token.type in ("BAR", "LBAR"):
        bars = sum(t.type in ("BAR", "LBAR", "RBAR") for t in span)
        return span[-1].type == "CLOSE" and not bars and token.value == "norm"
    if token.type == "OPEN":  # a point after a label or another point, or a remark in brackets
        return gap > 1 and span[-1].type != "ATOM"
    if token.type != "ATOM" or not isinstance(token.value, Name):
        return token.type == "NUM" and gap > 1
    rest = found[i + 1 : i + 40]
    if rest and rest[0].type == "OPEN":
        depth = 0
        for skipped, other in enumerate(rest, 1):
            if not (depth := depth + (other.type in OPENERS) - (other.type in CLOSERS)):
                rest = rest[skipped:]
                break
    if not rest or rest[0].type != "REL":
        return False
    name = token.value.name
    is_subject = token.value.primes or name[0].isupper() or re.match("f|phi|epsilon", name) is not None
    is_subject = (
        is_subject
        and name not in vocabulary.names
        and name[0] not in "CS"
        and not (span[-1].type == "ATOM" and gap == 1)
    )
    after_value = (
        len(span) > 2 and span[1].type == "REL" and not getattr(span[0].value, "primes", 1) and span[-1].type != "ATOM"
    )
    simple = after_value and all(t.type != "ATOM" for t in span[2:]) and not re.match("f|F|phi|g", span[0].value.name)
    is_slope = any(getattr(t.value, "primes", 0) for t in span) or span[0].type == "REL"
    simple = simple or (
        _ends_a_result(found, i)
        and (not is_slope or span[-1].value == "0")
        and not re.match("f|F|phi|g", getattr(span[0].value, "name", "")[: 0 if is_slope else None])
    )
    return bool(is_subject or simple or gap > 1)
