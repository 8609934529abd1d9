"""What a number, a point or a matrix claims to be, by its label."""

import re

from gmpy2 import mpq

from cdtutor.marking.meaning.chains import Chain, evaluated, first_term
from cdtutor.marking.meaning.claims import STARRED, Claim, Role, is_exactly
from cdtutor.marking.meaning.names import COUNTERS, STEPS, arguments_of
from cdtutor.marking.meaning.values import Term, differentiated, variable
from cdtutor.marking.reading.letters import stem
from cdtutor.marking.reading.words import ends_with, says
from cdtutor.notation.numbers import nearest_fraction
from cdtutor.notation.shapes import is_matrix, rows
from cdtutor.notation.tree import (
    Call,
    Name,
    Num,
    names,
    walk,
)

_POINTS = re.compile(r"[XxPMYZuwzqvABCDEO]|theta")
MOVED = re.compile(r"[-Δ∇]|Delta|nabla|grad|\b[dgsS]")  # within a norm: a difference, a gradient or a step
_DIRECTIONS = {"S", "d", "e", "s", "p"}


def of_constants(chain: Chain, terms: list[Term]) -> Claim | None:
    is_equation = isinstance(chain.subject, Call) and not chain.name and any(term.letters for term in terms)
    closed = (first_term(term.side, chain.scope, closed=True) if term.letters else term for term in terms)
    terms = [term for term in closed if term and term.shape == terms[-1].shape]
    if not terms:
        return chain.claim("test", []) if chain.comparison and _names_points(chain) else None
    role, coordinate = _role(chain, terms[-1])
    role = "remark" if is_equation and role == "distance" and not terms[1:] else role  # |λI − H| = λ² − 6λ + 4 = 0
    second = _second_derivative(chain)
    if role == "curvature" and not second and chain.name and len(set(chain.pair(chain.name))) > 1:
        role = "remark"
    if role == "value" and second:  # f₁₂ is one or the other
        role, second = ("curvature", second) if is_exactly(terms[-1].written, second[0].written) else (role, [])
    elif role == "value" and chain.name and chain.is_second(chain.name):
        role = "number"
    claim = chain.claim(role, (second or chain.own_term(terms[-1])) + terms, coordinate)
    if chain.name and not chain.name.primes and not arguments_of(chain.subject or chain.name):
        chain.scope.bind(chain.name, claim.result or terms[-1])
    return (
        claim
        if claim.result and (chain.sides[1:] or chain.comparison or role != "number" or chain.sides[0].relation)
        else None
    )


def _names_points(chain: Chain) -> bool:
    """‖X₂ − X₀‖ > ε is about this run, and ‖Xₖ − Xₖ₋₁‖ > ε is the rule."""
    found = [part for part in walk(chain.subject) if isinstance(part, Name)] if isinstance(chain.subject, Call) else []
    indices = [part.name[len(stem(part.name)) :] + part.label for part in found]
    return any(map(str.isdigit, indices)) and all(index.isdigit() or not index for index in indices)


def _second_derivative(chain: Chain) -> list[Term]:
    """Where it is the same everywhere."""
    name, scope = chain.name, chain.scope
    if not name or not scope.is_objective(name):
        return []
    pair = (chain.by(name),) * 2 if name.primes == 2 else chain.pair(name)
    if None in pair or not pair[1:]:
        return []
    node = differentiated(differentiated(scope.f.node, variable(pair[0] or 0)), variable(pair[1] or 0))
    general = Term(chain.sides[0], node, scope.variables, scope.sampler)
    values = {float(x) for term in evaluated(general) for x in term.written.numbers if x is not None}
    if not values or max(values) - min(values) > 1e-12:
        return []
    return [Term(chain.sides[0], Num(nearest_fraction(mpq(max(values)), 10**6)), (), scope.sampler, uses_f=True)]


def _role(chain: Chain, term: Term) -> tuple[Role, int | None]:
    name, scope = chain.name, chain.scope
    letter = stem(name.name) if name else ""
    if name and (letter == "epsilon" or name.name in scope.data) and not name.label:
        return "datum", None
    if term.shape[1] > 1:
        return "matrix", None
    if term.shape != (1, 1):
        return _role_of_vector(chain, term, letter), None
    if chain.comparison:
        return "test", None
    if not name:
        if isinstance(chain.subject, Call):
            is_moved = MOVED.search(text := chain.sides[0].text)
            return "distance" if is_moved and not STARRED.search(text) else "remark", None
        is_told = bool(chain.sides[0].relation) and ends_with("value", chain.statement.before)
        return "value" if is_told else "number", None
    if (index := int(name.name[1:]) if name.name[0] == "#" else scope.letters.coordinate(name)) is not None:
        return "coordinate", index
    argument = chain.argument()
    if argument and argument.shape == (1, 1) and (chain.size > 1 or not scope.is_objective(name) or name.primes):
        return ("probe" if scope.is_function(name) else "remark"), None
    if name.primes == 2 or (chain.is_second(name) and not name.name[1:].isdigit()):
        return "curvature", chain.by(name)
    if not name.primes and name.name in scope.objectives | scope.opposites:
        return "value", None
    if name.primes or (letter in ("g", "nabla") and not arguments_of(chain.subject or name)):
        return ("slope" if term() or argument or letter == "g" else "remark"), chain.by(name)
    if scope.is_objective(name) or (scope.is_function(name) and (letter == "phi" or name is not chain.subject)):
        return "value", None
    if name.name in COUNTERS and name.name not in scope.unknowns:
        return "remark", None
    return ("step" if letter in STEPS | scope.unknowns else "number"), None


def _role_of_vector(chain: Chain, term: Term, letter: str) -> Role:
    if term.shape[0] != chain.size:
        return "vector"
    if letter in ("nabla", "g"):
        return "gradient" if any(term()) or chain.argument() else "remark"
    if letter in _DIRECTIONS:
        return "direction"
    text, prose = term.side.text, chain.statement.before
    is_square = text.startswith("[") and text.endswith("]")
    if is_square and not letter and re.search(r"[^\W\d][ $]*$", prose) and not chain.scope.writes_square_points:
        return "vector"  # or an interval
    chain.scope.writes_square_points |= is_square and bool(letter)
    if letter:
        return (
            "point"
            if _POINTS.fullmatch(letter) or chain.scope.letters.coordinate(chain.name or Name("")) is not None
            else "vector"
        )
    first = chain.sides[0]
    is_unlabelled = chain.subject is not None or first.relation or (first.readings and not names(first.readings[0]))
    if ends_with("direction", prose):
        return "direction"
    is_other = ends_with("no-point", prose) or (ends_with("is", prose) and says("no-point", prose.rpartition(". ")[2]))
    matrices = (rows(data) for data in chain.scope.data.values() if is_matrix(data))
    is_row = any(term() in matrix for matrix in matrices)
    return "point" if is_unlabelled and not (is_other or is_row) else "vector"
