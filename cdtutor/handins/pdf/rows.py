"""Pieces that stand side by side, with their powers and indices, and how such a row is spelt."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from itertools import pairwise

from cdtutor.handins.blocks import Box
from cdtutor.handins.pdf.characters import is_words_equation
from cdtutor.handins.pdf.pieces import AXIS, UNKNOWN, Piece, around, is_foreign

WIDE = 0.75  # ems between two columns, or two formulas on one line
_SMALLER = 0.87
_LONGEST_SCRIPT = 24  # glyphs. More are likelier the rest of the line, in a smaller size
_THIN, _IN_NUMBERS = "\N{THIN SPACE}", ",.0123456789"
_LINKS = set("=≈≤≥+×·⋅*∗")  # signs that join what is on either side, however far they are set from it
_WIDE_STOPS = set("，。；：、）")  # half of whose room is empty, and may be taken
_NOTES = set("0123456789∗*†")
_TAKES_SCRIPTS = re.compile(r"(?:[^-−+=≈(\[{,;:/·⋅×]|\\[{}])$")
_IS_OPERAND = re.compile(r"[\w)\]}|‖']$")
_BRACKETED = re.compile(r"[(\[][^()\[\]=]*[)\]]")
_IS_LIST = re.compile(r"\d,\d|^(?!.*;).*, [-−+]")  # its decimal commas are closed up, or one comma is plainly a list's
_HAS_LIMITS = re.compile(r"[^\\(\[|‖⟨⌊⌈]+[_^]\{")
_ESCAPED = str.maketrans({"{": r"\{", "}": r"\}", "$": r"\$", "\\": "∖"})


@dataclass(slots=True)
class Term:
    """Glyphs that touch, or one formula, with the scripts of the last."""

    run: list[Piece]
    right: float
    base: float  # of the row here, which a formula's own is only near
    below: list[Piece] = field(default_factory=list)
    above: list[Piece] = field(default_factory=list)
    is_sure: bool = True

    @property
    def end(self) -> list[Piece]:
        return [self.run[-1], *self.below, *self.above]


@dataclass(slots=True)
class Row:
    terms: list[Term]

    @property
    def pieces(self) -> list[Piece]:
        return [piece for term in self.terms for piece in (*term.run, *term.below, *term.above)]

    @property
    def box(self) -> Box:
        return around(self.pieces)

    @property
    def size(self) -> float:
        return max(term.run[0].size for term in self.terms)

    @property
    def base(self) -> float:
        return max((term.run[0] for term in self.terms), key=lambda piece: (piece.size, bool(piece.font))).base

    @property
    def footnote(self) -> str:
        """The mark that it begins with, if it is one."""
        first = self.terms[0].run
        return "".join(p.text for p in first) if self.terms[1:] and _marks(first[-1], self.terms[1].run[0]) else ""

    def parts(self, wide: float = WIDE) -> list[Row]:
        """Cut at each wide gap."""
        parts, least = [[self.terms[0]]], wide * self.size
        for before, term in pairwise(self.terms):
            if term.run[0].left - before.right > least:
                parts.append([])
            parts[-1].append(term)
        return list(map(Row, parts))

    def _is_justified(self) -> bool:
        """Whether it has words, and all of its spaces are stretched alike."""
        gaps = [(term.run[0].left - before.right) / self.size for before, term in pairwise(self.terms)]
        spaces = [gap for gap in gaps if gap > 0.2] or [0]
        words = sum(len(term.run) > 3 and all(piece.text.isalpha() for piece in term.run) for term in self.terms)
        return words > 1 and max(spaces) < 1.15 * min(spaces)

    def text(self) -> str:
        """As LaTeX, with its symbols in Unicode."""
        text = _spelt(self.terms[0]) + ". " * bool(self.footnote)
        for before, term in pairwise(self.terms):
            text += _between(before, term.run[0]) + _spelt(term)
        if text.count(r"\quad") > 2 and self._is_justified():
            text = text.replace(r" \quad ", " ")
        text = _commas(text) if _THIN in text else text
        return closed_up(
            text.replace("=⇒", "⟹").replace("⇐⇒", "⟺").replace("−→", "⟶").replace("↦→", "↦")
        )  # TeX's long arrows


type _Fit = tuple[float, list[Piece] | None, Row]


def rows(pieces: Iterable[Piece]) -> list[Row]:
    """From the top down. Going from left to right, each run joins the row that it fits best, or begins one."""
    found: list[Row] = []
    for run in _runs(pieces):
        first = run[0]
        near = (row for row in found if row.terms[-1].run[-1].bottom - 20 < first.base < row.terms[-1].run[-1].top + 14)
        fits = [(*fit, row) for row in near if (fit := _fit(row, first))]
        if not fits:
            found.append(Row([Term(run, run[-1].right, first.base)]))
            continue
        cost, scripts, row = min(fits := _as_printed(fits, first), key=lambda fit: fit[0])
        if len(rivals := [row for price, others, row in fits if others is not None and price < cost + 0.08]) > 1:
            for rival in rivals:  # an index of one line, or a power of the next
                rival.terms[-1].is_sure = False
        if scripts is None:
            row.terms.append(Term(run, run[-1].right, first.base if first.font else row.terms[-1].base))
        else:
            scripts += run
            row.terms[-1].right = max(row.terms[-1].right, run[-1].right)
    return sorted(found, key=lambda row: -row.base)


def _as_printed(fits: list[_Fit], piece: Piece) -> list[_Fit]:
    """Of the rows that it could be a script in, those that were not printed much longer before or after it."""
    if len(fits) == 1:
        return fits

    def distance(term: Term) -> int:
        return min(abs(piece.order - other.order) for other in term.end)

    least = min((distance(row.terms[-1]) for _, scripts, row in fits if scripts is not None), default=0)
    return [fit for fit in fits if fit[1] is None or distance(fit[2].terms[-1]) <= 2 * least + 1]


def spelt(pieces: Iterable[Piece]) -> str:
    """Of what should be one row."""
    return f" {UNKNOWN} ".join(row.text() for row in rows(pieces))


def _commas(text: str) -> str:
    """A decimal comma often gets the thin space of a list. The line's other decimals may show which one this is."""
    text = _BRACKETED.sub(lambda part: part[0].replace(_THIN, " ") if _IS_LIST.search(part[0]) else part[0], text)
    if not re.search(r"[0-9]\.[0-9]", text):
        text = re.sub(f"(?<=[0-9],){_THIN}", "", text)
    return text.replace(_THIN, " ")


