"""Mathematics as plain Unicode, for a terminal."""

import re
from collections.abc import Sequence

from cdtutor.notation.printer import ATOM, POWER, ROUNDED, Printer, Text, base_and_index
from cdtutor.notation.spelling import GREEK, SUBSCRIPTS, SUPERSCRIPTS
from cdtutor.notation.tree import ALPHA

_RAISED = {plain: raised for raised, plain in SUPERSCRIPTS.items() if plain in "0123456789+-()nik"} | {"−": "⁻"}
_LOWERED = {plain: lowered for lowered, plain in SUBSCRIPTS.items()}
_RAISE, _LOWER = str.maketrans(_RAISED), str.maketrans(_LOWERED)
_CAN_RAISE, _CAN_LOWER = "".join(_RAISED), "".join(_LOWERED)
_WORD = re.compile("[A-Za-z]{2}|e")
_OPEN_ENDED = re.compile(r"(?:√[0-9.]+|√.|\^.|_\w+)\x01?$")
_SHAPES = {
    **{"abs": "|{}|", "norm": "‖{}‖", "sumnorm": "‖{}‖₁", "maxnorm": "‖{}‖∞", "inner": "⟨{}⟩"},
    **{"plus": "[{}]₊", "log": "ln({})", "soft": "S({})"},
}


class PlainPrinter(Printer):
    minus = "−"
    cross = "×"
    infinity = "∞"

    def name(self, name: str) -> str:
        base, index = base_and_index(self.unknown if name == ALPHA else name)
        return self.lowered(GREEK.get(base, base), index)

    def lowered(self, base: str, index: str) -> str:
        if not index.strip(_CAN_LOWER):
            return base + index.translate(_LOWER)
        return f"{base}_{index}" if index.isalnum() else f"{base}_{{{index}}}"

    def constant(self, name: str) -> str:
        return GREEK.get(name, name)

    def primes(self, count: int) -> str:
        return "″" if count == 2 else "′" * count

    def labelled(self, text: str, label: str) -> str:
        if label.strip(_CAN_RAISE):
            return super().labelled(text, label)
        return self.raised(text, (f"({label})", ATOM))

    def is_loose(self, number: str) -> bool:
        return "/" in number or "×" in number

    def between(self, left: str, right: str) -> str:
        """A dot wherever two factors side by side would read as one name, or as one root or power."""
        last, first = left[-1], right[0]
        if (
            last.isalpha()
            and last != "ᵀ"
            and first.isalpha()
            and (last == "e" or _WORD.match(right) or _WORD.match(left[-2:]))
        ):
            return "·"
        return "·" if first.isdigit() or "|" in (last, first) or _OPEN_ENDED.search(left) else ""

    def raised(self, base: str, exponent: Text) -> str:
        text = exponent[0]
        if not text.strip(_CAN_RAISE):
            return base + text.translate(_RAISE)
        return f"{base}^{text if len(text) == 1 else self.brackets(text)}"

    def exponential(self, exponent: Text) -> Text:
        return self.raised("e", exponent), POWER

    def root(self, radicand: Text) -> Text:
        text = radicand[0]
        is_simple = len(text) == 1 or text.rstrip(ROUNDED).replace(".", "").isdecimal()
        return "√" + (text if is_simple else self.brackets(text)), POWER

    def call(self, function: str, arguments: str) -> Text:
        if function == "abs" and "|" in arguments:
            return f"abs({arguments})", ATOM
        return _SHAPES.get(function, function + "({})").format(arguments), ATOM

    def transposed(self, text: str) -> str:
        return text + "ᵀ"

    def summation(self, below: Sequence[tuple[str, str, str]], above: str) -> str:
        sign = self.lowered("∑", ",".join(map("".join, below)))
        return self.raised(sign, (above, ATOM)) if above else sign
