"""Each method on a quadratic, in plain fractions and independent of the solver, as the point after each search."""

from fractions import Fraction
from itertools import count, pairwise


def dot(a, b):
    return sum(x * y for x, y in zip(a, b, strict=True))


def plus(x, t, d):
    return tuple(xi + t * di for xi, di in zip(x, d, strict=True))


def gradient_of(f, x):
    return tuple(dot(row, x) - b for row, b in zip(f.q, f.b, strict=True))


def lowest(f, x, d):
    curvature = dot(d, [dot(row, d) for row in f.q])
    return plus(x, -Fraction(dot(gradient_of(f, x), d)) / curvature, d) if curvature else x


def steepest(f, x):
    while True:
        yield (x := lowest(f, x, gradient_of(f, x)))


def gradient(f, x, step, halving=False):
    while True:
        g = gradient_of(f, x)
        while halving and any(g) and f(plus(x, -step, g)) >= f(x):
            step /= 2
        yield (x := plus(x, -step, g))


def newton(f, x):
    rows = [[*map(Fraction, row), Fraction(b)] for row, b in zip(f.q, f.b, strict=True)]
    for i in range(len(rows)):
        pivot = [entry / rows[i][i] for entry in rows[i]]
        rows = [pivot if j == i else plus(row, -row[i], pivot) for j, row in enumerate(rows)]
    while True:
        yield tuple(row[-1] for row in rows)


def conjugate(f, x):
    d = before = (0,) * len(x)
    for k in count():
        g = gradient_of(f, x)
        beta = Fraction(dot(g, g)) / dot(before, before) if k % len(x) and any(before) else 0
        d, before = plus([-gi for gi in g], beta, d), g
        yield (x := lowest(f, x, d))


def powell(f, x, rounds, basic=False):
    directions = [tuple(int(i == j) for j in range(len(x))) for i in range(len(x))]
    for _ in range(rounds):
        points = [x]
        for d in directions:
            points.append(x := lowest(f, x, d))
            yield x
        new = plus(x, -1, points[0])
        falls = [f(a) - f(b) for a, b in pairwise(points)]
        f0, f2, f3, fall = f(points[0]), f(x), f(plus(x, 1, new)), max(falls)
        passes = f3 < f0 and (f0 - 2 * f2 + f3) * (f0 - f2 - fall) ** 2 < fall * (f0 - f3) ** 2 / 2
        if any(new) and (basic or passes):
            del directions[0 if basic else falls.index(fall)]
            directions.append(new)
            yield (x := lowest(f, x, new))
        elif f3 < f2:
            x = plus(x, 1, new)
