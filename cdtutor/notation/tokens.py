"""Plain text, Python, MATLAB, LaTeX and Unicode, mixed freely, as one stream of tokens."""

import re
import unicodedata
from collections.abc import Collection
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import accumulate
from typing import Any

from gmpy2 import mpq

from cdtutor.notation.spelling import FILLER, FRACTIONS, GREEK, SUBSCRIPTS, SUPERSCRIPTS, plain
from cdtutor.notation.tree import Constant, Name, Num, Ratio


@dataclass(slots=True)
class Token:
    """`type` is a terminal of the grammar, or one that only prose has: REL, ARROW, WORD, STOP, GAP."""

    type: str
    value: Any
    start: int
    end: int


FUNCTIONS = {
    **{name: name for name in "exp ln log sqrt cbrt abs max min sin cos tan sinh cosh tanh atan pow".split()},
    **{"lg": "log10", "arctan": "atan", "fabs": "abs", "relu": "plus", "power": "pow"},
    **{"maximum": "max", "minimum": "min", "norm": "norm"},
}
_OF_MATRICES = {
    **{name: name for name in "sum inv det transpose sign soft inner".split()},
    **{"dot": "inner", "sgn": "sign", "soft_threshold": "soft"},
}
_ONLY_CALLED = {"maximum", "minimum", "power", "norm", "pow"}  # otherwise these are English words
_UNSUPPORTED = {"cot", "sec", "csc", "erf", "sgn", "sum", "inf", "nan", "arg", "det", "mod", "int"}
_SYMBOLS = {
    spelling: (kind, value)
    for kind, value, spellings in [
        ("PLUS", "+", "+"),
        ("MINUS", "-", "-"),
        ("TIMES", "*", r"* .* \cdot \times \ast \* \cdotp"),
        ("OVER", "/", r"/ ./ \div"),
        ("POW", "^", "^ ** .^"),
        ("OPEN", "(", "("),
        ("CLOSE", "(", ")"),
        ("OPEN", "[", r"[ \lbrack"),
        ("CLOSE", "[", r"] \rbrack"),
        ("OPEN", "{", r"\{ \lbrace"),
        ("CLOSE", "{", r"\} \rbrace"),
        ("OPEN", "<", r"⟨ \langle"),
        ("CLOSE", "<", r"⟩ \rangle"),
        ("LBRACE", "", "{"),
        ("RBRACE", "", "}"),
        ("COMMA", ",", ","),
        ("COMMA", ";", ";"),
        ("BAR", "abs", r"| \vert \mid"),
        ("LBAR", "abs", r"\lvert"),
        ("RBAR", "abs", r"\rvert"),
        ("BAR", "norm", r"‖ \| \Vert \parallel"),
        ("LBAR", "norm", r"\lVert"),
        ("RBAR", "norm", r"\rVert"),
        ("FRAC", "frac", r"\frac \dfrac \tfrac \cfrac \nicefrac \sfrac"),
        ("FRAC", "vector", r"\binom \dbinom \tbinom"),
        ("ROOT", 2, r"√ \sqrt \surd"),
        ("ROOT", 3, "∛"),
        ("ROOT", 4, "∜"),
        ("REL", "=", r"= == := ≡ \equiv \coloneqq"),
        (
            "REL",
            "≈",
            r"≈ ≃ ≅ ≒ ≐ ~= =~ \approx \simeq \cong \doteq \fallingdotseq \risingdotseq \approxeq \sim \thickapprox",
        ),
        ("REL", "<", r"< ≪ << \lt \ll"),
        ("REL", ">", r"> ≫ >> \gt \gg"),
        ("REL", "≤", r"≤ <= =< \le \leq \leqslant \leqq"),
        ("REL", "≥", r"≥ >= \ge \geq \geqslant \geqq"),
        ("REL", "≠", r"≠ != \ne \neq"),
        ("ARROW", "→", r"→ ⟶ ↦ ➔ ➜ -> --> \to \rightarrow \longrightarrow \mapsto"),
        ("ARROW", "⇒", r"⇒ ⟹ ⇔ ⟺ ∴ => ==> <=> \Rightarrow \Longrightarrow \implies \iff \therefore"),
        ("ARROW", "⇒", r"\Leftrightarrow \Longleftrightarrow"),
        ("EITHER", "±", r"± ∓ \pm \mp +/-"),
        ("GAP", "", r"$ $$ \( \) \[ \] \quad \qquad `"),
    ]
    for spelling in spellings.split()
}
_LETTERS = {letter: name for name, letter in GREEK.items()}
_GREEK_SPELLINGS = {**{name: name for name in GREEK}, **{f"var{n}": n for n in ("phi", "epsilon", "theta", "rho")}}
_WORKING_WORDS = {"eps": "epsilon", "tol": "epsilon", "lam": "lambda", "alfa": "alpha", "fi": "phi", "grad": "nabla"}

