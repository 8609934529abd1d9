"""Any record, in any format."""

import json
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from os import PathLike
from pathlib import Path
from typing import Any

from cdtutor import files
from cdtutor.descent.solve import Solution
from cdtutor.documents.data import solution_data
from cdtutor.documents.options import BINARY, Options, format_of
from cdtutor.documents.solutions import AnswerKey, key_document, solution_document
from cdtutor.documents.writing.writer import Writer
from cdtutor.errors import InputError
from cdtutor.problems.sets import ProblemSet

__all__ = ["AnswerKey", "Document", "as_json", "build", "render", "save", "write"]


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
    if format in BINARY:
        raise InputError("output.not-text")
    content = build(record, Options.parse(format=format, **options)).content
    assert isinstance(content, str)
    return content


def save(record: Any, path: str | PathLike[str], format: str | None = None, **options: Any) -> None:
    """The same as a file, in any format, with its figures beside it."""
    path = Path(path)
    build(record, Options.parse(format=format or format_of(path), **options), path).save(path)


def build(record: Any, options: Options, path: Path | None = None) -> Document:
    if isinstance(record, list | tuple) and all(isinstance(item, Solution) for item in record):
        record = AnswerKey(ProblemSet.of(solution.problem for solution in record), record)
    text, data = _writers(record)
    if options.format == "json":
        return as_json(data(record, options))
    return write(lambda writer: text(writer, record), options, path)


def _writers(record: Any) -> tuple[Callable[[Writer, Any], str], Callable[[Any, Options], Any]]:
    if isinstance(record, Solution):
        return solution_document, lambda solution, _: solution_data(solution)
    if isinstance(record, AnswerKey):
        return key_document, lambda key, _: list(map(solution_data, key.solutions))
    # Solving should not wait for the checker to load.
    from cdtutor.documents.feedback import feedback_document, report_data
    from cdtutor.marking.report import Report

    if isinstance(record, Report):
        return feedback_document, report_data
    raise InputError("output.not-renderable")


def as_json(data: Any) -> Document:
    return Document(json.dumps(data, indent=1, ensure_ascii=False) + "\n")


def write(text: Callable[[Writer], str], options: Options, path: Path | None = None) -> Document:
    """Whatever `text` writes, as a document. `path` is where it will go."""
    writer = Writer(options, figures_name(options, path))
    [document] = finished(writer, [text(writer)])
    return document


def figures_name(options: Options, path: Path | None) -> str:
    """Figure files that lie beside a document are named after it."""
    return "figure" if options.format in BINARY else re.sub(r"[^\w-]", "-", path.stem) + "-figure" if path else ""


def finished(writer: Writer, texts: Sequence[str]) -> list[Document]:
    if writer.format not in BINARY:
        return [Document(text, writer.attachments) for text in texts]
    from cdtutor.documents.writing.binary import convert

    return list(map(Document, convert(texts, writer.attachments, writer.options)))
