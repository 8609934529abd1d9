"""Any list that is read by its headings: a school's own, Moodle's participants, or Blackboard's gradebook."""

import re
import unicodedata
from collections.abc import Iterable
from itertools import count

from cdtutor.errors import InputError
from cdtutor.grading.roster import Column, Entry, Layout
from cdtutor.grading.tables import ROW_NUMBER, STUDENT, find_header, headed, id_columns, rows_below
from cdtutor.problems.labels import folded
from cdtutor.sheets import Table

SITE = "plain"

_ID_NUMBER = (
    r"(?:student )?id ?(?:number|no|nummer)|numéro d['’]identification|número de (?:id|identificação)"
    r"|codice identificativo|индивидуальный номер"
    r"|学号[/／(（]?(?:工号|账号)[)）]?|工号[/／]学号|学工号|學號|学籍番号|id号码?"
)
_LOGIN = r"anmeldename|nom d['’]utilisateur|nombre de usuario|用户名"
_EMAIL = r"(?:\w+ ){0,2}(?:e ?mail|courriel|correo)(?: ?\w+)?|\w{0,2}(?:邮箱|邮件)(?:地址)?|адрес электронной почты"
_NAME = r"(?:student |full )?name|姓名|学生姓名|名字|学生"
_FIRST = r"(?:first|given) ?name|vorname|prénom|nombre|nome|имя|名"
_LAST = (
    r"(?:last|family) ?name|surname|nachname|nom(?: de famille)?|apellido(?:s|\(s\))?|cognome|sobrenome|фамилия|姓氏?"
)
_MARKS = r".*(?:\b(?:marks?|scores?|grades?|points|punkte)\b|\b(?:homework|assignment|hw)|成绩|分数|得分|作业).*"
_POINTS = re.compile(r"(?i)(?:total pts:|out of|满分) ?([0-9]+(?:[.,][0-9]+)?)|[(（]([0-9]+) ?(?:分|points|pts)[)）]")
_BLACKBOARDS = re.compile(r"(?i).*\[Total Pts: [0-9.,]+ Score\].*")  # an assignment's, and not a total's "up to"
_RESERVED = re.compile(r"(?i)con|prn|aux|nul|(?:com|lpt)[0-9]")  # no file on Windows may have these names


def layout(table: Table) -> Layout:
    try:
        header = find_header(table, {"student": f"{STUDENT}|{_ID_NUMBER}|{_LOGIN}"})
    except InputError:
        header = find_header(table, {"student": _EMAIL})
    headings, rows = table.rows[header], rows_below(table, header)
    ids = identities(headings)
    first, last = headed(headings, _FIRST)[:1], headed(headings, _LAST)[:1]
    names = [i for i in headed(headings, _NAME) + headed(headings, "student") if i not in ids][:1] or first + last
    entries = [
        Entry(row, _full_name([table.cell(row, i) for i in names]), [table.cell(row, i) for i in ids]) for row in rows
    ]
    # A column that has marks already may be another homework's.
    empty = [i for i in headed(headings, _MARKS) if not any(table.cell(row, i) for row in rows)]
    free = [i for i, heading in enumerate(headings) if _BLACKBOARDS.fullmatch(heading)] or empty
    return Layout(SITE, header, entries, [column(i, headings[i]) for i in free], ids + names + first + last)


def identities(headings: list[str]) -> list[int]:
    """The columns that may say who a student is, best first."""
    usual, more = id_columns(headings), headed(headings, _ID_NUMBER) + headed(headings, _LOGIN)
    if more:
        usual = [i for i in usual if i not in headed(headings, f"{ROW_NUMBER}|student")]
    return usual + more + headed(headings, _EMAIL)


def column(place: int, heading: str) -> Column:
    points = _POINTS.search(heading)
    return Column(place, heading, points[1] or points[2] if points else "")


def _full_name(parts: list[str]) -> str:
    """A Chinese name has the family name first."""
    is_chinese = re.fullmatch("[\u3400-\u9fff]+", "".join(parts))
    return "".join(reversed(parts)) if is_chinese else " ".join(filter(None, parts))


def stems(students: Iterable[str]) -> dict[str, str]:
    """File names that are safe on every system, and unlike each other even where case is ignored."""
    names, taken = {}, set[str]()
    for student in students:
        base = re.sub(r"[^\w.-]+", "_", unicodedata.normalize("NFC", student)).strip(".-")[:60] or "student"
        base = f"_{base}" if _RESERVED.fullmatch(base.partition(".")[0]) else base
        names[student] = next(name for n in count(1) if folded(name := f"{base}-{n}" if n > 1 else base) not in taken)
        taken.add(folded(names[student]))
    return names
