"""Builds and runs yardstick.c, which plays the basic rules at random in plain C."""

import json
import subprocess
from pathlib import Path
from typing import Any


class Yardstick:
    def __init__(self, folder: Path) -> None:
        source, self.program = Path(__file__).with_suffix(".c"), str(folder / "yardstick")
        subprocess.run(["cc", "-O3", "-march=native", "-o", self.program, source], check=True)

    def play(self, game: str, players: int, games: int) -> dict[str, Any]:
        return json.loads(subprocess.check_output([self.program, game, str(players), str(games)]))
