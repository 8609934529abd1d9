"""Which lines of a file answer which question."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import PurePosixPath

from cdtutor.grading.collect import mentions
from cdtutor.handins.blocks import Block, Code, Figure, Heading, Picture
from cdtutor.marking.check import check
from cdtutor.marking.report import Judged
from cdtutor.problems.problem import Problem

_QUESTION = (
    r"(?:problem[ae]?|question|exercise|task|ex|no|nr|q|p"
    r"|aufgabe|exercice|ejercicio|pregunta|задача|задание|№|問題?|习题|练习|题目?|第)"
)
_MARKUP = r"(?:[#>*_\s]|\\(?:sub)*(?:section|paragraph)\*?\{|\\textbf\{|\\noindent|\\item\[)*"
_CHINESE = dict(zip("123456789", "一二三四五六七八九", strict=True))
_AT_HEADING, _AT_PROSE, _ANYWHERE = 1.0, 1.7, 2.5  # what a change of question costs, in lines that fit


def parts(
    blocks: Sequence[Block], name: str, student: str, questions: Mapping[str, Problem]
) -> dict[str, Sequence[Block]]:
    """Each question's blocks: by the headings that name it, by the file's name, or else by whose run they follow."""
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
    if len(set(starts.values())) < len(questions):
        starts = _by_runs(blocks, questions, starts)
    return {id: part for id in questions if (part := list(_owned(blocks, starts, id)))}


def _owned(blocks: Sequence[Block], starts: Mapping[int, str], id: str) -> Iterator[Block]:
    owner = ""
    for block in blocks:
        lines = tuple(line for line in block.lines if (owner := starts.get(line.place.line, owner)) == id)
        if lines:
            yield replace(block, lines=lines)


def _by_runs(blocks: Sequence[Block], questions: Mapping[str, Problem], named: Mapping[int, str]) -> dict[int, str]:
    """Where each question starts, in the division under which the most lines fit their question's run."""
    reports = {id: check(problem, blocks) for id, problem in questions.items()}
    fitting = {
        id: {claim.line: _fit(claim) for claim in sorted(report.claims, key=_fit)} for id, report in reports.items()
    }
    stated = {claim.line for report in reports.values() for claim in report.claims}
    best: dict[str, tuple[float, dict[int, str]]] = {"": (0, {})}
    for block in blocks:
        for n in (line.place.line for line in block.lines if line.text.strip()):
            cost = (
                _AT_HEADING + block.level / 10
                if isinstance(block, Heading)
                else _ANYWHERE
                if n in stated
                else _AT_PROSE
            )
            worth, starts = max(best.values(), key=lambda each: each[0])
            if n in named:
                best = {named[n]: (worth, starts | {n: named[n]})}
            for id in questions if n not in named else ():
                # Until some question has begun, beginning one is free.
                switched = worth - cost * bool(starts)
                if id not in named.values() and (id not in best or switched > best[id][0]):
                    best[id] = switched, starts | {n: id}
            best = {id: (total + fitting.get(id, {}).get(n, 0), found) for id, (total, found) in best.items()}
    return max(best.values(), key=lambda each: each[0])[1]


def _fit(claim: Judged) -> float:
    if claim.kind == "objective":
        return 4 * (claim.verdict == "right")
    return {"right": 1, "follows": 0.4}.get(claim.verdict, 0) * (claim.round is not None)


def _names(path: str, id: str) -> bool:
    if not id.isdigit():
        return mentions(path, id, whole=len(id) == 1)
    number = rf"(?:0*{id}(?![0-9])|{_CHINESE.get(id, id)}(?![0-9十次章轮周]))"
    return mentions(path, id, whole=True) or re.search(rf"(?i)(?<![a-z]){_QUESTION}{number}", path) is not None


def _starts(texts: Mapping[int, str], questions: Mapping[str, Problem]) -> dict[int, str]:
    starts: dict[int, str] = {}
    for id in questions:
        clear, bare = _headings(id)
        numbers = [n for n, text in texts.items() if clear.match(text)]
        alone = [n for n, text in texts.items() if bare.match(text)]
        # A number on its own is a question's only if it is not also a round's or a step's.
        starts |= dict.fromkeys(numbers or (alone if len(alone) == 1 else ()), id)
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
