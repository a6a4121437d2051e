"""What a worker process owes to the one that started it."""

import os
import signal
import time
from threading import Thread


def serve_parent(parent: int) -> None:
    """Leave Ctrl+C to the parent, and exit soon after it does, even if it is killed."""

    def watch() -> None:
        while os.getppid() == parent:
            time.sleep(0.2)
        os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    Thread(target=watch, daemon=True).start()
