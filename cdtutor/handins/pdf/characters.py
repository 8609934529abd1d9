"""What a glyph means, where its font does not say so in plain Unicode."""

import re
import unicodedata
from functools import cache

from cdtutor.handins.pdf.pieces import UNKNOWN

_ = UNKNOWN
# TeX's fonts by their own codes: big brackets and operators, symbols, and mathematical italic.
_EXTENSION = (
    f"()[]⌊⌋⌈⌉{{}}⟨⟩|‖/{_}()()[]⌊⌋⌈⌉{{}}⟨⟩/{_}()[]⌊⌋⌈⌉{{}}⟨⟩/{_}/{_}⎛⎞⎡⎤⎣⎦⎢⎥⎧⎫⎩⎭⎨⎬⎪{_}⎝⎠⎜⎟⟨⟩{_ * 2}∮∮{_ * 6}"
    f"∑∏∫⋃⋂{_ * 3}∑∏∫⋃⋂{_ * 5}ˆˆˆ˜˜˜[]⌊⌋⌈⌉{{}}√√√√⎷⏐⏐‖"
)
_SYMBOLS = (
    "−·×∗÷⋄±∓⊕⊖⊗⊘⊙○∘•≍≡⊆⊇≤≥⪯⪰∼≈⊂⊃≪≫≺≻←→↑↓↔↗↘≃⇐⇒⇑⇓⇔↖↙∝′∞∈∋△▽\u0338↦∀∃¬∅ℜℑ⊤⊥ℵ"
    "ABCDEFGHIJKLMNOPQRSTUVWXYZ∪∩⊎∧∨⊢⊣⌊⌋⌈⌉{}⟨⟩|‖↕⇕∖≀√∐∇∫"
)
_ITALIC = (
    f"ΓΔΘΛΞΠΣΥΦΨΩαβγδϵζηθικλμνξπρστυϕχψωεϑϖϱςφ{_ * 8}0123456789.,</>⋆∂"
    f"ABCDEFGHIJKLMNOPQRSTUVWXYZ{_ * 5}ℓabcdefghijklmnopqrstuvwxyzıȷ℘\u20d7"
)
_TEX = {
    r"(?:CM|LM|TX|PX)EX|Math-?Extension": _EXTENSION,
    r"CMB?SY|Math-?Symbols": _SYMBOLS,
    r"CMMI|MathItalic": _ITALIC,
}
_LIGATURES = ["ff", "fi", "fl", "ffi", "ffl"]
_TEX_TEXT = dict(enumerate([*_LIGATURES, *f"“”„«»–—{_ * 4}", *_LIGATURES], 0x0B)) | {0x88: "•"}
_AMS = {0x03: "□", 0x04: "■", 0x2C: "≜", 0x36: "⩽", 0x3E: "⩾", 0x58: "✓"}
# Adobe's Symbol font from code 0x20, which Word saves as private characters from U+F020.
_ADOBE = (
    " !∀#∃%&∋()∗+,−./0123456789:;<=>?≅ΑΒΧΔΕΦΓΗΙϑΚΛΜΝΟΠΘΡΣΤΥςΩΞΨΖ[∴]⊥_‾αβχδεφγηιϕκλμνοπθρστυϖωξψζ{|}∼"
    f"{_ * 34}ϒ′≤⁄∞ƒ♣♦♥♠↔←↑→↓°±″≥×∝∂•÷≠≡≈…{_ * 3}ℵℑℜ℘⊗⊕∅∩∪⊃⊇⊄⊂⊆∈∉∠∇®©™∏√⋅¬∧∨⇔⇐⇑⇒⇓◊⟨®©™∑⎛⎜⎝⎡⎢⎣⎧⎨⎩⎪{_}⟩∫{_ * 3}⎞⎟⎠⎤⎥⎦⎫⎬⎭"
)
_PRIVATE = dict(zip(range(0xF8EB, 0xF8FF), f"⎛⎜⎝⎡⎢⎣⎧⎨⎩⎪{_}⎞⎟⎠⎤⎥⎦⎫⎬⎭", strict=True)) | {
    2: "-",  # as pdfium gives a hyphen at the end of a line
    0xE020: "\u0338",  # KaTeX's stroke through a relation
}
_COMMANDS = {"-": "−", r"\|": "‖", r"\sqrt{}": "√", r"\prime": "′", r"\bot": "⊥", r"\widehat": "ˆ", r"\widetilde": "˜"}
_EXTENDERS = {"\u20d2": "|", "\u20d3": "|", "\u20e6": "‖", "⎸": "⏐", "⎯": "⏐"}
_SILENT = re.compile("[\t\ufe00-\ufe0f]")
_SAME = {"〈": "⟨", "〉": "⟩", "\u2329": "⟨", "\u232a": "⟩", "∣": "|", "∥": "‖", "ℎ": "h", "\u00ad": "-", "Ʃ": "∑"}


def is_words_equation(font: str) -> bool:
    return font.replace(" ", "").startswith("CambriaMath")


@cache
def named(latex: str) -> str:
    """TeX's mmap package maps each glyph to the command that prints it."""
    from pylatexenc.latex2text import LatexNodes2Text

    latex = re.sub(r"\\(?:[Bb]igg?[lrm]?|left|right)(?![a-z])", "", latex).strip()
    text = _COMMANDS.get(latex) or LatexNodes2Text().latex_to_text(latex).strip()
    return text if len(text) == 1 else UNKNOWN


@cache
def character(code: int, font: str, is_mapped: bool) -> str:
    """Where the font's map has nothing for a glyph, `code` is the font's own. Empty for what does not print."""
    table = next((table for name, table in _TEX.items() if re.search(name, font, re.IGNORECASE)), None)
    if table and (not is_mapped or code < 0x20 or (table is _EXTENSION and chr(code).isalnum() and code < 0x80)):
        code -= 0 if code < 0xA1 else 0xA1 if code < 0xAB else 0xA3  # some fonts have the first codes again up here
        return table[code : code + 1] or UNKNOWN
    if not is_mapped and font.startswith("MSAM"):
        return _AMS.get(code, UNKNOWN)
    if not is_mapped and font.startswith("DejaVu") and 0x20 <= code < 0x7F:
        return chr(code)  # as in Matplotlib's plots
    if not is_mapped:
        # A font without a name is one of TeX's bitmaps, whose codes are ASCII and then a language's letters.
        return _TEX_TEXT.get(code, chr(code) if 0x20 <= code < 0x100 else UNKNOWN) if not font else UNKNOWN
    if 0xF020 <= code <= 0xF0FF:
        return _ADOBE[code - 0xF020 :][:1] or UNKNOWN if "Symbol" in font else "•" if "dings" in font else UNKNOWN
    if code in _PRIVATE:
        return _PRIVATE[code]
    text = chr(code)
    if table is _EXTENSION and text in _EXTENDERS:
        return _EXTENDERS[text]
    if is_words_equation(font) and text in '"#$':
        return UNKNOWN  # a false map counts from "!", which may also be a factorial's
    if 0x1D400 <= code <= 0x1D7FF or 0xFB00 <= code <= 0xFB06 or 0x2F00 <= code <= 0x2FDF:
        return unicodedata.normalize("NFKC", text)  # italic letters, ligatures, and radicals for Chinese characters
    category = unicodedata.category(text)
    if text.isspace() and category != "Cc":
        return " "
    return _SAME.get(text) or (
        "" if category == "Cf" or _SILENT.match(text) else UNKNOWN if category[0] == "C" else text
    )
