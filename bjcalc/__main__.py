"""The `bjcalc` command as a process."""

import gc
import os
import signal
import sys

from bjcalc.processes import keep_freed_memory

_OUR_FAULT, _INTERRUPTED, _TERMINATED = 4, 130, 143


def main() -> None:
    # The engine's matrices are small: more BLAS threads only cost time, to start and to run.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # Pictures go to files and look the same everywhere, whatever a notebook or the user has set.
    os.environ.update(MPLBACKEND="agg", MATPLOTLIBRC=os.devnull)
    keep_freed_memory()
    gc.set_threshold(200_000)  # imports make many objects and no garbage
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(_TERMINATED))  # so that clean-ups run
    try:
        from bjcalc.cli.app import run

        status = run(sys.argv[1:])
    except KeyboardInterrupt:
        status = _INTERRUPTED
    except Exception as error:
        if sys.flags.dev_mode:
            raise
        advice = "set PYTHONDEVMODE=1 to see where, and please report it"
        print(f"bjcalc: a fault in bjcalc itself, {error!r:.200}; {advice}", file=sys.stderr)
        status = _OUR_FAULT
    if status > 2:  # stdout may be closed or full, and Python would try again to flush it
        os.dup2(os.open(os.devnull, os.O_WRONLY), 1)
    gc.freeze()  # nor is a last collection worth waiting for
    sys.exit(status)


if __name__ == "__main__":
    main()
