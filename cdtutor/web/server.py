"""Starting the page's server, and stopping it cleanly."""

import errno
import logging
import signal
import socket
import sys
from collections.abc import Callable
from contextlib import ExitStack
from ipaddress import ip_address
from typing import TYPE_CHECKING

import waitress

from cdtutor.errors import InputError
from cdtutor.web.app import MAX_REQUEST_BYTES, Listed, Site, create_app
from cdtutor.web.workers import MOST_WAITING, Workers

if TYPE_CHECKING:
    from cdtutor.problems.sets import ProblemSet


def serve(
    problems: "ProblemSet | None",
    host: str,
    port: int,
    solutions: bool,
    seconds: float,
    announce: Callable[[str], None],
) -> None:
    """Runs until it is interrupted."""
    listed = (
        tuple(Listed(id, p.title, p.student, p.keys) for id, p in zip(problems.ids, problems, strict=True))
        if problems
        else ()
    )
    signal.signal(signal.SIGTERM, lambda *_: sys.exit())
    logging.getLogger("waitress.queue").setLevel(logging.ERROR)
    with ExitStack() as stack:
        listener = stack.enter_context(_listen(host, port))
        workers = Workers(seconds)
        stack.callback(workers.stop)
        address, port = listener.getsockname()[:2]
        name = f"[{address}]" if ":" in address else address
        hosts = ["localhost", name] if ip_address(address).is_loopback and ":" not in address else None
        site = Site(workers, listed, problems.title if problems else None, solutions or not listed, hosts)
        # More threads than may wait for a worker, so that one is always free to refuse. Bodies stay in memory.
        limits = {
            "threads": MOST_WAITING + 8,
            "connection_limit": 500,
            "max_request_body_size": 4 * MAX_REQUEST_BYTES,
            "inbuf_overflow": 4 * MAX_REQUEST_BYTES,
        }
        server = waitress.create_server(
            create_app(site), sockets=[listener], ident="cdtutor", channel_timeout=30, **limits
        )
        announce(f"http://{socket.gethostname() if ip_address(address).is_unspecified else name}:{port}/")
        server.run()


def _listen(host: str, port: int) -> socket.socket:
    try:
        return socket.create_server(
            (host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET, backlog=512
        )
    except (OSError, UnicodeError, TypeError) as error:
        key = "web:port-in-use" if getattr(error, "errno", None) == errno.EADDRINUSE else "web:cannot-listen"
        raise InputError(key, host=host, port=port, cause=getattr(error, "strerror", None) or error) from None
