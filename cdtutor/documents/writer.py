"""The vocabulary that document templates are written in, for one format and one language."""

import re
from base64 import b64encode
from collections.abc import Callable, Iterable, Sequence
from functools import lru_cache
from pathlib import Path
from string import Formatter
from typing import Any
from zlib import crc32

import jinja2
from jinja2.ext import Extension

from cdtutor.documents.escaping import ESCAPES
from cdtutor.documents.filters import FILTERS
from cdtutor.documents.lines import Math, Row
from cdtutor.documents.options import Options
from cdtutor.errors import InputError
from cdtutor.files import read_text
from cdtutor.wording import TEMPLATES, catalogue, sentences

_PAD = "\0"  # beside inline mathematics in Markdown: a space, unless something there already serves as one
_NEEDLESS_PAD = re.compile(r"\0(?:(?<![^\n]\0)|(?=[\n.,;:)]|\Z))")


class Safe(str):
    """Text that is already in the format."""

    __slots__ = ()


class Writer:
    """Whatever is passed to these methods is escaped, unless it is `Math` or `Safe`."""

    def __init__(self, options: Options, name: str = "") -> None:
        self.options = options
        self.name = name  # what figure files are called after; with none, figures can only be embedded
        self.format = "pandoc" if options.format in ("pdf", "docx") else options.format
        self.escape = ESCAPES[self.format]
        self.attachments: dict[str, bytes] = {}
        self.common: dict[str, str] = {}  # slots that every sentence may use
        self._stamp = _stamp(options.templates)
        self._environment = _environment(options.templates, self._stamp)
        self._wording = _wording(self.format, options.lang, options.templates, self._stamp)
        macros: Any = self.template(f"formats/{self.format}.j2").module
        self.macros, self._inline = macros, macros.inline
        self._figures = 0
        self._space = self._wording["common:space"]

    def template(self, name: str) -> jinja2.Template:
        try:
            return self._environment.get_template(name)
        except jinja2.TemplateSyntaxError as error:
            raise InputError("output.template", line=error.lineno, cause=error.message).at(
                file=error.filename
            ) from None

    def render(self, name: str, **context: object) -> Safe:
        vocabulary = {word: getattr(self, word) for word in _VOCABULARY.split()}
        try:
            return Safe(self.template(f"documents/{name}.j2").render(vocabulary, options=self.options, **context))
        except (jinja2.TemplateError, TypeError, KeyError) as error:
            if self.options.templates is None:
                raise
            raise InputError("output.override", cause=error).at(file=str(self.options.templates)) from None

    def document(self, title: str, body: str, byline: Sequence[str] = ()) -> str:
        text = self.macros.document(
            self.text(title), [self.text(line) for line in byline if line], body.rstrip("\n"), self.options
        )
        text = str(text).strip("\n") + "\n"
        if _PAD in text:
            text = _NEEDLESS_PAD.sub("", text.replace(" \0", " ").replace("\0 ", " ").replace("\0\0", " ")).replace(
                _PAD, " "
            )
        return text

    def text(self, part: object) -> str:
        kind = type(part)
        if kind is Math:
            return self._inline(part)  # type: ignore[no-any-return]
        return part if kind is Safe else self.escape(str(part)) if kind is not int else str(part)  # type: ignore[return-value]

    def say(self, key: str, /, **slots: object) -> Safe:
        """The sentence `topic:name`, with its slots filled."""
        text = self.text
        return Safe(self._wording[key].format_map(self.common | {slot: text(value) for slot, value in slots.items()}))

    def join(self, parts: Iterable[object], separator: str = "common:comma") -> Safe:
        return Safe(self._wording[separator].join(map(self.text, parts)))

    def _run(self, parts: Iterable[object]) -> str:
        return self._space.join([self.text(part) for part in parts if part])

    def sentences(self, *parts: object) -> Safe:
        return Safe(self._run(parts))

    def heading(self, level: int, *parts: object) -> Safe:
        return Safe(self.macros.heading(level, self._run(parts)))

    def paragraph(self, *parts: object) -> Safe:
        return Safe(self.macros.paragraph(self._run(parts)))

    def strong(self, part: object) -> Safe:
        return Safe(self.macros.strong(self.text(part)))

    def code(self, text: str) -> Safe:
        """Somebody's own writing, exactly as it stands."""
        return Safe(self.macros.code(text))

    def display(self, rows: Sequence[Row]) -> Safe:
        return Safe(self.macros.display(rows))

    def items(self, entries: Iterable[object], numbered: bool = False) -> Safe:
        return Safe(self.macros.items([self.text(entry) for entry in entries], numbered))

    def table(self, head: Sequence[object], rows: Iterable[Sequence[object]], align: str = "") -> Safe:
        """`align` has `l`, `c` or `r` for each column."""
        cells = [list(head), *map(list, rows)]
        texts = [[self.text(cell) for cell in row] for row in cells]
        return Safe(self.macros.table(texts[0], texts[1:], align or "c" * len(head), cells))

    def marked(self, entries: Iterable[tuple[str, Safe, Safe, Safe, Safe]]) -> Safe:
        """A student's lines: each a verdict, its number, the verdict in words, the quotation and a note."""
        return Safe(self.macros.marked(list(entries)))

    def figure(self, draw: Callable[[str], bytes], caption: object, share: float = 0.7) -> Safe:
        """`draw` makes the picture in the file format that it is given. `share` is of the page's width."""
        self._figures += 1
        kind = {"latex": "pdf", "docx": "png", "text": "png"}.get(self.options.format, "svg")
        picture, file = draw(kind), f"{self.name}-{self._figures}.{kind}"
        caption = self.sentences(self.strong(self.say("common:figure", number=self._figures)), caption)
        if self.format != "html" and self.name:
            self.attachments[file] = picture
        elif self.format == "markdown":
            file = f"data:image/svg+xml;base64,{b64encode(picture).decode()}"
        elif self.format != "html":
            raise InputError("output.figures")
        return Safe(self.macros.figure(file, picture, self.text(caption), share))

    def bookmark(self, search: int | str) -> str:
        return str(self.macros.bookmark(search))

    def room(self, lines: int) -> Safe:
        return Safe(self.macros.room(lines))

    def page_break(self) -> Safe:
        return Safe(self.macros.page_break())


