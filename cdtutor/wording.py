"""Catalogues of whole sentences with named slots: a folder for each language, a file for each topic."""

import tomllib
from functools import cache
from importlib.resources import files
from pathlib import Path
from typing import Any

TEMPLATES = Path(str(files("cdtutor_templates")))
LANGUAGES = tuple(sorted(folder.name for folder in (TEMPLATES / "wording").iterdir()))


@cache
def catalogue(lang: str, topic: str) -> dict[str, str]:
    """The sentences of one topic. A TOML table gives its keys a dotted prefix."""
    return sentences((TEMPLATES / "wording" / lang / f"{topic}.toml").read_text("utf-8"))


def sentences(toml: str) -> dict[str, str]:
    return _flatten(tomllib.loads(toml), "")


def _flatten(table: dict[str, Any], prefix: str) -> dict[str, str]:
    flat: dict[str, str] = {}
    for key, value in table.items():
        flat |= _flatten(value, f"{prefix}{key}.") if isinstance(value, dict) else {prefix + key: value}
    return flat
