"""One coordinate's minimum by the formula of a machine-learning course, where f is shown to have that formula's form.

The form is told from f's coefficients and the data, so it does not matter how f was spelt or scaled.
"""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from cdtutor.descent.analysis.penalised import Penalised, penalised
from cdtutor.descent.matrices import dot
from cdtutor.descent.quantities import Expression, Quantity, Working, expression
from cdtutor.notation.numbers import ONE, ZERO, Number, Point, all_exact
from cdtutor.notation.printer import base_and_index
from cdtutor.notation.shapes import Rows, is_array, is_matrix, shape, transposed
from cdtutor.notation.tree import Name, Negative, Node, Num, Product, Ratio, Sum, Transposed, has_kink, names, walk
from cdtutor.problems.matrixform import MatrixForm
from cdtutor.problems.problem import Problem

_FEW = 6  # columns; with more, the partial residual is not written term by term


class GaussSeidel(NamedTuple):
    """xᵢ = (s·bᵢ − Σⱼ≠ᵢ Qᵢⱼxⱼ)/Qᵢᵢ, where f is a multiple of ½xᵀQx − s·bᵀx. `s` is 0 if there is no b."""

    matrix: str
    q: Rows
    vector: str
    b: Point
    s: Number
    name: str = "gauss-seidel"

    def new(self, work: Working, i: int) -> Quantity:
        others = [j for j, entry in enumerate(self.q[i]) if entry and j != i]
        for j in (i, *others):
            comma = "," * (len(self.q) > 9)
            work.know(f"q{j + 1}", self.q[i][j], Name(f"{self.matrix}_{i + 1}{comma}{j + 1}"))
            work.know(f"x{j + 1}", work.point[j], Name(work.f.variables[j]))
        work.know("b", self.b[i], Name(f"{self.vector}_{i + 1}"))
        terms = [scaled(self.s, Name("b"))] * bool(self.s)
        terms += [Negative(Product((Name(f"q{j + 1}"), Name(f"x{j + 1}")))) for j in others]
        formula = Expression(Ratio(Sum(tuple(terms)) if terms else Num(ZERO), Name(f"q{i + 1}")))
        return work.write(work.compute("new", formula, Name(work.f.variables[i])))


class Regression(NamedTuple):
    """wⱼ = S(ρⱼ, threshold)/(zⱼ + ridge), where f is a multiple of ½‖y − Aw‖² + threshold‖w‖₁ + ½ridge‖w‖².

    `letters` are those of a column, r, ρ and z. The threshold and the ridge are written in f's own parameters.
    """

    matrix: Quantity
    y: Quantity
    columns: Rows
    threshold: Quantity
    ridge: Quantity
    letters: dict[str, str]
    name: str = "regression"

    def new(self, work: Working, j: int) -> Quantity:
        def symbol(name: str, index: int = j) -> Name:
            return Name(f"{self.letters[name]}{index + 1}")

        size = len(self.columns)
        others = [k + 1 for k in range(size) if k != j]
        work.quantities |= {known.name: known for known in (self.matrix, self.y, self.threshold, self.ridge)}
        for k in range(size) if size <= _FEW else (j,):
            work.know(f"a{k + 1}", self.columns[k], symbol("a", k))
            work.know(f"w{k + 1}", work.point[k], Name(work.f.variables[k]))
        work.know("w", work.point, Name(work.f.form.unknown if work.f.form else "w"))
        a, w = f"a{j + 1}", f"w{j + 1}"
        residual = "y" + "".join(f" - w{k} a{k}" for k in others) if size <= _FEW else f"y - A w + {w} {a}"
        work.write(work.compute("r", residual, symbol("r")))
        work.write(work.compute("rho", f"{a}^T r", symbol("rho")))
        work.write(work.compute("z", f"{a}^T {a}", symbol("z")))
        return work.write(work.compute("new", self.formula, Name(work.f.variables[j])))

    @property
    def formula(self) -> Expression:
        top, bottom = "soft(rho, t)" if self.threshold.value else "rho", "(z + u)" if self.ridge.value else "z"
        return expression(f"{top}/{bottom}")


Update = GaussSeidel | Regression


@lru_cache(maxsize=64)
def update_of(problem: Problem) -> Update | None:
    """None if the search is to be worked through φ. Giving the key `alpha` asks for that."""
    form = problem.objective.form
    is_plain = problem.method == "coordinate" and problem.along_axes and not problem.bounds
    if not form or not is_plain or problem.line_search not in ("exact", "local") or "alpha" in problem.keys:
        return None
    f = penalised(problem.objective)
    if f is None or not all(row[j] > 0 for j, row in enumerate(f.q)):
        return None
    return next(_gauss_seidel(f, form), None) or next(_regression(f, form), None)


