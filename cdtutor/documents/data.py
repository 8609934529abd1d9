"""Records as JSON. Mathematical values are strings in SymPy's syntax."""

from typing import Any

import gmpy2
from gmpy2 import mpq

from cdtutor.descent.analysis.findings import Place
from cdtutor.descent.analysis.unbounded import is_unbounded
from cdtutor.descent.linesearch.minimise import Minimum
from cdtutor.descent.linesearch.piecewise import Piecewise
from cdtutor.descent.linesearch.search import Search
from cdtutor.descent.solve import Round, Solution
from cdtutor.descent.stopping import Measure
from cdtutor.notation.numbers import Number, Point, is_finite, is_rounded, is_symbolic, precision
from cdtutor.notation.printer import ATOM, FRACTION, SIGNED, Printer, Text
from cdtutor.notation.shapes import Value, is_array
from cdtutor.notation.tree import Num

_SMALL_PRIMES = (2, 3, 5, 7, 11, 13, 17, 19, 23, 29, 31)


class _Exactly(Printer):
    """Fractions whole, and rounded numbers to the digits that can be trusted."""

    def __init__(self, digits: int) -> None:
        super().__init__()
        self.digits = digits

    def number(self, value: Number) -> Text:
        if is_symbolic(value) or not is_finite(value):
            return super().number(value)
        text = str(value)
        if is_rounded(value):
            text = format(value, f".{min(self.digits, value.precision * 3 // 10 - 1)}g") if value else "0.0"
            text += "" if "." in text or "e" in text else ".0"
        return text, SIGNED if value < 0 else FRACTION if "/" in text else ATOM

    def text(self, node: Any) -> Text:
        return self.number(node.value) if type(node) is Num else super().text(node)


def solution_data(solution: Solution) -> dict[str, Any]:
    with precision(solution.problem.digits):
        return _SolutionData(solution).data()


class _SolutionData:
    def __init__(self, solution: Solution) -> None:
        self.solution = solution
        self.problem = solution.problem
        self.printer = _Exactly(self.problem.digits - 25)

    def number(self, value: Number | None) -> str | None:
        return None if value is None else self.printer.number(value)[0]

    def point(self, point: Point | None) -> list[str | None] | None:
        return None if point is None else list(map(self.number, point))

    def worded(self, claim: str) -> str:
        return claim.replace("minimum", "maximum") if self.problem.maximise else claim

    def array(self, value: Value) -> Any:
        return list(map(self.array, value)) if is_array(value) else self.number(value)

    def value(self, point: Point | None, value: Number | None) -> str | None:
        closed = self.problem.objective.closed_value(point) if point and is_rounded(value) else None
        return self.printer.show(closed) if closed else self.number(value)

    def place(self, place: Place | None) -> dict[str, Any] | None:
        return {"point": self.point(place.point), "value": self.value(place.point, place.value)} if place else None

    def data(self) -> dict[str, Any]:
        solution, problem, analysis = self.solution, self.problem, self.solution.analysis
        labels = {key: value for key in ("id", "title", "student") if (value := getattr(problem, key))}
        step = analysis.recurrence
        return labels | {
            "objective": self.printer.show(problem.objective.typed),
            "variables": list(problem.variables),
            "start": self.point(problem.start),
            **({} if problem.method == "coordinate" else {"method": problem.method}),
            **({"maximise": True} if problem.maximise else {}),
            "status": self.worded(solution.status),
            "point": self.point(solution.point),
            "value": self.value(solution.point, solution.value),
            "rounds": list(map(self.round, solution.rounds)),
            "analysis": {
                "finding": self.worded(analysis.finding),
                "reason": analysis.reason or None,
                **({"unbounded": True} if is_unbounded(solution) else {}),
                "optimum": self.place(analysis.optimum),
                "distance": self.number(analysis.distance),
                "rate": self.number(analysis.rate),
                "recurrence": step
                and {"matrix": list(map(self.point, step.matrix)), "offset": self.point(step.offset)},
                "one_round": analysis.separable,
                "better_point": self.point(analysis.better_point),
                "escape": self.point(analysis.escape),
            },
        }

    def round(self, round: Round) -> dict[str, Any]:
        quantities = {name: self.array(each.value) for move in round.moves for name, each in move.quantities.items()}
        return {
            **(
                {}
                if self.problem.method == "coordinate"
                else {"quantities": quantities, "point": self.point(round.point)}
            ),
            "searches": list(map(self.search, round.searches)),
            "measure": round.test and self.measure(round.test.measure),
            "stop": bool(round.test and round.test.stop),
        }

    def measure(self, measure: Measure) -> str | None:
        if self.problem.objective.symbols:
            parts = [self.number(part) for part in measure.parts]
            if measure.is_root:
                return "sqrt(" + " + ".join(f"({part})**2" for part in parts) + ")"
            return "Max(" + ", ".join(f"Abs({part})" for part in parts) + ")"
        size, square = measure.size, measure.square
        if not is_rounded(size) or is_rounded(square):
            return self.number(size)
        outside, inside = mpq(1, square.denominator), square.numerator * square.denominator
        if gmpy2.is_square(square.denominator):
            outside, inside = mpq(1, gmpy2.isqrt(square.denominator)), square.numerator
        for prime in _SMALL_PRIMES:
            inside, times = gmpy2.remove(inside, prime**2)
            outside *= prime**times
        top, bottom = outside.numerator, outside.denominator
        return ("" if top == 1 else f"{top}*") + f"sqrt({inside})" + ("" if bottom == 1 else f"/{bottom}")

    def search(self, search: Search) -> dict[str, Any]:
        problem, choice, line = self.problem, search.choice, search.phi.line
        closed = choice.closed if isinstance(choice, Minimum) else None
        phi, derivative = self.restriction(search)
        return {
            "variable": None if line.axis is None else problem.variables[line.axis],
            **({"direction": self.point(line.direction)} if line.axis is None else {}),
            "phi": phi,
            "derivative": derivative,
            "alpha": self.number(search.alpha),
            **({"closed_form": self.printer.show(closed)} if closed else {}),
            "point": self.point(search.point),
            "value": self.value(search.point, search.value),
            "exact": search.exact,
            "reason": choice.reason,
            "global": isinstance(choice, Minimum) and choice.is_global,
        }

    def restriction(self, search: Search) -> tuple[str, str]:
        phi, printer = search.phi, self.printer
        if not isinstance(phi, Piecewise):
            return printer.polynomial(phi.coefficients()), printer.polynomial(phi.coefficients(1))
        # Collecting is for the eye and takes SymPy milliseconds, so a long rounded run goes without.
        write = phi.collected if phi.exact else phi.formula
        pieces = phi.pieces if phi.has_kink else []
        slopes = [printer.show(write(piece.curve.node, 1)) for piece in pieces] or [printer.show(write(None, 1))]
        if pieces and not phi.has_all_pieces:  # nothing is said of the rest of the line
            ends = ((self.number(piece.low.value), self.number(piece.high.value)) for piece in pieces)
            conditions = [f"(alpha > {low}) & (alpha < {high})" for low, high in ends]
        elif len(set(slopes)) > 1:
            conditions = [f"alpha < {self.number(piece.high.value)}" for piece in pieces[:-1]] + ["True"]
        else:
            return printer.show(write()), slopes[0]
        cases = ", ".join(f"({slope}, {condition})" for slope, condition in zip(slopes, conditions, strict=True))
        return printer.show(write()), f"Piecewise({cases})"
