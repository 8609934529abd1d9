"""Any record, in any format."""

import json
import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from os import PathLike
from pathlib import Path
from typing import Any

from cdtutor import files
from cdtutor.descent.solve import Solution
from cdtutor.documents.data import solution_data
from cdtutor.documents.options import BINARY, Options, format_of
from cdtutor.documents.solutions import AnswerKey, key_document, solution_document
from cdtutor.documents.writer import Writer
from cdtutor.errors import InputError
from cdtutor.notation.numbers import precision
from cdtutor.problems.sets import ProblemSet

__all__ = ["AnswerKey", "Document", "build", "render", "save"]


@dataclass(frozen=True)
class Document:
    """`attachments` are the figures that belong beside it, by file name."""

    content: str | bytes
    attachments: dict[str, bytes] = field(default_factory=dict)

    def save(self, path: Path, inputs: Sequence[Path] = ()) -> None:
        files.write(path, self.content, inputs)
        for name, picture in self.attachments.items():
            files.write(path.with_name(name), picture, inputs)


def render(record: Any, format: str = "markdown", **options: Any) -> str:
    """A solution, a list of solutions or a report, as text. `docs/documents.md` lists the options."""
    if format in BINARY or (options.get("figures") and format != "html"):
        raise InputError("output.not-text")
    content = build(record, Options.parse(format=format, **options)).content
    assert isinstance(content, str)
    return content


def save(record: Any, path: str | PathLike[str], format: str | None = None, **options: Any) -> None:
    """The same as a file, in any format, with its figures beside it."""
    path = Path(path)
    build(record, Options.parse(format=format or format_of(path), **options), path).save(path)


def build(record: Any, options: Options, path: Path | None = None) -> Document:
    """`path` is where it will go, which figure files are named after."""
    if isinstance(record, list | tuple) and all(isinstance(item, Solution) for item in record):
        record = AnswerKey(ProblemSet(tuple(solution.problem for solution in record)), record)
    if options.format == "json":
        return Document(json.dumps(_data(record, options), indent=1, ensure_ascii=False) + "\n")
    writer = Writer(options, re.sub(r"[^\w-]", "-", path.stem) + "-figure" if path else "figure")
    return Document(_text(writer, record), writer.attachments)


def _data(record: Any, options: Options) -> Any:
    match record:
        case Solution():
            with precision(record.problem.digits):
                return solution_data(record)
        case AnswerKey():
            return [_data(solution, options) for solution in record.solutions]
    raise InputError("output.not-renderable")


def _text(writer: Writer, record: Any) -> str:
    match record:
        case Solution():
            return solution_document(writer, record)
        case AnswerKey():
            return key_document(writer, record)
    raise InputError("output.not-renderable")
