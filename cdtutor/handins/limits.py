"""How much a hand-in may ask of the computer."""

import pickle
import subprocess
import sys
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import TypeVar

from cdtutor.errors import InputError

MOST_TEXT = 1_000_000  # bytes, without pictures
MOST_PAGES = 100
SECONDS = 20
MEGABYTES = 1000

Result = TypeVar("Result")


def check_length(texts: Iterable[str]) -> None:
    if sum(len(text.encode(errors="replace")) for text in texts) > MOST_TEXT:
        raise InputError("limit.submission")


def confined(read: Callable[[bytes], Result], data: bytes, kind: str) -> Result:
    """`read(data)` in a process of its own, since a library in C or Rust can be stopped in no other way."""
    path = [str(Path(__file__).parents[2]), *filter(None, sys.path)]
    program = f"import sys; sys.path[:] = sys.argv[1:]; import {__name__} as limits; limits._serve()"
    try:
        reply = subprocess.run(
            [sys.executable, "-c", program, *path],
            input=pickle.dumps((read, data)),
            capture_output=True,
            check=True,
            timeout=SECONDS,
        )
    except subprocess.SubprocessError:
        raise InputError("handins:too-heavy", kind=kind, seconds=SECONDS, megabytes=MEGABYTES) from None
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
