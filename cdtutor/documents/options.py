"""How a document is to look. `--help` reads this, so no SymPy."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

from cdtutor.errors import InputError, Listed
from cdtutor.problems.keys import known
from cdtutor.wording import LANGUAGES

SUFFIXES = {
    "markdown": ".md",
    "latex": ".tex",
    "text": ".txt",
    "json": ".json",
    "html": ".html",
    "pdf": ".pdf",
    "docx": ".docx",
}
SLIDES = {"pdf": ".pdf", "latex": ".tex", "pptx": ".pptx"}
BINARY = ("pdf", "docx", "pptx")
NUMBERS = ("auto", "fraction", "decimal")
MAX_PLACES = 25
LINE = 70  # digits across a page, with room to spare
_RANGES = {"detail": (0, 10_000), "digits": (0, MAX_PLACES), "first_round": (0, 1), "line_width": (30, 1000)}


@dataclass(frozen=True)
class Options:
    """`docs/documents.md` describes each under its flag."""

    format: str = "markdown"
    lang: str = "en"
    detail: int | str | None = None
    numbers: str = "auto"
    digits: int = 6
    unknown: str | None = None
    first_round: int = 1
    line_width: int = LINE
    fragment: bool = False
    templates: Path | None = None
    marks: bool = False
    figures: bool = False
    hint: bool = False
    every_line: bool = False  # with a hint, still mark the lines after the first mistake
    font: str | None = None

    @staticmethod
    def parse(**given: Any) -> Options:
        options = known(given, Options.__dataclass_fields__)
        for key, choices in (("format", SUFFIXES), ("lang", LANGUAGES), ("numbers", NUMBERS)):
            if key in options and options[key] not in tuple(choices):
                raise InputError("value.not-a-choice", value=options[key], choices=Listed(choices)).at(key=key)
        for key, (least, most) in _RANGES.items():
            if key in options and (key, options[key]) != ("detail", "all"):
                text = str(options[key])
                if not (text.isascii() and text.isdigit() and len(text) < 6 and least <= int(text) <= most):
                    raise InputError("value.not-whole", value=text, least=least, most=f"{most:,}").at(key=key)
                options[key] = int(text)
        if "templates" in options:
            options["templates"] = Path(options["templates"])
            if not options["templates"].is_dir():
                raise InputError("output.no-folder").at(file=str(options["templates"]))
        return Options(**options)


def format_of(path: Path) -> str:
    suffix = {".markdown": ".md", ".htm": ".html", ".latex": ".tex"}.get(path.suffix.lower(), path.suffix.lower())
    for format, own in SUFFIXES.items():
        if suffix == own:
            return format
    raise InputError("output.suffix", choices=Listed(SUFFIXES.values())).at(file=str(path))
