"""The desk in a browser."""

import os
import signal
from pathlib import Path

from playwright.sync_api import expect

from cdtutor.grading.decisions import Journal
from tests.grading.homework import PROBLEM, RIGHT, gradebook
from tests.grading.sites import rows
from tests.handins.typesetting import by_typst
from tests.review.classroom import FILES, PARTS, STRAY, running

PAPER = "s103@example.org"


def press(page, *keys):
    """All at once, as the fastest hand would."""
    page.bring_to_front()
    for key in keys:
        page.keyboard.press(key)
    expect(page.locator("body")).to_have_attribute("aria-busy", "false")


def sit(page, address, who):
    page.goto(address)
    press(page)
    find(page, who)


def find(page, who):
    press(page, "/", *who, "Enter")
    expect(page.locator("#who")).to_contain_text(who)


def test_an_evening_by_keyboard_alone(graded, page):
    graded(FILES | STRAY)
    with running() as (_, address):
        page.goto(address)
        expect(page.locator("#left")).to_have_text("3 to look at, of 5")
        expect(page.locator("#work")).to_contain_text("My answer")
        press(page, "g", *"berg", "Enter")
        expect(page.locator("#who")).to_contain_text("Bo Berg")
        expect(page.locator("#score")).to_have_text("100%")

        press(page, "Enter")
        picture = page.locator("#work .page")
        expect(picture.locator("img")).to_have_js_property("naturalWidth", 300)
        upright = picture.bounding_box()
        press(page, "o", "+")
        turned = picture.bounding_box()
        assert upright["width"] < upright["height"] and turned["width"] > max(turned["height"], upright["width"])
        press(page, "a", "Enter")  # a paper script with no mistake

        expect(page.locator("#who")).to_contain_text("s102")
        expect(page.locator("#work .here")).to_contain_text("+*")
        expect(page.locator("#key")).to_contain_text("Search 2")
        press(page, "Enter")
        expect(page.locator("#message")).to_contain_text("still in doubt")
        page.route("**/scripts/*", lambda route: route.fulfill(status=503, json={}), times=1)  # busy, for once
        press(page, "w")
        expect(page.locator("#score")).to_have_text("75%")
        press(page, "u", "e", *["Backspace"] * 6, "Enter", "c", *"Was a raw slip", "Enter", "Enter")
        expect(page.locator("#done")).to_contain_text("5 graded, 0 to look at")
        assert [row[4] for row in rows("marks/upload/list.csv")[1:]] == ["10", "10", "10", "7.5", "10"]
        assert "Was a raw slip" in Path("marks/feedback/s102_example.org.md").read_text("utf-8")


def test_paper_and_further_parts_in_chinese(graded, page):
    graded(FILES, f"[[problem]]\n{PROBLEM}{PARTS}", "--lang", "zh")
    with running() as (_, address):
        sit(page, f"{address}?lang=zh", "s103")
        expect(page.locator("#status")).to_have_text("手写")
        press(page, "t", *"2 1", "Enter", *"2 1")
        expect(page.locator('[data-region="copied"] li')).to_have_class(["wrong", "follows"])
        press(page, "Escape")
        find(page, "s101")
        press(page, "4", "Enter")
        expect(page.locator("#message")).to_contain_text("0 到 3")
        press(page, "Escape")
        held = []
        page.route("**/scripts/*", lambda route: held.append(route), times=1)  # keys outrun the first save
        for key in *"1.5", "Enter", *"12", "Backspace", "Enter":
            page.keyboard.press(key)
        while not held:
            page.wait_for_timeout(50)
        held[0].continue_()
        expect(page.locator("#score")).to_have_text("85%")
        page.get_by_role("link", name="English").click()
        expect(page.locator("#marking")).to_contain_text("Further parts")
        expect(page.locator("#who")).to_contain_text("Ann Lee")
    assert gradebook("total")[0] == ("8.5",)


def test_two_tabs_never_overwrite_each_other(graded, page):
    graded()
    with running() as (_, address), page.context.browser.new_page() as other:
        for tab in (page, other):
            sit(tab, address, "s103")
        other.route("**/class*", lambda route: None)  # it has not heard yet
        press(page, "w", "a")
        press(other, "a", "Enter")
        expect(other.locator("#message")).to_contain_text("has changed")
        expect(other.locator("#who")).to_contain_text("s103")
        expect(other.locator("#score")).to_have_text("75%")

        press(page, "m", "2", "Enter")
        press(other, "c", *"Neat", "Enter")
        expect(other.locator("#score")).to_have_text("50%")
        expect(other.locator('[data-field="comment"]')).to_have_value("Neat")
        press(other, "Enter")
        expect(page.locator('[data-field="comment"]')).to_have_value("Neat")
    assert gradebook("score")[2] == ("0.5",)


# The desk's process dies when half of the step with this comment is on the disk.
DYING = """
import os, signal, msgspec.json
encode = msgspec.json.encode
def half(step):
    if b"fatal" in (line := encode(step)):
        with open("marks/decisions.jsonl", "ab") as file:
            file.write(line[: len(line) // 2])
        os.killpg(0, signal.SIGKILL)
    return line
msgspec.json.encode = half
"""


def test_a_kill_in_the_middle_of_a_save_loses_only_that_save(graded, page):
    graded()
    with running(prelude=DYING) as (desk, address):
        sit(page, address, "s103")
        press(page, "w", "a", "c")
        page.keyboard.insert_text("fatal")
        expect(page.locator("#message")).to_contain_text("may not be saved")
        expect(page.locator('[data-field="comment"]')).to_have_value("fatal")
        assert desk.wait() == -signal.SIGKILL and not Path("marks/decisions.jsonl").read_bytes().endswith(b"\n")
    page.on("dialog", lambda dialog: dialog.accept())
    with running() as (desk, address):
        assert gradebook("score")[2] == ("0.75",)
        sit(page, address, "s103")
        press(page, "c", *"Again", "Enter")
        os.killpg(desk.pid, signal.SIGKILL)
    assert Journal(Path("marks")).students[PAPER].now["1"].comment == "Again"
    graded({})
    assert "Again" in Path("marks/feedback/s103_example.org.md").read_text("utf-8")


def test_what_students_write_stays_text(graded, page):
    tag = "<img src=x onerror=alert(1)>"
    html = f"<p>x1 = 3</p><script>alert(1)</script><p>{tag.replace('<', '&lt;')} $\\text{{&lt;img src=x>}}$</p>"
    pdf = by_typst(f"`{tag}`\n\n$2x_1 - 6 = 0, x_1 = 3$\n\n$x_2 = 7$")
    names = [f"{who}_assignsubmission_file/{tag}" for who in ("Ann Lee_101", "Wei Li_102", "Wei Li_103")]
    files = {f"{names[0]}.txt": f'{RIGHT}x2 = "{tag}', f"{names[1]}.html": html, f"{names[2]}.pdf": pdf}
    graded(files | {f"{tag}.txt": tag})
    page.on("dialog", lambda dialog: opened.append(dialog))
    opened = []
    with running() as (_, address):
        page.goto(address)
        press(page)
        for _ in range(6):
            if page.locator('[data-field="comment"]').count():
                press(page, "c", *f'">{tag}', "Enter")
            assert not page.locator("img[src=x], body script, iframe, object").count()
            press(page, "n")
        find(page, "s103")
        expect(page.locator("#work h3")).to_contain_text(tag)
        expect(page.locator('[data-field="comment"]')).to_have_value(f'">{tag}')
        expect(page.locator('#work .page [data-verdict="wrong"]')).to_be_in_viewport()
    assert not opened
