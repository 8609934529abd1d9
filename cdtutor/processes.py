"""Where worker processes come from."""

import multiprocessing
from typing import Any


def clean_context(preload: str) -> Any:
    """A fork of a process with threads, such as the server's or Typst's, may inherit a held lock and hang."""
    if "forkserver" not in multiprocessing.get_all_start_methods():
        return multiprocessing.get_context("spawn")
    context = multiprocessing.get_context("forkserver")
    context.set_forkserver_preload([preload])
    return context
