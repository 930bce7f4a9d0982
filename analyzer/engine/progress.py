"""How a run tells of its progress. The command line listens; a Python caller hears nothing."""

from contextvars import ContextVar
from pathlib import Path


class Watcher:
    """This one keeps what it hears to itself."""

    def compiling(self) -> None: ...

    def saving_to(self, folder: Path) -> None: ...

    def planned(self, games: int) -> None: ...

    def played(self, games: int) -> None: ...

    def said(self, message: str) -> None: ...


WATCHER = ContextVar("watcher", default=Watcher())  # noqa: B039
