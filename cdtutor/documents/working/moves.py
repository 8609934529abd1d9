"""One move of any method: the quantities that it works out, each as formula = substituted = value."""

from collections.abc import Iterator, Sequence
from string import digits
from typing import NamedTuple

from gmpy2 import mpq

from cdtutor.descent.derivatives import gradient_formula, hessian_formula
from cdtutor.descent.methods.method import Move
from cdtutor.descent.quantities import Comparison, Derivative, Entry, Expression, Quantity, Remark, System, applied
from cdtutor.documents.working.statement import Statement
from cdtutor.documents.working.steps import Step
from cdtutor.documents.writing.lines import Math, Row
from cdtutor.documents.writing.maths import Printer
from cdtutor.notation.numbers import ONE, Number, minus
from cdtutor.notation.shapes import Value, is_array, is_matrix, shape
from cdtutor.notation.tree import Brackets, Name, Negative, Node, Num, Sum, has_kink, literal, substitute
from cdtutor.wording import catalogue

_FEW = 6  # entries; with more, a line with the numbers put in is too long to help
_LONGEST = 12  # entries of a residual that is written out
_ONE = Num(ONE, "1")  # as a factor that is put in, it is written

Sentence = tuple[str, dict[str, list[Math]]]  # its name and its slots


class Passage(NamedTuple):
    """Sentences, and then the display that they lead to."""

    sentences: list[Sentence]
    chains: list[list[str]]


