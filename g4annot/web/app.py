"""The routes, and the guards of a server that runs beside a web browser."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from threading import BoundedSemaphore
from urllib.parse import urlsplit

import flask
import waitress
from flask import Response, request
from werkzeug.exceptions import Forbidden, HTTPException, RequestEntityTooLarge, ServiceUnavailable

from g4annot.columns import SCAN_COLUMNS
from g4annot.errors import G4annotError
from g4annot.report.page import svg_address
from g4annot.report.templating import render
from g4annot.report.tm_curve import draw_curve
from g4annot.settings.scan import CATIONS
from g4annot.web.service import DOWNLOADS, Service

MAX_UPLOAD = 100 << 20
_LARGE, _LARGE_AT_A_TIME, _THREADS = 200_000, 2, 8
_POLICY = "default-src 'self'; img-src 'self' data:; frame-ancestors 'none'; form-action 'self'"


def create_app(service: Service, hosts: list[str]) -> flask.Flask:
    app = flask.Flask(__name__, template_folder=".")
    app.config["MAX_CONTENT_LENGTH"] = MAX_UPLOAD
    room = BoundedSemaphore(_LARGE_AT_A_TIME)

    @contextmanager
    def a_turn() -> Iterator[None]:
        """Large jobs never hold every thread, so small ones do not wait."""
        large = (request.content_length or 0) > _LARGE
        if large and not room.acquire(blocking=False):
            raise ServiceUnavailable("other large jobs are running; try again in a moment")
        try:
            yield
        finally:
            if large:
                room.release()

    @app.before_request
    def refuse_other_sites() -> None:
        if urlsplit(f"//{request.host}").hostname not in hosts:
            raise Forbidden("that is not this server's name; add it with --allow-host")
        if request.origin and request.origin.partition("://")[2] != request.headers["Host"]:
            raise Forbidden("pages of other sites may not use this server")

    @app.after_request
    def restrict(response: Response) -> Response:
        response.headers["Content-Security-Policy"] = _POLICY
        response.headers["X-Content-Type-Options"] = "nosniff"
        return response

    @app.errorhandler(G4annotError)
    def explain(error: G4annotError) -> tuple[dict[str, str], int]:
        return {"error": str(error)}, 400

    @app.errorhandler(HTTPException)
    def refuse(error: HTTPException) -> tuple[dict[str, str | None], int]:
        return {"error": error.description}, error.code or 500

    @app.get("/")
    def page() -> str:
        return flask.render_template(
            "page.html", cations=CATIONS, columns=SCAN_COLUMNS, max_upload=MAX_UPLOAD
        )

    @app.get("/sortable.js")
    def sortable() -> Response:
        return Response(render("sortable.js"), mimetype="text/javascript")

    @app.post("/api/scan")
    def scan() -> Response:
        query = request.args.to_dict()
        kind = query.pop("format", "json")
        with a_turn():
            if kind == "json":
                return flask.jsonify(service.motifs(request.stream, query))
            file = service.download(kind, request.stream, query)
        return flask.send_file(file, as_attachment=True, download_name=DOWNLOADS[kind])

    @app.post("/api/tm")
    def tm() -> Response:
        if (request.content_length or 0) > _LARGE:
            raise RequestEntityTooLarge(f"the sequence has over {_LARGE:,} characters")
        rows = service.tm_curve(request.get_data(as_text=True), request.args.to_dict())
        plot = svg_address(draw_curve(rows)) if rows[0]["tm_c"] is not None else None
        return flask.jsonify(rows=rows, plot=plot)

    return app


def serve(service: Service, host: str, port: int, other_names: list[str]) -> None:
    names = [name.lower() for name in ("127.0.0.1", "::1", "localhost", host, *other_names)]
    try:
        # Waitress refuses a larger upload from its header, before it reads any of it.
        server = waitress.create_server(
            create_app(service, names),
            host=host,
            port=port,
            threads=_THREADS,
            max_request_body_size=MAX_UPLOAD + 1,
        )
    except (OSError, ValueError) as error:
        raise G4annotError(
            f"cannot listen on {host}:{port} ({error}); try another --port"
        ) from None
    shown = f"[{host}]" if ":" in host else host
    port = getattr(server, "effective_port", port)
    print(
        f"Open http://{shown}:{port}/ in a browser. Ctrl-C stops it.", file=sys.stderr, flush=True
    )
    server.run()
