"""LaTeX mathematics, written again in the way that pandoc converts well."""

import re
from functools import partial
from itertools import accumulate

from cdtutor.documents.writing.lines import phrases

_MARK = "⯑"
_UNSIZED = r"(?<!\\left)(?<!\\right)(?<![gG][lr])(?<![bB]ig)(?<!\\)"
_BARS = [
    (re.compile(rf"{_UNSIZED}(?:{opening})((?:(?!{opening}|{closing}|\\\\|&).)+){_UNSIZED}(?:{closing})"), bar)
    for opening, closing, bar in [
        (r"\\lvert", r"\\rvert", r"\vert"),
        (r"\|\|", r"\|\|", r"\Vert"),
        (r"\|", r"\|", r"\vert"),
        (r"\\\|", r"\\\|", r"\Vert"),
    ]
]
_TOKENS = re.compile(
    r"(\\(?:left|right|[bB]igg?[lr]?)(?![a-z])\s*\\?.|\\(?:sqrt|\\)\[[^\]]*\]|\\text[a-z]*\{[^}]*\}|\\.|[()\[\]{}&])"
)
_NO_LEFT_SIDE = re.compile(r"(^|&|\\\\\s*)(?=\s*(?:$|[=<>]|\\(?:approx|[lg][et]|implies)\b))")
# pandoc calls these by names that Typst has dropped.
_RENAMED = dict(
    zip("cap Cap sqcap odot ominus otimes circleddash bigcap bigodot bigotimes".split(), "∩⋒⊓⊙⊖⊗⊝⋂⨀⨂", strict=True)
)
_RENAMED_COMMAND = re.compile(rf"\\({'|'.join(_RENAMED)})(?![A-Za-z])")
_ROWS_ALONE = re.compile(r"(?s)([\s$]*\\begin\{(aligned|gathered)\})((?:(?!\\end\{\2\}).)*)(\\end\{\2\}[\s$]*)")
_SYSTEM = re.compile(
    r"(?s)\\left\\\{\s*\\begin\{(aligned|array)\}(?:\{[lcr|]+\})?((?:(?!\\begin).)*?)\\end\{\1\}\s*\\right\."
)
_GRID = re.compile(
    r"(?s)\\begin\{(array|matrix|aligned|gathered)\}(?:(?<=array\})\{[lcr|]+\})?((?:(?!\\begin\{\1).)*?)\\end\{\1\}"
)


def for_typst(math: str) -> str:
    """pandoc leaves no gap between the columns of cases, and drops the {} that makes a leading sign a binary one."""
    math = _RENAMED_COMMAND.sub(_as_character, _fractions_kept(_grids_kept(math)))
    math = re.sub(r"(?s)\\begin\{cases\}.*?\\end\{cases\}", lambda cases: cases[0].replace("&", r"&\quad "), math)
    return re.sub(r"\\quad \{\}([-+])", r"\\quad \1\\:", _paired_bars(math))


def typst_inline(math: str) -> str:
    """Each phrase is a formula of its own, which the page keeps on one line."""
    first, *others = phrases(math)
    signed = (re.sub("^([-+]) ", r"\1\\: ", phrase) for phrase in others)
    return "$ $".join(map(for_typst, map(stretched, [first, *signed]))) if others else for_typst(first)


def word_inline(math: str) -> str:
    parts = phrases(math)
    return "$ $".join(map(for_word, map(stretched, parts) if len(parts) > 1 else parts))


def mended_typst(source: bytes) -> bytes:
    """The other half of `_grids_kept` and `_fractions_kept`. And a box around a display would span the page."""
    source = source.replace(f"{_MARK} ".encode(), b"")
    for mark in "：；":  # after a formula, these alone could begin a line
        source = source.replace(f"${mark}".encode(), f"$\N{WORD JOINER}{mark}".encode())
    return source.replace(b'mat(delim: "||",', b"mat(delim: #none,").replace(b"inset: 3pt, [$ ", b"inset: 3pt, [$")


