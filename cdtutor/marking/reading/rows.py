"""Telling which lines are rows of a table, and splitting them into cells."""

import csv
import re
from collections.abc import Iterator
from typing import NamedTuple

WALL = "│"  # between the cells of a table that its file's format has marked, or that was drawn


class Text(NamedTuple):
    line: int
    text: str


class Cells(NamedTuple):
    line: int
    cells: list[str]


_NUMBER = r"[-+]?[0-9]+(?:[.,][0-9]+)?(?:/[0-9]+|[eE][-+]?[0-9]+)?"
_POINT = r"[(\[][-+0-9.,;/eE ]+[)\]](?:\^?T|ᵀ)?"
_ITEM = re.compile(rf"{_POINT}|{_NUMBER}|-+(?!\S)")
_RULE = re.compile(r"[\s|│:+=─┼━,;-]*|\s*\\\\\s*")
_NUMERIC = re.compile(rf"(?:{_NUMBER}|{_POINT})")
_LONGEST = 5000


def runs(texts: list[Text]) -> Iterator[tuple[list[Text], list[Cells]]]:
    """Some lines of prose, and the table that follows them, again and again."""
    filled = [_unwalled(each) for each in texts if not _RULE.fullmatch(each.text)]
    prose: list[Text] = []
    i = 0
    while i < len(filled):
        if not (separator := _separator(filled[i].text)):
            prose.append(filled[i])
            i += 1
            continue
        first, rows = filled[i], [Cells(filled[i].line, _cells(filled[i].text, separator))]
        while (i := i + 1) < len(filled) and _belongs(filled[i].text, separator, rows):
            rows.append(Cells(filled[i].line, _cells(filled[i].text, separator)))
        if prose and (heading := _heading(prose[-1].text, separator, rows[0].cells)):
            rows.insert(0, Cells(prose.pop().line, heading))
        if len(rows) > 1 or separator in f"|&{WALL}" or any(re.fullmatch(_POINT, cell) for cell in rows[0].cells):
            yield prose, rows
            prose = []
        else:
            prose.append(first)
    yield prose, []


def _unwalled(row: Text) -> Text:
    """A row with one cell that has more than a number is a title or a note."""
    cells = [cell.strip() for cell in row.text.split(WALL) if cell.strip()]
    return Text(row.line, cells[0]) if WALL in row.text and len(cells) == 1 and not _ITEM.fullmatch(cells[0]) else row


def _separator(line: str) -> str:
    """What splits this line, if it can be a row of data. A Markdown row is known by its bars alone."""
    text = line.strip()
    if len(text) > _LONGEST:
        return ""
    if WALL in text:
        return WALL
    if text[0] == text[-1] == "|" and text.count("|") > 2 and not re.match(r"\|\|?[^|]*[^|\s]\|\|?\s*[=≈<>≤≥]", text):
        return "|"
    if (
        "&" in text
        and not re.search(r"&\s*(?:[=<>]|\\(?:approx|le|ge|gt|lt|implies|Right|quad))|matrix|^&|[=≈]\s*&", text)
        and re.match(r"[\s$]*(?:[-0-9]|\\approx|\\to|\\frac|\\vdots)|[^=]*$", text)
        and re.search(r"[0-9]|\\infty", text)
    ):
        return "&"
    for separator in "\t|; ,":
        if separator in text and (separator in "\t;," or "=" not in text):
            cells = _cells(line, separator)
            numeric = sum(bool(_NUMERIC.fullmatch(cell.lstrip("≈ "))) for cell in cells)
            filled = sum(map(bool, cells))
            if separator == "\t" and filled > 1 and (numeric or "=" not in text) and re.search("[0-9∞]", text):
                return separator
            if "=" in text and separator != "\t":
                if numeric >= 3 and numeric * 2 >= filled and f"{separator} " not in text:
                    return separator
            elif numeric >= 2 and numeric * 2 > filled and not (separator == " " and numeric < filled - 1):
                return separator
    return ""


def _belongs(line: str, separator: str, rows: list[Cells]) -> bool:
    # A row with an equation in a cell may have as many commas as the table by chance, but hardly as many of these.
    if separator in "\t&;" and separator in line.strip() and len(_cells(line, separator)) == len(rows[0].cells):
        return separator != ";" or len(rows[0].cells) > 3 or _separator(line) == separator
    return _separator(line) == separator


def _heading(line: str, separator: str, first: list[str]) -> list[str] | None:
    if len(line) > _LONGEST or not re.search(r"[^\W\d]", line):
        return None
    cells = (
        re.findall(r"\|\|[^|]+\|\||(?:[^\s(‖]|\([^()]*\)|‖[^‖]*‖)+", line)
        if separator == " "
        else _cells(line, separator)
    )
    return cells if len(cells) == len(first) and (separator not in " &" or "=" not in line) else None


def _cells(line: str, separator: str) -> list[str]:
    text = line.strip(" ")
    if separator == WALL:
        return [cell.strip() for cell in text.removeprefix(WALL).removesuffix(WALL).split(WALL)]
    if separator == " ":
        return [word.rstrip(":,") for word in re.findall(rf"{_POINT}|\S+", text)]
    if separator == "|":
        # Bars inside mathematics, or doubled around a difference, are a norm's.
        text = re.sub(
            r"\$[^$]+\$|\\\||(?<= )\|\|[^| ][^|]*\|\|(?= )|(?<= )\|[^| ](?:[^|]*[^| ])?\|(?= )",
            lambda m: m[0].replace("|", "\0"),
            text.strip(),
        )
        cells = text.removeprefix("|").removesuffix("|").split("|")
        return [cell.replace("\\\0", "\0" if "$" not in cell else "\\|").replace("\0", "|").strip() for cell in cells]
    if separator == "&":
        return [cell.strip() for cell in re.sub(r"\\\\\*?(?:\[[^\]]*\])?\s*$", "", text).split("&")]
    if separator in ",;" and '"' not in text:
        return [cell.strip() for cell in re.split(rf"{separator}(?![^()\[\]]*[)\]])", text)]
    return [cell.strip() for cell in next(csv.reader([text], delimiter=separator, skipinitialspace=True))]
