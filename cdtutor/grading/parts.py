"""Which lines of a file answer which question."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import PurePosixPath

from cdtutor.grading.collect import mentions
from cdtutor.grading.runs import Starts, by_runs
from cdtutor.handins.blocks import Block, Code, Figure, Picture
from cdtutor.marking.check import check
from cdtutor.problems.problem import Problem

_QUESTION = (
    r"(?:problem[ae]?|question|exercise|task|ex|no|nr|q|p"
    r"|aufgabe|exercice|ejercicio|pregunta|задача|задание|№|問題?|习题|练习|题目?|第)"
)
_MARKUP = r"(?:[#>*_\s]|\\(?:sub)*(?:section|paragraph)\*?\{|\\textbf\{|\\noindent|\\item\[)*"
_CHINESE = dict(zip("123456789", "一二三四五六七八九", strict=True))
_LONGEST_HEADING = 80
_DESCENT = r"(?:[- ]descent)?"
_METHODS = {
    "coordinate": rf"(?:cyclic )?co-?ordinate{_DESCENT}|坐标(?:轮换|下降)",
    "powell": r"powell|鲍威尔",
    "powell-basic": r"(?:basic )?powell(?:['’]s basic)?|鲍威尔(?:基本)?",
    "steepest": rf"steepest{_DESCENT}|最速下降",
    "gradient": r"gradient[- ](?:descent|method)|梯度下降",
    "newton": r"newton(?:[-–]raphson)?|牛顿",
    "conjugate": r"conjugate[- ]gradients?|共轭梯度",
}
_NUMBERING = (
    r"(?:(?:part|method|task|方法)\s*)?(?:[(（]?(?:[0-9.]+|[a-z]|[ivx]+|[一二三四五六七八九])(?:[.):：、）]|\s)\s*)?"
)


def parts(
    blocks: Sequence[Block], name: str, student: str, questions: Mapping[str, Problem]
) -> dict[str, Sequence[Block]]:
    """Each question's blocks: by headings that name it or its method, by the file's name, or else by its run."""
    if len(questions) == 1 or not blocks:
        return dict.fromkeys(questions, blocks)
    texts = {line.place.line: line.text for b in blocks if not isinstance(b, Code | Figure) for line in b.lines}
    starts = _starts(texts, questions)
    path = str(PurePosixPath(name).with_suffix("")).replace(student, " ", bool(student))
    named = [id for id in questions if _names(PurePosixPath(path).name, id)] or [
        id for id in questions if _names(path, id)
    ]
    if not starts and len(named) == 1:
        return dict.fromkeys(named, blocks)
    if all(isinstance(block, Picture) for block in blocks):
        return dict.fromkeys(questions, blocks)
    starts = _by_methods(blocks, texts, questions, starts)
    if len(set(starts.values())) < len(questions):
        starts = by_runs(blocks, questions, starts)
    return {id: part for id in questions if (part := list(_owned(blocks, starts, id)))}


def _owned(blocks: Sequence[Block], starts: Starts, id: str) -> Iterator[Block]:
    owner = ""
    for block in blocks:
        lines = tuple(line for line in block.lines if (owner := starts.get(line.place.line, owner)) == id)
        if lines:
            yield replace(block, lines=lines)


def _names(path: str, id: str) -> bool:
    if not id.isdigit():
        return mentions(path, id, whole=len(id) == 1)
    number = rf"(?:0*{id}(?![0-9])|{_CHINESE.get(id, id)}(?![0-9十次章轮周]))"
    return mentions(path, id, whole=True) or re.search(rf"(?i)(?<![a-z]){_QUESTION}{number}", path) is not None


def _starts(texts: Mapping[int, str], questions: Mapping[str, Problem]) -> Starts:
    starts: Starts = {}
    for id in questions:
        clear, bare = _headings(id)
        numbers = [n for n, text in texts.items() if clear.match(text)]
        alone = [n for n, text in texts.items() if bare.match(text)]
        # A number on its own is a question's only if it is not also a round's or a step's.
        starts |= dict.fromkeys(numbers or (alone if len(alone) == 1 else ()), id)
    return starts


def _by_methods(
    blocks: Sequence[Block], texts: Mapping[int, str], questions: Mapping[str, Problem], numbered: Starts
) -> Starts:
    """With the headings that are just a question's method, unless they head a list or some theory, and not its work."""
    headings = {id: _method_heading(problem.method) for id, problem in questions.items()}
    short = {n: text for n, text in texts.items() if len(text) < _LONGEST_HEADING}
    owners = {n: [id for id, heading in headings.items() if heading.fullmatch(text)] for n, text in short.items()}
    found = {n: ids[0] for n, ids in owners.items() if len(ids) == 1 and ids[0] not in numbered.values()}
    starts = found | numbered
    has_work = all(check(questions[id], list(_owned(blocks, starts, id))).score for id in set(found.values()))
    return starts if has_work else numbered


def _method_heading(method: str) -> re.Pattern[str]:
    name = rf"(?:the |using |用)?(?:{_METHODS[method]})(?:['’]s)?(?: method|算?法|方法)?"
    return re.compile(rf"(?i){_MARKUP}{_NUMBERING}[*_\s]*{name}[.:：*_}}\s]*")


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