class WorkedMove:
    """Move `number` of the round that is labelled `round`. `step` is the account of its search."""

    def __init__(self, statement: Statement, move: Move, number: int, round: int, rounding: str = "") -> None:
        self.m, self.move, self.number, self.round = statement.m, move, number, round
        self.step = move.search and Step(statement, move.search, number, round, rounding, move.plan.direction)
        self.is_search = move.search is not None and move.plan.step is None
        self.has_account = self.is_search and not move.plan.minimum  # or else a formula gives α
        self.is_few = len(self.m.names) <= _FEW

    def passages(self) -> list[Passage]:
        """A quantity has a sentence before it if the wording has one under its name. Others join the last display."""
        passages = [Passage([], [])]
        for entry in self.move.working:
            if isinstance(entry, Quantity) and entry.formula is None:
                continue
            if (sentence := self._sentence(entry)) is not None:
                passages += [Passage([], [])] * bool(passages[-1].chains)
                passages[-1].sentences.append(sentence)
            if isinstance(entry, Quantity):
                passages[-1].chains.extend(self._chains(entry))
        return passages

    def _sentence(self, entry: Entry) -> Sentence | None:
        match entry:
            case Comparison(left, right, sign):
                return "comparison", {"comparison": [self._compared(left, right, sign)]}
            case Remark(name, about):
                return f"remark.{name}", {slot: list(map(self._mention, each)) for slot, each in about.items()}
        names = ["system"] if isinstance(entry.formula, System) else [entry.name, entry.name.rstrip(digits)]
        return next(((f"lead.{name}", {}) for name in names if f"lead.{name}" in catalogue("en", "methods")), None)

    def _symbol(self, quantity: Quantity) -> str:
        return self.m.symbol(quantity.symbol, self.round) if quantity.symbol else ""

    def _mention(self, quantity: Quantity) -> Math:
        """An array by its name, and a number with its value."""
        symbol = self._symbol(quantity)
        return Math(symbol) if is_array(quantity.value) else self.m.equation(symbol, self.m.number(quantity.value))

    def _compared(self, left: Quantity, right: Quantity, sign: int) -> Math:
        m = self.m
        printer = m.printer_apart(left.value, right.value)
        first, second = (self._symbol(q) or printer.number(q.value)[0] for q in (left, right))
        return Math(f"{first} {m.sign('=><'[sign])} {second}")

    def _chains(self, quantity: Quantity) -> Iterator[list[str]]:
        m, formula = self.m, quantity.formula
        symbols = {q.name: q.symbol for q in quantity.inputs if q.symbol}
        if isinstance(formula, Expression) and shape(quantity.value)[0] > max(len(m.names), _LONGEST):
            yield m.links(self._symbol(quantity), m.symbol(substitute(formula.tree, symbols), self.round))
            return
        alike = self.move.quantities.values() if self.move.plan.minimum else (quantity, *quantity.inputs)
        printer = m.printer_for([x for q in alike for x in _numbers(q.value)])
        name, result = self._symbol(quantity), printer.show(literal(quantity.value))
        is_few = all(shape(q.value)[0] <= _FEW for q in quantity.inputs)
        match formula:
            case Expression(tree):
                is_plain = isinstance(tree.operand if isinstance(tree, Negative) else tree, Name)
                put_in = [printer.show(substitute(tree, _literals(quantity)))] if is_few and not is_plain else []
                sides = [name, m.symbol(substitute(tree, symbols), self.round), *put_in, result]
                yield m.links(*filter(None, sides))
            case Derivative(2, at):
                yield from m.matrix(
                    m.links(name, m.symbol(applied(2, symbols[at]), self.round)), "H", literal(quantity.value), printer
                )
            case Derivative(order, at):
                there = self._at_point(order, quantity.inputs[0].value, printer) if is_few else result
                yield m.links(*filter(None, [name, m.symbol(applied(order, symbols[at]), self.round), there, result]))
            case System(matrix, right):
                known = {q.name: q.value for q in quantity.inputs}
                left = f"{m.symbol(symbols[matrix], self.round)} {name}"
                system = m.links(left, m.symbol(substitute(right.tree, symbols), self.round))
                column = printer.show(literal(right(m.problem.objective, known), stacked=True))
                written = m.equation(f"{printer.show(_literals(quantity)[matrix])} {name}", column)
                system += [f"{m.sign('⟹')} {written}"] * (m.fits(written) and len(m.names) > 1)
                yield [*system, f"{m.sign('⟹')} {m.equation(name, result)}"]

    def _at_point(self, order: int, point: Value, printer: Printer) -> str:
        m, f = self.m, self.m.problem.objective
        if not order:
            return m.of("f", m.coordinates(point, printer))
        given = dict(zip(f.variables, map(printer.number, point), strict=True))
        partials = (part.terms if isinstance(part, Sum) else (part,) for part in gradient_formula(f, point))
        texts = ([printer.put_in(term, given, first=not i) for i, term in enumerate(terms)] for terms in partials)
        return printer.vector(", ".join(map(printer.joined, texts)))

    def threshold(self) -> tuple[str, Math] | None:
        """Whether a soft threshold gave `zero` or has `shrunk` the value, and the comparison that says so."""
        inputs = {q.name: q for q in self.move.quantities["new"].inputs}
        if "t" not in inputs:
            return None
        rho, limit = inputs["rho"], inputs["t"]
        is_over = minus(abs(rho.value), limit.value) > 0
        size = self.m.exactly.call("abs", self._symbol(rho))[0]
        sign = self.m.sign(">" if is_over else "≤")
        return "shrunk" if is_over else "zero", Math(f"{size} {sign} {self._symbol(limit)}")

    def display(self, chains: Sequence[Sequence[str]]) -> list[Row]:
        return self.m.stacked(chains)

    def update(self) -> list[Row]:
        """The new point, by the book's formula."""
        assert self.move.plan.update
        return self.m.stacked(list(self._chains(self.move.plan.update)))

    @property
    def outcome(self) -> str:
        """What a fixed step did to f: `falls`, `rises`, `level` or `undefined`."""
        search, step = self.move.search, self.move.plan.step
        assert search and step
        if search.value is None:
            return "undefined"
        change = self.m.problem.sense * minus(search.value, step.before)
        return "falls" if change < 0 else "rises" if change > 0 else "level"

    def before(self) -> Math:
        assert self.move.plan.step
        return self.m.equation(f"f({self.m.start(self.round)})", self.m.number(self.move.plan.step.before))


def derivatives(statement: Statement, move: Move) -> list[Row]:
    """∇f and ∇²f as formulas, as far as this move uses them. With a kink, they differ from piece to piece."""
    m, f, start = statement.m, statement.problem.objective, statement.problem.start
    orders = {q.formula.order for q in move.quantities.values() if isinstance(q.formula, Derivative)}
    if not orders or len(f.variables) > _FEW or has_kink(f.formula):
        return []
    names = [m.exactly.show(applied(order, Name(f.form.unknown if f.form else "X"))) for order in range(3)]
    chains = []
    if 1 in orders:
        chains.append(m.links(names[1], m.exactly.vector(", ".join(map(m.exactly.show, gradient_formula(f, start))))))
    if 2 in orders:
        matrix: Node = Brackets(tuple(map(Brackets, hessian_formula(f, start))))
        chains += m.matrix([names[2]], "H", matrix, m.exactly)
    return m.stacked(chains) if chains else []


def _literals(quantity: Quantity) -> dict[str, Node]:
    """Its inputs, written out."""
    return {q.name: _ONE if type(q.value) is mpq and q.value == 1 else literal(q.value) for q in quantity.inputs}


def _numbers(value: Value) -> Sequence[Number]:
    return sum(value, ()) if is_matrix(value) else value if is_array(value) else (value,)
