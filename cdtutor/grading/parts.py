"""Which lines of a file answer which question."""

import re
from collections.abc import Mapping
from pathlib import PurePosixPath

from cdtutor.grading.collect import mentions
from cdtutor.marking.check import restates
from cdtutor.problems.problem import Problem

_QUESTION = (
    r"(?:problem[ae]?|question|exercise|task|ex|no|nr|q|p"
    r"|aufgabe|exercice|ejercicio|pregunta|задача|задание|№|問題?|习题|练习|题目?|第)"
)
_MARKUP = r"(?:[#>*_\s]|\\(?:sub)*(?:section|paragraph)\*?\{|\\textbf\{|\\noindent|\\item\[)*"
_CHINESE = dict(zip("123456789", "一二三四五六七八九", strict=True))


def parts(text: str, name: str, student: str, questions: Mapping[str, Problem]) -> dict[str, str]:
    """Each question's text. The other questions' lines are blank in it, so that line numbers stay true."""
    if len(questions) == 1:
        return dict.fromkeys(questions, text)
    lines = text.split("\n")
    starts = _starts(lines, questions)
    path = str(PurePosixPath(name).with_suffix("")).replace(student, " ", 1)
    named = [id for id in questions if _names(PurePosixPath(path).name, id)] or [
        id for id in questions if _names(path, id)
    ]
    if not starts:
        return dict.fromkeys(named, text) if len(named) == 1 else {}
    # What comes before the first heading is the first question's, if that has none and there is working in it.
    current = next(iter(questions))
    opening = "\n".join(lines[: min(starts)]).partition("\\begin{document}")[2 if "\\begin{document}" in text else 0]
    if current in starts.values() or not re.search(r"[=≈]\s*[-−(\[]*[0-9]", opening):
        current = ""
    owners = [current := starts.get(number, current) for number in range(len(lines))]
    is_latex = "\\begin{document}" in text
    body = next((n for n, line in enumerate(lines) if "\\begin{document}" in line), -1) if is_latex else -1
    return {
        id: "\n".join(
            line if owner == id or n <= body else "" for n, (line, owner) in enumerate(zip(lines, owners, strict=True))
        )
        for id in questions
        if id in owners
    }


def _names(path: str, id: str) -> bool:
    if not id.isdigit():
        return mentions(path, id, whole=len(id) == 1)
    number = rf"(?:0*{id}(?![0-9])|{_CHINESE.get(id, id)}(?![0-9十次章轮周]))"
    return mentions(path, id, whole=True) or re.search(rf"(?i)(?<![a-z]){_QUESTION}{number}", path) is not None


def _starts(lines: list[str], questions: Mapping[str, Problem]) -> dict[int, str]:
    starts: dict[int, str] = {}
    for id in questions:
        clear, bare = _headings(id)
        numbers = [n for n, line in enumerate(lines) if clear.match(line)]
        alone = [n for n, line in enumerate(lines) if bare.match(line)]
        # A number on its own is a question's only if it is not also a round's or a step's.
        starts |= dict.fromkeys(numbers or (alone if len(alone) == 1 else ()), id)
    for number, line in enumerate(lines if len(set(starts.values())) < len(questions) else ()):
        if "=" in line and len(line) < 2000 and number not in starts:
            found = [id for id, problem in questions.items() if restates(problem, line)]
            if len(found) == 1:
                starts[number] = found[0]
    return starts


def _headings(id: str) -> tuple[re.Pattern[str], re.Pattern[str]]:
    """A heading that names the question beyond doubt, and one that is only its number."""
    number = re.sub(rf"(?i)^{_QUESTION}[-_ .]*(?=[0-9])", "", id)
    spelt = "|".join(map(re.escape, filter(None, {id, number, _CHINESE.get(number)})))
    end = r"(?![A-Za-z0-9]|\.[0-9]|\s*[轮次步=≈(])" if id[0] in "pP" else r"(?![A-Za-z0-9]|\.[0-9]|\s*[轮次步=≈])"
    own = rf"|{re.escape(id)}" if len(id) > 1 and not re.fullmatch(r"[0-9.]+", id) else ""
    words = _QUESTION if id[0] in "pP" else _QUESTION.replace("|p|", "|")
    clear = rf"(?i){_MARKUP}(?:(?:solution|answer)s? (?:to|of|for) )?(?:{words}[\s.:#~]*(?:{spelt}){own}){end}"
    bare = rf"(?i){_MARKUP}[(（]?(?:{spelt})(?:[.):、）]?[*_}}\]\s]*$|[.):、）][*_\s]*(?:[fF]\s*\(|min|求))"
    return re.compile(clear), re.compile(bare)
