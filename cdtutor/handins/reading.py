"""Any file that was handed in, as blocks. Each reader is loaded only when its format comes."""

import re
from functools import partial
from pathlib import PurePath

from cdtutor.confinement import confined
from cdtutor.errors import InputError
from cdtutor.files import decode
from cdtutor.handins import text
from cdtutor.handins.blocks import Block, Line, Picture, Place
from cdtutor.handins.limits import MOST_TEXT, check_length
from cdtutor.handins.torn import doubt_torn
from cdtutor.sheets import check_archive

# A file's first bytes outrank its name, which may have been changed or lost.
_SIGNATURES = {
    "pdf": rb"\s*%PDF-[12]",
    "rtf": rb"\{\\rtf",
    "picture": rb"\xff\xd8\xff|\x89PNG|GIF8[79]a|II\*\0|MM\0\*|RIFF....WEBP|....ftyp(?:hei|hev|mif1|avif)",
    "odt": rb"PK.{28}mimetypeapplication/vnd.oasis.opendocument.text",
    "ods": rb"PK.{28}mimetypeapplication/vnd.oasis.opendocument.spreadsheet",
}
_MAIN_PARTS = {"docx": b"word/document.xml", "xlsx": b"xl/workbook.xml"}  # a zip lists its parts at its end
_SUFFIXES = {
    "pdf": "pdf",
    "docx": "docx docm dotx",
    "odt": "odt",
    "xlsx": "xlsx xlsm",
    "xls": "xls",
    "ods": "ods",
    "ipynb": "ipynb",
    "html": "html htm xhtml",
    "typst": "typ",
    "picture": "jpg jpeg jfif png gif bmp tif tiff webp heic heif avif svg",
    "text": "txt text md markdown tex csv tsv",
}
# The kinds that are not read. Each has its advice in handins.toml.
_OTHERS = {
    "old-word": "doc dot wps",
    "apple": "pages numbers key",
    "slides": "ppt pptx odp dps",
    "archive": "zip rar 7z tar gz tgz bz2 xz",
    "worksheet": "mlx nb mw xmcd mcdx ggb one xopp goodnotes note et",
    "link": "url lnk webloc gdoc gsheet",
    "recording": "mp4 mov avi mkv webm mp3 m4a wav",
}
_KINDS = {
    "pdf": "PDF",
    "docx": "Word",
    "odt": "OpenDocument",
    "rtf": "RTF",
    "xlsx": "Excel",
    "ipynb": "Jupyter",
    "html": "HTML",
}
_LIGHT = 200_000  # bytes
_CONTROLS = re.compile(rb"[\x01-\x08\x0e-\x1a\x1c-\x1f]")


def read(data: bytes, name: str, encoding: str | None = None) -> list[Block]:
    """A PDF is always read under the caps, and any other document once it is large enough to need them."""
    reader, kind = partial(_checked, name=name, encoding=encoding), _KINDS.get(format_of(data, name))
    if kind and data and (kind == "PDF" or _size(data, kind) > _LIGHT):
        return confined(reader, data, kind)
    return reader(data)


def _size(data: bytes, kind: str) -> int:
    return check_archive(data, kind) if data.startswith(b"PK") else len(data)


def _checked(data: bytes, name: str, encoding: str | None) -> list[Block]:
    blocks = _blocks(data, name, encoding)
    check_length(line.text for block in blocks for line in block.lines)
    return doubt_torn(blocks)


def format_of(data: bytes, name: str) -> str:
    """Empty if nothing tells it."""
    suffix = PurePath(name).suffix[1:].lower()
    by_content = (format for format, start in _SIGNATURES.items() if re.match(start, data[:100], re.DOTALL))
    by_name = (format for format, suffixes in (_SUFFIXES | _OTHERS).items() if suffix in suffixes.split())
    by_part = (format for format, part in _MAIN_PARTS.items() if data.startswith(b"PK") and part in data[-65536:])
    found = next(by_content, "") or next(by_name, "")
    return found if found in ("archive", "slides") else next(by_part, found)  # those two may hold a document


def _blocks(data: bytes, name: str, encoding: str | None) -> list[Block]:
    suffix = PurePath(name).suffix.lower()
    match format_of(data, name) if data else "text":
        case "picture":
            return [Picture((Line("", Place(1, "page", 1, 1)),))]
        case "pdf":
            from cdtutor.handins.pdf import document

            return document.read(data)
        case "docx":
            from cdtutor.handins import word

            return word.read(data)
        case "odt":
            from cdtutor.handins import opendocument

            return opendocument.read(data)
        case "rtf":
            from cdtutor.handins import rtf

            return rtf.read(data)
        case "xlsx" | "xls" | "ods" as format:
            from cdtutor.handins import spreadsheet

            return spreadsheet.read(data, format)
        case "ipynb":
            from cdtutor.handins import notebook

            return notebook.read(decode(data, encoding))
        case "html":
            from cdtutor.handins import html

            return html.read(decode(data, encoding))
        case "typst":
            from cdtutor.handins import richtext

            return richtext.read(_text(data, encoding).encode(), "typst", "Typst")
        case other if other in _OTHERS:
            raise InputError(f"handins:kind.{other}", suffix=suffix)
        case "" if _CONTROLS.search(data[:4096]) and not data.startswith((b"\xff\xfe", b"\xfe\xff")):
            raise InputError("handins:kind.unknown" if suffix else "handins:kind.nameless", suffix=suffix)
    return text.read(_text(data, encoding))


def _text(data: bytes, encoding: str | None) -> str:
    if len(data) > 4 * MOST_TEXT:  # in any encoding
        raise InputError("limit.submission")
    check_length([source := decode(data, encoding)])
    return source
