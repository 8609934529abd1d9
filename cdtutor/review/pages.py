"""A hand-in's pages and photos, drawn afresh, so that the browser never opens a file that a student made."""

import io
import re
import zipfile
import zlib
from base64 import b64decode
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from typing import NamedTuple

import pypdfium2
from pi_heif import register_heif_opener
from PIL import ExifTags, Image, ImageOps

from cdtutor.handins.blocks import Box
from cdtutor.handins.limits import MOST_PAGES
from cdtutor.handins.pdf.ink import TURNS
from cdtutor.handins.reading import format_of

register_heif_opener()

_FORMATS = ("JPEG", "PNG", "GIF", "BMP", "TIFF", "WEBP", "HEIF", "AVIF")  # not EPS, which would start Ghostscript
_SIDE = 2000  # pixels; a page at 170 to the inch
_LARGEST_MEMBER = 30_000_000
_MEMBER = re.compile(r"(?i)(?:\w+/media|Pictures)/.*\.(?:png|jpe?g|jfif|gif|bmp|tiff?|webp|hei[cf])")
_BASE64 = re.compile(rb"(?:iVBORw0KGgo|/9j/)(?:[A-Za-z0-9+/\r\n]++|\\n(?:\",\s*\")?)++")
_HEXADECIMAL = re.compile(rb"(?i)(?<![0-9a-f])(?:89504e47|ffd8ff)[0-9a-f\s]++")
_FAULTS = (OSError, ValueError, SyntaxError, EOFError, RuntimeError, Image.DecompressionBombError)


class Page(NamedTuple):
    """Its size as it is shown. One of a PDF knows its `paper`, and by how many quarters that is turned."""

    width: float
    height: float
    paper: Box | None = None
    turn: int = 0

    def place(self, box: Box) -> tuple[float, float, float, float]:
        """Left, top, width and height, as shares of the page."""
        assert self.paper
        line, paper = TURNS[self.turn].box(*box), TURNS[self.turn].box(*self.paper)
        across, down = paper.right - paper.left, paper.top - paper.bottom
        left, top = (line.left - paper.left) / across, (paper.top - line.top) / down
        return left, top, (line.right - line.left) / across, (line.top - line.bottom) / down


def pages_of(data: bytes, name: str) -> list[Page]:
    """A PDF's pages, or else the pictures that a file is or holds. What is damaged has none."""
    if format_of(data, name) != "pdf":
        return [Page(*_upright_size(picture)) for picture in islice(_pictures(data, name), MOST_PAGES)]
    with suppress(pypdfium2.PdfiumError), pypdfium2.PdfDocument(data) as document:
        return [
            Page(page.get_width(), page.get_height(), Box(*page.get_bbox()), page.get_rotation() // 90)
            for page in islice(document, MOST_PAGES)
        ]
    return []


def drawn(data: bytes, name: str, index: int) -> bytes | None:
    """One of those, as a JPEG."""
    with suppress(*_FAULTS, StopIteration):
        picture = _printed(data, index) if format_of(data, name) == "pdf" else _photo(data, name, index)
        picture.save(result := io.BytesIO(), "JPEG", quality=88)
        return result.getvalue()
    return None


def _printed(data: bytes, index: int) -> Image.Image:
    with pypdfium2.PdfDocument(data) as document:
        document.init_forms()
        page = document[index]
        picture: Image.Image = page.render(scale=_SIDE / max(page.get_size())).to_pil()
        return picture.convert("RGB")


def _photo(data: bytes, name: str, index: int) -> Image.Image:
    picture = next(islice(_pictures(data, name), index, None))
    # A long screenshot keeps its width. Halving is quick, and a phone's photo needs no more.
    times = max(min(picture.size) * 4 // (3 * _SIDE), 1)
    size = picture.width // times, picture.height // times
    picture.draft("RGB", size)
    if picture.has_transparency_data:  # a tablet's ink, with no paper under it
        picture.load()
        paper = Image.new("RGBA", picture.size, "white")
        paper.info = picture.info
        paper.alpha_composite(picture.convert("RGBA"))
        picture = paper
    picture = picture.convert("RGB")
    return ImageOps.exif_transpose(picture.reduce(max(picture.width // size[0], 1)))


def _upright_size(picture: Image.Image) -> tuple[int, int]:
    # Asked for its tags, a PNG would be decoded whole.
    is_on_its_side = "exif" in picture.info and picture.getexif().get(ExifTags.Base.Orientation, 1) > 4
    return (picture.height, picture.width) if is_on_its_side else picture.size


def _pictures(data: bytes, name: str) -> Iterator[Image.Image]:
    for content in [data] if format_of(data, name) == "picture" else _embedded(data):
        with suppress(*_FAULTS):
            picture = Image.open(io.BytesIO(content), formats=_FORMATS)
            for frame in range(getattr(picture, "n_frames", 1) if picture.format == "TIFF" else 1):
                picture.seek(picture.tell() + bool(frame))
                yield picture


def _embedded(data: bytes) -> Iterator[bytes]:
    """Word, Excel and OpenDocument zip their pictures, notebooks and web pages spell them in base 64, RTF in 16."""
    with suppress(zipfile.BadZipFile, zlib.error, *_FAULTS):
        if data.startswith(b"PK"):
            archive = zipfile.ZipFile(io.BytesIO(data))
            for member in sorted(filter(_MEMBER.fullmatch, archive.namelist()), key=_counted):
                with archive.open(member) as file:
                    yield file.read(_LARGEST_MEMBER)
        elif data.startswith(rb"{\rtf"):
            yield from (bytes.fromhex("".join(found[0].decode().split())) for found in _HEXADECIMAL.finditer(data))
        else:
            yield from (b64decode(found[0].replace(rb"\n", b"") + b"==") for found in _BASE64.finditer(data))


def _counted(member: str) -> int:
    """image2 comes before image10. Names that are not counted stay in their order."""
    return int(found[1]) if (found := re.search(r"/image([0-9]{1,6})\.", member)) else 0
