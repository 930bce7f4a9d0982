"""A Setup: one checked description of a table, with its game, rules, deck and line-up."""

import json
from collections.abc import Mapping
from dataclasses import dataclass, fields, replace
from functools import cached_property, lru_cache
from itertools import permutations
from typing import Any, NamedTuple

from analyzer.common.errors import InputError
from analyzer.common.text import command_line
from analyzer.model.figures import Counted
from analyzer.model.game import Game
from analyzer.model.options import Options, as_typed, name_options
from analyzer.model.rules import Limits, Rules
from analyzer.model.strategy import MASTER, NOVICE, Code, Network, Strategy
from analyzer.model.trust import Check
from analyzer.model.turns import turns_in
from kernels.compiler.records import Record
from kernels.compiler.user_players import Observation

_HURRIED_SHARE = 0.4  # of the usual lesson


class Match(NamedTuple):
    """A match's format: how many games it has, and what decides it."""

    games: int
    by: str  # points or wins


@dataclass(frozen=True)
class Setup:
    """A table: a game, its rules and deck, and who plays. One that cannot be played is refused."""

    game: Game
    options: Options  # resolved
    deck: Any
    lineup: tuple[Strategy, ...]
    fixed_seats: bool = False
    match: Match | None = None
    learn_games: int | None = None  # for a master that is not stored. None is the game's usual.
    pace: float | None = None  # in seconds for a decision. None is the game's assumed one.
    learn_seed: int = 0
    is_rough: bool = False  # One unchecked master will do, as no result is shown of it.
    is_hurried: bool = False  # Masters that have a starting network get a short lesson.

    def __post_init__(self) -> None:
        _checked_limits(self.game, self.rules)
        if self.match and not self.game.fair_share(self.players):
            raise InputError(
                f"a match ranks single players, and in {self.game.title} they play alone, together "
                "or in teams. Leave out --match."
            )
        for each in self.lineup:
            if each.network:
                self._refuse_other_table(each, each.network.learned_for)

    def _refuse_other_table(self, player: Strategy, learned_for: Mapping[str, Any]) -> None:
        origin, name = self.game.origin, self.game.name
        if learned_for.get("shape") != origin.shape_at(self.rules):
            raise InputError(
                f"{player.name} was learned for other fields, ranges, moves or players than "
                f"{name} has here, so its weights mean nothing at this table."
            )
        is_solution_file = player.is_solved and player.typed.lower().endswith(".npz")
        if is_solution_file and learned_for.get("version") != origin.version_at(self.rules):
            raise InputError(f"{player.name} solves other rules than {name} has here.")

    @property
    def observation(self) -> Observation | None:
        """What a user's own strategy is shown of the game."""
        return self.game.origin.observation_at(self.rules) or self.game.kernel.observation

    def refuse_flawed_rules(self) -> None:
        """Raise an InputError if a short check finds a mistake in the game's file."""
        if flaw := self.game.origin.flaw_at(self.rules):
            table = self.one_among(*[self.game.strategies["random"]] * 2)
            raise InputError(f"{flaw.message} To see it: {table.replay_command(0, flaw.game)}")

    def require_rivals(self, purpose: str) -> None:
        """Refuse a table with no rivals, for something that sets players against each other."""
        if not self.game.has_rivals(self.players):
            ranking = "--vary", "strategy=random,novice,casual,expert,master"
            words = "analyzer", "sweep", self.game.typed, *ranking, "--players", self.players
            raise InputError(
                f"{purpose} by how they do against each other, and in {self.game.title} they play "
                f"{'alone' if self.players == 1 else 'together'}. This shows how well each kind of "
                f"player does: {command_line(*words, *self.rule_arguments())}"
            )

    @property
    def players(self) -> int:
        return len(self.lineup)

    @cached_property
    def rules(self) -> Rules:
        return Rules(self.options, self.deck, tuple(each.handicap for each in self.lineup))

    @property
    def limits(self) -> Limits:
        return _checked_limits(self.game, self.rules)

    @cached_property
    def counted(self) -> Counted:
        return self.game.counted(self.rules)

    @property
    def seconds_per_decision(self) -> float:
        return self.pace or self.game.pace

    @property
    def has_no_luck(self) -> bool:
        """Whether the game has no chance and nothing hidden, so that best play has one result."""
        return self.game.origin.has_no_luck_at(self.rules)

    @cached_property
    def repeats(self) -> bool:
        """Whether each seating has only one game, as neither the rules nor any bot uses chance."""
        players = (each.player for each in self.strategies)
        is_fixed = all(isinstance(each, Code) and "chance" not in each.words for each in players)
        return is_fixed and self.has_no_luck

    @property
    def lesson_games(self) -> int | None:
        """The fixed length of its masters' lessons, if they have one."""
        learning = self.game.learning
        if self.learn_games is None and self.is_hurried and learning and learning.has_start:
            return int(learning.first_use_games * _HURRIED_SHARE)
        return self.learn_games

    @property
    def has_masters(self) -> bool:
        return any(each.is_master for each in self.lineup)

    @property
    def _networks(self) -> list[Network]:
        return [found for each in self.strategies if (found := (each.inner or each).network)]

    @property
    def master_count(self) -> int:
        """How many masters take turns at this table, once it has them. It is 1 with none."""
        return 1 + max((len(each.others) for each in self._networks), default=0)

    @property
    def check(self) -> Check | None:
        """What the check of this table's masters found, once it has them.

        Bots that repeat one game prove as little as a weak master does.
        """
        checks = (each.check for each in self._networks if each.check)
        return next(checks, Check("weak") if self.repeats else None)

    def with_master(self, turn: int) -> "Setup":
        """The same table, with only the one of its masters that has this turn."""
        return replace(self, lineup=tuple(each.with_master(turn) for each in self.lineup))

    def in_game(self, number: int) -> "Setup":
        """The same table, with only the one of its masters that plays the game of this number."""
        [(turn, _)] = turns_in(range(number, number + 1))
        return self.with_master(turn) if self.master_count > 1 else self

    @cached_property
    def self_play(self) -> "Setup":
        """The table at which this one's master learns. Who sits where makes no difference."""
        handicaps = sorted(self.rules.real_handicaps, key=lambda each: sorted(each.items()))
        lineup = tuple(replace(self.game.master, handicap=each) for each in handicaps)
        return replace(self, lineup=lineup, fixed_seats=False, match=None, pace=None)

    @property
    def usual_table(self) -> "Setup | None":
        """This table under its file's default rules, if those differ and can be played."""
        if not (self.game.origin.carry_over and self.changed_options):
            return None
        try:
            usual = replace(self, options=self.game.resolve(self.game.defaults, self.deck))
            return None if self.game.origin.flaw_at(usual.rules) else usual
        except InputError:
            return None

    @cached_property
    def learned_for(self) -> dict[str, Any]:
        """The JSON by which a player file records the table that it was trained for.

        An option is listed only where it is changed.
        """
        table = {
            "game": self.game.name,
            "players": self.players,
            "rules": self.changed_options,
            "cards": self.deck and self.deck.records(),
            "handicaps": [dict(each.handicap) for each in self.self_play.lineup if each.handicap],
        }
        if shape := self.game.origin.shape_at(self.rules):
            table |= {"shape": shape, "version": self.game.origin.version_at(self.rules)}
        return json.loads(json.dumps(table))

    def with_network(self, network: Network) -> "Setup":
        """The same table, with this network for its masters."""
        lineup = (
            replace(each, network=network) if each.is_master else each for each in self.lineup
        )
        return replace(self, lineup=tuple(lineup))

    def adapted(self) -> "Setup":
        """The same table, with masters in the experts' seats. They keep the experts' name."""
        expert, master = self.game.expert, self.game.master
        lineup = (
            replace(master, name=each.name, handicap=each.handicap)
            if replace(each, handicap=expert.handicap) == expert
            else each
            for each in self.lineup
        )
        return replace(self, lineup=tuple(lineup))

    def is_default(self, key: str) -> bool:
        """Whether an option has its default, or the value that its default resolves to."""
        if self.options[key] == self._defaults[key]:
            return True
        reset = self.game.resolve(self.options.set(key, self._defaults[key]), self.deck)
        return reset[key] == self.options[key]

    @cached_property
    def _defaults(self) -> Options:
        return self.game.defaults_on(self.deck)

    @property
    def changed_options(self) -> dict[str, Any]:
        return {key: value for key, value in self.options.items() if not self.is_default(key)}

    @property
    def packed_rules(self) -> Record:
        packed = _packed_rules(self.game, self.rules)
        if any(each.remembers for each in self._networks):
            packed = packed.copy()
            packed.remembers = True
        return packed

    @cached_property
    def strategies(self) -> tuple[Strategy, ...]:
        return tuple(dict.fromkeys(self.lineup))

    @cached_property
    def seat_orders(self) -> tuple[tuple[int, ...], ...]:
        """Indices into `strategies`, by seat. Game K uses order K modulo their number."""
        given = tuple(map(self.strategies.index, self.lineup))
        return (given,) if self.fixed_seats else _distinct_orders(given)

    def __reduce__(self) -> tuple[type["Setup"], tuple[Any, ...]]:
        """Pickle it without what is cached."""
        return Setup, tuple(getattr(self, each.name) for each in fields(self))

    def plays_like(self, other: "Setup") -> bool:
        """Whether the two must give the same games, however their rules were written."""
        same_rules = self.packed_rules.tobytes() == other.packed_rules.tobytes()
        return same_rules and replace(self, options=other.options, deck=other.deck) == other

    def varied(self, variant: Options) -> "Setup":
        """The same table, with a variant on top of its rules."""
        return replace(self, options=self.game.resolve(self.options | variant, self.deck))

    def one_among(self, strategy: Strategy, opponent: Strategy) -> "Setup":
        """The same rules, with one player of a strategy taking each seat in turn."""
        lineup = (strategy, *[opponent] * (self.players - 1))
        return replace(self, lineup=lineup, fixed_seats=False)

    @property
    def shows_skill(self) -> bool:
        """Whether skill is measured unasked. Among plain players, no master is learned for that."""
        roster = self.game.roster
        return roster is not None and (self.has_masters or not self.game.expert.is_master)

    def skill_table(self) -> "Setup":
        """One expert among novices, whose win share gives `skill_edge`."""
        self.game.require(self.game.roster, "hand-written players to measure skill by")
        return self.one_among(self.game.expert, self.game.strategies[NOVICE])

    @property
    def kernel_players(self) -> tuple[str | Code, ...]:
        """The code that plays each seat, and any that a search plays out with."""
        return tuple(
            one.kernel_player for each in self.lineup for one in (each, each.inner or each)
        )

    def seated(self, game_number: int) -> list[Strategy]:
        """The strategy in each seat, in this game."""
        order = self.seat_orders[game_number % len(self.seat_orders)]
        return [self.strategies[index] for index in order]

    def rule_arguments(self, as_variant: bool = False) -> list[str]:
        """The flags that give these rules, this deck and these handicaps."""
        words = ["--deck", self.deck.path] if self.deck and self.deck.path else []
        if as_variant and self.changed_options:
            words += ["--variant", name_options(self.changed_options.items())]
        else:
            for key, value in self.changed_options.items():
                words += ["--set", f"{key}={as_typed(value)}"]
        for strategy in self.strategies:
            for key, value in strategy.handicap.items():
                words += ["--handicap", f"{strategy.typed or strategy.name}:{key}={value}"]
        return words

    def learning_arguments(self) -> list[str]:
        """The flags that give these masters."""
        words = [] if self.lesson_games is None else ["--learn-games", str(self.lesson_games)]
        return [*words, "--learn-seed", str(self.learn_seed)] if self.learn_seed else words

    def command(self, name: str, *more: object) -> str:
        """The command line for this table, with any further words after the game."""
        # In `compare`, --set would undo the variants, and --variant is what they start from.
        rules = self.rule_arguments(as_variant=name == "compare")
        words = ["analyzer", name, self.game.typed, *map(str, more), *rules]
        if len(self.strategies) == 1:
            words += ["--players", str(self.players)]
        for strategy in self.lineup if len(self.strategies) > 1 else self.strategies:
            words += ["--strategy", strategy.typed]
        if self.fixed_seats:
            words.append("--fixed-seats")
        if any(each.player == MASTER for each in self.lineup):
            words += self.learning_arguments()
        if self.pace:
            words += ["--pace", f"{self.pace:.15g}"]
        return command_line(*words)

    def replay_command(self, seed: int, game_number: int) -> str:
        """Write the command that tells one game of a run at this table."""
        mixed = len(self.strategies) > 1
        table = replace(self, lineup=tuple(self.seated(game_number)), fixed_seats=mixed, pace=None)
        return table.command("replay", "--game", game_number, "--seed", seed)


