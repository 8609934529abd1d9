"""What all figures share: their style and their files."""

import io
import threading
from collections.abc import Callable
from typing import Any

import matplotlib
import numpy
from matplotlib.figure import Figure

from cdtutor.notation.latex import LatexPrinter

Drawing = Callable[[str], bytes]  # from a file format to the file

_STYLE: Any = {
    "font.family": "STIXGeneral",
    "font.size": 11,
    "mathtext.fontset": "stix",
    "axes.linewidth": 0.7,
    "lines.linewidth": 1.3,
    "legend.frameon": False,
    "svg.hashsalt": "cdtutor",  # the same figure gives the same file
    "svg.fonttype": "path",
    "pdf.fonttype": 3,
}
_UNDATED: dict[str, dict[str, Any]] = {"svg": {"Date": None, "Creator": None}, "pdf": {"CreationDate": None}, "png": {}}
_LOCK = threading.Lock()  # matplotlib's style is global


def drawing(width: float, height: float, draw: Callable[[Figure], None]) -> Drawing:
    """With margins that are fitted to what is drawn."""

    def made() -> Figure:
        draw(figure := Figure(figsize=(width, height), layout="compressed"))
        return figure

    return saved(made)


def saved(made: Callable[[], Figure]) -> Drawing:
    def file(kind: str) -> bytes:
        with _LOCK, matplotlib.rc_context(_STYLE), numpy.errstate(all="ignore"):
            made().savefig(data := io.BytesIO(), format=kind, dpi=200, metadata=_UNDATED[kind])
            return data.getvalue()

    return file


def symbol(name: str) -> str:
    return f"${LatexPrinter().name(name)}$"
