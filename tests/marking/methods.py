"""Simulated students of the other methods and of problems given as data. They do not use the solver."""

from fractions import Fraction
from operator import mul

METHODS = ("steepest", "gradient", "newton", "conjugate", "powell-basic", "matrix", "lasso")


def dot(u, v):
    return sum(map(mul, u, v, strict=True))


class Student:
    """Each result goes through `write`, where the one slip may fall. The work goes on from what was written."""

    def __init__(self, random, f, slip=None):
        self.random, self.f, self.slip = random, f, slip
        self.lines, self.chances, self.slip_line = [], 0, None
        self.keys = {"objective": f.text, "start": f.start, "rounds": 2}

    def write(self, label, value):
        numbers = list(value) if isinstance(value, list) else [value]
        self.chances += 1
        if self.chances == self.slip:
            numbers[self.random.randrange(len(numbers))] += self.random.choice([1, -1, 2, Fraction(1, 2)])
            self.slip_line = len(self.lines) + 1
        shown = ", ".join(map(str, numbers))
        self.lines.append(f"{label} = ({shown})" if isinstance(value, list) else f"{label} = {shown}")
        return numbers if isinstance(value, list) else numbers[0]

    def gradient(self, x):
        return [dot(row, x) - b for row, b in zip(self.f.q, self.f.b, strict=True)]

    def search(self, x, d, k):
        bend = dot(d, [dot(row, d) for row in self.f.q])
        alpha = self.write(f"alpha{k}", -dot(self.gradient(x), d) / bend)
        return self.write(f"X{k + 1}", [xi + alpha * di for xi, di in zip(x, d, strict=True)])

    def work(self, method):
        """Raises ZeroDivisionError if the run reaches the minimum early."""
        self.keys |= {"method": method} if method not in ("matrix", "lasso") else {}
        getattr(self, method.replace("-", "_") + "_run")([Fraction(x) for x in self.f.start])
        return "\n".join(self.lines)

    def steepest_run(self, x):
        for k in range(2):
            x = self.search(x, [-g for g in self.write(f"g{k}", self.gradient(x))], k)

    def gradient_run(self, x):
        self.keys["step"] = "1/10"
        for k in range(2):
            g = self.write(f"∇f(X{k})", self.gradient(x))
            x = self.write(f"X{k + 1}", [xi - gi / 10 for xi, gi in zip(x, g, strict=True)])
            self.write(f"f(X{k + 1})", self.f(x))

    def newton_run(self, x):
        self.keys["rounds"] = 1
        (a, b), (_, c) = self.f.q
        g = self.write("g0", self.gradient(x))
        self.lines.append(f"H = [[{a}, {b}], [{b}, {c}]]")
        d = self.write("d0", [(b * g[1] - c * g[0]) / (a * c - b * b), (b * g[0] - a * g[1]) / (a * c - b * b)])
        self.write("X1", [xi + di for xi, di in zip(x, d, strict=True)])

    def conjugate_run(self, x):
        first = self.write("g0", self.gradient(x))
        d = self.write("d0", [-g for g in first])
        x = self.search(x, d, 0)
        second = self.write("g1", self.gradient(x))
        beta = self.write("beta0", dot(second, second) / dot(first, first))
        self.search(x, self.write("d1", [beta * di - g for di, g in zip(d, second, strict=True)]), 1)

    def powell_basic_run(self, x):
        self.keys["rounds"] = 1
        end = self.search(self.search(x, [1, 0], 0), [0, 1], 1)
        self.search(end, self.write("S", [new - old for new, old in zip(end, x, strict=True)]), 2)

    def matrix_run(self, x, penalty=0):
        q, b = self.f.q, self.f.b
        objective = "1/2 x^T Q x - b^T x" + " + lambda ||x||_1" * bool(penalty)
        self.keys |= {"objective": objective, "parameters": {"Q": q, "b": b} | ({"lambda": penalty} if penalty else {})}
        for i in (0, 1, 0, 1):
            rho = b[i] - q[i][1 - i] * x[1 - i]
            pull = f"{b[i]} - ({q[i][1 - i]})*({x[1 - i]})"
            shrunk = max(abs(rho) - penalty, Fraction(0)) * (1 if rho > 0 else -1)
            formula = f"S({pull}, {penalty})" if penalty else f"({pull})"
            x[i] = self.write(f"x{i + 1} = {formula}/{q[i][i]}", shrunk / q[i][i])

    def lasso_run(self, x):
        self.matrix_run(x, penalty=1)
