"""What a worker process owes to the one that started it."""

import os
import time
from threading import Thread


def end_with_parent() -> None:
    """Exit soon after the parent does, even if it is killed."""
    parent = os.getppid()

    def watch() -> None:
        while os.getppid() == parent:
            time.sleep(0.5)
        os._exit(1)

    Thread(target=watch, daemon=True).start()
