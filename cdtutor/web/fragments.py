"""Pieces of a document, for a page to put in."""

from cdtutor.documents.filters import glued


def fragment(html: str) -> str:
    """A page's policy forbids inline styles, so its script applies MathML's few."""
    return glued(html).replace(' style="', ' data-style="')
