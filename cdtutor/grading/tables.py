"""The small tables that teachers keep: finding the header, the rows below it, and the student in each."""

import re
import unicodedata
from collections.abc import Collection, Mapping

from cdtutor.errors import InputError, Listed
from cdtutor.problems.labels import as_listed
from cdtutor.sheets import Table

STUDENT = (
    r"(?:student|stud|user|matric\w*|sis user)? ?(?:id|no|nr|num|number)"
    r"|student|login|username|matrikelnummer|学号|学籍号|学生学号|学生编号|编号|考号"
)
ROW_NUMBER = r"no|nr|num|number|编号"  # an id only if nothing better is there
NUMBER = re.compile(r"[0-9]+(?:[.,][0-9]+)?")
_TOTAL = re.compile(r"(?i)(?:(?:grand )?total|count|合计|总计|总?人数|共)[ :：]*(?:[0-9]+ ?(?:students|人|名)?)?")


def headed(row: list[str], pattern: str) -> list[int]:
    """The columns with such a heading, whatever its case and punctuation."""
    headings = (re.sub(r"[\s_.:#*-]+", " ", cell[:100].casefold()).strip() for cell in row)
    return [
        i for i, text in enumerate(headings) if any(re.fullmatch(pattern, t) for t in (text, text.replace(" ", "")))
    ]


def id_columns(row: list[str], pattern: str = STUDENT) -> list[int]:
    """Best first. Beside an id, `No.` counts the rows and `Student` is a name."""
    found, counts, names = (headed(row, each) for each in (pattern, ROW_NUMBER, "student"))
    return [i for i in found if i not in counts + names] or names or counts


def find_header(table: Table, required: Mapping[str, str]) -> int:
    """The first row that has a heading of each pattern."""
    for index, row in enumerate(table.rows):
        if all(headed(row, pattern) for pattern in required.values()):
            return index
    raise InputError("table.no-header", columns=Listed(required))


def repeats(table: Table, header: int) -> list[int]:
    """The header and its repetitions, as on each page or sheet."""
    return [index for index, row in enumerate(table.rows) if row == table.rows[header]]


def rows_below(table: Table, header: int) -> list[int]:
    """Those that are entries. A later sheet may have a title above its header too."""
    headers = repeats(table, header)
    first = {table.places[index][0]: index for index in reversed(headers)}
    return [
        index
        for index, row in enumerate(table.rows)
        if index > first.get(table.places[index][0], header) and index not in headers and _is_entry(row)
    ]


def _is_entry(cells: list[str]) -> bool:
    """Not a rule, a fence, a comment or a total."""
    first = next(filter(None, cells), "")
    is_worded = any(character.isalnum() for cell in cells for character in cell)
    return is_worded and not first.startswith(("```", "# ")) and not _TOTAL.fullmatch(first)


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
