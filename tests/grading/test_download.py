"""Who gets each file of a download."""

import json
import os
from random import Random

import pytest

from cdtutor import InputError, ProblemSet
from cdtutor.documents.options import Options
from cdtutor.grading.collect import collect
from cdtutor.grading.course import Job, gather
from cdtutor.grading.decisions import Gift, Journal
from cdtutor.grading.sites import file_names, read_roster
from tests.grading.homework import PROBLEM
from tests.grading.sites import CANVAS, FRENCH, worksheet, zipped

SCHOOL = "id,name\n2021001,Wei Li\n2021002,Wei Li\n2021003,张玥\n2021004,Ann O'Neil\n101,Bo Berg\n"
ANONYMOUS = "Identifier,Status,Grade,Maximum grade,Grade can be changed,Last modified (grade)\n" + "".join(
    f"Participant {n},{status},,10.00,Yes,-\n" for n, status in ((7, "Submitted"), (8, "Submitted late"))
)


@pytest.fixture
def job(write, tmp_path):
    def made(files, roster=None):
        download, problems = write("in.zip", zipped(files)), ProblemSet.load(write("p.toml", PROBLEM))
        return Job(problems, download, tmp_path / "marks", Options(), roster and write("list.csv", roster))

    return made


def owners(course):
    found = {file.path: task.student for task in course.tasks for file in task.files}
    return found | {file.path: why.key.partition(":")[2] for file, why in course.strays.items()}


def moodle(sender, name="hw.txt"):
    return f"{sender}_assignsubmission_file/{name}"


@pytest.mark.parametrize(
    ("roster", "expected"),
    [
        (
            worksheet(),
            {
                moodle("Wei Li_103", moodle("Bo Berg_105", "s102@example.org.txt")): "s103@example.org",
                moodle("OPT-Homework 4/Group A-Wei Li_102"): "s102@example.org",
                moodle("Group A_101"): "other-name",
                moodle("Default group", moodle("Bo Berg_105")): "not-listed",
                moodle("Bo Berg_905"): "not-listed",
                "late/s104@example.org.txt": "s104@example.org",
            },
        ),
        (worksheet(), {moodle("Participant_101"): "s101@example.org"}),
        (ANONYMOUS, {moodle("匿名_7"): "7", moodle("匿名_8"): "8"}),
        (ANONYMOUS, {moodle("Group A_7"): "other-name", moodle("Group B_8"): "other-name"}),
        (
            SCHOOL,
            {
                moodle("Wei Li_1", "2021002.txt"): "2021002",
                moodle("Wei Li_2"): "shared-name",
                moodle("玥 张_3"): "2021003",
                moodle("Ann ONeil_4", "2021001.txt"): "several-students",
                moodle("Ann_101", "101.txt"): "unknown-name",
                moodle("Cy_2021001"): "unknown-name",
            },
        ),
        (SCHOOL, {moodle("Bo Berg_1"): "shared-name", moodle("Bo Berg_2"): "shared-name"}),
        (SCHOOL, {moodle("Yue_1", "2021003.txt"): "two-senders", moodle("张玥_2"): "two-senders"}),
        (
            CANVAS,
            {
                "liwei_102_101_2021001.txt": "2021002",
                "liwei_LATE_101_text.html": "2021001",
                "new_106_5003_2021004.txt": "not-listed",
                "LATE_anon_x7Qp2_2021004_hw.txt": "not-listed",
            },
        ),
        (SCHOOL, {"oneilann_101_2021001_hw.txt": "2021004", "liwei_7_5002_hw.txt": "shared-name"}),
        (SCHOOL, {"a_2021001_1_hw.txt": "2021001", "b_2021002_2_hw.txt": "2021002"}),
        (None, {"liwei_101_5001_a.txt": "101", "liwei_102_5002_a.txt": "102"}),
        (None, {"ann_4_1_hw.txt": "ann_4_1_hw", "bo_4_2_hw.txt": "bo_4_2_hw"}),
        (
            SCHOOL,
            {
                "HW_101_2021001_attempt_2027-01-02-10-00-00_2021002.txt": "2021001",
                "HW_101_x_2021002_attempt_2027-01-02-10-00-00_a.txt": "not-listed",
            },
        ),
    ],
    ids=range(13),
)
def test_whose_file(job, roster, expected):
    assert owners(gather(job(dict.fromkeys(expected, "x"), roster))) == expected


