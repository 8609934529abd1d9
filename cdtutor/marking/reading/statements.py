"""Finding the mathematics in prose: chains of expressions joined by relations."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import lru_cache
from itertools import starmap, takewhile
from operator import attrgetter
from typing import Any

from cdtutor.errors import InputError
from cdtutor.marking.reading.alternatives import alternatives
from cdtutor.marking.reading.prose import (
    BREAKS,
    OPERATORS,
    VALUES,
    begins_another,
    deeper,
    is_inside,
    line_tokens,
    prose_brackets,
)
from cdtutor.marking.reading.rows import Text
from cdtutor.notation.parser import parse_tokens
from cdtutor.notation.reading import MAX_CHARACTERS
from cdtutor.notation.tokens import Token, Vocabulary
from cdtutor.notation.tree import Name, Node

_TOO_LONG = "……"
_TWO_LETTERS = re.compile(
    "[a-z]{2}(?![A-Za-z])"
)  # in a general formula such as 2ax + cy, which spoils only its own side
_SHORT = 12  # tokens
_FIELDS = attrgetter("type", "value", "start", "end")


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
    lines: tuple[int, ...] = ()  # of each coordinate, for a point that was put together from a table's cells

    def line_of(self, coordinate: int) -> int:
        return self.lines[coordinate] if self.lines else self.line


@dataclass(frozen=True)
class Statement:
    """If the first side has a relation, its subject was a word.

    `before` and `after` are the prose on its line, as far as its neighbours. In a table, `before` is its column's
    heading, and `column` tells that column from all others.
    """

    sides: tuple[Side, ...]
    before: str = ""
    after: str = ""
    column: tuple[int, int] | None = None
    lead: str = ""  # the last words before it on its line: in "Answer: x = 3, y = 1", both have the same

    @property
    def line(self) -> int:
        return self.sides[0].line


@dataclass
class _Span:
    """Tokens between two breaks. Each is paired with its line."""

    tokens: list[Token] = field(default_factory=list)
    texts: list[Text] = field(default_factory=list)
    cut_by: str = ""  # an unknown word or symbol that stands inside the mathematics
    is_call: bool = False  # its bracket touches a word, as in range(1, 9)


class Reader:
    def __init__(self, vocabulary: Vocabulary) -> None:
        self.vocabulary = vocabulary

    def statements(self, texts: list[Text]) -> Iterator[Statement]:
        """A chain may run over several lines."""
        spans: list[_Span] = []
        open_ended = False  # whether the last span reached the end of its line
        for text in texts:
            if len(text.text) > MAX_CHARACTERS:
                spans.append(_Span([Token("REL", "=", 0, 0), Token("NUM", "0", 0, 1)], [text] * 2, cut_by=_TOO_LONG))
                continue
            if not (found := line_tokens(text.text, self.vocabulary)):
                continue
            new = list(self._spans(text, found))
            starts = bool(new) and new[0].tokens[0] is found[0]
            if starts and spans and _continues(spans[-1], found[0], open_ended):
                last, first = spans[-1], new.pop(0)
                repeats = last.tokens[-1].type == first.tokens[0].type == "REL"
                last.tokens[len(last.tokens) - repeats :] = first.tokens
                last.texts[len(last.texts) - repeats :] = first.texts
                last.cut_by = last.cut_by or first.cut_by
            spans += new
            if new or starts or any(token.type != "GAP" for token in found):
                open_ended = bool(spans) and any(spans[-1].tokens[-1] is token for token in found[-2:])
            if len(new) > 1 and [token.type for token in new[-1].tokens] == ["OPEN", "NUM", "CLOSE"]:
                open_ended = False  # by (3)
        return _with_prose(list(filter(_may_be_a_claim, spans)))

    def cell(self, text: Text) -> list[Statement]:
        """The statements in a table's cell, where a lone expression is one too."""
        return list(_with_prose(list(self._spans(text, line_tokens(text.text[:MAX_CHARACTERS], self.vocabulary)))))

    def _spans(self, text: Text, found: list[Token]) -> Iterator[_Span]:
        prose = prose_brackets(found)
        span, depth = _Span(), 0
        for i, token in enumerate(found):
            is_word = token.type == "WORD"
            is_formula = is_word and _TWO_LETTERS.match(token.value) and is_inside(found, i)
            is_kept = is_formula or (is_word and not token.value.strip(".…⋯")) or (token.type == "COMMA" and depth)
            if i in prose or (token.type in BREAKS and not is_kept):
                cut = token.value if is_word and is_inside(found, i) else ""
                if span.tokens:
                    span.cut_by = span.cut_by or cut
                    yield span
                is_call = is_word and token.value.isascii() and text.text.startswith("(", token.end)
                span, depth = _Span(cut_by=cut, is_call=is_call), 0
                continue
            if span.tokens and not depth and begins_another(span.tokens, found, i, text.text, self.vocabulary):
                yield span
                span = _Span()
            depth = deeper(depth, token)
            span.tokens.append(token)
            span.texts.append(text)
        if span.tokens:
            yield span


