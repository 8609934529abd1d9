"""The files that were handed in, and whose each one is."""

import os
import re
import zipfile
import zlib
from collections.abc import Collection, Iterable
from dataclasses import dataclass
from pathlib import Path, PurePosixPath

from cdtutor.errors import InputError
from cdtutor.files import MAX_FILE_BYTES, read_bytes

_LITTER = re.compile(r"(?:^|/)(?:\.(?!\.?/)[^/]*|__MACOSX|~\$[^/]*|Thumbs\.db|desktop\.ini)(?:/|$)", re.IGNORECASE)


@dataclass(frozen=True)
class Handed:
    """`name` is its path within the folder or zip. `member` is its index, if `source` is a zip."""

    name: str
    source: Path
    member: int | None = None

    def read(self) -> bytes:
        if self.member is None:
            # A link could bring any file on this computer into a student's feedback.
            if self.source.is_symlink() or not self.source.is_file():
                raise InputError("grading:not-a-file")
            return read_bytes(self.source)
        try:
            with zipfile.ZipFile(self.source) as archive, archive.open(archive.infolist()[self.member]) as file:
                data = file.read(MAX_FILE_BYTES + 1)
        except (zipfile.BadZipFile, RuntimeError, NotImplementedError, OSError, EOFError, zlib.error):
            raise InputError("file.damaged", kind="zip") from None
        if len(data) > MAX_FILE_BYTES:
            raise InputError("file.too-large", limit=MAX_FILE_BYTES // 10**6)
        return data


def collect(source: Path, encoding: str | None, ours: Iterable[Path]) -> list[Handed]:
    """Everything but the operating system's litter, and the files and folders in `ours`."""
    if source.is_dir():
        found = _in_folder(source, {path.resolve() for path in ours})
    else:
        try:
            with zipfile.ZipFile(source, metadata_encoding=encoding) as archive:
                members = enumerate(archive.infolist())
                found = [Handed(m.filename.replace("\\", "/"), source, i) for i, m in members if not m.is_dir()]
        except OSError as error:
            raise InputError("file.unreadable", cause=error.strerror).at(file=str(source)) from None
        except (zipfile.BadZipFile, NotImplementedError, ValueError, LookupError):
            raise InputError("grading:not-a-folder").at(file=str(source)) from None
    found = sorted((file for file in found if not _LITTER.search(file.name)), key=lambda file: file.name)
    if not found:
        raise InputError("grading:nothing").at(file=str(source))
    return found


def _in_folder(folder: Path, ours: set[Path]) -> list[Handed]:
    found = []
    for parent, folders, files in os.walk(folder):
        links = [name for name in folders if Path(parent, name).is_symlink()]
        folders[:] = [name for name in folders if Path(parent, name).resolve() not in ours]
        for path in (Path(parent, name) for name in files + links):
            if path.is_symlink() or path.resolve() not in ours:
                found.append(Handed(os.fsencode(path.relative_to(folder).as_posix()).decode(errors="replace"), path))
    return found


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


def owners(name: str, students: Collection[str], questions: Collection[str]) -> list[str]:
    """The students whose id is in this path: one, unless it is nobody's or cannot be told."""
    path = str(PurePosixPath(name).with_suffix("")) if PurePosixPath(name).name else name
    found = [student for student in students if mentions(path, student)]
    found = [student for student in found if mentions(path, student, whole=True)] or found
    found = [student for student in found if student not in questions] or found
    return [
        student for student in found if not any(student != other and mentions(other, student) for other in found)
    ] or found


def own_name(name: str, questions: Collection[str]) -> str:
    """With no list of students, the file's name. If there are several questions, less the question's id."""
    path = PurePosixPath(name)
    for question in questions if len(questions) > 1 else ():
        rest = re.sub(rf"(?i)(?:^|[-_ .]+)(?:q|p|question|problem)?[-_ ]?{re.escape(question)}$", "", path.stem)
        if (
            rest != path.stem
            and (rest or path.parent.name)
            and (not question.isdigit() or not rest or path.stem[-len(question) - 1].isalpha())
        ):
            return rest or path.parent.name
    return path.stem or name
