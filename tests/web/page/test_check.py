import io

import pytest
from PIL import Image
from playwright.sync_api import expect

from cdtutor import Problem, save, solve
from tests.web.page.acts import PHONE, RIGHT, ZIGZAG, check, choose, fits, press, settle, visit


@pytest.fixture
def box(page, address):
    visit(page, address, **ZIGZAG, tab="check")
    return page.get_by_label("Your working")


def signs(page):
    return page.locator("#lines > div").evaluate_all("rows => rows.map(row => row.dataset.sign || ' ').join('')")


def test_a_hint_comes_first_and_what_was_typed_is_kept_as_text(page, box):
    text = "x1 = 3\nx2 = 0.5 <img src=x onerror=alert(1)>"
    check(page, text)
    expect(page.locator("#feedback li.wrong")).to_contain_text("<img src=x")
    expect(page.locator("#report, #line").filter(has_text="1.5")).to_have_count(0)
    press(page, "Show the right step")
    expect(page.locator("#feedback")).to_contain_text("1.5")
    page.reload()
    expect(box).to_have_value(text)
    expect(page.locator("#feedback")).to_contain_text("1.5")


def test_marks_go_with_any_change_to_what_earned_them(page, box):
    changes = [
        lambda: box.fill(RIGHT.replace("1.5", "2.5")),
        lambda: page.locator("#start").fill("2,2"),
        lambda: choose(page, "other.txt", "x1 = 7"),
        lambda: page.locator("#example").select_option("quartic"),
    ]
    for change in changes:
        page.locator("#start").fill("1,1")
        check(page, RIGHT)
        expect(page.get_by_text("Right and complete")).to_be_visible()
        assert signs(page) == "✓✓✓✓✓"
        change()
        expect(page.get_by_text("Right and complete")).to_have_count(0)
        expect(page.locator("#paths")).to_be_hidden()
        assert not signs(page).strip()


def test_a_mistake_is_still_explained_while_it_is_mended_but_as_old(page, box):
    check(page, "x1 = 3\nx2 = 0.5")
    box.press_sequentially("1")
    expect(page.get_by_text("These marks are for the earlier text")).to_be_visible()
    expect(page.locator("#feedback")).to_have_class("document old")
    assert not signs(page).strip()


def test_back_after_a_change_of_language_loses_nothing(page, box):
    box.fill("x1 = 3")
    page.get_by_role("link", name="中文").click()
    expect(page.get_by_label("你的计算过程")).to_have_value("x1 = 3")
    page.locator("#working").fill("x1 = 3\nx2 = 1.5")
    page.go_back()
    settle(page)
    box.press("Control+End")
    box.press("!")
    page.reload()
    expect(box).to_have_value("x1 = 3\nx2 = 1.5!")


def test_a_file_can_be_undone_chosen_again_and_read_in_another_encoding(page, box):
    box.fill("typed")
    for text in ("x1 = 4", "x1 = 3"):
        choose(page, "a.txt", text)
        expect(box).to_have_value(text)
    assert page.locator("#file").input_value() == ""  # or else a browser sees no change in the same name
    choose(page, "a.txt", "得 x1 = 3".encode("gbk"))
    expect(page.locator("#file-error")).to_contain_text("Choose another encoding")
    expect(box).to_have_value("x1 = 3")
    page.get_by_label("Its encoding").select_option("gbk")
    expect(box).to_have_value("得 x1 = 3")
    box.fill("得 x1 = 3, edited")
    page.get_by_label("Its encoding").select_option("cp1252")
    expect(box).to_have_value("µÃ x1 = 3")
    for text in ("得 x1 = 3, edited", "typed", "µÃ x1 = 3"):
        press(page, "Bring back the earlier text")
        expect(box).to_have_value(text)


def test_a_pdf_of_some_megabytes_is_read_and_checked(page, box, tmp_path):
    from pypdf import PdfWriter

    save(solve(Problem.parse(**ZIGZAG)), path := tmp_path / "work.pdf")
    writer = PdfWriter(clone_from=path)
    writer.add_attachment("scan.bin", bytes(4_000_000))
    writer.write(path)
    assert path.stat().st_size > 4e6
    page.locator("#file").set_input_files(path)
    expect(box).not_to_have_value("")
    press(page, "Check it")
    expect(page.locator("#feedback li.right").first).to_be_visible()
    assert "✗" not in signs(page)


