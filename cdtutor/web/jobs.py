"""What the page asks for. Each function runs in a worker, and takes and gives plain data."""

import pickle
from base64 import b64encode
from dataclasses import replace
from functools import lru_cache
from random import Random
from typing import Any

from cdtutor.descent.solve import solve as solve_problem
from cdtutor.documents.feedback import Feedback, feedback_body
from cdtutor.documents.figures.contours import path_on_screen
from cdtutor.documents.filters import mathml
from cdtutor.documents.options import Options
from cdtutor.documents.render import build
from cdtutor.documents.solutions import worked_body
from cdtutor.documents.writer import Writer
from cdtutor.exercises.recipe import Recipe
from cdtutor.exercises.variants import variants
from cdtutor.files import decode
from cdtutor.handins import reading
from cdtutor.handins import text as typed
from cdtutor.handouts.handout import Handout
from cdtutor.handouts.plan import Plan
from cdtutor.marking.check import check
from cdtutor.marking.report import VERDICTS
from cdtutor.notation.latex import LatexPrinter
from cdtutor.notation.numbers import precision
from cdtutor.problems.problem import Problem, read_function

Keys = dict[str, Any]

_STEPPED = 12  # rounds that are written in full on the page


@lru_cache(maxsize=256)
def _parsed(keys: bytes) -> Problem:
    return Problem.parse(**pickle.loads(keys))


def _problem(keys: Keys) -> Problem:
    """A class sends the same problem again and again."""
    return _parsed(pickle.dumps(keys))


def _writer(options: Keys, **more: Any) -> Writer:
    return Writer(Options.parse(**options, format="html", **more))


def _html(text: str) -> str:
    """The page's policy forbids inline styles, so its script applies MathML's few."""
    return text.replace(' style="', ' data-style="')


def ready() -> None:
    """Answers once the worker is warm."""


def warm_up() -> None:
    keys = {"objective": "x^2+xy+y^2", "start": "1,2", "rounds": "1"}
    solve(keys, {})
    mark(keys, {}, "x = -1", reveal=True)


def read(keys: Keys, options: Keys) -> Keys:
    f, printer = read_function(keys), LatexPrinter()
    return {"html": _html(mathml(f"f({', '.join(map(printer.name, f.variables))}) = {printer.show(f.typed)}", True))}


def state(keys: Keys, options: Keys) -> Keys:
    return {"html": _html(Handout(_writer(options), Plan(), "student").question(_problem(keys), None))}


def solve(keys: Keys, options: Keys) -> Keys:
    solution = solve_problem(problem := _problem(keys))
    writer = _writer({"detail": _STEPPED} | options)
    result: Keys = {"html": _html(worked_body(writer, solution, 2))}
    if len(problem.variables) == 2 and not problem.objective.symbols:
        svg, places = path_on_screen(solution)
        result |= {"figure": b64encode(svg).decode(), "places": places}
    return result


def download(keys: Keys, options: Keys, format: str) -> str | bytes:
    # One file, so figures only where they can be inside it.
    settings = Options.parse(**options, format=format, figures=format in ("html", "pdf", "docx"))
    return build(solve_problem(_problem(keys)), settings).content


def upload(data: bytes, name: str, encoding: str | None) -> Keys:
    is_typed = reading.format_of(data, name) in ("text", "")
    blocks = reading.read(data, name, encoding)
    return {"text": decode(data, encoding) if is_typed else typed.written(blocks)}


def mark(keys: Keys, options: Keys, text: str, reveal: bool) -> Keys:
    report = check(_problem(keys), text)
    writer = _writer(options, hint=not reveal and not report.correct, every_line=True)
    return {
        "html": _html(feedback_body(writer, report, 2)),
        "correct": report.correct,
        "mistake": bool(report.mistakes),
    }


@lru_cache(maxsize=256)
def _exercise(seed: str, kind: str, difficulty: str) -> Keys:
    # Seeded unlike `generate`, so that no practice exercise is somebody's homework by design.
    return variants(Recipe(kind, difficulty), 1, Random(f"practice {seed}"), set())[0]


def practise(options: Keys, exercise: tuple[str, str, str], lines: list[str], entry: str | None, reveal: bool) -> Keys:
    """`lines` were accepted before. `entry` joins them if it is right."""
    keys = _exercise(*exercise)
    problem, writer = _problem(keys), _writer(options, hint=True)
    result = state(keys, options)
    report = check(problem, "\n".join(lines))
    if entry is not None:
        attempt = check(problem, "\n".join([*lines, entry]))
        claims = [claim for claim in attempt.claims if claim.line > len(lines)]
        worst = max(claims, key=lambda claim: VERDICTS.index(claim.verdict), default=None)
        with precision(problem.digits):
            remark = Feedback(writer, attempt).explanation(worst) if worst else writer.say("web:practise.no-claim")
        result |= {"accepted": worst is not None and worst.verdict == "right", "remark": _html(remark)}
        report = attempt if result["accepted"] else report
    done = max((i for i, mark in enumerate(report.marks) if mark.earned), default=-1)
    if done + 1 == len(report.marks):
        return result | {"prompt": writer.say("web:practise.finished"), "finished": True}
    item = report.marks[done + 1].item
    with precision(problem.digits):
        feedback = Feedback(shown := Writer(replace(writer.options, hint=False)), report)
        w = feedback.worked
        direction = w.direction(report.solution.rounds[item.round].searches[item.search or 0].direction)
        result["prompt"] = _html(shown.say(f"web:practise.{item.kind}", k=w.k(item.round), direction=direction))
        if reveal:
            result["step"] = _html(shown.render("step", w=w, item=item))
    return result
