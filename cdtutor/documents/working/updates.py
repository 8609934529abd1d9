"""The general formula by which a problem in matrices is worked, as it stands before the first round."""

from cdtutor.descent.methods.updates import GaussSeidel, Regression, Update, scaled
from cdtutor.documents.writing.lines import Math, Row
from cdtutor.documents.writing.maths import Maths
from cdtutor.notation.reading import read_formula
from cdtutor.notation.tree import Name, Negative, Node, Product, Ratio, Sum, Summation, substitute


class Formulas:
    """`kind` is `gauss-seidel`, `least-squares`, `ridge` or `lasso`."""

    def __init__(self, maths: Maths, update: Update) -> None:
        assert maths.problem.objective.form
        self.m, self.update, self.unknown = maths, update, maths.problem.objective.form.unknown
        self.kind = update.name
        if isinstance(update, Regression):
            self.kind = "lasso" if update.threshold.value else "ridge" if update.ridge.value else "least-squares"

    def _show(self, node: Node | None) -> Math:
        assert node
        return Math(self.m.exactly.show(node))

    def coordinate(self) -> Math:
        return self._show(Name(f"{self.unknown}_{'i' if isinstance(self.update, GaussSeidel) else 'j'}"))

    def gauss_seidel(self) -> list[Row]:
        update = self.update
        assert isinstance(update, GaussSeidel)
        term = Product((Name(f"{update.matrix}_ij"), Name(f"{self.unknown}_j")))
        others = Negative(Summation("j", "", "", (("≠", "i"),), term))
        top = Sum((scaled(update.s, Name(f"{update.vector}_i")), others)) if update.s else others
        return self.m.rows([self.coordinate(), "= " + self._show(Ratio(top, Name(f"{update.matrix}_ii")))])

    def _regression(self, *equations: str) -> list[list[str]]:
        update = self.update
        assert isinstance(update, Regression)
        symbols: dict[str, Node] = {name: Name(f"{letter}_j") for name, letter in update.letters.items()}
        symbols |= {"w": Name(f"{self.unknown}_j"), "w_k": Name(f"{self.unknown}_k")}
        symbols |= {"a_k": Name(f"{update.letters['a']}_k")}
        symbols |= {q.name: q.symbol for q in (update.matrix, update.y, update.threshold, update.ridge) if q.symbol}
        symbols["v"] = substitute(update.formula.tree, symbols)
        sides = ([read_formula(side, matrices=True) for side in equation.split("=")] for equation in equations)
        return [self.m.links(*(self._show(substitute(side, symbols)) for side in chain)) for chain in sides]

    def columns(self) -> dict[str, Math]:
        slots = {"column": "a", "index": "j", "matrix": "A"}
        return {slot: Math(self._regression(name)[0][0]) for slot, name in slots.items()}

    def residual(self) -> list[Row]:
        return self.m.stacked(self._regression("r = y - sum_{k≠j} w_k a_k", "rho = a^T r", "z = a^T a"))

    def minimiser(self) -> list[Row]:
        return self.m.stacked(self._regression("w = v"))

    def soft(self) -> list[Row]:
        parts = (read_formula(text, matrices=True) for text in ("soft(s, t)", "sign(s)", "max(|s| - t, 0)"))
        return [("{} = {} {}".format(*map(self._show, parts)), "")]
