import json
import os
import pickle
import re
import signal
import socket
import time
from concurrent.futures import ThreadPoolExecutor
from urllib.error import HTTPError
from urllib.request import ProxyHandler, Request, build_opener

import pytest
from PIL import Image

from cdtutor import InputError, ProblemSet
from cdtutor.documents.options import SUFFIXES
from cdtutor.exercises.recipe import Recipe
from cdtutor.handins import reading
from cdtutor.problems.keys import KEYS, METHODS
from cdtutor.web import form, jobs
from cdtutor.web.app import create_app
from cdtutor.web.faults import as_on_a_page
from cdtutor.web.site import Site, Source
from cdtutor.web.workers import Busy, Workers
from cdtutor.wording import LANGUAGES, catalogue

PROBLEM = {"objective": "x1^2+2x2^2-4x1-2x1x2", "start": "1,1", "rounds": "1"}
STUCK = PROBLEM | {"text": "".join(f"X = ({n}, {n % 7})\n" for n in range(50_000))}


def call(url, body=None, headers=(), text=True):
    request = Request(
        url, None if body is None else json.dumps(body).encode(), {"Content-Type": "application/json", **dict(headers)}
    )
    try:
        response = build_opener(ProxyHandler({})).open(request, timeout=60)
    except HTTPError as error:
        response = error
    with response:
        content = response.read()
        return response.status, content.decode(errors="replace") if text else content, response.headers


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


@pytest.mark.parametrize("format", SUFFIXES)
def test_every_format_says_twice_that_there_is_no_minimum(address, format):
    keys = {"objective": "x1^2+2x2^2-4x1-3x1x2", "start": "1,1", "rounds": "2", "format": format}
    content = call(address + "download", keys, text=False)[1]
    if format == "json":
        assert json.loads(content)["analysis"]["unbounded"]
    else:
        text = "\n".join(line.text for block in reading.read(content, "a" + SUFFIXES[format]) for line in block.lines)
        assert text.count("The function has no minimum") == 2


def test_no_request_sets_an_exam_s_text(address):
    exam = {"text": "LEAK ![](page.png)", "points": "7", "part": [{"text": "LEAK", "points": 1}]}
    for path in ("api/solve", "api/state"):
        status, body, _ = call(address + path, PROBLEM | exam)
        assert status == 200 and "LEAK" not in body and "7 marks" not in body


def test_homework_gets_hints_and_no_solutions(class_address):
    page = call(class_address)[1]
    assert "Week &lt;3&gt;" in page and "0017" not in page
    status, body, _ = call(class_address + "api/check", {"listed": 18, "text": "x = 5\nX = (5, 1)"})
    assert status == 200 and "mistake" in body and ">17<" not in body and json.loads(body)["figure"] is None
    for path in ("api/solve", "api/compare", "download", "api/check"):
        assert call(class_address + path, PROBLEM | {"reveal": True})[0] == 403


def test_with_solutions_a_set_s_question_is_solved_and_shows_its_picture(serving, write):
    Image.new("RGB", (9, 9)).save(write("firm.png", b""))
    homework = write("set.toml", '[[problem]]\ntext = "![](firm.png)"\nobjective = "x^2+y^2-34x"\nstart = [1, 1]')
    with serving(homework, "--solutions") as (_, address):
        assert "data:image/png" in call(address + "api/state", {"listed": 1})[1]
        solved = json.loads(call(address + "api/solve", {"listed": 1})[1])
        assert ">17<" in solved["html"] and solved["name"] == "problem_1"


class InProcess:
    def run(self, job, request, patience=1):
        return getattr(jobs, job)(**request)


def test_no_request_steers_practice_to_a_problem_of_the_set():
    first, *others = (keys["objective"] for keys, _ in jobs.draw(Recipe()))
    homework = ProblemSet.parse(f"2({first.replace('x1', 'v').replace('x2', 'u')}) + 1", start="0,0")
    site = Site(InProcess(), homework, solutions=False)
    assert {site.exercise(Recipe(), number).keys["objective"] for number in range(-50, 50)} == set(others)
    post = create_app(site, None).test_client().post
    steered = post("/api/practise", json={"listed": 1, "seed": 1, **homework.only().keys})
    assert steered.json == post("/api/practise", json={}).json


def test_jobs_give_plain_data_so_that_the_server_itself_loads_no_sympy():
    source = Source(PROBLEM)
    results = [jobs.read(source, {}), jobs.state(source, {}), jobs.solve(source, {}, None), jobs.draw(Recipe())]
    results += [jobs.lines(source, {}, "a = 4"), jobs.mark(source, {}, "x1 = 4", True, True)]
    results += [jobs.practise(source, {}, ["a^2-6a+2", "4"])]
    assert not re.search(rb"cdtutor|sympy|numpy|gmpy", pickle.dumps(results))


def test_only_what_is_installed_is_offered(monkeypatch):
    monkeypatch.setattr(form, "find_spec", lambda _: None)
    page = create_app(Site(InProcess()), None).test_client().get("/").text.partition("<body")[2]
    assert 'data-format="html"' in page and not re.search('data-format="(pdf|docx)"|Word', page)


@pytest.mark.parametrize("lang", LANGUAGES)
def test_no_message_on_the_page_speaks_like_a_terminal(lang):
    topics = {
        "errors": r"formula|objective|key.no|value(?!.not-(text|formula))|start|conflict|lipschitz|symbolic|extra|limit"
        r"|file.(undec|other|unkn|dam|too)|font.missing|check",
        "methods": "conflict|not-smooth|too-many",
        "matrices": "free|which|no-size|variables|shape|index|data|generate",
        "handins": "",
    }
    names = "|".join(name for name in (*KEYS, *METHODS) if lang == "zh" or "_" in name or name == "eps")
    for topic, reached in topics.items():
        for key, sentence in catalogue(lang, topic).items():
            if re.match(reached, key):
                slots = dict.fromkeys(re.findall(r"\{(\w+)\}", sentence), "…")
                said = as_on_a_page(InputError(key if topic == "errors" else f"{topic}:{key}", **slots), lang)["error"]
                assert not re.search(rf"--\w|pip |this key|此键|(?<![a-z_])({names})(?![a-z_])", said), key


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


def test_a_request_that_waits_too_long_is_refused_and_costs_no_worker(monkeypatch):
    monkeypatch.setattr("cdtutor.web.workers._LONGEST_WAIT", 0.1)
    with Workers(seconds=30, count=1, jobs="tests.web.sleeper") as workers, ThreadPoolExecutor() as threads:
        calls = [threads.submit(workers.run, "sleep", {"seconds": 1.5}) for _ in range(3)]
        (worker,) = [call.result() for call in calls if not isinstance(call.exception(), Busy)]
        assert workers.run("sleep", {"seconds": 0}) == worker


def test_a_port_in_use_is_said(cli):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        assert "is in use" in cli("serve", "--port", taken.getsockname()[1], status=2).stderr
