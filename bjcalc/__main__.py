"""The `bjcalc` command as a process."""

import atexit
import gc
import os
import signal
import sys
from contextlib import suppress

from bjcalc.blas import start_with_one_thread

_OUR_FAULT, _INTERRUPTED, _TERMINATED = 4, 130, 143


def main() -> None:
    start_with_one_thread()
    # Pictures go to files and look the same everywhere, whatever a notebook or the user has set.
    os.environ.update(MPLBACKEND="agg", MATPLOTLIBRC=os.devnull)
    gc.set_threshold(2_000_000)  # imports and logs make many objects, and little garbage
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(_TERMINATED))  # so that clean-ups run
    sys.stdout = sys.stdout or open(os.devnull, "w")  # noqa: SIM115
    status = _OUR_FAULT
    atexit.register(lambda: _leave(status))  # first, so that it runs after all other handlers
    status = _run()
    sys.exit(status)


def _run() -> int:
    try:
        from bjcalc.cli.app import run

        return run(sys.argv[1:])
    except KeyboardInterrupt:
        return _INTERRUPTED
    except SystemExit as stop:
        return int(stop.code or 0)
    except Exception as error:
        if sys.flags.dev_mode:
            sys.excepthook(*sys.exc_info())
        advice = "set PYTHONDEVMODE=1 to see where, and please report it"
        print(f"bjcalc: a fault in bjcalc itself, {error!r:.200}; {advice}", file=sys.stderr)
        return _OUR_FAULT


def _leave(status: int) -> None:
    """Exit without tearing down the modules, which would be a twentieth of a short command."""
    with suppress(OSError):  # stdout may be closed or full, which `status` already says
        sys.stdout.flush()
    os._exit(status)


if __name__ == "__main__":
    main()
