"""Players that learn, and how far a player can be beaten."""

from dataclasses import replace
from functools import partial

from analyzer.api.arguments import Cards, Counts, Number, Pairs, PathName, Player
from analyzer.api.checks import public
from analyzer.api.result import Result
from analyzer.common.errors import InputError
from analyzer.common.named import source
from analyzer.common.numbers import game_count, seed_number

# `learn` plays this many times the games of a master's first use.
_LONGER = 4


@public
def learn(
    game: PathName,
    *,
    players: Counts = None,
    strategy: PathName | None = None,
    fresh: bool = False,
    opponent: Player | None = None,
    variant: str = "basic",
    set: Pairs = None,
    deck: Cards | None = None,
    handicap: Pairs = None,
    games: Number | None = None,
    learn_games: Number | None = None,
    seed: Number = 0,
    workers: Number | None = None,
    scheduler: str | None = None,
    out: PathName | None = None,
) -> Result:
    """Learn a player by self-play, or a reply to a strategy, and write it to player.npz.

    Args:
        game: "unchibasami", "three-line" or your own "FILE.py".
        players: How many play. Default: 4.
        strategy: A "FILE.npz" to go on from. Default: the shipped master, or the starting network.
        fresh: Start from nothing.
        opponent: Any strategy, to learn a reply to. Default: self-play.
        variant: A named set of rules, or a list of options such as "doubles=1,toilets=0".
        set: Options on top of the variant, such as {"doubles": 1}.
        deck: Your own Unchibasami cards: a file or a DataFrame.
        handicap: For the opponent, or for "master", who is the learner.
        games: To learn from. Default: 2M, or 48k for Three-Line.
        learn_games: How many games an opposing master learns from, where none is stored.
        seed: The same arguments and seed give the same player.
        workers: Cores to learn on. Default: all.
        scheduler: The address of a Dask cluster to play on, or "local" to start one.
        out: Where the run is kept. Default: a folder under runs/.

    Returns:
        A Result whose `document["player"]` is the file's path, with the tables `curve` and
        `against`.

    Example:
        >>> result = analyzer.learn("unchibasami", players=2, opponent="casual", games=2000)
        >>> player = result.document["player"]
    """
    from analyzer.api.runner import RunOptions
    from analyzer.inputs.strategy_files import find_strategy
    from analyzer.inputs.table_spec import read_table
    from analyzer.model.strategy import MASTER
    from analyzer.studies import learn as study

    table = read_table(
        game, variant, set, deck, None, handicap, False, players, learn_games=learn_games
    )
    played = table.game
    learning = played.require(played.learning, "player that learns")
    start = find_strategy(played, MASTER if strategy is None else str(strategy))
    if start.network is None and start != played.master:
        raise InputError(f"learning goes on from a FILE.npz, not from {start.name}.")
    if fresh and start.network:
        raise InputError("give --fresh or --strategy, not both.")
    fresh = fresh or not (start.network or learning.has_start)
    learner = replace(start, name=MASTER)
    rival = learner if opponent is None else find_strategy(played, source(opponent))
    seats = table.players or played.usual_players
    setup = replace(table, strategies=(learner, *[rival] * (seats - 1))).setup()
    usual = learning.games_at(setup.rules, learning.first_use_games * _LONGER)
    count, seeded, is_reply = (
        game_count(games, default=usual),
        seed_number(seed),
        opponent is not None,
    )
    play = partial(study.learn, setup, table.rules_name, is_reply, fresh, count, seeded)
    arguments = {"games": count, "fresh": fresh, "reply": is_reply}
    run_options = RunOptions(workers, scheduler, out, default_name="learn")
    return run_options.perform(play, "learn", seeded, [setup], arguments)


@public
def exploit(
    game: PathName,
    *,
    strategy: Player | None = None,
    players: Counts = None,
    variant: str = "basic",
    set: Pairs = None,
    deck: Cards | None = None,
    games: Number | None = None,
    precision: Number | None = None,
    search_games: Number | None = None,
    learn_games: Number | None = None,
    seed: Number = 0,
    workers: Number | None = None,
    scheduler: str | None = None,
    out: PathName | None = None,
) -> Result:
    """Say how much one attacker can gain at a table of a strategy, by the best of several attacks.

    Args:
        game: "unchibasami", "three-line" or your own "FILE.py".
        strategy: The one to attack. Default: the expert.
        players: How many play. Default: 4.
        variant: A named set of rules, or a list of options such as "doubles=1,toilets=0".
        set: Options on top of the variant, such as {"doubles": 1}.
        deck: Your own Unchibasami cards: a file or a DataFrame.
        games: For each measurement. Default: 200k, or 24k for Three-Line.
        precision: In place of `games`: play enough to know win shares to this, such as "0.2%".
        search_games: The same for the attack by search, which is slow. 0 leaves it out. Default:
            `games`, up to a few minutes of one core.
        learn_games: How many games each reply learns from, as does a master that is not stored.
        seed: The same arguments and seed give the same numbers.
        workers: Cores to play on. Default: all.
        scheduler: The address of a Dask cluster to play on, or "local" to start one.
        out: A folder to keep the run in, with its tables, charts and page. A run resumes from it.

    Returns:
        A Result whose `document["gain"]` is in win share, or in points for a game that is played
        for them, with the table `attacks`. It is a lower bound, unless `document["exact"]`.

    Example:
        >>> result = analyzer.exploit("unchibasami", players=2, games=100, learn_games=2000)
        >>> gain = result.document["gain"]["mean"]
    """
    from analyzer.api.runner import RunOptions
    from analyzer.common.numbers import games_or_zero, run_size
    from analyzer.inputs.table_spec import read_table
    from analyzer.studies import exploit as study

    table = read_table(game, variant, set, deck, strategy, players=players, learn_games=learn_games)
    setup = replace(table, strategies=table.strategies or (table.game.expert,)).setup()
    count, seeded = run_size(games, precision, table.game.report_games), seed_number(seed)
    searched = min(count, study.usual_search_games(setup))
    if search_games is not None:
        searched = games_or_zero(search_games, "--search-games")
    play = partial(study.exploit, setup, table.rules_name, count, searched, seeded)
    arguments = {"learn_games": setup.learn_games}
    return RunOptions(workers, scheduler, out).perform(play, "exploit", seeded, [setup], arguments)
