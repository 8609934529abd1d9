"""One statement's equalities, evaluated in the scope."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from cdtutor.errors import InputError
from cdtutor.marking.meaning.claims import Claim, Comparison, Role
from cdtutor.marking.meaning.names import APPLY, arguments_of, as_subject, head, named
from cdtutor.marking.meaning.scope import ASSUMED, Scope, Unknown
from cdtutor.marking.meaning.values import Term, applied
from cdtutor.marking.reading.letters import stem
from cdtutor.marking.reading.statements import Side, Statement
from cdtutor.notation.shapes import shape
from cdtutor.notation.tree import (
    Brackets,
    Call,
    Name,
    Node,
    Product,
    Transposed,
    is_list,
    names,
)

SIZES = ("norm", "maxnorm", "sumnorm", "abs")
NUMBER = re.compile(r"(?<![\w^_{.])[0-9]+")
_SECOND = re.compile(r"_?([a-z][0-9]?|[0-9])([a-z][0-9]?|[0-9])")


class Chain:
    """The `subject` is a name or a function applied, and the `terms` are what it is said to equal."""

    def __init__(
        self, statement: Statement, sides: list[Side], comparison: Comparison | None, scope: Scope, point: Term | None
    ) -> None:
        self.point = point  # that has just been given on the same line
        self.statement, self.sides, self.comparison, self.scope = statement, sides, comparison, scope
        self.error = next((side.error for side in sides if side.error and self._matters(side)), None)
        self.size = len(scope.variables)
        self.subject: Node | None = None
        self.name: Name | None = None
        self.sides = _named_point(self.sides, self.scope)
        first = self.sides[0]
        rest = self._read(self.sides[1:])
        if not first.relation and (self.sides[1:] or self.comparison or self.statement.sides[1:]):
            of_vector = any(term.shape != (1, 1) for term in rest)
            subjects = [as_subject(reading, scope, of_vector=of_vector) for reading in first.readings]
            fitting = (node for node in subjects if len(arguments_of(node)) in (0, 1, self.size))
            self.subject = next((node for node in fitting if self._is_subject(node)), None)
            self.name = head(self.subject) if self.subject else None
        self.terms = rest if self.subject else self._read([first], like=rest) + rest

    def _read(self, sides: list[Side], like: Sequence[Term] = ()) -> list[Term]:
        """Each side in the reading that has the others' shape, or failing that one that a run has."""
        options = []
        for side in sides:
            found = list(_terms(side, self.scope))
            options.append([term for term in found if isinstance(term, Term)])
            if (
                found
                and not options[-1]
                and all(found)
                and (self._matters(side) or (side is self.sides[-1] and "frac" in side.text))
            ):
                self.error = self.error or next(each for each in found if isinstance(each, InputError))
        shapes = {term.shape for term in like} | {terms[0].shape for terms in options if len(terms) == 1}
        usual = {(1, 1), (self.size, 1), (self.size, self.size), *map(shape, self.scope.data.values())}
        return [min(ts, key=lambda t: (t.shape not in shapes, t.shape not in usual)) for ts in options if ts]

    def _matters(self, side: Side) -> bool:
        """A label or a general formula may go unread, but not the result, nor the numbers that are put in."""
        later = self.sides[self.sides.index(side) + 1 :] if side in self.sides else []
        if any(len(NUMBER.findall(each.text)) > 2 for each in later if each.readings) and re.search("[a-z]", side.text):
            return False
        is_cut = side.error is not None and side.error.key == "check.unknown-word"
        return is_cut or len(NUMBER.findall(side.text)) > (
            side is not self.sides[-1] or bool(re.search("[a-z]", side.text))
        )

    def _is_subject(self, node: Node) -> bool:
        node = node.operand if isinstance(node, Transposed) else node
        if isinstance(node, Brackets) and is_list(node):
            return all(isinstance(as_subject(item, self.scope, of_vector=False), Name) for item in node.items)
        return head(node) is not None or (isinstance(node, Call) and node.function in SIZES and bool(names(node)))

    def claim(self, role: Role, terms: Sequence[Term], coordinate: int | None = None) -> Claim:
        return Claim(self.statement, role, terms, self.name, coordinate, self.argument(), self.comparison)

    def argument(self) -> Term | None:
        written = arguments_of(self.subject) if self.subject else ()
        try:
            return self.scope.term(self.sides[0], Brackets(written), closed=True) if written else None
        except LookupError, ArithmeticError, InputError:
            return None

    def own_term(self, like: Term) -> list[Term]:
        """The subject's value, where it has one that can be compared with the rest."""
        scope, node, name = self.scope, self.subject, self.name
        if name and not arguments_of(node or name):
            if self.point and name == Name(stem(name.name)) and scope.is_objective(name) and like.shape == (1, 1):
                there = applied(scope.f.node, scope.variables, (self.point.node,))
                return evaluated(Term(self.sides[0], there, (), scope.sampler, (ASSUMED,), uses_f=True))
            node = self._implied(name, like)
        elif (not name and not isinstance(node, Call)) or (
            name and like.letters and not name.primes and self._is_definition()
        ):
            node = None
        try:
            term = node and scope.term(self.sides[0], node, closed=not like.letters)
        except LookupError, ArithmeticError, InputError:
            return []
        return [term] if term and (term.letters, term.shape) == (like.letters, like.shape) else []

    def _is_definition(self) -> bool:
        """φ(α) = … gives φ a new meaning, and says nothing of the old one."""
        first, *others = arguments_of(self.subject or Name(""))
        return not others and isinstance(first, Name) and not self.scope.is_vector(first)

    def _implied(self, name: Name, like: Term) -> Node | None:
        """∂f/∂x and ∇f are taken at (x, y) where the other side is a formula in both."""
        is_general = like.letters == self.scope.variables and self.size > 1
        if is_general and (name.name in ("nabla", "H") or self.by(name) is not None):
            return Call(APPLY, (name, *map(Name, self.scope.variables)))
        return None

    def by(self, name: Name) -> int | None:
        return self.scope.letters.coordinate(Name(name.label)) if name.primes and name.label else None

    def is_second(self, name: Name) -> bool:
        return self.scope.is_objective(name) and bool(self.pair(name)) and None not in self.pair(name)

    def pair(self, name: Name) -> tuple[int | None, ...]:
        """The variables of f_xy or f₁₂."""
        match = _SECOND.fullmatch(name.name[1:])
        letters = self.scope.letters
        return tuple(
            (int(each) - 1 if 0 < int(each) <= self.size else None)
            if each.isdigit()
            else letters.coordinate(Name(each))
            for each in (match.groups() if match else ())
        )


