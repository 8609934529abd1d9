"""φ(α): f with everything but one direction fixed."""

from dataclasses import dataclass
from typing import Protocol

from cdtutor.descent.linesearch.line import Line
from cdtutor.notation.numbers import Number
from cdtutor.notation.tree import Node


@dataclass(frozen=True, slots=True)
class Candidate:
    """A place where φ may be least. φ is monotone between one candidate and the next.

    `kind` is `stationary`, `kink`, `bound`, `edge` (of f's domain) or `flat`; or `limit`, an end that is never
    reached; or `probe`, which stands for a stretch with no roots to find. `height` is φ less a constant,
    which might otherwise swamp it.
    """

    alpha: Number
    height: Number
    kind: str
    closed: Node | None = None


@dataclass(frozen=True, slots=True)
class Survey:
    """The candidates, in order, for each connected part of φ's domain.

    `floor` bounds the height on whatever could not be mapped; it is None if all was.
    """

    parts: tuple[tuple[Candidate, ...], ...]
    floor: Number | None = None
    numerical: bool = False
    convex: bool = False


class Restriction(Protocol):
    @property
    def line(self) -> Line: ...

    def value(self, height: Number) -> Number:
        """φ where it has this height."""

    def height(self, alpha: Number) -> Number:
        """Raises `Undefined` outside f's domain."""

    def slope(self, alpha: Number, side: int = 1) -> Number:
        """φ′(α), from the right (1) or the left (−1)."""

    def survey(self) -> Survey: ...
