"""Symbols, numbers and chains of relations, for one problem in one format."""

from collections.abc import Callable, Sequence
from operator import itemgetter

from gmpy2 import mpq

from cdtutor.documents.lines import Math, Row, rows, stacked
from cdtutor.documents.options import Options
from cdtutor.errors import InputError
from cdtutor.notation.latex import LatexPrinter
from cdtutor.notation.numbers import Number, Point, is_finite
from cdtutor.notation.numerals import Numerals, ends_within
from cdtutor.notation.plain import PlainPrinter
from cdtutor.notation.printer import ROUNDED, Text
from cdtutor.notation.reading import read_name
from cdtutor.notation.tree import Node, Sum, names
from cdtutor.problems.problem import Problem

Printer = LatexPrinter | PlainPrinter

_LATEX = {"≈": r"\approx", "≤": r"\le", "≥": r"\ge", "⟹": r"\implies", "→": r"\to"}
_MARKDOWN = _LATEX | {"<": r"\lt", ">": r"\gt"}  # where < may begin a tag
_SIGNS = {"text": {}, "latex": _LATEX}
_SHORT = {"auto": 10**5, "fraction": 10**18}  # a point is written in fractions while their parts are below this


class Maths:
    """Each text that it makes has `ROUNDED` after any rounded number. `links` reads that, and the writer drops it."""

    def __init__(self, problem: Problem, options: Options, *, decimal: bool = False) -> None:
        self.problem = problem
        self.options = options
        self.latex = options.format != "text"
        self.signs: dict[str, str] = _SIGNS.get(options.format, _MARKDOWN)
        self._about = self.sign("≈")
        self.unknown = _unknown(problem, options.unknown)
        self._printers: dict[tuple[Numerals, str], Printer] = {}
        self._short = 0 if decimal or options.numbers == "decimal" else _SHORT[options.numbers]
        self.decimals = self.printer(Numerals(0, options.digits))
        self.fractions = self.printer(Numerals(self._short**2 * 1000, options.digits))
        self.exactly = self.printer(Numerals(10**40, options.digits))
        self.symbolic = self.exactly if problem.objective.symbols else None
        self.names = [self.decimals.name(name) for name in problem.variables]
        self.alpha, self.phi, self.eps = self.decimals.alpha, self.decimals.name("phi"), self.decimals.name("epsilon")
        self.phis = [Math(f"{self.phi}{self.decimals.primes(order)}({self.alpha})") for order in range(3)]
        self.curvatures: dict[tuple[Printer, int], Math] = {}
        typed, put_in = problem.objective.typed, {*problem.variables, *problem.objective.values}
        self._terms: list[tuple[Node, Callable[[dict[str, Text]], object], dict[object, str]]] = [
            (term, itemgetter(*used) if (used := names(term) & put_in) else len, {})  # a constant has one key
            for term in (typed.terms if isinstance(typed, Sum) else (typed,))
        ]

    def printer(self, numerals: Numerals, unknown: str = "") -> Printer:
        if (printer := self._printers.get((numerals, unknown))) is None:
            kind = LatexPrinter if self.latex else PlainPrinter
            printer = self._printers[numerals, unknown] = kind(numerals, unknown or self.unknown, ROUNDED)
        return printer

    def printer_for(self, numbers: Sequence[Number]) -> Printer:
        """Fractions while all these are short, so that one step does not mix the two styles."""
        short = self._short
        if self.symbolic or not short:
            return self.symbolic or self.decimals
        for x in numbers:
            if type(x) is not mpq or x.denominator >= short or abs(x.numerator) >= short * 100:
                return self.decimals
        return self.fractions

    def sign(self, relation: str) -> str:
        return self.signs.get(relation, relation)

    def number(self, value: Number) -> str:
        return self.printer_for((value,)).number(value)[0]

    def given(self, value: Number) -> str:
        """A number of the problem's own, such as ε, which must not be rounded."""
        if not ends_within(value, 200):
            return self.exactly.number(value)[0]
        short = self.decimals.number(value)[0]  # 10⁻³⁰, and not thirty zeros
        return self.printer(Numerals(0, 200)).number(value)[0] if ROUNDED in short else short

    def coordinates(self, point: Sequence[Number], printer: Printer) -> str:
        return ", ".join([printer.number(x)[0] for x in point])

    def vector(self, point: Sequence[Number], printer: Printer | None = None) -> str:
        printer = printer or self.printer_for(point)
        return printer.vector(", ".join([printer.number(x)[0] for x in point]))

    def substituted(self, printer: Printer, given: dict[str, Text]) -> str:
        """f with these put in. From one search to the next, most of its terms stay as they were."""
        texts: list[str] = []
        for term, used, known in self._terms:
            if (text := known.get(key := used(given))) is None:
                text = known[key] = printer.put_in(term, given, first=not texts)
            texts.append(text)
        return printer.joined(texts)

    def label(self, search: int | str | None, round: int | str) -> str:
        """X with the search below and the round above."""
        if self.latex:
            return f"X^{{({round})}}" if search is None else f"X_{{{search}}}^{{({round})}}"
        return self.decimals.labelled("X" if search is None else self.indexed("X", search), str(round))

    def starred(self, letter: str) -> str:
        return self.decimals.labelled(letter, "*")

    def indexed(self, letter: str, index: int | str) -> str:
        return self.decimals.lowered(letter, str(index))

    def of(self, function: str, arguments: str) -> str:
        return function + self.decimals.brackets(arguments)

    def links(self, last: str, *sides: str) -> list[str]:
        """`=` between exact sides, and `≈` next to a rounded one. A side that repeats the last is dropped."""
        result = [last]
        for side in sides:
            if side != last:
                result.append(f"{self._about} {side}" if ROUNDED in side or ROUNDED in last else f"= {side}")
                last = side
        return result

    def equation(self, left: str, right: str, *more: str) -> Math:
        if more:
            return Math(" ".join(self.links(left, right, *more)))
        return Math(f"{left} {self._about} {right}" if ROUNDED in right or ROUNDED in left else f"{left} = {right}")

    def alone(self, *sides: str) -> Math:
        """With no left side, as in a cell. It still says whether it is rounded."""
        text = " ".join(self.links(*sides))
        return Math(f"{self._about} {text}" if ROUNDED in sides[0] else text)

    def rows(self, links: Sequence[str]) -> list[Row]:
        return rows(links, self.options.line_width, self.latex)

    def stacked(self, chains: Sequence[Sequence[str]]) -> list[Row]:
        return stacked(chains, self.options.line_width, self.latex)

    def with_closed_form(self, value: Number, closed: Node | None, printer: Printer) -> list[str]:
        text = printer.number(value)[0]
        if closed is None:
            return [text]
        form = self.exactly.show(closed)
        return [form] if form == text.rstrip(ROUNDED) else [form, text]

    def with_decimals(self, value: Number | Point, printer: Printer | None = None) -> list[str]:
        """A value or a point, followed by its decimals if those are not exact."""
        printers = printer or self.printer_for(value if isinstance(value, tuple) else (value,)), self.decimals
        first, second = (self.vector(value, p) if isinstance(value, tuple) else p.number(value)[0] for p in printers)
        return [first, second] if ROUNDED in second and not self.symbolic else [first]

    def range(self, low: Number, letter: str, high: Number, relation: str = "≤") -> Math:
        """0 ≤ x ≤ 1, or x ≥ 0."""
        below, above = self.sign(relation), self.sign({"≤": "≥", "<": ">"}[relation])
        if not is_finite(high):
            return Math(f"{letter} {above} {self.number(low)}")
        return Math(
            (f"{self.number(low)} {below} " if is_finite(low) else "") + f"{letter} {below} {self.number(high)}"
        )


def _unknown(problem: Problem, wanted: str | None) -> str:
    f = problem.objective
    taken = {*f.variables, *f.values, *f.symbols}
    if wanted is None:
        spare = (name for name in ("alpha", "t", "lambda", "s", "tau") if name not in taken)
        return next(spare, None) or next(f"alpha{i}" for i in range(len(taken) + 1) if f"alpha{i}" not in taken)
    try:
        name = read_name(wanted)
    except InputError as error:
        raise error.at(key="unknown") from None
    if name in taken | {"f", "phi", "X", "e", "pi", "epsilon"}:
        raise InputError("output.unknown-taken", name=wanted).at(key="unknown")
    return name
