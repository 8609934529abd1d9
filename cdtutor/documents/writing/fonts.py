"""Finding a font that has the characters. A row of boxes is never an answer."""

import re
from functools import cache
from pathlib import Path
from typing import Any

from cdtutor.errors import InputError

# Chinese families of Linux, macOS and Windows, best first.
CHINESE = (
    "Noto Serif CJK SC",
    "Source Han Serif SC",
    "Songti SC",
    "SimSun",
    "Noto Sans CJK SC",
    "PingFang SC",
    "Microsoft YaHei",
    "WenQuanYi Zen Hei",
)
_LIKELY = re.compile(
    r"(?i)serifcjk-regular|songti|simsun|cjk.*regular|sourcehan|cjk|pingfang|msyh|simhei|wqy|hiragino|droidsansfallback"
)


def _face(file: str) -> Any:
    from matplotlib.ft2font import FT2Font

    try:
        return FT2Font(file)
    except RuntimeError, OSError:
        return None


def family_in(file: str) -> str:
    if (face := _face(file)) is None:
        raise InputError("font.not-found", font=file)
    return str(face.family_name)


@cache
def font_for(text: str, wanted: str | None) -> str | None:
    """The file of a font for a figure's words, or None if matplotlib's own has them all."""
    if not (needed := [character for character in text if ord(character) > 0x24F]):
        return None
    from matplotlib.font_manager import findSystemFonts

    own = [wanted] if wanted and Path(wanted).is_file() else []
    files = sorted(
        findSystemFonts(), key=lambda file: (not _LIKELY.search(file), "Regular" not in file, "Serif" not in file, file)
    )
    for file in (*own, *files):
        if (face := _face(file)) and all(face.get_char_index(ord(character)) for character in needed):
            return file
    raise InputError("font.missing-glyph", text=needed[0])
