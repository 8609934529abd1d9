"""What is typed, typeset as it is read. Nothing here is solved or judged."""

from collections import defaultdict
from dataclasses import replace
from itertools import groupby
from operator import attrgetter

from cdtutor.documents.options import Options
from cdtutor.documents.writing.lines import Math
from cdtutor.documents.writing.writer import Writer
from cdtutor.marking.check import blocks_of
from cdtutor.marking.reading.document import Document
from cdtutor.marking.reading.statements import Side
from cdtutor.notation.latex import LatexPrinter
from cdtutor.notation.numbers import precision
from cdtutor.problems.objective import Objective
from cdtutor.web.fragments import fragment

_RELATIONS = {"<": r"\lt", ">": r"\gt"}


def function_as_read(f: Objective) -> str:
    printer = LatexPrinter()
    arguments = ", ".join(map(printer.name, [f.form.unknown] if f.form else f.variables))
    formula = r"\max\ " * f.maximise + f"f({arguments}) = {printer.show(f.as_written)}"
    return fragment(Writer(Options(format="html")).display([(formula, "")]))


def lines_as_read(f: Objective, text: str, writer: Writer) -> dict[int, str]:
    """The mathematics that the checker finds on each line, and why any of it cannot be read."""
    chains, faults = defaultdict[int, list[Math]](list), dict[int, str]()
    with precision():
        document = Document(blocks_of(text))
        for statement in document.read(document.text, f.variables, [*f.values, *f.symbols], ()).statements:
            first, *others = statement.sides  # what stood before the first relation was a word or a table's heading
            for line, sides in groupby([replace(first, relation=""), *others], attrgetter("line")):
                chains[line].append(Math(" ".join(map(_side, sides))))
            faults |= {side.line: side.error.reason(writer.options.lang) for side in statement.sides if side.error}
    return {
        line: fragment(writer.sentences(writer.join(found), line in faults and f"({faults[line]})"))
        for line, found in chains.items()
    }


def _side(side: Side) -> str:
    shown = LatexPrinter().show(side.readings[0]) if side.readings else r"\text{?}" if side.error else r"\ldots"
    return f"{_RELATIONS.get(side.relation, side.relation)} {shown}"
