"""The `bjcalc` command."""

import os
import sys


def main() -> None:
    # The engine's matrices are small: more BLAS threads only cost time, to start and to run.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    try:
        from bjcalc.cli.app import run

        sys.exit(run(sys.argv[1:]))
    except KeyboardInterrupt:
        sys.exit(130)


if __name__ == "__main__":
    main()
