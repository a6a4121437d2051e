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


def keep_freed_memory() -> None:
    """glibc hands freed memory back after each solve, and fetching it again is slow.

    Once it has freed one block of this size, it keeps twice that. No page is touched.
    """
    bytes(30 * 2**20)