_VOCABULARY = "say join sentences heading paragraph strong code display items"
_VOCABULARY += " table marked figure bookmark room page_break"


class _Wording(dict[str, str]):
    """Sentences, escaped for a format, with each topic loaded when it is first needed."""

    def __init__(self, format: str, lang: str, folder: Path | None) -> None:
        self.escape, self.lang, self.folder = ESCAPES[format], lang, folder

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


def _overrides(file: Path) -> dict[str, str]:
    try:
        overrides = sentences(read_text(file))
        for sentence in overrides.values():
            list(Formatter().parse(sentence))
    except (ValueError, TypeError) as error:
        raise InputError("output.override", cause=error).at(file=str(file)) from None
    return overrides


@lru_cache(maxsize=32)
def _wording(format: str, lang: str, folder: Path | None, stamp: object) -> _Wording:
    return _Wording(format, lang, folder)


def _stamp(folder: Path | None) -> object:
    """Changes when an override does, so that an edit shows without a restart."""
    return folder and tuple(
        (file, file.stat().st_mtime_ns) for p in ("*.j2", "*/*.j2", "wording/*/*.toml") for file in folder.glob(p)
    )


class _Unindent(Extension):
    """Document templates are indented for their reader, not for the output."""

    def preprocess(self, source: str, name: str | None, filename: str | None = None) -> str:
        return re.sub(r"(?m)^ +", "", source) if name and name.startswith("documents/") else source


@lru_cache(maxsize=8)
def _environment(folder: Path | None, stamp: object) -> jinja2.Environment:
    def source(name: str) -> tuple[str, str, None]:
        places = (folder / name, folder / Path(name).name) if folder else ()
        file = next((place for place in places if place.is_file()), TEMPLATES / name)
        if not file.is_file():
            raise jinja2.TemplateNotFound(name)
        return read_text(file), str(file), None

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
    environment.globals |= {"pad": _PAD, "safe": Safe}
    environment.filters |= FILTERS
    return environment
