"""The web server: on this computer only, and with no arithmetic of its own."""

import logging
import select
import socket
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from functools import partial
from pathlib import Path
from urllib.parse import quote

from flask import Flask, Response, abort, request, send_from_directory
from werkzeug.exceptions import HTTPException
from werkzeug.serving import BaseWSGIServer, make_server

from bjcalc import render
from bjcalc.cli.web.answers import COMMANDS, Answer
from bjcalc.cli.web.workers import Worker
from bjcalc.errors import InputError

HOST = "127.0.0.1"
_QUICK = ("ev", "dealer", "game")
"""These have a worker of their own, and never wait behind a whole game."""
_LONGEST_QUERY = 8000
_HEADERS = {
    "Content-Security-Policy": "default-src 'self'; style-src 'self' 'unsafe-inline'; "
    "img-src 'self' data:; frame-ancestors 'none'",
    "X-Content-Type-Options": "nosniff",
}


@contextmanager
def local_server(port: int) -> Iterator[BaseWSGIServer]:
    with ExitStack() as stack:
        try:
            listener = stack.enter_context(socket.create_server((HOST, port)))
        except (OSError, OverflowError) as error:
            cause = "is taken or not allowed" if isinstance(error, OSError) else "does not exist"
            raise InputError(f"port {port} {cause}; try another, or --port 0 for any") from None
        quick, slow = Worker(), Worker()
        stack.callback(quick.stop)
        stack.callback(slow.stop)
        logging.getLogger("werkzeug").setLevel(logging.ERROR)
        server = make_server(HOST, port, _app(quick, slow), threaded=True, fd=listener.fileno())
        stack.callback(server.server_close)
        yield server


def _app(quick: Worker, slow: Worker) -> Flask:
    app = Flask(__name__, static_url_path="")
    app.config["TRUSTED_HOSTS"] = [HOST, "localhost"]

    @app.get("/")
    def page() -> Response:
        return app.send_static_file("index.html")

    @app.get("/<any('chart.css', 'chart.js'):name>")
    def shared_with_charts(name: str) -> Response:
        return send_from_directory(Path(render.__file__).with_name("templates"), name)

    @app.get(f"/api/<any({', '.join(COMMANDS)}):name>")
    @app.get("/page/<any(game, 'chart.html', 'chart.pdf'):name>")
    def ask(name: str) -> Response:
        if request.headers.get("Sec-Fetch-Site") == "cross-site":
            abort(403, "other sites may not ask")
        if len(request.query_string) > _LONGEST_QUERY:
            abort(400, f"the request is over the limit of {_LONGEST_QUERY:,} characters")
        worker, query = quick if name in _QUICK else slow, list(request.args.items(multi=True))
        return _response(
            worker.ask(name, query, partial(_closed, request.environ["werkzeug.socket"]))
        )

    @app.errorhandler(HTTPException)
    def refuse(error: HTTPException) -> Response:
        return _response(Answer.refusal(error.description, error.code or 400))

    @app.after_request
    def confine(response: Response) -> Response:
        response.headers.update(_HEADERS)
        return response

    return app


def _response(answer: Answer) -> Response:
    headers = {"Bjcalc-Command": quote(answer.command)} if answer.command else {}
    return Response(answer.body, answer.status, headers, mimetype=answer.media)


def _closed(connection: socket.socket) -> bool:
    """Whether the browser has hung up: its socket is readable, but has nothing to read."""
    try:
        readable, _, _ = select.select([connection], [], [], 0)
        return bool(readable) and connection.recv(1, socket.MSG_PEEK) == b""
    except OSError:
        return True
