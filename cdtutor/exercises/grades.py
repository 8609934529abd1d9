"""How hard a run is by hand, where whole numbers or halves cannot always be had."""

from collections.abc import Iterable, Sequence
from itertools import islice
from typing import NamedTuple

from gmpy2 import mpq

from cdtutor.exercises.quadratics import TOLERANCES
from cdtutor.exercises.recipe import Recipe
from cdtutor.notation.numbers import Number
from cdtutor.notation.numerals import ends_within

_BATCH, _PATIENT_DRAWS, _MOST_DRAWS = 2500, 10_000, 40_000
_PLENTY = 20  # times what is needed; by then, a better grade that is not rare has enough too
_NEAREST = {
    "easy": ("whole", "decimal", "other"),
    "medium": ("decimal", "other", "whole"),
    "hard": ("other", "decimal", "whole"),
}


class Grade(NamedTuple):
    """Runs are equally hard if their largest denominators are of one `sort` and one length, and they share ε."""

    sort: str
    bits: int
    eps: str

    @staticmethod
    def of(denominator: int, eps: str) -> Grade:
        sort = "whole" if denominator == 1 else "decimal" if ends_within(mpq(1, denominator), 20) else "other"
        return Grade(sort, denominator.bit_length(), eps)


def largest_denominator(numbers: Iterable[Number]) -> int:
    return int(max(x.denominator for x in numbers))


def tolerances(recipe: Recipe, runs: Sequence[Sequence[Number]], *, finite: bool = False) -> list[str]:
    """Those at which the slowest run passes its test in the last round or, if none is to converge, no run does.

    Each run is the sizes of its tests. One that reaches the minimiser exactly passes then, whatever ε is,
    and if all the methods are `finite` that may be early.
    """
    if not recipe.converge:
        return ["0.01"] if all(size > 0.02 or not size for sizes in runs for size in sizes) else []

    def last_round(sizes: Sequence[Number], eps: float) -> int:
        """With a margin, so that rounding cannot change it."""
        k = next((k for k, size in enumerate(sizes) if size <= 1.1 * eps), None)
        return k + 1 if k is not None and sizes[k] < 0.9 * eps else recipe.rounds + 1

    allowed = range(1 if finite else recipe.rounds, recipe.rounds + 1)
    return [eps for eps in TOLERANCES if max(last_round(sizes, float(eps)) for sizes in runs) in allowed]


def pleasantest[T](drawn: Iterable[Sequence[tuple[Grade, T]]], difficulty: str, enough: int) -> tuple[str, list[T]]:
    """ε and the items of one grade: the smallest denominators, of the wanted sort, of which there are enough.

    Each draw gives a few items, or none. Where the wanted sort is too rare, the nearest will do.
    """
    sorts = _NEAREST[difficulty]

    def rank(grade: Grade) -> tuple[int, int, int]:
        return -min(len(groups[grade]), enough), sorts.index(grade.sort), grade.bits

    groups: dict[Grade, list[T]] = {}
    for draws, graded in enumerate(islice(drawn, _MOST_DRAWS), 1):
        for grade, item in graded:
            groups.setdefault(grade, []).append(item)
        if any(grade.sort == sorts[0] and len(groups[grade]) >= _PLENTY * enough for grade, _ in graded):
            break
        if groups and not draws % _BATCH:
            best = min(groups, key=rank)
            is_ideal = len(groups[best]) >= enough and best.sort == sorts[0]
            if is_ideal or (draws >= _PATIENT_DRAWS and 2 * len(groups[best]) >= enough):
                break
    chosen = min(groups, key=rank, default=None)
    return (chosen.eps, groups[chosen]) if chosen else ("", [])
