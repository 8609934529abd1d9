"""Running pandoc, which the `documents` extra brings."""

import subprocess
from importlib import import_module
from pathlib import Path
from types import ModuleType

from cdtutor.errors import InputError


def extra(module: str, name: str = "documents") -> ModuleType:
    try:
        return import_module(module)
    except ImportError:
        raise InputError("extra.missing", extra=name) from None


def pandoc(source: bytes, *arguments: str, folder: Path | None = None, seconds: int = 300) -> bytes:
    """Raises `subprocess.SubprocessError` if it refuses."""
    program = extra("pypandoc").get_pandoc_path()
    return subprocess.run(
        [program, *arguments], input=source, cwd=folder, capture_output=True, check=True, timeout=seconds
    ).stdout
