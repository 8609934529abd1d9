"""LibreOffice Writer's files. Pandoc reads them, once what is hidden is out and what it would drop is marked."""

from pathlib import PurePosixPath
from xml.etree.ElementTree import Element

from cdtutor.errors import InputError
from cdtutor.handins import richtext
from cdtutor.handins.archives import attribute, edited, local, parts_of, zipped
from cdtutor.handins.blocks import Block
from cdtutor.handins.equations import as_shown

_KIND = "OpenDocument"
_LINK = "{http://www.w3.org/1999/xlink}href"
_TEXT = "{urn:oasis:names:tc:opendocument:xmlns:text:1.0}"


def read(data: bytes) -> list[Block]:
    parts = parts_of(data, _KIND)
    if "content.xml" not in parts:
        raise InputError("file.damaged", kind=_KIND)
    withdrawn: set[str | None] = set()  # the styles of hidden and struck text, which come before the text
    announced: set[Element] = set()

    def as_seen(element: Element) -> list[Element] | None:
        match local(element.tag):
            case "style" if any(map(_withdraws, element)):
                withdrawn.add(attribute(element, "name"))
            case "span" | "p" | "h" if attribute(element, "style-name") in withdrawn:
                return [_span(" ", element.tail)]
            case "annotation" | "tracked-changes" | "hidden-text":
                return [_span("", element.tail)]
            case "frame" if element.find("{*}object-ole") is not None:
                return [_span(richtext.OBJECT, element.tail)]
            case "frame" if (embedded := element.find("{*}object")) is not None and element not in announced:
                folder = PurePosixPath(attribute(embedded, "href") or "")
                if b"<chart:chart" in parts.get(f"{folder}/content.xml", b""):
                    return [_span(" ", element.tail)]
                embedded.set(_LINK, str(folder))  # pandoc misses one with a slash at its end
                announced.add(element)
                return [_span(richtext.FORMULA_DUE, None), element]
            case "p" if boxes := element.findall("{*}frame/{*}text-box") + element.findall("{*}custom-shape[{*}p]"):
                inside = [child for box in boxes for child in box if local(child.tag) in ("p", "h", "list", "table")]
                for box in boxes:
                    del box[:]
                return [element, *inside] if inside else None
        return None

    parts["content.xml"] = edited(parts["content.xml"], as_seen, _KIND)
    return richtext.read(zipped(parts), "odt", _KIND, as_shown)


def _withdraws(properties: Element) -> bool:
    is_struck = attribute(properties, "text-line-through-style") not in (None, "none")
    return local(properties.tag) == "text-properties" and (is_struck or attribute(properties, "display") == "none")


def _span(text: str, tail: str | None) -> Element:
    span = Element(f"{_TEXT}span")
    span.text, span.tail = text, tail
    return span
