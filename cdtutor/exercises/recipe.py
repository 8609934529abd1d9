"""What kind of exercises are wanted. `--help` reads this, so no SymPy."""

from dataclasses import dataclass

from cdtutor.problems.keys import POWELL

KINDS = ("coupled", "separable", "bounded")
KINDS_OF_DATA = ("least-squares", "lasso")
SUITED = {"bounded": ("coordinate", *POWELL), "lasso": ("coordinate",)}  # the other kinds suit every method
DIFFICULTIES = ("medium", "easy", "hard")
MAX_PROBLEMS = 20_000
MAX_VARIABLES = 6


@dataclass(frozen=True)
class Recipe:
    """With `converge`, the stopping test passes in round `rounds`. Otherwise the run is cut off there."""

    kind: str = "coupled"
    difficulty: str = "medium"
    variables: int = 2
    rounds: int = 2
    converge: bool = False
    methods: tuple[str, ...] = ("coordinate",)
