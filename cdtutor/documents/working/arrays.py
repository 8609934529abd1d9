"""The data of a problem in matrices, as its statement shows them: in brackets if they fit, and otherwise in tables."""

from collections.abc import Iterator, Sequence

from cdtutor.documents.writing.lines import Math, Row
from cdtutor.documents.writing.maths import Maths
from cdtutor.notation.latex import width
from cdtutor.notation.printer import base_and_index
from cdtutor.notation.shapes import is_array, is_matrix, positions, rows
from cdtutor.notation.tree import names
from cdtutor.problems.matrixform import MatrixForm

_TALLEST = 12  # rows in brackets
_WIDEST = 10  # columns in brackets, which is all that amsmath allows, and in a table

Cells = list[list[str]]


class Arrays:
    def __init__(self, maths: Maths, form: MatrixForm) -> None:
        self.m, self.form, self.printer = maths, form, maths.decimals

    def unknown(self) -> Math:
        m = self.m
        entries = m.names if len(m.names) <= 4 else [m.names[0], m.dots, m.names[-1]]
        return Math(f"{m.letter} = {self.printer.vector(', '.join(entries))}" if len(entries) > 1 else m.letter)

    def parts(self) -> Iterator[tuple[str, dict[str, Math]]]:
        """Each `row` or `column` that the formula names, with its matrix, since aᵢ could be either."""
        for name in sorted(names(self.form.typed) - self.form.data.keys()):
            base, index = base_and_index(name)
            matrix = base if base in self.form.data or base == self.form.unknown else base.upper()
            value = self.form.data.get(matrix)
            if index.isalnum() and is_matrix(value) and ":" in (picked := positions(index, value)):
                kind = "row" if picked[1] == ":" else "column"
                part, whole = (Math(self.printer.name(text)) for text in (name, matrix))
                yield kind, {"part": part, "index": Math(index), "matrix": whole}

    def _arrays(self, *, small: bool) -> dict[str, Cells]:
        arrays = {name: rows(value) for name, value in self.form.data.items() if is_array(value)}
        cells = {name: [list(map(self.m.given, row)) for row in array] for name, array in arrays.items()}
        return {name: array for name, array in cells.items() if self._is_small(array) == small}

    def _is_small(self, cells: Cells) -> bool:
        across = sum(max(map(self._width, column)) + 2 for column in zip(*cells, strict=True))
        across *= 1 if self.m.latex else len(cells)  # plain text has all the rows on one line
        return len(cells) <= _TALLEST and len(cells[0]) <= _WIDEST and across < self.m.options.line_width - 6

    def _width(self, text: str) -> int:
        return width(text) if self.m.latex else len(text)

    def displays(self) -> list[list[Row]]:
        """As many side by side as fit."""
        lines: list[list[list[str]]] = []
        for name, cells in self._arrays(small=True).items():
            chain = self.m.links(self.printer.name(name), self.printer.matrix(cells))
            if lines and not self.m.stacked([*lines[-1], chain])[0][1]:
                lines[-1].append(chain)
            else:
                lines.append([chain])
        return [self.m.stacked(line) if len(line) > 1 else [(" ".join(line[0]), "")] for line in lines]

    def tables(self) -> Iterator[tuple[list[Math], list[Sequence[object]]]]:
        """Arrays of one height share their rows, and their columns go on from one table to the next."""
        by_height: dict[int, list[list[str]]] = {}
        for name, cells in self._arrays(small=False).items():
            for j, column in enumerate(zip(*cells, strict=True), 1):
                head = self.printer.lowered(self.printer.name(name), f"i,{j}" if len(cells[0]) > 1 else "i")
                by_height.setdefault(len(cells), []).append([head, *column])
        for columns in by_height.values():
            widest = max(self._width(cell) for column in columns for cell in column)
            count = max(min((self.m.options.line_width - 5) // (widest + 3), _WIDEST), 1)
            for first in range(0, len(columns), count):
                heads, *body = zip(*columns[first : first + count], strict=True)
                yield [Math("i"), *map(Math, heads)], [[i, *map(Math, row)] for i, row in enumerate(body, 1)]
