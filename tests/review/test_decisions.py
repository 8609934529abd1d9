"""What each decision does to the gradebook, the feedback and upload/, and that it lasts."""

import json
import pickle
import tomllib
from pathlib import Path
from random import Random

import pytest

from cdtutor import InputError, ProblemSet
from cdtutor.documents.options import Options
from cdtutor.grading.decisions import Decision, Journal
from cdtutor.grading.script import Script
from cdtutor.grading.student import Task
from cdtutor.problems.keys import METHODS
from cdtutor.review import jobs
from cdtutor.review.orders import Order
from tests.grading.homework import NEXT, PROBLEM, RIGHT, SECOND, STALE, TWO, contents, gradebook
from tests.grading.sites import moodle_feedback, rows
from tests.review.classroom import DOUBTFUL, FILES, PARTS, STRAY, photo

ANN, TYPED, PAPER, SLIP, ABSENT = (f"s{number}" for number in range(101, 106))
ANNS = "Ann Lee_101_assignsubmission_file"


def uploaded():
    return [row[4] for row in rows("marks/upload/list.csv")[1:]]


def feedback(who):
    return next(Path("marks/feedback").glob(f"{who}*")).read_text("utf-8")


def test_those_who_need_a_look_come_first(graded, sit):
    graded(FILES | STRAY)
    listed = [(entry["status"], entry["open"]) for entry in sit().entries()]
    assert [status for status, _ in listed] == ["unmatched", "on-paper", "provisional", "graded", "graded", "missing"]
    assert [is_open for _, is_open in listed] == [True] * 3 + [False] * 3


def test_decisions_reach_every_result_just_as_a_regrade_would_write_it(graded, sit):
    graded(FILES | STRAY)
    assert uploaded() == ["10", "", "", "7.5", ""]
    teacher = sit()
    assert teacher.does(TYPED, "retype", 3, "x2 = 1.5") == ("graded", 1)
    assert teacher.does(PAPER, "tick", "result 1.2", "wrong") == ("on-paper", None)
    assert teacher.does(PAPER, "all") == ("graded", 0.75)
    teacher.does(PAPER, "comment", text="Mind the sign.")
    assert teacher.does(SLIP, "mark", text="1") == ("graded", 0.25)
    assert teacher.does("by email", "give", text="s105@example.org") == ("given", None)
    teacher.waits()
    assert gradebook("status") == [("graded",)] * 5 and uploaded() == ["10", "10", "7.5", "2.5", "10"]
    assert "Mind the sign." in feedback(PAPER) and moodle_feedback()[103].decode() == feedback(PAPER)
    assert "25%" in feedback(SLIP) and "+*" not in feedback(TYPED)
    by_desk = contents()
    graded({})
    dated = {"gradebook.xlsx": b"", "cdtutor.json": b""}
    assert contents() | dated == by_desk | dated


def test_one_key_settles_a_line(graded, sit):
    graded()
    teacher = sit()
    assert "still in doubt" in teacher.does(TYPED, "finish", status=400)
    assert teacher.does(TYPED, "line", 3, "wrong") == teacher.does(TYPED, "line", 3, "aside") == ("graded", 0.75)
    assert teacher.does(TYPED, "line", 3, "") == ("provisional", 0.75)
    assert teacher.does(SLIP, "line", 2, "right") == ("graded", 1)
    assert teacher.does(ANN, "line", 2, "wrong") == ("graded", 0.75)


def test_a_right_line_that_cannot_be_read_loses_no_mark_in_silence(graded, sit):
    graded()
    teacher = sit()
    assert teacher.does(TYPED, "line", 3, "right") == ("provisional", None)
    assert "still open" in teacher.does(TYPED, "finish", status=400)
    assert teacher.does(TYPED, "nothing") == ("graded", 0.75)
    teacher.does(TYPED, "undo")
    assert teacher.does(TYPED, "all") == ("graded", 1)


def test_typed_points_show_which_follow(graded, sit):
    graded()
    teacher = sit()
    teacher.does(PAPER, "points", text="2 1\n2, 1")
    shown = teacher.sees(PAPER)["marking"].partition('data-region="copied"')[2].partition("</ul>")[0]
    assert [part.partition('"')[0] for part in shown.split('<li class="')[1:]] == ["wrong", "follows"]
    assert teacher.does(PAPER, "all")[1] < 1
    teacher.waits()
    assert "as your teacher copied them" in feedback(PAPER)
    teacher.does(PAPER, "clear")
    teacher.does(PAPER, "points", text="(3, 1)\n3 1.5")
    assert teacher.does(PAPER, "all") == ("graded", 1)


