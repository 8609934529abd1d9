"""The mathematics in the account of one search."""

from functools import cached_property

from cdtutor.descent.general import General
from cdtutor.descent.inexact import GoldenSection, LipschitzStep
from cdtutor.descent.minimise import Minimum
from cdtutor.descent.polynomial import Polynomial
from cdtutor.descent.restriction import Candidate
from cdtutor.descent.rules import slopes
from cdtutor.descent.search import Search, curvature
from cdtutor.documents.lines import Math, Row
from cdtutor.documents.maths import Maths, Side, side
from cdtutor.notation.numbers import Number, is_finite, is_rounded
from cdtutor.notation.numerals import Numerals
from cdtutor.notation.printer import ATOM, SUM, Text
from cdtutor.notation.tree import ALPHA, Node

_MOST_CANDIDATES = 11


class Step:
    """Search `number` of the round that is labelled `round`."""

    def __init__(self, maths: Maths, search: Search, number: int, round: int) -> None:
        self.m = m = maths
        self.search = search
        self.number = number
        self.round = round
        self.phi, self.choice, self.line = search.phi, search.choice, search.phi.line
        self.reason = self.choice.reason
        self.printer = m.printer_for(search.start, search.point or ())
        self.meaning = m.problem.alpha
        self.variable = Math(m.names[search.direction]) if m.problem.along_axes else None
        if self.meaning == "none":
            self.printer = type(self.printer)(self.printer.numerals, m.problem.variables[search.direction])
        self.alpha = self.printer.name(ALPHA)
        self.letter = Math(self.alpha)

    def value(self, number: Number) -> Side:
        return self.m.number(number, self.printer)

    def fixed(self) -> list[Math]:
        pairs = enumerate(zip(self.m.names, self.search.start, strict=True))
        return [self.m.equation(name, self.value(x)) for i, (name, x) in pairs if i != self.search.direction]

    def gradient(self) -> Math:
        """What the greedy rule compares."""
        return Math(self.m.coordinates([abs(s) for s in slopes(self.m.problem, self.search.start)], self.printer).text)

    @cached_property
    def _arguments(self) -> tuple[list[Text], bool]:
        printer = self.printer
        printer.rounded = False
        texts = [
            printer.number(x)
            if not d
            else (self.alpha, ATOM)
            if d == 1 and not x
            else (printer.joined([*([printer.number(x)[0]] if x else []), printer.term(d, self.alpha)]), SUM)
            for x, d in zip(self.line.origin, self.line.direction, strict=True)
        ]
        return texts, not printer.rounded

    def _name(self, order: int = 0, at: str | None = None) -> str:
        """φ(α), φ′(α) or φ″(α). With no α, they are f(x₁, 1) and its partial derivatives."""
        if self.meaning != "none":
            return f"{self.m.phi}{self.printer.primes(order)}({at or self.alpha})"
        if order:
            return self.printer.derivative("f", ALPHA, order)
        return self.m.of("f", ", ".join(text for text, _ in self._arguments[0]))

    def symbol(self, order: int = 0) -> Math:
        return Math(self._name(order))

    def restriction(self) -> list[Row]:
        m, printer, f = self.m, self.printer, self.m.problem.objective
        arguments, exact = self._arguments
        call = Side(m.of("f", ", ".join([text for text, _ in arguments])), exact)
        printer.rounded = not exact
        given = dict(zip(f.variables, arguments, strict=True)) | {
            name: printer.number(x) for name, x in f.values.items()
        }
        sides = [Side(printer.put_in(f.typed, given), not printer.rounded), self._collected(0)]
        return m.rows(m.links(call, *sides) if self.meaning == "none" else m.links(self._name(), call, *sides))

    def _collected(self, order: int, piece: Node | None = None) -> Side:
        phi, printer = self.phi, self.printer
        if isinstance(phi, Polynomial):
            printer.rounded = False
            return Side(printer.polynomial(phi.coefficients(order)), not printer.rounded)
        return self.m.formula(phi.collected(piece, order), printer)

    @cached_property
    def has_kinks(self) -> bool:
        return isinstance(self.phi, General) and len({piece.curve.node for piece in self.phi.pieces}) > 1

    def derivative(self) -> list[Row]:
        """φ′(α) = … = 0 ⟹ α = …, as far as that is so."""
        phi, m = self.phi, self.m
        piece = phi.pieces[0].curve.node if isinstance(phi, General) and phi.pieces else None
        links = m.links(self._name(1), self._collected(1, piece))
        if self.roots:
            links.append("= 0")
        if len(self.roots) == 1:
            links.append(f"{m.sign('⟹')} {self._place(self.roots[0])}")
        return m.rows(links)

    @cached_property
    def roots(self) -> list[Candidate]:
        """The stationary points to show. A parabola has its vertex, even beyond a bound."""
        if not isinstance(self.choice, Minimum):
            return []
        if self.reason == "parabola":
            return [Candidate(self.choice.alpha, None, "stationary")]
        if isinstance(self.phi, Polynomial) and curvature(self.phi) > 0:
            return [Candidate(self.phi.vertex, None, "stationary")]
        return [c for c in self._all_candidates if c.kind == "stationary"]

    @property
    def vertex_outside(self) -> bool:
        return len(self.roots) == 1 and not self.line.low <= self.roots[0].alpha <= self.line.high

    def _exactly(self, value: Number, closed: Node | None) -> list[Side]:
        return [*([self.m.formula(closed, self.m.exactly)] if closed else []), self.value(value)]

    def _place(self, candidate: Candidate) -> Math:
        return self.m.equation(self.alpha, *self._exactly(candidate.alpha, candidate.closed))

    def minimiser(self) -> Math:
        chosen = Candidate(self.choice.alpha, None, "", getattr(self.choice, "closed", None))
        return self._place(chosen)

    def curvature(self) -> Math:
        return Math(" ".join([*self.m.links(self._name(2), self.value(curvature(self.phi))), self.m.sign(">"), "0"]))

    def feasible(self) -> Math | None:
        low, high = self.line.low, self.line.high
        return self.m.range(low, self.alpha, high) if is_finite(low) or is_finite(high) else None

    def formula_step(self) -> dict[str, Math]:
        """t = −gᵢ/Qᵢᵢ, and the decrease gᵢ²/(2Qᵢᵢ)."""
        m, printer, index = self.m, self.printer, self.search.direction + 1
        g, q = self.phi.slope(self.line.here), curvature(self.phi)
        slope, bend = (
            m.indexed("g", index),
            m.indexed("Q", f"{index}{index}" if index < 10 or not m.latex else f"{index},{index}"),
        )
        step = printer.minus + printer.fraction((slope, ATOM), (bend, ATOM))[0]
        fall = printer.fraction((printer.raised(slope, ("2", ATOM)), ATOM), ("2" + bend, SUM))[0]
        return {
            "slope": m.equation(slope, self.value(g)),
            "curvature": m.equation(bend, self.value(q)),
            "step": m.equation("t", Side(step), self.value(self.choice.alpha)),
            "decrease": m.equation(fall, self.value(g * g / (2 * q))),
        }

    @cached_property
    def _all_candidates(self) -> list[Candidate]:
        survey = self.choice.survey if isinstance(self.choice, Minimum) else None
        return [c for part in (survey.parts if survey else ()) for c in part if c.kind != "probe"]

    @property
    def is_only_candidate(self) -> bool:
        """One stationary point, with φ rising for ever on both sides."""
        others = [c for c in self._all_candidates if c.kind != "stationary"]
        return (
            len(self.roots) == 1
            and len(others) == 2
            and all(c.kind == "limit" and c.height == float("inf") for c in others)
        )

    @property
    def is_partial(self) -> bool:
        """Whether φ has more stationary points than the table may list."""
        survey = getattr(self.choice, "survey", None)
        hidden = survey and (survey.floor is not None or any(c.kind == "probe" for part in survey.parts for c in part))
        return bool(hidden) or len(self._all_candidates) > _MOST_CANDIDATES

    @property
    def is_tied(self) -> bool:
        return isinstance(self.choice, Minimum) and self.choice.is_tied

    @property
    def is_numerical(self) -> bool:
        chosen = getattr(self.choice, "chosen", None)
        exact_start = self.search.start_is_exact
        return bool(
            chosen
            and chosen.kind != "limit"
            and is_rounded(chosen.alpha)
            and not chosen.closed
            and exact_start
            and not self.search.shortened
        )

    def candidates(self) -> list[tuple[Math, str, Math]]:
        chosen = getattr(self.choice, "chosen", None)
        shown = sorted(self._all_candidates, key=lambda c: (c is not chosen, abs(c.alpha - self.line.here)))[
            :_MOST_CANDIDATES
        ]
        return [
            (self._cell(c), c.kind, self._height(c.height, c.kind == "limit"))
            for c in self._all_candidates
            if any(c is s for s in shown)
        ]

    def _cell(self, candidate: Candidate) -> Math:
        if candidate.kind != "limit":
            return self._in_cell(*self._exactly(candidate.alpha, candidate.closed))
        survey = getattr(self.choice, "survey", None)
        opens = survey is not None and any(part[0] is candidate for part in survey.parts)
        text = self._exactly(candidate.alpha, candidate.closed)[0].text
        if is_finite(candidate.alpha):
            mark = "+" if opens else "-"
            text += f"^{{{mark}}}" if self.m.latex else {"+": "⁺", "-": "⁻"}[mark]
        return Math(f"{self.m.sign('→')} {text}")

    def _in_cell(self, *sides: Side) -> Math:
        text = self.m.equation(*sides)
        return text if sides[0].exact else Math(f"{self.m.sign('≈')} {text}")

    def _height(self, height: Number, is_limit: bool = False) -> Math:
        value = self.value(self.phi.value(height))
        return Math(f"{self.m.sign('→')} {value.text}") if is_limit else self._in_cell(value)

    def end(self) -> Math:
        """Where φ goes on falling."""
        assert isinstance(self.choice, Minimum)
        chosen = self.choice.chosen
        return Math(f"{self.alpha} {self._cell(chosen)}" if chosen else self.alpha)

    def pieces(self) -> list[tuple[Math, Math, Math]]:
        assert isinstance(self.phi, General)
        return [
            (
                self.m.range(piece.low.value, self.alpha, piece.high.value, "<"),
                *(self._in_cell(self._collected(order, piece.curve.node)) for order in (0, 1)),
            )  # type: ignore[misc]
            for piece in self.phi.pieces
        ]

    def threshold(self) -> dict[str, Math] | None:
        found = self.phi.soft_threshold() if isinstance(self.phi, General) else None
        if found is None or self.feasible():
            return None
        kink, centre, pull = (self.value(x) for x in found)
        printer, above = self.printer, found[1] >= found[0]
        moved = printer.joined([centre.text, printer.minus + pull.text if above else pull.text])
        formula = Side(
            printer.call("max" if above else "min", f"{moved}, {kink.text}")[0],
            kink.exact and centre.exact and pull.exact,
        )
        result = self.m.equation(self.alpha, formula, self.value(self.choice.alpha))
        return {"kink": Math(kink.text), "centre": Math(centre.text), "pull": Math(pull.text), "result": result}

    def golden(self) -> dict[str, object]:
        choice = self.choice
        assert isinstance(choice, GoldenSection)
        fixed = self.m.printer(Numerals(0, self.m.options.digits, padded=True))
        minus = fixed.minus

        def cell(value: Number) -> Math:
            return Math(fixed.number(value)[0])

        def probe(alpha: Number, height: Number) -> list[Math]:
            return [cell(alpha), cell(self.phi.value(height))]

        def interval(ends: tuple[Number, Number]) -> Math:
            return Math(f"[{self.m.coordinates(ends, self.m.decimals).text}]")

        return {
            "probes": [probe(*p) for p in choice.probes],
            "bracket": interval(choice.bracket),
            "head": [Math(text) for text in ("a", "b", "p", self._at("p"), "q", self._at("q"))],
            "rows": [[cell(row.low), cell(row.high), *probe(*row.left), *probe(*row.right)] for row in choice.rows],
            "rule": {
                "left": Math(f"p = b {minus} 0.618(b {minus} a)"),
                "right": Math(f"q = a + 0.618(b {minus} a)"),
                "p": Math("p"),
                "lower": Math("[a, q]"),
                "upper": Math("[p, b]"),
            },
            "last": interval(choice.last),
        }

    def _at(self, letter: str) -> str:
        return "f" if self.meaning == "none" else self._name(0, letter)

    def lipschitz(self) -> dict[str, object]:
        step, m, printer = self.choice, self.m, self.printer
        assert isinstance(step, LipschitzStep)
        slope, constant = (m.indexed(letter, self.search.direction + 1) for letter in "gL")

        def formula() -> str:
            share = printer.fraction(printer.number(step.slope), printer.number(step.constant))[0]
            return printer.joined([printer.number(self.line.here)[0], printer.minus + share])

        return {
            "slope": m.equation(slope, self.value(step.slope)),
            "constant": m.equation(constant, self.value(step.constant)),
            "rows": m.rows(m.links(self.alpha, side(printer, formula), self.value(step.unclipped))),
        }

    def point(self) -> Math:
        m, search = self.m, self.search
        assert search.point is not None
        sides = [m.vector(search.point, self.printer)]
        if self.meaning == "step":
            sides.insert(
                0, Side(f"{m.label(self.number - 1, self.round)} + {self.alpha} {m.indexed('S', search.direction + 1)}")
            )
        return m.equation(m.label(self.number, self.round), *sides)

    def f(self) -> Math:
        m, search = self.m, self.search
        closed = m.problem.objective.closed_value(search.point) if is_rounded(search.value) else None
        return m.equation(f"f({m.label(self.number, self.round)})", *self._exactly(search.value, closed))
