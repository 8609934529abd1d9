"""cdtutor: worked answers, marking and handouts for coordinate descent."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from cdtutor.descent.solve import Solution, solve
    from cdtutor.documents.render import render, save
    from cdtutor.errors import InputError
    from cdtutor.marking.check import check
    from cdtutor.marking.report import Report
    from cdtutor.problems.problem import Problem
    from cdtutor.problems.sets import ProblemSet

__all__ = ["InputError", "Problem", "ProblemSet", "Report", "Solution", "check", "render", "save", "solve"]

# Loaded on first use, because importing SymPy is most of a cold start.
_HOMES = {
    "InputError": "errors",
    "Problem": "problems.problem",
    "ProblemSet": "problems.sets",
    "Report": "marking.report",
    "check": "marking.check",
    "Solution": "descent.solve",
    "render": "documents.render",
    "save": "documents.render",
    "solve": "descent.solve",
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'cdtutor' has no attribute {name!r}")
    globals()[name] = value = getattr(import_module(f"cdtutor.{_HOMES[name]}"), name)
    return value


def __dir__() -> list[str]:
    return __all__
