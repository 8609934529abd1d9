"""The mathematics in the statement of a problem."""

from cdtutor.documents.lines import Math, Row
from cdtutor.documents.maths import Maths, Side
from cdtutor.problems.problem import UNBOUNDED


class Statement:
    def __init__(self, maths: Maths) -> None:
        self.m = maths
        self.problem = maths.problem

    def objective(self) -> list[Row]:
        m = self.m
        return m.rows(m.links(m.of("f", ", ".join(m.names)), m.formula(self.problem.objective.typed, m.fractions)))

    def parameters(self) -> list[Math]:
        m, f = self.m, self.problem.objective
        name = m.decimals.name
        values = [m.equation(name(parameter), m.given(value)) for parameter, value in f.values.items()]
        return values + [m.range(low, name(parameter), high, "<") for parameter, (low, high) in f.symbols.items()]

    def bounds(self) -> list[Math]:
        ends = zip(self.m.names, self.problem.bounds or (), strict=False)
        return [self.m.range(low, name, high) for name, (low, high) in ends if (low, high) != UNBOUNDED]

    def start(self) -> Math:
        sides = [self.m.given(x) for x in self.problem.start]
        vector = Side(self.m.decimals.vector(", ".join(s.text for s in sides)), all(s.exact for s in sides))
        return self.m.equation(self.m.label(None, 0), vector)

    def start_value(self) -> Math:
        m = self.m
        return m.equation(m.of("f", m.label(None, 0)), m.number(self.problem.objective(self.problem.start)))

    def eps(self) -> Math:
        return self.m.equation(self.m.eps, self.m.given(self.problem.eps))

    def order(self) -> list[Math]:
        return [Math(self.m.names[i]) if self.problem.along_axes else self.direction(i) for i in self.problem.order]

    def direction(self, index: int) -> Math:
        return self.m.equation(self.m.indexed("S", index + 1), self.m.vector(self.problem.directions[index]))

    def numbers(self, values: tuple[object, ...]) -> list[Math]:
        return [Math(self.m.given(value).text) for value in values]

    def measure(self, round: int | str = "k") -> Math:
        """What the stopping test measures, in symbols."""
        m = self.m
        printer, end, start = m.decimals, m.label(len(self.problem.order), round), m.label(0, round)
        function, inside = {
            "displacement": ("norm", f"{end} {printer.minus} {start}"),
            "max-norm": ("maxnorm", f"{end} {printer.minus} {start}"),
            "value": ("abs", f"{m.of('f', end)} {printer.minus} {m.of('f', start)}"),
            "gradient": ("norm", m.of(printer.name("nabla") + " f"[not m.latex :], end)),
        }[self.problem.stop]
        return Math(printer.call(function, inside)[0])

    def rule(self) -> Math:
        return Math(f"{self.measure()} {self.m.sign('<' if self.problem.strict else '≤')} {self.m.eps}")
