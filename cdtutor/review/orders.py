"""What each of the teacher's keys does to their decisions."""

from collections.abc import Sequence
from typing import Any, Literal

from msgspec import Struct
from msgspec.structs import replace

from cdtutor.errors import InputError
from cdtutor.grading.decisions import Action, Decision, Decisions, Ruling, Text
from cdtutor.grading.question import Question, name_of
from cdtutor.grading.script import Script
from cdtutor.grading.student import Task, doubts
from cdtutor.problems import values
from cdtutor.problems.sets import ProblemSet


class Order(Struct, frozen=True, forbid_unknown_fields=True):
    """`on` is a line's number, a mark's name, a part's letter or a file's place in the script.

    `revision` is that of what the teacher saw. An order that `amends` goes on with the typing of the last.
    """

    revision: str
    do: Literal[
        "line", "retype", "tick", "part", "file", "points", "mark", "comment", "rest", "nothing", "keep",
        "all", "finish", "clear", "undo", "redo", "give", "dismiss",
    ]  # fmt: skip
    question: str = ""
    on: str = ""
    text: Text = ""
    amends: bool = False

    @property
    def action(self) -> Action:
        return self.do if self.do in ("undo", "redo") else "amend" if self.amends else "decide"


def obeyed(order: Order, task: Task, script: Script, problems: ProblemSet) -> Decisions:
    questions = task.questions(script, problems)
    match order.do:
        case "clear":
            return {}
        case "all":
            changed = {q: _rest(q, is_right=True) for q in questions if not _is_passed_over(task, q)}
        case "finish":
            changed = {q: _accepted(task, q, questions) for q in questions}
        case _:
            changed = {q: _changed(order, q) for q in questions if q.id == order.question}
    new = {q.id: replace(decision, basis=q.basis) for q, decision in changed.items() if decision != q.decision}
    return {id: each for id, each in (task.decisions | new).items() if each != Decision(each.basis)}


def _changed(order: Order, question: Question) -> Decision:
    decision, on, text = question.decision, order.on, order.text.strip()
    points = {part.letter: float(part.points) for part in question.problem.parts}
    line = question.lines.get(int(on)) if on.isdecimal() and len(on) < 9 else None
    paths = {str(i): file.path for i, file in enumerate(question.handed) if file.path in question.script.files}
    match order.do, text:
        case "line", "right" | "wrong" | "aside" as verdict if line:
            ruling = question.rulings.get(line.place.line, Ruling(line.text))
            return replace(decision, lines=_with(decision.lines, line.place.line, replace(ruling, verdict=verdict)))
        case "line" | "retype", _ if line:
            is_new = order.do == "retype" and text not in ("", line.text.strip())
            retyped = Ruling(line.text, retyped=" ".join(text.splitlines())) if is_new else None
            return replace(decision, lines=_with(decision.lines, line.place.line, retyped))
        case "tick", _ if any(name_of(mark.item) == on for mark in question.report.marks):
            return replace(decision, ticks=_with(decision.ticks, on, text == "right" if text else None))
        case "part", _ if on in points:
            share = {"right": 1.0, "wrong": 0.0}[text] if text in ("right", "wrong") else _share(text, points[on])
            return replace(decision, parts=_with(decision.parts, on, share))
        case "file", "right" | "" if on in paths:
            return replace(decision, file=paths[on] if text else None)
        case "points", _:
            return replace(decision, points=text)
        case "mark", _:
            return replace(decision, mark=_share(text, question.worth))
        case "comment", _:
            return replace(decision, comment=text)
        case "rest" | "nothing", _:
            return _rest(question, is_right=order.do == "rest")
        case "keep", _ if question.outdated:
            return question.outdated
    raise InputError("desk:not-here")


def _with(table: dict[Any, Any], key: object, value: object) -> dict[Any, Any]:
    return {k: v for k, v in (table | {key: value}).items() if v is not None}


def _share(text: str, most: float) -> float | None:
    """Marks out of the `most`, or a percentage, or a fraction of the whole."""
    if not text:
        return None
    try:
        number = float(values.number(text.rstrip("%％ ")))
        share = number / 100 if text[-1] in "%％" else number if "/" in text else number / most
    except InputError, ArithmeticError:
        share = -1
    if not 0 <= share <= 1:
        raise InputError("desk:not-a-mark", mark=text, most=f"{most:g}")
    return share


def _is_passed_over(task: Task, question: Question) -> bool:
    """One key for a whole script must not reward an answer that is not there, or not yet chosen."""
    is_settled = question.decision.mark is not None or question.id in task.overrides
    return is_settled or question.is_absent or question.awaits_choice


def _rest(question: Question, *, is_right: bool) -> Decision:
    """Of all that is open."""
    decision, verdict = question.decision, "right" if is_right else "aside"
    rulings = {n: question.rulings.get(n, Ruling(question.lines[n].text)) for n in question.doubtful}
    return replace(
        decision,
        lines=decision.lines | {n: replace(ruling, verdict=verdict) for n, ruling in rulings.items()},
        ticks=decision.ticks | dict.fromkeys(question.open_marks, is_right),
        parts=decision.parts | dict.fromkeys(question.unmarked_parts, float(is_right)),
    )


def _accepted(task: Task, question: Question, questions: Sequence[Question]) -> Decision:
    """To finish never changes a mark, so a key that is pressed twice does no harm."""
    is_unseen = not task.files and not any(q.is_begun or q.decision.mark is not None for q in questions)
    if is_unseen or not any(doubts(task, question)):
        return question.decision
    if question.doubtful:
        raise InputError("desk:unfinished.lines")
    if question.score is None:
        raise InputError("desk:unfinished.files" if question.awaits_choice else "desk:unfinished.marks")
    return replace(question.decision, accepted=True)
