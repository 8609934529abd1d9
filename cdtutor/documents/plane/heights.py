"""f over a grid, in floating point."""

from collections.abc import Sequence
from functools import reduce
from typing import Any, NamedTuple

import numpy

from cdtutor.notation.arithmetic import Arithmetic
from cdtutor.notation.numbers import Number
from cdtutor.problems.objective import Objective

type Place = tuple[float, float]
type Window = tuple[float, float, float, float]  # left, right, bottom, top

LARGEST = 1e12


class Ground(NamedTuple):
    """A window on f, and the places that a contour should pass through."""

    f: Objective
    window: Window
    places: tuple[Place, ...]

    def terrain(self, fineness: int) -> tuple[Any, Any, list[float], list[float]]:
        """A grid, f over it, some faint levels, and the levels through the places."""
        left, right, bottom, top = self.window
        grid = numpy.meshgrid(numpy.linspace(left, right, fineness), numpy.linspace(bottom, top, fineness))
        heights = over(self.f, grid)
        finite = heights[numpy.isfinite(heights)]
        if not finite.size:
            return grid, heights, [], []
        at_places = over(self.f, numpy.array(self.places).T)
        through = sorted(set(at_places[numpy.isfinite(at_places)].tolist()))
        low, high = finite.min(), finite.max()
        faint, through = ([h for h in levels if low < h < high] for levels in (_between(finite, through), through))
        return grid, heights, faint, through


def _between(heights: Any, through: list[float]) -> list[float]:
    """Levels where those through the path leave the picture empty."""
    taken = [float((heights < level).mean()) ** 0.5 for level in through]
    shares = [share for share in numpy.linspace(0.12, 0.96, 7) if all(abs(share - other) > 0.09 for other in taken)]
    return sorted(set(numpy.quantile(heights, numpy.square(shares)).tolist())) if shares else []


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
