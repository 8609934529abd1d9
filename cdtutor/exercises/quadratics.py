"""Quadratics for coordinate descent are drawn, solved, and kept if they are pleasant by hand and hide no mistake.

A shape fixes the quadratic part and the first round's steps, and so every fraction in the run. Moving a shape to
another whole-numbered start gives a different problem that is exactly as hard.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import pairwise
from random import Random
from typing import Any

from gmpy2 import mpq

from cdtutor.descent.matrices import diagonalise
from cdtutor.descent.solve import Solution, solve
from cdtutor.exercises.recipe import Recipe
from cdtutor.notation.numbers import INFINITY, Number, Point
from cdtutor.problems.objective import Objective, monomials_of
from cdtutor.problems.problem import UNBOUNDED, Problem

TOLERANCES = ("0.1", "0.05", "0.2", "0.01", "0.5", "0.001", "0.0001")
_CURVATURES = {"easy": (2, 2, 4), "medium": (2, 4, 4, 8), "hard": (2, 4, 6, 6, 10)}
_MOST_SHAPES, _SHAPE_DRAWS = 120, 6000

Candidate = tuple[dict[str, Any], tuple[Point, ...]]  # a problem's keys, and its first points


@dataclass(frozen=True)
class Shape:
    q: tuple[tuple[int, ...], ...]
    slope: tuple[int, ...]  # the gradient at the start
    room: int | None  # how far x₁ may go from its start
    step: str = ""  # of gradient descent
    design: tuple[tuple[int, ...], ...] = ()  # the rows of least squares' A, each with its residual at the start


def ending(recipe: Recipe, eps: str) -> dict[str, Any]:
    """The keys that say when the run ends."""
    return {"eps": eps} if recipe.converge else {"eps": eps, "rounds": recipe.rounds}


class Quadratics:
    starts: tuple[int, ...] = (-6, -5, -4, -3, -2, 2, 3, 4, 5, 6)  # not 0 or ±1, which hide a lost term or square

    def __init__(self, recipe: Recipe, random: Random) -> None:
        self.recipe, self.random, self.size = recipe, random, recipe.variables
        self.names = [f"x{i + 1}" for i in range(self.size)]
        self.eps = "0.01"
        self._blank = Problem.parse("+".join(self.names), start=[0] * self.size, rounds=recipe.rounds)
        self._offsets: dict[Shape, list[tuple[Number, ...]]] = {}

    def candidates(self, count: int) -> Iterator[Candidate | None]:
        """Without end, unless no shape suits. None stands for a draw that failed."""
        return self.dealt(list(self.shapes(min(3 + count // 2, _MOST_SHAPES))))

    def dealt(self, shapes: list[Shape]) -> Iterator[Candidate | None]:
        while shapes:
            yield self.moved(self.random.choice(shapes))

    def moved(self, shape: Shape) -> Candidate | None:
        """To a random start, if that suits it."""
        start = [self.random.choice(self.starts) for _ in range(self.size)]
        keys, path = self.keys(shape, start), self.path(shape, start)
        return (keys, path) if keys and path else None

    def shapes(self, wanted: int) -> Iterator[Shape]:
        """All with the same largest denominator and, if they are to converge, the same ε."""
        groups: dict[tuple[int, str], list[Shape]] = {}
        for draws in range(_SHAPE_DRAWS):
            if (shape := self._draw()) is None or shape in self._offsets:
                continue
            solution = solve(self._problem(shape))
            self._offsets[shape] = [search.point for search in solution.searches[: 2 * self.size] if search.point]
            if (denominator := self._denominator(solution)) is None:
                continue
            for eps in self._tolerances(solution):
                groups.setdefault((denominator, eps), []).append(shape)
            if draws > 50 and any(len(group) >= wanted for group in groups.values()):
                break
        if groups:
            (_, self.eps), best = max(groups.items(), key=lambda item: (min(len(item[1]), wanted), -item[0][0]))
            yield from best

    def _draw(self) -> Shape | None:
        random, size, recipe = self.random, self.size, self.recipe
        q = [[0] * size for _ in range(size)]
        for i in range(size):
            q[i][i] = random.choice(_CURVATURES[recipe.difficulty] + (6, 8) * (recipe.kind == "separable"))
            if i and recipe.kind != "separable":
                q[i][i - 1] = q[i - 1][i] = random.choice((-3, -2, -2, -1, 1, 2, 2, 3))
        unit = {"easy": mpq(1), "medium": mpq(1, 2), "hard": mpq(1, 6)}[recipe.difficulty]
        steps = [
            random.choice((-1, 1)) * unit * random.randint(1, int(4 / unit) + 4 * (recipe.difficulty == "easy"))
            for _ in range(size)
        ]
        slope = [-sum(q[i][j] * steps[j] for j in range(i + 1)) for i in range(size)]
        if (
            any(g.denominator > 1 for g in slope)
            or not diagonalise([[mpq(entry) for entry in row] for row in q]).is_definite
        ):
            return None
        room = int(steps[0]) + (1 if steps[0] > 0 else -1) * random.randint(1, 2) if recipe.kind == "bounded" else None
        if room and recipe.rounds == 1:
            room = int(steps[0] / 2)
        return Shape(tuple(map(tuple, q)), tuple(map(int, slope)), room) if room != 0 else None

    def _problem(self, shape: Shape) -> Problem:
        """From the origin, which needs no text to be read."""

        def powers(*indices: int) -> tuple[int, ...]:
            return tuple(map(indices.count, range(self.size)))

        terms = {powers(i): mpq(g) for i, g in enumerate(shape.slope)}
        terms |= {powers(i, j): mpq(shape.q[i][j], 1 + (i == j)) for i in range(self.size) for j in range(i + 1)}
        f: Objective = replace(self._blank.objective, monomials=monomials_of(terms), degree=2)
        bounds = (
            None
            if shape.room is None
            else (
                (-INFINITY, mpq(shape.room)) if shape.room > 0 else (mpq(shape.room), INFINITY),
                *[UNBOUNDED] * (self.size - 1),
            )
        )
        return replace(self._blank, objective=f, bounds=bounds)

    def _denominator(self, solution: Solution) -> int | None:
        """The largest in the first two rounds, if the run is of the wanted kind and difficulty."""
        recipe, rounds = self.recipe, solution.rounds[:2]
        searches = [search for round in rounds for search in round.searches]
        moving = rounds[0].searches if recipe.kind == "separable" else searches
        if any(search.point == search.start or max(map(abs, search.point or ())) > 12 for search in moving):
            return None
        if (recipe.kind == "bounded") == all(search.choice.reason == "parabola" for search in searches):
            return None
        if any(round.test and round.test.measure.square == 1 for round in rounds):
            return None  # a forgotten root would not show
        largest = int(max(x.denominator for search in searches for x in search.point or ()))
        growth = 2 ** max(len(searches) - 4, 0)
        allowed = {
            "easy": largest <= max(growth // 4, 1),
            "medium": 1 < largest <= 4 * growth and not largest & (largest - 1),
            "hard": largest & (largest - 1) and largest <= 36 * growth,
        }
        return largest if allowed[recipe.difficulty] else None

    def _tolerances(self, solution: Solution) -> list[str]:
        """Those at which the test passes in the last round or, if it is not to converge, in none."""
        *earlier, last = (round.test.measure.size for round in solution.rounds if round.test)
        if not self.recipe.converge:
            return ["0.01"] if self.recipe.kind == "separable" or min((*earlier, last)) > 0.02 else []
        # With a margin, so that rounding cannot change the number of rounds.
        return [
            eps for eps in TOLERANCES if last < 0.9 * float(eps) and all(size > 1.1 * float(eps) for size in earlier)
        ]

    def path(self, shape: Shape, start: list[int]) -> tuple[tuple[Number, ...], ...] | None:
        """The first two rounds' points, unless a coordinate is zero or two are equal."""
        points = tuple(tuple(x + d for x, d in zip(start, offset, strict=True)) for offset in self._offsets[shape])
        return (
            points
            if all(all(point) and all(a != b for a, b in pairwise(point)) for point in (start, *points))
            else None
        )

    def keys(self, shape: Shape, start: list[int]) -> dict[str, Any] | None:
        names, q = self.names, shape.q
        linear = [
            g - sum(a * x for a, x in zip(row, start, strict=True)) for g, row in zip(shape.slope, q, strict=True)
        ]
        if not all(0 < abs(c) <= 30 for c in linear):
            return None
        terms = [(q[i][i] // 2, f"{name}^2") for i, name in enumerate(names)]
        terms += [(q[i][i + 1], f"{names[i]}*{names[i + 1]}") for i in range(self.size - 1) if q[i][i + 1]]
        text = " ".join(
            f"{'-' if c < 0 else '+'} {f'{abs(c)}*' if abs(c) > 1 else ''}{letters}"
            for c, letters in (*terms, *zip(linear, names, strict=True))
        )
        keys: dict[str, Any] = {"objective": text.removeprefix("+ "), "start": start, **ending(self.recipe, self.eps)}
        if shape.room is not None:
            end = start[0] + shape.room
            keys["bounds"] = {names[0]: [-float("inf"), end] if shape.room > 0 else [end, float("inf")]}
        return keys
