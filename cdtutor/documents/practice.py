"""A practice exercise as it stands: what has been done, what is asked now, and help by degrees."""

from dataclasses import replace
from string import digits

from cdtutor.descent.solve import advance
from cdtutor.documents.solutions import use_symbols
from cdtutor.documents.working.moves import WorkedMove
from cdtutor.documents.working.statement import Statement
from cdtutor.documents.working.steps import Step
from cdtutor.documents.working.worked import Worked
from cdtutor.documents.writing.lines import Math, Row
from cdtutor.documents.writing.maths import Maths
from cdtutor.documents.writing.templates import Safe
from cdtutor.documents.writing.writer import Writer
from cdtutor.notation.tree import literal
from cdtutor.practice.progress import PLACES, Progress, Refusal
from cdtutor.practice.questions import Question
from cdtutor.wording import catalogue


class Asked:
    """One question. Its mathematics has α in the `meaning` that the student gave it."""

    def __init__(self, writer: Writer, progress: Progress, worked: Worked, index: int) -> None:
        self.say, self.question = writer.say, (question := progress.questions[index])
        self.kind, self.meaning, self.k = question.kind, progress.meanings[index], worked.k(question.round)
        self.round, self.move = worked.round(question.round), worked.moves(question.round)[question.move]
        if self.kind in ("function", "alpha") and self.meaning != worked.problem.alpha:
            self.move = _in_meaning(self.meaning, progress, question, worked)
        self.m, self.name = self.move.m, question.name.rstrip(digits)

    @property
    def step(self) -> Step:
        assert self.move.step
        return self.move.step

    def place(self) -> Safe:
        is_whole = self.m.is_one_move or self.kind == "test"
        is_search = self.move.step and not (self.m.problem.method.startswith("powell") and self.move.move.working)
        key = "round" if is_whole else "search" if is_search else "end"
        return self.say(f"practice:place.{key}", k=self.k, number=self.move.number)

    def prompt(self) -> Safe:
        name = f"{self.kind}-{self.meaning}" if self.kind in ("function", "alpha") else self.name
        return self.say(f"practice:ask.{name}", **self._slots())

    def hint(self) -> Safe:
        problem, plan = self.m.problem, self.move.move.plan
        match self.kind:
            case "function":
                way = self.meaning
            case "alpha":
                way = "bounded" if problem.bounds else "free"
            case "point":
                way = "update" if plan.update else "entry" if plan.minimum else self.meaning
            case "test":
                way = problem.stop
            case "quantity":
                way = "soft" if self.name == "new" and self.move.threshold() else self.name
        key = f"hint.{self.kind}-{way}"
        return self.say(f"practice:{key if key in catalogue('en', 'practice') else 'hint.formula'}", **self._slots())

    def _slots(self) -> dict[str, Math]:
        """What a sentence about this kind of question may mention."""
        if self.kind == "test":
            return {"measure": self.round.statement.measure(self.k)}
        if self.kind in ("function", "alpha"):
            step = self.step
            return {
                "function": step.symbol(),
                "derivative": step.symbol(1),
                "start": Math(self.m.vector(step.search.start)),
                "direction": step.direction(),
                "variable": Math() if step.line.axis is None else step.variable(),
            }
        (first, second, *_), quantity = self._chain(), self.question.quantity
        symbol = self.m.symbol(quantity.symbol, self.k) if quantity and quantity.symbol else first
        return {"symbol": Math(symbol), "formula": Math(f"{first} {second}")}

    def _chain(self) -> list[str]:
        """symbol = formula = … = value, of a quantity or a point."""
        move, m = self.move.move, self.m
        if quantity := self.question.quantity or move.plan.update:
            alone = WorkedMove(self.round.statement, move._replace(working=(quantity,)), self.move.number, self.k)
            return next(chain for passage in alone.passages() for chain in passage.chains)
        return m.links(m.reached(self.move.number, self.k), m.vector(move.point or ()))

    def working(self) -> list[Row]:
        """This quantity alone, worked."""
        match self.kind:
            case "function":
                return self.step.restriction()
            case "alpha" if self.step.reason == "parabola":
                return self.step.derivative()
            case "alpha":
                return self.m.rows(self.m.links(self.step.symbol(1), self.step.collected(1)))
            case "test":
                return self.round.check()
        return self.m.rows(self._chain())

    def result(self) -> Math:
        m, quantity = self.m, self.question.quantity
        match self.kind:
            case "function":
                return m.equation(self.step.symbol(), self.step.collected(0))
            case "alpha":
                return self.step.minimiser()
            case "test":
                test, strict = self.round.round.test, m.problem.strict
                relation = ("<" if strict else "≤") if test and test.small else ("≥" if strict else ">")
                size = m.equation(self.round.statement.measure(self.k), self.round.compared(m.decimals))
                return Math(f"{size} {m.sign(relation)} {m.eps}")
        first, *_, last = self._chain()
        if quantity and quantity.symbol and not last.startswith(("=", m.sign("≈"))):
            return m.equation(m.symbol(quantity.symbol, self.k), m.exactly.show(literal(quantity.value)))
        return Math(f"{first} {last}")


def _in_meaning(meaning: str, progress: Progress, question: Question, worked: Worked) -> WorkedMove:
    problem, steps = replace(worked.problem, alpha=meaning), progress.step.run.steps
    version = steps[worked.moves_before(question.round) + question.move + 1].first
    statement = Statement(Maths(problem, worked.options))
    return WorkedMove(
        statement, advance(problem, version.start, version.memory), question.move + 1, worked.k(question.round)
    )


class Practice:
    """Each method gives a part of the page."""

    def __init__(self, writer: Writer, progress: Progress) -> None:
        self.writer, self.progress = writer, progress
        self.worked = Worked(progress.solution, writer.options)
        use_symbols(writer, self.worked.m)
        asked = [Asked(writer, progress, self.worked, i) for i in range(progress.done + bool(progress.due))]
        self.done, self.due = asked[: progress.done], asked[-1] if progress.due else None

    def part(self, name: str) -> Safe:
        return self.writer.render("practice", part=name, it=self, w=self.worked, places=PLACES)

    def remark(self, refusal: Refusal) -> Safe:
        say = self.writer.say
        return self.writer.sentences(
            say(f"feedback:mistake.{refusal.mistake}")
            if refusal.mistake
            else say(f"practice:refusal.{refusal.reason}", places=PLACES),
            refusal.detail and say(f"feedback:detail.{refusal.detail}"),
        )