_SUP, _SUB = re.escape("".join(SUPERSCRIPTS)), re.escape("".join(SUBSCRIPTS))
_PUNCTUATION = "|".join(map(re.escape, sorted((s for s in _SYMBOLS if not s[-1].isalpha()), key=len, reverse=True)))
_TOKEN = re.compile(
    r"(?P<skip>\s+|\\[,;:! ]|\\(?:left|right|[bB]igg?[lrm]?)(?![a-zA-Z])\.?"
    r"|\\(?:(?:display|text|script)style|limits|nonumber|notag|allowbreak|rm|bf)(?![a-zA-Z])"
    r"|(?:np|numpy|math|sympy|sp|torch)\.(?:linalg\.)?(?=[A-Za-z]))"
    r"|(?P<number>(?:[0-9]+(?:(?:\.|\{,\})[0-9]+|\.(?=[-+*/^,;)]| *\]))?|\.[0-9]+)(?:[eE][-+]?[0-9]+)?)"
    r"|(?P<matrix>\\(?:begin|end)\{(?:[pbB]?(?:small)?matrix|array)\}(?:\{[lcr]+\})?)"
    r"|(?P<arrow>\\xrightarrow\{[^{}]*(?:\{[^{}]*\}[^{}]*)*\})"
    r"|(?P<command>\\[A-Za-z]+)"
    r"|(?P<letters>[A-Za-zÀ-ÖØ-öø-ɏḀ-ỿ]+|[Ά-ώ]{3,}|[α-ωΑ-Ω∇])"
    rf"|(?P<superscript>[{_SUP}]+)"
    rf"|(?P<fraction>[{FRACTIONS}])"
    r"|(?P<row>\\\\(?:\[[^\]]{1,8}\])?|&)"
    rf"|(?P<symbol>{_PUNCTUATION})"
    r"|(?P<other>\.\.+|[^\W\d_A-Za-zα-ω]+|.)",
    re.DOTALL,
)
_SUBSCRIPT = re.compile(
    rf"([0-9]+)|([{_SUB}]+)|\[([0-9]+)\]"
    r"|\s*\\?_\s*(?:\{((?:[^{}]|\{[^{}]*\})*)\}|([0-9]+|\\[A-Za-z]+|(?:min|max|opt|new|old|[^\W\d_])[0-9]*|\*)|\((\w+)\))"
)
_INDEX = str.maketrans(SUBSCRIPTS | dict.fromkeys("{}\\_", ""))
_POWER_FIRST = re.compile(rf"{FILLER}*(\^(?:[0-9*]|\{{[^{{}}]*\}}))(?=_)")  # x^2_1
_TRANSPOSE_FIRST = re.compile(r"(\^(?:T|\\top))(?=_)")  # a^T_j
_PRIMES = re.compile(r"\s*(?:'+|[\"″]|\^\s*\{\s*(?:\\prime\s*)+\}|\^\s*\\prime)")
_LABEL = re.compile(
    r"\^\s*\{\s*(?:\\left)?\(([^(){}]*?)(?:\\right)?\)\s*\}|⁽([^⁾]*)⁾"
    r"|\s*\^\s*(?:\{\s*(?:\*|\\ast|\\star)\s*\}|\*|\\ast|\\star)|\\?\*(?=\s*(?:[=≈,;)\]|‖:$]|\\approx|$)|\s+[^\W\d_]{2})"
)
_TRANSPOSE = re.compile(
    r"\s*(?:\^\s*(?:\{\s*(?:[Tt⊤]|\\top|\\intercal)\s*\}|[T⊤]|t\b|\\top|\\intercal)|ᵀ)|\.?'|\.?T(?![A-Za-z0-9_])"
)
_POSITIVE_PART = re.compile(r"\s*_\s*(?:\+|\{\s*\+\s*\})|₊|\^\{\s*\+\s*\}|⁺(?![⁰¹²³⁴⁵⁶⁷⁸⁹])")
_WHICH_NORM = re.compile(
    r"(?P<norm>₂|_2|_\{\s*2\s*\})|(?P<sumnorm>₁|_1|_\{\s*1\s*\})"
    r"|(?P<maxnorm>_?∞|_\\infty|_inf|_\{\s*(?:\\infty|∞|inf)\s*\})"
)
_MATRIX_WORD = re.compile(
    rf"(?P<function>(?:{'|'.join(_OF_MATRICES)})(?=\s*(?:\\left)?\()|\\?(?:det|sign|sgn)(?=\s*(?:\\left|\(|\\)))"
    r"|(?P<sum>\\sum(?![A-Za-z])|sum(?=_)|[∑Σ])(?:\s*\\(?:no)?limits)?|(?P<times>@)|(?P<infinite>(?:np\.)?inf(?=\)))"
)
_LIMITS = re.compile(
    rf"\s*_\s*(?:\{{(?P<braced>[^{{}}]*)\}}|\((?P<bracketed>[^()]*)\)|(?P<below>[a-z](?:=[0-9]+)?))"
    rf"|(?P<lowered>[{_SUB}₌]+)"
)
_UPPER_LIMIT = re.compile(rf"\s*\^\s*(?:\{{([^{{}}]*)\}}|\(([^()]*)\)|([0-9]+|[A-Za-z]))|([{_SUP}]+)")
_LIMIT = re.compile(r"([a-z])(?:([=≠<>≤≥])((?:[A-Za-z]|[0-9]+)(?:[-+][0-9]+)?))?")
_RELATION = re.compile(r"\\(?:neq?|[lg](?:eq?|t))(?![a-z]{2})|[!<>]=")
_LEVELLED = str.maketrans(SUBSCRIPTS | SUPERSCRIPTS | {"₌": "="})
_ENTRY = re.compile(rf"(?=[_{_SUB}])(?:{_SUBSCRIPT.pattern})")
_TWO_INDICES = re.compile(r"_(?:[ijk][ijk]|[ijk][0-9]|[0-9][ijk])(?![A-Za-z0-9_])")  # A_ij
_INNER_PRODUCT = re.compile(r"<[^<>=]+,[^<>=]+>")
_D = r"(?:\\partial|∂|d)\s*"
_OF = r"(\\[A-Za-z]+|phi|[^\W\d_])?\s*(?:_\{?\w+\}?|[0-9₀-₉])?\s*(?:(?:\\left)?\([^()]*\))?\s*"
_BY = r"((?:\\[A-Za-z]+|alpha|lambda|[^\W\d_])(?:\s*_\{?\w+\}?|[0-9₀-₉]*))\s*"
_PRIMED = re.compile(rf"('{{1,2}})(?:_\{{?{_BY}\}}?)?")
_LONGEST_PRIMED = 500
_TWICE = r"(\^\{?2\}?|²|2)?\s*"
_DERIVATIVE = re.compile(
    rf"\\[dt]?frac\s*\{{\s*{_D}{_TWICE}{_OF}\}}\s*\{{\s*{_D}{_BY}{_TWICE}\}}|{_D}{_TWICE}{_OF}/\s*{_D}{_BY}{_TWICE}"
)


