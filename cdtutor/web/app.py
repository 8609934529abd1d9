"""The routes. They check what a request holds, and pass it to a worker."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from flask import Flask, Response, jsonify, render_template, request

from cdtutor.documents.options import NUMBERS, SUFFIXES
from cdtutor.errors import InputError
from cdtutor.exercises.recipe import DIFFICULTIES, KINDS
from cdtutor.problems.keys import KEYS
from cdtutor.web.shell import Hosts, fields, language, shell, text
from cdtutor.web.workers import Workers
from cdtutor.wording import LANGUAGES, catalogue

_OPTIONS = ("numbers", "digits", "unknown", "first_round", "line_width")  # never one that names a file
_EXAMPLES = {
    "zigzag": {"objective": "x1^2 + 2x2^2 - 4x1 - 2x1x2", "start": "1, 1", "eps": "0.01"},
    "fractions": {"objective": "1/2(x^2 + xy + y^2)", "start": "0, 2", "rounds": "2"},
    "quartic": {"objective": "(x1-2)^4 + (x1-2x2)^2", "start": "0, 3", "eps": "0.05"},
    "bounded": {"objective": "x^2 + xy + y^2 - 9x - 6y", "start": "0, 3", "bounds": "x=[0,3.5]"},
    "lasso": {"objective": "(x+y-3)^2 + (x-2y)^2 + |x| + 4|y|", "start": "0, 2"},
    "ridge": {"objective": "max{x,y} + 0.1(x^2+y^2)", "start": "2, 0"},
}

# The other two belong to an exam paper, and here `text` is the calculation.
_FIELDS = {name: key for name, key in KEYS.items() if name not in ("text", "points")}


@dataclass(frozen=True)
class Listed:
    """One of the teacher's problems."""

    id: str
    title: str | None
    student: str | None
    keys: Mapping[str, Any]


@dataclass(frozen=True)
class Site:
    workers: Workers
    listed: tuple[Listed, ...] = ()
    title: str | None = None
    solutions: bool = True


def _choice(name: str, choices: tuple[str, ...]) -> str:
    return text(name) if text(name) in choices else choices[0]


def _options() -> dict[str, str]:
    return {name: text(name) for name in _OPTIONS if text(name).strip()} | {"lang": language()}


def create_app(site: Site, hosts: Hosts) -> Flask:
    app = shell(hosts, {name: f"web/{name}" for name in ("page.js", "page.css")})

    def problem() -> dict[str, Any]:
        if number := text("listed"):
            if not (number.isascii() and number.isdigit() and len(number) < 9 and 0 < int(number) <= len(site.listed)):
                raise InputError("set.no-match")
            return {"keys": dict(site.listed[int(number) - 1].keys), "options": _options()}
        return {"keys": {name: text(name) for name in _FIELDS if text(name).strip()}, "options": _options()}

    def may_solve() -> None:
        if not site.solutions:
            raise PermissionError

    def reveal() -> bool:
        if wanted := fields().get("reveal") in (True, "true"):
            may_solve()
        return wanted

    @app.get("/")
    def page() -> str:
        lang = language()
        choices = {name: key.choices for name, key in KEYS.items()} | {
            "numbers": NUMBERS,
            "strict": ("false", "true"),
            "kind": KINDS,
            "difficulty": DIFFICULTIES,
        }
        words = {other: catalogue(other, "web") for other in LANGUAGES}
        return render_template(
            "page.html",
            site=site,
            lang=lang,
            words=words,
            t=words[lang],
            keys=_FIELDS,
            choices=choices,
            examples=_EXAMPLES,
            formats=SUFFIXES,
        )

    @app.post("/api/<any(read, state):job>")
    def describe(job: str) -> Response:
        return jsonify(site.workers.run(job, problem()))

    @app.post("/api/solve")
    def solve() -> Response:
        may_solve()
        return jsonify(site.workers.run("solve", problem()))

    @app.route("/download", methods=["GET", "POST"])
    def download() -> Response:
        may_solve()
        format = _choice("format", tuple(SUFFIXES))
        content = site.workers.run("download", problem() | {"format": format}, patience=3)
        headers = {"Content-Disposition": f'attachment; filename="solution{SUFFIXES[format]}"'}
        return Response(content, headers=headers, mimetype="application/octet-stream")

    @app.post("/api/check")
    def check() -> Response:
        return jsonify(site.workers.run("mark", problem() | {"text": text("text"), "reveal": reveal()}))

    @app.post("/api/upload")
    def upload() -> Response:
        sent = request.files["file"]
        return jsonify(
            site.workers.run(
                "upload", {"data": sent.read(), "name": sent.filename or "", "encoding": text("encoding") or None}
            )
        )

    @app.post("/api/practise")
    def practise() -> Response:
        exercise = text("seed")[:40], _choice("kind", KINDS), _choice("difficulty", DIFFICULTIES)
        entry = " ".join(text("entry").split()) or None
        asked = {"exercise": exercise, "lines": text("lines").splitlines(), "entry": entry, "reveal": reveal()}
        return jsonify(site.workers.run("practise", {"options": _options(), **asked}))

    return app
