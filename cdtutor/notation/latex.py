"""Mathematics as LaTeX, using only commands that TeX, GitHub, KaTeX, pandoc and math-core all take."""

import re
from collections.abc import Sequence
from functools import lru_cache

from cdtutor.notation.printer import ATOM, FRACTION, POWER, Printer, Text, base_and_index
from cdtutor.notation.spelling import GREEK
from cdtutor.notation.tree import ALPHA

_WIDEST_UNBREAKABLE = 45  # TeX cannot break a line inside a fraction, a root or an exponent
_NUMERIC_FRACTION = re.compile(r"\\frac\{([0-9]+)\}\{([0-9]+)\}(?=$| [-+])")
_NUMERIC_FRACTION_CELL = re.compile(r"\\frac\{([0-9]+)\}\{([0-9]+)\}(?=$| &| \\\\)")  # stacked, they would touch
_MATRIX = re.compile(rb"\\begin\{bmatrix\}(.*?)\\end\{bmatrix\}")
_RELATIONS = {"≠": r" \ne ", "≤": r" \le ", "≥": r" \ge ", "<": r" \lt ", ">": r" \gt "}
_ALIKE = bytes.maketrans(b"123456789-", b"000000000+")  # equally wide, so that most shapes have been measured before
_STACKED = re.compile(rb"\\frac\{(0+)\}\{(0+)\}")
_SPELT_OUT = re.compile(rb"\\(?:sin|cos|tan|ln|exp|max|min|arctan|pi)")


class LatexPrinter(Printer):
    cross = r" \times "
    infinity = r"\infty"

    def name(self, name: str) -> str:
        return _name(self.unknown if name == ALPHA else name)

    def lowered(self, base: str, index: str) -> str:
        return _lowered(base, _letters(index))

    def constant(self, name: str) -> str:
        return r"\pi" if name == "pi" else name

    def labelled(self, text: str, label: str) -> str:
        return text + r"^{\ast}" if label == "*" else f"{text}^{{({_letters(label)})}}"

    def derivative(self, function: str, variable: str, order: int) -> str:
        twice = "^2" if order > 1 else ""
        return rf"\frac{{\partial{twice} {self.name(function)}}}{{\partial {self.name(variable)}{twice}}}"

    def brackets(self, text: str) -> str:
        return rf"\left({text}\right)" if _is_tall(text) else f"({text})"

    def row(self, items: str) -> str:
        return rf"\left[{items}\right]" if _is_tall(items) else f"[{items}]"

    def matrix(self, rows: Sequence[Sequence[str]]) -> str:
        cells = r" \\ ".join(map(" & ".join, rows))
        return r"\begin{bmatrix} " + _NUMERIC_FRACTION_CELL.sub(_slashed, cells) + r" \end{bmatrix}"

    def transposed(self, text: str) -> str:
        return text + "^T"

    def summation(self, below: Sequence[tuple[str, str, str]], above: str) -> str:
        limits = ", ".join(index + _RELATIONS.get(relation, relation) + bound for index, relation, bound in below)
        return r"\sum" + f"_{{{limits}}}" * bool(limits) + f"^{{{above}}}" * bool(above)

    def is_loose(self, number: str) -> bool:
        return (r"\times" in number or "/" in number) and not number.startswith(r"\frac")

    def between(self, left: str, right: str) -> str:
        if right[0].isalpha():
            return " " if left[-1].isalpha() or left[-2:-1] in ("_", "^") else ""
        return r" \cdot " if right[0] in "0123456789" or right[:5] == r"\frac" else ""

    def numeric_fraction(self, top: str, bottom: str) -> str:
        return rf"\frac{{{top}}}{{{bottom}}}"

    def fraction(self, top: Text, bottom: Text) -> Text:
        if _is_wide(top[0]) or _is_wide(bottom[0]):
            return super().fraction(top, bottom)
        return self.numeric_fraction(top[0], bottom[0]), FRACTION

    def raised(self, base: str, exponent: Text) -> str:
        text = exponent[0]
        if len(text) == 1:
            return f"{base}^{text}"
        # A stacked fraction is too small to read up there.
        return f"{base}^{{{_NUMERIC_FRACTION.sub(_slashed, text) if 'frac' in text else text}}}"

    def exponential(self, exponent: Text) -> Text:
        return self.call("exp", exponent[0]) if _is_wide(exponent[0]) else (self.raised("e", exponent), POWER)

    def root(self, radicand: Text) -> Text:
        text = radicand[0]
        return self.brackets(text) + "^{1/2}" if _is_wide(text) else rf"\sqrt{{{text}}}", POWER

    def call(self, function: str, arguments: str) -> Text:
        match function:
            case "norm":
                return _fenced(r"\lVert", arguments, r"\rVert"), ATOM
            case "maxnorm":
                return _fenced(r"\lVert", arguments, r"\rVert") + r"_{\infty}", ATOM
            case "sumnorm":
                return _fenced(r"\lVert", arguments, r"\rVert") + "_1", ATOM
            case "inner":
                return _fenced(r"\langle", arguments, r"\rangle"), ATOM
            case "soft":
                return "S" + self.brackets(arguments), ATOM
            case "sign" | "sum":
                return rf"\mathrm{{{function}}}" + self.brackets(arguments), POWER
            case "abs":
                return _fenced(r"\lvert", arguments, r"\rvert"), ATOM
            case "plus":
                return self.row(arguments) + "_{+}", ATOM
            case "max" | "min":
                return f"\\{function}" + _fenced(r"\lbrace", arguments, r"\rbrace"), POWER
        return "\\" + {"log": "ln", "atan": "arctan"}.get(function, function) + self.brackets(arguments), POWER


