"""What each drawn path is: a bar, an upright, a root or a bracket, a frame, or part of a drawing."""

from dataclasses import dataclass, field
from itertools import pairwise

from cdtutor.handins.blocks import Box
from cdtutor.handins.pdf.ink import Ink, Path, Point
from cdtutor.handins.pdf.pieces import AXIS, Piece, around, touch

_THIN = 2.3
_LARGE = 30  # points: a shape that is this both ways is no symbol


@dataclass
class Strokes:
    bars: list[Box] = field(default_factory=list)
    uprights: list[Box] = field(default_factory=list)
    signs: list[Piece] = field(default_factory=list)  # roots and brackets that are drawn and not printed
    shapes: list[Box] = field(default_factory=list)
    images: list[Box] = field(default_factory=list)
    pale_bars: list[Box] = field(default_factory=list)  # these count only as a table's rules
    pale_uprights: list[Box] = field(default_factory=list)


def strokes_of(ink: Ink, em: float) -> Strokes:
    strokes = Strokes()
    lines = [image for image in ink.images if _is_thin(image)]
    strokes.images = [image for image in ink.images if not _is_thin(image)]
    roots, pale = [], list[Box]()
    for path in (part for whole in ink.paths for part in _parted(whole)):
        if path.is_pale:
            pale += _straight_lines(path) or []
        elif (straight := _straight_lines(path)) is not None:
            lines += straight
        elif _is_frame(path):
            continue
        elif root := _root(path.outlines, em):
            roots.append(root)
        elif bracket := _bracket(path, em):
            strokes.signs.append(bracket)
        else:
            strokes.shapes.append(path.box)
    for sign, bar in roots:  # MathType draws each a second time, in hairlines
        strokes.shapes = [
            shape for shape in strokes.shapes if not (touch(shape, sign) and shape.right < sign.right + 1)
        ]
        lines = [line for line in lines if not (touch(line, bar, up=0.3) and line.right < bar.right + 1)]
    strokes.signs += [sign for sign, _ in roots]
    lines += [bar for _, bar in roots]
    strokes.bars, strokes.uprights = _bars(lines), _uprights(lines)
    strokes.pale_bars, strokes.pale_uprights = _bars(pale), _uprights(pale)
    return strokes


def drawings(strokes: Strokes) -> list[tuple[Box, int]]:
    """Take out each plot or sketch, with its axes and its grid. Gives its box and the number of its shapes."""
    found: list[Box] = []
    for box in strokes.shapes:
        if min(box.right - box.left, box.top - box.bottom) > _LARGE:
            found = _with(found, box)
    ticks = [upright for upright in strokes.uprights if upright.top - upright.bottom < 7]
    for axis in strokes.bars:
        if axis.right - axis.left > 2 * _LARGE and sum(touch(axis, tick, up=0.5) for tick in ticks) > 2:
            found = _with(found, axis)
    for _ in range(2):
        for box in (*strokes.bars, *strokes.uprights, *strokes.shapes):
            if any(touch(box, other, 2, 2) for other in found):
                found = _with(found, box)
    counted = [(box, sum(touch(box, shape) for shape in strokes.shapes)) for box in found]
    for boxes in (strokes.bars, strokes.uprights, strokes.shapes, strokes.pale_bars, strokes.pale_uprights):
        boxes[:] = [box for box in boxes if not any(touch(box, other) for other in found)]
    return counted


def _with(boxes: list[Box], new: Box) -> list[Box]:
    touching = [box for box in boxes if touch(box, new, 2, 2)]
    return [*(box for box in boxes if box not in touching), around([new, *touching])]


def _parted(path: Path) -> list[Path]:
    """PowerPoint fills both of a matrix's brackets as one path."""
    boxes = list(map(_box, path.outlines))
    if not (path.is_filled and len(boxes) == 2 and all(map(_is_narrow, boxes)) and not touch(boxes[0], boxes[1])):
        return [path]
    return [path._replace(box=box, outlines=[outline]) for box, outline in zip(boxes, path.outlines, strict=True)]


