"""What each name stands for: f, the problem's data, and whatever the student last gave it."""

import re
from collections.abc import Mapping
from dataclasses import replace
from typing import NamedTuple

from gmpy2 import mpq

from cdtutor.marking.meaning.names import APPLY, COUNTERS, FUNCTIONS, OBJECTIVES, STEPS, key, without_constant
from cdtutor.marking.meaning.values import Sampler, Term, applied, differentiated, objective, variable
from cdtutor.marking.reading.letters import Letters, stem
from cdtutor.marking.reading.statements import Side
from cdtutor.notation.shapes import Value, is_array, transposed
from cdtutor.notation.tree import Brackets, Call, Name, Node, Transposed, has_kink, literal, rebuild, ungrouped, walk
from cdtutor.problems.problem import Problem

ASSUMED = 0  # the source of a meaning that is only the usual one, such as e₁
_LARGEST = 600  # nodes in a function that is remembered
_LETTER = re.compile(r"[a-z]|alpha|beta|gamma|delta|theta|lambda|mu|tau|eta|xi|sigma|rho|omega")


class Unknown(LookupError):
    """A name stands for nothing here."""


class Binding(NamedTuple):
    node: Node
    line: int
    letters: tuple[str, ...] = ()
    is_vector: bool = False
    is_again: bool = False  # the name has had another value


class Scope:
    def __init__(self, problem: Problem, data: Mapping[str, Value], letters: Letters) -> None:
        self.letters, self.data, self.sampler = letters, data, Sampler(problem.objective)
        size = len(problem.variables)
        self.variables = tuple(map(variable, range(size)))
        self.f = Binding(objective(size), ASSUMED, self.variables)
        self.objectives = set(OBJECTIVES)  # their names for f
        self.opposites: set[str] = set()  # and for −f
        self.functions: dict[str, Binding] = {}
        self.curve: Binding | None = None  # the last function of one letter
        self.unknowns: set[str] = set()
        form = problem.objective.form
        self.whole = form.unknown if form else None  # the vector of all the variables
        self.has_kink = has_kink(problem.objective.formula)
        self.writes_square_points = False
        self.counted: set[str] = {"X"} - letters.names
        self.values = {
            f"e{i + 1}": Binding(literal(tuple(mpq(i == j) for j in range(size))), ASSUMED, is_vector=True)
            for i in range(size)
        }

    def is_function(self, name: Name) -> bool:
        if name.name in self.letters.names or (self._value(name) and not name.primes):
            return False
        return bool(name.primes) or name.name in self.functions or stem(name.name) in FUNCTIONS | self.objectives

    def is_vector(self, name: Name) -> bool:
        return key(name) in self.values and self.values[key(name)].is_vector

    def is_objective(self, name: Name) -> bool:
        return stem(name.name) in self.objectives and name.name not in self.letters.names

    def is_counted(self, name: Name) -> bool:
        is_variable = self.letters.coordinate(name) is not None and not self.is_vector(replace(name, label="1"))
        return not is_variable and bool({name.name, stem(name.name)} & self.counted)

    def _value(self, name: Name) -> Binding | None:
        """A capital may be both a matrix and a function, and g both a slope and a φ: the function wins."""
        is_both = name.name in self.functions or stem(name.name) in self.objectives | {"nabla", "g", "H"}
        return None if is_both else self.values.get(key(name))

    def bind(self, name: Name, term: Term) -> None:
        """The name stands for this from now on."""
        if term.letters and term.shape == (1, 1):
            self.unknowns.update(map(stem, term.letters))
        if sum(1 for _ in walk(term.node)) > (_LARGEST if term.letters else 40):
            if term.letters:
                return
            term = replace(term, node=literal(term()))
        old = self.values.get(key(name))
        binding = Binding(term.node, term.side.line, term.letters, term.shape != (1, 1), bool(old))
        self.values[key(name)] = binding
        if binding.is_vector and stem(name.name) in ("g", "d", "r") and key(name) != stem(name.name):
            self.values[stem(name.name)] = binding._replace(is_again=True)  # g is the latest of g₀, g₁, …
        if name.label in ("0", "1") and (binding.is_vector or self.letters.coordinate(name) is not None):
            self.counted.add(name.name if binding.is_vector else stem(name.name))
        if not term.letters and not binding.is_vector and (index := self.letters.coordinate(name)) is not None:
            self.values[variable(index)] = binding._replace(is_again=True)

    def define(self, name: Name, term: Term) -> None:
        """A function of the term's letters."""
        self.unknowns.update(map(stem, term.letters))
        binding = Binding(term.node, term.side.line, term.letters, is_again=name.name in self.functions)
        if sum(1 for _ in walk(term.node)) <= _LARGEST:
            self.functions[name.name] = binding
            self.curve = binding if len(term.letters) == 1 else self.curve

    def term(self, side: Side, node: Node, *, closed: bool = False) -> Term:
        """Unless it is `closed`, the variables and the unknowns are letters, whatever they were last given."""
        resolver = _Resolver(self, closed)
        varying = without_constant(node, self.letters)
        resolved = resolver(varying)
        letters = tuple(sorted(resolver.letters))
        if closed and letters:
            raise Unknown
        if letters[1:] and set(letters) <= set(self.variables):
            letters = self.variables
        sources = tuple(resolver.sources)
        term = Term(side, resolved, letters, self.sampler, sources, resolver.uses_f, varying is node or not letters)
        term.written  # noqa: B018 - evaluating it is what shows whether it means anything
        return term


