"""Markdown, of which plain text is a case. Each line stays as it was typed."""

from markdown_it import MarkdownIt

from cdtutor.handins.blocks import Block, Code, Figure, Heading, Output
from cdtutor.handins.typed import Span, blocks_of

# Indenting is how people lay out a calculation, and HTML's tags would hide the fences between them.
_PARSER = MarkdownIt("zero").enable(["fence", "heading", "lheading", "hr", "list", "blockquote"])
_PARSER.core.ruler.enableOnly(["block"])
_PRINTED = {"", "text", "txt", "plain", "plaintext", "console", "output", "csv", "math", "latex", "tex"}
_DRAWN = {"mermaid", "tikz", "dot", "graphviz", "plantuml"}


def read(text: str) -> list[Block]:
    spans = []
    for token in _PARSER.parse(text):
        first, end = token.map or (0, 0)
        if token.type == "fence":
            language = "".join(token.info.lower().split()[:1])
            spans.append(Span(first, end, Output if language in _PRINTED else Figure if language in _DRAWN else Code))
        elif token.type == "heading_open":
            # A rule under a paragraph makes a heading of its last line alone.
            spans.append(Span(max(first, end - 2), end, Heading, int(token.tag[1:])))
    return blocks_of(text.split("\n"), spans)
