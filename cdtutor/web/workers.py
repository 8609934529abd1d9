"""Warm worker processes with a time limit, so that one stuck formula holds up nobody else."""

import gc
import os
import signal
import threading
from collections.abc import Iterator
from concurrent.futures import wait
from contextlib import contextmanager
from importlib import import_module
from typing import Any, Self

from pebble import ProcessExpired, ProcessPool

from cdtutor.errors import InputError
from cdtutor.processes import clean_context

MOST_WAITING = 60
_LONGEST_WAIT = 4  # seconds in the queue


class Busy(Exception):
    """Too much is waiting already."""


@contextmanager
def holding(places: threading.Semaphore, seconds: float = _LONGEST_WAIT) -> Iterator[None]:
    """One of the places, if it comes free in time."""
    if not places.acquire(timeout=seconds):
        raise Busy
    try:
        yield
    finally:
        places.release()


class Workers:
    """They run the functions of the module `jobs`, which also has `warm_up()`."""

    def __init__(
        self, seconds: float, count: int | None = None, waiting: int = MOST_WAITING, jobs: str = "cdtutor.web.jobs"
    ) -> None:
        self.seconds, self.jobs = seconds, jobs
        count = count or min((os.cpu_count() or 1) + 1, 8)
        self._places, self._idle = threading.Semaphore(waiting), threading.Semaphore(count)
        self._pool = ProcessPool(count, initializer=_start, initargs=[jobs], context=clean_context(jobs))
        wait([self._pool.schedule(os.getpid) for _ in range(count)])

    def run(self, job: str, request: dict[str, Any], patience: float = 1) -> Any:
        """The result of the function of that name. Raises `InputError` or `Busy`."""
        # The queue is ours: to cancel a request in the pool's would kill the worker that took it up next.
        with holding(self._places, 0), holding(self._idle, _LONGEST_WAIT):
            try:
                return self._pool.schedule(_run, [self.jobs, job, request], timeout=self.seconds * patience).result()
            except TimeoutError, ProcessExpired:
                raise InputError("web:too-slow", seconds=f"{self.seconds * patience:g}") from None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._pool.stop()
        self._pool.join()


def _start(jobs: str) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the server stops its workers itself
    import_module(jobs).warm_up()
    gc.freeze()  # or now and then a request would wait while all of SymPy is searched for garbage


def _run(jobs: str, job: str, request: dict[str, Any]) -> Any:
    return getattr(import_module(jobs), job)(**request)
