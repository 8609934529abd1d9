"""A class list, and other small tables that teachers keep in CSV or Excel."""

import re
import unicodedata
from collections.abc import Collection, Iterator, Mapping
from pathlib import Path

from cdtutor.errors import InputError
from cdtutor.files import read_bytes
from cdtutor.problems.labels import as_listed
from cdtutor.sheets import table_rows

STUDENT = (
    r"(?:student|stud|user|matric\w*|sis user)? ?(?:id|no|nr|num|number)"
    r"|student|login|username|matrikelnummer|学号|学籍号|学生学号|学生编号|编号|考号"
)
_NAMES = {
    "name": r"(?:student |full )?name|姓名|学生姓名|名字|学生",
    "first": r"(?:first|given) ?name|vorname",
    "last": r"(?:last|family) ?name|surname|nachname",
}
_ROW_NUMBER = r"no|nr|num|number|编号"  # an id only if nothing better is there
_TOTAL = re.compile(r"(?i)(?:(?:grand )?total|count|合计|总计|总?人数|共)[ :：]*(?:[0-9]+ ?(?:students|人|名)?)?")


def records(
    path: Path, encoding: str | None, columns: Mapping[str, str], required: tuple[str, ...]
) -> Iterator[tuple[int, dict[str, str]]]:
    """Each row below the header, with its number. `columns` has a pattern for each heading."""
    rows = table_rows(read_bytes(path), path.name, encoding)
    for start, row in enumerate(rows):
        headings = [re.sub(r"[\s_.:#*-]+", " ", cell.casefold()).strip() for cell in row]
        found = {
            key: min(matches, key=lambda i: (bool(re.fullmatch(_ROW_NUMBER, headings[i])), headings[i] == "student"))
            for key, pattern in columns.items()
            if (
                matches := [
                    i
                    for i, heading in enumerate(headings)
                    if re.fullmatch(pattern, heading) or re.fullmatch(pattern, heading.replace(" ", ""))
                ]
            )
        }
        if all(key in found for key in required):
            if (
                "name" in columns
                and "name" not in found
                and "student" in headings
                and headings[found["student"]] != "student"
            ):
                found["name"] = headings.index("student")
            for number, cells in enumerate(rows[start + 1 :], start + 2):
                if cells != row and _is_entry(cells):
                    yield number, {key: cells[i] if i < len(cells) else "" for key, i in found.items()}
            return
    raise InputError("table.no-header", columns=", ".join(required))


def _is_entry(cells: list[str]) -> bool:
    """Not a rule, a fence, a comment or a total."""
    first = next(filter(None, cells), "")
    is_worded = any(character.isalnum() for cell in cells for character in cell)
    return is_worded and not first.startswith(("```", "# ")) and not _TOTAL.fullmatch(first)


def read_roster(path: Path, encoding: str | None = None, students: Collection[str] = ()) -> dict[str, str]:
    """Each student's id and name. An id is as written, or as the known `students` have it."""
    roster: dict[str, str] = {}
    known = set(students)
    try:
        for number, row in records(path, encoding, {"student": STUDENT, **_NAMES}, ("student",)):
            student = student_id(row["student"], number, known)
            if student in roster:
                raise InputError("table.twice", row=number, student=student)
            roster[student] = row.get("name") or " ".join(filter(None, (row.get("first"), row.get("last"))))
        if not roster:
            raise InputError("table.empty")
    except InputError as error:
        raise error.at(file=str(path)) from None
    return roster


def student_id(cell: str, row: int, students: Collection[str]) -> str:
    student = re.sub(r"""^'|^="(.*)"$""", r"\1", cell)  # the two ways to make Excel keep a number as text
    student = unicodedata.normalize("NFC", student)
    if not student:
        raise InputError("table.no-id", row=row)
    if re.fullmatch(r"[0-9][.,][0-9]+[eE]\+[0-9]+", student):
        raise InputError("table.rounded-id", row=row, student=student)
    return as_listed(as_typed(student, students), students)


def as_typed(cell: str, ids: Collection[str]) -> str:
    """A program that took the column for numbers may have written 41 as 41.0."""
    return cell if cell in ids else re.sub(r"^([0-9]+)[.,]0+$", r"\1", cell)
