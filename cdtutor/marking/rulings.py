"""What a teacher has said of single lines: that they read otherwise, or that they are right, wrong or aside."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from cdtutor.handins.blocks import Block, Line, Paragraph, Picture, Row, each_line
from cdtutor.marking.judging.verdicts import Ruling, Settled
from cdtutor.marking.report import Judged


def retyped(blocks: Sequence[Block], texts: Mapping[int, str]) -> Sequence[Block]:
    """A picture that is typed out is a picture no more."""

    def changed(line: Line) -> Line:
        if (text := texts.get(line.place.line)) is None:
            return line
        if isinstance(line, Row) and text.lstrip().startswith("|"):
            return Row.of([cell.strip() for cell in text.strip().strip("|").split(" | ")], line.place)
        return Line("; ".join(text.splitlines()), line.place)

    if not texts:
        return blocks
    return [Paragraph(b.lines) if isinstance(b, Picture) and b.lines[0].text else b for b in each_line(blocks, changed)]


def without_asides(blocks: Sequence[Block], settled: Settled) -> Sequence[Block]:
    """What is aside defines nothing, and nothing goes on from it."""
    return retyped(blocks, {line: "" for line, verdict in settled.items() if verdict == "aside"})


def completed(entries: Sequence[Judged], settled: Settled) -> list[Judged]:
    """With an entry for each settled line that no claim has given its verdict, such as a picture's."""
    kept = [each for each in entries if each.line not in settled or each.verdict not in ("aside", "unchecked")]
    given = {(each.line, each.verdict.replace("follows", "right")) for each in kept}
    for line, verdict in settled.items():
        if (line, verdict) not in given:
            entry = Judged(line, "remark", verdict)
            kept.append(replace(entry, mistake="value", witness=Ruling(line)) if verdict == "wrong" else entry)
    return kept
