"""The one function for each format that keeps text as text."""

import html
import re
from collections.abc import Callable

from cdtutor.errors import JOINERS, printable

# An entity, because GitHub and pandoc do not agree on which of these a backslash escapes.
_MARKDOWN = str.maketrans({c: f"\\{c}" for c in "\\`*_[]#|~^{}$@"} | {"<": "&lt;", ">": "&gt;", "&": "&amp;"})
_STARTS_A_BLOCK = re.compile(r"^(?:[-+=:>]|[0-9]+[.)](?= |$))|(?<=www)\.|:(?=//)")
_LATEX = str.maketrans(
    {c: f"\\{c}" for c in "#$%&_{}"}
    | {"\\": r"\textbackslash{}", "^": r"\textasciicircum{}", "~": r"\textasciitilde{}", "[": "{[}", "]": "{]}"}
    | {"<": r"\textless{}", ">": r"\textgreater{}", "|": r"\textbar{}", '"': r"\textquotedbl{}", "*": "{*}"}
    | {"`": r"\textasciigrave{}"}
)
# Text fonts lack these, and pdflatex does not know them, so they are set as mathematics.
_SYMBOLS = dict(
    zip(
        "αβγδεζηθικλμνξπρστυφχψωϕϵΓΔΘΛΠΣΦΨΩ∇∂∞≈≤≥≠→⇒⟹⟶←−′″‖√∈∗⋅∙✓∴≡⇔∑ℝ",
        r"""\alpha \beta \gamma \delta \varepsilon \zeta \eta \theta \iota \kappa \lambda \mu \nu \xi \pi \rho
        \sigma \tau \upsilon \varphi \chi \psi \omega \phi \epsilon \Gamma \Delta \Theta \Lambda \Pi \Sigma \Phi
        \Psi \Omega \nabla \partial \infty \approx \le \ge \ne \to \Rightarrow \Longrightarrow \longrightarrow
        \leftarrow - {}' {}'' \Vert \surd \in \ast \cdot \cdot \checkmark \therefore \equiv \Leftrightarrow \Sigma
        \mathbb{R}""".split(),
        strict=True,
    )
)
_SYMBOLS |= {c: f"{{}}_{{{d}}}" for c, d in zip("₀₁₂₃₄₅₆₇₈₉₊₋ₙᵢₖ", "0123456789+-nik", strict=True)}
_SYMBOLS |= {c: f"{{}}^{{{d}}}" for c, d in zip("⁰⁴⁵⁶⁷⁸⁹⁺⁻⁽⁾ⁿᵀ", "0456789+-()nT", strict=True)}
_LATEX |= {ord(symbol): rf"\ensuremath{{{command}}}" for symbol, command in _SYMBOLS.items()}
_LATEX |= {ord(c): rf"\textcircled{{\scriptsize {i}}}" for i, c in enumerate("①②③④⑤⑥⑦⑧⑨", 1)}
_LATEX |= dict.fromkeys(map(ord, JOINERS), "{}")  # which these fonts lack
_LONG_WORD = re.compile(r"[^\s\u3000-\u9fff]{25,}")


def markdown(text: str) -> str:
    escaped = printable(text).translate(_MARKDOWN)
    return _STARTS_A_BLOCK.sub(lambda match: f"{match[0][:-1]}\\{match[0][-1]}", escaped)


def latex(text: str) -> str:
    # A soft hyphen marks where a long word may break; `printable` has removed any that the text had.
    text = _LONG_WORD.sub(lambda word: "\u00ad".join(re.findall(".{1,8}", word[0])), printable(text))
    return text.translate(_LATEX).replace("\u00ad", r"\allowbreak{}").replace("--", "-{}-").replace("--", "-{}-")


ESCAPES: dict[str, Callable[[str], str]] = {
    "markdown": markdown,
    "pdf": markdown,
    "docx": markdown,
    "pptx": markdown,
    "latex": latex,
    "html": lambda text: html.escape(printable(text)),
    "text": printable,
}
