"""Tall brackets: put together from their parts, paired, and read with what they hold."""

import re
from itertools import pairwise
from statistics import median

from cdtutor.handins.blocks import Box
from cdtutor.handins.pdf.lines import NUMBER, RELATION
from cdtutor.handins.pdf.pieces import AXIS, UNKNOWN, Piece, Sheet, around, touch
from cdtutor.handins.pdf.rows import Row, closed_up, rows, spelt

_PARTS = {"(": "⎛⎜⎝", ")": "⎞⎟⎠", "[": "⎡⎢⎣", "]": "⎤⎥⎦", "{": "⎧⎨⎩", "}": "⎫⎬⎭", "√": "⎷", "": "⎪⏐"}
_WHOLE = {part: whole for whole, parts in _PARTS.items() for part in parts}
_STACKED = {*_WHOLE, *"()[]{}|‖√"}
_OPENING, _CLOSING, _BARS = set("([{⟨⌊⌈"), set(")]}⟩⌋⌉"), set("|‖")
_BRACKETS = _OPENING | _CLOSING | _BARS | {"/"}
_MATRICES = {"()": "pmatrix", "[]": "bmatrix", "{}": "Bmatrix", "||": "vmatrix", "‖‖": "Vmatrix"}
_TALL, _TEX_AXIS = 1.15, 0.25  # ems
_HEADS, _FEET = set("⎛⎞⎡⎤⎧⎫"), set("⎝⎠⎣⎦⎩⎭⎷")
_TWO_ENTRIES = re.compile(r"\\quad|[0-9] [0-9]")
OPERATORS = "∑∏∫∮∬∭⋃⋂"


def assemble(sheet: Sheet, unnamed: list[Box]) -> list[Box]:
    """Make one piece of each stack of parts, some of which have no character. Gives those that are in no stack."""
    nameless = {Piece("", *box, box.bottom, 0): box for box in unnamed}
    stacks: list[list[Piece]] = []
    for part in sorted([*(piece for piece in sheet if piece.text in _STACKED), *nameless], key=lambda part: -part.top):
        stack = next((stack for stack in reversed(stacks[-60:]) if _continues(stack[-1], part)), None)
        stacks.append([part]) if stack is None else stack.append(part)
    for stack in stacks:
        if (named := [part for part in stack if part.text]) and (len(stack) > 1 or stack[0].text in _WHOLE):
            wholes = {_WHOLE.get(part.text, part.text) for part in named} - {""}
            text = "√" if wholes == {"√", "|"} else wholes.pop() if len(wholes) == 1 else UNKNOWN
            if len(named) == len(stack) and text != "√" and (stack[0].text in _HEADS) != (stack[-1].text in _FEET):
                text = UNKNOWN  # only a half
            sheet.remove(named)
            sheet.add(Piece(text, *around(stack), 0, named[0].size, named[0].font, order=named[0].order))
            nameless = {part: box for part, box in nameless.items() if part not in stack}
    for piece in sorted(sheet, key=lambda piece: piece.left):
        if piece.text in OPERATORS:
            piece.size = _size_beside(sheet, piece)
        elif piece.text in "([":
            _shrink_in_script(sheet, piece)
        if _is_tall(piece) or piece.text in OPERATORS or not piece.base:
            piece.base = piece.y - AXIS * piece.size  # TeX hangs these from their origin
    return list(nameless.values())


def _size_beside(sheet: Sheet, operator: Piece) -> float:
    """LibreOffice and Google Docs make a ∑ large by setting it in a larger size, and TeX has it in one size only."""
    em = operator.size
    near = sheet.within(operator.right, operator.y - em / 2, operator.right + 3 * em, operator.y + em / 2)
    level = (p for p in near if p.text not in OPERATORS and abs(p.base + AXIS * p.size - operator.y) < 0.15 * em)
    return max((piece.size for piece in level), default=em)


