"""PDF and Word, from pandoc's Markdown. Neither needs TeX."""

import json
import re
import subprocess
from collections.abc import Mapping
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from cdtutor.documents.fonts import CHINESE, family_in
from cdtutor.documents.options import Options
from cdtutor.documents.respelling import mended_typst
from cdtutor.documents.templates import located
from cdtutor.errors import InputError
from cdtutor.pandoc import extra, pandoc

_READER = "markdown-smart-raw_html-raw_tex-citations-auto_identifiers-fancy_lists-example_lists-latex_macros"
# A paragraph stays on the page of the display or table that it leads to.
_LEAD_IN = re.compile(rb"(?m)^((?:#strong|[^\s#=$+<)\]-]).*)(?=\n\n(?:\$ |#figure\(\s*align))")


def convert(markdown: str, figures: Mapping[str, bytes], options: Options) -> bytes:
    typst = extra("typst") if options.format == "pdf" else None
    with TemporaryDirectory() as name:
        folder = Path(name)
        for file, picture in figures.items():
            (folder / file).write_bytes(picture)
        # Without --fail-if-warnings, pandoc prints mathematics that it cannot read as it stands.
        common = (f"--from={_READER}", "--fail-if-warnings", "--output=-")
        try:
            if typst is None:
                return pandoc(markdown.encode(), *common, "--to=docx", "--columns=1", folder=folder)
            fonts, families = _fonts(options.font)
            page = located("formats/page.typ", options.templates).resolve()
            listed = ", ".join(json.dumps(family, ensure_ascii=False) for family in families)
            source = pandoc(
                markdown.encode(),
                *common,
                "--to=typst",
                "--wrap=none",
                "--columns=100000",
                f"--template={page}",
                f"--variable=fonts:{listed}",
                folder=folder,
            )
        except subprocess.SubprocessError as error:
            cause = " ".join((getattr(error, "stderr", None) or b"").decode(errors="replace").split())
            if formula := re.search("Could not convert TeX math (.*?), rendering as TeX", cause):
                raise InputError("handout.mathematics", text=formula[1]) from None
            raise InputError("output.conversion", cause=cause) from None
        (folder / "main.typ").write_bytes(_LEAD_IN.sub(_sticky, mended_typst(source)))
        try:
            # Only for PDF/A does Typst refuse to print a box for a missing glyph.
            return bytes(typst.compile(str(folder / "main.typ"), root=name, font_paths=fonts, pdf_standards=["a-2b"]))
        except typst.TypstError as error:
            if missing := re.search(r'text `?"(.+?)"`? could not be displayed', str(error)):
                raise InputError("font.missing-glyph", text=missing[1]) from None
            raise InputError("output.conversion", cause=error) from None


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
