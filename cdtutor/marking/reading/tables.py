"""A table as statements: each cell with its heading, and a row's coordinates as one point."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise

from cdtutor.marking.reading import words
from cdtutor.marking.reading.letters import Letters
from cdtutor.marking.reading.rows import Cells, Text
from cdtutor.marking.reading.statements import Reader, Side, Statement
from cdtutor.notation.numbers import Number, Point
from cdtutor.notation.shapes import Value, is_array, is_matrix, transposed
from cdtutor.notation.tree import Brackets, Name, Negative, Node, Num, Power, Product, Ratio, names, substitute

_BARE_POINT = re.compile(r"[-+]?[0-9.]+(?:/[0-9]+)?(?:(?:, |; ?)[-+]?[0-9.]+(?:/[0-9]+)?)+")
_ACCOUNTING = re.compile(r"^\(([0-9.]+)\)$")  # how Excel may show a negative number
_WORD = re.compile(r"[A-Za-z]{4}|[^\x00-\u03ff\u2000-\u2bff]")
_ROWS_TRIED = 6


@dataclass(frozen=True)
class Cell:
    line: int
    text: str
    statements: list[Statement]

    @cached_property
    def node(self) -> Node | None:
        """Its mathematics, if that is one expression."""
        sides = self.statements[0].sides if len(self.statements) == 1 else ()
        return sides[0].readings[0] if len(sides) == 1 and sides[0].readings else None

    @cached_property
    def number(self) -> Number | None:
        """What it comes to, if it ends in a plain one and names nothing."""
        sides = self.statements[0].sides if len(self.statements) == 1 else ()
        is_bare = bool(sides) and all(side.readings and not names(side.readings[0]) for side in sides)
        return _number(sides[-1].readings[0]) if is_bare else None

    @property
    def is_datum(self) -> bool:
        return self.number is not None or (self.node is not None and not names(self.node))


@dataclass(eq=False)
class Column:
    key: tuple[int, int]
    heading: Cell
    cells: list[Cell]
    coordinate: int | None = None

    @cached_property
    def numbers(self) -> list[Number]:
        return [cell.number for cell in self.cells if cell.number is not None]

    @property
    def values(self) -> Point:
        """Its numbers, without one that is part of a label such as "feature 1"."""
        return tuple(c.number for c in self.cells if c.number is not None and not c.statements[0].before.strip("$ "))

    @cached_property
    def places(self) -> int | None:
        """Spreadsheets drop trailing zeros, so a whole number here may be rounded like its neighbours."""
        decimals = (digits for cell in self.cells for digits in re.findall(r"[0-9][.,]([0-9]+)", cell.text))
        return max(map(len, decimals), default=None)

    @cached_property
    def subject(self) -> Side | None:
        """The mathematics in its heading, which may also have words."""
        if any(words.says("measure", each.before + each.after) for each in self.heading.statements):
            return None  # a drop in f is not f
        sides = (statement.sides[0] for statement in self.heading.statements)
        return next((replace(s, relation="") for s in sides if s.readings and names(s.readings[0])), None)

    @property
    def counts(self) -> bool:
        """Whether it may count the rounds, or the searches within them."""
        numbers = self.numbers
        if self.coordinate is not None or not numbers or not all(x == int(x) and x >= 0 for x in numbers):
            return False
        is_a_step = self.heading.node == Name("alpha")
        return not is_a_step and all(b in (a, a + 1, 1) for a, b in pairwise(numbers[:_ROWS_TRIED]))


def statements(
    rows: list[Cells], reader: Reader, letters: Letters, path: Sequence[Point], data: Iterable[Value]
) -> Iterator[Statement]:
    given = {vector for value in data for vector in _vectors(value)}
    grid = _grid(rows, reader)
    if _lies_on_its_side(grid, letters):
        grid = [list(column) for column in zip(*grid, strict=True)]
    starts = [i for i, row in enumerate(grid) if not i or (_is_heading(row) and _is_data(grid[i - 1]))]
    for start, end in pairwise([*starts, len(grid)]):
        yield from _Table(grid[start:end], letters, path, given).statements()


class _Table:
    def __init__(self, grid: list[list[Cell]], letters: Letters, path: Sequence[Point], given: set[Point]) -> None:
        start = next((i for i, row in enumerate(grid) if _is_data(row) and not _is_heading(row)), len(grid))
        self.above, self.height = [cell for row in grid[:start] for cell in row], len(grid) - start
        self.labels = [" ".join(cell.text for cell in row if not cell.statements) for row in grid[start:]]
        self.size, self.path = len(letters.variables), path[:200]
        headings = max(reversed(grid[:start]), key=_filled, default=[Cell(0, "", [])] * len(grid[0]))
        self.columns = [
            Column((grid[0][0].line, i), heading, [row[i] for row in grid[start:]])
            for i, heading in enumerate(headings)
        ]
        work = [column for column in self.columns if column.values not in given]
        if len(work) + 1 < len(self.columns):  # one column may be the question's data by chance, but not two
            self.columns = work
        for column in self.columns:
            column.coordinate = self._headed_coordinate(column, letters)
        if all(column.coordinate is None for column in self.columns):
            self._find_coordinates()
        if {"a", "b"} <= {
            column.heading.text.strip("$ ")[:1] for column in self.columns if column.subject
        } - letters.names:
            # The ends of a bracket. Of such a table, only φ at each trial is checked.
            self.columns = [column for column in self.columns if column.coordinate is None]
            self.columns = self.columns if self.height and self._trials(0) else []
        while self.columns and (self.columns[0].counts or not any(cell.statements for cell in self.columns[0].cells)):
            del self.columns[0]

    def _headed_coordinate(self, column: Column, letters: Letters) -> int | None:
        """In capitals, or beside words as in "step in x", a variable's name needs its numbers to bear it out."""
        node = column.subject.readings[0] if column.subject and column.numbers else None
        index = _coordinate(node, letters)
        if index is not None and not _WORD.search(re.sub(r"\\[A-Za-z]+", "", column.heading.text)):
            return index
        if index is None and isinstance(node, Name):
            index = letters.coordinate(replace(node, name=node.name.lower()))
        if index is None:
            return None
        near = [any(_is_near(x, point[index]) for point in self.path) for x in column.numbers[:_ROWS_TRIED] if x]
        return index if 2 * sum(near) >= len(near) else None

    def _find_coordinates(self) -> None:
        """The neighbouring columns with no mathematics in their headings that come nearest to the run."""
        free = [column for column in self.columns if not column.subject and column.numbers]

        def hits(columns: list[Column]) -> int:
            rows = set(zip(*(column.numbers[:_ROWS_TRIED] for column in columns), strict=False))
            return sum(any(all(map(_is_near, row, point, strict=False)) for point in self.path) for row in rows)

        best = max((free[i : i + self.size] for i in range(len(free) - self.size + 1)), key=hits, default=[])
        for index, column in enumerate(best if hits(best) else ()):
            column.coordinate = index

    def statements(self) -> Iterator[Statement]:
        yield from (each for cell in self.above for each in cell.statements if len(each.sides) > 1)
        for row in range(self.height):
            said = self._decision(row)
            yield from (replace(each, after=said) if said else each for each in self._of_row(row))

    def _decision(self, row: int) -> str:
        """What the row says in words about stopping, as by a yes under "converged?"."""
        for column in self.columns:
            heading, text = column.heading.text, column.cells[row].text
            if words.decision(text) is not None:
                return text
            if words.decision(heading) is not None and words.says("yes", text) and not words.says("not", text):
                return heading
        return ""

    def _of_row(self, row: int) -> Iterator[Statement]:
        """From left to right, except that a lone number waits until the row's first point has been given."""
        waiting: list[Statement] | None = [] if any(c.coordinate is not None for c in self.columns) else None
        parts: dict[int, Column] = {}
        trials = self._trials(row)
        for column in self.columns:
            cell = column.cells[row]
            if column.coordinate is None or cell.number is None or trials:
                found = _of_cell(column, cell, trials)
                if waiting is not None and cell.number is not None and not _is_step(column):
                    waiting += found
                else:
                    yield from found
                continue
            if self._is_search_by_search(row):
                yield from _of_cell(column, cell, {}, self._name(column.coordinate))
                continue
            parts[column.coordinate] = column
            if len(parts) == self.size > 1:
                yield _point([parts.pop(i) for i in range(self.size)], row, self.labels[row])
                yield from waiting or ()
                waiting = None
        for index, column in parts.items():
            yield from _of_cell(column, column.cells[row], {}, self._name(index))
        yield from waiting or ()

    def _is_search_by_search(self, row: int) -> bool:
        """Whether working stands between the row's coordinates, so that each is the result of a search."""
        places = [i for i, column in enumerate(self.columns) if column.coordinate is not None]
        between = (column.cells[row] for column in self.columns[places[0] : places[-1]])
        return len(places) == self.size and any(cell.statements and not cell.is_datum for cell in between)

    def _name(self, index: int) -> Side:
        return Side("", 0, "", (Name(f"#{index}"),))

    def _trials(self, row: int) -> dict[str, Node]:
        """In a table of φ(α) by α, each α is only tried."""
        if sum(column.coordinate is not None for column in self.columns) > 1:
            return {}
        subjects = {column: column.subject.readings[0] for column in self.columns if column.subject and column.numbers}
        calls = [node for node in subjects.values() if isinstance(node, Product) and len(node.factors) == 2]
        arguments = {name for call in calls for name in names(call.factors[1])}
        return {
            node.name: column.cells[row].statements[0].sides[-1].readings[0]
            if column.cells[row].number is not None
            else Name("?")
            for column, node in subjects.items()
            if isinstance(node, Name) and node.name in arguments and not node.label and not column.counts
        }


