"""The mathematics that the account of every search has: φ, its derivative and the new point."""

from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

from cdtutor.descent.linesearch.inexact import FixedStep
from cdtutor.descent.linesearch.minimise import Minimum
from cdtutor.descent.linesearch.polynomial import Polynomial
from cdtutor.descent.linesearch.search import Search, curvature
from cdtutor.descent.methods.coordinate import numbered, slopes
from cdtutor.descent.quantities import Quantity
from cdtutor.documents.working.statement import Statement
from cdtutor.documents.writing.lines import Math, Row
from cdtutor.notation.numbers import Number, is_finite, is_rounded
from cdtutor.notation.printer import ATOM, SUM, Text
from cdtutor.notation.tree import ALPHA, Node


class Account(NamedTuple):
    """The slots of a search's first sentence, φ, a parabola's φ′ and φ″, and the slots of the last sentence."""

    setting: dict[str, object]
    restriction: list[Row]
    derivative: list[Row] | None
    curvature: Math | None
    result: dict[str, Math] | None


def accounts(steps: Sequence[Step]) -> list[Account]:
    """One part of them all at a time: a short loop runs a quarter faster than turns between these and a template."""
    settings, restrictions = [step.setting() for step in steps], [step.restriction() for step in steps]
    derivatives = [step.derivative() if step.reason == "parabola" else None for step in steps]
    curvatures = [step.curvature() if step.reason == "parabola" else None for step in steps]
    results = [{"point": step.point(), "value": step.f()} if step.search.point else None for step in steps]
    return list(map(Account, settings, restrictions, derivatives, curvatures, results, strict=True))


