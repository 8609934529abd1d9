"""The files that were handed in, from a folder or a zip."""

import io
import os
import re
import unicodedata
import zipfile
import zlib
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import lru_cache
from pathlib import Path

from cdtutor.errors import InputError
from cdtutor.files import MAX_FILE_BYTES, decode, read_bytes

_LITTER = re.compile(r"(?:^|/)(?:\.(?!\.?/)[^/]*|__MACOSX|~\$[^/]*|Thumbs\.db|desktop\.ini)(?:/|$)", re.IGNORECASE)
_UTF8 = 0x800  # the flag of a zip's member whose name is in UTF-8
_ZIP_FAULTS = (
    zipfile.BadZipFile,
    RuntimeError,
    NotImplementedError,
    OSError,
    EOFError,
    ValueError,
    IndexError,
    zlib.error,
)
_DEEPEST = 2  # a site's zip for each student, and the student's own in that
_MOST_IN_ZIP = 1000  # files


@dataclass(frozen=True)
class Handed:
    """`path` is its place in the folder or zip, and `name` that less whatever a course site has put before it.

    `member` is its index, if `source` is a zip. `stamp` is its size and checksum, which tell whether it has changed.
    An empty or unreadable file has none.
    """

    path: str
    name: str
    source: Path | Handed
    member: int | None = None
    stamp: str = ""

    @property
    def outermost(self) -> Handed:
        """Itself, or the student's zip that holds it."""
        return self.source.outermost if isinstance(self.source, Handed) else self

    def read(self) -> bytes:
        if self.member is None:
            # A link could bring any file on this computer into a student's feedback.
            if not isinstance(self.source, Path) or self.source.is_symlink() or not self.source.is_file():
                raise InputError("grading:not-a-file")
            return read_bytes(self.source)
        try:
            archive = _opened(self.source)
            member = archive.infolist()[self.member]
            # In a download that has replaced it, this place may be another student's.
            if _stamp(member.file_size, member.CRC) != self.stamp:
                raise zipfile.BadZipFile
            with archive.open(member) as file:
                data = file.read(MAX_FILE_BYTES + 1)
        except _ZIP_FAULTS:
            raise InputError("file.damaged", kind="zip") from None
        if len(data) > MAX_FILE_BYTES:
            raise InputError("file.too-large", limit=MAX_FILE_BYTES // 10**6)
        return data


def _opened(source: Path | Handed) -> zipfile.ZipFile:
    """Reading the zip's index again for each member would take a class's time squared."""
    return _download(source.resolve(), source.stat().st_mtime_ns) if isinstance(source, Path) else _students_zip(source)


@lru_cache(maxsize=1)
def _download(source: Path, changed: int) -> zipfile.ZipFile:
    return zipfile.ZipFile(source)


@lru_cache(maxsize=1)
def _students_zip(source: Handed) -> zipfile.ZipFile:
    return zipfile.ZipFile(io.BytesIO(source.read()))


def collect(source: Path, encoding: str | None, ours: Iterable[Path]) -> list[Handed]:
    """Everything but the operating system's litter, and the files and folders in `ours`. A zip within is a folder."""
    try:
        found = _in_folder(source, encoding, ours) if source.is_dir() else _in_zip(source, encoding)
    except OSError as error:
        raise InputError("file.unreadable", cause=error.strerror).at(file=str(source)) from None
    except _ZIP_FAULTS:
        raise InputError("grading:not-a-folder").at(file=str(source)) from None
    found = [inner for file in found for inner in _unpacked(file, encoding, _DEEPEST)]
    return sorted(found, key=lambda file: file.path)


def _unpacked(file: Handed, encoding: str | None, depth: int) -> list[Handed]:
    """A zip that is damaged, empty or too full stays as it is, for marking to report."""
    if _LITTER.search(file.path):
        return []
    found: list[Handed] = []
    if depth and file.path.lower().endswith(".zip"):
        with suppress(*_ZIP_FAULTS):
            for member in _in_zip(file, encoding, file.path[: -len(".zip")] + "/"):
                if len(found := found + _unpacked(member, encoding, depth - 1)) > _MOST_IN_ZIP:
                    return [file]
    return found or [file]


def _in_zip(source: Path | Handed, encoding: str | None, folder: str = "") -> list[Handed]:
    with zipfile.ZipFile(source if isinstance(source, Path) else io.BytesIO(source.read())) as archive:
        members = archive.infolist()
    # One program wrote all the names, and a short one alone may pass for UTF-8 when it is not.
    unmarked = [member for member in members if not member.flag_bits & _UTF8]
    listing = _decoded("\n".join(member.orig_filename for member in unmarked).encode("cp437"), encoding)
    if listing and len(names := listing.split("\n")) == len(unmarked):
        for member, name in zip(unmarked, names, strict=True):
            member.filename = name
    return [
        _handed(folder + name, source, index, _stamp(member.file_size, member.CRC))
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
                found.append(_stamped(_handed(name, path)))
    return found


def _handed(path: str, source: Path | Handed, member: int | None = None, stamp: str = "") -> Handed:
    path = unicodedata.normalize("NFC", path)
    return Handed(path, path, source, member, stamp)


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
    before, after = ("[a-z0-9]" if whole else _kin(end) for end in (id[0], id[-1]))
    return re.search(f"(?<!{before}){re.escape(id)}(?!{after})", text) is not None


def _kin(character: str) -> str:
    """What would run on from it. Chinese has no spaces, so there nothing does."""
    return "[0-9]" if character.isdigit() else "[a-z]" if character.isascii() else r"[^\s\S]"
