"""A handout as a document: a lecture, an exercise sheet, a sheet for each student, a marker's key, or slides."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from functools import cached_property, lru_cache
from importlib import import_module
from types import ModuleType
from typing import Any

from cdtutor.descent.solve import Solution, solve
from cdtutor.documents.prose.formulas import formula
from cdtutor.documents.solutions import all_coordinate_descent, contest_body, problem_heading, use_symbols, worked_body
from cdtutor.documents.working.contest import Run, side_by_side
from cdtutor.documents.working.worked import Worked
from cdtutor.documents.writing.lines import Math
from cdtutor.documents.writing.templates import Safe
from cdtutor.documents.writing.writer import Writer
from cdtutor.handouts.key import Entry, Key
from cdtutor.handouts.lecture import Lecture, other_way
from cdtutor.handouts.plan import Plan
from cdtutor.notation.numbers import precision
from cdtutor.problems.problem import Problem
from cdtutor.problems.sets import ProblemSet
from cdtutor.wording import catalogue

_ASKED = ("eps", "rounds", "marks", "places", "line_search")
_OWN = ("exercises", "answers")  # the sections that differ from student to student
_BESIDE_PATH = 44  # digits in a line of mathematics, on a slide that has the contours


class Handout:
    """`copy` is `student` (room to work), `teacher` (solutions), `key`, or None for a lecture with short answers."""

    def __init__(self, writer: Writer, plan: Plan, copy: str | None, names: Mapping[str, str] = {}) -> None:
        self.writer, self.plan, self.copy, self.names = writer, plan, copy, names
        self.options = writer.options
        self.solved = lru_cache(maxsize=64)(solve)  # a question may be everyone's
        self.lecture = Lecture(self.options, plan.built_in)
        self.own = tuple(name for name in plan.sections if name in _OWN)
        self.shared = tuple(name for name in plan.sections if name not in _OWN)
        self.title = plan.title or writer.say(f"lecture:{self._kind_of_title()}")
        self.byline = [*plan.byline, *([writer.say(f"lecture:sheet.{copy}")] if copy in ("teacher", "key") else [])]

    def _kind_of_title(self) -> str:
        if all_coordinate_descent((*self.plan.examples, *(self.plan.problems or ()))):
            return "title" if self.shared else "sheet.title"
        return "title" if set(self.shared) - {"example"} else "sheet.any-method"

    @cached_property
    def problems(self) -> ProblemSet:
        return self.plan.problems or self.lecture.exercises()

    @cached_property
    def students(self) -> list[str]:
        """Those who have a variant. If everyone has the same questions, it is those on the roster."""
        return (self.plan.problems.students if self.plan.problems else []) or list(self.names)

    def document(self) -> str:
        w = self.writer
        if self.copy == "key":
            return w.document(self.title, self._key(), self.byline)
        is_titled = self.shared or not self.students
        return w.document(self.title if is_titled else "", self.body(), self.byline if is_titled else [])

    def body(self) -> str:
        """Each sheet is handed out on its own, so each has the title. A lecture before them is printed once."""
        if not self.students:
            return self._sections(None, self.plan.sections, alone=not self.shared)
        pages = [self._lecture] if self.shared else []
        for student in self.students:
            pages += [Safe(f"{self.writer.new_sheet()}\n")] * bool(pages)
            pages.append(self._sheet(student))
        return "".join(pages)

    def sheets(self) -> Iterator[str]:
        """A whole document for each of the students."""
        w = self.writer
        for student in self.students:
            lecture, start = self._lecture if self.shared else "", w.new_sheet()
            if lecture:
                yield w.document(self.title, f"{lecture}{start}\n{self._sheet(student)}", self.byline)
            else:
                body = self._sections(student, self.own, alone=True)
                yield w.document(self.title, body, [*self.byline, self._whose(student)])

    @cached_property
    def _lecture(self) -> Safe:
        return self._sections(None, self.shared, alone=False)

    def _sheet(self, student: str) -> Safe:
        w = self.writer
        line = w.join([*filter(None, self.byline), self._whose(student)], "common:dot")
        heading = f"{w.heading(2, self.title)}\n{w.paragraph(line)}"
        return Safe(f"{heading}\n{self._sections(student, self.own, alone=True, opening=not self.shared)}")

    def _whose(self, student: str) -> Safe:
        return self.writer.join(filter(None, [self.writer.strong(student), self.names.get(student)]), "common:dot")

    def _runs(self, student: str | None) -> list[Run]:
        return [(id, self.solved(problem)) for id, problem in self.problems.questions(student).items()]

    def _sections(self, student: str | None, sections: tuple[str, ...], *, alone: bool, opening: bool = True) -> Safe:
        with precision():
            context = {
                "sections": sections,
                "runs": self._runs(student) if set(sections) & set(_OWN) else [],
                "alone": alone,
                "opening": opening,
                "named": student is not None and self._whose(student),
            }
            return self.writer.render(
                "handout", h=self, plan=self.plan, lecture=self.lecture, math=self.math, **context
            )

    def _key(self) -> Safe:
        students: list[str | None] = [*self.problems.students] or [None]
        entries = [
            Entry(f"{student} {self.names.get(student, '')}".strip() if student else "", *run)
            for student in students
            for run in self._runs(student)
        ]
        self.reset_symbols()
        return self.writer.form("key", Key(self.writer, entries))

    def reset_symbols(self) -> str:
        use_symbols(self.writer, self.lecture.maths)
        return ""

    def math(self, latex: str) -> Math:
        return formula(self.lecture.lettered(latex), self.writer.format)

    def drawn(self, module: str) -> ModuleType:
        """A sheet with no figures does not import matplotlib."""
        return import_module(f"cdtutor.documents.figures.{module}")

    def flowchart_words(self) -> dict[str, str]:
        words = catalogue(self.options.lang, "lecture")
        return {key.partition(".")[2]: text for key, text in words.items() if key.startswith("flowchart.")}

    def examples(self) -> list[Run]:
        problems = self.plan.examples or (self.lecture.example(),)
        return [(str(number), solve(problem)) for number, problem in enumerate(problems, 1)]

    def example(self, solution: Solution, *, is_first: bool) -> Safe:
        """A lecturer's own is worked like any solution. The first shows the lecture's two meanings of α."""
        is_own = bool(self.plan.examples)
        twin = other_way(solution) if is_first and (not is_own or "idea" in self.shared) else None
        detail: dict[str, Any] = {"detail": self.options.detail} if is_own else {}
        return self.worked(solution, 3, twin=twin, figures=True, **detail)

    def solution(self, solution: Solution, level: int) -> Safe:
        return self.worked(solution, level, stated=True, marks=True)

    def worked(
        self, solution: Solution, level: int, *, stated: bool = False, twin: Solution | None = None, **options: Any
    ) -> Safe:
        """As far as working earns marks, unless the flags or these `options` say otherwise."""
        w, problem = self.writer, solution.problem
        if self.options.detail is None:
            options.setdefault("detail", max(problem.marks.rounds, 1))
        if w.is_deck and len(problem.variables) == 2:
            options["line_width"] = min(self.options.line_width, _BESIDE_PATH)
        w.options = replace(self.options, **options)
        try:
            return worked_body(w, solution, level, stated=stated, twin=twin)
        finally:
            w.options = self.options

    def heading(self, solution: Solution, id: str) -> Safe:
        return problem_heading(self.writer, solution.problem, id, owned=False)

    def question(self, problem: Problem, before: Problem | None, level: int = 3, lines: int = 0) -> Safe:
        """With `lines` to work on. What the question `before` it has said is not said again."""
        asked = [[p.method, *map(p.keys.get, _ASKED)] for p in (problem, before) if p and p.rule != "random"]
        return self._about(
            self.solved(problem),
            "question",
            level=level,
            lines=lines,
            as_before=not self.copy and len(asked) == 2 and asked[0] == asked[1],
            told=before is not None and before.text == problem.text,
            parts=self.copy != "teacher",
        )

    def answer(self, solution: Solution) -> Safe:
        return self._about(solution, "answer")

    def comparison(self, runs: list[Run], last: str, level: int | None) -> Safe:
        """Of the methods on one problem, if the question `last` is the last of them."""
        rivals = next((group for group in side_by_side(runs) if group[-1][0] == last), [])
        return contest_body(self.writer, rivals, level) if len(rivals) > 1 else Safe()

    def _about(self, solution: Solution, template: str, **more: object) -> Safe:
        with precision(solution.problem.digits):
            worked = Worked(solution, self.options)
            use_symbols(self.writer, worked.m)
            return self.writer.render(template, w=worked, problem=solution.problem, solution=solution, **more)
