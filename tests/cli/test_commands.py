import json
import subprocess
import sys
from pathlib import Path

import pytest

EXAMPLE = ("x1^2+2x2^2-4x1-2x1x2", "--start", "1,1")


def test_minus_signs_need_no_double_dash(cli):
    result = json.loads(cli("solve", "-x+x^2+y^2", "--start", "-1,2", "--format", "json").stdout)
    assert (result["start"], result["point"]) == (["-1", "2"], ["1/2", "0"])


def test_a_flag_overrides_the_file_and_a_set_gives_a_list(cli, write):
    write(
        "set.toml",
        'start = [1, 1]\nrounds = 5\n[[problem]]\nobjective = "x^2+xy+y^2"\n[[problem]]\nobjective = "x^2-y^2"',
    )
    cli("solve", "set.toml", "--rounds", 1, "-o", "key.json")
    assert [(len(s["rounds"]), s["status"]) for s in json.loads(Path("key.json").read_text())] == [
        (1, "round-limit"),
        (1, "no-minimum"),
    ]
    assert "[1 for the working]" in cli("solve", "--marks", "set.toml", "--id", 2, "--format", "text").stdout


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["x^2+", "--start", "1"], "ends after an operator"),
        (["x^2+", "--start", "1", "--lang", "zh"], "运算符"),
        (["missing.toml"], "missing.toml: cannot be read"),
        ([*EXAMPLE, "--format", "json", "--digits", "99"], "digits: 99"),
        ([*EXAMPLE, "--unknown", "x1"], "already has a meaning"),
    ],
)
def test_bad_input_exits_2_and_leaves_the_old_file(cli, write, tmp_path, arguments, words):
    old = write("answer.md", "old")
    result = cli("solve", *arguments, "-o", old, status=2)
    assert words in result.stderr and not result.stdout
    assert old.read_text() == "old" and list(tmp_path.iterdir()) == [old]


def test_an_input_is_never_overwritten(cli, write):
    work = write("work.md", "x1 = 3")
    assert "one of the inputs" in cli("check", *EXAMPLE, work, "-o", "./work.md", status=2).stderr
    assert work.read_text() == "x1 = 3"


def test_check_exits_by_its_result(cli, write):
    cli("check", *EXAMPLE, "--rounds", 1, "-", input="X = (3, 1.5)")
    cli("check", *EXAMPLE, "--rounds", 1, "-", input="X = (3, 1)", status=1)
    work = write("work.txt", "得 X = (3, 1.5)".encode("gbk"))
    assert "--encoding" in cli("check", *EXAMPLE, "--rounds", 1, work, status=2).stderr
    cli("check", *EXAMPLE, "--rounds", 1, work, "--encoding", "gbk")


def test_a_missing_extra_names_its_install_command(cli, monkeypatch):
    monkeypatch.setitem(sys.modules, "typst", None)
    assert 'pip install ".[documents]"' in cli("solve", *EXAMPLE, "-o", "a.pdf", status=2).stderr


@pytest.mark.parametrize(
    ("arguments", "module"),
    [
        (["--help"], "sympy"),
        (["solve", "--help"], "sympy"),
        (["solve", *EXAMPLE], "matplotlib"),
        (["generate"], "matplotlib"),
    ],
)
def test_what_is_not_needed_is_not_imported(arguments, module):
    run = subprocess.run(
        [sys.executable, "-X", "importtime", "-m", "cdtutor", *arguments],
        capture_output=True,
        encoding="utf-8",
        check=True,
    )
    assert "click" in run.stderr and f" {module}" not in run.stderr


def test_generate_never_replaces_another_set(cli, tmp_path):
    target = tmp_path / "set.toml"
    cli("generate", "--seed", "1", "-o", str(target))
    first = target.read_bytes()
    cli("generate", "--seed", "2", "-o", str(target), status=2)
    cli("generate", "-o", str(tmp_path / "set.pdf"), status=2)
    assert target.read_bytes() == first and not (tmp_path / "set.pdf").exists()


SIZES = """
[[problem]]
id = "a"
objective = "x^2+y^2"
start = [1, 1]
[[problem]]
id = "b"
student = "007"
objective = "x^2+y^2+z^2"
start = [1, 1, 1]
"""


def test_a_flag_need_only_suit_the_chosen_problem(cli, write):
    assert "[2, 3]" in cli("solve", write("s.toml", SIZES), "--id", "a", "--start", "2,3", "--format", "text").output


@pytest.mark.parametrize(
    ("flags", "words"),
    [
        (["--id", "c"], "no question c. Its questions are a, b"),
        (["--student", "8"], "no student 8. Its students are 007"),
    ],
)
def test_an_unknown_choice_lists_the_known_ones(cli, write, flags, words):
    assert words in cli("solve", write("s.toml", SIZES), *flags, status=2).output