def _vectors(value: Value) -> list[Point]:
    """A vector itself, or a matrix's rows and columns."""
    return [*value, *transposed(value)] if is_matrix(value) else [value] * is_array(value)


def _grid(rows: list[Cells], reader: Reader) -> list[list[Cell]]:
    def cell(line: int, text: str) -> Cell:
        text = _ACCOUNTING.sub(r"-\1", text) if in_brackets else text
        text = f"({text})" if _BARE_POINT.fullmatch(text) else text
        is_empty = not text.strip("-–— ") or text.lstrip("$ ").startswith(("→", r"\to"))
        return Cell(line, "", []) if is_empty else Cell(line, text, reader.cell(Text(line, text)))

    width = max(len(cells) for _, cells in rows)
    in_brackets = any("." in text and _ACCOUNTING.fullmatch(text) for _, cells in rows for text in cells)
    return [[cell(line, text) for text in [*cells, *[""] * (width - len(cells))]] for line, cells in rows]


def _lies_on_its_side(grid: list[list[Cell]], letters: Letters) -> bool:
    """Its headings run down the first column: they differ, and they name more variables than the first row does."""
    down = [row[0] for row in grid]
    if len(grid) < 2 or len({cell.text for cell in down}) < len(down) or any(cell.is_datum for cell in down):
        return False
    if not all(cell.is_datum or not cell.statements for row in grid[1:] for cell in row[1:]):
        return False
    named = [sum(_coordinate(cell.node, letters) is not None for cell in cells) for cells in (down, grid[0][1:])]
    is_counted = len(grid[0]) > 2 and all(cell.number is not None for cell in grid[0][1:]) and down[-1].node is not None
    return (named[0] > named[1] and (named[0] == len(letters.variables) > 1 or is_counted)) or (
        is_counted and not named[1]
    )


