"""python -m tests.benchmarks.handouts

Writes the lecture, its slides, and a class's sheets and keys. The variants and examples are drawn afresh on each run.
"""

from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

from tests.benchmarks.measuring import cdtutor
from tests.quadratics import draw

random = Random()


def lectures(folder):
    for suffix in ("pdf", "docx", "tex", "html"):
        yield f"The lecture as .{suffix}", ("handout", "-o", f"notes.{suffix}")
    yield "The lecture in Chinese as .pdf", ("handout", "--lang", "zh", "-o", "notes.pdf")
    for suffix in ("pdf", "pptx", "tex"):
        yield f"Its slides as .{suffix} (goal: 5 s)", ("handout", "--slides", "-o", f"slides.{suffix}")
    everything = ("handout", "--slides", "--sections", "all", "--lang", "zh", "-o", "slides.pdf")
    yield "Slides of every section, in Chinese", everything
    for count in (1, 10):
        examples = (draw(random, 2) for _ in range(count))
        tables = (f'[[example]]\nobjective = "{f.text}"\nstart = "{",".join(map(str, f.start))}"\n' for f in examples)
        (folder / "own.toml").write_text("".join(tables))
        yield f"Slides of your own examples: {count}", ("handout", "own.toml", "--slides", "-o", "slides.pdf")


def sheets(count):
    variants = f"{count}.toml"
    seed = random.randrange(10**6)
    jobs = {
        "generate": ("generate", "--count", count, "--questions", 2, "--seed", seed, "-o", variants),
        "the answer key as .md": ("solve", variants, "-o", "key.md"),
        "the marker's key as .pdf": ("handout", variants, "--copy", "key", "-o", "key.pdf"),
        "the sheets as one .pdf": ("handout", variants, "-o", "sheets.pdf"),
        "a .pdf for each (goal for 120: 20 s, 400 MB)": ("handout", variants, "--split", "-o", "sheets.zip"),
        "a .docx for each": ("handout", variants, "--split", "--format", "docx", "-o", "sheets.zip"),
    }
    return ((f"{count} students, two questions: {name}", arguments) for name, arguments in jobs.items())


def handouts(folder):
    print("\n| Handouts | Seconds | MB |\n|---|---|---|")
    for jobs in (lectures(folder), sheets(12), sheets(120)):
        for name, arguments in jobs:
            time, memory = cdtutor(*arguments, cwd=folder)
            print(f"| {name} | {time:.1f} | {memory:.0f} |", flush=True)


if __name__ == "__main__":
    with TemporaryDirectory() as name:
        handouts(Path(name))
