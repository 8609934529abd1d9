"""The lines of a text file as blocks, once its format has said which of them are what."""

from collections.abc import Iterable
from itertools import groupby
from typing import NamedTuple

from cdtutor.handins.blocks import Block, Code, Heading, Line, Output, Paragraph, Place
from cdtutor.handins.programs import program_lines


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
    for n in program_lines(texts):
        owners[n] = Span(0, 0, Code) if owners[n].kind in (Paragraph, Output) else owners[n]
    blocks: list[Block] = []
    for span, numbers in groupby(range(len(texts)), key=owners.__getitem__):
        lines = tuple(Line(texts[n], Place(n + 1)) for n in numbers)
        if any(line.text.strip() for line in lines):
            blocks.append(Heading(lines, span.level) if span.kind is Heading else span.kind(lines))
    return blocks
