"""What stands on a page: glyphs, and the formulas that have been put together from them. Lengths are in points."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Protocol

from cdtutor.handins.blocks import Box

UNKNOWN = "\N{REPLACEMENT CHARACTER}"  # stands for whatever is not accounted for, and puts its line in doubt
AXIS = 0.27  # of an em above the baseline: the height of a minus, of a fraction's bar and of a bracket's middle
_BAND = 8
_LONGEST_DETOUR = 8  # glyphs between a script and what it belongs to
_TALLEST = 2000  # a plot may run far beyond the paper


@dataclass(slots=True, eq=False)
class Piece:
    """Across, it is as wide as the room that it takes. Up and down, it is as high as its ink."""

    text: str
    left: float
    bottom: float
    right: float
    top: float
    base: float
    size: float
    font: str = ""  # empty for a formula that was put together
    spaced: bool = False  # whether a typed space comes before it
    order: int = 0  # in which it was printed
    trails: bool = False  # whether it is in a small run that was printed right after a larger glyph beside it

    @property
    def x(self) -> float:
        return (self.left + self.right) / 2

    @property
    def y(self) -> float:
        return (self.bottom + self.top) / 2


class Boxed(Protocol):
    @property
    def left(self) -> float: ...
    @property
    def bottom(self) -> float: ...
    @property
    def right(self) -> float: ...
    @property
    def top(self) -> float: ...


def around(things: Iterable[Boxed]) -> Box:
    lefts, bottoms, rights, tops = zip(*((t.left, t.bottom, t.right, t.top) for t in things), strict=True)
    return Box(min(lefts), min(bottoms), max(rights), max(tops))


def touch(a: Boxed, b: Boxed, across: float = 0, up: float = 0) -> bool:
    """Whether they overlap, or would if they were so much nearer."""
    return (
        a.left - across <= b.right and b.left - across <= a.right and a.bottom - up <= b.top and b.bottom - up <= a.top
    )


def is_foreign(script: Piece, hosts: Iterable[Piece]) -> bool:
    """Whether it was printed as a part of something else, long before or after these."""
    return script.trails and all(abs(script.order - host.order) > _LONGEST_DETOUR for host in hosts)


class Sheet:
    """The pieces of a page, to be found by where they are."""

    def __init__(self, pieces: Iterable[Piece]) -> None:
        self._bands: dict[int, dict[Piece, None]] = defaultdict(dict)
        self.add(*pieces)

    def __iter__(self) -> Iterator[Piece]:
        return iter([piece for band in self._bands.values() for piece in band])

    def __contains__(self, piece: Piece) -> bool:
        return piece in self._bands[int(piece.y // _BAND)]

    def add(self, *pieces: Piece) -> None:
        for piece in pieces:
            self._bands[int(piece.y // _BAND)][piece] = None

    def remove(self, pieces: Iterable[Piece]) -> None:
        for piece in pieces:
            del self._bands[int(piece.y // _BAND)][piece]

    def within(self, left: float, bottom: float, right: float, top: float) -> list[Piece]:
        """Those whose middle is there."""
        bands = range(int(bottom // _BAND), int(top // _BAND) + 1)
        return [
            piece
            for band in (bands if top - bottom < _TALLEST else sorted(filter(bands.__contains__, self._bands)))
            for piece in self._bands[band]
            if piece.right >= left and piece.left <= right and left <= piece.x <= right and bottom <= piece.y <= top
        ]

    def join(self, text: str, parts: list[Piece], base: float, size: float, *strokes: Box) -> Piece:
        """Put one formula in the place of its parts."""
        self.remove(parts)
        spaced = min(parts, key=lambda part: part.left).spaced and not strokes
        order = max(part.order for part in parts)
        self.add(formula := Piece(text, *around([*parts, *strokes]), base, size, spaced=spaced, order=order))
        return formula
