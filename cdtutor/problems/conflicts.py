"""Keys that make no sense together."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from cdtutor.errors import InputError, Listed
from cdtutor.notation.numbers import all_exact
from cdtutor.notation.tree import has_kink
from cdtutor.problems.keys import BY_GRADIENT, KEYS

if TYPE_CHECKING:
    from cdtutor.problems.problem import Problem

MAX_SYMBOLIC_SEARCHES = 40

Conflict = tuple[str, str, bool]  # the key, the message, and whether it applies


def check_keys(problem: Problem) -> None:
    for key, message, applies in (*_of_method(problem), *_of_searches(problem), *_of_symbols(problem)):
        if applies:
            users = Listed(KEYS[key].methods)
            raise InputError(message, limit=MAX_SYMBOLIC_SEARCHES, method=problem.method, users=users).at(key=key)


def _of_method(problem: Problem) -> Iterator[Conflict]:
    f, method = problem.objective, problem.method
    yield "alpha", "methods:conflict.alpha", method != "coordinate" and problem.alpha != "step"
    for key in sorted(KEYS.keys() & problem.keys.keys() - {"alpha"}):
        yield key, "methods:conflict.unused", method not in KEYS[key].methods
    yield "step", "methods:conflict.no-step", method == "gradient" and problem.step is None
    yield "bounds", "methods:conflict.bounds", method in BY_GRADIENT and problem.bounds is not None
    yield "method", "methods:conflict.newton", method == "newton" and has_kink(f.formula)
    yield "parameters", "methods:conflict.symbols", method != "coordinate" and bool(f.symbols)
    needs_constants = problem.line_search == "lipschitz"
    yield "line_search", "methods:conflict.lipschitz", needs_constants and method not in KEYS["lipschitz"].methods
    is_square = len(problem.directions) == len(problem.variables) == len(problem.order)
    given = "directions" if "directions" in problem.keys else "order"
    yield given, "methods:conflict.square", method != "coordinate" and not is_square


def _of_searches(problem: Problem) -> Iterator[Conflict]:
    f, given, lipschitz = problem.objective, problem.keys, problem.line_search == "lipschitz"
    yield "alpha", "conflict.directions", not problem.along_axes and problem.alpha != "step"
    yield "order", "conflict.order", not problem.along_axes and "order" in given
    yield "weights", "conflict.random", "weights" in given and problem.rule != "random"
    yield "lipschitz", "conflict.lipschitz", "lipschitz" in given and not lipschitz
    yield "line_search", "conflict.kinks", lipschitz and has_kink(f.formula)
    yield "lipschitz", "conflict.no-constants", lipschitz and not problem.lipschitz and not f.is_quadratic
    yield (
        "lipschitz",
        "methods:conflict.no-constant",
        lipschitz and not problem.lipschitz and problem.method == "steepest",
    )


def _of_symbols(problem: Problem) -> Iterator[Conflict]:
    if problem.objective.symbols:
        yield "eps", "symbolic.no-eps", problem.eps is not None
        yield "rounds", "symbolic.too-long", problem.rounds * len(problem.order) > MAX_SYMBOLIC_SEARCHES
        yield "bounds", "symbolic.compares", problem.bounds is not None
        yield "rule", "symbolic.compares", problem.rule == "greedy"
        yield "line_search", "symbolic.compares", problem.line_search not in ("exact", "local")
        yield "start", "value.irrational", not all_exact(problem.start)
