"""φ(α): f with everything but one direction fixed."""

from dataclasses import dataclass
from typing import Protocol

from cdtutor.descent.linesearch.line import Line
from cdtutor.notation.numbers import Number
from cdtutor.notation.tree import Node


@dataclass(frozen=True, slots=True)
class Candidate:
    """A column of φ's table of variations. `trend` is the sign of φ′ from here to the next, as it has been shown.

    `kind` is `stationary`, `kink`, `bound`, `edge` (of f's domain) or `flat`; or `limit`, an end that is never
    reached; or `probe`, beyond which nothing is known. `height` is φ less a constant, which might otherwise
    swamp it. A probe has none, and neither has a limit that could not be shown.
    """

    alpha: Number
    height: Number
    kind: str
    closed: Node | None = None
    trend: int = 0


@dataclass(frozen=True, slots=True)
class Survey:
    """The candidates, in order, for each stretch on which φ is continuous and the sign of φ′ is known.

    `floor` bounds the height wherever the candidates do not; it is None if they do everywhere.
    With `has_all_roots`, φ′ is zero nowhere else between the bounds.
    """

    parts: tuple[tuple[Candidate, ...], ...]
    floor: Number | None = None
    has_all_roots: bool = False
    convex: bool = False

    @property
    def limits(self) -> list[Candidate]:
        return [c for part in self.parts for c in part if c.kind == "limit" and c.height is not None]

    @property
    def minimisers(self) -> list[Candidate]:
        """The local ones: φ does not rise before them, and does not fall after."""
        return [
            c
            for part in self.parts
            for before, c in zip([0, *(c.trend for c in part)], part, strict=False)
            if before <= 0 <= c.trend and c.kind not in ("limit", "probe")
        ]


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
