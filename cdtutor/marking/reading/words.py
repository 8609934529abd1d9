"""The few words that are read, from each language's `reading.toml`. All other words are passed over."""

import re
from collections import Counter
from functools import cache, lru_cache

from cdtutor.marking.reading.rewrites import Rewrite
from cdtutor.notation.tokens import FUNCTIONS
from cdtutor.wording import LANGUAGES, catalogue

_NAME = (
    r"(?:\b[a-zA-Z]|[α-ω]|(?<![A-Za-z])(?:alpha|lambda)|(?<=[^\x00-\x7f])[a-zA-Z])(?:_?[0-9]|_\{[0-9]\}|[₁-₉])?\*?\$?"
)
_NUMBER = r"[-−]?(?:[0-9]+(?:[./][0-9]+)?|\\[dt]?frac\{[0-9]+\}\{[0-9]+\})"
_RESULT = rf"(?= ?\$?{_NUMBER}\$?(?: ?[,;，。；)）]|\.?[ \t]*$|\. | [a-z][a-z]))"
_MEASURED = rf"(?=\$?{_NUMBER}\$?(?: ?[,;，。；)）<>≤≥]|\.?[ \t]*$|\. ))"
_LABELLED = re.compile(
    r"(?P<word>(?<![\w\\])[^\W\d_\u2e80-\ud7ff]{3,}(?=[ :])|[\u2e80-\ud7ff]{2}(?![\u2e80-\ud7ff]))"
    r"(?: [a-z]{2}(?= ))?[:：]? {0,3}"
    rf"(?P<number>{_NUMBER}(?:,[0-9]+)?|\({_NUMBER}(?:[,;] ?{_NUMBER})+\))"
    r"(?= ?[,;:—，。；：)）<>≤≥]|\.?[ \t]*$|\.?[ →]+[^\W\d_]{2})",
    re.MULTILINE,
)
_PROSE = re.compile(r"(?<![\\\w])[^\W\d_\u2e80-\ud7ff]{3,}|[\u2e80-\ud7ff]{2}")
_LONGEST = 300  # characters that are looked at, of the words beside a statement


@cache
def _any(kind: str) -> str:
    """Words that are written with spaces must stand whole."""
    found = {word.strip() for lang in LANGUAGES for word in catalogue(lang, "reading")[kind].split(",")} - {""}
    longest = sorted(found, key=len, reverse=True)
    spaced, others = ("|".join(re.escape(w) for w in longest if w.isascii() is each) for each in (True, False))
    return f"(?i:(?<![A-Za-z])(?:{spaced or '(?!)'})(?![A-Za-z])|{others or '(?!)'})"


@cache
def _pattern(kind: str) -> re.Pattern[str]:
    return re.compile(_any(kind))


@lru_cache(maxsize=4096)
def says(kind: str, text: str) -> bool:
    return _pattern(kind).search(text[-_LONGEST:]) is not None


def ends_with(kind: str, text: str) -> bool:
    """Whether such a word is the last, but for an "is" or an "of"."""
    return re.search(rf"{_any(kind)}(?: \w{{2}})?(?: ?{_any('is')})?[\s$:(\\]*$", text[-40:]) is not None


def has_words(text: str) -> bool:
    """Whether there is more prose here than a "so" or a "得"."""
    return len(_PROSE.findall(text[-_LONGEST:])) > 1


def is_a_title(text: str) -> bool:
    """Whether it is one word, such as "Remarks"."""
    return len(_PROSE.findall(text[-_LONGEST:])) == 1 and not any(map(str.isdigit, text.lstrip("#0123456789. ")))


def decision(text: str) -> bool | None:
    """Whether these words say that the run stops. None if they say neither, or both."""
    text = text[:_LONGEST]
    if says("condition", text):
        return None
    denied = rf"{_any('not')}[^,.;。；]{{0,14}}?"
    text, halts = re.subn(denied + _any("go-on"), "", text)
    text, goes = re.subn(denied + _any("stop"), "", text)
    stops, goes_on = bool(halts) or says("stop", text), bool(goes) or says("go-on", text)
    return stops if stops != goes_on else None


def with_labels(text: str) -> str:
    """A word that stands before a number time and again is its label, in any language: "loss 16" is "loss = 16"."""
    found = [match for match in _LABELLED.finditer(text) if match["word"].lower() not in FUNCTIONS]
    counts = Counter(match["word"].lower() for match in found)
    decimal = {match["word"].lower() for match in found if not match["number"].isdigit()}
    labels = {word for word in decimal if counts[word] > 1 and not says("of", word) and not says("is", word)}
    return _LABELLED.sub(lambda m: f"{m['word']} = {m['number']}" if m["word"].lower() in labels else m[0], text)


@cache
def results() -> tuple[Rewrite, ...]:
    """A result that is given in words, as an equation."""
    verb = rf" ?(?:(?P<about>{_any('is-about')})|{_any('is')})"

    def equation(match: re.Match[str]) -> str:
        return match[0] if match["of"] else f"{match['name'] or ' : f'} {'≈' if match['about'] else '='} "

    return (
        Rewrite(
            "result in words",
            rf"(?P<of>{_any('of')}(?: the)? ?\$?)?(?:(?P<name>{_NAME})|{_any('value')}){verb}{_RESULT}",
            equation,
            ("so x2 is -1.75, and the slope in x1 is 2", "so x2 = -1.75, and the slope in x1 is 2"),
        ),
        Rewrite(
            "measure in words",
            rf"(?P<what>{_any('measure')})(?:{verb}|[:：]| of)? ?(?=\$?[0-9]){_MEASURED}",
            lambda match: f"{match['what']} {'≈' if match['about'] else '='} ",
            ("it moved 0.5, so stop", "it moved = 0.5, so stop"),
        ),
        Rewrite(
            "gradient at a point",
            rf"(?P<what>{_any('gradient')}) {_any('of')} "
            rf"\$?(?:[A-Za-z]_?[0-9]|\([^()\n]{{1,40}}\))\$?(?: ?[=:]|{verb})",
            r"\g<what> = ",
            ("gradient at (1, 1) is (-4, 2)", "gradient = (-4, 2)"),
        ),
        Rewrite("equals", r"(?<![不于])(约)?等于", lambda match: "≈" if match[1] else "=", ("2x-6等于0", "2x-6=0")),
    )
