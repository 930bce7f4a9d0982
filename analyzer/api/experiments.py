"""Experiments: playing one table, a few variants or a grid, and drawing a stored run again."""

from collections.abc import Callable
from functools import partial
from inspect import Parameter
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING, cast

from analyzer.api import groups
from analyzer.api.arguments import Argument, Arguments, Unparsed, optional, positional, switch
from analyzer.api.experiment_files import ExperimentKeys, read_experiment
from analyzer.api.forms import Number, Pairs, PathName
from analyzer.api.public import public
from analyzer.common.errors import InputError, one_of
from analyzer.common.numbers import seed_number
from analyzer.common.text_files import to_path
from analyzer.model.result_data import ResultData
from reports.language import LANGUAGES, tr

if TYPE_CHECKING:
    from analyzer.inputs.grids import Experiment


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
    from analyzer.engine.meanwhile import compiling_meanwhile

    table = given.table()
    setup, games = table.setup(), given.game_count(table.game.default_games, table.match_games)
    with compiling_meanwhile(setup, given.workers):
        from analyzer.api.runner import perform
        from analyzer.stats.tallies import Extra
        from analyzer.studies import simulate as study
    extra = Extra.detailed(table.game) if given.has_details else Extra.HISTOGRAMS
    play = partial(
        study.simulate, setup, table.rules_name, games, given.seed, extra, given.save_games
    )
    return perform(given, "simulate", play, given.seed, [setup])


class CompareArguments(
    groups.PlayerCounts,
    groups.SeatedTable,
    groups.Measures,
    groups.Title,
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
    by_count = [
        tuple(table.with_variant(options).setup(seats) for _, options in compared)
        for seats in player_counts(table.game, given.players) or table.usual_counts
    ]
    notes = [
        tr("{key} is set otherwise than in {name}.", key=key, name=name)
        for name, options in compared
        for key, value in options.items()
        if table.settings.get(key, value) != value
    ]
    if table.rules_name != "basic":
        rules = table.rules_name.removeprefix("basic,")
        notes.insert(0, tr("Every variant is played with {rules}.", rules=rules))
    names, games = [name for name, _ in compared], given.game_count(table.game.default_games)
    extra = Extra.detailed(table.game) if given.has_details else Extra.HISTOGRAMS
    play = partial(
        study.compare,
        by_count,
        names,
        games,
        given.seed,
        given.title,
        notes,
        extra,
        given.save_games,
    )
    return perform(given, "compare", play, given.seed, chain(*by_count))


class Sweeping(groups.SavingGames):
    """What `sweep` and `run` share."""

    dry_run: Argument[bool, bool] = switch(
        "List the cells and estimate the time, and play nothing more."
    )


class SweepArguments(ExperimentKeys, Sweeping):
    pass


@public(SweepArguments)
def sweep(given: SweepArguments) -> ResultData:
    """Play every combination of some values, and pair each with the first.

    Returns:
        A Result whose table `cells` has a row for each cell and metric, with its `value` and its
        `difference` from the baseline.

    Example:
        >>> result = analyzer.sweep("unchibasami", vary={"toilets": [2, 1, 0]}, games=1000)
        >>> comebacks = result.tables["cells"].query("metric == 'comeback'")
    """
    plan = given.plan()
    if not plan.cells[0].values:
        raise InputError("a sweep needs something to vary, such as --vary players=2,3,4.")
    return _play_cells(given, plan)


class RunArguments(groups.OwnDeck, groups.Pace, groups.Size, Sweeping, groups.KeptRunning):
    file: Argument[PathName, Path] = positional(
        "FILE", "An experiment, in TOML.", kw_only=False, parse=to_path
    )
    games = groups.Size.games.meaning("How many games to play in each cell. Default: the file's.")
    seed: Unparsed[Number | None] = Argument(
        "S", "The seed of the games. Default: the file's, or 0.", optional(seed_number)
    )


@public(RunArguments)
def run(given: RunArguments) -> ResultData:
    """Play the sweep in an experiment file. Arguments given here replace the file's.

    Returns:
        A Result whose table `cells` has a row for each cell and metric, with its `value` and its
        `difference` from the baseline.

    Example:
        >>> result = analyzer.run("examples/double-by-toilet.toml", games=100)
    """
    replacements = {
        key: value for key, value in given.supplied.items() if key in ExperimentKeys.declared
    }
    if not given.may_grow:  # Either of these two replaces both.
        given.game_count(default=1)  # Checked here, so that the file is not blamed.
        replacements |= {"games": given.games, "precision": given.precision}
    if isinstance(given.deck, str | Path):  # Its path does not start from the file's folder.
        replacements["deck"] = to_path(given.deck).absolute()
    return _play_cells(given, read_experiment(given.file, replacements), given.file.stem)


def _play_cells(given: Sweeping, plan: "Experiment", folder_name: str = "") -> ResultData:
    """Play a sweep, or only time it for a dry run."""
    from analyzer.api.runner import perform, play_study
    from analyzer.studies import sweep as study

    if given.dry_run:
        return play_study(given, "dry_run", partial(study.dry_run, plan))
    play, setups = partial(study.sweep, plan, given.save_games), [each.setup for each in plan.cells]
    return perform(given, "sweep", play, plan.seed, setups, folder_name=folder_name)


class FolderArguments(Arguments):
    folder: Argument[PathName, Path] = positional(
        "DIR", "The folder that a run was kept in.", kw_only=False, parse=to_path
    )


class ReportArguments(FolderArguments):
    lang: Argument[str | None, str | None] = Argument(
        "|".join(LANGUAGES),
        "Write a balance report in this language. Default: the one that it has.",
        optional(one_of, LANGUAGES, "--lang"),
    )


@public(ReportArguments)
def report(given: ReportArguments) -> ResultData:
    """Draw a run folder's tables, charts and page again, without playing.

    Returns:
        The folder's last finished Result.

    Example:
        >>> played = analyzer.simulate("three-line", games=100, out="runs/mine")
        >>> result = analyzer.report("runs/mine")
    """
    from analyzer.api.runner import redraw

    return redraw(given.folder, given.lang)


@public(FolderArguments)
def load(given: FolderArguments) -> ResultData:
    """Open a run folder, and neither draw nor write anything.

    Returns:
        The folder's last finished Result.

    Example:
        >>> played = analyzer.simulate("three-line", games=100, out="runs/mine")
        >>> seats = analyzer.load("runs/mine").tables["seats"]
    """
    from analyzer.api.runner import stored_run

    return stored_run(given.folder)[0]