@pytest.mark.parametrize("seed", range(20))
def test_no_file_goes_to_another_student(job, seed):
    """Few names, and participants' numbers that are other students' ids."""
    random = Random(seed)
    ids = random.sample(range(20000, 20012), 8)
    people = {n: (random.choice(["Wei Li", "Li Wei", "Wei", "张玥", "Bo Berg"]), id) for n, id in enumerate(ids, 20000)}
    sent = {moodle(f"{name}_{n}", random.choice(["hw.txt", f"{id}.txt"])): (n, id) for n, (name, id) in people.items()}
    sent = dict(random.sample(list(sent.items()), 6))
    school = "学号,姓名\n" + "".join(f"{id},{name}\n" for name, id in people.values())
    found = owners(gather(job(dict.fromkeys(sent, "x"), school)))
    assert all(found[path] in (str(id), "shared-name") for path, (_, id) in sent.items())
    sheet = worksheet(FRENCH, people={n: name for n, (name, _) in people.items()})
    assert owners(gather(job(dict.fromkeys(sent, "x"), sheet))) == {
        path: f"s{n}@example.org" for path, (n, _) in sent.items()
    }


def test_the_teacher_can_give_a_file_away(job, tmp_path):
    path = moodle("Wei Li_2")
    course, journal = gather(job({path: "x"}, SCHOOL)), Journal(tmp_path)
    journal.give(path, "decide", Gift(next(iter(course.strays)).stamp, "2021002"))
    assert owners(course.decided(journal)) == {path: "2021002"}
    assert owners(gather(job({path: "y"}, SCHOOL)).decided(journal)) == {path: "stray-changed"}


def test_zips_within_zips_have_limits(write):
    deep, full = (
        zipped({"b.zip": zipped({"c.zip": zipped({"d": ""})})}),
        zipped(dict.fromkeys(map(str, range(1001)), "")),
    )
    found = collect(write("in.zip", zipped({"a.zip": deep, "full.zip": full, "none.zip": zipped({})})), None, [])
    assert [file.path for file in found] == ["a/b/c.zip", "full.zip", "none.zip"]


def test_a_record_that_knows_only_the_zips_is_the_same_homework(job, write):
    again = job({f"{n}.zip": zipped({"hw.txt": str(n)}) for n in range(6)})
    course = gather(again)
    work = {task.student: [task.files[0].outermost.stamp] for task in course.tasks}
    write("marks/cdtutor.json", json.dumps({"homework": vars(course.homework) | {"work": work}, "results": {}}))
    assert len(gather(again).tasks) == 6


def test_the_names_under_which_a_site_hands_files_out(write):
    sheet = read_roster(write("list.csv", worksheet(people={7: ".A_b/c", 8: "~"})))
    assert list(file_names(sheet, [*sheet, "a/b"], "sheet.pdf").values()) == [
        "A b c_7_assignsubmission_file_sheet.pdf",
        "Participant_8_assignsubmission_file_sheet.pdf",
        "a_b.pdf",
    ]
    assert file_names(None, ["a", "A"], "sheet.pdf") == {"a": "a.pdf", "A": "A-2.pdf"}


def test_a_replaced_download_never_gives_another_students_file(write):
    first, second = collect(write("in.zip", zipped({"a.txt": "Ann's", "b.txt": "Bo's"})), None, [])
    os.utime(write("in.zip", zipped({"0.txt": "late", "b.txt": "Bo's", "a.txt": "Ann's"})), (1, 1))
    assert second.read() == b"Bo's"
    with pytest.raises(InputError):
        first.read()
