"""Quadratics for any methods, and least squares. A shape is kept if the run of every method is pleasant."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import count, cycle, islice, pairwise
from operator import mul
from random import Random
from typing import Any

from gmpy2 import mpq

from cdtutor.descent.analysis.penalised import Penalised
from cdtutor.descent.matrices import diagonalise
from cdtutor.descent.solve import Solution, solve
from cdtutor.exercises.grades import Grade, largest_denominator, pleasantest, tolerances
from cdtutor.exercises.quadratics import Candidate, Quadratics, Shape, ending
from cdtutor.exercises.recipe import Recipe
from cdtutor.notation.numbers import ZERO, Point
from cdtutor.problems.keys import BY_GRADIENT, POWELL
from cdtutor.problems.problem import Problem

_STEPS = ("0.5", "0.25", "0.2", "0.1")
_FINITE = {"newton", "conjugate", *POWELL}  # on a quadratic
_SLOWEST_FIRST = ("steepest", "conjugate", *POWELL, "coordinate", "gradient", "newton")  # to refuse a shape soon
_LARGEST_DENOMINATOR = 100  # in two variables; it grows with their number
_STARTS = 20  # tried for a shape before its turn passes

Rows = tuple[tuple[int, ...], ...]


class ForMethods(Quadratics):
    def __init__(self, recipe: Recipe, random: Random) -> None:
        super().__init__(recipe, random)
        self.methods = sorted(recipe.methods, key=_SLOWEST_FIRST.index)

    def shapes(self, wanted: int) -> Iterator[Shape]:
        """All of one grade."""
        drawn = (self._graded(self._draw()) for _ in count())
        self.eps, shapes = pleasantest(drawn, self.recipe.difficulty, 2 + wanted // 2)
        yield from shapes

    def dealt(self, shapes: list[Shape]) -> Iterator[Candidate | None]:
        """In turn, since students who share a shape have the same gradients and steps."""
        for shape in cycle(shapes):
            yield next(filter(None, map(self.moved, [shape] * _STARTS)), None)

    def _draw(self) -> Shape | None:
        random, size, kind = self.random, self.size, self.recipe.kind
        q = [[0] * size for _ in range(size)]
        for i in range(size):
            q[i][i] = random.choice((2, 2, 4, 4, 6, 8, 10))
            if i and kind != "separable":
                q[i][i - 1] = q[i - 1][i] = random.choice((-4, -3, -2, -2, -1, 1, 2, 2, 3, 4))
        # A run that goes straight to the minimiser has no fractions but those of the way there.
        is_direct = self.methods == ["newton"] or (kind == "separable" and set(BY_GRADIENT).isdisjoint(self.methods))
        parts = {"easy": 1, "medium": 2, "hard": 3}[self.recipe.difficulty] if is_direct else 1
        way = [random.choice((-1, 1)) * random.randint(1, 9) for _ in range(size)]
        slope = [-sum(map(mul, row, way, strict=True)) for row in q]
        room = int(way[0] / 2) if kind == "bounded" else None
        if room == 0 or any(g % parts for g in slope):
            return None
        return self._with_step(Shape(tuple(map(tuple, q)), tuple(g // parts for g in slope), room))

    def _with_step(self, shape: Shape) -> Shape | None:
        """If Q is positive definite, and so is 2/t − Q for a step t that is needed: then f falls in every move."""
        if not all(shape.slope) or not diagonalise([list(map(mpq, row)) for row in shape.q]).is_definite:
            return None
        if "gradient" not in self.methods:
            return shape
        step = self.random.choice(_STEPS)
        rest = [[2 * (i == j) / mpq(step) - x for j, x in enumerate(row)] for i, row in enumerate(shape.q)]
        return replace(shape, step=step) if diagonalise(rest).is_definite else None

    def _graded(self, shape: Shape | None) -> list[tuple[Grade, Shape]]:
        if shape is None or shape in self._offsets:
            return []
        self._offsets[shape] = []
        if not set(POWELL).isdisjoint(self.methods) and not _begins_simply(shape):
            return []
        blank, solutions, largest = self._problem(shape), [], 1
        limit = _LARGEST_DENOMINATOR * (self.size - 1) ** 2
        for method in self.methods:
            if method in POWELL and blank.rounds > 1:  # the second round is slow, and about squares the denominator
                first = solve(self._by(method, blank, shape, 1))
                if largest_denominator(first.point) ** 2 > limit or not self._is_telling(first, shape):
                    return []
            solutions.append(solution := solve(self._by(method, blank, shape, min(blank.rounds, 2))))
            largest = max(largest, largest_denominator(x for search in solution.searches for x in search.point or ()))
            worst = max(largest, largest_denominator(search.alpha for search in solution.searches))
            if worst > limit or not self._is_telling(solution, shape):
                return []
        self._offsets[shape] = [search.point for each in solutions for search in each.searches if search.point]
        if blank.rounds > 2:
            solutions = [solve(self._by(method, blank, shape, blank.rounds)) for method in self.methods]
        sizes = [[round.test.measure.size for round in each.rounds if round.test] for each in solutions]
        suited = tolerances(self.recipe, sizes, finite=_FINITE.issuperset(self.methods))
        return [(Grade.of(largest, eps), shape) for eps in suited]

    def _by(self, method: str, blank: Problem, shape: Shape, rounds: int) -> Problem:
        stop = "gradient" if method in BY_GRADIENT else blank.stop
        alpha = blank.alpha if method == "coordinate" else "step"
        step = mpq(shape.step) if method == "gradient" else None
        return replace(blank, method=method, stop=stop, alpha=alpha, step=step, rounds=rounds)

    def _is_telling(self, solution: Solution, shape: Shape) -> bool:
        """The run shows its method: every search moves until the last point, and no shortcut ends it at once."""
        method, first = solution.problem.method, solution.rounds[0]
        points: list[Point] = [first.start, *(search.point for search in solution.searches if search.point)]
        if any(a == b != points[-1] for a, b in pairwise(points)) or max(abs(x) for p in points for x in p) > 12:
            return False
        if any(round.test and round.test.measure.square == 1 for round in solution.rounds):
            return False  # a forgotten root would not show
        if shape.room is not None:
            return any(search.choice.reason != "parabola" for search in first.searches)
        if self.recipe.kind == "separable" and method not in BY_GRADIENT:
            return True
        if method in POWELL and len(first.searches) == self.size:
            return False  # there is no new direction
        return method == "newton" or len(solution.rounds) == 1 or first.point != points[-1]

    def keys(self, shape: Shape, start: list[int]) -> dict[str, Any] | None:
        keys = super().keys(shape, start)
        return keys and keys | self._method_keys(shape)

    def _method_keys(self, shape: Shape) -> dict[str, Any]:
        first, *others = self.recipe.methods
        keys: dict[str, Any] = (
            {} if (first, others) == ("coordinate", []) else {"method": [first, *others] if others else first}
        )
        return keys | ({"step": shape.step} if shape.step else {})


class LeastSquares(ForMethods):
    """½‖y − Aw‖². Moving the start moves y with it."""

    starts = (-4, -3, -2, 2, 3, 4)

    def _draw(self) -> Shape | None:
        a = small_matrix(self.random, self.size)
        residual = [self.random.randint(-8, 8) for _ in a]
        design = tuple((*row, r) for row, r in zip(a, residual, strict=True))
        *q, _ = products(design)
        shape = Shape(tuple(row[:-1] for row in q), tuple(-row[-1] for row in q), None, design=design)
        return self._with_step(shape) if is_coupled(shape.q) else None

    def keys(self, shape: Shape, start: list[int]) -> dict[str, Any] | None:
        a = [list(row[:-1]) for row in shape.design]
        y = [r + sum(x * w for x, w in zip(row, start, strict=True)) for *row, r in shape.design]
        keys = {"objective": "1/2 ||y - A w||^2", "parameters": {"A": a, "y": y}, "start": start}
        return keys | ending(self.recipe, self.eps) | self._method_keys(shape) if all(y) else None


def _begins_simply(shape: Shape) -> bool:
    """Whether a search along each axis leaves short fractions. If not, Powell's later ones hardly ever are."""
    size = len(shape.q)
    f, point = Penalised(list(map(list, shape.q)), [-g for g in shape.slope], [0] * size), [ZERO] * size
    for i in range(size):
        point[i] = mpq(f.updated(point, i))
        if not i and shape.room and point[0] / shape.room > 1:
            point[0] = mpq(shape.room)
        if point[i].denominator > size + 2:
            return False
    return True


def small_matrix(random: Random, columns: int) -> Rows:
    """With more rows than columns, none of them zero, and mostly zeros and ones so that z stays small."""
    entries = (-1, 1, 1, 1, -1, 2, *[0] * columns)
    rows = (tuple(random.choice(entries) for _ in range(columns)) for _ in count())
    return tuple(islice(filter(any, rows), columns + random.randint(1, 2)))


def products(rows: Rows) -> Rows:
    """AᵀA."""
    columns = list(zip(*rows, strict=True))
    return tuple(tuple(sum(map(mul, left, right, strict=True)) for right in columns) for left in columns)


def is_coupled(q: Rows) -> bool:
    """Every column leans on another, and no squared length is 1, which would hide a forgotten division."""
    return all(row[j] > 1 and sum(map(bool, row)) > 1 for j, row in enumerate(q))
