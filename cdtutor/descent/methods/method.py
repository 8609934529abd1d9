"""What every method is: a way to plan the next move, and a memory of the moves so far."""

from typing import NamedTuple, Protocol

from cdtutor.descent.linesearch.inexact import FixedStep
from cdtutor.descent.linesearch.line import Line
from cdtutor.descent.linesearch.minimise import Minimum
from cdtutor.descent.linesearch.search import Search
from cdtutor.descent.quantities import Entry, Quantity, Working
from cdtutor.notation.numbers import Point
from cdtutor.problems.problem import Problem


class Plan(NamedTuple):
    """A search along `line`, which runs in `direction`. `number` counts the run's own directions from 0.

    With a `step`, α is fixed and `update` is the book's formula for the new point. With no line there is no search:
    the move goes to `update`, and with neither the method has broken down.
    """

    line: Line | None = None
    direction: Quantity | None = None
    number: int = 0
    step: FixedStep | None = None
    update: Quantity | None = None
    ends_round: bool = True
    replaces: int | None = None  # the direction that this one takes the place of
    minimum: Minimum | None = None  # the search's answer, where a formula in the working gives it


class Move(NamedTuple):
    """A plan, carried out. `point` is None if the run cannot go on."""

    working: tuple[Entry, ...]
    plan: Plan
    search: Search | None
    point: Point | None

    @property
    def quantities(self) -> dict[str, Quantity]:
        return {entry.name: entry for entry in self.working if isinstance(entry, Quantity)}


class Method[Memory](Protocol):
    """Each is valid at any point, so that a run can go on from a student's. A memory is never changed in place."""

    def start(self, problem: Problem) -> Memory: ...

    def plan(self, problem: Problem, work: Working, memory: Memory) -> Plan: ...

    def learn(self, memory: Memory, move: Move) -> Memory: ...
