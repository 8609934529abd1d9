"""A handout as a document: a lecture, an exercise sheet, or a sheet for each student."""

from collections.abc import Mapping
from dataclasses import replace
from functools import lru_cache
from importlib import import_module
from types import ModuleType

from cdtutor.descent.solve import Solution, solve
from cdtutor.documents.contest import Run, side_by_side
from cdtutor.documents.lines import Math
from cdtutor.documents.maths import Maths
from cdtutor.documents.prose.formulas import formula
from cdtutor.documents.solutions import contest_body, problem_heading, use_symbols, worked_body
from cdtutor.documents.templates import Safe
from cdtutor.documents.worked import Worked
from cdtutor.documents.writer import Writer
from cdtutor.handouts import lecture
from cdtutor.handouts.plan import Plan
from cdtutor.notation.numbers import precision
from cdtutor.problems.problem import Problem
from cdtutor.wording import catalogue

_ASKED = ("eps", "rounds", "marks", "places", "line_search")


class Handout:
    """`copy` is `student` (room to work), `teacher` (solutions), or None for a lecture that ends with short answers."""

    def __init__(self, writer: Writer, plan: Plan, copy: str | None, names: Mapping[str, str] = {}) -> None:
        self.writer, self.plan, self.copy, self.names = writer, plan, copy, names
        self.options = writer.options
        self.solved = lru_cache(maxsize=64)(solve)  # a question may be everyone's
        self.lecture = lecture.Lecture(self.options)
        self.problems = plan.problems or (
            lecture.exercises() if {"exercises", "answers"} & set(plan.sections) else None
        )

    def document(self) -> str:
        w, plan = self.writer, self.plan
        is_sheet = set(plan.sections) <= {"exercises", "answers"}
        title = plan.title or w.say("lecture:sheet.title" if is_sheet else "lecture:title")
        byline = [*plan.byline, *([w.say("lecture:sheet.teacher")] if self.copy == "teacher" else [])]
        students = self.problems.students if self.problems else []
        if not students:
            return w.document(title, self._body(None, plan.sections, alone=is_sheet), byline)
        # Each sheet is handed out on its own, so each has the title. A lecture before them is printed once.
        own = tuple(name for name in plan.sections if name in ("exercises", "answers"))
        shared = tuple(name for name in plan.sections if name not in own)
        pages = [self._body(None, shared, alone=False)] if shared else []
        for student in students:
            line = w.join([*filter(None, byline), self._whose(student)], "common:dot")
            heading = f"{w.heading(2, title)}\n{w.paragraph(line)}"
            pages.append(Safe(f"{heading}\n{self._body(student, own, alone=True, opening=not shared)}"))
        return w.document(title if shared else "", f"{w.page_break()}\n".join(pages), byline if shared else [])

    def _whose(self, student: str) -> Safe:
        return self.writer.join(filter(None, [self.writer.strong(student), self.names.get(student)]), "common:dot")

    def _body(self, student: str | None, sections: tuple[str, ...], *, alone: bool, opening: bool = True) -> Safe:
        with precision():
            self.reset_symbols()
            questions = self.problems.questions(student) if self.problems else {}
            own = not {"exercises", "answers"}.isdisjoint(sections)
            context = {
                "sections": sections,
                "runs": [(id, self.solved(problem)) for id, problem in questions.items()] if own else [],
                "alone": alone,
                "opening": opening,
                "named": student is not None and self._whose(student),
            }
            return self.writer.render(
                "handout", h=self, plan=self.plan, lecture=self.lecture, math=self.math, **context
            )

    def reset_symbols(self) -> str:
        use_symbols(self.writer, Maths(lecture.example(), self.options))
        return ""

    def math(self, latex: str) -> Math:
        return formula(latex, self.writer.format)

    def drawn(self, module: str) -> ModuleType:
        """A sheet with no figures does not import matplotlib."""
        return import_module(f"cdtutor.documents.figures.{module}")

    def flowchart_words(self) -> dict[str, str]:
        words = catalogue(self.options.lang, "lecture")
        return {key.partition(".")[2]: text for key, text in words.items() if key.startswith("flowchart.")}

    def examples(self) -> list[Solution]:
        return list(map(solve, self.plan.examples or (lecture.example(),)))

    def worked(self, solution: Solution, level: int, *, is_example: bool) -> Safe:
        """A lecturer's own example is worked like any solution, and anything else as far as working earns marks."""
        w, detail = self.writer, self.options.detail
        if detail is None and solution.problem not in self.plan.examples:
            detail = max(solution.problem.marks.rounds, 1)
        w.options = replace(
            self.options,
            detail=detail,
            figures=is_example or self.options.figures,
            marks=not is_example,
        )
        try:
            return worked_body(w, solution, level, stated=not is_example)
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

    def comparison(self, runs: list[Run], last: str, level: int) -> Safe:
        """Of the methods on one problem, if the question `last` is the last of them."""
        rivals = next((group for group in side_by_side(runs) if group[-1][0] == last), [])
        return contest_body(self.writer, rivals, level) if len(rivals) > 1 else Safe()

    def _about(self, solution: Solution, template: str, **more: object) -> Safe:
        with precision(solution.problem.digits):
            worked = Worked(solution, self.options)
            use_symbols(self.writer, worked.m)
            return self.writer.render(template, w=worked, problem=solution.problem, solution=solution, **more)
