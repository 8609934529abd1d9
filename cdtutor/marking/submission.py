"""A submitted file as text, with a line for each of its lines, rows or paragraphs."""

from cdtutor.files import decode
from cdtutor.handins.blocks import Code, Figure, Picture, Row
from cdtutor.handins.reading import format_of, read
from cdtutor.marking.markup import PICTURE


def text_of(data: bytes, name: str, encoding: str | None = None) -> str:
    if format_of(data, name) == "text":
        return decode(data, encoding)
    lines: dict[int, str] = {}
    for block in read(data, name, encoding):
        for line in () if isinstance(block, Code | Figure) else block.lines:
            text = (
                "\t".join(line.cells).rstrip("\t") if isinstance(line, Row) and line.place.unit == "row" else line.text
            )
            text = PICTURE if line.doubt or isinstance(block, Picture) else text
            lines[line.place.line] = lines.get(line.place.line, "") + text
    return "\n".join(lines.get(number, "") for number in range(1, max(lines, default=0) + 1))
