"""Judging a game's balance, and mending it."""

from functools import partial

from analyzer.api.arguments import Cards, Counts, Number, Pairs, PathName, Players, Texts
from analyzer.api.checks import public
from analyzer.api.result import Result
from analyzer.common.errors import InputError, one_of
from analyzer.common.numbers import proportion, run_size, seed_number
from analyzer.common.text import listed, readable
from analyzer.games import GAMES
from analyzer.inputs.game_files import find_game


@public
def balance(
    game: PathName | None = None,
    *,
    players: Counts = None,
    variant: str = "basic",
    set: Pairs = None,
    deck: Cards | None = None,
    size: str = "default",
    margin: Number = 0.01,
    title: str | int | float | None = None,
    lang: str = "en",
    pace: Number | None = None,
    games: Number | None = None,
    precision: Number | None = None,
    learn_games: Number | None = None,
    seed: Number = 0,
    workers: Number | None = None,
    scheduler: str | None = None,
    out: PathName | None = None,
) -> Result:
    """Write one page on whether a game is fair, and whether its advanced rules do as claimed.

    Args:
        game: "unchibasami", "three-line" or your own "FILE.py". Default: both of ours.
        players: One count or several. Default: every count that the rulebook allows.
        variant: A named set of rules, or a list of options such as "doubles=1,toilets=0".
        set: Options on top of the variant, such as {"doubles": 1}.
        deck: Your own Unchibasami cards: a file or a DataFrame.
        size: "quick", "default" or "thorough".
        margin: The least change of a rate that matters.
        title: For the charts and the page.
        lang: The language of the summary, the page and its charts: "en" or "ja".
        pace: The seconds that one decision takes, for `minutes`. Default: an assumed pace.
        games: At each main table. Default: set by `size`, with more where a verdict needs them.
        precision: In place of `games`: play enough to know win shares to this, such as "0.2%".
        learn_games: How many games a master learns from, where none is stored. 0 learns nothing.
        seed: The same arguments and seed give the same numbers.
        workers: Cores to play on. Default: all.
        scheduler: The address of a Dask cluster to play on, or "local" to start one.
        out: Where the run is kept. Default: a folder under runs/.

    Returns:
        A Result with tables named GAME-metrics, GAME-claims and so on. The page is report.html in
        its `folder`.

    Example:
        >>> result = analyzer.balance("three-line", players=2, size="quick", games=100)
        >>> page = result.folder / "report.html"
    """
    from analyzer.api.runner import RunOptions
    from analyzer.inputs.table_spec import player_counts, read_table, share_out_rules
    from analyzer.model.strategy import MASTER
    from analyzer.studies.balance import plan, report
    from reports.language import LANGUAGES, speaking

    language = one_of(lang, LANGUAGES, "--lang")
    may_grow = games is None and precision is None
    effort, seeded = plan.SIZES[one_of(size, plan.SIZES, "--size")], seed_number(seed)
    least_change = proportion(margin, "--margin", 0.0001, 0.5)
    subjects, plans = [find_game(name) for name in (GAMES if game is None else [game])], []
    for subject, rules in zip(subjects, share_out_rules(subjects, variant, set), strict=True):
        cards = deck if game or subject.decks else None
        table = read_table(
            subject.typed, *rules, cards, subject.expert.name, learn_games=learn_games, pace=pace
        )
        tables = list(map(table.setup, player_counts(subject, players) or subject.usual_counts))
        count = run_size(games, precision, int(subject.report_games * effort.share))
        plans.append(plan.Plan(tables, effort, count, seeded, least_change, may_grow))
    setups = [
        table.one_among(strategy, each.game.expert)
        for each in plans
        for table in each.tables
        for strategy in each.game.strategies.values()
        if strategy.name != MASTER
    ]
    run_options = RunOptions(workers, scheduler, out, default_name="balance")
    play = partial(report.balance, plans, size, readable(title) if title else None)
    arguments = {"size": size, "margin": least_change}
    with speaking(language):
        return run_options.perform(play, "balance", seeded, setups, arguments)


