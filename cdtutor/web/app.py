"""The routes. They check what a request holds, and pass it to a worker."""

from contextlib import nullcontext
from io import BytesIO
from threading import Semaphore
from typing import Any

from flask import Flask, Response, jsonify, render_template, request, send_file

from cdtutor.exercises.recipe import SUITED, Recipe
from cdtutor.files import MAX_FILE_BYTES
from cdtutor.problems.keys import BY_GRADIENT, METHODS
from cdtutor.web import form
from cdtutor.web.shell import MAX_REQUEST_BYTES, Hosts, as_text, fields, language, shell, text
from cdtutor.web.site import Site, Source
from cdtutor.web.workers import holding
from cdtutor.wording import LANGUAGES, TEMPLATES, catalogue

_MOST_ENTRIES, _LONGEST_ENTRY = 200, 1000


def create_app(site: Site, hosts: Hosts) -> Flask:
    app = shell(hosts, {path.name: f"web/page/{path.name}" for path in (TEMPLATES / "web" / "page").iterdir()})
    formats, large_file = form.installed_formats(), Semaphore()

    def source() -> Source:
        if text("listed"):
            return site.listed(text("listed"))
        return Source({name: text(name) for name in form.PROBLEM if text(name).strip()})

    def run(job: str, patience: float = 1, **more: Any) -> Any:
        return site.workers.run(job, {"source": source(), "options": _options(), **more}, patience)

    def may_solve() -> None:
        if not site.solutions:
            raise PermissionError

    @app.get("/")
    def page() -> str:
        words = {lang: catalogue(lang, "web") for lang in LANGUAGES}
        config = {
            "words": words[language()],
            "solutions": site.solutions,
            "questions": site.questions("") if site.problems else None,
            "examples": form.EXAMPLES,
            "users": {name: key.methods for name, key in form.PROBLEM.items()},
            "byGradient": BY_GRADIENT,
            "suited": SUITED,
            "largest": {"request": MAX_REQUEST_BYTES, "file": MAX_FILE_BYTES},
        }
        return render_template(
            "page.html", site=site, lang=language(), words=words, form=form, formats=formats, config=config
        )

    @app.post("/api/questions")
    def questions() -> Response:
        return jsonify(site.questions(text("student"), text("listed")))

    @app.post("/api/<any(read, state):job>")
    def describe(job: str) -> Response:
        return jsonify(run(job))

    @app.post("/api/solve")
    def solve() -> Response:
        may_solve()
        return jsonify(run("solve", window=_window()) | {"name": source().file_name})

    @app.post("/api/compare")
    def compare() -> Response:
        may_solve()
        return jsonify(run("compare", rival=_choice("rival", METHODS), window=_window()))

    @app.route("/download", methods=["GET", "POST"])
    def download() -> Response:
        may_solve()
        format = _choice("format", tuple(formats))
        content, name = run("download", patience=3, format=format), source().file_name + formats[format]
        return send_file(BytesIO(content), "application/octet-stream", as_attachment=True, download_name=name)

    @app.post("/api/lines")
    def lines() -> Response:
        return jsonify(run("lines", text=text("text")))

    @app.post("/api/check")
    def check() -> Response:
        if reveal := fields().get("reveal") in (True, "true"):
            may_solve()
        return jsonify(run("mark", text=text("text"), reveal=reveal, drawn=site.solutions))

    @app.post("/api/upload")
    def upload() -> Response:
        """The body is the file. Large ones wait on disk, and only one is in memory at a time."""
        request.max_content_length = MAX_FILE_BYTES
        with holding(large_file) if (request.content_length or 0) > MAX_REQUEST_BYTES else nullcontext():
            file = {"data": request.get_data(), "name": text("name"), "encoding": text("encoding") or None}
            return jsonify(site.workers.run("upload", file, patience=4))

    @app.post("/api/practise")
    def practise() -> Response:
        kind, difficulty, method = (_choice(name, form.CHOICES[name]) for name in ("kind", "difficulty", "method"))
        number, sent = fields().get("number"), fields().get("entries")
        exercise = site.exercise(Recipe(kind, difficulty, methods=(method,)), number if type(number) is int else 0)
        entries = [as_text(entry)[:_LONGEST_ENTRY] for entry in sent[:_MOST_ENTRIES]] if type(sent) is list else []
        return jsonify(site.workers.run("practise", {"source": exercise, "options": _options(), "entries": entries}))

    return app


def _choice(name: str, choices: tuple[str, ...]) -> str:
    return text(name) if text(name) in choices else choices[0]


def _options() -> dict[str, str]:
    return {name: text(name) for name in form.OPTIONS if text(name).strip()} | {"lang": language()}


def _window() -> tuple[float, ...] | None:
    """The part of the plane that the figure showed, and may go on showing."""
    match sides := fields().get("window"):
        case [left, right, bottom, top] if all(type(x) in (int, float) and abs(x) < 1e13 for x in sides):
            return (left, right, bottom, top) if left < right and bottom < top else None
    return None
