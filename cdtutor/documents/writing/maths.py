"""Symbols, numbers and chains of relations, for one problem in one format."""

from collections.abc import Callable, Sequence
from functools import lru_cache
from operator import itemgetter

from gmpy2 import mpq

from cdtutor.documents.options import Options
from cdtutor.documents.writing.lines import Math, Row, rows, stacked
from cdtutor.errors import InputError
from cdtutor.notation.latex import LatexPrinter, width
from cdtutor.notation.numbers import Number, Point, is_finite, minus
from cdtutor.notation.numerals import Numerals, ends_within
from cdtutor.notation.plain import PlainPrinter
from cdtutor.notation.printer import ROUNDED, Text, base_and_index
from cdtutor.notation.reading import read_name
from cdtutor.notation.tree import Name, Node, Sum, names, rebuild, rows_of
from cdtutor.problems.keys import BY_GRADIENT, POWELL
from cdtutor.problems.problem import Problem

Printer = LatexPrinter | PlainPrinter

_LATEX = {"≈": r"\approx", "≤": r"\le", "≥": r"\ge", "⟹": r"\implies", "→": r"\to"}
_MARKDOWN = _LATEX | {"<": r"\lt", ">": r"\gt"}  # where < may begin a tag
_SIGNS = {"text": {}, "latex": _LATEX}
_LONG_VECTOR = 6
_SHORT = {"auto": 10**5, "fraction": 10**18}  # a point is written in fractions while their parts are below this


class Maths:
    """Each text that it makes has `ROUNDED` after any rounded number. `links` reads that, and the writer drops it."""

    def __init__(self, problem: Problem, options: Options, *, decimal: bool = False) -> None:
        self.problem = problem
        self.options = options
        self.is_one_move = problem.method in BY_GRADIENT  # a round is one move, so a point has one index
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
        self.dots = r"\ldots" if self.latex else "…"
        self.form = problem.objective.form
        self._point = self.form.unknown if self.form else "X"  # in matrices, X is often the data
        self.letter = self.decimals.name(self._point)
        self.alpha, self.phi, self.eps = self.decimals.alpha, self.decimals.name("phi"), self.decimals.name("epsilon")
        self.phis = [Math(f"{self.phi}{self.decimals.primes(order)}({self.alpha})") for order in range(3)]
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

    def brief(self, point: Sequence[Number], printer: Printer) -> str:
        """Its coordinates. Of a long unknown vector only the ends, since each entry stands in its own search."""
        if not self.form or len(point) <= _LONG_VECTOR:
            return self.coordinates(point, printer)
        return f"{self.coordinates(point[:2], printer)}, {self.dots}, {self.coordinates(point[-1:], printer)}"

    def brief_vector(self, point: Sequence[Number], printer: Printer | None = None) -> str:
        printer = printer or self.printer_for(point)
        return printer.vector(self.brief(point, printer))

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
        """X with the search below and the round above. An unknown vector has both above, as its entries go below."""
        if self.form:
            return self.decimals.labelled(self.letter, f"{round}" if search is None else f"{round},{search}")
        if self.latex:
            return f"X^{{({round})}}" if search is None else f"X_{{{search}}}^{{({round})}}"
        return self.decimals.labelled("X" if search is None else self.indexed("X", search), str(round))

    def start(self, k: int | str) -> str:
        """The point from which round k starts."""
        return self.label(None, _plus(k, -self.options.first_round)) if self.is_one_move else self.label(0, k)

    def reached(self, number: int, k: int | str) -> str:
        """The point after this many searches of round k."""
        return self.start(_plus(k, 1) if number else k) if self.is_one_move else self.label(number, k)

    def end(self, k: int | str) -> str:
        """The point at which round k ends. A round of Powell's may end at a point that no search reached."""
        return self.start(_plus(k, 1)) if self.problem.method in POWELL else self.reached(len(self.problem.order), k)

    def symbol(self, node: Node, k: int) -> str:
        """A formula in a method's symbols, whose labels count from round k."""
        return _symbol(node, k - self.options.first_round * self.is_one_move, self.latex, self._point)

    def fits(self, text: str) -> bool:
        return not self.rows([text])[0][1]

    def matrix(self, links: list[str], letter: str, matrix: Node, printer: Printer) -> list[list[str]]:
        """The chain, ended with a symmetric matrix. One that is too wide for the page is given entry by entry."""
        whole = printer.show(matrix)
        if (width(whole) if self.latex else 0) < self.options.line_width - 15:
            return [[*links, self.links(links[-1], whole)[-1]]]
        entries = [
            (i, j, entry) for i, row in enumerate(rows_of(matrix), 1) for j, entry in enumerate(row, 1) if i <= j
        ]
        chains = [self.links(self.indexed(letter, f"{i},{j}"), printer.show(entry)) for i, j, entry in entries]
        return [[*links, "= " + self.decimals.brackets(self.indexed(letter, "i,j"))], *chains]

    def printer_apart(self, a: Number, b: Number) -> Printer:
        """One with enough digits to show that these differ, if they do."""
        printer = self.printer_for((a, b))
        for places in range(self.options.digits + 1, self.problem.digits):
            if not minus(a, b) or printer.number(a)[0].rstrip(ROUNDED) != printer.number(b)[0].rstrip(ROUNDED):
                break
            printer = self.printer(Numerals(0, places, places))
        return printer

    def starred(self, letter: str) -> str:
        return self.decimals.labelled(self.letter if letter == "X" else letter, "*")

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

    def with_decimals(self, value: Number | Point, printer: Printer | None = None, *, whole: bool = False) -> list[str]:
        """A value or a point, followed by its decimals if those are not exact. A display has room for it `whole`."""
        vector = self.vector if whole else self.brief_vector
        printers = printer or self.printer_for(value if isinstance(value, tuple) else (value,)), self.decimals
        first, second = (vector(value, p) if isinstance(value, tuple) else p.number(value)[0] for p in printers)
        return [first, second] if ROUNDED in second and not self.symbolic else [first]

    def range(self, low: Number, letter: str, high: Number, relation: str = "≤") -> Math:
        """0 ≤ x ≤ 1, or x ≥ 0."""
        below, above = self.sign(relation), self.sign({"≤": "≥", "<": ">"}[relation])
        if not is_finite(high):
            return Math(f"{letter} {above} {self.number(low)}")
        return Math(
            (f"{self.number(low)} {below} " if is_finite(low) else "") + f"{letter} {below} {self.number(high)}"
        )


@lru_cache(maxsize=1024)
def _symbol(node: Node, present: int, latex: bool, point: str) -> str:
    def numbered(part: Node) -> Node:
        if isinstance(part, Name) and part.label:
            label, (letter, index) = str(present + int(part.label[1:] or 0)), base_and_index(part.name)
            if letter != "X" or point == "X":
                return Name(part.name, label=label)
            return (
                Name(point, label=f"{label},{index}") if index.isdigit() else Name(point + part.name[1:], label=label)
            )
        return rebuild(part, numbered)

    return (LatexPrinter if latex else PlainPrinter)().show(numbered(node))


def _plus(k: int | str, count: int) -> int | str:
    """k + count, where k may be the letter, or k + 1."""
    if isinstance(k, int):
        return k + count
    count += int(k[1:] or 0)
    return f"k{count:+}" if count else "k"


def _unknown(problem: Problem, wanted: str | None) -> str:
    f = problem.objective
    taken = {*f.variables, *f.values, *f.symbols, *("g", "d", "beta") * (problem.method in BY_GRADIENT)}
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