def test_undo_and_redo_outlive_the_desk(graded, sit):
    graded()
    teacher = sit()
    teacher.does(PAPER, "all")
    teacher.does(PAPER, "comment", text="Go")
    teacher.does(PAPER, "comment", text="Good", amends=True)
    teacher.does(PAPER, "clear")
    teacher = sit()
    assert teacher.does(PAPER, "undo") == ("graded", 1) and 'value="Good"' in teacher.sees(PAPER)["marking"]
    assert teacher.does(PAPER, "undo") == ("graded", 1) and 'value="Go' not in teacher.sees(PAPER)["marking"]
    assert teacher.does(PAPER, "undo") == teacher.does(PAPER, "undo") == ("on-paper", None)
    assert sit().does(PAPER, "redo") == ("graded", 1)


def test_further_parts_count(graded, sit):
    graded(FILES, f"[[problem]]\n{PROBLEM}{PARTS}")
    assert uploaded() == [""] * 5
    teacher = sit()
    assert "Is " in teacher.sees(ANN)["marking"] and "Yes, as" in teacher.sees(ANN)["marking"]
    assert "from 0 to 3" in teacher.does(ANN, "part", "b", "4", status=400)
    assert teacher.does(ANN, "part", "b", "1,5") == ("parts", None)
    assert teacher.does(ANN, "part", "c", "right") == ("graded", 0.85)
    assert teacher.does(SLIP, "nothing") == ("graded", pytest.approx(0.45))
    assert teacher.does(PAPER, "all") == ("graded", 1)
    teacher.waits()
    assert uploaded() == ["8.5", "", "10", "4.5", ""] and gradebook("total")[0] == ("8.5",)
    assert "Part (b): 1.5 of 3." in feedback(ANN) and "85%" in feedback(ANN)


def test_a_changed_file_is_asked_about_again(graded, sit):
    graded()
    teacher = sit()
    teacher.does(PAPER, "all")
    teacher.does(TYPED, "retype", 3, "x2 = 1.5")
    before = teacher.sees(PAPER)["entry"]
    graded({name: photo(text="x1 = 4") for name in FILES if name.endswith(".jpg")})
    assert gradebook("status")[1:3] == [("graded",), ("changed",)] and uploaded()[1:3] == ["10", ""]
    teacher.waits()
    teacher.request(f"scripts/{before['number']}", {"revision": before["revision"], "do": "all"}, 409)
    assert teacher.does(PAPER, "keep") == ("graded", 1)


def test_so_is_a_changed_key_but_not_a_respelt_one(graded, sit):
    graded()
    sit().does(PAPER, "all")
    graded({}, PROBLEM.replace("-4x1-2x1x2", " - 2 x1 x2 - 4 x1"))
    assert gradebook("status")[2] == ("graded",)
    graded({}, PROBLEM.replace("-4x1", "-5x1"))
    assert gradebook("status")[2] == ("changed",)


def test_decisions_follow_students_to_their_new_ids(cli, write, graded, sit):
    for name, content in FILES.items():
        write(f"in/{name}", content)
    cli("grade", write("set.toml", PROBLEM), "in")
    sit().does("103", "all")
    graded({})
    assert uploaded()[2] == "10"
    assert sit().does(PAPER, "undo") == ("on-paper", None) and sit().does(PAPER, "redo") == ("graded", 1)
    sit().does(ABSENT, "all")
    assert "no longer in the class: s105@example.org" in cli("grade", "set.toml", "in").stdout
    assert dict(gradebook("student", "score"))["103"] == "1"
    graded({})
    assert uploaded()[2::2] == ["10", "10"]


def test_the_file_of_corrections_has_the_last_word(graded, sit, write):
    graded()
    teacher = sit()
    teacher.does(PAPER, "all")
    write("marks/overrides.csv", "student,mark,reason\ns103@example.org,0.4,late\n")
    teacher.waits()
    assert "file of corrections" in teacher.sees(PAPER)["marking"]
    assert uploaded()[2] == "4"


def test_choosing_among_files_and_an_answer_that_is_left_out(graded, sit):
    graded({f"{ANNS}/q1.txt": RIGHT, f"{ANNS}/q1 old.txt": STALE}, TWO)
    teacher = sit()
    assert "Choose the file" in teacher.does(ANN, "finish", status=400)
    assert teacher.does(ANN, "all") == ("duplicate", None)
    assert teacher.does(ANN, "file", 1, "right") == ("part-missing", 0.5)
    assert teacher.does(ANN, "finish") == ("graded", 0.5)


def test_a_file_that_names_no_question_can_be_given_one(graded, sit):
    graded({f"{ANNS}/q1.txt": RIGHT, f"{ANNS}/more.txt": SECOND}, f"[[problem]]\n{PROBLEM}[[problem]]\n{NEXT}")
    teacher = sit()
    teacher.does(ANN, "file", 0, "right", question="2")
    assert teacher.does(ANN, "finish") == ("graded", 1)


def test_a_class_that_wrote_on_paper_needs_only_its_list(graded, sit, cli):
    Path("in").mkdir()
    assert "Not handed in: 5." in graded({})
    teacher = sit()
    assert teacher.does(ANN, "all") == ("graded", 1)
    teacher.waits()
    assert uploaded() == ["10", "", "", "", ""]
    graded()
    Path("empty").mkdir()
    assert "no files here" in cli("grade", "set.toml", "empty", "--roster", "list.csv", status=2).stderr


