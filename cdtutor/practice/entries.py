"""What a student enters for one question, as the checker's claims. A value needs no label."""

import re
from collections.abc import Iterator

from cdtutor.handins.blocks import Line, Paragraph, Place
from cdtutor.marking.judging.steps import Run
from cdtutor.marking.meaning.claims import Claim
from cdtutor.marking.meaning.evaluate import claims
from cdtutor.marking.meaning.scope import Scope
from cdtutor.marking.reading.document import Document
from cdtutor.practice.questions import Kind

_ANY = "m"  # a letter that says nothing of what it names
_NUMBER = re.compile(r"(?<![\w^])[0-9]")


def readings(entry: str, kind: Kind, run: Run) -> Iterator[list[Claim]]:
    """As it stands, and then with what may have been left out: the label, and a vector's brackets."""
    yield (found := _claims(entry, kind, run))
    by_index = {claim.coordinate: claim.result for claim in found if claim.role == "coordinate"}
    coordinates = [term.side.text for i in range(len(run.problem.variables)) if (term := by_index.get(i))]
    if kind == "point" and len(coordinates) == len(found) == len(run.problem.variables):
        yield _claims(f"X = ({'; '.join(coordinates)})", kind, run) + found
    label = "phi(alpha)" if kind == "function" else _ANY
    if entry.startswith(("=", "≈")):
        yield _claims(f"{label} {entry}", kind, run)
    elif "=" not in entry:
        yield _claims(f"{label} = {entry if kind == 'test' else f'({entry})'}", kind, run)


def _claims(text: str, kind: Kind, run: Run) -> list[Claim]:
    """A spare number, as in "3 or 4", is a claim that cannot be confirmed. A decision may name the next round."""
    problem, document = run.problem, Document([Paragraph((Line(text, Place(1)),))])
    reading = document.read(document.text, problem.variables, run.data, ())
    found = list(claims(reading.statements, Scope(problem, run.data, reading.letters), problem.eps))
    for statement in reading.statements if kind != "test" else ():
        unclaimed = [side.text for side in statement.sides if all(claim.statement is not statement for claim in found)]
        if _NUMBER.search(" ".join([statement.before, *unclaimed, statement.after])):
            found.append(Claim(statement, "unreadable"))
    return found
