"""A worked solution, or an answer key of several, as a document."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

from cdtutor.descent.methods.updates import update_of
from cdtutor.descent.solve import Solution, solve
from cdtutor.documents.working.candidates import Comparison
from cdtutor.documents.working.contest import Contest, side_by_side
from cdtutor.documents.working.inexact import golden, lipschitz
from cdtutor.documents.working.worked import Worked
from cdtutor.documents.writing.lines import Math
from cdtutor.documents.writing.maths import Maths
from cdtutor.documents.writing.templates import Safe
from cdtutor.documents.writing.writer import Writer
from cdtutor.marking.scheme import worth
from cdtutor.notation.numbers import precision
from cdtutor.problems.keys import BY_GRADIENT
from cdtutor.problems.problem import Problem
from cdtutor.problems.sets import ProblemSet


@dataclass(frozen=True)
class AnswerKey:
    problems: ProblemSet
    solutions: Sequence[Solution]


def variants(problem: Problem) -> tuple[str, ...]:
    update = update_of(problem)
    of_form: tuple[str, ...] = (update.name, "by-formula") if update else ()
    of_form += ("in-matrices",) * bool(problem.objective.form) + ("maximise",) * problem.maximise
    if problem.method == "coordinate":
        return of_form
    return problem.method, "by-gradient" if problem.method in BY_GRADIENT else "by-directions", "other", *of_form


def use_symbols(writer: Writer, maths: Maths) -> None:
    """Let every sentence speak of f, φ, α and ε, and of the problem's own method."""
    writer.variants = variants(maths.problem)
    writer.vocabulary |= {"compare": Comparison, "golden": golden, "lipschitz": lipschitz}
    symbols = {"f": "f", "phi": maths.phi, "alpha": maths.alpha, "eps": maths.eps}
    writer.common = {slot: writer.text(Math(text)) for slot, text in symbols.items()}


def worked_body(
    writer: Writer, solution: Solution, level: int = 2, *, stated: bool = False, twin: Solution | None = None
) -> Safe:
    """If the problem is already `stated`, it is not stated again. A `twin` works the first search with the other α."""
    with precision(solution.problem.digits):
        worked = Worked(solution, writer.options)
        use_symbols(writer, worked.m)
        stage = _stages(solution) if writer.is_deck else None
        return writer.render(
            "solution",
            w=worked,
            solution=solution,
            problem=solution.problem,
            level=level,
            stated=stated,
            alone=level == 2,  # under no heading of its own
            twin=twin and Worked(twin, writer.options),
            figures=lambda: _figures(writer, worked),
            stage=stage,
            pause=(lambda move: writer.slide(stage(move + 1))) if stage else writer.bookmark,
        )


def _figures(writer: Writer, worked: Worked) -> list[tuple[Callable[[str], bytes], Safe, float]]:
    from cdtutor.documents.figures import of_solution

    return [
        (draw, writer.sentences(*(writer.say(f"solution:figure.{name}") for name in names)), share)
        for names, draw, share in of_solution(worked.solution, worked.m.unknown, with_path=not writer.is_deck)
    ]


def _stages(solution: Solution) -> Callable[[int], Callable[[str], bytes] | None]:
    if len(solution.point) != 2 or solution.problem.objective.symbols:
        return lambda _: None
    from cdtutor.documents.figures.growth import stages

    return stages(solution)


def solution_document(writer: Writer, solution: Solution) -> str:
    writer.variants = variants(solution.problem)
    title = solution.problem.title or writer.say("solution:title")
    return writer.document(title, worked_body(writer, solution))


def key_document(writer: Writer, key: AnswerKey) -> str:
    parts = []
    for runs in side_by_side(list(zip(key.problems.ids, key.solutions, strict=True))):
        for id, solution in runs:
            parts += [
                writer.heading(2, problem_heading(writer, solution.problem, id)),
                "\n",
                worked_body(writer, solution, 3),
            ]
        if len(runs) > 1:
            parts.append(contest_body(writer, runs, 2))
    writer.variants = ()
    title = key.problems.title or writer.say("solution:key" if all_coordinate_descent(key.problems) else "methods:key")
    return writer.document(title, "".join(parts))


def all_coordinate_descent(problems: Iterable[Problem]) -> bool:
    """Whether a title may call them that."""
    return all(problem.method == "coordinate" and not problem.maximise for problem in problems)


def contest_body(writer: Writer, runs: Sequence[tuple[str, Solution]], level: int | None) -> Safe:
    """The methods that ran on one problem, side by side, under a heading if it has a `level`."""
    problem = runs[0][1].problem
    with precision(problem.digits):
        use_symbols(writer, maths := Maths(problem, writer.options))
        return writer.form(
            "contest", Contest(runs, maths), level=level, can_draw=writer.options.figures or writer.has_room_for_figures
        )


def problem_heading(writer: Writer, problem: Problem, id: str, *, owned: bool = True) -> Safe:
    """If it is `owned`, it says whose variant it is."""
    writer.variants = variants(problem)
    heading = writer.say("solution:numbered", id=id)
    method = "method" in problem.keys and writer.say(f"methods:name.{problem.method}")
    if titles := [title for title in (problem.title, method) if title]:
        heading = writer.say("solution:titled", heading=heading, title=writer.join(titles, "common:dot"))
    if owned and problem.student:
        heading = writer.say("solution:owned", heading=heading, student=problem.student)
    if problem.is_weighted:
        heading = writer.say("exam:heading", heading=heading, marks=writer.marks_of(worth(solve(problem))))
    return heading
