"""python -m tests.benchmarks.checking [api]

Checks short calculations, half of them with a slip, and whole reports up to the size limit. All are drawn afresh.
"""

import json
import sys
from fractions import Fraction
from pathlib import Path
from random import Random
from statistics import median
from tempfile import TemporaryDirectory
from time import process_time

from cdtutor import Problem, check
from tests.benchmarks.measuring import cdtutor, seconds, server
from tests.marking import methods
from tests.marking.properties import CODE
from tests.marking.students import Student
from tests.quadratics import draw

random = Random()
PROSE = "The method needs no gradient, and each of its searches is over one variable alone, which keeps it simple."


def homework(f, rounds):
    hand = random.choice(["plain", "latex", "report", "chinese"])
    slip = random.randint(1, 8) if random.random() < 0.5 else None
    student = Student(random, f, hand, random.choice([None, 4]) if rounds < 5 else 8, False, slip)
    return student.work(rounds, Fraction(1, 10**100))


def keys_of(f, rounds):
    return {"objective": f.text, "start": ",".join(map(str, f.start)), "rounds": rounds, "eps": "1e-100"}


def report(f, lines):
    """Five rounds, and then prose, code, the table of the run and another method's work, over and over."""
    table = Student(random, f, "table", 6, True, None).work(5, Fraction(1, 10**100))
    parts = [homework(f, 5)]
    while sum(part.count("\n") + 2 for part in parts) < lines:
        other = methods.Student(random, draw(random, 2)).work("gradient")
        parts += ["## Discussion", *[PROSE] * 8, f"```python\n{CODE}\n```", table, "## Another method", other]
    return "\n\n".join(parts)


def processor_seconds(keys, text):
    began = process_time()
    check(Problem.parse(**keys), text)
    return process_time() - began


def through_the_api():
    print("\n| Check, from Python | Processor ms | Goal |\n|---|---|---|")
    for rounds, goal in ((2, 10), (20, "")):
        cases = [(keys_of(f := draw(random, 2), rounds), homework(f, rounds)) for _ in range(200 // rounds)]
        print(f"| {rounds} rounds | {1000 * median(processor_seconds(*case) for case in cases):.1f} | {goal} |")
    for lines, count, goal in ((1000, 5, 500), (4000, 1, ""), (16_000, 1, "")):
        cases = [(keys_of(f := draw(random, 2), 5), report(f, lines)) for _ in range(count)]
        time, size = median(processor_seconds(*case) for case in cases), len(cases[0][1].encode())
        print(f"| A report of {lines:,} lines, {size / 1000:.0f} kB | {1000 * time:.0f} | {goal} |", flush=True)


def through_the_interfaces(folder):
    print("\n| Check | Command line, ms | MB | Page, ms |\n|---|---|---|---|")
    for name, rounds, write in (("2 rounds", 2, homework), ("1,000 lines", 5, lambda f, _: report(f, 1000))):
        cases = [(keys_of(f := draw(random, 2), rounds), write(f, rounds)) for _ in range(9)]
        (folder / "problem.toml").write_text(
            "".join(f"{k} = {json.dumps(v)}\n" for k, v in cases[0][0].items()), "utf-8"
        )
        (folder / "work.md").write_text(cases[0][1], "utf-8")
        wall, memory = cdtutor("check", folder / "problem.toml", folder / "work.md", repeat=3)
        with server() as (post, _):
            page = seconds(lambda case: post("/api/check", case[0] | {"text": case[1]}), cases)
        print(f"| {name} | {1000 * wall:.0f} | {memory:.0f} | {1000 * page:.0f} |", flush=True)


def checking(folder):
    through_the_api()
    through_the_interfaces(folder)


if __name__ == "__main__":
    with TemporaryDirectory() as name:
        through_the_api() if "api" in sys.argv else checking(Path(name))
