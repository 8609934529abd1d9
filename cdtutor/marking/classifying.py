"""Telling what a statement claims, from its shape alone."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from cdtutor.marking.claims import Claim
from cdtutor.marking.expressions import (
    Applied,
    Dialect,
    applied,
    free_names,
    has_call,
    is_function,
    stem,
)
from cdtutor.marking.hessian import entry
from cdtutor.marking.links import Link, is_vector, link_of
from cdtutor.marking.statements import Side, Statement
from cdtutor.notation.tree import (
    Brackets,
    Call,
    Constant,
    Name,
    Negative,
    Node,
    Num,
    Power,
    Sum,
    ungrouped,
    walk,
)

_COUNTERS = {"k", "i", "j", "n", "m", "N", "K"}
_STEPS = ("t", "alpha", "lambda")
_EQUAL = ("=", "≈")
_FLIPPED = {"<": ">", ">": "<", "≤": "≥", "≥": "≤"}


class Classifier:
    def __init__(self, dialect: Dialect) -> None:
        self.dialect = dialect
        self.variables = set(dialect.variables)
        self.size = len(dialect.variables)

    def claims(self, statement: Statement) -> Iterator[Claim]:
        groups: list[list[Link | Side]] = []  # chains of equalities, with an inequality between each and the next
        for side in statement.sides:
            if not groups or side.relation not in _EQUAL:
                groups.append([])
            is_subject = not groups[-1] and (len(groups) > 1 or not side.relation) and not statement.role
            groups[-1].append(link_of(side, self.dialect, subject=is_subject))
            if side.error and side.error.key == "formula.two-numbers":
                break  # what follows may belong to another equation
        unread = [side for group in groups for side in group if isinstance(side, Side)]
        for side in {side.line: side for side in reversed(unread) if self._matters(side, statement)}.values():
            yield Claim("unreadable", (), (), Statement((side,)), error=side.error)
        read = [[link for link in group if isinstance(link, Link)] for group in groups]
        firsts = [group[0] if isinstance(group[0], Side) else group[0].side for group in groups]
        blank = Claim("", (), tuple(link for group in read for link in group), statement)
        if len(groups) > 1 and (test := self._test(read, firsts[1], blank)) is not None:
            yield from test
            return
        for group, first, links in zip(groups, firsts, read, strict=True):
            named = isinstance(group[0], Link) and first.relation not in _EQUAL and not statement.role
            if links and (len(groups) == 1 or len(group) > 1):
                yield from self._equality(links, named, replace(blank, whole=tuple(links)))

    def _matters(self, side: Side, statement: Statement) -> bool:
        """Whether a side that could not be read looks like a calculation, and not like a formula being quoted."""
        if side.error is None or side.text == "0" or not re.search(r"(?<![\w^_{])[0-9]|\^\s*\{?[0-9]|[²³]", side.text):
            return False
        if len(statement.sides) == 1 and not side.relation and not statement.role:
            return side.error.key == "check.shape" and not statement.in_prose
        letters = (
            set(re.findall(r"(?<![A-Za-z\\])[A-Za-z](?![A-Za-z])", side.text))
            - {name[0] for name in self.variables}
            - {"f", "C", "T", "e"}
        )
        return len(letters) < 2 and not re.search(r"\\sum|Σ|∑", side.text)

    def _test(self, groups: list[list[Link]], second: Side, blank: Claim) -> list[Claim] | None:
        """A comparison with ε, either way round. `second` is the side that the inequality stands before."""
        if second.relation not in _FLIPPED:
            return None
        for measure, relation, bound in (
            (groups[0], second.relation, groups[1]),
            (groups[1], _FLIPPED[second.relation], groups[0]),
        ):
            names_eps, limits = any(_is_eps(link.node) for link in bound), _numbers(bound)
            limit = self.dialect.value(limits[0].node) if limits else None
            equals_eps = limit is not None and limit == self.dialect.problem.eps and len(bound) == 1
            is_test = names_eps or equals_eps or (bool(limit and measure) and _is_named_measure(measure[0]))
            if not is_test or any(_is_eps(link.node) for link in measure):
                continue
            claims = []
            if links := _numbers(measure):
                subject = measure[0].node if isinstance(measure[0].node, Name) else None
                comparison = relation, None if names_eps else limit, second.line
                claims.append(replace(blank, kind="test", links=links, subject=subject, comparison=comparison))
            if names_eps and limits and isinstance(bound[0].node, Name):
                claims.append(replace(blank, kind="eps", links=limits))
            return claims
        return None

    def _equality(self, links: list[Link], named: bool, blank: Claim) -> Iterator[Claim]:
        head, role = links[0], blank.statement.role
        subject = head.node if named and isinstance(head.node, Name) else None
        call = applied(head.node) if named or (len(links) > 1 and not role) else None
        numbers = _numbers(links[1:] if call else links)
        if named and _is_measure(head.node):
            yield from _claims(blank, "test", numbers if len(links) > 1 else ())
        elif subject and self.dialect.variable(subject) is not None and _is_worked_by_a_function(links):
            yield from self._named([head, *numbers], numbers, replace(blank, subject=subject))
        elif any(link.is_vector for link in links):
            yield from self._vectors(links, subject or (call.function if call else None), blank)
        elif call and len(links) == 1:
            if not is_function(call.function) and len(call.arguments) == self.size > 1 and not head.letters:
                point = replace(head, node=Brackets(call.arguments), is_vector=True)  # M₁(3; 1)
                yield replace(blank, kind="point", links=(point,), subject=call.function)
        elif role:
            yield from _claims(blank, role, numbers) or self._unnamed(links, (), False, blank)
        elif named and len(links) == 1:
            if _is_sum_in_one_letter(head) and len(blank.statement.sides) == 1:
                yield from (replace(claim, kind="remark") for claim in self._unnamed(links, (), False, blank))
        elif call:
            yield from self._function(links[1:], call, blank)
        elif subject and is_function(subject) and subject.name not in self.variables:
            yield from self._function(links[1:], Applied(subject, ()), blank)
        elif subject:
            yield from self._named(links, numbers, replace(blank, subject=subject))
        elif named and _is_eps(head.node) and numbers[1:]:
            yield replace(blank, kind="number", links=numbers[1:])
        else:
            yield from self._unnamed(links, numbers, named, blank)

    def _vectors(self, links: list[Link], subject: Name | None, blank: Claim) -> Iterator[Claim]:
        vectors = [link for link in links if link.is_vector and not link.is_formula]
        points = tuple(link for link in vectors if not link.letters)
        numbers = _numbers(links)
        blank = replace(blank, subject=subject)
        if subject and (stem(subject.name) == "nabla" or (subject.primes and is_function(replace(subject, primes=0)))):
            blank = replace(blank, arguments=call.arguments if (call := applied(links[0].node)) else ())
            yield from _claims(blank, "gradient", [link for link in vectors if link.letters <= self.variables])
        elif numbers and points and links[0] is points[0] and isinstance(ungrouped(points[0].node), Brackets):
            yield replace(blank, kind="value", links=numbers, arguments=(points[0].node,))  # f at (3, 1) = −7
        elif points:
            subtracts = isinstance(head := links[0].node, Sum) and isinstance(head.terms[-1], Negative)
            difference = subtracts and not subject and (bool(links[0].letters) or len(points) > 1)
            yield replace(blank, kind="point", links=points, subject=Name("Delta") if difference else subject)
        else:
            for link in vectors:
                if len(link.letters) == 1 and not link.letters & self.variables:
                    yield replace(blank, kind="line", arguments=(link.node,), letter=min(link.letters))

    def _function(self, links: list[Link], call: Applied, blank: Claim) -> Iterator[Claim]:
        """f, φ or a derivative stands on the left."""
        function = call.function
        calls = [call, *filter(None, (applied(link.node) for link in links))]
        arguments = next((other for other in calls if self._is_point(other.arguments)), call).arguments
        own = {name.name for argument in call.arguments for name in free_names(argument)}  # the letters on the left
        if function.label and function.primes:
            own = {function.label}
        yield from self._differentiated(blank)
        links = [link for link in links if not has_call(link.node) and not link.is_formula]
        letter = self._unknown(links, own)
        links = [link for link in links if link.letters <= self.variables | {letter}]
        if not links or stem(function.name) == "nabla":
            return
        blank = replace(blank, subject=function, arguments=arguments, letter=letter, links=tuple(links))
        by = function.label if function.primes else function.name.partition("_")[2]
        by = by if by in self.variables else ""  # the variable of a partial derivative
        general = tuple(link for link in links if len(link.letters) > 1 and link.letters <= self.variables)
        rest = [link for link in links if link not in general]
        if "_" in function.name and entry(function, self.dialect.variables):
            yield replace(blank, kind="curvature", subject=replace(function, primes=0))
        elif function.primes == 2:
            yield from _claims(blank, "curvature", rest)
        elif general and (function.primes or by):
            by = by or (min(own) if len(own) == 1 else "")
            yield replace(blank, kind="formula", links=general, letter=by if by in self.variables else "")
            yield from self._function(rest, Applied(replace(function, primes=1, label=by), arguments), blank)
        elif general and (not own or len(own & self.variables) > 1 or self._names_the_point(own, arguments, links)):
            yield replace(blank, kind="objective", links=general)
            yield from self._function(rest, Applied(function, ()), blank)
        elif [link.node for link in links] == [Name(letter)] and not own and letter not in self.variables:
            return  # the contour f = c
        elif any(link.letters for link in links):
            yield from _in_one_letter(links, bool(function.primes), blank)
        elif not function.primes:
            is_value = arguments or stem(function.name) in ("f", "F", "J", "phi", "Phi")
            yield replace(blank, kind="value" if is_value else "number", letter=by or min(own, default=""))
        elif (arguments and not own) or not all(map(_is_zero, links)):  # φ′(α) = 0 only says what is to be solved
            yield replace(blank, kind="slope", letter=by or min(own, default=""))

    def _differentiated(self, blank: Claim) -> Iterator[Claim]:
        """In (α² − 6α + 2)′, the expression in the bracket is φ."""
        for link in blank.whole if not blank.links else ():
            call = applied(link.node)
            if call and call.function.primes == 1 and len(link.letters) == len(call.arguments) == 1:
                inner = replace(link, node=call.arguments[0])
                if _is_sum_in_one_letter(inner) and any(isinstance(part, Power) for part in walk(inner.node)):
                    yield replace(blank, kind="remark", links=(inner,), letter=min(link.letters))

    def _names_the_point(self, own: set[str], arguments: tuple[Node, ...], links: list[Link]) -> bool:
        """In f(X) or f(x) = x₁² + x₂², the letter is no unknown of a search."""
        used = self.variables.union(*(link.letters for link in links))
        return not self._is_point(arguments) and not own & used

    def _is_point(self, arguments: tuple[Node, ...]) -> bool:
        return len(arguments) == self.size > 1 or (len(arguments) == 1 and is_vector(arguments[0]))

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
        others = [link for link in links[1:] if link.letters and not has_call(link.node)]
        calls = [link for link in links[1:] if applied(link.node)]
        if _is_eps(subject):
            yield from _claims(blank, "eps", numbers)
        elif subject.name in _COUNTERS and index is None:
            return
        elif any(_is_measure(link.node) and link.letters for link in links[1:]) and index is None:
            yield from _claims(blank, "test", numbers)
        elif calls and index is None and (call := applied(calls[0].node)):
            yield from self._function([link for link in links[1:] if link is not calls[0]], call, blank)
        elif index is not None:
            yield from self._coordinate(links[0], others, numbers, self.dialect.variables[index], blank)
        elif numbers:
            yield replace(blank, kind="number", links=numbers)
        elif stem(subject.name) in map(stem, self.variables):
            return  # x[0] = … in a program is no φ
        elif stem(subject.name) in _STEPS and not any(subject.name in link.letters for link in others):
            return  # nor is a formula for the step
        elif others and not isinstance(others[-1].node, Name) and all(map(self._is_in_our_letters, others)):
            if subject.name.startswith("Delta"):  # the change in f is φ less its constant
                others = [replace(link, has_constant=True) for link in others]
            yield from self._unnamed(others, (), False, replace(blank, subject=None))

    def _is_in_our_letters(self, link: Link) -> bool:
        return len(link.letters) == 1 or link.letters <= self.variables

    def _coordinate(
        self, head: Link, others: list[Link], numbers: tuple[Link, ...], variable: str, blank: Claim
    ) -> Iterator[Claim]:
        """x₁ = x₂ + 2 is a formula, x₁ = 6 − x₁ an equation, and x₁ = 3 a value."""
        assert blank.subject
        name, label = blank.subject.name, blank.subject.label
        updates = [link for link in others if link.letters <= self.variables - {variable}]
        if updates := [link for link in updates if not isinstance(link.node, Name)]:
            yield replace(blank, kind="formula", links=(head, *updates), letter=variable)
        elif [link.letters for link in others] == [{name}] and not (others[0].is_formula or label or numbers):
            yield replace(blank, kind="equation", links=(head, others[0]), letter=name)
        yield from _claims(replace(blank, letter=variable), "coordinate", numbers)

    def _unnamed(self, links: list[Link], numbers: tuple[Link, ...], named: bool, blank: Claim) -> Iterator[Claim]:
        """No side is a name: an equation, a bare expression after a word, or arithmetic."""
        lettered = [link for link in links if link.letters or link.is_formula]
        letters = frozenset().union(*(link.letters for link in links))
        plain = not any(link.is_formula or has_call(link.node) for link in lettered)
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
        elif numbers and not _is_zero(numbers[-1]):
            yield replace(blank, kind="number", links=numbers)
        elif named and not links[0].letters <= self.variables:  # a name that was read as several, such as f′x
            for link in filter(_is_sum_in_one_letter, links[1:]):
                yield replace(blank, kind="remark", links=(link,), letter=min(link.letters))


def _claims(blank: Claim, kind: str, links: Sequence[Link]) -> list[Claim]:
    """One, if there is anything to check."""
    return [replace(blank, kind=kind, links=tuple(links))] if links else []


def _in_one_letter(links: list[Link], is_derivative: bool, blank: Claim) -> Iterator[Claim]:
    """φ or φ′, and any value that the chain goes on to."""
    lettered = [link for link in links if link.letters]
    yield from _claims(blank, "derivative" if is_derivative else "restriction", lettered)
    if not _is_zero(links[-1]):
        numbers = links[links.index(lettered[-1]) + 1 :]
        yield from _claims(replace(blank, arguments=()), "slope" if is_derivative else "value", numbers)


def _numbers(links: Sequence[Link]) -> tuple[Link, ...]:
    return tuple(link for link in links if link.is_number)


def _is_worked_by_a_function(links: Sequence[Link]) -> bool:
    """x = S(2, 1) = 1, with a function of the student's own."""
    return links[-1].is_number and any(link.is_vector and link.letters for link in links)


def _is_zero(link: Link) -> bool:
    return isinstance(link.node, Num) and not link.node.value


def _is_sum_in_one_letter(link: Link) -> bool:
    return len(link.letters) == 1 and isinstance(link.node, Sum) and not link.is_formula and not has_call(link.node)


def _is_named_measure(link: Link) -> bool:
    """|3| < 4 may be any comparison, unlike |x − y| < 4 or ‖(1, 2)‖ < 4."""
    return _is_measure(link.node) and (bool(link.letters) or getattr(link.node, "function", "") == "norm")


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
