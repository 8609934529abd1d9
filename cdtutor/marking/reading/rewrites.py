"""The ways that people and programs type things, rewritten as the scanner knows them. No line changes its number."""

import re
from collections.abc import Callable, Iterable
from functools import cache, partial
from typing import NamedTuple

from cdtutor.notation.tokens import FUNCTIONS


class Rewrite(NamedTuple):
    """`example` is some text and what it becomes, apart from spaces. A test runs each."""

    name: str
    pattern: str
    replacement: str | Callable[[re.Match[str]], str]
    example: tuple[str, str]


def rewritten(text: str, rewrites: Iterable[Rewrite]) -> str:
    for rewrite in rewrites:
        text = _compiled(rewrite.pattern).sub(partial(_replaced, rewrite), text)
    return text


def _replaced(rewrite: Rewrite, match: re.Match[str]) -> str:
    """Line breaks that the match had and its replacement has not come after it."""
    new = match.expand(rewrite.replacement) if isinstance(rewrite.replacement, str) else rewrite.replacement(match)
    return new + "\n" * (match[0].count("\n") - new.count("\n"))


@cache
def _compiled(pattern: str) -> re.Pattern[str]:
    return re.compile(pattern, re.MULTILINE)


SQUARE = re.compile(r"\^ ?\{?2|²|\*\* ?2")
_BRACED = r"\{((?:[^{}\n]|\{[^{}\n]{0,80}\}){0,300})\}"
_NUMBER = r"[-−]?(?:[0-9]+(?:(?:[.,]|\{,\})[0-9]+)?(?:/[0-9]+)?|\\[dt]?frac\{[0-9]+\}\{[0-9]+\})"
_LETTER = r"(?:\\[A-Za-z]+|alpha|[^\W\d_])(?:_?[0-9]|_\{[0-9]\}|[₁-₉])?"
_TWICE = r"(?:\\partial|∂|d)\s*(?:\^\{?2\}?|²|2)\s*[fF]\s*"
_BY = r"\s*(?:\\partial|∂|d)\s*([a-z](?:_?[0-9]|_\{[0-9]\}|[₁-₉])?) *"
_GAP = r" *(?:(?:\\q?quad|\\[ ;]|~) *|(?:\||\\mid) *)+"
_ENTRY = r"[-−]?[0-9]+(?:[./][0-9]+)?"
_ROW = rf" *{_ENTRY}(?:(?:, *| +){_ENTRY})+ *"
_PRINTED = r"-?[0-9]+(?:\.[0-9]*(?:e[-+][0-9]+)?|/[0-9]+)?"
_ROOT = (
    "(?i:(?:square )?root|sqr|ra[ií]z(?: [cq]uadrada)?|racine(?: carrée)?|radice|wurzel|wortel|căn(?: bậc hai)?|akar"
    "|karekök|kök|gyök|pierwiastek|odmocnina|корень|корінь|根[号號]下?|ルート|루트)"
    "(?: (?:of|de|di|aus|uit|van|из|z|з))?"
)
_UNIT = r"(?:k?[NJW]|[mck]?m|kg|lbf?|ft|in|[kM]?Pa|rad)"
_VARIABLE = r"[w-z](?:_?[0-9]|[₁-₉])?"
_EQUALS = "[=≈＝]"


def _matlab_vector(match: re.Match[str]) -> str:
    return f"{match['head']}{match['factor'] or ''}({'; '.join(match['numbers'].split())})"


def _stacked(match: re.Match[str]) -> str:
    """Rows under one another are a matrix if it is symmetric, and otherwise a list of points."""
    rows = [tuple(re.findall(_ENTRY, row)) for row in match[0].split("\n")]
    if rows != list(zip(*rows, strict=False)):
        return match[0]
    return "[" + ", ".join(f"[{', '.join(row)}]" for row in rows) + "]"


def _diagonal(match: re.Match[str]) -> str:
    entries = re.split("[,;]", match[1])
    rows = (", ".join(x if i == j else "0" for j in range(len(entries))) for i, x in enumerate(entries))
    return f"[[{'], ['.join(rows)}]]" if entries[1:] else match[0]


def _argmin(match: re.Match[str]) -> str:
    """The φ, whose constant does not matter, and then the result."""
    phi = match["phi"]
    is_written_out = SQUARE.search(phi) and "," not in phi.replace(r"\,", "")
    return f" : {phi} + C : " * bool(is_written_out) + f"{match['subject'] or ''} … "


