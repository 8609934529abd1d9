"""Bad input, as a page says it: by the labels of its fields, with no word of flags, keys or installing."""

from typing import Any

from cdtutor.errors import InputError
from cdtutor.wording import catalogue

_MISSING = {"key.no-objective": "objective", "key.no-start": "start"}


def as_on_a_page(error: InputError, lang: str) -> dict[str, Any]:
    """The sentence, the field that it belongs beside, and any place in what was typed there."""
    place = error.place
    key, _, part = (place.key or _MISSING.get(error.key, "")).partition(": ")
    sentence = _sentence(error, lang)
    return {
        "error": f"{part}: {sentence}" if part else sentence,
        "key": key or None,
        "formula": place.formula,
        "column": place.column,
    }


def _sentence(error: InputError, lang: str) -> str:
    """web.toml rewords some messages. There {field[start]} is a field's label."""
    words = catalogue(lang, "web")
    pattern = words.get(f"error.{error.key.replace(':', '.')}") or error.pattern(lang)
    labels = {name.removeprefix("key."): label for name, label in words.items() if name.startswith("key.")}
    slots: dict[str, Any] = {**error.slots(lang), "field": labels}
    is_word = pattern.partition(" ")[0].isalpha() and pattern[1:2].isascii() and not pattern.startswith("f ")
    return (pattern[0].upper() + pattern[1:] if is_word and pattern[0].isascii() else pattern).format_map(slots)
