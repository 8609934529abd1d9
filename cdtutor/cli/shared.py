"""The flags that several commands have, and what is done with them."""

from collections.abc import Callable, Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from cdtutor.documents.options import BINARY, NUMBERS, SUFFIXES, Options, format_of
from cdtutor.errors import InputError
from cdtutor.problems.keys import KEYS
from cdtutor.wording import LANGUAGES

if TYPE_CHECKING:
    from cdtutor.documents.render import Document
    from cdtutor.problems.labels import Selection
    from cdtutor.problems.sets import ProblemSet

FILE = click.Path(path_type=Path)


class TakesFormula(click.Command):
    """An argument such as -x^2+y is a formula, not a bundle of short options."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        options = {name: p for p in self.get_params(ctx) if isinstance(p, click.Option) for name in p.opts}
        result, is_value = [], False
        for argument in args:
            formula = (
                not is_value and argument[:1] == "-" and argument[1:2] not in ("", "-") and argument not in options
            )
            result.append(f" {argument}" if formula else argument)
            is_value = not is_value and argument in options and not options[argument].is_flag
        return super().parse_args(ctx, result)


def _together[F: Callable[..., Any]](*options: Callable[[F], F]) -> Callable[[F], F]:
    def decorate(command: F) -> F:
        for option in reversed(options):
            command = option(command)
        return command

    return decorate


def _key_flag[F: Callable[..., Any]](name: str) -> Callable[[F], F]:
    key, flag = KEYS[name], "--" + name.replace("_", "-")
    if name == "strict":
        return click.option("--strict/--no-strict", default=None, help=key.help)
    if name == "marks":
        help = f"{key.help} With solve, it also prints the marks, and needs no value."
        return click.option(flag, metavar=f"[{key.example}]", is_flag=False, flag_value="", default=None, help=help)
    return click.option(flag, metavar="|".join(key.choices) or key.example, help=key.help)


def format_flag[F: Callable[..., Any]](*more: str) -> Callable[[F], F]:
    """`more` are a command's own formats."""
    formats = click.Choice([*SUFFIXES, *more])
    return click.option("--format", type=formats, help="By default, that of the output's suffix.")


def _remember_language(ctx: click.Context, parameter: click.Parameter, lang: str | None) -> str | None:
    ctx.meta["lang"] = lang or "en"
    return lang


lang_flag = click.option("--lang", type=click.Choice(LANGUAGES), callback=_remember_language, help="The language (en).")
encoding_flag = click.option("--encoding", metavar="gbk", help="The encoding of text that is not UTF-8.")
output_flag = click.option("-o", "--output", type=FILE, help="Write to this file, not to the terminal.")
problem_flags = _together(*map(_key_flag, KEYS))
selection_flags = _together(
    click.option("--id", help="From a set, only this question."),
    click.option("--student", help="From a set, only this student's problems."),
)
style_flags = _together(
    lang_flag,
    click.option("--digits", metavar="6", help="Decimal places in a rounded number."),
    click.option("--templates", metavar="DIR", help="A folder of templates that replace ours by name."),
    click.option("--font", metavar="NAME|FILE", help="The font for Chinese in PDF."),
)
format_flags = _together(format_flag(), style_flags)
working_flags = _together(
    click.option("--detail", metavar="N|all", help="How many rounds are written in full."),
    click.option("--numbers", type=click.Choice(NUMBERS), help="Fractions or decimals (auto)."),
    click.option("--unknown", metavar="λ", help="The letter for α."),
    click.option("--first-round", metavar="0|1", help="The number of the first round (1)."),
    click.option("--line-width", metavar="70", help="How many digits fit on a line of mathematics."),
    click.option("--fragment", is_flag=True, help="The body alone, to include in another document."),
)


def take_options(flags: dict[str, Any], output: Path | None, default: str, **extra: Any) -> Options:
    """Remove the document's flags from `flags`, which leaves the problem's."""
    given = {name: flags.pop(name, None) for name in Options.__dataclass_fields__ if name != "marks"}
    given["format"] = given["format"] or (format_of(output) if output and output.suffix else default)
    return Options.parse(**given | extra)


def is_file(source: str) -> bool:
    """A formula never ends in a suffix, and may be too long for a file name."""
    return source.lower().endswith((".toml", ".txt")) or (
        len(source) < 250 and "\0" not in source and Path(source).is_file()
    )


def load_problems(source: str | None, flags: dict[str, Any], *, file: bool = False) -> ProblemSet:
    """From a file or a formula, with the flags on top."""
    from cdtutor.problems.sets import ProblemSet

    keys = problem_keys(flags)
    if source and (file or is_file(source)):
        return ProblemSet.load(source, encoding=flags.get("encoding"), only=selection(flags), **keys)
    return ProblemSet.from_table({"objective": source}, keys, selection(flags))


def problem_keys(flags: dict[str, Any]) -> dict[str, Any]:
    return {name: flags[name] for name in KEYS if flags.get(name) is not None and (name, flags[name]) != ("marks", "")}


def selection(flags: dict[str, Any]) -> Selection:
    from cdtutor.problems.labels import Selection

    return Selection(flags.get("id"), flags.get("student"))


def sources(*names: str | Path | None) -> list[Path]:
    return [Path(name) for name in names if name and (isinstance(name, Path) or is_file(name))]


def needs_file(options: Options, output: Path | None) -> None:
    if output is None and options.format in BINARY:
        raise InputError("output.binary", format=options.format)


def deliver(document: Document, output: Path | None, inputs: Iterable[Path]) -> None:
    if output is None:
        click.echo(document.content, nl=False)
    else:
        document.save(output, list(inputs))
