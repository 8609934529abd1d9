"""What each statement claims, by its shape and its label, and whether it is true by the student's own definitions."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import groupby
from typing import NamedTuple

from gmpy2 import mpq

from cdtutor.errors import InputError
from cdtutor.marking.meaning.names import APPLY, COUNTERS, STEPS, arguments_of, as_subject, head, named
from cdtutor.marking.meaning.rounding import Range, Written
from cdtutor.marking.meaning.scope import ASSUMED, Scope, Unknown
from cdtutor.marking.meaning.values import Term, applied, differentiated, variable
from cdtutor.marking.reading.letters import stem
from cdtutor.marking.reading.statements import Side, Statement
from cdtutor.marking.reading.words import ends_with, says
from cdtutor.notation.numbers import Number, nearest_fraction
from cdtutor.notation.tree import (
    Brackets,
    Call,
    Name,
    Negative,
    Node,
    Num,
    Product,
    Sum,
    Transposed,
    is_list,
    names,
    walk,
)

Role = str  # what a claim is about: the keys of judging.slots.SLOTS, or `datum`, `remark` or `unreadable`
UNTOLD = ("number", "vector")  # nothing but its value says what it is

_EQUAL = ("", "=", "≈")
_SIZES = ("norm", "maxnorm", "sumnorm", "abs")
_POINTS = re.compile(r"[XxPMYZuwzqvABCDEO]|theta")
_DIRECTIONS = {"S", "d", "e", "s", "p"}
_OF_THE_RUN = re.compile(r"[\s$(|‖]*\\?(?:[-0-9]*[a-zα-ω#]|[FJXPM∂∇]|(?:var)?phi|alpha|lambda|frac|lVert)(?![a-z]{2})")
_NUMBER = re.compile(r"(?<![\w^_{.])[0-9]+")
_STARRED = re.compile(r"\*(?! ?[\w(])|\\ast|\\star|min|opt")
_SECOND = re.compile(r"_?([a-z][0-9]?|[0-9])([a-z][0-9]?|[0-9])")


class Flaw(NamedTuple):
    """`term` is not what the `other` comes to. It is `certain` if no digits and no other meaning explain that."""

    term: Term
    other: Term
    certain: bool
    by_digits: bool = False  # they would agree if the numbers that were put in had been rounded


class Comparison(NamedTuple):
    """With `bound`, which is None for an ε that has no value."""

    relation: str
    bound: Number | None
    line: int


@dataclass(eq=False)
class Claim:
    """The `terms` are said to be equal, and to be what `role` names. `name` is what the student calls that."""

    statement: Statement
    role: Role
    terms: Sequence[Term] = ()
    name: Name | None = None
    coordinate: int | None = None  # that it gives, or that it is the derivative by
    argument: Term | None = None  # where f, φ or a derivative is taken
    comparison: Comparison | None = None
    error: InputError | None = None  # of a side that could not be read
    flaw: Flaw | None = None
    is_new: bool = False  # by its writer's habit, it is no coordinate that was kept, and no point in mid-round
    result: Term | None = field(init=False, default=None)  # the last term that stands on no name

    def __post_init__(self) -> None:
        self.result = next((t for t in reversed(self.terms) if not t.sources and not t.uses_f), None)
        self.flaw = self.flaw or next(_flaws(self.terms), None)

    @property
    def line(self) -> int:
        return self.terms[0].side.line if self.terms else self.statement.line

    @property
    def is_proved(self) -> bool:
        """Whether it is true as it stands, wherever it stands."""
        is_whole = (
            self.statement.sides[0] is self.terms[0].side and not self.terms[0].side.relation if self.terms else False
        )
        return is_whole and len(self.terms) > 1 and self.flaw is None

    @property
    def is_worked_out(self) -> bool:
        """x₁ = (1 − 0)/4 and w₁ = S(12, 2)/6 show their formula, and x₁ = 6/2 does not."""
        readings = (reading for side in self.statement.sides[1:] for reading in side.readings[:1])
        return any(isinstance(part, Sum | Product) for reading in readings for part in walk(reading))

    @property
    def is_starred(self) -> bool:
        """X*, f_min or f(X*), which may be the optimum as well as the run's answer."""
        return _STARRED.search(self.statement.sides[0].text) is not None

    @property
    def is_of_start(self) -> bool:
        return says("start", self.statement.before)

    @property
    def letters(self) -> set[str]:
        """The unknown that it is about, or those of the function that it applies."""
        applied = (
            term.node.arguments[1] for term in self.terms if isinstance(term.node, Call) and term.node.function == "at"
        )
        return {stem(self.letter), *(name for each in applied for name in names(each))}

    @property
    def letter(self) -> str:
        """The unknown, in a function of one, or the name that is given a value."""
        if self.result and len(self.result.letters) == 1:
            return self.result.letters[0]
        return variable(self.coordinate or 0) if self.role == "coordinate" else self.name.name if self.name else ""


