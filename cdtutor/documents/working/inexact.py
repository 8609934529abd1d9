"""The accounts of a golden-section search and of a Lipschitz step."""

from gmpy2 import mpq

from cdtutor.descent.linesearch.inexact import GoldenSection, LipschitzStep
from cdtutor.documents.working.steps import Step
from cdtutor.documents.writing.lines import Math
from cdtutor.notation.numbers import Number, is_finite
from cdtutor.notation.numerals import Numerals
from cdtutor.notation.tree import Call, Name, Num, Power, Product


def golden(step: Step) -> dict[str, object]:
    choice, m = step.choice, step.m
    assert isinstance(choice, GoldenSection)
    fixed, minus = m.printer(Numerals(0, m.options.digits, padded=True)), m.decimals.minus

    def cells(*values: Number) -> list[Math]:
        return [Math(fixed.number(value)[0]) for value in values]

    def probe(alpha: Number, height: Number) -> list[Math]:
        return cells(alpha, step.at_height(height)) if is_finite(height) else [*cells(alpha), Math(minus)]

    rule = {
        "left": f"p = b {minus} 0.618(b {minus} a)",
        "right": f"q = a + 0.618(b {minus} a)",
        "p": "p",
        "lower": "[a, q]",
        "upper": "[p, b]",
    }
    return {
        "probes": [probe(*each) for each in choice.probes],
        "has_gaps": not all(
            is_finite(height) for _, height in (*choice.probes, *(p for row in choice.rows for p in row[2:]))
        ),
        "bracket": Math(f"[{m.coordinates(choice.bracket, m.decimals)}]"),
        "rule": {slot: Math(text) for slot, text in rule.items()},
        "head": [Math("a"), Math("b"), Math("p"), step.symbol(at="p"), Math("q"), step.symbol(at="q")],
        "rows": [[*cells(row.low, row.high), *probe(*row.left), *probe(*row.right)] for row in choice.rows],
        "last": Math(f"[{m.coordinates(choice.last, m.decimals)}]"),
    }


def lipschitz(step: Step) -> dict[str, object]:
    choice, m, printer = step.choice, step.m, step.printer
    assert isinstance(choice, LipschitzStep)
    share = printer.fraction(printer.number(m.problem.sense * choice.slope), printer.number(choice.constant))[0]
    formula = printer.joined([step.value(step.line.here), share if m.problem.maximise else printer.minus + share])
    return {
        "derivative": m.rows(m.links(step.symbol(1), step.collected(1))),
        "constant": m.equation(_constant(step), step.value(choice.constant)),
        "rows": m.rows(m.links(step.alpha, formula, step.value(choice.unclipped))),
    }


def _constant(step: Step) -> str:
    """What the slope is divided by. Along a gradient, that is L‖d‖²."""
    m = step.m
    if not m.is_one_move:
        return m.indexed("L", step.search.direction + 1)
    assert step.along.symbol
    squared = Power(Call("norm", (step.along.symbol,)), Num(mpq(2)))
    return m.symbol(Product((Name("L"), squared)), step.round)
