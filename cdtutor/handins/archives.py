"""Word's and OpenDocument's files are zips of XML, which a reader may edit before pandoc sees it."""

import io
import zipfile
import zlib
from collections.abc import Callable
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

from cdtutor.errors import InputError
from cdtutor.sheets import check_archive


def parts_of(data: bytes, kind: str) -> dict[str, bytes]:
    """By name. Pictures and embedded objects are left empty, since nothing reads them."""
    check_archive(data, kind)
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            return {name: _part(archive, name) for name in archive.namelist()}
    except zipfile.BadZipFile, RuntimeError, NotImplementedError, EOFError, ValueError, zlib.error:
        raise InputError("file.damaged", kind=kind) from None


def _part(archive: zipfile.ZipFile, name: str) -> bytes:
    if not name.endswith((".xml", ".rels")):
        return b""
    with archive.open(name) as part:
        return part.read(archive.getinfo(name).file_size)  # and no more, whatever it unpacks to


def zipped(parts: dict[str, bytes]) -> bytes:
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w") as archive:
        for name, content in parts.items():
            archive.writestr(zipfile.ZipInfo(name), content)
    return data.getvalue()


def edited(xml: bytes, edit: Callable[[Element], list[Element] | None], kind: str) -> bytes:
    """Each element for which `edit` gives a list is replaced by that list. The outer ones are offered first."""

    def rebuilt(element: Element) -> list[Element]:
        if (others := edit(element)) is not None:
            return [new for other in others for new in rebuilt(other)]
        element[:] = [new for child in element for new in rebuilt(child)]
        return [element]

    try:
        events = ElementTree.iterparse(io.BytesIO(xml), ["start-ns"])
        for _, (prefix, uri) in events:
            if prefix.rstrip("0123456789") not in ("", "ns"):
                ElementTree.register_namespace(prefix, uri)  # pandoc goes by the prefixes
        return ElementTree.tostring(rebuilt(events.root)[0], "utf-8")  # type: ignore[attr-defined, no-any-return]
    except ElementTree.ParseError, RecursionError, LookupError, ValueError:
        raise InputError("file.damaged", kind=kind) from None


def local(name: str) -> str:
    """Without its namespace."""
    return name.rpartition("}")[2]


def attribute(element: Element, name: str) -> str | None:
    return next((value for key, value in element.items() if local(key) == name), None)