def test_finishing_gives_an_absent_student_nothing(graded, sit):
    graded()
    assert sit().does(ABSENT, "finish") == ("missing", None)


def test_a_stray_can_be_set_aside_and_taken_back(graded, sit):
    graded(FILES | STRAY)
    teacher = sit()
    assert teacher.does("by email", "give", text="nobody", status=400)
    assert teacher.does("by email", "dismiss") == ("dismissed", None)
    assert teacher.does("by email", "undo") == ("unmatched", None)


def test_a_late_file_comes_to_the_open_desk(graded, sit, write):
    graded()
    teacher = sit()
    write("in/Bo Berg_105_assignsubmission_file/late.txt", DOUBTFUL)
    teacher.waits()
    assert teacher.entry(ABSENT)["status"] == "provisional"


def test_feedback_as_json_has_the_teachers_words(graded, sit):
    graded(FILES, f"[[problem]]\n{PROBLEM}{PARTS}", "--format", "json")
    teacher = sit()
    teacher.does(ANN, "all")
    teacher.does(ANN, "comment", text="好")
    teacher.waits()
    told = json.loads(feedback(ANN))
    assert (told["score"], told["comments"], told["parts"]) == (1, {"1": "好"}, {"1": {"b": 3, "c": 1}})


@pytest.mark.parametrize(
    "keys",
    [
        *(f'method = "{method}"' for method in METHODS if method != "gradient"),
        'method = "gradient"\nstep = 0.1',
        'rule = "greedy"',
        'line_search = "golden"',
        'bounds = "x1=[0,2]"',
        'objective = "x1^2+a*x1*x2+x2^2"\nparameters = { a = [-1, 1] }',
        'objective = "x1^2-x2^2"',
        'objective = "(x1-2)^4+(x1-2x2)^2+|x2|"',
        'objective = "1/2 x^T Q x - b^T x"\n[parameters]\nQ = [[2, 1], [1, 3]]\nb = [1, 2]',
    ],
)
def test_every_kind_of_problem_can_be_marked_on_paper(keys):
    table = tomllib.loads(PROBLEM) | {"rounds": 3} | tomllib.loads(keys)
    problems, task = pickle.dumps(ProblemSet.from_table(table)), Task("ada", "", (), {})
    for lang in ("en", "zh"):
        assert "<math" in jobs.judge(task, Script(), problems, Options("html", lang), None).key
    typed = jobs.judge(task, Script(), problems, Options("html"), Order("", "points", "1", text="9 1\n?"))
    assert 'data-region="copied"' in typed.marking and typed.row.status == "on-paper"
    assert jobs.judge(task, Script(), problems, Options("html"), Order("", "all")).row.score == 1


def test_results_that_cannot_be_written_lose_no_decision(graded, sit):
    graded()
    teacher = sit()
    teacher.does(PAPER, "all")
    Path("set.toml").write_text("objective =")
    with pytest.raises(InputError):
        teacher.waits()
    teacher.does(TYPED, "line", 3, "aside")
    Path("set.toml").write_text(PROBLEM)
    teacher.waits()
    assert uploaded()[1:3] == ["7.5", "10"]


def test_a_journal_that_is_cut_at_any_byte_keeps_every_whole_step(tmp_path):
    random, journal, ends = Random(1), Journal(tmp_path), {0: {}}
    for step in range(8):
        action = random.choice(["decide", "decide", "amend", "undo", "redo"])
        journal.decide("玥", action, {"1": Decision("basis", comment=f"第 {step}\n步")})
        ends[journal.path.stat().st_size - 1] = journal.students["玥"].now
    whole = journal.path.read_bytes()
    for cut in range(len(whole)):
        journal.path.write_bytes(whole[:cut])
        opened = Journal(tmp_path)
        assert opened.students["玥"].now == ends[max(end for end in ends if end <= cut)]
        if cut % 20 == 0 or cut in ends:
            opened.decide("b", "decide", {"1": Decision("new")})
            assert all(Journal(tmp_path).students[who] == opened.students[who] for who in "玥b")


def test_a_damaged_line_is_named_and_can_be_deleted(tmp_path):
    journal = Journal(tmp_path)
    for action, comment in ("decide", "a"), ("decide", "b"), ("undo", ""):
        journal.decide("ada", action, {"1": Decision("basis", comment=comment)})
    lines = journal.path.read_text().splitlines(keepends=True)
    journal.path.write_text("".join([lines[0], "{oops\n", lines[2]]))
    with pytest.raises(InputError, match="line 2 "):
        Journal(tmp_path)
    journal.path.write_text("".join(lines[::2]), "utf-8-sig", newline="\r\n")
    assert Journal(tmp_path).students["ada"].now["1"].comment == "a"


def test_a_folder_that_was_never_graded(cli):
    assert "Run cdtutor grade" in cli("review", "nowhere", status=2).stderr
