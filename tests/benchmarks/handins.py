"""python -m tests.benchmarks.handins

Checks a ten-page PDF, and grades a class of 300 PDFs, Word files and notebooks. The work is drawn afresh on each run.
"""

import csv
import json
from collections import Counter
from fractions import Fraction
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

import pypdfium2

from cdtutor.pandoc import pandoc
from tests.benchmarks.measuring import cdtutor
from tests.handins.typesetting import HAND, by_typst
from tests.marking.students import Student
from tests.quadratics import draw

random = Random()
PROSE = "We hold the other coordinates fixed, and look for the least value along the line that is left. " * 3


def work(f, rounds):
    """As Markdown, with a paragraph of prose for each round. Half of the students make a slip."""
    student = Student(random, f, "latex", 4, False, random.choice([None, random.randint(1, 20)]))
    student.hand = HAND | {"test": f"{HAND['test']}\n{PROSE}"}
    return student.work(rounds, Fraction(1, 10**100)).replace("\n", "\n\n")


def saved(markdown, ending):
    if ending == "pdf":
        return by_typst(pandoc(markdown.encode(), "--to=typst").decode())
    if ending == "docx":
        return pandoc(markdown.encode(), "--to=docx", "--output=-")
    cells = [{"cell_type": "markdown", "source": part} for part in markdown.split("\n\n")]
    return json.dumps({"cells": cells}).encode()


def problem(f, rounds):
    return f.text, "--start", ",".join(map(str, f.start)), "--rounds", rounds, "--eps", "1e-100"


def handins(folder):
    print("\n| Hand-ins | Seconds | MB |\n|---|---|---|")
    f = draw(random, 2)
    pdfs = ((rounds, saved(work(f, rounds), "pdf")) for rounds in range(15, 40))
    rounds, pdf = next((rounds, pdf) for rounds, pdf in pdfs if len(pypdfium2.PdfDocument(pdf)) >= 10)
    (folder / "long.pdf").write_bytes(pdf)
    for title, output in (("", "a.txt"), (", to its marked pages", "a.pdf")):
        time, memory = cdtutor("check", *problem(f, rounds), folder / "long.pdf", "-o", folder / output, repeat=5)
        print(f"| Check a ten-page PDF{title} | {time:.2f} | {memory:.0f} |", flush=True)
    (folder / "class").mkdir()
    for number in range(300):
        ending = ("pdf", "docx", "ipynb")[number % 3]
        (folder / f"class/{number:04}.{ending}").write_bytes(saved(work(f, 3), ending))
    time, memory = cdtutor("grade", *problem(f, 3), folder / "class", "-o", folder / "marks")
    with (folder / "marks/gradebook.csv").open(encoding="utf-8-sig") as gradebook:
        graded = Counter(row["status"] for row in csv.DictReader(gradebook))["graded"]
    print(f"| Grade 300 PDFs, Word files and notebooks ({graded} `graded`) | {time:.1f} | {memory:.0f} |")


if __name__ == "__main__":
    with TemporaryDirectory() as name:
        handins(Path(name))
