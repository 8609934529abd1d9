"""What may be said of a claim. An accusation carries its witness, and a doubt its reason."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from cdtutor.errors import InputError
from cdtutor.marking.judging.slots import NOWHERE, Slot
from cdtutor.marking.judging.steps import Step
from cdtutor.marking.meaning.claims import Claim


class Contradiction(NamedTuple):
    """The line is false by the student's own definitions: those on `line`, which may be itself."""

    line: int


class ReliedOn(NamedTuple):
    """It fails its slot, and `line` goes on from it."""

    line: int


class OnlyAnswer(NamedTuple):
    """It fails a slot that is due, and nothing else fills that slot."""

    line: int


class Ruling(NamedTuple):
    """A teacher has said so."""

    line: int


type Witness = Contradiction | ReliedOn | OnlyAnswer | Ruling
type Settled = Mapping[int, str]  # a teacher's verdicts, by line: right, wrong or aside


class Right(NamedTuple):
    name: str = "right"


class Follows(NamedTuple):
    name: str = "follows"


class Aside(NamedTuple):
    name: str = "aside"


class Unchecked(NamedTuple):
    reason: InputError
    name: str = "unchecked"


class Wrong(NamedTuple):
    witness: Witness
    mistake: str
    detail: str | None = None
    name: str = "wrong"


Verdict = Right | Follows | Aside | Unchecked | Wrong


class Finding(NamedTuple):
    """A claim's verdict, and the slot of a step that it fills or fails."""

    claim: Claim
    verdict: Verdict
    step: Step | None = None
    slot: Slot = NOWHERE
    key: Any = None
