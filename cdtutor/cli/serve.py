from contextlib import suppress
from pathlib import Path

import click

from cdtutor.cli import shared
from cdtutor.pandoc import extra
from cdtutor.wording import catalogue


@click.command()
@click.argument("source", metavar="[SET]", type=shared.FILE, required=False)
@click.option("--port", type=click.IntRange(0, 65535), default=8000, help="The port (8000), or 0 for any free one.")
@click.option("--host", default="127.0.0.1", help="This computer only (127.0.0.1), or 0.0.0.0 for its whole network.")
@click.option("--solutions", is_flag=True, help="With a set, give solutions as well as hints.")
@click.option("--timeout", type=click.FloatRange(0.01, 600), default=5, help="Seconds for each request's work (5).")
@shared.lang_flag
@shared.encoding_flag
def serve(
    source: Path | None, port: int, host: str, solutions: bool, timeout: float, lang: str | None, encoding: str | None
) -> None:
    """Start a page for solving, checking and practising.

    With a SET, each student gets their questions, and hints only.
    """
    for module in ("flask", "waitress"):
        extra(module, "web")

    from cdtutor.web import server
    from cdtutor.web.app import create_app
    from cdtutor.web.site import Site
    from cdtutor.web.workers import Workers

    problems = shared.load_problems(str(source), {"encoding": encoding}, file=True) if source else None

    def announce(address: str) -> None:
        click.echo(
            catalogue(lang or "en", "web")["serving"].format(address=address + (f"?lang={lang}" if lang else ""))
        )

    with suppress(KeyboardInterrupt), server.listening(host, port) as listener, Workers(timeout) as workers:
        site = Site(workers, problems, solutions=solutions or not problems)
        server.run(lambda hosts: create_app(site, hosts), listener, announce)
