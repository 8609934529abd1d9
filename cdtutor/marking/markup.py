"""Taking the markup out of a submission, while every line keeps its number."""

import html
import re
import unicodedata
from itertools import pairwise

from cdtutor.marking.idioms import DASH, respelt, rewrites, rewritten
from cdtutor.notation.reading import spaced_vectors
from cdtutor.notation.spelling import plain

_JOIN = "\x01"  # begins a line that goes on with the sum on the line before
PICTURE = "[picture]"  # stands for one in a Word file, which may hold working that nobody has checked

_MATRIX = re.compile(r"\\begin\{([pbB]?(?:small)?matrix)\}.{0,600}?\\end\{\1\}", re.DOTALL)
_COLUMN = re.compile(
    r"\\left[(\[]\s*\{?\s*\\begin\{(array|matrix)\}(?:\{(?:[lcr| ]|\*\{[0-9]+\}(?:\{[lcr]\})?)+\})?"
    r"(.{0,600}?)\\end\{\1\}\s*\}?\s*\\right[)\]]",
    re.DOTALL,
)
_MACRO = re.compile(r"\\(?:(?:re)?newcommand|def)\s*\{?(\\[A-Za-z]+)\}?\s*\{((?:[^{}\n#]|\{[^{}\n#]*\}){1,60})\}")
_LABEL = re.compile(r"(?m)^[ \t]*([0-9]{1,2})\.([0-9]) +(?=[^=\n]*=)(?![-+*/=])")
_BRACED = r"\{((?:[^{}\n]|\{[^{}\n]{0,80}\}){0,300})\}"
_MARKUP = rewrites(
    # What the writer has struck out
    (r"(?<![\w)])~~[^\s~][^~\n]{0,300}(?<=\S)~~(?![0-9])|<(s|del|strike)>[^<\n]{0,300}</\1>|.\u0336", " "),
    (rf"\\(?:sout|st){_BRACED}", " "),
    # HTML and Markdown
    (r"<sub>([^<\n]{1,20})</sub>", r"_{\1}"),
    (r"<sup>([^<\n]{1,20})</sup>", r"^{\1}"),
    (r"</?(?:br|b|i|p|u|em|strong|span|div|center)\b[^<>\n]{0,80}>", " "),
    (r"!?\[[^\]\n]{0,200}\]\((?:https?:|[\w./-]{1,100}\.\w{3,4}\))[^\s)]{0,300}\)?|https?://\S+", " "),
    (r"(?<![A-Za-z0-9)\]}*^])\*\*(?=[^\s*])([^\n]{1,300}?)(?<=\S)\*\*(?![0-9(*])", r" \1 "),
    (r"(?<![\w)\]}*^\\])(?<![\w)] )\*([A-Za-zα-ω][^*\n]{0,40}?)(?<=\S)\*(?![A-Za-z0-9(*])", r"\1"),
    # LaTeX
    (
        r"\\(?:label|tag\*?|ref|eqref|cite|[hv]space\*?|[hv]?phantom|color|cline|includegraphics(?:\[[^\]\n]{0,80}\])?)"
        r"\{[^{}\n]{0,80}\}",
        " ",
    ),
    (r"\\(?:begin|end)\{(?:tabular|longtable)\*?\}.*|\\(?:hline|toprule|midrule|bottomrule|endhead)\b", ""),
    (r"\\(?:begin|end)\{(?![pbB]?(?:small)?matrix)[A-Za-z]+\*?\}(?:\{[lcr|0-9 ]+\}|\[[^\]\n]{0,30}\])?", r" \\quad "),
    (r"\\left\\\{(?=\s*\\quad)|\\(?:item|par|newline|noindent|hfill|checkmark|boldmath)\b", " "),
    (rf"\\(?:(?:sub)*section|paragraph|caption|title|author|date)\*?{_BRACED}", r"\1"),
    (r"^[ \t]*&?[ \t]*\\q?quad[ \t]*(?:\{\})?(?=[ \t]*\S)(?![ \t]*$)", _JOIN),
    (r"^[ \t]*&[ \t&]*(?:\{\}[ \t]*(?=[-+])|(?=\+|- ))|^[ \t]{6,}(?=[−+] )", _JOIN),
    # Banners, bullets, and the numbers of steps and equations
    (r"^[ \t]*([-=*—─]){2,200}([^-=*—─\n][^\n]{0,100}?)\1{2,200}[ \t]*$", r"\2 :"),
    (r"^(?![ \t]*[-*+] )([^\n=]{0,200}=[^\n]{0,200}\n[ \t]{2,})- ", rf"\1{DASH}"),
    (r"^[ \t]*(?:(?:[>#]+|[-+]\)|[-*+•◦▪●·–])[ \t]+)+", ""),
    (r"^[ \t]*(?:\(?(?:[0-9]{1,2}|[a-h]|[iv]{1,4})\)|[0-9]{1,2}(?:\.[0-9]{1,2})?\.)[ \t]+(?![-+*/=≈])", ""),
    (r"^[ \t]*(?:[（【〔][0-9]{1,2}[）】〕]|\[[0-9]{1,2}[-.][0-9]{1,2}\](?= ))", ""),
    (
        r"^[ \t]*[(\[][0-9]{1,2}[)\]](?=[^\W\d]\w{0,3} ?=)",
        "",
    ),
    (r"^[ \t\u3000]*[{｛⎧⎨⎩](?=[^{}｛｝\n]*$)", ""),  # beside each equation of a system
    (r"<[-=]{3,}|(?<=[0-9)] )(?:\.{3,200}|…{1,99}) (?=[^\W\d_]\w{0,3} ?[=≈])", " : "),
    (r"^[ \t]*[rt] ?= ?[0-9]{1,3} ?[:：]", ""),
    (r"(?:[ \t]{2,}|\\q?quad[ \t]*)\([0-9]{1,2}\)[ \t]*$", ""),
)


def bare_lines(text: str) -> list[str]:
    """Markdown's and LaTeX's structure removed, and each symbol in its one spelling."""
    text = unicodedata.normalize("NFC", text).replace(_JOIN, " ")
    text = re.sub(r"([ \t]{120})[ \t]+", r"\1", text)  # a pattern that begins with spaces costs their square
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
    text = respelt(rewritten(text, _MARKUP))
    return [spaced_vectors(plain(line)) for line in _rejoined(text.replace("│", "\t").split("\n"))]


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


def _on_one_line(text: str) -> str:
    """A column vector is moved up to the line where it begins, with the rest of its last line."""
    marked = _MATRIX.sub(lambda match: match[0].replace("\n", "\0"), text.replace("\0", " "))
    return "\n".join(line.replace("\0", " ") + "\n" * line.count("\0") for line in marked.split("\n"))
