"""A hand-in's blocks as statements, in order. Code and figures give none."""

import html
import re
import unicodedata
from collections.abc import Collection, Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from cdtutor.handins.blocks import Block, Code, Figure, Heading, Line, Row
from cdtutor.handins.programs import program_lines
from cdtutor.marking.reading import rewrites, tables, words
from cdtutor.marking.reading.layout import unstacked
from cdtutor.marking.reading.letters import Letters
from cdtutor.marking.reading.rewrites import SQUARE, Rewrite, rewritten
from cdtutor.marking.reading.rows import WALL, Text, runs
from cdtutor.marking.reading.statements import Reader, Statement
from cdtutor.notation.numbers import Point
from cdtutor.notation.reading import spaced_vectors
from cdtutor.notation.shapes import Value
from cdtutor.notation.spelling import plain
from cdtutor.notation.tokens import Vocabulary

_ENTITY = re.compile(r"&(?:lt|gt|le|ge|nbsp|amp|minus|alpha|asymp|phi);")
_SECTION = re.compile(r"(?m)^[ \t]*([0-9]{1,2})\.([0-9]) +(?=[^=\n]*=)(?![-+*/=])")
_GOES_ON = re.compile(
    r"[ \t$]*(?:&?[ \t]*(?:\\q?quad[ \t]*(?:\{\}[ \t]*)?)+(?=[-+−(]|\\Bigl|\\cdot)"
    r"|&[ \t&]*(?:\{\}[ \t]*(?=[-+])|(?=\+|- )))"
    r"|[ \t]{6,}(?=[−+] )"
)
_PROFIT = re.compile(r"(?<![\w/])(?:π|\\pi)(?:\([\w, ]{1,20}\))? ?=[^=\n]{0,80}[²^]")
_OWN_NAME = re.compile(  # RSS(a, b) = (a + b − 3)² + …
    r"\b((?![DFG])[A-Z]{2,4}|[Cc]ost|[Ll]oss|[Oo]bj[a-z]*|func?)"
    r"\}?(?:\((?:[a-z]\w?, ?)*[a-z]\w?\))? ?=[^=\n]{0,80}[a-z)][0-9]?(?:[²^]|\*\*)"
)
_DELIMITER = re.compile(r"(?<!\\)\\[()]")
_LONGEST_JOINED = 20_000


class Reading(NamedTuple):
    """One way to read a hand-in. `texts` are its lines in the scanner's spelling."""

    statements: list[Statement]
    letters: Letters
    texts: list[Text]


class Document:
    def __init__(self, blocks: Sequence[Block]) -> None:
        work = [line for block in blocks if not isinstance(block, Code | Figure) for line in block.lines]
        program = set(program_lines([line.text for line in work]))
        self.lines = [line for i, line in enumerate(work) if i not in program]
        self.headings = {block.lines[0].place.line for block in blocks if isinstance(block, Heading)}
        self.text = unicodedata.normalize("NFC", "\n".join(map(_source, self.lines)))

    def doubts(self, variables: Sequence[str]) -> Iterator[Rewrite]:
        """The other ways to read it."""
        yield from rewrites.DOUBTS
        yield rewrites.result_after_words(variables)
        yield rewrites.LOST_SQUARE
        yield rewrites.lost_square_of("".join(letter for letter in "atxyz" if f"{letter}2" not in variables))

    def changes(self, text: str, other: str) -> set[int]:
        """The lines on which two rewritings differ."""
        pairs = zip(self.lines, text.split("\n"), other.split("\n"), strict=False)
        return {line.place.line for line, one, another in pairs if one != another}

    def read(
        self,
        text: str,
        variables: Sequence[str],
        data: Collection[str],
        path: Sequence[Point],
        given: Collection[Value] = (),
    ) -> Reading:
        """`text` is its own, or a rewriting of that. The right `path` helps where a table has no headings.

        `data` are the names of what the question gives, and a table that copies the `given` values is no work.
        """
        texts = [
            Text(line.place.line, each)
            for line, each in zip(
                self.lines, _cleaned(text, is_flat=not SQUARE.search(self.text)), strict=bool(self.lines)
            )
        ]
        letters = Letters(variables, data, "\n".join(each.text for each in texts))
        reader = Reader(Vocabulary(letters.names, working=True, matrices=True))
        statements: list[Statement] = []
        for prose, rows in runs(texts):
            statements += reader.statements(prose)
            statements += tables.statements(rows, reader, letters, path, given) if rows else ()
        return Reading(statements, letters, texts)


def _source(line: Line) -> str:
    if not isinstance(line, Row):
        return line.text.replace("\n", " ")
    text = WALL + WALL.join(f" {_DELIMITER.sub('$', cell)} " for cell in line.cells) + WALL
    return text.replace("\n", " ")


def _cleaned(text: str, *, is_flat: bool) -> list[str]:
    """The markup removed, and each symbol in its one spelling. Text that `is_flat` has no square at all."""
    text = rewritten(_ENTITY.sub(lambda match: html.unescape(match[0]), text), rewrites.MARKUP)
    text = "\n".join(_rejoined(unstacked(text.split("\n"))))
    sections = [tuple(map(int, label)) for label in _SECTION.findall(text)]
    if sections[1:] and all(b == (a[0], a[1] + 1) or (b[0] > a[0] and b[1] < 2) for a, b in pairwise(sections)):
        text = _SECTION.sub("", text)  # 3.1, 3.2, … count the steps
    text = _with_f(rewritten(text, (*rewrites.LABELS, *[rewrites.LOST_SQUARE] * is_flat)))
    text = words.with_labels(rewritten(text, (rewrites.STACKED, *rewrites.IDIOMS, *words.results())))
    return [WALL.join(spaced_vectors(plain(cell)) for cell in line.split(WALL)) for line in text.split("\n")]


def _with_f(text: str) -> str:
    """The scanner takes a name of several letters for a word, and π for a number."""
    if name := _OWN_NAME.search(text):
        spelt = rf"(?:\\,)?\\(?:mathrm|text)\{{{name[1]}\}}|\b(d?){name[1]}\b"
        text = re.sub(spelt, lambda match: "df" if match[1] else " f", text)
    return re.sub(r"π|\\pi\b", "P", text) if _PROFIT.search(text) else text


def _rejoined(lines: list[str]) -> list[str]:
    """A sum, a vector or a matrix that was broken over lines is moved up to the line where it begins."""
    last = 0
    for i, line in enumerate(lines[1:], 1):
        before, goes_on = lines[last].rstrip(), _GOES_ON.match(line)
        if len(before) > _LONGEST_JOINED:
            last = i
        elif before.count("matrix}") % 2 and i - last < 30:
            lines[last], lines[i] = f"{before} {line}", ""
        elif (goes_on or _is_open(before)) and re.search("[=≈]|approx", before):
            lines[last], lines[i] = f"{before.rstrip('\\$')} {line[goes_on.end() if goes_on else 0 :]}", ""
        else:
            last = i
    return lines


def _is_open(line: str) -> bool:
    return line.endswith((",", "\\\\")) and sum(map(line.count, "([")) > sum(map(line.count, ")]"))
