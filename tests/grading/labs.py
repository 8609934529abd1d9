"""Simulated lab reports: three methods on one function, in one file."""

from random import Random

from cdtutor import ProblemSet
from tests.marking import methods, students
from tests.quadratics import draw

OTHERS = ("steepest", "gradient", "newton", "conjugate")


def lab(seed):
    """The questions, and the work on each, in the order of the report. About one part in three has a slip."""
    random = Random(seed)
    f = draw(random, 2)
    chosen = ["coordinate", *random.sample(OTHERS, 2)]
    step = {"step": "1/10"} if "gradient" in chosen else {}
    questions = ProblemSet.parse(f.text, start=f.start, rounds=2, eps=0.01, method=chosen, **step).questions(None)
    work = {}
    for id in sorted(questions, key=lambda id: int(id) + 4 * random.random()):
        slip = random.choice([None, None, random.randint(1, 4)])
        if (method := questions[id].method) == "coordinate":
            hand = random.choice(["plain", "latex", "report", "chinese", "terse"])
            student = students.Student(random, f, hand, None, False, slip)
            student.work(2, 0.01)
        else:
            (student := methods.Student(random, f, slip)).work(method)
        work[id] = "\n".join(student.lines)
    return questions, work


def homework(seed):
    """The same for three functions, by coordinate descent."""
    random = Random(seed)
    functions = [draw(random, 2) for _ in range(3)]
    tables = [{"objective": f.text, "start": f.start, "rounds": 2, "eps": 0.01} for f in functions]
    hand, work = random.choice(["plain", "latex", "report", "chinese", "terse"]), {}
    for number, f in enumerate(functions, 1):
        slip = random.choice([None, None, random.randint(1, 4)])
        work[str(number)] = students.Student(random, f, hand, None, False, slip).work(2, 0.01)
    return ProblemSet.from_table({"problem": tables}).questions(None), work
