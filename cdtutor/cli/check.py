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

    With several questions, each part of the work goes to the question that it answers.
    Exits with 0 if it is right and complete, and 1 if not.

    \b
    cdtutor check problem.toml homework.md
    cdtutor check "x^2+xy+y^2" --start 0,2 --rounds 2 -
    """
    options = shared.take_options(flags, output, "text")
    shared.needs_file(options, output)

    from concurrent.futures import ThreadPoolExecutor

    from cdtutor.handins import reading

    data = sys.stdin.buffer.read(files.MAX_FILE_BYTES) if work == "-" else files.read_bytes(Path(work))
    with ThreadPoolExecutor(1) as pool:  # another process reads a PDF or a Word file while SymPy loads
        blocks = pool.submit(reading.read, data, work, flags["encoding"])
        questions = shared.load_problems(source, flags).of_one_student()

        from cdtutor.documents.render import build
        from cdtutor.grading import student
        from cdtutor.grading.script import Answer
        from cdtutor.marking import check as marking

    try:
        pdf = data if reading.format_of(data, work) == "pdf" else None
        answers = Answer(work, blocks.result(), pdf).divided("", questions)
    except InputError as error:
        raise error.at(file=work) from None
    marked = {id: (answer, marking.check(questions[id], answer.blocks)) for id, answer in answers.items()}
    reports = [report for _, report in marked.values()]
    if len(questions) == 1:
        document = student.with_pages(build(reports[0], options, output), marked.values(), options)
    else:
        scores = {id: None if report.unmarked else report.score for id, (_, report) in marked.items()}
        document = student.feedback(student.Row("", scores=dict.fromkeys(questions, 0.0) | scores), marked, {}, options)
    shared.deliver(document, output, [*shared.sources(source), Path(work)])
    sys.exit(0 if len(reports) == len(questions) and all(report.correct for report in reports) else 1)
