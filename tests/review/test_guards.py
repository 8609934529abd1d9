"""The desk shows students' work and changes marks, so only its own page may reach it."""

import io
import json
import signal
from http.client import HTTPConnection
from pathlib import Path
from urllib.parse import urlsplit

import pytest
from PIL import Image

from cdtutor.review.pages import drawn, pages_of
from tests.grading.homework import gradebook
from tests.grading.sites import zipped
from tests.review.classroom import FILES, photo, running
from tests.web.conftest import _serving as serving


def ask(address, path, method="GET", body=None, **headers):
    """Always of the desk that the test started, whatever the headers say."""
    connection = HTTPConnection("127.0.0.1", urlsplit(address).port, timeout=120)
    connection.request(method, path, body and json.dumps(body), headers)
    response = connection.getresponse()
    answer = response.status, response.headers, response.read()
    connection.close()
    return answer


def test_only_its_own_page_is_answered(graded, cli, write):
    write("private.txt", "not for the class")
    Path("in/Bo Berg_105_assignsubmission_file").mkdir(parents=True)
    Path("in/Bo Berg_105_assignsubmission_file/hw.txt").symlink_to(Path("private.txt").resolve())
    graded(FILES | {"page.html": "<script>alert(1)</script>"})
    with running() as (_, earlier):
        pass
    with running() as (desk, address):
        host, root = urlsplit(address)[1:3]
        assert host.startswith("127.0.0.1:") and len(root) > 30
        status, headers, listing = ask(address, f"{root}class")
        assert status == 200 and "default-src 'none'" in headers["Content-Security-Policy"]
        assert (headers["Cache-Control"], headers["Referrer-Policy"]) == ("no-store", "no-referrer")
        entries = {entry["status"]: entry for entry in json.loads(listing)["entries"]}
        paper, stray, link = (f"{root}scripts/{entries[s]['number']}" for s in ("on-paper", "unmatched", "unreadable"))
        order = {"revision": entries["on-paper"]["revision"], "do": "all"}

        for path in ("/", "/class", "/desk.js", f"{root[:-2]}/class", f"{urlsplit(earlier).path}class", "/%E4/class"):
            assert ask(address, path)[0] == 403, path
        assert ask(address, f"{root}class", Host=host.replace("127.0.0.1", "desk.example"))[0] == 403
        assert ask(address, f"{root}class", Origin="http://desk.example")[0] == 403
        for origin in ({}, {"Origin": "null"}, {"Origin": "http://127.0.0.1"}, {"Origin": f"https://{host}"}):
            assert ask(address, paper, "POST", order, **origin)[0] == 403, origin
        assert not Path("marks/decisions.jsonl").exists()

        for path in ("../private.txt", "%2e%2e/list.csv", "gradebook.csv", "scripts/99", "scripts/-1"):
            assert ask(address, root + path)[0] == 404, path
        assert [ask(address, paper + path)[0] for path in ("/files/1", "/files/0/pages/1")] == [404, 404]
        assert not any(b"not for the" in ask(address, link + path)[2] for path in ("", "/files/0", "/files/0/pages/0"))
        headers = ask(address, f"{stray}/files/0")[1]
        assert headers["Content-Type"] == "application/octet-stream" and "attachment" in headers["Content-Disposition"]
        for wrong in ({"do": "erase"}, {"text": "x" * 6000}, {"do": "tick", "question": "1", "on": "no such"}):
            assert ask(address, paper, "POST", order | wrong, Origin=f"http://{host}")[0] == 400

        assert "already at work" in cli("grade", "set.toml", "in", "--roster", "list.csv", status=2).stderr
        assert ask(address, paper, "POST", order, Origin=f"http://{host}")[0] == 200
        desk.send_signal(signal.SIGHUP)  # its terminal is closed
        desk.wait(120)
    assert gradebook("status", "score")[2] == ("graded", "1")


def test_the_public_page_has_none_of_it():
    with serving() as (_, address):
        statuses = [ask(address, path)[0] for path in ("/", "/class", "/scripts/0", "/desk.js")]
    assert statuses == [200, 404, 404, 404]


def turned():
    tags = Image.Exif()
    tags[274] = 6
    return photo(exif=tags)


@pytest.mark.parametrize(
    ("name", "data", "sizes"),
    [
        ("a.jpg", turned(), [(400, 300)]),
        ("a.png", photo("PNG"), [(300, 400)]),
        ("a.webp", photo("WEBP"), [(300, 400)]),
        ("a.tif", photo("TIFF", save_all=True, append_images=[Image.new("RGB", (50, 60))]), [(300, 400), (50, 60)]),
        ("a.pdf", photo("PDF"), [(300, 400)]),
        ("a.docx", zipped({"word/document.xml": "", "word/media/image1.png": photo("PNG")}), [(300, 400)]),
        ("cut.jpg", photo()[:10], []),
        ("cut.pdf", photo("PDF")[:200], []),
        ("a.svg", b'<svg xmlns="http://www.w3.org/2000/svg"><script>alert(1)</script></svg>', []),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_pages_are_drawn_afresh_and_upright(name, data, sizes):
    assert [page[:2] for page in pages_of(data, name)] == sizes
    for index, (width, height) in enumerate(sizes):
        picture = Image.open(io.BytesIO(drawn(data, name, index)))
        assert picture.format == "JPEG" and picture.width / picture.height == pytest.approx(width / height, 0.01)
    assert drawn(data, name, len(sizes)) is None
