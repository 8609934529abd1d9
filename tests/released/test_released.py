"""What users stored with a release opens with the same answers.

Each folder here has a release's docs/examples, and under answers/ and marks/ what that release made of them.
"""

import csv
import json
import shutil
from pathlib import Path

import pytest


@pytest.fixture(params=["0.1.0"], autouse=True)
def release(request, tmp_path):
    shutil.copytree(Path(__file__).with_name(request.param), tmp_path, dirs_exist_ok=True)


def stored(name):
    return json.loads(Path("answers", name).read_text("utf-8"))


def gradebook():
    with Path("marks/gradebook.csv").open(encoding="utf-8-sig") as file:
        return list(csv.DictReader(file))


@pytest.mark.parametrize("name", ["problem", "set"])
def test_the_same_solution(cli, name):
    assert json.loads(cli("solve", f"{name}.toml", "--format", "json").stdout) == stored(f"{name}.json")


def test_the_same_marks(cli):
    def outcome(report):
        wrong = {claim["line"]: claim["mistake"] for claim in report["claims"] if claim["verdict"] == "wrong"}
        return wrong, [report[key] for key in ("correct", "complete", "provisional", "score")]

    report = json.loads(cli("check", "problem.toml", "homework.md", "--format", "json", status=1).stdout)
    before = stored("homework.json")
    assert outcome(report) == outcome(before)
    assert report.keys() >= before.keys() and report["claims"][0].keys() >= before["claims"][0].keys()


def test_the_same_variants(cli):
    assert cli("generate", "--count", 6, "--seed", 7).stdout == Path("answers/variants.toml").read_text("utf-8")


def test_the_handout_opens(cli):
    assert "$$" in cli("handout", "lecture.toml").stdout


def test_the_output_folder_regrades_to_the_same_gradebook(cli):
    before = gradebook()
    before[1] |= {"1": "0.75", "total": "1.65", "score": "0.825"}  # one slip cost three marks, and now costs one
    cli("grade", "set.toml", "submissions", "-o", "marks", "--roster", "class.csv", "--overrides", "overrides.csv")
    assert gradebook() == before
