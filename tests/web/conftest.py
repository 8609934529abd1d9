import signal
import subprocess
import sys
from contextlib import contextmanager

import pytest


@contextmanager
def _serving(*arguments):
    command = [sys.executable, "-m", "cdtutor", "serve", "--port", "0", *map(str, arguments)]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, start_new_session=True) as server:
        try:
            yield server, server.stdout.readline().split()[3]
        finally:
            server.send_signal(signal.SIGINT)


@pytest.fixture(scope="session")
def serving():
    """Starts the real server on a free loopback port, and gives its process and address."""
    return _serving


@pytest.fixture(scope="session")
def address(serving):
    with serving("--timeout", 30) as (_, address):
        yield address
