"""Blocks from pandoc's tree, for the formats that have paragraphs and no lines of their own."""

import json
import re
import subprocess
from collections import defaultdict
from collections.abc import Callable, Iterator
from itertools import count
from typing import Any

from cdtutor.confinement import MEGABYTES, SECONDS, too_heavy
from cdtutor.errors import InputError
from cdtutor.handins.blocks import (
    Block,
    Code,
    Doubt,
    Figure,
    Heading,
    Line,
    Output,
    Paragraph,
    Picture,
    Place,
    Row,
    Table,
)
from cdtutor.handins.equations import rows_of
from cdtutor.pandoc import pandoc

OBJECT = "\N{OBJECT REPLACEMENT CHARACTER}"  # a reader puts it where pandoc would drop something in silence
FORMULA_DUE = OBJECT + "\N{WORD JOINER}"  # put before a formula, it stays only if pandoc drops that
_DRAWING = re.compile(r"(?i)\.(?:svg|svm|emf|wmf|eps|pdf)$|^data:image/svg")
_MOST_COLUMNS = 120


def read(source: bytes, format: str, kind: str, respell: Callable[[str], str] = str) -> list[Block]:
    """`format` is pandoc's name for it, and `kind` the user's. `respell` is given the LaTeX of each formula."""
    limit = ("+RTS", f"-M{MEGABYTES}m", "-RTS")
    try:
        document = json.loads(pandoc(source, *limit, f"--from={format}", "--to=json", "--sandbox", seconds=SECONDS))
        fields = [document["meta"].get(key, {}) for key in ("title", "subtitle") if format.startswith("docx")]
        titles = [{"t": "Header", "c": [1, [], field["c"]]} for field in fields if field.get("t") == "MetaInlines"]
        return list(_Walk(respell).blocks([titles, document["blocks"]]))
    except subprocess.CalledProcessError as error:
        if b"Heap exhausted" not in error.stderr:
            raise InputError("handins:typst" if format == "typst" else "file.damaged", kind=kind) from None
    except subprocess.TimeoutExpired, RecursionError:
        pass
    raise too_heavy(kind)


class _Walk:
    def __init__(self, respell: Callable[[str], str]) -> None:
        self.respell = respell
        self.lines, self.paragraphs, self.tables = count(1), count(1), count(1)
        self.images: list[type[Block]] = []  # met since the last block

    def blocks(self, node: Any, preformatted: type[Block] = Output) -> Iterator[Block]:
        match node:
            case {"t": "Para" | "Plain", "c": content}:
                yield from self.paragraph(Paragraph, self.text(content))
            case {"t": "LineBlock", "c": lines}:
                yield from self.paragraph(Paragraph, "\n".join(map(self.text, lines)))
            case {"t": "Header", "c": [level, _, content]}:
                yield from self.paragraph(lambda lines: Heading(lines, level), self.text(content))
            case {"t": "CodeBlock", "c": [[_, language, _], text]}:
                yield from self.paragraph(Code if language else preformatted, text)
            case {"t": "Div", "c": [[_, classes, _], content]}:
                yield from self.blocks(content, Code if "highlight" in classes else preformatted)
            case {"t": "Table", "c": [_, caption, columns, head, bodies, foot]}:
                rows = [
                    cells for _, cells in (*head[1], *(row for body in bodies for row in body[2] + body[3]), *foot[1])
                ]
                yield from self.blocks(caption[1])
                # A table of one column is a frame around the work.
                yield from self.table(rows) if len(columns) > 1 else self.blocks(rows)
            case {"c": content}:
                yield from self.blocks(content, preformatted)
            case list():
                for child in node:
                    yield from self.blocks(child, preformatted)

    def paragraph(self, kind: Callable[[tuple[Line, ...]], Block], text: str) -> Iterator[Block]:
        """An empty paragraph has a line but no number, since nobody would count it."""
        number = next(self.paragraphs) if text.strip() or self.images else 0
        texts = text.strip("\n").split("\n")
        parts = enumerate(texts, 1 if len(texts) > 1 else 0)
        lines = [Line(part, Place(next(self.lines), "paragraph", number, n), _doubt(part)) for n, part in parts]
        if text.strip():
            yield kind(tuple(lines))
        yield from self.pictures(lines[-1].place)

    def table(self, rows: list[Any]) -> Iterator[Block]:
        number, lines = next(self.tables), []
        covered: dict[int, int] = defaultdict(int)  # for each column, the last row that a merged cell reaches
        for row, cells in enumerate(rows, 1):
            texts: list[str] = []
            for _, _, down, across, content in cells:
                while covered[len(texts)] >= row:
                    texts.append("")
                for text in [self.cell(content), *[""] * min(across - 1, _MOST_COLUMNS)]:
                    covered[len(texts)] = row + down - 1
                    texts.append(text)
            while covered[len(texts)] >= row:
                texts.append("")
            lines.append(Row.of(texts, Place(next(self.lines), "table", number, row), _doubt("".join(texts))))
        if lines:
            yield Table(tuple(lines))
            yield from self.pictures(lines[-1].place)

    def cell(self, content: Any) -> str:
        blocks = list(_Walk(self.respell).blocks(content))
        self.images += [type(block) for block in blocks if isinstance(block, Picture | Figure)]
        texts = [line.text.strip() for block in blocks for line in block.lines if line.text.strip()]
        return ("; " if sum("=" in text for text in texts) > 1 else " ").join(texts)

    def pictures(self, place: Place) -> list[Block]:
        kinds, self.images = dict.fromkeys(self.images), []
        return [kind((Line("", place),)) for kind in kinds]

    def text(self, node: Any) -> str:
        match node:
            case list():
                return "".join(map(self.text, _displays_parted(node))).replace(f"{FORMULA_DUE}$", "$")
            case {"t": "Str", "c": text} | {"t": "Code", "c": [_, text]}:
                return str(text)
            case {"t": "Space" | "Strikeout" | "Note" | "SoftBreak"}:
                return " "
            case {"t": "LineBreak"}:
                return "\n"
            case {"t": "Math", "c": [_, latex]}:
                return "\n".join(f"${row}$" for row in rows_of(" ".join(self.respell(latex).split())))
            case {"t": "Subscript" | "Superscript" as kind, "c": content}:
                script = self.text(content)
                return f"{'_' if kind == 'Subscript' else '^'}{{{script}}}" if script.strip() else script
            case {"t": "Image", "c": [_, _, [source, _]]}:
                self.images.append(Figure if _DRAWING.search(source) else Picture)
                return " "
            case {"c": content}:
                return self.text(content)
        return ""


def _displays_parted(inlines: list[Any]) -> Iterator[Any]:
    """Two displayed formulas in one paragraph stand on two lines."""
    after_display = False
    for inline in inlines:
        match inline:
            case {"t": "Math", "c": [{"t": "DisplayMath"}, _]}:
                yield from [{"t": "LineBreak"}] * after_display
                after_display = True
            case {"t": kind} if kind not in ("Space", "SoftBreak"):
                after_display = False
        yield inline


def _doubt(text: str) -> Doubt | None:
    return "object" if OBJECT in text else None
