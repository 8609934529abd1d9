"""Telling names from arithmetic: X², X(1), Δf and ∇f are names, and φ(3) is a function applied."""

import re
from dataclasses import replace
from typing import Protocol

from gmpy2 import mpq

from cdtutor.marking.reading.letters import Letters, stem
from cdtutor.notation.tree import (
    Brackets,
    Call,
    Name,
    Negative,
    Node,
    Num,
    Power,
    Product,
    Ratio,
    Sum,
    Transposed,
    names,
    rebuild,
    ungrouped,
)

APPLY = "apply"  # the function of a Call whose first argument names one of the student's
OBJECTIVES = {"f", "F", "J"}
FUNCTIONS = {*OBJECTIVES, "phi", "Phi", "psi", "g", "G", "h", "H", "nabla"}
STEPS = {"alpha", "lambda", "t", "a", "s", "h", "tau", "gamma", "eta"}
COUNTERS = {"k", "n", "i", "j"}
_CONSTANT = re.compile(r"[CcK][0-9]*")


class Known(Protocol):
    letters: Letters
    counted: set[str]
    has_kink: bool  # where S(ρ, λ) is the soft threshold

    def is_function(self, name: Name) -> bool: ...

    def is_counted(self, name: Name) -> bool:
        """Whether a superscript or a bracket after it counts the rounds."""


def key(name: Name) -> str:
    return f"{name.name}^{name.label}" if name.label else name.name


def head(node: Node) -> Name | None:
    """The name that this is, or that it applies."""
    first = node.arguments[0] if isinstance(node, Call) and node.function == APPLY else node
    return first if isinstance(first, Name) else None


def arguments_of(node: Node) -> tuple[Node, ...]:
    return node.arguments[1:] if isinstance(node, Call) and node.function == APPLY else ()


def without_constant(node: Node, letters: Letters) -> Node:
    """α² − 6α, of α² − 6α + C."""
    match node:
        case Sum((*terms, Name(last))) if _CONSTANT.fullmatch(last) and last not in letters.names:
            return Sum(tuple(terms))
    return node


def as_subject(node: Node, known: Known, *, of_vector: bool) -> Node:
    """On the left of `=`, more is a name or a function than elsewhere."""
    match node:
        case Transposed(operand):
            return as_subject(operand, known, of_vector=of_vector)
        case Power(Name() as name, index) if label := _label(index):
            is_power = label.isdigit() and int(label) > 1 and not isinstance(index, Brackets)
            if (
                not is_power
                or of_vector
                or name.name[0].isupper()
                or known.is_function(name)
                or stem(name.name) in known.counted
            ):
                return replace(name, label=label)
        case Name(text, 0, "") if text[:2] in ("f_", "F_") and known.letters.coordinate(Name(text[2:])) is not None:
            return Name(text[0], 1, text[2:])  # f_x
        case Product((Name(text, 0, "") as name, Brackets(arguments))) if (
            first := as_subject(name, known, of_vector=False)
        ) != name:
            return Call(APPLY, (first, *(named(argument, known) for argument in arguments)))
        case Product((Name(_, 1 | 2, "") as name, Name() as by)) if known.letters.coordinate(by) is not None:
            return replace(name, label=by.name)  # f′x
        case Product((Name() as name, Brackets(arguments) | Transposed(Brackets(arguments)))):
            is_letter = stem(name.name) in STEPS - FUNCTIONS or known.letters.coordinate(name) is not None
            label = _label(arguments[0]) if len(arguments) == 1 and not known.is_function(name) else ""
            if label and (is_letter or of_vector) and (label.isdigit() or "k" in label):
                return replace(name, label=label)
            if (
                name.name not in ("Delta", "S" * known.has_kink)
                and (not is_letter or arguments[1:])
                and name.name not in known.letters.names
            ):
                return Call(APPLY, (name, *(named(argument, known) for argument in arguments)))
    return named(node, known)


def named(node: Node, known: Known) -> Node:
    match node:
        case Num() | Name():
            return node
        case Power(Name() as name, index) if (label := _label(index)) and (
            known.is_counted(name) or (isinstance(index, Brackets) and not label.isdigit())
        ):
            return replace(name, label=label)
    node = rebuild(node, lambda child: named(child, known))
    return _factors(node.factors, known) if isinstance(node, Product) else node


def _label(index: Node) -> str:
    """2, k or k + 1 as text. Anything else is no label."""
    match index := ungrouped(index):
        case Num(value, text) if text.isdigit() and value < 10**6:
            return text
        case Brackets((Num(_, round), Num(_, search))):
            return f"{round},{search}"
        case Ratio(Num(_, top), Num(_, bottom)):
            return "" if (top, bottom) == ("1", "2") else f"{top}/{bottom}"
    letters = names(index)
    return "k" if isinstance(index, Name | Sum) and letters and letters <= {*COUNTERS, "t", "m"} else ""


def _factors(factors: tuple[Node, ...], known: Known) -> Node:
    result: list[Node] = []
    for factor in factors:
        match result[-1] if result else None, factor:
            case Name("nabla"), Name() as name:
                result[-1] = replace(name, name="nabla")
            case Name("Delta" | "delta"), Name() as name:
                result[-1] = replace(name, name=f"Delta_{name.name}")
            case Name("f", 1 | 2, by) as operator, Name() as name if by and known.is_function(name):
                result[-1] = replace(operator, name=name.name)  # d/dα φ(α)
            case Name() as name, Brackets(items) | Transposed(Brackets(items)) if known.is_function(name):
                result[-1] = Call(APPLY, (name, *items))
            case Name("S" | "S_lambda"), Brackets((_, _) as items) if known.has_kink:
                result[-1] = Call("soft", items)
            case Name() as name, Brackets((index,)) if known.is_counted(name) and _label(index):
                result[-1] = replace(name, label=_label(index))
            case Num(value, text), Power(Num(10), Num(power) | Negative(Num(power)) as exponent) if (
                text and "e" not in text and power.denominator == 1 and power < 400
            ):
                power = -power if isinstance(exponent, Negative) else power
                result[-1] = Num(value * mpq(10) ** power, f"{text}e{power}")
            case _:
                result.append(factor)
    return result[0] if len(result) == 1 else Product(tuple(result))
