"""The methods, one short file each."""

from typing import Any

from cdtutor.descent.methods.conjugate import ConjugateGradients
from cdtutor.descent.methods.coordinate import CoordinateDescent
from cdtutor.descent.methods.gradient import GradientDescent
from cdtutor.descent.methods.method import Method
from cdtutor.descent.methods.newton import Newton
from cdtutor.descent.methods.powell import BasicPowell, Powell
from cdtutor.descent.methods.steepest import SteepestDescent

BY_NAME: dict[str, Method[Any]] = {
    "coordinate": CoordinateDescent(),
    "powell": Powell(),
    "powell-basic": BasicPowell(),
    "steepest": SteepestDescent(),
    "gradient": GradientDescent(),
    "newton": Newton(),
    "conjugate": ConjugateGradients(),
}
