"""Anything typed: plain text, CSV, Markdown or LaTeX. A text box gives no file name to tell them apart."""

import re

from cdtutor.handins.blocks import Block

_LATEX = re.compile(
    r"\\(?:documentclass|(?:sub)*section\*?\{|begin\{(?:document|tabular|longtable|tikzpicture|verbatim|lstlisting"
    r"|minted|figure|algorithm|enumerate|itemize))"
)
_FENCE = re.compile(r"^(?:```|~~~)", re.MULTILINE)


def read(text: str) -> list[Block]:
    text = text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")
    if _LATEX.search(text) and not _FENCE.search(text):
        from cdtutor.handins import latex

        return latex.read(text)
    from cdtutor.handins import markdown

    return markdown.read(text)