@dataclass(frozen=True)
class Lesson:
    """The settings of one training run, which wholly decide what is learned.

    It is by self-play, or with `is_reply` the line-up's first learns to beat the others.
    """

    label: str  # tells it from the run's other lessons at this table
    setup: Setup
    games: int | None  # None goes on until it stops improving, up to the game's limit.
    start: Network | None  # None is from nothing.
    is_reply: bool = False
    seed: int = 0
    pause: int | None = None  # For a learning curve: the network as it is after this many games.
    # Other rules of the file, whose master of this label and seed the teacher gives as `start`.
    start_table: Setup | None = None
    # It only adapts a start, or looks for a plan that those miss. It goes on only for large gains.
    is_brief: bool = False

    @property
    def stops_short(self) -> bool:
        """Whether a later lesson goes on from its pause, even if the last batch has been played."""
        return self.pause not in (None, self.games)


# A study may play thousands of line-ups on the same rules, so these two are shared.


@lru_cache(maxsize=256)
def _checked_limits(game: Game, rules: Rules) -> Limits:
    limits = game.limits(rules)
    needs = limits._asdict() | {"players": rules.players}
    for size, room in game.kernel.capacity._asdict().items():
        if needs[size] > room:
            raise InputError(
                f"these rules need room for {needs[size]} {size}, and {game.title} has {room}."
            )
    return limits


@lru_cache(maxsize=256)
def _packed_rules(game: Game, rules: Rules) -> Record:
    return game.pack_rules(rules)


@lru_cache(maxsize=256)
def _distinct_orders(given: tuple[int, ...]) -> tuple[tuple[int, ...], ...]:
    """List the ways to seat a line-up. Rotations are together, so a short run shares seats out."""
    turns = range(len(given))
    rotated = (order[turn:] + order[:turn] for order in permutations(given) for turn in turns)
    return tuple(dict.fromkeys(rotated))
