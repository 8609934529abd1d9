"""The account of a search whose φ is no parabola: its pieces, its stationary points and its table of candidates."""

from cdtutor.descent.linesearch.minimise import Minimum
from cdtutor.descent.linesearch.piecewise import Piecewise
from cdtutor.descent.linesearch.polynomial import Polynomial
from cdtutor.descent.linesearch.restriction import Candidate, Survey
from cdtutor.descent.linesearch.search import curvature
from cdtutor.documents.working.steps import Step
from cdtutor.documents.writing.lines import Math, Row
from cdtutor.notation.numbers import INFINITY, all_exact, is_finite, is_rounded

_MOST_ROWS = 11


class Comparison:
    def __init__(self, step: Step) -> None:
        assert isinstance(step.choice, Minimum)
        self.step, self.m, self.phi, self.choice = step, step.m, step.phi, step.choice
        self._minimised = -self.phi if self.m.problem.maximise else self.phi
        self.survey = self.choice.survey or Survey(())
        stations = [candidate for part in self.survey.parts for candidate in part]
        self.listed = [candidate for candidate in stations if candidate.height is not None]
        self.is_partial = self.survey.floor is not None or len(stations) > min(len(self.listed), _MOST_ROWS)
        self.pieces = self.phi.pieces if isinstance(self.phi, Piecewise) else []
        has_unseen_kinks = isinstance(self.phi, Piecewise) and self.phi.has_kink and not self.phi.has_all_pieces
        self.has_kinks = len({piece.curve.node for piece in self.pieces}) > (0 if has_unseen_kinks else 1)
        # A parabola has its vertex, even beyond a bound.
        is_parabola = isinstance(self.phi, Polynomial) and curvature(self._minimised) > 0
        vertex = (
            [Candidate(self.phi.vertex, None, "stationary")] if is_parabola and isinstance(self.phi, Polynomial) else []
        )
        self.roots = vertex or [candidate for candidate in self.listed if candidate.kind == "stationary"]
        self.vertex_outside = bool(vertex) and not step.line.low <= vertex[0].alpha <= step.line.high
        self._has_all_roots = bool(vertex) or (self.survey.has_all_roots and not step.feasible())

    @property
    def opening(self) -> str:
        """The sentence before φ′. That it has no zero is said only where that was shown."""
        if self.roots:
            return "differentiate"
        if self.survey.has_all_roots:
            return "no-root-inside" if self.step.feasible() else "no-root"
        return "derivative"

    @property
    def verdict(self) -> str:
        """The sentence that says why α is taken."""
        reason = self.choice.reason
        if reason in ("lowest", "downhill") and self.is_only_candidate:
            return "only"
        return f"{reason}-allowed" if reason in ("lowest", "convex") and self.step.feasible() else reason

    @property
    def is_plain(self) -> bool:
        """Whether that needs no table."""
        return self.verdict == "only" or (self.choice.reason == "convex" and not self.has_kinks)

    @property
    def is_only_candidate(self) -> bool:
        """One stationary point, with φ rising for ever on both sides."""
        ends = [(c.kind, c.height) for c in self.listed if c.kind != "stationary"]
        return len(self.roots) == 1 and ends == [("limit", INFINITY)] * 2 and self._has_all_roots

    @property
    def is_numerical(self) -> bool:
        chosen, search = self.choice.chosen, self.step.search
        is_root = chosen is not None and chosen.kind != "bound" and is_rounded(chosen.alpha) and not chosen.closed
        return is_root and all_exact(search.start)

    def _place(self, candidate: Candidate) -> list[str]:
        return self.m.with_closed_form(candidate.alpha, candidate.closed, self.step.printer)

    def derivative(self) -> list[Row]:
        """φ′(α) = … = 0 ⟹ α = …, as far as that is so."""
        m, step = self.m, self.step
        links = m.links(step.symbol(1), step.collected(1, self.pieces[0].curve.node if self.pieces else None))
        links += ["= 0"] * bool(self.roots)
        if len(self.roots) == 1 and self._has_all_roots:
            links.append(f"{m.sign('⟹')} {m.equation(step.alpha, *self._place(self.roots[0]))}")
        return m.rows(links)

    def candidates(self) -> list[tuple[Math, str, Math]]:
        here, chosen = self.step.line.here, self.choice.chosen
        shown = set(map(id, sorted(self.listed, key=lambda c: (c is not chosen, abs(c.alpha - here)))[:_MOST_ROWS]))
        return [(self._cell(c), c.kind, self._value(c)) for c in self.listed if id(c) in shown]

    def _cell(self, candidate: Candidate) -> Math:
        if candidate.kind != "limit":
            return self.m.alone(*self._place(candidate))
        text = self._place(candidate)[0]
        if is_finite(candidate.alpha):
            side = "+" if any(part[0] is candidate for part in self.survey.parts) else "-"
            text += f"^{{{side}}}" if self.m.latex else {"+": "⁺", "-": "⁻"}[side]
        return Math(f"{self.m.sign('→')} {text}")

    def _value(self, candidate: Candidate) -> Math:
        text = self.step.value(self.step.at_height(candidate.height))
        return Math(f"{self.m.sign('→')} {text}") if candidate.kind == "limit" else self.m.alone(text)

    def end(self) -> Math:
        """Where φ goes on falling."""
        chosen = self.choice.chosen
        return Math(f"{self.step.alpha} {self._cell(chosen)}" if chosen else self.step.alpha)

    def piece_rows(self) -> list[list[Math]]:
        m, step = self.m, self.step
        return [
            [
                m.range(piece.low.value, step.alpha, piece.high.value, "<"),
                *(m.alone(step.collected(order, piece.curve.node)) for order in (0, 1)),
            ]
            for piece in self.pieces
        ]

    def threshold(self) -> dict[str, Math] | None:
        found = self._minimised.soft_threshold() if isinstance(self._minimised, Piecewise) else None
        if found is None or self.step.feasible():
            return None
        step, printer, above = self.step, self.step.printer, found[1] >= found[0]
        kink, centre, pull = map(step.value, found)
        moved = printer.joined([centre, printer.minus + pull if above else pull])
        formula = printer.call("max" if above else "min", f"{moved}, {kink}")[0]
        result = self.m.equation(step.alpha, formula, step.value(self.choice.alpha))
        return {"kink": Math(kink), "centre": Math(centre), "pull": Math(pull), "result": result}
