"""Grading a whole class, on every core, with a time limit for each student."""

import os
import signal
from collections.abc import Callable, Generator, Iterable
from concurrent.futures import Future
from contextlib import closing
from dataclasses import replace

from pebble import ProcessPool

from cdtutor.errors import InputError
from cdtutor.grading.course import Job, gather
from cdtutor.grading.publish import Published, publish
from cdtutor.grading.student import Marked, Row, Task, mark
from cdtutor.processes import clean_context

Progress = Callable[[list[Task]], Iterable[Task]]


def grade(job: Job, progress: Progress = iter) -> Published:
    course = gather(job)
    with closing(_in_parallel(job, course.tasks, progress)) as results:
        return publish(job, course, results)


def _in_parallel(job: Job, tasks: list[Task], progress: Progress) -> Generator[tuple[Task, Marked]]:
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    workers, context = max(min(cores, len(tasks)), 1), clean_context(__name__)
    pool = ProcessPool(workers, initializer=_start_worker, initargs=[job], context=context)
    try:
        pending = [pool.schedule(_work, [task], timeout=job.seconds * max(len(task.files), 1)) for task in tasks][::-1]
        for task in progress(tasks):
            yield task, _outcome(job, task, pending.pop())
    finally:
        pool.stop()
        pool.join()


def _outcome(job: Job, task: Task, future: Future[Marked]) -> Marked:
    row = Row(task.student, task.name)
    if not job.problems.questions(task.student):
        return Marked([row.flag("no-problem")])
    try:
        return future.result()
    except TimeoutError:
        row.flag("timeout")
    except InputError as error:
        row.flag("failed", error)
    except Exception:  # one student's file must not cost the class its marks
        row.flag("failed")
    if task.overrides.keys() == job.problems.questions(task.student).keys():
        return mark(replace(task, files=()), job.problems, job.options, job.encoding)
    return Marked([row])


_job: Job


def _start_worker(job: Job) -> None:
    global _job
    _job = job
    signal.signal(signal.SIGINT, signal.SIG_IGN)


def _work(task: Task) -> Marked:
    return mark(task, _job.problems, _job.options, _job.encoding)
