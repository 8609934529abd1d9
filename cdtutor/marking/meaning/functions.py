"""What a function or an equation claims to be, by its label and its letters."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import groupby

from cdtutor.errors import InputError
from cdtutor.marking.meaning.chains import Chain
from cdtutor.marking.meaning.claims import Claim, Role, flaws
from cdtutor.marking.meaning.constants import of_constants
from cdtutor.marking.meaning.names import STEPS, arguments_of
from cdtutor.marking.meaning.values import Term, variable
from cdtutor.marking.reading.letters import stem
from cdtutor.notation.tree import (
    Name,
    Negative,
    Num,
    Sum,
    walk,
)


def of_functions(chain: Chain, terms: list[Term]) -> Iterator[Claim]:
    scope, name = chain.scope, chain.name
    is_scalar = terms[-1].shape == (1, 1)
    if is_scalar and name and name is chain.subject and scope.letters.coordinate(name) is not None:
        yield from _solved_for(chain, name, terms[-1])
        return
    groups = [list(group) for _, group in groupby(terms, key=lambda term: term.letters)]
    is_identity = len(groups) == 1 and (len(terms) == 1 or not next(flaws(terms), None))
    is_sloppy = (
        name and not name.primes and groups[1:] and not groups[-1][0].letters and not any(terms[-1].written.numbers)
    )
    is_equation = is_sloppy or not (chain.subject or is_identity or (chain.sides[0].relation and not groups[1:]))
    if is_scalar and is_equation and (claim := _equation(chain, terms)):
        yield claim
        return
    for group in groups:
        if group[0].letters:
            if (claim := _function(chain, chain.own_term(group[0]) + group)).result:
                yield claim
        elif name and any(group[-1].written.numbers) and (tail := of_constants(chain, group)):
            yield tail
    if name and (last := next(term for term in reversed(terms) if term.letters)) and not name.primes:
        _remember(chain, name, last)


def _function(chain: Chain, terms: list[Term]) -> Claim:
    name, last, scope = chain.name, terms[-1], chain.scope
    order, by = (name.primes, chain.by(name)) if name else (None, None)
    is_general = set(last.letters) <= set(scope.variables)
    if last.shape != (1, 1):
        if is_general and name and stem(name.name) in ("nabla", "g"):
            return chain.claim("gradients", [_in_all(chain, term) for term in terms])
        if is_general and not name and last.letters[1:]:
            return chain.claim("field", terms)
        return chain.claim("line" if len(last.letters) == 1 and last.shape == (chain.size, 1) else "remark", terms)
    if is_general and order == 1 and by is not None and last.letters != (variable(by),):
        return chain.claim("formula", [_in_all(chain, term) for term in terms], by)
    if last.letters[1:]:
        if is_general and not order:
            return chain.claim("objective", terms)
        numbers = sum(isinstance(part, Num) for part in walk(last.node))
        is_near = not set(scope.variables).union(STEPS).isdisjoint(last.letters)
        if name and scope.is_function(name) and is_near and numbers > 3 and not any(term.sources for term in terms):
            return Claim(chain.statement, "unreadable", error=InputError("check.letters"))
        return chain.claim("remark", terms)
    if name and name.name.startswith("Delta_"):
        terms = [replace(term, has_constant=False) for term in terms]
    is_named = name is not None and (scope.is_function(name) or bool(arguments_of(chain.subject or name)))
    if name and (
        order == 2
        or chain.is_second(name)
        or not (is_named or name.name.startswith("Delta_") or stem(name.name) in "zyQVUELC")
    ):
        return chain.claim("remark", terms)
    if isinstance(last.node, Name) or (not name and chain.sides[1:] and terms[0].side is not chain.sides[0]):
        return chain.claim("remark", terms)  # of something that has no value here
    role: Role = "derivative" if order else "restriction" if is_named else "curve"
    return chain.claim(role, terms)


def _in_all(chain: Chain, term: Term) -> Term:
    return replace(term, letters=chain.scope.variables)


def _remember(chain: Chain, name: Name, term: Term) -> None:
    scope, written = chain.scope, arguments_of(chain.subject or name)
    if term.letters == scope.variables and term.shape == (1, 1) and chain.size > 1:
        f = replace(term, node=scope.f.node)
        if term.written.agrees(f.written.range):
            scope.objectives.add(name.name)
        elif term.written.agrees(replace(term, node=Negative(f.node)).written.range):
            scope.opposites.add(name.name)
        scope.define(name, term)
    elif term.shape == (1, 1) and (scope.is_function(name) or written):
        scope.define(name, term)
    elif not written and not scope.is_function(name):
        scope.bind(name, term)


def _equation(chain: Chain, terms: list[Term]) -> Claim | None:
    last = max(i for i, term in enumerate(terms) if term.letters)
    left, right = terms[min(last, len(terms) - 2)], terms[-1]
    letters = tuple(sorted({*left.letters, *right.letters}))
    is_general = set(letters) <= set(chain.scope.variables)
    if left.shape != right.shape or not letters or (letters[1:] and not is_general):
        return None
    side = replace(right.side, line=left.side.line, relation="=")
    node = Sum((left.node, Negative(right.node)))
    difference = Term(side, node, chain.scope.variables if letters[1:] else letters, left.sampler)
    chain.scope.unknowns.update(map(stem, letters))
    claim = chain.claim("formula" if letters[1:] else "equation", [difference])
    claim.flaw = next(flaws([term for term in terms if term is not right or not right.letters]), None)
    return claim


def _solved_for(chain: Chain, name: Name, term: Term) -> Iterator[Claim]:
    """x₁ = x₂ + 2, which holds in every round."""
    own = variable(chain.scope.letters.coordinate(name) or 0)
    if own not in term.letters or term.letters[1:]:
        left = Term(chain.sides[0], Name(own), (own,), term.sampler)
        if claim := _equation(chain, [left, term]):
            claim.coordinate = chain.scope.letters.coordinate(name) if claim.role == "formula" else None
            yield claim
