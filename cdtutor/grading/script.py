"""A student's script: all their files, read and sorted by question."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from typing import NamedTuple

from cdtutor.errors import InputError
from cdtutor.grading.collect import Handed
from cdtutor.grading.decisions import Ruling
from cdtutor.grading.parts import parts
from cdtutor.grading.variants import variant_owner
from cdtutor.handins import reading
from cdtutor.handins.blocks import Block
from cdtutor.marking.check import check
from cdtutor.marking.report import Report
from cdtutor.problems.problem import Problem
from cdtutor.problems.sets import ProblemSet

_STATUS_OF = {
    "file.too-large": "oversized",
    "limit.submission": "oversized",
    "file.too-many-rows": "oversized",
    "grading:empty": "empty",
    "grading:no-question": "unmatched",
}


@lru_cache(maxsize=32)
def report_of(problem: Problem, blocks: tuple[Block, ...], rulings: tuple[tuple[int, Ruling], ...]) -> Report:
    """Most of the teacher's keys change no line, and need not wait for the checker."""
    settled = {n: ruling.verdict for n, ruling in rulings if ruling.verdict}
    retyped = {n: ruling.retyped for n, ruling in rulings if ruling.retyped is not None}
    return check(problem, blocks, settled, retyped)


class Answer(NamedTuple):
    """A file, or the part of it that answers one question. `pdf` is the whole file, if it is one.

    `fits` is another student, whose variant it fits better than its writer's own.
    """

    file: str
    blocks: Sequence[Block]
    pdf: bytes | None = None
    fits: str | None = None

    @staticmethod
    def read(data: bytes, name: str, encoding: str | None) -> Answer:
        pdf = data if reading.format_of(data, name) == "pdf" else None
        return Answer(name, reading.read(data, name, encoding), pdf)

    def divided(self, student: str, questions: Mapping[str, Problem]) -> dict[str, Answer]:
        if not (found := parts(self.blocks, self.file, student, questions)):
            raise InputError("grading:no-question")
        return {id: self._replace(blocks=part) for id, part in found.items()}


class Fault(NamedTuple):
    """Why a file was not marked, or the whole script."""

    status: str
    note: InputError


@dataclass(frozen=True)
class Script:
    """`files` are those that could be read, by path, and `answers` their parts, by question and path."""

    files: dict[str, Answer] = field(default_factory=dict)
    answers: dict[str, dict[str, Answer]] = field(default_factory=dict)
    faults: list[Fault] = field(default_factory=list)

    @staticmethod
    def read(handed: Sequence[Handed], student: str, problems: ProblemSet | None, encoding: str | None) -> Script:
        """With no `problems`, the files are only read."""
        script, questions = Script(), problems.questions(student) if problems else {}
        for file in handed:
            try:
                whole = script.files[file.path] = Answer.read(file.read(), file.name, encoding)
                if not whole.blocks:
                    raise InputError("grading:empty")
                for id, answer in whole.divided(student, questions).items():
                    script.answers.setdefault(id, {})[file.path] = answer
            except InputError as error:
                note = InputError(error.key, **error.values).at(file=file.path if handed[1:] else None)
                script.faults.append(Fault(_STATUS_OF.get(error.key, "unreadable"), note))
        for id, answers in script.answers.items():
            assert problems
            for path, answer in answers.items() if questions[id].student else ():
                report = report_of(questions[id], tuple(answer.blocks), ())
                answers[path] = answer._replace(fits=variant_owner(problems, id, report, answer.blocks))
        return script

    @staticmethod
    def failed(status: str, note: InputError | None = None) -> Script:
        return Script(faults=[Fault(status, note or InputError(f"grading:status.{status}"))])