def closed_up(text: str) -> str:
    """Inside brackets, a wide gap parts only the entries of a vector."""
    if r"\quad" not in text:
        return text
    text = text.replace(r"( \quad )", f"({UNKNOWN})")  # what they hold was taken for something else
    return _BRACKETED.sub(lambda inside: inside[0].replace(r" \quad ", "  "), text)


def _runs(pieces: Iterable[Piece]) -> list[list[Piece]]:
    runs: list[list[Piece]] = []
    last = None
    for piece in sorted(pieces, key=lambda piece: (round(piece.base, 1), piece.left)):
        touches = (
            last and abs(piece.base - last.base) < 0.1 and -piece.size / 4 < piece.left - last.right < piece.size / 10
        )
        if last and touches and piece.size == last.size and piece.font and last.font and not piece.spaced:
            runs[-1].append(piece)
        else:
            runs.append([piece])
        last = piece
    return sorted(runs, key=lambda run: run[0].left)


def _fit(row: Row, piece: Piece) -> tuple[float, list[Piece] | None] | None:
    """How badly the piece fits at the row's end, and the scripts that it would join there."""
    term, host = row.terms[-1], row.terms[-1].run[-1]
    em = max(host.size if host.font else row.size, piece.size)
    rise, gap = (piece.base - term.base) / em, (piece.left - term.right) / em
    is_smaller = piece.size < _SMALLER * em
    # A script's own script may shrink no further. A browser's least size also leaves KaTeX's hardly lowered.
    is_shifted = abs(rise) > 0.2 or (rise < -0.06 and piece.font.startswith("KaTeX") and host.text.isalpha())
    is_smallest = em < 9 and is_shifted and abs(rise) < 0.61 and gap < 0.15
    tuck = 0.7 if host.text in "∫∮∬∭" else 0.3 if is_smaller else 0.1
    is_past = piece.left > host.right - tuck * em or (is_smaller and host.font == "OpenSymbol" and piece.left > host.x)
    is_at_hand = gap < 0.45 and is_past and _TAKES_SCRIPTS.search(host.text)
    is_footnote = len(row.terms) == 1 and _marks(host, piece)
    is_on_axis = not piece.font and abs(rise + AXIS * (piece.size / em - 1)) < 0.1  # as a small fraction is
    may_be_script = (is_smaller or is_smallest) and is_at_hand and not is_footnote and not is_on_axis
    if may_be_script and not is_foreign(piece, term.end) and (fit := _fit_as_script(row, piece, em, rise, gap)):
        return fit
    if abs(rise) < 0.3 or (is_footnote and -0.45 < rise < 0 and -0.05 < gap < 0.35):
        return abs(rise) + 0.4 * (gap > 1) + 0.3 * (min(host.size, piece.size) < _SMALLER * em), None
    return None


def _marks(mark: Piece, first: Piece) -> bool:
    """Whether a footnote may begin with these two."""
    return mark.text in _NOTES and mark.size < 0.8 * first.size and first.text.isalpha()


