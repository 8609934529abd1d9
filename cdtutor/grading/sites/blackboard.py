"""Blackboard's download, whose files are named `<assignment>_<username>_attempt_<time>_<own name>`."""

import re
from collections.abc import Collection, Sequence

from cdtutor.grading.collect import Handed
from cdtutor.grading.sites.senders import Sender, Sent, named_by
from cdtutor.problems.labels import folded

SITE = "Blackboard"

_PREFIX = re.compile(
    r"(?:^|/)(?P<head>[^/]*?_[^/]*?)_attempt_(?P<time>[0-9]{4}(?:-[0-9]{2}){5})(?:_|(?P<receipt>\.txt$))"
)


def sent(files: Sequence[Handed], usernames: Collection[str]) -> tuple[Sent, list[Handed]]:
    """Each student's last attempt, and the files that it supersedes. A receipt is the work if it has no files."""
    attempts: dict[str, dict[str, list[tuple[bool, Handed]]]] = {}
    for prefix, file in named_by(_PREFIX, files):
        attempts.setdefault(prefix["head"], {}).setdefault(prefix["time"], []).append((bool(prefix["receipt"]), file))
    start = _username_start(list(attempts), usernames)
    found: Sent = {}
    spare: list[Handed] = []
    for head, by_time in attempts.items():
        last = by_time[max(by_time)]
        work = [file for is_receipt, file in last if not is_receipt] or [file for _, file in last]
        found[Sender(head[start:])] = work
        spare += [file for attempt in by_time.values() for _, file in attempt if file not in work]
    return found, spare


def _username_start(heads: list[str], usernames: Collection[str]) -> int:
    """Both the assignment and a username may have underscores, but the assignment is the same for all."""
    ends = [underscore.end() for underscore in re.finditer("_", min(heads, default=""))]
    starts = [end for end in ends if len({head[:end] for head in heads}) == 1]
    hits = {start: sum(folded(head[start:]) in usernames for head in heads) for start in starts}
    return max(hits, key=hits.__getitem__) if any(hits.values()) else max(starts, default=0)
