"""A worked solution is right work, whatever its method, format and language."""

from random import Random

import pytest

from cdtutor import Problem, check, render, solve
from cdtutor.descent.methods import BY_NAME
from tests.quadratics import draw


def by_formula(random, method):
    f = draw(random, random.choice([2, 3]))
    keys = {"objective": f.text, "start": f.start, "method": method}
    return keys | (
        {"step": random.choice(["0.1", "0.5"]), "halving": random.random() < 0.5} if method == "gradient" else {}
    )


def by_data(random):
    size = random.choice([2, 3])
    data = {"A": [[random.choice([-2, -1, 1, 2, 3]) for _ in range(size)] for _ in range(size + 1)]}
    data |= {"y": [random.randint(-5, 8) for _ in data["A"]], "lambda": random.randint(1, 2)}
    return {"objective": "1/2 ||y - A w||^2 + lambda ||w||_1", "parameters": data, "start": 0}


def soon_at_rest(random):
    """Every round after the first says much the same, so the work must not be taken for a later one's."""
    terms = [f"{random.randint(2, 4)}(x{i} - {random.randint(1, 3)})^2" for i in range(1, random.randint(3, 4))]
    keys = {"objective": " + ".join(terms), "start": [-random.randint(0, 4) for _ in terms]}
    return keys | random.choice([{"alpha": "step"}, {"alpha": "coordinate"}, {"method": "powell"}])


@pytest.mark.parametrize("seed", range(8))
@pytest.mark.parametrize("kind", [*BY_NAME, by_data, soon_at_rest])
def test_our_own_solution_earns_every_mark(kind, seed):
    random = Random(f"{getattr(kind, '__name__', kind)} {seed}")
    keys = kind(random) if callable(kind) else by_formula(random, kind)
    stop = {"eps": "0.01", "stop": random.choice(["displacement", "max-norm", "value", "gradient"])} if seed % 2 else {}
    problem = Problem.parse(**keys, **stop, rounds=random.randint(2, 3))
    key = render(solve(problem), random.choice(["markdown", "latex", "text"]), lang=random.choice(["en", "zh"]))
    report = check(problem, key)
    assert (report.correct, report.score) == (True, 1), keys


def test_a_golden_section_table_is_of_one_search():
    problem = Problem.parse(
        "4x^2+2xy-xz+3y^2-yz+2z^2-9x+y-5z", start=[5, 2, 3], rounds=1, method="steepest", line_search="golden", eps=0.1
    )
    assert check(problem, render(solve(problem))).score == 1
