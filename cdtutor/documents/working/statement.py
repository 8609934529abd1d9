"""The mathematics in the statement of a problem."""

from cdtutor.descent.methods.updates import update_of
from cdtutor.documents.working.arrays import Arrays
from cdtutor.documents.working.updates import Formulas
from cdtutor.documents.writing.lines import Math, Row
from cdtutor.documents.writing.maths import Maths
from cdtutor.problems.problem import UNBOUNDED


class Statement:
    def __init__(self, maths: Maths) -> None:
        self.m = maths
        self.problem = problem = maths.problem
        self.directions = [
            maths.equation(maths.indexed("S", i + 1), maths.vector(d)) for i, d in enumerate(problem.directions)
        ]
        self.arrays = Arrays(maths, form) if (form := problem.objective.form) else None
        self.formulas = Formulas(maths, update) if (update := update_of(problem)) else None
        self.has_parameters = bool(problem.objective.values or problem.objective.symbols)
        self.has_bounds, self.has_eps, self.has_constants = (
            bool(problem.bounds),
            bool(problem.eps),
            bool(problem.lipschitz),
        )
        self.has_weights, self.rule_name, self.line_search = (
            "weights" in problem.keys,
            problem.rule,
            problem.line_search,
        )
        # What is said of the number of rounds, if anything.
        self.limit = "" if problem.eps and "rounds" not in problem.keys else "at-most" if problem.eps else "rounds"
        self.limit += "-one" * (problem.rounds == 1)

    def objective(self) -> list[Row]:
        m, f = self.m, self.problem.objective
        arguments = m.letter if f.form else ", ".join(m.names)
        return m.rows(m.links(m.of("f", arguments), m.exactly.show(f.as_written)))

    def parameters(self) -> list[Math]:
        m, f = self.m, self.problem.objective
        name = m.decimals.name
        values = [m.equation(name(parameter), m.given(value)) for parameter, value in f.values.items()]
        return values + [m.range(low, name(parameter), high, "<") for parameter, (low, high) in f.symbols.items()]

    def bounds(self) -> list[Math]:
        ends = zip(self.m.names, self.problem.bounds or (), strict=False)
        return [self.m.range(low, name, high) for name, (low, high) in ends if (low, high) != UNBOUNDED]

    def start(self) -> Math:
        m = self.m
        return m.equation(m.label(None, 0), m.decimals.vector(", ".join(map(m.given, self.problem.start))))

    def start_value(self) -> Math:
        m = self.m
        return m.equation(m.of("f", m.label(None, 0)), m.number(self.problem.objective(self.problem.start)))

    def eps(self) -> Math:
        return self.m.equation(self.m.eps, self.tolerance())

    def tolerance(self) -> Math:
        return Math(self.m.given(self.problem.tolerance))

    def order(self) -> list[Math]:
        by_name = self.problem.along_axes and self.problem.method == "coordinate"
        return [Math(self.m.names[i]) if by_name else self.directions[i] for i in self.problem.order]

    def weights(self) -> list[Math]:
        return [Math(self.m.given(weight)) for weight in self.problem.weights]

    def constants(self) -> list[Math]:
        return [Math(self.m.given(constant)) for constant in self.problem.lipschitz or ()]

    def step(self) -> Math:
        return self.m.equation("t", self.m.given(self.problem.step)) if self.problem.step else Math()

    def seed(self) -> int:
        return self.problem.seed

    def rounds(self) -> int:
        return self.problem.rounds

    def measure(self, round: int | str = "k") -> Math:
        """What the stopping test measures, in symbols."""
        m, printer = self.m, self.m.decimals
        end, start = m.end(round), m.start(round)
        match self.problem.stop:
            case "value":
                return Math(printer.call("abs", f"f({end}) {printer.minus} f({start})")[0])
            case "gradient":
                return Math(printer.call("norm", f"{printer.name('nabla')}{' ' * m.latex}f({end})")[0])
            case stop:
                return Math(
                    printer.call("norm" if stop == "displacement" else "maxnorm", f"{end} {printer.minus} {start}")[0]
                )

    def rule(self) -> Math:
        return Math(f"{self.measure()} {self.m.sign('<' if self.problem.strict else '≤')} {self.m.eps}")
