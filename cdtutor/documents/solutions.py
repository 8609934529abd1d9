"""A worked solution, or an answer key of several, as a document."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from cdtutor.descent.solve import Solution
from cdtutor.documents.lines import Math
from cdtutor.documents.maths import Maths
from cdtutor.documents.templates import Safe
from cdtutor.documents.worked import Worked
from cdtutor.documents.writer import Writer
from cdtutor.notation.numbers import precision
from cdtutor.problems.problem import Problem
from cdtutor.problems.sets import ProblemSet


@dataclass(frozen=True)
class AnswerKey:
    problems: ProblemSet
    solutions: Sequence[Solution]


def use_symbols(writer: Writer, maths: Maths) -> None:
    """Let every sentence speak of f, φ, α and ε."""
    symbols = {"f": "f", "phi": maths.phi, "alpha": maths.alpha, "eps": maths.eps}
    writer.common = {slot: writer.text(Math(text)) for slot, text in symbols.items()}


def worked_body(writer: Writer, solution: Solution, level: int = 2, *, stated: bool = False) -> Safe:
    """If the problem is already `stated`, the solution does not state it again."""
    with precision(solution.problem.digits):
        worked = Worked(solution, writer.options)
        use_symbols(writer, worked.m)
        return writer.render(
            "solution",
            w=worked,
            solution=solution,
            problem=solution.problem,
            level=level,
            stated=stated,
            figures=lambda: _figures(writer, worked),
        )


def _figures(writer: Writer, worked: Worked) -> list[tuple[Callable[[str], bytes], Safe, float]]:
    from cdtutor.documents.figures import of_solution

    return [
        (draw, writer.sentences(*(writer.say(f"solution:figure.{name}") for name in names)), share)
        for names, draw, share in of_solution(worked.solution, worked.m.unknown)
    ]


def solution_document(writer: Writer, solution: Solution) -> str:
    title = solution.problem.title or writer.say("solution:title")
    return writer.document(title, worked_body(writer, solution))


def key_document(writer: Writer, key: AnswerKey) -> str:
    parts = [
        writer.heading(2, problem_heading(writer, solution.problem, id)) + "\n" + worked_body(writer, solution, 3)
        for solution, id in zip(key.solutions, key.problems.ids, strict=True)
    ]
    return writer.document(key.problems.title or writer.say("solution:key"), "".join(parts))


def problem_heading(writer: Writer, problem: Problem, id: str) -> Safe:
    heading = writer.say("solution:numbered", id=id)
    if problem.title:
        heading = writer.say("solution:titled", heading=heading, title=problem.title)
    return writer.say("solution:owned", heading=heading, student=problem.student) if problem.student else heading
