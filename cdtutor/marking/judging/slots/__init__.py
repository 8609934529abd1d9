"""The places in a step that a claim may fill, and which of them each role suggests."""

from cdtutor.marking.judging.slots.plan import (
    Datum,
    Direction,
    Formula,
    Gradient,
    Gradients,
    Objective,
    Partial,
    Quantity,
    Residual,
    Slope,
    Update,
)
from cdtutor.marking.judging.slots.results import (
    Alpha,
    Change,
    Coordinate,
    Fixed,
    Height,
    Holds,
    Kept,
    Measure,
    Point,
    Value,
)
from cdtutor.marking.judging.slots.search import (
    Bend,
    Candidate,
    Curvature,
    Derivative,
    Equation,
    Line,
    Piece,
    Probe,
    Restriction,
)
from cdtutor.marking.judging.slots.slot import DERIVATIVE, FUNCTION, PLAN, POINT, STEP, TEST, VALUE, Nowhere, Slot

__all__ = ["DERIVATIVE", "FUNCTION", "PLAN", "POINT", "STEP", "TEST", "VALUE", "Slot"]

OBJECTIVE, FORMULA, GRADIENTS, QUANTITY = Objective(), Formula(), Gradients(), Quantity()
DIRECTION, GRADIENT, SLOPE, PARTIAL, CURVATURE = Direction(), Gradient(), Slope(), Partial(), Curvature()
DATUM, UPDATE, RESIDUAL, BEND = Datum(), Update(), Residual(), Bend()
LINE, RESTRICTION, DERIVED, EQUATION, PIECE = Line(), Restriction(), Derivative(), Equation(), Piece()
CANDIDATE, PROBE, ALPHA, COORDINATE, KEPT, FIXED = Candidate(), Probe(), Alpha(), Coordinate(), Kept(), Fixed()
REACHED, LEVEL, HEIGHT, MEASURE, CHANGE, HOLDS = Point(), Value(), Height(), Measure(), Change(), Holds()
NOWHERE = Nowhere()

# For each role: the slots that a claim is taken to be, and those that it may also be, if it fits them.
SLOTS: dict[str, tuple[tuple[Slot, ...], tuple[Slot, ...]]] = {
    "objective": ((OBJECTIVE,), (FORMULA, UPDATE)),
    "datum": ((DATUM,), ()),
    "formula": ((FORMULA,), (HOLDS,)),
    "gradients": ((GRADIENTS,), ()),
    "restriction": ((RESTRICTION,), (PIECE,)),
    "derivative": ((DERIVED,), (PIECE,)),
    "curve": ((RESTRICTION, DERIVED), (PIECE, BEND, UPDATE)),
    "field": ((), (GRADIENTS,)),
    "equation": ((EQUATION,), (PIECE, CANDIDATE, HOLDS)),
    "line": ((LINE,), ()),
    "point": ((REACHED,), (DIRECTION, QUANTITY, CHANGE, GRADIENT)),
    "coordinate": ((COORDINATE, KEPT, FIXED), (CANDIDATE,)),
    "step": ((ALPHA,), (CANDIDATE, QUANTITY)),
    "value": ((LEVEL, HEIGHT), (QUANTITY,)),
    "probe": ((PROBE,), ()),
    "slope": ((SLOPE, PARTIAL), (QUANTITY,)),
    "curvature": ((CURVATURE,), ()),
    "gradient": ((QUANTITY, GRADIENT), ()),
    "direction": ((QUANTITY, DIRECTION), (REACHED, CHANGE)),
    "matrix": ((QUANTITY,), ()),
    "test": ((MEASURE,), ()),
    "distance": ((MEASURE,), (CHANGE, QUANTITY)),
    "change": ((CHANGE,), ()),
    "residual": ((RESIDUAL,), (QUANTITY,)),
    "quantity": ((QUANTITY,), (REACHED,)),
    "number": ((QUANTITY,), (LEVEL, MEASURE, ALPHA, SLOPE, RESIDUAL, CHANGE)),
    "vector": ((QUANTITY,), (REACHED, GRADIENT, RESIDUAL, DIRECTION, CHANGE)),
}