MARKUP = (
    Rewrite("wide spaces", r"([ \t]{120})[ \t]+", r"\1", ("a" + " " * 200 + "b", "a b")),  # they cost their square
    Rewrite("Chinese space", "\u3000", "  ", ("a\u3000b", "a b")),
    Rewrite("Chinese comma", "，", ", ", ("3，1", "3, 1")),  # it has its space built in, and is never a decimal one
    Rewrite("LaTeX comment", r"^[ \t]*%.*", "", ("% x = 1", "")),
    Rewrite(
        "struck out",
        rf"(?<![\w)])~~[^\s~][^~\n]{{0,300}}(?<=\S)~~(?![0-9])|<(s|del|strike)>[^<\n]{{0,300}}</\1>|.\u0336"
        rf"|\\(?:sout|st){_BRACED}",
        " ",
        (r"x = ~~4~~ <del>5</del> \sout{6} 3", "x = 3"),
    ),
    Rewrite(
        "highlight",
        r"(?<![\w)] )(?<![\w)=])==(?=[^\s=])([^\n]{1,200}?)(?<=[^\s=])==(?!=)",
        r" \1 ",
        ("==x = 3==", "x = 3"),
    ),
    Rewrite("HTML subscript", r"<sub>([^<\n]{1,20})</sub>", r"_{\1}", ("x<sub>1</sub>", "x_{1}")),
    Rewrite("HTML superscript", r"<sup>([^<\n]{1,20})</sup>", r"^{\1}", ("x<sup>2</sup>", "x^{2}")),
    Rewrite("HTML tag", r"</?(?:br|b|i|p|u|em|strong|span|div|center)\b[^<>\n]{0,80}>", " ", ("<b>x</b>", "x")),
    Rewrite(
        "link",
        r"!?\[[^\]\n]{0,200}\]\((?:https?:|[\w./-]{1,100}\.\w{3,4}\))[^\s)]{0,300}\)?|https?://\S+",
        " ",
        ("see ![path](a.png)", "see"),
    ),
    Rewrite(
        "bold", r"(?<![A-Za-z0-9)\]}*^])\*\*(?=[^\s*])([^\n]{1,300}?)(?<=\S)\*\*(?![0-9(*])", r" \1 ", ("**x**", "x")
    ),
    Rewrite(
        "italic",
        r"(?<![\w)\]}*^\\])(?<![\w)] )\*([A-Za-zα-ω][^*\n]{0,40}?)(?<=\S)\*(?![A-Za-z0-9(*])",
        r"\1",
        ("*x* = 3", "x = 3"),
    ),
    Rewrite(
        "bracketed array",
        r"(?s)\\left[(\[]\s*\{?\s*\\begin\{(array|matrix)\}(?:\{(?:[lcr| ]|\*\{[0-9]+\}(?:\{[lcr]\})?)+\})?"
        r"(.{0,600}?)\\end\{\1\}\s*\}?\s*\\right[)\]]",
        r"\\begin{bmatrix}\2\\end{bmatrix}",
        (r"\left(\begin{array}{c}3\\1\end{array}\right)", r"\begin{bmatrix}3\\1\end{bmatrix}"),
    ),
    Rewrite(
        "row that goes on",
        r"(\\begin\{(\w*matrix|array|cases)\}(?s:.{0,2000}?)\\end\{\2\})"
        r"|\\\\[ &]*(?:(?:\\q?quad *|\{\})+(?=[-+])|(?=[-+](?:(?!approx)[^=&<>\n]){1,300}?(?:\\\\|\\end)))",
        r"\1",
        (r"f &= 9 \\ &\quad - 4 \\ + 2 \\ -x = 7", r"f &= 9 - 4 + 2 \\ -x = 7"),
    ),
    Rewrite(
        "brace with a note",
        rf"\\(?:under|over)brace{_BRACED}(?:[_^](?:{_BRACED}|\w))?",
        r" \1 ",
        (r"x^2\underbrace{-4x-2x}_{-6x}", "x^2 -4x-2x"),
    ),
    Rewrite(
        "unprinted command",
        r"\\(?:label|tag\*?|ref|eqref|cite|[hv]space\*?|[hv]?phantom|color|cline|includegraphics(?:\[[^\]\n]{0,80}\])?)"
        r"\{[^{}\n]{0,80}\}|\\(?:hline|toprule|midrule|bottomrule|endhead|item|par|newline|noindent|hfill|checkmark"
        r"|boldmath)\b|\\text\{\\!\}",
        " ",
        (r"\item x = 3 \tag{1}", "x = 3"),
    ),
    Rewrite(
        "environment",
        r"(?:\\left\\\{\s?)?\\(?:begin|end)\{(?![pbBv]?(?:small)?matrix)[A-Za-z]+\*?\}"
        r"(?:\{[lcr|0-9 ]+\}|\[[^\]\n]{0,30}\])?",
        r" \\quad ",
        (r"\begin{align*}x", r"\quad x"),
    ),
    Rewrite(
        "title", rf"\\(?:(?:sub)*section|paragraph|caption|title|author|date)\*?{_BRACED}", r"\1", (r"\title{A}", "A")
    ),
)