@dataclass(frozen=True)
class Vocabulary:
    """What the reader already knows. In `working`, unknown words are prose, and names may carry labels.

    Without `matrices`, a transposed list is just the list, and there are no sums or products of vectors.
    """

    names: frozenset[str] = frozenset()
    working: bool = False
    matrices: bool = False


def tokens(text: str, vocabulary: Vocabulary) -> list[Token]:
    return _Scanner(plain(text), vocabulary).scan()


class _Scanner:
    def __init__(self, text: str, vocabulary: Vocabulary) -> None:
        self.text = text
        self.names = vocabulary.names
        self.working = vocabulary.working
        self.matrices = vocabulary.matrices
        self.found: list[Token] = []
        self.start = self.end = 0
        self.environments = 0

    def scan(self) -> list[Token]:
        while match := _TOKEN.match(self.text, self.end):
            self.start, self.end = match.span()
            if match.lastgroup == "skip" or (self.working and self._derivative()):
                continue
            if not (self.matrices and self._matrix_word()):
                getattr(self, f"_{match.lastgroup}")(match[0])
        return self.found

    def _emit(self, kind: str, value: Any = None) -> None:
        self.found.append(Token(kind, value, self.start, self.end))

    def _take(self, pattern: re.Pattern[str]) -> re.Match[str] | None:
        if match := pattern.match(self.text, self.end):
            self.end = match.end()
        return match

    def _matrix_word(self) -> bool:
        if not (match := _MATRIX_WORD.match(self.text, self.start)) or match[0] in self.names:
            return False
        self.end = match.end()
        if match["function"]:
            self._emit("CALL", _OF_MATRICES[match[0].lstrip("\\")])
        elif match["sum"]:
            self._summation()
        else:
            self._emit(*("TIMES", "*") if match["times"] else ("ATOM", Name("inf", column=self.start)))
        return True

    def _summation(self) -> None:
        """One SUM for each index, with its first and last values and its conditions."""
        above = self._take(_UPPER_LIMIT)
        below = self._take(_LIMITS)
        above = above or self._take(_UPPER_LIMIT)
        last, written = (_levelled(match[match.lastindex or 0]) if match else "" for match in (above, below))
        limits = [_LIMIT.fullmatch(part) for part in written.split(",")] if written else []
        indices: dict[str, list[tuple[str, str]]] = {} if limits else {"": []}
        if not all(limits) or (last and not _LIMIT.fullmatch(f"i={last}")):
            self._emit("WORD", self.text[self.start : self.end])
            return
        for index, relation, bound in (limit.groups() for limit in limits if limit):
            indices.setdefault(index, []).extend([(relation, bound)] if relation else [])
        for index, conditions in indices.items():
            others = tuple(condition for condition in conditions if condition[0] != "=")
            self._emit("SUM", (index, dict(conditions).get("=", ""), last, others))

    def _transposition(self, *, of_name: bool = False) -> bool:
        """With matrices, a mark that may be something else is not one: a declared T, eᵗ, or a student's round wᵗ."""
        if not (mark := _TRANSPOSE.match(self.text, self.end)):
            return False
        if self.matrices:
            letters = set(re.findall(r"(?<![\\a-z])[Tt](?![a-z])", mark[0]))
            if letters & self.names or (of_name and self.working and "t" in letters):
                return False
        self.end = mark.end()
        if self.matrices:
            self._emit("TRANSPOSE")
        return True

    def _number(self, text: str) -> None:
        if self._is_bare_argument() and text[0] != ".":
            text, self.end = text[0], self.start + 1  # \frac12
        self._emit("NUM", text.replace("{,}", ".").rstrip("."))

    def _is_bare_argument(self) -> bool:
        last = self.found[-1].type if self.found else ""
        return last == "FRAC" or (last == "NUM" and len(self.found) > 1 and self.found[-2].type == "FRAC")

    def _fraction(self, text: str) -> None:
        top, bottom = unicodedata.normalize("NFKC", text).split("⁄")
        self._emit("ATOM", Ratio(Num(mpq(top), top), Num(mpq(bottom), bottom)))

    def _superscript(self, text: str) -> None:
        self._exponent("".join(SUPERSCRIPTS[character] for character in text))

    def _exponent(self, text: str) -> None:
        inner = _Scanner(text, Vocabulary(self.names)).scan()
        for token in (Token("POW", "^", 0, 0), Token("LBRACE", "", 0, 0), *inner, Token("RBRACE", "", 0, 0)):
            self._emit(token.type, token.value)

    def _matrix(self, text: str) -> None:
        begins = text.startswith(r"\begin")
        self.environments = max(0, self.environments + (1 if begins else -1))
        if not begins and self.found and self.found[-1].type == "COMMA":
            self.found.pop()
        self._symbol("[" if begins else "]")

    def _row(self, text: str) -> None:
        if self.environments:
            self._emit("COMMA", "&" if self.matrices and text == "&" else ";")
        elif self.working and text != "&":
            self._emit("GAP")

    def _arrow(self, text: str) -> None:
        self._emit("ARROW", "→")

    def _symbol(self, text: str) -> None:
        kind, value = _SYMBOLS[text]
        if kind == "GAP" and not self.working:
            return
        if self.matrices and not self.working and text == "<" and _INNER_PRODUCT.match(self.text, self.start):
            self.text, kind = self.text[: self.end] + self.text[self.end :].replace(">", "⟩", 1), "OPEN"
        if self.matrices and (kind, value) == ("OPEN", "<"):
            self._emit("CALL", "inner")
        self._emit(kind, value)
        if kind == "CLOSE" and self.working and self._differentiated():
            return
        if kind == "CLOSE" and not self._transposition():
            if self._take(_POSITIVE_PART):
                self._emit("POSITIVE")
            elif self.matrices and _ENTRY.match(self.text, self.end):
                self._emit("ENTRY", self._subscript("").lstrip("_"))
        elif kind == "RBRACE" and self.matrices:
            self._transposition()
        elif kind in ("BAR", "RBAR"):
            self._which_norm()

    def _which_norm(self) -> None:
        power = self._take(_POWER_FIRST) if self.matrices else None
        which = _WHICH_NORM.match(self.text, self.end)
        if which and (self.matrices or not which["sumnorm"]):
            self.end = which.end()
            if not which["norm"]:
                self._emit("NORM", which.lastgroup)
        if power:
            self._exponent(power[1][1:])

    def _differentiated(self) -> bool:
        """(α² − 6α)′ becomes f′(α² − 6α), and f(x, 1)′ becomes f′(x, 1). But (α, 1)′ is a column."""
        if not (primes := _PRIMED.match(self.text, self.end)):
            return False
        recent = self.found[:-_LONGEST_PRIMED:-1]
        depths = list(accumulate((token.type == "CLOSE") - (token.type == "OPEN") for token in recent))
        if 0 not in depths:
            return False
        start = len(self.found) - 1 - depths.index(0)
        opening, kinds = self.found[start], {token.type for token in self.found[start:]}
        head = self.found[start - 1] if start and self.found[start - 1].end == opening.start else None
        by = _variable(primes[2], self.names) if primes[2] else ""
        if head and isinstance(head.value, Name) and head.value.name in ("f", "F", "g", "h", "phi"):
            head.value = replace(head.value, primes=len(primes[1]), label=by)
        elif "ATOM" in kinds and ("POW" in kinds or (opening.value == "(" and "COMMA" not in kinds)):
            function = Name("f", len(primes[1]), by, opening.start)
            self.found.insert(start, Token("ATOM", function, opening.start, opening.start))
        else:
            return False
        self.end = self.found[-1].end = primes.end()
        return True

    def _other(self, text: str) -> None:
        if self.found and text in ("..", "...", "…") and self.found[-1].type == "NUM" and self._touches():
            self.found[-1].end = self.end  # 0.333…
        elif text == "~" and self.working:
            self._emit("REL", "≈")
        else:
            self._emit("STOP" if text in (".", "。", ":", "!", "?") else "WORD", text)

    def _touches(self) -> bool:
        return self.found[-1].end == self.start

    def _command(self, text: str) -> None:
        word = text[1:]
        if text in _SYMBOLS:
            self._symbol(text)
        elif word in FUNCTIONS:
            self._function(word)
        elif word in _GREEK_SPELLINGS:
            self._name(_GREEK_SPELLINGS[word])
        else:
            self._other("…" if word in ("ldots", "dots", "cdots") else text)

    def _letters(self, text: str) -> None:
        if whole := self._declared():
            self._emit("ATOM", Name(whole, column=self.start))
            if self.matrices:
                self._transposition(of_name=True)
            return
        words = [_LETTERS[text]] if text in _LETTERS else self._words(text)
        if words is None:
            self._take(_POWER_FIRST)
            self._take(_SUBSCRIPT)
            self._emit("WORD", self.text[self.start : self.end])
            return
        for word in words[:-1]:
            if word.lower() in FUNCTIONS:
                self._emit("FUNC", FUNCTIONS[word.lower()])
            else:
                self._emit("ATOM", self._atom(word))
        (self._function if words[-1].lower() in FUNCTIONS else self._name)(words[-1])

    def _declared(self) -> str | None:
        """A long name that the problem declares, such as `price`."""
        for name in _long_names(self.names):
            if self.text.startswith(name, self.start):
                self.end = self.start + len(name)
                return name
        return None

    def _words(self, run: str) -> list[str] | None:
        """A run of letters as a product of names and functions, or None if it is some other word."""
        if len(run) == 1:
            return [run] if run.isascii() else None
        if run.lower() in FUNCTIONS:
            called = self.text[self.end : self.end + 1] == "("
            return None if run.lower() in _ONLY_CALLED and not called else [run]
        if run in _GREEK_SPELLINGS:
            return [_GREEK_SPELLINGS[run]]
        if self.working and (word := _WORKING_WORDS.get(run.lower()) or _GREEK_SPELLINGS.get(run.lower())):
            return [word]
        if len(run) > 24 or run in _UNSUPPORTED or not run.isascii():
            return None
        words: list[str] = _PARTS.findall(run)
        letters = [word for word in words if len(word) == 1]
        known = {name[0] for name in self.names}
        if self.working:
            if run == "Ans" and _OPERAND.search(self.text, max(self.start - 2, 0), self.end + 2):  # a calculator's
                return [run]
            if re.fullmatch(r"[fFxXyz](?:min|opt|new|old)|[xXf]k|d[xXfF]", run):
                return [f"{run[0]}_{run[1:]}" if run[0] != "d" else f"Delta_{run[1]}"]
            if re.fullmatch("[HGQA][dgprsx]|t[Sdg]|aS", run):  # a matrix or a step, times a vector
                return words
            if run[-1] == "e" and _SPACED_NUMBER.match(self.text, self.end):  # be 2, and not b·e·2
                return None
            is_formula = len(words) == len(letters) or (letters and len(words) == 2 and len(words[-1]) == 1)
            known |= set(_SQUARED.findall(self.text)) if self.text[self.start - 1].isdigit() else set()  # u² − 2uv + v²
            return words if is_formula and set(letters) <= known | ({"e"} if len(run) == 2 else set()) else None
        if len(words) > len(letters):
            return words if set(letters) <= known | self._lone_letters() | set("xyz") else None
        in_order = letters == sorted(set(letters))
        return words if len(run) == 2 or in_order or set(letters) <= known | self._lone_letters() else None

    def _lone_letters(self) -> frozenset[str]:
        return _lone_letters(self.text)

    def _function(self, word: str) -> None:
        function = FUNCTIONS[word.lower()]
        if function == "log" and (base := self._take(_LOG_BASE)):
            function += base[1] or base[2] or base[3] or "".join(SUBSCRIPTS[c] for c in base[4])
        if _LOST_POWER.match(self.text, self.end):
            self._take(_SUBSCRIPT)
            self._emit("WORD", self.text[self.start : self.end])
        elif function in ("sqrt", "cbrt"):
            self._emit("ROOT", 2 if function == "sqrt" else 3)
        else:
            self._emit("CALL" if _OPENS.match(self.text, self.end) else "FUNC", function)

    def _name(self, name: str) -> None:
        primes = self._primes()
        power = self._take(_POWER_FIRST) or (self._take(_TRANSPOSE_FIRST) if self.matrices else None)
        name += self._subscript(name)
        label = ""
        if self.working:
            primes += self._primes()
            if mark := _LABEL.match(power[1] + "=") if power else self._take(_LABEL):
                label, power = mark[1] or "".join(SUPERSCRIPTS.get(c, c) for c in mark[2] or "*"), None
            if not self.matrices:
                self._transposition()
        self._emit("ATOM", atom := self._atom(name, primes, label))
        if self.matrices and isinstance(atom, Name) and not power:
            self._transposition(of_name=True)
        if power and self.matrices and _TRANSPOSE.fullmatch(power[1]):
            self._emit("TRANSPOSE")
        elif power:
            self._exponent(power[1][1:])

    def _primes(self) -> int:
        match = self._take(_PRIMES) if self.working else None
        return 0 if match is None else match[0].count("'") + match[0].count("prime") or 2

    def _subscript(self, name: str) -> str:
        if self.matrices and (match := self._take(_TWO_INDICES)):
            return match[0]
        if match := self._take(_SUBSCRIPT):
            written = match[match.lastindex or 0]
            index = "".join(written.translate(_INDEX).split())
            return index if index.isdigit() else f"_{index}"
        if self._is_array(name) and (match := self._take(_MATLAB_INDEX)):
            return match[1]
        return ""

    def _is_array(self, name: str) -> bool:
        """x(1) is an element, unless x is a number of its own."""
        if len(name) > 1 or name in self.names or not _MATLAB_INDEX.match(self.text, self.end):
            return False
        if self.working:
            return f"{name}1" in self.names
        return not re.search(rf"(?<![A-Za-z]){name}(?![A-Za-z]{{2}}|\([0-9]+\))", self.text)

    def _atom(self, name: str, primes: int = 0, label: str = "") -> Name | Constant:
        if name in ("e", "pi") and name not in self.names:
            return Constant(name)
        return Name(name, primes, label, self.start)

    def _derivative(self) -> bool:
        match = _DERIVATIVE.match(self.text, self.start) if self.text[self.start] in "\\∂d" else None
        if match is None:
            return False
        twice, _, by, _ = match.groups()[:4] if match[3] else match.groups()[4:]
        self.end = match.end()
        self._emit("ATOM", Name("f", 2 if twice else 1, _variable(by, self.names), self.start))
        return True


