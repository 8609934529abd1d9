"""The files that were handed in, from a folder or a zip."""

import os
import re
import unicodedata
import zipfile
import zlib
from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import lru_cache
from pathlib import Path

from cdtutor.errors import InputError
from cdtutor.files import MAX_FILE_BYTES, decode, read_bytes

_LITTER = re.compile(r"(?:^|/)(?:\.(?!\.?/)[^/]*|__MACOSX|~\$[^/]*|Thumbs\.db|desktop\.ini)(?:/|$)", re.IGNORECASE)
_UTF8 = 0x800  # the flag of a zip's member whose name is in UTF-8


@dataclass(frozen=True)
class Handed:
    """`name` is its path within the folder or zip. `member` is its index, if `source` is a zip.

    `stamp` is its size and checksum, which tell whether it has changed. An empty or unreadable file has none.
    """

    name: str
    source: Path
    member: int | None = None
    stamp: str = ""

    def read(self) -> bytes:
        if self.member is None:
            # A link could bring any file on this computer into a student's feedback.
            if self.source.is_symlink() or not self.source.is_file():
                raise InputError("grading:not-a-file")
            return read_bytes(self.source)
        try:
            archive = _opened(self.source.resolve(), self.source.stat().st_mtime_ns)
            with archive.open(archive.infolist()[self.member]) as file:
                data = file.read(MAX_FILE_BYTES + 1)
        except (zipfile.BadZipFile, RuntimeError, NotImplementedError, OSError, EOFError, zlib.error):
            raise InputError("file.damaged", kind="zip") from None
        if len(data) > MAX_FILE_BYTES:
            raise InputError("file.too-large", limit=MAX_FILE_BYTES // 10**6)
        return data


@lru_cache(maxsize=1)
def _opened(source: Path, changed: int) -> zipfile.ZipFile:
    """Reading the zip's index again for each member would take a class's time squared."""
    return zipfile.ZipFile(source)


def collect(source: Path, encoding: str | None, ours: Iterable[Path]) -> list[Handed]:
    """Everything but the operating system's litter, and the files and folders in `ours`."""
    found = _in_folder(source, encoding, ours) if source.is_dir() else _in_zip(source, encoding)
    found = [replace(file, name=unicodedata.normalize("NFC", file.name)) for file in found]
    found = sorted((file for file in found if not _LITTER.search(file.name)), key=lambda file: file.name)
    if not found:
        raise InputError("grading:nothing").at(file=str(source))
    return found


def _in_zip(source: Path, encoding: str | None) -> list[Handed]:
    try:
        with zipfile.ZipFile(source) as archive:
            members = archive.infolist()
    except OSError as error:
        raise InputError("file.unreadable", cause=error.strerror).at(file=str(source)) from None
    except (zipfile.BadZipFile, NotImplementedError, ValueError):
        raise InputError("grading:not-a-folder").at(file=str(source)) from None
    # One program wrote all the names, and a short one alone may pass for UTF-8 when it is not.
    unmarked = [member for member in members if not member.flag_bits & _UTF8]
    listing = _decoded("\n".join(member.orig_filename for member in unmarked).encode("cp437"), encoding)
    if listing and len(names := listing.split("\n")) == len(unmarked):
        for member, name in zip(unmarked, names, strict=True):
            member.filename = name
    return [
        Handed(name, source, index, _stamp(member.file_size, member.CRC))
        for index, member in enumerate(members)
        if not (name := member.filename.replace("\\", "/")).endswith("/")
    ]


def _in_folder(folder: Path, encoding: str | None, ours: Iterable[Path]) -> list[Handed]:
    found, ours = [], {path.resolve() for path in ours}
    for parent, folders, files in os.walk(folder):
        links = [name for name in folders if Path(parent, name).is_symlink()]
        folders[:] = [name for name in folders if Path(parent, name).resolve() not in ours]
        for path in (Path(parent, name) for name in files + links):
            if path.is_symlink() or path.resolve() not in ours:
                # Unpacking a zip can leave its names in its own encoding. Unknown bytes must keep names apart.
                parts = map(os.fsencode, path.relative_to(folder).parts)
                name = "/".join(_decoded(part, encoding) or part.decode("cp437") for part in parts)
                found.append(_stamped(Handed(name, path)))
    return found


def _decoded(name: bytes, encoding: str | None) -> str | None:
    try:
        return decode(name, encoding)
    except InputError:
        return None


def _stamped(file: Handed) -> Handed:
    try:
        data = file.read()
    except InputError:
        return file
    return replace(file, stamp=_stamp(len(data), zlib.crc32(data)))


def _stamp(size: int, checksum: int) -> str:
    return f"{size}-{checksum:08x}" if size else ""


def mentions(text: str, id: str, *, whole: bool = False) -> bool:
    """12 is not in 112. It is in hw12, but not as a `whole` word."""
    text, id = text.casefold(), id.casefold()
    if id not in text:
        return False
    before, after = (
        "[a-z0-9]" if whole else "[0-9]" if end.isdigit() else "[a-z]" if end.isascii() else "$^"
        for end in (id[0], id[-1])
    )
    return (
        re.search(f"(?<!{before}){re.escape(id)}(?!{after})".replace("(?<!$^)", "").replace("(?!$^)", ""), text)
        is not None
    )
