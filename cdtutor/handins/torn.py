"""Text that was pasted from a PDF, where a fraction or a power has fallen into pieces on several lines."""

import re
from dataclasses import replace
from itertools import pairwise

from cdtutor.handins.blocks import Block, Paragraph, each_line

# The end of a line and the start of the next, where the two are halves of one formula.
_TEARS = [
    re.compile(r"(?<!^ans )=(?:.*[-+−(,=])? *\n *[0-9]+ *$"),  # x = ⏎ 3, but MATLAB prints ans so
    re.compile(r"^ *[0-9]+ *\n.*= *[-−]? *$"),  # 3 ⏎ x =
    re.compile(
        r"=.*(?<![.,0-9])[1-9][0-9]* *\n *(?:[2-9]|[1-9][0-9]+)(?: *$| [,)]|\)\W*T?$| *[=≈] *[-−]?[0-9]+[.,][0-9])"
    ),  # x = 3 ⏎ 2
    re.compile(r"[-+−=] .*[A-Za-z]2\n[1-9](?: [-+−=] |$)"),  # x2 ⏎ 1 + …
]
_NUMBER = re.compile(r" *[0-9]+(?:$| ?[,)=≈])")
_LONGEST = 300  # a line of a page is shorter


def doubt_torn(blocks: list[Block]) -> list[Block]:
    lines = [line for block in blocks if isinstance(block, Paragraph) for line in block.lines]
    torn: set[int] = set()
    for above, below in pairwise(lines):
        if below.place.line != above.place.line + 1 or max(len(above.text), len(below.text)) > _LONGEST:
            continue
        if not (above.text.strip().isdigit() or below.text.lstrip()[:1].isdigit()):
            continue
        goes_on = above.place.line in torn and above.text.strip().isdigit() and _NUMBER.match(below.text)
        if goes_on or any(tear.search(f"{above.text}\n{below.text}") for tear in _TEARS):
            torn |= {above.place.line, below.place.line}
    return (
        each_line(blocks, lambda line: replace(line, doubt="torn") if line.place.line in torn else line)
        if torn
        else blocks
    )
