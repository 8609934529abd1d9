"""The ways that people and programs type mathematics, rewritten in the spelling that the scanner knows."""

import re
from collections.abc import Sequence
from typing import Any

Rewrites = list[tuple[re.Pattern[str], Any]]

DASH = "\x1e"  # white space, for a dash under an equation: a bullet, or the minus sign of the next one in a system

_NUMBER = r"[-−]?(?:[0-9]+(?:(?:[.,]|\{,\})[0-9]+)?(?:/[0-9]+)?|\\[dt]?frac\{[0-9]+\}\{[0-9]+\})"
_LETTER = r"(?:\\[A-Za-z]+|alpha|[^\W\d_])(?:_?[0-9]|_\{[0-9]\}|[₁-₉])?"
_TWICE = r"(?:\\partial|∂|d)\s*(?:\^\{?2\}?|²|2)\s*[fF]\s*"
_BY = r"\s*(?:\\partial|∂|d)\s*([a-z](?:_?[0-9]|_\{[0-9]\}|[₁-₉])?)\s*"
_GAP = r" *(?:(?:\\q?quad|\\[ ;]|~) *|(?:\||\\mid) *)+"  # between coordinates: [5\quad 4.5], (1 | 2)
_ENTRY = r"[-−]?[0-9]+(?:[./][0-9]+)?"
_PRINTED = r"-?[0-9]+(?:\.[0-9]+|/[0-9]+)?"
_ROW = rf" *{_ENTRY}(?:(?:, *| +){_ENTRY})+ *"
_MATLAB_VECTOR = (
    rf"^(?P<head>\w{{1,20}} =[ \t]*\n{{1,2}})(?:(?P<factor> +1\.0e[-+][0-9]+ \*)\n{{1,2}})?"
    rf"(?P<numbers>(?: +{_PRINTED}){{2,50}}|(?: +{_PRINTED}\n){{1,49}} +{_PRINTED})[ \t]*$"
)
_ROOT = (
    "(?i:(?:square )?root|sqr|ra[ií]z(?: [cq]uadrada)?|racine(?: carrée)?|radice|wurzel|wortel|căn(?: bậc hai)?|akar"
    "|karekök|kök|gyök|pierwiastek|odmocnina|корень|корінь|根[号號]下?|ルート|루트)"
    "(?: (?:of|de|di|aus|uit|van|из|z|з))?"
)
_ARGMIN = (
    r"(?:\\(?:operatorname\*?|mathop|underset\{[^{}\n]{0,20}\})\{)?\\?arg[ \\,]*min\}?(?:\\limits)?"
    r"(?:_\{(?:[^{}\n]|\{[^{}\n]{0,20}\}){0,60}\}|_\\?\w+)?(?P<phi>(?:(?!\\approx)[^=≈\n;$]){0,120})"
)
_UNIT = r"(?:k?[NJW]|[mck]?m|kg|lbf?|ft|in|[kM]?Pa|rad)"
_SQUARE = re.compile(r"\^ ?\{?2|²|\*\* ?2")
_PROFIT = re.compile(r"(?<![\w/])(?:π|\\pi)(?:\([\w, ]{1,20}\))? ?=[^=\n]{0,80}[²^]")
_OWN_NAME = re.compile(  # RSS(a, b) = (a + b − 3)² + …
    r"\b((?![DFG])[A-Z]{2,4}|[Cc]ost|[Ll]oss|[Oo]bj[a-z]*|func?)"
    r"\}?(?:\((?:[a-z]\w?, ?)*[a-z]\w?\))? ?=[^=\n]{0,80}[a-z)][0-9]?(?:[²^]|\*\*)"
)


def rewrites(*rules: tuple[str, Any]) -> Rewrites:
    return [(re.compile(pattern, re.MULTILINE), replacement) for pattern, replacement in rules]


def rewritten(text: str, rules: Rewrites) -> str:
    for pattern, replacement in rules:
        text = pattern.sub(replacement, text)
    return text


def _matlab_vector(match: re.Match[str]) -> str:
    """MATLAB prints a name, and below it a row or a column of numbers, perhaps under a common factor."""
    head, numbers = match["head"], match["numbers"].split()
    if len(numbers) < 2:
        return match[0]
    return f"{head}{match['factor'] or ''}({'; '.join(numbers)})" + "\n" * match[0][len(head) :].count("\n")


def _matrix(match: re.Match[str]) -> str:
    """Row by row, as LaTeX's is read. But [1,5; 2,5] is a point with decimal commas."""
    if re.fullmatch(r"[^ ,;]+,[0-9]+(?:; ?[^ ,;]+,[0-9]+)+\]", match[0]):
        return match[0]
    return f"[{'; '.join(re.findall(_ENTRY, match[0]))}]" + "\n" * match[0].count("\n")


def _stacked(match: re.Match[str]) -> str:
    """Rows under one another are a matrix if it is symmetric, and otherwise a list of points."""
    rows = [tuple(re.findall(_ENTRY, row)) for row in match[0].split("\n")]
    return _matrix(match) if rows == list(zip(*rows, strict=False)) else match[0]


