"""LaTeX: what is printed, with the writer's own abbreviations written out. Each line keeps its number."""

import re
from bisect import bisect
from collections.abc import Iterator
from typing import Any

from pylatexenc.latexwalker import (
    LatexCommentNode,
    LatexEnvironmentNode,
    LatexMacroNode,
    LatexSpecialsNode,
    LatexWalker,
    get_default_latex_context_db,
)
from pylatexenc.macrospec import EnvironmentSpec, MacroSpec

from cdtutor.errors import InputError
from cdtutor.handins.blocks import Block, Code, Figure, Heading, Output, Paragraph, Place, Row, Table
from cdtutor.handins.typed import Span, blocks_of

_LEVELS = {"chapter": 1, "section": 1, "subsection": 2, "subsubsection": 3, "paragraph": 4}
_TABLES = {"tabular", "tabular*", "tabularx", "longtable"}
_DRAWINGS = {"tikzpicture", "pspicture", "picture", "axis"}
_ALGORITHMS = {"algorithm", "algorithmic"}
_RULES = {"hline", "cline", "cmidrule", "toprule", "midrule", "bottomrule", "noalign", "caption"}
_RULES |= {"endhead", "endfirsthead", "endfoot", "endlastfoot"}
# TeX reads nothing inside these, so the parser must not either.
_VERBATIM = re.compile(r"\\begin\{([vV]erbatim|lstlisting|minted|python|comment)\}.*?(?:\\end\{\1\}|\Z)", re.DOTALL)
_COMMAND = re.compile(r"\\[A-Za-z]+")
_LONGEST_ABBREVIATION = 60
_MAX_NESTING = 100

_CONTEXT = get_default_latex_context_db()
_CONTEXT.add_context_category(
    "hand-ins",
    prepend=True,
    macros=[
        *(MacroSpec(name, "{{{") for name in ("multicolumn", "multirow")),
        *(MacroSpec(name, "{") for name in ("cline", "cmidrule", "caption", "noalign")),
        MacroSpec("def", "{{"),
        MacroSpec("paragraph", "*[{"),
    ],
    environments=[EnvironmentSpec("longtable", "[{")],
)


def read(text: str) -> list[Block]:
    try:
        return _Document(text).blocks()
    except RecursionError:
        raise InputError("limit.nesting", limit=_MAX_NESTING) from None


def _blank(text: str) -> str:
    return re.sub(r"[^\n]", " ", text)


class _Document:
    def __init__(self, text: str) -> None:
        text = "".join(re.split(r"(?m)(^[^%\n]*\\end\{document\})", text, maxsplit=1)[:2])
        self.characters = list(text)
        self.breaks = [match.start() for match in re.finditer("\n", text)]
        self.abbreviations: dict[str, str] = {}
        self.tables: list[Table] = []
        self.spans = [
            self._span(*match.span(), Output if match[1].lower() == "verbatim" else Code)
            for match in _VERBATIM.finditer(text)
        ]
        parsed = _VERBATIM.sub(lambda match: _blank(match[0]), text)
        self._visit(LatexWalker(parsed, _CONTEXT, tolerant_parsing=True).get_latex_nodes()[0])

    def blocks(self) -> list[Block]:
        texts = [line.rstrip() for line in self._printed(0, len(self.characters)).split("\n")]
        return sorted([*blocks_of(texts, self.spans), *self.tables], key=lambda block: block.lines[0].place.line)

    def _visit(self, nodes: list[Any]) -> None:
        for node in filter(None, nodes):
            start, end = node.pos, node.pos + node.len
            if isinstance(node, LatexCommentNode):
                self._erase(start, end)
            elif isinstance(node, LatexMacroNode):
                self._macro(node)
            elif isinstance(node, LatexEnvironmentNode):
                self._environment(node)
            else:
                self._visit(getattr(node, "nodelist", []))

    def _macro(self, node: Any) -> None:
        arguments = [argument for argument in getattr(node.nodeargd, "argnlist", None) or () if argument]
        if node.macroname in _LEVELS:
            self.spans.append(self._span(node.pos, node.pos + node.len, Heading, _LEVELS[node.macroname]))
        elif node.macroname in ("newcommand", "renewcommand", "def") and len(arguments) == 2:
            name, meaning = (self._inside(argument) for argument in arguments)
            if len(meaning) <= _LONGEST_ABBREVIATION and not set(meaning) & set("#\n"):
                self.abbreviations[name.strip()] = meaning
            self._erase(node.pos, node.pos + node.len)
        self._visit(arguments)

    def _environment(self, node: Any) -> None:
        name, start, end = node.environmentname, node.pos, node.pos + node.len
        if name in _DRAWINGS | _ALGORITHMS:
            self.spans.append(self._span(start, end, Figure if name in _DRAWINGS else Code))
            return
        self._visit(node.nodelist)
        if name == "document":
            self._erase(0, start)
        elif name in _TABLES and (rows := tuple(self._rows(node.nodelist))):
            self.tables.append(Table(rows))
            self._erase(start, end)
            self.spans.append(Span(rows[0].place.line - 1, rows[-1].place.line, Paragraph))  # parts the prose

    def _rows(self, nodes: list[Any]) -> Iterator[Row]:
        cells, line, merged = [""], 0, 0
        for node in (*nodes, None):
            command = getattr(node, "macroname", "")
            if node is None or command in ("\\", "tabularnewline"):
                if line:
                    yield Row.of([" ".join(cell.split()) for cell in (*cells, *[""] * merged)], Place(line))
                cells, line, merged = [""], 0, 0
            elif isinstance(node, LatexSpecialsNode) and node.specials_chars == "&":
                cells, merged = cells + [""] * (merged + 1), 0
            elif command not in _RULES:
                text = self._printed(node.pos, node.pos + node.len)
                start = node.pos + len(text) - len(text.lstrip())
                if command in ("multicolumn", "multirow") and all(parts := getattr(node.nodeargd, "argnlist", [None])):
                    count, text = self._inside(parts[0]), self._inside(parts[2])
                    merged = int(count) - 1 if command == "multicolumn" and re.fullmatch("[1-9]", count) else 0
                cells[-1] += text
                line = line or (self._line(start) + 1 if text.strip() else 0)

    def _inside(self, node: Any) -> str:
        braces = hasattr(node, "delimiters")
        return "".join(self.characters[node.pos + braces : node.pos + node.len - braces])

    def _printed(self, start: int, end: int) -> str:
        def written_out(command: re.Match[str]) -> str:
            return f"{self.abbreviations[command[0]]} " if command[0] in self.abbreviations else command[0]

        return _COMMAND.sub(written_out, "".join(self.characters[start:end]))

    def _erase(self, start: int, end: int) -> None:
        self.characters[start:end] = _blank("".join(self.characters[start:end]))

    def _line(self, position: int) -> int:
        return bisect(self.breaks, position - 1)

    def _span(self, start: int, end: int, kind: type[Block], level: int = 0) -> Span:
        return Span(self._line(start), self._line(end - 1) + 1, kind, level)
