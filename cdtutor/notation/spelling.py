"""The many ways to write one symbol, and LaTeX's decoration, reduced without moving any character."""

import re
import unicodedata
from functools import lru_cache

GREEK = dict(
    zip(
        "alpha beta gamma delta epsilon zeta eta theta iota kappa lambda mu nu xi pi rho sigma tau upsilon "
        "phi chi psi omega Gamma Delta Theta Lambda Phi Psi Omega nabla".split(),
        "αβγδεζηθικλμνξπρστυφχψωΓΔΘΛΦΨΩ∇",
        strict=True,
    )
)
SUPERSCRIPTS = dict(zip("⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁽⁾ᵐⁿᵖⁱᵏˣʸᶻᵀ", "0123456789+-()mnpikxyzT", strict=True))
SUBSCRIPTS = dict(zip("₀₁₂₃₄₅₆₇₈₉₊₋ₙᵢⱼₖₓ", "0123456789+-nijkx", strict=True))
FRACTIONS = "½⅓⅔¼¾⅕⅖⅗⅘⅙⅚⅐⅛⅜⅝⅞⅑⅒"
FILLER = "\x1f"  # white space to a regular expression, but not a space that somebody typed

_KEPT = {*SUPERSCRIPTS, *SUBSCRIPTS, *FRACTIONS, *"₌①②③④⑤⑥⑦⑧⑨"}
_LOOKALIKES = {
    character: plain
    for characters, plain in {
        "−–—‐‑‒﹣": "-",
        "·⋅∙•×∗⨯✕・\u2062": "*",
        "÷∕⁄": "/",
        "′’‘´ʹ": "'",
        "∣│": "|",
        "∥": "‖",
        "【〔": "[",
        "】〕": "]",
        "、": ",",
        "ˆ": "^",
        "∆△": "Δ",
        "▽": "∇",
        "ɛ": "ε",
        "ɑ": "α",
        "ɸ": "φ",
        "⩽≦": "≤",
        "⩾≧": "≥",
        "\u200b\u200c\u200d\u200e\u200f\u2060\u2061\ufeff\u00ad": " ",
    }.items()
    for character in characters
}
_CYRILLIC = str.maketrans("хХуМРАа", "xXyMPAa")
_LONE_CYRILLIC = re.compile(r"(?<![а-яёА-ЯЁ])(?:[хХ]{1,2}|[уМРАа](?! +[^\W\d]))(?![а-яёА-ЯЁ])")
_WRAPPER = re.compile(
    r"\\(?:math(?:rm|bf|it|sf|bb|cal|op|bin|rel)|boldsymbol|bm|pmb|vec|hat|bar|tilde|boxed|operatorname\*?"
    r"|underline|overline|text(?:rm|bf|it|normal)?|emph|mbox|ensuremath|fbox|textcolor\{\w+\})\s*\{"
)
_BARE_FONT = re.compile(r"\\(?:math(?:rm|bf|it|sf)|rm|bf|bm|boldsymbol|vec) +(?!\{)")
_NEEDLESS_BRACES = re.compile(r"\{\s*[()\[\]|'=+-]\s*\}|\{\s*(?:[A-Za-z]|\\[A-Za-z]+)\s*\}(?=\s*[_'])")


def plain(text: str) -> str:
    """The text with one spelling for each symbol. Every character keeps its position, for messages."""
    if not text.isascii():
        text = _LONE_CYRILLIC.sub(lambda match: match[0].translate(_CYRILLIC), "".join(map(_fold, text)))
    if "\\" in text:
        text = _BARE_FONT.sub(lambda match: FILLER * len(match[0]), text)
    if "{" in text:
        text = _NEEDLESS_BRACES.sub(_without_braces, _unwrap(text))
    return text


@lru_cache(maxsize=4096)
def _fold(character: str) -> str:
    # NFKC alone would turn 3² into 32.
    if character in _KEPT:
        return character
    folded = character if character in _LOOKALIKES else unicodedata.normalize("NFKC", character)
    return _LOOKALIKES.get(folded, folded) if len(folded) == 1 else character


def _without_braces(match: re.Match[str]) -> str:
    scripted = match.string[max(0, match.start() - 1) : match.start()] in ("_", "^")
    return match[0] if scripted else FILLER + match[0][1:-1] + FILLER


def _unwrap(text: str) -> str:
    """Blank each font or box command and its braces, and keep what is inside."""
    wrappers = {match.end() - 1: match.start() for match in _WRAPPER.finditer(text)}
    if not wrappers:
        return text
    characters, opened = list(text), []
    for brace in re.finditer(r"(?<!\\)[{}]", text):
        if brace[0] == "{":
            opened.append(brace.start())
        elif opened and (start := opened.pop()) in wrappers:
            first = wrappers[start]
            scripted = text[first - 1 : first] in ("_", "^")
            last = start if scripted else start + 1
            characters[first:last] = FILLER * (last - first)
            characters[brace.start()] = "}" if scripted else FILLER
    return "".join(characters)
