"""python -m tests.benchmarks [peers methods solving formats lasso checking grading handins handouts page desk]

Prints the tables of docs/performance.md. Inputs are drawn afresh on each run. Memory is read as on Linux.
"""

import sys
from fractions import Fraction
from pathlib import Path
from random import Random
from shutil import which
from statistics import median
from tempfile import TemporaryDirectory

from sympy import Rational

from cdtutor import Problem, render, save, solve
from cdtutor.documents.options import SUFFIXES
from cdtutor.notation.latex import LatexPrinter
from cdtutor.problems.keys import KEYS
from tests.benchmarks import desk as desk_benchmark
from tests.benchmarks import lasso as lasso_benchmark
from tests.benchmarks import page as page_benchmark
from tests.benchmarks.checking import checking, homework
from tests.benchmarks.handins import handins
from tests.benchmarks.handouts import handouts
from tests.benchmarks.measuring import busy, cdtutor, process, seconds, server
from tests.benchmarks.peers import METHODS, SCRIPT, maxima_seconds, sympy_script
from tests.descent.examples import EXAMPLES
from tests.quadratics import draw

random = Random()
EXAMPLE = ("x1^2+2x2^2-4x1-2x1x2", "--start", "1,1", "--eps", "0.01")
KINDS = {
    "quadratic": "{a}x^2 + {b}y^2 + xy - {c}x",
    "quartic": "(x-{a})^4 + (x-{b}y)^2 + y/{c}",
    "rational": "{a}xy + {b}/x + {c}/y",
    "exponential": "e^(x/{a}-y) + e^(y-{b}) + (x-{c})^2/4",
    "logarithm": "{a}x ln x + {b}y ln y + (x+y-{c})^2",
    "root": "sqrt({a}+(x-y)^2) + sqrt({b}+x^2) + (y-{c})^2/9",
    "wave": "sin({a}x+y) + cos(x-{b}y) + (x^2+y^2)/{c}",
    "lasso": "(x+y-{a})^2 + (x-{b}y)^2 + |x|/{c} + |y|/2",
    "hinge": "[{a}-x-y]_+^2 + [x-{b}y]_+ + (x^2+y^2)/{c}",
    "logistic": "ln(1+e^({a}-x-y)) + ln(1+e^(x-{b}y)) + (x^2+y^2)/{c}",
}


def table(*head):
    print(f"\n| {' | '.join(head)} |\n|{'---|' * len(head)}")


def row(*cells):
    print(f"| {' | '.join(map(str, cells))} |", flush=True)


def ms(*times):
    return " / ".join(f"{1000 * t:.2f}" if t < 0.01 else f"{1000 * t:.0f}" for t in times)


def flags(keys):
    return [part for key, value in keys.items() for part in (f"--{key}", value)]


def quadratic(f, rounds):
    return {"objective": f.text, "start": ",".join(map(str, f.start)), "rounds": rounds, "eps": "1e-100"}


def derive(problem):
    printer = LatexPrinter()
    for search in solve(problem).searches:
        printer.polynomial(search.phi.coefficients())
        printer.polynomial(search.phi.coefficients(1))
        printer.number(search.alpha)


def peers(folder):
    script = sympy_script()
    steps = (
        lambda f: script(f.text, f.names, f.start, 8),
        lambda f: render(solve(Problem.parse(f.text, start=f.start, rounds=8))),
        lambda f: render(solve(Problem.parse(**quadratic(f, 8)))),
    )
    table("Eight rounds, ms", "SymPy script", "Whole solution", "Ratio", "With convergence checks", "Ratio")
    wholes = {}
    for size in (2, 3):
        # In turns, so that a change in the machine's speed falls on all.
        turns = [[busy(step, [draw(random, size) for _ in range(20)]) for step in steps] for _ in range(9)]
        plain, wholes[size], checked = map(median, zip(*turns, strict=True))
        ratios = [(ms(own), f"{plain / own:.1f}") for own in (wholes[size], checked)]
        row(f"{size} variables", ms(plain), *ratios[0], *ratios[1])
    table("Eight rounds, ms", "Maxima", "Derivation", "Ratio", "Ratio to the whole solution")
    for size, whole in wholes.items() if which("maxima") else ():
        batches = ([draw(random, size) for _ in range(200)] for _ in range(9))
        turns = [
            (maxima_seconds(fs, 8), busy(derive, [Problem.parse(**quadratic(f, 8)) for f in fs])) for fs in batches
        ]
        maxima, own = map(median, zip(*turns, strict=True))
        row(f"{size} variables", ms(maxima), ms(own), f"{maxima / own:.1f}", f"{maxima / whole:.1f}")
    (folder / "plain.py").write_text(SCRIPT + 'print(derive("x1**2+2*x2**2-4*x1-2*x1*x2", ["x1", "x2"], [1, 1], 8))')
    commands = ([folder / "plain.py"], ["-m", "cdtutor", "solve", *EXAMPLE])
    turns = [[process(sys.executable, *command, processor=True) for command in commands] for _ in range(15)]
    (plain, _), (ours, memory) = (sorted(runs)[7] for runs in zip(*turns, strict=True))
    table("Whole run of the README's example", "SymPy script, ms", "cdtutor, ms", "Ratio", "MB")
    row("from a cold start", ms(plain), ms(ours), f"{ours / plain:.2f}", f"{memory:.0f}")


