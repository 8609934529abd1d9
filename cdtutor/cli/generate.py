from pathlib import Path

import click

from cdtutor import files
from cdtutor.cli import shared
from cdtutor.errors import InputError
from cdtutor.exercises.recipe import DIFFICULTIES, KINDS, KINDS_OF_DATA, MAX_PROBLEMS, MAX_VARIABLES, Recipe
from cdtutor.problems.keys import METHODS


@click.command()
@click.option("--count", type=click.IntRange(1, MAX_PROBLEMS), help="How many variants, numbered as students.")
@click.option("--roster", type=shared.FILE, help="A variant for each student of this class list.")
@click.option("--questions", type=click.IntRange(1, 100), default=1, help="Questions for each student (1).")
@click.option("--variables", type=click.IntRange(2, MAX_VARIABLES), default=2, help="The number of variables (2).")
@click.option("--kind", type=click.Choice((*KINDS, *KINDS_OF_DATA)), default=KINDS[0], help="The kind of f (coupled).")
@click.option(
    "--method", metavar="|".join(METHODS), default=METHODS[0], help="The method, or several: steepest,newton."
)
@click.option(
    "--difficulty",
    type=click.Choice(DIFFICULTIES),
    default=DIFFICULTIES[0],
    help="Whole numbers (easy), halves and quarters (medium), or other fractions.",
)
@click.option("--converge", is_flag=True, help="Run until the stopping test passes, which it does by round --rounds.")
@click.option("--rounds", type=click.IntRange(1, 12), help="The rounds to work (2, or 4 with --converge).")
@click.option("--seed", type=int, default=0, help="The same seed gives the same set (0).")
@shared.output_flag
@shared.lang_flag
@shared.encoding_flag
def generate(
    count: int | None, roster: Path | None, questions: int, variables: int, kind: str, method: str, difficulty: str,
    converge: bool, rounds: int | None, seed: int, output: Path | None, lang: str | None, encoding: str | None,
) -> None:  # fmt: skip
    """Make a set of distinct, equally hard exercises that solve, grade and handout all read.

    \b
    cdtutor generate --count 30 --seed 7 -o set.toml
    cdtutor generate --roster class.csv --questions 2 -o set.toml
    cdtutor generate --count 30 --method steepest,conjugate -o lab.toml
    """
    if count and roster:
        raise InputError("generate.count-or-roster")

    from cdtutor.exercises import generate as exercises
    from cdtutor.grading.sites import read_roster
    from cdtutor.problems.methods import read_methods

    numbered = [f"{n + 1:0{max(len(str(count)), 2)}}" for n in range(count)] if count and count > 1 else [None]
    students: list[str | None] = [*(read_roster(roster, encoding) if roster else numbered)]
    rounds = rounds or (4 if converge and kind != "separable" else 2)
    recipe = Recipe(kind, difficulty, variables, rounds, converge, tuple(read_methods(method)))
    comment = f"cdtutor generate --kind {kind} --difficulty {difficulty} --variables {variables}"
    comment += f" --method {','.join(recipe.methods)}" * (recipe.methods != METHODS[:1])
    comment += f" --rounds {recipe.rounds}{' --converge' * converge} --seed {seed}"
    text = exercises.as_toml(exercises.generate(recipe, students, questions, seed), comment, lang)
    if output:
        if output.suffix.lower() != ".toml":
            raise InputError("generate.not-toml", name=output.name)
        if output.is_file() and output.read_bytes().splitlines() != text.encode().splitlines():
            raise InputError("generate.would-replace", name=output.name)  # the class is marked against that set
        files.write(output, text, shared.sources(roster))
    else:
        click.echo(text, nl=False)
