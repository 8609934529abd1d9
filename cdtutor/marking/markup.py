"""Taking the markup out of a submission, while every line keeps its number."""

import html
import re
import unicodedata
from itertools import pairwise
from typing import Any

from cdtutor.notation.reading import spaced_vectors
from cdtutor.notation.spelling import plain

_JOIN = "\x01"  # begins a line that goes on with the sum on the line before
PICTURE = "[picture]"  # stands for one in a Word file, which may hold working that nobody has checked

_MATRIX = re.compile(r"\\begin\{([pbB]?(?:small)?matrix)\}.{0,600}?\\end\{\1\}", re.DOTALL)
_COLUMN = re.compile(
    r"\\left[(\[]\s*\{?\s*\\begin\{(array|matrix)\}(?:\{[^\n]{0,12}?\}+(?=\s|[-\d\\{]))?(.{0,600}?)\\end\{\1\}\s*\}?\s*\\right[)\]]",
    re.DOTALL,
)
_MACRO = re.compile(r"\\(?:(?:re)?newcommand|def)\s*\{?(\\[A-Za-z]+)\}?\s*\{((?:[^{}\n#]|\{[^{}\n#]*\}){1,60})\}")
_LABEL = re.compile(r"(?m)^[ \t]*([0-9]{1,2})\.([0-9]) +(?=[^=\n]*=)(?![-+*/=])")
_BETWEEN_EQUATIONS = re.compile(r"(?<=[=≈])([^=≈,;]{0,80}[0-9]),(?=[0-9][^=≈,;]{0,200}[=≈])")
_NUMBER = r"[-−]?(?:[0-9]+(?:(?:[.,]|\{,\})[0-9]+)?(?:/[0-9]+)?|\\[dt]?frac\{[0-9]+\}\{[0-9]+\})"
_PRINTED = r"-?[0-9]+(?:\.[0-9]+|/[0-9]+)?"
_MATLAB_VECTOR = re.compile(
    rf"(?m)^(?P<head>\w{{1,20}} =[ \t]*\n{{1,2}})(?:(?P<factor> +1\.0e[-+][0-9]+ \*)\n{{1,2}})?"
    rf"(?P<numbers>(?: +{_PRINTED}){{2,50}}|(?: +{_PRINTED}\n){{1,49}} +{_PRINTED})[ \t]*$"
)
_LETTER = r"(?:\\[A-Za-z]+|alpha|[^\W\d_])(?:_?[0-9]|_\{[0-9]\}|[₁-₉])?"
_GAP = r" *(?:(?:\\q?quad|\\[ ;]|~) *|\| *)+"  # between coordinates: [5\quad 4.5], or (1 | 2) as in German schools
_ROOT = (
    "(?i:(?:square )?root|sqr|ra[ií]z(?: [cq]uadrada)?|racine(?: carrée)?|radice|wurzel|wortel|căn(?: bậc hai)?|akar"
    "|karekök|kök|gyök|pierwiastek|odmocnina|корень|корінь|根[号號]下?|ルート|루트)"
    "(?: (?:of|de|di|aus|uit|van|из|z|з))?"
)
_OWN_NAME = re.compile(  # RSS(a, b) = (a + b − 3)² + …
    r"\b((?![DFG])[A-Z]{2,4}|[Cc]ost|[Ll]oss|[Oo]bj[a-z]*|func?)"
    r"\}?\((?:[a-z]\w?, ?)+[a-z]\w?\) ?=[^=\n]{0,80}(?:[²^]|\*\*)"
)
_REWRITES: list[tuple[re.Pattern[str], Any]] = [
    (re.compile(pattern, re.MULTILINE), replacement)
    for pattern, replacement in [
        # What the writer has struck out
        (r"(?<![\w)])~~[^\s~][^~\n]{0,300}(?<=\S)~~(?![0-9])|<(s|del|strike)>[^<\n]{0,300}</\1>|.\u0336", " "),
        (r"\\(?:sout|st)\{(?:[^{}\n]|\{[^{}\n]{0,80}\}){0,300}\}", " "),
        (r"<sub>([^<\n]{1,20})</sub>", r"_{\1}"),
        (r"<sup>([^<\n]{1,20})</sup>", r"^{\1}"),
        (r"</?(?:br|b|i|p|u|em|strong|span|div|center)\b[^<>\n]{0,80}>", " "),
        (r"!?\[[^\]\n]{0,200}\]\((?:https?:|[\w./-]{1,100}\.\w{3,4}\))[^\s)]{0,300}\)?|https?://\S+", " "),
        (r"(?<![A-Za-z0-9)\]}*^])\*\*(?=[^\s*])([^\n]{1,300}?)(?<=\S)\*\*(?![0-9(*])", r" \1 "),
        (r"(?<![\w)\]}*^\\])(?<![\w)] )\*([A-Za-zα-ω][^*\n]{0,40}?)(?<=\S)\*(?![A-Za-z0-9(*])", r"\1"),
        (
            r"\\(?:label|tag\*?|ref|eqref|cite|[hv]space\*?|[hv]?phantom|color|cline|includegraphics(?:\[[^\]\n]{0,80}\])?)\{[^{}\n]{0,80}\}",
            " ",
        ),
        (r"\\(?:begin|end)\{(?:tabular|longtable)\*?\}.*|\\(?:hline|toprule|midrule|bottomrule|endhead)\b", ""),
        (
            r"\\(?:begin|end)\{(?![pbB]?(?:small)?matrix)[A-Za-z]+\*?\}(?:\{[lcr|0-9 ]+\}|\[[^\]\n]{0,30}\])?",
            r" \\quad ",
        ),
        (r"\\left\\\{(?=\s*\\quad)|\\(?:item|par|newline|noindent|hfill|checkmark|boldmath)\b", " "),
        (r"\\(?:(?:sub)*section|paragraph|caption|title|author|date)\*?\{(.*)\}", r"\1"),
        (r"^[ \t]*&?[ \t]*\\q?quad[ \t]*(?:\{\})?(?=[ \t]*\S)(?![ \t]*$)", _JOIN),
        (r"^[ \t]*&[ \t&]*(?:\{\}[ \t]*(?=[-+])|(?=\+|- ))|^[ \t]{6,}(?=[−+] )", _JOIN),
        (r"^[ \t]*(?:(?:[>#]+|[-*+•◦▪●·–])[ \t]+)+", ""),
        (
            r"^[ \t]*(?:\(?(?:[0-9]{1,2}|[a-h]|[iv]{1,4})\)|[0-9]{1,2}(?:\.[0-9]{1,2})?\.)[ \t]+(?![-+*/=≈])",
            "",
        ),
        (r"(?:[ \t]{2,}|\\q?quad[ \t]*)\([0-9]{1,2}\)[ \t]*$", ""),
        (r"(?:\\(?:right|[bB]igg?))?\|_\{[^\n]{0,40}?=[^{}\n]{1,40}\}", " "),
        (r"(?:\\(?:operatorname\*?|mathop|underset\{[^{}\n]{0,20}\})\{)?\\?arg[ \\,]*min[^=≈\n;$]{0,80}", " … "),
        (
            r"\\?\bmin(?:\\limits)?(?:_\{[^{}\n]{0,40}\}|_\\?\w{1,8})?"
            r"(?=(?:[ \t]|\\[,; ])*(?:[fFφϕ]|\\?(?:var)?phi)\b)",
            " ",
        ),
        (r"(?<=\+)\s*(?:\\text\{\s*)?\b(?:[CcKk]onst[a-z]*|[Cc]s?te?|конст\w*|常数项?|定数)\b\.?(?:\s*\})?", " C"),
        (r"\\(?:overset|stackrel|underset)\{[^{}\n]{0,20}(?:\{[^{}\n]{0,20}\})?\}\{(=|\\[A-Za-z]+)\}", r" \1 "),
        (
            rf"(?<=[(\[])\s*{_NUMBER}(?:{_GAP}{_NUMBER})+\s*(?=(?:\\right)?[)\]])",
            lambda match: re.sub(rf"(?<=[0-9}}]){_GAP}(?=[-−0-9\\])", "; ", match[0]),
        ),
        (r"\{\}", ""),
        (r"(?:[∈∉]|\\(?:not)?in\b)\s*(?:\\left)?[(\[\]][^()\[\]\n]{1,60}[)\[\]]", " : "),  # an interval is no point
        (rf"(?<=[=≈]) ?{_ROOT} ?(?=[(0-9])", " √"),
        # Derivatives and assignment
        (
            rf"(?:\\partial|∂|\\nabla|∇|\bD)\s*_\s*(?:\{{\s*({_LETTER})\s*\}}|({_LETTER}))\s*(?:[fF]|φ|\\(?:var)?phi)\b",
            lambda match: rf" \frac{{df}}{{d{match[1] or match[2]}}}",
        ),
        (r"(?:\\partial|∂)\s*(?:_\{?([1-9])\}?|([₁-₉]))\s*[fF]\b", r" ∂f/∂x\1\2"),
        (r"∂ₓ\s*[fF]\b", " ∂f/∂x"),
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
    ]
]