def _with_prose(spans: list[_Span]) -> Iterator[Statement]:
    lead = ""
    for i, span in enumerate(spans):
        first, last = span.texts[0], span.texts[-1]
        start = spans[i - 1].tokens[-1].end if i and spans[i - 1].texts[-1] is first else 0
        end = spans[i + 1].tokens[0].start if i + 1 < len(spans) and spans[i + 1].texts[0] is last else None
        before = first.text[start : span.tokens[0].start]
        lead = lead if start and not before.strip(" ,;$、") else before
        for sides in _read(span):
            yield Statement(sides, before, last.text[span.tokens[-1].end : end], lead=lead)


def _may_be_a_claim(span: _Span) -> bool:
    """It has a relation, or is a point, a fraction or a sum."""
    kinds = {token.type for token in span.tokens}
    is_sum = {"ATOM", "NUM"} <= kinds and bool(kinds & {"PLUS", "MINUS"})
    return "REL" in kinds or (not span.is_call and ({"OPEN", "COMMA"} <= kinds or "FRAC" in kinds or is_sum))


def _read(span: _Span) -> Iterator[tuple[Side, ...]]:
    """One chain, or two if it has a ±."""
    for sign in ("PLUS", "MINUS") if any(token.type == "EITHER" for token in span.tokens) else ("",):
        groups: list[tuple[str, Text, list[Token]]] = [("", span.texts[0], [])]
        for token, line in zip(span.tokens, span.texts, strict=True):
            if token.type == "REL":
                groups.append((token.value, line, []))
            else:
                if not groups[-1][2]:
                    groups[-1] = (groups[-1][0], line, [])
                groups[-1][2].append(replace(token, type=sign) if token.type == "EITHER" else token)
        sides = [_side(relation, *line, found) for relation, line, found in groups if found]
        if span.cut_by == _TOO_LONG:
            sides = _unread(sides, InputError("limit.characters", limit=MAX_CHARACTERS))
        elif span.cut_by:
            sides = _unread(sides, InputError("check.unknown-word", text=span.cut_by))
        if sides:
            yield tuple(sides)


def _unread(sides: list[Side], error: InputError) -> list[Side]:
    return [replace(side, readings=(), error=error) for side in sides]


def _side(relation: str, line: int, whole: str, found: list[Token]) -> Side:
    text = whole[found[0].start : max(token.end for token in found)]
    if word := next((token.value for token in found if token.type == "WORD" and token.value.strip(".…⋯")), None):
        return Side(relation, line, text, error=InputError("check.unknown-word", text=word))
    if found[-1].type == "WORD" and len(found) > 2 and found[-2].type == "PLUS":
        found = [*found[:-1], Token("ATOM", Name("C"), found[-1].start, found[-1].end)]  # α² − 6α + …
    if (before := list(takewhile(lambda token: token.type != "WORD", found))) and before[-1].type in VALUES:
        found = before if all(token.type == "WORD" for token in found[len(before) :]) else found  # y = 2 …… ②
    if any(token.type == "WORD" for token in found):
        return Side(relation, line, text)
    read = _short_readings if len(found) <= _SHORT else _readings
    return Side(relation, line, text, *read(tuple(map(_FIELDS, found))))


def _readings(fields: tuple[tuple[str, Any, int, int], ...]) -> tuple[tuple[Node, ...], InputError | None]:
    readings, errors = [], []
    for reading in alternatives(list(starmap(Token, fields))):
        try:
            readings.append(parse_tokens(reading))
        except InputError as error:
            errors.append(error)
    return tuple(readings), None if readings else errors[0]


_short_readings = lru_cache(maxsize=1024)(_readings)  # φ′(α) and the like recur from line to line


def _continues(last: _Span, first: Token, open_ended: bool) -> bool:
    if not open_ended:
        return False
    has_relation = any(token.type == "REL" for token in last.tokens)
    unfinished = last.tokens[-1].type in {"REL", "COMMA", *OPERATORS}
    return first.type == "REL" or (has_relation and unfinished)
