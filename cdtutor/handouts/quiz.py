"""A set as Moodle XML: a category of cloze questions, each with its worked solution as feedback."""

from base64 import b64encode
from collections.abc import Mapping
from dataclasses import replace
from typing import Any
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from cdtutor.descent.solve import Solution, solve_all
from cdtutor.documents.options import Options
from cdtutor.documents.render import Document
from cdtutor.documents.solutions import problem_heading, use_symbols, worked_body
from cdtutor.documents.working.worked import Worked
from cdtutor.documents.writing.lines import Math
from cdtutor.documents.writing.writer import Writer
from cdtutor.errors import InputError, printable
from cdtutor.handouts.cloze import Cloze
from cdtutor.notation.numbers import precision
from cdtutor.notation.printer import ROUNDED
from cdtutor.problems.sets import ProblemSet

_LONGEST_NAME = 255  # Moodle's own limit


class _MoodleWriter(Writer):
    """HTML whose mathematics stays LaTeX, and whose figures are attached."""

    def __init__(self, options: Options) -> None:
        super().__init__(replace(options, format="html"), "figure")
        self.format, self.macros = "moodle", self._library.template("formats/moodle.j2").module

    def text(self, part: Any) -> str:
        return str(self.macros.inline(part.replace(ROUNDED, ""))) if type(part) is Math else super().text(part)


def moodle_quiz(problems: ProblemSet, title: str, options: Options) -> Document:
    """A quiz draws a random question from a category, so each question's variants have one to themselves."""
    names = Writer(replace(options, format="text"))
    is_split = len(set(problems.ids)) > 1 and bool(problems.students)
    categories: dict[tuple[str, ...], list[Element]] = {}
    for number, (id, solution) in enumerate(zip(problems.ids, solve_all(problems), strict=True), 1):
        path: tuple[str, ...] = (title, names.say("solution:numbered", id=id)) if is_split else (title,)
        try:
            question = _question(solution, problem_heading(names, solution.problem, id), options)
        except InputError as error:
            raise error.at(problem=f"[[problem]] {number}" if problems.is_set else None) from None
        categories.setdefault(path, []).append(question)
    quiz = Element("quiz")
    for path, questions in categories.items():
        quiz.extend([_category(path), *questions])
    indent(quiz)
    return Document(f'<?xml version="1.0" encoding="UTF-8"?>\n{tostring(quiz, "unicode")}\n')


def _category(path: tuple[str, ...]) -> Element:
    # Moodle doubles a slash within a name, and a space keeps one at either end from joining the next.
    names = (_name(name).replace("/", "//") for name in path)
    spaced = (f" {name} " if name.strip("/") != name else name for name in names)
    element = Element("question", type="category")
    _add_text(element, "category", "/".join(["top", *spaced]))
    return element


def _question(solution: Solution, name: str, options: Options) -> Element:
    writer, problem = _MoodleWriter(options), solution.problem
    with precision(problem.digits):
        cloze = Cloze(worked := Worked(solution, writer.options))
        use_symbols(writer, worked.m)
        text = writer.form("cloze", cloze, w=worked, problem=problem)
    if options.detail is None:
        writer.options = replace(writer.options, detail=cloze.results[-1].round + 1)
    element = Element("question", type="cloze")
    _add_text(element, "name", _name(name))
    _add_text(element, "questiontext", text, format="html")
    feedback = _add_text(element, "generalfeedback", worked_body(writer, solution, 4, stated=True), format="html")
    _attach(feedback, writer.attachments)
    return element


def _name(text: str) -> str:
    """Moodle takes whatever follows < in a name for a tag, and drops it."""
    return printable(text).replace("<", "＜")[:_LONGEST_NAME]


def _add_text(parent: Element, tag: str, text: str, **attributes: str) -> Element:
    element = SubElement(parent, tag, attributes)
    SubElement(element, "text").text = text
    return element


def _attach(element: Element, pictures: Mapping[str, bytes]) -> None:
    for name, picture in pictures.items():
        SubElement(element, "file", name=name, path="/", encoding="base64").text = b64encode(picture).decode()
