"""Telling which lines are rows of a table, and splitting them into cells."""

import csv
import re
from collections.abc import Iterator

Row = tuple[int, list[str]]  # a line's number, and its cells

_NUMBER = r"[-+]?[0-9]+(?:[.,][0-9]+)?(?:/[0-9]+|[eE][-+]?[0-9]+)?"
_POINT = r"[(\[][-+0-9.,;/eE ]+[)\]](?:\^?T|ᵀ)?"
_ITEM = re.compile(rf"{_POINT}|{_NUMBER}|-+(?!\S)")
_RULE = re.compile(r"[\s|:+=─┼━,;-]*|\s*\\\\\s*")
_NUMERIC = re.compile(rf"(?:{_NUMBER}|{_POINT})")
_LONGEST = 5000


def blocks(lines: list[str]) -> Iterator[tuple[list[int], list[Row]]]:
    """The numbers of some lines of prose, and the table that follows them, again and again."""
    filled = [(number, line) for number, line in enumerate(lines, 1) if not _RULE.fullmatch(line)]
    prose: list[int] = []
    i = 0
    while i < len(filled):
        separator = _separator(filled[i][1])
        rows = []
        for number, line in filled[i : i + 1] if separator else ():
            rows.append((number, _cells(line, separator)))
        while rows and i + len(rows) < len(filled) and _belongs(filled[i + len(rows)][1], separator, rows):
            number, line = filled[i + len(rows)]
            rows.append((number, _cells(line, separator)))
        if not rows:
            prose.append(filled[i][0])
            i += 1
            continue
        taken = len(rows)
        if prose and (heading := _heading(lines[prose[-1] - 1], separator, rows[0][1])):
            rows.insert(0, (prose.pop(), heading))
        if len(rows) > 1 or separator in "|&" or any(re.fullmatch(_POINT, cell) for cell in rows[0][1]):
            yield prose, rows
            prose = []
        else:
            prose.append(rows[0][0])
        i += taken
    yield prose, []


def _separator(line: str) -> str:
    """What splits this line, if it can be a row of data. A Markdown row is known by its bars alone."""
    text = line.strip()
    if len(text) > _LONGEST:
        return ""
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


def _belongs(line: str, separator: str, rows: list[Row]) -> bool:
    # A row with an equation in a cell may have as many commas as the table by chance, but hardly as many of these.
    if separator in "\t&;" and separator in line.strip() and len(_cells(line, separator)) == len(rows[0][1]):
        return separator != ";" or len(rows[0][1]) > 3 or _separator(line) == separator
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
