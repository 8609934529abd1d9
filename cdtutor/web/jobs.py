"""What the page asks for. Each function runs in a worker, and takes and gives plain data."""

import pickle
from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache
from random import Random
from typing import Any

from cdtutor.descent.solve import solve as solve_problem
from cdtutor.documents.feedback import Feedback, feedback_body
from cdtutor.documents.options import Options
from cdtutor.documents.plane.heights import Window
from cdtutor.documents.plane.screen import on_screen
from cdtutor.documents.practice import Practice
from cdtutor.documents.render import build
from cdtutor.documents.solutions import worked_body
from cdtutor.documents.writing.writer import Writer
from cdtutor.errors import InputError
from cdtutor.exercises.recipe import Recipe
from cdtutor.exercises.variants import variants
from cdtutor.files import decode
from cdtutor.handins import reading
from cdtutor.handins import text as typed
from cdtutor.handins.blocks import Picture
from cdtutor.handouts.handout import Handout
from cdtutor.handouts.plan import Plan
from cdtutor.marking.check import check
from cdtutor.notation.numbers import precision
from cdtutor.practice.likeness import likeness
from cdtutor.practice.progress import Progress, Refusal
from cdtutor.problems.keys import KEYS
from cdtutor.problems.problem import Problem, read_function
from cdtutor.web.fragments import fragment
from cdtutor.web.previews import function_as_read, lines_as_read
from cdtutor.web.site import Source

type Data = dict[str, Any]

_IN_FULL = 12  # rounds, on the page and in its downloads
_STOCK = 30  # exercises of each recipe
_ANY_STEP = {"step": 1, "halving": True}  # for gradient descent beside a method that has none


@lru_cache(maxsize=256)
def _parsed(pickled: bytes) -> Problem:
    source = pickle.loads(pickled)
    return replace(Problem.parse(**source.keys), folder=source.folder)


def _problem(source: Source) -> Problem:
    """A class sends the same problem again and again."""
    return _parsed(pickle.dumps(source))


def _writer(options: Data, **more: Any) -> Writer:
    return Writer(Options.parse(**options, format="html", **more))


def warm_up() -> None:
    source = Source({"objective": "x^2+xy+y^2", "start": "1,2", "rounds": "1"})
    solve(source, {}, None)
    mark(source, {}, "x = -1", reveal=True, drawn=True)


def read(source: Source, options: Data) -> Data:
    f = read_function(source.keys)
    return {"html": function_as_read(f), "hasSymbols": bool(f.symbols), "inMatrices": bool(f.form)}


def state(source: Source, options: Data) -> Data:
    return {"html": fragment(Handout(_writer(options), Plan(), "student").question(_problem(source), None))}


def solve(source: Source, options: Data, window: Window | None) -> Data:
    solution = solve_problem(_problem(source))
    return {
        "html": fragment(worked_body(_writer(options, detail=_IN_FULL), solution, 2)),
        "figure": on_screen([solution], keep=window),
    }


def compare(source: Source, options: Data, rival: str, window: Window | None) -> Data:
    """The figure, with another method's run from the same start."""
    keys = {name: value for name, value in source.keys.items() if name not in KEYS or rival in KEYS[name].methods}
    keys = {**(_ANY_STEP if rival == "gradient" else {}), **keys, "method": rival}
    runs = [solve_problem(_problem(each)) for each in (source, source._replace(keys=keys))]
    return {"figure": on_screen(runs, keep=window)}


def download(source: Source, options: Data, format: str) -> bytes:
    # One file, so figures only where they can be inside it.
    settings = Options.parse(**options, format=format, detail=_IN_FULL, figures=format in ("html", "pdf", "docx"))
    content = build(solve_problem(_problem(source)), settings).content
    return content.encode() if isinstance(content, str) else content


def upload(data: bytes, name: str, encoding: str | None) -> Data:
    """The file as text for the box. What was typed stays as it was typed."""
    blocks = reading.read(data, name, encoding)
    if blocks and all(isinstance(block, Picture) for block in blocks):
        raise InputError("handins:on-paper")
    is_typed = reading.format_of(data, name) in ("text", "")
    return {"text": decode(data, encoding) if is_typed else typed.written(blocks)}


def lines(source: Source, options: Data, text: str) -> dict[int, str]:
    return lines_as_read(read_function(source.keys), text, _writer(options))


def mark(source: Source, options: Data, text: str, reveal: bool, drawn: bool) -> Data:
    report = check(_problem(source), text)
    writer = _writer(options, hint=not reveal and not report.correct, every_line=True)
    with precision(report.solution.problem.digits):
        feedback = Feedback(writer, report)
        marks = {
            line: {"verdict": verdict, "remark": fragment(feedback.explanation(claims[0]))}
            for line, verdict, claims in feedback.lines
        }
    return {
        "html": fragment(feedback_body(writer, report, 2)),
        "marks": marks,
        "correct": report.correct,
        "mistake": bool(report.mistakes),
        "figure": on_screen([report.solution], report.points) if drawn and report.points else None,
    }


def draw(recipe: Recipe) -> list[tuple[Data, frozenset[str]]]:
    """Always the same, so that practice goes on after the server is started again."""
    drawn = variants(recipe, _STOCK, Random("practice"), set())
    return [(keys, likeness(read_function(keys))) for keys in drawn]


@lru_cache(maxsize=1024)
def _progress(problem: Problem, entries: tuple[str, ...]) -> tuple[Progress, Refusal | None]:
    """As far as the first entry that is refused."""
    if not entries:
        return Progress.at_start(solve_problem(problem)), None
    progress, refusal = _progress(problem, entries[:-1])
    outcome = refusal or progress.after(entries[-1])
    return (progress, outcome) if isinstance(outcome, Refusal) else (outcome, None)


def practise(source: Source, options: Data, entries: Sequence[str]) -> Data:
    progress, refusal = _progress(problem := _problem(source), tuple(" ".join(entry.split()) for entry in entries))
    with precision(problem.digits):
        practice = Practice(writer := _writer(options), progress)
        parts = {"problem": practice.part("problem"), "remark": refusal and practice.remark(refusal)}
        if due := practice.due:
            parts |= {"place": due.place(), "prompt": due.prompt()}
        parts |= {name: practice.part(name) for name in (("hint", "working") if due else ("end",))}
        done = [(fragment(asked.place()), fragment(writer.text(asked.result()))) for asked in practice.done]
    return {name: fragment(html) for name, html in parts.items() if html} | {
        "done": done,
        "count": len(progress.questions),
    }
