"""Comparing a claim's links with numbers, points and functions."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from cdtutor.descent.linesearch.line import Line
from cdtutor.marking.claims import Claim
from cdtutor.marking.expressions import CONSTANT, Dialect, Shapeless, Vector
from cdtutor.marking.functions import Function, coefficients_of, value_at
from cdtutor.marking.links import Link
from cdtutor.marking.path import Run, Spot, State, first
from cdtutor.marking.precision import Values, Written
from cdtutor.marking.verdicts import Chain, judge_chain
from cdtutor.notation.arithmetic import Reals, Undefined
from cdtutor.notation.numbers import ZERO, Number
from cdtutor.notation.tree import ALPHA, Name, Node, Num, substitute, walk


class Comparer:
    """One submission's run, dialect and written numbers."""

    def __init__(self, run: Run, dialect: Dialect) -> None:
        self.run, self.dialect, self.problem = run, dialect, run.problem
        self.exact = {node.value for node in walk(self.problem.objective.formula) if isinstance(node, Num)}
        self._written: dict[Link, Written] = {}
        self._functions: dict[object, Written | None] = {}
        self._in_alpha: dict[object, Node] = {}
        self._coefficients: dict[int, tuple[Node, list[Number] | None]] = {}
        self._parts: dict[tuple[Link, Node], Link] = {}

    def written(self, link: Link) -> Written:
        """A number or a point."""
        if link not in self._written:
            self._written[link] = Written(link.node, link.side, self._value, self.exact)
        return self._written[link]

    def _value(self, node: Node) -> Values:
        value = self.dialect.value(node)
        return value if isinstance(value, Vector) else (value,)

    def part(self, node: Node, like: Link) -> Link:
        """A piece of a claim, such as f's arguments, to be judged as a link of its own."""
        if (like, node) not in self._parts:
            side = replace(like.side, relation="≈" if like.side.relation == "≈" else "=")
            self._parts[like, node] = replace(like, node=node, letters=frozenset(), side=side)
        return self._parts[like, node]

    def is_number(self, link: Link, value: Number | None) -> bool:
        return value is not None and self.written(link).matches((value,))

    def numbers(
        self, links: Sequence[Link], true: Iterable[Number], own: Iterable[Number], state: State
    ) -> Chain[Number]:
        chain = judge_chain(
            links,
            true,
            own,
            lambda i, value: self.is_number(links[i], value),
            lambda i: self.written(links[i]).values[0],
            slipped=state.slipped,
        )
        return self.to_places(chain, [(value,) for value in chain.carried[:-1]])

    def vectors(self, links: Sequence[Link], own: Iterable[Values], state: State) -> Chain[Values]:
        return judge_chain(
            links,
            [],
            own,
            lambda i, values: self.written(links[i]).matches(values),
            lambda i: self.written(links[i]).values,
            slipped=state.slipped,
        )

    def to_places(self, chain: Chain[Number], values: Sequence[Values]) -> Chain[Number]:
        """Too few digits are a mistake only where the question demands more, and no side has them."""
        wanted = self.problem.places
        if wanted is None or chain.fault is not None or not values:
            return chain
        if not all(self.written(chain.links[-1]).is_too_short(wanted, value) for value in values[:2]):
            return chain
        last = len(chain.links) - 1
        return replace(chain, verdicts=[*chain.verdicts[:-1], "wrong"], fault=last, expected=chain.carried[0])

    def in_alpha(self, link: Link, letter: str, base: Spot) -> Node:
        """The link in α, with any other variable at the value it is fixed at."""
        if (key := (link, letter, first(base) if link.letters - {letter} else None)) not in self._in_alpha:
            values: dict[str, Node] = dict(zip(self.problem.variables, map(Num, first(base)), strict=True))
            self._in_alpha[key] = substitute(link.node, values | {CONSTANT: Num(ZERO), letter: Name(ALPHA)})
        return self._in_alpha[key]

    def _expanded(self, node: Node) -> list[Number] | None:
        if id(node) not in self._coefficients:
            self._coefficients[id(node)] = node, coefficients_of(node)  # holding the node keeps its id its own
        return self._coefficients[id(node)][1]

    def is_function(self, link: Link, node: Node, other: Function, base: Spot, *, any_constant: bool = False) -> bool:
        """By coefficients if both are polynomials, and otherwise by values near the search's start."""
        free = link.has_constant or any_constant
        exact = self.exact | {abs(x) for values in base for x in values}
        if other.coefficients is not None and (own := self._function(link, node, None, free, exact)) is not None:
            theirs = other.coefficients[free:]
            size = len(own.values)
            return not any(theirs[size:]) and own.matches([*theirs[:size], *[ZERO] * (size - len(theirs))])
        own = self._function(link, node, tuple(other.samples), free, ())
        if own is None or sum(value is not None for value in own.values) < 3:
            return False
        return own.matches(_shifted(list(other.samples.values()), free))

    def _function(
        self, link: Link, node: Node, places: tuple[Number, ...] | None, free: bool, exact: Iterable[Number]
    ) -> Written | None:
        def coefficients(node: Node) -> Values:
            if (found := self._expanded(node)) is None:
                raise Shapeless
            return [*found, *[ZERO] * (3 - len(found))][free:]

        def values(node: Node) -> Values:
            return _shifted([value_at(node, x) for x in places or ()], free)

        key = (link, node if len(link.letters) > 1 else None, places, free)
        if key not in self._functions:
            try:
                self._functions[key] = Written(node, link.side, coefficients if places is None else values, set(exact))
            except (Shapeless, Undefined):
                self._functions[key] = None
        return self._functions[key]

    def functions(
        self,
        claim: Claim,
        base: Spot,
        line: Line,
        order: int,
        true: Iterable[Function],
        own: Iterable[Function],
        slipped: bool,
    ) -> Chain[Function]:
        links = claim.links
        nodes = [self.in_alpha(link, claim.letter, base) for link in links]
        return judge_chain(
            links,
            (form for source in true for form in source.derived(order)),
            (form for source in own for form in source.derived(order)),
            lambda i, other: self.is_function(links[i], nodes[i], other, base),
            lambda i: Function(line, order, self._expanded(nodes[i]), nodes[i]),
            slipped=slipped,
        )

    def vanishes(self, node: Node, link: Link, alpha: Number) -> bool:
        """Whether an expression in α is zero here, as far as its digits go."""
        try:
            return Written(node, link.side, lambda moved: (Reals({ALPHA: alpha})(moved),)).matches((ZERO,))
        except Undefined:
            return False


def _shifted(values: list[Number | None], free: bool) -> Values:
    """Without a constant, only the differences say anything."""
    if not free or not values or values[0] is None:
        return values
    return [None if value is None else value - values[0] for value in values]
