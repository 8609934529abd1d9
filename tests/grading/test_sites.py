"""From each site's download and list to the files that go back, through the command."""

from pathlib import Path

import openpyxl
import pytest

from tests.grading.homework import PROBLEM, RIGHT, SECOND, STALE, TWO, contents, gradebook
from tests.grading.sites import CANVAS, CHINESE, ENGLISH, FRENCH, moodle_feedback, rows, worksheet, zipped


def page(text, head=""):
    return f"<!DOCTYPE html><html>{head}<div><p>{text.replace(chr(10), '<br>')}</p></div></html>"


MOODLE = {
    "张玥_101_assignsubmission_file/my folder/hw.txt": RIGHT,
    "Wei Li_102_assignsubmission_onlinetext/onlinetext.html": page(STALE),
    "Wei Li_103_assignsubmission_file_101.txt": RIGHT,
    "Ann ONeil_104_assignsubmission_file_/a.txt": RIGHT,
    "Ann ONeil_104_assignsubmission_file_/b.txt": b"\xff\0",
}


@pytest.fixture
def grade(cli, write):
    def run(files, roster=None, *flags, problems=PROBLEM, name="list.csv", status=0):
        listed = ["--roster", write(name, roster)] if roster else []
        return cli("grade", write("p.toml", problems), write("in.zip", zipped(files)), *listed, *flags, status=status)

    return run


@pytest.mark.parametrize(
    ("form", "stale"),
    [((ENGLISH,), "7.5"), ((FRENCH, "Participant", "10,00"), "7,5"), ((CHINESE, "参与者 "), "7.5")],
)
def test_moodle_there_and_back(grade, form, stale):
    said = grade(MOODLE, worksheet(*form), name="Grades-OPT-Homework 4-77.csv").output
    assert gradebook("student", "name", "status") == [
        ("s101@example.org", "张玥", "graded"),
        ("s102@example.org", "Wei Li", "graded"),
        ("s103@example.org", "Wei Li", "graded"),
        ("s104@example.org", "Ann O'Neil", "other-files"),
        ("s105@example.org", "Bo Berg", "missing"),
    ]
    assert gradebook("files")[3][0].count("Ann") == 2 and "b.txt: " in gradebook("note")[3][0]
    expected = rows("Grades-OPT-Homework 4-77.csv")
    expected[1][4], expected[2][4], expected[3][4] = "10", stale, "10"
    assert rows("marks/upload/Grades-OPT-Homework 4-77.csv") == expected
    assert moodle_feedback() == {n: contents()[f"feedback/s{n}_example.org.md"] for n in (101, 102, 103)}
    assert "looked at them: 1." in said and "Not handed in: 1." in said and 'cdtutor review "marks"' in said


def test_upload_follows_corrections_and_edited_feedback(grade, write):
    grade(MOODLE, worksheet())
    write("marks/feedback/s101_example.org.md", "Well done.")
    write("marks/overrides.csv", "student,mark\n104,1/3\n")
    said = grade(MOODLE, worksheet(), "--out-of", 5).output
    assert [row[4] for row in rows("marks/upload/list.csv")[1:]] == ["5", "3.75", "5", "1.67", ""]
    assert moodle_feedback()[101] == b"Well done." and 104 in moodle_feedback()
    assert "says out of 10.00" in said and "left out" not in said and not Path("marks/kept").exists()


def test_the_participant_list_sets_the_work_and_the_worksheet_takes_the_marks(cli, write, grade):
    people = "First name,Last name,ID number,Email address\n玥,张,0041,s101@example.org\nBo,Berg,,s105@example.org\n"
    cli("generate", "--roster", write("participants.csv", people), "-o", "set.toml")
    sheet = worksheet(people={905: "Bo Berg", 901: "张玥"}).replace("Email address", "ID number,Email address")
    sheet = sheet.replace(",s905", ",,s105").replace(",s901", ",41,s101")
    assert "Bo Berg" in cli("handout", "set.toml", "--roster", write("list.csv", sheet)).output
    grade({"张玥_901_assignsubmission_file/a.txt": ""}, sheet, problems=Path("set.toml").read_text("utf-8"))
    assert gradebook("student", "status") == [("s105@example.org", "missing"), ("0041", "empty")]


def test_a_list_without_moodles_numbers_gives_no_marks_to_namesakes(grade):
    people = "First name,Surname,ID number\nWei,Li,102\nWei,Li,103\n玥,张,104\n"
    assert "Matched by name" in grade(MOODLE, people).output
    assert [row[3] for row in rows("marks/upload/list.csv")] == ["Mark", "", "", "100"]
    assert gradebook("status") == [("missing",)] * 2 + [("graded",)] + [("unmatched",)] * 4
    assert list(moodle_feedback()) == [101]


def test_corrections_that_name_moodles_folders_still_apply(grade, write):
    write("marks/overrides.csv", "student,mark\nAnn ONeil_104_assignsubmission_file_,0.5\n")
    grade(MOODLE)
    assert ("104", "Ann ONeil", "0.5") in gradebook("student", "name", "score") and len(moodle_feedback()) == 4


