"""What goes back to the site: the teacher's list with the marks in it, and Moodle's zip of feedback."""

import re
import zipfile
from collections.abc import Mapping
from decimal import ROUND_HALF_UP, Decimal
from pathlib import Path
from shutil import copyfileobj

from cdtutor.errors import InputError, printable
from cdtutor.grading.roster import Column, Roster
from cdtutor.grading.sites import canvas, moodle, plain
from cdtutor.grading.sites.filling import Value, filled
from cdtutor.grading.tables import NUMBER, repeats
from cdtutor.problems.labels import folded
from cdtutor.wording import catalogue

_PERCENT = 100


def named_column(roster: Roster, wanted: str) -> Column:
    """By its heading, with or without what the site adds to that. A school's list may have a new one."""
    layout, headings = roster.layout, roster.table.rows[roster.layout.header]
    columns = {i: plain.column(i, heading) for i, heading in enumerate(headings) if heading}
    if layout.site == canvas.SITE or (layout.site == moodle.SITE and layout.columns):
        columns = {}
    columns |= {column.place: column for column in layout.columns}
    name = folded(wanted := " ".join(printable(wanted).split()))
    found = [column for column in columns.values() if name == folded(column.heading)] or [
        column for column in columns.values() if name in _short_names(folded(column.heading))
    ]
    if not found and layout.site == plain.SITE and not any("[Total Pts" in heading for heading in headings):
        return _new_column(roster, wanted)
    if len(found) != 1 or found[0].place in layout.reserved:
        choices = [column.heading for column in columns.values() if column.place not in layout.reserved]
        raise InputError("sites:column", column=wanted, columns="; ".join(choices)).at(file=str(roster.path))
    return found[0]


def _short_names(heading: str) -> list[str]:
    suffix = re.search(r" (?:\(([0-9]+)\)|\[total pts.*)$", heading)
    return [heading[: suffix.start()], suffix[1]] if suffix else []


def only_column(roster: Roster, lang: str) -> Column:
    layout = roster.layout
    if len(layout.columns) > 1:
        raise InputError("sites:upload.several", columns="; ".join(column.heading for column in layout.columns))
    if not layout.columns and layout.site != plain.SITE:
        raise InputError("sites:upload.no-column", site=layout.site)
    return layout.columns[0] if layout.columns else _new_column(roster, catalogue(lang, "sites")["upload.heading"])


def _new_column(roster: Roster, heading: str) -> Column:
    rows = [roster.layout.header, *(entry.row for entry in roster.entries.values())]
    return plain.column(max(i for row in rows for i, cell in enumerate(roster.table.rows[row]) if cell) + 1, heading)


def fill_list(
    roster: Roster, column: Column, scores: Mapping[str, float], out_of: float | None, encoding: str | None
) -> tuple[bytes, list[InputError]]:
    """The list with these students' marks, and what the teacher should know of it."""
    table, site = roster.table, roster.layout.site
    own = _number(column.points) if column.points else None
    if not (points := out_of or own or (_PERCENT if site == plain.SITE else None)):
        raise InputError("sites:upload.no-points", column=column.heading)
    before = {entry.row: table.cell(entry.row, column.place) for entry in roster.entries.values()}
    excused = {row for row, cell in before.items() if site == canvas.SITE and cell.upper() == canvas.EXCUSED}
    marks = {
        entry.row: _mark(scores[student] * points)
        for student, entry in roster.entries.items()
        if student in scores and entry.row not in excused
    }
    cells: dict[int, Value] = {row: _as_written(mark, roster, column) for row, mark in marks.items()}
    if not table.cell(header := roster.layout.header, column.place):
        rule = {header + 1: "---"} if table.separator == "|" else {}
        cells = dict.fromkeys(before, "") | dict.fromkeys(repeats(table, header), column.heading) | rule | cells
    # Canvas would take an empty cell to clear a score that was entered since the export.
    dropped = [row for row, cell in before.items() if site == canvas.SITE and not cell and row not in marks]
    replaced = sum(bool(NUMBER.fullmatch(before[row])) and _number(before[row]) != mark for row, mark in marks.items())
    said = {"list": True, "replaced": replaced, "excused": excused, "other-points": own and own != points}
    facts = {"count": len(marks), "column": column.heading, "points": f"{points:g}", "own": column.points}
    facts |= {"replaced": replaced, "excused": len(excused), "file": roster.path.name}
    notes = [InputError(f"sites:upload.{key}", **facts) for key, holds in said.items() if holds]
    return filled(table, column.place, cells, encoding, dropped), notes


def _number(text: str) -> float:
    return float(text.replace(",", "."))


def _mark(points: float) -> float:
    return float(Decimal(f"{points:.9f}").quantize(Decimal("0.01"), ROUND_HALF_UP))


def _as_written(mark: float, roster: Roster, column: Column) -> Value:
    """A site shows its decimal sign in the points. Otherwise semicolons between cells mean a comma within them."""
    if (table := roster.table).format != "text":
        return mark
    has_comma = "," in column.points or (
        roster.layout.site == plain.SITE
        and table.separator == ";"
        and not any(NUMBER.fullmatch(cell) and "." in cell for row in table.rows for cell in row)
    )
    return f"{mark:.2f}".rstrip("0").rstrip(".").replace(".", "," if has_comma else ".")


def write_zip(path: Path, members: Mapping[str, Path]) -> None:
    """File by file, as a class's marked scans would not fit in memory. With no dates, equal files give an equal zip."""
    with zipfile.ZipFile(path, "w") as archive:
        for name, source in members.items():
            member = zipfile.ZipInfo(name)
            member.compress_type, member.external_attr = zipfile.ZIP_DEFLATED, 0o644 << 16
            with source.open("rb") as file, archive.open(member, "w") as target:
                copyfileobj(file, target)
