import os
import sys
import unicodedata
import zipfile
from itertools import product
from pathlib import Path

import pytest

from cdtutor.grading.collect import collect
from cdtutor.grading.owners import by_id, by_name
from tests.grading.homework import PROBLEM, RIGHT, STALE, gradebook

IDS = ["1", "2", "7", "03", "04", "12", "112", "0041", "2027", "s3", "s-3", "li", "2021001", "smith", "张玥", "José"]
ROSTER = dict.fromkeys(IDS, "") | {"04": "Ada Byron", "12": "王小明"}


def owners(*paths, questions=("1", "2"), roster=ROSTER):
    return [owner if isinstance(owner, str) else None for owner in by_id(paths, roster, questions)]


@pytest.mark.parametrize("student", IDS)
def test_an_id_as_the_whole_name_the_first_field_or_a_folder(student):
    forms = ["{}.txt", "{}_hw3.docx", "{} (1).txt", "{}-2.md", "{}.final.tex", "{}/essay (1).txt", "hw/{} K/a/b.md"]
    for form in forms:
        assert owners(form.format(student), questions=["1"]) == [student], form


@pytest.mark.parametrize("student", ["1", "7", "03", "112", "0041", "2027"])
def test_a_short_id_anywhere_else_is_only_a_number(student):
    before = ["k_sheet", "essay (", "hw", "hw_", "Homework ", "IMG_", "v", "作业", "第", "k-", "k.", "9"]
    for start, end, folder in product(before, ["", ")", "_k", " final"], ["", "week 7/", "k/"]):
        name = f"{start}{student}{end}"
        assert owners(f"{folder}{name}.txt", f"{folder}{name}/a.txt") == [None, None], name


@pytest.mark.parametrize(
    ("path", "owner"),
    [
        ("hw03_2021001.txt", "2021001"),
        ("作业2021001张.txt", "2021001"),
        ("hw_smith.txt", "smith"),
        ("作业_张玥.txt", "张玥"),
        ("03李雷.txt", "03"),
        ("０３.txt", "03"),
        ("S3/a.md", "s3"),
        (unicodedata.normalize("NFD", "hw JOSÉ.txt"), "José"),
        ("hw1/12_2.txt", "12"),
        ("7/1.txt", "7"),
        ("03/02.txt", "03"),
        ("1/2.txt", "1"),
        ("04 Ada Byron.txt", "04"),
        ("12021001.txt", None),
        ("goldsmith.txt", None),
        ("1120.txt", None),
        ("s30.md", None),
        ("line.txt", None),
        ("1st try.txt", None),
        ("2027-01-04 scan.txt", None),
        ("7.9.2027.txt", None),
        ("7月作业.txt", None),
        ("12-112.txt", None),
        ("03_2021001.txt", None),
        ("03 Ada Byron.txt", None),
        ("03王小明.txt", None),
        ("1/7.txt", None),
    ],
)
def test_whose_file(path, owner):
    assert owners(path) == [owner]


def test_a_small_number_in_a_strangers_folder_may_be_a_page():
    paths = ["ada/1.txt", "ada/7.jpg", "late/03.txt", "q2/7.txt", "1.txt"]
    for wrapper in ("", "hw4/"):
        assert owners(*(wrapper + path for path in paths)) == [None, None, "03", "7", "1"]


def test_a_folder_that_holds_other_students_files_is_no_students():
    assert owners("03/04.txt", "03/k.txt", "03/03.txt", "7/a.txt") == [None, None, "03", "7"]
    assert owners("1/1.txt", "1/2.txt", "1/7.txt") == ["1", None, None]
    assert owners("1/1.txt", "1/2.txt", "2/1.txt", "2/2.txt") == ["1", "1", "2", "2"]


@pytest.mark.parametrize(
    "students",
    [
        {"north/hw.txt": "north", "south/hw.txt": "south"},
        {"north/a.txt": "north", "north/scans/b.png": "north", "south.txt": "south"},
        {"north/hw.txt": "north"},
        {"a.txt": "a", "b_q2.txt": "b", "b_q1.txt": "b"},
        {"a_q1.txt": "a", "a_q2.txt": "a"},
        {"a/1.txt": "a", "a/2.txt": "a"},
        {"a/q1.txt": "a", "b/Question 2.txt": "b"},
        {"a/q1/work.txt": "a", "b/q1/work.txt": "b"},
        {"q1/a.txt": "a", "q2/a.txt": "a", "q2/b.txt": "b"},
        {"1.txt": "1", "2.txt": "2", "3.txt": "3"},
        {"1/hw.txt": "1", "2/hw.txt": "2", "3/hw.txt": "3"},
        {"1/q1.txt": "1", "2/q2.txt": "2", "3/q1.txt": "3"},
        {"1/a.txt": "1", "2/a.txt": "2"},
    ],
)
def test_with_no_list_a_folder_is_a_student(students):
    assert by_name(list(students), ["1", "2"]) == list(students.values())
    if len(set(students.values())) > 1:
        assert by_name([f"hw4/all/{path}" for path in students], ["1", "2"]) == list(students.values())


