"""What a user does on the page."""

from urllib.parse import urlencode

from playwright.sync_api import expect

ZIGZAG = {"objective": "x1^2+2x2^2-4x1-2x1x2", "start": "1,1", "rounds": "1"}
RIGHT = "phi(a) = a^2 - 6a + 2\na = 3\nphi(a) = 2a^2 - 6a - 3\na = 1.5\nX = (3, 1.5)"
PHONE = {"width": 390, "height": 740}


def visit(page, address, **query):
    page.goto(f"{address}?{urlencode(query)}")
    settle(page)


def settle(page):
    """Until no request is under way."""
    expect(page.locator("body")).to_have_attribute("aria-busy", "false")


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def check(page, text):
    page.locator("#working").fill(text)
    page.locator("#check").click()
    expect(page.locator("#feedback")).to_be_visible()


def choose(page, name, content, kind="application/octet-stream"):
    buffer = content.encode() if isinstance(content, str) else content
    page.locator("#file").set_input_files({"name": name, "mimeType": kind, "buffer": buffer})


def download(page, name):
    with page.expect_download() as pending:
        press(page, name)
    return pending.value.suggested_filename, pending.value.path().read_bytes()


def hold(page, path):
    """Requests to this path wait in the list that is returned."""
    held = []
    page.route(f"**/{path}?*", lambda route: held.append(route))
    return held


def fits(page):
    return page.evaluate("document.documentElement.scrollWidth <= innerWidth")
