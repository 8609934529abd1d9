from dataclasses import replace
from pathlib import Path
from typing import Any

import click

from cdtutor.cli import shared
from cdtutor.errors import InputError


@click.command()
@click.argument("source", metavar="[FILE]", type=shared.FILE, required=False)
@click.option("--copy", type=click.Choice(("student", "teacher")), help="Room to work (student), or solutions.")
@click.option("--roster", type=shared.FILE, help="Print each student's name on their sheet.")
@shared.problem_flags
@shared.selection_flags
@shared.output_flag
@shared.format_flag("moodle")
@shared.style_flags
@shared.working_flags
@click.option("--figures", is_flag=True, help="Add figures to the solutions of exercises too.")
@shared.encoding_flag
def handout(source: Path | None, copy: str | None, roster: Path | None, output: Path | None, **flags: Any) -> None:
    """Write a lecture handout, exercise sheets or a Moodle quiz. With no FILE, a complete lecture.

    \b
    cdtutor handout -o lecture.pdf --lang zh
    cdtutor handout set.toml -o sheets.pdf
    cdtutor handout set.toml -o key.pdf --copy teacher
    cdtutor handout set.toml -o quiz.xml --format moodle
    """
    lang = flags["lang"]
    if is_quiz := (flags["format"] or (output and output.suffix.lower())) in ("moodle", ".xml"):
        flags["format"] = "html"  # which its questions are written in
    options = shared.take_options(flags, output, "markdown")
    if options.format == "json":
        raise InputError("handout.not-json")
    shared.needs_file(options, output)

    from cdtutor.documents.render import write
    from cdtutor.grading.sites import read_roster
    from cdtutor.handouts.handout import Handout
    from cdtutor.handouts.plan import Plan
    from cdtutor.handouts.quiz import moodle_quiz

    keys = shared.problem_keys(flags)
    plan = Plan.load(source, flags["encoding"], keys, shared.selection(flags)) if source else Plan.from_table({}, keys)
    if copy == "student" and not source:
        plan = replace(plan, sections=tuple(name for name in plan.sections if name != "answers"))
    copy = copy or ("student" if plan.problems else None)
    students = plan.problems.students if plan.problems else []
    names = read_roster(roster, flags["encoding"], students) if roster else dict[str, str]()
    if roster and not names.keys() & students:
        raise InputError("handout.roster").at(file=str(roster))
    options = replace(options, lang=lang or plan.language or "en")
    if not is_quiz:
        document = write(lambda writer: Handout(writer, plan, copy, names).document(), options, output)
    elif source and plan.problems:
        document = moodle_quiz(plan.problems, plan.title or source.stem, options)
    else:
        raise InputError("sites:quiz.no-problems")
    shared.deliver(document, output, shared.sources(source, roster))