def width(latex: str) -> int:
    """About how many digits wide this is when typeset."""
    return _width(latex.encode().translate(_ALIKE))


def widths(texts: Sequence[str]) -> list[int]:
    return list(map(_width, "\n".join(texts).encode().translate(_ALIKE).split(b"\n")))


@lru_cache(maxsize=8192)
def _width(shape: bytes) -> int:
    """Most commands are four letters longer than they are wide."""
    shape = _MATRIX.sub(_widest_row, shape)
    size = len(shape.translate(None, b"_^{}\x01")) - 4 * shape.count(b"\\")
    if rb"\frac" in shape:
        size -= 2 * shape.count(rb"\left")
        for top, bottom in _STACKED.findall(shape):
            size -= min(len(top), len(bottom))
    return size + 4 * len(_SPELT_OUT.findall(shape))


def _widest_row(matrix: re.Match[bytes]) -> bytes:
    return max(matrix[1].split(rb"\\"), key=len)


def _is_tall(latex: str) -> bool:
    return r"\frac" in latex or r"\begin" in latex or r"\sum" in latex


def _is_wide(latex: str) -> bool:
    return len(latex) > _WIDEST_UNBREAKABLE < width(latex)


def _fenced(left: str, text: str, right: str) -> str:
    return rf"\left{left} {text} \right{right}" if _is_tall(text) else f"{left} {text} {right}"


def _slashed(match: re.Match[str]) -> str:
    return f"{match[1]}/{match[2]}"


def _lowered(base: str, index: str) -> str:
    return f"{base}_{index}" if len(index) == 1 else f"{base}_{{{index}}}"


@lru_cache(maxsize=1024)
def _letters(text: str) -> str:
    """A student's label may hold anything, and must not reach TeX as it is."""
    return re.sub(r"[^A-Za-z0-9+,:-]", "", text)


@lru_cache(maxsize=1024)
def _name(name: str) -> str:
    base, index = base_and_index(name)
    if base in GREEK:
        base = "\\" + {"phi": "varphi", "epsilon": "varepsilon"}.get(base, base)
    elif len(base := _letters(base)) > 1:
        base = rf"\mathit{{{base}}}"
    return _lowered(base, _letters(index)) if index else base
