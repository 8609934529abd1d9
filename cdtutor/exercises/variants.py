"""Problems of one recipe that differ in their objectives and in their answers."""

from random import Random
from typing import Any

from cdtutor.errors import InputError, Listed
from cdtutor.exercises.lasso import Lassos
from cdtutor.exercises.methods import ForMethods, LeastSquares
from cdtutor.exercises.quadratics import Quadratics
from cdtutor.exercises.recipe import SUITED, Recipe
from cdtutor.problems.keys import METHODS

_PATIENCE = 1500  # draws in a row that give nothing new


def variants(recipe: Recipe, count: int, random: Random, taken: set[object]) -> list[dict[str, Any]]:
    """The keys of `count` problems, with objectives and answers that are not among those `taken`."""
    found: list[dict[str, Any]] = []
    failures = 0
    for candidate in _maker(recipe, random).candidates(count):
        marks = {(candidate[0]["objective"], str(candidate[0].get("parameters"))), candidate[1]} if candidate else None
        failures = 0 if marks and taken.isdisjoint(marks) else failures + 1
        if candidate and marks and not failures:
            taken |= marks
            found.append(candidate[0])
        if len(found) == count or failures > _PATIENCE:
            break
    if len(found) < count:
        raise InputError("generate.too-few", found=len(found), wanted=count)
    return found


def _maker(recipe: Recipe, random: Random) -> Quadratics | Lassos:
    suited = SUITED.get(recipe.kind, METHODS)
    for method in recipe.methods:
        if method not in suited:
            raise InputError("matrices:generate.unsuited", method=method, kind=recipe.kind, methods=Listed(suited))
    if recipe.kind == "lasso":
        return Lassos(recipe, random)
    if recipe.kind == "least-squares":
        return LeastSquares(recipe, random)
    return Quadratics(recipe, random) if recipe.methods == ("coordinate",) else ForMethods(recipe, random)
