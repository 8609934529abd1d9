"""What the page's forms offer."""

from importlib.util import find_spec

from cdtutor.documents.options import NUMBERS, SUFFIXES
from cdtutor.exercises.recipe import DIFFICULTIES, KINDS, KINDS_OF_DATA
from cdtutor.problems.keys import KEYS

# The others belong to an exam paper, whose text can include pictures from this computer.
PROBLEM = {name: key for name, key in KEYS.items() if name not in ("text", "points")}
OPTIONS = ("numbers", "digits", "unknown", "first_round", "line_width")  # never one that names a file
CHOICES = {name: key.choices for name, key in KEYS.items() if key.choices} | {
    "strict": ("false", "true"),
    "halving": ("false", "true"),
    "numbers": NUMBERS,
    "kind": (*KINDS, *KINDS_OF_DATA),
    "difficulty": DIFFICULTIES,
}
EXAMPLES = {
    "zigzag": {"objective": "x1^2 + 2x2^2 - 4x1 - 2x1x2", "start": "1, 1", "eps": "0.01"},
    "fractions": {"objective": "1/2(x^2 + xy + y^2)", "start": "0, 2", "rounds": "2"},
    "quartic": {"objective": "(x1-2)^4 + (x1-2x2)^2", "start": "0, 3", "eps": "0.05"},
    "bounded": {"objective": "x^2 + xy + y^2 - 9x - 6y", "start": "0, 3", "bounds": "x=[0,3.5]"},
    "lasso": {"objective": "(x+y-3)^2 + (x-2y)^2 + |x| + 4|y|", "start": "0, 2"},
    "ridge": {"objective": "max{x,y} + 0.1(x^2+y^2)", "start": "2, 0"},
    "powell": {"objective": "x1^2 + 2x2^2 - 4x1 - 2x1x2", "start": "1, 1", "method": "powell"},
    "newton": {"objective": "(1-x)^2 + 5(y-x^2)^2", "start": "-1, 1", "method": "newton"},
    "profit": {"objective": "max 30x + 24y - 2x^2 - 2xy - 3y^2", "start": "0, 0", "eps": "0.1"},
    "matrices": {
        "objective": "1/2 ||y - A w||^2 + lambda ||w||_1",
        "parameters": "A = [[1, 0], [1, 1], [1, 2]], y = [1, 3, 6], lambda = 1",
        "start": "0, 0",
        "rounds": "2",
    },
}
_NEEDS = {"pdf": ("pypandoc", "typst"), "docx": ("pypandoc",)}


def installed_formats() -> dict[str, str]:
    return {format: suffix for format, suffix in SUFFIXES.items() if all(map(find_spec, _NEEDS.get(format, ())))}