def _fit_as_script(row: Row, piece: Piece, em: float, rise: float, gap: float) -> tuple[float, list[Piece]] | None:
    term, host = row.terms[-1], row.terms[-1].run[-1]
    for scripts in filter(None, (term.above, term.below)):
        last = scripts[-1]
        is_next = abs(piece.left - last.right) < 0.2 * em and abs(piece.base - last.base) < 0.62 * last.size
        is_over = scripts is term.below and rise > 0.2 and piece.size > 0.95 * scripts[0].size  # x₁², as it is typed
        if is_next and not is_over and piece.size < 1.05 * scripts[0].size:
            return 0.1, scripts
    # LibreOffice raises a power to the height of what a bracket holds, however small the bracket.
    top = max(term.run[-1].top for term in row.terms[-12 if host.text == ")" else -1 :])
    if rise > 0.16 and min(piece.base, piece.bottom) < max(top, host.base + 0.76 * em) + 0.1 * em:
        return 0.2 + abs(gap) / 4 + min(abs(rise - 0.4), abs(piece.top - host.top) / em) / 2, term.above
    takes_index = not host.text.startswith(r"\frac") and (bool(term.below) or piece.text not in ".,;:")
    is_tiny = piece.size < 0.72 * em and gap < 0.1  # Word hardly lowers an index that is typed in the text
    is_low = rise < (-0.16 if not piece.font else 0.02 if is_tiny else -0.06)
    if takes_index and is_low and piece.base > min(host.bottom, host.base) - 0.64 * em:
        return 0.2 + abs(gap) / 4 + min(abs(rise + 0.2), abs(piece.base - host.bottom) / em) / 2, term.below
    return None


def _spelt(term: Term) -> str:
    text = "".join(piece.text.translate(_ESCAPED) if piece.font else piece.text for piece in term.run)
    text += UNKNOWN * (not term.is_sure)
    if not term.below and not term.above:
        return text
    below, above = spelt(term.below), spelt(term.above)
    is_long = max(len(term.below), len(term.above)) > _LONGEST_SCRIPT
    text += UNKNOWN * (is_long or not {below, above}.isdisjoint("()[]"))
    primes = above.removesuffix(above.lstrip("′″'’ "))
    text += primes.replace("″", "''").replace(" ", "").replace("′", "'").replace("’", "'")
    above = above.removeprefix(primes)
    above = above[2:-1] if primes and above.startswith("^{") else above  # x′², where the 2 is the prime's
    if not term.run[-1].font and _HAS_LIMITS.match(term.run[-1].text):
        text += UNKNOWN
    return text + (f"_{{{below}}}" if below else "") + (f"^{{{above}}}" if above else "")


def _between(before: Term, piece: Piece) -> str:
    last = before.run[-1]
    em = max(last.size, piece.size)
    gap = (piece.left - before.right) / em
    if piece.font and gap < WIDE and _is_askew(before, piece, gap):
        return UNKNOWN
    is_linked = gap < 3 and (last.text in _LINKS or piece.text in _LINKS)
    if gap > WIDE and not (piece.spaced and gap < 1.5) and not is_linked:
        return r" \quad "
    if last.text[-1] in _IN_NUMBERS and piece.text[0] in _IN_NUMBERS and not piece.spaced:
        # Google Docs leaves 0.2 after a decimal point or comma, and TeX 0.17 between groups of digits.
        if last.text[-1] == "," and 0.13 < gap < 0.3 and not (is_words_equation(last.font) and 0.19 < gap < 0.21):
            return _THIN
        return " " * (gap > (0.18 if last.text[-1].isdigit() and piece.text[0].isdigit() else 0.21))
    return " " * (gap > 0.13 or (piece.spaced and gap > 0.05))


def _is_askew(before: Term, piece: Piece, gap: float) -> bool:
    """Whether a glyph is printed on the last, or follows it and is neither level with it nor its script."""
    last = before.run[-1]
    shift, is_smaller = abs(piece.base - before.base) / max(last.size, piece.size), piece.size < 0.8 * last.size
    if piece.text[0].isalnum() and max(last.text, piece.text) < "\u3000" and _IS_OPERAND.search(last.text):
        is_spaced_word = gap > 0.15 and not piece.text[0].isdigit() and shift < 0.05
        if (is_smaller and not is_spaced_word) or (shift > 0.15 and last.font and piece.size < 1.2 * last.size):
            return True
    if not last.font or before.above or before.below or gap > 0.15 or last.text in _WIDE_STOPS:
        return False
    overlap = (min(last.right, piece.right) - piece.left) / max(last.right - last.left, piece.right - piece.left, 0.1)
    return (is_smaller and shift > 0.1) or overlap > 0.6
