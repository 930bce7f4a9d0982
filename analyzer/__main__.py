"""Where the command starts. It is ready for Ctrl-C before it imports anything slow."""

import os
import signal


def main() -> None:
    signal.signal(signal.SIGINT, _interrupted)
    from analyzer import cli

    cli.main()


def _interrupted(number: int, frame: object) -> None:
    """A command that has begun has its own way to stop."""
    os.write(2, b"Interrupted.\n")
    os._exit(130)


if __name__ == "__main__":
    main()