def _coordinate(node: Node | None, letters: Letters) -> int | None:
    """That which a heading such as x₁, x₁ᵏ or x₁(k) names."""
    match node:
        case Power(Name() as name, index) | Product((Name() as name, Brackets((index,)))) if names(index):
            return letters.coordinate(name)
    return letters.coordinate(node) if isinstance(node, Name) else None


def _is_step(column: Column) -> bool:
    """Whether it may hold working, which comes before the point."""
    node = column.subject.readings[0] if column.subject else None
    return isinstance(node, Name) and (node.name[0] not in "fFJL" or bool(node.primes))


def _point(columns: list[Column], row: int, label: str) -> Statement:
    cells = [column.cells[row] for column in columns]
    node = Brackets(tuple(cell.statements[0].sides[-1].readings[0] for cell in cells))
    places = max(column.places or 0 for column in columns) or None
    lines = tuple(cell.line for cell in cells)
    side = Side("", max(lines), "; ".join(cell.text for cell in cells), (node,), places=places, lines=lines)
    return Statement((side,), label, column=columns[0].key)


def _of_cell(column: Column, cell: Cell, trials: dict[str, Node], otherwise: Side | None = None) -> list[Statement]:
    subject = column.subject or otherwise
    if len(cell.statements) != 1 or (cell.node is None and cell.number is None):
        return [each for each in cell.statements if len(each.sides) > 1]
    if isinstance(cell.node, Name) or (cell.statements[0].before + cell.statements[0].after).strip("$ .≈"):
        return [] if cell.number is not None or isinstance(cell.node, Name) else cell.statements
    first, *rest = (replace(side, places=column.places) for side in cell.statements[0].sides)
    sides = [replace(first, relation=first.relation or "="), *rest]
    if subject:
        if (trials and not names(subject.readings[0]) & trials.keys()) or (
            trials and isinstance(subject.readings[0], Name)
        ):
            return []
        readings = tuple(substitute(reading, trials) for reading in subject.readings)
        sides.insert(0, replace(subject, line=cell.line, readings=readings))
    return [Statement(tuple(sides), column.heading.text, column=column.key)]


def _number(node: Node) -> Number | None:
    match node:
        case Num(value):
            return value
        case Negative(operand) if (size := _number(operand)) is not None:
            return -size
        case Ratio(top, Num(bottom)) if bottom and (size := _number(top)) is not None:
            return size / bottom
    return None


def _filled(row: list[Cell]) -> int:
    return sum(bool(cell.text) for cell in row)


def _is_data(row: list[Cell]) -> bool:
    data = sum(cell.is_datum for cell in row)
    equations = sum(len(each.sides) > 1 for cell in row for each in cell.statements)
    return (
        row[0].is_datum
        or data > 1
        or equations > 1
        or (data + equations > 0 and 2 * (data + equations) >= _filled(row) > 1)
    )


def _is_heading(row: list[Cell]) -> bool:
    return sum(cell.node is not None and not cell.is_datum for cell in row) > 1 and not any(c.is_datum for c in row)


def _is_near(written: Number, value: Number) -> bool:
    return bool(abs(written - value) <= abs(value) / 20)
