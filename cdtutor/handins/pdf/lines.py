"""The text of a printed line: when it is in doubt, when it runs on to the next, and where its mathematics is."""

import re
from itertools import pairwise
from statistics import median_high

from cdtutor.handins.pdf.pieces import UNKNOWN, Piece
from cdtutor.handins.pdf.rows import Row

RELATION = re.compile("[=≈<>≤≥]")
NUMBER = re.compile("[-−–]?[0-9]+(?:[.,][0-9]+)?(?:[eE][-−+]?[0-9]+)?")
_SIGNS = "-−–+=≈·⋅×∗*/<>≤≥"
_ENDS_OPEN = re.compile(r"(?:[−+=≈·⋅×/<>≤≥(\[]|(?<![^\W\d_]{2})[-–]|\s[∗*])$")
_ENDS_IN_MATHS = re.compile(r"(?:[0-9)\]}|‖²³\ufffd]|(?<![^\W\d_])[A-Za-zα-ω])$")
_ENDS_IN_WORD = re.compile(r"(?:(?<![-−+=≈·⋅×/])\s[^\W\d_]{2,}|[\u4e00-\u9fff])$")
_STARTS_IN_MATHS = re.compile(r"[-−–] ?(?:[0-9(\\]|[A-Za-zα-ω](?![^\W\d_]{2}))")
_LATIN_WORD = (
    r"(?<![^\s(])(?<![−+=·] )(?!(?:sin|cos|tan|exp|log|min|max|arg|lim|det)\b)"
    r"(?:[A-Za-zÀ-ɏ]{3,}+|so|is|at|to|of|in|we|if|as|on|or|by)(?=[,.:;]|$| (?![+=·]|− ))"
)
_OTHER_WORD = r"[Ѐ-ӿ]{2,}|(?<= )[вик](?= )|[\u3000-\u9fff，：；]+"
_WORD = re.compile(rf"\\(?:begin|end)\{{\w+\}}|\\[A-Za-z]+|\\.|[{{}}]|(?P<word>{_LATIN_WORD}|{_OTHER_WORD})")
_MARGINS = re.compile(
    r"^([\s.,:;•‣◦○▪●]*(?:\(?[0-9a-z]{1,2}[.)] |[–—] )?)(.*?)([\s.,:;]*)$"
)  # a list's mark, and stops
_MARK = re.compile(r"[0-9]\^\{([0-9∗*†]+|\[[0-9]+\])\}(?! ?[-−+=≈·⋅×/)}])")  # a power, or else a note's or a citation's
_TYPESET = re.compile(r"\\[a-z]|[_^]\{")


def doubted(lines: list[Row]) -> list[str]:
    """Their texts. Two that are too close to be two lines are parts of something that was not understood."""
    texts, boxes = [line.text() for line in lines], [line.box for line in lines]
    usual = median_high([line.size for line in lines] or [0])
    for i, line in enumerate(lines):
        for j in range(i + 1, min(i + 4, len(lines))):
            if boxes[i].bottom - boxes[j].top < 0.5 * line.size and _are_entangled(line, lines[j], usual):
                texts[i], texts[j] = texts[i] + UNKNOWN, texts[j] + UNKNOWN
    for i in range(1, len(lines) - 1):
        if RELATION.search(texts[i]) and _is_in_matrix(*lines[i - 1 : i + 2]):
            texts[i - 1 : i + 2] = [text + UNKNOWN for text in texts[i - 1 : i + 2]]
    notes = {line.footnote for line in lines}
    return [text + UNKNOWN * any(mark in notes or "[" in mark for mark in _MARK.findall(text)) for text in texts]


def _is_in_matrix(above: Row, line: Row, below: Row) -> bool:
    """Whether entries stand right over and under what follows its relation, as in a vector that has no brackets."""
    if above.base - below.base > 3.2 * line.size:
        return False
    sign = min((piece.right for piece in line.pieces if RELATION.search(piece.text)), default=0)

    def holds_entries(row: Row) -> bool:
        is_cells = len(row.parts()) > 2 and not RELATION.search(row.text())
        return is_cells or all(NUMBER.fullmatch(word.text()) for word in row.parts(0.3))

    return all(sign < row.box.left < line.box.right and holds_entries(row) for row in (above, below))