def _flaws(terms: Sequence[Term]) -> Iterator[Flaw]:
    """Those among terms with no names come first, since they need no excuse to be ruled out."""
    plain = [term for term in terms if not term.sources]
    for chain in (plain, terms) if len(plain) < len(terms) else (terms,):
        for i, term in enumerate(chain[1:], 1):
            earlier = [other for other in chain[max(i - 3, 0) : i] if other.letters == term.letters]
            if earlier and not any(_is_exactly(term.written, other.written) for other in earlier):
                by_digits = any(term.written.agrees(other.written.range) for other in earlier)
                is_sure = ASSUMED not in (*term.sources, *earlier[-1].sources)
                yield Flaw(term, earlier[-1], is_sure and not by_digits, by_digits)


def _is_exactly(later: Written, earlier: Written) -> bool:
    """The earlier is taken at its word, unless it is itself a rounded result."""
    if later.agrees(Range(earlier.numbers, earlier.numbers)):
        return True
    return all(earlier.parts) and earlier.agrees(Range(later.numbers, later.numbers))


def claims(statements: Iterable[Statement], scope: Scope, eps: Number | None) -> Iterator[Claim]:
    last: Claim | None = None
    for statement in statements:
        first, comparison = _split(statement, scope, eps)
        is_beside = last and last.role == "point" and last.line == statement.line and not statement.column
        found = list(_Chain(statement, first, comparison, scope, last.result if last and is_beside else None).claims())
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
        if (term := _first_term(side, scope)) and not term.letters and not term.sources and term.shape == (1, 1):
            bound = term()
    is_size = any(isinstance(node, Call) and node.function in _SIZES and names(node) for node in sides[0].readings)
    is_test = is_eps or (bound and (bound == eps or is_size))
    return list(sides[:count]), Comparison(sides[count].relation, bound, sides[count].line) if is_test else None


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


def _first_term(side: Side, scope: Scope, *, closed: bool = False) -> Term | None:
    return next((term for term in _terms(side, scope, closed=closed) if isinstance(term, Term)), None)


def _named_point(sides: list[Side], scope: Scope) -> list[Side]:
    """B(3, 1) is B = (3, 1)."""
    match sides[0].readings[:1]:
        case (Product((Name() as name, Brackets((_, _, *_)) as point)),) if not sides[1:] and not names(point):
            if name.name[0].isupper() and not scope.is_function(name):
                points = tuple(node.factors[1] for node in sides[0].readings if isinstance(node, Product))
                return [replace(sides[0], readings=(name,)), replace(sides[0], relation="=", readings=points)]
    return sides


def _evaluated(term: Term) -> list[Term]:
    try:
        return [term] if term.written else []
    except ArithmeticError, InputError:
        return []


