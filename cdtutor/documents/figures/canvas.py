"""What all figures share: their style, their files, and f over a grid."""

import io
import threading
from collections.abc import Callable, Sequence
from functools import reduce
from typing import Any

import matplotlib
import numpy
from matplotlib.figure import Figure

from cdtutor.notation.arithmetic import Arithmetic
from cdtutor.notation.latex import LatexPrinter
from cdtutor.notation.numbers import Number
from cdtutor.problems.objective import Objective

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
LARGEST = 1e12


def drawing(width: float, height: float, draw: Callable[[Figure], None]) -> Drawing:
    def file(kind: str) -> bytes:
        with _LOCK, matplotlib.rc_context(_STYLE), numpy.errstate(all="ignore"):
            figure = Figure(figsize=(width, height), layout="constrained")
            draw(figure)
            data = io.BytesIO()
            figure.savefig(data, format=kind, dpi=200, metadata=_UNDATED[kind])
            return data.getvalue()

    return file


def symbol(name: str) -> str:
    return f"${LatexPrinter().name(name)}$"


def real(value: Number) -> float:
    return float(min(max(value, -1e300), 1e300))


def over(f: Objective, coordinates: Sequence[Any]) -> Any:
    """f at arrays of points, with NaN outside its domain."""
    values = _Arrays(dict(zip(f.variables, coordinates, strict=True)))(f.formula) + 0 * sum(coordinates)
    return numpy.where(numpy.isfinite(values), values, numpy.nan)


class _Arrays(Arithmetic):
    def number(self, value: Number) -> Any:
        return numpy.float64(real(value))

    def divide(self, top: Any, bottom: Any) -> Any:
        return top / bottom

    def power(self, base: Any, exponent: Any) -> Any:
        if numpy.ndim(exponent) == 0 and not float(exponent).is_integer():
            odd = next((q for q in (3, 5, 7, 9) if abs(exponent * q - round(exponent * q)) < 1e-12), None)
            if odd:
                return numpy.sign(base) ** round(exponent * odd) * abs(base) ** exponent
        return base**exponent

    def call(self, function: str, arguments: Sequence[Any]) -> Any:
        if function in ("max", "min", "plus"):
            return reduce(
                numpy.minimum if function == "min" else numpy.maximum, [*arguments, *[0] * (function == "plus")]
            )
        return getattr(numpy, {"atan": "arctan"}.get(function, function))(arguments[0])
