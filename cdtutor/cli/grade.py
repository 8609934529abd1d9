import os
import sys
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from cdtutor.cli import shared
from cdtutor.wording import catalogue

if TYPE_CHECKING:
    from cdtutor.grading.course import Job
    from cdtutor.grading.student import Task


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
def grade(output: Path, same_homework: bool, **flags: Any) -> None:
    """Grade a folder or zip of submissions: a gradebook, feedback, a class summary, and the files to upload.

    \b
    cdtutor grade set.toml submissions/ -o marks/ --roster class.csv
    cdtutor grade set.toml download.zip --roster worksheet.csv
    """
    given = {name: str(value) if isinstance(value, Path) else value for name, value in flags.items()}
    command = {"in": _seen_from(output), "flags": {name: value for name, value in given.items() if value is not None}}
    job = replace(job_of(command, output), same_homework=same_homework)

    from cdtutor.grading import grade as grading
    from cdtutor.grading.folder import alone_in

    with alone_in(output):
        published = grading.grade(job, progress)
    click.echo("\n".join(published.sentences(output, job.options.lang)))
    if any(row.needs_look for row in published.rows):
        click.echo(catalogue(job.options.lang, "grading")["review"].format(folder=output))


def job_of(command: dict[str, Any], output: Path) -> Job:
    """The folder's record keeps the `command`, so that the desk grades just as it did."""
    flags = dict(command["flags"])
    options = shared.take_options(flags, None, "markdown")
    problems = shared.load_problems(flags["source"], flags)

    from cdtutor.grading.course import Job

    return Job(
        problems,
        Path(flags["submissions"]),
        output,
        options,
        roster=flags.get("roster") and Path(flags["roster"]),
        overrides=flags.get("overrides") and Path(flags["overrides"]),
        encoding=flags.get("encoding"),
        seconds=flags["timeout"],
        inputs=tuple(shared.sources(flags["source"])),
        out_of=flags.get("out_of"),
        column=flags.get("column"),
        command=command,
    )


def progress(tasks: list[Task]) -> Iterator[Task]:
    with click.progressbar(tasks, show_pos=True, file=sys.stderr, hidden=not sys.stderr.isatty()) as bar:
        yield from bar


def _seen_from(folder: Path) -> str:
    """The working directory, by a path that still holds when the whole course is moved."""
    try:
        return Path(os.path.relpath(Path.cwd(), folder.resolve())).as_posix()
    except ValueError:  # on another drive
        return str(Path.cwd())