def bare_lines(text: str) -> list[str]:
    """Markdown's and LaTeX's structure removed, and each symbol in its one spelling."""
    text = unicodedata.normalize("NFC", text).replace(_JOIN, " ")
    text = text.replace("，", ", ")  # that comma has its space built in, and is never a decimal one
    if "\\begin{document}" in text or "\\documentclass" in text:
        text = _body(re.sub(r"(?<!\\)%.*", "", text))
    text = re.sub(r"(?m)^[ \t]*%.*", "", text)
    if "&" in text:
        text = re.sub(r"&(?:lt|gt|le|ge|nbsp|amp|minus|alpha|asymp|phi);", lambda match: html.unescape(match[0]), text)
    if "\\begin" in text:
        text = _COLUMN.sub(lambda match: rf"\begin{{bmatrix}}{match[2]}\end{{bmatrix}}", text)
        text = _on_one_line(text)
    labels = [tuple(map(int, label)) for label in _LABEL.findall(text)]
    if len(labels) > 1 and all(b == (a[0], a[1] + 1) or (b[0] > a[0] and b[1] < 2) for a, b in pairwise(labels)):
        text = _LABEL.sub("", text)  # 3.1, 3.2, … count the steps
    text = _MATLAB_VECTOR.sub(_matlab_vector, text)
    if name := _OWN_NAME.search(text):
        text = re.sub(rf"\b(d?){name[1]}\b", r"\1f", text)
    for pattern, replacement in _REWRITES:
        text = pattern.sub(replacement, text)
    return [spaced_vectors(plain(line)) for line in _rejoined(text.replace("│", "\t").split("\n"))]


