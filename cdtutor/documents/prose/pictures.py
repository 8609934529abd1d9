"""A teacher's picture, from the folder of the file that names it."""

import io
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from PIL import Image, ImageOps

from cdtutor.errors import InputError
from cdtutor.files import read_bytes

_KINDS = ("PNG", "JPEG", "GIF", "BMP", "TIFF", "WEBP")
_MOST_PIXELS = 2000  # along a side, which is 300 dpi across a page
_PAGE_PIXELS = 620  # a smaller picture is not stretched to the page's width
_TALLEST = 0.46  # of the page's width: under a third of its height, so that it never leaves that much empty


class Picture(NamedTuple):
    """`kind` is its suffix, and `share` how much of the page's width it takes."""

    content: bytes
    kind: str
    share: float


def read_picture(name: str, folder: Path | None) -> Picture:
    if folder is None:
        raise InputError("exam:fault.no-folder", name=name)
    file = folder / name.replace("\\", "/").replace("\0", "")
    if "://" in name or not file.resolve().is_relative_to(folder.resolve()):
        raise InputError("exam:fault.outside", name=name)
    try:
        return _for_print(read_bytes(file))
    except OSError, ValueError, SyntaxError, Image.DecompressionBombError:
        if not file.is_file():
            raise InputError("exam:fault.no-picture", name=name) from None
        raise InputError("exam:fault.not-a-picture", name=name) from None


@lru_cache(maxsize=16)  # every student's sheet may have it
def _for_print(data: bytes) -> Picture:
    """Upright, and as a PNG or JPEG, which every format takes. A photo's place and time are left behind."""
    original = Image.open(io.BytesIO(data), formats=_KINDS)
    is_photo = original.format in ("JPEG", "MPO")
    image = ImageOps.exif_transpose(original).convert("RGB" if is_photo else "RGBA")
    image.thumbnail((_MOST_PIXELS, _MOST_PIXELS))
    image.info.clear()
    image.save(content := io.BytesIO(), "JPEG" if is_photo else "PNG", quality=90)
    share = min(1, image.width / _PAGE_PIXELS, _TALLEST * image.width / image.height)
    return Picture(content.getvalue(), "jpg" if is_photo else "png", max(round(share, 2), 0.01))
