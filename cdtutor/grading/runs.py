"""Dividing a file among its questions where no heading does, by whose run each stretch follows.

Each stretch is checked by itself. In the whole file, a run would find its steps in the other questions' lines.
"""

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import pairwise, repeat
from operator import itemgetter

from cdtutor.handins.blocks import Block, Code, Figure, Heading, Paragraph
from cdtutor.marking.check import check
from cdtutor.marking.report import Report
from cdtutor.problems.problem import Problem

# What a change of question costs, in lines that fit.
_AT_HEADING, _AT_PROSE, _ANYWHERE, _SAVED_BY_A_BREAK = 0.2, 1.6, 2.5, 0.6
_FIT = {"right": 1, "follows": 0.4, "wrong": -0.5, "unchecked": -0.5}
_MOST_CUTS = 150
_BARREN = 20  # lines
_MATHEMATICS = re.compile(r"[=＝≈→$]|.[<>]|\\[\[\]]|\\(?:begin|end)|[0-9].*[,，;|&\t].*[0-9]")

type Starts = dict[int, str]  # the question that starts at each line


def by_runs(blocks: Sequence[Block], questions: Mapping[str, Problem], named: Starts) -> Starts:
    """Those that are `named` start where they do. Lines that run on are parted only if a question is still missing."""
    stretches, costs = _Stretches(blocks, questions), _cuts(blocks)
    starts = _best(stretches, {n: cost for n, cost in costs.items() if cost < _ANYWHERE}, named)
    return starts if set(starts.values()) == questions.keys() else _best(stretches, costs, named)


class _Stretches:
    """A stretch goes from one line up to another, and is checked once for each question."""

    def __init__(self, blocks: Sequence[Block], questions: Mapping[str, Problem]) -> None:
        self.blocks, self.questions = blocks, questions
        self.end = max(line.place.line for block in blocks for line in block.lines) + 1
        self._objectives = Counter(problem.objective.formula for problem in questions.values())
        self._reports: dict[tuple[str, int, int], Report] = {}

    def report(self, id: str, start: int, end: int) -> Report:
        if (id, start, end) not in self._reports:
            cut = (replace(b, lines=tuple(x for x in b.lines if start <= x.place.line < end)) for b in self.blocks)
            self._reports[id, start, end] = check(self.questions[id], [block for block in cut if block.lines])
        return self._reports[id, start, end]

    def worths(self, id: str, start: int, ends: Sequence[int]) -> Iterator[float]:
        """For each end. Once more lines earn nothing, the stretch has left its run and is checked no further."""
        is_own_f = self._objectives[self.questions[id].objective.formula] == 1
        best, earning = (0.0, 0.0), start
        for count, end in enumerate(ends):
            report = self.report(id, start, end)
            worth = _worth(report, is_own_f=is_own_f)
            if (progress := (report.score, 0 if report.score else worth)) > best:  # a preamble earns no marks
                best, earning = progress, end
            elif end - earning > _BARREN:
                yield from repeat(worth, len(ends) - count)
                return
            yield worth


def _best(stretches: _Stretches, costs: Mapping[int, float], named: Starts) -> Starts:
    """The division under which the most lines fit."""
    sought, last = [id for id in stretches.questions if id not in named.values()], stretches.end
    costs = _cheapest(costs, _MOST_CUTS) | dict.fromkeys(named, 0.0)
    cuts = sorted({*_beginnings(stretches, costs, sought), *named})
    # Up to each cut, the best division among each set of questions, and its worth.
    best: dict[int, dict[frozenset[str], tuple[float, Starts]]] = {n: {} for n in [*cuts, last]}
    for start in cuts:
        if start <= min(named, default=last):
            best[start][frozenset()] = 0, {}  # what comes before any question is nobody's
        ends = [n for n in best if start < n <= min((n for n in named if n > start), default=last)]
        for id in [named[start]] if start in named else sought:
            for end, worth in zip(ends, stretches.worths(id, start, ends), strict=True):
                for done, (total, starts) in best[start].items():
                    if start in named or (id not in done and worth > 0):
                        found = total + worth - costs[start] * (1 if done else 0.1), starts | {start: id}
                        best[end][done | {id}] = max(best[end].get(done | {id}, found), found, key=itemgetter(0))
    return max(best[last].values(), key=itemgetter(0), default=(0, named))[1]


def _beginnings(stretches: _Stretches, costs: Mapping[int, float], sought: Sequence[str]) -> list[int]:
    """The few cuts worth trying: the cheapest, since a run may begin with a slip, and those where one plainly does."""
    sections = pairwise([*sorted(costs), stretches.end])
    begins = {n: any(_begins(stretches.report(id, n, end)) for id in sought) for n, end in sections}
    goes_on = {n: begins[before] for before, n in pairwise(begins)}
    plain = sorted(filter(begins.get, begins), key=lambda n: (goes_on.get(n, False), costs[n]))
    return [*_cheapest(costs, 2 * len(stretches.questions)), *plain[: 3 * len(sought)]]


def _cuts(blocks: Sequence[Block]) -> dict[int, float]:
    """Before each line of mathematics, the likeliest place for a question to begin, and its cost."""
    cuts: dict[int, float] = {}
    places: list[tuple[float, int]] = []
    for block in (block for block in blocks if not isinstance(block, Code | Figure)):
        for before, line in zip((None, *block.lines), block.lines, strict=False):
            is_stated, is_after_break = _MATHEMATICS.search(line.text), not (before and before.text.strip())
            if isinstance(block, Heading):
                places.append((_AT_HEADING + block.level / 10, line.place.line))
            elif line.text.strip() and (is_after_break or isinstance(block, Paragraph)):
                cost = (_ANYWHERE if is_stated else _AT_PROSE) - _SAVED_BY_A_BREAK * is_after_break
                places.append((cost, line.place.line))
            if is_stated and places:
                cost, n = min(places)
                cuts[n], places = cost if cuts else 0, []
    return cuts


def _cheapest(costs: Mapping[int, float], most: int) -> dict[int, float]:
    """No more than so many, and of equal ones all or none."""
    limit = min(sorted(costs.values())[most:], default=float("inf"))
    return {n: cost for n, cost in costs.items() if cost < limit}


def _begins(report: Report) -> bool:
    right = (claim for claim in report.claims if claim.verdict == "right")
    return any(claim.kind == "objective" or (claim.round == 0 and not claim.search) for claim in right)


def _worth(report: Report, *, is_own_f: bool) -> float:
    """Its lines that fit, and the marks that they earn. To restate f counts if no other question has that f."""
    fits = {claim.line: _FIT.get(claim.verdict, 0) for claim in report.claims if claim.round is not None}
    fits |= {claim.line: _FIT[claim.verdict] for claim in report.claims if claim.verdict in ("wrong", "unchecked")}
    marks = sum(max(fits.get(line, 0) for line in mark.lines) for mark in report.marks if mark.earned)
    is_restated = is_own_f and any(claim.kind == "objective" and claim.verdict == "right" for claim in report.claims)
    return sum(fits.values()) + marks + 4 * is_restated
