"""A finding as entries of the report: one for each line that its claim stands on, and for a mistake its correction."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from cdtutor.descent.methods.method import Move
from cdtutor.descent.solve import advance
from cdtutor.marking.judging import slots
from cdtutor.marking.judging.positions import frame_of
from cdtutor.marking.judging.steps import FAILURES
from cdtutor.marking.judging.verdicts import Finding, Ruling, Unchecked, Wrong
from cdtutor.marking.meaning.claims import Claim
from cdtutor.marking.meaning.rounding import Numbers
from cdtutor.marking.report import Chain, Judged
from cdtutor.notation.numbers import ZERO, Number, is_rounded, nearest_fraction
from cdtutor.notation.tree import Name, Negative, Node, Num, Power, Product, Sum, literal


def line_of(finding: Finding) -> int:
    """Where it first goes wrong, if it does."""
    claim, step, slot = finding.claim, finding.step, finding.slot
    if not isinstance(finding.verdict, Wrong):
        return claim.line
    if isinstance(finding.verdict.witness, Ruling) or finding.verdict.mistake == "stop-decision":
        return finding.verdict.witness.line
    if not claim.result:
        return claim.line
    expected = slot.expected(step, finding.key) if step and slot and claim.role != "equation" else None
    if slot and step and claim.flaw and claim.flaw.certain and not claim.flaw.other.uses_f:
        ranges = (slot.expected(step, key) for key in slot.keys(step, claim))
        if any(each and claim.flaw.other.written.agrees(each) for each in ranges):
            return claim.flaw.term.side.line
    if expected and len(expected.low) == len(claim.result.written.numbers):
        plain = (t for t in claim.terms if not t.uses_f and not t.sources and t.letters == claim.result.letters)
        for term in plain:
            for index in term.written.differences(expected):
                return term.side.line_of(index)
    return claim.flaw.term.side.line if claim.flaw else claim.line


def entries(findings: Sequence[Finding]) -> Iterator[Judged]:
    for i, finding in enumerate(findings):
        claim, verdict, fault = finding.claim, finding.verdict, line_of(finding)
        entry = _entry(finding)
        lines = {line for term in claim.terms for line in term.side.lines or (term.side.line,)} | {fault}
        if isinstance(verdict, Unchecked):
            yield replace(entry, error=verdict.reason)
        elif not isinstance(verdict, Wrong):
            yield from (replace(entry, line=line) for line in sorted(lines))
        else:
            before = "follows" if finding.step and finding.step.slipped else "right"
            yield from (replace(entry, line=n, verdict="follows" if n > fault else before) for n in lines - {fault})
            entry = replace(entry, line=fault, mistake=verdict.mistake, detail=verdict.detail, witness=verdict.witness)
            yield _corrected(entry, finding, findings[max(i - 10, 0) : i])


def _entry(finding: Finding) -> Judged:
    claim, step = finding.claim, finding.step
    reading = tuple((side.relation, side.readings[0]) for side in claim.statement.sides if side.readings)
    typed = tuple(dict.fromkeys(term.side.text for term in claim.terms))
    entry = Judged(claim.line, claim.role, finding.verdict.name, reading, sides=typed)
    if not step or not step.index:
        return entry
    search = None if finding.slot is slots.MEASURE or not step.has_search else step.number
    return replace(entry, round=step.round, search=search)


def _corrected(entry: Judged, finding: Finding, before: Sequence[Finding]) -> Judged:
    claim, step, slot = finding.claim, finding.step, finding.slot
    if not step or step.run.stated is not step.run.solution or entry.mistake == "stop-decision":
        return entry
    try:
        if claim.flaw and claim.flaw.certain and (not slot or slot.fits(step, finding.key, claim)):
            return replace(
                entry, expected=_as_written(claim, claim.flaw.other.written.numbers, step.run.problem.variables)
            )
        if not slot or (isinstance(entry.witness, Ruling) and slot.fits(step, finding.key, claim)):
            return entry
        earlier = [f for f in before if f.step and f.slot and f.step.index == step.index and f.slot.earns]
        basis = next((f for f in reversed(earlier) if f.slot and f.slot.stage < slot.stage <= slots.POINT), None)
        frames = (frame_of(f.key) for f in (finding, *reversed(earlier)))
        meaning = next(("coordinate" if frame.is_coordinate else "step" for frame in frames if frame), None)
        meaning = "none" if (basis or finding).claim.letter.startswith("#") else meaning
        meaning = meaning if step.run.problem.method == "coordinate" and step.run.problem.along_axes else None
        expected = () if entry.mistake == "wrong-coordinate" else _expected(finding)
        entry = replace(entry, expected=expected, basis=basis and _entry(basis))
        return replace(entry, move=_move(finding, meaning), start=step.versions[-1].start, meaning=meaning)
    except FAILURES:
        return entry


def _move(finding: Finding, meaning: str | None) -> Move | None:
    step = finding.step
    if not step or not step.previous or not finding.slot or finding.slot is slots.MEASURE:
        return None
    version = (step.previous.next or step).versions[-1]
    problem = step.run.problem
    return advance(replace(problem, alpha=meaning) if meaning else problem, version.start, version.memory)


def _expected(finding: Finding) -> Chain:
    claim, step, slot, key = finding.claim, finding.step, finding.slot, finding.key
    assert step and slot
    version, variables = step.versions[-1], step.run.problem.variables
    if slot is not slots.EQUATION:
        return _as_written(claim, slot.of(version, key), variables)
    if not claim.result or not version.sampler.degree:
        return ()
    # It is scaled like theirs, and keeps its constant on their side.
    right, theirs = _simplest(slots.DERIVED.of(version, key)), claim.result.written.numbers
    highest = max((k for k, c in enumerate(right) if c), default=0)
    scale = theirs[highest] / right[highest] if highest and theirs[highest] and claim.result.side.text != "0" else 1
    constant, *others = (c * scale for c in right)
    letter = _letter(claim, variables)
    if claim.result.side.text == "0":
        return ("", _polynomial([constant, *others], letter)), ("=", Num(ZERO))
    return ("", _polynomial([ZERO, *others], letter)), ("=", Num(-constant))


def _as_written(claim: Claim, numbers: Numbers, variables: Sequence[str]) -> Chain:
    """These numbers in the shape of the claim's result, after its subject."""
    term, first = claim.result, claim.statement.sides[0]
    if (
        not term
        or term.letters[1:]
        or term.shape[1] > 1
        or (term.letters and (term.shape != (1, 1) or not term.sampler.degree))
    ):
        return ()
    values = _simplest(numbers)
    node = (
        _polynomial(values, _letter(claim, variables))
        if term.letters
        else literal(tuple(values) if values[1:] else values[0])
    )
    return (
        (("", first.readings[0]), ("=", node))
        if claim.name and first.readings and claim.name.name[0] != "#"
        else (("", node),)
    )


def _simplest(numbers: Numbers) -> list[Number]:
    """A difference quotient leaves a trace in a fraction."""
    simple = [x if x is None or is_rounded(x) else nearest_fraction(x, 10**9) for x in numbers]
    return [ZERO if x is None else y if abs(x - y) < 1e-25 else x for x, y in zip(numbers, simple, strict=True)]


def _letter(claim: Claim, variables: Sequence[str]) -> Name:
    return Name(variables[int(claim.letter[1:])] if claim.letter.startswith("#") else claim.letter)


def _polynomial(coefficients: Sequence[Number], letter: Name) -> Node:
    terms: list[Node] = []
    for power, c in reversed(list(enumerate(coefficients))):
        if abs(c) > 1e-25:
            factors: list[Node] = [Num(abs(c))] * (abs(c) != 1 or not power)
            factors += [letter if power == 1 else Power(letter, Num(ZERO + power))] * (power > 0)
            term = Product(tuple(factors)) if factors[1:] else factors[0]
            terms.append(Negative(term) if c < 0 else term)
    return Sum(tuple(terms)) if terms[1:] else terms[0] if terms else Num(ZERO)
