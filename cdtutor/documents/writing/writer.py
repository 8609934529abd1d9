"""The vocabulary that document templates are written in, for one format and one language."""

import re
from base64 import b64encode
from collections.abc import Callable, Iterable, Sequence
from contextlib import AbstractContextManager, nullcontext
from functools import partial
from pathlib import Path
from typing import Any
from urllib.parse import quote

import jinja2

from cdtutor.documents.options import Options
from cdtutor.documents.writing.escaping import ESCAPES
from cdtutor.documents.writing.lines import Math, Row
from cdtutor.documents.writing.templates import PAD, Safe, library
from cdtutor.errors import InputError
from cdtutor.notation.numbers import Number
from cdtutor.notation.printer import ROUNDED

_NEEDLESS_PAD = re.compile(r"\0(?:(?<![^\n]\0)|(?=[\n.,;:)]|\Z))")
_VOCABULARY = """say join sentences heading paragraph strong code display items table marked figure form
prose marks_of slide bookmark room page_break small_table unbroken""".split()
_DRAWN_AS = {"latex": "pdf", "docx": "png", "pptx": "png", "text": "png"}
_MEDIA = {"svg": "svg+xml", "jpg": "jpeg"}


class Writer:
    """Whatever is passed to these methods is escaped, unless it is `Math` or `Safe`."""

    is_deck = False

    def __init__(self, options: Options, name: str = "") -> None:
        self.options = options
        self.name = name  # what figure files are called after; with none, figures can only be embedded
        self.format = options.format
        self.escape = ESCAPES[self.format]
        self.attachments: dict[str, bytes] = {}
        self.common: dict[str, str] = {}  # slots that every sentence may use
        self.variants: tuple[str, ...] = ()  # whose wording is in use, if not that of coordinate descent
        self._library = library(self.format, options.lang, options.templates)
        self.macros, self._wording = self._library.macros, self._library.wording
        self._space = self._wording["common:space"]
        # Not as bound methods, which Jinja takes three times as long to call.
        self.vocabulary: dict[str, object] = {word: partial(getattr(type(self), word), self) for word in _VOCABULARY}
        self.vocabulary["is_deck"] = self.is_deck
        self._figures = 0
        self._files: dict[bytes, str] = {}

    @property
    def has_room_for_figures(self) -> bool:
        """A document on its way to the terminal has nowhere to put one."""
        return bool(self.name) or self.format == "html"

    def render(self, name: str, **context: object) -> Safe:
        try:
            template = self._library.template(f"documents/{name}.j2")
            return Safe(template.render(self.vocabulary, options=self.options, **context))
        except (jinja2.TemplateError, TypeError, KeyError) as error:
            if self.options.templates is None:
                raise
            raise InputError("output.override", cause=error).at(file=str(self.options.templates)) from None

    def template(self, name: str) -> Any:
        """Its macros."""
        return self._library.template(name).module

    def form(self, name: str, subject: object, **context: object) -> Safe:
        """The template of this name for one subject, which it knows as `it`."""
        return self.render(name, it=subject, **context)

    def document(self, title: str, body: str, byline: Sequence[str] = ()) -> str:
        lines = [self.text(line) for line in byline if line]
        text = str(self.macros.document(self.text(title), lines, body.rstrip("\n"), self.options)).strip("\n") + "\n"
        if PAD in text:
            text = text.replace(" \0", " ").replace("\0 ", " ").replace("\0\0", " ")
            text = _NEEDLESS_PAD.sub("", text).replace(PAD, " ")
        return text

    def text(self, part: Any) -> str:
        kind = type(part)
        if kind is Math:
            math, respell = part.replace(ROUNDED, ""), self._library.respell
            return str.join(respell(math) if respell else math, self._library.delimiters)
        if kind is Safe or kind is int:
            return str(part)
        return str(self.join(part)) if kind is list else self.escape(str(part))

    def say(self, key: str, /, **slots: object) -> Safe:
        """The sentence `topic:name`, with its slots filled."""
        sentence = self._wording.variant(key, self.variants) if self.variants else self._wording[key]
        texts = self.common.copy()
        for slot, value in slots.items():
            texts[slot] = self.text(value)
        return Safe(sentence.format_map(texts))

    def join(self, parts: Iterable[object], separator: str = "common:comma") -> Safe:
        return Safe(self._wording[separator].join(map(self.text, parts)))

    def sentences(self, *parts: object) -> Safe:
        return Safe(self._space.join([part if type(part) is Safe else self.text(part) for part in parts if part]))

    def heading(self, level: int, *parts: object) -> Safe:
        return Safe(self.macros.heading(level, self.sentences(*parts)))

    def paragraph(self, *parts: object) -> Safe:
        return Safe(self.macros.paragraph(self.sentences(*parts)))

    def strong(self, part: object) -> Safe:
        text = self.text(part)
        strong = self.macros.strong(text)
        return Safe(strong.rstrip(PAD) if self._space and text.isascii() else strong)

    def unbroken(self, part: object) -> Safe:
        """Kept on one line, if the format has pages."""
        return Safe(getattr(self.macros, "unbroken", str)(self.text(part)))

    def code(self, text: str) -> Safe:
        """Somebody's own writing, exactly as it stands."""
        return Safe(self.macros.code(text))

    def display(self, rows: Sequence[Row]) -> Safe:
        return Safe(self.macros.display([(a.replace(ROUNDED, ""), b.replace(ROUNDED, "")) for a, b in rows]))

    def items(self, entries: Iterable[object], numbered: bool = False) -> Safe:
        return Safe(self.macros.items([self.text(entry) for entry in entries], numbered))

    def table(self, head: Sequence[object], rows: Iterable[Sequence[object]], align: str = "") -> Safe:
        """`align` has `l`, `c` or `r` for each column."""
        return self._table(self.macros.table, [head, *rows], align or "c" * len(head))

    def small_table(self, head: Sequence[object], rows: Iterable[Sequence[object]], align: str) -> Safe:
        """In small print, if the format has pages. It ends its document."""
        return self._table(getattr(self.macros, "small_table", self.macros.table), [head, *rows], align)

    def _table(self, macro: Callable[..., str], cells: list[Sequence[object]], align: str) -> Safe:
        texts = [list(map(self.text, row)) for row in cells]
        return Safe(macro(texts[0], texts[1:], align, cells))

    def marked(self, entries: Iterable[tuple[str, Safe, Safe, Safe, Safe]]) -> Safe:
        """A student's lines: each a verdict, its number, the verdict in words, the quotation and a note."""
        return Safe(self.macros.marked(list(entries)))

    def figure(self, draw: Callable[[str], bytes], caption: object, share: float = 0.62) -> Safe:
        """`draw` makes the picture in the file format that it is given. `share` is of the page's width."""
        self._figures += 1
        caption = self.sentences(self.strong(self.say("common:figure", number=self._figures)), caption)
        return self.illustration(self.drawn(draw), caption, share)

    def picture(self, name: str, folder: Path | None, caption: Safe) -> Safe:
        """The teacher's own, by its name in their folder."""
        from cdtutor.documents.prose.pictures import read_picture

        content, kind, share = read_picture(name, folder)
        is_named = not self.has_room_for_figures and self.format != "latex"  # a terminal cannot show it
        return self.illustration(quote(name) if is_named else self._attached(content, kind), caption, share)

    def illustration(self, file: str, caption: Safe, share: float) -> Safe:
        return Safe(self.macros.figure(file, caption, share))

    def drawn(self, draw: Callable[[str], bytes]) -> str:
        kind = _DRAWN_AS.get(self.format, "svg")
        return self._attached(draw(kind), kind)

    def _attached(self, picture: bytes, kind: str) -> str:
        """What the document calls the picture: a file beside it, or the picture itself."""
        if self.format == "html" or (self.format == "markdown" and not self.name):
            return f"data:image/{_MEDIA.get(kind, kind)};base64,{b64encode(picture).decode()}"
        if not self.name:
            raise InputError("output.figures")
        file = self._files.setdefault(picture, f"{self.name}-{len(self._files) + 1}.{kind}")
        self.attachments[file] = picture
        return file

    def prose(
        self, markdown: str, folder: Path | None = None, level: int = 2, lead: object = "", tail: object = ""
    ) -> Safe:
        """A teacher's Markdown between `lead` and `tail`, with pictures from `folder` and headings below `level`."""
        from cdtutor.documents.prose.markdown import prose

        return prose(self, markdown, folder, level, lead, tail)

    def marks_of(self, points: Number) -> Safe:
        return self.say("exam:marks-one" if points == 1 else "exam:marks", points=f"{float(points):.7g}")

    def nested(self) -> AbstractContextManager[None]:
        """Around the writing of blocks that will go inside a list."""
        return nullcontext()

    def slide(self, draw: Callable[[str], bytes] | None = None) -> str:
        """A new idea begins here. Only a deck shows that, and has the drawing beside it."""
        return ""

    def bookmark(self, search: int | str) -> str:
        return str(self.macros.bookmark(search))

    def room(self, lines: int) -> Safe:
        return Safe(self.macros.room(lines))

    def page_break(self) -> Safe:
        return Safe(self.macros.page_break())

    def new_sheet(self) -> Safe:
        """Another student's pages begin, with their own numbers."""
        self._figures = 0
        return Safe(getattr(self.macros, "new_sheet", self.macros.page_break)())