def _argmin(match: re.Match[str]) -> str:
    """x = argmin (x² − 4x) = 2 becomes the φ, whose constant does not matter, and then x = … = 2."""
    phi = match["phi"]
    is_written_out = _SQUARE.search(phi) and "," not in phi.replace(r"\,", "")
    return f" : {phi} + C : " * bool(is_written_out) + f"{match['subject'] or ''} … "


_IDIOMS = rewrites(
    # Word's linear format
    (r"[〖〗]", lambda match: "{" if match[0] == "〖" else "}"),
    (r"■\(((?:[^()\n]|\([^()\n]{0,80}\)){1,300})\)", lambda match: re.sub("[@&]", "; ", match[1])),
    (r"\^\(\(([^()\n]{1,8})\) ?\)", r"^{(\1)}"),
    (r"(?<=\w) (?=\))", ""),
    # Points and intervals
    (_MATLAB_VECTOR, _matlab_vector),
    (
        rf"(?<=[(\[])\s*{_NUMBER}(?:{_GAP}{_NUMBER})+\s*(?=(?:\\right)?[)\]])",
        lambda match: re.sub(rf"(?<=[0-9}}]){_GAP}(?=[-−0-9\\])", "; ", match[0]),
    ),
    (rf"\[{_ROW}\](?:[ \t]*\n[ \t]*\[{_ROW}\])+", _stacked),
    (rf"\[{_ROW}(?:;{_ROW})+\]|\[\s*\[{_ROW}\](?:,?\s*\[{_ROW}\])+\s*\]", _matrix),
    (r"(?:[∈∉]|\\(?:not)?in\b)\s*(?:\\left)?[(\[\]][^()\[\]\n]{1,60}[)\[\]]", " : "),
    (r"\[[^\[\]\n]{1,60}\] ?(?:∋|\\ni\b)", " … : "),
    # What stands beside an expression
    (r"(?:\\(?:right|[bB]igg?))?\|_\{[^\n]{0,40}?=[^{}\n]{1,40}\}", " "),
    (rf"(?P<subject>(?<![\w\\])\\?\w[\w^*{{}}()\\]{{0,20}}[ &]*(?:=|←|\\leftarrow) *)?{_ARGMIN}", _argmin),
    (
        r"\\?\bmin(?:\\limits)?(?:_\{[^{}\n]{0,40}\}|_\\?\w{1,8})?(?=(?:[ \t]|\\[,; ])*(?:[fFφϕ]|\\?(?:var)?phi)\b)",
        " ",
    ),
    (r"\\(?:overset|stackrel|underset)\{[^{}\n]{0,20}(?:\{[^{}\n]{0,20}\})?\}\{(=|\\[A-Za-z]+)\}", r" \1 "),
    (rf"([=≈] ?{_NUMBER}|[0-9][)\]]) {_UNIT}(?:[-·*/]{_UNIT})*\b(?! ?[-+*/^=²(])", r"\1 :"),
    (r"\{\}", ""),
    (r"\{([^{}\n]{1,40})\\over\b([^{}\n]{1,40})\}", r"\\frac{\1}{\2}"),
    (r"\b([fF])\(min\)", r"\1min"),
    (r"(?:∇|\\nabla)(?:²|\^\{?2\}?) ?[fF](?:\([^()\n]{0,20}\))?", "H"),
    (
        r"(?:∂|\\partial) ?(?:[fgφ]|\\(?:var)?phi)\([^()\n]{0,20}\) ?= ?(?:\\left)?\[[^\[\]\n]{1,60}\]",
        " : ",  # a subdifferential
    ),
    (r"(?<![\w.])(?:[a-w](?:\.[a-z])+|z\.B)\.(?!\w)", " : "),  # i.e.
    # A percentage may or may not have been multiplied by 100.
    (r"(?<![0-9])[0-9]+(?:[.,][0-9]+)? ?(?:\\,)?(?:\\?%|％)", " … "),
    (r"(?<=\S) {2,}\| ?[-−+:·*/×][ (]*[-−]?[0-9][\w.,/)]{0,12}[ \t]*$", ""),  # what is done to both sides
    # Words and dots inside one
    (r"(?<![不于])(约)?等于", lambda match: "≈" if match[1] else "="),
    (r"(?<=\+)\s*(?:\\text\{\s*)?\b(?:[CcKk]onst[a-z]*|[Cc]s?te?|конст\w*|常数项?|定数)\b\.?(?:\s*\})?", " C"),
    (rf"(?<=[=≈]) ?{_ROOT} ?(?=[(0-9])", " √"),
    (
        r"([=≈] ?-?[0-9]+\.(?=\w{1,2} ?=)|^[ \t]*[0-9]+\.)"  # these end a sentence or a label
        r"|(?:(?<=[0-9)])|(?<=\b[s-z]))\.(?=(?:[a-zα-ω][0-9]?)+(?<![a-z]{3})\b(?!\.[ \n])|\()",
        lambda match: match[1] or "*",
    ),
    # Derivatives and assignment
    (
        rf"(?:\\partial|∂|\\nabla|∇|\bD)\s*_\s*(?:\{{\s*({_LETTER})\s*\}}|({_LETTER}))\s*(?:[fF]|φ|\\(?:var)?phi)\b",
        lambda match: rf" \frac{{df}}{{d{match[1] or match[2]}}}",
    ),
    (r"(?:\\partial|∂|\\nabla|∇|\bgrad)\s*(?:_\{?([1-9])\}?|([₁-₉]))\s*[fF]\b", r" ∂f/∂x\1\2"),
    (
        rf"(?:\\[dt]?frac\s*\{{\s*{_TWICE}\}}\s*\{{|{_TWICE}/(\()?){_BY}(?:\\,)?{_BY}(?(1)\)|\}}?)",
        lambda match: f" f_{{{match[2]}{match[3]}}}",
    ),
    (r"(?<![A-Za-z\\])([fF])(?:''|″)?_?([xyz]{2})(?![A-Za-z0-9])", r"\1_{\2}"),
    (r"\bDF/D(?=[A-Z]\d?\b)", "dF/d"),
    (r"∂ₓ\s*[fF]\b", " ∂f/∂x"),
    (rf"(?:\(([∂d][^\W\d_])\)|([∂d][^\W\d_]))/\(([∂d]{_LETTER})\)", r"\1\2/\3"),
    (r"\\dot\s*(?:\{(\\?[A-Za-z]+)\}|(\\[A-Za-z]+|[a-z]\b))", r" \1\2'"),
    (r"(?<=[fFghφ])(?<![A-Za-z`].)`(?=\()", "'"),
    (r"(?:←|\\leftarrow|\\gets|<-(?= ))(?=\s*(?:\\left)?[(\[]?\s*[-−]?(?:[0-9]|\\[dt]?frac))", "="),
    # Typst, AsciiMath and Python
    (r"(?<=[\w)] )(?:dot|times|xx)(?= [-0-9(]| [a-z]\b| alpha| [a-z][0-9_])", "*"),
    (r"(?<=[\w)] )approx(?= [-0-9(])|~~(?= ?[-0-9(])", "≈"),
    (r"(?<!\\)\bq?quad\b(?!\w)", r"\\quad"),
    (r"\((?:del|diff|partial|∂|d) ?(\w+)\) ?/ ?\((?:del|diff|partial|∂|d) ?(\w+)\)", r"∂\1/∂\2"),
    (r"(?<![\\\w])(?:frac|Rational|Fraction)\(([^(),\n]{1,40}),([^(),\n]{1,40})\)", r"((\1)/(\2))"),
    (r"(?<![\\\w.])(?:vec|(?:np\.)?array|Matrix|[Pp]oint|pt)(?=\()", " "),
    (r"(?<![\w,(] )(?<![\w,(])([a-z]\w?(?:, ?[a-z]\w?)+) ?= ?(-?[0-9./]+(?:, ?-?[0-9./]*[0-9])+)", r"(\1) = (\2)"),
    (r"(?<= )\\$", ""),
)