LABELS = (
    Rewrite(
        "banner", r"^[ \t]*([-=*—─]){2,200}([^-=*—─\n][^\n]{0,100}?)\1{2,200}[ \t]*$", r"\2 :", ("== k=1 ==", "k=1 :")
    ),
    Rewrite("bullet", r"^[ \t]*(?:(?:[>#]+|[-+]\)|[-*+•◦▪●·–])[ \t]+)+", "", ("> - x = 3", "x = 3")),
    Rewrite(
        "step's number",
        r"^[ \t]*(?:(?:\(?(?:[0-9]{1,2}[a-h]?|[a-h]|[iv]{1,4})\)|[0-9]{1,2}(?:\.[0-9]{1,2})?\.)[ \t]+(?![-+*/=≈])"
        r"|[（【〔][0-9]{1,2}[）】〕]|\[[0-9]{1,2}[-.][0-9]{1,2}\](?= )|[(\[][0-9]{1,2}[)\]](?=[^\W\d]\w{0,3} ?[=(])"
        r"|[rt] ?= ?[0-9]{1,3} ?[:：])",
        "",
        ("(ii) x = 3\n【1】y = 1\nt=2: x = 4", "x = 3\ny = 1\nx = 4"),
    ),
    Rewrite("equation's number", r"(?:[ \t]{2,}|\\q?quad[ \t]*)\([0-9]{1,2}\)[ \t]*$", "", ("x = 3   (1)", "x = 3")),
    Rewrite("system's brace", r"^[ \t\u3000]*[{｛⎧⎨⎩](?=[^{}｛｝\n]*$)", "", ("⎧ x = 3", "x = 3")),
    Rewrite(
        "leader",
        r"<[-=]{3,}|(?<=[0-9)] )(?:\.{3,200}|…{1,99}) (?=[^\W\d_]\w{0,3} ?[=≈])",
        " : ",
        ("2x = 6 ..... x = 3", "2x = 6 : x = 3"),
    ),
)