def _gauss_seidel(f: Penalised, form: MatrixForm) -> Iterator[GaussSeidel]:
    size = len(f.b)
    vectors = [(name, value) for name, value in form.data.items() if shape(value) == (size, 1) and is_array(value)]
    for matrix, q in form.data.items():
        if is_matrix(q) and shape(q) == (size, size) and not any(f.penalties):
            scale = _multiple([x for row in f.q for x in row], [x for row in q for x in row])
            for vector, b in vectors if any(f.b) else [("b", (ONE,) * size)]:
                if scale and (s := _multiple(f.b, b)) is not None:
                    yield GaussSeidel(matrix, q, vector, b, s / scale)


def _regression(f: Penalised, form: MatrixForm) -> Iterator[Regression]:
    size, used = len(f.b), {base_and_index(name)[0] for name in names(form.typed)} | {*form.data}
    arrays = {name: value for name, value in form.data.items() if is_array(value)}
    designs: list[tuple[str, Node, Rows]] = [
        (name, symbol, a)
        for name, value in arrays.items()
        for symbol, a in ((Name(name), value), (Transposed(Name(name)), transposed(value)))
        if is_matrix(a) and len(a) > 1 and len(a[0]) == size
    ]
    for name, symbol, a in designs if len(set(f.penalties)) == 1 else ():
        columns = tuple(zip(*a, strict=True))
        gram = [[dot(left, right) for right in columns] for left in columns]
        for target, y in arrays.items():
            if shape(y) != (len(a), 1):
                continue
            # Ridge adds the same to each entry of the diagonal, and changes nothing else.
            scale = _multiple([*f.b, *_but_ridge(f.q)], [*(dot(column, y) for column in columns), *_but_ridge(gram)])
            if scale and scale > 0 and (ridge := f.q[0][0] / scale - gram[0][0]) >= 0:
                wanted = {"a": f"{name.lower()} a c v", "r": "r u", "rho": "rho c q", "z": "z d s"}
                yield Regression(
                    Quantity("A", symbol, a),
                    Quantity("y", Name(target), y),
                    columns,
                    _in_parameters("t", f.penalties[0] / scale, form, kinked=True),
                    _in_parameters("u", ridge, form, kinked=False),
                    _spare(wanted, used),
                )


def _but_ridge(matrix: Sequence[Sequence[Number]]) -> list[Number]:
    return [x - matrix[0][0] * (i == j) for i, row in enumerate(matrix) for j, x in enumerate(row)]


def _multiple(these: Sequence[Number], of: Sequence[Number]) -> Number | None:
    """The one c for which these are c times those."""
    ratio = next((x / y for x, y in zip(these, of, strict=True) if y), None)
    is_multiple = ratio is not None and all_exact(of) and all(x == ratio * y for x, y in zip(these, of, strict=True))
    return ratio if is_multiple else None


def _in_parameters(name: str, value: Number, form: MatrixForm, *, kinked: bool) -> Quantity:
    """As λ, λ/2 or 4λ, if the terms of that penalty have the one parameter λ."""
    arrays = {key.upper() for key, data in form.data.items() if is_array(data)}
    found = set()
    for term in form.typed.terms if isinstance(form.typed, Sum) else (form.typed,):
        is_kinked = has_kink(term) or any(getattr(node, "function", "") == "sumnorm" for node in walk(term))
        if is_kinked == kinked and not arrays & {base_and_index(used)[0].upper() for used in names(term)}:
            found |= {used for used in names(term) if form.data.get(used)}
    if len(found) != 1 or not value:
        return Quantity(name, Num(value), value)
    (parameter,) = found
    return Quantity(name, scaled(value / form.data[parameter], Name(parameter)), value)


def _spare(wanted: dict[str, str], used: set[str]) -> dict[str, str]:
    """For each name, the first of its letters that is not in use."""
    letters: dict[str, str] = {}
    for name, choices in wanted.items():
        taken = used | {*letters.values()}
        letters[name] = next(letter for letter in (*choices.split(), *"ghmopuv", name * 2) if letter not in taken)
    return letters


def scaled(factor: Number, node: Node) -> Node:
    if factor < 0:
        return Negative(scaled(-factor, node))
    return node if factor == 1 else Product((Num(factor), node))
