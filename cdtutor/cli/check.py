import sys
from pathlib import Path
from typing import Any

import click

from cdtutor import files
from cdtutor.cli import shared
from cdtutor.errors import InputError


@click.command(cls=shared.TakesFormula)
@click.argument("source", metavar="FORMULA|FILE")
@click.argument("work", metavar="WORK")
@shared.problem_flags
@shared.selection_flags
@shared.output_flag
@shared.format_flags
@shared.working_flags
@click.option("--hint", is_flag=True, help="Only the first mistake's place and kind, and no right values.")
@shared.encoding_flag
def check(source: str, work: str, output: Path | None, **flags: Any) -> None:
    """Check a hand calculation as it was written. WORK is a file, or - for standard input.

    Exits with 0 if it is right and complete, and 1 if not.

    \b
    cdtutor check problem.toml homework.md
    cdtutor check "x^2+xy+y^2" --start 0,2 --rounds 2 -
    """
    options = shared.take_options(flags, output, "text")
    shared.needs_file(options, output)
    problem = shared.load_problems(source, flags).only()

    from cdtutor.documents.render import build
    from cdtutor.marking import check as marking
    from cdtutor.marking.submission import text_of

    data = sys.stdin.buffer.read(files.MAX_FILE_BYTES) if work == "-" else files.read_bytes(Path(work))
    try:
        text = text_of(data, work, flags["encoding"])
        marking.check_size(text)
    except InputError as error:
        raise error.at(file=work) from None
    report = marking.check(problem, text)
    shared.deliver(build(report, options, output), output, [*shared.sources(source), Path(work)])
    sys.exit(0 if report.correct else 1)
