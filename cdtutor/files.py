"""Reading and writing users' files, with faults turned into messages."""

import codecs
import logging
import os
from collections.abc import Iterable
from pathlib import Path

from cdtutor.errors import InputError

MAX_FILE_BYTES = 105_000_000  # a scan that Windows shows as 100 MB is within it
_MAX_TEXT_BYTES = 20_000_000

logging.getLogger("bs4.dammit").setLevel(logging.ERROR)  # it warns of the guesses that `decode` refuses


def read_bytes(path: Path, limit: int = MAX_FILE_BYTES) -> bytes:
    try:
        with path.open("rb") as file:
            data = file.read(limit + 1)
    except OSError as error:
        raise InputError("file.unreadable", cause=error.strerror).at(file=str(path)) from None
    if len(data) > limit:
        raise InputError("file.too-large", limit=limit // 10**6).at(file=str(path))
    return data


def decode(data: bytes, encoding: str | None = None) -> str:
    """By its byte order mark, or else as UTF-8, or else in `encoding`. Any other encoding would be a guess."""
    from bs4.dammit import UnicodeDammit

    named = codec(encoding)
    # UTF-16 with no mark can pass for UTF-8, but for its zero bytes.
    allowed = [named] if b"\0" in data else ["utf-8", named]
    read = UnicodeDammit(data, user_encodings=allowed)
    mark, text = read.detector.sniffed_encoding, read.unicode_markup or ""
    is_guess = read.original_encoding not in ([mark] if mark else allowed) or read.contains_replacement_characters
    if (text and is_guess) or "\0" in text:
        raise (
            InputError("file.undecodable") if named == "utf-8" else InputError("file.other-encoding", encoding=encoding)
        )
    return text.replace("\r\n", "\n").replace("\r", "\n")


def codec(encoding: str | None) -> str:
    """Python's own name for an encoding."""
    try:
        return codecs.lookup(encoding or "utf-8").name
    except LookupError, ValueError:
        raise InputError("file.unknown-encoding", encoding=encoding) from None


def read_text(path: Path, encoding: str | None = None) -> str:
    try:
        return decode(read_bytes(path, _MAX_TEXT_BYTES), encoding)
    except InputError as error:
        raise error.at(file=str(path)) from None


def protect(path: Path, inputs: Iterable[Path]) -> None:
    if path.exists() and any(source.exists() and path.samefile(source) for source in inputs):
        raise InputError("file.is-input").at(file=str(path))


def write(path: Path, content: str | bytes, inputs: Iterable[Path] = ()) -> None:
    """Replace a file whole or not at all, and never one of the inputs."""
    data = content.encode() if isinstance(content, str) else content
    try:
        protect(path, inputs)
        if path.is_char_device() or path.is_fifo():
            path.write_bytes(data)
            return
        path.parent.mkdir(parents=True, exist_ok=True)
        draft = path.with_name(f".cdtutor-{os.urandom(6).hex()}.tmp")
        try:
            draft.write_bytes(data)
            if path.is_file():
                draft.chmod(path.stat().st_mode)  # an answer key that was private stays private
            draft.replace(path)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise InputError("file.unwritable", cause=error.strerror).at(file=str(path)) from None