def test_a_doubtful_file_gives_nobody_a_mark_or_feedback(cli, write):
    for name in ("k_sheet03.txt", "essay (1).txt", "04.txt"):
        write(f"in/{name}", RIGHT)
    cli("grade", write("p.toml", PROBLEM), "in", "--roster", write("class.csv", "id\n1\n03\n04\n"))
    assert [status for (status,) in gradebook("status")] == ["missing", "missing", "graded", "unmatched", "unmatched"]
    assert "may be the work of 03" in gradebook("note")[-1][0]
    assert [path.name for path in Path("marks/feedback").iterdir()] == ["04.md"]


def test_folders_with_one_file_name_are_not_merged(cli, write):
    write("in/north/hw.txt", RIGHT)
    write("in/south/hw.txt", STALE)
    cli("grade", write("p.toml", PROBLEM), "in")
    assert gradebook("student", "score", "status") == [("north", "1", "graded"), ("south", "0.75", "graded")]


def zipped(path, files):
    """A name that is given as bytes goes in as it stands, with no flag, as Windows and macOS write it."""
    blanks = {name: chr(ord("A") + n) * len(name) for n, name in enumerate(files) if isinstance(name, bytes)}
    with zipfile.ZipFile(path, "w") as archive:
        for name, content in files.items():
            archive.writestr(blanks.get(name, name), content)
    data = path.read_bytes()
    for name, blank in blanks.items():
        data = data.replace(blank.encode(), name)
    path.write_bytes(data)
    return path


@pytest.mark.parametrize(
    ("written", "named"),
    [
        *product([None, "utf-8"], [None, "gbk", "cp1252", "utf-16"]),
        ("gbk", "gbk"),
    ],
)
def test_a_zips_names_are_decoded_apart_from_its_contents(tmp_path, written, named):
    # In GBK, 学 is also good UTF-8, and 誠 ends in the byte of a backslash.
    names = ["学.txt", "张玥/作业.txt", "誠.txt"]
    archive = zipped(tmp_path / "in.zip", {name.encode(written) if written else name: RIGHT for name in names})
    assert [file.name for file in collect(archive, named, [])] == names


@pytest.mark.skipif(sys.platform != "linux", reason="other systems' file names are Unicode")
def test_names_that_were_unpacked_in_another_encoding_stay_apart(tmp_path, write):
    for name in ("王明", "李雷"):
        write(os.fsdecode(f"in/{name}.txt".encode("gbk")), RIGHT)
    assert len({file.name for file in collect(tmp_path / "in", None, [])}) == 2
    assert {file.name for file in collect(tmp_path / "in", "gbk", [])} == {"王明.txt", "李雷.txt"}


def test_a_class_in_mixed_encodings_and_unicode_forms(cli, write, tmp_path):
    work, decomposed = "第一轮\n2x₁ − 6 = 0，x₁ = 3\n4x₂ − 6 = 0，x₂ = 1.5\n", unicodedata.normalize("NFD", "José")
    files = {
        f"{decomposed}.txt".encode(): work.encode(),
        "张玥.txt".encode(): f"第一轮\n{RIGHT}".encode("gbk"),
        "b.txt": work.encode("utf-16"),
        "c.txt": work.encode("utf-8-sig"),
    }
    write("class.csv", "学号\nJosé\n张玥\nb\nc\n")
    write("marks/overrides.csv", f"student,mark\n{decomposed},0.5\n")
    archive = zipped(tmp_path / "in.zip", files)
    cli("grade", write("p.toml", PROBLEM), archive, "--roster", "class.csv", "--encoding", "gbk")
    assert gradebook("student", "score") == [("José", "0.5"), ("张玥", "1"), ("b", "1"), ("c", "1")]
    assert gradebook("files", "status")[0] == ("José.txt", "graded")
    assert "no text encoding" in cli("grade", "p.toml", archive, "--encoding", "gkb", status=2).stderr
