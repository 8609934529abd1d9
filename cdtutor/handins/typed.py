"""The lines of a text file as blocks, once its format has said which of them are what."""

import re
from collections.abc import Iterable, Iterator
from itertools import groupby
from typing import NamedTuple

from cdtutor.handins.blocks import Block, Code, Heading, Line, Output, Paragraph, Place

_PROGRAM = re.compile(
    r"\s*(?:def \w+\(.*\).*:|(?:from [\w.]+ )?import [\w.*]+(?:, \w+)*(?: as \w+)?|function .*\(.*\)|#include.*"
    r"|for \w+(?:, ?\w+)* in \w+\(.*\):|for \w+ ?= ?\w+ ?: ?\w+|(?:for|while) ?\(.*\) ?\{|while True:"
    r"|(?:print|f?printf|disp)\(.*\);?|clc\b.*|clear(?: all)?;.*)\s*(?:[#%].*)?"
)
_INSTRUCTION = re.compile(r"\s+\S.*|[\w\[\](), .]+ ?[-+*/]?= ?[^=]+|[\w.]+\(.*\);?|end;?|[{}]|(?:[#%]|//).*|.*;")
_LONGEST_INSTRUCTION = 200


class Span(NamedTuple):
    """Lines `first` to `end`, counted from 0 and without the last."""

    first: int
    end: int
    kind: type[Block]
    level: int = 0


def blocks_of(texts: list[str], spans: Iterable[Span]) -> list[Block]:
    """What no span covers is prose."""
    owners = [Span(0, 0, Paragraph)] * len(texts)
    for span in spans:
        owners[span.first : span.end] = [span] * len(owners[span.first : span.end])
    for span in _programs(texts):
        if owners[span.first].kind in (Paragraph, Output):
            owners[span.first : span.end] = [span] * (span.end - span.first)
    blocks: list[Block] = []
    for span, numbers in groupby(range(len(texts)), key=owners.__getitem__):
        lines = tuple(Line(texts[n], Place(n + 1)) for n in numbers)
        if any(line.text.strip() for line in lines):
            blocks.append(Heading(lines, span.level) if span.kind is Heading else span.kind(lines))
    return blocks


def _programs(texts: list[str]) -> Iterator[Span]:
    """A program pasted with no fence: a line that only a program has, and the instructions that touch it."""

    def is_instruction(n: int) -> bool:
        return len(texts[n]) < _LONGEST_INSTRUCTION and _INSTRUCTION.fullmatch(texts[n]) is not None

    end = 0
    for n, text in enumerate(texts):
        if n >= end and len(text) < _LONGEST_INSTRUCTION and _PROGRAM.fullmatch(text):
            first = next((i + 1 for i in range(n - 1, end - 1, -1) if not is_instruction(i)), end)
            end = next((i for i in range(n + 1, len(texts)) if not is_instruction(i)), len(texts))
            yield Span(first, end, Code)
