"""Everything that is printed on a page, from pdfium."""

import ctypes
import math
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import groupby, pairwise
from operator import attrgetter
from typing import Any, NamedTuple

import pypdfium2.raw as pdfium

from cdtutor.errors import InputError
from cdtutor.handins.blocks import Box
from cdtutor.handins.pdf.characters import character, is_words_equation, named
from cdtutor.handins.pdf.fonts import respell_bitmaps, verify
from cdtutor.handins.pdf.pieces import AXIS, UNKNOWN, Piece, touch

Point = tuple[float, float]
_MOST_POINTS = 400  # a longer path is a plot or a pen's stroke, and its box says enough
_LONGEST_GLYPH = 40  # ems
_PALE = 215  # of 255, in each of red, green and blue
_PICTURES = (pdfium.FPDF_PAGEOBJ_IMAGE, pdfium.FPDF_PAGEOBJ_SHADING)
_WRITTEN_ON = (pdfium.FPDF_ANNOT_INK, pdfium.FPDF_ANNOT_FREETEXT, pdfium.FPDF_ANNOT_STAMP)


class Matrix(NamedTuple):
    a: float = 1
    b: float = 0
    c: float = 0
    d: float = 1
    e: float = 0
    f: float = 0

    def point(self, x: float, y: float) -> Point:
        return self.a * x + self.c * y + self.e, self.b * x + self.d * y + self.f

    def box(self, left: float, bottom: float, right: float, top: float) -> Box:
        (x1, y1), (x2, y2) = self.point(left, bottom), self.point(right, top)
        return Box(min(x1, x2), min(y1, y2), max(x1, x2), max(y1, y2))

    def after(self, inner: Matrix) -> Matrix:
        linear = self._replace(e=0, f=0)
        return Matrix(*linear.point(inner.a, inner.b), *linear.point(inner.c, inner.d), *self.point(inner.e, inner.f))


TURNS = (Matrix(), Matrix(0, -1, 1, 0), Matrix(-1, 0, 0, -1), Matrix(0, 1, -1, 0))  # by quarters, clockwise


class Path(NamedTuple):
    box: Box
    outlines: list[list[Point]]  # none, if it is too long
    is_curved: bool
    is_filled: bool
    is_pale: bool  # a background, or the gap between shaded cells


@dataclass
class Ink:
    """The page is turned so that most of its text is upright."""

    turn: int
    paper: Box
    glyphs: list[Piece] = field(default_factory=list)
    paths: list[Path] = field(default_factory=list)
    images: list[Box] = field(default_factory=list)
    slanted: list[Box] = field(default_factory=list)  # text that runs another way
    unnamed: list[Box] = field(default_factory=list)  # glyphs for which pdfium gives no character


class _Style(NamedTuple):
    font: str
    face: int  # the font's address, since it may have no name
    size: float
    turn: int | None
    slant: float  # of upright letters that are made to lean


class _Character(NamedTuple):
    address: int  # of its object
    style: _Style
    code: int
    is_mapped: bool
    text: str
    origin: Point
    box: Box  # of its ink
    room: Box


def ink_of(page: Any) -> Ink:
    paper = Box(*page.get_bbox())
    objects = list(_objects(page.raw, pdfium.FPDFPage_CountObjects, pdfium.FPDFPage_GetObject, Matrix()))
    seen = _seen_text(objects, paper)
    blank = _white_on_white(objects)
    characters = [each for each in _characters(page.get_textpage(), seen) if each.address not in blank]
    turns = Counter(style.turn for _, style, *_ in characters if style.turn is not None)
    turn = TURNS[quarters := max(turns, key=turns.__getitem__, default=0)]
    ink = Ink(quarters, turn.box(*paper))
    _add_glyphs(ink, characters, paper)
    unnamed = seen.keys() - {address for address, *_ in characters}
    for raw, kind, outer in objects:
        if _address(raw) in unnamed:
            box = turn.box(*_bounds(raw, outer))
            ink.unnamed += [box] * (box.top - box.bottom > 0.3 and _area(box) > 0.3)
        elif kind == pdfium.FPDF_PAGEOBJ_IMAGE:
            ink.images.append(turn.box(*_bounds(raw, outer)))
        elif kind == pdfium.FPDF_PAGEOBJ_PATH and (path := _path(raw, turn.after(outer), ink.paper)):
            ink.paths.append(path)
    ink.images += [turn.box(*box) for box in _written_on(page.raw)]
    return ink


