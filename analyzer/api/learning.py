"""Players that learn, and how far a player can be beaten."""

from dataclasses import replace
from functools import partial

from analyzer.api import groups
from analyzer.api.arguments import Argument, OnOff, Unparsed, optional, switch
from analyzer.api.forms import Number, PathName, StrategySource
from analyzer.api.public import public
from analyzer.common.errors import InputError
from analyzer.common.named import source
from analyzer.common.numbers import games_or_zero
from analyzer.model.result_data import ResultData

# `learn` plays this many times the games of a master's first use.
_LONGER = 4


class LearnArguments(
    groups.GameRules,
    groups.PlayerCount,
    groups.Handicaps,
    groups.Size,
    groups.KeptRunning,
    without=("precision",),
):
    strategy: Unparsed[PathName | None] = Argument(
        "FILE.npz", "A player file to go on from. Default: the master, or the starting network."
    )
    fresh: OnOff = switch("Start from nothing.")
    opponent: Unparsed[StrategySource | None] = Argument(
        "NAME", "A strategy to learn a reply to. Default: self-play."
    )
    players = groups.PlayerCount.players.meaning("How many play. Default: 4.")
    handicap = groups.Handicaps.handicap.meaning(
        "For the opponent, or for the learner, whose NAME is master. Repeatable."
    )
    games = groups.Size.games.meaning(
        "How many games to learn from. Default: 2M, or 48k for Three-Line."
    )


@public(LearnArguments)
def learn(given: LearnArguments) -> ResultData:
    """Learn a player by self-play, or a reply to a strategy, and write it to player.npz.

    Returns:
        A Result whose `document["player"]` is the file's path, with the tables `curve` and
        `against`.

    Example:
        >>> result = analyzer.learn("unchibasami", players=2, opponent="casual", games=2000)
        >>> player = result.document["player"]
    """
    from analyzer.api.runner import perform
    from analyzer.inputs.strategy_files import find_strategy
    from analyzer.model.strategy import MASTER
    from analyzer.studies import learn as study

    table = given.table()
    game, is_reply = table.game, given.opponent is not None
    learning = game.require(game.learning, "player that learns")
    start = find_strategy(game, MASTER if given.strategy is None else str(given.strategy))
    if start.network is None and start != game.master:
        raise InputError(f"learning goes on from a FILE.npz, not from {start.name}.")
    if given.fresh and start.network:
        raise InputError("give --fresh or --strategy, not both.")
    fresh = given.fresh or not (start.network or learning.has_start)
    learner = replace(start, name=MASTER)
    rival = find_strategy(game, source(given.opponent)) if is_reply else learner
    seats = table.players or game.usual_players
    setup = replace(table, strategies=(learner, *[rival] * (seats - 1))).setup()
    games = given.game_count(learning.games_at(setup.rules, learning.first_use_games * _LONGER))
    play = partial(study.learn, setup, table.rules_name, is_reply, fresh, games, given.seed)
    arguments = {"games": games, "fresh": fresh, "reply": is_reply}
    return perform(given, "learn", play, given.seed, [setup], arguments, "learn")


class ExploitArguments(groups.GameRules, groups.PlayerCount, groups.Size, groups.Running):
    strategy: Unparsed[StrategySource | None] = Argument(
        "NAME", "The strategy to attack. Default: expert.", table_part="strategies"
    )
    search_games: Argument[Number | None, int | None] = Argument(
        "N",
        "How many games measure the attack by search, which is slow. 0 leaves it out. Default: "
        "`games`, up to a few minutes of one core.",
        optional(games_or_zero, "--search-games"),
    )
    players = LearnArguments.players
    games = groups.Size.games.meaning(
        "How many games measure each attack. Default: 200k, or 24k for Three-Line."
    )
    learn_games = groups.Size.learn_games.meaning(
        "How many games each reply learns from, as does a master that is not stored."
    )


@public(ExploitArguments)
def exploit(given: ExploitArguments) -> ResultData:
    """Say how much one attacker can gain at a table of a strategy, by the best of several attacks.

    Returns:
        A Result whose `document["gain"]` is in win share, or in points for a game that is played
        for them, with the table `attacks`. It is a lower bound, unless `document["exact"]`.

    Example:
        >>> result = analyzer.exploit("unchibasami", players=2, games=100, learn_games=2000)
        >>> gain = result.document["gain"]["mean"]
    """
    from analyzer.api.runner import perform
    from analyzer.studies import exploit as study

    table = given.table()
    setup = replace(table, strategies=table.strategies or (table.game.expert,)).setup()
    games, search_games = given.game_count(table.game.report_games), given.search_games
    if search_games is None:
        search_games = min(games, study.usual_search_games(setup))
    play = partial(study.exploit, setup, table.rules_name, games, search_games, given.seed)
    return perform(given, "exploit", play, given.seed, [setup], {"learn_games": setup.learn_games})
