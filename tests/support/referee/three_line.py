"""Three-Line. The board has a tile for each cell that exists."""

from collections import Counter
from dataclasses import dataclass
from itertools import count

from tests.support.referee import Verdict, leaders

DITTO, BALL = 25, 26


@dataclass
class Tile:
    kind: int
    face_up: bool = False
    coined: bool = False


def play(deal, rules, handicaps, choose):
    return Referee(deal, rules, handicaps, choose).play()


def in_row_or_column(cell, other):
    return cell // 9 == other // 9 or cell % 9 == other % 9


def whole_set(rules):
    """How many tiles there are of each kind."""
    tiles = Counter(dict.fromkeys(range(rules["kinds"]), rules["copies"]))
    tiles.update({DITTO: rules["dittos"], BALL: rules["balls"]})
    if rules["kinds"] == 25:
        tiles.update(range(rules["rows"] * rules["columns"] - tiles.total()))
    return tiles


def places_for_lines(rules):
    """In the order of scoring."""
    rows, columns = range(rules["rows"]), range(rules["columns"])
    directions = [(0, 1), (1, 0), (1, 1), (1, -1)] if rules["diagonals"] else [(0, 1), (1, 0)]
    runs = [
        [(row + down * step, column + right * step) for step in range(rules["line_length"])]
        for down, right in directions
        for row in rows
        for column in columns
    ]
    return [
        [9 * row + column for row, column in run]
        for run in runs
        if all(row in rows and column in columns for row, column in run)
    ]


class Referee:
    def __init__(self, deal, rules, handicaps, choose):
        self.rules, self.choose = rules, choose
        rows, columns = rules["rows"], rules["columns"]
        dealt = {cell: kind for cell, kind in enumerate(deal["board"]) if kind is not None}
        assert list(dealt) == [9 * row + column for row in range(rows) for column in range(columns)]
        assert Counter(dealt.values()) <= whole_set(rules)
        self.board = {cell: Tile(kind) for cell, kind in dealt.items()}
        self.places = places_for_lines(rules)
        if rules["opening"] == "nine":
            for row in (0, rows // 2, rows - 1):
                for column in (0, columns // 2, columns - 1):
                    self.board[9 * row + column].face_up = True
        self.own_rules = [rules | handicap for handicap in handicaps]
        self.lines = [0] * len(handicaps)
        self.standings = [self.standing()]
        self.decisions = 0
        self.made = []  # each line's seat, whether it has a Ditto, and whether a warp came first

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
        return [cell for cell, tile in self.board.items() if not tile.face_up]

    def uncoined(self):
        return [cell for cell, tile in self.board.items() if not tile.coined]

    def ask(self, seat, phase, legal):
        self.decisions += 1
        return self.choose(seat, phase, legal)

    def act(self, seat):
        cell = self.ask(seat, "flip", self.face_down())
        self.board[cell].face_up = True
        flipped = cell
        if self.rules["ball"] and self.board[cell].kind == BALL:
            cell = self.move(seat, "warp", cell, self.uncoined())
        warped = cell != flipped
        if self.rules["mover"] == "any_face_up":
            cell = self.ask(seat, "pick", [at for at in self.uncoined() if self.board[at].face_up])
        self.move(seat, "swap", cell, [at for at in self.uncoined() if in_row_or_column(cell, at)])
        while not self.has_won(seat) and (lines := self.lines_on_board()):
            for cell in lines[0]:
                self.board[cell].coined = True
            self.lines[seat] += 1
            self.made.append((seat, any(map(self.is_wild, lines[0])), warped))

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
        lines = [cells for cells in self.places if self.is_line(cells)]
        return sorted(lines, key=lambda cells: any(map(self.is_wild, cells)))

    def is_wild(self, cell):
        return self.rules["ditto"] and self.board[cell].kind == DITTO

    def is_line(self, cells):
        """Whether these tiles would make one, wherever they lie."""
        if not all(self.board[cell].face_up and not self.board[cell].coined for cell in cells):
            return False
        kinds = [self.board[cell].kind for cell in cells if not self.is_wild(cell)]
        return len(kinds) >= len(cells) - 1 and len(set(kinds)) == 1
