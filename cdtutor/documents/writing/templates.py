"""Loading the templates and the wording of one format and language, with a teacher's overrides on top."""

import re
from collections.abc import Callable
from functools import cache, lru_cache
from itertools import product
from pathlib import Path
from string import Formatter
from typing import Any
from zlib import crc32

import jinja2
from jinja2.ext import Extension

from cdtutor.documents.writing.escaping import ESCAPES
from cdtutor.documents.writing.filters import FILTERS, latex_inline, mathml
from cdtutor.documents.writing.respelling import typst_inline, word_inline
from cdtutor.errors import InputError
from cdtutor.files import read_text
from cdtutor.wording import TEMPLATES, catalogue, sentences

PAD = "\0"  # beside inline mathematics in Markdown: a space, unless something there already serves as one
_HOLE = "\x04"
_RESPELL: dict[str, Callable[[str], str]] = {
    "latex": latex_inline,
    "html": mathml,
    "pdf": typst_inline,
    "docx": word_inline,
    "pptx": word_inline,
}


class Safe(str):
    """Text that is already in the format."""

    __slots__ = ()


class Library:
    def __init__(self, format: str, lang: str, folder: Path | None) -> None:
        self._environment = _environment(folder)
        self._templates: dict[str, jinja2.Template] = {}
        self.wording = _Wording(format, lang, folder)
        macros: Any = self.template(f"formats/{format}.j2").module
        self.macros = macros
        # A language that spaces its words already has a space beside its mathematics.
        self.delimiters: list[str] = macros.inline(_HOLE).strip(PAD * bool(self.wording["common:space"])).split(_HOLE)
        self.respell = _RESPELL.get(format)

    def template(self, name: str) -> jinja2.Template:
        if name in self._templates:
            return self._templates[name]
        try:
            template = self._templates[name] = self._environment.get_template(name)
        except jinja2.TemplateSyntaxError as error:
            raise InputError("output.template", line=error.lineno, cause=error.message).at(
                file=error.filename
            ) from None
        template.globals = dict(template.globals)  # every use copies them, which a ChainMap makes slow
        return template


def library(format: str, lang: str, folder: Path | None) -> Library:
    # The stamp changes when an override does, so that an edit shows without a restart.
    patterns = ("*.j2", "*/*.j2", "wording/*/*.toml")
    stamp = folder and tuple((file, file.stat().st_mtime_ns) for pattern in patterns for file in folder.glob(pattern))
    return _library(format, lang, folder, stamp)


@lru_cache(maxsize=32)
def _library(format: str, lang: str, folder: Path | None, stamp: object) -> Library:
    return Library(format, lang, folder)


class _Wording(dict[str, str]):
    """Sentences, escaped for a format, with each topic loaded when it is first needed."""

    def __init__(self, format: str, lang: str, folder: Path | None) -> None:
        self.escape, self.lang, self.folder = ESCAPES[format], lang, folder

    def variant(self, key: str, variants: tuple[str, ...]) -> str:
        sentence = self[_reworded(key, variants)]
        return _opposite(sentence, self.lang) if "maximise" in variants else sentence

    def __missing__(self, key: str) -> str:
        topic, _, name = key.partition(":")
        own = self.folder and self.folder / "wording" / self.lang / f"{topic}.toml"
        overrides = _overrides(own) if own and own.is_file() else {}
        sentence = overrides[name] if name in overrides else catalogue(self.lang, topic)[name]
        # A letter in front keeps the escape from taking the middle of a sentence for its start.
        self[key] = "".join(
            self.escape("x" + text)[1:].replace("{", "{{").replace("}", "}}") + ("" if slot is None else f"{{{slot}}}")
            for text, slot, _, _ in Formatter().parse(sentence)
        )
        return self[key]


@cache
def _reworded(key: str, variants: tuple[str, ...]) -> str:
    """Two topics reword `topic:name` for a method or a form of problem, as `variant.topic.name`."""
    names = product((f"{variant}.{key.replace(':', '.')}" for variant in variants), ("methods", "matrices"))
    return next((f"{topic}:{name}" for name, topic in names if name in catalogue("en", topic)), key)


@lru_cache(maxsize=1024)
def _opposite(sentence: str, lang: str) -> str:
    """What is said of a minimum, said of a maximum."""
    pairs = dict(pair.strip().split(" > ") for pair in re.split("[;\n]", catalogue(lang, "opposites")["pairs"].strip()))
    words = "|".join(map(re.escape, sorted(pairs, key=len, reverse=True)))
    return re.sub(rf"(?<![A-Za-z{{])(?:{words})(?![A-Za-z}}])", lambda word: pairs[word[0]], sentence)


def _overrides(file: Path) -> dict[str, str]:
    try:
        overrides = sentences(read_text(file))
        for sentence in overrides.values():
            list(Formatter().parse(sentence))
    except (ValueError, TypeError) as error:
        raise InputError("output.override", cause=error).at(file=str(file)) from None
    return overrides


class _Unindent(Extension):
    """Document templates are indented for their reader, not for the output."""

    def preprocess(self, source: str, name: str | None, filename: str | None = None) -> str:
        return re.sub(r"(?m)^ +", "", source) if name and name.startswith("documents/") else source


def located(name: str, folder: Path | None) -> Path:
    """A teacher's own template, with or without its subfolder, or else ours."""
    places = (folder / name, folder / Path(name).name) if folder else ()
    return next((place for place in places if place.is_file()), TEMPLATES / name)


def _environment(folder: Path | None) -> jinja2.Environment:
    def source(name: str) -> tuple[str, str, None]:
        if not (file := located(name, folder)).is_file():
            raise jinja2.TemplateNotFound(name)
        return read_text(file) if folder else file.read_text("utf-8"), str(file), None

    environment = jinja2.Environment(
        loader=jinja2.FunctionLoader(source),
        # The cache notices a changed template, but not a change in the settings below.
        bytecode_cache=jinja2.FileSystemBytecodeCache(pattern=f"cdtutor-{crc32(Path(__file__).read_bytes())}-%s.cache"),
        extensions=[_Unindent],
        undefined=jinja2.StrictUndefined,
        keep_trailing_newline=True,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )
    environment.globals = {"pad": PAD, "safe": Safe, "range": range, "zip": zip}
    environment.filters |= FILTERS
    environment.tests["alphanumeric"] = str.isalnum
    return environment
