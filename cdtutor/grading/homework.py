"""Which homework a run grades, and whether that is the one that was graded before."""

import json
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from difflib import get_close_matches
from typing import Any

from cdtutor.grading.collect import Handed
from cdtutor.problems.sets import ProblemSet

_CLASS = 5  # so many students do not all replace their files
_ALIKE = 0.8  # of an objective's characters, after a correction
_MOST_COMPARED = 20


@dataclass(frozen=True)
class Homework:
    """`problems` has each problem's keys, and `work` the stamps of each student's files."""

    title: str | None
    problems: list[dict[str, Any]]
    work: dict[str, list[str]]

    @staticmethod
    def of(problems: ProblemSet, handed: Mapping[str, Iterable[Handed]]) -> Homework:
        keys = json.loads(json.dumps([dict(problem.keys) for problem in problems], default=str))
        work = {student: [file.stamp for file in files if file.stamp] for student, files in handed.items()}
        return Homework(problems.title, keys, {student: stamps for student, stamps in work.items() if stamps})

    def continues(self, earlier: Homework) -> bool:
        """Late files leave the set as it was, and a correction of the set leaves the files. The next changes both."""
        seen = {stamp for stamps in earlier.work.values() for stamp in stamps}
        unchanged = sum(seen.issuperset(stamps) for stamps in self.work.values())
        if (self.title, self.problems) == (earlier.title, earlier.problems):
            return unchanged > 0 or len(earlier.work) < _CLASS
        return 2 * unchanged >= max(min(len(self.work), len(earlier.work)), 1) and self._resembles(earlier)

    def _resembles(self, earlier: Homework) -> bool:
        before = earlier._objectives()
        return any(get_close_matches(one, before, 1, _ALIKE) for one in self._objectives()[:_MOST_COMPARED])

    def _objectives(self) -> list[str]:
        texts = (str(keys.get("objective")).replace("**", "^").replace("*", "") for keys in self.problems)
        return ["".join(text.split()) for text in texts]
