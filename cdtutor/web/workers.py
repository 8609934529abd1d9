"""Warm worker processes with a time limit, so that one stuck formula holds up nobody else."""

import os
import signal
import threading
from concurrent.futures import CancelledError, wait
from importlib import import_module
from typing import Any

from pebble import ProcessExpired, ProcessPool

from cdtutor.errors import InputError
from cdtutor.processes import clean_context

MOST_WAITING = 60
_LONGEST_WAIT = 4  # seconds in the queue


class Busy(Exception):
    """Too much is waiting already."""


class Workers:
    def __init__(self, seconds: float, count: int | None = None, waiting: int = MOST_WAITING) -> None:
        self.seconds = seconds
        self._places = threading.BoundedSemaphore(waiting)
        count = count or min((os.cpu_count() or 1) + 1, 8)
        self._pool = ProcessPool(count, initializer=_start, context=clean_context("cdtutor.web.jobs"))
        wait([self._pool.schedule(_run, ["ready", {}]) for _ in range(count)])

    def run(self, job: str, request: dict[str, Any], patience: float = 1) -> Any:
        """The result of a function in jobs.py. Raises `InputError` or `Busy`."""
        if not self._places.acquire(blocking=False):
            raise Busy
        try:
            future = self._pool.schedule(_run, [job, request], timeout=self.seconds * patience)
            if not wait([future], _LONGEST_WAIT).done and not future.running():
                future.cancel()
            return future.result()
        except CancelledError:
            raise Busy from None
        except (TimeoutError, ProcessExpired):
            raise InputError("web:too-slow", seconds=f"{self.seconds * patience:g}") from None
        finally:
            self._places.release()

    def stop(self) -> None:
        self._pool.stop()
        self._pool.join()


def _start() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the server stops its workers itself
    import_module("cdtutor.web.jobs").warm_up()


def _run(job: str, request: dict[str, Any]) -> Any:
    return getattr(import_module("cdtutor.web.jobs"), job)(**request)
