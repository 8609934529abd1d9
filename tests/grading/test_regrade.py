import json
import shutil
from itertools import count
from pathlib import Path

import pytest

from cdtutor import ProblemSet
from cdtutor.documents.options import Options
from cdtutor.documents.render import Document
from cdtutor.errors import InputError
from cdtutor.grading.course import Job
from cdtutor.grading.folder import Record, drafting
from cdtutor.grading.grade import grade
from cdtutor.grading.homework import Homework
from tests.grading.homework import NEXT, PROBLEM, RIGHT, SECOND, STALE, contents, gradebook

RELEASED = Path(__file__).with_name("released")  # marks/ is as version 0.1.0 wrote it from the rest
EMPTY = Homework(None, [], {})


@pytest.fixture
def graded(cli, write):
    write("in/a.txt", STALE)
    write("in/b.txt", RIGHT)
    write("marks/overrides.csv", "student,mark\na,0.2\n")
    cli("grade", write("p.toml", PROBLEM), "in")
    return contents()


def test_the_next_homework_is_refused_and_changes_nothing(cli, write, graded):
    write("in/a.txt", SECOND)
    write("in/b.txt", SECOND)
    assert "another homework" in cli("grade", write("p.toml", NEXT), "in", status=2).stderr
    assert contents() == graded
    cli("grade", "p.toml", "in", "--same-homework")
    assert gradebook("score") == [("0.2",), ("1",)]


def test_a_corrected_set_and_a_late_file_are_the_same_homework(cli, write, graded):
    write("in/c.txt", RIGHT)
    shutil.make_archive("moved", "zip", ".", "in")
    cli("grade", write("fixed.toml", PROBLEM.replace("4x1", "8x1")), "moved.zip")
    assert gradebook("student") == [("a",), ("b",), ("c",)] and gradebook("score")[0] == ("0.2",)
    assert not Path("marks/kept").exists()


def homework(work, objective="x1^2+2x2^2-4x1-2x1x2", **keys):
    """Each word of `work` is a student's files, a letter for each."""
    return Homework(None, [{"objective": objective, **keys}], dict(enumerate(map(list, work.split()))))


@pytest.mark.parametrize(
    ("now", "is_same"),
    [
        (homework("a b c d e f late"), True),
        (homework("a"), True),
        (homework("a B C D E F"), True),
        (homework("a b c d e f", rounds=3), True),
        (homework("a b c D E F g h", "x1**2 + 2*x2**2 + 4*x1 - 2*x1*x2"), True),
        (homework("A B C D E F"), False),  # another class
        (homework("A B C D E F", rounds=3), False),
        (homework("a B C D E F", start=[0, 0]), False),  # one student sent the old file again
        (homework("aA bB cC dD eE fF", start=[0, 0]), False),  # new files beside the old
        (homework("a b c d e f", "x1^2+x2^2-x1x2-10x1-4x2+60"), False),  # the next set on the old files
        (homework("", start=[0, 0]), False),
    ],
)
def test_which_homework_is_the_same(now, is_same):
    assert now.continues(homework("a b c d e f")) == is_same


def test_feedback_goes_when_its_student_or_its_format_does(cli, write, graded):
    write("in/c.txt", RIGHT)
    cli("grade", "p.toml", "in")
    Path("in/b.txt").unlink()
    write("in/c.txt", b"\xff\0")
    cli("grade", "p.toml", "in", "--format", "html")
    assert contents().keys() == graded.keys() - {"feedback/a.md", "feedback/b.md", "summary.md"} | {
        "feedback/a.html",
        "summary.html",
    }


@pytest.mark.parametrize("format", ["markdown", "docx"])
def test_the_teachers_edits_stay_while_the_marks_behind_them_do(cli, write, graded, format):
    regrade = ("grade", "p.toml", "in", "--format", format)
    cli(*regrade)
    (feedback,) = Path("marks/feedback").glob("b.*")
    for path in (feedback, "marks/gradebook.xlsx", "marks/feedback/notes.txt"):
        write(path, "mine")
    write("in/c.txt", RIGHT)
    said = cli(*regrade).output
    assert feedback.name in said and "kept" in said and "gradebook.xlsx" in said
    assert feedback.read_text() == "mine" and contents("marks/kept") == {"1/gradebook.xlsx": b"mine"}
    write("in/b.txt", STALE)
    cli(*regrade)
    assert contents("marks/kept") == {"1/gradebook.xlsx": b"mine", f"2/feedback/{feedback.name}": b"mine"}
    assert feedback.read_bytes() != b"mine" and Path("marks/feedback/notes.txt").read_text() == "mine"


