"""A deck for PowerPoint. pandoc writes the package and the native equations, and then each shape is placed."""

import re
from collections.abc import Iterator, Sequence
from copy import deepcopy
from itertools import groupby
from typing import NamedTuple
from xml.etree.ElementTree import Element, SubElement, fromstring, register_namespace, tostring

from cdtutor.documents.writing.binary import through_pandoc
from cdtutor.documents.writing.writer import Writer
from cdtutor.documents.writing.zipped import unzipped, zipped
from cdtutor.handouts.equations import A14, SPACES, A, M, P, with_plain_twin
from cdtutor.handouts.slides import HEIGHT, WIDTH, Block, Slide

# In EMU, on pandoc's slide of 9,144,000 × 5,143,500.
_LEFT, _TOP, _ACROSS, _DOWN = 432_000, 828_000, 8_280_000, 3_990_000
_DIGIT, _LINE, _GAP = _ACROSS // WIDTH, _DOWN // HEIGHT, 90_000
_TYPE, _CAPTION_TYPE, _CAPTION_HEIGHT = 1600, 1100, 720_000  # type is in hundredths of a point
_TITLE_DIGITS = 62

for _prefix, _space in SPACES.items():
    register_namespace(_prefix, _space)


class _Box(NamedTuple):
    x: float
    y: float
    width: float
    height: float


def powerpoint(frames: str, slides: Sequence[Slide], writer: Writer) -> bytes:
    """`frames` has each slide's title and picture. Its text and tables are converted apart, a slide for each."""
    pieces = "".join(f"# Piece\n\n{source}\n\n" for slide in slides for source in _sources(slide))
    package, scratch = map(unzipped, through_pandoc([frames, pieces], writer.attachments, writer.options))
    converted = (_parsed(scratch[name]) for name in _slide_names(scratch))
    for name, slide in zip(_slide_names(package)[1:], slides, strict=True):
        root = _parsed(package[name])
        _Canvas(root, writer).fill(slide, converted)
        package[name] = tostring(root, "utf-8", xml_declaration=True)
    return zipped(package)


def _parsed(slide: bytes) -> Element:
    """pandoc leaves the prefix of equations undeclared where they stand only in a table."""
    declared = f'<slide xmlns:a14="{SPACES["a14"]}">'.encode()
    return fromstring(declared + re.sub(rb"^<\?xml.*?\?>", b"", slide) + b"</slide>")[0]


def _slide_names(package: dict[str, bytes]) -> list[str]:
    count = sum(bool(re.fullmatch(r"ppt/slides/\w+\.xml", name)) for name in package)
    return [f"ppt/slides/slide{number + 1}.xml" for number in range(count)]


def _pieces(slide: Slide) -> Iterator[list[Block]]:
    """A table is a shape of its own, and the text between tables is one."""
    for is_table, blocks in groupby(slide.blocks, lambda block: block.kind == "table"):
        run = list(blocks)
        yield from ([block] for block in run) if is_table else [run]


def _sources(slide: Slide) -> Iterator[str]:
    yield from ("\n".join(block.source for block in piece) for piece in _pieces(slide))
    if slide.picture and slide.picture.caption:
        yield slide.picture.caption


