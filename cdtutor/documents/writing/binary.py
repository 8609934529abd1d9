"""PDF and Word, from pandoc's Markdown. Neither needs TeX."""

import json
import re
import subprocess
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from cdtutor.documents.options import Options
from cdtutor.documents.writing.fonts import CHINESE, family_in
from cdtutor.documents.writing.respelling import mended_typst
from cdtutor.documents.writing.templates import located
from cdtutor.documents.writing.word import for_print
from cdtutor.errors import InputError
from cdtutor.files import read_text
from cdtutor.pandoc import extra, pandoc
from cdtutor.wording import TEMPLATES

_READER = "markdown-smart-raw_html-raw_tex-citations-auto_identifiers-fancy_lists-example_lists-latex_macros"
# A paragraph stays on the page of the display, table or room to write that it leads to.
_LEAD_IN = re.compile(rb"(?m)^((?:#strong|[^\s#=$+<)\]-]).*)(?=\n\n(?:\$ |#figure\(\s*align|#block\(height: 4 ))")
_EMOJI = re.compile("[⌚-⏿☀-➿⬀-⭕\U0001f000-\U0001faff]")


def convert(sources: Sequence[str], figures: Mapping[str, bytes], options: Options) -> Iterator[bytes]:
    """Several documents, which may share their figures."""
    converted = through_pandoc(sources, figures, options)
    return map(for_print, converted) if options.format == "docx" else _typeset(converted, figures, options)


def through_pandoc(sources: Sequence[str], figures: Mapping[str, bytes], options: Options) -> list[bytes]:
    files = {f"{number}.md": source.encode() for number, source in enumerate(sources)}
    if is_pdf := options.format == "pdf":
        files["page.typ"] = read_text(located("formats/page.typ", options.templates)).encode()
        files["fonts"] = ", ".join(
            json.dumps(family, ensure_ascii=False) for family in _fonts(options.font)[1]
        ).encode()
    settings = {"count": len(sources), "reader": _READER, "writer": "typst" if is_pdf else options.format}
    with _folder({**figures, **files}) as folder:
        try:
            pandoc(
                b"",
                f"--lua-filter={TEMPLATES / 'formats/each.lua'}",
                *(f"--metadata={name}:{value}" for name, value in settings.items()),
                f"--columns={100_000 if is_pdf else 1}",  # past which a table's dashes give its columns their widths
                "--fail-if-warnings",  # or mathematics that it cannot read is printed as it stands
                folder=folder,
            )
        except subprocess.SubprocessError as error:
            cause = " ".join((getattr(error, "stderr", None) or b"").decode(errors="replace").split())
            if formula := re.search("Could not convert TeX math (.*?), rendering as TeX", cause):
                raise InputError("handout.mathematics", text=formula[1]) from None
            raise InputError("output.conversion", cause=cause) from None
        return [(folder / f"{number}.out").read_bytes() for number in range(len(sources))]


def _typeset(sources: Sequence[bytes], figures: Mapping[str, bytes], options: Options) -> Iterator[bytes]:
    with _folder(figures) as folder:
        for source in sources:
            yield _compiled(_LEAD_IN.sub(_sticky, mended_typst(source)), folder, _fonts(options.font)[0])


def _compiled(source: bytes, folder: Path, fonts: Any) -> bytes:
    """A letter that no font has is an error. An emoji in a student's line is not worth their feedback."""
    typst = extra("typst")
    (main := folder / "main.typ").write_bytes(source)
    try:
        # Only for PDF/A does Typst refuse to print a box for a missing glyph.
        return bytes(typst.compile(str(main), root=str(folder), font_paths=fonts, pdf_standards=["a-2b"]))
    except typst.TypstError as error:
        if not (missing := re.search(r'text `?"(.+?)"`? could not be displayed', str(error))):
            raise InputError("output.conversion", cause=error) from None
    if (plainer := _EMOJI.sub("□", source.decode()).encode()) == source:
        raise InputError("font.missing-glyph", text=missing[1])
    return _compiled(plainer, folder, fonts)


@contextmanager
def _folder(files: Mapping[str, bytes]) -> Iterator[Path]:
    with TemporaryDirectory() as name:
        for file, content in files.items():
            Path(name, file).write_bytes(content)
        yield Path(name)


def _sticky(line: re.Match[bytes]) -> bytes:
    ends_a_formula = len(re.findall(rb"(?<!\\)\$", line[0])) % 2  # one of several rows, begun on an earlier line
    return line[0] if ends_a_formula else b"#block(sticky: true)[%s]" % line[0]


@cache
def _fonts(wanted: str | None) -> tuple[Any, list[str]]:
    """The fonts that Typst may use, and the families to try for what the Latin one lacks."""
    is_file = wanted is not None and Path(wanted).is_file()
    fonts = extra("typst").Fonts(font_paths=[str(Path(wanted).resolve().parent)] if wanted and is_file else [])
    installed = {family.casefold() for family in fonts.families()}
    family = family_in(wanted) if wanted and is_file else wanted
    if family and family.casefold() not in installed:
        raise InputError("font.not-found", font=wanted)
    return fonts, [name for name in ("New Computer Modern", family, *CHINESE) if name and name.casefold() in installed]
