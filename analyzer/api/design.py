"""Judging a game's balance, and mending it."""

from dataclasses import replace
from functools import partial

from analyzer.api import groups
from analyzer.api.arguments import Argument, Unparsed, positional
from analyzer.api.forms import Number, Pairs, PathName, Texts
from analyzer.api.public import public
from analyzer.common.errors import InputError, one_of
from analyzer.common.numbers import proportion
from analyzer.common.text import listed
from analyzer.games import GAMES
from analyzer.inputs.game_files import find_game
from analyzer.model.result_data import ResultData
from reports.language import ENGLISH, LANGUAGES, speaking


class BalanceArguments(
    groups.PlayerCounts,
    groups.GameRules,
    groups.Title,
    groups.Pace,
    groups.Size,
    groups.KeptRunning,
):
    game: Unparsed[PathName | None] = positional(
        "GAME", f"{groups.GameRules.game.help} Default: both of ours.", kw_only=False, default=None
    )
    size: Unparsed[str] = Argument(
        "SIZE", "How much to play: quick, default or thorough.", default="default"
    )
    margin: Argument[Number, float] = Argument(
        "P",
        "The least change of a rate that matters, such as 0.02 or 2%.",
        lambda value: proportion(value, "--margin", 0.0001, 0.5),
        default=0.01,
    )
    lang: Argument[str, str] = Argument(
        "|".join(LANGUAGES),
        f"The language of the summary, the page and its charts: {' or '.join(LANGUAGES)}.",
        lambda value: one_of(value, LANGUAGES, "--lang"),
        default=ENGLISH,
    )
    games = groups.Size.games.meaning(
        "How many games to play at each main table. Default: set by `size`."
    )


@public(BalanceArguments)
def balance(given: BalanceArguments) -> ResultData:
    """Write one page on whether a game is fair, and whether its advanced rules do as claimed.

    Returns:
        A Result with tables named GAME-metrics, GAME-claims and so on. The page is report.html in
        its `folder`.

    Example:
        >>> result = analyzer.balance("three-line", players=2, size="quick", games=100)
        >>> page = result.folder / "report.html"
    """
    from analyzer.api.runner import perform
    from analyzer.inputs.shipped_masters import shipped_master
    from analyzer.inputs.table_spec import player_counts, share_out_rules
    from analyzer.model.strategy import MASTER
    from analyzer.studies.balance import plan, report

    size, plans = one_of(given.size, plan.SIZES, "--size"), []
    games = [find_game(name) for name in (GAMES if given.game is None else [given.game])]
    rules = share_out_rules(games, given.variant, given.set)
    for game, (variant, settings) in zip(games, rules, strict=True):
        table = given.table(
            game_name=game.typed,
            variant=variant,
            settings=settings,
            deck=given.deck if given.game or game.decks else None,
            strategies=game.expert.name,
        )
        sizes = player_counts(game, given.players) or game.usual_counts
        # A solo table has other questions than those with rivals, and is reported on by itself.
        tables = list(map(table.setup, list(filter(game.has_rivals, sizes)) or sizes))
        if size == plan.QUICK:
            tables = [replace(each, is_hurried=not shipped_master(each)) for each in tables]
        asked = given.game_count(0) or None, bool(given.players)
        plans.append(plan.Plan(tables, size, given.seed, given.margin, *asked))
    setups = [
        table.one_among(strategy, each.game.expert)
        for each in plans
        for table in each.tables
        for strategy in each.game.strategies.values()
        # These are the players that stored reports list.
        if strategy.name != MASTER and (strategy.weights or not strategy.budget)
    ]
    play = partial(report.balance, plans, given.title or None)
    arguments = {"size": given.size, "margin": given.margin}
    with speaking(given.lang):
        return perform(given, "balance", play, given.seed, setups, arguments, "balance")


class SuggestArguments(
    groups.PlayerCounts, groups.SeatedTable, groups.Pace, groups.Size, groups.Running
):
    target: Argument[Texts, list[str]] = Argument(
        "METRIC<X",
        'What to reach, such as "unfinished<0.05" or "tie<baseline". Repeatable.',
        listed,
    )
    vary: Unparsed[Pairs] = Argument(
        "WHAT",
        "What may change: an option, KEY=V1,V2, options, readings, house, cards, pile, specials, "
        "handicaps or NAME:KEY. Repeatable. Default: the options, or the handicaps for a target on "
        "a player's win share.",
    )
    players = groups.PlayerCounts.players.meaning(
        "How many play. Repeatable, and the targets must hold at each count. Default: 4."
    )
    games = groups.Size.games.meaning(
        "How many games confirm each finalist. Default: 300k or more, or 36k for Three-Line."
    )


@public(SuggestArguments)
def suggest(given: SuggestArguments) -> ResultData:
    """Find the smallest change of rules, or the mildest handicap, that meets some targets.

    Returns:
        A Result whose `document` lists the `suggestions`, best first, with their figures in the
        table of that name.

    Example:
        >>> result = analyzer.suggest("three-line", target="unfinished<0.2", games=200)
        >>> sentence = result.document["suggestions"][0]["sentence"]
    """
    from analyzer.api.runner import perform
    from analyzer.inputs.table_spec import player_counts
    from analyzer.model.options import as_typed
    from analyzer.studies.suggest import confirmation, space, targets

    table = given.table()
    tables = list(map(table.setup, player_counts(table.game, given.players))) or [table.setup()]
    goals = [goal for text in given.target for goal in targets.read_targets(text, tables)]
    if not goals:
        raise InputError(f"suggest needs a --target, such as {targets.EXAMPLE}.")
    varied = space.split_vary(given.vary)
    searched = space.read_space(varied, table, tables, goals)
    if not searched.axes:
        raise InputError("there is nothing to change. Give --vary an option, or other values.")
    games = given.game_count(table.game.report_games * 3 // 2)
    play = partial(confirmation.suggest, searched, goals, games, given.may_grow, given.seed)
    typed = [key if values is None else f"{key}={as_typed(values)}" for key, values in varied]
    arguments = {"targets": [goal.text for goal in goals], "vary": typed}
    folder_name = "suggest" if searched.changes_deck else ""  # A changed deck is kept as a file.
    return perform(given, "suggest", play, given.seed, tables, arguments, folder_name)
