from pathlib import Path
from typing import Any

import click

from cdtutor.cli import shared


@click.command(cls=shared.TakesFormula)
@click.argument("source", metavar="FORMULA|FILE", required=False)
@shared.problem_flags
@shared.selection_flags
@shared.output_flag
@shared.format_flags
@shared.working_flags
@click.option("--figures", is_flag=True, help="Add the contours, φ and the error.")
@shared.encoding_flag
def solve(source: str | None, output: Path | None, **flags: Any) -> None:
    """Write the worked solution of a problem, or the answer key of a set.

    \b
    cdtutor solve "x1^2+2x2^2-4x1-2x1x2" --start 1,1 --eps 0.01
    cdtutor solve problem.toml -o answer.tex --lang zh
    """
    if flags["marks"] and "=" not in flags["marks"] and source is None:
        source, flags["marks"] = flags["marks"], ""  # solve --marks problem.toml
    options = shared.take_options(flags, output, "markdown", marks=flags["marks"] is not None)
    shared.needs_file(options, output)
    problems = shared.load_problems(source, flags)

    from cdtutor.descent import solve as descent
    from cdtutor.documents.render import AnswerKey, build

    solutions = descent.solve_all(problems)
    record = AnswerKey(problems, solutions) if problems.is_set else solutions[0]
    shared.deliver(build(record, options, output), output, shared.sources(source))
