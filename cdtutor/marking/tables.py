"""Tables of iterates, in Markdown, CSV, LaTeX or columns of text. Each cell becomes a statement."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from operator import eq

from cdtutor.descent.stopping import measure
from cdtutor.errors import InputError
from cdtutor.marking.expressions import Dialect, Shapeless, Vector, applied, is_function, stem
from cdtutor.marking.rows import Row, blocks
from cdtutor.marking.statements import Reader, Side, Statement
from cdtutor.notation.arithmetic import Undefined
from cdtutor.notation.numbers import Number, Point
from cdtutor.notation.tree import Brackets, Call, Name, Node, Product, names, substitute

_STEP = ("alpha", "lambda", "t", "a")
_COUNTER = ("k", "i", "j", "n", "N", "K")


def statements(reader: Reader, dialect: Dialect, path: Sequence[Point]) -> Iterator[Statement]:
    """Those of the whole submission, in order. The right `path` helps to tell what a table without headings is."""
    for prose, rows in blocks(reader.lines):
        yield from reader.statements(prose)
        if rows:
            yield from _Table(reader, dialect, rows, path).statements()


@dataclass(frozen=True)
class _Cell:
    line: int
    text: str
    statements: list[Statement]
    value: Number | Vector | None = None  # of a cell that is one number or one point

    @property
    def sides(self) -> tuple[Side, ...]:
        return self.statements[0].sides if len(self.statements) == 1 else ()


@dataclass
class _Column:
    """`role` is counter, coordinate, point, subject (the heading is the left side), value, test or number."""

    cells: list[_Cell]
    heading: Side | None = None
    role: str = ""
    index: int = 0  # of a coordinate

    @property
    def numbers(self) -> list[Number]:
        return [cell.value for cell in self.cells if cell.value is not None and not isinstance(cell.value, Vector)]

    @property
    def places(self) -> int | None:
        """Spreadsheets drop trailing zeros, so a whole number here may be rounded like its neighbours."""
        return max(
            (len(digits) for cell in self.cells for digits in re.findall(r"[0-9][.,]([0-9]+)", cell.text)), default=None
        )


class _Table:
    def __init__(self, reader: Reader, dialect: Dialect, rows: list[Row], path: Sequence[Point]) -> None:
        self.reader, self.dialect = reader, dialect
        self.size = len(dialect.variables)
        width = max(len(cells) for _, cells in rows)
        grid = [[self._cell(line, text) for text in [*cells, *[""] * (width - len(cells))]] for line, cells in rows]
        if self._lies_on_its_side(grid):
            grid = [list(column) for column in zip(*grid, strict=True)]
        start = next(
            (i for i, row in enumerate(grid) if self._is_data(row) or (i and self._has_equation(row, grid[i - 1]))),
            len(grid),
        )
        self.above = [cell for row in grid[:start] for cell in row]
        headings = max(
            reversed(grid[:start]),
            key=lambda row: sum(bool(cell.statements) for cell in row),
            default=[None] * len(grid[0]),
        )
        self.columns = [self._column(heading, [row[i] for row in grid[start:]]) for i, heading in enumerate(headings)]
        self._has_letters = sum(len(h.sides) == 1 and len(h.text.strip("$ ")) == 1 for h in headings if h) > self.size
        self.count = len(grid) - start
        self._find_coordinates(path)
        self._infer_the_rest()

    def _cell(self, line: int, text: str) -> _Cell:
        if not text or text.lstrip("$ ").startswith(("→", r"\to")):
            return _Cell(line, text, [])
        if re.fullmatch(r"[-+]?[0-9.]+(?:/[0-9]+)?(?:(?:, |; ?)[-+]?[0-9.]+(?:/[0-9]+)?)+", text):
            text = f"({text})"
        cell = _Cell(line, text, self.reader.cell(text, line))
        for reading in cell.sides[0].readings if cell.sides else ():
            try:
                return replace(cell, value=self.dialect.value(self.dialect.tree(reading, subject=False)))
            except (KeyError, Shapeless, Undefined, InputError):
                continue
        return cell

    def _is_data(self, row: list[_Cell]) -> bool:
        values = sum(cell.value is not None for cell in row)
        return (
            values > 1
            or any(isinstance(cell.value, Vector) for cell in row)
            or (values == 1 and row[0].value is not None)
            or sum(len(cell.sides) > 1 for cell in row) > 1
        )

    def _has_equation(self, row: list[_Cell], above: list[_Cell]) -> bool:
        return any(len(cell.sides) > 1 for cell in row) and sum(bool(cell.statements) for cell in above) > 1

    def _name(self, cell: _Cell | None) -> Node | None:
        """The mathematics in a heading, which may also have words."""
        for statement in cell.statements if cell else ():
            for reading in statement.sides[0].readings:
                try:
                    return self.dialect.tree(reading, subject=True)
                except (Shapeless, InputError):
                    continue
        return None

    def _variable(self, node: Node | None) -> int | None:
        return self.dialect.variable(node) if isinstance(node, Name) else None

    def _lies_on_its_side(self, grid: list[list[_Cell]]) -> bool:
        down = [self._variable(self._name(row[0])) for row in grid if len(row[0].sides) == 1]
        across = [self._variable(self._name(cell)) for cell in grid[0]]
        numeric = all(cell.value is not None or not cell.statements for row in grid[1:] for cell in row[1:])
        return (
            numeric
            and sorted(i for i in down if i is not None) == list(range(self.size))
            and across.count(None) >= len(across) - 1
            and len(grid[0]) > 1
            and self.size > 1
        )

    def _column(self, heading: _Cell | None, cells: list[_Cell]) -> _Column:
        column, node = _Column(cells), self._name(heading)
        call = applied(node) if node else None
        if any(isinstance(cell.value, Vector) for cell in cells):
            column.role = "point"
        elif (index := self._variable(node)) is not None:
            column.role, column.index = "coordinate", index
        elif isinstance(node, Name) and node.name in _COUNTER:
            column.role = "counter"
        elif (
            call
            or isinstance(node, Call)
            or (isinstance(node, Name) and (is_function(node) or stem(node.name) in _STEP))
        ):
            column.role = "subject"
        if heading and node is not None and column.role in ("point", "subject", "coordinate"):
            column.heading = replace(heading.statements[0].sides[0], relation="")
        return column

    def _find_coordinates(self, path: Sequence[Point]) -> None:
        """With no headings to go by, counters come first and the coordinates next."""
        numeric = [column for column in self.columns if not column.role and len(column.numbers) * 2 >= self.count > 0]
        located = any(column.role in ("point", "coordinate") for column in self.columns)
        for column in numeric[:2]:
            numbers = column.numbers
            counts = all(x == int(x) and x >= 0 for x in numbers) and (
                numbers == sorted(numbers) or set(numbers) <= set(range(self.size + 1))
            )
            first = all(
                other.role == "counter" or not other.numbers for other in self.columns[: self.columns.index(column)]
            )
            if (
                counts
                and first
                and (located or len(numeric) > self.size)
                and (
                    not any("." in cell.text for cell in column.cells)
                    or numbers == list(range(int(numbers[0]), int(numbers[0]) + len(numbers)))
                )
            ):
                column.role = "counter"
                numeric = numeric[1:]
        if not located and len(numeric) >= self.size and not self._is_of_candidates() and not self._has_letters:
            for start in range(len(numeric) - self.size + 1):
                rows = list(zip(*(column.numbers[:5] for column in numeric[start : start + self.size]), strict=False))
                if any(
                    all(abs(a - b) <= abs(b) / 20 for a, b in zip(row, point, strict=True))
                    for row in rows
                    for point in path[:200]
                ):
                    for index, column in enumerate(numeric[start : start + self.size]):
                        column.role, column.index = "coordinate", index
                    return

    def _is_of_candidates(self) -> bool:
        headings = (self._heading(column) for column in self.columns)
        return any(isinstance(heading, Name) and stem(heading.name) in _STEP for heading in headings)

    def _heading(self, column: _Column) -> Node | None:
        return self._name(_Cell(0, "", [Statement((column.heading,))])) if column.heading else None

    def _points(self, row: int) -> list[tuple[int, Statement, Point | None]]:
        """Each point of a row, with the column where it is complete."""
        found: list[tuple[int, Statement, Point | None]] = []
        parts: dict[int, tuple[_Column, _Cell]] = {}
        for position, column in enumerate(self.columns):
            cell = column.cells[row]
            if column.role == "point" and isinstance(cell.value, Vector):
                sides = tuple(replace(side, places=column.places) for side in cell.sides)
                heading = self._heading(column)
                is_direction = isinstance(heading, Name) and stem(heading.name) in ("S", "d", "e", "s", "Delta")
                head = (replace(column.heading, line=cell.line),) if is_direction and column.heading else ()
                sides = (replace(sides[0], relation="="), *sides[1:]) if head else sides
                found.append(
                    (position, Statement((*head, *sides), row=True), None if is_direction else tuple(cell.value))
                )
            elif column.role == "coordinate" and cell.value is not None:
                parts[column.index] = column, cell
                if len(parts) == self.size > 1:
                    cells = [parts[i][1] for i in range(self.size)]
                    node = Brackets(
                        tuple(
                            c.sides[-1].readings[0] if c.sides[-1].readings else c.sides[0].readings[0] for c in cells
                        )
                    )
                    places = max((parts[i][0].places or 0 for i in parts), default=0) or None
                    side = Side("", cell.line, f"{row}: " + "; ".join(c.text for c in cells), (node,), places=places)
                    found.append((position, Statement((side,), row=True), tuple(c.value for c in cells)))
                    parts = {}
        if not self._letter_column():
            found += [
                (self.columns.index(column), self._equation(column, cell), None) for column, cell in parts.values()
            ]
        return found

    def _infer_the_rest(self) -> None:
        """A column headed by a word, in whatever language, is known by what its numbers are near."""
        problem = self.dialect.problem
        ends = [next((p for _, _, p in reversed(self._points(row)) if p), None) for row in range(min(self.count, 12))]
        pairs = [(a, b) for a, b in pairwise(ends) if a and b]
        by_search = bool(pairs) and all(any(map(eq, a, b)) for a, b in pairs)
        for column in self.columns:
            if column.role or not column.numbers:
                continue
            votes = {"value": 0.0, "test": 0.0}
            for row, point in enumerate(ends):
                written = column.cells[row].value
                if point is None or written is None or len(point) != self.size:
                    continue
                earlier = [p for p in (problem.start, *ends[:row])[-self.size :] if p and len(p) == self.size]
                try:
                    sizes = [
                        measure(problem, p, point, kind).size
                        for p in earlier
                        for kind in dict.fromkeys((problem.stop, "displacement", "max-norm", "value"))
                    ]
                    near = {"value": [problem.objective(point)], "test": sizes}
                except (Undefined, InputError):
                    continue
                for role, values in near.items():
                    votes[role] += any(abs(written - x) <= abs(x) / 20 for x in values)
                    votes[role] += any(abs(written - x) <= abs(x) / 500 for x in values) / 100  # the closer wins a tie
            if by_search or min(column.numbers) < 0:
                votes["test"] = 0  # steps, which are no stopping test
            best = max(votes, key=lambda role: votes[role])
            column.role = best if votes[best] * 3 >= len(ends) and votes[best] else "number"

    def _letter_column(self) -> _Column | None:
        """In a table of candidates, the column of α that the column of φ(α) goes with."""
        if (
            any(column.role == "point" for column in self.columns)
            or sum(c.role == "coordinate" for c in self.columns) > 1
        ):
            return None
        for column in self.columns:
            letter = self._heading(column)
            if (
                isinstance(letter, Name)
                and not letter.label
                and any(
                    (call := self._heading(other)) and applied(call) and letter.name in names(call) and other.numbers
                    for other in self.columns
                )
            ):
                return column
        return None

    def _equation(self, column: _Column, cell: _Cell, heading: Side | None = None) -> Statement:
        first, *rest = (replace(side, places=column.places) for side in cell.sides)
        first = replace(first, relation=first.relation or "=")
        if (heading := heading or column.heading) is None:
            return Statement((first, *rest), role=column.role or "number", row=True)
        return Statement((replace(heading, line=cell.line), first, *rest), row=True)

    def statements(self) -> Iterator[Statement]:
        yield from (
            s
            for cell in self.above
            for s in cell.statements
            if len(s.sides) > 1 and all(side.relation in ("", "=") for side in s.sides)
        )
        letters = self._letter_column()
        if self.dialect.problem.line_search == "golden" and not any(
            point for row in range(self.count) for _, _, point in self._points(row)
        ):
            return  # probes and brackets, which are not checked
        for row in range(self.count):
            found = [(position, statement) for position, statement, _ in self._points(row)]
            last_point = max((position for position, _ in found), default=-1)
            for position, column in enumerate(self.columns):
                cell = column.cells[row]
                # Whatever is said of a point waits until the point has been given.
                waits = column.role in ("value", "test", "number") or (
                    isinstance(self._heading(column), Call) and cell.value is not None
                )
                place = (
                    max(position, last_point + 0.5) if waits and not any(p < position for p, _ in found) else position
                )
                found += [(place, statement) for statement in self._of_cell(column, cell, letters, row)]  # type: ignore[misc]
            yield from (statement for _, statement in sorted(found, key=lambda item: item[0]))

    def _of_cell(self, column: _Column, cell: _Cell, letters: _Column | None, row: int) -> list[Statement]:
        sides = cell.sides
        if (
            column is letters
            or column.role == "counter"
            or (cell.value is not None and column.role in ("point", "coordinate"))
        ):
            return []
        if letters and column.heading and column.heading.readings:
            place, letter = letters.cells[row], self._heading(letters)
            if place.value is None or cell.value is None or not isinstance(letter, Name):
                return []
            heading = replace(
                column.heading,
                readings=(substitute(column.heading.readings[0], {letter.name: place.sides[-1].readings[0]}),),
            )
            return [self._equation(column, cell, heading)]
        is_own = (len(sides) != 1 and not (sides and cell.value is not None)) or (
            sides and sides[0].relation not in ("", "≈")
        )
        if is_own:
            return [replace(statement, row=True) for statement in cell.statements if len(statement.sides) > 1]
        is_label = (
            bool(sides[0].readings)
            and cell.value is None
            and isinstance(sides[0].readings[0], Name | Product)
            and column.role != "subject"
        )
        return [] if is_label else [self._equation(column, cell)]
