"""Builds the programs in C, and runs yardstick.c."""

import json
import subprocess
from pathlib import Path
from typing import Any


def build(name: str, folder: Path, *flags: str) -> str:
    source, program = Path(__file__).with_name(f"{name}.c"), str(folder / name)
    subprocess.run(["cc", "-O3", "-march=native", "-o", program, source, *flags], check=True)
    return program


class Yardstick:
    def __init__(self, folder: Path) -> None:
        self.program = build("yardstick", folder)

    def play(self, game: str, players: int, games: int) -> dict[str, Any]:
        return json.loads(subprocess.check_output([self.program, game, str(players), str(games)]))
