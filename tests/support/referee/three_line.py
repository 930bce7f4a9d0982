"""Three-Line. The board is a list of tiles, by cell."""

from dataclasses import dataclass
from itertools import count

from tests.support.referee import Verdict, leaders

DITTO, BALL = 25, 26
CELLS = range(81)
HORIZONTAL = [(cell, cell + 1, cell + 2) for cell in CELLS if cell % 9 <= 6]
VERTICAL = [(cell, cell + 9, cell + 18) for cell in CELLS if cell // 9 <= 6]


@dataclass
class Tile:
    kind: int
    face_up: bool = False
    coined: bool = False


def play(deal, rules, handicaps, choose):
    return Referee(deal, rules, handicaps, choose).play()


def in_row_or_column(cell, other):
    return cell // 9 == other // 9 or cell % 9 == other % 9


class Referee:
    def __init__(self, deal, rules, handicaps, choose):
        self.rules, self.choose = rules, choose
        self.board = [Tile(kind) for kind in deal["board"]]
        if rules["opening"] == "nine":
            for row in (0, 4, 8):
                for column in (0, 4, 8):
                    self.board[9 * row + column].face_up = True
        self.own_rules = [rules | handicap for handicap in handicaps]
        self.lines = [0] * len(handicaps)
        self.standings = [self.standing()]
        self.decisions = 0

    def play(self):
        for turn in count():
            seat = turn % len(self.lines)
            actions = self.own_rules[seat]["actions"]
            if turn == 0:
                actions = max(actions + self.rules["first_turn_actions"] - self.rules["actions"], 1)
            for _ in range(actions):
                self.act(seat)
                if self.has_won(seat) or not self.face_down():
                    self.standings.append(self.standing())
                    return self.verdict(seat)
            self.standings.append(self.standing())
        raise AssertionError

    def standing(self):
        """The fewer lines a player still needs, the higher."""
        return [made - self.own_rules[seat]["lines_to_win"] for seat, made in enumerate(self.lines)]

    def verdict(self, seat):
        if self.has_won(seat):
            ending = self.standing()
            return Verdict(self.lines, [seat], self.standings, self.decisions, ending=ending)
        drawn = self.rules["exhausted"] == "draw"
        winners = list(range(len(self.lines))) if drawn else leaders(self.lines)
        return Verdict(self.lines, winners, self.standings, self.decisions, True, drawn)

    def has_won(self, seat):
        return self.lines[seat] == self.own_rules[seat]["lines_to_win"]

    def face_down(self):
        return [cell for cell in CELLS if not self.board[cell].face_up]

    def uncoined(self):
        return [cell for cell in CELLS if not self.board[cell].coined]

    def ask(self, seat, phase, legal):
        self.decisions += 1
        return self.choose(seat, phase, legal)

    def act(self, seat):
        cell = self.ask(seat, "flip", self.face_down())
        self.board[cell].face_up = True
        if self.rules["ball"] and self.board[cell].kind == BALL:
            cell = self.move(seat, "warp", cell, self.uncoined())
        if self.rules["mover"] == "any_face_up":
            cell = self.ask(seat, "pick", [at for at in self.uncoined() if self.board[at].face_up])
        self.move(seat, "swap", cell, [at for at in self.uncoined() if in_row_or_column(cell, at)])
        while not self.has_won(seat) and (lines := self.lines_on_board()):
            for cell in lines[0]:
                self.board[cell].coined = True
            self.lines[seat] += 1

    def move(self, seat, phase, cell, targets):
        target = self.ask(seat, phase, [*(at for at in targets if at != cell), None])
        if target is None:
            return cell
        self.exchange(cell, target)
        return target

    def exchange(self, cell, other):
        self.board[cell], self.board[other] = self.board[other], self.board[cell]

    def lines_on_board(self):
        """In the order of scoring."""
        plain, with_ditto = [], []
        for cells in HORIZONTAL + VERTICAL:
            tiles = [self.board[cell] for cell in cells]
            if all(tile.face_up and not tile.coined for tile in tiles):
                kinds = [t.kind for t in tiles if not (self.rules["ditto"] and t.kind == DITTO)]
                if len(kinds) >= 2 and len(set(kinds)) == 1:
                    (plain if len(kinds) == 3 else with_ditto).append(cells)
        return plain + with_ditto
