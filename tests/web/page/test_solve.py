import re

import pytest
from playwright.sync_api import expect

from cdtutor.web.form import EXAMPLES
from tests.web.page.acts import PHONE, ZIGZAG, download, fits, hold, press, settle, visit

NO_MINIMUM = "The function has no minimum"


def test_solve_by_keyboard_step_through_download_and_share(page, address):
    visit(page, address)
    page.get_by_label("Function to minimise").fill("x^2+y/2x")
    expect(page.locator("#objective-error mark")).to_have_text("/")
    page.get_by_label("Function to minimise").fill("x^2+xy+y^2")
    expect(page.locator("#reading math")).to_be_visible()
    page.get_by_label("Start", exact=True).fill("y=2, x=0")
    page.get_by_label("Tolerance").fill("ε=0.1")
    page.keyboard.press("Enter")
    expect(page.locator("#solution")).to_contain_text("[0,2]")
    expect(page.locator("#path .key")).to_contain_text("coordinate descent")
    assert page.evaluate("document.fonts.ready.then((fonts) => [...fonts].map((font) => font.status))") == ["loaded"]
    page.get_by_role("button", name="Step through").press("Enter")
    expect(page.get_by_text("Search 2.").first).to_be_hidden()
    page.keyboard.press("Enter")
    expect(page.get_by_text("Search 2.").first).to_be_visible()
    assert rb"\varphi" in download(page, "LaTeX")[1]
    page.goto(page.url)
    expect(page.get_by_role("heading", name="Analysis")).to_be_visible()


def test_a_download_is_of_the_problem_in_the_form_and_is_named_after_it(page, address):
    visit(page, address, **ZIGZAG)
    assert download(page, "Text")[0] == "x1^2+2x2^2-4x1-2x1x2_1,1.txt"
    page.locator("#objective").fill("x^2+7y^2")
    expect(page.get_by_text("The problem has changed")).to_be_visible()
    expect(page.locator("#tools")).to_have_attribute("inert", "")
    press(page, "Solve it")
    expect(page.get_by_text("The problem has changed")).to_be_hidden()
    name, content = download(page, "Text")
    assert name == "x^2+7y^2_1,1.txt" and "x² + 7y²" in content.decode()


def test_a_download_works_the_rounds_that_the_screen_does(page, address):
    visit(page, address, **ZIGZAG | {"rounds": "12"})
    on_screen = page.locator("#solution h3").all_inner_texts()
    assert re.findall(r"### (Round \d+)", download(page, "Markdown")[1].decode()) == on_screen and len(on_screen) == 12


def test_two_downloads_at_once_both_come_and_show_that_they_are_under_way(page, address):
    visit(page, address, **ZIGZAG)
    held = hold(page, "download")
    for name in ("PDF", "Word"):
        press(page, name)
    expect(page.locator("[data-format][aria-busy=true]")).to_have_text(["PDF", "Word"])
    for route, suffix in zip(held[::-1], (".docx", ".pdf"), strict=True):
        with page.expect_download() as pending:
            route.fulfill(body="a document")
        assert pending.value.suggested_filename.endswith(suffix)
    expect(page.locator("[data-format][aria-busy=true]")).to_have_count(0)


def test_a_late_answer_does_not_replace_a_newer_one(page, address):
    visit(page, address, **ZIGZAG)
    held = hold(page, "api/solve")
    for start in ("7,7", "8,8"):
        page.locator("#start").fill(start)
        press(page, "Solve it")
    held[1].continue_()
    expect(page.locator("#solution")).to_contain_text("[8,8]")
    held[0].continue_()
    settle(page)
    expect(page.locator("#solution")).to_contain_text("[8,8]")


def test_back_goes_through_tabs_and_problems(page, address):
    visit(page, address, **ZIGZAG)
    page.locator("#objective").fill("")
    page.locator("#objective").press_sequentially("x^2+7y^2")
    press(page, "Solve it")
    press(page, "Check")
    page.go_back()
    expect(page.locator("#solution")).to_contain_text("7y2")
    page.go_back()
    expect(page.locator("#objective")).to_have_value(ZIGZAG["objective"])
    expect(page.locator("#solution")).to_contain_text("[3,1.5]")
    page.go_forward()
    expect(page.locator("#objective")).to_have_value("x^2+7y^2")


