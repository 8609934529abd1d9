"""Where a line's mathematics ends and its sentence begins, in any language."""

import re

from cdtutor.errors import columns
from cdtutor.marking.reading.letters import stem
from cdtutor.notation.brackets import CLOSERS, OPENERS, decimal_commas
from cdtutor.notation.spelling import FILLER
from cdtutor.notation.tokens import Token, Vocabulary, tokens
from cdtutor.notation.tree import Name

OPERATORS = {"PLUS", "MINUS", "TIMES", "OVER", "POW"}
BREAKS = {"WORD", "STOP", "GAP", "ARROW", "COMMA"}
VALUES = {"NUM", "ATOM", "CLOSE", "RBRACE", "TRANSPOSE", "ENTRY"}
_UNFINISHED = {"REL", *OPERATORS}
_EDGE = Token("EDGE", "", 10**9, -1)  # stands before a line's first token and after its last, and touches neither
_NUMBERED = re.compile(
    r"(?i)step|round|iter\w*|cycle|epoch|search|stage|pass|sweep|schritt|runde|шаг|итерация|étape|paso|passo|第|.*[轮步]"
)
_COUNTED = re.compile(r"\W{0,9}([^\W\d]{1,12})[ =:#]{0,9}([0-9]{1,9})\b")
_PUNCTUATION = '"“”„«»「」『』《》'
_RESULT = re.compile("(REL (MINUS )?NUM( OVER NUM)?|COMMA (MINUS )?NUM( OVER NUM)? CLOSE)$")
_LIST = re.compile(r"((MINUS )?NUM( OVER NUM)? COMMA )+(MINUS )?NUM( OVER NUM)? CLOSE(?! REL)")
_FUNCTION = re.compile("f|F|phi|g")


def line_tokens(text: str, vocabulary: Vocabulary) -> list[Token]:
    """With no gaps inside an expression, and a STOP for each word that looks like mathematics."""
    found = tokens(text, vocabulary)
    kinds = {token.type for token in found}
    found = decimal_commas(found, vectors=True) if "COMMA" in kinds else found
    found = _without_inner_gaps(found) if "GAP" in kinds else found
    return [
        Token("STOP", "", token.start, token.end) if _is_word(found, i, vocabulary) else token
        for i, token in enumerate(found)
    ]


def count_of(text: str) -> int:
    """The 100 of a line that opens with "Iteration 100", or else 0."""
    match = _COUNTED.match(text)
    return int(match[2]) if match and _NUMBERED.fullmatch(match[1]) else 0


def deeper(depth: int, token: Token) -> int:
    return depth + (token.type in OPENERS) - (token.type in CLOSERS and depth > 0)


def _neighbours(found: list[Token], i: int) -> tuple[Token, Token]:
    return found[i - 1] if i else _EDGE, found[i + 1] if i + 1 < len(found) else _EDGE


def _name(token: Token) -> str:
    return getattr(token.value, "name", "")


def _without_inner_gaps(found: list[Token]) -> list[Token]:
    kept: list[Token] = []
    depth = 0
    for i, token in enumerate(found):
        depth = deeper(depth, token)
        if token.type == "GAP":
            before = kept[-1].type if kept else "GAP"
            after = next((other.type for other in found[i + 1 : i + 5] if other.type != "GAP"), "REL")
            if after == "REL" or before in {"GAP", *_UNFINISHED} or (depth and before == "COMMA"):
                continue
        kept.append(token)
    return kept


