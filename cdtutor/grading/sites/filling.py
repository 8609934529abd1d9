"""Writing cells into the teacher's own file, and changing nothing else in it."""

import io
import re
import zipfile
from collections.abc import Collection, Mapping
from contextlib import suppress
from posixpath import join
from typing import Any
from xml.dom.minidom import parseString

from cdtutor.errors import InputError
from cdtutor.files import codec, decode
from cdtutor.sheets import Table, read_table

Value = str | float
Cells = Mapping[int, Value]  # by the index of their row

_MARKS = {b"\xef\xbb\xbf": "utf-8", b"\xff\xfe": "utf-16-le", b"\xfe\xff": "utf-16-be"}


def filled(table: Table, column: int, cells: Cells, encoding: str | None, dropped: Collection[int] = ()) -> bytes:
    """The file is read back, since a mark in another's row is the one fault that nobody would notice.

    Only text has its `dropped` rows left out.
    """
    with suppress(LookupError, ValueError, StopIteration):
        if table.format == "text":
            data = _text(table, column, cells, encoding, ())
        else:
            data = {"xls": _old_excel, "ods": _opendocument}.get(table.format, _excel)(table, column, cells)
        if _contents(read_table(data, f"list.{table.format}", encoding), column, {}) == _contents(table, column, cells):
            return _text(table, column, cells, encoding, dropped) if table.format == "text" and dropped else data
    raise InputError("sites:upload.unfillable")


def _contents(table: Table, column: int, cells: Cells) -> dict[tuple[int, int], Value]:
    def value(cell: Value) -> Value:
        with suppress(ValueError):
            return float(cell)
        return cell

    found: dict[tuple[int, int], Value] = {
        (i, j): cell for i, row in enumerate(table.rows) for j, cell in enumerate(row)
    }
    found |= {(row, column): cell for row, cell in cells.items()}
    return {place: str(value(cell)) if place[1] == column else cell for place, cell in found.items() if cell != ""}


def _text(table: Table, column: int, cells: Cells, encoding: str | None, dropped: Collection[int]) -> bytes:
    """Its encoding, its line ends and its quotation marks stay."""
    marked = (name for mark, name in _MARKS.items() if table.data.startswith(mark))
    is_named = table.data.decode(codec(encoding), "replace").splitlines() == decode(table.data, encoding).splitlines()
    encoding = next(marked, codec(encoding) if is_named and encoding != "utf-8-sig" else "utf-8")
    lines = io.StringIO(table.data.decode(encoding), newline="").readlines()
    for row in sorted({*cells, *dropped}, reverse=True):
        span = slice(table.places[row][1], table.places[row + 1][1])
        record = "".join(lines[span])
        body = record.rstrip("\r\n")
        lines[span] = (
            [] if row in dropped else [_record(body, table.separator, column, str(cells[row])), record[len(body) :]]
        )
    return "".join(lines).encode(encoding, "replace")


def _record(text: str, separator: str, column: int, value: str) -> str:
    if separator == "|":
        fields, value = text.split("|"), f" {value} " + "|" * (text.endswith("|") and column >= text.count("|"))
    else:
        fields = re.findall(rf'(\ufeff? *"(?:[^"]|"")*"[^{separator}]*|[^{separator}]*){separator}', text + separator)
        value = '"' + value.replace('"', '""') + '"' if separator in value or '"' in value else value
    fields += [""] * (column + 1 - len(fields))
    fields[column] = value
    return separator.join(fields)


def _excel(table: Table, column: int, cells: Cells) -> bytes:
    """Saving with openpyxl would lose the values of formulas, and whatever else it does not know."""
    from openpyxl.utils import column_index_from_string, get_column_letter

    def place(cell: Any) -> int:
        return int(column_index_from_string(cell.getAttribute("r").rstrip("0123456789"))) - 1

    book = _Package(table.data)
    targets = {
        r.getAttribute("Id"): r.getAttribute("Target") for r in book.all("xl/_rels/workbook.xml.rels", "Relationship")
    }
    for sheet in book.all("xl/workbook.xml", "sheet"):
        if not (own := _on_sheet(table, sheet.getAttribute("name"), cells)):
            continue
        part = join("xl", targets[sheet.getAttribute("r:id")]).lstrip("/")
        for extent in book.all(part, "dimension"):
            extent.parentNode.removeChild(extent)
        for row in book.all(part, "row"):
            if (value := own.get(int(row.getAttribute("r")) - 1)) is None:
                continue
            others = _inside(row, "c")
            before = [cell for cell in others if place(cell) <= column]
            new = _element(row, "c", r=f"{get_column_letter(column + 1)}{row.getAttribute('r')}")
            row.insertBefore(new, next((cell for cell in others if place(cell) > column), None))
            is_there = before and place(before[-1]) == column
            if before and (is_there or isinstance(value, str)) and before[-1].hasAttribute("s"):
                new.setAttribute("s", before[-1].getAttribute("s"))  # a new heading looks like its neighbour
            if is_there and _inside(row.removeChild(before[-1]), "f"):
                raise ValueError("a formula")
            if row.hasAttribute("spans"):
                row.removeAttribute("spans")
            if isinstance(value, str):
                new.setAttribute("t", "inlineStr")
            _write(_element(_element(new, "is"), "t") if isinstance(value, str) else _element(new, "v"), value)
    for calculation in book.all("xl/workbook.xml", "calcPr"):
        calculation.setAttribute("fullCalcOnLoad", "1")
    return book.saved()


