"""python -m tests.benchmarks.page [CLIENTS]

A class at one server on loopback. Each client sends one request a second for 20 seconds, on work that is drawn afresh.
Memory is that of all the server's processes together, read as on Linux.
"""

import sys
import time
from concurrent.futures import ThreadPoolExecutor
from fractions import Fraction
from random import Random
from statistics import quantiles

from cdtutor import Problem, solve
from cdtutor.exercises.recipe import Recipe
from cdtutor.practice.progress import Progress
from cdtutor.web.jobs import draw as stock
from tests.benchmarks.measuring import server
from tests.marking.students import Student
from tests.practice.test_progress import answer
from tests.quadratics import draw

REQUESTS = 20
random = Random()


def checking():
    """Two rounds on a client's own problem, half of them with a slip."""
    f = draw(random, 2)
    keys = {"objective": f.text, "start": ",".join(map(str, f.start)), "rounds": 2, "eps": "1e-100"}
    for _ in range(REQUESTS):
        hand, slip = random.choice(["plain", "latex", "report", "chinese"]), random.choice([None, random.randint(1, 8)])
        student = Student(random, f, hand, random.choice([None, 4]), False, slip)
        yield "/api/check", keys | {"text": student.work(2, Fraction(1, 10**100))}


def typing():
    """The same work, sent to be read at each pause."""
    return (("/api/lines", body) for _, body in checking())


def practising():
    """One entry in four is wrong."""
    exercises, progress = stock(Recipe()), None
    for _ in range(REQUESTS):
        if not progress or not progress.due:
            number, entries = random.randrange(len(exercises)), []
            progress = Progress.at_start(solve(Problem.parse(**exercises[number][0])))
        entry = answer(progress) if random.random() < 0.75 else str(random.randint(100, 999))
        yield "/api/practise", {"number": number, "entries": [*entries, entry]}
        if isinstance(after := progress.after(entry), Progress):
            progress, entries = after, [*entries, entry]


def classroom(post, work):
    """Each request's status, and its wait from when it was due."""
    began = time.perf_counter()

    def client(requests):
        phase, results = random.random(), []
        for second, request in enumerate(requests):
            due = began + phase + second
            time.sleep(max(due - time.perf_counter(), 0))
            results.append((post(*request), time.perf_counter() - due))
        return results

    with ThreadPoolExecutor(len(work)) as threads:
        return zip(*(result for results in threads.map(client, work) for result in results), strict=True)


def main(clients=50):
    print(f"| {clients} clients | Requests | Errors | Median, ms | 95th percentile, ms | MB |\n|{'---|' * 6}")
    with server() as (post, memory):
        for activity in (checking, typing, practising):
            statuses, waits = classroom(post, [list(activity()) for _ in range(clients)])
            cuts, errors = quantiles(waits, n=20), sum(status != 200 for status in statuses)
            cells = activity.__name__, len(waits), errors, *map(round, (1000 * cuts[9], 1000 * cuts[18], memory()))
            print(f"| {' | '.join(map(str, cells))} |", flush=True)


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