def test_a_line_that_its_reader_doubts_stays_doubted(page, box):
    from datetime import date

    from openpyxl import Workbook

    book, file = Workbook(), io.BytesIO()
    for row in (("k", "x1", "x2"), (0, 1, 1), (1, 3, date(2026, 3, 2))):
        book.active.append(row)
    book.save(file)
    choose(page, "work.xlsx", file.getvalue())
    expect(page.get_by_text("could not be read for sure")).to_be_visible()
    press(page, "Check it")
    expect(page.locator("#feedback li.unchecked")).to_be_visible()
    assert signs(page)[-1] == "?"


def test_a_photo_is_shown_beside_the_box_and_is_never_sent(page, box):
    Image.new("RGB", (300, 400), "white").save(photo := io.BytesIO(), "jpeg")
    box.fill("typed")
    sent = []
    page.on("request", lambda request: sent.append(request.url))
    choose(page, "IMG_1", photo.getvalue())
    expect(page.get_by_alt_text("Your picture")).to_be_in_viewport()
    assert (
        page.get_by_alt_text("Your picture").bounding_box()["x"] > box.bounding_box()["x"] + box.bounding_box()["width"]
    )
    choose(page, "IMG_2.HEIC", b"\0\0\0\x18ftypheic" + bytes(50))
    expect(page.locator("#file-error")).to_contain_text("Save it as JPEG")
    expect(box).to_have_value("typed")
    assert not any("upload" in url for url in sent)


def test_each_mark_is_beside_its_line_and_the_current_line_is_shown_as_read(page, address):
    page.set_viewport_size(PHONE)
    visit(page, address, **ZIGZAG, tab="check")
    check(page, "Some words first, and so many that they fill more than one row\n\nx1 = 3\nx2 = 5/2\n" + "w" * 300)
    expect(page.locator("#feedback p").first).to_be_in_viewport()
    assert signs(page) == "  ✓✗ " and fits(page)
    assert page.locator("#working").evaluate("box => box.scrollHeight <= box.clientHeight")  # both break alike
    page.locator("#lines .wrong").click(force=True)
    expect(page.locator("#line-label")).to_have_text("Line 4 is read as")
    expect(page.locator("#line-reading mfrac")).to_have_text("52")
    expect(page.locator("#line-remark")).to_contain_text("taken for a step")
    expect(page.locator("#paths .key")).to_contain_text("your path")
    expect(page.locator("#paths > svg .theirs circle")).to_have_count(3)


def test_another_method_on_a_problem_in_matrices(page, address):
    keys = {"objective": "1/2 x^T Q x - b^T x", "parameters": "Q = [[2, -2], [-2, 4]], b = [4, 0]", "method": "newton"}
    visit(page, address, **ZIGZAG | keys, tab="check")
    check(page, "g = (-4, 2)\nH = [2, -2; -2, 4]\nd = (3, 1)\nx = (4, 2)")
    assert signs(page) == "✓✓✓✓"


def test_in_a_set_an_id_gives_one_student_s_questions_each_with_its_own_box(page, class_address):
    visit(page, class_address)
    question, box = page.get_by_label("Problem", exact=True), page.get_by_label("Your working")
    expect(question.locator("option")).to_have_text(["Problem 1", "A problem of my own"])
    expect(page.locator("#statement em")).to_have_text("two")
    page.get_by_label("Your student id").fill("99")
    page.keyboard.press("Enter")
    expect(page.locator("#student-error")).to_contain_text("no questions for the id 99")
    page.get_by_label("Your student id").fill("17")
    page.keyboard.press("Enter")
    expect(question.locator("option")).to_have_text(["Problem 1", "Problem 2 · 0017", "A problem of my own"])
    check(page, RIGHT)
    expect(page.get_by_text("Right and complete")).to_be_visible()
    question.select_option(index=1)
    expect(page.locator("#statement")).to_contain_text("34x")
    expect(page.get_by_text("Right and complete")).to_have_count(0)
    expect(box).to_have_value("")
    check(page, "x = 5")
    expect(page.locator("#paths, #reveal, [data-tab=solve]").filter(visible=True)).to_have_count(0)
    link = page.url
    page.go_back()
    expect(box).to_have_value(RIGHT)
    page.evaluate("sessionStorage.clear()")
    page.goto(link)
    expect(question.locator("option:checked")).to_have_text("Problem 2 · 0017")