def test_canvas_there_and_back(grade):
    title = "<title>Problem 2: Wei Li</title><h1>Problem 2: Wei Li</h1>"
    files = {
        "liwei_LATE_101_5001_q1.txt": STALE,
        "liwei_101_5002_q2.txt": SECOND,
        "liwei_102_text.html": page(f"{RIGHT}Problem 2\n{SECOND}", title),
        "玥张_103_5003_both.txt": f"Problem 1\n{RIGHT}Problem 2\n{SECOND}",
        "bergbo_104_5004_q1.txt": RIGHT,
    }
    assert "--column one of: Homework 3 (12344); Homework 4 (12345)" in grade(files, CANVAS, problems=TWO).output
    assert not Path("marks/upload").exists()
    said = grade(files, CANVAS, "--column", "homework 4", problems=TWO).output
    assert gradebook("student", "status")[3:] == [("2021004", "part-missing"), ("7f3a", "missing")]
    expected = (
        CANVAS.replace("18.00,,", "18.00,8.75,").replace("4.00", "10").replace('"Berg, Bo",104,2021004,bb,S1,,,\n', "")
    )
    assert Path("marks/upload/list.csv").read_text("utf-8") == expected
    assert "replaced: 1" in said and "as they were: 1" in said
    assert "Homework 3" in grade(files, CANVAS, "--column", "Current Score", problems=TWO, status=2).stderr


def test_blackboard_there_and_back(grade):
    files = {
        "Problem_2_a_li_attempt_2027-01-02-10-00-00_q1.txt": STALE,
        "Problem_2_a_li_attempt_2027-01-03-09-00-00.txt": "Name: A Li (a_li)\nComments: x1 = 7",
        "Problem_2_a_li_attempt_2027-01-03-09-00-00_work.zip": zipped({"1.txt": RIGHT, "2.txt": SECOND}),
        "Problem_2_li_attempt_2027-01-02-11-00-00.txt": f"Submission Field:\nQ1\n{STALE}Q2\n{SECOND}",
    }
    export = (
        '"Last Name"\t"First Name"\t"Username"\t"Total [Total Pts: up to 8 Score] |1"\t"HW [Total Pts: 8 Score] |2"\n'
        '"Li"\t"B"\t"li"\t""\t"Needs Grading"\n"Li"\t"A"\t"a_li"\t""\t"In Progress"\n'
    )
    grade(files, export.encode("utf-16"), name="gc.xls", problems=TWO)
    expected = export.replace('"Needs Grading"', "7").replace('"In Progress"', "8")
    assert Path("marks/upload/gc.xls").read_bytes() == expected.encode("utf-16")


def test_a_zip_of_zips_and_a_schools_workbook(grade, tmp_path):
    book = openpyxl.Workbook()
    for row in (
        ["最优化方法 名单"],
        ["序号", "学号/工号", "姓名"],
        [1, "0021001", "李伟"],
        [2, "0021002", "李伟"],
        [3, "0021003"],
    ):
        book.active.append(row)
    book.save(tmp_path / "made.xlsx")
    files = {
        "1班-0021002-李伟.zip": zipped({"1.txt": STALE, "__MACOSX/._1.txt": "x"}),
        "1班-0021001-李伟.zip": zipped({"作业.zip": zipped({"2.txt": RIGHT})}),
        "1班-0021003-王.zip": b"PK damaged",
    }
    grade(files, Path("made.xlsx").read_bytes(), "--lang", "zh", name="名单.xlsx")
    sheet = openpyxl.load_workbook("marks/upload/名单.xlsx").active
    assert [cell.value for cell in sheet["D"]] == [None, "成绩", 100, 75, None]
    assert gradebook("student", "status")[2] == ("0021003", "unreadable")
    headings = next(openpyxl.load_workbook("marks/gradebook.xlsx").active.values)
    assert headings == ("学号", "姓名", "第 1 题", "总分", "得分", "状态", "文件", "备注")


def test_the_flags_for_a_list_need_one(grade):
    assert "--roster" in grade(MOODLE, None, "--out-of", 10, status=2).stderr


def test_a_schools_ids_are_found_in_the_worksheet_or_asked_for(grade):
    problems = "".join(f'[[problem]]\nstudent = "{id}"\n{PROBLEM}' for id in ("2021001", "2021002"))
    files = {"Wei Li_103_assignsubmission_file/a.txt": STALE}
    sheet = worksheet(people={103: "Wei Li", 104: "Wei Li"})
    assert "headed ID number" in grade(files, sheet, problems=problems, status=2).stderr
    added = sheet.replace("comments", "comments,ID number").replace("Hi", "Hi,2021002", 1)
    added = added.replace("Hi\r", "Hi,2021001\r")
    for listed in (added, sheet.replace("s103", "2021002").replace("s104", "2021001")):
        grade(files, listed, problems=problems)
        assert gradebook("student", "score") == [("2021002", "0.75"), ("2021001", "")]
        assert [row[4] for row in rows("marks/upload/list.csv")] == ["Grade", "7.5", ""]