IDIOMS = (
    Rewrite("Word's group", r"〖([^〖〗\n]{0,300})〗", r"{\1}", ("〖(a-3)〗^2", "{(a-3)}^2")),
    Rewrite(
        "Word's column",
        r"■\(((?:[^()\n]|\([^()\n]{0,80}\)){1,300})\)",
        lambda match: match[1].replace("&", ", ").replace("@", "; "),
        ("[■(3@1)]", "[3; 1]"),
    ),
    Rewrite("Word's base", r"\{([0-9.]+[a-z])\}(?=_)", r"\1", ("{2x}_{2}^{2}", "2x_{2}^{2}")),
    Rewrite("Word's label", r"\^\(\(([^()\n]{1,8})\) ?\)", r"^{(\1)}", ("X^((1))", "X^{(1)}")),
    Rewrite("space before a bracket", r"(?<=\w) (?=\))", "", ("df/(dx )", "df/(dx)")),
    Rewrite(
        "thousands",
        r"(?<![\w.,(\[])(?<![0-9] )[1-9][0-9]{0,2}(?:(?:[ \u00a0\u202f\u2009]|\\,)[0-9]{3})+(?![0-9])(?! ?[0-9\]])"
        r"|(?<=\()[1-9][0-9]{0,2}(?: [0-9]{3})+(?=[,;])",
        lambda match: re.sub("[^0-9]", "", match[0]),
        ("f(3 000, 1) = -15 125 000", "f(3000, 1) = -15125000"),
    ),
    Rewrite(
        "MATLAB's vector",
        rf"^(?P<head>\w{{1,20}} =[ \t]*\n{{1,2}})(?:(?P<factor> +1\.0e[-+][0-9]+ \*)\n{{1,2}})?"
        rf"(?P<numbers>(?: +{_PRINTED}){{2,50}}|(?: +{_PRINTED}\n){{1,49}} +{_PRINTED})[ \t]*$",
        _matlab_vector,
        ("x =\n  3\n  1", "x =\n(3; 1)"),
    ),
    Rewrite(
        "NumPy's vector",
        rf"\[ *({_PRINTED}(?: +{_PRINTED})+) *\]",
        lambda match: f"[{'; '.join(number.rstrip('.') for number in match[1].split())}]",
        ("[ 4.  -2.5]", "[4; -2.5]"),
    ),
    Rewrite(
        "printed point",
        rf"(?:- )?(?<![\w=*/+])(?<![=*/+] )([A-Za-z])[0-9]? +(\[{_PRINTED}(?:[,;] ?{_PRINTED})+\])(?! ?[=≈^'ᵀT])",
        r": \1 = \2 ",
        ("1 - x [4; 1.5]", "1 : x = [4; 1.5]"),
    ),
    Rewrite(
        "printed value",
        rf"(?:(?<=[\])] ) *[-,]?|(?<=[(,])) *(f(?:\([xX]\))?) +(?={_PRINTED}(?:[ \t]*$|[),]))",
        r", \1 = ",
        ("[4; 1] - f(x) -2.5", "[4; 1] , f(x) = -2.5"),
    ),
    Rewrite(
        "gap between coordinates",
        rf"(?<=[(\[])\s*{_NUMBER}(?:{_GAP}{_NUMBER})+\s*(?=(?:\\right)?[)\]])",
        lambda match: re.sub(rf"(?<=[0-9}}]){_GAP}(?=[-−0-9\\])", "; ", match[0]),
        (r"(1 | 2) [5\quad 4]", "(1; 2) [5; 4]"),
    ),
    Rewrite(
        "membership",
        r"(?:[∈∉]|\\(?:not)?in\b)\s*(?:\\left)?[(\[\]][^()\[\]\n]{1,60}[)\[\]]|\[[^\[\]\n]{1,60}\] ?(?:∋|\\ni\b)",
        " … : ",
        ("x = 2 ∈ [0, 3]", "x = 2 … :"),
    ),
    Rewrite(
        "evaluated at", r"(?:\\(?:right|[bB]igg?))?\|_\{[^\n]{0,40}?=[^{}\n]{1,40}\}", " ", ("f|_{x=1} = 2", "f = 2")
    ),
    Rewrite(
        "arg min",
        r"(?P<subject>(?<![\w\\])\\?\w[\w^*{}()\\]{0,30}[ &]*(?:=|←|\\leftarrow) *)?"
        r"(?:\\(?:operatorname\*?|mathop|textrm|mathrm|underset\{[^{}\n]{0,20}\})\{)?"
        r"\\?arg\}?[ \\,]*m(?:in|ax)\}?(?:\\limits)?"
        r"(?:_\{(?:[^{}\n]|\{[^{}\n]{0,20}\}){0,60}\}|_\\?\w+)?(?P<phi>(?:(?!\\approx)[^=≈\n;$│]){0,120})",
        _argmin,
        ("x = argmin_t (t^2 - 4t) = 2", ": (t^2 - 4t) + C : x = … = 2"),
    ),
    Rewrite(
        "min before a function",
        r"\\?\bm(?:in|ax)(?:\\limits)?(?:_\{[^{}\n]{0,40}\}|_\\?\w{1,8})?"
        r"(?=(?:[ \t]|\\[,; ])*(?:[fFφϕ]|\\?(?:var)?phi)\b| [-0-9(][^=≈,\n]{0,40}[²^])",
        " minimum ",
        (r"\min_t f(t, 1)", "minimum f(t, 1)"),
    ),
    Rewrite(
        "note on a relation",
        r"\\(?:overset|stackrel|underset)\{[^{}\n]{0,20}(?:\{[^{}\n]{0,20}\})?\}\{(=|\\[A-Za-z]+)\}",
        r" \1 ",
        (r"\overset{!}{=} 0", "= 0"),
    ),
    Rewrite(
        "unit",
        rf"([=≈] ?{_NUMBER}|[0-9][)\]]) {_UNIT}(?:[-·*/]{_UNIT})*\b(?! ?[-+*/^=²(])",
        r"\1 :",
        ("x = 3 N-mm", "x = 3 :"),
    ),
    Rewrite(
        "anonymous function", r"(?<==) ?(?:@\([\w, ]{1,30}\)|lambda [\w, ]{1,30}:)", "", ("f = @(x) x^2", "f = x^2")
    ),
    Rewrite("determinant", r"\\?\bdet +([A-Z])\b(?![(_])", r"det(\1)", ("det H = 4", "det(H) = 4")),
    Rewrite(
        "hyphen",
        r"(?<=[^\W\d_]{3})(?<!alpha|ambda|theta|gamma)(?<!beta)-(?=[^\W\d_]{2})",
        " ",
        ("obtém-se x = 1", "obtém se x = 1"),
    ),
    Rewrite(
        "letter joined to a word",
        r"(?<![\w\\])[a-z][0-9]?[-'’](?!alpha|lambda|theta|gamma|beta|grad|eps|tau|eta|[w-z]{2})"
        r"([^\W\d_]{3,})(?![\w(])(?! ?[-+*/^])",
        lambda match: match[0] if match[1] in FUNCTIONS else f" : {match[1]} ",
        ("x-step (3, 1) s'annule", ": step (3, 1) : annule"),
    ),
    Rewrite(
        "diagonal matrix",
        r"(?:\\(?:mathrm|operatorname|text)\{diag\}|\\?\bdiag) ?(?:\\left)?[(\[]([^()\[\]\n]{1,80}?)(?:\\right)?[)\]]",
        _diagonal,
        ("diag(2, 4)", "[[2, 0], [0, 4]]"),
    ),
    Rewrite("empty group", r"\{\}", "", ("{}+ 2", "+ 2")),
    Rewrite("over", r"\{([^{}\n]{1,40})\\over\b([^{}\n]{1,40})\}", r"\\frac{\1}{\2}", (r"{1\over 2}", r"\frac{1}{ 2}")),
    Rewrite("least value", r"\b([fF])\(min\)", r"\1min", ("f(min) = 2", "fmin = 2")),
    Rewrite("Hessian", r"(?:∇|\\nabla)(?:²|\^\{?2\}?) ?[fF]", "H", ("∇²f(X)", "H(X)")),
    Rewrite(
        "subdifferential",
        r"(?:∂|\\partial) ?(?:[fgφ]|\\(?:var)?phi)\([^()\n]{0,20}\) ?= ?(?:\\left)?\[[^\[\]\n]{1,60}\]",
        " : ",
        ("∂f(0) = [-1, 3]", ":"),
    ),
    Rewrite("abbreviation", r"(?<![\w.])(?:[a-w](?:\.[a-z])+|z\.B)\.(?!\w)", " : ", ("0 i.e. x", "0 : x")),
    # It may or may not have been multiplied by 100.
    Rewrite("percentage", r"(?<![0-9])[0-9]+(?:[.,][0-9]+)? ?(?:\\,)?(?:\\?%|％)", " … ", ("1/8 = 12.5%", "1/8 = …")),
    Rewrite(
        "what is done to both sides",
        r"(?<=\S) {2,}\| ?[-−+:·*/×][ (]*[-−]?[0-9][\w.,/)]{0,12}[ \t]*$",
        "",
        ("2x - 6 = 0   | +6", "2x - 6 = 0"),
    ),
    Rewrite(
        "constant",
        r"(?<=\+)\s*(?:\\text\{\s*)?\b(?:[CcKk]onst[a-z]*|[Cc]s?te?|конст\w*|常数项?|定数)\b\.?(?:\s*\})?",
        " C",
        ("x^2 + const", "x^2 + C"),
    ),
    Rewrite("root in words", rf"(?<=[=≈]) ?{_ROOT} ?(?=[(0-9])", " √", ("= root of 4", "= √4")),
    Rewrite(
        "dot for times",
        r"([=≈] ?-?[0-9]+\.(?=\w{1,2} ?=)|^[ \t]*[0-9]+\.)"  # these end a sentence or a label
        r"|(?:(?<=[0-9)])|(?<=\b[dgprs-z]))\.(?=H?(?:[a-zα-ω][0-9]?)+(?<![a-z]{3})\b(?!\.[ \n])|\()",
        lambda match: match[1] or "*",
        ("f = 2.x.y", "f = 2*x*y"),
    ),
    Rewrite(
        "derivative by a letter",
        rf"(?:\\partial|∂|\\nabla|∇|\bD)\s*_\s*(?:\{{\s*({_LETTER})\s*\}}|({_LETTER}))\s*(?:[fF]|φ|\\(?:var)?phi)\b|∂ₓ\s*[fF]\b",
        lambda match: rf" \frac{{df}}{{d{match[1] or match[2] or 'x'}}}",
        ("D_y f", r"\frac{df}{dy}"),
    ),
    Rewrite(
        "derivative by a number",
        r"(?:\\partial|∂|\\nabla|∇|\bgrad)\s*(?:_\{?([1-9])\}?|([₁-₉]))\s*[fF]\b",
        r" ∂f/∂x\1\2",
        ("∂_1 f", "∂f/∂x1"),
    ),
    Rewrite(
        "mixed derivative",
        rf"(?:\\[dt]?frac\s*\{{\s*{_TWICE}\}}\s*\{{|{_TWICE}/(\()?){_BY}(?:\\,)?{_BY}(?(1)\)|\}}?)",
        lambda match: f" f_{{{match[2]}{match[3]}}}",
        ("∂²f/∂x∂y", "f_{xy}"),
    ),
    Rewrite(
        "second derivative",
        r"(?<![A-Za-z\\])([fF])(?:''|″)?_?([xyz]{2})(?![A-Za-z0-9])",
        r"\1_{\2}",
        ("f''_xy", "f_{xy}"),
    ),
    Rewrite("derivative in capitals", r"\bDF/D(?=[A-Z]\d?\b)", "dF/d", ("DF/DX1", "dF/dX1")),
    Rewrite(
        "derivative in brackets",
        r"(?:\((?:del|diff|partial|∂|d) ?(\w+)\)|[∂d]([^\W\d_])) ?/ ?\((?:del|diff|partial|∂|d) ?(\w+)\)",
        r"∂\1\2/∂\3",
        ("(diff f)/(diff x)", "∂f/∂x"),
    ),
    Rewrite("Newton's dot", r"\\dot\s*(?:\{(\\?[A-Za-z]+)\}|(\\[A-Za-z]+|[a-z]\b))", r" \1\2'", (r"\dot{g}", "g'")),
    Rewrite("backtick for a prime", r"(?<=[fFghφ])(?<![A-Za-z`].)`(?=\()", "'", ("f`(x)", "f'(x)")),
    Rewrite(
        "arrow to a result",
        rf"(?<![\w(^])({_VARIABLE})(?: ?: ?{_NUMBER})? ?(?:→|->) ?(?={_NUMBER} *(?:$|[,;，；]| \(| {{2}}))",
        r"\1 = ",
        ("x1: 1 → 3, y -> 2", "x1 = 3, y = 2"),
    ),
    Rewrite(
        "variable as a label",
        rf"^([ \t]*{_VARIABLE}) ?(?:方向|direction|search|step)?[:：] *"
        rf"(?=[-−(0-9][-−+*/×·()0-9. ]{{0,60}}[=≈] ?{_NUMBER}(?![^,，;\n]*[=≈]))",
        r"\1 = ",
        ("x: (9 - 1)/2 = 4", "x = (9 - 1)/2 = 4"),
    ),
    Rewrite("assignment", r"←|\\leftarrow|\\gets|(?<=\w )<-(?= )", "=", ("x <- 3", "x = 3")),
    Rewrite(
        "Typst's times",
        r"(?<=[\w)] )(?:dot|times|xx)(?= [-0-9(]| [a-z]\b| alpha| [a-z][0-9_])",
        "*",
        ("2 dot 3", "2 * 3"),
    ),
    Rewrite("Typst's about", r"(?<=[\w)] )approx(?= [-0-9(])|~~(?= ?[-0-9(])", "≈", ("x approx 3", "x ≈ 3")),
    Rewrite("Typst's gap", r"(?<!\\)\bq?quad\b(?!\w)", r"\\quad", ("a quad b", r"a \quad b")),
    Rewrite("Typst's line break", r"(?<= )\\$", "", ("x = 3 \\", "x = 3")),
    Rewrite(
        "fraction as a call",
        r"(?<![\\\w])(?:frac|Rational|Fraction)\(([^(),\n]{1,40}),([^(),\n]{1,40})\)",
        r"((\1)/(\2))",
        ("frac(1,2)", "((1)/(2))"),
    ),
    Rewrite(
        "vector as a call",
        r"(?<![\\\w.])(?:vec|(?:np\.)?(?:array|float64)|Matrix|[Pp]oint|pt)(?=\()",
        " ",
        ("vec(3, 1)", "(3, 1)"),
    ),
    Rewrite(
        "Python's pair",
        r"(?<![\w,(] )(?<![\w,(])([a-z]\w?(?:, ?[a-z]\w?)+) ?= ?(-?[0-9./]+(?:, ?-?[0-9./]*[0-9])+)",
        r"(\1) = (\2)",
        ("x, y = 3, 1", "(x, y) = (3, 1)"),
    ),
)