def for_word(math: str) -> str:
    """LibreOffice opens these files too. It prints ¿ for a lone bracket, and for nothing where an operand is due."""
    math = math.replace(r"\begin{aligned}", r"\begin{array}{llllllllll}").replace(r"\end{aligned}", r"\end{array}")
    math = re.sub(r"([_^])(?:\{(\\ast|[*+])\}|([*+]))", _as_text, _paired_brackets(_paired_bars(math)))
    return _NO_LEFT_SIDE.sub("\\1\\\\text{\u200b}", math).replace(r"\qquad", "\\text{\u2003\u2003}")


def stretched(row: str) -> str:
    """Undoes `breakable`, since a bracket of fixed size is only magnified and has its power at half height."""
    depths = _depths(row, r"\\Bigl", r"\\Bigr")
    before = -min(depths)
    row = row.replace(r"\Bigl", r"\left").replace(r"\Bigr", r"\right")
    return r"\left." * before + row + r"\right." * (depths[-1] + before)


def _grids_kept(math: str) -> str:
    """pandoc makes a grid with no brackets into rows of the whole formula. A Vmatrix stays a grid, and stands in."""
    if rows := _ROWS_ALONE.fullmatch(math):
        return rows[1] + _grids_kept(rows[3]) + rows[4]
    math = _SYSTEM.sub(r"\\begin{cases}\2\\end{cases}", math)
    while _GRID.search(math):
        math = _GRID.sub(r"\\begin{Vmatrix}\2\\end{Vmatrix}", math)
    return math


def _fractions_kept(math: str) -> str:
    """pandoc writes a short fraction as a / b, with no brackets, so a over b/c would become a/b over c.

    With a mark before its top, it is no longer short.
    """
    math = re.sub(r"(\\[dtc]?frac)\s*(\\[A-Za-z]+|[0-9]|(?<= )[A-Za-z])", r"\1{\2}", math)
    return re.sub(r"\\[dtc]?frac\s*\{", lambda opening: opening[0] + _MARK, math)


def _as_character(command: re.Match[str]) -> str:
    character = _RENAMED[command[1]]
    return rf"\operatorname*{{{character}}}" if command[1].startswith("big") else rf"\:\text{{{character}}}\:"


def _as_text(script: re.Match[str]) -> str:
    return rf"{script[1]}{{\text{{{'+' if '+' in script[0] else '*'}}}}}"


def _paired_bars(math: str) -> str:
    """A bar is spaced as a relation, and not stretched, unless it is written in just this way."""

    def paired(match: re.Match[str], bar: str) -> str:
        depths = _depths(match[1], r"[{(]|\\left", r"[})]|\\right")
        parts_columns = re.search(r"\{array\}\{[^}]*$", match.string[: match.start()])
        is_pair = min(depths) == depths[-1] == 0 and not parts_columns
        return rf"\left{bar} {match[1]}\right{bar} " if is_pair else match[0]

    for pattern, bar in _BARS:
        math = pattern.sub(partial(paired, bar=bar), math)
    return re.sub(r"(\\left|\\right)\\(?:[lr]Vert|\|)", r"\1\\Vert ", math).strip()


def _paired_brackets(math: str) -> str:
    """Each bracket gets \\left or \\right if its partner is in the same group and cell. Otherwise it becomes text."""
    tokens = _TOKENS.split(math)
    result = [rf"\text{{{token}}}" if token in ("(", ")", "[", "]") else token for token in tokens]
    groups: list[list[int]] = [[]]  # the brackets that are open in each
    for i, token in enumerate(tokens):
        if token == "{" or token.startswith(r"\left"):
            groups.append([])
        elif (token == "}" or token.startswith(r"\right")) and len(groups) > 1:
            groups.pop()
        elif token in ("&", "\\\\"):
            groups[-1].clear()
        elif token in ("(", "["):
            groups[-1].append(i)
        elif token in (")", "]") and groups[-1]:
            opening = groups[-1].pop()
            result[opening], result[i] = rf"\left{tokens[opening]}", rf"\right{token}"
    return "".join(result)


def _depths(math: str, opening: str, closing: str) -> list[int]:
    return list(accumulate((1 if opens else -1 for opens in re.findall(f"({opening})|{closing}", math)), initial=0))
