"""A submitted file as text, with a line for each of its lines, rows or paragraphs."""

import json
import re
import subprocess
from collections.abc import Iterator
from pathlib import PurePath
from typing import Any

from cdtutor.errors import InputError
from cdtutor.files import decode
from cdtutor.marking.markup import PICTURE
from cdtutor.pandoc import pandoc
from cdtutor.sheets import check_archive, workbook_sheets

_UNREADABLE = ".pdf .doc .xls .odt .ods .rtf .pages .png .jpg .jpeg .heic .gif .zip .rar .7z".split()


def text_of(data: bytes, name: str, encoding: str | None = None) -> str:
    suffix = PurePath(name).suffix.lower()
    if suffix in _UNREADABLE:
        raise InputError("file.kind", suffix=suffix)
    if suffix in (".xlsx", ".xlsm"):
        return _excel(data)
    if suffix == ".docx":
        return _word(data)
    return decode(data, encoding)


def _excel(data: bytes) -> str:
    """Of several sheets, each may answer the question that its title names."""
    sheets, lines = workbook_sheets(data), []
    for title, rows in sheets.items():
        lines += [title] * (len(sheets) > 1) + ["\t".join(row).rstrip("\t") for row in rows]
    return "\n".join(lines)


def _word(data: bytes) -> str:
    check_archive(data, "Word")
    try:
        document = json.loads(pandoc(data, "--from=docx+empty_paragraphs", "--to=json", "--sandbox"))
    except subprocess.SubprocessError:
        raise InputError("file.damaged", kind="Word") from None
    heading = [
        _inlines(document["meta"][key]["c"])
        for key in ("title", "subtitle")
        if document["meta"].get(key, {}).get("t") == "MetaInlines"
    ]
    return "\n".join([*heading, *_paragraphs(document["blocks"])])


def _paragraphs(blocks: Any) -> Iterator[str]:
    """Walks pandoc's tree. A table gives a line for each row."""
    if isinstance(blocks, list):
        for block in blocks:
            yield from _paragraphs(block)
    elif isinstance(blocks, dict):
        kind, content = blocks["t"], blocks.get("c", [])
        if kind in ("Para", "Plain", "Header"):
            yield _inlines(content[-1] if kind == "Header" else content)
        elif kind == "CodeBlock":
            yield from content[1].split("\n")
        elif kind == "Table":
            _, _, _, head, bodies, foot = content
            for _, cells in (*head[1], *(row for body in bodies for row in body[2] + body[3]), *foot[1]):
                yield "| " + " | ".join(" ".join(_paragraphs(cell[4])) for cell in cells) + " |"
        else:
            yield from _paragraphs(content)


def _inlines(items: Any) -> str:
    if isinstance(items, list):
        return "".join(map(_inlines, items))
    if not isinstance(items, dict):
        return ""
    kind, content = items["t"], items.get("c", [])
    match kind:
        case "Str":
            return str(content)
        case "Space" | "SoftBreak":
            return " "
        case "LineBreak":
            return r" \quad "
        case "Math":
            return "$" + re.sub(r"\s+", " ", content[1]) + "$"
        case "Code":
            return str(content[1])
        case "Subscript" | "Superscript":
            return ("_{" if kind == "Subscript" else "^{") + _inlines(content) + "}"
        case "Image":
            return PICTURE
        case "Strikeout" | "Note":
            return " "
    return _inlines(content)
