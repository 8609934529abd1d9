"""Rich Text Format, from WordPad, TextEdit or Word."""

import re

from cdtutor.handins import richtext
from cdtutor.handins.blocks import Block
from cdtutor.handins.limits import check_markup

_UNREAD = re.compile(rb"\{\\(?=mmath\b|object\b|field[^{}]{0,40}\{\\\*\\fldinst[^}]{0,200}\bEQ\b)")
_PICTURE = re.compile(rb"(?<=[0-9a-f]{16})[0-9a-f\r\n]{200,}")
_LOWERED = re.compile(rb"(?<!\\)\\dn[1-9][0-9]*")  # which pandoc takes for plain text
_CODE_PAGE = re.compile(rb"\\ansicpg(932|936|949|950)\b")
_BYTES = re.compile(rb"(\\u-?[0-9]+ ?)?((?:\\'[0-9a-f]{2})+)")


def read(data: bytes) -> list[Block]:
    check_markup(data := _PICTURE.sub(b"", data))
    data = _UNREAD.sub(lambda _: _escaped(richtext.OBJECT) + b"{\\*\\unread\\", data)
    data = _LOWERED.sub(rb"\\sub", data)
    if page := _CODE_PAGE.search(data):
        # Pandoc knows no code page with two bytes to a character.
        data = _BYTES.sub(lambda run: _decoded(run, f"cp{page[1].decode()}"), data.replace(page[0], b"\\ansicpg1252"))
    return richtext.read(data, "rtf", "RTF")


def _decoded(run: re.Match[bytes], encoding: str) -> bytes:
    """Bytes that follow a Unicode character only stand in for it."""
    return (
        run[0] if run[1] else _escaped(bytes.fromhex(run[2].replace(b"\\'", b"").decode()).decode(encoding, "replace"))
    )


def _escaped(text: str) -> bytes:
    return b"{\\uc0 %s}" % b"".join(b"\\u%d " % ord(character) for character in text)
