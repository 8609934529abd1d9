"""The routes. They check what a request holds, and pass it to a worker."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from typing import Any

from flask import Flask, Response, jsonify, render_template, request
from jinja2 import StrictUndefined
from werkzeug.exceptions import HTTPException

from cdtutor.documents.options import NUMBERS, SUFFIXES
from cdtutor.errors import InputError
from cdtutor.exercises.recipe import DIFFICULTIES, KINDS
from cdtutor.problems.keys import KEYS
from cdtutor.web.workers import Busy, Workers
from cdtutor.wording import LANGUAGES, TEMPLATES, catalogue

MAX_REQUEST_BYTES = 3_000_000
_OPTIONS = ("numbers", "digits", "unknown", "first_round", "line_width")  # never one that names a file
_FILES = {
    "page.js": ("web/page.js", "text/javascript"),
    "page.css": ("web/page.css", "text/css"),
    "document.css": ("formats/document.css", "text/css"),
}
_HEADERS = {
    "Content-Security-Policy": "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data:; "
    "connect-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "no-referrer",
    "Cache-Control": "no-store",
}
_EXAMPLES = {
    "zigzag": {"objective": "x1^2 + 2x2^2 - 4x1 - 2x1x2", "start": "1, 1", "eps": "0.01"},
    "fractions": {"objective": "1/2(x^2 + xy + y^2)", "start": "0, 2", "rounds": "2"},
    "quartic": {"objective": "(x1-2)^4 + (x1-2x2)^2", "start": "0, 3", "eps": "0.05"},
    "bounded": {"objective": "x^2 + xy + y^2 - 9x - 6y", "start": "0, 3", "bounds": "x=[0,3.5]"},
    "lasso": {"objective": "(x+y-3)^2 + (x-2y)^2 + |x| + 4|y|", "start": "0, 2"},
    "ridge": {"objective": "max{x,y} + 0.1(x^2+y^2)", "start": "2, 0"},
}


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
    hosts: list[str] | None = None  # the only names that it answers to, so that no other site can borrow it


def _fields() -> Mapping[str, Any]:
    fields = request.get_json(silent=True) if request.is_json else request.values
    return fields if isinstance(fields, Mapping) else {}


def _text(name: str) -> str:
    value = _fields().get(name)
    return str(value).encode(errors="replace").decode() if isinstance(value, str | int | float) else ""


def _choice(name: str, choices: tuple[str, ...]) -> str:
    return _text(name) if _text(name) in choices else choices[0]


def _lang() -> str:
    return _text("lang") if _text("lang") in LANGUAGES else request.accept_languages.best_match(LANGUAGES) or "en"


def _options() -> dict[str, str]:
    return {name: _text(name) for name in _OPTIONS if _text(name).strip()} | {"lang": _lang()}


@cache
def _file(name: str) -> bytes:
    return (TEMPLATES / _FILES[name][0]).read_bytes()


def create_app(site: Site) -> Flask:
    app = Flask(__name__, static_folder=None, template_folder=TEMPLATES / "web")
    app.config.update(
        MAX_CONTENT_LENGTH=MAX_REQUEST_BYTES, MAX_FORM_MEMORY_SIZE=MAX_REQUEST_BYTES, TRUSTED_HOSTS=site.hosts
    )
    app.jinja_env.undefined = StrictUndefined

    def problem() -> dict[str, Any]:
        if number := _text("listed"):
            if not (number.isascii() and number.isdigit() and len(number) < 9 and 0 < int(number) <= len(site.listed)):
                raise InputError("set.no-match")
            return {"keys": dict(site.listed[int(number) - 1].keys), "options": _options()}
        return {"keys": {name: _text(name) for name in KEYS if _text(name).strip()}, "options": _options()}

    def may_solve() -> None:
        if not site.solutions:
            raise PermissionError

    def reveal() -> bool:
        if wanted := _fields().get("reveal") in (True, "true"):
            may_solve()
        return wanted

    @app.get("/")
    def page() -> str:
        lang = _lang()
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
            keys=KEYS,
            choices=choices,
            examples=_EXAMPLES,
            formats=SUFFIXES,
        )

    @app.get(f"/<any({', '.join(map(repr, _FILES))}):name>")
    def file(name: str) -> Response:
        return Response(_file(name), mimetype=_FILES[name][1])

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
        return jsonify(site.workers.run("mark", problem() | {"text": _text("text"), "reveal": reveal()}))

    @app.post("/api/upload")
    def upload() -> Response:
        sent = request.files["file"]
        return jsonify(
            site.workers.run(
                "upload", {"data": sent.read(), "name": sent.filename or "", "encoding": _text("encoding") or None}
            )
        )

    @app.post("/api/practise")
    def practise() -> Response:
        exercise = _text("seed")[:40], _choice("kind", KINDS), _choice("difficulty", DIFFICULTIES)
        entry = " ".join(_text("entry").split()) or None
        asked = {"exercise": exercise, "lines": _text("lines").splitlines(), "entry": entry, "reveal": reveal()}
        return jsonify(site.workers.run("practise", {"options": _options(), **asked}))

    _handle_faults(app)
    return app


def _handle_faults(app: Flask) -> None:
    def refusal(key: str, status: int) -> tuple[Response, int]:
        lang = request.args.get("lang", "") if status == 413 else _lang()  # an oversized body cannot be read
        return jsonify(error=catalogue(lang if lang in LANGUAGES else "en", "web")[key]), status

    @app.errorhandler(InputError)
    def bad_input(error: InputError) -> tuple[Response, int]:
        place = error.place
        reason = catalogue(_lang(), "web")["undecodable"] if error.key == "file.undecodable" else error.reason(_lang())
        return jsonify(
            error=reason[:1].upper() + reason[1:] if reason[:2].isalpha() and not error.values else reason,
            key=place.key,
            formula=place.formula,
            column=place.column,
        ), 400

    app.register_error_handler(Busy, lambda _: (*refusal("busy", 503), {"Retry-After": "2"}))
    app.register_error_handler(PermissionError, lambda _: refusal("hints-only", 403))
    app.register_error_handler(413, lambda _: refusal("too-large", 413))
    app.register_error_handler(500, lambda _: refusal("failed", 500))
    app.register_error_handler(HTTPException, lambda error: (jsonify(error=error.name), error.code))

    @app.after_request
    def protect(response: Response) -> Response:
        response.headers.update(_HEADERS)
        return response