def _shrink_in_script(sheet: Sheet, opening: Piece) -> None:
    """TeX makes a script's brackets taller by taking those of the text, which it centres on the script's axis."""
    em = opening.size

    def is_script(piece: Piece) -> bool:
        is_level = abs(piece.base + _TEX_AXIS * piece.size - opening.y) < 0.02 * em
        return piece.size < 0.8 * em and is_level and touch(piece, opening, 0.1 * em)

    near = sheet.within(opening.left - em, opening.bottom, opening.right + em, opening.top)
    if script := next(filter(is_script, near), None):
        level = sheet.within(opening.right, opening.y - 0.05, opening.right + 20 * em, opening.y + 0.05)
        closings = (piece for piece in level if piece.text in ")]" and piece.size == em)
        if closing := min(closings, key=lambda piece: piece.left, default=None):
            opening.size = closing.size = script.size


def _continues(above: Piece, part: Piece) -> bool:
    slack = 0.45 * part.size if above.text in _WHOLE and part.text in _WHOLE else 0.6
    if not touch(above, part, up=slack) or part.y > above.y - 0.2 or above.text in _FEET or part.text in _HEADS:
        return False
    if not above.text or not part.text:
        return min(above.right, part.right) - max(above.left, part.left) > 0.2
    if all(p.text not in _WHOLE and p.text not in _BARS and p.top - p.bottom > 0.85 * p.size for p in (above, part)):
        # Whole brackets on two lines may touch, but do not overlap.
        return (
            above.text == part.text and abs(above.left - part.left) < 0.3 and part.top - above.bottom > 0.3 * part.size
        )
    return abs(above.left - part.left) < 0.5


def _is_tall(piece: Piece) -> bool:
    return piece.top - piece.bottom > _TALL * piece.size and piece.text in _BRACKETS


def pairs(sheet: Sheet) -> tuple[list[tuple[Piece, Piece]], list[Piece]]:
    """Tall brackets that face each other at one height, and the braces that stand alone."""
    found, waiting = [], list[Piece]()
    for bracket in sorted(filter(_is_tall, sheet), key=lambda piece: piece.left):
        slack = 0.15 * (bracket.top - bracket.bottom)
        level = [
            other for other in waiting if abs(other.top - bracket.top) + abs(other.bottom - bracket.bottom) < slack
        ]
        if bracket.text in _CLOSING and len(level) > 1 and level[-1].text == "|":
            waiting.remove(level.pop())  # it parts what the brackets hold
        last = level[-1] if level else None
        is_doubled = last and bracket.text == last.text == "|" and bracket.x - last.x < 0.4 * bracket.size
        if last and is_doubled:
            sheet.remove([bracket])
            last.text, last.right = "‖", bracket.right
        elif last and (bracket.text == last.text in _BARS or (bracket.text in _CLOSING and last.text in _OPENING)):
            waiting.remove(last)
            found.append((last, bracket))
        elif bracket.text in _OPENING | _BARS:
            waiting.append(bracket)
    return found, [brace for brace in waiting if brace.text in "{["]


def unpaired(sheet: Sheet) -> list[Piece]:
    """The tall ones that are left, whole or broken. Lines that one of them spans are rows of something."""
    return [p for p in sheet if p.top - p.bottom > 2 * p.size and (p.text in _BRACKETS or p.text == UNKNOWN)]


def enclose(sheet: Sheet, opening: Piece, closing: Piece) -> None:
    """One row stays what it is, and several are a matrix."""
    inside = _level_with(sheet, opening, opening.x, closing.x)
    sheet.add(opening, closing)
    lines = rows(inside)
    if len(lines) > 1:  # an augmented matrix has a rule between its columns
        lines = rows(p for p in inside if p.text != "|" or p.top - p.bottom < 0.8 * (opening.top - opening.bottom))
    size = max((piece.size for piece in inside), default=0)
    if len(lines) == 1:
        text = closed_up(spelt([opening]) + lines[0].text() + spelt([closing]))
        sheet.join(text, [opening, *inside, closing], lines[0].base, size)
    elif lines:
        kind = _MATRICES.get(opening.text + closing.text)
        text = rf"\begin{{{kind}}}{_grid(lines)}\end{{{kind}}}" if kind else UNKNOWN + _grid(lines)
        sheet.join(text, [opening, *inside, closing], opening.y - AXIS * size, size)


