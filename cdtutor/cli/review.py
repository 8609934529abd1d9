import secrets
import signal
import threading
import webbrowser
from contextlib import ExitStack, chdir, suppress
from pathlib import Path
from tempfile import TemporaryDirectory

import click

from cdtutor.cli import shared
from cdtutor.cli.grade import job_of, progress
from cdtutor.errors import InputError
from cdtutor.pandoc import extra
from cdtutor.wording import catalogue

_SECONDS = 20  # for one file or one page


@click.command()
@click.argument("folder", type=shared.FILE, default="marks")
@click.option("--port", type=click.IntRange(0, 65535), default=0, help="The port (any free one).")
@click.option("--browser/--no-browser", default=True, help="Open the page, or only print its address.")
@shared.lang_flag
def review(folder: Path, port: int, browser: bool, lang: str | None) -> None:
    """Settle what needs a person, on a page on this computer. FOLDER is the one that `grade` wrote.

    \b
    cdtutor review marks/
    """
    for module in ("flask", "waitress", "PIL", "pi_heif"):
        extra(module, "desk")

    from cdtutor.grading.folder import Record, alone_in

    output, command = folder.resolve(), Record.read(folder).command
    if not command or not (output / command["in"]).is_dir():
        raise InputError("desk:not-graded").at(file=str(folder))
    lang = click.get_current_context().meta["lang"] = lang or command["flags"].get("lang", "en")

    from cdtutor.review.app import create_app
    from cdtutor.review.desk import Desk
    from cdtutor.web import server
    from cdtutor.web.workers import Workers

    with ExitStack() as stack:
        stack.enter_context(alone_in(folder))
        stack.enter_context(chdir(output / command["in"]))
        listener = stack.enter_context(server.listening("127.0.0.1", port))
        readers, judge = (stack.enter_context(Workers(_SECONDS, n, jobs="cdtutor.review.jobs")) for n in (2, 1))
        desk, secret = Desk(lambda: job_of(command, output), readers, judge, progress), secrets.token_urlsafe(24)

        def announce(address: str) -> None:
            click.echo(catalogue(lang, "desk")["opened"].format(address=(address := f"{address}{secret}/?lang={lang}")))
            if browser:
                _open(address, Path(stack.enter_context(TemporaryDirectory(prefix=".cdtutor-desk-", dir=output))))

        if hasattr(signal, "SIGHUP"):  # closing the terminal is as good as Ctrl-C
            signal.signal(signal.SIGHUP, signal.default_int_handler)
        desk.publisher.start()
        with suppress(KeyboardInterrupt):
            server.run(lambda _: create_app(desk, secret, listener.getsockname()[1]), listener, announce)
        desk.publisher.close()
        click.echo("\n".join(desk.results(lang)))


def _open(address: str, private: Path) -> None:
    """Through a file, since anyone on this computer can read a browser's command line."""
    (page := private / "desk.html").write_text(f'<meta http-equiv="refresh" content="0;url={address}">')
    threading.Thread(target=webbrowser.open, args=[page.as_uri()], daemon=True).start()
