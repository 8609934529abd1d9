"""How long a hand-in may be."""

from collections.abc import Iterable

from cdtutor.errors import InputError

MOST_TEXT = 1_000_000  # bytes, without pictures
MOST_PAGES = 100
_MOST_MARKUP = 20_000_000


def check_markup(source: str | bytes) -> None:
    """Of a web page or of RTF, without its pictures."""
    if len(source) > _MOST_MARKUP:
        raise InputError("limit.submission")


def check_length(texts: Iterable[str]) -> None:
    if sum(len(text.encode(errors="replace")) for text in texts) > MOST_TEXT:
        raise InputError("limit.submission")
