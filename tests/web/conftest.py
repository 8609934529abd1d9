import signal
import subprocess
import sys
from contextlib import contextmanager

import pytest

HOMEWORK = """
title = "Week <3>"
[[problem]]
id = "1"
text = "A firm has *two* costs."
objective = "x1^2+2x2^2-4x1-2x1x2"
start = [1, 1]
rounds = 1
"""
VARIANT = '[[problem]]\nid = "2"\nstudent = "{:04}"\nobjective = "x^2+y^2-{}x"\nstart = [1, 1]\nrounds = 1\n'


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


@pytest.fixture(scope="session")
def homework(tmp_path_factory):
    """One question for everyone, and a second in 80 variants. Student 0017's minimum is at x = 17."""
    path = tmp_path_factory.mktemp("set") / "set.toml"
    path.write_text(HOMEWORK + "".join(VARIANT.format(n, 2 * n) for n in range(1, 81)), "utf-8")
    return path


@pytest.fixture(scope="session")
def class_address(serving, homework):
    with serving(homework, "--timeout", 30) as (_, address):
        yield address
