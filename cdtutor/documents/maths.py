"""Symbols, numbers and chains of relations, for one problem in one format."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import NamedTuple

from cdtutor.documents.lines import Math, Row, rows, stacked
from cdtutor.documents.options import Options
from cdtutor.errors import InputError
from cdtutor.notation.numbers import Number, Point, all_exact, is_finite, is_symbolic
from cdtutor.notation.numerals import Numerals, ends_within
from cdtutor.notation.printer import LatexPrinter, PlainPrinter
from cdtutor.notation.reading import read_name
from cdtutor.notation.tree import ALPHA, Node
from cdtutor.problems.problem import Problem

Printer = LatexPrinter | PlainPrinter

_LATEX = {"≈": r"\approx", "<": r"\lt", ">": r"\gt", "≤": r"\le", "≥": r"\ge", "⟹": r"\implies", "→": r"\to"}
_SHORT = {"auto": 10**5, "fraction": 10**18}  # a point is written in fractions while their parts are below this


class Side(NamedTuple):
    """One side of a relation. It is not `exact` if a number in it was rounded."""

    text: str
    exact: bool = True


def side(printer: Printer, write: Callable[[], str]) -> Side:
    printer.rounded = False
    return Side(write(), not printer.rounded)


class Maths:
    def __init__(self, problem: Problem, options: Options, *, decimal: bool = False) -> None:
        self.problem = problem
        self.options = options
        self.latex = options.format != "text"
        self._kind = LatexPrinter if self.latex else PlainPrinter
        self._signs = _LATEX if self.latex else {}
        self.unknown = _unknown(problem, options.unknown)
        self._short = 0 if decimal or options.numbers == "decimal" else _SHORT[options.numbers]
        self.decimals = self.printer(Numerals(0, options.digits))
        self.fractions = self.printer(Numerals(self._short**2 * 1000, options.digits)) if self._short else self.decimals
        self.exactly = self.printer(Numerals(10**40, options.digits))
        self.symbolic = self.exactly if problem.objective.symbols else None
        self.names = [self.decimals.name(name) for name in problem.variables]
        self.phi, self.eps = self.decimals.name("phi"), self.decimals.name("epsilon")

    def printer(self, numerals: Numerals) -> Printer:
        return self._kind(numerals, self.unknown)

    def printer_for(self, *points: Point) -> Printer:
        """Fractions while the points are short, so that one step does not mix the two styles."""
        short = self._short
        if self.symbolic or not short:
            return self.symbolic or self.decimals
        for point in points:
            if not all_exact(point) or any(x.denominator >= short or abs(x.numerator) >= short * 100 for x in point):
                return self.decimals
        return self.fractions

    def sign(self, relation: str) -> str:
        return self._signs.get(relation, relation)

    def number(self, value: Number, printer: Printer | None = None) -> Side:
        printer = printer or self.printer_for((value,) if is_finite(value) else ())
        printer.rounded = False
        return Side(printer.number(value)[0], not printer.rounded)

    def given(self, value: Number) -> Side:
        """A number of the problem's own, such as ε, which must not be rounded."""
        exact = not is_symbolic(value) and ends_within(value, 200)
        return self.number(value, self.printer(Numerals(0, 200) if exact else Numerals(10**24, self.options.digits)))

    def coordinates(self, point: Sequence[Number], printer: Printer) -> Side:
        printer.rounded = False
        return Side(", ".join([printer.number(x)[0] for x in point]), not printer.rounded)

    def vector(self, point: Sequence[Number], printer: Printer | None = None) -> Side:
        printer = printer or self.printer_for(tuple(point))
        items, exact = self.coordinates(point, printer)
        return Side(printer.vector(items), exact)

    def formula(self, node: Node, printer: Printer) -> Side:
        return side(printer, lambda: printer.show(node))

    def label(self, search: int | str | None, round: int | str) -> str:
        """X with the search below and the round above."""
        if self.latex:
            return f"X^{{({round})}}" if search is None else f"X_{{{search}}}^{{({round})}}"
        printer = self.decimals
        return printer.labelled("X" if search is None else printer.lowered("X", str(search)), str(round))

    def starred(self, letter: str) -> str:
        return self.decimals.labelled(letter, "*")

    def indexed(self, letter: str, index: int | str) -> str:
        return self.decimals.lowered(letter, str(index))

    def of(self, function: str, arguments: str) -> str:
        return function + self.decimals.brackets(arguments)

    def links(self, first: str | Side, *others: Side) -> list[str]:
        """`=` between exact sides, and `≈` next to a rounded one. A side that repeats the last is dropped."""
        last = first if isinstance(first, Side) else Side(first)
        result, about = [last.text], self.sign("≈")
        for other in others:
            if other.text != last.text:
                result.append(f"{'=' if last.exact and other.exact else about} {other.text}")
                last = other
        return result

    def equation(self, first: str | Side, *others: Side) -> Math:
        return Math(" ".join(self.links(first, *others)))

    def rows(self, links: Sequence[str]) -> list[Row]:
        return rows(links, self.options.line_width, latex=self.latex)

    def stacked(self, chains: Sequence[Sequence[str]]) -> list[Row]:
        return stacked(chains, self.options.line_width, latex=self.latex)

    def with_decimal(self, value: Number | Point) -> list[Side]:
        """A value or a point, followed by its decimals if those are not exact."""
        write = self.vector if isinstance(value, tuple) else self.number
        decimal = write(value, self.decimals)
        return [write(value)] if decimal.exact else [write(value), decimal]

    def range(self, low: Number, letter: str, high: Number, relation: str = "≤") -> Math:
        """0 ≤ x ≤ 1, or x ≥ 0."""
        below, above = self.sign(relation), self.sign({"≤": "≥", "<": ">"}[relation])
        if not is_finite(high):
            return Math(f"{letter} {above} {self.number(low).text}")
        return Math(
            (f"{self.number(low).text} {below} " if is_finite(low) else "")
            + f"{letter} {below} {self.number(high).text}"
        )

    def more_digits(self, printer: Printer, significant: int) -> Printer:
        return self.printer(replace(printer.numerals, significant=significant))

    @property
    def alpha(self) -> str:
        return self.decimals.name(ALPHA)


def _unknown(problem: Problem, wanted: str | None) -> str:
    f = problem.objective
    taken = {*f.variables, *f.values, *f.symbols}
    if wanted is None:
        return next(
            name
            for name in ("alpha", "t", "lambda", "s", "tau", *(f"alpha{i}" for i in range(60)))
            if name not in taken
        )
    try:
        name = read_name(wanted)
    except InputError as error:
        raise error.at(key="unknown") from None
    if name in taken | {"f", "phi", "X", "e", "pi", "epsilon"}:
        raise InputError("output.unknown-taken", name=wanted).at(key="unknown")
    return name
