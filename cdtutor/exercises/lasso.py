"""Lassos that are pleasant by hand. The kinks stay at zero, so one cannot be moved to another start."""

from collections.abc import Iterator
from operator import mul
from random import Random

from gmpy2 import mpq

from cdtutor.descent.analysis.penalised import Penalised
from cdtutor.descent.matrices import Matrix, diagonalise
from cdtutor.exercises.grades import Grade, largest_denominator, pleasantest, tolerances
from cdtutor.exercises.methods import Rows, is_coupled, products, small_matrix
from cdtutor.exercises.quadratics import Candidate, ending
from cdtutor.exercises.recipe import Recipe
from cdtutor.notation.numbers import Point, distance

_TARGETS = 8  # draws of y, λ and the start for each matrix
_LARGEST_DENOMINATOR = 36  # in two variables; it grows with their number


class Lassos:
    def __init__(self, recipe: Recipe, random: Random) -> None:
        self.recipe, self.random, self.size = recipe, random, recipe.variables

    def candidates(self, count: int) -> Iterator[Candidate | None]:
        """All of one grade."""
        # A few may share their answers.
        _, found = pleasantest(self._drawn(), self.recipe.difficulty, count + count // 4 + 3)
        yield from self.random.sample(found, len(found))

    def _drawn(self) -> Iterator[list[tuple[Grade, Candidate]]]:
        while True:
            a = small_matrix(self.random, self.size)
            q = [list(map(mpq, row)) for row in products(a)]
            if is_coupled(products(a)) and diagonalise(q).is_definite:
                yield from (self._graded(a, q) for _ in range(_TARGETS))

    def _graded(self, a: Rows, q: Matrix) -> list[tuple[Grade, Candidate]]:
        random = self.random
        y, penalty = [random.choice((-1, 1)) * random.randint(1, 9) for _ in a], random.randint(2, 6)
        start = [random.choice((-3, -2, 2, 3)) for _ in range(self.size)]
        b = [sum(map(mul, column, y, strict=False)) for column in zip(*a, strict=True)]
        if not (points := self._run(Penalised(q, b, [penalty] * self.size), tuple(map(mpq, start)))):
            return []
        ends, path = points[:: self.size], tuple(points[1 : 2 * self.size + 1])
        sizes, largest = (
            list(map(distance, ends, ends[1:], strict=False)),
            largest_denominator(x for point in path for x in point),
        )
        data = {"A": list(map(list, a)), "y": y, "lambda": penalty}
        keys = {"objective": "1/2 ||y - A w||^2 + lambda ||w||_1", "parameters": data, "start": start}
        suited = [] if 1 in sizes[:2] else tolerances(self.recipe, [sizes])  # a forgotten root would not show
        return [(Grade.of(largest, eps), (keys | ending(self.recipe, eps), path)) for eps in suited]

    def _run(self, f: Penalised, start: Point) -> list[Point] | None:
        """Its points, if in the first two rounds the threshold both shrinks a weight and sets one to zero.

        No ρ is 0 or ±λ there, so that no mistake in the threshold is hidden.
        """
        points, size = [start], self.size
        for k in range(size * self.recipe.rounds):
            w, j = points[-1], k % size
            new = mpq(f.updated(w, j))
            is_hidden = abs(f.pull(w, j)) in (0, f.penalties[j]) or (new and new == w[j])
            if k < 2 * size and (is_hidden or new.denominator > _LARGEST_DENOMINATOR * 2 ** (size - 2)):
                return None
            points.append((*w[:j], new, *w[j + 1 :]))
        shrunk = [bool(point[k % size]) for k, point in enumerate(points[1 : 2 * size + 1])]
        return points if 0 < shrunk.count(False) <= shrunk.count(True) and any(points[-1]) else None
