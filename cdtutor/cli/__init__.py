"""The command line: one thin module for each command. None imports SymPy until it has work to do."""

import gc
import sys
from importlib import import_module

import click

from cdtutor.errors import InputError

COMMANDS = ("solve", "check", "grade", "review", "generate", "handout", "serve")


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, name: str) -> click.Command | None:
        return getattr(import_module(f"cdtutor.cli.{name}"), name) if name in COMMANDS else None

    def invoke(self, ctx: click.Context) -> object:
        try:
            return super().invoke(ctx)
        except InputError as error:
            click.echo(f"cdtutor: {error.message(ctx.meta.get('lang', 'en'))}", err=True)
            ctx.exit(2)


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110})
@click.version_option(package_name="cdtutor")
def main() -> None:
    """Worked answers, marking and handouts for coordinate descent."""


def run() -> None:
    # Start-up makes many objects and no garbage, so let the collector wait, and spare it the sweep at exit.
    gc.set_threshold(200_000, 20, 20)
    for stream in (sys.stdout, sys.stderr):
        stream.reconfigure(encoding="utf-8", errors="replace")  # type: ignore[union-attr]
    try:
        main(prog_name="cdtutor", windows_expand_args=False)
    finally:
        gc.freeze()
