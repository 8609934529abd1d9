"""A Word file as its writer sees it. What is not shown is taken out, and what pandoc would drop is marked."""

import re
from copy import deepcopy
from xml.etree.ElementTree import Element, SubElement

from cdtutor.handins import richtext
from cdtutor.handins.archives import attribute, edited, local, parts_of, zipped
from cdtutor.handins.blocks import Block
from cdtutor.handins.equations import as_shown

_WITHDRAWN = ("strike", "dstrike", "vanish")
_CROSSED = ("strikeH", "strikeBLTR", "strikeTLBR")  # of a box in an equation
_USUAL_SIZE = 22  # half points
_W = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"


def read(data: bytes) -> list[Block]:
    parts = parts_of(data, "Word")
    styles: set[str | None] = set()  # whose text is struck out or hidden

    def note(element: Element) -> None:
        if local(element.tag) == "style" and _is_on(element.find("{*}rPr"), _WITHDRAWN):
            styles.add(attribute(element, "styleId"))

    if "word/styles.xml" in parts:
        edited(parts["word/styles.xml"], note, "Word")
    for name in filter(re.compile(r"word/document[0-9]*\.xml").fullmatch, parts):
        parts[name] = edited(parts[name], lambda element: _as_seen(element, styles), "Word")
    return richtext.read(zipped(parts), "docx+empty_paragraphs", "Word", as_shown)


def _as_seen(element: Element, styles: set[str | None]) -> list[Element] | None:
    match local(element.tag):
        case "del" | "moveFrom":
            return []
        case "ins" | "moveTo":
            return list(element)
        case "AlternateContent":
            return list(element[0]) if len(element) else []
        case "tr" if element.find("{*}trPr/{*}del") is not None:
            return []
        case "p" if attribute(_found(element, "{*}pPr/{*}pStyle"), "val") in styles - {None}:
            return []
        case "p" if boxes := [box for box in element.iterfind(".//{*}txbxContent") if len(box)]:
            return [element, *_taken_from(boxes, element)]
        case "p":
            _mark_fields(element)
            _mark_scripts(element)
        case "r" if _is_withdrawn(element, styles):
            return []
        case "borderBox" if _is_on(element.find("{*}borderBoxPr"), _CROSSED):
            return []
        case "f" | "d" | "rad" | "sSub" | "sSup" | "sSubSup" | "oMath" if _is_all_withdrawn(element, styles):
            return []
        case "object" | "contentPart":
            return [_mark()]
        case "altChunk":
            paragraph = Element(f"{_W}p")
            SubElement(paragraph, f"{_W}r").append(_mark())
            return [paragraph]
        case "drawing" if element.find(".//{*}contentPart") is not None:
            return [_mark()]  # written with a pen
    return None


def _taken_from(boxes: list[Element], paragraph: Element) -> list[Element]:
    """The paragraphs of its text boxes, each of which Word saves a second time for older programs."""
    again = {box for fallback in paragraph.iterfind(".//{*}Fallback") for box in fallback.iterfind(".//{*}txbxContent")}
    taken = [deepcopy(child) for box in boxes if box not in again for child in box]
    for box in boxes:
        box.clear()
    return taken


def _mark_fields(paragraph: Element) -> None:
    """An EQ field draws a fraction or a root, and holds no text."""
    codes = [code.text or "" for code in paragraph.iterfind(".//{*}instrText")]
    codes += [f" {attribute(field, 'instr')}" for field in paragraph.iterfind(".//{*}fldSimple")]
    if re.search(r"(?i)\beq\s*\\", "".join(codes)):
        SubElement(paragraph, f"{_W}r").append(_mark())


def _mark_scripts(paragraph: Element) -> None:
    """Text that is smaller than what it follows, and is raised or lowered, is a power or an index."""
    usual = _USUAL_SIZE
    for run in paragraph.iterfind(f".//{_W}r[{_W}t]"):
        properties = _found(run, "{*}rPr")
        size, rise = _amount(properties, "sz") or usual, _amount(properties, "position")
        if not rise:
            usual = size if properties.find("{*}vertAlign") is None else usual
        elif size < 0.9 * usual:
            SubElement(properties, f"{_W}vertAlign", {f"{_W}val": "superscript" if rise > 0 else "subscript"})


def _amount(properties: Element, name: str) -> int:
    value = attribute(_found(properties, f"{{*}}{name}"), "val") or ""
    return int(value) if re.fullmatch("-?[0-9]{1,4}", value) else 0


def _mark() -> Element:
    text = Element(f"{_W}t")
    text.text = richtext.OBJECT
    return text


def _is_withdrawn(run: Element, styles: set[str | None]) -> bool:
    """A run in an equation has two sets of properties."""
    return any(
        _is_on(properties, _WITHDRAWN) or attribute(_found(properties, "{*}rStyle"), "val") in styles - {None}
        for properties in run.iterfind("{*}rPr")
    )


def _is_all_withdrawn(formula: Element, styles: set[str | None]) -> bool:
    runs = formula.findall(".//{*}r")
    return bool(runs) and all(_is_withdrawn(run, styles) or run.find("{*}del") is not None for run in runs)


def _is_on(properties: Element | None, switches: tuple[str, ...]) -> bool:
    return properties is not None and any(
        local(switch.tag) in switches and attribute(switch, "val") not in ("0", "false", "off") for switch in properties
    )


def _found(element: Element, path: str) -> Element:
    found = element.find(path)
    return Element("") if found is None else found
