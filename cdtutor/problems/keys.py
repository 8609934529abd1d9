"""The keys of a problem, declared once for TOML, flags and the API. `--help` reads this, so no SymPy."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from difflib import get_close_matches
from typing import Any

from cdtutor.errors import InputError, Listed

POWELL = ("powell", "powell-basic")
BY_GRADIENT = ("steepest", "gradient", "newton", "conjugate")
METHODS = ("coordinate", *POWELL, *BY_GRADIENT)
_ALONE, _BY_DIRECTIONS = ("coordinate",), ("coordinate", *POWELL)


@dataclass(frozen=True)
class Key:
    help: str
    example: str = ""
    choices: tuple[str, ...] = ()  # the first is the default
    methods: tuple[str, ...] = METHODS  # those that use it


KEYS = {
    "objective": Key("The function to minimise.", "x1^2+2x2^2-4x1-2x1x2"),
    "start": Key("The starting point.", "1,1"),
    "variables": Key("The variables, in their order in a point.", "x,y"),
    "method": Key("The method, or several, which set one question each.", choices=METHODS),
    "eps": Key("The tolerance: 0.01, or none if only --rounds is given.", "0.01"),
    "rounds": Key("At most this many rounds (1000).", "2"),
    "stop": Key("What the stopping test measures.", choices=("displacement", "max-norm", "value", "gradient")),
    "strict": Key("Stop on < instead of ≤.", "true"),
    "alpha": Key("What the unknown of a search means.", choices=("coordinate", "step", "none"), methods=_ALONE),
    "order": Key("The order of the searches.", "y,x", methods=_BY_DIRECTIONS),
    "rule": Key("How the next coordinate is chosen.", choices=("cyclic", "greedy", "random"), methods=_ALONE),
    "seed": Key("The seed of the random rule (0).", "7", methods=_ALONE),
    "weights": Key("How likely the random rule is to draw each coordinate.", "1,3", methods=_ALONE),
    "line_search": Key(
        "How each step is found.",
        choices=("exact", "local", "golden", "golden-reuse", "lipschitz"),
        methods=(*_BY_DIRECTIONS, "steepest", "conjugate"),
    ),
    "lipschitz": Key("The constants L of the lipschitz search.", "2,2", methods=("coordinate", "steepest")),
    "step": Key("The fixed step of gradient descent.", "0.1", methods=("gradient",)),
    "halving": Key("Halve that step until f falls.", "true", methods=("gradient",)),
    "bounds": Key("An interval for some of the variables.", "x1=[0,1],x2=[0,inf]"),
    "directions": Key("Search along these instead of the axes.", "[[1,1],[1,-1]]", methods=_BY_DIRECTIONS),
    "parameters": Key("A value for each parameter, or an open interval that keeps it a symbol.", "rho=0.9"),
    "marks": Key("The rubric: working, result, round, test, rounds.", "working=2,rounds=1"),
    "places": Key("The decimal places that the question demands.", "4"),
    "title": Key("A title for the problem.", "Exercise 3"),
    "text": Key("Your own Markdown, printed before the task.", "A firm has two costs."),
    "points": Key("What the calculation is worth, shared out by the rubric.", "15"),
}
HANDOUT = ("course", "author", "date", "language", "sections", "paragraph", "example")  # only at the top
IN_A_PROBLEM = (*KEYS, "part", "id", "student")  # the last three have no flag

_ALIASES = {
    **dict.fromkeys(("epsilon", "tol", "tolerance", "ε"), "eps"),
    **dict.fromkeys(("f", "function", "formula"), "objective"),
    "lang": "language",
    **dict.fromkeys(("marks", "mark", "score"), "points"),
    **dict.fromkeys(("solution", "model", "model_answer"), "answer"),
    **dict.fromkeys(("x0", "initial", "point"), "start"),
    **dict.fromkeys(("iterations", "max_iter", "max_rounds"), "rounds"),
}


def known(table: Mapping[str, Any], allowed: Iterable[str]) -> dict[str, Any]:
    """The table with each key in its one spelling. An unknown key is an error that suggests the nearest."""
    allowed = list(allowed)
    result: dict[str, Any] = {}
    for written, value in table.items():
        key = str(written).strip().lower().replace("-", "_")
        if key not in allowed:
            nearest = [_ALIASES[key]] if _ALIASES.get(key) in allowed else get_close_matches(key[:50], allowed, 1)
            if nearest:
                raise InputError("key.misspelt", key=written, nearest=nearest[0])
            raise InputError("key.unknown", key=written, keys=Listed(allowed))
        if key in result:
            raise InputError("key.twice", key=key)
        if value is not None:
            result[key] = value
    return result
