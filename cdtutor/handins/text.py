"""Anything typed: plain text, CSV, Markdown or LaTeX. A text box gives no file name to tell them apart."""

import re
from collections.abc import Iterable
from dataclasses import replace

from cdtutor.handins.blocks import Block, Code, Figure, Line, Picture, each_line

_LATEX = re.compile(
    r"\\(?:documentclass|(?:sub)*section\*?\{|begin\{(?:document|tabular|longtable|tikzpicture|verbatim|lstlisting"
    r"|minted|figure|algorithm|enumerate|itemize))"
)
_LOST = "\ufffd"
_FENCE = re.compile(r"^(?:```|~~~)", re.MULTILINE)


def read(text: str) -> list[Block]:
    text = text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")
    if _LATEX.search(text) and not _FENCE.search(text):
        from cdtutor.handins import latex

        blocks = latex.read(text)
    else:
        from cdtutor.handins import markdown

        blocks = markdown.read(text)
    return each_line(blocks, _doubted) if _LOST in text else blocks


def written(blocks: Iterable[Block]) -> str:
    """Any hand-in as text for a text box. What could not be read is marked, and so stays in doubt."""
    texts = []
    for block in blocks:
        lines = [line.text + _LOST * bool(line.doubt or isinstance(block, Picture)) for line in block.lines]
        texts += ["```code", *lines, "```"] if isinstance(block, Code | Figure) else lines
    return "\n".join(texts)


def _doubted(line: Line) -> Line:
    return replace(line, doubt="lost") if _LOST in line.text else line