def _are_entangled(above: Row, below: Row, usual: float) -> bool:
    small, large = sorted((above, below), key=lambda row: row.size)
    # A script that found nothing to belong to
    is_stray = small.size < min(0.8 * large.size, 0.95 * usual) and len(small.pieces) < 12

    def is_beside(a: list[Piece], b: list[Piece]) -> bool:
        em = min(a[0].size, b[0].size)
        if max(a[0].left - b[-1].right, b[0].left - a[-1].right) > 1.2 * em:
            return False
        if is_stray and min(a[0].bottom, a[0].base) - max(p.top for p in b) < 0.7 * em:
            return True
        return min(a[0].base, a[0].bottom + 0.3 * em) < max(b[0].base + 0.8 * b[0].size, b[0].top - 0.3 * em)

    return any(is_beside(a.run, b.run) for a in above.terms for b in below.terms)


def joined(above: str, below: str, is_full: bool) -> str | None:
    """The two as one, if the break between them falls inside a formula. A full line had no room for more."""
    if not re.search(r"[0-9=≈+*|‖]", above) or not below.strip(". ·⋅"):
        return None
    if above[:2] == below[:2] == "– ":  # two items of a list
        return None
    if above[-1] == below[0] and below[0] in _SIGNS:  # repeated on the new line
        return above + below[1:]
    is_open = sum(map(above.count, "([{")) > sum(map(above.count, ")]}"))
    closes = any(depth < 0 for depth in _depths(below))
    if (_ENDS_OPEN.search(above) and not re.match(r"[^\W\d_]{4,}+(?!\()", below)) or (
        is_open and (closes or below[0] in "-−–+·⋅×∗*/")
    ):
        return f"{above} {below}"
    if _ENDS_IN_MATHS.search(above) and RELATION.search(above):
        if _STARTS_IN_MATHS.match(below):
            return _with_minus(above, below, is_full)
        if below[0] in "+·⋅×/" or (is_full and below[0] in "∗*<>≤≥"):
            return f"{above} {below}"
    # "so x₂ is" ⏎ "1.75"
    is_result = is_full and _ENDS_IN_WORD.search(above) and re.match(r"[-−]?(?:[0-9]++(?![.)] )|\\frac)", below)
    return f"{above} {below}" if is_result and not RELATION.search(below) else None


def _with_minus(above: str, below: str, is_full: bool) -> str | None:
    """After a formula, a minus may go on with it, or begin the next equation, or mark a list's item."""
    is_spaced, is_equation = below[1] == " ", RELATION.search(below)
    if (is_spaced and is_full) or (not is_equation and (is_spaced or is_full)):
        return f"{above} {below}"
    if NUMBER.fullmatch(RELATION.split(above)[-1].strip()) or above[:2] == below[:2]:
        return None
    if not is_equation:
        return f"{above} {below}"
    return f"{above} {UNKNOWN}{below}" if is_spaced or is_full else None


def _depths(text: str) -> list[int]:
    depths = [0]
    for bracket in re.findall(r"[()\[\]{}]", re.sub(r"^\w{1,2}\)\s", "", text)):
        depths.append(depths[-1] + (1 if bracket in "([{" else -1))
    return depths


def with_dollars(text: str) -> str:
    """Around each stretch between words that has a script, a fraction or the like."""
    cuts, depth = [0], 0
    for token in _WORD.finditer(text):
        depth += token[0] == "{" or token[0].startswith("\\begin")
        depth -= token[0] == "}" or token[0].startswith("\\end")
        is_in_point = token[0] in "，；" and _depths(text[: token.start()])[-1] > 0
        if token["word"] and not depth and not is_in_point:
            cuts += token.span()
    parts = [text[start:end] for start, end in pairwise([*cuts, len(text)])]
    return "".join(_dollars(part) if _TYPESET.search(part.replace(r"\quad", "")) else part for part in parts)


def _dollars(stretch: str) -> str:
    before, maths, after = _MARGINS.split(stretch)[1:4]
    return before + "$" + maths.replace("%", r"\%").replace("#", r"\#") + "$" + after