def _terms(side: Side, scope: Scope, *, closed: bool = False) -> Iterator[Term | InputError | None]:
    """For each reading: its term, why it has none, or None if it has a name that stands for nothing."""
    for reading in side.readings:
        try:
            yield scope.term(side, named(reading, scope), closed=closed)
        except Unknown, KeyError:
            yield None
        except ArithmeticError:
            yield InputError("formula.undefined")
        except InputError as error:
            yield error


def first_term(side: Side, scope: Scope, *, closed: bool = False) -> Term | None:
    return next((term for term in _terms(side, scope, closed=closed) if isinstance(term, Term)), None)


def _named_point(sides: list[Side], scope: Scope) -> list[Side]:
    """B(3, 1) is B = (3, 1)."""
    match sides[0].readings[:1]:
        case (Product((Name() as name, Brackets((_, _, *_)) as point)),) if not sides[1:] and not names(point):
            if name.name[0].isupper() and not scope.is_function(name):
                points = tuple(node.factors[1] for node in sides[0].readings if isinstance(node, Product))
                return [replace(sides[0], readings=(name,)), replace(sides[0], relation="=", readings=points)]
    return sides


def evaluated(term: Term) -> list[Term]:
    try:
        return [term] if term.written else []
    except ArithmeticError, InputError:
        return []
