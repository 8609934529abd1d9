"""Two homeworks, work on each, and what grading leaves behind."""

import csv
from pathlib import Path

PROBLEM = 'objective = "x1^2+2x2^2-4x1-2x1x2"\nstart = [1, 1]\nrounds = 1\n'
RIGHT = "2x1 - 6 = 0, x1 = 3\n4x2 - 6 = 0, x2 = 1.5\n"
STALE = "2x1 - 6 = 0, x1 = 3\n4x2 - 2 = 0, x2 = 0.5\n"
NEXT = 'objective = "x^2+xy+y^2"\nstart = [0, 2]\nrounds = 1\n'
SECOND = "2x + 2 = 0, x = -1\n2y - 1 = 0, y = 0.5\n"
TWO = f"[[problem]]\n{PROBLEM}[[problem]]\n{NEXT}"


def gradebook(*columns):
    with Path("marks/gradebook.csv").open(encoding="utf-8-sig", newline="") as file:
        return [tuple(row[column] for column in columns) for row in csv.DictReader(file)]


def contents(folder="marks"):
    return {
        path.relative_to(folder).as_posix(): path.read_bytes() for path in Path(folder).rglob("*") if path.is_file()
    }
