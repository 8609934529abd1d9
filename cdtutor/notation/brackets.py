"""What a comma or a bar means, which only the brackets around it can tell."""

from dataclasses import dataclass, field

from cdtutor.errors import InputError
from cdtutor.notation.tokens import Token

MAX_NESTING = 100
OPENERS, CLOSERS = ("OPEN", "LBRACE"), ("CLOSE", "RBRACE")
_ENDS_OPERAND = {"NUM", "ATOM", "CLOSE", "RBRACE", "RBAR", "POSITIVE", "NORM", "TRANSPOSE", "ENTRY"}


@dataclass
class _Level:
    is_list: bool
    tight: list[int] = field(default_factory=list)  # commas with a digit on each side
    others: set[str] = field(default_factory=set)


def decimal_commas(tokens: list[Token], *, vectors: bool) -> list[Token]:
    """Join 1,5 into a number wherever the comma cannot be a separator.

    It is one in a function's arguments and, if there may be `vectors`, in any brackets,
    unless those hold a `;` or (for vectors) a comma and a space, which then do the separating.
    """
    levels = [_Level(is_list=False)]
    done = []
    for i, token in enumerate(tokens):
        if token.type in OPENERS:
            before = tokens[i - 1] if i else token
            function = before.value if before.type in ("CALL", "FUNC") else ""
            # By hand, log(2,5) has a decimal comma. In a typed formula it may be Python's, with a base.
            is_list = token.type == "OPEN" and function not in ("ln", "log") if vectors else function == "log"
            is_list = is_list or (token.type == "LBRACE" and before.type == "OPEN" and levels[-1].is_list)  # MathType's
            levels.append(_Level(is_list or function in ("max", "min", "pow", "soft", "inner", "norm")))
        elif token.type in CLOSERS and len(levels) > 1:
            done.append(levels.pop())
        elif token.type == "COMMA" and _is_tight(tokens, i):
            levels[-1].tight.append(i)
        elif token.type == "COMMA":
            levels[-1].others.add(
                token.value if tokens[min(i + 1, len(tokens) - 1)].start > token.end else token.value * 2
            )
    decimal = {
        i
        for level in done + levels
        if not level.is_list or level.others & {";", ";;"} or (vectors and level.others == {","})
        for i in level.tight
        if i - 2 not in level.tight and i + 2 not in level.tight
    }
    joined: list[Token] = []
    for i, token in enumerate(tokens):
        if i - 1 in decimal:
            joined[-1] = Token("NUM", f"{joined[-1].value},{token.value}", joined[-1].start, token.end)
        elif i not in decimal:
            joined.append(token)
    return joined


def with_cells(tokens: list[Token]) -> list[Token]:
    """Inside square brackets, a comma or a space between two numbers parts a row, as in MATLAB: [4,1; 1 -3]."""
    result: list[Token] = []
    opened: list[str] = []
    for token, following in zip(tokens, [*tokens[1:], *tokens[-1:]], strict=True):
        begins = token.type == "NUM" or (token.type == "MINUS" and token.end == following.start)
        if opened[-1:] == ["["] and (token.type, token.value) == ("COMMA", ","):
            token = Token("COMMA", "&", token.start, token.end)
        elif opened[-1:] == ["["] and begins and result[-1].type == "NUM" and result[-1].end < token.start:
            result.append(Token("COMMA", "&", token.start, token.start))
        opened = [*opened, token.value] if token.type in OPENERS else opened[:-1] if token.type in CLOSERS else opened
        result.append(token)
    return result


def _is_tight(tokens: list[Token], i: int) -> bool:
    if not 0 < i < len(tokens) - 1:
        return False
    before, comma, after = tokens[i - 1 : i + 2]
    digits = before.type == after.type == "NUM" and before.value.isdigit() and "." not in after.value
    return digits and comma.value == "," and before.end == comma.start and comma.end == after.start


def paired(tokens: list[Token]) -> list[Token]:
    """The tokens with each bar marked as opening or closing. Refuses brackets that do not match."""
    result: list[Token] = []
    opened: list[Token] = []
    for i, token in enumerate(tokens):
        if token.type == "BAR":
            after_operand = bool(result) and result[-1].type in _ENDS_OPERAND
            closes = after_operand and bool(opened) and (opened[-1].type, opened[-1].value) == ("LBAR", token.value)
            signed = i + 1 < len(tokens) and tokens[i + 1].type in ("PLUS", "MINUS")
            if after_operand and not closes and signed and any(t.type == "RBAR" for t in result):
                raise InputError("formula.bars").at(column=token.start)  # |2|x|-1|
            token = Token("RBAR" if closes else "LBAR", token.value, token.start, token.end)
        if token.type in (*OPENERS, "LBAR"):
            opened.append(token)
            if len(opened) > MAX_NESTING:
                raise InputError("limit.nesting", limit=MAX_NESTING).at(column=token.start)
        elif token.type in (*CLOSERS, "RBAR"):
            if not opened:
                raise InputError("formula.not-opened").at(column=token.start)
            if opened.pop().value != token.value:
                raise InputError("formula.mismatched").at(column=token.start)
        result.append(token)
    if opened:
        raise InputError("formula.not-closed").at(column=opened[-1].start)
    return result
