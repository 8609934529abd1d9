"""Bringing the gradebook, the feedback and upload/ up to date while the teacher works, by the code that grades."""

import threading
from collections.abc import Callable

from cdtutor.errors import InputError
from cdtutor.grading.course import Course, Job
from cdtutor.grading.grade import update
from cdtutor.grading.publish import Published

_PAUSE = 1.5  # seconds in which nothing was decided


class Publisher:
    """`present` gives the class as it stands. `report` is told of each class that was published."""

    def __init__(
        self,
        course: Course,
        published: Published,
        present: Callable[[], tuple[Job, Course]],
        report: Callable[[Course, Published], None],
    ) -> None:
        self.course, self.published, self._present, self._report = course, published, present, report
        self.fault: InputError | None = None
        self._closing = threading.Event()
        self._thread = threading.Thread(target=self._run, daemon=True)

    def start(self) -> None:
        self._thread.start()

    def _run(self) -> None:
        before = None
        while not self._closing.wait(_PAUSE):
            try:
                if (course := self._present()[1]) is before:
                    self.publish()
                before = course
            except InputError as error:  # a gradebook that is open in Excel will be closed in the end
                self.fault = error

    def publish(self) -> None:
        job, course = self._present()
        if course is not self.course:
            self.published = update(job, course, cores=1)  # the others are the teacher's
            self._report(course, self.published)
        self.course, self.fault = course, None

    def close(self) -> None:
        self._closing.set()
        self._thread.join()
        self.publish()