def _objects(holder: Any, count: Any, get: Any, outer: Matrix) -> Iterator[tuple[Any, int, Matrix]]:
    for index in range(count(holder)):
        raw = get(holder, index)
        if (kind := pdfium.FPDFPageObj_GetType(raw)) == pdfium.FPDF_PAGEOBJ_FORM:
            inner = outer.after(_matrix(raw))
            yield from _objects(raw, pdfium.FPDFFormObj_CountObjects, pdfium.FPDFFormObj_GetObject, inner)
        else:
            yield raw, kind, outer


def _seen_text(objects: list[tuple[Any, int, Matrix]], paper: Box) -> dict[int, Matrix]:
    """A scanner's guess at the handwriting is invisible, or lies under the scan."""
    seen = {}
    for raw, kind, outer in objects:
        if kind == pdfium.FPDF_PAGEOBJ_TEXT:
            if pdfium.FPDFTextObj_GetTextRenderMode(raw) != pdfium.FPDF_TEXTRENDERMODE_INVISIBLE:
                seen[_address(raw)] = outer
        elif kind == pdfium.FPDF_PAGEOBJ_IMAGE and _area(_bounds(raw, outer)) > 0.9 * _area(paper):
            seen.clear()
    return seen


def _white_on_white(objects: list[tuple[Any, int, Matrix]]) -> set[int]:
    """Such text is not read. It is left unaccounted for, in case it does show."""
    white, backgrounds = [], []
    for raw, kind, outer in objects:
        is_dark = kind in _PICTURES or _shows(pdfium.FPDFPageObj_GetFillColor, raw)
        if kind == pdfium.FPDF_PAGEOBJ_TEXT:
            white += [] if is_dark else [(_address(raw), _bounds(raw, outer))]
        elif is_dark:
            backgrounds.append((raw, outer))
    boxes = [_bounds(*background) for background in backgrounds if white]
    return {address for address, box in white if not any(touch(box, other) for other in boxes)}


def _characters(text: Any, seen: dict[int, Matrix]) -> Iterator[_Character]:
    raw, styles, high = text.raw, dict[int, _Style](), 0
    x, y, left, right, bottom, top = (ctypes.c_double() for _ in range(6))
    room = pdfium.FS_RECTF()
    for index in range(text.count_chars()):
        code = pdfium.FPDFText_GetUnicode(raw, index)
        if 0xD800 <= code < 0xDC00:
            high = code
            continue
        if 0xDC00 <= code < 0xE000 and high:
            code = 0x10000 + (high - 0xD800) * 0x400 + code - 0xDC00
        owner = pdfium.FPDFText_GetTextObject(raw, index)
        if (
            not owner
            or (address := _address(owner)) not in seen
            or (code <= 32 and pdfium.FPDFText_IsGenerated(raw, index))
        ):
            continue
        style = styles.get(address) or styles.setdefault(address, _style(raw, index, owner))
        pdfium.FPDFText_GetCharOrigin(raw, index, x, y)
        pdfium.FPDFText_GetCharBox(raw, index, left, right, bottom, top)
        pdfium.FPDFText_GetLooseCharBox(raw, index, room)
        is_mapped = code > 0 and not pdfium.FPDFText_HasUnicodeMapError(raw, index)
        box = Box(left.value, bottom.value, right.value, top.value)
        if max(box.top - box.bottom, box.right - box.left) > _LONGEST_GLYPH * style.size:
            box = _clipped(box, owner, seen[address])  # as MathJax makes the middle of a tall bracket
            y.value = (box.bottom + box.top) / 2 - AXIS * style.size
        yield _Character(
            address,
            style,
            code := min(code, 0x10FFFF),
            is_mapped,
            character(code, style.font, is_mapped),
            (x.value, y.value),
            box,
            Box(room.left, room.bottom, room.right, room.top),
        )


