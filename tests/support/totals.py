from analyzer.engine.progress import Watcher


class Totals(Watcher):
    """Keeps each change of a run's total, and the games done."""

    def __init__(self):
        self.changes, self.done = [], 0

    def planned(self, games):
        self.changes.append(games)

    def played(self, games):
        self.done += games