def _is_word(found: list[Token], i: int, vocabulary: Vocabulary) -> bool:
    token, (before, after) = found[i], _neighbours(found, i)
    if token.type == "NUM":  # step 2
        is_numbered = before.type == "WORD" and _NUMBERED.fullmatch(before.value) is not None
        return is_numbered and token.value.isdigit() and token.end < after.start
    if before.end >= token.start or token.end >= after.start:
        return False
    if token.type in ("ROOT", "FUNC", "TIMES"):  # with nothing to act on
        return after.type in BREAKS | {"REL", "EDGE"}
    if token.type == "MINUS":  # a dash between clauses
        return any(other.type in ("WORD", "GAP") and other.value != "…" for other in (before, after))
    if token.type == "BAR":  # x = 1.5 | y = 0.9
        return token.value == "abs" and after.type == "ATOM" and _leads_to_a_relation(found[i + 2 : i + 40])
    name = _name(token)
    # "a", "I", Spanish "y" or Italian "e": before a formula, or between a result and what follows it
    if name in ("a", "I", "y", "e", "i") and after.type in ("WORD", "ATOM", "BAR", "LBAR") and _ends_a_result(found, i):
        return True
    if name == "e" and before.type == "ATOM" and after.type == "WORD":
        return True
    if name == "A" and stem(_name(after)) in ("d", "g", "p", "r", "s") and _name(after) not in vocabulary.names:
        return False  # a matrix times a direction
    is_article = name in ("a", "A", "I", "y", "e", "i", "o") and name not in vocabulary.names
    return is_article and after.type in ("ATOM", "NUM", "OPEN", "BAR") and before.type not in _UNFINISHED


def _ends_a_result(found: list[Token], i: int) -> bool:
    """Whether what stands before token i is a relation and one number, or the end of a point."""
    kinds = [token.type for token in found[max(i - 6, 0) : i]]
    return _RESULT.search(" ".join(kinds)) is not None


def prose_brackets(found: list[Token]) -> set[int]:
    """Brackets that belong to the sentence: they hold a word or a relation, or close what never opened."""
    prose: set[int] = set()
    opened: list[int] = []
    for i, token in enumerate(found):
        if token.type in OPENERS:
            opened.append(i)
        elif token.type in CLOSERS:
            if opened.pop() in prose if opened else _closes_an_aside(found, i):
                prose.add(i)
        elif opened and token.type in ("REL", "WORD", "STOP", "ARROW", "GAP") and token.value != "…":
            # An expression that merely lacks its closing bracket must not lose what the bracket holds.
            is_operand = _neighbours(found, opened[-1])[0].type in _UNFINISHED
            is_prose = not is_operand and not (token.type == "WORD" and is_inside(found, i))
            if is_prose and any(other.type in CLOSERS for other in found[i : i + 200]):
                prose.update(opened)
    return prose


def _closes_an_aside(found: list[Token], i: int) -> bool:
    """As in "b)", or at the end of a remark that began on an earlier line."""
    is_last = _neighbours(found, i)[1].type in BREAKS | {"EDGE"}
    return is_last and found[i].value != "[" and (i < 3 or any(token.type == "WORD" for token in found[:i]))


def is_inside(found: list[Token], i: int) -> bool:
    """Whether an unknown word is part of a formula, so that what stands beside it is no whole expression."""
    word, (before, after) = found[i], _neighbours(found, i)
    if before.type == "REL" and word.value.isalpha() and after.type == "OPEN" and after.start == word.end:
        return columns(word.value) == len(word.value)  # Chinese has no space before a remark in brackets
    if before.end == word.start and word.end == after.start and not word.value[-1].isalnum():  # an unknown operator
        is_between = before.type in VALUES and after.type in ("NUM", "ATOM", "OPEN")
        if is_between and word.value not in _PUNCTUATION and not _leads_to_a_relation(found[i + 2 : i + 40]):
            return True
    if not word.value.isascii() or not (word.value.rstrip("}")[-1:].isalnum() or word.value in ("%", "_")):
        return False
    is_command = word.value[0] == "\\"
    if before.type in VALUES and is_command:
        return after.type in ("NUM", "ATOM")
    if before.type in VALUES and before.end == word.start:
        return not re.fullmatch("st|nd|rd|th", word.value)
    is_operand = after.type in OPERATORS - {"MINUS"} or (after.type in OPENERS and after.start == word.end)
    return before.type in OPERATORS or (before.type == "REL" and is_operand)