def _opendocument(table: Table, column: int, cells: Cells) -> bytes:
    book = _Package(table.data)
    for sheet in book.all("content.xml", "table"):
        for index, value in _on_sheet(table, sheet.getAttribute("table:name"), cells).items():
            row = _single(_inside(sheet, "table-row"), index, "table:number-rows-repeated")
            _element(row, "table-cell", **{"table:number-columns-repeated": str(column + 1)})  # in case it is short
            old = _single([cell for cell in row.childNodes if cell.localName], column, "table:number-columns-repeated")
            if old is not row.lastChild:
                row.removeChild(row.lastChild)
            if old.hasAttribute("table:formula") or old.localName != "table-cell":
                raise ValueError("a formula, or a merged cell")
            kind = (
                {"office:value-type": "string"}
                if isinstance(value, str)
                else {"office:value-type": "float", "office:value": str(value)}
            )
            style = {name: text for name, text in old.attributes.items() if name == "table:style-name"}
            row.replaceChild(new := _element(row, "table-cell", **kind, **style), old)
            _write(new.appendChild(row.ownerDocument.createElement("text:p")), value)
    return book.saved()


def _single(elements: list[Any], index: int, repeated: str) -> Any:
    """OpenDocument writes equal rows or cells once, with their count. This parts one from its equals."""
    for element in elements:
        if index < (count := int(element.getAttribute(repeated) or 1)):
            for others, successor in ((index, element), (count - index - 1, element.nextSibling)):
                if others:
                    element.parentNode.insertBefore(element.cloneNode(True), successor).setAttribute(
                        repeated, str(others)
                    )
            element.setAttribute(repeated, "1")
            return element
        index -= count
    raise LookupError


def _old_excel(table: Table, column: int, cells: Cells) -> bytes:
    """Values and looks are kept. No library keeps this format's formulas."""
    try:
        from xlrd import open_workbook  # type: ignore[import-untyped, import-not-found, unused-ignore]
        from xlutils.filter import XLRDReader, XLWTWriter, process  # type: ignore[import-untyped, import-not-found, unused-ignore]

        old = open_workbook(file_contents=table.data, formatting_info=True, logfile=io.StringIO())
        process(XLRDReader(old, "list.xls"), writer := XLWTWriter())
    except Exception:  # xlrd raises whatever its parsing meets
        raise ValueError("unreadable") from None
    book = writer.output[0][1]
    for number, sheet in enumerate(old.sheets()):
        for row, value in _on_sheet(table, sheet.name, cells).items():
            style = [writer.style_list[sheet.cell_xf_index(row, column)]] if column < sheet.ncols else []
            book.get_sheet(number).write(row, column, value, *style)
    book.save(data := io.BytesIO())
    return data.getvalue()


def _on_sheet(table: Table, title: str, cells: Cells) -> dict[int, Value]:
    return {
        table.places[row][1]: value for row, value in cells.items() if table.places[row][0] == title and value != ""
    }


class _Package:
    """A zip of XML. minidom keeps its prefixes, which Excel goes by."""

    def __init__(self, data: bytes) -> None:
        self.archive, self.parts = zipfile.ZipFile(io.BytesIO(data)), dict[str, Any]()

    def all(self, part: str, tag: str) -> list[Any]:
        if part not in self.parts:
            self.parts[part] = parseString(self.archive.read(part))
        return _inside(self.parts[part], tag)

    def saved(self) -> bytes:
        with zipfile.ZipFile(data := io.BytesIO(), "w") as archive:
            for member in self.archive.infolist():
                part = self.parts.get(member.filename)
                archive.writestr(member, part.toxml("utf-8") if part else self.archive.read(member))
        return data.getvalue()


def _inside(parent: Any, tag: str) -> list[Any]:
    return list(parent.getElementsByTagNameNS("*", tag))


def _element(parent: Any, tag: str, **attributes: str) -> Any:
    """A new last child, in its parent's namespace."""
    element = parent.ownerDocument.createElementNS(
        parent.namespaceURI, f"{parent.prefix}:{tag}" if parent.prefix else tag
    )
    for name, value in attributes.items():
        element.setAttribute(name, value)
    return parent.appendChild(element)


def _write(element: Any, value: Value) -> None:
    element.appendChild(element.ownerDocument.createTextNode(str(value)))
