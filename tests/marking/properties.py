"""Two ways to change a calculation, each with what must then hold. A function gives None if it does."""

import re
from fractions import Fraction
from random import Random

from cdtutor import check
from cdtutor.handins.blocks import Paragraph
from cdtutor.marking.check import blocks_of
from tests.marking import methods, students
from tests.quadratics import draw

CODE = "def search(x, i):\n    lo, hi = -10, 10\n    x[i] = 0.5 * (lo + hi) + 3\n    return x"
OTHER_TASK = """Task 2. Minimise h(u) = u^2 - 14u + 3 by Newton's method, starting from u = 1.
h'(u) = 2u - 14
h''(u) = 2
u = 1 + 12/2 = 7
The least value is h(7) = -46."""
# A number that is no index, power, label or part of a longer one.
_NUMBER = re.compile(
    r"(?<![\w.^_⁽])(?<![_^][{(])(?<!\^\{\()(?<![0-9],)(?<![A-Z][0-9]\()(?<![A-Z]\()[0-9]+(?:\.[0-9]+)?(?!\w*[_)]\^|[0-9]|[.,][0-9])"
)


def simulated(count):
    """Right work in every hand and by every method, each with its problem's keys."""
    for seed in range(count):
        for kind in (*students.HANDS, *methods.METHODS):
            f = draw(random := Random(f"{kind} {seed}"), 2)
            if kind in students.HANDS:
                student = students.Student(random, f, kind, random.choice([None, 3]), False, None)
                keys = {"objective": f.text, "start": f.start, "rounds": 2, "eps": "1e-6"}
                yield keys, student.work(2, Fraction(1, 10**6))
                continue
            try:
                text = (student := methods.Student(random, f)).work(kind)
            except ZeroDivisionError:
                continue
            yield student.keys, text


def _true_lines(problem, random):
    names, start = problem.variables, [Fraction(x) for x in map(str, problem.start)]
    point, a, b = ", ".join(map(str, start)), random.randint(2, 9), random.randint(2, 9)
    lines = [f"{a} * {b} + 1 = {a * b + 1}", f"(u + {a})^2 = u^2 + {2 * a}u + {a * a}", f"let c = {a}/{b}"]
    lines += [
        "the tolerance must have eps > 0",
        f"if we had started from ({', '.join(['17'] * len(start))}) it would take longer",
    ]
    lines += [f"at the start {names[0]} + {a} = {start[0] + a}"]
    return [*lines, f"we started from ({point})"] if start[1:] else lines


def _gaps(text, report):
    """The lines after which a new one breaks no formula, table or listing."""
    lines = text.split("\n")
    prose = {line.place.line for block in blocks_of(text) if isinstance(block, Paragraph) for line in block.lines}
    chained = {claim.line for claim in report.claims}
    for n in sorted(prose & chained):
        before, after = "\n".join(lines[:n]), next(filter(str.strip, lines[n:]), "")
        is_open = before.count("$$") % 2 or before.count(r"\[") > before.count(r"\]")
        is_open = is_open or before.count(r"\begin") - (r"\begin{document}" in before) > before.count(r"\end")
        is_table = not re.search("[=≈＝]", lines[n - 1]) or re.search(r"[|&\t]", lines[n - 1] + after)
        is_broken = re.search(r"[-+=,，(]\s*$", lines[n - 1]) or re.match(r"\W*?[-+−=≈＝<>⇒]|\s*\\approx", after)
        if not (is_open or is_table or is_broken):
            yield n


def harm_by_insertion(problem, text, report, random):
    """A true line, a program or another task never adds a `wrong`, and never lowers the score."""
    lines = text.split("\n")
    gaps, end = list(_gaps(text, report)), next((n for n, s in enumerate(lines) if r"\end{document}" in s), len(lines))
    extra = random.choice([*_true_lines(problem, random), f"\n{CODE}\n", f"\n{OTHER_TASK}\n"])
    n = random.choice(gaps) if gaps and OTHER_TASK not in extra else end
    changed = check(problem, new := "\n".join([*lines[:n], extra, *lines[n:]]))
    added = extra.count("\n") + 1
    allowed = {claim.line + added * (claim.line > n) for claim in report.mistakes}
    is_harmed = {claim.line for claim in changed.mistakes} - allowed or changed.score < report.score
    return (n + 1, new) if is_harmed else None


def slip_let_through(problem, text, report, random):
    """Change a number in a ticked claim, perhaps to one that is true elsewhere: the work is then not `correct`."""
    lines, everywhere = text.split("\n"), _NUMBER.findall(text)
    places = list(dict.fromkeys(_ticked_numbers(lines, report)))
    if not report.correct or not places:
        return None
    n, start, end = random.choice(places)
    old = lines[n - 1][start:end]
    others = [each for each in everywhere if abs(float(each) - float(old)) > max(float(old) / 4, 0.6)]
    number = random.choice(others) if others and random.random() < 0.5 else f"{float(old) * 2 + 3:g}"
    lines[n - 1] = lines[n - 1][:start] + number + lines[n - 1][end:]
    new = "\n".join(lines)
    return (n, new) if check(problem, new).correct else None


def _ticked_numbers(lines, report):
    """Those in the mathematics that was ticked. The rest of a line may be a label or a sentence."""
    for claim in report.claims:
        line = lines[claim.line - 1]
        for side in claim.sides if claim.verdict == "right" else ():
            if line.count(side) == 1:
                start = line.index(side)
                yield from ((claim.line, *match.span()) for match in _NUMBER.finditer(line, start, start + len(side)))
