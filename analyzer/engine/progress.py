"""How a run tells of its progress. The command line listens; a Python caller hears little."""

import logging
from contextvars import ContextVar
from pathlib import Path


class Watcher:
    """Hears of a run's progress. This one only logs what is said: why a run is held up."""

    def compiling(self) -> None: ...

    def saving_to(self, folder: Path) -> None: ...

    def planned(self, games: int) -> None: ...

    def played(self, games: int) -> None: ...

    def said(self, message: str) -> None:
        logging.getLogger("analyzer").warning(message)


WATCHER = ContextVar("watcher", default=Watcher())  # noqa: B039
