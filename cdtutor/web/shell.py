"""What every page of ours has: strict headers, its script and style, the maths font, and faults as sentences."""

from collections.abc import Mapping
from importlib.metadata import distribution
from pathlib import Path
from typing import Any

from flask import Flask, Response, jsonify, request, send_file
from jinja2 import StrictUndefined
from werkzeug.exceptions import HTTPException

from cdtutor.errors import InputError
from cdtutor.web.faults import as_on_a_page
from cdtutor.web.workers import Busy
from cdtutor.wording import LANGUAGES, TEMPLATES, catalogue

MAX_REQUEST_BYTES = 3_000_000

Hosts = list[str] | None  # the only names that a server answers to, so that no other site can borrow it

_SHARED = {"base.css": "web/base.css", "document.css": "formats/document.css"}
_TYPES = {".js": "text/javascript", ".css": "text/css"}  # Windows' own table may call a script plain text
_HEADERS = {
    "Content-Security-Policy": "default-src 'none'; script-src 'self'; style-src 'self'; font-src 'self'; "
    "img-src 'self' data: blob:; connect-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "no-referrer",
}
_DAY = 86_400


def shell(hosts: Hosts, served: Mapping[str, str]) -> Flask:
    """An app with no routes of its own yet. `served` has the name of each script and style, and its template."""
    app = Flask(__name__, static_folder=None, template_folder=TEMPLATES / "web")
    app.config.update(MAX_CONTENT_LENGTH=MAX_REQUEST_BYTES, MAX_FORM_MEMORY_SIZE=MAX_REQUEST_BYTES, TRUSTED_HOSTS=hosts)
    app.jinja_env.undefined = StrictUndefined
    contents = {name: (TEMPLATES / path).read_bytes() for name, path in {**_SHARED, **served}.items()}

    @app.get(f"/<any({', '.join(map(repr, contents))}):name>")
    def file(name: str) -> Response:
        return Response(contents[name], mimetype=_TYPES[Path(name).suffix])

    @app.get("/maths.ttf")
    def font() -> Response:
        path = distribution("ziamath").locate_file("ziamath/fonts/STIXTwoMath-Regular.ttf")  # importing it is slow
        return send_file(str(path), "font/ttf", max_age=_DAY)

    @app.after_request
    def protect(response: Response) -> Response:
        response.headers.update(_HEADERS)
        response.headers.setdefault("Cache-Control", "no-store")
        return response

    app.register_error_handler(InputError, lambda error: (jsonify(as_on_a_page(error, language())), 400))
    app.register_error_handler(Busy, lambda _: (*_refusal("busy", 503), {"Retry-After": "2"}))
    app.register_error_handler(PermissionError, lambda _: _refusal("hints-only", 403))
    app.register_error_handler(413, lambda _: _refusal("too-large", 413))
    app.register_error_handler(500, lambda _: _refusal("failed", 500))
    app.register_error_handler(HTTPException, lambda error: (jsonify(error=error.name), error.code))
    return app


def fields() -> Mapping[str, Any]:
    sent = request.get_json(silent=True) if request.is_json else request.values
    return sent if isinstance(sent, Mapping) else {}


def text(name: str) -> str:
    return as_text(fields().get(name))


def as_text(value: object) -> str:
    return str(value).encode(errors="replace").decode() if isinstance(value, str | int | float) else ""


def language() -> str:
    """The address names it, since a body that is too large cannot be read."""
    wanted = request.args.get("lang", "")
    return wanted if wanted in LANGUAGES else request.accept_languages.best_match(LANGUAGES) or "en"


def _refusal(key: str, status: int) -> tuple[Response, int]:
    return jsonify(error=catalogue(language(), "web")[key]), status
