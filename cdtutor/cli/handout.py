from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from cdtutor import files
from cdtutor.cli import shared
from cdtutor.documents.options import SLIDES, SUFFIXES, Options
from cdtutor.errors import InputError

if TYPE_CHECKING:
    from cdtutor.grading.roster import Roster
    from cdtutor.handouts.plan import Plan

_OWN_FORMATS = {".xml": "moodle", ".pptx": "pptx"}


@click.command()
@click.argument("source", metavar="[FILE]", type=shared.FILE, required=False)
@click.option(
    "--copy",
    type=click.Choice(("student", "teacher", "key")),
    help="Room to work (student), solutions (teacher), or a row of results for each student and question (key).",
)
@click.option("--roster", type=shared.FILE, help="Print each student's name on their sheet.")
@click.option("--slides", is_flag=True, help="A deck: PDF, Beamer or PowerPoint, by the suffix of -o.")
@click.option("--split", is_flag=True, help="A file for each student, in the zip or the folder -o.")
@click.option("--sections", metavar="idea,example,lasso", help="The sections, in order, or all.")
@shared.problem_flags
@shared.selection_flags
@shared.output_flag
@shared.format_flag(*_OWN_FORMATS.values())
@shared.style_flags
@shared.working_flags
@click.option("--figures", is_flag=True, help="Add figures to the solutions of exercises too.")
@shared.encoding_flag
def handout(
    source: Path | None, copy: str | None, roster: Path | None, slides: bool, split: bool, output: Path | None,
    **flags: Any,
) -> None:  # fmt: skip
    """Write a lecture handout, slides, exercise sheets or a Moodle quiz. With no FILE, a complete lecture.

    \b
    cdtutor handout -o lecture.pdf --lang zh
    cdtutor handout --slides -o lecture.pptx
    cdtutor handout set.toml -o sheets.pdf
    cdtutor handout set.toml -o key.pdf --copy key
    cdtutor handout set.toml --roster class.csv --split -o sheets.zip
    cdtutor handout set.toml -o quiz.xml --format moodle
    """
    lang = flags["lang"]
    options = _options(flags, output, slides, split)
    slides = slides or options.format == "pptx"
    if slides + split + (copy == "key") + (options.format == "moodle") > 1:
        raise InputError("lecture:fault.one-kind")

    from cdtutor.documents.render import figures_name, write
    from cdtutor.handouts.handout import Handout

    plan = _plan(source, flags, copy)
    options = replace(options, lang=lang or plan.language or "en")
    copy = copy or ("student" if plan.problems else None)
    names, inputs = _roster(roster, plan, flags["encoding"]), shared.sources(source, roster)
    if split and output:
        return _split(plan, copy, names, options, output, inputs)
    if slides:
        from cdtutor.handouts.deck import Deck

        written = Handout(deck := Deck(options, figures_name(options, output)), plan, copy, names or {})
        written.body()
        document = deck.whole(written.title, written.byline)
    elif options.format != "moodle":
        document = write(lambda writer: Handout(writer, plan, copy, names or {}).document(), options, output)
    elif source and plan.problems:
        from cdtutor.handouts.quiz import moodle_quiz

        document = moodle_quiz(plan.problems, plan.title or source.stem, options)
    else:
        raise InputError("sites:quiz.no-problems")
    shared.deliver(document, output, inputs)


def _options(flags: dict[str, Any], output: Path | None, slides: bool, split: bool) -> Options:
    suffix = output.suffix.lower() if output else ""
    if split and (not output or suffix in (*SUFFIXES.values(), *_OWN_FORMATS)):
        raise InputError("lecture:fault.split-where")
    format = flags["format"] or _OWN_FORMATS.get(suffix, "")
    if format in _OWN_FORMATS.values():
        flags["format"] = None
        options = replace(shared.take_options(flags, None, "markdown"), format=format)
    else:
        options = shared.take_options(flags, None if split else output, "pdf" if slides or split else "markdown")
    if options.format == "json":
        raise InputError("handout.not-json")
    if slides and (not output or options.format not in SLIDES):
        raise InputError("lecture:fault.slides")
    shared.needs_file(options, output)
    return options


def _plan(source: Path | None, flags: dict[str, Any], copy: str | None) -> Plan:
    from cdtutor.handouts.plan import Plan

    keys = shared.problem_keys(flags) | ({"sections": flags["sections"]} if flags["sections"] else {})
    if source:
        return Plan.load(source, flags["encoding"], keys, shared.selection(flags))
    plan = Plan.from_table({}, keys)
    hides_answers = copy == "student" and not flags["sections"]
    return replace(plan, sections=tuple(name for name in plan.sections if name != "answers")) if hides_answers else plan


def _roster(path: Path | None, plan: Plan, encoding: str | None) -> Roster | None:
    if path is None:
        return None
    from cdtutor.grading.sites import read_roster

    students = plan.problems.students if plan.problems else []
    roster = read_roster(path, encoding, students)
    if students and roster.keys().isdisjoint(students):
        raise InputError("handout.roster").at(file=str(path))
    return roster


def _split(
    plan: Plan, copy: str | None, roster: Roster | None, options: Options, output: Path, inputs: list[Path]
) -> None:
    from cdtutor.documents.render import figures_name, finished
    from cdtutor.documents.writing.writer import Writer
    from cdtutor.documents.writing.zipped import zipped
    from cdtutor.grading.sites import file_names
    from cdtutor.handouts.handout import Handout

    name = ("solution" if copy == "teacher" else "sheet") + SUFFIXES[options.format]
    written = Handout(Writer(options, figures_name(options, Path(name))), plan, copy, roster or {})
    if not written.students:
        raise InputError("lecture:fault.split-whose")
    names, documents = file_names(roster, written.students, name), finished(written.writer, list(written.sheets()))
    members = {names[student]: each.content for student, each in zip(written.students, documents, strict=True)}
    members |= documents[0].attachments  # which they share
    if output.suffix.lower() == ".zip":
        files.write(output, zipped(members), inputs)
    else:
        for file, content in members.items():
            files.write(output / file, content, inputs)
