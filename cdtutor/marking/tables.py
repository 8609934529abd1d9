"""Tables of iterates, in Markdown, CSV, LaTeX or columns of text. Each cell becomes a statement."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from operator import itemgetter

from cdtutor.marking.columns import Cell, Column, Table
from cdtutor.marking.expressions import Dialect
from cdtutor.marking.rows import blocks
from cdtutor.marking.statements import Reader, Side, Statement
from cdtutor.notation.numbers import Point
from cdtutor.notation.tree import Brackets, Call, Name, Product, substitute


def statements(reader: Reader, dialect: Dialect, path: Sequence[Point]) -> Iterator[Statement]:
    """Those of the whole submission, in order."""
    for prose, rows in blocks(reader.lines):
        yield from reader.statements(prose)
        if rows:
            yield from _of_table(Table(reader, dialect, rows, path))


def _of_table(table: Table) -> Iterator[Statement]:
    for statement in (statement for cell in table.above for statement in cell.statements):
        if len(statement.sides) > 1 and all(side.relation in ("", "=") for side in statement.sides):
            yield statement
    rows = range(table.count)
    # Golden section's probes and brackets are not checked.
    if table.dialect.problem.line_search != "golden" or any(point for row in rows for _, point in table.points(row)):
        for row in rows:
            is_row = any(table.points(row)) or bool(table.candidates)
            yield from (each if is_row else replace(each, row=False, is_listed=True) for each in _of_row(table, row))


def _of_row(table: Table, row: int) -> Iterator[Statement]:
    """From left to right, except that whatever is said of a point waits until the point has been given."""
    found: list[tuple[float, Statement]] = [
        (max(map(table.columns.index, columns)), _point(columns, row))
        for columns, _ in table.points(row)
        if not table.candidates
    ]
    last_point = max(map(itemgetter(0), found), default=-1)
    for position, column in enumerate(table.columns):
        is_f = column.letter in ("f", "F", "J") and not getattr(column.name, "primes", 0)
        is_measured = (is_f or isinstance(column.name, Call)) and column.cells[row].value is not None
        waits = (is_measured or column.role in ("value", "test", "number")) and all(p >= position for p, _ in found)
        place = max(position, last_point + 0.5) if waits else position
        found += [(place, statement) for statement in _of_cell(column, row, table.candidates)]
    return map(itemgetter(1), sorted(found, key=itemgetter(0)))


def _point(columns: list[Column], row: int) -> Statement:
    column, cells = columns[0], [column.cells[row] for column in columns]
    if len(columns) > 1:
        node = Brackets(tuple((cell.sides[-1].readings or cell.sides[0].readings)[0] for cell in cells))
        places = max(column.places or 0 for column in columns) or None
        lines = tuple(cell.line for cell in cells)
        text = f"{row}: " + "; ".join(cell.text for cell in cells)
        return Statement((Side("", max(lines), text, (node,), places=places, lines=lines),), row=True)
    if column.role == "coordinate" or column.is_of_directions:
        return _equation(column, cells[0], column.heading)
    return Statement(tuple(replace(side, places=column.places) for side in cells[0].sides), row=True)


def _equation(column: Column, cell: Cell, heading: Side | None) -> Statement:
    first, *rest = (replace(side, places=column.places) for side in cell.sides)
    first = replace(first, relation=first.relation or "=")
    if heading is None:
        return Statement((first, *rest), role=column.role or "number", row=True)
    return Statement((replace(heading, line=cell.line), first, *rest), row=True)


def _of_cell(column: Column, row: int, candidates: Column | None) -> list[Statement]:
    cell, heading = column.cells[row], column.heading
    is_in_point = cell.value is not None and column.role in ("point", "coordinate")
    if is_in_point or column is candidates or column.role == "counter":
        return []
    if candidates and isinstance(candidates.name, Name) and heading and heading.readings:
        alpha = candidates.cells[row]
        if alpha.value is None or cell.value is None:
            return []
        at_alpha = substitute(heading.readings[0], {candidates.name.name: alpha.sides[-1].readings[0]})
        return [_equation(column, cell, replace(heading, readings=(at_alpha,)))]
    sides = cell.sides
    if not sides or sides[0].relation not in ("", "≈") or (len(sides) > 1 and cell.value is None):
        return [replace(statement, row=True) for statement in cell.statements if len(statement.sides) > 1]
    is_label = cell.value is None and any(isinstance(node, Name | Product) for node in sides[0].readings[:1])
    return [] if is_label and column.role != "subject" else [_equation(column, cell, heading)]
