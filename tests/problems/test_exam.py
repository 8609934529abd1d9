import pickle
from random import Random

import pytest
from gmpy2 import mpq

from cdtutor import InputError, Problem, ProblemSet, check, render, solve
from cdtutor.marking.scheme import scheme, worth

F = {"objective": "x1^2+2x2^2-4x1-2x1x2", "start": [1, 1]}
PART = {"text": "Why?", "points": 3, "answer": "Because."}


def shares(**keys):
    return [item.worth for item in scheme(solve(Problem.parse(**F, **keys))).items]


def test_points_keep_the_rubrics_proportions_where_they_can():
    assert shares(rounds=2, eps=0.01, points=15) == [1.5] * 10
    assert shares(rounds=1, points=12, marks={"working": 2}) == [4, 2, 4, 2]
    assert shares(rounds=1, eps=0.01, points=7) == [mpq(7, 5)] * 5
    assert shares(rounds=3, points=10) == [1.5, 1.5, *[1] * 7]


@pytest.mark.parametrize("seed", range(25))
def test_the_shares_add_up_and_stay_near_the_rubric(seed):
    random = Random(seed)
    keys = {
        "rounds": random.randint(1, 30),
        "eps": "1e-20",
        "marks": {"working": random.randint(0, 5), "test": random.choice(["1/3", 1]), "rounds": random.randint(0, 3)},
    }
    points = random.choice([1, 7, 15, 100, mpq(5, 2), mpq(333, 100)])
    plain, shared = shares(**keys), shares(**keys, points=points)
    assert sum(shared) == points
    assert all(0.5 <= mark / (points * own / sum(plain)) <= 1.5 for mark, own in zip(shared, plain, strict=True))


def test_a_question_is_worth_its_calculation_and_its_parts():
    problem = Problem.parse(**F, rounds=1, points=15, part=[PART, PART | {"points": "1.5"}])
    assert [part.letter for part in problem.parts] == ["b", "c"] and worth(solve(problem)) == 19.5
    assert worth(solve(Problem.parse(**F, rounds=1, part=PART))) == 4 + 3
    report = check(problem, render(solve(Problem.parse(**F, rounds=1))))
    assert report.score == 1 and sum(mark.item.worth for mark in report.marks) == 15


def test_parts_follow_the_last_method():
    problems = ProblemSet.parse(**F, method=["coordinate", "newton"], part=[PART], points=5)
    assert [(problem.points, len(problem.parts)) for problem in problems] == [(5, 0), (5, 1)]


@pytest.mark.parametrize(
    ("keys", "words"),
    [
        ({"points": 0}, "points"),
        ({"points": "1/3"}, "two decimal places"),
        ({"text": ["a"]}, "text"),
        ({"part": "a"}, "problem.part"),
        ({"part": [PART, {"text": "a"}]}, r"part \(c\).*its points"),
        ({"part": {"text": "a", "marks": 2}}, "points"),
        ({"parts": [PART]}, "part"),
    ],
)
def test_refusals(keys, words):
    with pytest.raises(InputError, match=words):
        Problem.parse(**F, **keys)


def test_text_at_the_top_is_the_problems_only_if_that_is_all_there_is(write):
    lone = 'text = "Ours"\nobjective = "x^2+y^2"\nstart = [1, 1]\n'
    problem = Problem.load(file := write("exam/a.toml", lone))
    assert problem.text == "Ours" and pickle.loads(pickle.dumps(problem)).folder == file.parent
    assert Problem.load(write("b.toml", lone + 'sections = ["idea"]')).text is None
    assert Problem.load(write("c.toml", lone + "[[problem]]")).text is None
