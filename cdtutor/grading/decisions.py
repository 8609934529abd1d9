"""What the teacher decided at the desk, and the journal in the output folder that keeps it.

The journal only grows. Each line is one step, and is on the disk before the desk calls it saved.
"""

import os
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path
from typing import Annotated, Literal

import msgspec
from msgspec import Meta, Struct

from cdtutor import files
from cdtutor.errors import InputError
from cdtutor.grading.folder import digest

JOURNAL = "decisions.jsonl"
LONGEST_TEXT = 5000

Text = Annotated[str, Meta(max_length=LONGEST_TEXT)]
Share = Annotated[float, Meta(ge=0, le=1)]
Action = Literal["decide", "amend", "undo", "redo"]  # to amend is to go on typing, which one undo takes back whole


class _Stored(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    pass


class Ruling(_Stored, frozen=True):
    """On one line. It holds only while the line is read as it `was`."""

    was: str
    verdict: Literal["right", "wrong", "aside"] | None = None
    retyped: Text | None = None


class Decision(_Stored, frozen=True):
    """On one student's answer to one question. `basis` stands for the files and the key that the teacher saw."""

    basis: str
    file: str | None = None  # the one that counts, of several
    lines: dict[int, Ruling] = {}
    points: Text = ""  # copied from paper, one to a line
    ticks: dict[str, bool] = {}  # by the name of a mark of the scheme
    parts: dict[str, Share] = {}  # by letter
    mark: Share | None = None  # for the whole question, whatever the rest comes to
    comment: Text = ""
    accepted: bool = False  # as it stands, though something else called for a look


class Gift(_Stored, frozen=True):
    """A file that was nobody's is this student's, or is no work if there is none, for as long as it has this stamp."""

    stamp: str
    student: str | None = None


Decisions = dict[str, Decision]  # by question


def basis_of(stamps: Iterable[str], key: object) -> str:
    return f"{digest(sorted(set(stamps)))} {digest(key)}"


def is_about(decision: Decision, stamps: Iterable[str]) -> bool:
    """Whether it was made on these very files, whatever the key."""
    return decision.basis.startswith(digest(sorted(set(stamps))))


class _OnStudent(_Stored, frozen=True, tag="student", tag_field="on"):
    name: str
    action: Action
    at: datetime
    value: Decisions = {}


class _OnFile(_Stored, frozen=True, tag="file", tag_field="on"):
    name: str
    action: Action
    at: datetime
    value: Gift | None = None


class _Renaming(_Stored, frozen=True, tag="id", tag_field="on"):
    name: str
    at: datetime
    value: str


Step = _OnStudent | _OnFile | _Renaming


@dataclass
class History[State]:
    """The states of one student or file, the present one last. `revision` counts the steps."""

    states: list[State]
    undone: list[State] = field(default_factory=list)
    revision: int = 0

    @property
    def now(self) -> State:
        return self.states[-1]

    def can(self, action: Action) -> bool:
        """Whether there is something to undo, or to redo."""
        return bool({"undo": self.states[1:], "redo": self.undone}.get(action))

    def after(self, action: Action, value: State) -> History[State]:
        states, undone = self.states, self.undone
        if action == "undo":
            states, undone = (states[:-1], [*undone, self.now]) if states[1:] else (states, undone)
        elif action == "redo":
            states, undone = states + undone[-1:], undone[:-1]
        else:
            states, undone = [*(states[:-1] if action == "amend" and states[1:] else states), value], []
        return History(states, undone, self.revision + 1)

    def replayed(self, action: Action, value: State) -> History[State]:
        """Each step holds its whole outcome, so a line that is lost from the journal spoils none after it."""
        history = self.after(action, value)
        return history if history.now == value else history.after("decide", value)


class Journal:
    """Whoever adds to it holds the folder's lock."""

    def __init__(self, folder: Path) -> None:
        self.path = folder / JOURNAL
        self.students: dict[str, History[Decisions]] = defaultdict(lambda: History([{}]))
        self.files: dict[str, History[Gift | None]] = defaultdict(lambda: History([None]))
        self._torn: int | None = None  # where a step begins that was cut short, and so was never called saved
        # However long it has grown, it must open.
        data = files.read_bytes(self.path, self.path.stat().st_size) if self.path.exists() else b""
        lines = data.splitlines(keepends=True)
        for number, line in enumerate(lines, 1):
            try:
                if text := line.decode("utf-8-sig").strip():
                    self._apply(msgspec.json.decode(text, type=Step))
            except msgspec.DecodeError, UnicodeError:
                if line.endswith(b"\n"):
                    raise InputError("desk:journal-damaged", line=number).at(file=str(self.path)) from None
                self._torn = sum(map(len, lines[:-1]))

    def decide(self, student: str, action: Action, decisions: Decisions) -> None:
        self._add(_OnStudent(student, action, _now(), self.students[student].after(action, decisions).now))

    def give(self, path: str, action: Action, gift: Gift | None) -> None:
        self._add(_OnFile(path, action, _now(), self.files[path].after(action, gift).now))

    def rename(self, student: str, id: str) -> None:
        self._add(_Renaming(student, _now(), id))

    def _add(self, step: Step) -> None:
        try:
            with self.path.open("a+b") as file:
                if self._torn is not None:
                    file.truncate(self._torn)
                self._torn = end = file.seek(0, os.SEEK_END)  # until the whole step is there
                file.seek(max(end - 1, 0))
                file.write(b"\n" * (file.read(1) not in b"\n") + msgspec.json.encode(step) + b"\n")
                file.flush()
                os.fsync(file.fileno())
        except OSError as error:
            raise InputError("file.unwritable", cause=error.strerror).at(file=str(self.path)) from None
        self._torn = None
        self._apply(step)

    def _apply(self, step: Step) -> None:
        match step:
            case _OnStudent():
                self.students[step.name] = self.students[step.name].replayed(step.action, step.value)
            case _OnFile():
                self.files[step.name] = self.files[step.name].replayed(step.action, step.value)
            case _Renaming():
                self.students[step.value] = self.students.pop(step.name, History([{}]))
                for path, history in self.files.items():
                    if history.now and history.now.student == step.name:
                        self.files[path] = history.after("amend", Gift(history.now.stamp, step.value))


def _now() -> datetime:
    return datetime.now().astimezone().replace(microsecond=0)
