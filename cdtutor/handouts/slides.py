"""Laying out a deck: what was written for the page, one idea to a slide."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from math import ceil
from typing import NamedTuple

# A slide's room at its usual size of type, in digits across and in lines down.
WIDTH, BESIDE_PICTURE, HEIGHT = 80, 48, 15
_SMALLEST = 0.8  # of that size, before an idea goes on to another slide
_ROOMY = 0.75
_ABOVE_PICTURE = 5  # lines


class Block(NamedTuple):
    """`kind` is `text`, `display` or `table`. Text has `runs` of digits that wrap; the others have a fixed size."""

    kind: str
    source: str
    runs: tuple[float, ...] = ()
    width: float = 0
    lines: float = 0

    def height(self, across: float) -> float:
        return self.lines + sum(ceil(run / across) for run in self.runs) + 0.4


class Picture(NamedTuple):
    file: str
    caption: str = ""
    is_wide: bool = False


@dataclass
class Slide:
    title: str = ""
    blocks: list[Block] = field(default_factory=list)
    picture: Picture | None = None

    @property
    def is_beside(self) -> bool:
        """Whether the picture stands to the right of the text, and not under it."""
        return bool(self.blocks and self.picture and not self.picture.is_wide)

    @property
    def across(self) -> int:
        return BESIDE_PICTURE if self.is_beside else WIDTH

    def height(self, scale: float = 1) -> float:
        return scale * sum(block.height(self.across / scale) for block in self.blocks)

    @property
    def room(self) -> int:
        return _ABOVE_PICTURE if self.picture and not self.is_beside else HEIGHT

    @property
    def is_roomy(self) -> bool:
        """Whether the text fits even if it has been underestimated."""
        return self.height() <= _ROOMY * self.room

    @property
    def scale(self) -> float:
        """The size of type at which the text fits."""
        scales = (percent / 100 for percent in range(100, 30, -5))
        widest = max((block.width for block in self.blocks), default=0)
        return next((s for s in scales if self.height(s) <= self.room and s * widest <= self.across), 0.3)

    def holds(self, picture: Picture) -> bool:
        return replace(self, picture=picture).scale >= _SMALLEST

    def parted(self) -> Iterator[Slide]:
        """Itself, or as many slides as it needs, evenly filled. A drawing gives way to wide mathematics."""
        if self.picture and any(block.width * 0.7 > self.across for block in self.blocks):
            yield from replace(self, picture=None).parted()
        elif self.height(_SMALLEST) <= HEIGHT or not (cuts := self._cuts()):
            yield self
        else:
            share = self.height() / ceil(self.height() / HEIGHT)
            cut = min(cuts, key=lambda i: abs(replace(self, blocks=self.blocks[:i]).height() - share))
            for blocks in (self.blocks[:cut], self.blocks[cut:]):
                yield from replace(self, blocks=blocks).parted()

    def _cuts(self) -> list[int]:
        """A sentence stays with the display or the table that it leads to."""
        kinds = [block.kind for block in self.blocks]
        return [i for i in range(1, len(kinds)) if kinds[i] == "text" or kinds[i - 1] != "text"]
