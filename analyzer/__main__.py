"""Where the command starts. It is ready for Ctrl-C before it imports anything slow."""

import gc
import os
import signal

# At Python's usual 700, the collector takes up to a tenth of the time of compiling and drawing.
OBJECTS_BETWEEN_COLLECTIONS = 50_000
_OBJECTS_OF_START_UP = 600_000  # Nearly all of these stay, so collecting earlier finds nothing.


def main() -> None:
    signal.signal(signal.SIGINT, _interrupted)
    gc.set_threshold(_OBJECTS_OF_START_UP)
    gc.callbacks.append(_after_start_up)
    # Nothing here multiplies large matrices, and OpenBLAS's idle threads would spin as it loads.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    from analyzer import cli

    cli.main()


def _after_start_up(phase: str, counts: object) -> None:
    gc.set_threshold(OBJECTS_BETWEEN_COLLECTIONS)


def _interrupted(number: int, frame: object) -> None:
    """Exits on Ctrl-C during the imports. A command that has begun has its own way to stop."""
    os.write(2, b"Interrupted.\n")
    os._exit(130)


if __name__ == "__main__":
    main()