def equations_apart(lines: list[str]) -> list[str]:
    """With a space after each comma that stands between digits and may end one equation and begin another."""
    return [_BETWEEN_EQUATIONS.sub(r"\1, ", line) for line in lines]


def _rejoined(lines: list[str]) -> list[str]:
    """A sum or a vector that was broken over lines is moved up to the line where it begins."""
    last = 0
    for i, line in enumerate(lines):
        before = re.sub(r"\\\\\s*$", "", lines[last]).rstrip() if i else ""
        is_open = before.endswith(",") and sum(map(before.count, "([")) > sum(map(before.count, ")]"))
        if (
            (is_open or (line.startswith(_JOIN) and re.match(r".\s*(?:[-+−(]|\\Bigl|\\cdot)", line)))
            and len(before) < 20_000
            and re.search("[=≈]|approx", before)
        ):
            lines[last], lines[i] = f"{before} {line.lstrip(_JOIN).strip()}", ""
        else:
            lines[i], last = line.lstrip(_JOIN), i
    return lines


def _body(document: str) -> str:
    """What is printed, with the writer's own abbreviations written out."""
    before, begin, body = document.partition("\\begin{document}")
    if not begin:
        return document
    macros = dict(_MACRO.findall(before))
    body = re.sub(r"\\[A-Za-z]+", lambda match: f"{macros[match[0]]} " if match[0] in macros else match[0], body)
    return "\n" * before.count("\n") + body.partition("\\end{document}")[0]


def _matlab_vector(match: re.Match[str]) -> str:
    """MATLAB prints a name, and below it a row or a column of numbers, perhaps under a common factor."""
    numbers = match["numbers"].split()
    if len(numbers) < 2:
        return match[0]
    return f"{match['head']}{match['factor'] or ''}({'; '.join(numbers)})" + "\n" * match[0][
        len(match["head"]) :
    ].count("\n")


def _on_one_line(text: str) -> str:
    """A column vector is moved up to the line where it begins, with the rest of its last line."""
    marked = _MATRIX.sub(lambda match: match[0].replace("\n", "\0"), text.replace("\0", " "))
    return "\n".join(line.replace("\0", " ") + "\n" * line.count("\0") for line in marked.split("\n"))
