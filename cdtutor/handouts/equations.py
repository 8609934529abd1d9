"""A slide's equations as ordinary text, for the programs that open a .pptx and cannot show them."""

from collections.abc import Iterator
from copy import deepcopy
from typing import NamedTuple
from xml.etree.ElementTree import Element, SubElement

SPACES = {
    "a": "http://schemas.openxmlformats.org/drawingml/2006/main",
    "a14": "http://schemas.microsoft.com/office/drawing/2010/main",
    "m": "http://schemas.openxmlformats.org/officeDocument/2006/math",
    "mc": "http://schemas.openxmlformats.org/markup-compatibility/2006",
    "p": "http://schemas.openxmlformats.org/presentationml/2006/main",
    "r": "http://schemas.openxmlformats.org/officeDocument/2006/relationships",
}
A, A14, M, MC, P = (f"{{{SPACES[prefix]}}}" for prefix in ("a", "a14", "m", "mc", "p"))
_BELOW, _ABOVE = -25_000, 30_000
_RELATIONS = tuple("=≠≈<>≤≥→⇒⟹∈")
_NEW_LINE, _NEXT_CELL = "\n", "\xa0\xa0"
_IN_BRACKETS = {_NEW_LINE: ";", _NEXT_CELL: ","}  # a matrix goes on one line
_BEFORE_AN_OPERAND = ("", "(", "[", "{", "∥", ",", ";", *_RELATIONS)


class _Run(NamedTuple):
    text: str
    baseline: int = 0
    is_italic: bool = False


def with_plain_twin(shape: Element) -> Element:
    """LibreOffice takes any choice that requires the prefix a14, and then drops its equations, so ours has another."""
    both = Element(f"{MC}AlternateContent")
    SubElement(both, f"{MC}Choice", {"xmlns:equations": SPACES["a14"], "Requires": "equations"}).append(shape)
    SubElement(both, f"{MC}Fallback").append(twin := deepcopy(shape))
    for paragraph in list(twin.iter(f"{A}p")):
        if paragraph.find(f".//{M}oMathPara") is not None:
            paragraph[0].set("marL", "360000")
        paragraph[:] = [
            part for child in paragraph for part in (_as_text(child) if child.tag == f"{A14}m" else [child])
        ]
    return both


def _as_text(equation: Element) -> Iterator[Element]:
    size = next((font.attrib["sz"] for font in equation.iter(f"{A}rPr")), "1600")
    for text, baseline, is_italic in _spaced(_runs(equation)):
        run = Element(f"{A}br" if text == _NEW_LINE else f"{A}r")
        SubElement(run, f"{A}rPr", sz=size, baseline=str(baseline), i=str(int(is_italic)))
        if text != _NEW_LINE:
            SubElement(run, f"{A}t").text = text
        yield run


def _spaced(runs: list[_Run]) -> Iterator[_Run]:
    """The spaces do not break, so a formula stays on its line."""
    before = ""
    for run in runs:
        is_binary = run.text in ("+", "−", "⋅", "×") and before not in _BEFORE_AN_OPERAND
        if not run.baseline and (is_binary or run.text in _RELATIONS):
            yield run._replace(text=f"\xa0{run.text}\xa0")
        else:
            yield run._replace(text=f"{run.text}\xa0") if run.text in (",", ";") and not run.baseline else run
        before = run.text


def _runs(element: Element) -> list[_Run]:
    def part(name: str) -> list[_Run]:
        return [run for child in element.findall(M + name) for run in _runs(child)]

    def sign(name: str, default: str) -> _Run:
        found = element.find(f"*/{M}{name}")
        return _Run(default if found is None else found.get(f"{M}val", ""))

    def script(name: str, baseline: int) -> list[_Run]:
        return [run if run.text in "′″" else run._replace(baseline=baseline) for run in part(name)]  # raised already

    match element.tag.removeprefix(M):
        case "r":
            text = element.findtext(f"{M}t", "").replace("\u200b", "")
            return [_Run(text, 0, text.isalpha() and element.find(f"{M}rPr") is None)] if text else []
        case "sSub" | "sSup" | "sSubSup":
            return [*part("e"), *script("sub", _BELOW), *script("sup", _ABOVE)]
        case "limLow" | "limUpp" as kind:
            return [*part("e"), *script("lim", _BELOW if kind == "limLow" else _ABOVE)]
        case "nary":
            return [sign("chr", "∫"), *script("sub", _BELOW), *script("sup", _ABOVE), *part("e")]
        case "f":
            return [*_unit(part("num")), _Run("/"), *_unit(part("den"))]
        case "rad":
            return [*script("deg", _ABOVE), _Run("√"), *_unit(part("e"))]
        case "acc":
            return [*part("e"), sign("chr", "\u0302")]
        case "d":
            inside = _joined([_runs(child) for child in element.findall(f"{M}e")], sign("sepChr", "|").text)
            rows = [run._replace(text=_IN_BRACKETS.get(run.text, run.text)) for run in inside]
            return [sign("begChr", "("), *rows, sign("endChr", ")")]
        case "m" | "eqArr":
            return _joined([_runs(row) for row in element if not row.tag.endswith("Pr")], _NEW_LINE)
        case "mr":
            return _joined(list(map(_runs, element)), _NEXT_CELL)
    runs: list[_Run] = []
    for child, after in zip(element, [*element[1:], None], strict=False):
        # What follows ½ with no sign between must not seem to stand under the bar.
        is_factor = child.tag == f"{M}f" and after is not None and not _is_sign(after)
        runs += [_Run("("), *_runs(child), _Run(")")] if is_factor else _runs(child)
    return runs


def _is_sign(element: Element) -> bool:
    return "".join(element.itertext()).strip()[:1] in ("", "+", "−", ",", "⋅", *_RELATIONS)


def _joined(parts: list[list[_Run]], between: str) -> list[_Run]:
    return [run for part in parts if part for run in (_Run(between), *part)][1:]


def _unit(runs: list[_Run]) -> list[_Run]:
    is_one = sum(not run.baseline for run in runs) == 1
    return runs if is_one else [_Run("("), *runs, _Run(")")]
