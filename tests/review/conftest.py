from pathlib import Path

import pytest

from cdtutor.cli.grade import job_of
from cdtutor.grading.folder import Record
from cdtutor.review import jobs
from cdtutor.review.app import create_app
from cdtutor.review.desk import Desk
from tests.grading.homework import PROBLEM
from tests.grading.sites import worksheet
from tests.review.classroom import FILES, PEOPLE


@pytest.fixture
def graded(cli, write):
    """Grades a Moodle download into marks/, and again if it is called again."""

    def grade(files=FILES, problem=PROBLEM, *flags):
        for name, content in files.items():
            write(f"in/{name}", content)
        write("list.csv", worksheet(people=PEOPLE))
        return cli("grade", write("set.toml", problem).name, "in", "--roster", "list.csv", *flags).stdout

    return grade


class _Here:
    """Does a worker's jobs in this process."""

    seconds = 20

    def run(self, job, request, patience=1):
        return getattr(jobs, job)(**request)


class Teacher:
    """At a desk on marks/, with no browser. A student is known by how their id begins, and a stray by its name."""

    def __init__(self):
        output = Path("marks").resolve()
        command = Record.read(output).command
        self.desk = Desk(lambda: job_of(command, output), _Here(), _Here(), iter)
        self.client = create_app(self.desk, "secret", 80).test_client()

    def request(self, path, order=None, status=200):
        headers = {"Host": "localhost:80", "Origin": "http://localhost:80"}
        response = self.client.open(f"/secret/{path}", method="POST" if order else "GET", json=order, headers=headers)
        assert response.status_code == status, response.text
        return response

    def entries(self):
        return self.request("class").json["entries"]

    def entry(self, who):
        return next(each for each in self.entries() if (each["student"] or each["name"]).startswith(who))

    def sees(self, who):
        return self.request(f"scripts/{self.entry(who)['number']}").json

    def does(self, who, do, on="", text="", question="1", status=200, **more):
        entry = self.sees(who)["entry"]
        order = {"revision": entry["revision"], "do": do, "question": question, "on": str(on), "text": text} | more
        answer = self.request(f"scripts/{entry['number']}", order, status).json
        return answer.get("error") or (answer["entry"]["status"], answer["entry"]["score"])

    def waits(self):
        """Until the results are written."""
        self.desk.publisher.publish()


@pytest.fixture
def sit():
    return Teacher
