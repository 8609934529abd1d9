"""Telling what a statement claims, from its shape alone."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace

from cdtutor.errors import InputError
from cdtutor.marking.expressions import CONSTANT, Applied, Dialect, Shapeless, applied, free_names, is_function, stem
from cdtutor.marking.statements import Side, Statement
from cdtutor.notation.arithmetic import Undefined
from cdtutor.notation.numbers import Number
from cdtutor.notation.tree import (
    Brackets,
    Call,
    Constant,
    Name,
    Negative,
    Node,
    Num,
    Power,
    Product,
    Ratio,
    Sum,
    ungrouped,
    walk,
)

_COUNTERS = {"k", "i", "j", "n", "m", "N", "K"}
_FLIPPED = {"<": ">", ">": "<", "≤": "≥", "≥": "≤"}


@dataclass(frozen=True, eq=False)
class Link:
    """A side that was read. `letters` are its names, apart from functions and a constant C."""

    side: Side
    node: Node
    shown: Node
    letters: frozenset[str]
    is_vector: bool
    has_constant: bool = False
    is_formula: bool = False  # it speaks of points or rounds by name, so it has no value to check


@dataclass(frozen=True, eq=False)
class Claim:
    """`links` must each equal the thing that `kind` names; `subject` is what the student called it.

    Kinds: objective, formula, restriction, derivative, curvature, equation, coordinate, number, point, line,
    remark, gradient, value, slope, test, eps, arithmetic, unreadable.
    """

    kind: str
    links: tuple[Link, ...]
    whole: tuple[Link, ...]  # every side that was read, to show how
    statement: Statement
    subject: Name | None = None
    arguments: tuple[Node, ...] = ()  # of f(…) or φ(…), where it was written
    letter: str = ""  # the unknown
    comparison: tuple[str, Number | None, int] | None = None  # with ε or a number, and on which line
    error: InputError | None = field(default=None)

    @property
    def line(self) -> int:
        return (self.links or self.whole)[0].side.line if self.links or self.whole else self.statement.sides[0].line

    @property
    def in_row(self) -> bool:
        return self.statement.row

    @property
    def is_starred(self) -> bool:
        return self.subject is not None and self.subject.label == "*"

    @property
    def argument(self) -> Node | None:
        """The arguments as one node: a point, if there are several."""
        return Brackets(self.arguments) if len(self.arguments) > 1 else next(iter(self.arguments), None)

    @property
    def text(self) -> str:
        return "".join(side.relation + side.text for side in self.statement.sides).replace(" ", "")


class Classifier:
    def __init__(self, dialect: Dialect) -> None:
        self.dialect = dialect
        self.variables = set(dialect.variables)
        self.size = len(dialect.variables)

    def claims(self, statement: Statement) -> Iterator[Claim]:
        groups: list[list[Link | Side]] = []
        for index, side in enumerate(statement.sides):
            if not groups or side.relation not in ("=", "≈"):
                groups.append([])
            groups[-1].append(
                self._link(side, subject=not groups[-1] and (index > 0 or not side.relation) and not statement.role)
            )
        unread = [
            side for group in groups for side in group if isinstance(side, Side) and self._matters(side, statement)
        ]
        for line, side in {side.line: side for side in reversed(unread)}.items():
            yield Claim("unreadable", (), (), Statement((replace(side, line=line),)), error=side.error)
        read = [[link for link in group if isinstance(link, Link)] for group in groups]
        whole = tuple(link for group in read for link in group)
        blank = Claim("", (), whole, statement)
        if (
            test := self._test(
                read, [group[0] if isinstance(group[0], Side) else group[0].side for group in groups], blank
            )
        ) is not None:
            yield from test
            return
        for group, links in zip(groups, read, strict=True):
            first = group[0] if isinstance(group[0], Side) else group[0].side
            named = isinstance(group[0], Link) and first.relation not in ("=", "≈") and not statement.role
            if links and (len(groups) == 1 or len(group) > 1):
                yield from self._equality(
                    links, named, replace(blank, whole=tuple(links)) if len(groups) > 1 else blank
                )

    def _matters(self, side: Side, statement: Statement) -> bool:
        """Whether a side that could not be read looks like a calculation, and not like a formula being quoted."""
        if side.error is None or not re.search(r"(?<![\w^_{])[0-9]|\^\s*\{?[0-9]|[²³]", side.text):
            return False
        if len(statement.sides) == 1 and not side.relation and not statement.role:
            return side.error.key == "check.shape" and not statement.in_prose
        letters = (
            set(re.findall(r"(?<![A-Za-z\\])[A-Za-z](?![A-Za-z])", side.text))
            - {name[0] for name in self.variables}
            - {"f", "C", "T", "e"}
        )
        return len(letters) < 2 and not re.search(r"\\sum|Σ|∑", side.text)

    def _link(self, side: Side, *, subject: bool) -> Link | Side:
        error = side.error
        for reading in side.readings:
            try:
                node = self.dialect.tree(reading, subject=subject)
                if reading is not side.readings[-1] and self.dialect.decimal_commas and self._has_split_number(node):
                    continue
                found = list(free_names(node))
                letters = frozenset(name.name for name in found if name.name != CONSTANT or node is name)
                is_formula = any(name.primes or (name.label and name.label != "*") for name in found)
                is_vector = self._is_vector(node)
                if not found and not is_formula:
                    try:
                        self.dialect.value(node)
                    except KeyError:
                        is_formula = True
                return Link(
                    side, node, reading, letters, is_vector, len(letters) < len({n.name for n in found}), is_formula
                )
            except Shapeless:
                error = error or InputError("check.shape", count=self.size)
            except Undefined:
                error = error or InputError("formula.undefined")
            except InputError as fault:
                error = error or fault
        return replace(side, error=error)

    def _has_split_number(self, node: Node) -> bool:
        """From somebody who writes decimal commas, (6 − 1,5)/4 and g(2,5) hold no vectors."""
        call = applied(node)
        return (
            call.function.name[0] in "gh" and not any(free_names(node))
            if call
            else self._is_vector(node) and not isinstance(node, Brackets)
        )

    def _is_vector(self, node: Node) -> bool:
        match node:
            case Brackets((only,)) | Negative(only):
                return self._is_vector(only)
            case Brackets():
                return True
            case Ratio(top):
                return self._is_vector(top)
            case Sum(parts) | Product(parts):
                return any(map(self._is_vector, parts))
        return False

    def _test(self, groups: list[list[Link]], firsts: list[Side], blank: Claim) -> list[Claim] | None:
        """A comparison with ε, either way round."""
        if len(groups) < 2 or firsts[1].relation not in _FLIPPED:
            return None
        for near, far, relation in ((0, 1, firsts[1].relation), (1, 0, _FLIPPED[firsts[1].relation])):
            measure, bound = groups[near], groups[far]
            is_eps = any(_is_eps(link.node) for link in bound)
            numbers = [self.dialect.value(link.node) for link in bound if _is_number(link)]
            by_shape = (
                bool(measure)
                and _is_measure(measure[0].node)
                and bool(numbers)
                and numbers[0] != 0
                and (bool(measure[0].letters) or getattr(measure[0].node, "function", "") == "norm")
            )
            if is_eps or by_shape or (numbers and numbers[0] == self.dialect.problem.eps and len(bound) == 1):
                if any(_is_eps(link.node) for link in measure):
                    continue
                links = tuple(filter(_is_number, measure))
                subject = measure[0].node if measure and isinstance(measure[0].node, Name) else None
                comparison = relation, None if is_eps else numbers[0], firsts[1].line
                claims = (
                    [replace(blank, kind="test", links=links, subject=subject, comparison=comparison)] if links else []
                )
                return claims + (
                    [replace(blank, kind="eps", links=tuple(filter(_is_number, bound)))]
                    if is_eps and numbers and isinstance(bound[0].node, Name)
                    else []
                )
        return None

    def _equality(self, links: list[Link], named: bool, blank: Claim) -> Iterator[Claim]:
        head, role = links[0], blank.statement.role
        subject = head.node if named and isinstance(head.node, Name) else None
        call = applied(head.node) if named else None
        numbers = tuple(link for link in links if _is_number(link) and not (link is head and call))
        if named and _is_measure(head.node) and not self._is_equation(head):
            yield from [replace(blank, kind="test", links=numbers)] if numbers and len(links) > 1 else []
        elif any(link.is_vector for link in links):
            yield from self._vectors(links, subject or (call.function if call else None), blank)
        elif call and len(links) == 1:
            if not is_function(call.function) and len(call.arguments) == self.size > 1 and not head.letters:
                point = replace(head, node=Brackets(call.arguments), is_vector=True)  # M₁(3; 1)
                yield replace(blank, kind="point", links=(point,), subject=call.function)
        elif role:
            yield from self._column(links, numbers, blank)
        elif named and len(links) == 1:
            if (
                isinstance(head.node, Sum)
                and len(head.letters) == 1
                and not head.is_formula
                and len(blank.statement.sides) == 1
            ):
                yield from (replace(claim, kind="remark") for claim in self._unnamed(links, (), False, blank))
        elif call or (subject and is_function(subject) and subject.name not in self.variables):
            yield from self._function(links[1:], call or Applied(subject, ()), blank)  # type: ignore[arg-type]
        elif subject:
            yield from self._named(links, numbers, replace(blank, subject=subject))
        elif named and _is_eps(head.node) and numbers[1:]:
            yield replace(blank, kind="number", links=numbers[1:])
        else:
            yield from self._unnamed(links, numbers, named, blank)

    def _is_equation(self, link: Link) -> bool:
        """|α − 1| + α = 0 has bars, and is no distance."""
        return (
            len(link.letters) == 1
            and not link.is_formula
            and not any(map(applied, walk(link.node)))
            and isinstance(link.node, Sum)
        )

    def _column(self, links: list[Link], numbers: tuple[Link, ...], blank: Claim) -> Iterator[Claim]:
        if numbers:
            yield replace(
                blank,
                kind=blank.statement.role,
                links=numbers,
                letter=self.dialect.variables[0] * (blank.statement.role == "coordinate"),
            )
        else:
            yield from self._unnamed(links, numbers, False, blank)

    def _vectors(self, links: list[Link], subject: Name | None, blank: Claim) -> Iterator[Claim]:
        vectors = [link for link in links if link.is_vector and not link.is_formula]
        points = tuple(link for link in vectors if not link.letters)
        numbers = tuple(filter(_is_number, links))
        blank = replace(blank, subject=subject)
        if subject and (stem(subject.name) == "nabla" or (subject.primes and is_function(replace(subject, primes=0)))):
            known = tuple(link for link in vectors if link.letters <= self.variables)
            yield from [replace(blank, kind="gradient", links=known)] if known else []
        elif numbers and points and links[0] is points[0] and isinstance(ungrouped(points[0].node), Brackets):
            yield replace(blank, kind="value", links=numbers, arguments=(points[0].node,))  # f at (3, 1) = −7
        elif points:
            difference = (
                isinstance(links[0].node, Sum)
                and isinstance(links[0].node.terms[-1], Negative)
                and (bool(links[0].letters) or len(points) > 1)
                and not subject
            )
            yield replace(blank, kind="point", links=points, subject=Name("Delta") if difference else subject)
        elif lines := [link for link in vectors if len(link.letters) == 1 and not link.letters & self.variables]:
            yield replace(blank, kind="line", arguments=(lines[-1].node,), letter=min(lines[-1].letters))

    def _function(self, links: list[Link], call: Applied, blank: Claim) -> Iterator[Claim]:
        function = call.function
        inner = next(
            (found for link in links if (found := applied(link.node)) and self._is_point(found.arguments)), None
        )
        arguments = inner.arguments if inner and not self._is_point(call.arguments) else call.arguments
        links = [link for link in links if not any(map(applied, walk(link.node))) and not link.is_formula]
        own = {name.name for argument in call.arguments for name in free_names(argument)}
        if function.label and function.primes:
            own = {function.label}
        letter = self._unknown(links, own)
        links = [link for link in links if link.letters <= self.variables | {letter}]
        blank = replace(blank, subject=function, arguments=arguments, letter=letter, links=tuple(links))
        by = function.label if function.primes else function.name.partition("_")[2]
        general = [link for link in links if len(link.letters) > 1 and link.letters <= self.variables]
        if not links or stem(function.name) == "nabla":
            return
        if function.primes == 2:
            yield from (
                [replace(blank, kind="curvature", links=tuple(link for link in links if link not in general))]
                if links != general
                else []
            )
        elif general and (function.primes or by in self.variables):
            by = by if by in self.variables else min(own) if len(own) == 1 else ""
            yield replace(blank, kind="formula", links=tuple(general), letter=by if by in self.variables else "")
            rest = [link for link in links if link not in general]
            yield from self._function(rest, Applied(replace(function, primes=1, label=by), arguments), blank)
        elif general and (not own or len(own & self.variables) > 1 or self._names_the_point(own, arguments, links)):
            yield replace(blank, kind="objective", links=tuple(general))
            yield from self._function([link for link in links if link not in general], Applied(function, ()), blank)
        elif not any(link.letters for link in links):
            is_mention = function.primes and all(link.node == Num(0, "0") for link in links) and (own or not arguments)
            if not is_mention:
                kind = (
                    "slope"
                    if function.primes
                    else "value"
                    if stem(function.name) in "f F phi Phi".split() or arguments
                    else "number"
                )
                yield replace(blank, kind=kind, letter=by if by in self.variables else min(own, default=""))
        elif function.primes:
            yield replace(blank, kind="derivative", links=tuple(link for link in links if link.letters))
        else:
            last = max(i for i, link in enumerate(links) if link.letters)
            yield replace(blank, kind="restriction", links=tuple(link for link in links if link.letters))
            if links[last + 1 :] and links[-1].node != Num(0, "0"):
                yield replace(blank, kind="value", links=tuple(links[last + 1 :]), arguments=())

    def _names_the_point(self, own: set[str], arguments: tuple[Node, ...], links: list[Link]) -> bool:
        """In f(X) or f(x) = x₁² + x₂², the letter is no unknown of a search."""
        used = self.variables.union(*(link.letters for link in links))
        return not self._is_point(arguments) and not own & used

    def _is_point(self, arguments: tuple[Node, ...]) -> bool:
        return len(arguments) == self.size > 1 or (len(arguments) == 1 and self._is_vector(arguments[0]))

    def _unknown(self, links: list[Link], own: set[str]) -> str:
        """The one letter that the expressions are in."""
        alone = [min(link.letters) for link in links if len(link.letters) == 1]
        for letter in (*(alone[::-1]), *sorted(own - self.variables), *sorted(own)):
            if not letter[0].isupper() or letter in self.variables:
                return letter
        return next((min(link.letters) for link in links if link.letters and link.letters <= self.variables), "")

    def _named(self, links: list[Link], numbers: tuple[Link, ...], blank: Claim) -> Iterator[Claim]:
        subject = blank.subject
        assert subject
        index = self.dialect.variable(subject)
        others = [link for link in links[1:] if link.letters and not any(map(applied, walk(link.node)))]
        calls = [link for link in links[1:] if applied(link.node)]
        if _is_eps(subject):
            yield from [replace(blank, kind="eps", links=numbers)] if numbers else []
        elif subject.name in _COUNTERS and index is None:
            return
        elif any(_is_measure(link.node) and link.letters for link in links[1:]) and index is None:
            yield from [replace(blank, kind="test", links=numbers)] if numbers else []
        elif calls and index is None and (call := applied(calls[0].node)):
            yield from self._function([link for link in links[1:] if link is not calls[0]], call, blank)
        elif index is not None:
            variable = self.dialect.variables[index]
            updates = [
                link
                for link in others
                if link.letters <= self.variables - {variable} and not isinstance(link.node, Name)
            ]
            if updates:
                yield replace(blank, kind="formula", links=(links[0], *updates), letter=variable)
            elif (
                len(others) == 1
                and others[0].letters == {subject.name}
                and not others[0].is_formula
                and not subject.label
                and not numbers
            ):
                yield replace(blank, kind="equation", links=(links[0], others[0]), letter=subject.name)
            if numbers:
                yield replace(blank, kind="coordinate", links=numbers, letter=variable)
        elif numbers:
            yield replace(blank, kind="number", links=numbers)
        elif (
            others
            and all(len(link.letters) == 1 or link.letters <= self.variables for link in others)
            and not isinstance(others[-1].node, Name)
        ):
            yield from self._unnamed(others, (), False, replace(blank, subject=None))

    def _unnamed(self, links: list[Link], numbers: tuple[Link, ...], named: bool, blank: Claim) -> Iterator[Claim]:
        """No side is a name: an equation, a bare expression after a word, or arithmetic."""
        lettered = [link for link in links if link.letters or link.is_formula]
        letters = frozenset().union(*(link.letters for link in links))
        plain = not any(link.is_formula or any(map(applied, walk(link.node))) for link in lettered)
        plain = plain and not any(
            letter[0].isupper() or stem(letter) in _COUNTERS for letter in letters - self.variables
        )
        if not lettered:
            if not named or any(not isinstance(link.node, Num | Negative) for link in links):
                yield replace(blank, kind="arithmetic" if named else "number", links=numbers)
        elif plain and len(letters) == 1 and not all(isinstance(link.node, Name) for link in lettered):
            letter = min(letters)
            if len(links) > 1 and (named or numbers):
                yield replace(blank, kind="equation", links=tuple(links), letter=letter)
            else:
                yield replace(blank, kind="restriction", links=tuple(lettered), letter=letter)
        elif plain and letters <= self.variables:
            if len(links) > 1 and (named or numbers):
                yield replace(blank, kind="formula", links=(links[0], links[-1]))
            elif len(letters) > 1:
                yield replace(blank, kind="objective", links=tuple(lettered))
        elif numbers and numbers[-1].node != Num(0, "0"):
            yield replace(blank, kind="number", links=numbers)


def _is_number(link: Link) -> bool:
    return not link.letters and not link.is_vector and not link.is_formula and not link.has_constant


def _is_eps(node: Node) -> bool:
    if isinstance(node, Power):
        node = node.base
    return node == Constant("e") or (isinstance(node, Name) and stem(node.name) in ("epsilon", "E"))


def _is_measure(node: Node) -> bool:
    """‖…‖, |…|, a root of differences, or one value of f less another."""
    match ungrouped(node):
        case Call("norm" | "maxnorm" | "abs", _):
            return True
        case Call("sqrt", (inner,)):
            return len({(name.name, name.label) for name in free_names(inner)}) > 1
        case Call("max", arguments):
            return all(map(_is_measure, arguments))
        case Power(base, Num(2)):
            return isinstance(base, Call) and base.function == "norm"
        case Sum((first, Negative(second))):
            return all(applied(part) or (isinstance(part, Name) and is_function(part)) for part in (first, second))
    return False
