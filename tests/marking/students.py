"""Simulated students. Each writes in one hand, rounds in one way, and makes at most one slip, which they carry on."""

from fractions import Fraction
from math import floor, isqrt

HANDS = {
    "plain": {
        "fix": "fix {fixed}",
        "phi": "phi(a) = {phi}",
        "slope": "phi'(a) = {slope} = 0",
        "root": "so a = {alpha}",
        "point": "X{count} = ({point})",
        "value": "f(X{count}) = {value}",
        "test": "||X{count} - X{before}|| = {norm} {sign} eps",
    },
    "latex": {
        "letter": r"\lambda",
        "step": True,
        "phi": r"\[ \varphi(\lambda) = f({arguments}) = {phi} \]",
        "slope": r"Differentiating, $\frac{{d\varphi}}{{d\lambda}} = {slope}$.",
        "root": r"Hence $\lambda^* = {alpha}$.",
        "point": r"$X_{{{search}}}^{{({round})}} = \begin{{bmatrix}} {column} \end{{bmatrix}}$",
        "test": r"$\lVert X_n^{{({round})}} - X_0^{{({round})}} \rVert \approx {norm} {sign} \varepsilon$",
    },
    "report": {
        "comma": True,
        "letter": None,
        "constant": False,
        "phi": "f({arguments}) = {phi} + C",
        "slope": "∂f/∂{letter} = {slope}",
        "root": "Отсюда {letter} = {alpha}",
        "point": "Получаем точку M{count} = ({point}).",
        "value": "f(M{count}) = {value}",
    },
    "chinese": {
        "letter": "α",
        "phi": "第{round}轮：φ（α）＝{phi}",
        "slope": "令{slope}＝0，",
        "root": "得α＝{alpha}。",
        "point": "新点为［{point}］ᵀ。",
        "test": "位移为{norm}{sign}ε",
    },
    "terse": {"letter": None, "root": "{letter} = {alpha}"},
    "points": {"point": "-> ({point})", "value": "f = {value}"},
    "table": {"row": "{round},{coordinates},{norm},{value}"},
}


class Student:
    """`places` is None for fractions. With a `calculator`, what is rounded on paper is kept whole in it."""

    def __init__(self, random, f, hand, places, calculator, slip):
        self.random, self.f, self.hand = random, f, HANDS[hand]
        self.places, self.calculator, self.slip = places, calculator, slip
        self.lines, self.chances, self.slip_line = [], 0, None

    def rounded(self, value, places=None):
        scale = 10 ** (places or self.places)
        return Fraction(floor(abs(value) * scale + Fraction(1, 2)), scale) * (1 if value > 0 else -1)

    def show(self, value, places=None):
        places = places or self.places
        if not places or (value.denominator == 1 and "row" not in self.hand):
            return str(value)
        text = f"{float(self.rounded(value, places)):.{places}f}"
        return text.replace(".", ",") if self.hand.get("comma") else text

    def keep(self, value):
        """What goes on to the next step."""
        return self.rounded(value) if self.places and not self.calculator else value

    def chance(self, kind):
        """Whether the slip falls here."""
        if kind not in self.hand and "row" not in self.hand:
            return False
        self.chances += 1
        if self.chances == self.slip:
            self.slip_line = len(self.lines) + 1
        return self.chances == self.slip

    def spoil(self, value):
        change = self.random.choice([1, -1, 2, Fraction(1, 2), Fraction(-3, 10), -2 * value if abs(value) > 0.2 else 3])
        return self.rounded(value + change) if self.places else value + change

    def write(self, kind, **slots):
        if kind in self.hand:
            self.lines.append(self.hand[kind].format(**slots))

    def polynomial(self, coefficients, letter):
        powers = [f" {letter}^2", f" {letter}", ""][-len(coefficients) :]
        terms = [(c, power) for c, power in zip(coefficients, powers, strict=True) if c is not None]
        return " ".join(f"{'-' if c < 0 else '+'} {self.show(abs(c))}{power}" for c, power in terms).removeprefix("+ ")

    def search(self, x, i, slots):
        hand, names = self.hand, self.f.names
        letter, origin = hand.get("letter", "a") or names[i], x[i] if hand.get("step") else 0
        separator = "; " if hand.get("comma") else ", "
        self.write("fix", fixed=", ".join(f"{names[j]} = {self.show(x[j])}" for j in range(len(x)) if j != i))
        a, b, c = self.f.along(x, i, origin)
        if "phi" in hand:
            b = self.spoil(b) if self.chance("phi") else b
            free = f"{self.show(origin)} + {letter}" if hand.get("step") else letter
            arguments = separator.join(free if j == i else self.show(x[j]) for j in range(len(x)))
            self.write(
                "phi",
                arguments=arguments,
                phi=self.polynomial([a, b, c if hand.get("constant", True) else None], letter),
                **slots,
            )
            b = self.keep(b)
            b = self.spoil(b) if self.chance("slope") else b
            self.write("slope", letter=letter, slope=self.polynomial([2 * a, b], letter))
        alpha = -b / (2 * a)
        if "root" in hand:
            alpha = self.spoil(alpha) if self.chance("root") else alpha
            self.write("root", letter=letter, alpha=self.show(alpha))
            alpha = self.keep(alpha)
        x[i] = self.spoil(origin + alpha) if self.chance("point") else origin + alpha
        shown = [self.show(value) for value in x]
        self.write("point", point=separator.join(shown), column=r" \\ ".join(shown), **slots)
        x[i] = self.keep(x[i])
        if "value" in hand:
            self.write("value", value=self.show(self.spoil(self.f(x)) if self.chance("value") else self.f(x)), **slots)

    def work(self, rounds, eps):
        x, size = [Fraction(value) for value in self.f.start], len(self.f.start)
        if "row" in self.hand:
            self.lines.append(",".join(["k", *self.f.names, "moved", "objective"]))
        for round in range(1, rounds + 1):
            start = list(x)
            for i in range(size):
                self.search(x, i, {"round": round, "search": i + 1, "count": (round - 1) * size + i + 1})
            square = sum((new - old) ** 2 for new, old in zip(x, start, strict=True))
            norm = Fraction(isqrt(floor(square * 10**60)), 10**30)
            norm = abs(self.spoil(norm)) + Fraction(13, 10) if self.chance("test") else norm
            shown = f"{float(self.rounded(norm, self.places or 4)):.{self.places or 4}f}"
            self.write(
                "test",
                round=round,
                count=round * size,
                before=(round - 1) * size,
                norm=shown,
                sign=">" if norm > eps else "<=",
            )
            if "row" in self.hand:
                value = self.spoil(self.f(x)) if self.chance("value") else self.f(x)
                self.write(
                    "row", round=round, coordinates=",".join(map(self.show, x)), norm=shown, value=self.show(value)
                )
        return "\n".join(self.lines)
