"""Starting a page's server, and stopping it cleanly."""

import errno
import logging
import signal
import socket
import sys
from collections.abc import Callable
from ipaddress import ip_address

import waitress
from flask import Flask

from cdtutor.errors import InputError
from cdtutor.files import MAX_FILE_BYTES
from cdtutor.web.shell import MAX_REQUEST_BYTES, Hosts
from cdtutor.web.workers import MOST_WAITING

_LIMITS = {
    "threads": MOST_WAITING + 8,  # more than may wait for a worker, so that one is always free to refuse
    "connection_limit": 500,
    "channel_timeout": 30,
    "max_request_body_size": MAX_FILE_BYTES + 1,
    "inbuf_overflow": MAX_REQUEST_BYTES,  # a larger body waits in a file that has no name
}


def listening(host: str, port: int) -> socket.socket:
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        return socket.create_server((host, port), family=family, backlog=512)
    except (OSError, UnicodeError, TypeError) as error:
        key = "web:port-in-use" if getattr(error, "errno", None) == errno.EADDRINUSE else "web:cannot-listen"
        raise InputError(key, host=host, port=port, cause=getattr(error, "strerror", None) or error) from None


def run(make_app: Callable[[Hosts], Flask], listener: socket.socket, announce: Callable[[str], None]) -> None:
    """Until it is interrupted. `announce` is given the page's address."""
    signal.signal(signal.SIGTERM, lambda *_: sys.exit())
    logging.getLogger("waitress.queue").setLevel(logging.ERROR)
    address, port = listener.getsockname()[:2]
    name = f"[{address}]" if ":" in address else address
    hosts = ["localhost", name] if ip_address(address).is_loopback and ":" not in address else None
    server = waitress.create_server(make_app(hosts), sockets=[listener], ident="cdtutor", **_LIMITS)
    announce(f"http://{socket.gethostname() if ip_address(address).is_unspecified else name}:{port}/")
    server.run()