class _Chain:
    """One statement's equalities: a subject, which is a name or a function applied, and the rest."""

    def __init__(
        self, statement: Statement, sides: list[Side], comparison: Comparison | None, scope: Scope, point: Term | None
    ) -> None:
        self.point = point  # that has just been given on the same line
        self.statement, self.sides, self.comparison, self.scope = statement, sides, comparison, scope
        self.error = next((side.error for side in sides if side.error and self._matters(side)), None)
        self.size = len(scope.variables)
        self.subject: Node | None = None
        self.name: Name | None = None

    def claims(self) -> Iterator[Claim]:
        if not self.sides:
            return
        self.sides = _named_point(self.sides, self.scope)
        first, scope = self.sides[0], self.scope
        rest = self._read(self.sides[1:])
        if not first.relation and (self.sides[1:] or self.comparison or self.statement.sides[1:]):
            of_vector = any(term.shape != (1, 1) for term in rest)
            subjects = [as_subject(reading, scope, of_vector=of_vector) for reading in first.readings]
            fitting = (node for node in subjects if len(arguments_of(node)) in (0, 1, self.size))
            self.subject = next((node for node in fitting if self._is_subject(node)), None)
            self.name = head(self.subject) if self.subject else None
        terms = rest if self.subject else self._read([first], like=rest) + rest
        if self.error and self._is_shaped_like_a_step():
            yield Claim(self.statement, "unreadable", error=self.error)
        elif any(letter in COUNTERS for term in terms[-1:] for letter in term.letters) and self._is_general():
            return  # of every round
        elif any(term.letters for term in terms) and not self._is_assignment(terms):
            yield from self._of_functions(terms)
        elif claim := self._of_constants(terms):
            yield claim

    def _read(self, sides: list[Side], like: Sequence[Term] = ()) -> list[Term]:
        """Each side in the reading that has the others' shape, or failing that one that a run has."""
        options = []
        for side in sides:
            found = list(_terms(side, self.scope))
            options.append([term for term in found if isinstance(term, Term)])
            if found and not options[-1] and all(found) and self._matters(side):
                self.error = self.error or next(each for each in found if isinstance(each, InputError))
        shapes = {term.shape for term in like} | {terms[0].shape for terms in options if len(terms) == 1}
        usual = ((1, 1), (self.size, 1), (self.size, self.size))
        return [min(ts, key=lambda t: (t.shape not in shapes, t.shape not in usual)) for ts in options if ts]

    def _matters(self, side: Side) -> bool:
        """A label or a general formula may go unread, but not the result, nor the numbers that are put in."""
        later = self.sides[self.sides.index(side) + 1 :] if side in self.sides else []
        if any(len(_NUMBER.findall(each.text)) > 2 for each in later if each.readings) and re.search(
            "[a-z]", side.text
        ):
            return False
        is_cut = side.error is not None and side.error.key == "check.unknown-word"
        return is_cut or len(_NUMBER.findall(side.text)) > (
            side is not self.sides[-1] or bool(re.search("[a-z]", side.text))
        )

    def _is_subject(self, node: Node) -> bool:
        node = node.operand if isinstance(node, Transposed) else node
        if isinstance(node, Brackets) and is_list(node):
            return all(isinstance(as_subject(item, self.scope, of_vector=False), Name) for item in node.items)
        return head(node) is not None or (isinstance(node, Call) and node.function in _SIZES and bool(names(node)))

    def _is_general(self) -> bool:
        """Whether k counts the rounds here, and is not the unknown."""
        return re.search(r"[_^]\W{0,2}[ijkn]\b", " ".join(side.text for side in self.sides)) is not None

    def _is_shaped_like_a_step(self) -> bool:
        """It has numbers that are no indices, and opens as a step does."""
        text = " ".join(side.text for side in self.sides)
        has_numbers = _NUMBER.search(text) and not re.search(r"[_^(]\W?[ijkn]\b|[A-Zα-ω]i\b|sum|[∑Σ]", text)
        is_point = re.fullmatch(r"[(\[][-0-9.,;/ ]+[)\]]", text)
        is_chain = len(self.statement.sides) > 1 or self.sides[0].relation
        is_test = self.comparison or re.search(r"eps|ε", self.statement.sides[-1].text)
        return bool(is_point or (has_numbers and is_chain and (_OF_THE_RUN.match(text) or is_test)))

    def _is_assignment(self, terms: list[Term]) -> bool:
        """x₁ = x₂ + 2 = 3 gives a number, and its letters stand for what they were last given."""
        is_function = self.name is not None and (self.name.primes or self.scope.is_function(self.name))
        return bool(self.comparison) or (self.subject is not None and not is_function and not terms[-1].letters)

    def _claim(self, role: Role, terms: Sequence[Term], coordinate: int | None = None) -> Claim:
        return Claim(self.statement, role, terms, self.name, coordinate, self._argument(), self.comparison)

    def _argument(self) -> Term | None:
        written = arguments_of(self.subject) if self.subject else ()
        try:
            return self.scope.term(self.sides[0], Brackets(written), closed=True) if written else None
        except LookupError, ArithmeticError, InputError:
            return None

    def _own_term(self, like: Term) -> list[Term]:
        """The subject's value, where it has one that can be compared with the rest."""
        scope, node, name = self.scope, self.subject, self.name
        if name and not arguments_of(node or name):
            if self.point and name == Name(stem(name.name)) and scope.is_objective(name) and like.shape == (1, 1):
                there = applied(scope.f.node, scope.variables, (self.point.node,))
                return _evaluated(Term(self.sides[0], there, (), scope.sampler, (ASSUMED,), uses_f=True))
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
        if is_general and (name.name in ("nabla", "H") or self._by(name) is not None):
            return Call(APPLY, (name, *map(Name, self.scope.variables)))
        return None

    def _by(self, name: Name) -> int | None:
        return self.scope.letters.coordinate(Name(name.label)) if name.primes and name.label else None

    # Functions

    def _of_functions(self, terms: list[Term]) -> Iterator[Claim]:
        scope, name = self.scope, self.name
        is_scalar = terms[-1].shape == (1, 1)
        if is_scalar and name and name is self.subject and scope.letters.coordinate(name) is not None:
            yield from self._solved_for(name, terms[-1])
            return
        groups = [list(group) for _, group in groupby(terms, key=lambda term: term.letters)]
        is_identity = len(groups) == 1 and (len(terms) == 1 or not next(_flaws(terms), None))
        is_sloppy = (
            name and not name.primes and groups[1:] and not groups[-1][0].letters and not any(terms[-1].written.numbers)
        )
        is_equation = is_sloppy or not (self.subject or is_identity or (self.sides[0].relation and not groups[1:]))
        if is_scalar and is_equation and (claim := self._equation(terms)):
            yield claim
            return
        for group in groups:
            if group[0].letters:
                if (claim := self._function(self._own_term(group[0]) + group)).result:
                    yield claim
            elif name and any(group[-1].written.numbers) and (tail := self._of_constants(group)):
                yield tail
        if name and (last := next(term for term in reversed(terms) if term.letters)) and not name.primes:
            self._remember(name, last)

    def _function(self, terms: list[Term]) -> Claim:
        name, last, scope = self.name, terms[-1], self.scope
        order, by = (name.primes, self._by(name)) if name else (None, None)
        is_general = set(last.letters) <= set(scope.variables)
        if last.shape != (1, 1):
            if is_general and name and stem(name.name) in ("nabla", "g"):
                return self._claim("gradients", [self._in_all(term) for term in terms])
            if is_general and not name and last.letters[1:]:
                return self._claim("field", terms)
            return self._claim("line" if len(last.letters) == 1 and last.shape == (self.size, 1) else "remark", terms)
        if is_general and order == 1 and by is not None and last.letters != (variable(by),):
            return self._claim("formula", [self._in_all(term) for term in terms], by)
        if last.letters[1:]:
            if is_general and not order:
                return self._claim("objective", terms)
            numbers = sum(isinstance(part, Num) for part in walk(last.node))
            is_near = not set(scope.variables).union(STEPS).isdisjoint(last.letters)
            if name and scope.is_function(name) and is_near and numbers > 3 and not any(term.sources for term in terms):
                return Claim(self.statement, "unreadable", error=InputError("check.letters"))
            return self._claim("remark", terms)
        if name and name.name.startswith("Delta_"):
            terms = [replace(term, has_constant=False) for term in terms]
        is_named = name is not None and (scope.is_function(name) or bool(arguments_of(self.subject or name)))
        if name and (
            order == 2
            or self._is_second(name)
            or not (is_named or name.name.startswith("Delta_") or stem(name.name) in "zyQVUELC")
        ):
            return self._claim("remark", terms)
        if isinstance(last.node, Name) or (not name and self.sides[1:] and terms[0].side is not self.sides[0]):
            return self._claim("remark", terms)  # of something that has no value here
        role: Role = "derivative" if order else "restriction" if is_named else "curve"
        return self._claim(role, terms)

    def _in_all(self, term: Term) -> Term:
        return replace(term, letters=self.scope.variables)

    def _remember(self, name: Name, term: Term) -> None:
        scope, written = self.scope, arguments_of(self.subject or name)
        if term.letters == scope.variables and term.shape == (1, 1) and self.size > 1:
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

    def _equation(self, terms: list[Term]) -> Claim | None:
        left, right = terms[-2:]
        letters = tuple(sorted({*left.letters, *right.letters}))
        is_general = set(letters) <= set(self.scope.variables)
        if left.shape != right.shape or not letters or (letters[1:] and not is_general):
            return None
        side = replace(right.side, line=left.side.line, relation="=")
        node = Sum((left.node, Negative(right.node)))
        difference = Term(side, node, self.scope.variables if letters[1:] else letters, left.sampler)
        self.scope.unknowns.update(map(stem, letters))
        claim = self._claim("formula" if letters[1:] else "equation", [difference])
        claim.flaw = next(_flaws(terms[:-1]), None)
        return claim

    def _solved_for(self, name: Name, term: Term) -> Iterator[Claim]:
        """x₁ = x₂ + 2, which holds in every round."""
        own = variable(self.scope.letters.coordinate(name) or 0)
        if own not in term.letters or term.letters[1:]:
            left = Term(self.sides[0], Name(own), (own,), term.sampler)
            if claim := self._equation([left, term]):
                claim.coordinate = self.scope.letters.coordinate(name) if claim.role == "formula" else None
                yield claim

    # Numbers and points

    def _of_constants(self, terms: list[Term]) -> Claim | None:
        is_equation = isinstance(self.subject, Call) and not self.name and any(term.letters for term in terms)
        closed = (_first_term(term.side, self.scope, closed=True) if term.letters else term for term in terms)
        terms = [term for term in closed if term and term.shape == terms[-1].shape]
        if not terms:
            return self._claim("test", []) if self.comparison and self._names_points() else None
        role, coordinate = self._role(terms[-1])
        role = "remark" if is_equation and role == "distance" and not terms[1:] else role  # |λI − H| = λ² − 6λ + 4 = 0
        second = self._second_derivative()
        if role == "curvature" and not second and self.name and len(set(self._pair(self.name))) > 1:
            role = "remark"
        if role == "value" and second:  # f₁₂ is one or the other
            role, second = ("curvature", second) if _is_exactly(terms[-1].written, second[0].written) else (role, [])
        claim = self._claim(role, (second or self._own_term(terms[-1])) + terms, coordinate)
        if self.name and not self.name.primes and not arguments_of(self.subject or self.name):
            self.scope.bind(self.name, claim.result or terms[-1])
        return (
            claim
            if claim.result and (self.sides[1:] or self.comparison or role != "number" or self.sides[0].relation)
            else None
        )

    def _names_points(self) -> bool:
        """‖X₂ − X₀‖ > ε is about this run, and ‖Xₖ − Xₖ₋₁‖ > ε is the rule."""
        found = (
            [part for part in walk(self.subject) if isinstance(part, Name)] if isinstance(self.subject, Call) else []
        )
        indices = [part.name[len(stem(part.name)) :] + part.label for part in found]
        return any(map(str.isdigit, indices)) and all(index.isdigit() or not index for index in indices)

    def _second_derivative(self) -> list[Term]:
        """Where it is the same everywhere."""
        name, scope = self.name, self.scope
        if not name or not scope.is_objective(name):
            return []
        pair = (self._by(name),) * 2 if name.primes == 2 else self._pair(name)
        if None in pair or not pair[1:]:
            return []
        node = differentiated(differentiated(scope.f.node, variable(pair[0] or 0)), variable(pair[1] or 0))
        general = Term(self.sides[0], node, scope.variables, scope.sampler)
        values = {float(x) for term in _evaluated(general) for x in term.written.numbers if x is not None}
        if not values or max(values) - min(values) > 1e-12:
            return []
        return [Term(self.sides[0], Num(nearest_fraction(mpq(max(values)), 10**6)), (), scope.sampler, uses_f=True)]

    def _is_second(self, name: Name) -> bool:
        return self.scope.is_objective(name) and bool(self._pair(name)) and None not in self._pair(name)

    def _pair(self, name: Name) -> tuple[int | None, ...]:
        """The variables of f_xy or f₁₂."""
        match = _SECOND.fullmatch(name.name[1:])
        letters = self.scope.letters
        return tuple(
            (int(each) - 1 if 0 < int(each) <= self.size else None)
            if each.isdigit()
            else letters.coordinate(Name(each))
            for each in (match.groups() if match else ())
        )

    def _role(self, term: Term) -> tuple[Role, int | None]:
        name, scope = self.name, self.scope
        letter = stem(name.name) if name else ""
        if name and (letter == "epsilon" or name.name in scope.data) and not name.label:
            return "datum", None
        if term.shape[1] > 1:
            return "matrix", None
        if term.shape != (1, 1):
            return self._role_of_vector(term, letter), None
        if self.comparison:
            return "test", None
        if not name:
            if isinstance(self.subject, Call):
                is_moved = re.search(r"[-Δ∇]|Delta|nabla|grad|\b[dgsS]", text := self.sides[0].text)
                return "distance" if is_moved and not _STARRED.search(text) else "remark", None
            is_told = bool(self.sides[0].relation) and says("value", self.statement.before[-20:])
            return "value" if is_told else "number", None
        if (index := int(name.name[1:]) if name.name[0] == "#" else scope.letters.coordinate(name)) is not None:
            return "coordinate", index
        argument = self._argument()
        if argument and argument.shape == (1, 1) and (self.size > 1 or not scope.is_objective(name) or name.primes):
            return ("probe" if scope.is_function(name) else "remark"), None
        if name.primes == 2 or (self._is_second(name) and not name.name[1:].isdigit()):
            return "curvature", self._by(name)
        if not name.primes and name.name in scope.objectives | scope.opposites:
            return "value", None
        if name.primes or (letter in ("g", "nabla") and not arguments_of(self.subject or name)):
            return ("slope" if term() or argument or letter == "g" else "remark"), self._by(name)
        if scope.is_objective(name) or (scope.is_function(name) and (letter == "phi" or name is not self.subject)):
            return "value", None
        if name.name in COUNTERS and name.name not in scope.unknowns:
            return "remark", None
        return ("step" if letter in STEPS | scope.unknowns else "number"), None

    def _role_of_vector(self, term: Term, letter: str) -> Role:
        if term.shape[0] != self.size:
            return "vector"
        if letter in ("nabla", "g"):
            return "gradient" if any(term()) or self._argument() else "remark"
        if letter in _DIRECTIONS:
            return "direction"
        text, prose = term.side.text, self.statement.before
        is_square = text.startswith("[") and text.endswith("]")
        if is_square and not letter and re.search(r"[^\W\d][ $]*$", prose) and not self.scope.writes_square_points:
            return "vector"  # or an interval
        self.scope.writes_square_points |= is_square and bool(letter)
        if letter:
            return (
                "point"
                if _POINTS.fullmatch(letter) or self.scope.letters.coordinate(self.name or Name("")) is not None
                else "vector"
            )
        is_unlabelled = self.subject is not None or self.sides[0].relation or not names(self.sides[0].readings[0])
        if ends_with("direction", prose):
            return "direction"
        return "point" if is_unlabelled and not ends_with("no-point", prose) else "vector"
