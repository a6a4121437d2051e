"""The command `serve`."""

from contextlib import suppress
from threading import Thread
from typing import Annotated

from bjcalc.cli.options import option, whole_option
from bjcalc.cli.streams import show


def serve(
    port: Annotated[int, whole_option("--port", help="0 takes any free one.")] = 8021,
    no_browser: Annotated[bool, option("--no-browser", help="Only print the address.")] = False,
) -> None:
    """The calculator as a page in your browser, with an API. Only this computer can reach it.

    Examples:
      bjcalc serve
      bjcalc serve --port 0 --no-browser
    """
    import webbrowser

    from bjcalc.cli.web.server import HOST, local_server

    with local_server(port) as server, suppress(KeyboardInterrupt):
        address = f"http://{HOST}:{server.socket.getsockname()[1]}/"
        show(f"bjcalc is at {address} (Ctrl+C stops it)")
        if not no_browser:
            Thread(target=webbrowser.open, args=(address,), daemon=True).start()
        server.serve_forever()