@public
def suggest(
    game: PathName,
    *,
    target: Texts = None,
    vary: Pairs = None,
    players: Counts = None,
    strategy: Players = None,
    fixed_seats: bool = False,
    variant: str = "basic",
    set: Pairs = None,
    deck: Cards | None = None,
    handicap: Pairs = None,
    pace: Number | None = None,
    games: Number | None = None,
    precision: Number | None = None,
    learn_games: Number | None = None,
    seed: Number = 0,
    workers: Number | None = None,
    scheduler: str | None = None,
    out: PathName | None = None,
) -> Result:
    """Find the smallest change of rules, or the mildest handicap, that meets some targets.

    Args:
        game: "unchibasami", "three-line" or your own "FILE.py".
        target: One or several, such as "unfinished<0.05" or "comeback<baseline-0.05".
        vary: What may change: options by name, "options", "readings", "house", "cards", "pile",
            "specials" or "handicaps", or the values to try by key. Default: the options, or the
            handicaps for a target on a player's win share.
        players: One count or several, at all of which the targets must hold. Default: 4.
        strategy: A name, "FILE.toml", "FILE.npz", "FILE.py:NAME" or a function for all seats, or a
            list with one for each. Default: "casual".
        fixed_seats: Keep the line-up in order, instead of rotating it.
        variant: A named set of rules, or a list of options such as "doubles=1,toilets=0".
        set: Options on top of the variant, such as {"doubles": 1}.
        deck: Your own Unchibasami cards: a file or a DataFrame.
        handicap: Such as {"novice:lines_to_win": 2}.
        pace: The seconds that one decision takes, for `minutes`. Default: an assumed pace.
        games: To confirm each finalist. Default: 300k or more, or 36k for Three-Line.
        precision: In place of `games`: play enough to know win shares to this, such as "0.2%".
        learn_games: How many games a master learns from, where none is stored. 0 learns nothing.
        seed: The same arguments and seed give the same numbers.
        workers: Cores to play on. Default: all.
        scheduler: The address of a Dask cluster to play on, or "local" to start one.
        out: A folder to keep the run in, with its tables, charts and page. A run resumes from it.

    Returns:
        A Result whose `document` lists the `suggestions`, best first, with their figures in the
        table of that name.

    Example:
        >>> result = analyzer.suggest("three-line", target="unfinished<0.2", games=200)
        >>> sentence = result.document["suggestions"][0]["sentence"]
    """
    from analyzer.api.runner import RunOptions
    from analyzer.inputs.table_spec import player_counts, read_table
    from analyzer.model.options import as_typed
    from analyzer.studies.suggest import confirmation, space, targets

    table = read_table(
        game,
        variant,
        set,
        deck,
        strategy,
        handicap,
        fixed_seats,
        learn_games=learn_games,
        pace=pace,
    )
    tables = list(map(table.setup, player_counts(table.game, players))) or [table.setup()]
    goals = [goal for text in listed(target) for goal in targets.read_targets(text, tables)]
    if not goals:
        raise InputError(f"suggest needs a --target, such as {targets.EXAMPLE}.")
    varied = space.split_vary(vary)
    searched = space.read_space(varied, table, tables, goals)
    count, seeded = run_size(games, precision, table.game.report_games * 3 // 2), seed_number(seed)
    name = "suggest" if searched.changes_deck else ""
    may_grow = games is None and precision is None
    play = partial(confirmation.suggest, searched, goals, count, may_grow, seeded)
    typed = [key if given is None else f"{key}={as_typed(given)}" for key, given in varied]
    arguments = {"targets": [goal.text for goal in goals], "vary": typed}
    run_options = RunOptions(workers, scheduler, out, default_name=name)
    return run_options.perform(play, "suggest", seeded, tables, arguments)
