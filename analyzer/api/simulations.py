"""Playing one table, or a few variants of it."""

from collections.abc import Callable
from functools import partial
from inspect import Parameter
from itertools import chain
from typing import cast

from analyzer.api import groups
from analyzer.api.arguments import Unparsed, positional
from analyzer.api.forms import Pairs
from analyzer.api.public import public
from analyzer.common.errors import InputError
from analyzer.model.result_data import ResultData


class SimulateArguments(groups.SeatedTable, groups.Measures, groups.Size, groups.SavingGames):
    pass


@public(SimulateArguments)
def simulate(given: SimulateArguments) -> ResultData:
    """Play one table many times, and show who wins and how the games go.

    Returns:
        A Result with the tables `seats`, `strategies`, `metrics`, `scores` and `lengths`. `match`
        adds `matches`, and `save_games` with no `out` adds `games`.

    Example:
        >>> result = analyzer.simulate("three-line", strategy=["expert", "novice"], games=1000)
        >>> shares = result.tables["strategies"]
    """
    from analyzer.api.runner import perform
    from analyzer.stats.tallies import Extra
    from analyzer.studies import simulate as study

    table = given.table()
    setup, games = table.setup(), given.game_count(table.game.default_games, table.match_games)
    extra = Extra.DETAILS if given.has_details else Extra.HISTOGRAMS
    play = partial(
        study.simulate, setup, table.rules_name, games, given.seed, extra, given.save_games
    )
    return perform(given, "simulate", play, given.seed, [setup])


class CompareArguments(
    groups.PlayerCounts,
    groups.SeatedTable,
    groups.Measures,
    groups.Size,
    groups.SavingGames,
    without=("match", "match_by"),
):
    variants: Unparsed[Pairs] = positional(
        "VARIANT",
        "Two or more, the baseline first: names, or options such as doubles=1,toilets=0.",
        kw_only=False,
        kind=Parameter.VAR_POSITIONAL,
    )
    variant = groups.GameRules.variant.meaning("The rules that each of the variants starts from.")


# No field can say *variants to a type checker.
@public(cast(Callable[..., CompareArguments], CompareArguments))
def compare(given: CompareArguments) -> ResultData:
    """Play the same deals under each variant, and say what changed from the first.

    Returns:
        A Result whose table `differences` has each metric's paired change from the baseline. It
        also has the tables of `simulate`, and `skill`.

    Example:
        >>> result = analyzer.compare("unchibasami", "basic", {"toilets": 0}, players=4, games=1000)
        >>> changes = result.tables["differences"].query("clear")
    """
    from analyzer.api.runner import perform
    from analyzer.inputs.table_spec import player_counts, read_variants
    from analyzer.stats.tallies import Extra
    from analyzer.studies import compare as study

    table = given.table()
    compared = [pair for each in given.variants for pair in read_variants(table.game, each)]
    if len(compared) < 2:
        raise InputError("compare needs a baseline and at least one other variant.")
    every = table.game.usual_counts if len(table.strategies) < 2 else [table.setup().players]
    by_count = [
        tuple(table.with_variant(options).setup(seats) for _, options in compared)
        for seats in player_counts(table.game, given.players) or every
    ]
    notes = [
        f"--set overrides {key} in {name}."
        for name, options in compared
        for key, value in options.items()
        if table.settings.get(key, value) != value
    ]
    if table.rules_name != "basic":
        notes.insert(0, f"Every variant is played with {table.rules_name.removeprefix('basic,')}.")
    names, games = [name for name, _ in compared], given.game_count(table.game.default_games)
    extra = Extra.DETAILS if given.has_details else Extra.HISTOGRAMS
    play = partial(
        study.compare, by_count, names, games, given.seed, notes, extra, given.save_games
    )
    return perform(given, "compare", play, given.seed, chain(*by_count))