def _levelled(limit: str) -> str:
    """A limit of a sum, with one character for each symbol."""
    return "".join(_RELATION.sub(lambda match: str(_SYMBOLS[match[0]][1]), limit).translate(_LEVELLED).split())


def _variable(text: str, names: frozenset[str]) -> str:
    return getattr(_Scanner(text, Vocabulary(names)).scan()[0].value, "name", "")


_PARTS = re.compile(
    "|".join(sorted({*FUNCTIONS, *GREEK} - _ONLY_CALLED - {"mu", "nu", "xi"}, key=lambda w: -len(w))) + "|."
)
_LOG_BASE = re.compile(r"(10|2)(?=\()|_([0-9]+)|_\{([0-9]+)\}|([₀-₉]+)")
_SQUARED = re.compile(r"(?<![A-Za-z])[a-z](?=[²^])")
_SPACED_NUMBER = re.compile(" [0-9]")
_OPERAND = re.compile(r"[-+*/] ?Ans|Ans ?[+*/^²]")
_LOST_POWER = re.compile(r"[0-9]+[A-Za-z(]")  # sin2x may be sin²x
_OPENS = re.compile(r"\s*(?:\\left|\\[bB]igg?l?)?\s*(?:[(\[]|\\\{|\\lbrace)")
_MATLAB_INDEX = re.compile(r"\(([0-9]+)\)")


@lru_cache(maxsize=64)
def _long_names(names: Collection[str]) -> list[str]:
    ordinary = re.compile(rf"(?:[A-Za-z]|{'|'.join(GREEK)})(?:[0-9]*|_.[0-9]*)")
    return sorted((name for name in names if not ordinary.fullmatch(name)), key=len, reverse=True)


@lru_cache(maxsize=1)
def _lone_letters(text: str) -> frozenset[str]:
    return frozenset("".join(re.findall(r"(?<![A-Za-z\\])[A-Za-z]{1,2}(?![A-Za-z])", text)))
