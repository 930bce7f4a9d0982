"""Studying the players: how they rank, what they do, and making or attacking them."""

from dataclasses import replace
from functools import partial

from analyzer.api import groups
from analyzer.api.arguments import Argument, Unparsed, optional, switch
from analyzer.api.forms import Number, PathName, StrategySource, StrategySources, Texts
from analyzer.api.public import public
from analyzer.common.errors import InputError
from analyzer.common.numbers import game_count, whole_number
from analyzer.common.text import listed
from analyzer.common.text_files import sources
from analyzer.model.result_data import ResultData

# A study of many tables divides the game's usual number of games by one of these at each.
_TENTH = 10
_TUNING_SHARE = 250
# `learn` plays this many times the games of a master's first use.
_LONGER = 4


class ManyTables(groups.GameRules, groups.PlayerCount, groups.Size, groups.Running):
    """What `tournament` and `advise` share."""

    games = groups.Size.games.meaning(
        "How many games to play at each table. Default: 100k, or 10k for Three-Line."
    )


class TournamentArguments(ManyTables):
    strategy: Unparsed[StrategySources] = Argument(
        "NAME", "An entrant. Repeatable. Default: all but search and master."
    )


@public(TournamentArguments)
def tournament(given: TournamentArguments) -> ResultData:
    """Play every strategy among every other, and say whether one dominates.

    Returns:
        A Result with the tables `pairs` and `ratings`, and at two players `equilibrium`.

    Example:
        >>> result = analyzer.tournament("unchibasami", players=2, games=1000)
        >>> ratings = result.tables["ratings"]
    """
    from analyzer.api.runner import perform
    from analyzer.studies import tournament as study

    table = given.table(strategies=dict.fromkeys(sources(given.strategy)))
    entrants = table.strategies or study.default_entrants(table.game)
    if len(entrants) < 2:
        raise InputError("a tournament needs two or more different strategies.")
    one_each = table.players is None and len(table.strategies) in table.game.players
    setup = replace(table, strategies=()).setup(len(entrants) if one_each else None)
    setup.require_rivals("a tournament ranks strategies")
    games = given.game_count(table.game.default_games // _TENTH)
    play = partial(study.tournament, setup, table.rules_name, entrants, games, given.seed)
    setups = [setup.one_among(entrant, entrant) for entrant in entrants]
    return perform(given, "tournament", play, given.seed, setups)


class AdviseArguments(ManyTables):
    strategy: Unparsed[StrategySources] = Argument(
        "NAME",
        "The strategy whose play is shown, and any second to set beside it. Default: expert.",
        table_part="strategies",
    )
    opponent: Unparsed[StrategySource | None] = Argument(
        "NAME", "The strategy in the other seats. Default: the same, or the second of two."
    )
    players = groups.PlayerCount.players.meaning("How many play. Default: 4.")


@public(AdviseArguments)
def advise(given: AdviseArguments) -> ResultData:
    """Show what a strategy does, how that pays, and where another strategy differs most.

    Returns:
        A Result with the table `habits`. A built-in game adds `choices`, and a second strategy or
        another opponent adds `differences`.

    Example:
        >>> result = analyzer.advise("unchibasami", players=3, opponent="casual", games=1000)
        >>> habits = result.tables["habits"]
    """
    from analyzer.api.runner import perform
    from analyzer.inputs.strategy_files import find_strategy
    from analyzer.studies import advise as study

    table = given.table()
    table.game.require(table.game.event_rates or table.game.kernel.cell, "events to count")
    if len(table.strategies) > 2:
        raise InputError("advise takes one --strategy or two. `tournament` takes more.")
    one, *second = table.strategies or [table.game.expert]
    rival = [one, *second][-1]
    if given.opponent is not None:
        rival = find_strategy(table.game, given.opponent)
    setup = replace(table, strategies=(one,)).setup().one_among(one, rival)
    other = next((each for each in (*second, rival) if each != one), None)
    games = given.game_count(table.game.default_games // _TENTH)
    play = partial(study.advise, setup, other, table.rules_name, games, given.seed)
    setups = [setup, *(setup.one_among(each, rival) for each in second)]
    return perform(given, "advise", play, given.seed, setups)


class TuneArguments(
    groups.PlayerCounts, groups.GameRules, groups.Size, groups.Running, without=("precision",)
):
    strategy: Unparsed[PathName | None] = Argument(
        "NAME", "The weights to start from: a style or FILE.toml. Default: expert."
    )
    fresh: Argument[bool, bool] = switch(
        "Start from the rough weights that the shipped fit began at."
    )
    opponent: Unparsed[StrategySources] = Argument(
        "NAME", 'A strategy to fit against, or "itself" for self-play. Repeatable. Default: expert.'
    )
    variant: Unparsed[Texts] = Argument(
        "NAME", "The rules to fit to. Repeatable, for one fit to them all. Default: basic."
    )
    generations: Argument[Number, int] = Argument(
        "G",
        "How many generations of 24 candidates to try.",
        lambda value: whole_number(value, "--generations", 1, 100_000),
        default=60,
    )
    players = groups.PlayerCounts.players.meaning("How many play. Repeatable. Default: 4.")
    games = groups.Size.games.meaning(
        "How many games each candidate plays at each table. Default: 4k, or 400 for Three-Line."
    )


@public(TuneArguments)
def tune(given: TuneArguments) -> ResultData:
    """Fit the expert's weights to some tables. --out writes weights.toml, for --strategy.

    Returns:
        A Result with the tables `gains`, `weights` and `progress`, and weights.toml in `files`.

    Example:
        >>> result = analyzer.tune("unchibasami", opponent="casual", generations=2, games=50)
        >>> text = result.files["weights.toml"]
    """
    from analyzer.api.runner import perform
    from analyzer.inputs.strategy_files import find_strategy
    from analyzer.inputs.table_spec import player_count
    from analyzer.studies import tune as study

    specs = [given.table(variant=each) for each in listed(given.variant) or ["basic"]]
    game, expert = specs[0].game, specs[0].game.expert
    start = expert if given.strategy is None else find_strategy(game, given.strategy)
    game.require(expert.weights or None, "hand-written expert to tune. Use `learn`")
    if not start.weights or start.budget:
        raise InputError(
            f"{start.name} has no weights to tune. Tune {expert.name}, a style or a FILE.toml."
        )
    rivals = [
        None if name == study.ITSELF else find_strategy(game, name)
        for name in sources(given.opponent) or [expert.name]
    ]
    tables = [
        study.Matchup(spec.rules_name, spec.setup(player_count(game, seats)), rival)
        for spec in specs
        for seats in listed(given.players) or [str(game.usual_players)]
        for rival in rivals
    ]
    if given.fresh:
        start = study.fresh_start(game, start)
    games = given.game_count(game.default_games // _TUNING_SHARE)
    play = partial(study.tune, start, tables, given.generations, games, given.seed)
    setups = [table.seat(start, start) for table in tables]
    return perform(given, "tune", play, given.seed, setups, {"games": games})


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
    fresh: Argument[bool, bool] = switch("Start from nothing.")
    opponent: Unparsed[StrategySource | None] = Argument(
        "NAME", "A strategy to learn a reply to. Default: self-play."
    )
    players = AdviseArguments.players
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
    start = find_strategy(game, MASTER if given.strategy is None else given.strategy)
    if start.network is None and start != game.master:
        raise InputError(f"learning goes on from a FILE.npz, not from {start.name}.")
    if start.is_solved:
        raise InputError(f"{start.name} is solved, so it has no network to go on from.")
    if given.fresh and start.network:
        raise InputError("give --fresh or --strategy, not both.")
    fresh = given.fresh or not (start.network or learning.has_start)
    learner = replace(start, name=MASTER)
    rival = find_strategy(game, given.opponent) if is_reply else learner
    seats = table.players or game.usual_players
    if is_reply and seats == 1:
        raise InputError("--opponent fills the other seats, and a game for one has none.")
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
        optional(game_count, "--search-games", 0),
    )
    players = AdviseArguments.players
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
