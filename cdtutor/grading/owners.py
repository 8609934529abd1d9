"""Whose each file is, by its path. A file in doubt is nobody's."""

import re
from collections.abc import Collection, Mapping, Sequence
from pathlib import PurePosixPath

from cdtutor.errors import InputError, Listed
from cdtutor.grading.collect import mentions
from cdtutor.problems.labels import as_listed, folded

_DATE = re.compile(r"[0-9]+ ?[年月]|[0-9]{1,2}[-_.][0-9]{1,2}[-_.]20[0-9]{2}|20[0-9]{2}[-_.][0-9]{1,2}[-_.][0-9]")
_FIELD = re.compile(r"[0-9a-z\u00c0-\u024f]+|[^\W_0-9a-z]+")  # Chinese needs no space to part it from a number

Owner = str | InputError  # the student, or why the file has none


def by_id(paths: Sequence[str], roster: Mapping[str, str], questions: Collection[str]) -> list[Owner]:
    """`roster` has each student's id, and their name if that is known."""
    students = _Students(roster, questions)
    files = [PurePosixPath(path) for path in paths]
    found = [students.in_path(file) for file in files]
    around_all = set.intersection(*(set(file.parents) for file in files))
    # A folder 03 that holds 04.txt may be sheet 3, so it says nothing about its other files either.
    doubted = {
        folder
        for file, owners in zip(files, found, strict=True)
        for folder in file.parents
        if any(set(owners) - {own} for own in students.in_part(folder.name))
    }

    def owner(file: PurePosixPath, owners: list[str]) -> Owner:
        if not owners:
            return students.hint(str(file))
        student = owners[0]
        if len(owners := [*owners, *students.named_instead(str(file), student)]) > 1:
            return InputError("grading:several-students", students=Listed(dict.fromkeys(owners)))
        has_folder = any(student in students.in_part(folder.name) for folder in file.parents if folder not in doubted)
        # In ada/1.txt, 1 may be a page or a question.
        is_nested = any(_without_question(folder.name, questions) for folder in set(file.parents) - around_all)
        is_number = is_nested and (len(student) == 1 or students.is_question(student))
        has_name = student in students.in_part(file.stem) and not is_number
        return student if has_folder or has_name else InputError("grading:perhaps", student=student)

    return list(map(owner, files, found, strict=True))


def by_name(paths: Sequence[str], questions: Collection[str]) -> list[Owner]:
    """With no list of students, a folder is a student, and so is a file outside any. Not so one around them all."""
    files = [PurePosixPath(path) for path in paths]
    questions = questions if len(questions) > 1 else ()
    # ada/1.txt and ada/2.txt are answers, but class/1.txt to class/30.txt are students.
    are_answers = all(file.stem in questions and file.parent.name for file in files)
    fields = [_names(file, questions)[: -1 if are_answers else None] or [file.stem] for file in files]
    shallowest = min(map(len, fields))
    for depth in range(shallowest):
        if len({names[depth] for names in fields}) > 1:
            return [names[depth] for names in fields]
    return [fields[0][max(shallowest - 2, 0)]] * len(paths)


def cited(texts: Sequence[str], roster: Mapping[str, str]) -> list[set[str]]:
    """The students whose ids are in each text. Only a long id counts, as a short one may number anything."""
    students = _Students(roster, ())
    return [set(students.in_part(text)) & students.long.keys() for text in texts]


def _names(file: PurePosixPath, questions: Collection[str]) -> list[str]:
    """Its folders and its name, less what says which question it answers."""
    parts = (part for part in (*file.parent.parts, file.stem) if part not in ("/", ".."))
    return list(filter(None, (_without_question(part, questions) for part in parts)))


def _without_question(name: str, questions: Collection[str]) -> str:
    """A number is a question's only after a word that says so."""
    for id in questions:
        word = "(?:q|p|question|problem)[-_ ]?"
        ending = rf"(?i)(?:^|[-_ .]+)(?:{word}){'' if id.isdigit() else '?'}{re.escape(id)}$"
        if (rest := re.sub(ending, "", name)) != name:
            return rest
    return name


def _is_long(id: str) -> bool:
    """Too long to be a sheet's, a page's, a photo's or a year's number. Two Chinese characters are long enough."""
    return len(id.encode()) > 4


class _Students:
    def __init__(self, roster: Mapping[str, str], questions: Collection[str]) -> None:
        self.roster = roster
        self.questions = {folded(id).lstrip("0") for id in questions}
        ids = {student: folded(student) for student in roster}
        self.long = {student: id for student, id in ids.items() if _is_long(id)}
        self.short: dict[str, list[str]] = {}  # by id, as two students' may differ only in case
        for student, id in ids.items():
            if not _is_long(id):
                self.short.setdefault(id, []).append(student)
        self.names = {student: folded(name) for student, name in roster.items() if _is_long(name)}

    def in_path(self, file: PurePosixPath) -> list[str]:
        """Everyone whose file this may be. A question's number that comes after an id is no student's."""
        found = dict.fromkeys(student for part in (*file.parent.parts, file.stem) for student in self.in_part(part))
        return [student for rank, student in enumerate(found) if not (rank and self.is_question(student))]

    def in_part(self, part: str) -> list[str]:
        """Those whom a folder or a file is named for. A long id may stand anywhere, and a short one only first."""
        text = folded(part)
        long = [student for student, id in self.long.items() if id in text and mentions(text, id)]
        found = [student for student in long if mentions(text, self.long[student], whole=True)] or long
        if first := self._leading(text):
            # 12-13.txt may be the work of two, but 12-2.txt is a second page.
            second = self._leading(text[len(folded(first[-1])) :].lstrip("-_ +&,、"))
            found += first + [student for student in second if len(student) > 1]
        return [one for one in dict.fromkeys(found) if not any(_is_within(one, other) for other in found)]

    def _leading(self, text: str) -> list[str]:
        if _DATE.match(text):
            return []
        ends = sorted({field.end() for field in _FIELD.finditer(text)} | {len(text)})
        return [student for end in ends for student in self.short.get(text[:end], ())]

    def is_question(self, student: str) -> bool:
        return folded(student).lstrip("0") in self.questions

    def named_instead(self, path: str, student: str) -> list[str]:
        """A mistyped id, or a sheet's number, shows in the name beside it."""
        text, own = folded(path), folded(self.roster[student])
        if own and own in text:
            return []
        return [other for other, name in self.names.items() if name in text and mentions(text, name)]

    def hint(self, path: str) -> InputError:
        """Why a path that is named for nobody was not given to the student whom it brings to mind."""
        for written in sorted(re.findall("[0-9]+", path), key=len, reverse=True):
            if written in self.roster:
                return InputError("grading:perhaps", student=written)
            if (student := as_listed(written, self.roster)) in self.roster:
                return InputError("grading:lost-zeros", student=student, written=written)
        return InputError("grading:status.unmatched")


def _is_within(student: str, other: str) -> bool:
    """As s-1 is within s-1-b."""
    return len(student) < len(other) and mentions(folded(other), folded(student))
