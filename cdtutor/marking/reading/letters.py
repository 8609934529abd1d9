"""One student's letters for the problem's variables."""

import re
from collections.abc import Collection, Sequence

from cdtutor.notation.spelling import SUBSCRIPTS
from cdtutor.notation.tree import Name

_NAME = re.compile(r"(?<![A-Za-z\\])([a-z])(?:_?\{?([0-9₀-₉]+)\}?)?(?![A-Za-z])(?=[ ]*[=≈^²,;)*+/|│&\t-])")
_HEADER = re.compile(r"(?<![A-Za-z])[fA-Z]\s*\(\s*([a-z](?:\s*[,;]\s*[a-z])+)\s*\)\s*=")
_LIST = re.compile(r"\((\w{1,20}(?:[,;] ?\w{1,20}){1,20})\)")
_INDEX = re.compile(r"[0-9]+$|_.*")


def stem(name: str) -> str:
    """α₂ and α_new are both α."""
    return _INDEX.sub("", name)


class Letters:
    def __init__(self, variables: Sequence[str], data: Collection[str], text: str) -> None:
        self.variables = variables
        self.indices = {name: i for names in (variables, _aliases(variables, text)) for i, name in enumerate(names)}
        self.names = frozenset({*self.indices, *data})

    def coordinate(self, name: Name) -> int | None:
        """The one that x₁, x₁*, x₁⁽²⁾ or (if x is a variable) x₃ stands for."""
        if name.primes:
            return None
        for spelling in (name.name, re.sub(r"_([0-9]+),?[a-z*+0-9]*$", r"\1", name.name), stem(name.name)):
            if spelling in self.indices:
                return self.indices[spelling]
        return 0 if len(self.variables) == 1 and stem(name.name) == "X" else None


def listed_order(variables: Sequence[str], text: str) -> tuple[str, ...]:
    """The order in which they first list the variables, as in f(w, b), and so write their points."""
    lists = (tuple(re.split("[,;] ?", match[1])) for match in _LIST.finditer(text))
    return next((each for each in lists if sorted(each) == sorted(variables)), tuple(variables))


def _aliases(variables: Sequence[str], text: str) -> Sequence[str]:
    """Their names for the variables, if they use none of the problem's: x, y for x₁, x₂, or the other way round."""
    size, capitals = len(variables), [name.upper() for name in variables]
    squared = re.compile(rf"(?<![A-Za-z]){capitals[0][0]}_?{capitals[0][1:]}(?:\^2|²) ?[-+]")
    is_usual = text.count(capitals[0]) > 4 * text.count(variables[0])
    if is_usual and not set(capitals) & set(variables) and "F" not in capitals and squared.search(text):
        return capitals
    used = {letter + "".join(SUBSCRIPTS.get(c, c) for c in index) for letter, index in set(_NAME.findall(text))}
    header = re.findall("[a-z]", match[1]) if (match := _HEADER.search(text)) else []
    if not any(variables[-1] in (name, stem(name)) for name in used):
        for letters in (header, "xyz"[:size], [f"x{i + 1}" for i in range(size)]):
            if len(set(letters)) == size and set(letters) != set(variables) and set(letters) <= used:
                return letters
    return ()
