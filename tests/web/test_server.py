import json
import os
import signal
import socket
import time
from concurrent.futures import ThreadPoolExecutor
from urllib.error import HTTPError
from urllib.request import ProxyHandler, Request, build_opener

import pytest

from cdtutor.web.workers import Busy, Workers

PROBLEM = {"objective": "x1^2+2x2^2-4x1-2x1x2", "start": "1,1", "rounds": "1"}
STUCK = PROBLEM | {"text": "".join(f"X = ({n}, {n % 7})\n" for n in range(50_000))}


def call(url, body=None, headers=()):
    request = Request(
        url, None if body is None else json.dumps(body).encode(), {"Content-Type": "application/json", **dict(headers)}
    )
    try:
        response = build_opener(ProxyHandler({})).open(request, timeout=60)
    except HTTPError as error:
        response = error
    with response:
        return response.status, response.read().decode(errors="replace"), response.headers


def test_the_page_is_local_and_strict(address):
    status, page, headers = call(address)
    assert address.startswith("http://127.0.0.1:") and status == 200 and "//" not in page
    assert (
        "default-src 'none'" in headers["Content-Security-Policy"]
        and "unsafe" not in headers["Content-Security-Policy"]
    )
    assert call(address, headers={"Host": "elsewhere.example"})[0] == 400
    assert call(address + "page.html")[0] == call(address + "..%2fwording%2fen%2fweb.toml")[0] == 404


def test_no_request_names_a_file(address, write):
    folder = write("solution.j2", "LEAK").parent
    status, body, _ = call(address + "api/solve", PROBLEM | {"templates": str(folder)})
    assert status == 200 and "LEAK" not in body
    assert call(address + "api/solve", {"objective": str(write("p.toml", 'objective = "x^2"\nstart = 1'))})[0] == 400


@pytest.mark.parametrize(
    ("format", "mark"),
    [
        ("markdown", "$$"),
        ("latex", "\\documentclass"),
        ("text", "φ"),
        ("json", '"phi"'),
        ("html", "<math"),
        ("pdf", "%PDF"),
        ("docx", "word/"),
    ],
)
def test_every_format_downloads(address, format, mark):
    status, body, headers = call(address + "download", PROBLEM | {"format": format})
    assert status == 200 and mark in body and "attachment" in headers["Content-Disposition"]


def test_a_request_has_a_size_limit(address):
    assert call(address + "api/check", PROBLEM | {"text": "x" * 3_100_000})[0] == 413


def test_homework_gets_hints_and_no_solutions(serving, write):
    homework = write("set.toml", '[[problem]]\ntitle = "<i>"\nobjective = "x^2+y^2-34x"\nstart = [1, 1]')
    with serving(homework) as (_, address):
        assert "&lt;i&gt;" in call(address)[1]
        status, body, _ = call(address + "api/check", {"listed": 1, "text": "x = 5"})
        assert status == 200 and "mistake" in body and ">17<" not in body
        for path, more in (
            ("api/solve", {}),
            ("download", {}),
            ("api/check", {"reveal": True}),
            ("api/practise", {"reveal": True}),
        ):
            assert call(address + path, PROBLEM | more)[0] == 403
    with serving(homework, "--solutions") as (_, address):
        assert ">17<" in call(address + "api/solve", {"listed": 1})[1]


def test_a_stuck_request_is_stopped_and_ctrl_c_leaves_no_worker(serving):
    with serving("--timeout", 3) as (server, address), ThreadPoolExecutor() as threads:
        stuck = threads.submit(call, address + "api/check", STUCK)
        assert call(address + "api/read", PROBLEM)[0] == 200 and not stuck.done()
        assert "more than 3 seconds" in stuck.result()[1]
        server.send_signal(signal.SIGINT)
        assert server.wait(30) == 0
    with pytest.raises(ProcessLookupError):
        for _ in range(300):
            os.killpg(server.pid, 0)
            time.sleep(0.1)


def test_overload_is_refused():
    with Workers(seconds=5, count=1, waiting=0) as workers, pytest.raises(Busy):
        workers.run("warm_up", {})


def test_a_port_in_use_is_said(cli):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        assert "is in use" in cli("serve", "--port", taken.getsockname()[1], status=2).stderr
