"""The LaTeX that an equation editor's formula becomes, put as its writer sees it."""

import re
from itertools import pairwise

_TOKEN = re.compile(r"\\(?:begin|end)\{[^{}]*\}|\\[A-Za-z]+|\\.|.", re.DOTALL)
_COMMAND = re.compile(r"\\[A-Za-z]+")
_TWO_ARGUMENTS = re.compile(r"\\(?:[dt]?frac|binom|overset|underset|stackrel)")
_ONE_ARGUMENT = re.compile(
    r"[_^]|\\(?:sqrt|text.*|math.*|operatorname|boldsymbol|over.+|under.+|wide.+|bar|hat|vec|tilde|d?dot|check|acute"
    r"|grave|breve|boxed|[bx]?cancel|[hv]?phantom|hspace|x(?:left|right)arrow|substack|begin\{array\})"
)
_UPRIGHT = re.compile(r"\\mathbb\{([dei])\}")
_WORDS = re.compile(r"\\mathit\{([^\W\d]{4,}|[^\W\x00-\u03ff]+)\}")
_LINES = re.compile(r"\\begin\{(aligned|array|gathered|matrix|split|align\*?)\}(?:\{[lcr]+\})?(.*)\\end\{\1\}")


def as_shown(latex: str) -> str:
    """With words as text, LibreOffice's upright d, e and i as those letters, and without spaces of no width."""
    latex = latex.replace(r"\!", "").replace(r"\text{}", "{}")
    return _WORDS.sub(lambda words: rf"\text{{ {words[1]} }}", _UPRIGHT.sub(r" \1", _ungrouped(latex)))


def _ungrouped(latex: str) -> str:
    """Without the braces that print as nothing. Word's `{2x}^{2}` shows 2x², and LibreOffice's `{x + 3}{y}` x + 3y."""
    tokens = _TOKEN.findall(latex)
    due = 0  # arguments yet to come
    opened: list[tuple[int, int]] = []  # where each open group began, and what was due there
    for end, token in enumerate(tokens):
        if token == "{" or (token == "[" and tokens[end - 1] == "\\sqrt"):
            opened.append((end, due))
            due = 0
        elif opened and tokens[opened[-1][0]] + token in ("{}", "[]"):
            start, due = opened.pop()
            after = "".join(tokens[end + 1 : end + 2])
            if due:
                due -= token == "}"
            elif after not in ("^", "_") or after not in tokens[start:end]:  # or else it would have two of them
                tokens[start] = tokens[end] = ""
        elif token != " ":
            due = 2 if _TWO_ARGUMENTS.fullmatch(token) else 1 if _ONE_ARGUMENT.fullmatch(token) else 0
    pairs = pairwise([*filter(None, tokens), ""])
    return "".join(f"{token} " if _COMMAND.fullmatch(token) and after.isalpha() else token for token, after in pairs)


def rows_of(latex: str) -> list[str]:
    """The lines of a formula that is nothing but lines, one under another."""
    if not (whole := _LINES.fullmatch(latex)):
        return [latex] if latex else []
    rows, depth = [""], 0
    for token in _TOKEN.findall(whole[2]):
        depth += (token == "{" or token.startswith("\\begin")) - (token == "}" or token.startswith("\\end"))
        if depth < 0:
            return [latex]
        if token == "\\\\" and not depth:
            rows.append("")
        elif token != "&" or depth:
            rows[-1] += token
        elif whole[1] in ("array", "matrix"):
            rows[-1] += "\\quad "
    return [row.strip() for row in rows if row.strip()]
