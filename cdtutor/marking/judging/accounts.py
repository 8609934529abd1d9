"""One way to place the claims so far, and what it has cost."""

from typing import NamedTuple

from cdtutor.marking.judging.costs import MISS, RETURN
from cdtutor.marking.judging.positions import Placed, Position
from cdtutor.marking.judging.slots import POINT
from cdtutor.marking.judging.steps import Step

_RECENT = 12  # claims
_IDLE, _LOST = 2, 4  # failures among them


class Account(NamedTuple):
    """`furthest` is the last step of the student's own run, to which a recapitulation returns."""

    cost: float
    position: Position
    furthest: Step
    placed: Placed | None = None
    before: Account | None = None

    @property
    def is_idle(self) -> bool:
        """Whether it supposes a slip that the work has left behind, with nothing going on from it."""
        account, failures = self, 0
        for _ in range(_RECENT):
            if not (account.before and (placed := account.placed)):
                break
            if placed.slip:
                return failures >= _IDLE
            if placed.slot and placed.step.slipped and not placed.claim.is_untold:
                break
            failures += account.cost - account.before.cost >= RETURN
            account = account.before
        return False

    @property
    def is_lost(self) -> bool:
        """Whether so much has failed of late that this is another task, with no slips of this one to look for."""
        account, failures = self, 0
        for _ in range(_RECENT):
            if not account.before:
                break
            failures += account.cost - account.before.cost >= MISS
            account = account.before
        return failures >= _LOST

    @property
    def is_finished(self) -> bool:
        """Whether it stands at or past the last result that is due."""
        step, stage, *_ = self.position
        is_past = (step.index, stage) >= (len(step.run.steps) - 1, POINT)
        return is_past and not (step.next and step.next.may_be_due)

    def history(self) -> list[Placed]:
        found, account = [], self
        while account.placed and account.before:
            found.append(account.placed)
            account = account.before
        return found[::-1]
