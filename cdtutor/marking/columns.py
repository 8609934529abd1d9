"""What each column of a table holds: from its heading, or else from what its numbers are near."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise
from operator import eq

from cdtutor.descent.stopping import measure
from cdtutor.errors import InputError
from cdtutor.marking.expressions import Dialect, Shapeless, Vector, applied, is_function, stem
from cdtutor.marking.rows import Row
from cdtutor.marking.statements import Reader, Side, Statement
from cdtutor.notation.arithmetic import Undefined
from cdtutor.notation.numbers import Number, Point
from cdtutor.notation.tree import Call, Name, Node, names

_STEP = ("alpha", "lambda", "t", "a")
_DIRECTION = ("S", "d", "e", "s", "Delta")
_COUNTER = ("k", "i", "j", "n", "N", "K")
_BARE_POINT = re.compile(r"[-+]?[0-9.]+(?:/[0-9]+)?(?:(?:, |; ?)[-+]?[0-9.]+(?:/[0-9]+)?)+")
_IN_BRACKETS = re.compile(r"^\(([0-9.]+)\)$")  # how Excel's accounting format shows a negative number
_ROWS_TRIED = 12


@dataclass(frozen=True)
class Cell:
    line: int
    text: str
    statements: list[Statement]
    value: Number | Vector | None = None  # of a cell that is one number or one point

    @property
    def sides(self) -> tuple[Side, ...]:
        return self.statements[0].sides if len(self.statements) == 1 else ()


@dataclass(eq=False)
class Column:
    """`role` is counter, coordinate, point, subject (the heading is the left side), value, test or number.

    `name` is the heading's mathematics, where that has told the role.
    """

    cells: list[Cell]
    heading: Side | None = None
    name: Node | None = None
    role: str = ""
    index: int = 0  # of a coordinate

    @cached_property
    def numbers(self) -> list[Number]:
        return [cell.value for cell in self.cells if cell.value is not None and not isinstance(cell.value, Vector)]

    @cached_property
    def places(self) -> int | None:
        """Spreadsheets drop trailing zeros, so a whole number here may be rounded like its neighbours."""
        decimals = (digits for cell in self.cells for digits in re.findall(r"[0-9][.,]([0-9]+)", cell.text))
        return max(map(len, decimals), default=None)

    @property
    def letter(self) -> str:
        return stem(self.name.name) if isinstance(self.name, Name) else ""

    @property
    def is_of_directions(self) -> bool:
        return self.letter in _DIRECTION

    @property
    def counts(self) -> bool:
        """Whether it may count rounds, or the searches within them."""
        numbers = self.numbers
        if not all(x == int(x) and x >= 0 for x in numbers):
            return False
        return not any("." in cell.text for cell in self.cells) or all(b == a + 1 for a, b in pairwise(numbers))


class Table:
    """`above` has the cells before the first row of data. The right `path` helps where there are no headings."""

    def __init__(self, reader: Reader, dialect: Dialect, rows: list[Row], path: Sequence[Point]) -> None:
        self.reader, self.dialect = reader, dialect
        self.size = len(dialect.variables)
        width = max(len(cells) for _, cells in rows)
        if any("." in cell and _IN_BRACKETS.fullmatch(cell) for _, cells in rows for cell in cells):
            rows = [(line, [_IN_BRACKETS.sub(r"-\1", cell) for cell in cells]) for line, cells in rows]
        grid = [[self._cell(line, text) for text in [*cells, *[""] * (width - len(cells))]] for line, cells in rows]
        if self._lies_on_its_side(grid):
            grid = [list(column) for column in zip(*grid, strict=True)]
        start = next((i for i, row in enumerate(grid) if _is_data(row, grid[i - 1] if i else [])), len(grid))
        self.above = [cell for row in grid[:start] for cell in row]
        self.count = len(grid) - start
        headings = max(reversed(grid[:start]), key=_filled, default=[Cell(0, "", [])] * len(grid[0]))
        self.columns = [self._column(heading, [row[i] for row in grid[start:]]) for i, heading in enumerate(headings)]
        self._find_counters()
        letters = sum(len(cell.sides) == 1 and len(cell.text.strip("$ ")) == 1 for cell in headings)
        # Letters that are not ours, or α, head a table of something else.
        if not self._has_points and letters <= self.size and not any(c.letter in _STEP for c in self.columns):
            self._find_coordinates(path)
        self._infer_the_rest()

    def points(self, row: int) -> Iterator[tuple[list[Column], Point | None]]:
        """The columns that together give a point in this row, and that point. Last come any that give only a part."""
        parts: dict[int, Column] = {}
        for column in self.columns:
            value = column.cells[row].value
            if column.role == "point" and isinstance(value, Vector):
                yield [column], None if column.is_of_directions else tuple(value)
            elif column.role == "coordinate" and value is not None:
                parts[column.index] = column
                if len(parts) == self.size > 1:
                    whole = [parts.pop(i) for i in range(self.size)]
                    yield whole, tuple(part.cells[row].value for part in whole)
        yield from (([column], None) for column in parts.values())

    @cached_property
    def candidates(self) -> Column | None:
        """In a table of candidates, the column of α that the column of φ(α) goes with."""
        roles = Counter(column.role for column in self.columns)
        if roles["point"] or roles["coordinate"] > 1:
            return None
        calls = (other.name for other in self.columns if other.name and applied(other.name) and other.numbers)
        arguments = {name for call in calls for name in names(call)}
        letters = (
            c for c in self.columns if isinstance(c.name, Name) and c.name.name in arguments and not c.name.label
        )
        return next(letters, None)

    def _cell(self, line: int, text: str) -> Cell:
        if not text or text.lstrip("$ ").startswith(("→", r"\to")):
            return Cell(line, text, [])
        text = f"({text})" if _BARE_POINT.fullmatch(text) else text
        cell = Cell(line, text, self.reader.cell(text, line))
        for reading in cell.sides[0].readings if cell.sides else ():
            try:
                return replace(cell, value=self.dialect.value(self.dialect.tree(reading, subject=False)))
            except (KeyError, Shapeless, Undefined, InputError):
                continue
        return cell

    def _name(self, cell: Cell) -> Node | None:
        """The mathematics in a heading, which may also have words."""
        for reading in (reading for statement in cell.statements for reading in statement.sides[0].readings):
            try:
                return self.dialect.tree(reading, subject=True)
            except (Shapeless, InputError):
                continue
        return None

    def _variable(self, node: Node | None) -> int | None:
        return self.dialect.variable(node) if isinstance(node, Name) else None

    def _lies_on_its_side(self, grid: list[list[Cell]]) -> bool:
        """The variables are named down its first column, and not along its first row."""
        if self.size == 1 or len(grid[0]) == 1:
            return False
        down = [self._variable(self._name(row[0])) for row in grid if len(row[0].sides) == 1]
        across = sum(self._variable(self._name(cell)) is not None for cell in grid[0])
        numeric = all(cell.value is not None or not cell.statements for row in grid[1:] for cell in row[1:])
        return numeric and across <= 1 and sorted(i for i in down if i is not None) == list(range(self.size))

    def _column(self, heading: Cell, cells: list[Cell]) -> Column:
        node = self._name(heading)
        if any(isinstance(cell.value, Vector) for cell in cells):
            column = Column(cells, role="point")
        elif (index := self._variable(node)) is not None:
            column = Column(cells, role="coordinate", index=index)
        elif isinstance(node, Call) or (isinstance(node, Name) and (is_function(node) or stem(node.name) in _STEP)):
            column = Column(cells, role="subject")
        else:
            return Column(cells, role="counter" if isinstance(node, Name) and node.name in _COUNTER else "")
        if node is not None:
            column.heading = replace(heading.statements[0].sides[0], relation="")
            column.name = self._name(Cell(0, "", [Statement((column.heading,))]))
        return column

    @property
    def _has_points(self) -> bool:
        return any(column.role in ("point", "coordinate") for column in self.columns)

    def _unknown(self) -> list[Column]:
        return [column for column in self.columns if not column.role and len(column.numbers) * 2 >= self.count > 0]

    def _find_counters(self) -> None:
        """They come before every other number, and leave enough columns for the coordinates."""
        for column in self._unknown()[:2]:
            numbers, before = column.numbers, self.columns[: self.columns.index(column)]
            is_first = all(other.role == "counter" or not other.numbers for other in before)
            is_orderly = numbers == sorted(numbers) or set(numbers) <= set(range(self.size + 1))
            is_spare = self._has_points or len(self._unknown()) != self.size or numbers[:3] in ([0, 1, 2], [1, 2, 3])
            if is_first and is_orderly and column.counts and is_spare:
                column.role = "counter"

    def _find_coordinates(self, path: Sequence[Point]) -> None:
        """The first neighbouring columns that come near a point of the run."""
        unknown = self._unknown()
        for columns in (unknown[i : i + self.size] for i in range(len(unknown) - self.size + 1)):
            rows = zip(*(column.numbers[:5] for column in columns), strict=False)
            if any(all(map(_is_near, row, point)) for row in rows for point in path[:200]):
                for index, (column, name) in enumerate(zip(columns, self.dialect.variables, strict=True)):
                    column.role, column.index, column.heading = "coordinate", index, Side("", 0, name, (Name(name),))
                return

    def _infer_the_rest(self) -> None:
        """A column headed by a word, in whatever language, holds f or the test if a third of it is near them."""
        if not (unknown := [column for column in self.columns if not column.role and column.numbers]):
            return
        rows = range(min(self.count, _ROWS_TRIED))
        ends = [[None, *(point for _, point in self.points(row) if point)][-1] for row in rows]
        pairs = [(a, b) for a, b in pairwise(ends) if a and b]
        by_search = bool(pairs) and all(any(map(eq, a, b)) for a, b in pairs)
        expected = [self._quantities(ends[:row], end) for row, end in enumerate(ends)]
        most = max(_votes(column, expected, "value")[0] for column in self.columns if column.numbers)
        for column in unknown:
            is_of_steps = by_search or min(column.numbers) < 0  # which are no stopping test
            votes = {role: _votes(column, expected, role) for role in ("value", "test")[: 1 if is_of_steps else 2]}
            best = max(votes, key=votes.__getitem__)
            is_outvoted = best == "value" and votes[best][0] < most  # another column is f
            column.role = best if votes[best][0] * 3 >= len(ends) and not is_outvoted else "number"

    def _quantities(self, before: list[Point | None], point: Point | None) -> dict[str, list[Number]]:
        """What a row that ends at this point may hold, by role."""
        problem = self.dialect.problem
        if point is None or len(point) != self.size:
            return {}
        starts = [start for start in (problem.start, *before)[-self.size :] if start and len(start) == self.size]
        kinds = dict.fromkeys((problem.stop, "displacement", "max-norm", "value"))
        try:
            sizes = [measure(problem, start, point, kind).size for start in starts for kind in kinds]
            return {"value": [problem.objective(point)], "test": sizes}
        except (Undefined, InputError):
            return {}


def _filled(row: list[Cell]) -> int:
    return sum(bool(cell.statements) for cell in row)


def _is_data(row: list[Cell], above: list[Cell]) -> bool:
    values, equations = sum(cell.value is not None for cell in row), sum(len(cell.sides) > 1 for cell in row)
    has_point = any(isinstance(cell.value, Vector) for cell in row)
    return has_point or row[0].value is not None or values > 1 or equations > (0 if _filled(above) > 1 else 1)


def _is_near(written: Number, value: Number, parts: int = 20) -> bool:
    return bool(abs(written - value) <= abs(value) / parts)


def _votes(column: Column, expected: list[dict[str, list[Number]]], role: str) -> tuple[int, ...]:
    """How many cells are near, and to break a tie, how many are very near."""
    cells = [(cell.value, row.get(role, ())) for cell, row in zip(column.cells, expected, strict=False)]
    return tuple(
        sum(any(_is_near(written, x, parts) for x in values) for written, values in cells if written is not None)
        for parts in (20, 500)
    )
