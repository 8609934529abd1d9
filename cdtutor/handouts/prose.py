"""A lecturer's own Markdown, rewritten in the document's format. Anything but its mathematics stays text."""

import re
from functools import cache

from markdown_it import MarkdownIt
from markdown_it.tree import SyntaxTreeNode
from mdit_py_plugins.dollarmath.index import dollarmath_plugin

from cdtutor.documents.templates import Safe
from cdtutor.documents.writer import Writer
from cdtutor.errors import InputError
from cdtutor.handouts.formulas import formula

_STAR_BESIDE_PUNCTUATION = re.compile(r"(?<=[）》」】”’。，：；！？])(?=\*)|(?<=\*)(?=[（《「【“‘])")


@cache
def _parser() -> MarkdownIt:
    return (
        MarkdownIt("commonmark", {"html": False})
        .enable("table")
        .use(dollarmath_plugin, allow_labels=False, allow_space=False, allow_digits=False, double_inline=True)
    )


def prose(writer: Writer, markdown: str, level: int) -> Safe:
    """Its headings go below `level`."""
    # CommonMark wants a space beside **（…）**, which Chinese never has, so an unseen one stands in while it reads.
    blocks = _parser().parse(_STAR_BESIDE_PUNCTUATION.sub("\u200b", markdown))
    for token in (token for block in blocks for token in (block, *(block.children or ()))):
        token.content = token.content.replace("\u200b", "")
    return _Prose(writer, level).blocks(SyntaxTreeNode(blocks))


class _Prose:
    def __init__(self, writer: Writer, level: int) -> None:
        self.writer, self.level = writer, level

    def blocks(self, parent: SyntaxTreeNode) -> Safe:
        return Safe("".join(f"{self.block(node)}\n" for node in parent.children))

    def block(self, node: SyntaxTreeNode) -> str:
        w = self.writer
        match node.type:
            case "paragraph":
                return w.paragraph(self.inline(node))
            case "heading":
                return w.heading(min(self.level + int(node.tag[1]), 6), self.inline(node))
            case "bullet_list" | "ordered_list":
                return w.items((self.item(item) for item in node.children), node.type == "ordered_list")
            case "math_block":
                return w.display([(formula(node.content, w.format), "")])
            case "fence" | "code_block":
                return "\n".join(w.paragraph(w.code(line)) for line in node.content.split("\n") if line.strip())
            case "table":
                head, *rows = (
                    [self.inline(cell) for cell in row.children] for part in node.children for row in part.children
                )
                return w.table(head, rows, "l" * len(head))
        return self.blocks(node)

    def item(self, node: SyntaxTreeNode) -> Safe:
        is_short = [child.type for child in node.children] == ["paragraph"]
        return self.inline(node.children[0]) if is_short else self.blocks(node)

    def inline(self, parent: SyntaxTreeNode) -> Safe:
        return Safe("".join(map(self.span, parent.children)))

    def span(self, node: SyntaxTreeNode) -> str:
        w = self.writer
        match node.type:
            case "text":
                return w.text(node.content)
            case "softbreak" | "hardbreak":
                return " "
            case "code_inline":
                return w.code(node.content)
            case "math_inline" | "math_inline_double":
                return w.text(formula(node.content, w.format))
            case "strong":
                return w.strong(self.inline(node))
            case "em":
                return str(w.macros.emphasis(self.inline(node)))
            case "link" if node.markup != "autolink":
                return self.inline(node) + w.text(f" ({node.attrs['href']})")
            case "image":
                raise InputError("handout.image")
        return self.inline(node)
