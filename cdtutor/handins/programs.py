"""Finding a program that was pasted in with nothing to mark it as one."""

import re
from collections.abc import Iterator, Sequence

_PROGRAM = re.compile(
    r"\s*(?:def \w+\(.*\).*:|(?:from [\w.]+ )?import [\w.*]+(?:, \w+)*(?: as \w+)?|function .*\(.*\)|#include.*"
    r"|\w+ <- function\(.*|repeat ?\{"
    r"|for \w+(?:, ?\w+)* in [^ ]+(?:, .*)?:|for \w+ ?= ?\w+ ?: ?\w+|(?:for|while) ?\(.*\) ?\{|while True:|return \w.*"
    r"|(?:print|f?printf|disp)\(.*\);?|clc\b.*|clear(?: all)?;.*)\s*(?:[#%].*)?"
)
_INSTRUCTION = re.compile(
    r"\s+\S.*|[\w\[\](), .]+ ?[-+*/]?= ?[^=]+|[\w.]+\(.*\);?|end;?|break|[{}]|(?:[#%]|//).*|.*;|(?:if|el|while).*:"
)
_PROMPT = re.compile(
    r"\s*(?:>>>? [^\s>]|\.\.\. {3}|In ?\[[0-9 ]*\]:|(?:julia|octave:?[0-9]*)>|> ?[\w.\[\]]+ ?<-)"
)  # what follows is output
_LONGEST = 200


def program_lines(texts: Sequence[str]) -> Iterator[int]:
    """The index of each line that only a program has, and of the instructions that touch it."""

    def is_instruction(n: int) -> bool:
        return len(texts[n]) < _LONGEST and _INSTRUCTION.fullmatch(texts[n]) is not None

    end = 0
    for n, text in enumerate(texts):
        if n >= end and _PROMPT.match(text):
            yield (end := n + 1) - 1
        elif n >= end and len(text) < _LONGEST and _PROGRAM.fullmatch(text):
            first = next((i + 1 for i in range(n - 1, end - 1, -1) if not is_instruction(i)), end)
            end = next((i for i in range(n + 1, len(texts)) if not is_instruction(i)), len(texts))
            yield from range(first, end)
