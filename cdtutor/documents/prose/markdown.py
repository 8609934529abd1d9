"""A lecturer's own Markdown, rewritten in the document's format. Anything but its mathematics stays text."""

import re
from functools import cache
from itertools import groupby
from pathlib import Path
from typing import TYPE_CHECKING
from urllib.parse import unquote

from markdown_it import MarkdownIt
from markdown_it.tree import SyntaxTreeNode
from mdit_py_plugins.dollarmath.index import dollarmath_plugin

from cdtutor.documents.prose.formulas import formula
from cdtutor.documents.writing.templates import Safe
from cdtutor.errors import InputError

if TYPE_CHECKING:
    from cdtutor.documents.writing.writer import Writer

_STAR_BESIDE_PUNCTUATION = re.compile(r"(?<=[）》」】”’。，：；！？])(?=\*)|(?<=\*)(?=[（《「【“‘])")
_PICTURE_WITH_SPACE = re.compile(r"(!\[[^\]\n]*\]\()([^()<>\"\n]* [^()<>\"\n]*\.\w+)\)")


@cache
def _parser() -> MarkdownIt:
    return (
        MarkdownIt("commonmark", {"html": False})
        .enable("table")
        .use(dollarmath_plugin, allow_labels=False, allow_space=False, allow_digits=False, double_inline=True)
    )


def prose(writer: Writer, markdown: str, folder: Path | None, level: int, lead: object, tail: object) -> Safe:
    markdown = _PICTURE_WITH_SPACE.sub(r"\1<\2>)", markdown)
    # CommonMark wants a space beside **（…）**, which Chinese never has, so an unseen one stands in while it reads.
    blocks = _parser().parse(_STAR_BESIDE_PUNCTUATION.sub("\u200b", markdown))
    for token in (token for block in blocks for token in (block, *(block.children or ()))):
        token.content = token.content.replace("\u200b", "")
    return _Prose(writer, folder, level).whole(SyntaxTreeNode(blocks), lead, tail)


class _Prose:
    def __init__(self, writer: Writer, folder: Path | None, level: int) -> None:
        self.writer, self.folder, self.level = writer, folder, level

    def whole(self, root: SyntaxTreeNode, lead: object, tail: object) -> Safe:
        """`lead` and `tail` join the first and the last paragraph, or stand alone beside anything else."""
        w, nodes, texts = self.writer, root.children, list[str]()
        if lead and not (nodes and _is_plain(nodes[0])):
            texts.append(w.paragraph(lead))
        for node in nodes:
            before, after = node is nodes[0] and lead, node is nodes[-1] and tail
            texts.append(w.paragraph(before, self.inline(node), after) if _is_plain(node) else self.block(node))
        if tail and not (nodes and _is_plain(nodes[-1])):
            texts.append(w.paragraph(tail))
        return Safe("".join(f"{text}\n" for text in texts))

    def blocks(self, parent: SyntaxTreeNode) -> Safe:
        return Safe("".join(f"{self.block(node)}\n" for node in parent.children))

    def block(self, node: SyntaxTreeNode) -> str:
        w = self.writer
        match node.type:
            case "paragraph":
                runs = groupby(node.children[0].children, lambda span: span.type == "image")
                return "\n".join(filter(None, (self.run(list(spans)) for _, spans in runs)))
            case "heading":
                return w.heading(min(self.level + int(node.tag[1]), 6), self.inline(node))
            case "bullet_list" | "ordered_list":
                with w.nested():
                    entries = [self.item(item) for item in node.children]
                return w.items(entries, node.type == "ordered_list")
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

    def run(self, spans: list[SyntaxTreeNode]) -> str:
        """Pictures stand apart from the words around them."""
        w = self.writer
        if spans[0].type == "image":
            return "\n".join(w.picture(unquote(str(s.attrs["src"])), self.folder, self.inline(s)) for s in spans)
        words = "".join(map(self.span, spans)).strip(" ")
        return words and w.paragraph(Safe(words))

    def item(self, node: SyntaxTreeNode) -> Safe:
        is_short = len(node.children) == 1 and _is_plain(node.children[0])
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
                raise InputError("exam:fault.misplaced")
        return self.inline(node)


def _is_plain(node: SyntaxTreeNode) -> bool:
    return node.type == "paragraph" and all(span.type != "image" for span in node.children[0].children)
