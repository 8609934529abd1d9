"""Reading a stranger's file under a cap on time and memory."""

import pickle
import subprocess
import sys
from collections.abc import Callable
from pathlib import Path

from cdtutor.errors import InputError

SECONDS = 15
MEGABYTES = 1000


def too_heavy(kind: str) -> InputError:
    return InputError("handins:too-heavy", kind=kind, seconds=SECONDS, megabytes=MEGABYTES)


def confined[Result](read: Callable[[bytes], Result], data: bytes, kind: str) -> Result:
    """`read(data)` in a process of its own, since a library in C or Rust can be stopped in no other way."""
    path = [str(Path(__file__).parents[1]), *filter(None, sys.path)]
    program = f"import sys; sys.path[:] = sys.argv[1:]; import {__name__} as own; own._serve()"
    try:
        reply = subprocess.run(
            [sys.executable, "-P", "-c", program, *path],
            input=pickle.dumps((read, data)),
            capture_output=True,
            check=True,
            timeout=SECONDS,
        )
    except subprocess.SubprocessError:
        raise too_heavy(kind) from None
    result: Result | InputError = pickle.loads(reply.stdout)
    if isinstance(result, InputError):
        raise result
    return result


def _serve() -> None:
    if sys.platform == "linux":
        import resource

        resource.setrlimit(resource.RLIMIT_DATA, (MEGABYTES * 10**6,) * 2)
        resource.setrlimit(resource.RLIMIT_CPU, (SECONDS,) * 2)  # in case the parent is stopped first
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    read, data = pickle.load(sys.stdin.buffer)
    try:
        result = read(data)
    except InputError as error:
        result = error
    pickle.dump(result, sys.stdout.buffer)
