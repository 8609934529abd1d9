import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import click

from cdtutor.cli import shared
from cdtutor.wording import catalogue


@click.command(cls=shared.TakesFormula)
@click.argument("source", metavar="FORMULA|FILE")
@click.argument("submissions", type=shared.FILE)
@click.option("-o", "--output", type=shared.FILE, default="marks", help="The folder for the results (marks).")
@click.option("--roster", type=shared.FILE, help="The class list: your course site's, or your own.")
@click.option("--column", metavar="HEADING", help="The column of that list which takes the marks.")
@click.option("--out-of", type=click.FloatRange(0.01, 10**6), metavar="N", help="Full marks (the list's, or 100).")
@click.option("--overrides", type=shared.FILE, help="Your corrections (overrides.csv in the output folder).")
@click.option("--same-homework", is_flag=True, help="Grade into the folder even if it seems to be another homework's.")
@click.option("--timeout", type=click.FloatRange(0.01, 3600), default=20, help="Seconds for each file (20).")
@shared.problem_flags
@shared.format_flags
@shared.encoding_flag
def grade(
    source: str,
    submissions: Path,
    output: Path,
    roster: Path | None,
    overrides: Path | None,
    same_homework: bool,
    timeout: float,
    out_of: float | None,
    column: str | None,
    **flags: Any,
) -> None:
    """Grade a folder or zip of submissions: a gradebook, feedback, a class summary, and the files to upload.

    \b
    cdtutor grade set.toml submissions/ -o marks/ --roster class.csv
    cdtutor grade set.toml download.zip --roster worksheet.csv
    """
    options = shared.take_options(flags, None, "markdown")
    problems = shared.load_problems(source, flags)

    from cdtutor.grading import grade as grading
    from cdtutor.grading.course import Job
    from cdtutor.grading.student import GRADED, Task
    from cdtutor.problems.labels import some

    def progress(tasks: list[Task]) -> Iterator[Task]:
        with click.progressbar(tasks, show_pos=True, file=sys.stderr, hidden=not sys.stderr.isatty()) as bar:
            yield from bar

    job = Job(
        problems,
        submissions,
        output,
        options,
        roster,
        overrides,
        flags["encoding"],
        timeout,
        tuple(shared.sources(source)),
        same_homework,
        out_of,
        column,
    )
    rows, edits, notes = grading.grade(job, progress)
    words, graded = catalogue(options.lang, "grading"), sum(row.status == GRADED for row in rows)
    click.echo(words["done"].format(graded=graded, doubtful=len(rows) - graded, folder=output))
    for note in notes:
        click.echo(note.reason(options.lang))
    for key, names in (("folder.left", edits.left), ("folder.moved", edits.moved)):
        if names:
            click.echo(words[key].format(files=some(names), folder=edits.to))