def test_the_form_shows_only_what_the_run_uses(page, address):
    visit(page, address, **ZIGZAG | {"rounds": "", "lipschitz": "4,4"})
    expect(page.locator("[placeholder]")).to_have_count(0)
    expect(page.locator("#line_search")).to_have_value("lipschitz")
    expect(page.locator("#eps-note")).to_have_text("If empty: 0.01")
    page.locator("#rounds").fill("2")
    expect(page.locator("#eps-note")).to_have_text("If empty: no test")
    page.locator("#line_search").select_option("exact")
    expect(page.locator("#lipschitz")).to_be_hidden()
    page.locator("#alpha").select_option("none")
    page.locator("#directions").fill("(1,1), (1,-1)")
    expect(page.locator("#alpha")).to_be_hidden()
    press(page, "Solve it")
    expect(page.locator("#solution")).to_contain_text("is the step")
    page.locator("#method").select_option("gradient")
    expect(page.locator("#directions")).to_be_hidden()
    expect(page.locator("#stop")).to_have_value("gradient")
    page.locator("#step").fill("0.1")
    press(page, "Solve it")
    expect(page.locator("#solution")).to_contain_text("gradient descent")


@pytest.mark.parametrize(
    ("lang", "keys", "field", "message"),
    [
        ("en", {"start": ""}, "start", "Start: Type a point"),
        ("zh", {"start": "1,2,3"}, "start", "初始点：这里有 3 个坐标"),
        ("zh", {"method": "newton", "bounds": "x1>=0"}, "bounds", "变量范围：这种方法沿梯度前进"),
    ],
)
def test_a_message_names_its_field_and_is_in_view_beside_it(page, address, lang, keys, field, message):
    page.set_viewport_size(PHONE)
    visit(page, address, **ZIGZAG | keys, lang=lang)
    page.locator("#solve").click()
    error, input = page.locator(f"#{field}-error"), page.locator(f"#{field}")
    expect(error).to_contain_text(message)
    expect(input).to_be_focused()
    expect(error).to_be_in_viewport(ratio=0.99)
    assert 0 < error.bounding_box()["y"] - input.bounding_box()["y"] < 110
    input.fill("2,2" if field == "start" else "")
    expect(error).to_be_empty()


def test_on_a_phone_the_figure_and_the_newest_search_stay_in_view(page, address):
    page.set_viewport_size(PHONE)
    visit(page, address, **ZIGZAG | {"start": "", "rounds": "2"})
    page.locator("#start").fill("1,1")
    press(page, "Solve it")
    for number in range(4):
        expect(page.locator("#path")).to_be_in_viewport(ratio=0.99)
        page.locator("#next").click()
        heading, stage = (
            page.get_by_text(re.compile(r"^Search \d\.$")).nth(number),
            page.locator("#stage").bounding_box(),
        )
        expect(heading).to_be_in_viewport()
        assert heading.bounding_box()["y"] >= stage["y"] + stage["height"]
    expect(page.locator("#path")).to_be_in_viewport(ratio=0.99)


def test_what_is_too_wide_for_a_phone_says_so_and_does_not_widen_the_page(page, address):
    page.set_viewport_size(PHONE)
    objective = "((x-1)^2 + (y-2)^2 + (z-3)^2 + (u-4)^2 + (x-y+z-u)^2 + 2(x+y+z+u)^2)/7"
    visit(page, address, objective=objective, start="1,1,1,1", rounds=3, numbers="decimal", lang="zh")
    expect(page.locator("#solution .wide:has(table)").last).to_have_attribute("data-cut", re.compile("右滑"))
    expect(page.locator("#reading .wide")).to_have_attribute("data-cut", re.compile("右滑"))
    assert fits(page)
    assert page.evaluate(
        "[...document.querySelectorAll('input, select, textarea')].every(f => f.labels.length || f.ariaLabel)"
    )


def test_that_there_is_no_minimum_is_said_at_the_top_and_in_the_answer(page, address):
    visit(page, address, objective="x1^2+2x2^2-4x1-3x1x2", start="1,1")
    expect(page.locator("#solution > :first-child")).to_contain_text(NO_MINIMUM)
    expect(page.locator("#solution h2:text('Answer') + p")).to_contain_text(NO_MINIMUM)


def test_a_click_moves_the_start_and_another_method_is_laid_over(page, address):
    visit(page, address, **ZIGZAG)
    page.get_by_label("Compare with").select_option("newton")
    expect(page.locator("#path .key")).to_contain_text("Newton")
    page.locator("#path").scroll_into_view_if_needed()
    star = page.locator("#path > svg .optimum").bounding_box()
    page.mouse.click(star["x"] + star["width"] / 2, star["y"] + star["height"] * 22 / 41)
    expect(page.locator("#start")).to_have_value("4, 2")
    expect(page.locator("#solution")).to_contain_text("[4,2]T, where")
    settle(page)
    expect(page.locator("#path > svg .rival circle")).to_have_count(2)
    page.go_back()
    expect(page.locator("#start")).to_have_value("1,1")


def test_every_example_is_solved(page, address):
    visit(page, address)
    for name in EXAMPLES:
        page.locator("#example").select_option(name)
        settle(page)
        expect(page.locator("#result:not(.old) #path > svg")).to_be_visible()
        expect(page.locator("#example")).to_have_value(name)
    expect(page.locator("#reading")).to_contain_text("‖")
    expect(page.locator("#parameters")).to_be_visible()
