"""The ways to choose α that do not solve φ′ = 0: golden section, a Lipschitz step, and a fixed step."""

from collections.abc import Callable
from typing import NamedTuple

from gmpy2 import mpfr, mpq

from cdtutor.descent.linesearch.minimise import Minimum, minimise
from cdtutor.descent.linesearch.restriction import Restriction
from cdtutor.errors import InputError
from cdtutor.notation.arithmetic import Undefined
from cdtutor.notation.numbers import INFINITY, Number, minus, total

RATIO = mpq(618, 1000)
FIRST_STEP = mpq(1, 10)
_REFINEMENTS = 12  # of the tolerance, by a tenth each
_SUSPICIOUS = 12  # probes; a φ that is still falling may never stop

Probe = tuple[Number, Number]  # α, and φ's height there


class Shrinking(NamedTuple):
    """One row of the golden-section table."""

    low: Number
    high: Number
    left: Probe
    right: Probe


class GoldenSection(NamedTuple):
    """α is the midpoint of `last`, unless f would not fall: then `reason` is `stays`."""

    alpha: Number
    reason: str
    probes: tuple[Probe, ...]
    bracket: tuple[Number, Number]
    rows: tuple[Shrinking, ...]
    last: tuple[Number, Number]


class LipschitzStep(NamedTuple):
    """α = here − slope/constant, or the bound that this would pass: then `reason` is `clipped`."""

    alpha: Number
    reason: str
    slope: Number
    constant: Number
    unclipped: Number


class FixedStep(NamedTuple):
    """α is given, and f need not fall from its value `before`. `reason` is `fixed`, `newton` or `stationary`."""

    alpha: Number
    reason: str
    before: Number


def golden_section(
    phi: Restriction, tolerance: Number, *, reuse: bool = False, downhill: bool = False
) -> GoldenSection | Minimum:
    """Along a `downhill` direction of any length, a fall may lie nearer than the tolerance. It is then sought."""
    line = phi.line

    def probe(alpha: Number) -> Probe:
        try:
            return alpha, phi.height(alpha) if line.low <= alpha <= line.high else INFINITY
        except Undefined:
            return alpha, INFINITY

    probes = [probe(line.here), probe(line.here + FIRST_STEP)]
    forwards = probes[1][1] < probes[0][1]
    behind, lowest = probes if forwards else probes[::-1]
    step = FIRST_STEP if forwards else -FIRST_STEP
    while True:
        step *= 2
        probes.append(ahead := probe(lowest[0] + step))
        if not ahead[1] < lowest[1]:
            break
        behind, lowest = lowest, ahead
        if len(probes) == _SUSPICIOUS and (verdict := minimise(phi, local=True)).alpha is None:
            return verdict
        if len(probes) == _SUSPICIOUS and (endless := _endless(phi, lowest[0], step)):
            return endless
        if len(probes) > 4000:
            raise InputError("limit.search")
    first, second = sorted((behind[0], ahead[0]))
    bracket = max(first, line.low), min(second, line.high)
    for _ in range(_REFINEMENTS if downhill else 1):
        rows, last = _shrink(probe, bracket, lowest[0], tolerance, reuse)
        middle, height = probe(mpfr(last[0] + last[1]) / 2)
        if falls := height < probes[0][1]:
            break
        tolerance /= 10
    return GoldenSection(
        middle if falls else line.here, "golden" if falls else "stays", tuple(probes), bracket, rows, last
    )


def _endless(phi: Restriction, reached: Number, way: Number) -> Minimum | None:
    """The probes may have stepped over every minimum, onto a slope that has none."""
    survey = phi.survey()
    ahead = [c for part in survey.parts for c in part if (c.alpha - reached) * way > 0]
    if len(ahead) == 1 and ahead[0].kind == "limit" and ahead[0].height == -INFINITY:
        return Minimum(None, "unbounded", survey, ahead[0])
    return None


def _shrink(
    probe: Callable[[Number], Probe], bracket: tuple[Number, Number], defined: Number, tolerance: Number, reuse: bool
) -> tuple[tuple[Shrinking, ...], tuple[Number, Number]]:
    """With `reuse`, the inner point that is left inside is one of the next two."""
    (low, high), rows = bracket, []
    left: Probe | None = None
    right: Probe | None = None
    while high - low > tolerance:
        reach = RATIO * mpfr(high - low)
        # 0.618 is not quite the golden ratio, so in a long search a kept point drifts past the new one.
        left, right = sorted((left or probe(high - reach), right or probe(low + reach)))
        rows.append(Shrinking(low, high, left, right))
        outside_domain = left[1] == right[1] == INFINITY
        if defined < right[0] if outside_domain else left[1] < right[1]:
            high, left, right = right[0], None, left if reuse else None
        else:
            low, left, right = left[0], right if reuse else None, None
    return tuple(rows), (low, high)


def lipschitz_step(phi: Restriction, constant: Number) -> LipschitzStep:
    line = phi.line
    slope = phi.slope(line.here)
    free = total((line.here, -slope / constant))
    alpha = min(max(free, line.low), line.high)
    return LipschitzStep(alpha, "clipped" if minus(alpha, free) else "lipschitz", slope, constant, free)