def _style(text: Any, index: int, owner: Any) -> _Style:
    name, matrix = ctypes.create_string_buffer(128), pdfium.FS_MATRIX()
    pdfium.FPDFText_GetFontInfo(text, index, name, len(name), None)
    pdfium.FPDFText_GetMatrix(text, index, matrix)
    # A stretched bracket keeps its width, and a stretched accent its height.
    scale = min(math.hypot(matrix.a, matrix.b), math.hypot(matrix.c, matrix.d))
    quarters = math.atan2(matrix.b, matrix.a) / (math.pi / 2)
    turn = round(quarters) % 4 if abs(quarters - round(quarters)) < 0.01 else None
    font = name.value.decode(errors="replace").rpartition("+")[2]
    size = max(abs(pdfium.FPDFText_GetFontSize(text, index)) * scale, 0.1)
    slant = (matrix.a * matrix.c + matrix.b * matrix.d) / (matrix.a * matrix.d - matrix.b * matrix.c or 1)
    return _Style(font, _address(pdfium.FPDFTextObj_GetFont(owner)), size, turn, slant)


def _glyphs(characters: list[_Character], paper: Box) -> Iterator[_Character]:
    """One glyph may stand for several characters, as a ligature does."""
    shown = (each for each in characters if each.text and touch(each.box, paper))
    for _, (first, *more) in groupby(shown, attrgetter("address", "origin", "box")):
        if not more:
            yield first
            continue
        rest, whole = "".join(each.text for each in more), "".join(chr(each.code) for each in (first, *more))
        if is_words_equation(first.style.font) and first.text != " " and rest.isalnum():
            raise InputError("handins:false-map")
        if whole.startswith("\\") or whole.strip() in ("-", "|"):
            yield first._replace(text=named(whole))
        else:
            is_phrase = first.text == " " or len(rest) > 2  # LibreOffice maps a glyph to all that first followed it
            yield first if is_phrase else first._replace(text=first.text + rest)


def _add_glyphs(ink: Ink, characters: list[_Character], paper: Box) -> None:
    turn, space = TURNS[ink.turn], None
    edge, fonts = ink.paper.right, defaultdict[int, dict[Piece, int]](dict)
    for _, style, code, _, text, origin, box, room in _glyphs(characters, paper):
        if ink.turn:
            origin, box, room = turn.point(*origin), turn.box(*box), turn.box(*room)
        if style.slant > 0:
            room = room._replace(right=room.right - style.slant * (room.top - origin[1]))
        height = (box.top - box.bottom) / style.size
        if text == " " and 0.03 < height < 0.1 and box.bottom > origin[1] + style.size / 2:
            text = "\N{COMBINING OVERLINE}"  # which Word maps to a space
        if style.turn != ink.turn:
            ink.slanted += [box] * (text != " ")
        elif text == " ":
            space = room
            ink.unnamed += [box] * (height > 0.03 and _area(box) > 0.3)
        else:
            left, right = (origin[0], room.right) if room.right > origin[0] + 0.1 else (box.left, box.right)
            is_false = text == "!" and is_words_equation(style.font) and box.right - box.left > style.size / 5
            is_cut_off = right > edge - 0.7 * style.size  # the rest of its line is beyond the paper
            text = UNKNOWN if is_false else text + UNKNOWN * is_cut_off
            spaced = space is not None and abs(space.right - left) < style.size
            font, order = style.font or UNKNOWN, len(ink.glyphs)
            ink.glyphs.append(Piece(text, left, box.bottom, right, box.top, origin[1], style.size, font, spaced, order))
            fonts[style.face][ink.glyphs[-1]], space = code, None
    for before, glyph in pairwise(ink.glyphs):
        is_small = before.size > 1.1 * glyph.size or (before.trails and before.size > 0.9 * glyph.size)
        glyph.trails = is_small and touch(before, glyph, 0.35 * glyph.size, glyph.size)
    bitmaps = {each.style.face for each in characters if not each.is_mapped and not each.style.font}
    for face, glyphs in fonts.items():
        verify(glyphs, face in bitmaps)
    respell_bitmaps([glyph for glyph in ink.glyphs if glyph.font == UNKNOWN])


