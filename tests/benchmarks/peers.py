"""What cdtutor is timed against: the SymPy script that a teacher would write, and Maxima."""

import re
import subprocess

SCRIPT = """
import sympy

def derive(text, names, start, rounds):
    variables, alpha = sympy.symbols(names), sympy.Symbol("alpha")
    f, point, lines = sympy.sympify(text), [sympy.Rational(x) for x in start], []
    for _ in range(rounds):
        for i in range(len(point)):
            phi = sympy.expand(f.subs(dict(zip(variables, [*point[:i], alpha, *point[i + 1 :]]))))
            slope = sympy.diff(phi, alpha)
            point[i] = sympy.solve(slope, alpha)[0]
            lines += [sympy.latex(phi), sympy.latex(slope), sympy.latex(point[i])]
    return lines
"""

METHODS = """
import sympy

def derive(method, text, names, start, rounds, step):
    variables, alpha = sympy.symbols(names), sympy.Symbol("alpha")
    f, x, lines = sympy.sympify(text), sympy.Matrix(start), []
    n = len(variables)

    def at(expression, point):
        return expression.subs(dict(zip(variables, point)))

    def show(value):
        lines.append(sympy.latex(value))
        return value

    def search(x, d):
        phi = show(sympy.expand(at(f, x + alpha * d)))
        roots = sympy.solve(show(sympy.diff(phi, alpha)), alpha)
        return show(x + show(roots[0] if roots else 0) * d)

    directions = [sympy.eye(n)[:, i] for i in range(n)]
    if not method.startswith("powell"):
        gradient = show(sympy.Matrix([f]).jacobian(variables).T)
    if method == "newton":
        hessian = show(sympy.hessian(f, variables))
    for k in range(rounds):
        if method.startswith("powell"):
            points, values = [x], [at(f, x)]
            for d in directions:
                points.append(x := search(x, d))
                values.append(show(at(f, x)))
            new, dropped = x - points[0], 0
            if method == "powell" and any(new):
                falls = [show(a - b) for a, b in zip(values, values[1:])]
                f0, f2, f3, fall = values[0], values[-1], show(at(f, show(x + new))), max(falls)
                if f3 < f0 and show((f0 - 2 * f2 + f3) * (f0 - f2 - fall) ** 2) < show(fall * (f0 - f3) ** 2 / 2):
                    dropped = falls.index(fall)
                else:
                    x, new = x + new if f3 < f2 else x, 0 * new
            if any(new):
                del directions[dropped]
                directions.append(show(new))
                x = search(x, new)
        elif any(g := show(at(gradient, x))):
            if method == "gradient":
                x = show(x - step * g)
            elif method == "newton":
                x = show(x + show(show(at(hessian, x)).solve(-g)))
            else:
                beta = show(g.dot(g) / before.dot(before)) if method == "conjugate" and k % n else 0
                d, before = show(-g + beta * d if beta else -g), g
                x = search(x, d)
        show(at(f, x))
        show((x - points[0] if method.startswith("powell") else at(gradient, x)).evalf().norm())
    return lines
"""

_MAXIMA = """
display2d: false$
derive(f, names, point) := block([phi, slope, fixed],
  for k thru {rounds} do for i thru length(point) do (
    fixed: makelist(names[j] = if j = i then alpha else point[j], j, 1, length(point)),
    phi: expand(subst(fixed, f)), slope: diff(phi, alpha), point[i]: rhs(first(solve(slope, alpha))),
    tex1(phi), tex1(slope), tex1(point[i])))$
problems: [{problems}]$
derive(problems[1][1], problems[1][2], copylist(problems[1][3]))$
began: elapsed_run_time()$
for p in problems do derive(p[1], p[2], p[3])$
print("seconds", float(elapsed_run_time() - began))$
"""


def sympy_script(source=SCRIPT):
    namespace = {}
    exec(source, namespace)
    return namespace["derive"]


def maxima_seconds(quadratics, rounds):
    """The mean for one problem, in processor time, taken inside Maxima."""
    problems = ", ".join(f"[{f.text}, [{', '.join(f.names)}], {f.start}]" for f in quadratics)
    source = _MAXIMA.format(rounds=rounds, problems=problems)
    output = subprocess.check_output(["maxima", "--very-quiet"], input=source, text=True)
    return float(re.search(r"seconds\s+([0-9.]+)", output)[1]) / len(quadratics)