def methods(folder):
    script = sympy_script(METHODS)
    sys.set_int_max_str_digits(0)  # the script never stops being exact
    table("Eight rounds in 2 / 3 variables, ms", "SymPy script", "Whole solution", "Ratio")
    for method in KEYS["method"].choices[1:]:
        step = {"step": Fraction(1, 20)} if method == "gradient" else {}
        steps = (
            lambda f, method=method: script(method, f.text, f.names, f.start, 8, Rational(1, 20)),
            lambda f, keys={"method": method, **step}: render(
                solve(Problem.parse(f.text, start=f.start, rounds=8, **keys))
            ),
        )
        medians = []
        for size in (2, 3):
            turns = [[busy(step, [draw(random, size) for _ in range(8)]) for step in steps] for _ in range(5)]
            medians.append(list(map(median, zip(*turns, strict=True))))
        plain, ours = zip(*medians, strict=True)
        row(method, ms(*plain), ms(*ours), " / ".join(f"{a / b:.1f}" for a, b in medians))


def solving(folder):
    table("Solve, 4 / 40 rounds, ms", "API", "Command line", "Page, with its figure")
    with server() as (post, _):
        for kind, formula in KINDS.items():

            def fresh(rounds, formula=formula):
                numbers = dict(zip("abc", random.sample(range(2, 8), 3), strict=True))
                return {"objective": formula.format(**numbers), "start": "1,2", "rounds": rounds}

            api = [
                seconds(lambda keys: render(solve(Problem.parse(**keys))), [fresh(n) for _ in range(5)])
                for n in (4, 40)
            ]
            page = [seconds(lambda keys: post("/api/solve", keys), [fresh(n) for _ in range(3)]) for n in (4, 40)]
            row(kind, ms(*api), ms(*(cdtutor("solve", *flags(fresh(n)))[0] for n in (4, 40))), ms(*page))
    times = {
        name: seconds(lambda keys: render(solve(Problem.parse(**keys))), [keys]) for name, (keys, _) in EXAMPLES.items()
    }
    table("Large runs", "Seconds", "MB")
    row(
        f"slowest of the {len(times)} test examples ({max(times, key=times.get)}), warm",
        f"{max(times.values()):.2f}",
        "",
    )
    valley = {"objective": "x^2+1.9999xy+y^2", "start": "0,2"}
    runs = {"20 variables, 100 rounds": quadratic(draw(random, 20), 100) | {"eps": None}} | {
        f"{n:,} rounds": valley | {"rounds": n} for n in (1000, 10_000)
    }
    for name, keys in runs.items():
        for format in ("markdown", "json"):
            wall, memory = cdtutor("solve", *flags({k: v for k, v in keys.items() if v}), "--format", format)
            row(f"{name}, {format}", f"{wall:.2f}", f"{memory:.0f}")


def formats(folder):
    table("Format, 8 / 80 rounds in full, ms", "API", "Command line", "Page download (default detail)")
    with server() as (post, _):
        for format, suffix in SUFFIXES.items():
            file, sizes = (
                folder / f"a{suffix}",
                [[quadratic(draw(random, 2), n) | {"eps": None} for _ in range(3)] for n in (8, 80)],
            )
            api = [
                seconds(lambda keys, file=file: save(solve(Problem.parse(**keys)), file, detail="all"), size)
                for size in sizes
            ]
            command = [
                cdtutor("solve", *flags({k: v for k, v in size[0].items() if v}), "--detail", "all", "-o", file)[0]
                for size in sizes
            ]
            page = [
                seconds(lambda keys, format=format: post("/download", keys | {"format": format}), size)
                for size in sizes
            ]
            row(format, ms(*api), ms(*command), ms(*page))


def grading(folder):
    table("Grade", "Seconds", "MB, largest process")
    f = draw(random, 2)
    keys = quadratic(f, 2)
    for count in (300, 3000):
        (class_folder := folder / str(count)).mkdir()
        for student in range(count):
            (class_folder / f"{student}.txt").write_text(homework(f, 2), "utf-8")
        wall, memory = cdtutor("grade", f.text, class_folder, "-o", folder / f"marks{count}", *flags(keys)[2:])
        row(f"{count:,} students", f"{wall:.1f}", f"{memory:.0f}")


def lasso(folder):
    print()
    lasso_benchmark.main()


def page(folder):
    print()
    page_benchmark.main()


def desk(folder):
    desk_benchmark.graded(folder)
    desk_benchmark.desk(folder)


if __name__ == "__main__":
    for part in (peers, methods, solving, formats, lasso, checking, grading, handins, handouts, page, desk):
        if part.__name__ in sys.argv or not sys.argv[1:]:
            with TemporaryDirectory() as name:
                part(Path(name))
