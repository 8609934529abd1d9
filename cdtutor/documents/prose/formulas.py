"""A lecturer's LaTeX, held to what every format can set. That also leaves out TeX's programming."""

import re
import unicodedata
from collections import deque
from collections.abc import Collection
from functools import cache

from cdtutor.documents.prose import commands
from cdtutor.documents.prose.unformatted import unformatted
from cdtutor.documents.writing.filters import mathml
from cdtutor.documents.writing.lines import Math
from cdtutor.errors import InputError
from cdtutor.notation.spelling import SUBSCRIPTS, SUPERSCRIPTS

_TOKEN = re.compile(r"\\(?:begin|end) ?\{[^{}]*\}|\\\\(?:\[[0-9.-]+[a-z]{2}\])?|\\operatorname\*|\\[A-Za-z]+|\\?.")
_ORDINARY = re.compile(r"[A-Za-z0-9 +*/=<>()\[\]|.,;:!?'~-]")
_OPENING = ("(", "[", r"\{")
_SMALL = re.compile(f"([{''.join(SUPERSCRIPTS)}]+)|[{''.join(SUBSCRIPTS)}]+")


def formula(latex: str, format: str) -> Math:
    """Whether it is accepted does not depend on the format."""
    typed = " ".join(latex.split())
    try:
        portable = _Reader(typed).whole()
        markup = mathml(portable, True)
    except InputError as error:
        raise InputError(error.key, text=typed, **error.values) from None
    except Exception:  # math-core's error class is not public in every release
        raise InputError("handout.mathematics", text=typed) from None
    return Math(unformatted(markup) if format == "text" else portable)


class _Reader:
    """Each method reads one construct, and gives it back in the commands that every format has."""

    def __init__(self, latex: str) -> None:
        self.tokens: deque[str] = deque(_TOKEN.findall(_SMALL.sub(_as_script, latex)))

    def whole(self) -> str:
        rows = self.rows("")
        if len(rows) == len(rows[0]) == 1:
            return rows[0][0] or "{}"
        return _environment("aligned" if max(map(len, rows)) > 1 else "gathered", rows)

    def rows(self, end: str) -> list[list[str]]:
        rows: list[list[str]] = [[]]
        while True:
            rows[-1].append(self.sequence(["&", "\\\\", end]))
            if (token := self.take()) == end:
                return rows[:-1] if len(rows) > 1 and rows[-1] == [""] else rows
            rows += [[]] * (token != "&")

    def sequence(self, ends: Collection[str]) -> str:
        """Up to one of `ends`, which is left to be taken."""
        parts: list[str] = []
        while (token := self.peek()) not in ends:
            if token in commands.FONTS:
                parts.append(commands.FONTS[self.take()] + _braced(self.sequence(ends)))
            elif token in commands.STYLES:
                style, rest = self.take(), self.sequence(ends)
                parts += [style, rest] if rest.strip("{} ") and not rest.startswith(commands.STYLES) else [rest]
            elif token in commands.BETWEEN:
                return commands.BETWEEN[self.take()] + _braced(_joined(parts)) + _braced(self.sequence(ends))
            elif token == r"\limits" and _joined(parts[-1:]).startswith((r"\mathop", r"\operatorname*")):
                self.take()  # these have their limits anyway
            else:
                parts.append(self.item())
        return _joined(parts)

    def item(self) -> str:
        token = self.take()
        if token in commands.SYMBOLS or token in (r"\limits", r"\nolimits", r"\hline") or _ORDINARY.fullmatch(token):
            return token
        if token == "{":
            return f"{{{self.until('}')}}}"
        if token in ("^", "_"):
            script = self.argument()
            return token + (script if len(script) == 1 and script.isalnum() else f"{{{script}}}")
        if token == r"\left":
            return self.bracketed()
        if token == r"\not" and (relation := self.argument()) in commands.NEGATED:
            return token + relation
        if token in commands.ARGUMENTS:
            index = f"{self.take()}{self.until(']')}]" if token == r"\sqrt" and self.peek() == "[" else ""
            return token + index + "".join(_braced(self.argument()) for _ in range(commands.ARGUMENTS[token]))
        if token in commands.SIZES:
            return _joined([token, self.delimiter()])
        if token in commands.TEXTS:
            return self.text(token)
        if token.startswith(r"\begin"):
            return self.environment(token.partition("{")[2][:-1])
        if token == r"\substack" and self.take() == "{":
            return _environment("matrix", self.rows("}"))
        if token == r"\hspace" and re.fullmatch("[0-9.]+(?:em|cm|mm|pt)", length := self.argument()):
            return rf"\hspace{{{length}}}"
        if _is_text(token):
            while _is_text(self.peek()):
                token += self.take()
            return rf"\text{{{token}}}"
        raise _unknown(token)

    def argument(self) -> str:
        self.skip_space()
        if self.peek() in ("^", "_"):
            raise ValueError(self.peek())
        if self.peek() != "{":
            return self.item()
        self.take()
        return self.until("}")

    def until(self, end: str) -> str:
        content = self.sequence([end])
        self.take()
        return content

    def bracketed(self) -> str:
        opening, content, closing = self.delimiter(), self.until(r"\right"), self.delimiter()
        # Typst cannot stretch a bracket that no bracket closes.
        if closing in _OPENING or (opening in _OPENING and closing not in (")", "]", r"\}", ".")):
            return _joined([opening.strip("."), content, closing])
        return _joined([r"\left", opening, content, r"\right", closing])

    def delimiter(self) -> str:
        self.skip_space()
        token = self.take()
        if (token := {"<": r"\langle", ">": r"\rangle"}.get(token, token)) not in commands.DELIMITERS:
            raise ValueError(token)
        return token

    def text(self, command: str) -> str:
        """Symbols and $…$ are set between its pieces, as no format has them within text."""
        self.skip_space()
        if self.take() != "{":
            raise ValueError(command)
        parts, depth = [""], 1
        while depth := depth + (self.peek() == "{") - (self.peek() == "}"):
            token = self.take()
            if token in (r"\,", r"\;", "~"):
                parts[-1] += " "
            elif re.fullmatch(r"\\[%$#&_{}]", token) or _ORDINARY.fullmatch(token) or _is_text(token):
                parts[-1] += token
            elif token == "$" or token in commands.SYMBOLS:
                parts += [self.until("$") if token == "$" else token, ""]
            elif token not in ("{", "}"):
                raise _unknown(token)
        self.take()
        return _joined([part if index % 2 else f"{command}{{{part}}}" for index, part in enumerate(parts) if part])

    def environment(self, name: str) -> str:
        layout = self.argument().replace(" ", "") if name == "array" else ""
        rows = self.rows(rf"\end{{{name}}}")
        if bar := commands.BARRED.get(name):
            return rf"\left{bar}{_environment('matrix', rows)}\right{bar}"
        return _environment(commands.ENVIRONMENTS.get(name, name), rows, layout)

    def skip_space(self) -> None:
        while self.peek() == " ":
            self.take()

    def peek(self) -> str:
        """The next token in its usual spelling, or nothing at the end."""
        if not self.tokens:
            return ""
        if (usual := _usual(self.tokens[0])) != self.tokens[0]:
            self.tokens.popleft()
            self.tokens.extendleft(reversed(_TOKEN.findall(usual)))
        return self.tokens[0]

    def take(self) -> str:
        return self.peek() and self.tokens.popleft()


