"""The class on the desk: who is listed, what each shows, and saving what the teacher decides."""

import os
import pickle
import threading
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import replace
from functools import lru_cache
from pathlib import Path
from typing import Any

from cdtutor.errors import InputError
from cdtutor.grading.collect import Handed
from cdtutor.grading.course import Course, Job, gather
from cdtutor.grading.decisions import Gift, Journal
from cdtutor.grading.folder import digest
from cdtutor.grading.grade import Progress, seconds_for, update
from cdtutor.grading.publish import Published
from cdtutor.grading.script import Script
from cdtutor.grading.student import GRADED, Row, Task
from cdtutor.review import jobs
from cdtutor.review.orders import Order
from cdtutor.review.publisher import Publisher
from cdtutor.web.workers import Busy, Workers
from cdtutor.wording import catalogue

Subject = tuple[str, str]  # a `student` and their id, or a `file` that is nobody's and its path

_SCRIPTS_KEPT = 32
_COMMENTS_OFFERED = 30


class Outdated(Exception):
    """The teacher decided on something that has changed since they saw it."""


class Desk:
    """A decision never waits behind another script: the `judge` has decisions alone, and `readers` do the rest."""

    def __init__(self, load: Callable[[], Job], readers: Workers, judge: Workers, progress: Progress) -> None:
        self._load, self._readers, self._judge = load, readers, judge
        self._lock = threading.RLock()
        self._read = lru_cache(_SCRIPTS_KEPT)(self._read_afresh)
        self._failed: dict[str, Script] = {}  # by student, those whom the checker could not finish
        self.subjects: list[Subject] = []  # a number stands for one of these for as long as the desk is open
        self.rows: dict[str, Row] = {}
        self.moved: list[Published] = []
        self.job = load()
        self.journal = Journal(self.job.output)
        self._gather(self.job, list(_times(self.job)))
        self._note(self.course, published := update(self.job, self.course, progress))
        self.publisher = Publisher(self.course, published, self.present, self._note)

    # The class as it stands

    def present(self) -> tuple[Job, Course]:
        """Late files and a corrected set are taken in as they come."""
        if (times := list(_times(self.job))) != self._times:
            self._gather(self._load(), times)
        with self._lock:
            return self.job, self.course

    def _gather(self, job: Job, times: list[tuple[str, int, int]]) -> None:
        """The `times` were taken first, so that a change in the meantime is noticed next time."""
        gathered = gather(job)
        with self._lock:
            self.job, self._gathered, self._times, self._problems = job, gathered, times, pickle.dumps(job.problems)
            self._strays = {file.path: file for file in gathered.strays}
            self._read.cache_clear()
            self._failed.clear()
            self._decide()

    def _decide(self) -> None:
        self.course = self._gathered.decided(self.journal)
        self._tasks = {task.student: task for task in self.course.tasks}

    def _note(self, course: Course, published: Published) -> None:
        with self._lock:
            for task, row in zip(course.tasks, published.rows, strict=False):
                if self._tasks.get(task.student) == task:
                    self.rows[task.student] = row
            self.moved += [published] * bool(published.edits.moved)
            # Like work stands together, and nobody changes place while the teacher works.
            rows = sorted(
                self.rows.values(), key=lambda row: (row.status == "missing", row.status == GRADED, row.status)
            )
            subjects = [("file", path) for path in self._strays] + [("student", row.student) for row in rows]
            self.subjects = list(dict.fromkeys(self.subjects + subjects))

    def listing(self, lang: str) -> dict[str, Any]:
        with self._lock:
            fault, is_behind = self.publisher.fault, self.publisher.course is not self.course
            present = [
                n
                for n, (kind, name) in enumerate(self.subjects)
                if name in (self._tasks if kind == "student" else self._strays)
            ]
            comments = Counter(
                each.comment for task in self.course.tasks for each in task.decisions.values() if each.comment
            )
            return {
                "entries": [self._entry(number, lang) for number in present],
                "stage": "failed" if fault else "behind" if is_behind else "current",
                "fault": fault and fault.message(lang),
                "results": self.results(lang),
                "comments": [comment for comment, _ in comments.most_common(_COMMENTS_OFFERED)],
            }

    def results(self, lang: str) -> list[str]:
        """What `grade` would say, and of every file of the teacher's that has had to move."""
        folder = Path(self.job.output.name)
        earlier = [published.sentences(folder, lang)[-1] for published in self.moved]
        return list(dict.fromkeys(self.publisher.published.sentences(folder, lang) + earlier))

    def _entry(self, number: int, lang: str) -> dict[str, Any]:
        kind, name = self.subjects[number]
        if kind == "file":
            gift = self.journal.files[name].now
            status = (
                "unmatched"
                if not gift or self._strays[name] in self.course.strays
                else "given"
                if gift.student
                else "dismissed"
            )
            row, is_open = Row("", name, status), status == "unmatched"
        else:
            row = self.rows[name]
            is_open = row.needs_look and row.status != "no-problem"
        return {
            "number": number,
            "student": row.student,
            "name": row.name,
            "status": row.status,
            "label": catalogue(lang, "desk")[f"status.{row.status}"],
            "score": row.score,
            "open": is_open,
            "revision": self._revision(number),
        }

    def _task(self, number: int) -> Task:
        """A stray file is shown as the script of nobody. Raises `LookupError`."""
        kind, name = self.subjects[number]
        return self._tasks[name] if kind == "student" else Task("", "", [self._strays[name]], {})

    def _revision(self, number: int) -> str:
        (kind, name), task = self.subjects[number], self._task(number)
        steps = (self.journal.students if kind == "student" else self.journal.files)[name].revision
        files = [(file.path, file.stamp) for file in task.files]
        return f"{steps}-{digest(files, task.overrides, hash(self._problems))}"

    def _seen(self, number: int) -> tuple[Task, str]:
        with self._lock:
            return self._task(number), self._revision(number)

    # One script

    def file(self, number: int, index: int) -> Handed:
        return self._seen(number)[0].files[index]

    def page(self, number: int, index: int, page: int) -> bytes | None:
        return self._readers.run("draw", {"file": self.file(number, index), "index": page})  # type: ignore[no-any-return]

    def show(self, number: int, lang: str) -> dict[str, Any]:
        task, revision = self._seen(number)
        _, work = self._script(task, lang)
        if not task.student:
            return self._stray(number, lang) | {"work": work, "key": ""}
        try:
            judged = self._judged(task, lang, None)
        except Busy:
            raise
        except Exception as error:  # the teacher can still mark it by hand
            self._failed[task.student] = _failure(error)
            judged = self._judged(task, lang, None)
        with self._lock:
            if revision == self._revision(number):
                self.rows[task.student] = judged.row
            entry = self._entry(number, lang) | {"revision": revision}
        return {"entry": entry, "work": work, "marking": judged.marking, "key": judged.key}

    def obey(self, number: int, order: Order, lang: str) -> dict[str, Any]:
        """It is judged first, so that nothing is saved that cannot be graded."""
        task, revision = self._seen(number)
        if order.revision != revision:
            raise Outdated
        if not task.student:
            return self._give(number, order, lang)
        history = self.journal.students[task.student]
        judged = self._judged(replace(task, decisions=history.after(order.action, task.decisions).now), lang, order)
        with self._lock:
            if order.revision != self._revision(number):
                raise Outdated
            if judged.decisions != task.decisions or history.can(order.action):
                self.journal.decide(task.student, order.action, judged.decisions)
                self._decide()
            self.rows[task.student] = judged.row
            return {"entry": self._entry(number, lang), "marking": judged.marking}

    def _judged(self, task: Task, lang: str, order: Order | None) -> jobs.Judged:
        script, _ = self._script(task, lang)
        options = replace(self.job.options, format="html", lang=lang, templates=None)
        request = {"task": task, "script": self._failed.get(task.student, script), "problems": self._problems}
        workers = self._judge if order else self._readers
        patience = seconds_for(self.job, task) / workers.seconds
        return workers.run("judge", request | {"options": options, "order": order}, max(patience, 1))  # type: ignore[no-any-return]

    def _script(self, task: Task, lang: str) -> tuple[Script, str]:
        return self._read(task.student, tuple(task.files), lang)

    def _read_afresh(self, student: str, files: tuple[Handed, ...], lang: str) -> tuple[Script, str]:
        if (row := self.rows.get(student)) and row.status in ("timeout", "failed"):
            self._failed[student] = Script.failed(row.status, row.notes[-1])  # it would only be waited for again
        problems = self._problems if student and student not in self._failed else None
        request = {"task": Task(student, "", files, {}), "problems": problems, "encoding": self.job.encoding}
        try:
            return self._readers.run("read", request | {"lang": lang}, max(len(files), 1))  # type: ignore[no-any-return]
        except Busy:
            raise
        except Exception as error:
            return _failure(error), jobs.unread(files, lang)

    # A file that is nobody's

    def _give(self, number: int, order: Order, lang: str) -> dict[str, Any]:
        with self._lock:
            if order.revision != self._revision(number):
                raise Outdated
            file = self._task(number).files[0]
            history = self.journal.files[file.path]
            if order.do == "give" and order.text in self._tasks:
                self.journal.give(file.path, "decide", Gift(file.stamp, order.text))
            elif order.do in ("dismiss", "clear"):
                self.journal.give(file.path, "decide", Gift(file.stamp) if order.do == "dismiss" else None)
            elif history.can(order.action):
                self.journal.give(file.path, order.action, None)
            elif order.do == "give" or (order.do == "finish" and file in self.course.strays):
                raise InputError("desk:unfinished.stray")
            self._decide()
            return self._stray(number, lang)

    def _stray(self, number: int, lang: str) -> dict[str, Any]:
        with self._lock:
            file = self._task(number).files[0]
            gift = self.journal.files[file.path].now
            if not (why := self.course.strays.get(file)):
                owner = self._tasks.get(gift.student or "") if gift else None
                why = (
                    InputError("desk:given", student=f"{owner.student} {owner.name}".strip())
                    if owner
                    else InputError("desk:dismissed")
                )
            return {"entry": self._entry(number, lang), "marking": jobs.stray(file.path, why.reason(lang), lang)}


def _failure(error: Exception) -> Script:
    return Script.failed("timeout" if isinstance(error, InputError) and error.key == "web:too-slow" else "failed")


def _times(job: Job) -> Iterator[tuple[str, int, int]]:
    """The size and time of everything that grading reads."""
    paths = list(map(str, job.protected))
    for parent, folders, names in os.walk(job.submissions):
        folders[:] = [
            name for name in folders if name != job.output.name or not job.output.samefile(Path(parent, name))
        ]
        paths += [f"{parent}{os.sep}{name}" for name in names]
    for path in paths:
        with suppress(OSError):
            found = os.stat(path)  # noqa: PTH116  (a Path for each of a class's files would be felt)
            yield path, found.st_size, found.st_mtime_ns
