"""A Jupyter notebook. Its Markdown and what it printed are work, and its code is not."""

import json
import re
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from cdtutor.errors import InputError
from cdtutor.handins import markdown
from cdtutor.handins.blocks import Block, Code, Figure, Line, Output, Picture, Place, each_line
from cdtutor.handins.limits import check_length

_IMAGE = re.compile(r"!\[[^\]\n]{0,200}\]\((?:data|attachment):[^()]*\)|<img\b[^<>]*>")
_COLOUR = re.compile(r"\x1b\[[0-9;]*[A-Za-z]")
_OBJECT = re.compile(r"\[?<.*>\]?|Text\(.*\)", re.DOTALL)  # as Python shows what a plotting call returned


def read(source: str) -> list[Block]:
    try:
        cells = [list(_parts(cell)) for cell in json.loads(source)["cells"]]
    except ValueError, LookupError, TypeError, AttributeError, RecursionError:
        raise InputError("handins:damaged-notebook") from None
    check_length(text for parts in cells for _, text in parts)
    blocks: list[Block] = []
    before = 0
    for number, parts in enumerate(cells, 1):
        top = before
        for kind, text in parts:
            blocks += _in_cell(_blocks(kind, text), number, before, before - top)
            before += text.count("\n") + 1
    return blocks


def _blocks(kind: type[Block] | None, text: str) -> list[Block]:
    if kind is None:
        return markdown.read(text)
    lines = tuple(Line(line, Place(number)) for number, line in enumerate(text.split("\n"), 1))
    return [kind(lines)] if text.strip() or kind in (Picture, Figure) else []


def _in_cell(blocks: list[Block], cell: int, before: int, above: int) -> list[Block]:
    """There are so many lines `before` these in the notebook, and so many `above` them in their cell."""
    return each_line(
        blocks, lambda line: replace(line, place=Place(before + line.place.line, "cell", cell, above + line.place.line))
    )


def _parts(cell: Any) -> Iterator[tuple[type[Block] | None, str]]:
    """Each with its kind of block, or None for Markdown."""
    source = _joined(cell.get("source", ""))
    if cell["cell_type"] != "code":
        text, pictures = _IMAGE.subn(" ", source)
        yield None, text
        yield from [(Picture, "")] * bool(pictures)
        return
    yield Code, source
    for output in cell.get("outputs", ()):
        data = output.get("data", {})
        if output["output_type"] == "stream" and output.get("name") != "stderr":
            yield Output, _COLOUR.sub("", _joined(output["text"]))
        elif typeset := data.get("text/markdown") or data.get("text/latex"):
            yield None, _joined(typeset)
        elif any(kind.startswith("image/") for kind in data):
            yield Picture if "Image" in _joined(data.get("text/plain", "")) else Figure, ""
        elif (text := _joined(data.get("text/plain", ""))) and not _OBJECT.fullmatch(text):
            yield Output, text


def _joined(lines: str | list[str]) -> str:
    text = "".join(lines).encode(errors="replace").decode()  # JSON can hold half of a character
    return text.replace("\r\n", "\n").rstrip("\n")
