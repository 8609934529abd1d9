"""Pieces of a document, for a page to put in."""

import re

from cdtutor.documents.writing.filters import glued

# The served font's primes stand high already, and Chromium would shrink them and raise them again.
_PRIMED = re.compile(r"<msup>(<mi>[^<]*</mi><mo>[′″]</mo>)</msup>")


def fragment(html: str) -> str:
    """A page's policy forbids inline styles, so its script applies MathML's few."""
    return _PRIMED.sub(r"<mrow>\1</mrow>", glued(html)).replace(' style="', ' data-style="')