def begins_another(span: list[Token], found: list[Token], i: int, text: str, vocabulary: Vocabulary) -> bool:
    """Two statements with only a space between them: `x1 = 3 x2 = 1.5`, or `2 X = (3, 1)`."""
    token, last = found[i], span[-1]
    gap = len(text[last.end : token.start].expandtabs(2).replace(FILLER, "").partition("\\")[0])
    if last.type not in VALUES or not gap:
        return False
    if token.type in ("BAR", "LBAR"):
        has_bars = any(other.type in ("BAR", "LBAR", "RBAR") for other in span)
        if has_bars or last.type not in ("CLOSE", "NUM"):
            return False
        return (last.type == "CLOSE" and token.value == "norm") or _is_size_given(found, i)
    if token.type == "OPEN":  # a point after a label or another point, or a remark in brackets
        is_label = len(span) == 1 and _name(last) in vocabulary.names and _opens_a_list(found, i)  # after x (3, 1)
        return is_label or (gap > 1 and last.type != "ATOM")
    if not isinstance(token.value, Name):
        is_term = last.type == "NUM" and _neighbours(found, i)[1].start == token.end and found[i + 1].type == "ATOM"
        return token.type == "NUM" and (gap > 1 or is_term)
    if not _leads_to_a_relation(found[i + 1 : i + 40]) or _is_a_matrix(span):
        return False
    is_label = len(span) == 1 and _name(last) in vocabulary.names  # along x f(α, 1) = …
    is_subject = (last.type != "ATOM" or is_label) and _is_subject(token.value, vocabulary)
    return gap > 1 or is_subject or _is_whole_result(span, found, i)


def _opens_a_list(found: list[Token], i: int) -> bool:
    """Whether the bracket at i holds plain numbers with commas between, and nothing is said to equal it."""
    kinds = " ".join(token.type for token in found[i + 1 : i + 40])
    return _LIST.match(kinds) is not None


def _is_a_matrix(span: list[Token]) -> bool:
    """Whether it is a bare one, and so a factor of the name that follows."""
    separators = {token.value for token in span if token.type == "COMMA"}
    return len(separators) > 1 and all(token.type != "REL" for token in span)


def _is_size_given(found: list[Token], i: int) -> bool:
    """Whether a whole result is followed by |g| = …"""
    end = next((k for k, token in enumerate(found[i + 1 : i + 40], i + 1) if token.type in ("BAR", "RBAR")), i)
    return _ends_a_result(found, i) and _neighbours(found, end)[1].type == "REL"


def _leads_to_a_relation(rest: list[Token]) -> bool:
    """At once, or after one bracket of arguments."""
    depth = 0
    for i, token in enumerate(rest):
        if not depth and (i or token.type != "OPEN"):
            return token.type == "REL"
        depth = deeper(depth, token)
    return False


def _is_subject(name: Name, vocabulary: Vocabulary) -> bool:
    """φ′, X or ε, which are no factors. C and S may be, as a constant and a direction."""
    is_named = name.primes or name.name[0].isupper() or re.match("f|phi|epsilon", name.name)
    return bool(is_named) and name.name not in vocabulary.names and name.name[0] not in "CS"


def _is_whole_result(span: list[Token], found: list[Token], i: int) -> bool:
    """x = 3 is whole. φ = 3 and φ′ = 3 may go on with α, but φ′ = 0 does not."""
    head = span[0]
    is_slope = head.type == "REL" or any(getattr(token.value, "primes", 0) for token in span)
    if is_slope:
        return span[-1].value == "0" and _ends_a_result(found, i)
    is_assignment = isinstance(head.value, Name) and len(span) > 2 and span[1].type == "REL"
    is_number = is_assignment and all(token.type != "ATOM" for token in span[2:])
    return not _FUNCTION.match(_name(head)) and (is_number or _ends_a_result(found, i))
