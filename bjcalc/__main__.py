"""The `bjcalc` command."""

import gc
import os
import sys


def main() -> None:
    # The engine's matrices are small: more BLAS threads only cost time, to start and to run.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # glibc hands freed memory back after each solve, and fetching it again is slow. Once it has
    # freed one block of this size, it keeps twice that. No page is touched.
    bytes(30 * 2**20)
    gc.set_threshold(200_000)  # imports make many objects and no garbage
    try:
        from bjcalc.cli.app import run

        status = run(sys.argv[1:])
    except KeyboardInterrupt:
        status = 130
    gc.freeze()  # nor is a last collection worth waiting for
    sys.exit(status)


if __name__ == "__main__":
    main()
