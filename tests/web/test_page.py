import pytest
from playwright.sync_api import expect, sync_playwright

expect.set_options(timeout=30_000)
LINK = "?objective=x1^2%2B2x2^2-4x1-2x1x2&start=1,1&rounds=1"


@pytest.fixture(scope="module")
def browser(program):
    path = program("chromium", "chromium-browser", "google-chrome")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(
            executable_path=path,
            args=["--disable-background-networking", "--disable-component-update", "--disable-quic"],
        )


@pytest.fixture
def page(browser):
    page, faults = browser.new_page(locale="en"), []
    page.on("pageerror", faults.append)
    page.on("console", lambda message: "Content Security Policy" in message.text and faults.append(message.text))
    yield page
    page.close()
    assert not faults


def test_solve_by_keyboard_step_through_download_and_share(page, address):
    page.goto(address)
    page.get_by_label("Function to minimise").fill("x^2+y/2x")
    expect(page.locator("#problem-error mark")).to_have_text("/")
    page.get_by_label("Function to minimise").fill("x^2+xy+y^2")
    expect(page.locator("#reading math")).to_be_visible()
    page.get_by_label("Start", exact=True).fill("0, 2")
    page.keyboard.press("Enter")
    expect(page.get_by_role("heading", name="Analysis")).to_be_visible()
    expect(page.locator("#picture img")).to_be_visible()
    page.get_by_role("button", name="Step through").press("Enter")
    expect(page.get_by_text("Search 2.").first).to_be_hidden()
    page.keyboard.press("Enter")
    expect(page.get_by_text("Search 2.").first).to_be_visible()
    with page.expect_download() as download:
        page.get_by_role("button", name="LaTeX").click()
    assert r"\varphi" in download.value.path().read_text("utf-8")
    page.goto(page.url)
    expect(page.get_by_role("heading", name="Analysis")).to_be_visible()


def test_check_gives_a_hint_first_and_keeps_what_was_typed(page, address):
    text = "x1 = 3\nx2 = 0.5 <img src=x onerror=alert(1)>"
    page.goto(address + LINK + "&tab=check")
    page.get_by_label("Your working").fill(text)
    page.get_by_role("button", name="Check it").click()
    expect(page.locator("#feedback li.wrong")).to_contain_text("<img src=x")
    expect(page.locator("#feedback")).not_to_contain_text("1.5")
    page.get_by_role("button", name="Show the right step").click()
    expect(page.locator("#feedback")).to_contain_text("1.5")
    page.reload()
    expect(page.get_by_label("Your working")).to_have_value(text)
    page.locator("#file").set_input_files(
        {"name": "a.txt", "mimeType": "text/plain", "buffer": "得 x1 = 3".encode("gbk")}
    )
    expect(page.locator("#working-error")).to_contain_text("encoding")
    expect(page.get_by_label("Your working")).to_have_value(text)
    page.get_by_label("Its encoding").select_option("gbk")
    expect(page.get_by_label("Your working")).to_have_value("得 x1 = 3")


def test_practise_one_step_at_a_time(page, address):
    from cdtutor import Problem, solve
    from cdtutor.web.jobs import _exercise

    page.goto(address + "?tab=practise")
    expect(page.locator("#prompt")).to_contain_text("Round 1")
    seed = page.evaluate("JSON.parse(sessionStorage.exercise).seed")
    entry, lines = page.locator("[name=entry]"), []
    for round in solve(Problem.parse(**_exercise(seed, "coupled", "medium"))).rounds:
        for search in round.searches:
            a, b, c = search.phi.coefficients()
            lines += [f"phi(a) = ({a})a^2 + ({b})a + ({c})", f"a = {search.alpha}"]
        lines.append(f"||X - X0|| = sqrt({round.test.measure.square}) > eps")
    entry.fill("phi(a) = 99a^2")
    entry.press("Enter")
    expect(page.locator("#remark")).to_contain_text("went wrong")
    page.get_by_role("button", name="Show this step").click()
    expect(page.locator("#step")).to_contain_text("Search 1.")
    for count, line in enumerate(lines, 1):
        entry.fill(line)
        entry.press("Enter")
        expect(page.locator("#accepted li")).to_have_count(count)
    expect(page.locator("#prompt")).to_contain_text("Finished")


def test_chinese_on_a_phone_fits_and_every_field_has_a_label(page, address):
    page.set_viewport_size({"width": 360, "height": 740})
    page.goto(address + LINK + "&lang=zh")
    expect(page.get_by_role("heading", name="分析")).to_be_visible()
    assert page.evaluate("document.documentElement.scrollWidth") <= 360
    assert page.evaluate(
        "[...document.querySelectorAll('input, select, textarea')].every(field => field.labels.length)"
    )
