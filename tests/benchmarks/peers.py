"""What cdtutor is timed against: the SymPy script that a teacher would write, and Maxima."""

import re
import shutil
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

_MAXIMA = """
display2d: false$
derive(f, names, point) := block([phi, slope, fixed],
  for k thru {rounds} do for i thru length(point) do (
    fixed: makelist(names[j] = if j = i then alpha else point[j], j, 1, length(point)),
    phi: expand(subst(fixed, f)), slope: diff(phi, alpha), point[i]: rhs(first(solve(slope, alpha))),
    tex1(phi), tex1(slope), tex1(point[i])))$
problems: [{problems}]$
derive(problems[1][1], problems[1][2], copylist(problems[1][3]))$
began: elapsed_real_time()$
for p in problems do derive(p[1], p[2], p[3])$
print("seconds", float(elapsed_real_time() - began))$
"""


def sympy_script():
    namespace = {}
    exec(SCRIPT, namespace)
    return namespace["derive"]


def maxima_seconds(quadratics, rounds):
    """The mean for one problem, timed inside Maxima, in the best of five runs. None if it is not installed."""
    if not shutil.which("maxima"):
        return None
    problems = ", ".join(f"[{f.text}, [{', '.join(f.names)}], {f.start}]" for f in quadratics)
    source = _MAXIMA.format(rounds=rounds, problems=problems)
    outputs = (subprocess.check_output(["maxima", "--very-quiet"], input=source, text=True) for _ in range(5))
    return min(float(re.search(r"seconds\s+([0-9.]+)", output)[1]) for output in outputs) / len(quadratics)
