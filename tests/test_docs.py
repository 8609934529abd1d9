"""The manual's examples run, in a copy of docs/examples."""

import re
import shlex
import shutil
from pathlib import Path

import pytest

from cdtutor import InputError, ProblemSet
from cdtutor.problems.keys import KEYS
from cdtutor.problems.problem import read_function
from cdtutor.problems.tables import read_toml

ROOT = Path(__file__).parent.parent
PAGES = {page.name: page for page in (ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md")))}


def blocks(name, kind):
    return re.findall(rf"```{kind}\n(.*?)```", PAGES[name].read_text("utf-8"), re.DOTALL)


@pytest.mark.parametrize(
    "name", [name for name in PAGES if any(blocks(name, kind) for kind in ("console", "python", "toml"))]
)
def test_examples_run(name, cli, tmp_path, chinese_font):
    shutil.copytree(ROOT / "docs/examples", tmp_path, dirs_exist_ok=True)
    for line in "".join(blocks(name, "console")).splitlines():
        typed, _, command = line.rpartition(" | ")
        program, *arguments = shlex.split(command, comments=True)
        assert program == "cdtutor"
        if arguments[0] in ("serve", "review"):  # they would never return
            arguments.append("--help")
        cli(*arguments, status=int("exits with 1" in line), input=shlex.split(typed)[1] if typed else None)
    for code in blocks(name, "python"):
        exec(code, {})
    for text in blocks(name, "toml"):
        assert ProblemSet.from_table(read_toml(text))


@pytest.mark.parametrize("name", PAGES)
def test_links_lead_somewhere(name):
    links = re.findall(r"\]\(([\w./-]+)\)", PAGES[name].read_text("utf-8"))
    assert [link for link in links if not (PAGES[name].parent / link).exists()] == []


def test_the_readmes_sample_is_real_output(cli):
    assert (
        blocks("README.md", "text")[0]
        in cli("solve", "x1^2+2x2^2-4x1-2x1x2", "--start", "1,1", "--format", "text").stdout
    )


def test_every_key_is_documented():
    assert [key for key in KEYS if f"`{key}`" not in PAGES["problems.md"].read_text("utf-8")] == []


def test_the_notation_page_is_true():
    accepted, refused = (
        [formula for row in re.findall(r"(?m)^\|.*", part) for formula in re.findall("`([^`]+)`", row)]
        for part in PAGES["notation.md"].read_text("utf-8").split("## What is refused")
    )
    assert all(read_function({"objective": formula}).variables for formula in accepted) and refused
    for formula in refused:
        with pytest.raises(InputError):
            read_function({"objective": formula})