class Step:
    """Search `number` of the round that is labelled `round`. `rounding` says why exact arithmetic ends here."""

    def __init__(
        self,
        statement: Statement,
        search: Search,
        number: int,
        round: int,
        rounding: str = "",
        along: Quantity | None = None,
    ) -> None:
        self.along = along or numbered(search.direction, search.phi.line.direction)
        self.statement, self.search, self.number, self.round, self.rounding = statement, search, number, round, rounding
        self.m = m = statement.m
        self.phi, self.choice, self.line = search.phi, search.choice, search.phi.line
        self.reason, self.meaning, self.rule = search.choice.reason, m.problem.alpha, m.problem.rule
        self.printer = m.printer_for(search.start + (search.point or ()))
        if self.meaning == "none":
            self.printer = m.printer(self.printer.numerals, m.problem.variables[search.direction])
        self.alpha = self.printer.alpha
        self.kind = "along" if self.line.axis is None else "fix" if len(m.names) > 1 else "only"
        self.has_formula = self.meaning == "step" and self.kind != "along" and m.problem.objective.is_quadratic

    def position(self) -> int:
        return self.number

    def value(self, number: Number) -> str:
        return self.printer.number(number)[0]

    def at_height(self, height: Number) -> Number:
        """φ where the choice of α recorded this height."""
        return self.phi.value(self.m.problem.sense * height)

    def letter(self) -> Math:
        return Math(self.alpha)

    def variable(self) -> Math:
        return Math(self.m.names[self.search.direction])

    def direction(self) -> Math:
        if self.line.axis is not None:
            return self.statement.directions[self.search.direction]
        return self.m.equation(self._direction(), self.m.vector(self.along.value))

    def _direction(self) -> str:
        assert self.along.symbol
        return self.m.symbol(self.along.symbol, self.round)

    @cached_property
    def account(self) -> Account:
        return accounts([self])[0]

    def setting(self) -> dict[str, object]:
        if self.kind == "along":
            return {"direction": self.direction()}
        return {"variable": self.variable(), "direction": self.direction(), "fixed": self.fixed()}

    def fixed(self) -> list[Math]:
        m, number, start, free = self.m, self.printer.number, self.search.start, self.search.direction
        return [m.equation(name, number(start[i])[0]) for i, name in enumerate(m.names) if i != free]

    def gradient(self) -> Math:
        """What the greedy rule compares."""
        return Math(self.m.coordinates([abs(s) for s in slopes(self.m.problem, self.search.start)], self.printer))

    def _arguments(self) -> list[Text]:
        printer, result = self.printer, []
        for x, d in zip(self.line.origin, self.line.direction, strict=True):
            if not d:
                result.append(printer.number(x))
            elif d == 1 and not x:
                result.append((self.alpha, ATOM))
            else:
                result.append((printer.joined([self.value(x)] * bool(x) + [printer.term(d, self.alpha)]), SUM))
        return result

    def symbol(self, order: int = 0, at: str = "") -> Math:
        """φ(α), φ′(α) or φ″(α). With no α, they are f(x₁, 1) and its partial derivatives."""
        if self.meaning != "none":
            return self.m.phis[order] if not at else Math(f"{self.m.phi}({at})")
        if order:
            return Math(self.printer.derivative("f", ALPHA, order))
        return Math("f" if at else self.m.of("f", ", ".join(text for text, _ in self._arguments())))

    def restriction(self) -> list[Row]:
        m, printer, f = self.m, self.printer, self.m.problem.objective
        arguments = self._arguments()
        given = dict(zip(f.variables, arguments, strict=True))
        for name, value in f.values.items():
            given[name] = printer.number(value)
        call = "f" + printer.brackets(", ".join([text for text, _ in arguments]))
        return m.rows(m.links(self.symbol(), call, m.substituted(printer, given), self.collected(0)))

    def collected(self, order: int, piece: Node | None = None) -> str:
        if isinstance(self.phi, Polynomial):
            return self.printer.polynomial(self.phi.coefficients(order))
        return self.printer.show(self.phi.collected(piece, order))

    def derivative(self) -> list[Row]:
        """φ′(α) = … = 0 ⟹ α = …, for a parabola."""
        m = self.m
        root = m.equation(self.alpha, self.value(self.choice.alpha))
        return m.rows([*m.links(self.symbol(1), self.collected(1)), "= 0", f"{m.sign('⟹')} {root}"])

    def minimiser(self) -> Math:
        closed = self.choice.closed if isinstance(self.choice, Minimum) else None
        return self.m.equation(self.alpha, *self.m.with_closed_form(self.choice.alpha, closed, self.printer))

    def curvature(self) -> Math:
        equation = self.m.equation(self.symbol(2), self.value(curvature(self.phi)))
        return Math(f"{equation} {self.m.sign('<' if self.m.problem.maximise else '>')} 0")

    def feasible(self) -> Math | None:
        low, high = self.line.low, self.line.high
        return self.m.range(low, self.alpha, high) if is_finite(low) or is_finite(high) else None

    def _symbols(self) -> tuple[str, str]:
        """gᵢ and Qᵢᵢ."""
        i = self.search.direction + 1
        return self.m.indexed("g", i), self.m.indexed("Q", f"{i},{i}" if i > 9 and self.m.latex else f"{i}{i}")

    def slope(self) -> Math:
        return self.m.equation(self._symbols()[0], self.value(self.phi.slope(self.line.here)))

    def diagonal(self) -> Math:
        return self.m.equation(self._symbols()[1], self.value(curvature(self.phi)))

    def length(self) -> Math:
        g, q = self._symbols()
        formula = self.printer.minus + self.printer.fraction((g, ATOM), (q, ATOM))[0]
        return self.m.equation(
            "t" if "t" not in self.m.problem.variables else self.alpha, formula, self.value(self.choice.alpha)
        )

    def decrease(self) -> Math:
        (g, q), printer = self._symbols(), self.printer
        formula = printer.fraction((printer.raised(g, ("2", ATOM)), ATOM), ("2" + q, SUM))[0]
        change = self.phi.slope(self.line.here) ** 2 / (2 * curvature(self.phi))
        return self.m.equation(
            printer.minus * self.m.problem.maximise + formula, self.value(self.m.problem.sense * change)
        )

    def point(self) -> Math:
        m, search = self.m, self.search
        label, vector = m.reached(self.number, self.round), m.vector(search.point or (), self.printer)
        if self.meaning != "step" or isinstance(self.choice, FixedStep):
            return m.equation(label, vector)
        return m.equation(label, f"{m.reached(self.number - 1, self.round)} + {self.alpha} {self._direction()}", vector)

    def f(self) -> Math:
        m, search = self.m, self.search
        name = f"f({m.reached(self.number, self.round)})"
        if not is_rounded(search.value):
            return m.equation(name, self.value(search.value))
        closed = m.problem.objective.closed_value(search.point)
        return m.equation(name, *m.with_closed_form(search.value, closed, self.printer))
