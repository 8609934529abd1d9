"""The desk's routes, and the guards before them. A route names a script and a file by number, never by path."""

from collections.abc import Iterable
from io import BytesIO
from pathlib import PurePosixPath
from secrets import compare_digest
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment
from wsgiref.util import shift_path_info

import msgspec
from flask import Flask, Response, abort, jsonify, render_template, request, send_file
from werkzeug.exceptions import Forbidden

from cdtutor.errors import InputError, printable
from cdtutor.review.desk import Desk, Outdated
from cdtutor.review.orders import Order
from cdtutor.web.shell import language, shell
from cdtutor.wording import LANGUAGES, catalogue

_SERVED = {name: f"web/{name}" for name in ("desk.css", "desk.js", "desk-pages.js", "desk-class.js")}


def create_app(desk: Desk, secret: str, port: int) -> Flask:
    app = shell(None, _SERVED)
    app.wsgi_app = _guarded(app.wsgi_app, secret, port)  # type: ignore[assignment]

    @app.get("/")
    def page() -> str:
        lang, title = language(), desk.job.problems.title or desk.job.output.name
        names = {other: catalogue(other, "desk")["language"] for other in LANGUAGES if other != lang}
        return render_template("desk.html", lang=lang, t=catalogue(lang, "desk"), title=title, languages=names)

    @app.get("/class")
    def listing() -> Response:
        return jsonify(desk.listing(language()))

    @app.get("/scripts/<int:number>")
    def script(number: int) -> Response:
        return jsonify(desk.show(number, language()))

    @app.post("/scripts/<int:number>")
    def order(number: int) -> Response:
        return jsonify(desk.obey(number, msgspec.json.decode(request.get_data(), type=Order), language()))

    @app.get("/scripts/<int:number>/files/<int:index>")
    def original(number: int, index: int) -> Response:
        """To be saved, and never shown: it may be a web page with a script in it."""
        file = desk.file(number, index)
        name = printable(PurePosixPath(file.name).name) or "file"
        return send_file(BytesIO(file.read()), "application/octet-stream", as_attachment=True, download_name=name)

    @app.get("/scripts/<int:number>/files/<int:index>/pages/<int:page>")
    def picture(number: int, index: int, page: int) -> Response:
        return Response(desk.page(number, index, page) or abort(404), mimetype="image/jpeg")

    def refusal(name: str, status: int) -> tuple[Response, int]:
        return jsonify(error=catalogue(language(), "desk")[name]), status

    app.register_error_handler(Outdated, lambda _: refusal("outdated", 409))
    app.register_error_handler(LookupError, lambda _: refusal("gone", 404))
    app.register_error_handler(msgspec.DecodeError, lambda _: refusal("not-here", 400))
    app.register_error_handler(InputError, lambda error: (jsonify(error=error.message(language())), 400))
    return app


def _guarded(app: WSGIApplication, secret: str, port: int) -> WSGIApplication:
    """The secret is the first step of every path. A cookie would go to every other port of this computer too."""

    def guard(environ: WSGIEnvironment, respond: StartResponse) -> Iterable[bytes]:
        host, origin = environ.get("HTTP_HOST"), environ.get("HTTP_ORIGIN")
        is_here = host in (f"127.0.0.1:{port}", f"localhost:{port}")
        is_ours = origin == f"http://{host}" or (origin is None and environ["REQUEST_METHOD"] == "GET")
        knows = compare_digest((shift_path_info(environ) or "").encode(), secret.encode())
        return (app if is_here and is_ours and knows else Forbidden(_refused()))(environ, respond)

    return guard


def _refused() -> str:
    return " ".join(catalogue(lang, "desk")["forbidden"] for lang in LANGUAGES)