class _Resolver:
    """Puts in what each name stands for, and notes what is left and where the rest came from."""

    def __init__(self, scope: Scope, closed: bool) -> None:
        self.scope, self.closed = scope, closed
        self.letters: set[str] = set()
        self.sources: list[int] = []
        self.uses_f = False
        self.open: list[Node] = []  # the definitions that are being put in

    def __call__(self, node: Node) -> Node:
        if isinstance(node, Name):
            return self._name(node)
        if isinstance(node, Call) and node.function == APPLY and isinstance(name := node.arguments[0], Name):
            return self._apply(name, node.arguments[1:])
        resolved = rebuild(node, self)
        if isinstance(resolved, Transposed) and isinstance(resolved.operand, Name):
            raise Unknown  # it is a vector, and no unknown number
        return resolved

    def _name(self, name: Name) -> Node:
        scope = self.scope
        index, binding = scope.letters.coordinate(name), scope.values.get(key(name))
        if name.name[0] == "#":
            index = int(name.name[1:])
        if name.primes or name.name == "nabla":
            raise Unknown
        if name.name in scope.data and not (binding and binding.is_vector and name.label):
            return literal(scope.data[name.name])
        if index is not None and not (binding and binding.is_vector and (self.closed or name.label)):
            binding = binding if name.name not in scope.letters.names or name.label else None
            return self._letter(variable(index), binding or scope.values.get(variable(index)))
        is_unknown = stem(name.name) in STEPS | scope.unknowns or name.name in COUNTERS
        if binding and (binding.is_vector or binding.letters or not is_unknown):
            return self._bound(binding)
        if not binding and name.name == scope.whole and not name.label:
            return Brackets(tuple(self._name(Name(each)) for each in scope.variables))
        if not binding and (entry := self._entry(name)):
            return entry
        is_point = name.label and not binding and stem(name.name) == "x"
        if is_point or not _LETTER.fullmatch(stem(name.name)) or scope.is_objective(name):
            raise Unknown
        return self._letter(name.name, binding)

    def _letter(self, letter: str, binding: Binding | None) -> Node:
        if self.closed and binding and not binding.letters:
            return self._bound(binding._replace(is_again=True))
        self.letters.add(letter)
        return Name(letter)

    def _bound(self, binding: Binding) -> Node:
        self.sources.append(ASSUMED if binding.is_again else binding.line)
        if not binding.letters:
            return binding.node
        if any(binding.node is node for node in self.open):
            raise Unknown  # u was given by v, and v by u
        self.open.append(binding.node)
        arguments = tuple(self._name(Name(each)) for each in binding.letters)
        return applied(self.open.pop(), binding.letters, arguments)

    def _entry(self, name: Name) -> Node | None:
        """Q₁₂ or b₂ of the problem's data, or A's column a₁."""
        letter, index = stem(name.name), name.name[len(stem(name.name)) :]
        data: Value = self.scope.data.get(letter, self.scope.data.get(letter.upper()))
        if not is_array(data) or not index.isdigit():
            return None
        data = transposed(data) if len(index) == 1 and is_array(data[0]) else data
        for digit in index:
            if not is_array(data) or not 0 < int(digit) <= len(data):
                return None
            data = data[int(digit) - 1]
        self.sources.append(ASSUMED)
        return literal(data)

    def _apply(self, name: Name, written: tuple[Node, ...]) -> Node:
        scope, outer = self.scope, self.letters
        self.letters = set()
        arguments = tuple(map(self, written))
        letters, self.letters = sorted(self.letters), self.letters | outer
        by = scope.letters.coordinate(Name(name.label)) if name.primes and name.label else None
        is_point = len(arguments) > 1 or any(
            isinstance(part, Brackets) and part.items[1:] for part in walk(arguments[0])
        )
        if name.primes and not is_point and len(letters) == 1 and not isinstance(ungrouped(arguments[0]), Name):
            return self._derivative(arguments[0], letters[0], name.primes)  # (α² − 6α)′
        if not is_point and (len(scope.variables) > 1 or not scope.is_objective(name)):
            binding = scope.functions.get(name.name) or (scope.curve if name.primes else None)
            if not binding or len(binding.letters) != 1:
                raise Unknown
            self.sources.append(ASSUMED if binding.is_again or name.name not in scope.functions else binding.line)
            return applied(self._derivative(binding.node, binding.letters[0], name.primes), binding.letters, arguments)
        body = self._of_point(name)
        if name.primes and by is None and is_point:
            if len(letters) != 1:
                raise Unknown
            return self._derivative(applied(body, scope.variables, arguments), letters[0], name.primes)
        return applied(self._derivative(body, variable(by or 0), name.primes), scope.variables, arguments)

    def _of_point(self, name: Name) -> Node:
        """f, its gradient, its Hessian, or a function of the student's own."""
        scope = self.scope
        own = scope.functions.get(name.name)
        if own and own.letters == scope.variables and not scope.is_objective(name):
            self.sources.append(own.line)
            return own.node
        self.uses_f = True
        if not scope.is_objective(name) and name.name != "nabla":
            self.sources.append(ASSUMED)
        gradient = [differentiated(scope.f.node, each) for each in scope.variables]
        if name.name in ("H", "G"):
            return Brackets(tuple(Brackets(tuple(differentiated(g, x) for x in scope.variables)) for g in gradient))
        return Brackets(tuple(gradient)) if stem(name.name) in ("nabla", "g") else scope.f.node

    def _derivative(self, body: Node, letter: str, order: int) -> Node:
        if order > 2:
            raise Unknown
        for _ in range(order):
            body = differentiated(body, letter)
        return body
