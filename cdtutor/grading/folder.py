"""The output folder: its record of what it holds, and replacing the results whole or not at all.

Whatever the record does not list is the teacher's, and so is a listed file that has changed.
"""

import json
import shutil
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import asdict, dataclass, field
from getpass import getuser
from hashlib import file_digest, sha256
from itertools import count
from pathlib import Path
from tempfile import gettempdir, mkdtemp
from typing import Any, NamedTuple

from filelock import FileLock, Timeout

from cdtutor import files
from cdtutor.documents.render import Document
from cdtutor.errors import InputError
from cdtutor.grading import unrecorded
from cdtutor.grading.homework import Homework

RECORD = "cdtutor.json"
_DRAFT = ".cdtutor-draft-"


class Result(NamedTuple):
    """Digests of a file as it was written, and of what it reports. The bytes of a PDF or Word file hold the time."""

    content: str = ""
    basis: str = ""


@dataclass(frozen=True)
class Record:
    """`command` is how the class was graded, and `students` what was found. The desk goes on from them."""

    homework: Homework | None
    results: dict[str, Result]
    command: dict[str, Any] = field(default_factory=dict)
    students: dict[str, Any] = field(default_factory=dict)

    @staticmethod
    def read(folder: Path) -> Record:
        if not (path := folder / RECORD).is_file():
            return Record(None, dict.fromkeys(unrecorded.results_in(folder), Result()))
        try:
            table = json.loads(path.read_bytes())
            results = {name: Result(*digests) for name, digests in table["results"].items()}
            inside = {name: result for name, result in results.items() if _is_inside(Path(name))}
            return Record(Homework(**table["homework"]), inside, table.get("command", {}), table.get("students", {}))
        except OSError, ValueError, LookupError, TypeError, AttributeError:
            raise InputError("grading:folder.damaged").at(file=str(path)) from None


@dataclass
class Edits:
    """The teacher's files that were `left` in place, as what they report still holds, or `moved` to the folder `to`."""

    to: Path
    left: list[str] = field(default_factory=list)
    moved: list[str] = field(default_factory=list)


class Draft:
    """The new results. The folder is untouched until `publish`."""

    def __init__(self, folder: Path, scratch: Path, inputs: Sequence[Path]) -> None:
        self.folder, self.inputs = folder, inputs
        self.new, self.old = scratch / "new", scratch / "old"
        self.results: dict[str, Result] = {}
        self.kept: set[str] = set()

    def add(self, name: str, document: Document, basis: object = None) -> None:
        with self.adding(name, basis) as path:
            files.write(path, document.content)

    @contextmanager
    def adding(self, name: str, basis: object = None) -> Iterator[Path]:
        """The path to write a result to. One with no `basis` reports just what it holds."""
        files.protect(self.folder / name, self.inputs)
        (path := self.new / name).parent.mkdir(parents=True, exist_ok=True)
        yield path
        content = _checksum(path)
        self.results[name] = Result(content, content if basis is None else digest(basis))

    def keep(self, name: str, earlier: Record) -> None:
        """An earlier result that still holds."""
        self.results[name] = earlier.results[name]
        self.kept.add(name)

    def standing(self, name: str, earlier: Record) -> Path:
        """The file that will have this name once published: the new one, or the teacher's edit of the old."""
        path, before = self.folder / name, earlier.results.get(name, Result())
        if name in self.kept:
            return path
        is_edited = before.basis == self.results[name].basis and path.is_file() and _checksum(path) != before.content
        return path if is_edited else self.new / name

    def publish(self, homework: Homework, earlier: Record, **more: dict[str, Any]) -> Edits:
        """Old files leave, the record changes, and new files arrive, with the gradebook first out and last in.

        An error or Ctrl-C undoes it all. Even after a kill no old result is beside a new one, and the record is true.
        """
        shelves = (self.folder / "kept" / str(number) for number in count(1))
        edits = Edits(next(shelf for shelf in shelves if not any(path.is_file() for path in shelf.rglob("*"))))
        results, arriving = dict(self.results), {name: None for name in self.results if name not in self.kept}
        with ExitStack() as undo:
            for name in {**dict.fromkeys(reversed(earlier.results)), **arriving}:
                if name in self.kept or not (path := self.folder / name).is_file():
                    continue
                found, before, after = _checksum(path), earlier.results.get(name, Result()), results.get(name, Result())
                if found == after.content:
                    del arriving[name]
                elif name in arriving and self.standing(name, earlier) == path:
                    del arriving[name]
                    results[name] = before
                    edits.left.append(name)
                else:
                    files.protect(path, self.inputs)
                    if name in arriving:
                        shutil.copymode(path, self.new / name)  # marks that were private stay private
                    if found != before.content:
                        edits.moved.append(name)
                    _move(path, (self.old if found == before.content else edits.to) / name, undo)
            self._record(Record(homework, results, **more), undo)
            for name in arriving:
                _move(self.new / name, self.folder / name, undo)
            undo.pop_all()
        return edits

    def _record(self, record: Record, undo: ExitStack) -> None:
        files.write(self.new / RECORD, json.dumps(asdict(record), indent=1) + "\n")
        if (path := self.folder / RECORD).is_file():
            shutil.copymode(path, self.new / RECORD)
            undo.callback(files.write, path, path.read_bytes())
        else:
            undo.callback(path.unlink, missing_ok=True)
        (self.new / RECORD).replace(path)


@contextmanager
def alone_in(folder: Path) -> Iterator[None]:
    """One desk or one grading at a time. The system frees the lock of a process that dies."""
    name = digest(getuser(), folder.resolve())
    try:
        lock = FileLock(Path(gettempdir(), f"cdtutor-{name}.lock")).acquire(blocking=False)
    except Timeout:
        raise InputError("grading:folder.in-use").at(file=str(folder)) from None
    with lock:
        yield


@contextmanager
def drafting(folder: Path, inputs: Sequence[Path]) -> Iterator[Draft]:
    try:
        folder.mkdir(parents=True, exist_ok=True)
        for abandoned in folder.glob(f"{_DRAFT}*"):
            shutil.rmtree(abandoned, ignore_errors=True)
        scratch = Path(mkdtemp(prefix=_DRAFT, dir=folder))
    except OSError as error:
        raise InputError("file.unwritable", cause=error.strerror).at(file=str(folder)) from None
    try:
        yield Draft(folder, scratch, inputs)
    except OSError as error:
        raise InputError("grading:folder.busy", cause=error.strerror).at(file=error.filename) from None
    finally:
        shutil.rmtree(scratch, ignore_errors=True)


def digest(*grounds: object) -> str:
    return sha256(ascii(grounds).encode()).hexdigest()[:16]


def _move(source: Path, target: Path, undo: ExitStack) -> None:
    def back() -> None:
        if target.exists() and not source.exists():
            target.replace(source)

    undo.callback(back)  # first, since Ctrl-C may come between any two lines
    target.parent.mkdir(parents=True, exist_ok=True)
    source.replace(target)


def _checksum(path: Path) -> str:
    with path.open("rb") as file:
        return file_digest(file, "sha256").hexdigest()


def _is_inside(path: Path) -> bool:
    return not path.anchor and ".." not in path.parts