def embrace(sheet: Sheet, brace: Piece) -> None:
    """The equations of a system are lines like any other, unless something stands before or after it."""
    em = _size_inside(sheet, brace)
    beside = sorted(_level_with(sheet, brace, brace.right, brace.right + 1000), key=lambda piece: piece.left)
    full = [piece for piece in beside if piece.size > 0.8 * em]
    off_axis = max((piece.x for piece in full if abs(piece.base - brace.base) > 0.45 * em), default=0)
    inside, edge = [], brace.right
    for piece in beside:
        if piece in full and piece.left > off_axis and _leads_on(piece, full, piece.left - edge):
            break
        inside.append(piece)
        edge = max(edge, piece.right)
    if len(lines := rows(inside)) < 2:
        return
    if brace.text == "[" and not all(RELATION.search(row.text()) for row in lines):
        brace.text = UNKNOWN  # a matrix's, whose other bracket was not found
        return
    if inside == beside and not sheet.within(brace.left - 3 * em, brace.bottom, brace.left, brace.top):
        sheet.remove([brace])
        return
    texts = [row.text().replace(r"= \quad", "=").replace(r"\quad", "&", 1) for row in lines]
    # What follows may be the rest of its middle equation.
    is_cut = inside != beside and [bool(RELATION.search(text)) for text in texts] == [True, False, True]
    text = r" \\ ".join(texts) + UNKNOWN * (is_cut or _interlock(lines))
    sheet.join(rf"\begin{{cases}}{text}\end{{cases}}", [brace, *inside], brace.base, em)


def _size_inside(sheet: Sheet, brace: Piece) -> float:
    """A stretched brace has a size of its own."""
    near = sheet.within(brace.right, brace.bottom, brace.right + 100, brace.top)
    return median([piece.size for piece in near] or [brace.size])


def _level_with(sheet: Sheet, bracket: Piece, left: float, right: float) -> list[Piece]:
    """The stops and indices of its last row may hang below it."""
    inside = sheet.within(left, bracket.bottom, right, bracket.top)
    below = sheet.within(left, bracket.bottom - bracket.size / 3, right, bracket.bottom - 1e-6)
    return inside + [piece for piece in below if any(touch(piece, other, piece.size / 4) for other in inside)]


def _leads_on(piece: Piece, others: list[Piece], gap: float) -> bool:
    """Whether it begins what follows a system: an arrow, another system, or something with nothing just before it."""
    before = [other for other in others if other.left < piece.left and abs(other.base - piece.base) < 0.3 * piece.size]
    after = [other for other in others if other.left >= piece.left][:2]
    is_link = any(other.text in "⇒⟹⇔⟺→⟶⇐" or other.text.startswith(r"\begin{cases}") for other in after)
    is_far = bool(before) and piece.left - before[-1].right > 1.5 * piece.size
    return not before or (gap > 0.1 * piece.size and (is_link or is_far))


def _grid(lines: list[Row]) -> str:
    """Columns are parted by a gap that runs through every row."""
    terms = sorted((term for row in lines for term in row.terms), key=lambda term: term.run[0].left)
    em, edge, cuts = max(row.size for row in lines), terms[0].right, [-1e9]
    for term in terms:
        cuts += [edge] * (term.run[0].left - edge > 0.4 * em)
        edge = max(edge, term.right)
    cells = [
        [[term for term in row.terms if start < term.run[0].left < end] for start, end in pairwise([*cuts, 1e9])]
        for row in lines
    ]
    texts = [[Row(cell).text() if cell else "" for cell in row] for row in cells]
    if is_crowded := any(_TWO_ENTRIES.search(text) for row in texts for text in row):
        words = [[word.text() for word in row.parts(0.2)] for row in lines]
        if len(set(map(len, words))) == 1 and all(NUMBER.fullmatch(word) for row in words for word in row):
            texts, is_crowded = words, False
    is_stray = any(row.size < 0.8 * em and not any(p.text.startswith(r"\frac") for p in row.pieces) for row in lines)
    return r" \\ ".join(map(" & ".join, texts)) + UNKNOWN * (_interlock(lines) or is_stray or is_crowded)


def _interlock(lines: list[Row]) -> bool:
    return any(above.base - below.base < 0.75 * min(above.size, below.size) for above, below in pairwise(lines))
