"""The web server: on this computer only, and with no arithmetic of its own."""

import logging
import select
import socket
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from urllib.parse import quote

from flask import Flask, Response, abort, redirect, request, send_from_directory, url_for
from flask.typing import ResponseReturnValue
from werkzeug.exceptions import HTTPException
from werkzeug.serving import BaseWSGIServer, make_server

from bjcalc import render
from bjcalc.cli.web.answers import COMMANDS, Answer
from bjcalc.cli.web.workers import Worker
from bjcalc.errors import InputError

HOST = "127.0.0.1"
_PATIENCE, _PATIENCE_IN_PRACTICE = 8, 180
"""In seconds. Practice may first have to find a game's indices."""
_QUICK, _PRACTICE = ("ev", "dealer", "game", "follow"), ("practise", "practice.html")
"""Each has a worker of its own, so that it never waits behind a whole game."""
_LONGEST_QUERY, _LONGEST_STEPS = 8000, 50_000
_HEADERS = {
    "Content-Security-Policy": "default-src 'self'; style-src 'self' 'unsafe-inline'; "
    "img-src 'self' data:; frame-ancestors 'none'",
    "X-Content-Type-Options": "nosniff",
}


@contextmanager
def local_server(port: int, rules: str = "") -> Iterator[BaseWSGIServer]:
    """The page opens on the game that `rules` gives in shorthand."""
    with ExitStack() as stack:
        try:
            listener = stack.enter_context(socket.create_server((HOST, port)))
        except (OSError, OverflowError) as error:
            cause = "is taken or not allowed" if isinstance(error, OSError) else "does not exist"
            raise InputError(f"port {port} {cause}; try another, or --port 0 for any") from None
        quick, slow = Worker(_PATIENCE), Worker(_PATIENCE, prints=True)
        practice = Worker(_PATIENCE_IN_PRACTICE)
        for worker in (quick, slow, practice):
            stack.callback(worker.stop)
        app = _app(dict.fromkeys(_QUICK, quick) | dict.fromkeys(_PRACTICE, practice), slow, rules)
        logging.getLogger("werkzeug").setLevel(logging.ERROR)
        server = make_server(HOST, port, app, threaded=True, fd=listener.fileno())
        stack.callback(server.server_close)
        yield server


def _app(workers: dict[str, Worker], slow: Worker, rules: str) -> Flask:
    app = Flask(__name__, static_url_path="")
    app.config["TRUSTED_HOSTS"] = [HOST, "localhost"]

    @app.get("/")
    def page() -> ResponseReturnValue:
        if rules and not request.args:
            return redirect(url_for("page", rules=rules))
        return app.send_static_file("index.html")

    @app.get("/<any('chart.css', 'chart.js'):name>")
    def shared_with_charts(name: str) -> Response:
        return send_from_directory(Path(render.__file__).with_name("templates"), name)

    @app.get(f"/api/<any({', '.join(COMMANDS)}):name>")
    @app.get("/page/<any(game, follow, practise, 'practice.html', 'chart.html', 'chart.pdf'):name>")
    def ask(name: str) -> Response:
        if request.headers.get("Sec-Fetch-Site") == "cross-site":
            abort(403, "other sites may not ask")
        longest = _LONGEST_QUERY if name in COMMANDS else _LONGEST_STEPS
        if len(request.query_string) > longest:
            abort(400, f"the request is over the limit of {longest:,} characters")
        # Other clients may close their sending side and still wait, which looks like hanging up.
        is_browser, connection = (
            "Sec-Fetch-Site" in request.headers,
            request.environ["werkzeug.socket"],
        )
        worker, query = workers.get(name, slow), list(request.args.items(multi=True))
        return _response(worker.ask(name, query, lambda: is_browser and _closed(connection)))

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