def test_ctrl_c_while_marking_changes_nothing(write, graded):
    def interrupted(tasks):
        yield from tasks
        raise KeyboardInterrupt

    write("in/b.txt", STALE)
    with pytest.raises(KeyboardInterrupt):
        grade(Job(ProblemSet.load("p.toml"), Path("in"), Path("marks"), Options()), interrupted)
    assert contents() == graded


def publish(folder, text, names):
    with drafting(folder, []) as draft:
        for name in names:
            draft.add(name, Document(text), text)
        draft.publish(EMPTY, Record.read(folder))


@pytest.mark.parametrize("fault", [KeyboardInterrupt(), PermissionError(13, "Permission denied", "gradebook.csv")])
@pytest.mark.parametrize("after_the_step", [False, True])
def test_results_are_replaced_whole_or_not_at_all(tmp_path, monkeypatch, fault, after_the_step):
    """A fault at each rename in turn. What a kill would leave at that moment must be sound too."""
    folder, rename, names = tmp_path / "marks", Path.replace, ["feedback/a", "feedback/b", "gradebook.csv"]
    publish(folder, "old", ["feedback/gone", *names])
    (folder / "feedback/b").write_text("mine")
    before = contents(folder)
    for failing in count():
        steps = count()

        def replace(source, target, steps=steps, failing=failing):
            if next(steps) != failing:
                return rename(source, target)
            if after_the_step:
                rename(source, target)
            shutil.copytree(folder, tmp_path / f"killed{failing}")
            raise fault

        try:
            with monkeypatch.context() as patch:
                patch.setattr(Path, "replace", replace)
                publish(folder, "new", names)
            break
        except KeyboardInterrupt, InputError:
            assert contents(folder) == before
    assert failing > 10
    for killed in tmp_path.glob("killed*"):
        left = {name: text for name, text in contents(killed).items() if name.startswith(("feedback", "gradebook"))}
        assert not {b"old", b"new"} <= set(left.values()) and ("gradebook.csv" not in left or len(left) >= 3)
        publish(killed, "new", names)
        assert sorted(contents(killed).values()) == sorted(contents(folder).values())
    assert contents(folder / "kept") == {"1/feedback/b": b"mine"} and not (folder / "feedback/gone").exists()


def test_an_input_is_not_replaced_and_private_marks_stay_private(cli, graded):
    assert "inputs" in cli("grade", "p.toml", "in", "--roster", "marks/gradebook.csv", status=2).stderr
    assert contents() == graded
    Path("marks/gradebook.csv").chmod(0o600)
    Path("in/b.txt").unlink()
    cli("grade", "p.toml", "in")
    assert Path("marks/gradebook.csv").stat().st_mode & 0o777 == 0o600


def test_a_damaged_record_loses_nothing(cli, write, graded):
    record = json.loads(graded["cdtutor.json"])
    record["results"]["../in/b.txt"] = ["", ""]
    write("marks/cdtutor.json", json.dumps(record))
    cli("grade", "p.toml", "in")
    assert Path("in/b.txt").exists()
    write("marks/cdtutor.json", "{")
    assert "Delete it" in cli("grade", "p.toml", "in", status=2).stderr


@pytest.fixture
def released(tmp_path):
    shutil.copytree(RELEASED, tmp_path, dirs_exist_ok=True)
    return contents(tmp_path / "marks")


def test_a_released_folder_regrades_and_loses_nothing(cli, write, released):
    write("in/0043.txt", RIGHT)
    write("marks/feedback/0041.md", edited := released["feedback/0041.md"] + b"Well done.")
    cli("grade", "problem.toml", "in", "--roster", "class.csv")
    assert gradebook("student", "score") == [("0041", "1"), ("0042", "0.2"), ("0043", "1")]
    assert set((released | {"feedback/0041.md": edited}).values()) <= set(contents().values())
    kept = contents("marks/kept")
    cli("grade", "problem.toml", "in", "--roster", "class.csv")
    assert contents("marks/kept") == kept


def test_a_released_folder_refuses_the_next_homework(cli, write, released):
    for student in ("0041", "0042"):
        write(f"in/{student}.txt", SECOND)
    said = cli("grade", write("problem.toml", NEXT), "in", "--roster", "class.csv", status=2).stderr
    assert "--same-homework" in said and contents() == released


def test_a_released_folder_that_shows_nothing_does_not_lend_its_corrections(cli, released):
    shutil.rmtree("marks/feedback")
    cli("grade", "problem.toml", "in", status=2)
    Path("marks/overrides.csv").unlink()
    cli("grade", "problem.toml", "in")
    assert contents("marks/kept")["1/gradebook.csv"] == released["gradebook.csv"]
