"""Output folders with no record, as version 0.1.0 wrote them. Only the feedback shows whose they are."""

import html
import re
from collections.abc import Iterator, Mapping, Sequence
from itertools import islice
from pathlib import Path, PurePosixPath

from cdtutor.errors import InputError
from cdtutor.files import read_bytes, read_text
from cdtutor.grading.collect import Handed
from cdtutor.handins.reading import read

_MOST_READ = 10


def results_in(folder: Path) -> list[str]:
    if not (gradebooks := [path for path in folder.glob("gradebook.*") if path.suffix in (".csv", ".xlsx")]):
        return []
    paths = [*gradebooks, *folder.glob("summary.*"), *folder.glob("feedback/*")]
    return [path.relative_to(folder).as_posix() for path in paths if path.is_file()]


def is_about(folder: Path, handed: Mapping[str, Sequence[Handed]], encoding: str | None) -> bool:
    """Whether the feedback there quotes this work. `handed` goes by the name of each student's feedback."""
    if quoted := list(islice(_quoted(folder, handed, encoding), _MOST_READ)):
        return 2 * sum(quoted) >= len(quoted)
    # Nothing can be shown. The results will all be kept, so only corrections could do harm.
    return not (folder / "overrides.csv").exists()


def _quoted(folder: Path, handed: Mapping[str, Sequence[Handed]], encoding: str | None) -> Iterator[bool]:
    by_stem = {PurePosixPath(file.path).stem: [file] for files in handed.values() for file in files}
    for path in sorted(folder.glob("feedback/*")):
        try:
            files = handed.get(path.stem) or by_stem.get(path.stem, ())
            work = (line for file in files for line in _lines(file.read(), file.name, encoding))
            lines = [digits for line in work if len(digits := _digits(line[:100])) > 3]
            if lines and (feedback := _digits(_feedback(path))):
                yield 2 * sum(line in feedback for line in lines) > len(lines)
        except InputError:
            continue


def _feedback(path: Path) -> str:
    is_binary = path.suffix in (".pdf", ".docx")
    return "".join(_lines(read_bytes(path), path.name, None)) if is_binary else html.unescape(read_text(path))


def _lines(data: bytes, name: str, encoding: str | None) -> list[str]:
    return [line.text for block in read(data, name, encoding) for line in block.lines]


def _digits(text: str) -> str:
    """What no format escapes or breaks."""
    return re.sub("[^0-9]+", "", text)