def _straight_lines(path: Path) -> list[Box] | None:
    """None, unless it is all level and upright. A filled rectangle that is not thin is only a background."""
    boxes = [_box(outline) for outline in path.outlines]
    if boxes and all(min(box.right - box.left, box.top - box.bottom) < 1.2 for box in boxes):
        return boxes
    edges = [_box(edge) for outline in path.outlines for edge in pairwise(outline)]
    if path.is_curved or not boxes or any(min(e.right - e.left, e.top - e.bottom) > 0.3 for e in edges):
        return boxes if boxes and not path.is_curved and all(map(_is_thin, boxes)) else None
    if not path.is_filled:
        return edges
    return (
        None
        if any(len(outline) > 6 for outline in path.outlines) and _is_narrow(path.box)
        else list(filter(_is_thin, boxes))
    )


def _is_frame(path: Path) -> bool:
    """A box with round corners."""
    box, points = path.box, [point for outline in path.outlines for point in outline]
    at_corner = (min(x - box.left, box.right - x) < 12 and min(y - box.bottom, box.top - y) < 12 for x, y in points)
    return len(points) > 7 and box.right - box.left > _LARGE and all(at_corner) and not _root(path.outlines, 10)


def _root(outlines: list[list[Point]], em: float) -> tuple[Piece, Box] | None:
    """A tick whose long arm ends in a level bar."""
    if len(points := [point for outline in outlines for point in outline]) < 4:
        return None
    box, (foot, _) = _box(points), min(points, key=lambda point: point[1])
    corner = min(x for x, y in points if y > box.top - 1)
    is_bar = all(y > box.top - 1.5 for x, y in points if x > corner + 2)
    height = box.top - box.bottom
    if not (
        is_bar
        and box.left + 1 < foot < corner + 1 < box.right - 1
        and height > 4
        and corner - box.left < max(height, 12)
    ):
        return None
    sign = Piece("√", box.left, box.bottom, corner, box.top, box.bottom, min(em, height) * 0.8, "drawn")
    return sign, Box(corner, box.top - 0.5, box.right, box.top)


def _bracket(path: Path, em: float) -> Piece | None:
    """Its ink lies mostly on the side away from what it holds."""
    box = path.box
    if not (path.is_filled and path.outlines and _is_narrow(box) and box.top - box.bottom > 1.5 * em):
        return None
    edges = [edge for outline in path.outlines for edge in pairwise([*outline, outline[0]])]
    middle = (box.bottom + box.top) / 2
    level = middle + (box.top - middle) / 5
    crossings = [(x1 + x2) / 2 for (x1, y1), (x2, y2) in edges if min(y1, y2) <= level < max(y1, y2)]
    if not crossings:
        return None
    opens = sum(crossings) / len(crossings) < (box.left + box.right) / 2
    return Piece(("()" if path.is_curved else "[]")[not opens], *box, middle - AXIS * em, em, "drawn")


def _bars(lines: list[Box]) -> list[Box]:
    """The level ones. A table's rules are drawn a cell at a time."""
    bars = [line for line in lines if line.right - line.left > max(line.top - line.bottom, 1.6)]
    joined: list[Box] = []
    for bar in sorted(bars, key=lambda bar: (round((bar.bottom + bar.top) / 2), bar.left)):
        if joined and touch(joined[-1], bar, 0.6, 0.2):
            joined[-1] = around([joined[-1], bar])
        else:
            joined.append(bar)
    return joined


def _uprights(lines: list[Box]) -> list[Box]:
    return list(map(_flipped, _bars(list(map(_flipped, lines)))))


def _flipped(box: Box) -> Box:
    return Box(box.bottom, box.left, box.top, box.right)


def _box(points: list[Point] | tuple[Point, Point]) -> Box:
    xs, ys = zip(*points, strict=True)
    return Box(min(xs), min(ys), max(xs), max(ys))


def _is_thin(box: Box) -> bool:
    return min(box.right - box.left, box.top - box.bottom) < _THIN


def _is_narrow(box: Box) -> bool:
    return box.right - box.left < min(12, (box.top - box.bottom) / 3)