def _as_script(small: re.Match[str]) -> str:
    mark, plain = ("^", SUPERSCRIPTS) if small[1] else ("_", SUBSCRIPTS)
    return f"{mark}{{{''.join(plain[character] for character in small[0])}}}"


def _usual(token: str) -> str:
    if token in commands.ALIASES:
        return commands.ALIASES[token]
    if token.isascii():
        return "\\\\" if token.startswith("\\\\") else token.replace(" {", "{")
    narrow = unicodedata.normalize("NFKC", token)
    return _typed_symbols().get(token) or (narrow if unicodedata.east_asian_width(token[0]) == "F" else token)


@cache
def _typed_symbols() -> dict[str, str]:
    """pdflatex knows \\alpha but not α."""
    longest_first = sorted(commands.SYMBOLS, key=lambda name: (-len(name), name))
    return {unformatted(mathml(name)): name for name in longest_first}


def _is_text(token: str) -> bool:
    """A letter of some language, or Chinese punctuation."""
    is_letter = token.isalpha() and not token.isascii() and unicodedata.is_normalized("NFKC", token)
    return is_letter or token in ("。", "、", "“", "”")


def _environment(name: str, rows: list[list[str]], layout: str = "") -> str:
    if name != "array" and name not in commands.COLUMNS:
        raise _unknown(rf"\begin{{{name}}}")
    width = max(map(len, rows))
    if not any(map(any, rows)) or not set(layout) <= set("lcr|"):
        raise ValueError(name)
    if width > commands.COLUMNS.get(name, len(layout.replace("|", ""))):
        raise ValueError(name)
    body = r" \\ ".join(" & ".join(row) for row in rows)
    # A bracket straight after \begin{aligned} or \\ would be taken for an option.
    body = re.sub(r"(^|\\\\ )(?=\[)", r"\1{}", body)
    return rf"\begin{{{name}}}{f'{{{layout}}}' if layout else ''} {body} \end{{{name}}}"


def _braced(argument: str) -> str:
    """Typst takes an empty argument for a missing one."""
    return f"{{{argument}}}" if argument.strip("{} ") else r"{\,}"


def _joined(parts: list[str]) -> str:
    """A letter must not run on from the name of a command."""
    text = ""
    for part in parts:
        text += " " + part if part[:1].isalpha() and re.search(r"\\[A-Za-z]+$", text[-30:]) else part
    return text.strip()


def _unknown(token: str) -> Exception:
    if token in ("", "{", "}", "&", "\\\\", "^", "_", "$", r"\right") or token.startswith(r"\end"):
        return ValueError(token)
    return InputError("handout.command", command=token)