_DOUBTFUL = rewrites(
    (r"(?<=[=≈])([^=≈,;\n]{0,80}[0-9]),(?=[0-9][^=≈,;\n]{0,200}[=≈])", r"\1, "),  # x=3,4y−6=0 has no decimal comma
    # φ = α² − 4α + 3 α = 2 is two equations
    (rf"(?<=[=≈])([^=≈,;\n]{{0,200}}[\w²³)]) (?=(?:{_LETTER}\*?|\|[^|=\n]{{1,30}}\|) ?[=≈])", r"\1, "),
    (r"(?:\\\\)? *\n[ \t&]*([-+])", r" \1\n"),  # a sum goes on
    (DASH, "-"),
    (r"^( *[0-9]+)\.(?=[a-zα-ω(])", r"\1*"),  # 2.x − 6 = 0 has no label
)


# Text pasted from Word or a PDF has lost its superscripts.
_LOST_SQUARES = rewrites((r"(?:(?<=[^\W\d_][1-9])|(?<=\)))2(?![0-9.,])(?= ?[-+−=])", "^2"))


def respelt(text: str) -> str:
    if not _SQUARE.search(text):
        text = rewritten(text, _LOST_SQUARES)
    if name := _OWN_NAME.search(text):
        spelt = rf"(?:\\,)?\\(?:mathrm|text)\{{{name[1]}\}}|\b(d?){name[1]}\b"
        text = re.sub(spelt, lambda match: "df" if match[1] else " f", text)
    if _PROFIT.search(text):
        text = re.sub(r"π|\\pi\b", "P", text)
    return rewritten(text, _IDIOMS)


def doubts(text: str, variables: Sequence[str]) -> Rewrites:
    """Other ways to read it. Only what makes sense of the work can tell whether each is meant."""
    if _SQUARE.search(text):
        return _DOUBTFUL
    letters = "".join(letter for letter in "atxyz" if f"{letter}2" not in variables)
    return _DOUBTFUL + rewrites((rf"(?<![A-Za-z])([α-ω{letters}])2(?= ?[-+])", r"\1^2"))
