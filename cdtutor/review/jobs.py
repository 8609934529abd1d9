"""What the desk has a worker do, since a student's file may take any time to read or to check."""

import gc
import pickle
from collections.abc import Sequence
from dataclasses import replace
from functools import cache, lru_cache
from typing import Any, NamedTuple

import jinja2
from markupsafe import Markup

from cdtutor.documents.options import Options
from cdtutor.grading.collect import Handed
from cdtutor.grading.decisions import LONGEST_TEXT, Decisions
from cdtutor.grading.question import Question
from cdtutor.grading.script import Answer, Script
from cdtutor.grading.student import Row, Task, doubts, row_of, sentence
from cdtutor.handins import text
from cdtutor.notation.numbers import precision
from cdtutor.problems.sets import ProblemSet
from cdtutor.review import pages
from cdtutor.review.orders import Order, obeyed
from cdtutor.review.sheet import Sheet
from cdtutor.review.work import Shown, typeset
from cdtutor.web.fragments import fragment
from cdtutor.wording import TEMPLATES, catalogue


class Judged(NamedTuple):
    decisions: Decisions
    row: Row
    marking: str
    key: str


@cache
def _macros(lang: str) -> Any:
    loader = jinja2.FileSystemLoader(TEMPLATES / "web")
    environment = jinja2.Environment(loader=loader, autoescape=True, undefined=jinja2.StrictUndefined, trim_blocks=True)
    words = {"t": catalogue(lang, "desk"), "feedback": catalogue(lang, "feedback")}
    return environment.get_template(
        "desk.j2", globals=words | {"lang": lang, "typeset": typeset, "longest": LONGEST_TEXT}
    ).module


@lru_cache(maxsize=1)
def _set(problems: bytes) -> ProblemSet:
    """The same object each time, as what was worked out for it is cached."""
    return pickle.loads(problems)  # type: ignore[no-any-return]


def warm_up() -> None:
    gc.freeze()  # or else a collection would copy every page that the workers share
    task, problems = Task("", "", (), {}), ProblemSet.parse("x^2+xy+y^2", start="1,2", rounds=1)
    answer = Answer("", text.read("x = -1"))
    judge(task, Script({"": answer}, {problems.ids[0]: {"": answer}}), pickle.dumps(problems), Options("html"), None)


def read(task: Task, problems: bytes | None, encoding: str | None, lang: str) -> tuple[Script, str]:
    """The script, and the student's side of the desk. With no `problems`, it is only shown."""
    script = Script.read(task.files, task.student, _set(problems) if problems else None, encoding)
    for answers in (script.files, *script.answers.values()):
        answers |= {path: answer._replace(pdf=None) for path, answer in answers.items()}  # they may be large
    return script, _work([Shown.of(file, script.files.get(file.path)) for file in task.files], lang)


def unread(files: Sequence[Handed], lang: str) -> str:
    return _work([Shown(file.path, (), []) for file in files], lang)


def _work(files: list[Shown], lang: str) -> str:
    return fragment(str(_macros(lang).work(files)))


def draw(file: Handed, index: int) -> bytes | None:
    return pages.drawn(file.read(), file.name, index)


def stray(path: str, why: str, lang: str) -> str:
    return str(_macros(lang).stray(path, why))


def judge(task: Task, script: Script, problems: bytes, options: Options, order: Order | None) -> Judged:
    """As things stand, or after an order. The key is the same after any order, and is then left out."""
    asked, macros = _set(problems), _macros(options.lang)
    if order and order.action in ("decide", "amend"):
        task = replace(task, decisions=obeyed(order, task, script, asked))
    questions = task.questions(script, asked)
    row, marking, keys = row_of(task, questions, options.lang), [], []
    for question in questions:
        with precision(question.problem.digits):
            sheet, notes = Sheet(question, options), _notes(task, question, options.lang)
            marking.append(macros.question(sheet, notes, row.scores[question.id], question.id in task.overrides))
            keys += [] if order else [macros.key(sheet)]
    body = Markup().join(marking) or macros.stray("", row.notes[0].reason(options.lang))
    return Judged(task.decisions, row, fragment(str(body)), fragment(str(Markup().join(keys))))


def _notes(task: Task, question: Question, lang: str) -> list[str]:
    """What the rows do not show by themselves."""
    shown = ("provisional", "duplicate", "parts", "on-paper")
    return [sentence(note, lang) for status, note in doubts(task, question) if status not in shown]
