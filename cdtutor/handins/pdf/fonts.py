"""Whether a font's glyphs look like the characters that they are said to be."""

from cdtutor.handins.pdf.characters import character
from cdtutor.handins.pdf.pieces import UNKNOWN, Piece

# In ems above the baseline: the range in which the foot of the ink lies, and the range of its top.
_HEIGHTS = {
    letter: ranges
    for letters, ranges in {
        "acemnorsuvwxzαεϵκνπστω∞": (-0.07, 0.07, 0.33, 0.66),
        "ABCDEFGHIKLMNOPRSTUVWXYZbdhklδθλ∂∇": (-0.07, 0.07, 0.53, 0.88),
        "0123456789!": (-0.07, 0.07, 0.6, 0.88),
        "gpqyγημρφχ": (-0.33, -0.1, 0.33, 0.68),
        "()[]{}|‖/⟨⟩βζξϕψ": (-0.33, -0.05, 0.6, 0.95),
        ".": (-0.07, 0.07, 0.03, 0.25),
        ",": (-0.3, -0.04, 0.03, 0.25),
        ":": (-0.07, 0.15, 0.33, 0.66),
        ";": (-0.3, -0.04, 0.33, 0.66),
        "-−–—·=≈": (0.03, 0.42, 0.2, 0.56),
        "+×<>∈→⇒′": (-0.13, 0.2, 0.4, 0.68),
        "≤≥": (-0.2, 0.05, 0.5, 0.75),
    }.items()
    for letter in letters
}
_CYRILLIC = dict(enumerate("ё№«»" + bytes(range(0xC0, 0x100)).decode("cp1251"), 0xBC))


def verify(glyphs: dict[Piece, int], is_bitmap: bool) -> None:
    """Of one font, with their codes. Where too many belie their characters, none is believed."""
    samples = {code: glyph for glyph, code in glyphs.items()}
    if is_bitmap and (name := _identified(samples)):
        for glyph, code in glyphs.items():
            glyph.text, glyph.font = character(code, name, is_mapped=False), name
    fits = [_fits(glyph.text, glyph) for glyph in samples.values() if glyph.text in _HEIGHTS and glyph.text.isalpha()]
    if fits.count(False) > max(fits.count(True), 1):
        for glyph in glyphs:
            glyph.text = UNKNOWN


def _identified(samples: dict[int, Piece]) -> str:
    """TeX's bitmap fonts have no names. Gives that of the mathematical one that fits best, unless it is text."""
    if all(glyph.top - glyph.base < glyph.size / 10 < glyph.base - glyph.bottom - 2 for glyph in samples.values()):
        return "CMEX"  # whose glyphs hang from the baseline

    def misfit(name: str) -> float:
        texts = {glyph: character(code, name, False) if name else glyph.text for code, glyph in samples.items()}
        return sum(not _fits(t, g) if t in _HEIGHTS else 1 if t == UNKNOWN else 0.4 for g, t in texts.items())

    return min(("", "CMMI", "CMSY"), key=misfit)


def _fits(text: str, glyph: Piece) -> bool:
    lowest, low, high, highest = _HEIGHTS[text]
    foot, top = (glyph.bottom - glyph.base) / glyph.size, (glyph.top - glyph.base) / glyph.size
    return lowest <= foot <= low and high <= top <= highest


def respell_bitmaps(glyphs: list[Piece]) -> None:
    """TeX's bitmap fonts do not say their alphabet. Where most letters are beyond ASCII, it is the Cyrillic."""
    letters = [glyph.text for glyph in glyphs if glyph.text.isalpha()]
    if sum("À" <= letter <= "ÿ" for letter in letters) > max(len(letters) / 2, 8):
        for glyph in glyphs:
            glyph.text = glyph.text.translate(_CYRILLIC)
