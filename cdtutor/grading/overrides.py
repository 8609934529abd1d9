"""A teacher's corrections to the marks. The file is only ever read."""

from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path

from cdtutor.errors import InputError, Listed
from cdtutor.files import read_bytes
from cdtutor.grading.tables import STUDENT, as_typed, find_header, headed, id_columns, rows_below, student_id
from cdtutor.problems import values
from cdtutor.problems.labels import as_listed
from cdtutor.sheets import read_table

_COLUMNS = {
    "question": r"question|problem|题号|题目",
    "mark": r"marks?|score|分数|得分",
    "reason": r"reason|note|comment|理由|原因|备注",
}


@dataclass(frozen=True)
class Override:
    mark: float
    reason: str


def read_overrides(
    path: Path, encoding: str | None, asked: Mapping[str, Collection[str]], aliases: Mapping[str, str]
) -> dict[str, dict[str, Override]]:
    """By student and question. `asked` has each student's questions, and `aliases` their other ids."""
    found: dict[str, dict[str, Override]] = {}
    try:
        for row, cells in _records(path, encoding):
            student = student_id(cells["student"], row, asked)
            student = student if student in asked else aliases.get(student, student)
            if student not in asked:
                raise InputError("grading:override.student", row=row, student=student)
            questions = asked[student]
            question = cells.get("question") or (next(iter(questions)) if len(questions) == 1 else "")
            question = as_listed(as_typed(question, questions), questions)
            if question not in questions:
                raise InputError("grading:override.question", row=row, questions=Listed(questions))
            if question in found.setdefault(student, {}):
                raise InputError("table.twice", row=row, student=student)
            found[student][question] = Override(_mark(cells["mark"], row), cells.get("reason", ""))
    except InputError as error:
        raise error.at(file=str(path)) from None
    return found


def _records(path: Path, encoding: str | None) -> Iterator[tuple[int, dict[str, str]]]:
    """Each row's number and cells."""
    table = read_table(read_bytes(path), path.name, encoding)
    header = find_header(table, {"student": STUDENT, "mark": _COLUMNS["mark"]})
    headings = table.rows[header]
    columns = {"student": id_columns(headings)} | {key: headed(headings, pattern) for key, pattern in _COLUMNS.items()}
    for row in rows_below(table, header):
        yield row + 1, {key: table.cell(row, found[0]) for key, found in columns.items() if found}


def _mark(text: str, row: int) -> float:
    try:
        mark = float(values.number(text.rstrip("% "))) / (100 if text.endswith("%") else 1)
    except InputError, OverflowError:
        mark = -1
    if not 0 <= mark <= 1:
        raise InputError("grading:override.mark", row=row, mark=text or '""')
    return mark
