"""python -m tests.benchmarks.lasso [COLUMNS [ROWS]]

Ten rounds of a lasso on random data with two decimals: each stage in one process, and then whole commands.
All in processor time.
"""

import sys
import tempfile
from itertools import pairwise
from pathlib import Path
from random import Random
from statistics import median
from time import process_time

from cdtutor import Problem, render, solve
from tests.benchmarks.measuring import cdtutor

OBJECTIVE = "1/2 ||y - A w||^2 + lambda ||w||_1"


def data(random, columns, rows):
    a = [[round(random.gauss(0, 1), 2) for _ in range(columns)] for _ in range(rows)]
    weights = [random.choice((0, 0, random.uniform(-3, 3))) for _ in range(columns)]
    y = [round(sum(x * w for x, w in zip(row, weights, strict=True)) + random.gauss(0, 0.5), 2) for row in a]
    return {"A": a, "y": y, "lambda": 5}


def stages(parameters):
    times = [process_time()]
    problem = Problem.parse(OBJECTIVE, parameters=parameters, start=0, rounds=10)
    times.append(process_time())
    solution = solve(problem)
    times.append(process_time())
    assert solution.analysis.optimum
    times.append(process_time())
    render(solution, format="markdown")
    times.append(process_time())
    return [after - before for before, after in pairwise(times)]


def main(columns=20, rows=50):
    random = Random()
    runs = [stages(data(random, columns, rows)) for _ in range(5)]
    for name, times in zip(("read", "solve", "analyse", "Markdown"), zip(*runs, strict=True), strict=True):
        print(f"{name:12}{median(times):6.2f} s")
    with tempfile.TemporaryDirectory() as folder:
        lines = [f"parameters.{name} = {value}" for name, value in data(random, columns, rows).items()]
        Path(folder, "lasso.toml").write_text(
            "\n".join([f'objective = "{OBJECTIVE}"', "start = 0", "rounds = 10", *lines])
        )
        for suffix in ("md", "html", "json", "pdf"):
            seconds, megabytes = cdtutor(
                "solve", "lasso.toml", "-o", f"key.{suffix}", cwd=folder, repeat=5, processor=True
            )
            print(f"{'to .' + suffix:12}{seconds:6.2f} s{megabytes:6.0f} MB")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