def _path(raw: Any, outer: Matrix, paper: Box) -> Path | None:
    fill, stroke = ctypes.c_int(), ctypes.c_int()
    pdfium.FPDFPath_GetDrawMode(raw, fill, stroke)
    is_filled = bool(fill.value) and _shows(pdfium.FPDFPageObj_GetFillColor, raw)
    is_stroked = bool(stroke.value) and _shows(pdfium.FPDFPageObj_GetStrokeColor, raw)
    is_pale, box = not (is_filled or is_stroked), _bounds(raw, outer)
    if not touch(box, paper):
        return None
    count = pdfium.FPDFPath_CountSegments(raw)
    segments = [pdfium.FPDFPath_GetPathSegment(raw, index) for index in range(count if count <= _MOST_POINTS else 0)]
    kinds = [pdfium.FPDFPathSegment_GetType(segment) for segment in segments]
    matrix, outlines = outer.after(_matrix(raw)), list[list[Point]]()
    # A browser draws a root's bar thousands of points long, and clips it.
    edge = min(paper.right, _clipped(box, raw, outer).right) if box.right > paper.right else paper.right
    for kind, segment in zip(kinds, segments, strict=True):
        if kind == pdfium.FPDF_SEGMENT_MOVETO or not outlines:
            outlines.append([])
        x, y = matrix.point(*_point(segment))
        outlines[-1].append((min(x, edge), y))
    box, is_curved = box._replace(right=min(box.right, edge)), pdfium.FPDF_SEGMENT_BEZIERTO in kinds
    return Path(box, outlines, is_curved, not stroke.value if is_pale else not is_stroked, is_pale)


def _clipped(box: Box, raw: Any, outer: Matrix) -> Box:
    clip = pdfium.FPDFPageObj_GetClipPath(raw)
    for path in range(pdfium.FPDFClipPath_CountPaths(clip)):
        segments = range(pdfium.FPDFClipPath_CountPathSegments(clip, path))
        if points := [outer.point(*_point(pdfium.FPDFClipPath_GetPathSegment(clip, path, i))) for i in segments]:
            xs, ys = zip(*points, strict=True)
            box = Box(max(box.left, min(xs)), max(box.bottom, min(ys)), min(box.right, max(xs)), min(box.top, max(ys)))
    return box


def _shows(get_colour: Any, raw: Any) -> bool:
    red, green, blue, opacity = colour = [ctypes.c_uint() for _ in range(4)]
    return not get_colour(raw, *colour) or (opacity.value > 0 and min(red.value, green.value, blue.value) < _PALE)


def _written_on(page: Any) -> Iterator[Box]:
    """What was added in a viewer, with a pen or in a box."""
    for index in range(pdfium.FPDFPage_GetAnnotCount(page)):
        note, box = pdfium.FPDFPage_GetAnnot(page, index), pdfium.FS_RECTF()
        if pdfium.FPDFAnnot_GetSubtype(note) in _WRITTEN_ON and pdfium.FPDFAnnot_GetRect(note, box):
            yield Box(box.left, box.bottom, box.right, box.top)
        pdfium.FPDFPage_CloseAnnot(note)


def _point(segment: Any) -> Point:
    x, y = ctypes.c_float(), ctypes.c_float()
    pdfium.FPDFPathSegment_GetPoint(segment, x, y)
    return x.value, y.value


def _bounds(raw: Any, outer: Matrix) -> Box:
    sides = [ctypes.c_float() for _ in range(4)]
    pdfium.FPDFPageObj_GetBounds(raw, *sides)
    return outer.box(*(side.value for side in sides))


def _matrix(raw: Any) -> Matrix:
    pdfium.FPDFPageObj_GetMatrix(raw, matrix := pdfium.FS_MATRIX())
    return Matrix(matrix.a, matrix.b, matrix.c, matrix.d, matrix.e, matrix.f)


def _address(raw: Any) -> int:
    return ctypes.addressof(raw.contents)


def _area(box: Box) -> float:
    return (box.right - box.left) * (box.top - box.bottom)