STACKED = Rewrite(
    "stacked rows", rf"\[{_ROW}\](?:[ \t]*\n[ \t]*\[{_ROW}\])+", _stacked, ("[2 1]\n[1 4]", "[[2, 1], [1, 4]]")
)

# Other ways to read a whole text. Only what makes sense of the work can tell whether each is meant.
DOUBTS = (
    Rewrite(
        "comma between equations",
        rf"(?<={_EQUALS})([^=≈,;\n]{{0,80}}[0-9]),(?=[0-9][^=≈,;\n]{{0,200}}{_EQUALS})",
        r"\1, ",
        ("x=3,4y-6=0", "x=3, 4y-6=0"),
    ),
    Rewrite(
        "space between equations",
        rf"(?<={_EQUALS})([^=≈,;\n]{{0,200}}[\w²³)]) (?=(?:{_LETTER}\*?|\|[^|=\n]{{1,30}}\|) ?{_EQUALS})",
        r"\1, ",
        ("g = a^2 - 4a + 3 a = 2", "g = a^2 - 4a + 3, a = 2"),
    ),
    Rewrite("slash between equations", rf"(?<=\w) / (?={_LETTER} ?{_EQUALS})", " : ", ("x=3 / y=1", "x=3 : y=1")),
    Rewrite("sum that goes on", r"(?:\\\\)? *\n[ \t&]*([-+−–])", r" \1\n", ("f = 9\n- 4", "f = 9 -\n4")),
    Rewrite("minus, and no bullet", r"(=[^\n]{0,200}\n[ \t]{2,})- ", r"\1−", ("x = 4\n  - 2x = 0", "x = 4\n−2x = 0")),
    Rewrite("row's number", r"^[ \t]*[0-9]{1,4} (?=[a-zX]\w? ?=)", "", ("2 x=1.5", "x=1.5")),
    Rewrite(
        "printed coordinates",
        rf"^[ \t]*[0-9]{{1,4}}:?((?: +{_PRINTED}){{2,}})(?= +[a-zA-Z]\w* ?=)",
        lambda match: f"({'; '.join(match[1].split())}) :",
        ("1 0.6 -0.6 f=2", "(0.6; -0.6) : f=2"),
    ),
    Rewrite("factor, and no label", r"^( *[0-9]+)\.(?=[a-zα-ω(])", r"\1*", ("2.x - 6 = 0", "2*x - 6 = 0")),
)

# Text that was pasted from Word or a PDF has lost its superscripts.
LOST_SQUARE = Rewrite(
    "lost square",
    r"(?:(?<=[^\W\d_][1-9])|(?<=\)))2(?![0-9.,])(?= ?[-+−=])",
    "^2",
    ("x12 - (x1-3)2 =", "x1^2 - (x1-3)^2 ="),
)


def result_after_words(variables: Iterable[str]) -> Rewrite:
    """In any language, the words between a variable and a number may say that it is that."""
    return Rewrite(
        "result after words",
        rf"(?<![\w^])({'|'.join(map(re.escape, variables))}):?(?: [^\W\d_]{{2,}}){{1,4}} "
        rf"(?={_NUMBER}(?:[,;]|\.?$|\.? [^-+*/=]))",
        r"\1 = ",
        ("x wordt 4.5", "x = 4.5"),
    )


def lost_square_of(letters: str) -> Rewrite:
    return Rewrite(
        "lost square of a letter", rf"(?<![A-Za-z])([α-ω𝛼-𝜔{letters}])2(?= ?[-+])", r"\1^2", ("λ2 - 6", "λ^2 - 6")
    )
