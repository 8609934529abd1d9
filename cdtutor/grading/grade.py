"""Grading a whole class, on every core, with a time limit for each student."""

import gc
import os
import signal
from collections.abc import Callable, Generator, Iterable, Mapping
from concurrent.futures import Future
from contextlib import closing, suppress

from pebble import ProcessPool

from cdtutor.errors import InputError
from cdtutor.grading.course import Course, Job, gather
from cdtutor.grading.decisions import Journal
from cdtutor.grading.publish import Published, publish
from cdtutor.grading.script import Script
from cdtutor.grading.standing import standing
from cdtutor.grading.student import Marked, Row, Task, mark
from cdtutor.processes import clean_context

Progress = Callable[[list[Task]], Iterable[Task]]


def grade(job: Job, progress: Progress = iter) -> Published:
    return _graded(job, gather(job).decided(Journal(job.output)), {}, progress, None)


def update(job: Job, course: Course, progress: Progress = iter, cores: int | None = None) -> Published:
    """The same, but only those are marked whose files, problems or decisions have changed."""
    return _graded(job, course, standing(job, course), progress, cores)


def seconds_for(job: Job, task: Task) -> float:
    return job.seconds * max(len(task.files), 1)


def _graded(job: Job, course: Course, known: Mapping[str, Marked], progress: Progress, cores: int | None) -> Published:
    with closing(_in_parallel(job, course.tasks, known, progress, cores)) as results:
        return publish(job, course, results)


def _in_parallel(
    job: Job, tasks: list[Task], known: Mapping[str, Marked], progress: Progress, cores: int | None
) -> Generator[tuple[Task, Marked]]:
    due = [task for task in tasks if task.student not in known]
    workers, context = max(min(cores or os.process_cpu_count() or 1, len(due)), 1), clean_context(__name__)
    pool = ProcessPool(workers, initializer=_start_worker, initargs=[job], context=context)
    try:
        pending = {task.student: pool.schedule(_work, [task], timeout=seconds_for(job, task)) for task in due}
        for task in progress(tasks):
            yield task, known.get(task.student) or _outcome(job, task, pending.pop(task.student))
    finally:
        pool.stop()
        pool.join()


def _outcome(job: Job, task: Task, future: Future[Marked]) -> Marked:
    try:
        return future.result()
    except TimeoutError:
        script = Script.failed("timeout")
    except InputError as error:
        script = Script.failed("failed", error)
    except Exception:  # one student's file must not cost the class its marks
        script = Script.failed("failed")
    if task.overrides or task.decisions:
        with suppress(InputError):
            return mark(task, script, job.problems, job.options)
    return Marked(Row(task.student, task.name, files=[file.path for file in task.files]).flag(*script.faults[0]))


_job: Job


def _start_worker(job: Job) -> None:
    global _job
    _job = job
    gc.freeze()  # or else a collection would copy every page that the workers share
    signal.signal(signal.SIGINT, signal.SIG_IGN)


def _work(task: Task) -> Marked:
    script = Script.read(task.files, task.student, _job.problems, _job.encoding)
    return mark(task, script, _job.problems, _job.options)