class _Canvas:
    def __init__(self, root: Element, writer: Writer) -> None:
        self.tree, self.writer = _first(root, f"{P}spTree"), writer
        self.title, self.picture = _first(root, f"{P}txBody"), root.find(f".//{P}pic")
        del self.tree[2:]  # all but the group's own properties
        self.count = 1

    def fill(self, slide: Slide, converted: Iterator[Element]) -> None:
        size = 2200 * min(1, _TITLE_DIGITS / len("".join(self.title.itertext()).encode("gb18030")))
        self.text("title", self.title, _Box(_LEFT, 180_000, _ACROSS, 540_000), max(size, 1400))
        scale, across, y = slide.scale, slide.across * _DIGIT, float(_TOP)
        for piece in _pieces(slide):
            height = scale * _LINE * sum(block.height(slide.across / scale) for block in piece)
            if piece[0].kind == "table":
                wide = piece[0].width * scale * _DIGIT
                box = _Box(_LEFT + (across - wide) / 2, y, wide, height - 0.4 * _LINE)
                self.table(_first(next(converted), f"{P}graphicFrame"), box, 0.9 * scale * _TYPE)
            else:
                self.text("body", _body(next(converted)), _Box(_LEFT, y, across, height), scale * _TYPE)
            y += height
        if slide.picture:
            beside = _Box(_LEFT + across + _GAP, _TOP, _ACROSS - across - _GAP, _DOWN)
            room = beside if slide.is_beside else _Box(_LEFT, y, _ACROSS, _TOP + _DOWN - y)
            caption = _CAPTION_HEIGHT * bool(slide.picture.caption) / (1 if slide.is_beside else 2)
            bottom = self.place_picture(room._replace(height=room.height - caption))
            if caption:
                self.text("caption", _body(next(converted)), room._replace(y=bottom, height=caption), _CAPTION_TYPE)
        self.add(self.shape("number", _Box(_LEFT + _ACROSS - 720_000, 4_830_000, 720_000, 240_000), 1000))

    def shape(self, kind: str, box: _Box, size: float) -> Element:
        layout = self.writer.template("slides/pptx.j2")
        return fromstring(layout.shape(kind, [round(n) for n in box], _half_points(size), SPACES))

    def text(self, kind: str, body: Element, box: _Box, size: float) -> None:
        shape = self.shape(kind, box, size)
        _first(shape, f"{P}txBody").extend(body.findall(f"{A}p"))
        self.add(_sized(shape, size))

    def table(self, frame: Element, box: _Box, size: float) -> None:
        _first(frame, f"{P}nvPr").clear()  # it fills no placeholder
        _move(_first(frame, f"{P}xfrm"), box)
        columns, rows = list(frame.iter(f"{A}gridCol")), list(frame.iter(f"{A}tr"))
        total = sum(int(column.attrib["w"]) for column in columns)
        for column in columns:
            column.set("w", str(round(box.width * int(column.attrib["w"]) / total)))
        for row in rows:
            row.set("h", str(round(box.height / len(rows))))
        for cell in frame.iter(f"{A}tc"):  # with margins, small type would not make the rows any lower
            cell[:] = [*cell.findall(f"{A}txBody"), Element(f"{A}tcPr", marT="0", marB="0", anchor="ctr")]
        self.add(_sized(frame, size))

    def place_picture(self, room: _Box) -> float:
        """As large as it fits. Gives where it ends."""
        assert self.picture is not None
        place = _first(self.picture, f"{A}xfrm")
        width, height = (int(place[1].attrib[side]) for side in ("cx", "cy"))
        factor = min(room.width / width, room.height / height)
        _move(place, _Box(room.x + (room.width - factor * width) / 2, room.y, factor * width, factor * height))
        self.add(self.picture)
        return room.y + factor * height

    def add(self, shape: Element) -> None:
        self.count += 1
        _first(shape, f"{P}cNvPr").set("id", str(self.count))
        self.tree.append(shape if shape.find(f".//{A14}m") is None else with_plain_twin(shape))


def _first(parent: Element, tag: str) -> Element:
    return next(parent.iter(tag))


def _body(piece: Element) -> Element:
    return list(piece.iter(f"{P}txBody"))[1]  # after the title


def _move(place: Element, box: _Box) -> None:
    x, y, width, height = (str(round(n)) for n in box)
    place[0].attrib, place[1].attrib = {"x": x, "y": y}, {"cx": width, "cy": height}


def _half_points(size: float) -> str:
    return str(int(size // 50 * 50))


def _sized(shape: Element, size: float) -> Element:
    """Each run says its size, since the cells of a table inherit none."""
    font = Element(f"{A}rPr")
    SubElement(font, f"{A}latin", typeface="Cambria Math")
    for run in shape.iter(f"{M}r"):
        run.insert(len(run) - 1, deepcopy(font))  # just before its text
    for properties in shape.iter(f"{A}rPr"):
        properties.set("sz", _half_points(size))
    return shape
