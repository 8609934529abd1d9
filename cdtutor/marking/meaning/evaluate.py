"""Statements as claims, each in the scope that those before it have left."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace

from cdtutor.marking.meaning.chains import NUMBER, SIZES, Chain, first_term
from cdtutor.marking.meaning.claims import Claim, Comparison
from cdtutor.marking.meaning.constants import MOVED, of_constants
from cdtutor.marking.meaning.functions import of_functions
from cdtutor.marking.meaning.names import COUNTERS
from cdtutor.marking.meaning.scope import Scope
from cdtutor.marking.meaning.values import Term
from cdtutor.marking.reading.letters import stem
from cdtutor.marking.reading.statements import Side, Statement
from cdtutor.notation.numbers import Number
from cdtutor.notation.tree import (
    Call,
    Name,
    names,
)

_EQUAL = ("", "=", "≈")
_OF_THE_RUN = re.compile(r"[\s$(|‖]*\\?(?:[-0-9]*[a-zα-ω#]|[FJXPM∂∇]|(?:var)?phi|alpha|lambda|frac|lVert)(?![a-z]{2})")


def claims(statements: Iterable[Statement], scope: Scope, eps: Number | None) -> Iterator[Claim]:
    last: Claim | None = None
    for statement in statements:
        first, comparison = _split(statement, scope, eps)
        is_beside = last and last.role == "point" and last.line == statement.line and not statement.column
        found = (
            list(_claims(Chain(statement, first, comparison, scope, last.result if last and is_beside else None)))
            if first
            else []
        )
        last = found[-1] if found else last
        if comparison and comparison.bound is None:
            found = [replace(claim, comparison=claim.comparison and comparison._replace(bound=eps)) for claim in found]
        yield from found
        if found and found[0].name and stem(found[0].name.name) == "epsilon" and found[0].result and not eps:
            eps = found[0].result()


def _split(statement: Statement, scope: Scope, eps: Number | None) -> tuple[list[Side], Comparison | None]:
    """The equalities that it opens with, and any comparison with a tolerance after them."""
    sides = statement.sides
    count = next((i for i, side in enumerate(sides) if side.relation not in _EQUAL), len(sides))
    if count == len(sides) or sides[count].relation == "≠" or any(s.relation not in _EQUAL for s in sides[count + 1 :]):
        return list(sides[:count]), None
    bound, is_eps = None, False
    for side in sides[count:]:
        is_eps = is_eps or any(isinstance(node, Name) and stem(node.name) == "epsilon" for node in side.readings)
        if (term := first_term(side, scope)) and not term.letters and not term.sources and term.shape == (1, 1):
            bound = term()
    is_size = any(isinstance(node, Call) and node.function in SIZES and names(node) for node in sides[0].readings)
    # |ρ| ≤ λ is no stopping test, and nor is any other size where the problem has none.
    is_test = is_eps or (bound and eps and (bound == eps or (is_size and MOVED.search(sides[0].text))))
    return list(sides[:count]), Comparison(sides[count].relation, bound, sides[count].line) if is_test else None


def _claims(chain: Chain) -> Iterator[Claim]:
    terms = chain.terms
    if chain.error and (chain.error.key == "formula.undefined" or _is_shaped_like_a_step(chain)):
        yield Claim(chain.statement, "unreadable", error=chain.error)
    elif any(letter in COUNTERS for term in terms[-1:] for letter in term.letters) and _is_general(chain):
        return  # of every round
    elif any(term.letters for term in terms) and not _is_assignment(chain, terms):
        yield from of_functions(chain, terms)
    elif claim := of_constants(chain, terms):
        yield claim


def _is_general(chain: Chain) -> bool:
    """Whether k counts the rounds here, and is not the unknown."""
    return re.search(r"[_^]\W{0,2}[ijkn]\b", " ".join(side.text for side in chain.sides)) is not None


def _is_shaped_like_a_step(chain: Chain) -> bool:
    """It has numbers that are no indices, and opens as a step does."""
    text = " ".join(side.text for side in chain.sides)
    has_numbers = NUMBER.search(text) and not re.search(r"[_^(]\W?[ijkn]\b|[A-Zα-ω]i\b|sum|[∑Σ]", text)
    is_point = re.fullmatch(r"[(\[][-0-9.,;/ ]+[)\]]", text)
    is_chain = len(chain.statement.sides) > 1 or chain.sides[0].relation
    is_test = chain.comparison or re.search(r"eps|ε", chain.statement.sides[-1].text)
    return bool(is_point or (has_numbers and is_chain and (_OF_THE_RUN.match(text) or is_test)))


def _is_assignment(chain: Chain, terms: list[Term]) -> bool:
    """x₁ = x₂ + 2 = 3 gives a number, and its letters stand for what they were last given."""
    is_function = chain.name is not None and (chain.name.primes or chain.scope.is_function(chain.name))
    return bool(chain.comparison) or (chain.subject is not None and not is_function and not terms[-1].letters)
