"""Random positive definite quadratics, and Gauss–Seidel on plain fractions, independent of the solver."""

from dataclasses import dataclass
from fractions import Fraction


@dataclass
class Quadratic:
    """f(x) = ½xᵀQx − bᵀx + c."""

    q: list
    b: list
    c: int
    start: list

    @property
    def names(self):
        return [f"x{i + 1}" for i in range(len(self.b))]

    @property
    def text(self):
        terms = []
        for i, x in enumerate(self.names):
            terms.append(f"{self.q[i][i] // 2:+}*{x}^2")
            terms += [f"{self.q[i][j]:+}*{x}*{self.names[j]}" for j in range(i + 1, len(self.b)) if self.q[i][j]]
        terms += [f"{-b:+}*{x}" for b, x in zip(self.b, self.names, strict=True) if b]
        return "".join([*terms, f"{self.c:+}" if self.c else ""]).removeprefix("+")

    def __call__(self, x):
        quadratic = sum(x[i] * entry * x[j] for i, row in enumerate(self.q) for j, entry in enumerate(row))
        return Fraction(quadratic) / 2 - sum(b * xi for b, xi in zip(self.b, x, strict=True)) + self.c

    def along(self, x, i, origin=0):
        """The coefficients of f with origin + α in place i."""
        at = [self([*x[:i], origin + alpha, *x[i + 1 :]]) for alpha in (-1, 0, 1)]
        return [(at[0] + at[2]) / 2 - at[1], (at[2] - at[0]) / 2, at[1]]

    def gauss_seidel(self, rounds):
        x = [Fraction(value) for value in self.start]
        for _ in range(rounds):
            for i, row in enumerate(self.q):
                x[i] = (self.b[i] - sum(row[j] * x[j] for j in range(len(x)) if j != i)) / Fraction(row[i])
                yield tuple(x)


def draw(random, size):
    q = [[0] * size for _ in range(size)]
    for i in range(size):
        for j in range(i):
            q[i][j] = q[j][i] = random.choice([-3, -2, -1, 1, 2, 3])
    for i in range(size):
        q[i][i] = 2 * (sum(map(abs, q[i])) // 2 + random.randint(1, 3))
    start = [random.choice([-4, -3, -2, -1, 1, 2, 3, 5]) for _ in range(size)]
    return Quadratic(q, [random.randint(-9, 9) for _ in range(size)], random.randint(-5, 5), start)
